# shellcheck shell=bash
# Runs the sanitizers and the fuzzer. Sourced by ./dev.

sanitize() {
  use_preset sanitize
  build {core,selfplay,service,training,autograd,fuzz}_tests
  # These would take as long as all the others, whose code they run.
  run_tests --label-exclude e2e \
    --exclude-regex 'PawnTableAgrees|KnowsOrthodoxEndings|TheOriginalBotFinishes|BalanceTest.Intervals'
  use_preset thread
  build thread_tests
  run_tests --label-regex thread
}

# Each target keeps what it has found worth keeping in build/fuzz/runs/NAME, for its next run.
fuzz_one() {
  local seeds=$ROOT/tests/fuzz/corpus/$1 folder=$BUILD/runs/$1
  [[ -d $seeds ]] || refuse "unknown fuzz target '$1'; they are the folders of tests/fuzz/corpus"
  mkdir -p "$folder/corpus"
  (cd "$folder" && ALEA_FUZZ_TARGET=$1 "$BUILD/bin/fuzzer" -max_total_time=300 -timeout=10 \
    -malloc_limit_mb=1024 -print_final_stats=1 "${@:2}" corpus "$seeds") ||
    die "the input is in $folder. Mend the fault, and keep the input in $seeds"
}

fuzz() {
  use_preset fuzz
  build fuzzer
  if (($#)); then
    fuzz_one "$@"
    return
  fi
  local seeds
  for seeds in "$ROOT"/tests/fuzz/corpus/*; do fuzz_one "${seeds##*/}"; done
}
