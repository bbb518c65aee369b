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

# trace FILE LAYOUT END_NS: a trace of the records on standard input, in which "R T" is a thread.
trace() {
    echo "#Paraver (01/01/2025 at 00:00):$3_ns:0:1:$2" >"$1"
    sed -E 's/^([12]) ([0-9]+) ([0-9]+) /\1:0:1:\2:\3:/; s/ /:/g' >>"$1"
}

# uneven INSTRUCTIONS CYCLES: four ranks run `setup` and then `solve` for 1000 ns each, with 2000
# instructions and cycles. In `solve`, the last two take 2000 ns and have these counts instead.
uneven() {
    local rank end counts
    for rank in 1 2 3 4; do
        end=$((rank > 2 ? 3000 : 2000)) counts="42000050 2000 42000059 2000"
        printf '%s\n' "1 $rank 1 0 $end 1" "1 $rank 1 $end 3000 5" \
            "2 $rank 1 0 60000019 1 42000050 0 42000059 0" \
            "2 $rank 1 1000 60000019 0 60000019 2 $counts"
        ((rank < 3)) || counts="42000050 $1 42000059 $2"
        printf '%s\n' "2 $rank 1 $end 50000002 8 $counts" "2 $rank 1 3000 50000002 0 60000019 0"
    done | trace t.prv '4(1:0,1:0,1:0,1:0)' 3000
    printf '%s\n' EVENT_TYPE '0 60000019 User function' VALUES '1 setup' '2 solve' >t.pcf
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

# The time outside MPI is 70 and 90 as well, and the busiest thread has 80.
@test "BSC's hybrid hierarchy is as worked out on paper" {
    run -0 prvroof pop "$HYBRID" --model bsc --format json
    expect 0 bsc_mpi_parallel_efficiency=0.8 bsc_mpi_load_balance=0.8888889 \
        bsc_mpi_communication_efficiency=0.9 bsc_mpi_serialisation_efficiency=1 \
        bsc_mpi_transfer_efficiency=0.9 bsc_openmp_parallel_efficiency=0.75 \
        bsc_openmp_load_balance=0.84375 bsc_openmp_communication_efficiency=0.8888889
    [ "$(jq -c '[.tree[1:4][] | [.title, .depth]]' <<<"$output")" = \
        '[["MPI parallel efficiency",1],["MPI load balance",2],["MPI communication efficiency",2]]' ]
}

# The hosts compute for 20 and 30 of 100 ns, and are outside MPI for 90 and 70. One GPU runs kernels
# from 30 to 70 on two streams and copies until 80; the other from 40 to 60, and copies until 65.
@test "the GPU metrics of Extrae's and nsys2prv's traces are as worked out on paper" {
    for tracer in extrae nsys2prv; do
        run -0 prvroof pop "$DATA/analysis/gpu-$tracer.prv" --format json
        expect 0 threads=2 devices=2 parallel_efficiency=0.25 bsc_mpi_parallel_efficiency=0.8 \
            device_offload_efficiency=0.3125 device_parallel_efficiency=0.3 \
            device_load_balance=0.75 device_communication_efficiency=0.8 \
            device_orchestration_efficiency=0.5 bsc_mpi_transfer_efficiency=0.9 unmatched_messages=0
        [ "$(jq -r '.runs[0].largest_loss' <<<"$output")" = device_orchestration_efficiency ]
        run -0 prvroof profile "$DATA/analysis/gpu-$tracer.prv" --format json
        [ "$(jq -c '[.regions[] | [.name, .calls, .exclusive_s]]' <<<"$output")" = \
            '[["stencil",2,5e-08],["reduce",1,2e-08]]' ]
    done
}

@test "ranks may share a GPU, HIP counts like CUDA, and NCCL's kernels are communication" {
    cp "$DATA"/analysis/gpu-* .
    sed -i 's/GPU-D2.S1-.*/GPU-D1.S1-0a1b2c3d/' gpu-extrae.row
    run -0 prvroof pop gpu-extrae.prv --format json
    expect 0 devices=1 device_parallel_efficiency=0.4
    sed 's/:63000\(00[016]\):/:63500\1:/' gpu-extrae.prv >hip.prv
    run -0 prvroof pop hip.prv --format json
    expect 0 threads=2 devices=2 device_parallel_efficiency=0.3
    sed -i 's/^2 reduce/2 ncclDevKernel_AllReduce/' gpu-nsys2prv.pcf
    run -0 prvroof pop gpu-nsys2prv.prv --format json
    expect 0 device_parallel_efficiency=0.25 device_communication_efficiency=0.6
}

@test "start-up and shutdown are left out, and named, unless --whole-run" {
    trace t.prv '2(1:0,1:0)' 200 <<EOF
1 1 1 0 100 1
1 2 1 50 100 1
2 1 1 98 50000003 31
2 2 1 98 50000003 31
2 1 1 100 50000003 0
2 2 1 100 50000003 0
1 1 1 100 200 1
1 2 1 100 200 1
2 2 1 140 50000003 32
2 2 1 141 50000003 0
2 1 1 180 50000003 32
2 1 1 181 50000003 0
EOF
    run -0 prvroof pop t.prv --format json
    expect 0 load_balance=0.75 communication_efficiency=1 transfer_efficiency=1
    run -0 prvroof pop t.prv
    [[ ${lines[2]} == *"100 ns to 180 ns, leaving out 100 ns of start-up, 20 ns of shutdown" ]]
    run -0 prvroof pop t.prv --whole-run --format json
    expect 0 load_balance=0.875
    run -0 prvroof pop t.prv --end 150ns --format json
    expect 0 load_balance=0.9
    run -0 prvroof pop t.prv --end 80ns --format json
    expect 0 load_balance=0.6875
    run -0 prvroof pop t.prv --threads 1.2 --format json
    expect 0 threads=1 parallel_efficiency=1
    run -0 prvroof report t.prv --format json
    [ "$(jq -c '[.findings[] | [.kind, .time_s, .share]]' <<<"$output")" = '[["imbalance",4e-08,0.25]]' ]
}

@test "the largest loss is named with its region, its time and its ranks" {
    uneven 4000 4000
    run -0 prvroof pop t.prv
    [[ ${lines[0]} == *"Load balance, 83.3%, in solve, mostly from "[12].*" us on: "* ]]
    [[ ${lines[1]} == *"MPI ranks 2 and 3 compute there for 2.00 times as long as the others. It is more work: 2.00 times the instructions" ]]
    run -0 prvroof pop t.prv --format json
    [ "$(jq -c '.runs[0].regions | map([.name, .useful_s, .load_balance, .instructions])' <<<"$output")" = \
        '[["solve",6e-06,0.75,12000],["setup",4e-06,1,8000]]' ]
    expect 0 'periods[0].parallel_efficiency=1' 'periods[19].load_balance=0.5'
}

@test "an imbalance of IPC or of frequency is told from one of work" {
    uneven 2000 4000
    run -0 prvroof pop t.prv
    [[ ${lines[1]} == *"less speed, not more work: 0.500 times the IPC" ]]
    uneven 2000 2000
    run -0 prvroof pop t.prv
    [[ ${lines[1]} == *"less speed, not more work: 0.500 times the frequency" ]]
}

# Of 200 ns of thread time, 120 are useful, 30 POSIX I/O, 10 MPI-IO and 10 a flush.
@test "the I/O metrics are as worked out on paper, and I/O is not blamed on the network" {
    trace t.prv '2(1:0,1:0)' 100 <<EOF
1 1 1 0 60 1
1 2 1 0 60 1
1 1 1 60 90 12
2 1 1 60 40000004 2
1 2 1 60 70 12
2 2 1 60 40000003 1
2 2 1 70 40000003 0
1 2 1 70 100 5
1 1 1 90 100 12
2 1 1 90 40000004 0 50000005 1
2 1 1 100 50000005 0
EOF
    run -0 prvroof pop t.prv --format json
    expect 0 io_efficiency=0.75 io_load_balance=0.8 flush_share=0.05 posix_io_share=0.15 \
        mpi_io_share=0.05
    [ "$(jq -r '.runs[0].largest_loss' <<<"$output")" = io_efficiency ]
    run -0 prvroof report t.prv --format json
    [ "$(jq -c '[.findings[] | [.kind, .share]]' <<<"$output")" = '[["io",0.4]]' ]
}

@test "burst mode takes the time that Extrae sums, and without it blames nothing" {
    trace t.prv '2(1:0,1:0)' 100 <<EOF
2 1 1 0 40000018 2
1 1 1 0 30 1
1 2 1 0 20 1
2 1 1 70 54000009 10
1 1 1 70 100 1
2 2 1 80 54000009 40
1 2 1 80 100 1
EOF
    printf '%s\n' EVENT_TYPE '0 54000009 Elapsed time in MPI' >t.pcf
    run -0 prvroof pop t.prv --format json
    expect 0 parallel_efficiency=0.75 communication_efficiency=0.9
    sed 's/54000009/54000102/; s/^\([12]\):0:1:2:1/\1:0:1:1:2/; s/2(1:0,1:0)/1(2:0)/' t.prv >openmp.prv
    run -0 prvroof pop openmp.prv --format json
    expect 0 parallel_efficiency=0.65 process_efficiency=1 thread_efficiency=0.65
    grep -v 54000009 t.prv >bare.prv
    run -0 prvroof pop bare.prv --format json
    expect 0 parallel_efficiency=0.5
    [ "$(jq -c '.runs[0] | [.largest_loss, .load_balance]' <<<"$output")" = '[null,null]' ]
    [[ $(prvroof pop bare.prv) == *"is a lower bound"* ]]
}

@test "calls without their messages void the split of communication" {
    cp "$DATA/analysis/call-without-message.prv" t.prv
    run -0 prvroof pop t.prv --format json
    expect 0 communication_efficiency=0.6 calls_without_messages=2
    [ "$(jq '.runs[0].transfer_efficiency' <<<"$output")" = null ]
    echo 3:1:1:1:1:550:550:2:1:2:1:200:600:8:1 >>t.prv
    run -0 prvroof pop t.prv --format json
    expect 0 serialisation_efficiency=0.75 transfer_efficiency=0.8
}

@test "clocks that disagree are named, and by how much" {
    for command in pop info; do
        run -0 prvroof $command "$DATA/analysis/receive-before-send.prv"
        [[ $output == *"clocks disagree by 400 ns or more: 1 message"* ]]
        run -0 prvroof $command "$DATA/analysis/call-without-message.prv"
        [[ $output != *clocks* ]]
    done
}

@test "threads that are Running off the CPU are the finding" {
    even t.prv 2 800000 8000 8000
    run -0 prvroof pop t.prv --format json
    [ "$(jq -r '.runs[0].largest_loss' <<<"$output")" = on_cpu_share ]
}

# Each rank is descheduled for 60 of 100 ns, which a recording marks as Idle.
@test "a recording's time off the CPU is not blamed on communication" {
    for rank in 1 2; do
        printf '%s\n' "1 $rank 1 0 20 1" "1 $rank 1 20 80 0" "2 $rank 1 20 96100006 1" \
            "2 $rank 1 80 96100006 0" "1 $rank 1 80 100 1" "2 $rank 1 100 50000003 32"
    done | trace t.prv '2(1:0,1:0)' 100
    run -0 prvroof pop t.prv --format json
    expect 0 transfer_efficiency=1 on_cpu_share=0.4
    run -0 prvroof report t.prv --format json
    [ "$(jq -c '[.findings[] | [.kind, .share]]' <<<"$output")" = '[["off_cpu",0.6]]' ]
    sed -i /96100006/d t.prv
    run -0 prvroof pop t.prv
    [[ $output == *"no serialisation or transfer efficiency: the ranks wait mostly outside MPI"* ]]
}

@test "report's findings are the losses of the additive hierarchy" {
    run -0 prvroof report "$HYBRID" --format json
    [ "$(jq -c '[.findings[] | select(.kind | test("serial|imbalance|communication")) | [.kind, .share]]' <<<"$output")" = \
        '[["imbalance",0.125],["imbalance",0.1],["communication",0.1],["serial",0.075]]' ]
}

@test "the instructions tell weak scaling from strong" {
    even one.prv 1 800 1600 1600
    even four.prv 4 1000 1600 2000
    run -0 prvroof pop one.prv four.prv --format json
    [ "$(jq -r .scaling <<<"$output")" = weak ]
    expect 1 computation_scaling=0.8 instruction_scaling=1
    run -0 prvroof pop one.prv four.prv --scaling strong --format json
    expect 1 computation_scaling=0.2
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
    [[ $(prvroof pop t.prv) == *"0 s to 80 ns, leaving out 50 ns with tracing off"* ]]
    [ "$(prvroof report t.prv --format json | jq -c '[.findings[] | [.kind, .share]]')" = '[["imbalance",0.2]]' ]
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
    expect 0 gflops=0.5 distance=5 flops_share=1 # 0.25 FLOP/byte under 10 GB/s
    sed -i 's/100_ns/400_ns/; s/:0:100:1$/:0:400:1/' t.prv
    run -0 prvroof pop t.prv
    [[ $output == *"Time with FLOP counts"*" 25.0%"* ]]
}

@test "the files appear together, and a trace's name stays text in them" {
    even '<b>.prv' 1 800 1600 1600
    even four.prv 4 400 500 640
    run -1 prvroof pop '<b>.prv' four.prv --svg a.svg --html missing/a.html
    [ ! -e a.svg ]
    run -0 prvroof pop '<b>.prv' four.prv --svg a.svg --html a.html --format csv
    [ "${#lines[@]}" -ge 3 ]
    grep -q '>40.0%<' a.svg
    grep -q '>under 60%<' a.svg
    [[ $(<a.html) == *"Largest loss"*"<svg"* ]]
    [ "$(grep -c '<circle' a.html)" = 2 ]
    run ! grep -F '<b>' a.html
}

@test "wrong calls and traces without Running time are refused" {
    run -2 prvroof pop "$HYBRID" --scaling linear
    run -2 prvroof pop "$HYBRID" --by mpi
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

@test "without their start-up, the EPOCH runs keep their frequency and IPC" {
    need_shared
    run -0 prvroof pop "$SHARED"/data/traces/epoch-mpi{1,16}.prv.gz --format json
    TOLERANCE=0.01 expect 1 frequency_scaling=0.98 ipc_scaling=1
}

# BSC's views would count btmz's 16 s with tracing off, so both get a cut from after them.
@test "BSC's hierarchy equals what paramedir gives with BSC's views" {
    need_shared
    need_paraver
    local views=$SHARED/data/cfgs/basicanalysis/cfgs paramedir=$PARAVER_HOME/bin/paramedir trace
    cp "$SHARED"/data/traces/btmz-hybrid-2x2.* "$SHARED"/cases/traces/extrae5-cloverleaf-2x2.* .
    sed 's/>30</>94</; s/>70</>99</' "$SHARED/data/xml/cut-middle-orig0-break1-first0-last0.xml" >cut.xml
    sed -i '1s/:1857922_ns/:17386750900_ns/' btmz-hybrid-2x2.prv
    "$paramedir" -c btmz-hybrid-2x2.prv cut.xml -o btmz.prv
    sed 's/^Analyzer2D.Delta.*/Analyzer2D.Delta: 1/' "$views/runtime.cfg" >calls.cfg
    for trace in btmz.prv extrae5-cloverleaf-2x2.prv.gz; do
        "$paramedir" $trace "$views/timings.cfg" states.txt "$views/runtime.cfg" runtime.txt calls.cfg calls.txt
        run -0 prvroof pop $trace --whole-run --model bsc --format json
        # shellcheck disable=SC2046 # one word for each metric
        TOLERANCE=0.00001 expect 0 $(awk -F'\t' '!/^THREAD/ { next }
            FILENAME ~ /^states/ { u += $2 / 4; if ($2 > most_u) most_u = $2 }
            FILENAME ~ /^runtime/ { t = $2 }
            FILENAME ~ /^calls/ && $1 ~ /1$/ { o += $2 / 2; if ($2 > most_o) most_o = $2 }
            END { printf "bsc_mpi_parallel_efficiency=%f bsc_mpi_load_balance=%f ", o / t, o / most_o
                printf "bsc_mpi_communication_efficiency=%f ", most_o / t
                printf "bsc_openmp_parallel_efficiency=%f ", u / o
                printf "bsc_openmp_load_balance=%f ", u / most_u / (o / most_o)
                printf "bsc_openmp_communication_efficiency=%f", most_u / most_o }' states.txt runtime.txt calls.txt)
    done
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
