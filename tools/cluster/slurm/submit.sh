# shellcheck shell=bash disable=SC2154
# These come from the user's shell, or from a job that submits, and would undo what the jobs rely on.
unset SBATCH_ARRAY_INX SBATCH_NO_REQUEUE SBATCH_OPEN_MODE SBATCH_SIGNAL SBATCH_WAIT
unset "${!SLURM_ARRAY_@}" "${!SCANCEL_@}"

site=$(scontrol show config 2>/dev/null) || true
array_size=1001
if [[ $site =~ MaxArraySize\ +=\ ([1-9][0-9]*) ]]; then array_size=${BASH_REMATCH[1]}; fi
if [[ $site =~ max_array_tasks=([1-9][0-9]*) ]] && ((BASH_REMATCH[1] < array_size)); then
  array_size=${BASH_REMATCH[1]}
fi

# Whether to ask for memory. A site that does not hand it out may refuse a job that asks.
asks_memory() {
  [[ -z ${SBATCH_MEM_PER_NODE:-}${SBATCH_MEM_PER_CPU:-}${SBATCH_MEM_PER_GPU:-} ]] &&
    [[ -z $site || $site =~ SelectTypeParameters\ +=\ [A-Z_,]*MEMORY ]]
}

submitted=()
trap '((${#submitted[@]} == 0)) || scancel "${submitted[@]}"' EXIT

# submit TASKS MEGABYTES OPTION... SCRIPT [ARGUMENT]: sets `ids`. With 0 tasks it is a single job,
# and 0 megabytes asks for none. More tasks than an array may have go in several, so a script's
# last argument is the number of its array's first task.
submit() {
  local tasks=$1 megabytes=$2 first=0 options id
  shift 2
  ids=()
  while ((first == 0 || first < tasks)); do
    options=(--parsable)
    if ((tasks)); then
      options+=("--array=0-$(((tasks - first < array_size ? tasks - first : array_size) - 1))")
    fi
    if ((megabytes)) && asks_memory; then options+=("--mem=${megabytes}M"); fi
    id=$(sbatch "${options[@]}" "$@" "$first")
    ids+=("${id%;*}")
    submitted+=("${id%;*}")
    first=$((first + array_size))
  done
}
