# shellcheck shell=bash disable=SC2154
supervise true "${command[@]}" --shard="$SLURM_ARRAY_TASK_ID/$shards"
