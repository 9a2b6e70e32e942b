# shellcheck shell=bash disable=SC2154,SC2329
# A learner that is stopped with time left exits with status 1.
finished() { (($1 == 0)); }

# An error after a long run, such as a loss that is not finite or no games to learn from, would come
# again after each new start, for ever.
may_pass() { ((status != 1 || SECONDS - started < quick)); }

# The address by which Slurm itself reaches this node, which holds where its name does not resolve.
node_address() {
  local address=$SLURMD_NODENAME
  if [[ $(scontrol show node "$address") =~ NodeAddr=([^[:space:]]+) ]]; then
    address=${BASH_REMATCH[1]}
  fi
  if [[ $address == *:* ]]; then echo "[$address]"; else echo "$address"; fi
}

[[ $advertise != *%A* ]] || advertise=${advertise//\%A/$(node_address)}
[[ -z $advertise ]] || command+=(--advertise "${advertise//\%N/$SLURMD_NODENAME}")

supervise may_pass "${command[@]}" --json
status=$?
say "stopping the workers"
workers=(--user="$UID" --name="alea-worker-$SLURM_JOB_ID")
scancel "${workers[@]}" --state=PENDING
scancel "${workers[@]}" --state=RUNNING --batch --signal=TERM
exit "$status"
