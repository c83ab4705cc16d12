#!/usr/bin/env bash
#SBATCH --job-name=lab-grade
#SBATCH --output=lab-grade-%A-%a.log
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=2500M
#SBATCH --time=1:00:00
#
# Grades a class as a Slurm job array. Each task takes a shard, and all write to one folder:
#
#   sbatch --array=1-8 grade.sbatch saxpy submissions --out marks
#
# The arguments are lab grade's. lab must be on PATH, or be named by PRIMER_LAB, and every node must
# see it and both folders. If a task fails, submit the same command again: finished work is kept.
set -euo pipefail

if [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
    echo "Usage: sbatch --array=1-N grade.sbatch LAB SUBMISSIONS --out DIR [lab grade's flags]" >&2
    exit 2
fi
first=${SLURM_ARRAY_TASK_MIN:?}
shards=$((SLURM_ARRAY_TASK_MAX - first + 1))
if ((shards != SLURM_ARRAY_TASK_COUNT)); then
    echo "grade.sbatch: --array has gaps, so some students would be missed. Use 1-N." >&2
    exit 2
fi
exec "${PRIMER_LAB:-lab}" grade "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$((SLURM_ARRAY_TASK_ID - first + 1))/$shards"
