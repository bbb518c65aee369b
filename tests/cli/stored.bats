# The files in tests/data/stored, which every later release must open whole.
load common
load record

STORED=$DATA/stored

unpack_recordings() {
    [ "$(printf '\1\0' | od -An -tu2 | xargs)" = 1 ] || skip "the recordings are little-endian"
    for archive in "$STORED"/*.tar.gz; do
        tar -xzf "$archive" --no-same-owner
    done
}

# records STEM: without the date, and with each MPI call by name, since 0.2.0 had other numbers.
records() {
    awk -F: -v OFS=: 'FILENAME ~ /pcf$/ { split($0, word, " +"); if (word[2] ~ /^MPI_/) names[word[1]] = word[2]; next }
        FNR == 1 { sub(/\([^)]*\)/, "") }
        $1 == 2 { for (i = 7; i < NF; i += 2) if ($i ~ /^5000000[1-3]$/) { $i = "MPI"; $(i + 1) = names[$(i + 1)] } }
        { print }' "$1.pcf" "$1.prv"
}

@test "a stored recording gives the records and the names that it gave" {
    unpack_recordings
    for name in regions samples calls counters ranks openmp counted; do
        prvroof record --merge $name.recording -o new.prv
        diff <(records $name) <(records new)
        diff $name.row new.row
        run -1 grep -Fxvf new.pcf <(grep -v '^3[01][0-9]  *MPI_' $name.pcf)
    done
}

@test "a stored recording that had spilled and was killed has all its records" {
    unpack_recordings
    prvroof record --merge killed.recording
    [ "$(region_flops killed.prv many)" = 700000 ]
    grep -q ' last$' killed.pcf
}

@test "a stored trace of a recording keeps its counts and its calls" {
    unpack_recordings
    [ "$(region_flops regions.prv thread)" = 500 ]
    [ "$(prvroof report counted.prv --format json | jq -c '.regions[0] | [.flops, .bytes, .trips]')" = \
        "[600000000,7200000000,500]" ]
    prvroof calls calls.prv --format json >calls.json
    [ "$(jq -c '.shapes[] | select(.arguments // "" | test("m=10 n=20 k=30")) | [.calls, .flops_per_call]' calls.json)" = \
        "[7,$((2 * 10 * 20 * 30))]" ]
}

@test "a stored labelled trace shows its labels in its view, and can be labelled again" {
    cp "$STORED"/labelled.* .
    prvroof label "$DATA/roofline/paper.prv" -o once.prv
    for trace in labelled.prv labelled.prv.gz; do
        prvroof paramedir $trace labelled.distance.cfg distance.csv
        [ "$(cut -f4 distance.csv | xargs)" = "1.04 0.00 2.00 2.08 0.00" ]
        prvroof label $trace -o again.prv --roofs "$DATA/roofline"
        cmp again.prv once.prv
    done
}

@test "a stored .prv.gz with causes shows them, and the traffic, in its views" {
    cp "$STORED"/causes.* .
    prvroof paramedir causes.prv.gz causes.cause.cfg cause.csv causes.l2_gbs.cfg l2.csv
    [ "$(cut -f4 cause.csv l2.csv | xargs)" = "13.00 13.00 0.00 6.40" ]
}

@test "a stored window keeps its times and its legend" {
    run -0 --separate-stderr prvroof report "$DATA/roofline/paper.prv" --by window \
        --window-csv "$STORED/carm_roofs.csv" --format json
    [ "$(jq -c '[.regions[] | [.name, .time_s]]' <<<"$output")" = '[["DRAM",5],["No FP operations",2]]' ]
}

@test "stored roofs keep their rates" {
    run -0 --separate-stderr prvroof report "$DATA/roofline/paper.prv" \
        --roofs "$STORED/box_roofline.csv" --format json
    [ "$(jq -c '.roofs | [.bandwidth_gbs[], .fp_peak_gflops, .fma_peak_gflops]' <<<"$output")" = \
        "[337.8769,160.5863,128.2111,31.3419,27.9723,55.9866]" ]
}

@test "stored roofs keep their CPU and its core" {
    run -0 prvroof roofs show "$STORED/core_roofline.csv"
    [[ ${lines[0]} == *", AMD EPYC (family 26 model 2)" ]]
    [ "${lines[1]}" = "A core: 4.20 GHz, 7 instructions a cycle, a division every 4.0 cycles" ]
}
