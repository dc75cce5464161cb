#!/bin/sh
# install.sh install|uninstall
# For mk/install.mk, which sets the variables. Both actions walk the one list of files at the end.
set -eu

action=$1
umask 022

for folder in "$BINDIR" "$LIBDIR" "$INCLUDEDIR" "$DATADIR"; do
    case $folder in
    /*) ;;
    *) echo "$folder is not an absolute path; give PREFIX as one, such as PREFIX=\$HOME/.local" >&2 && exit 2 ;;
    esac
done

# place TARGET COMMAND...: the command makes the file that is its last argument. It is then renamed, so a running
# program keeps the library that it has loaded.
place() {
    target=$DESTDIR$1
    shift
    echo "$action $target"
    if [ "$action" = uninstall ]; then
        rm -f "$target"
    else
        mkdir -p "${target%/*}"
        "$@" "$target.new" || { rm -f "$target.new" && exit 1; }
        mv -fT "$target.new" "$target"
    fi
}

for_sed() { printf '%s\n' "$1" | sed 's/[\\&|]/\\&/g'; }

# A folder as pkg-config wants it: with its spaces escaped, and below ${prefix} so that --define-prefix can move it.
for_pkg_config() {
    case $1 in
    "$PREFIX"/*) set -- "\${prefix}${1#"$PREFIX"}" ;;
    esac
    for_sed "$(printf '%s\n' "$1" | sed 's/ /\\ /g')"
}

fill_in() {
    sed -e "s|@VERSION@|$VERSION|; s|@MAJOR@|${VERSION%%.*}|; s|@SONAME@|$SONAME|" \
        -e "s|@STATIC_LIBS@|$(for_sed "$STATIC_LIBS")|" \
        -e "s|@PREFIX@|$(for_pkg_config "$PREFIX")|" \
        -e "s|@LIBDIR@|$(for_pkg_config "$LIBDIR")|" \
        -e "s|@INCLUDEDIR@|$(for_pkg_config "$INCLUDEDIR")|" \
        -e "s|@LIBDIR_TO_INCLUDEDIR@|$(for_sed "$(realpath -ms --relative-to="$LIBDIR" "$INCLUDEDIR")")|" "$1" >"$2"
}

write_man_page() { packaging/man-page.sh "$OUT/swingle" >"$1"; }

place "$BINDIR/swingle" install -m 755 "$OUT/swingle"
place "$LIBDIR/libswingle.so.$VERSION" install -m 755 "$OUT/libswingle.so.$VERSION"
place "$LIBDIR/$SONAME" ln -sf "libswingle.so.$VERSION"
place "$LIBDIR/libswingle.so" ln -sf "$SONAME"
place "$LIBDIR/libswingle.a" install -m 644 "$OUT/libswingle.a"
for header in include/swingle/*; do
    place "$INCLUDEDIR/${header#include/}" install -m 644 "$header"
done
place "$LIBDIR/pkgconfig/swingle.pc" fill_in packaging/swingle.pc.in
for name in swingle-config.cmake swingle-config-version.cmake; do
    place "$LIBDIR/cmake/swingle/$name" fill_in "packaging/$name.in"
done
place "$DATADIR/man/man1/swingle.1" write_man_page
place "$DATADIR/doc/swingle/LICENSE" install -m 644 LICENSE

if [ "$action" = uninstall ]; then
    for folder in "$INCLUDEDIR" "$LIBDIR/cmake" "$DATADIR/doc"; do
        [ ! -d "$DESTDIR$folder/swingle" ] || rmdir --ignore-fail-on-non-empty "$DESTDIR$folder/swingle"
    done
fi
