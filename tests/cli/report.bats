#!/usr/bin/env bats
# The values of paper.prv are in tests/data/roofline/README.md.
load common

PAPER=$DATA/roofline/paper.prv

# report_json FILTER ARGUMENT...
report_json() {
    prvroof report --format json "${@:2}" | jq -r "$1"
}

copy_paper() {
    cp "$DATA"/roofline/paper.* . && chmod u+w paper.*
}

@test "the text names the roofs and ranks regions by time" {
    run -0 prvroof report "$PAPER"
    [[ $output == *"toy, line 5: avx2, double, 2 threads, 2:1 loads to stores"* ]]
    [[ $output == *"L1 400, L2 100, L3 40.0, DRAM 10.0 GB/s; FMA peak 32.0"* ]]
    [[ $output =~ stream\ +3.000\ s\ .*\ DRAM\ +1.56\ +2.9[0-9]*\ s\ +unknown.*dense.*FP\ peak\ +2.00\ +1.000\ s ]]
}

@test "JSON and CSV give the sums" {
    [ "$(report_json '.total | [.time_s, .flops, .bytes] | @csv' "$PAPER")" = 7,34000000000,31200000000 ]
    [ "$(report_json '[.regions[] | "\(.name) \(.roof) \(.distance)"] | join(",")' "$PAPER")" = \
        "stream 4 1.5625,dense 7 2,copy 5 null" ]
    prvroof report "$PAPER" --format csv | grep -q '^dense,2,0.2857142857,32000000000,9600000000,3.333333333,16,7,'
}

@test "--bursts lists each burst by thread and time" {
    prvroof report "$PAPER" --bursts - | cut -d, -f1-10 | diff - <(
        echo thread,begin_ns,duration_ns,region,flops,bytes,intensity,gflops,roof,distance
        echo 1.1.1,0,1000000000,stream,1000000000,9600000000,0.1041666667,1,4,1.041666667
        echo 1.1.1,2000000000,2000000000,dense,32000000000,9600000000,3.333333333,16,7,2
        echo 1.2.1,0,2000000000,stream,1000000000,9600000000,0.1041666667,0.5,4,2.083333333
        echo 1.2.1,2000000000,2000000000,copy,0,2400000000,0,0,5,
    )
}

@test "each filter selects its bursts" {
    [ "$(report_json .total.flops "$PAPER" --begin 500ms --end 3s)" = 17250000000 ]
    [ "$(report_json .total.flops "$PAPER" --threads 1.2)" = 1000000000 ]
    [ "$(report_json .total.flops "$PAPER" --min-duration 1.5s)" = 33000000000 ]
    [ "$(report_json .total.flops "$PAPER" --all-states --only-isa scalar)" = 500 ]
    [ "$(report_json .total.time_s "$PAPER" --only-precision dp)" = 5 ]
    [ "$(report_json .total.time_s "$PAPER" --min-value 1)" = 2 ]
    run -1 prvroof report "$PAPER" --begin 5s
    [[ $output == *"no burst is selected"* ]]
}

@test "--by takes a name, a type or a label" {
    [ "$(report_json '.regions[0].name' "$PAPER" --by thread)" = 1.2.1 ]
    [ "$(report_json '.regions[0].name' "$PAPER" --by 60000019)" = stream ]
    [ "$(report_json '.regions[0].name' "$PAPER" --by 'User function')" = stream ]
    run -1 prvroof report "$PAPER" --by sample
    run -2 prvroof report "$PAPER" --by nonsense
}

@test "a window's CSV selects and names, in spite of its rounding" {
    printf '#1:CSV:RUNAPP:paper.prv:Milliseconds:window_in_code_mode:0:2\n' >w.csv
    printf '1.1.1\t%s\t%s\t%s\n' 0 1999.99 0 1999.99 1000.01 2 >>w.csv
    printf '1.2.1\t0\t2000.01\t1\n' >>w.csv
    printf '1 "early" 1,2,3\n2 "late" 4,5,6\n' >w.legend.csv
    [ "$(report_json '[.regions[] | .name, .flops] | @csv' "$PAPER" --window-csv w.csv --by window)" = \
        '"early",1000000000,"late",16000000000' ]
    [ "$(report_json .total.bursts "$PAPER" --window-csv w.csv)" = 2 ]
}

@test "--baseline shows how each region moved" {
    copy_paper
    sed -i 's/:4000000000:/:6000000000:/' paper.prv
    [ "$(report_json '.regions[1] | [.name, .baseline_gflops, .speedup] | @csv' "$PAPER" --baseline paper.prv)" = '"dense",8,2' ]
    run -0 prvroof report "$PAPER" --baseline paper.prv --svg moved.svg
    [[ $output =~ dense\ +4.000\ s\ +2.000\ s\ +2.00 ]]
    grep -q 'class="arrow"' moved.svg
}

@test "a filter is set against the baseline's time for the same work" {
    copy_paper
    # The baseline takes twice as long, and has a region of another name.
    awk -F: -v OFS=: '$1 == 1 { $6 = sprintf("%.0f", 2 * $6); $7 = sprintf("%.0f", 2 * $7) }
        $1 == 2 { $6 = sprintf("%.0f", 2 * $6) } { print }' "$PAPER" >paper.prv
    sed -i 's/dense/gone/' paper.pcf
    speedups='[.total, (.regions[] | select(.name == "stream")) | .speedup * 1000 | round] | @csv'
    # 0.75 GFLOP in the first 500 ms, which take 2.25 s at the baseline's 2 GFLOP in 6 s.
    [ "$(report_json "$speedups" "$PAPER" --baseline paper.prv --end 500ms)" = 2250,2250 ]
    [ "$(report_json "$speedups" "$PAPER" --baseline paper.prv --threads 1.1 --min-duration 1ms)" = 2000,2000 ]
    [ "$(report_json "$speedups" "$PAPER" --baseline paper.prv --min-value 0.1)" = 2000,2000 ]
    [ "$(report_json '.regions[-1] | [.name, .time_s, .baseline_time_s] | @csv' "$PAPER" --baseline paper.prv)" = '"gone",0,4' ]
    prvroof report "$PAPER" --baseline paper.prv --format csv | grep -q '^gone,0,'
}

@test "against a baseline with fewer threads, speed-ups are of a thread's time" {
    echo $'EVENT_TYPE\n0 60000019 User function\nVALUES\n1 serial\n2 parallel' | tee one.pcf >two.pcf
    printf '%s\n' '#Paraver (01/01/2026 at 12:00):500_ns:1(1):1:1(1:1)' 1:1:1:1:1:0:500:1 \
        2:1:1:1:1:0:60000019:1 2:1:1:1:1:100:60000019:0:60000019:2 >one.prv
    printf '%s\n' '#Paraver (01/01/2026 at 12:00):300_ns:1(2):1:1(2:1)' 1:1:1:1:1:0:300:1 \
        2:1:1:1:1:0:60000019:1 1:2:1:1:2:100:300:1 2:1:1:1:1:100:60000019:0:60000019:2 \
        2:2:1:1:2:100:60000019:2 >two.prv
    [ "$(report_json '[.regions[] | .name, .speedup] | @csv' two.prv --baseline one.prv)" = '"parallel",2,"serial",1' ]
    run -0 prvroof report two.prv --baseline one.prv
    [[ $output = *"the run is 1.67 times shorter"* ]]
}

@test "the plot has a point for each counted level, and --plot chooses the work" {
    printf '%s\n' EVENT_TYPE '7 1 PAPI_TOT_INS' '7 2 PAPI_L2_DCM' '7 3 PAPI_L3_TCM' '7 4 PAPI_DP_OPS' >t.pcf
    printf '%s\n' '#Paraver (01/01/2026 at 12:00):1000000_ns:1(1):1:1(1:1)' \
        2:1:1:1:1:0:1:0:2:0:3:0:4:0 2:1:1:1:1:1000000:1:2000000:2:90000:3:1000:4:500000 >t.prv
    prvroof report t.prv --roofs "$DATA/roofline" --svg flops.svg --plot flops
    prvroof report t.prv --roofs "$DATA/roofline" --svg instructions.svg --plot instructions
    grep -q '>Performance (GFLOP/s)<' flops.svg
    grep -q '>Instructions a second (GIPS)<' instructions.svg
    for plot in flops instructions; do
        [ "$(grep -o 'level [^"]*' $plot.svg | xargs)" = "level L3 nearest level DRAM" ]
    done
    sed -i '/PAPI_[LD]/d' t.pcf
    prvroof report t.prv --svg plain.svg
    grep -q '>Duration of a burst (ms)<' plain.svg
    run -1 prvroof report t.prv --svg none.svg --plot flops
    [[ $output = *"the trace counts no FLOPs"* ]]
    run -2 prvroof report t.prv --plot bytes
}

@test "without roofs there are rates, no distances, and advice" {
    copy_paper
    [ "$(report_json '.regions[1] | [.gflops, .roof, .distance] | @csv' paper.prv)" = 16,, ]
    prvroof report paper.prv | grep -q 'prvroof roofs measure'
}

@test "roofs are found by option, variable, name, or beside a cut's original" {
    copy_paper
    [ "$(report_json .roofs.machine paper.prv --roofs "$DATA/roofline")" = toy ]
    [ "$(PRVROOF_ROOFS=$DATA/roofline/toy_roofline.csv report_json .roofs.machine paper.prv)" = toy ]
    install -D "$DATA/roofline/toy_roofline.csv" ~/.local/share/prvroof/carm_results/mine_roofline.csv
    [ "$(report_json .roofs.machine paper.prv --roofs mine)" = mine ]
    [ "$(report_json .roofs paper.prv)" = null ]
    sed -i "1a #1:CUTTER:ORIGINAL:\"$PAPER\":0:0:4000000000" paper.prv
    [ "$(report_json .roofs.machine paper.prv)" = toy ]
    run -1 prvroof report paper.prv --roofs nowhere
}

@test "a user's counter family is used, and a bad one is refused with its line" {
    copy_paper
    sed -i 's/FP_ARITH_INST_RETIRED:256B_PACKED_DOUBLE/MY_FLOPS/' paper.pcf
    install -D /dev/stdin ~/.local/share/prvroof/counters/mine.xml <<<'<family name="mine" title="Mine">
<flops><counter name="MY_FLOPS" flops="2"/></flops></family>'
    [ "$(report_json .total.flops paper.prv)" = 17000000000 ]
    sed -i 's/flops="2"/flop="2"/' ~/.local/share/prvroof/counters/mine.xml
    run -1 prvroof report paper.prv
    [[ $output == *"mine.xml:2: a counter has no attribute 'flop'"* ]]
}

@test "names from the trace stay text in every format" {
    copy_paper
    sed -i 's|dense|=1+1<script>\&"\xe9|' paper.pcf
    prvroof report paper.prv --roofs "$DATA/roofline" --format csv --svg p.svg --html p.html --bursts b.csv >r.csv
    xmllint --noout p.svg
    grep -q '=1+1&lt;script&gt;&amp;' p.html
    run -1 grep -E '<script|(src|href)=' p.html p.svg
    grep -q "^\"'=1+1" r.csv
    grep -q ",\"'=1+1" b.csv
}

@test "an output never replaces an input" {
    copy_paper
    run -1 prvroof report paper.prv --svg paper.pcf
    cmp paper.pcf "$DATA/roofline/paper.pcf"
}

@test "the same bytes come out for any worker count, vector path and memory limit" {
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 12000 --tasks 7
    outputs() {
        prvroof report t.prv --roofs "$DATA/roofline" --format json --begin 1.23ms --bursts b.csv --svg p.svg "$@" | cat - b.csv p.svg | cksum
    }
    expected=$(outputs -j1)
    [ "$(wc -l <b.csv)" -gt 80000 ]
    [ "$(PRVROOF_VECTOR=plain outputs -j2)" = "$expected" ]
    [ "$(PRVROOF_VECTOR=avx2 outputs -j5 --memory 64M)" = "$expected" ]
}

@test "a real sampled trace gives its known roofline" {
    need_shared
    set -- "$SHARED/data/traces/btB-sampled-flops.prv" --roofs "$SHARED/data/roofs/MN5_roofline.csv"
    read -r name gflops intensity roof distance estimate < <(report_json \
        '.regions[0] | [.name, .gflops, .intensity, .roof_name, .distance, .estimate] | @tsv' "$@")
    [ "$name $roof $estimate" = "adi L2 true" ]
    near "$gflops" 1.584 0.0005
    near "$intensity" 0.06425 0.000005
    near "$distance" 1.92 0.005
    [ "$(report_json '[.regions[:4][] | .name, (.time_s * 10 | round)] | join(" ")' "$@" --by sample)" = \
        "binvcrhs 584 z_solve 290 y_solve 263 x_solve 233" ]
}

@test "a real paramedir's cut keeps the rate" {
    need_shared
    need_paraver
    cp "$SHARED"/data/traces/btB-sampled-flops.* .
    sed 's/<minimum_time>.*</<minimum_time>30000000000</; s/<maximum_time>.*</<maximum_time>60500000000</' \
        "$SHARED/data/xml/cut.bytime.orig-0.brk-1.rmfirst-0.rmlast-0.xml" >cut.xml
    "$PARAVER_HOME/bin/paramedir" -c btB-sampled-flops.prv cut.xml -o cut.prv
    near "$(report_json .total.gflops cut.prv)" 1.58 0.01
}

@test "--window selects where a view is not 0, and --by window takes its labels" {
    prvroof label "$PAPER" -o out.prv
    set -- out.prv --window out.roof.cfg
    [ "$(report_json '[.regions[] | .name, .time_s] | @csv' "$@" --by window)" = '"DRAM",3,"No FP operations",2,"FP peak",2' ]
    [ "$(report_json .total.time_s out.prv --window out.distance.cfg)" = 5 ]
}

@test "Running time without readings is not hidden" {
    copy_paper
    sed -i '/^2:2:1:2:1:[24]0*:/d' paper.prv
    prvroof report paper.prv | grep -q 'another 4.000 s of Running time (57.1% of it)'
}

@test "regions of one name are told apart, against a baseline too" {
    copy_paper
    sed -i s/dense/stream/ paper.pcf
    [ "$(report_json '[.regions[:2][] | .name, .speedup] | @csv' paper.prv --baseline paper.prv)" = '"stream",1,"stream (2)",1' ]
}

@test "roofs may come from a pipe, and two results may not share a file" {
    [ "$(report_json .roofs.line "$PAPER" --roofs <(cat "$DATA/roofline/toy_roofline.csv"))" = 5 ]
    run -2 prvroof report "$PAPER" --svg out --html ./out
    [ ! -e out ]
}

@test "two results do not share standard output under two names" {
    run -2 --separate-stderr prvroof report "$DATA/roofline/paper.prv" --svg - --bursts /dev/stdout
    [ -z "$output" ]
}

@test "a wrong width is refused before the records are read" {
    { cat "$DATA/roofline/paper.prv" && echo damaged; } >t.prv
    run -2 prvroof report t.prv --width wide
    [[ $output == *--width* ]]
}

@test "a list of threads that names none is refused" {
    run -2 prvroof report "$DATA/roofline/paper.prv" --threads ,
    [[ $output == *"',' names no thread"* ]]
}

@test "two results do not share a file through a link" {
    mkdir folder && ln -s folder link && ln -s folder/x name
    run -2 prvroof report "$DATA/roofline/paper.prv" --svg folder/x --html link/x
    run -2 prvroof report "$DATA/roofline/paper.prv" --svg folder/x --html name
    [ ! -e folder/x ]
}

@test "CSV and JSON of many regions list each once, in order" {
    "$BUILD_DIR/tests/tools/make-trace" t.prv --tasks 2 --steps 2000 --regions 385
    prvroof report t.prv --format json 2>/dev/null >t.json
    jq -e '.regions | length > 300 and (map(.name) | unique | length) == length and
        map(.time_s) == (map(.time_s) | sort | reverse) and (map(.time_share) | add - 1 | fabs) < 1e-9' t.json
    prvroof report t.prv --format csv 2>/dev/null | cut -d, -f1 |
        diff - <(jq -r '"name", .total.name, .regions[].name' t.json)
}

@test "CSV keeps its rows whole where the total is mixed, but not the shortest regions" {
    printf 'EVENT_TYPE\n7 42000050 PAPI_TOT_INS\n7 42000059 PAPI_TOT_CYC\n' >t.pcf
    awk 'BEGIN { print "#Paraver (01/01/2026 at 00:00):290000_ns:0:1:1(1:0)"
        print "1:0:1:1:1:0:290000:1\n2:0:1:1:1:0:42000050:0:42000059:0"
        for (i = 1; i <= 300; i++) {
            ns = i <= 200 ? 1000 : 900
            printf "2:0:1:1:1:%d:60000019:%d\n", now, i
            printf "2:0:1:1:1:%d:60000019:0:42000050:%d:42000059:%d\n", now += ns, i <= 200 ? 5000 : 180, 2 * ns
        } }' >t.prv
    prvroof report t.prv --format csv >regions.csv
    [ "$(sed -n 2p regions.csv | cut -d, -f1,11)" = total,mixed ]
    diff <(seq 300) <(tail -n +3 regions.csv | cut -d, -f1)
}
