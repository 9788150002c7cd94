#!/usr/bin/env bash
# Finds the tools, then hands over to crates/xtask. See `./build.sh help`.
set -euo pipefail

export MY_BRIDGE_CALLER_DIR="$PWD"
root="$(cd "$(dirname "$0")" && pwd)"
cache="${XDG_CACHE_HOME:-$HOME/.cache}/my-bridge"
wasm=wasm32-unknown-unknown
other_systems=(x86_64-pc-windows-msvc aarch64-apple-darwin)

have() { command -v "$1" >/dev/null; }

# from_conda FOLDER PACKAGE...: installs into the cache once, and puts that first on PATH.
from_conda() {
  local prefix="$cache/$1"
  shift
  if [ ! -e "$prefix/.complete" ]; then
    have micromamba || return 1
    echo "Installing $* into $prefix" >&2
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 || return 1
    touch "$prefix/.complete"
  fi
  PATH="$prefix/bin:$PATH"
}

has_target() { have rustc && [ -d "$(rustc --print target-libdir --target "$1")" ]; }

from_rustup() {
  have rustup || return 1
  # Without a route to its server, rustup waits for minutes.
  if have timeout && have micromamba; then timeout 30 rustup target add "$1"; else rustup target add "$1"; fi
}

conda_rust() {
  local libraries=("rust-std-$wasm" "${other_systems[@]/#/rust-std-}")
  from_conda toolchain rust=1.96.0 "${libraries[@]/%/=1.96.0}"
}

find_rust() {
  has_target $wasm || { [ -e "$cache/toolchain/.complete" ] && conda_rust; } || from_rustup $wasm || conda_rust || {
    echo "Rust 1.95 or later is needed, with the target $wasm. Install it from https://rustup.rs, then run this again." >&2
    exit 1
  }
}

# `test` lints the code for Windows and macOS, and says so if it cannot.
find_other_systems() {
  for target in "${other_systems[@]}"; do has_target "$target" || from_rustup "$target" || true; done
}

# find_node VERSION: that version where it can be had, and otherwise any from 20 on.
find_node() {
  local major
  major="$(node -p 'parseInt(process.versions.node)' 2>/dev/null || echo 0)"
  [ "$major" -ge "$1" ] || from_conda node nodejs=24 || [ "$major" -ge 20 ] || {
    echo "Node.js 20 or later is needed for this. Install it from https://nodejs.org, then run this again." >&2
    exit 1
  }
}

# from_debian PROGRAM:PACKAGE...: what needs a missing program says that it skipped.
from_debian() {
  local missing=()
  for pair in "$@"; do have "${pair%:*}" || missing+=("${pair#*:}"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  if have apt-get && [ "$(id -u)" = 0 ]; then
    echo "Installing ${missing[*]}" >&2
    { apt-get -qq update && DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}"; } >/dev/null && return
  fi
  echo "Some checks will be skipped. To run them, install: ${missing[*]}" >&2
}

find_rust
case "${1:-}" in
demo | package) find_node 20 ;;
verify) find_node 22 ;;
screenshot) find_node 20 && from_debian chromium:chromium ;;
bench) find_node 20 && from_debian rg:ripgrep ;;
test) find_other_systems && find_node 22 && from_debian chromium:chromium nginx:nginx-light syncthing:syncthing ;;
esac
cd "$root"
exec cargo run --quiet --locked --package xtask -- "$@"
