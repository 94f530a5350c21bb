#!/bin/sh
# usage: link.sh ARCHIVE FOLDER SONAME PATTERN [LINKER FLAG...]
# Turns the archive that cargo built into a shared and a static library in FOLDER.
#
# Both define only the names that match PATTERN or, if that is empty, begin with "cube". Otherwise
# Rust's runtime would clash with that of a second Rust library, and its copies of libm's functions
# would replace the program's.
set -eu
archive=$1 folder=$2 soname=$3 pattern=${4:-^cube}
shift 4
name=$(basename "$archive" .a)
object=$folder/$name.o symbols=$folder/$name.symbols

mkdir -p "$folder"
readelf --wide --symbols "$archive" |
    awk -v pattern="$pattern" \
        '$4 == "FUNC" && $5 == "GLOBAL" && $7 != "UND" && $8 ~ pattern { print $8 }' >"$symbols"
sed 's/^/--undefined=/' "$symbols" >"$symbols.roots"
${LD:-ld} -r --gc-sections --force-group-allocation "@$symbols.roots" "$archive" -o "$object"
${OBJCOPY:-objcopy} --keep-global-symbols="$symbols" --strip-unneeded \
    --remove-section=.llvmbc --remove-section=.llvmcmd "$object"

rm -f "$folder/$name.a"
${AR:-ar} crsD "$folder/$name.a" "$object"
# shellcheck disable=SC2086 # LDFLAGS holds several words.
${CC:-cc} -shared ${LDFLAGS:-} -Wl,-soname,"$soname" -Wl,-z,defs,-z,relro,-z,now "$@" "$object" \
    -Wl,--as-needed -lm -ldl -lpthread -o "$folder/$soname"
