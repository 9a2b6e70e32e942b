# shellcheck shell=bash disable=SC2154
learner=${1:?give the job id of the learner}

# Sets `state`, which is empty while Slurm does not answer. Ends this job if the learner's has ended.
ask_after_learner() {
  local answer
  if answer=$(squeue --noheader --states=all --jobs="$learner" --format=%T 2>&1); then
    # Warnings may come with it.
    state=$(grep -Ex '[A-Z_]+' <<<"$answer") || state=FORGOTTEN
  elif [[ $answer == *'Invalid job id'* ]]; then
    state=FORGOTTEN
  else
    state=''
  fi
  # PREEMPTED and NODE_FAIL are not here, as Slurm may yet requeue such a job. If it does not, it
  # forgets it within minutes.
  case $state in
    FORGOTTEN | COMPLETED | CANCELLED | FAILED | TIMEOUT | OUT_OF_MEMORY | DEADLINE | BOOT_FAIL)
      say "the learner's job has ended"
      exit 0
      ;;
  esac
}

# A learner that is queued, held, suspended or on its way there may need these very cores.
make_room() {
  ask_after_learner
  [[ -z $state || $state == RUNNING ]] || requeue
}

ask_after_learner
supervise make_room "${command[@]}" --name="$SLURMD_NODENAME-$job"
