#!/bin/sh
# Prints the manual page of cubew-config, whose options are those of its own help.
set -eu
help=$("$(dirname "$0")/cubew-config.sh" --help)

cat <<'END'
.TH CUBEW\-CONFIG 1 "" cube-rs
.nh
.ad l
.SH NAME
cubew\-config \- tell a build how to compile and link with libcube4w
.SH SYNOPSIS
cubew\-config OPTION
.SH DESCRIPTION
libcube4w writes Cube performance reports, with the interface of CubeW.
The configure scripts of Score\-P and Scalasca find it through this program.
The answers follow the installation if that is moved.
.SH OPTIONS
END
printf '%s\n' "$help" | sed -n -e 's/-/\\-/g' -e 's/^   *\([a-z]\)/\1/p' \
    -e 's/^  \(\\-.*[^ ]\)   *\(.*\)/.TP\n.B \1\n\2/p' -e 's/^  \(\\-.*\)/.TP\n.B \1/p'
cat <<'END'
.SH EXAMPLES
cc $(cubew\-config \-\-cflags) tool.c $(cubew\-config \-\-ldflags) $(cubew\-config \-\-libs)
.SH SEE ALSO
.BR cube (1)
END
