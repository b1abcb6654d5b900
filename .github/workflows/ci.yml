name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # Both kinds of CPU, so that the stored hashes are checked on each.
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95
      - name: Lints, tests and the real window
        if: matrix.os == 'ubuntu-latest'
        run: .ci/run
      - name: Tests that need no display
        if: matrix.os != 'ubuntu-latest'
        run: cargo test --locked --all-features --no-fail-fast
