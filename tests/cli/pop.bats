#!/usr/bin/env bats
load common

HYBRID=$DATA/analysis/hybrid.prv

# expect RUN KEY=VALUE...: in the JSON of the last `run`.
expect() {
    local number=$1 pair
    shift
    for pair; do
        near "$(jq ".runs[$number].${pair%=*}" <<<"$output")" "${pair#*=}" "${TOLERANCE:-1e-6}" ||
            { echo "in $pair" && return 1; }
    done
}

# even FILE RANKS USEFUL_NS INSTRUCTIONS CYCLES: like ranks that then wait for a quarter as long.
even() {
    local layout=1:0 rank end=$(($3 * 5 / 4))
    for ((rank = 1; rank < $2; rank++)); do layout+=,1:0; done
    echo "#Paraver (01/01/2025 at 00:00):${end}_ns:0:1:$2($layout)" >"$1"
    for ((rank = 1; rank <= $2; rank++)); do
        printf '%s\n' "1:0:1:$rank:1:0:$3:1" "1:0:1:$rank:1:$3:$end:5" \
            "2:0:1:$rank:1:0:42000050:0:42000059:0" \
            "2:0:1:$rank:1:$3:42000050:$4:42000059:$5" >>"$1"
    done
}

# In hybrid.prv T is 100, N is 70 and 90, S is 20 and 10, W is 52.5 and mean u is 60.
@test "the multiplicative hybrid hierarchy is as worked out on paper" {
    run -0 prvroof pop "$HYBRID" --format json
    [ "$(jq -r .model <<<"$output")" = hybrid ]
    expect 0 parallel_efficiency=0.6 process_efficiency=0.8 mpi_load_balance=0.8888889 \
        mpi_communication_efficiency=0.9 mpi_serialisation_efficiency=1 \
        mpi_transfer_efficiency=0.9 thread_efficiency=0.75 openmp_region_efficiency=0.84375 \
        serial_region_efficiency=0.8888889 load_balance=0.75 communication_efficiency=0.8 \
        ipc=1.5 frequency_ghz=2
}

@test "the additive hybrid hierarchy is as worked out on paper" {
    run -0 prvroof pop "$HYBRID" --additive --format json
    expect 0 parallel_efficiency=0.6 process_efficiency=0.8 mpi_load_balance=0.9 \
        thread_efficiency=0.8 openmp_region_efficiency=0.875 serial_region_efficiency=0.925 \
        load_balance=0.8 serialisation_efficiency=0.9
}

@test "the statistics of a thread leave out what it counted while waiting" {
    run -0 prvroof pop "$HYBRID" --threads-csv -
    [ "${#lines[@]}" = 5 ]
    [ "${lines[3]}" = "$HYBRID,1.2.1,100,60,10,50,80,170,120,1.416666667,2" ]
}

@test "the table is indented, names the largest loss, and is coloured only on request" {
    run -0 prvroof pop "$HYBRID"
    [[ $output == *$'\n    OpenMP region efficiency '*84.4%* ]]
    [[ $output == *"Largest loss  OpenMP region efficiency, 84.4%"* ]]
    [[ $output != *$'\e['* ]]
    run -0 prvroof pop "$HYBRID" --color always --model mpi
    [[ $output == *"  Load balance "*$'\e[33m75.0%'* ]]
}

@test "runs are sorted by size and scaled against the smallest" {
    even one.prv 1 800 1600 1600
    even four.prv 4 400 500 640
    run -0 prvroof pop four.prv one.prv --format json
    [ "$(jq -r '.runs[1].trace' <<<"$output")" = four.prv ]
    expect 1 computation_scaling=0.5 instruction_scaling=0.8 ipc_scaling=0.78125 \
        frequency_scaling=0.8 global_efficiency=0.4 speedup=2
    run -0 prvroof pop four.prv one.prv --scaling weak --format json
    expect 1 computation_scaling=2 instruction_scaling=3.2 ipc_scaling=0.78125 speedup=8
    run -0 prvroof pop four.prv one.prv --reference ./four.prv --format json
    expect 0 computation_scaling=2 speedup=0.5
}

@test "a trace without counters still gets the time metrics" {
    sed 's/:42000050:[0-9]*:42000059:[0-9]*$/:1:1/' "$HYBRID" >bare.prv
    run -0 prvroof pop bare.prv --format json
    expect 0 parallel_efficiency=0.6 mpi_transfer_efficiency=0.9
    [ "$(jq '.runs[0].ipc' <<<"$output")" = null ]
}

@test "time with tracing off counts for no thread of the rank, and --roi leaves out the rest" {
    cat >t.prv <<EOF
#Paraver (01/01/2025 at 00:00):100_ns:0:1:1(2:0)
1:0:1:1:1:0:10:1
1:0:1:1:2:0:60:1
1:0:1:1:1:10:40:14
2:0:1:1:1:10:40000012:0
1:0:1:1:1:40:80:1
2:0:1:1:1:40:40000012:1
1:0:1:1:1:80:100:14
2:0:1:1:1:80:40000012:0
EOF
    run -0 prvroof pop t.prv --format json
    expect 0 parallel_efficiency=0.8 load_balance=0.8
    run -0 prvroof pop t.prv --roi --format json
    expect 0 parallel_efficiency=0.75
    run -0 prvroof pop "$HYBRID" --roi
    [[ $output == *"marks no region of interest"* ]]
}

@test "a run with FP counters gets GFLOP/s and a roof distance" {
    printf '%s\n' '#Paraver (01/01/2025 at 00:00):100_ns:0:1:1(1:0)' 1:0:1:1:1:0:100:1 \
        2:0:1:1:1:0:42000001:0:42000002:0 2:0:1:1:1:100:42000001:50:42000002:25 >t.prv
    printf '%s\n' EVENT_TYPE '7 42000001 PAPI_DP_OPS [a]' '7 42000002 PAPI_LST_INS [b]' >t.pcf
    { head -2 "$SOURCE_DIR"/carm_results/amd-epyc-zen4-vm_roofline.csv &&
        echo 2025-01-01 00:00:00,scalar,dp,1,2,1,No,1,add,80,0,40,0,20,0,10,0,50,0,100,0; } >m.csv
    run -0 prvroof pop t.prv --roofs m.csv --format json
    expect 0 gflops=0.5 distance=5 # 0.25 FLOP/byte under 10 GB/s
}

@test "the files appear together, and a trace's name stays text in them" {
    even '<b>.prv' 1 800 1600 1600
    even four.prv 4 400 500 640
    run -1 prvroof pop '<b>.prv' four.prv --svg a.svg --html missing/a.html
    [ ! -e a.svg ]
    run -0 prvroof pop '<b>.prv' four.prv --svg a.svg --html a.html --format csv
    [ "${#lines[@]}" -ge 3 ]
    grep -q '>40.0%<' a.svg
    [ "$(grep -c '<circle' a.html)" = 2 ]
    run ! grep -F '<b>' a.html
}

@test "wrong calls and traces without Running time are refused" {
    run -2 prvroof pop "$HYBRID" --scaling linear
    run -2 prvroof pop "$HYBRID" --reference other.prv
    grep -v '^1:' "$HYBRID" >t.prv
    run -1 prvroof pop t.prv
    [[ $output == *"no time in state 1"* ]]
}

@test "the EPOCH runs give PyPOP's table" {
    need_shared
    run -0 prvroof pop "$SHARED"/data/traces/epoch-mpi*.prv.gz --whole-run --format json
    local number=0 c
    while IFS=, read -r -a c; do
        TOLERANCE=0.00001 expect $number "threads=${c[0]}" "parallel_efficiency=${c[1]}" \
            "load_balance=${c[2]}" "communication_efficiency=${c[3]}" \
            "computation_scaling=${c[6]}" "global_efficiency=${c[7]}" "ipc_scaling=${c[8]}" \
            "instruction_scaling=${c[9]}" "frequency_scaling=${c[10]}" "speedup=${c[11]}" \
            "ipc=${c[12]}" "frequency_ghz=${c[13]}"
        ((c[0] > 4)) || TOLERANCE=0.0002 expect $number "serialisation_efficiency=${c[4]}" \
            "transfer_efficiency=${c[5]}"
        number=$((number + 1))
    done < <(grep -E '^(1|2|4|16),' "$SHARED/data/expected/pop-epoch.csv")
    [ $number = 4 ]
}

@test "the statistics of OpenMP and hybrid threads equal paramedir's with PyPOP's views" {
    need_shared
    need_paraver
    local views=(total_runtime_excl_disabled total_useful_computation serial_useful_computation
        omp_useful_computation omp_total_runtime useful_instructions useful_cycles)
    local trace view i pairs=()
    for view in "${views[@]}"; do pairs+=("$SHARED/data/cfgs/pypop/$view.cfg" "$view.txt"); done
    for trace in backsubs-omp jacobi-omp btmz-hybrid-2x2 imagemagick-omp8; do
        cp "$SHARED/data/traces/$trace".* .
        prvroof pop "$trace".prv* --whole-run --threads-csv - | tail -n +2 >ours.csv
        "$PARAVER_HOME/bin/paramedir" "$trace".prv* "${pairs[@]}"
        for i in "${!views[@]}"; do
            # The views count a worker's time while its rank has tracing off.
            [[ $trace != btmz* || ${views[i]} == useful_[ic]* ]] || continue
            diff <(cut -d, -f$((i + 3)) ours.csv) \
                <(awk -F'\t' '/^THREAD/ { printf "%.0f\n", $2 }' "${views[i]}.txt")
        done
        rm ./*.txt
    done
}
