#!/bin/sh
# man-page.sh SWINGLE
# Prints the man page: what --help says of the command and of each subcommand, and then swingle.1.in.
set -eu

swingle=$1
here=$(dirname "$0")

version=$("$swingle" --version)
help=$("$swingle" --help)
for command in $(printf '%s\n' "$help" | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z]*\).*/\1/p'); do
    help="$help
@command $command
$("$swingle" "$command" --help)"
done

printf '%s\n' "$help" | awk -v version="$version" -f "$here/man-page.awk"
cat "$here/swingle.1.in"
