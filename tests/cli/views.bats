#!/usr/bin/env bats
# paramedir's views: files, messages, preferences, the CARM functions and conformance.
load common

SMALL=$DATA/view/small.prv
PAPER=$DATA/roofline/paper.prv

# timeline FUNCTION [LINE...]: prints a view of one window, in nanoseconds.
timeline() {
    printf '%s\n' '#ParaverCFG' 'window_name w' 'window_type single' 'window_units Nanoseconds' \
        "window_selected_functions { 2, { {thread, $1}, {evt_type, All} } }" "${@:2}"
}

# histogram STATISTIC [LINE...]: prints a histogram of the first window.
histogram() {
    echo '< NEW ANALYZER2D >'
    printf 'Analyzer2D.%s\n' 'ControlWindow: 1' 'DataWindow: 1' "Statistic: $1" \
        'AnalysisLimits: Alltrace' "${@:2}"
}

of_type() {
    timeline 'Last Evt Val' 'window_selected_functions { 1, { {evt_type, =} } }' \
        "window_filter_module evt_type $*" | sed 's/{ 2, { \({thread[^}]*}\), {evt_type, All}/{ 1, { \1/'
}

values() {
    cut -f4 "$1" | paste -sd' '
}

@test "each view of a call gets paramedir's file name and message" {
    mkdir views
    timeline 'State As Is' | tee views/a.cfg >views/b.cfg
    { timeline 'State As Is' && histogram Time; } >views/c.cfg
    run -0 prvroof paramedir "$SMALL" views/a.cfg views/b.cfg named views/c.cfg
    [ "$output" = $'a.csv file written.\nnamed.csv file written.' ]
    [ "$(head -n 2 a.csv)" = $'1.1.1\t0.00\t20.00\t1.00\n1.1.1\t20.00\t10.00\t3.00' ]
    cmp a.csv named.csv
    grep -q $'^Total\t180.00\t' c
}

@test "-m writes a file an object, and -tu whole ticks" {
    timeline 'State As Is' 'window_units Seconds' >v.cfg
    run -0 prvroof paramedir -m -tu "$SMALL" v.cfg
    [ "$output" = 'v.csv_* files written.' ]
    [ "$(echo v.csv*)" = 'v.csv_00001 v.csv_00002 v.csv_00003' ]
    [ "$(cat v.csv_00002)" = $'0\t50\t1.00\n50\t50\t3.00' ]
}

@test "-e, -p and -npr shape a histogram" {
    { timeline 'State As Is' && timeline Useful && histogram Time 'ComputeYScale: False' \
        'Minimum: 1' 'Maximum: 9' '3D_ControlWindow: 2'; } >v.cfg
    prvroof paramedir -e -p -npr "$SMALL" v.cfg
    [ "$(head -n 2 v)" = $'\tRunning\t\nmaster\t80.0000000000\t' ]
}

@test "the user's Paraver preferences set the decimals and the gaps" {
    mkdir "$HOME/.paraver"
    echo '<a><b><global><fill_state_gaps>0</fill_state_gaps></global>
        <timeline><decimal_precision>4</decimal_precision></timeline>
        <histogram><cell_decimal_precision>0</cell_decimal_precision></histogram></b></a>' \
        >"$HOME/.paraver/paraver.xml"
    timeline 'State As Is' >t.cfg
    { cat t.cfg && histogram Time; } >h.cfg
    prvroof paramedir "$SMALL" t.cfg h.cfg
    [ "$(sed -n 2p t.csv)" = $'1.1.1\t20.0000\t20.0000\t3.0000' ]
    [ "$(sed -n 2p h)" = $'master\t80.\t0.\t20.\t' ]
}

@test "absent events give paramedir's message, no file and success" {
    of_type 1 99 >none.cfg
    of_type 2 99 8 >some.cfg
    run -0 prvroof paramedir "$SMALL" none.cfg some.cfg
    [ "${lines[0]}" = 'none.cfg: None of the events specified in the filter appear in the trace. File creation aborted.' ]
    [[ ${lines[1]} == 'some.cfg: Some of the events'* ]]
    [ "$(echo ./*.csv)" = ./some.csv ]
}

@test "one bad view, or a damaged trace, and nothing is written" {
    timeline Useful >a.cfg
    timeline Guess >b.cfg
    { cat a.cfg && histogram Time 'ComputeYScale: False' 'Maximum: 1e15'; } >c.cfg
    run -1 prvroof paramedir "$SMALL" a.cfg b.cfg
    [[ $output == *"b.cfg:5: "*"unknown thread function 'Guess'" ]]
    run -1 prvroof paramedir "$SMALL" a.cfg c.cfg
    [[ $output == *'c.cfg:6: the histogram has too many columns'* ]]
    run -1 prvroof paramedir "$SMALL" a.cfg missing.cfg
    sed '4s/:60:/:6o:/' "$SMALL" >t.prv
    run -1 prvroof paramedir t.prv a.cfg
    [[ $output == *'t.prv:4: '* ]]
    [ "$(echo ./*)" = './a.cfg ./b.cfg ./c.cfg ./t.prv' ]
}

@test "records on another node's CPU are left out, with a note" {
    sed 's/^1:2:1:1:2:50/1:3:1:1:2:50/' "$SMALL" >t.prv
    timeline 'State As Is' >v.cfg
    run -0 prvroof paramedir t.prv v.cfg
    [[ $output == *'left out the records'*'(1)'* ]]
    grep -qx $'1.1.2\t50.00\t50.00\t0.00' v.csv
}

@test "a CPU shows whichever thread last had a record on it" {
    printf '%s\n' '#Paraver (01/01/2026 at 12:00):40_ns:1(1):1:1(2:1)' 1:1:1:1:1:0:10:1 \
        1:1:1:1:2:10:30:2 2:1:1:1:1:15:7:1 1:1:1:1:1:30:40:3 >t.prv
    timeline 'State As Is' 'window_level cpu' >v.cfg
    prvroof paramedir -tu t.prv v.cfg
    [ "$(cut -f2,4 v.csv | paste -sd' ')" = $'0\t1.00 10\t2.00 15\t0.00 30\t3.00 30\t0.00' ]
}

@test "a node without CPUs has the value 0" {
    printf '%s\n' '#Paraver (01/01/2026 at 12:00):40_ns:2(0,1):1:1(1:2)' 1:1:1:1:1:0:40:3 >t.prv
    timeline 'State As Is' 'window_level node' >v.cfg
    prvroof paramedir t.prv v.cfg
    [ "$(values v.csv)" = '0.00 3.00' ]
}

@test "CARM functions have a step a burst, whatever the filter, and 0 outside Running" {
    export PRVROOF_ROOFS=$DATA/roofline/toy_roofline.csv
    of_type 1 99 | sed 's,Last Evt Val,CARM GFLOP/s,' >gflops.cfg
    timeline 'CARM Roof' >roof.cfg
    timeline 'CARM Distance' >distance.cfg
    prvroof paramedir "$PAPER" gflops.cfg roof.cfg distance.cfg
    [ "$(values gflops.csv)" = '1.00 0.00 16.00 0.50 0.00' ]
    [ "$(values roof.csv)" = '4.00 0.00 7.00 4.00 5.00' ]
    [ "$(values distance.csv)" = '1.04 0.00 2.00 2.08 0.00' ]
}

@test "CARM functions work in derived windows, aggregates and histograms" {
    { timeline 'CARM GFLOP/s' && timeline 'CARM GB/s' && printf '%s\n' 'window_type composed' \
        'window_operation add' 'window_identifiers 1 2' 'window_level appl'; } >sum.cfg
    { timeline 'CARM GFLOP/s' && histogram Integral 'ComputeYScale: False' 'Maximum: 99' \
        'Delta: 99'; } >flops.cfg
    prvroof paramedir "$PAPER" sum.cfg flops.cfg
    [ "$(values sum.csv)" = '15.90 5.30 22.00' ]
    grep -qx $'Total\t34000000000.00\t' flops
}

@test "CARM functions without roofs or counters are 0, and say why" {
    cp "${PAPER%.prv}".p* .
    timeline 'CARM Roof' >v.cfg
    run -0 prvroof paramedir paper.prv v.cfg
    [[ $output == *'no roofs'* ]]
    [ "$(values v.csv)" = '0.00 0.00 0.00 0.00 0.00' ]
    run -0 prvroof paramedir "$SMALL" v.cfg
    [[ $output == *'the CARM functions are 0'* ]]
}

@test "many threads and batches give the same text on any number of workers" {
    awk 'BEGIN { print "#Paraver (01/01/2026 at 12:00):90000_ns:0:1:1(50:1)"
        for (t = 0; t < 9000; t++) for (h = 1; h <= 50; h++)
            print "1:0:1:1:" h ":" t * 10 ":" t * 10 + 10 ":" (t + h) % 2 }' >t.prv
    timeline Useful >rows.cfg
    timeline Useful 'window_level workload' >sum.cfg
    prvroof paramedir -j 1 t.prv rows.cfg one
    prvroof paramedir -j 3 t.prv rows.cfg sum.cfg
    cmp one.csv rows.csv
    [ "$(wc -l <rows.csv)" = 450000 ]
    [ "$(cut -f4 sum.csv | uniq -c | xargs)" = '9000 25.00' ]
}

@test "conformance: only the view with an unfilled template differs from paramedir" {
    need_shared
    run "$SHARED/tools/conformance" --suite views --suite functions --suite options -- \
        prvroof paramedir
    [ "${lines[-1]}" = 'conformance: 2212 passed, 3 failed' ]
    [ "$(grep -c '^FAIL . nothing: .*/pypop/clock_frequency.cfg' <<<"$output")" = 3 ]
}

@test "a window whose level changes after a histogram took it is refused" {
    { cat "$SOURCE_DIR/cfgs/raw/roof_by_function.cfg" && echo "window_level appl"; } >late.cfg
    run -1 prvroof paramedir "$DATA/roofline/paper.prv" late.cfg out
    [[ $output =~ late.cfg:[0-9]+:\ the\ histogram\ cannot\ be\ made ]]
}

@test "a table of a coarse CARM window times a finer window of another kind has plain columns" {
    {
        printf '%s\n' 'window_name a' 'window_type single' 'window_id 1' 'window_level appl' \
            'window_selected_functions { 3, { {appl, Maximum}, {task, Maximum}, {thread, CARM Roof} } }' \
            'window_name b' 'window_type single' 'window_id 2' 'window_level thread' \
            'window_selected_functions { 1, { {thread, Useful} } }' \
            'window_name c' 'window_type composed' 'window_id 3' 'window_operation product' \
            'window_identifiers 1 2' 'window_level thread'
        sed -n '/NEW ANALYZER2D/,$ { s/Window: 1/Window: 3/; p }' "$SOURCE_DIR/cfgs/raw/roof_by_thread.cfg"
    } >mixed.cfg
    prvroof paramedir "$DATA/roofline/paper.prv" mixed.cfg out
    [ "$(head -1 out | xargs)" = "4 7" ]
}

@test "a CARM view says when the counters are in several sets" {
    "$BUILD_DIR/tests/tools/make-trace" t.prv --tasks 1 --steps 200 --sets 3
    run -0 prvroof paramedir t.prv "$SOURCE_DIR/cfgs/raw/gflops.cfg"
    [[ $output == *"t.prv: its counters are in several sets, so a burst has only "* ]]
}
