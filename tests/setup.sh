#!/usr/bin/env bash
# Installs what the tests need and this machine lacks. System packages need Debian or Ubuntu.
set -euo pipefail

# Each line: a command, then the package that brings it.
needs=(
    "cc build-essential"
    "c++ build-essential"
    "chromium chromium"
    "clang-format clang-format"
    "cmake cmake"
    "cppcheck cppcheck"
    "curl curl"
    "findent findent"
    "gfortran gfortran"
    "javac default-jdk-headless"
    "man man-db"
    "mvn maven"
    "mpirun openmpi-bin"
    "otf2-print otf2-tools"
    "pj_dump pajeng"
    "pkg-config pkg-config"
    "python3 python3-venv"
    "shellcheck shellcheck"
    "/usr/bin/time time"
    "valgrind valgrind"
)
missing=()
for need in "${needs[@]}"; do
    command -v "${need% *}" >/dev/null || missing+=("${need#* }")
done
mpicc -E -include mpi.h -x c /dev/null &>/dev/null || missing+=(libopenmpi-dev)
if ((${#missing[@]})); then
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq "${missing[@]}"
fi

if ! cargo clippy --version >/dev/null || ! cargo fmt --version >/dev/null; then
    rustup component add clippy rustfmt
fi
