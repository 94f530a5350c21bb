#!/usr/bin/env bash
# Fuzzes each target for so many seconds of CPU time. Inputs and findings stay in FOLDER.
# usage: run.sh PROGRAM FOLDER SECONDS TARGET...
set -uo pipefail
program=$1 folder=$2 seconds=$3
shift 3

fuzz() {
    local inputs=$folder/inputs/$1 log=$folder/$1.log length=16384
    # What real tools write is larger, and crosses the readers' chunks and buffers.
    [[ $1 =~ ^(paje|otf2|tau)$ ]] && length=1048576
    mkdir -p "$inputs"
    FUZZ_TARGET=$1 FUZZ_INPUTS=$inputs CUBE_THREADS=1 "$program" "$inputs" -max_len=$length \
        -timeout=120 -rss_limit_mb=2048 -malloc_limit_mb=512 -print_final_stats=1 \
        -artifact_prefix="$folder/$1-" 2>"$log" &
    local fuzzer=$! used
    while used=$(ps -o cputimes= -p $fuzzer) && ((used < seconds)); do sleep 2; done
    # On this signal libFuzzer sums up, and exits with 0.
    kill -USR1 $fuzzer 2>/dev/null
    if wait $fuzzer; then
        echo "$1: no finding in $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") inputs"
    else
        echo "$1: a finding; see $log"
        return 1
    fi
}

for target; do fuzz "$target" & done
status=0
for _; do wait -n || status=1; done
exit $status
