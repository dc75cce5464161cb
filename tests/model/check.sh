#!/bin/sh
# check.sh FOLDER
# Has spin search every interleaving of the model, and then of faulty variants, each of which it must catch.
set -eu

model=$(dirname "$(realpath "$0")")
mkdir -p "$1"
cd "$1"
cp "$model"/*.pml .
failed=0

# search OPTIMISATION DEFINE...
search() {
    optimisation=$1
    shift
    # shellcheck disable=SC2046 # one word a define
    spin $(printf -- '-D%s ' "$@") -a scheduler.pml >spin.log 2>&1 || { cat spin.log && exit 1; }
    ${CC:-cc} "$optimisation" -w -DNOFAIR -DMEMLIM=2048 pan.c -o pan
    ./pan -a -n -w23 >pan.log 2>&1 || true
}

# holds DEFINE...
holds() {
    setting=$*
    search -O1 "$@"
    if grep -q 'errors: 0' pan.log && ! grep -q 'Search not completed\|too small' pan.log; then
        echo "holds   $*: $(awk '/states, stored/ { print $1 }' pan.log) states"
    else
        echo "FAILED  $*" && head -n 20 pan.log
        failed=1
    fi
}

# caught FAULT...
# Each goes into the setting that has just held, so it alone is to blame.
caught() {
    for fault; do
        # shellcheck disable=SC2086 # one word a define
        search -O0 "$fault" $setting
        if grep -q 'pan:1: acceptance cycle' pan.log; then
            echo "caught  $fault: the run never ends"
        elif cause=$(grep -o 'assertion violated.*(at depth' pan.log); then
            echo "caught  $fault: ${cause% (at depth}"
        else
            echo "MISSED  $fault" && head -n 20 pan.log
            failed=1
        fi
    done
}

holds WORKERS=3 TASKS=7
caught END_WHEN_ALL_ARE_IDLE WAKE_ONLY_AT_REST LEDGER_IN_TWO_WORDS
caught CLAIM_WITHOUT_COMPARE SEND_BEFORE_FILL DEAL_WITHOUT_REMOVING OPEN_BEFORE_COLLECT
holds WORKERS=3 SPILLS=1
holds WORKERS=3 SLICES=1
holds WORKERS=2 TASKS=7 SPILLS=1 SLICES=2
caught REFILL_WITHOUT_CLOSE CLOSE_WITHOUT_WAIT LEAVE_WITHOUT_FLUSH SAVE_BEFORE_FLUSH RESUME_WITH_INITIAL_COUNT
holds WORKERS=2 TASKS=7 SPILLS=1 SLICES=1 HELD=20
caught BOOK_HELD_TASKS
holds WORKERS=2 TASKS=7 SPILLS=1 SERVICE=1
caught CLOSE_WITHOUT_COUNT
exit $failed
