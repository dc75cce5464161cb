#!/bin/sh
# sanitize-gpu.sh COMMAND [TOOL...]
# Runs small cases of the swingle command under compute-sanitizer: by default memcheck, racecheck and synccheck.
# JOBS cases run at once. The log of each is kept in LOGS, if that names a folder. Any new report fails it.
set -eu

# Every policy gets mixed teams, narrow tasks with joins and a fixed team with counters. The slowest to compile come first.
cases() {
    for policy in steal fifo local static priority share window plan; do
        echo "mixed size=200 n=40 nx=30 sweeps=4 tasks=200 its=4 --policy $policy"
    done
    cat <<END
fib n=12 --policy steal,fifo,static,priority,share
fib n=12 --policy local
delay-mem shape=stencil_1d points=8 steps=6 width=64 its=2 footprint=64Ki --policy steal,fifo,local,static,priority,share,plan
delay-fmads shape=fft points=16 steps=6 width=4 its=2 --policy steal,plan
sssp side=13 holes=20 source=84 --policy window
dag tiles=5 unit=100 wait=before,cells --policy plan,steal
sptrsv graph=rmat scale=8 --policy default
cholesky n=300 tile=64,128 --policy default
nw size=1200 method=stripes warps=4 lane-rows=4 --policy default
uts d=4 --policy steal
nw size=600 prefetch=on --policy default
jacobi nx=70 sweeps=6 method=tile --policy default
sor nx=70 sweeps=6 method=stream --policy default
matmul m=100 n=70 k=50 --policy default
store items=20k --policy default
END
}

# Whether all that racecheck found in this case is known to be false: docs/testing.md says why. It sometimes leaves one
# side of a race unnamed.
is_explained() {
    known='shared_store_release|shared_load_acquire'
    case $words in
    mixed*)
        known="$known|copy_quads|Meeting::|work_in_teams|swg_kernel|Tile::publish|Tile::take_step<"
        known="$known|post_burst|run_burst|load_payload<"
        ;;
    fib*local) known="$known|copy_quads|BlockQueue::|swg_kernel" ;;
    esac
    grep -q 'RACECHECK SUMMARY' "$log" && grep -q 'access at' "$log" &&
        ! grep 'access at [^ ]' "$log" | grep -Eqv "$known"
}

# One case under one tool, in a process of its own.
if [ "${1:-}" = --case ]; then
    command=$2 tool=$3 number=$4
    words=$(cases | sed -n "${number}p")
    log=$LOGS/$tool-$number.log
    # racecheck leaves the command's own status, and is judged by its log.
    [ "$tool" = racecheck ] && on_error=0 || on_error=1
    verdict=FAILED
    # shellcheck disable=SC2086 # one word an argument
    if compute-sanitizer --tool "$tool" --error-exitcode $on_error --show-backtrace device "$command" bench $words \
        --backend cuda --blocks 3 --queue-capacity 4096 --repeats 1 --timeout 300 >"$log" 2>&1; then
        if grep -q 'SUMMARY: 0 ' "$log"; then
            verdict=clean
        elif is_explained; then
            verdict=explained
        fi
    fi
    printf '%-9s %s: %s\n' $verdict "$tool" "$words"
    [ $verdict != FAILED ] || { grep -Ev "access at .*(${known:-^$})|^=* *$" "$log" | head -n 30 && exit 1; }
    exit 0
fi

if [ $# = 0 ] || [ ! -x "$1" ]; then
    echo "usage: $0 COMMAND [TOOL...], where COMMAND is the path of swingle" >&2
    exit 2
fi
if ! command -v compute-sanitizer >/dev/null; then
    echo "compute-sanitizer, which comes with the CUDA toolkit, is not on the PATH." >&2
    exit 2
fi
command=$1
shift
[ $# != 0 ] || set -- memcheck racecheck synccheck

if [ -z "${LOGS:-}" ]; then
    LOGS=$(mktemp -d)
    trap 'rm -rf "$LOGS"' EXIT
fi
mkdir -p "$LOGS"
export LOGS

for tool; do
    cases | awk -v tool="$tool" '{ print tool, NR }'
done | xargs -P "${JOBS:-$(nproc)}" -L 1 "$0" --case "$command" || exit 1
echo "All cases are clean or explained."
