#!/usr/bin/env bash
# scale_test.sh BENCHMARK PAGE: at a tiny size, the benchmark fills in a copy of the page.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp "$2" "$scratch/performance.md"
"$1" "$scratch/collections" --sherds 100 --reliefs 2 --docs "$scratch"
grep -q 'among 100 sherds' "$scratch/performance.md"
grep -q 'of the 10 true sherds in the exhaustive top 100' "$scratch/performance.md"
grep -q -- '--top 24.*\*\*100.0%' "$scratch/performance.md"
grep -q 'serving 1000 sherds' "$scratch/performance.md"
grep -q '| 10, 100, 1000 |' "$scratch/performance.md"
test -s "$scratch/growth.png"
