#!/usr/bin/env bats
# What a trace's records mean, and the causes on real traces.
load common

RUN=$DATA/run

# json FILTER COMMAND...
json() {
    prvroof "${@:2}" --format json 2>/dev/null | jq -c "$1"
}

@test "a state that is never closed lasts to the end" {
    [ "$(json '.total | [.gflops, .time_s]' report "$RUN/open-state.prv")" = '[5,2e-06]' ]
}

@test "a file that is cut off at the end of a line is said to end early" {
    head -n -1 "$RUN/open-state.prv" >t.prv
    run -0 prvroof report t.prv
    [[ $output == *"records end at 1.000 us, but its header says 2.000 us"* ]]
    run -0 prvroof report "$RUN/open-state.prv"
    [[ $output != *"records end"* ]]
}

@test "the zeros of a new counter set are no counts, and those of the old set are" {
    near "$(json .total.gflops report "$RUN/set-of-zeros.prv")" 1 0.001
    near "$(json .total.flops_measured_share report "$RUN/set-of-zeros.prv")" 0.4 0.001
}

@test "report, profile and pop scale a counter set's counts alike" {
    [ "$(json '.regions[0] | [.flops, .ipc]' report "$RUN/sets-totals.prv")" = '[2000,2]' ]
    [ "$(json '.regions[0] | [.PAPI_DP_OPS, .ipc]' profile "$RUN/sets-totals.prv")" = '[2000,2]' ]
    [ "$(json '.runs[0] | [.ipc, .frequency_ghz]' pop "$RUN/sets-totals.prv")" = '[2,2]' ]
}

@test "a counter that holds garbage has no value, and is named" {
    for command in report "profile --by thread" info pop; do
        # shellcheck disable=SC2086 # the command has options
        run -0 prvroof $command "$RUN/impossible-ipc.prv"
        [[ $output == *"PAPI_TOT_INS"*"no core could reach"* ]]
    done
    [ "$(json '[.total.ipc, .counters.left_out]' report "$RUN/impossible-ipc.prv")" = '[null,["PAPI_TOT_INS"]]' ]
    [ "$(json '.runs[0].ipc' pop "$RUN/impossible-ipc.prv")" = null ]
}

@test "a thread that lacks a counter is named with it" {
    for command in report info; do
        run -0 prvroof $command "$RUN/counter-on-one-thread.prv"
        [[ $output == *"thread 1.2.1 lacks FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE"* ]]
    done
}

@test "JSON names the missing loads and stores, as the text does" {
    [ "$(json '.counters.missing[-2:]' report "$RUN/no-memory-counters.prv")" = \
        '["MEM_INST_RETIRED:ALL_LOADS","MEM_INST_RETIRED:ALL_STORES"]' ]
}

@test "no limit hangs on an assumed width, or on a position" {
    for width in "" --width=64; do
        # shellcheck disable=SC2086 # it may be no option
        [ "$(json '.total | [.cause, .limit]' report "$RUN/no-width.prv" --roofs "$DATA/roofline" $width)" = \
            '["unknown","unknown"]' ]
    done
}

@test "the OpenMP events of Extrae 5's new libraries give the regions of the old" {
    for type in 60000018 60012; do
        printf '%s\n' '#Paraver (01/01/2025 at 00:00):100_ns:0:1:1(1:0)' 1:0:1:1:1:0:100:1 \
            "2:0:1:1:1:20:$type:4" "2:0:1:1:1:90:$type:0" >t.prv
        [ "$(json '.regions[0] | [.name, .time_s]' report t.prv --by openmp)" = '["4",7e-08]' ]
    done
}

@test "threads that only read uncore counters give the node's traffic, and are in no profile" {
    cat >t.prv <<EOF
#Paraver (01/01/2025 at 00:00):1000_ns:1(2):2:1(1:1):1(1:1)
1:1:1:1:1:0:1000:1
2:1:1:1:1:0:42000050:0:50000001:1
2:2:2:1:1:0:46000001:7:46000002:7:30000000:3
2:1:1:1:1:400:42000050:800:50000001:0
2:2:2:1:1:1000:46000001:100:46000002:150:30000000:3
EOF
    printf '%s\n' EVENT_TYPE '7 46000001 imc0::UNC_M_CAS_COUNT:RD:cpu=0' \
        '7 46000002 imc1::UNC_M_CAS_COUNT:RD:cpu=0' >t.pcf
    run -0 prvroof report t.prv
    [[ $output == *"t.prv: 1 thread,"* && $output == *"controllers read 16.0 GB/s"* ]]
    [ "$(json .by profile t.prv)" = '"MPI call"' ]
}

@test "a source line that each rank numbers anew is one region" {
    printf '%s\n' '#Paraver (01/01/2025 at 00:00):100_ns:0:1:2(1:0,1:0)' 1:0:1:{1,2}:1:0:100:1 \
        2:0:1:1:1:100:70000001:3:80000001:5 2:0:1:2:1:100:70000001:4:80000001:6 >t.prv
    printf '%s\n' EVENT_TYPE '0 70000001 Caller' VALUES {3,4}' __halo_MOD_swap' '' \
        EVENT_TYPE '0 80000001 Line' VALUES {5,6}' 12 (halo.f90, app)' >t.pcf
    for command in report profile; do
        [ "$(json '[.regions[].name]' $command t.prv --by callsite)" = '["halo::swap (halo.f90:12)"]' ]
    done
}

@test "in a cut, a call ends where its thread's data does" {
    cat >t.prv <<EOF
#Paraver (01/01/2025 at 00:00):500_ns:0:1:1(1:0)
#1:CUTTER:ORIGINAL:"x.prv":0:0:500
1:0:1:1:1:0:300:1
1:0:1:1:1:300:500:13
2:0:1:1:1:300:50000002:10
2:0:1:1:1:900000:50000002:0
EOF
    [ "$(json '[.regions[].exclusive_s]' profile t.prv --by mpi)" = '[3e-07,2e-07]' ]
}

@test "a region that has most of the time is broken down by the next kind" {
    printf '%s\n' '#Paraver (01/01/2025 at 00:00):100_ns:0:1:1(1:0)' 1:0:1:1:1:0:100:1 \
        2:0:1:1:1:{10:60000019:1,40:30000000:7,100:30000000:8:60000019:0} >t.prv
    [ "$(json '.breakdown | [.of, .by, [.regions[].time_s]]' report t.prv)" = \
        '["1","sampled function",[6e-08,3e-08]]' ]
    run -0 prvroof report t.prv
    [[ $output == *"Inside 1, by sampled function"* ]]
    [ "$(json .breakdown report t.prv --end 40ns)" = null ]
}

@test "real traces have the rates and causes that were worked out apart" {
    need_shared
    while read -r trace region tolerance cause rates; do
        found=$(json "(.total, .regions[]) | select(.name | startswith(\"$region\"))" \
            report "$SHARED/data/traces/$trace" | head -1)
        [ "$(jq -r .cause <<<"$found")" = "$cause" ]
        for pair in $rates; do
            near "$(jq ".${pair%=*} / ${pair#*=}" <<<"$found")" 1 "$tolerance"
        done
    done <<EOF
epoch-mpi16.prv.gz total 0.02 core gips=2.618 l2_gbs=1.784 l3_gbs=0.704 dram_gbs=0.534
epoch-mpi16.prv.gz partlist::partlist_sendrecv 0.02 core
epoch-mpi16.prv.gz (start-up) 0.03 off_cpu time_s=12.5
jacobi-omp.prv total 0.02 memory gips=0.881 l2_gbs=2.257 l3_gbs=1.399 dram_gbs=0.232
cgpop24-chop.prv total 0.1 memory gips=1.16 l2_gbs=2.4 l3_gbs=1.2 dram_gbs=1.5
lulesh-uncore-chop.prv total 0.02 issue gips=8.204 dram_gbs=2.069
imagemagick-omp1.prv.gz total 0.02 issue gips=10.87 l2_gbs=3.545 l3_gbs=5.046
compss-lu-mn.prv total 0.02 off_cpu gips=0.517 l2_gbs=0.65 l3_gbs=0.95
btB-sampled-flops.prv adi 0.02 core gips=5.476 l2_gbs=10.9 l3_gbs=1.18 dram_gbs=0.44
EOF
    [ "$(json '.regions[0].cause' report "$SHARED/data/traces/btB-sampled-flops.prv" \
        --roofs "$SHARED/data/roofs")" = '"core"' ]
    [ "$(json .counters.left_out report "$SHARED/data/traces/imagemagick-omp1.prv.gz")" = \
        '["PAPI_L3_TCM","PAPI_BR_MSP","PAPI_BR_INS","RESOURCE_STALLS"]' ]
}
