#!/bin/sh
# Tells a build how to compile and link with cube-rs: as cubew-config with the writer, and as
# cubelib-config with CubeLib's reading classes. The installation may be moved.
set -eu
script=$(readlink -f "$0")
prefix=$(dirname "$(dirname "$script")")
program=$(basename "$script")
package=${program%-config}

case $package in
cubelib) library=cube4 interface=13:0:1 ;;
# The age of 4 lets in Scalasca 2.6, which asks for interface 8.
*) library=cube4w interface=12:2:4 ;;
esac

usage="usage: $program OPTION

  --cflags, --cppflags, --cxxflags
                        flags for the compiler
  --include             the folder of the headers
  --ldflags             flags for the linker
  --ltldflags           the same for libtool
  --libs                the libraries, for shared and for static linking
  --cc, --cxx           a C compiler, and one for C++
  --version             the release of Cube whose interface this is
  --interface-version   that interface as libtool's current:revision:age
  --$package-revision
                        the implementation
  --config-summary      the implementation and where it is installed
  --features=NAME       targets, compressions or substrates
  --target=NAME, --backend
                        ignored: an installation has one target
  -h, --help            this text"

refuse() {
    printf '%s: %s; try --help\n' "$program" "$1" >&2
    exit 1
}

feature() {
    case $1 in
    targets) answer=frontend ;;
    compressions) answer=zlib ;;
    substrates) answer=none ;;
    *) refuse "unknown feature '$1'" ;;
    esac
}

answer=
while [ $# -gt 0 ]; do
    case $1 in
    --cflags | --cppflags | --cxxflags) answer="-I$prefix/include/$package" ;;
    --include) answer="$prefix/include/$package" ;;
    --ldflags) answer=" -L$prefix/lib -Wl,-rpath -Wl,$prefix/lib" ;;
    --ltldflags) answer=" -L$prefix/lib -R$prefix/lib" ;;
    --libs) answer=" -l$library -lm -ldl -lpthread" ;;
    --cc) answer=cc ;;
    --cxx) answer=c++ ;;
    --version) answer="$program: version 4.8.2" ;;
    --interface-version) answer=$interface ;;
    "--$package-revision") answer=cube-rs ;;
    --config-summary) answer="lib$library of cube-rs in $prefix, with zlib compression" ;;
    --features=*) feature "${1#*=}" ;;
    --features | --target)
        [ $# -gt 1 ] || refuse "$1 needs a name"
        [ "$1" = --target ] || feature "$2"
        shift
        ;;
    --target=* | --backend) ;;
    -h | --help) answer=$usage ;;
    *) refuse "unknown option '$1'" ;;
    esac
    shift
done
[ -n "$answer" ] || refuse "no option asks for anything"
printf '%s\n' "$answer"
