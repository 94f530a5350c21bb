#!/usr/bin/env bash
# usage: compare.sh FOLDER
# Runs FOLDER/write both ways in turn, checks that the reports are equal, and prints medians.
set -euo pipefail
cd "$1"
export SOURCE_DATE_EPOCH=0 LC_ALL=C
read -ra launcher <<<"${MPIRUN:-mpirun --allow-run-as-root --oversubscribe}"
runs=${RUNS:-3}
# Each is ranks:call paths:locations per rank.
read -ra shapes <<<"${SHAPES:-2:20000:16 2:400:4096 8:20000:4 8:400:1024}"

median() { cut -d ' ' -f "$2" "$1.txt" | sort -n | sed -n "$(((runs + 1) / 2))p"; }

echo '| Ranks | Call paths | Locations | Report | Gathered | Parallel | Rank 0, gathered | Rank 0, parallel |'
echo '|---|---|---|---|---|---|---|---|'
for shape in "${shapes[@]}"; do
    IFS=: read -r ranks cnodes own <<<"$shape"
    rm -f gather.txt parallel.txt
    for ((run = 0; run < runs; run++)); do
        for way in gather parallel; do
            rm -f $way.cubex
            "${launcher[@]}" -n "$ranks" ./write $way $way "$cnodes" "$own" >>$way.txt
        done
        cmp gather.cubex parallel.cubex
    done
    size=$(($(wc -c <gather.cubex) >> 20))
    rm gather.cubex parallel.cubex
    echo "| $ranks | $cnodes | $((ranks * own)) | $size MiB | $(median gather 1) s" \
        "| $(median parallel 1) s | $(median gather 2) MiB | $(median parallel 2) MiB |"
done
