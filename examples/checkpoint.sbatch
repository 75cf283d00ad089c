#!/bin/sh
# From the checkout: sbatch examples/checkpoint.sbatch FILE STEPS
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=2
#SBATCH --time=10
#SBATCH --signal=TERM@60

# Some versions of srun do not inherit --cpus-per-task. For MPICH, use --mpi=pmi2.
srun --mpi=pmix --kill-on-bad-exit --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  ./tartan run examples/Checkpoint.java "$@"
