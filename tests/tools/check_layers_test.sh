#!/usr/bin/env bash
set -euo pipefail
check=$1/tools/check-layers
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT

expect() {
  rm -rf "${tree:?}"/*
  mkdir -p "$tree/$(dirname "$2")"
  echo "#include $3" >"$tree/$2"
  if "$check" "$tree" 2>/dev/null; then got=allowed; else got=refused; fi
  [[ $got == "$1" ]] || { echo "$3 in $2 was $got" && exit 1; }
}

expect allowed query/a.cc '"store/archive.h"'
expect allowed query/pattern/a.h '"matching/pattern/options.h"'
expect allowed store/a.cc '<faiss/Index.h>'
expect refused store/a.h '<faiss/Index.h>'
expect refused matching/pattern/a.cc '"store/archive.h"'
expect refused geometry/a.cc '"features/pattern/pattern.h"'
expect refused io/a.cc '"store/archive.h"'
expect refused features/a.cc '<store/archive.h>'
expect refused query/a.cc '"indexer/ingest.h"'
expect refused indexer/a.cc '"query/pattern/search.h"'
expect refused store/a.cc '"../cli/table.h"'
expect refused service/a.cc '"tests/support/scratch.h"'
