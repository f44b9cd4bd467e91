#!/usr/bin/env bash
# run_test.sh ROOT: ./run takes nothing away from its user. apt and the build are stand-ins here.
set -euo pipefail
trap 'echo "failed: $BASH_COMMAND" >&2' ERR

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{bin,tools,build/demo}
cp "$1/run" "$scratch"
cp "$1/tools/install-packages" "$scratch/tools"
cd "$scratch"
PATH="$scratch/bin:$PATH"

stand_in() {
  printf '#!/usr/bin/env bash\n%s\n' "$2" >"$1"
  chmod +x "$1"
}
stand_in bin/apt-get 'echo "$*" >>apt.log'
stand_in bin/sudo 'exec "$@"'
stand_in bin/cmake true
# shellcheck disable=SC2016
stand_in bin/dpkg-query '[[ " $* " == *" $INSTALLED "* ]] && echo -n "installed "'
# shellcheck disable=SC2016
stand_in build/ostraca 'mkdir "$2"'

# Either Boost will do, and installing one would remove the other.
for boost in libboost1.74-dev libboost1.81-dev; do INSTALLED=$boost ./run build >/dev/null; done
grep -q '^install .*--no-remove' apt.log
if grep -e libboost apt.log; then exit 1; fi
INSTALLED=none ./run build >/dev/null
grep -q libboost1.74-dev apt.log

touch build/demo/dropped
for _ in 1 2; do INSTALLED=none ./run demo --exit >/dev/null; done
[[ -e build/demo/dropped && -d build/demo-2 && -d build/demo-3 ]]
