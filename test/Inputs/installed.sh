#!/usr/bin/env bash
# `%installed COMMAND`: runs it in a temporary folder, in which `prefix` is an installed copy that
# has been moved.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cmake --install "$1" --prefix first --strip >/dev/null
mv first prefix
PATH=$scratch/prefix/bin:$PATH bash -euo pipefail -c "$2"
