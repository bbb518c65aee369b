#!/usr/bin/env bats
# The module, in a toy with Paraver's symbols (tests/data/paraver).
load common

# link FOLDER LAYOUT [LINKER_OPTION...]
link() {
    local folder=$1 layout=$2
    shift 2
    mkdir -p "$folder"
    c++ -shared "$layout.kernel.o" "$@" -o "$folder/libtoy.so"
    c++ "$layout.host.o" "$PWD/$folder/libtoy.so" -o "$folder/wxparaver.bin"
}

setup_file() {
    grep -q '^#define HAVE_MODULE 1' "$BUILD_DIR/config.h" || skip "built without MODULE"
    cd "$BATS_FILE_TMPDIR" || return
    for part in kernel host; do
        c++ -fPIC -c "$DATA/paraver/$part.cc" -o "older.$part.o"
        c++ -fPIC -DNEWER -c "$DATA/paraver/$part.cc" -o "newer.$part.o"
    done
    link older older
    link newer newer
    export PRELOAD=$BUILD_DIR/.libs/libprvroof-paraver.so PAPER=$DATA/roofline/paper.prv
}

# host FOLDER STEP...
host() {
    local program=$BATS_FILE_TMPDIR/$1/wxparaver.bin
    shift
    (eval "$(prvroof paraver --env)" && exec "$program" "$@")
}

values() {
    host "$@" | cut -f4 | xargs
}

# Ten seconds ago: the newer toy's loads go unseen, so its traces must be older than it.
copy_paper() {
    cp "$DATA"/roofline/paper.* .
    touch -d '10 seconds ago' paper.prv
}

# says PATTERN: standard error has one message, which matches.
says() {
    # shellcheck disable=SC2154 # run sets stderr
    [[ $stderr == "prvroof: "$1 && $stderr != *$'\nprvroof: '* ]] || { echo "$stderr" && false; }
}

@test "every function joins the Event menu, in both layouts" {
    for layout in older newer; do
        run -0 host $layout menus
        [ "$output" = "$(printf 'Event: %s\n' 'Next Evt Val' 'CARM '{Roof,Distance{,' '{L1,L2,L3,DRAM}}} \
            'CARM '{Bound,GFLOP/s,Intensity,GB/s,'Load %','DP %','Vector Width',Cause,Headroom} \
            'CARM '{L2,L3,DRAM}' GB/s')" ]
    done
}

@test "a timeline has one interval a burst, with the values worked out on paper" {
    for layout in older newer; do
        run -0 host $layout load "$PAPER" show 'CARM Distance'
        [ "$output" = "$(printf '%s\t%s.00\t%s.00\t%s\n' 1.1.1 0 1000000 1.04 \
            1.1.1 1000000 1000000 0.00 1.1.1 2000000 2000000 2.00 \
            1.2.1 0 2000000 2.08 1.2.1 2000000 2000000 0.00)" ]
        [ "$(values $layout load "$PAPER" show 'CARM Roof' show 'CARM GFLOP/s')" = \
            "4.00 0.00 7.00 4.00 5.00 1.00 0.00 16.00 0.50 0.00" ]
    done
}

@test "the event filter changes no value, and still chooses the flags" {
    for layout in older newer; do
        for type in 44000004 12345; do
            [ "$(values $layout load "$PAPER" filter $type show 'CARM Roof')" = \
                "4.00 0.00 7.00 4.00 5.00" ]
        done
        run -0 host $layout load "$PAPER" filter 44000004 show 'CARM Roof' flags
        [ "${lines[*]:5}" = 44000004 ]
    done
}

@test "Paraver's own functions keep their filter and their labels" {
    [ "$(values older load "$PAPER" filter 12345 show 'CARM Bound' show 'Next Evt Val' \
        label 'Next Evt Val' 4)" = "2.00 0.00 3.00 2.00 1.00 -1.00 -1.00 value 4" ]
}

@test "codes have their names, and other values stay numbers" {
    run -0 host newer label 'CARM Roof' 4 label 'CARM Roof' 5 label 'CARM Bound' 3 \
        label 'CARM Roof' 2.5 label 'CARM Roof' 8 label 'CARM Distance' 4
    [ "$output" = "$(printf '%s\n' DRAM 'No FP operations' Compute 2.5 8 4)" ]
}

@test "the Hints menu gets each view once, and the user's workspaces stay" {
    run -0 host older hints hints
    [ "${lines[0]%$'\t'*}" = $'Roofline\tCause: what limits each burst' ]
    cut -f3 <<<"$output" | xargs -d '\n' realpath -e | sort |
        diff - <(realpath "$SOURCE_DIR"/cfgs/raw/*.cfg{,} | sort)
}

@test "the Hints menu offers views of FLOPs only while some trace counts them" {
    copy_paper
    sed -i /FP_ARITH/d paper.pcf
    run -0 host older load paper.prv hints
    [[ $output == *cause.cfg* && $output != *gflops.cfg* && $output != *distance.cfg* ]]
    run -0 host older load "$PAPER" load paper.prv hints
    [[ $output == *gflops.cfg* ]]
}

@test "several traces are open at once, and one that is loaded again is read again" {
    copy_paper
    [ "$(values older load "$PAPER" load paper.prv show 'CARM GFLOP/s' unload \
        run 'sed -i s/8000000000/4000000000/ paper.prv' load paper.prv show 'CARM GFLOP/s' \
        unload show 'CARM GFLOP/s')" = \
        "1.00 0.00 16.00 0.50 0.00 1.00 0.00 8.00 0.50 0.00 1.00 0.00 16.00 0.50 0.00" ]
}

@test "a trace is read once, from where Paraver found it" {
    copy_paper
    [ "$(values older load paper.prv cd / show 'CARM DP %' run "rm $PWD/paper.prv" \
        show 'CARM GB/s')" = "100.00 0.00 100.00 100.00 0.00 9.60 0.00 4.80 4.80 1.20" ]
}

@test "a trace that changed after the load gives zeros, and asks for a reload" {
    copy_paper
    run -0 --separate-stderr values older load paper.prv run 'touch paper.prv' \
        show 'CARM GB/s' show 'CARM GFLOP/s'
    [ "$output" = "0.00 0.00 0.00 0.00" ]
    says "*/paper.prv: changed after Paraver loaded it; reload the trace"

    copy_paper
    run -0 --separate-stderr values newer load paper.prv run 'touch -d tomorrow paper.prv' \
        show 'CARM GB/s'
    [ "$output" = "0.00 0.00" ]
    says "*/paper.prv: was written after Paraver started; restart Paraver"
}

@test "a load that the user stopped gives zeros" {
    run -0 --separate-stderr values older load-part "$PAPER" show 'CARM GB/s'
    [ "$output" = "0.00 0.00" ]
    says "*paper.prv: Paraver loaded only part of it; reload the trace"
}

@test "a load that fails reaches Paraver as its own exception" {
    [ "$(values older load absent.prv load "$PAPER" show 'CARM Roof')" = \
        "cannot open absent.prv 4.00 0.00 7.00 4.00 5.00" ]
}

@test "without roofs, rates need no message, and distances get one" {
    copy_paper
    run -0 --separate-stderr values older load paper.prv show 'CARM GFLOP/s'
    [ "$output" = "1.00 0.00 16.00 0.50 0.00" ]
    [ -z "$stderr" ]
    run -0 --separate-stderr values older load paper.prv show 'CARM Distance' show 'CARM Roof'
    [ "$output" = "$(echo 0.00{,,,,,,,,,})" ]
    says "*no roofs*PRVROOF_ROOFS*"
}

@test "without FLOPs the cause has values, and a function that needs them says so" {
    copy_paper
    sed -i 's/FP_ARITH[^ ]*SCALAR_DOUBLE/PAPI_TOT_INS/; /FP_ARITH/d' paper.pcf
    run -0 --separate-stderr values older load paper.prv show 'CARM Cause'
    [[ $output == *[1-9]* && -z $stderr ]]
    run -0 --separate-stderr values older load paper.prv show 'CARM GFLOP/s'
    says "*no floating-point counters, so CARM GFLOP/s is 0*"
}

@test "missing counters, a damaged or deleted trace and bad options give one message and zeros" {
    while IFS='|' read -r harm message; do
        copy_paper
        run -0 --separate-stderr values older run "$harm" load paper.prv show 'CARM GB/s' \
            show 'CARM Roof'
        [ "$output" = "0.00 0.00 0.00 0.00" ]
        says "the CARM functions are 0: $message"
    done <<'END'
sed -i /^7/d paper.pcf|*paper.prv*counter*
echo 2:1:1:1:1:oops >>paper.prv|*paper.prv:17: *
echo nonsense >bad_roofline.csv|*bad_roofline.csv*
END
    copy_paper
    run -0 --separate-stderr values older load paper.prv run 'rm paper.prv' show 'CARM GB/s'
    says "the CARM functions are 0: *paper.prv: cannot read: No such file*"
    PRVROOF_OPTIONS='--width wide' run -0 --separate-stderr values older load "$PAPER" show 'CARM GB/s'
    says "the CARM functions are 0: --width takes*"
}

@test "in a program that has GTK, the message is also a dialog" {
    copy_paper
    echo 2:1:1:1:1:%s >>paper.prv
    # shellcheck disable=SC2046 # the flags are split on purpose
    cc -shared -fPIC "$DATA/paraver/gtk.c" $(pkg-config --cflags --libs glib-2.0) -o gtk.so
    run -0 --separate-stderr env LD_PRELOAD="$PRELOAD:$PWD/gtk.so" \
        "$BATS_FILE_TMPDIR/older/wxparaver.bin" load paper.prv show 'CARM GB/s'
    says "the CARM functions are 0: *paper.prv:17: *"
    [ "${lines[-1]}" = "dialog $stderr" ]
}

@test "counters in several sets are explained once, whichever function is drawn" {
    # Half of the FLOPs' counters are in each set, so no burst has a rate.
    "$BUILD_DIR/tests/tools/make-trace" t.prv --tasks 1 --steps 200 --sets 3
    run -0 --separate-stderr values older load t.prv show 'CARM GFLOP/s' show 'CARM GB/s'
    [ "$(tr ' ' '\n' <<<"$output" | sort -u)" = 0.00 ]
    says "*t.prv: its counters are in several sets, so a burst has only *"
}

# limited 'ULIMIT OPTIONS' STEP...
limited() {
    # shellcheck disable=SC2086 # the options are split on purpose
    (ulimit $1 && PRVROOF_JOBS=4 host older "${@:2}")
}

@test "where no thread can start, the module works in Paraver's own" {
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 200
    host older load t.prv show 'CARM GB/s' >expected
    # A thread's stack would be larger than all that the process may have.
    limited '-s 4000000 -v 3000000' load t.prv show 'CARM GB/s' | cmp - expected
}

@test "a limit of memory that leaves no room gives zeros, and Paraver goes on" {
    copy_paper
    run -0 --separate-stderr limited '-d 16000' load paper.prv show 'CARM GB/s'
    [ "$(cut -f4 <<<"$output" | xargs)" = "0.00 0.00" ]
    says "the CARM functions are 0: Paraver's limit of memory leaves no room *"
}

@test "--skip-bad-records gives a damaged trace its values" {
    copy_paper
    echo 2:1:1:1:1:oops >>paper.prv
    eval "$(prvroof paraver --env --skip-bad-records | grep -v LD_PRELOAD)"
    [ "$(values older load paper.prv show 'CARM GFLOP/s')" = "1.00 0.00 16.00 0.50 0.00" ]
}

@test "roof options reach the module" {
    [ "$(PRVROOF_OPTIONS=--whole-machine values older load "$PAPER" show 'CARM Distance')" = \
        "2.08 0.00 4.00 4.17 0.00" ]
}

@test "a build that the module cannot serve gets one message and no functions" {
    cd "$BATS_FILE_TMPDIR"
    echo '{ local: _ZN14NextEventValue5cloneEv; };' >hide.map
    link unknown older -Wl,--version-script=hide.map
    link bound older -Wl,-Bsymbolic-functions
    mkdir static && c++ older.{host,kernel}.o -o static/wxparaver.bin
    while IFS='|' read -r build message; do
        run -0 --separate-stderr host "$build" menus hints load "$PAPER" unload
        [ "$output" = "Event: Next Evt Val" ]
        says "no CARM functions: $message"
    done <<'END'
unknown|this build of Paraver is unknown (it lacks _ZN14NextEventValue5cloneEv)
bound|*-Bsymbolic
static|this Paraver does not use libparaver-kernel.so
END
}

@test "without its engine, the preloaded library says so and lets Paraver run" {
    cp "$PRELOAD" .
    run -0 --separate-stderr env LD_PRELOAD="$PWD/${PRELOAD##*/}" \
        "$BATS_FILE_TMPDIR/older/wxparaver.bin" menus
    [ "$output" = "Event: Next Evt Val" ]
    says "no CARM functions: *libprvroof-engine.so*"
}

@test "other programs get only the small library, which exports only Paraver's names" {
    libraries() { "$@" cat /proc/self/maps 2>&1 | grep -v '^[0-9a-f]*-.* 0 *\(\[.*\)\?$' | sed 's|.*/||' | sort -u; }
    [ "$(comm -3 <(libraries env) <(libraries env LD_PRELOAD="$PRELOAD") | xargs)" = \
        libprvroof-paraver.so ]
    exports() { nm -D --defined-only "$1" | awk '$3 !~ /^_(init|fini|end|edata|_bss.*)$/ { print $3 }' | sort; }
    [ "$(exports "$PRELOAD" | wc -l)" = 7 ]
    [ -z "$(comm -23 <(exports "$PRELOAD") <(exports "$BATS_FILE_TMPDIR/older/libtoy.so"))" ]
}

@test "--check passes a Paraver that gives our values, and says what is wrong with another" {
    mkdir bin
    export PARAVER_HOME=$PWD
    fake() {
        # shellcheck disable=SC2016 # for the script
        printf '#!/bin/sh\n%s "%s" load "$1" show "%s" >"$3"\n' "$2" \
            "$BATS_FILE_TMPDIR/older/wxparaver.bin" "$1" >bin/paramedir
        chmod +x bin/paramedir
    }
    fake 'CARM Distance'
    run -0 prvroof paraver --check --roofs "$DATA/roofline"
    [ "$output" = "The module works with $PWD/bin/paramedir." ]
    # shellcheck disable=SC2016 # for the script
    echo 'sed -i s/^1.1.1/1/ "$3"' >>bin/paramedir
    prvroof paraver --check
    fake 'CARM Roof'
    run -1 prvroof paraver --check
    [[ $output == *"does not work with $PWD/bin/paramedir: its timeline"* ]]
    fake 'CARM Distance' PRVROOF_ROOFS=absent
    run -1 prvroof paraver --check
    [[ $output == *"gave no distances, and said:"*"absent: no such roofs file"* ]]
}
