load common
load record

# build_openmp gcc|llvm|gcc-on-llvm: GCC's code and runtime, LLVM's, or GCC's code on LLVM's runtime.
build_openmp() {
    need_wrappers && need_feature DW
    local compiler=gcc linker=gcc
    [ "$1" = gcc ] || linker=clang
    [ "$1" != llvm ] || compiler=clang
    command -v $compiler $linker >/dev/null || skip "there is no $linker"
    $compiler -g -O1 -fopenmp -I"$SOURCE_DIR/plugin/record" -c "$DATA/record/openmp.c"
    $linker -fopenmp openmp.o -ldl -o openmp || skip "$linker has no OpenMP runtime"
}

# state_ms THREAD STATE
state_ms() {
    awk -F: -v thread="$1" -v state="$2" '$1 == 1 && $5 == thread && $8 == state { ns += $7 - $6 }
        END { print ns / 1e6 }' t.prv
}

# events TYPE VALUE: how many there are; a VALUE of + is any but 0.
events() {
    awk -F: -v type="$1" -v value="$2" '$1 == 2 { for (i = 7; i < NF; i += 2)
        n += $i == type && (value == "+" ? $(i + 1) != 0 : $(i + 1) == value) } END { print n + 0 }' t.prv
}

check_waits() {
    for policy in active passive; do
        OMP_WAIT_POLICY=$policy record -o t.prv ./openmp waits
        near "$(state_ms 1 1)" 105 15
        near "$(state_ms 2 1)" 0 10
        [ "$(events 60000001 3) $(events 60000018 +) $(events 60000018 0)" = "1 2 2" ]
        [ "$(events 60000032 +)" = 2 ]
        for lock in 60000006 60000007 60000033; do
            [ "$(events $lock 3) $(events $lock 6) $(events $lock 0)" = "2 2 2" ]
        done
    done
    line=$(grep -n "the region's line" "$DATA/record/openmp.c" | cut -d: -f1)
    grep -A3 ' 60000118 ' t.pcf | grep "^1  *$line (openmp.c)"
    grep -A3 ' 60000018 ' t.pcf | grep '^1  *waits'
    prvroof pop t.prv | grep 'OpenMP region efficiency'
}

check_constructs() {
    [ "$(record -o t.prv ./openmp constructs)" = $((499500 + 3 + 10 + 4950 + 21 + 5050 + 2)) ]
    # Four regions, and one inside the last on each thread. fibonacci(8) waits in 33 calls.
    [ "$(events 60000001 +) $(events 60000022 1)" = "6 33" ]
    [ "$(events 60000023 +)" -ge $((2 + 66 + 4)) ]
    for type in 60000001 60000005 60000018 60000022 60000023 60000024; do
        [ "$(events $type +)" = "$(events $type 0)" ]
    done
    # Nothing was left for the end of the thread to close.
    run -1 grep -E '^2:1:1:1:1:.*:600000(01|18|23):' <(grep ^2:1: t.prv | tail -n 1)
    prvroof profile t.prv --by openmp | grep fibonacci
}

@test "under GCC's runtime no wait is Running, and a region has its function and line" {
    build_openmp gcc && check_waits
}

@test "under LLVM's runtime no wait is Running, and a region has its function and line" {
    build_openmp llvm && check_waits
}

@test "GCC's code on LLVM's runtime is recorded once" {
    build_openmp gcc-on-llvm && check_waits
}

@test "GCC's loops, sections, tasks and nested regions give their results and their events" {
    build_openmp gcc && check_constructs
    [ "$(events 60000011 1)" -ge $((1000 / 7)) ]
}

@test "LLVM's loops, sections, tasks and nested regions give their results and their events" {
    build_openmp llvm && check_constructs
    [ "$(events 60000002 4) $(events 60000002 5)" = "6 2" ]
}

@test "the work of LLVM's teams is Running" {
    build_openmp llvm
    KMP_TEAMS_THREAD_LIMIT=2 record -o t.prv ./openmp teams
    near "$(state_ms 1 1)" 55 15
    near "$(state_ms 2 1)" 55 15
    [ "$(events 60000001 +) $(events 60000018 +) $(events 60000018 0)" = "1 2 2" ]
}

@test "a million locks without a wait do not fill the trace" {
    build_openmp gcc
    [ "$(record -o t.prv ./openmp locks)" = 1000000 ]
    near "$(events 60000007 3)" 55000 45000
    [ "$(events 60000007 3) 1" = "$(events 60000007 0) $(events 96100007 1)" ]
}

@test "no count of a region is lost to its waits" {
    build_openmp gcc
    record -o t.prv ./openmp counts
    [ "$(region_flops t.prv inside) $(region_flops t.prv around)" = "2000 777" ]
}

@test "a runtime that comes with a loaded library is recorded" {
    need_wrappers
    build openmp -fopenmp -shared -fPIC && mv openmp library.so
    build loader
    [ "$(record -o t.prv ./loader ./library.so constructs)" = 509536 ]
    [ "$(events 60000001 +)" = 6 ]
}

@test "Paraver's own view shows the parallel functions" {
    need_paraver && need_shared && build_openmp gcc
    record -o t.prv ./openmp constructs
    view=$(grep -rl 'evt_type 1 60000018' "$SHARED/data/cfgs/paraver" | xargs grep -l Analyzer2D | sort | head -n 1)
    "$PARAVER_HOME/bin/paramedir" t.prv "$view" t.csv
    grep 'constructs._omp_fn.0' t.csv
}
