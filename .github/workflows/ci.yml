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
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95
      - name: Lints, tests and the real window
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Tests that need no display
        if: runner.os != 'Linux'
        run: cargo test --locked
