load common

# Copies the trace here, with options for the cutter and the filter.
prepare() {
    cp "$DATA"/edit/two.* .
    cat >options.xml <<'END'
<config>
  <cutter>
    <by_time>1</by_time><minimum_time>250</minimum_time><maximum_time>450</maximum_time>
    <original_time>0</original_time>
  </cutter>
  <filter><discard_events>1</discard_events><states>Running</states></filter>
</config>
END
}

write_state_view() {
    cat <<'END'
#ParaverCFG
ConfigFile.Version: 3.4
ConfigFile.NumWindows: 1
window_name state
window_type single
window_id 1
window_level thread
window_units Nanoseconds
window_begin_time_relative 0.0
window_end_time_relative 1.0
window_selected_functions { 2, { {thread, State As Is}, {evt_type, All} } }
END
}

# A trace of 5 MB.
write_long_trace() {
    head -n 2 two.prv
    awk 'BEGIN { for (t = 0; t < 200000; t++) print "1:1:1:1:1:" t ":" t + 1 ":1" }'
}

@test "paramedir shows its help without arguments, also under its own name" {
    run -0 "$BUILD_DIR/libexec/prvroof/paramedir"
    [[ $output == *"  paramedir [OPTION...]"*--event-translator* ]]
    run -0 prvroof paramedir -v
    [[ $output == prvroof* ]]
}

@test "a wrong call of paramedir exits with 2 and says what is missing" {
    run -2 prvroof paramedir -x a.prv
    [[ $output == *"unknown option '-x'"* ]]
    run -2 prvroof paramedir -c a.prv
    [[ $output == *"-c needs a file of options"* ]]
    run -2 prvroof paramedir a.prv -o
    [[ $output == *"-o needs OUT.prv"* ]]
    run -2 prvroof paramedir -f a.prv a.xml -o ""
    [[ $output == *"-o needs OUT.prv"* ]]
    run -2 prvroof paramedir a.cfg
    [[ $output == *"missing a trace"* ]]
}

@test "tools run in the order given, under paramedir's names, and leave nothing else" {
    prepare
    prvroof paramedir -c -f two.prv options.xml
    prvroof paramedir -c -f two.prv options.xml
    [ "$(grep '^[123]' two.chop1.filter1.prv)" = $'1:1:1:1:1:0:50:1\n1:1:1:1:1:150:200:1' ]
    grep -q ':CUTTER:ORIGINAL:"/.*/two.prv":250:250:450$' two.chop1.filter1.prv
    cmp two.pcf two.chop1.filter2.pcf
    cmp two.row two.chop1.filter2.row
    files=(*)
    [ "${#files[@]}" -eq 10 ]
}

@test "views read the result of the tools, which may be compressed" {
    prepare
    write_state_view >state.cfg
    prvroof paramedir -c two.prv options.xml -o cut.prv.gz state.cfg chained.csv
    gzip -t cut.prv.gz
    grep -q $'^1.1.1\t50.00\t100.00\t4.00' chained.csv
}

@test "a view may end in .CFG, and is then not taken for the output of the one before" {
    prepare
    write_state_view >a.cfg
    cp a.cfg B.CFG
    prvroof paramedir two.prv a.cfg B.CFG
    cmp a.cfg B.CFG
    [ -s B.csv ]
    diff <(tail -n +2 a.csv) <(tail -n +2 B.csv)
}

@test "a cut that takes two passes reaches a pipe once" {
    prepare
    sed -i 's|<original_time>|<break_states>0</break_states>&|' options.xml
    prvroof paramedir -c two.prv options.xml -o file.prv
    mkfifo pipe.prv
    timeout 10 prvroof paramedir -c two.prv options.xml -o pipe.prv &
    diff <(timeout 10 grep -v CUTTER pipe.prv) <(grep -v CUTTER file.prv)
    wait $!
}

@test "the cutter stops at the size limit" {
    prepare
    write_long_trace >long.prv
    echo '<config><cutter><max_trace_size>1</max_trace_size><by_time>1</by_time>
          <maximum_time>900000</maximum_time></cutter></config>' >size.xml
    prvroof paramedir -c long.prv size.xml -o out.prv
    near "$(wc -c <out.prv)" 1000012 13
}

@test "a tool never replaces its input" {
    prepare
    run -1 prvroof paramedir -c -f two.prv options.xml -o ./two.prv
    [[ $output == *"is an input"* ]]
    cmp two.prv "$DATA/edit/two.prv"
}

@test "a failed write or a damaged record leaves no file" {
    prepare
    write_long_trace >long.prv
    run -1 bash -c 'trap "" XFSZ; ulimit -f 500; prvroof paramedir -f long.prv options.xml -o out.prv'
    [[ $output == *"out.prv: cannot write"* ]]
    echo 1:1:1:1:1:7 >>long.prv
    run -1 prvroof paramedir -f -f long.prv options.xml -o out.prv
    [[ $output == *"long.prv:200003: "* ]]
    run ! compgen -G 'out*'
}

@test "a kill while writing leaves no file under a final name" {
    prepare
    mkfifo slow.prv
    prvroof paramedir -f slow.prv options.xml -o out.prv &
    tool=$!
    exec 7>slow.prv
    write_long_trace >&7
    kill -9 "$tool"
    exec 7>&-
    wait "$tool" || true
    [ ! -e out.prv ]
}

@test "the cutter and the filter give paramedir's recorded results" {
    need_shared
    "$SHARED/tools/conformance" --suite tools -- prvroof paramedir
}

@test "a result whose name does not end in .prv also has its .pcf and .row where PyPOP looks" {
    prepare
    for name in out.prv.roifilter.gz:out.prv.roifil out.cut:out. plain:plain.; do
        prvroof paramedir -f two.prv options.xml -o "${name%:*}"
        cmp "${name#*:}pcf" two.pcf
        cmp "${name%:*}.pcf" two.pcf
    done
    echo mine >notes.pcf
    run -1 prvroof paramedir -f two.prv options.xml -o notes.txt
    [ "$(cat notes.pcf)" = mine ]
}

@test "a cut of threads that each have a type of their own closes each call, in little memory" {
    need_plain_build
    prepare
    awk 'BEGIN { printf "#Paraver (01/01/2026 at 12:00):1000_ns:0:1:1(8000:0)\n"
        for (i = 1; i <= 8000; i++) print "1:0:1:1:" i ":0:1000:1"
        for (i = 1; i <= 8000; i++) print "2:0:1:1:" i ":300:" 10000 + i ":1" }' >own.prv
    (ulimit -v $((512 * 1024)) && exec prvroof paramedir -j 2 -c own.prv options.xml -o cut.prv)
    [ "$(awk -F: '$1 == 2 && $7 == 10000 + $5 && $8 == 0 && NF == 8' cut.prv | wc -l)" = 8000 ]
}
