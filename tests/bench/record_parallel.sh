#!/bin/bash
# What a recorded OpenMP region, an MPI call and the merge cost, beside Extrae and mpi2prv.
#   record_parallel.sh PRVROOF EXTRAE_HOME    needs an idle machine; takes some 40 s
# Neither tool reads counters or takes stacks.
set -euo pipefail
prvroof=$(realpath "$1") extrae=$(realpath "$2")
source=$(realpath "$(dirname "$0")/record_parallel.c")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
${CC:-cc} -O2 -g -fopenmp "$source" -o openmp
mpicc -O2 -g -DWITH_MPI "$source" -o mpi

# The least of three runs' figures.
best() {
    for _ in 1 2 3; do
        rm -rf t.recording set-0 TRACE.*
        # mpirun takes the way in which Extrae ends a rank for a failure.
        { "$@" 2>/dev/null || true; } | awk '/ ns each$/ { print $1 }'
    done | sort -n | head -1
}

seconds() {
    local TIMEFORMAT=%R
    { time "$@" >/dev/null 2>&1; } 2>&1
}

# compare WHAT EXTRAE_LIBRARY LAUNCHER COMMAND...
compare() {
    local launcher plain ours theirs our_merge their_merge
    read -r -a launcher <<<"$3"
    plain=$(best "${launcher[@]}" "${@:4}")
    ours=$(best "${launcher[@]}" "$prvroof" record --events none --count off --keep -o t.prv "${@:4}")
    rm t.prv
    our_merge=$(seconds "$prvroof" record --merge t.recording -o t.prv)
    theirs=$(best "${launcher[@]}" env EXTRAE_ON=1 LD_PRELOAD="$extrae/lib/$2" "${@:4}")
    their_merge=$(seconds "$extrae/bin/mpi2prv" -f TRACE.mpits -o e.prv)
    echo "$1: $plain ns; prvroof adds $((ours - plain)) ns, Extrae's $2 $((theirs - plain)) ns"
    echo "  the merge: $our_merge s for $(wc -l <t.prv) lines; mpi2prv $their_merge s for $(wc -l <e.prv)"
    rm e.prv
}

export OMP_PROC_BIND=true OMP_NUM_THREADS=2
compare "an OpenMP region of two threads" libomptrace.so env ./openmp 200000
compare "an OpenMP region of two threads" libnewomptrace.so env ./openmp 200000
compare "an MPI call" libmpitrace.so "mpirun -n 1" ./mpi 1000000
