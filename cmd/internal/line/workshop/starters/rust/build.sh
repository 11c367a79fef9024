#!/bin/sh
# Builds layout.wasm. It needs Rust's WASI target: `rustup target add wasm32-wasip1`, or Debian's libstd-rust-dev-wasm32.
set -eu
cd "$(dirname "$0")"
for rustc in "${RUSTC:-rustc}" /usr/bin/rustc; do
  # Before Rust 1.78 the target had the second name.
  for target in wasm32-wasip1 wasm32-wasi; do
    if [ -d "$("$rustc" --print target-libdir --target "$target" 2>/dev/null)" ]; then
      exec "$rustc" main.rs --edition 2021 --target "$target" -C opt-level=s -C lto -C strip=symbols -o layout.wasm
    fi
  done
done
echo "No rustc with the WASI target was found. Run: rustup target add wasm32-wasip1" >&2
exit 1
