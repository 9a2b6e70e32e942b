# shellcheck shell=bash disable=SC2154
learner=${1:?give the job id of the learner}

# Ends this job if the learner's has ended.
ask_after_learner() {
  state=$(squeue --noheader --states=all --jobs="$learner" --format=%T 2>&1)
  case $state in
    '' | *'Invalid job id'* | COMPLETED | CANCELLED | FAILED | TIMEOUT | OUT_OF_MEMORY | DEADLINE)
      say "the learner's job has ended"
      exit 0
      ;;
  esac
}

# A learner that waits in the queue may need these very cores.
make_room() {
  ask_after_learner
  [[ $state != PENDING ]] || requeue
}

ask_after_learner
supervise make_room "${command[@]}" --name="$SLURMD_NODENAME-$job"
