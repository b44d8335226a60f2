#!/usr/bin/env bash
# The paper's runs as a Slurm job array. Submit from a clone whose environment is active:
#   sbatch examples/reproduce.sbatch
# A task that is requeued, or submitted again after its time limit, resumes. When all have ended:
#   lio reproduce --plot-only --out results/reproduced
#SBATCH --job-name=lio-paper
#SBATCH --array=1-12
#SBATCH --cpus-per-task=5
#SBATCH --mem=8G
#SBATCH --time=02:00:00
#SBATCH --requeue

exec lio reproduce --job "$SLURM_ARRAY_TASK_ID/12"  # keep this number equal to the end of --array
