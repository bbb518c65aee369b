#!/usr/bin/env bats
load common

ROOFS=$DATA/roofline/toy_roofline.csv

setup_file() {
    export TRACE=$BATS_FILE_TMPDIR/t.prv
    "$BUILD_DIR/tests/tools/make-trace" "$TRACE" --steps 700 --tasks 3 --threads 2
    # Some early lines go last, so that one thread's records are out of order across ranks.
    sed -n '100,900p' "$TRACE" >"$TRACE.moved"
    sed -i '100,900d' "$TRACE"
    cat "$TRACE.moved" >>"$TRACE"
    gzip -k "$TRACE"
}

# on_ranks COUNT ARGUMENT...: Open MPI is kept to this machine's shared memory.
on_ranks() {
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
        OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo \
        OMPI_MCA_orte_execute_quiet=1 mpirun -n "$1" prvroof-mpi "${@:2}" </dev/null
}

# same_on_ranks 'COUNT...' ARGUMENT...: every file and the standard output are as without MPI.
same_on_ranks() {
    need_feature MPI
    rm -rf alone && mkdir alone
    (cd alone && prvroof "${@:2}" >stdout)
    [ "$(cat alone/* | wc -c)" -gt 100 ]
    for count in $1; do
        rm -rf shared && mkdir shared
        (cd shared && on_ranks "$count" "${@:2}" >stdout)
        diff -r -I '^#[0-9]*:C' -x '.prvroof-written-*' alone shared
    done
}

@test "report writes the same bytes on 1, 2 and 4 ranks" {
    same_on_ranks '1 2 4' report "$TRACE" --roofs "$ROOFS" --bursts b.csv --svg p.svg
    same_on_ranks 3 report "$TRACE" --roofs "$ROOFS" --html p.html
}

@test "label writes the same bytes on 2 and 4 ranks" {
    same_on_ranks '2 4' label "$TRACE" --roofs "$ROOFS" -o out.prv --csv
}

@test "a compressed trace is divided among the ranks, with the same result" {
    same_on_ranks 3 label "$TRACE.gz" --roofs "$ROOFS" -o out.prv.gz --all-states
}

@test "a fault on a later rank gives one message with the file's line, and no output" {
    need_feature MPI
    cp "${TRACE%.prv}.pcf" t.pcf
    sed '15000s/:/:x/' "$TRACE" >t.prv
    run -1 on_ranks 4 label t.prv
    [ "$(grep -c '^prvroof: ' <<<"$output")" = 1 ]
    [[ $output == *"t.prv:15000: field 2"* ]]
    [ "$(ls)" = $'t.pcf\nt.prv' ]
}

@test "an output that the first rank cannot open ends all ranks" {
    need_feature MPI
    run -1 on_ranks 3 report "$TRACE" --bursts absent/b.csv
    [ "$(grep -c '^prvroof: ' <<<"$output")" = 1 ]
    [[ $output == *"absent/b.csv: cannot write"* ]]
}

@test "pop writes the same bytes on 2 and 4 ranks" {
    same_on_ranks '2 4' pop "$TRACE" --roofs "$ROOFS" --format json --threads-csv threads.csv
    jq -e '.runs[0].transfer_efficiency > 0' alone/stdout
    same_on_ranks 2 pop "$TRACE"
    same_on_ranks 2 pop "$DATA/analysis/gpu-extrae.prv" --format json
}

@test "paramedir's views and tools write the same bytes on 2 and 4 ranks" {
    cfgs=$SOURCE_DIR/cfgs/raw
    same_on_ranks '2 4' paramedir --roofs "$ROOFS" "$TRACE" "$cfgs"/{distance,roof_by_function,distance_by_duration}.cfg
    sed 's/^window_level thread/window_level task/' "$cfgs/gflops.cfg" >task.cfg
    sed 's/^window_level thread/window_level workload/' "$cfgs/gflops.cfg" >all.cfg
    same_on_ranks 2 paramedir "$TRACE" "$PWD/task.cfg"
    same_on_ranks 2 paramedir -m "$TRACE" "$PWD/all.cfg" "$PWD/task.cfg"
    echo 100 >shift.txt
    same_on_ranks 2 paramedir -tw "$PWD/shift.txt" "$TRACE" -o out.prv "$PWD/task.cfg"
}

@test "--help ends all ranks in order" {
    need_feature MPI
    run -0 on_ranks 2 report --help
    [ "$(grep -c '^Usage:' <<<"$output")" = 1 ]
}

@test "a fault in a compressed trace is reported once, with the file's line" {
    need_feature MPI
    cp "${TRACE%.prv}.pcf" t.pcf
    sed '15000s/:/:x/' "$TRACE" | gzip >t.prv.gz
    run -1 on_ranks 3 report t.prv.gz
    [[ $output == *"t.prv.gz:15000: field 2"* ]]
    head -c "$(($(wc -c <"$TRACE.gz") / 2))" "$TRACE.gz" >t.prv.gz
    [ "$(on_ranks 4 report t.prv.gz 2>&1)" = "$(prvroof report t.prv.gz 2>&1)" ]
    same_on_ranks 4 report "$PWD/t.prv.gz" --skip-bad-records
}

@test "ranks that find different files under one name refuse them" {
    need_feature MPI
    for folder in a b; do
        mkdir $folder
        cp "${TRACE%.prv}.pcf" $folder
    done
    cp "$TRACE" a
    head -n 9000 "$TRACE" >b/t.prv
    cd a
    run -1 on_ranks 1 report t.prv : -n 1 -wdir ../b prvroof-mpi report t.prv
    [[ $output == *"t.prv: the ranks do not all see the same file"* ]]
    cp t.prv ../b
    cp "$ROOFS" .
    run -1 on_ranks 1 label t.prv : -n 1 -wdir ../b prvroof-mpi label t.prv
    [[ $output == *"t.prv: the ranks do not all find the same roofs"* ]]
    rm ../b/t.pcf toy_roofline.csv
    set -- paramedir t.prv "$SOURCE_DIR/cfgs/raw/gflops.cfg"
    run -1 on_ranks 1 "$@" : -n 1 -wdir ../b prvroof-mpi "$@"
    [[ $output == *"t.pcf: the ranks do not all see the same file"* ]]
}
