#!/usr/bin/env bash
# A Slurm job array that extracts scans, for `ostraca add PATH... --extracted PACKS`:
#
#   sbatch --array=0-99 extract.sbatch PACKS PATH... [OPTIONS OF add]
#
# OSTRACA names the program, if it is not on the PATH. To run some tasks of those 100 again:
#
#   SHARDS=100 sbatch --array=7,42 extract.sbatch PACKS PATH... [OPTIONS OF add]
#
#SBATCH --job-name=ostraca-extract
#SBATCH --output=ostraca-extract-%A-%a.log
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=4G
#SBATCH --time=04:00:00
#SBATCH --requeue
set -euo pipefail

if (($# < 2)) || [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  echo "usage: sbatch --array=0-LAST extract.sbatch PACKS PATH... [OPTIONS OF add]" >&2
  exit 2
fi
if [[ -z ${SHARDS:-} ]] && ((SLURM_ARRAY_TASK_MAX + 1 != SLURM_ARRAY_TASK_COUNT)); then
  echo "The array must run from 0 without gaps, unless SHARDS says how many there are in all." >&2
  exit 2
fi

exec "${OSTRACA:-ostraca}" extract --threads "${SLURM_CPUS_PER_TASK:-1}" \
  --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" --out "$@"
