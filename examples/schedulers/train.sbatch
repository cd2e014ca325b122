#!/bin/bash
# Runs a job, and then requeues it, avoids a bad host or stops, by its verdict:
#   sbatch --nodes 4 --gpus-per-node 8 train.sbatch torchrun ... train.py
#SBATCH --ntasks-per-node=1
#SBATCH --requeue
#SBATCH --open-mode=append

most_restarts=3
# One task of an array has the array's own number, by which Slurm would requeue them all.
job=${SLURM_ARRAY_JOB_ID:+${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID}
job=${job:-$SLURM_JOB_ID}
report=$PWD/report-$job # every node must see this folder

# PyTorch's watchdog ends a stuck collective after 600 s. --hang-after is for the other hangs.
srun --kill-on-bad-exit enforce run --report "$report" --hang-after 1800 -- "$@" && exit
status=$?

read -r action hosts < <(enforce triage --json "$report" | python3 -c '
import json, sys
root = json.load(sys.stdin)["root_cause"] or {"action": "unknown", "hosts": []}
names = [host.split(".")[0] for host in root["hosts"] or []]
print(root["action"], ",".join(name for name in names if not name.isdigit()))  # and no address')

if [[ $action != requeue && $action != replace_node ]] ||
  ((${SLURM_RESTART_COUNT:-0} >= most_restarts)); then
  exit $status
fi

# Slurm changes the nodes only of a job that waits, and requeueing signals this script.
trap '' TERM
scontrol requeue "$job" || exit $status
if [[ $action == replace_node && $hosts ]]; then
  avoided=$(squeue --noheader --jobs "$job" --format %x)
  scontrol update JobId="$job" ExcNodeList="${avoided:+$avoided,}$hosts"
fi
