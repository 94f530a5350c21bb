#!/bin/sh
# Finds or installs a Rust that compiles to WebAssembly. FOLDER may hold a private one.
# usage: toolchain.sh check FOLDER | install FOLDER
set -eu
# rustc would look for the job server of a parallel make, and warn.
unset MAKEFLAGS MFLAGS
folder=$2
triple=wasm32-unknown-unknown

has_target() {
    test -d "$(PATH=$folder/bin:$PATH rustc --print target-libdir --target $triple)"
}

has_target && exit 0
[ "$1" = install ] || exit 1
command -v rustup >/dev/null && rustup target add $triple && exit 0
if ! command -v micromamba >/dev/null; then
    echo "Rust's target $triple is missing. It takes rustup or micromamba to install it." >&2
    exit 1
fi
# The target must be of the compiler's own version, and conda-forge has none for 1.95.
micromamba create --quiet --yes --prefix "$folder" --channel conda-forge \
    rust=1.96.0 rust-std-$triple=1.96.0
