#!/bin/bash
# archive.sh NAME FOLDER
# Packs the source as FOLDER/NAME.tar.gz. The same source gives the same bytes, in a clone or in an unpacked archive.
set -euo pipefail

name=$1
folder=$2
archive=$folder/$name.tar.gz

if [ -e .git ]; then
    list_files() { git ls-files -z; }
    newest=$(git log -1 --format=%ct)
else
    list_files() { find . \( -path ./build -o -samefile "$folder" \) -prune -o ! -type d -printf '%P\0'; }
    newest=$(stat -c %Y Makefile)
fi

mkdir -p "$folder"
trap 'rm -f "$archive.new"' EXIT
list_files | LC_ALL=C sort -z |
    tar --create --null --files-from=- --format=ustar --transform="s|^|$name/|S" --owner=0 --group=0 --numeric-owner \
        --mode=u+rw,go=rX --mtime="@${SOURCE_DATE_EPOCH:-$newest}" |
    gzip -9 --no-name >"$archive.new"
mv "$archive.new" "$archive"
echo "$archive"
