# A program's output and status must be the same with and without the recorder.
# RECORD_OPTIONS gives every recording further options, and TORTURE_HABITS chooses the habits.
load common
load record

torture() {
    # shellcheck disable=SC2086 # it holds several words
    timeout -s KILL 60 prvroof record -o t.prv ${RECORD_OPTIONS:-} "$@"
}

# unchanged OPTIONS COMMAND...
unchanged() {
    local expected=0 status=0
    "${@:2}" >expected.txt || expected=$?
    # shellcheck disable=SC2086 # it holds several words
    torture $1 -- "${@:2}" >actual.txt 2>said.txt || status=$?
    diff expected.txt actual.txt && [ $status = $expected ] && [ ! -e t.recording ] && return
    echo "record $1 -- ${*:2}: status $status, not $expected" && cat said.txt && false
}

# every_habit_unchanged OPTIONS
every_habit_unchanged() {
    local habit failures=0
    build torture
    for habit in ${TORTURE_HABITS:-$(./torture)}; do
        unchanged "$1" ./torture "$habit" || failures=$((failures + 1))
    done
    [ $failures = 0 ]
}

@test "no habit of a program is disturbed by default" {
    every_habit_unchanged ""
}

@test "no habit is disturbed by frequent samples with call stacks" {
    need_feature DW
    every_habit_unchanged "--events none --sample 1ms --backtrace"
}

@test "no habit is disturbed by counting in software" {
    need_feature ZYDIS && need_feature DW
    every_habit_unchanged "--count on --sample 1ms --backtrace"
}

@test "no habit is disturbed by counters" {
    need_task_clock && need_feature DW
    every_habit_unchanged "--events perf::TASK-CLOCK --sample 1ms --backtrace"
}

@test "a thread is still sampled after it resets or blocks every signal, and still recorded after jumps" {
    build torture
    for habit in resets_signals waits_for_signals runs_on_a_tiny_stack; do
        # On a busy machine, the kernel's ticks can miss a short run altogether.
        for _ in 1 2 3 4 5; do
            torture --events none ./torture $habit
            grep -q :30000000: t.prv && continue 2
        done
        false
    done
    torture --events none ./torture jumps_from_handlers
    grep -q ' after the jumps$' t.pcf
}

@test "exceptions are thrown while samples take stacks, whichever unwinder the program has" {
    need_feature DW
    c++ -O1 -pthread -c "$DATA/record/throws.cc" || skip "there is no C++ compiler"
    for unwinder in -lgcc_s -l:libunwind.so.1 -l:libunwind.so.8; do
        c++ -pthread throws.o -Wl,--no-as-needed $unwinder -o throws || continue
        unchanged "--events none --sample 1ms --backtrace" ./throws
        [ "$(cat actual.txt)" = 9000 ]
    done
}

@test "OpenMP's constructs give their results under every option" {
    need_feature DW
    build openmp -fopenmp
    export OMP_WAIT_POLICY=passive
    for options in "" "--sample 0" "--sample 1ms --backtrace"; do
        unchanged "$options" ./openmp constructs
    done
}

@test "a program that uses PAPI itself has its counters, whenever it loads PAPI" {
    need_task_clock
    build own_papi papi -shared -fPIC && mv own_papi library.so
    build loader
    build own_papi papi
    for program in ./own_papi ./loader; do
        unchanged "--events perf::TASK-CLOCK" $program ./library.so
        [ "$(cat actual.txt)" = counted ]
        grep -q 'the program uses PAPI itself' said.txt
    done
}

@test "a program has the CPUs, and the ignored signals, that prvroof was given" {
    export OMP_PROC_BIND=true
    unchanged "" grep Cpus_allowed_list /proc/self/status
    show=(grep -E 'Sig(Ign|Blk)' /proc/self/status)
    given=(env --ignore-signal=CHLD --ignore-signal=HUP --block-signal=USR1)
    "${given[@]}" true || skip "env is too old"
    diff <("${given[@]}" "${show[@]}") <("${given[@]}" prvroof record -o t.prv --sample 0 "${show[@]}")
}

@test "Paraver has the CPUs that prvroof was given" {
    need_feature MODULE
    mkdir bin
    printf '#!/bin/sh\ngrep Cpus_allowed_list /proc/self/status\n' >bin/wxparaver
    chmod +x bin/wxparaver
    [ "$(OMP_PROC_BIND=true PARAVER_HOME=$PWD prvroof paraver)" = "$(bin/wxparaver)" ]
}

@test "any signal to prvroof goes to the program, and the trace is still written" {
    ulimit -c 0
    for signal in TERM ALRM XCPU RTMIN; do
        rm -f t.prv
        run "-$((128 + $(kill -l $signal)))" torture sh -c "kill -$(kill -l $signal) \$PPID; exec sleep 60"
        [ -s t.prv ]
    done
}

@test "calls go on being recorded after a handler jumps out of some, and are not inside those" {
    need_wrappers
    build leaves_calls blas
    OPENBLAS_NUM_THREADS=1 torture --events none ./leaves_calls # or another thread might jump
    daxpy=$(sed -n 's/    cblas_daxpy$//p' t.pcf)
    [ "$(awk -F: -v daxpy="$daxpy" '$1 == 2 { for (i = 7; i < NF; i += 2) if ($i == 96100001) {
        outermost += $(i + 1) == daxpy && depth == 0; depth += $(i + 1) ? 1 : -1 } }
        END { print outermost }' t.prv)" = 1000 ]
}

@test "a sample is named after the library that was loaded at the time" {
    need_feature DW
    mkdir libraries
    for name in one two; do
        build swaps -DWORK=$name -shared -fPIC && mv swaps libraries/$name.so
    done
    build swaps
    torture --events none --sample 10ms ./swaps
    samples() { grep -c ":30000000:$(sed -n "s/    $1\$//p" t.pcf):" t.prv; }
    near $((100 * $(samples one) / ($(samples one) + $(samples two)))) 27 20
}
