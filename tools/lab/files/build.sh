#!/bin/sh
# Usage: build.sh COMPILER [FLAG]...
# Builds $SOURCES with the harness, so that an answer can neither replace nor use any part of that,
# of the emulator or of the C library. Each symbol that would let it do so gets a name of its own.
set -e
trap 'rm -f build/*.o build/symbols build/renamed' EXIT
for source in $SOURCES; do "$@" -c "$source" -o "build/$source.o"; done

"$("$PRIMER_CXX" -print-prog-name=nm)" -P build/*.o >build/symbols
awk -v functions="^_Z($FUNCTIONS)" -v forbidden="^($FORBIDDEN)\$" '
    # A C++ symbol has a length before each of its names, as in _ZN6primer8emulator.
    function isInternal(symbol, size) {
        if (symbol !~ /^_Z[A-Z]*(6primer|7harness)/) return symbol ~ forbidden
        sub(/^_Z[A-Z]*/, "", symbol)
        for (; match(symbol, /^[0-9]+/); symbol = substr(symbol, RLENGTH + size + 1)) {
            size = substr(symbol, 1, RLENGTH) + 0
            if (!(substr(symbol, RLENGTH + 1, size) in inHeaders)) return 1
        }
        return 0
    }
    FILENAME == ".words" { inHeaders[$1]; next }
    ($2 ~ /^[A-TV-Ziun]$/ && $1 !~ functions) || ($2 ~ /^[Uvw]$/ && isInternal($1)) {
        name = $1
        gsub(/@/, ".", name)
        if (!seen[$1]++) print $1, name ".own"
    }' .words build/symbols >build/renamed
for object in build/*.o; do
    "$("$PRIMER_CXX" -print-prog-name=objcopy)" --redefine-syms=build/renamed "$object"
done
"$@" build/*.o .harness.o ${LIBRARY:+"$LIBRARY"} -o build/product
