#!/bin/sh
# Combines libmpit's objects and the C++ runtime into a static library that a C compiler can link,
# and whose only global symbols are the C API.
# usage: prelink.sh ARCHIVE CXX [FLAG...] OBJECT...
set -eu
archive=$1
shift
object=${archive%.a}.o
# Without section groups, the final link cannot merge this copy of a template with another.
"$@" -r -nostdlib -Wl,--force-group-allocation -o "$object"
# objcopy cannot make a GNU unique symbol local until it is weak.
"${OBJCOPY:-objcopy}" --wildcard --weaken-symbol='_Z*' "$object"
"${OBJCOPY:-objcopy}" --wildcard --keep-global-symbol='*MPIT_*' --keep-global-symbol='*mpit_*' \
  --localize-symbol='_Z*' "$object"
rm -f "$archive"
"${AR:-ar}" rcsD "$archive" "$object"
rm "$object"
