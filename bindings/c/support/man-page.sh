#!/bin/sh
# usage: man-page.sh PROGRAM
# Prints the manual page of cubew-config or cubelib-config, whose options are those of its help.
set -eu
help=$("$1" --help)
package=$(basename "$1" -config)
name="$package\\-config"
case $package in
cubelib) subject="CubeLib's reading classes" build='c++' source=tool.cpp ;;
*) subject='libcube4w, the writer' build=cc source=tool.c ;;
esac

cat <<END
.TH $(printf %s "$package" | tr '[:lower:]' '[:upper:]')\\-CONFIG 1 "" cube-rs
.nh
.ad l
.SH NAME
$name \\- tell a build how to compile and link with $subject
.SH SYNOPSIS
$name OPTION
.SH DESCRIPTION
Configure scripts, such as that of Score\\-P, find the library through this program.
The answers follow the installation if that is moved.
.SH OPTIONS
END
printf '%s\n' "$help" | sed -n -e 's/-/\\-/g' -e 's/^   *\([a-z]\)/\1/p' \
    -e 's/^  \(\\-.*[^ ]\)   *\(.*\)/.TP\n.B \1\n\2/p' -e 's/^  \(\\-.*\)/.TP\n.B \1/p'
cat <<END
.SH EXAMPLES
$build \$($name \\-\\-cflags) $source \$($name \\-\\-ldflags) \$($name \\-\\-libs)
.SH SEE ALSO
.BR cube (1)
END
