#!/usr/bin/env bash
# install_test.sh BUILD: an installation works wherever it is put, with no part of the build.
set -euo pipefail
trap 'echo "failed: $BASH_COMMAND" >&2' ERR

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --prefix "$scratch/first" >/dev/null
grep -qxF "ExecStart=\"$scratch/first/bin/ostraca\" serve" "$scratch/first/lib/systemd/system/ostraca.service"
prefix="$scratch/moved here"
mv "$scratch/first" "$prefix"
if grep -rlF "$1" "$prefix"; then exit 1; fi
cd "$scratch"
PATH="$prefix/bin:$PATH"

# As `./run demo --exit` calls it.
ostraca demo made --serve --exit --designs 2 --sherds 2 --reliefs 0 >/dev/null
weights=$(ostraca -C made/archive weights --json | grep -oE '[0-9a-f]{8,}' | head -n 1)
[[ $(ostraca --version) =~ ^ostraca\ [0-9.]+,\ archive\ format\ [0-9]+,\ weights\ $weights$ ]]
[[ -s $prefix/lib/ostraca/data/web/index.html && -s $prefix/share/ostraca/settings.toml ]]
grep -q '^==== three ====' "$prefix/share/doc/ostraca/web-licences.txt"

page=$(zcat "$prefix/share/man/man1/ostraca.1.gz")
[[ $page == *'.SS \&identify SHERD'* && $page == *'.SS \&design add PATH'* && $page == *'\-\-mirror'* ]]

# It is this copy's parts that it uses.
rm "$prefix/lib/ostraca/data/curves.weights"
[[ $(ostraca --version 2>&1 || echo " status $?") == *"$prefix/lib/ostraca/data/curves.weights"*"status 1" ]]
