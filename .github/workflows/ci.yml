name: CI

on:
  push:
    branches: [main]
    # Obsidian's store takes no `v`. Such a tag starts a run too, so that it fails with the reason.
    tags: ["[0-9]*", "v[0-9]*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check-version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: .github/scripts/check-version "$TAG"
        env:
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}

  test-and-package:
    needs: check-version
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    env:
      # Otherwise the server would need the Visual C++ runtime to be installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install Rust
        run: |
          rustup toolchain install 1.95.0 --no-self-update --profile default --target wasm32-unknown-unknown
          rustup default 1.95.0
      # What is released is built from the source alone.
      - if: github.ref_type != 'tag'
        uses: Swatinem/rust-cache@v2

      - name: Install the programs that tests use
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes nginx-light syncthing
      - name: Build for the glibc of Debian 10
        if: runner.os == 'Linux'
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild==0.24.1 ziglang==0.17.1
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
          echo MY_BRIDGE_GLIBC=2.28 >> "$GITHUB_ENV"
      # The usual folder is under the short name RUNNER~1, which the server spells out in full.
      - name: Give the tests a temporary folder with one name
        if: runner.os == 'Windows'
        run: printf '%s\n' "TMP=$RUNNER_TEMP" "TEMP=$RUNNER_TEMP" >> "$GITHUB_ENV"

      - run: ./build.sh test
      - run: ./build.sh package
      - if: runner.os == 'Linux'
        run: .github/scripts/check-glibc dist/my-bridge "$MY_BRIDGE_GLIBC"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ runner.os }}
          path: dist/release
          if-no-files-found: error

  # The only job that may write. It runs no code of a dependency.
  draft-release:
    if: github.ref_type == 'tag'
    needs: test-and-package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist/packages
      - run: .github/scripts/gather-release dist/packages dist/release
      - run: .github/scripts/release-notes "$GITHUB_REF_NAME" > dist/notes.md
      - run: >-
          gh release create "$GITHUB_REF_NAME" dist/release/*
          --draft --verify-tag --title "$GITHUB_REF_NAME" --notes-file dist/notes.md
        env:
          GH_TOKEN: ${{ github.token }}
