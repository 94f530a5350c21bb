#!/bin/sh
# Stands in for cargo, so that maturin packs the extension that was built with the whole workspace.
# On its own, maturin would choose other features and build most crates a second time.
if [ "$1" = rustc ]; then
    exec cat "$CUBE_ARTEFACTS"
fi
unset CARGO
exec cargo "$@"
