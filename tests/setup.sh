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
    "firefox-esr firefox-esr"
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
# Producers of traces, which the tests read. What they recommend is large and not needed.
producers=(
    "eztrace eztrace"
    "smpicc libsimgrid-dev"
)

install() {
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq "$@"
}

missing=()
for need in "${needs[@]}"; do
    command -v "${need% *}" >/dev/null || missing+=("${need#* }")
done
mpicc -E -include mpi.h -x c /dev/null &>/dev/null || missing+=(libopenmpi-dev)
((${#missing[@]} == 0)) || install "${missing[@]}"

missing=()
for need in "${producers[@]}"; do
    command -v "${need% *}" >/dev/null || missing+=("${need#* }")
done
cc -E -include otf2/otf2.h -x c /dev/null &>/dev/null || missing+=(libopen-trace-format2-dev)
((${#missing[@]} == 0)) || install --no-install-recommends "${missing[@]}"

if ! cargo clippy --version >/dev/null || ! cargo fmt --version >/dev/null; then
    rustup component add clippy rustfmt
fi
