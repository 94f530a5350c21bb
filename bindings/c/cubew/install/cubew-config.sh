#!/bin/sh
# Tells a build how to compile and link with libcube4w. The installation may be moved.
set -eu
prefix=$(dirname "$(dirname "$(readlink -f "$0")")")

usage="usage: cubew-config OPTION

  --cflags, --cppflags  flags for the compiler
  --include             the folder of the headers
  --ldflags             flags for the linker
  --ltldflags           the same for libtool
  --libs                the libraries, for shared and for static linking
  --cc                  a C compiler
  --version             the release of CubeW whose interface this is
  --interface-version   that interface as libtool's current:revision:age
  --cubew-revision      the implementation
  --config-summary      the implementation and where it is installed
  --features=NAME       targets, compressions or substrates
  --target=NAME, --backend
                        ignored: an installation has one target
  -h, --help            this text"

refuse() {
    printf 'cubew-config: %s; try --help\n' "$1" >&2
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
    --cflags | --cppflags) answer="-I$prefix/include/cubew" ;;
    --include) answer="$prefix/include/cubew" ;;
    --ldflags) answer=" -L$prefix/lib -Wl,-rpath -Wl,$prefix/lib" ;;
    --ltldflags) answer=" -L$prefix/lib -R$prefix/lib" ;;
    --libs) answer=" -lcube4w -lm -ldl -lpthread" ;;
    --cc) answer=cc ;;
    --version) answer="cubew-config: version 4.8.2" ;;
    # The age of 4 lets in Scalasca 2.6, which asks for interface 8.
    --interface-version) answer=12:2:4 ;;
    --cubew-revision) answer=cube-rs ;;
    --config-summary) answer="libcube4w of cube-rs in $prefix, with zlib compression" ;;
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
