#!/bin/bash
# check-examples.sh PREFIX PYTHON
# Builds each release's programs against its own header, and runs them on the library that is installed in PREFIX.
# PYTHON must find the swingle package.
# Needs no GPU. Needs cmake, pkg-config and NumPy. Overwrites the installed header.
set -euo pipefail

releases=$(cd "$(dirname "$0")" && pwd)
checkout=$releases/../..
prefix=$(realpath "$1")
package_python=$(realpath --no-symlinks "$2")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
read -ra cc <<<"${CC:-cc}"

fail() {
    echo "check-examples: ${release##*/}: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() { "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && fail "this failed: $*"; }; }

# A line for each member of a header's structs and enums, with its position. An enum with no name has only values.
members_of() {
    "${cc[@]}" -E -P "$1" | tr -d '\n' | grep -oE '(struct|enum)( +swg_\w+)? *\{[^}]*' |
        awk -F ' *[{;,] *' '{ for (i = 2; i <= NF; i++) if ($i != "") print $1, ($1 == "enum" ? "" : i), $i }' |
        tr -s ' ' | sort
}

# The examples use only some of the header.
check_header() {
    local header=$release/include/swingle/swingle.h lost
    lost=$(comm -23 <(members_of "$header") <(members_of "$checkout/include/swingle/swingle.h"))
    [ -z "$lost" ] || fail "these have moved, changed or gone: $lost"
}

check_single_files() {
    local source flags
    read -ra flags < <(pkg-config --cflags --libs swingle)
    for source in *.c; do
        quietly "${cc[@]}" -std=c17 -pthread "$source" "${flags[@]}" -o example
        quietly ./example
    done
}

check_pkg_config() (
    cd c-pkg-config
    quietly make
    quietly ./integrate
)

check_cmake() (
    cd cpp-cmake
    if ! "$checkout/scripts/find-cuda.sh" >/dev/null; then
        echo "skipped: the C++ example needs a CUDA toolkit"
        return
    fi
    quietly cmake -B build -DCMAKE_PREFIX_PATH="$prefix"
    quietly cmake --build build
    quietly build/flood_fill
)

# A release with the package uses that. A distribution's NumPy serves only its own Python.
check_python() {
    if [ -d python ]; then
        quietly "$package_python" -B python/paths_numpy.py
        return
    fi
    local python=python3
    "$python" -c 'import numpy' 2>/dev/null || python=/usr/bin/python3
    quietly "$python" python-ctypes/hops.py
}

for release in "$releases"/[0-9]*; do
    cp "$release"/include/swingle/*.h "$prefix/include/swingle/"
    cp -r "$release/examples" "$work/${release##*/}"
    cd "$work/${release##*/}"
    check_header
    check_single_files
    check_pkg_config
    check_cmake
    check_python
    echo "The examples of ${release##*/} work."
done
