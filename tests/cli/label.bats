#!/usr/bin/env bats
load common

PAPER=$DATA/roofline/paper.prv

@test "labels start each burst, end with zeros, and leave the other lines in order" {
    run -0 --separate-stderr prvroof label "$PAPER" -o out.prv
    for path in "${lines[@]}"; do [ -s "$path" ]; done
    [ "${#lines[@]}" = 23 ]
    grep -v :96000001: out.prv | cmp - "$PAPER"
    grep -o '^.*:96000002:[0-9]*' out.prv | diff - <(
        printf '2:%s:96000001:%s:96000002:%s\n' 1:1:1:1:0 4 1041667 2:1:2:1:0 4 2083333 \
            1:1:1:1:1000000000 0 0 1:1:1:1:2000000000 7 2000000 2:1:2:1:2000000000 5 0 \
            1:1:1:1:4000000000 0 0 2:1:2:1:4000000000 0 0
    )
    grep -A1 '96000002 *CARM Distance$' out.pcf | grep -q 'PRECISION 6'
}

@test "labelling again replaces the labels" {
    prvroof label "$PAPER" -o first.prv --isa scalar
    prvroof label first.prv -o again.prv --roofs "$DATA/roofline"
    prvroof label "$PAPER" -o once.prv
    cmp again.prv once.prv
    cmp again.pcf once.pcf
}

@test "--only-labels and .prv.gz hold the same labels" {
    prvroof label "$PAPER" -o all.prv.gz
    prvroof label "$PAPER" -o only.prv --only-labels
    zgrep -E '^[#c]|:96000001:' all.prv.gz | cmp - only.prv
}

@test "--csv writes carm-paraver's windows, which read back" {
    prvroof label "$PAPER" -o out.prv --csv
    [ "$(tail -n +2 carm_roofs.csv | cut -f4 | xargs)" = "4 7 4 5" ]
    grep -q '^7 "FP peak"' carm_roofs.legend.csv
    [ "$(tail -n +2 carm_rel_dram.csv | cut -f4 | xargs)" = "0.960000 0.500000 0.480000 0" ]
    [ "$(prvroof report "$PAPER" --window-csv carm_roofs.csv --by window --format json | jq -r '.regions[0].name')" = DRAM ]
}

@test "the default name is beside the trace, and the input is never replaced" {
    cp "$DATA"/roofline/paper.* .
    prvroof label paper.prv
    [ -s paper.carm.prv ]
    [ ! -e paper.carm.distance.cfg ]
    run -1 prvroof label paper.prv -o paper.prv
    run -1 prvroof label paper.prv -o paper.prv.gz
    cmp paper.prv "$PAPER"
    cmp paper.pcf "${PAPER%.prv}.pcf"
}

@test "a large trace gets one label a reading, with any worker count" {
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 5000 --tasks 5
    prvroof label t.prv -o one.prv --roofs "$DATA/roofline" -j1
    prvroof label t.prv -o four.prv --roofs "$DATA/roofline" -j4
    cmp one.prv four.prv
    [ "$(grep -c :96000001: one.prv)" = 50000 ]
}

@test "a real paramedir reads each view without a warning, with the values of --bursts" {
    need_paraver
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 30 --tasks 3
    prvroof label t.prv -o out.prv --roofs "$DATA/roofline"
    prvroof report t.prv --roofs "$DATA/roofline" --bursts bursts.csv
    # Its first run writes the default preferences.
    "$PARAVER_HOME/bin/paramedir" out.prv out.roof.cfg
    sed -i 's/<decimal_precision>2</<decimal_precision>6</' ~/.paraver/paraver.xml
    for key in $(head -1 bursts.csv | cut -d, -f7-19 | tr , ' '); do
        run -0 "$PARAVER_HOME/bin/paramedir" -tu out.prv "out.$key.cfg" "$key.csv"
        [[ $output != *[Ee]rror* && $output != *[Ww]arning* ]]
        awk -v key="$key" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == key) column = i }
            NR == FNR { if (NR > 1) wanted[$1 " " $2] = $column; next }
            ($1 " " $2 + 0) in wanted { gap = $4 - wanted[$1 " " $2 + 0]; found += gap * gap < 1e-12 }
            END { exit found != 90 }' FS=, bursts.csv FS='\t' "$key.csv"
    done
}

@test "counters in several sets are explained, and an older trace's .row does not stay" {
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 100 --sets 2
    touch out.prv out.row
    run -0 prvroof label t.prv -o out.prv
    [[ $output == *"a burst has only the metrics of its own set"* ]]
    [ ! -e out.row ]
}

@test "labelling again without roofs leaves the windows of another result" {
    prvroof label "$PAPER" --roofs "$DATA/roofline/toy_roofline.csv" --csv -o a.prv
    before=$(ls ./*.csv)
    cp "$PAPER" "${PAPER%.prv}.pcf" .
    for _ in 1 2; do PRVROOF_ROOFS='' prvroof label paper.prv -o b.prv; done
    [ ! -e b.roof.cfg ] && [ -e a.roof.cfg ]
    [ "$(ls ./*.csv)" = "$before" ]
}

@test "a window that cannot be written leaves the earlier result as it was" {
    prvroof label "$PAPER" -o out.prv --only-labels
    mkdir carm_ai.csv
    before=$(cksum out.* && ls)
    run -1 prvroof label "$PAPER" -o out.prv --csv
    [[ $output == *"carm_ai.csv: cannot write"* ]]
    [ "$(cksum out.* && ls)" = "$before" ]
}

@test "labelling without roofs removes the older roof views and windows, unless they were changed" {
    cp "$DATA"/roofline/paper.* .
    prvroof label paper.prv --csv --roofs "$DATA/roofline"
    echo '# mine' >>paper.carm.bound.cfg
    sed -i s/DRAM/HBM2/ carm_roofs.legend.csv
    prvroof label paper.prv -o other.prv --csv
    [ -e carm_rel_l1.csv ]

    run -0 prvroof label paper.prv
    [[ $output == *"paper.carm.bound.cfg: kept"* ]]
    [ "$(grep -l '9600000[1-7]' paper.carm.*)" = paper.carm.bound.cfg ]
    [ "$(echo carm_r*)" = "carm_roofs.csv carm_roofs.legend.csv" ]
    [ -s carm_gflops.csv ]
}
