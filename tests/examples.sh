#!/usr/bin/env bash
# Runs the crates' examples, and checks one line of what each prints.
# usage: examples.sh FOLDER_OF_PROGRAMS
set -euo pipefail
programs=$1
trace=$PWD/cube-trace/tests/formats/sample.paje
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

expect() {
    local wanted=$1 printed
    printed=$("$programs/$2" "${@:3}")
    [[ $printed == *"$wanted"* ]] || { echo "$2 does not print '$wanted', but: $printed"; exit 1; }
}

"$programs/samples"
"$programs/streaming"
expect 'main 8.75' call_tree
expect 'solve 7.5' hot_spots samples.cubex
expect '255.3 42' by_location streaming.cubex main/kernel_42
expect '[3.0, 4.0, 6.0]' evaluate
expect 'passed +0.0%' regression samples.cubex samples.cubex
expect 'main 10' profile "$trace"
expect '"locations":2' ask samples.cubex
expect 'kernel_99' embed streaming.cubex
