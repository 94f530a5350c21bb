#!/bin/sh
# Runs rustc so that the messages in a dependency do not name the builder's home folder.
# RUSTFLAGS could do this too, but make and cargo would then rebuild each other's work.
home=${CARGO_HOME:-$HOME/.cargo}
case ${CARGO_MANIFEST_DIR:-} in
"${home%/}"/*) exec "$@" --remap-path-prefix="$home=cargo" ;;
*) exec "$@" ;;
esac
