name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm
      - run: rustup toolchain install 1.96.0 --profile default --target wasm32-unknown-unknown && rustup default 1.96.0
      - uses: Swatinem/rust-cache@v2
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes nginx-light syncthing
      - run: ./build.sh test
      - run: ./build.sh package
      - uses: actions/upload-artifact@v4
        with:
          name: my-bridge-${{ runner.os }}
          path: dist/release
