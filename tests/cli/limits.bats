#!/usr/bin/env bats
# The limits in docs/formats.md and docs/views.md: just inside each works, and far past it is refused.
load common

PAPER=$DATA/roofline/paper.prv
ROOFS=$DATA/roofline/toy_roofline.csv

# within MIB COMMAND ARGUMENT...: prvroof, with so much address space.
within() {
    (ulimit -v $(($1 * 1024)) && exec prvroof "$2" -j 2 "${@:3}")
}

# refused MESSAGE COMMAND ARGUMENT...: with little memory, and leaving no file.
refused() {
    before=$(ls)
    run -1 within 512 "${@:2}"
    [[ $output == *"$1"* ]]
    [ "$(ls)" = "$before" ]
}

# repeat COUNT TEXT
repeat() {
    yes "$2" | head -n "$1" | tr -d '\n'
}

# trace OBJECTS [RECORD...]: t.prv, with this after the header's end time.
trace() {
    printf '%s\n' "#Paraver (01/01/2026 at 00:00):100_ns:$1" "${@:2}" >t.prv
}

# events FIRST COUNT: records of so many types.
events() {
    seq "$1" $(($1 + $2 - 1)) | sed 's/.*/2:1:1:1:1:5:&:1/'
}

# window [LINE...]: the states.
window() {
    printf '%s\n' 'window_type single' 'window_units Nanoseconds' \
        'window_selected_functions { 1, { {evt_type, All} } }' "$@"
}

# sums COUNT SECOND: each is the window before it plus window SECOND, which is 1 or &, the same.
sums() {
    seq "$1" | sed "s/.*/window_type composed\nwindow_operation add\nwindow_identifiers & $2/"
}

# histogram COLUMNS
histogram() {
    printf '%s\n' '< NEW ANALYZER2D >' Analyzer2D.{'ControlWindow: 1','Statistic: Time'} \
        Analyzer2D.{'ComputeYScale: False','HideCols: True','Minimum: 1',"Maximum: $1",'Delta: 1'}
}

@test "a line of 64 MiB" {
    trace '0:1:1(1:1)'
    { printf 2:1:1:1:1:5 && repeat 3355000 :42000050:1234567890 && echo; } >>t.prv
    gzip -1 -k t.prv
    for file in t.prv t.prv.gz; do
        [ "$(within 2048 info $file --format json | jq .events)" = 3355000 ]
    done
    trace '0:1:1(1:1)' 1:1:1:1:1:0:1:1
    truncate -s 100M t.prv
    gzip -1 -kf t.prv
    refused "t.prv.gz:3: the line is longer than the limit of 64 MiB" info t.prv.gz
    truncate -s 100G t.prv
    refused "t.prv:3: the line is longer than the limit of 64 MiB" info t.prv
    refused "/dev/zero:1: the line is longer than the limit of 64 MiB" info /dev/zero
}

@test "4,194,304 threads" {
    trace '0:1:2(4194303:1,1:1)' 1:0:1:1:4194303:0:7:1 1:0:1:2:1:0:9:1
    [ "$(within 2048 info t.prv --format json | jq -c '[.threads, .states]')" = '[4194304,2]' ]
    trace '0:1:2(4194303:1,2:1)'
    refused "t.prv:1: bad header: expected a thread count, up to 4194304 in all" info t.prv
}

@test "4,194,304 nodes and 16,777,215 CPUs" {
    trace '4194304:1:1(1:1)'
    [ "$(within 512 info t.prv --format json | jq .nodes)" = 4194304 ]
    trace '2(16777214,1):1:1(1:2)' 1:16777215:1:1:1:10:30:1
    window >v.cfg
    within 512 paramedir t.prv v.cfg out
    grep -q $'\t10.00\t20.00\t1.00$' out*
    trace '4000000000:1:1(1:1)'
    refused "t.prv:1: bad header: expected a node count up to 4194304" info t.prv
    trace '2(16777214,4000000000):1:1(1:1)'
    refused "t.prv:1: bad header: expected a CPU count, up to 16777215 in all" info t.prv
}

@test "a count that the file does not bear out takes no memory" {
    trace '0:4000000000:1(1:1)'
    refused "t.prv:1: bad header: expected an application count up to 4194304" info t.prv
    trace '0:4194304:1(1:1)'
    refused "t.prv:1: bad header: expected ':' and an application" info t.prv
    trace '0:1:4000000000(1:1)'
    refused "t.prv:1: the header declares 4000000000 tasks but lists 1" info t.prv
    trace '0:1:1(1:1),4000000000' c:1:1:4000000000:1
    refused "t.prv:2: bad communicator: expected the number of tasks" info t.prv

    trace '0:1:1(1:1),4000000000' 2:0:1:1:1:5:7:4000000000
    printf 'LEVEL THREAD SIZE 4000000000\nfirst\n' >t.row
    printf 'EVENT_TYPE\n0 7 Seven\nPRECISION 4000000000\nVALUES\n4000000000 last\n' >t.pcf
    [ "$(within 512 info t.prv --format json | jq -r '.event_types[].label')" = Seven ]
    window 'window_filter_module evt_type 4000000000 7' >v.cfg
    refused "v.cfg:4: window_filter_module: the line ends where a number" paramedir t.prv v.cfg
}

@test "1,048,576 event types, and 32,768 in use" {
    trace '0:1:1(1:1)' "$(events 1 1048576)"
    [ "$(within 1024 info t.prv --format csv | wc -l)" = 1048577 ]
    events 2000000 1000000 >>t.prv
    refused "too many event types" info t.prv
    trace '0:1:1(1:1)' "$(events 42001000 32700)"
    [ "$(within 512 info t.prv --format csv | grep -c 'unused counter')" = 32700 ]
    trace '0:1:1(1:1)' "$(events 42000000 900000)"
    refused "too many event types" info t.prv
}

@test "times up to 2^63 ns" {
    trace '0:1:1(1:1)' 1:1:1:1:1:0:9223372036854775000:1
    near "$(within 512 info t.prv --format json | jq .length_s)" 9223372036.85 0.01
    trace '0:1:1(1:1)' 1:1:1:1:1:0:9223372036854775808:1
    refused "t.prv:2: " info t.prv
}

@test "Running time beyond 2^64 ns in all" {
    cp "${PAPER%.prv}.pcf" t.pcf
    trace '0:1:1(4:1)' 1:0:1:1:{1..4}:0:4611686018427387904:1 2:0:1:1:1:{0,2305843009213693952}:44000001:1
    within 512 report t.prv | grep -q 'Running time (87.5% of it) is in no selected burst'
}

@test "10,000 windows" {
    trace '0:1:1(1:1)' 1:0:1:1:1:0:100:3
    yes "$(window)" | head -n 30000 >v.cfg
    within 512 paramedir t.prv v.cfg out
    grep -q $'\t3.00$' out*
    yes "$(window)" | head -n 1000000 >v.cfg
    refused "v.cfg:30001: window_type: too many windows; the limit is 10000" paramedir t.prv v.cfg
}

@test "windows 200 deep, and 100,000 in all" {
    trace '0:1:1(1:1)' 1:0:1:1:1:0:100:3
    { window && sums 200 1; } >v.cfg
    within 512 paramedir t.prv v.cfg deep
    grep -q $'\t603.00$' deep*
    { window && sums 15 '&'; } >v.cfg
    within 512 paramedir t.prv v.cfg wide
    grep -q $'\t98304.00$' wide*
    { window && sums 9000 1; } >v.cfg
    refused "v.cfg:606: window_identifiers: windows nest too far" paramedir t.prv v.cfg
    { window && sums 100 '&'; } >v.cfg
    refused "v.cfg:51: window_identifiers: windows nest too far" paramedir t.prv v.cfg
}

@test "16 extra composes" {
    trace '0:1:1(1:1)' 1:0:1:1:1:0:100:3
    window "window_compose_functions { 16, { $(repeat 16 '{extratopcompose1, Sign}, ')} }" >v.cfg
    within 512 paramedir t.prv v.cfg out
    grep -q $'\t1.00$' out*
    window "window_compose_functions { 9999, { $(repeat 9999 '{extratopcompose1, Sign}, ')} }" >v.cfg
    refused "v.cfg:4: window_compose_functions: too many extra composes" paramedir t.prv v.cfg
}

@test "4,194,304 columns and 268,435,456 cells" {
    trace '0:1:1(64:1)' 1:0:1:1:64:0:77:4194303
    { window && histogram 4194304; } >v.cfg
    within 1024 paramedir t.prv v.cfg out
    grep -q '1.1.64.*77.00' out*
    { window && histogram 1e15; } >v.cfg
    refused "v.cfg:4: the histogram has too many columns" paramedir t.prv v.cfg
    trace '0:1:1(100000:1)' 1:0:1:1:64:0:77:4194303
    { window && histogram 4194304; } >v.cfg
    refused "v.cfg:4: the histogram has too many cells" paramedir t.prv v.cfg
}

@test "views of 64 MiB, and roofs and XML of 16 MiB" {
    trace '0:1:1(1:1)' 1:0:1:1:1:0:100:3
    { repeat 67000 "$(printf %1000s '')" && window; } >v.cfg
    within 512 paramedir t.prv v.cfg out
    grep -q $'\t3.00$' out*
    { cat "$ROOFS" && repeat 16000 "$(printf %1000s '')"; } >roofs.csv
    within 512 report "$PAPER" --roofs roofs.csv | grep -q '^Roofs  *roofs, line'
    truncate -s 100G v.cfg roofs.csv o.xml
    refused "v.cfg: is larger than the limit of 64 MiB" paramedir t.prv v.cfg
    refused "roofs.csv: is larger than the limit of 16 MiB" report "$PAPER" --roofs roofs.csv
    refused "/dev/zero: is larger than the limit of 16 MiB" report "$PAPER" --roofs /dev/zero
    refused "o.xml: is larger than the limit of 16 MiB" paramedir -c t.prv o.xml
}

@test "an XML entity is not expanded" {
    trace '0:1:1(1:1)' 1:0:1:1:1:0:100:3
    printf '%s\n' "<!DOCTYPE config [" "<!ENTITY e '$(repeat 100000 1)'>]>" \
        "<config><cutter><tasks>$(repeat 100000 '&e;')</tasks></cutter></config>" >o.xml
    refused "o.xml:2: not valid XML: entities are not expanded" paramedir -c t.prv o.xml
    yes '<a>' | head -n 300 >o.xml
    refused "o.xml:257: not valid XML: its elements are nested more than 256" paramedir -c t.prv o.xml
}

@test "an application's rows in a CSV window are kept once for all its threads" {
    cp "${PAPER%.prv}.pcf" t.pcf
    sed '1s/(1:1,1:1)/(1:1,100000:1)/' "$PAPER" >t.prv
    echo '#1:CSV:RUNAPP:t.prv:Microseconds:window_in_code_mode:0:1' >w.csv
    seq 0 200 3999999 | sed 's/.*/1\t&\t100\t1/' >>w.csv
    # Half of every burst.
    near "$(within 512 report t.prv --window-csv w.csv --format json | jq .total.flops)" 17e9 1
    printf '1.2.7\t0\t1\t1\n' >>w.csv
    refused "w.csv:20002: '1.2.7' has threads in common" report t.prv --window-csv w.csv
}

@test "when memory runs out, there is a message and no partial file" {
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 4000 --regions 30000
    set -- report t.prv --roofs "$ROOFS" --format json --bursts b.csv
    prvroof "$@" >../whole
    failures=0
    mv b.csv ../bursts
    for ((mib = 48; failures < 100; mib += 16, failures++)); do
        status=0
        within $mib "$@" >../out 2>../message || status=$?
        [ $status != 0 ] || break
        [ $status = 1 ]
        grep -qE '^(prvroof: out of memory|libgomp: Thread creation failed)' ../message
        # The JSON is printed piece by piece, once the file is whole.
        [ ! -e b.csv ] || { cmp b.csv ../bursts && rm b.csv && run ! jq -e .regions ../out; }
        [ "$(ls)" = $'t.pcf\nt.prv' ]
    done
    [ "$failures" -gt 2 ]
    cmp ../whole ../out
}

@test "the message needs no memory itself" {
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 400 --regions 3000
    for mallocs in 1000 3000 10000 30000; do
        cc -shared -fPIC -DMALLOCS=$mallocs "$DATA/starve.c" -o starve.so
        run -1 --separate-stderr env LD_PRELOAD="$PWD/starve.so" prvroof report t.prv --format json
        # shellcheck disable=SC2154 # run sets it
        [[ ${stderr_lines[-1]} == 'prvroof: out of memory ('* ]]
    done
}

@test "under 'ulimit -d', what does not fit goes to disk" {
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 30000
    prvroof pop t.prv >whole
    (ulimit -d $((128 * 1024)) && TMPDIR=$PWD exec prvroof pop -j 2 t.prv) | cmp whole -
}

@test "4,194,304 CPUs in a view" {
    window 'window_level system' >v.cfg
    trace '1(100000):1:1(1:1)' 1:1:1:1:1:0:50:3
    within 2048 paramedir t.prv v.cfg
    [ "$(head -1 v.csv)" = $'\t0.00\t50.00\t3.00' ]
    trace '1(16777215):1:1(1:1)' 1:1:1:1:1:0:50:3
    refused "v.cfg:1: the window is of 16777215 CPUs, where the limit is 4194304" paramedir t.prv v.cfg out
}
