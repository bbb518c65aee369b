#!/usr/bin/env bats
# Traces as they really arrive: compressed, damaged, or from other tools.
load common

PAPER=$DATA/roofline/paper.prv

total_flops() {
    prvroof report --format json "$@" | jq .total.flops
}

@test "gzip of several members, and CRLF, give the same result" {
    cp "${PAPER%.prv}.pcf" t.pcf
    { head -c 333 "$PAPER" | gzip && tail -c +334 "$PAPER" | gzip; } >t.prv.gz
    [ "$(total_flops t.prv.gz)" = 34000000000 ]
    sed 's/$/\r/' "$PAPER" >t.prv
    sed -i 's/$/\r/' t.pcf
    [ "$(total_flops t.prv)" = 34000000000 ]
}

@test "a truncated or damaged gzip is refused" {
    cp "${PAPER%.prv}.pcf" t.pcf
    gzip <"$PAPER" | head -c -4 >t.prv.gz
    run -1 prvroof report t.prv.gz
    [[ $output =~ t.prv.gz:[0-9]+:\ the\ gzip\ data\ is\ truncated ]]
    { gzip <"$PAPER" | head -c -8 && printf 12345678; } >t.prv.gz
    run -1 prvroof report t.prv.gz
    [[ $output == *"checksum"* ]]
    { gzip <"$PAPER" && echo '</html>'; } >t.prv.gz
    run -1 prvroof report t.prv.gz
    [[ $output == *"other bytes follow the gzip data"* ]]
}

@test "--skip-bad-records salvages a trace and counts what it left out" {
    cp "${PAPER%.prv}.pcf" t.pcf
    sed '5i 2:1:1:9:1:0:1:1\n1:1:x' "$PAPER" >t.prv
    run -1 prvroof label t.prv
    [[ $output == *"t.prv:5: thread 1.9.1 is not in the header"* ]]
    [ "$(ls)" = $'t.pcf\nt.prv' ]
    [ "$(total_flops t.prv --skip-bad-records 2>notes)" = 34000000000 ]
    grep -q "left out 2 bad records; the first is line 5" notes
}

@test "the shared cases give 200e9 FLOPs, or are refused with file and line" {
    need_shared
    while IFS=$'\t' read -r name group _; do
        set -- "$SHARED/data/inputs/$name"/t.prv*
        if [ "$group" = refuse ]; then
            run -1 prvroof report "$1" --bursts b.csv
            [[ $output =~ t.prv(.gz)?:[0-9]+:\ . ]]
            [ ! -e b.csv ]
        else
            [ "$(prvroof report "$1" --format json | jq -c '[.total.flops, .regions[].flops] | map(. / 1e9)')" = "[200,35,165]" ]
        fi
    done < <(echo clean && tail -n +2 "$SHARED/data/inputs/CASES.tsv")
}

@test "every shared trace loads, but for the failed merge" {
    need_shared
    for trace in "$SHARED"/data/traces/*.prv*; do
        run prvroof info "$trace"
        [[ $status == 0 || ($trace == *hoomd* && $output == *"failed merge"*) ]]
    done
}

@test "NEON finds the same fields as plain C, under qemu" {
    command -v aarch64-linux-gnu-gcc qemu-aarch64 | grep -c . | grep -qx 2 || skip "no Arm compiler or qemu"
    read -ra flags < <(pkg-config --cflags glib-2.0)
    aarch64-linux-gnu-gcc -O2 -static -I"$SOURCE_DIR/plugin" "${flags[@]}" -o index-paths \
        "$SOURCE_DIR"/{tests/tools/index-paths,plugin/trace/index,plugin/base/vector}.c
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 50
    { echo 1234567890123456789:9876543210987654:0 && cat t.prv t.pcf index-paths; } >text
    run -0 qemu-aarch64 ./index-paths <text
    [ "$output" = "neon agrees" ]
}

@test "roofs may come from a pipe, for two traces too" {
    run -0 prvroof report "$PAPER" --baseline "$PAPER" --roofs <(cat "$DATA/roofline/toy_roofline.csv")
    [[ $output == *"line 5: avx2"* ]]
}

@test "a .pcf that a crash filled with zeros is refused with the line" {
    cp "$PAPER" t.prv
    { head -n 6 "${PAPER%.prv}.pcf" && head -c 99 /dev/zero; } >t.pcf
    run -1 prvroof info t.prv
    [[ $output == *"t.pcf:7: holds NUL bytes"* ]]
}

@test "XML in Windows' encodings is read as UTF-8 is" {
    text='<!-- 5 € --><config><cutter><by_time>0</by_time><minimum_time_percentage>50</minimum_time_percentage></cutter></config>'
    echo "$text" >plain.xml
    echo "<?xml version='1.0' encoding='windows-1252'?>$text" | iconv -f UTF-8 -t CP1252 >ansi.xml
    echo "<?xml version='1.0' encoding='UTF-8'?>$text" | iconv -f UTF-8 -t UTF-16 >wide.xml
    for name in plain ansi wide; do prvroof paramedir -c "$PAPER" $name.xml -o $name.prv; done
    [ "$(grep -c '^[123]:' plain.prv)" -lt "$(grep -c '^[123]:' "$PAPER")" ]
    cmp <(grep -v '^#' plain.prv) <(grep -v '^#' ansi.prv)
    cmp <(grep -v '^#' plain.prv) <(grep -v '^#' wide.prv)
}

@test "of several faults in XML the first is named, however late its line" {
    { echo '<config>' && yes '<a/>' | head -n 70000 && printf '<b>\n</c>\n\n\n<d>\n'; } >o.xml
    run -1 prvroof paramedir -c "$PAPER" o.xml -o out.prv
    [[ $output == *"o.xml:70003: not valid XML: <b> of line 70002 is not closed"* ]]
}

@test "a rate in benchmarks.jsonl is not left out in silence" {
    line='{"isa":"avx2","data_type":"f64","num_threads":2,"load_store_ratio":"2:1","type":"%s",%s}\n'
    # shellcheck disable=SC2059 # it is a format
    printf "$line" Memory '"cache_level":"L1","bandwidth_gbps":300' \
        memroy '"cache_level":"L2","bandwidth_gbps":100' \
        arithmetic '"operation":"fma","performance_gops":64' >benchmarks.jsonl
    prvroof report "$PAPER" --roofs benchmarks.jsonl --format json >out 2>notes
    [ "$(jq .roofs.bandwidth_gbs.L1 out)" = 150 ]
    grep -q "benchmarks.jsonl:2: left out a rate of the unknown type 'memroy'" notes
}

@test "a CSV window with thousands separators is refused with the cell" {
    printf '#1:CSV:RUNAPP:t:Microseconds:window_in_code_mode:0:1\n1.1.1\t0\t1,500.25\t1\n' >w.csv
    run -1 prvroof report "$PAPER" --window-csv w.csv
    [[ $output == *"w.csv:2: the duration '1,500.25' is not a number"* ]]
    window() { printf '%s\n' '#1:CSV:RUNAPP:t:Milliseconds:window_in_code_mode:0:1' "${@// /$'\t'}" >w.csv; }
    for cell in 1,500 1.500; do
        window "1.1.1 0 $cell 1"
        run -1 prvroof report "$PAPER" --window-csv w.csv
        [[ $output == *"w.csv:2: '$cell' may be thousands"* ]]
    done
    window '1.1.1 0 1,500 1' '1.1.1 2 0,5 1'
    near "$(prvroof report "$PAPER" --window-csv w.csv --format json | jq .total.time_s)" 0.002 1e-12
}

@test "the points of a sweep over sizes are no roofs" {
    jq -nc '{isa: "x86_avx2", data_type: "f64", num_threads: 1} + (
        {type: "arithmetic", operation: "fma", performance_gops: 50},
        (["L1", 300], ["sweep01", 190] | {type: "memory", cache_level: "L1", load_store_ratio: "2:1",
            memory_level_name: .[0], bandwidth_gbps: .[1]}))' >benchmarks.jsonl
    [ "$(prvroof report "$PAPER" --roofs benchmarks.jsonl --format json | jq .roofs.bandwidth_gbs.L1)" = 300 ]
}

@test "a flag of a counter family is true or false" {
    mkdir -p "$HOME/.local/share/prvroof/counters"
    echo '<family name="f" title="F"><flops><counter name="C" flops="1" scalable="yes"/></flops></family>' \
        >"$HOME/.local/share/prvroof/counters/f.xml"
    run -1 prvroof info "$PAPER"
    [[ $output == *"f.xml:1: scalable is true or false, not 'yes'"* ]]
}
