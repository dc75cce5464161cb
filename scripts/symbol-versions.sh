#!/bin/bash
# symbol-versions.sh VERSION
# Prints the linker's version script. A function belongs to the first release whose frozen header declares it, or else
# to VERSION. Internal functions begin with swg_ too, so a pattern would not do.
set -euo pipefail

known=
for release in $(basename -a tests/released/[0-9]* | sort -V) ""; do
    declared=$(${CC:-cc} -E -P "${release:+tests/released/$release/}"include/swingle/*.h | grep -o '\<swg_\w*(' | tr '(' ';')
    added=$(grep -vxF "$known" <<<"$declared") || continue
    if [ -z "$release" ] && [ -d "tests/released/$1" ]; then
        echo "$1 is released. Raise swg_version to add ${added//;/}" >&2
        exit 1
    fi
    printf 'SWINGLE_%s {\nglobal:\n%s\nlocal: *;\n};\n' "${release:-$1}" "$added"
    known+=$'\n'$added
done
