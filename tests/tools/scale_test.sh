#!/usr/bin/env bash
# scale_test.sh BENCHMARK: runs it at a tiny size, and checks its figures and the page that it fills.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

printf '<!-- %s -->\nstale\n' exhaustive growth stages costs end >"$scratch/performance.md"
"$1" "$scratch" --sherds 100 --reliefs 2 --docs "$scratch"

expect() { awk -v name="$1" "\$1 == name && \$2 $2 { ok = 1 } END { exit !ok }" "$scratch/figures.txt"; }
# The index keeps all ten sherds of the query design that the exhaustive search finds.
for name in true_sherds true_sherds_in_top_{24,100}; do expect "$name" '== 10'; done
for name in find_seconds_among_{10,100,1000} serving_mib; do expect "$name" '> 0'; done
# Each section is replaced by a table, and the text after the last is kept.
test "$(grep -A2 '^<!--' "$scratch/performance.md" | grep -c '^|')" = 4
test "$(grep -c '^stale$' "$scratch/performance.md")" = 1
test -s "$scratch/growth.png"
