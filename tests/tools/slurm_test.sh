#!/usr/bin/env bash
# slurm_test.sh SOURCE BUILD: runs the job array on a Slurm of its own, and kills one of its tasks.
set -euo pipefail
trap 'echo "failed: $BASH_COMMAND" >&2; tail -n 20 ./*.log >&2' ERR
script=$1/config/extract.sbatch
program=$2/ostraca
PATH=$PATH:/usr/sbin
for needed in munged slurmctld slurmd sbatch; do
  command -v "$needed" >/dev/null || { echo "SKIPPED: no $needed"; exit 0; }
done

scratch=$(mktemp -d)
cd "$scratch"
chmod 755 .
daemons=()
trap 'scancel --me --full --signal=KILL || true; kill "${daemons[@]}"; wait; rm -rf "$scratch"' EXIT
await() {
  for ((tries = 0; tries < 1200; ++tries)); do "$@" && return; sleep 0.1; done
  return 1
}
free_port() { python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'; }

mkdir state spool
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=3 RealMemory=12288
PartitionName=p Nodes=n1 Default=YES State=UP
CONF
(umask 077 && head -c 128 /dev/urandom >munge.key)
munged -F --force --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
  --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" &>munged.log &
daemons+=($!)
await test -S munge.socket
slurmctld -D &>slurmctld.log &
daemons+=($!)
slurmd -D -N n1 &>slurmd.log &
daemons+=($!)

"$program" demo made --exit --designs 3 --sherds 9 --reliefs 0 --undrawn-sherds 0 >/dev/null
scans=$scratch/made/scans
"$1/tools/bundle" bundle "$2"

# Task 1 freezes once it has begun its pack, so that it is surely killed halfway.
cat >freezing <<WRAPPER
#!/bin/bash
if [[ \$SLURM_ARRAY_TASK_ID == 1 ]]; then
  { until compgen -G 'packs/.shard-1-*'; do sleep 0.01; done; kill -STOP \$\$; touch frozen; } &
fi
exec "$scratch/bundle/ostraca" "\$@"
WRAPPER
chmod +x freezing
job=$(OSTRACA=$scratch/freezing sbatch --parsable --array=0-2 "$script" packs "$scans" --mm-per-px 0.25)
await test -e frozen
scancel --full --signal=KILL "${job}_1"
is_idle() { [[ -z $(squeue --noheader) ]]; }
await is_idle
[[ $(echo packs/*) == 'packs/shard-0-of-3.pack packs/shard-2-of-3.pack' ]]

# Adds the scans to a new archive, and prints what some searches answer.
answers() {
  local archive=$1
  "$program" init "$archive" >/dev/null
  "$program" -C "$archive" design add made/designs --mm-per-px 0.25 >/dev/null
  "$program" -C "$archive" add "$scans" --mm-per-px 0.25 "${@:2}" >/dev/null 2>"$archive.log"
  for scan in "$scans"/*; do
    for search in identify find similar; do
      "$program" -C "$archive" "$search" "$(basename "${scan%.*}")" --csv
    done
  done
}
answers plain >plain.csv
grep -q ',match' plain.csv
answers short --extracted packs >short.csv
cmp plain.csv short.csv
grep -q 'shard-1-of-3.pack is missing' short.log
grep -q '[1-8] of 9 files were in no pack' short.log

# The killed task is run again, and so is one that had finished.
OSTRACA=$program SHARDS=3 sbatch --array=1,2 "$script" packs "$scans" --mm-per-px 0.25
await is_idle
[[ $(find packs -type f | wc -l) == 3 ]]
answers whole --extracted packs >whole.csv
cmp plain.csv whole.csv
if grep -q pack whole.log; then exit 1; fi
