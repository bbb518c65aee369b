load common
load record

@test "a program keeps its input, output, arguments and exit status" {
    # shellcheck disable=SC2016 # for the inner shell
    run -7 --separate-stderr record sh -c 'read -r line; echo "$line $0 $1"; exit 7' -o -- <<<in
    [ "$output" = "in -o --" ]
    prvroof info sh.prv
    [ "$(echo sh.*)" = "sh.pcf sh.prv sh.row" ]
}

@test "a program that uses the header runs without the recorder" {
    build regions
    [ "$(./regions nest)" = "done" ]
}

@test "counts go to the innermost region, and a name stays one line" {
    build regions
    record -o t.prv.gz ./regions nest
    [ "$(region_flops t.prv.gz outer)" = 1007 ]
    [ "$(region_flops t.prv.gz 'inner <b>')" = 300 ]
    [ "$(region_flops t.prv.gz '(outside)')" = null ]
}

@test "threads, forks and executed programs are all in the trace, once" {
    build regions
    record ./regions branch
    grep -q '_ns:1(4):1:3(2:1,1:1,1:1),0$' regions.prv
    for region in before=100 thread=500 child=200 many=300 after=400; do
        [ "$(region_flops regions.prv "${region%=*}")" = "${region#*=}" ]
    done
}

@test "records are in the order of time" {
    build regions
    record ./regions branch 20000
    tail -n +2 regions.prv | sort -c -s -n -t: -k6,6
    [ "$(sum_type regions.prv 96100011)" = $((1500 + 20000 * 100)) ]
}

@test "a killed program loses nothing" {
    build regions
    run -137 record ./regions kill 30000
    [[ $output == *"./regions was ended by a signal: Killed"* ]]
    [ "$(region_flops regions.prv many)" = 3000000 ]
    grep -q ' last$' regions.pcf
}

@test "a file that cannot grow stops the recording, not the program" {
    build regions
    run -0 record -o t.prv bash -c 'ulimit -f 300 && exec ./regions many 100000'
    [[ $output == *"cannot write: File too large; the recording stops here"*done*"ends early"* ]]
    flops=$(region_flops t.prv many)
    [ "$flops" -gt 1000000 ] && [ "$flops" -lt 10000000 ]
}

@test "a recording that cannot be merged is kept, guarded, and merged later" {
    build regions
    mkdir t.pcf
    run -1 record -o t.prv ./regions many 3
    [[ $output == *"prvroof record --merge t.recording"* ]]
    rmdir t.pcf
    run -1 record -o t.prv touch started
    [[ $output == *"t.recording: another run"* ]]
    [ ! -e started ]
    prvroof record --merge t.recording/
    [ "$(region_flops t.prv many)" = 300 ]
}

@test "no rank of a larger run writes into a folder that was left" {
    as_rank() { OMPI_COMM_WORLD_RANK=$1 OMPI_COMM_WORLD_SIZE=$2 record --keep -o t.prv "${@:3}"; }
    as_rank 1 2 true
    as_rank 0 2 true
    left=$(ls t.recording)
    run -1 as_rank 2 3 touch started
    [[ $output == *"t.recording: another run"* ]]
    [ ! -e started ]
    [ "$(ls t.recording)" = "$left" ]
}

@test "wrong calls are refused before the program starts" {
    run -2 record
    run -2 record -o t.txt touch started
    run -2 record --sample 10 touch started
    run -2 record --sample 5us touch started
    run -1 record -o absent/t.prv touch started
    run -1 record ./absent
    [[ $output == *"./absent: cannot run: No such file"* ]]
    [ -z "$(ls)" ]
}

@test "an unknown event is refused before the program starts" {
    need_feature PAPI
    run -2 prvroof record --events NO_SUCH_EVENT touch started
    [[ $output == *"no event 'NO_SUCH_EVENT'"* ]]
    [ -z "$(ls)" ]
}

@test "without counters it says so once, however many processes run" {
    run -0 prvroof record sh -c '/bin/true; /bin/true'
    grep -q '^7 *42' sh.pcf && skip "this machine has counters"
    [ "$(grep -c 'no CPU counters' <<<"$output")" = 1 ]
}

@test "PAPI's counts are read for each thread and process" {
    need_feature PAPI
    cc -E -include sde_lib.h - </dev/null >/dev/null || skip "PAPI has no libsde"
    build defined_events -lsde
    prvroof record -o t.prv --events sde:::test::steps ./defined_events
    grep -q '^7 *42001000 *sde:::test::steps ' t.pcf
    [ "$(awk -F: '/:60000019:0/ { printf "%s.%s=%s ", $4, $5, $8 }' t.prv)" = \
        "1.1=1000 1.1=234 1.2=50 2.1=7 " ]
}

@test "samples have their function, line and callers, and a sleep is left alone" {
    need_feature DW
    build regions
    record --sample 10ms --backtrace ./regions spin
    value() { sed -n "s/^\([0-9]*\)    $1\$/\1/p" regions.pcf; }
    line=$(grep -n 'the sampled line' "$DATA/record/regions.c" | cut -d: -f1)
    stack=":30000000:$(value spin):30000100:$(value "$line (regions.c) .regions.")"
    stack+=":30000001:$(value spin_and_sleep):30000101:[0-9]*:30000002:$(value main):"
    near "$(grep -c "$stack" regions.prv)" 38 8
    [ "$(awk -F: '$1 == 1 && $8 == 0 { idle += $7 - $6 } END { print (idle > 1.8e8) }' regions.prv)" = 1 ]
}

@test "a plain recording gives a profile, in which a sleep is charged to no function" {
    need_feature DW
    build regions
    record ./regions spin
    prvroof profile regions.prv --by sample --format csv >profile.csv
    exclusive_s() { awk -F, -v name="$1" '$1 == name { print $4 }' profile.csv; }
    near "$(exclusive_s spin)" 0.4 0.08
    near "$(exclusive_s '(not Running)')" 30.19 30 # 0.2 s, and more on a busy machine
}

@test "a thread's counts outside any region are kept" {
    build habits
    record ./habits count
    [ "$(sum_type habits.prv 96100011)" = 1000 ]
}

@test "a thread with the smallest stack is counted" {
    need_task_clock
    build habits
    prvroof record --events perf::TASK-CLOCK --sample 0 ./habits small-stack
    grep -q '^2:2:1:1:2:.*:42001000:' habits.prv
}

@test "an executed program holds only its own counters" {
    need_task_clock
    prvroof record --events perf::TASK-CLOCK env env ls -l /proc/self/fd >files
    [ "$(grep -c perf_event files)" = 1 ]
}

@test "more threads are counted than the soft limit has descriptors for" {
    need_task_clock
    build habits
    (ulimit -Sn 64 && prvroof record --events perf::TASK-CLOCK ./habits crowd)
    [ "$(awk -F: '/:42001000:/ { print $5 }' habits.prv | sort -u | grep -c .)" = 101 ]
}

@test "an annotated program builds on the header, and counts what its stored trace holds" {
    cc -O2 -fopenmp -I"$SOURCE_DIR/plugin/record" "$DATA/annotated/kernels.c" -ldl -o kernels
    record ./kernels
    [ "$(region_flops kernels.prv triad)" = $((2 * 40 * 2 * 4194304)) ]
    for type in 96100011 96100013; do
        [ "$(sum_type kernels.prv $type)" = "$(sum_type "$DATA/annotated/kernels.prv" $type)" ]
    done
}
