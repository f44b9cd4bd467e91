#!/usr/bin/env bash
# scale_test.sh BENCHMARK: runs it at a tiny size, and checks its figures and the page that it fills.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

printf '<!-- %s -->\nstale\n' growth stages interfaces workbench costs end >"$scratch/performance.md"
OSTRACA_FIGURES=$scratch/performance.md "$1" "$scratch" --sherds 200 --multiple 4 --reliefs 2

expect() { awk -v name="$1" "\$1 == name && \$2 $2 { ok = 1 } END { exit !ok }" "$scratch/figures.txt"; }
# Nine or ten of a design's first ten hits are its own sherds, by the graph and by the index.
for name in {design,file}_right_among_{20,200,800}; do expect "$name" '>= 0.9'; done
expect serving_mib '> 0'
# Each section is replaced by a table, and the text after the last is kept.
test "$(grep -A2 '^<!--' "$scratch/performance.md" | grep -c '^|')" = 5
test "$(grep -c '^stale$' "$scratch/performance.md")" = 1
test -s "$scratch/growth.png"
