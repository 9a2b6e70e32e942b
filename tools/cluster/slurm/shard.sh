# shellcheck shell=bash disable=SC2154
first=${1:-0}
supervise true "${command[@]}" --shard="$((first + SLURM_ARRAY_TASK_ID))/$shards"
