name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  archive:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the binary runs on older C libraries too.
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, binary: tetrarium }
          - { os: macos-latest, target: universal-apple-darwin, binary: tetrarium }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, binary: tetrarium.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: target/${{ matrix.target }}/release/${{ matrix.binary }}
      CARGO_PROFILE_RELEASE_STRIP: "true"
      # Otherwise Windows users need the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo install --locked --features cli cargo-about
      - if: runner.os == 'Linux'
        run: cargo build --locked --release --target "$TARGET"
      - if: runner.os == 'Windows'
        run: cargo build --locked --release --target "$TARGET" --features windows-app
      - name: Build one binary for both kinds of Mac
        if: runner.os == 'macOS'
        run: |
          rustup target add aarch64-apple-darwin x86_64-apple-darwin
          cargo build --locked --release --target aarch64-apple-darwin --target x86_64-apple-darwin
          mkdir -p "$(dirname "$BINARY")"
          lipo -create -output "$BINARY" target/{aarch64,x86_64}-apple-darwin/release/tetrarium
      - name: Try the binary
        run: |
          "$BINARY" train quickstart --steps 3 --out "$RUNNER_TEMP/run"
          "$BINARY" record "$RUNNER_TEMP/run" --out "$RUNNER_TEMP/film.mp4" --seconds 3 --size 320x180
      - run: packaging/archive "$BINARY" "$TARGET" dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist/*

  publish:
    if: github.ref_type == 'tag'
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum tetrarium-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "See CHANGELOG.md in any archive." tetrarium-* SHA256SUMS
