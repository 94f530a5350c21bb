#!/usr/bin/env bash
# Has libotf2, EZTrace and SimGrid write traces for the fuzzer to start from, into FOLDER/TARGET.
# usage: real_inputs.sh FOLDER
set -euo pipefail
mkdir -p "$1/otf2" "$1/paje"
inputs=$(realpath "$1")
programs=$(realpath "$(dirname "$0")/../../cube-trace/tests/formats/programs")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

# Joins the files of the trace at an anchor as src/bundle.rs does, under the name `run`.
bundle() {
    local stem=${1%.otf2} file
    for file in "$stem".{otf2,def} "$stem"/*; do
        printf '\xfeFILE %s\n' "run${file#"$stem"}"
        cat "$file"
    done
}

"$CUBE_PYTHON" -B "$programs/libotf2/scenes.py" .
"$CUBE_PYTHON" -B "$programs/libotf2/random_trace.py" random-short 1 1
"$CUBE_PYTHON" -B "$programs/libotf2/random_trace.py" random-long 0 10000
mpicc -o ring "$programs/ring.c"
mpirun --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader \
    --mca oob_tcp_if_include lo -n 3 eztrace -t openmpi ./ring
for anchor in */*.otf2; do
    bundle "$anchor" >"$inputs/otf2/real-${anchor%/*}"
done

smpicc -o simulated "$programs/ring.c"
for ranks in 3 800; do
    smpirun -np $ranks -platform "$programs/cluster.xml" -trace -trace-file "$inputs/paje/real-$ranks" \
        --cfg=tracing/smpi/display-sizes:yes --cfg=tracing/platform:yes --cfg=smpi/privatization:no \
        --log=root.thres:critical ./simulated
done
