#!/bin/bash
# What the recorder costs, and where it puts a large dgemm and daxpy under this machine's roofs.
#   record.sh PRVROOF ROOFS    needs OpenBLAS, jq and an idle machine; takes some 20 s
set -euo pipefail
prvroof=$1 roofs=$2
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
${CC:-cc} -O2 "$(dirname "$0")/record_kernels.c" -o "$work/kernels" -lopenblas

record() {
    "$prvroof" record --events none --count off -o "$work/t.prv" "$@" 2>/dev/null
}

best() {
    for _ in 1 2 3; do "$@"; done | sort -n | head -1
}

export OPENBLAS_NUM_THREADS=1
plain=$(best "$work/kernels" calls) recorded=$(best record "$work/kernels" calls)
awk "BEGIN { printf \"a recorded dgemm costs %.0f ns more\n\", $recorded - $plain }"
plain=$(best "$work/kernels" compute)
for options in "" --backtrace; do
    recorded=$(best record --sample 10ms $options "$work/kernels" compute)
    awk "BEGIN { printf \"--sample 10ms $options costs %.2f%%\n\", 100 * ($recorded / $plain - 1) }"
done

l3_bytes=$(awk -F, 'NR == 1 { print $8 * 1024 }' "$roofs")
for threads in 1 2; do
    for kernel in dgemm daxpy; do
        size=
        [ $kernel = dgemm ] || size=$((8 * l3_bytes))
        OPENBLAS_NUM_THREADS=$threads record "$work/kernels" $kernel $size
        "$prvroof" report "$work/t.prv" --roofs "$roofs" --format json |
            jq -r --arg kernel $kernel --arg threads $threads '.regions[]
                | select(.name == "cblas_" + $kernel)
                | (if $kernel == "dgemm" then .distance_l1 else .distance_dram end) as $distance
                | "\($kernel) on \($threads): \(.gflops * 100 | round / 100) GFLOP/s, " +
                  "\(100 / $distance | round / 100) of the " +
                  if $kernel == "dgemm" then "FMA peak" else "DRAM roof" end'
    done
done
