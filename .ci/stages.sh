# shellcheck shell=bash
# Runs and times the stages of .ci/run. A stage is a name and a command.

records=$(mktemp -d)
finished=()

# Each stage is a process group, so that an interrupted run can end all that the stage started.
end_stages() {
  local group
  for group in $(jobs -p); do
    kill -- "-$group" 2>/dev/null || true
  done
  wait
  rm -rf "$records"
}
trap end_stages EXIT
trap 'exit 1' HUP INT TERM

launch() {
  local name=$1 TIMEFORMAT='%0R %0U %0S'
  shift
  set -m
  {
    set +e # a stage that fails is timed too
    time { (set -e; "$@") 2>&1; }
  } 2>"$records/$name.time" </dev/null &
  echo $! >"$records/$name.pid"
  set +m
}

# await notes how a stage ended.
await() {
  local name=$1 result=ok
  wait "$(<"$records/$name.pid")" || result=FAILED
  echo "$result" >"$records/$name.result"
  finished+=("$name")
}

passed() { [[ $(<"$records/$1.result") == ok ]]; }

# stage NAME COMMAND... runs a stage and waits for it.
stage() {
  echo "== $1"
  launch "$@"
  await "$1"
}

# start NAME COMMAND... runs a stage beside those that follow, and holds back its output.
start() {
  launch "$@" >"$records/$1.log"
}

# finish NAME waits for a started stage. It prints the end of its output, or all of it after a failure.
finish() {
  echo "== $1"
  await "$1"
  if passed "$1"; then
    tail -n 10 "$records/$1.log"
  else
    cat "$records/$1.log"
  fi
}

minutes() { printf '%d:%02d' $(($1 / 60)) $(($1 % 60)); }

# summary prints each stage's time, and fails if a stage did. Stages overlap, so their elapsed times add
# up to more than the total. The processor time leaves out the services that tests start, which detach.
summary() {
  local name elapsed user system status=0 row='%-14s %8s %10s  %s\n'
  echo
  printf "$row" stage elapsed processor result
  for name in "${finished[@]}"; do
    read -r elapsed user system < <(tail -n 1 "$records/$name.time") || true # empty if the stage was killed
    printf "$row" "$name" "$(minutes "${elapsed:-0}")" "$(minutes $((user + system)))" "$(<"$records/$name.result")"
    passed "$name" || status=1
  done
  printf '%-14s %8s\n' total "$(minutes "$SECONDS")"
  return "$status"
}
