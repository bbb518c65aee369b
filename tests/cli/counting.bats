#!/usr/bin/env bats
# Counting in software, and loops as regions.
load common
load record

# count MODE...: records tests/data/record/counted.c into t.prv.
count() {
    need_feature ZYDIS && need_feature DW && need_plain_build
    [ -e counted ] || build counted -fexceptions
    prvroof record --count on -o t.prv -- ./counted "$@"
}

# region NAME FILTER [OPTION...]: applies jq's filter to the region whose name starts so.
region() {
    prvroof report "${TRACE:-t.prv}" --format json "${@:3}" 2>/dev/null |
        jq -r --arg name "$1" "first(.regions[] | select(.name | startswith(\$name))) | $2"
}

@test "a loop has its own counts, and the time of its samples less the recorder's" {
    TRACE=$DATA/run/loops.prv
    [ "$(region first '[.time_s, .flops, .bytes, .gflops, .trips, .samples] | @csv')" = \
        2.5e-06,5000,2000,2,12.5,3 ]
    [ "$(region second '[.time_s, .flops, .bytes, .blended] | @csv')" = 3e-06,1200,3600,false ]
    near "$(region second .time_error)" 0.4564 0.0001
    [ "$(region '(counting)' .time_s)" = 1.5e-06 ]
    [ "$(region jit '[.time_s, .flops] | @csv')" = 1e-06, ]
    run -0 prvroof report "$TRACE"
    [[ $output == *"84.6% of the program's CPU time"*"counting slowed the run: it added 23%"* ]]
}

@test "a filter takes the share of a loop's counts that it has of its samples" {
    TRACE=$DATA/run/loops.prv
    [ "$(region second .flops --begin 4us)" = 800 ]
    [ "$(region second .flops --begin 4us --end 6us)" = 400 ]
    near "$(region first .flops --end 1us)" 1333.33 0.01
}

@test "a loop's FLOPs and bytes are exact, over threads and a child" {
    count spread
    line=$(grep -n 'the triad' "$DATA/record/counted.c" | cut -d: -f1)
    [ "$(region triad '[.name, .flops, .bytes, .trips, .vector_share] | @csv')" = \
        "\"triad (counted.c:$line)\",600000000,7200000000,500,0" ]
    [ "$(prvroof report t.prv --format json | jq .by)" = '"loop"' ]
    near "$(prvroof report t.prv --format json | jq .counting.counted_share)" 1 0.05
    prvroof profile t.prv --by loop | grep -q "^triad (counted.c:$line) "
}

@test "threads too short for a sample give their loop its time as well as its counts" {
    count brief
    [ "$(region triad '.time_share > 0.5')" = true ]
}

@test "a region's counts are ours alone, and loops break it down" {
    count annotate
    near "$(region triads .flops)" 1000000000 100
    near "$(region triads .bytes)" 12000000000 60000000
    [ "$(region triads .flops --family software)" = 7 ]
    [[ $(prvroof report t.prv --format json | jq -r '.breakdown | .by + .regions[].name') == *looptriad* ]]
}

@test "a dgemm's FLOPs are those of its arguments" {
    need_feature ZYDIS && need_wrappers
    build dgemm openblas
    OPENBLAS_NUM_THREADS=1 prvroof record --count on -o t.prv -- ./dgemm
    near "$(region cblas_dgemm .flops --by call)" $((2 * 480 ** 3)) $((480 ** 3 / 50))
}

@test "the cache model gives a triad traffic only if it leaves L1" {
    [ -e /sys/devices/system/cpu/cpu0/cache/index2/size ] || skip "the caches are not known"
    count stream
    near "$(region triad '.l2_gbs / .gflops')" 16 0.5
    near "$(region triad '.l3_gbs / .gflops')" 16 0.5
    count annotate
    near "$(region triad '.l2_gbs / .gflops' --by loop)" 0 0.5
}

@test "a triad has DRAM traffic only if it leaves L3, however much memory the program has" {
    l3=$(numfmt --from=iec </sys/devices/system/cpu/cpu0/cache/index3/size) || skip "the caches are not known"
    ((l3 <= 64 << 20)) || skip "this CPU's L3 takes too long to fill"
    BYTES=$((l3 / 2)) count sweep
    near "$(region triad '.dram_gbs / .gflops')" 0 4
    BYTES=$((l3 * 2)) count sweep
    near "$(region triad '.dram_gbs / .gflops')" 16 4
}

@test "a carried chain is a loop's cause" {
    count chain
    [ "$(region chain '[.cause, .flops, .dp_percent, .vector_share] | @csv')" = '"dependency",240000000,0,1' ]
}

@test "generated code is not measured, and the report gives its share" {
    count generate
    [ "$(region 'unknown in generated code (not counted)' .flops)" = null ]
    [ "$(region triad .flops)" = 200000000 ]
    near "$(prvroof report t.prv --format json | jq .counting.counted_share)" 0.4 0.3
}

@test "faults, cancelling, patched code and FP traps are as without counting" {
    count fault cancel patch trap >actual.txt
    ./counted fault cancel patch trap | diff - actual.txt
    [[ $(xargs <actual.txt) == "8 1 1, "[3-9]" frames cleaned up 11111111 22222222 0" ]]
}

@test "a young thread is sampled between the kernel's ticks, and that cuts no wait short" {
    run -0 --separate-stderr count naps
    [ "$output" = "0 naps were cut short" ]
    count chain
    [ "$(region chain '.time_s / .samples < 0.001')" = true ]
}

@test "a recording finds the roofs that were measured on its CPU, and no others" {
    count chain
    cpu=$(sed -n '/ 96100900 /,/^$/s/^1  *//p' t.pcf)
    roofs=$HOME/.local/share/prvroof/carm_results
    mkdir -p "$roofs"
    sed "1s/,CPU:,[^,]*/,CPU:,another/" "$SOURCE_DIR"/share/examples/*_roofline.csv >"$roofs/here_roofline.csv"
    [ "$(prvroof report t.prv --format json | jq .roofs)" = null ]
    sed -i "1s/another/$cpu/" "$roofs/here_roofline.csv"
    [ "$(prvroof report t.prv --format json | jq -r .roofs.file)" = "$roofs/here_roofline.csv" ]
}

@test "the total of loops with different limits names none of them" {
    run -0 --separate-stderr prvroof report "$SOURCE_DIR/share/examples/kernels.prv" --format json
    [ "$(jq -r '[.total, .regions[0] | .limit] | @csv' <<<"$output")" = '"mixed","dependency chain"' ]
}

@test "a loop with too few samples has no cause from its rates" {
    prvroof report "$SOURCE_DIR/share/examples/kernels.prv" --format json |
        jq -e '[.regions[] | select(.time_error > 0.5 and .cause != "off_cpu") | [.cause, .evidence]] |
            unique == [["unknown", "it has too few samples to tell its rates"]]'
}

@test "a finding of page faults does not say that the thread was off the CPU" {
    run -0 prvroof report "$SOURCE_DIR/share/examples/kernels.prv" --end 60ms
    [[ $output == *". Time in the kernel in main (kernels.c:118)"* ]]
}

@test "--count off and --events leave the program uncounted, and bad choices are refused" {
    for options in "--count off" "--events none" "--sample 0"; do
        # shellcheck disable=SC2086 # it holds two words
        prvroof record $options -o t.prv true
        run -1 grep -q PRVROOF_INSTRUCTIONS t.pcf
    done
    run -2 prvroof record --count yes true
    [[ $output == *"auto, on or off"* ]]
    run -2 prvroof record --count on --sample 0 true
    [[ $output == *"needs samples"* ]]
}

@test "counters --verify tells right counters from wrong ones" {
    need_feature PAPI && need_feature HWLOC && need_feature ZYDIS && need_plain_build
    cc -E -include sde_lib.h - </dev/null >/dev/null || skip "PAPI has no libsde"
    build software_events -shared -fPIC -D_GNU_SOURCE -I"$SOURCE_DIR/plugin" -lsde
    verify() {
        COUNT_MODULE=$BUILD_DIR/.libs/libprvroof-record-count.so LD_PRELOAD=$PWD/software_events \
            prvroof counters --verify --events "$(printf 'sde:::test::PAPI_%s ' "$@")"
    }
    run -0 verify DP_OPS LD_INS TOT_INS
    [ "$(grep -c ' right ' <<<"$output")" = 3 ]
    run -1 verify SP_OPS SR_INS FP_OPS BR_MSP
    [[ $output == *"SP_OPS "*" wrong "*" dp "*"SR_INS "*" wrong "*"FP_OPS "*"counted nothing"*"BR_MSP "*"not tried"* ]]
}

# Those tests map new code over old, often from generated code and so outside our copy.
@test "the copier's own tests pass while they are counted" {
    need_feature ZYDIS && need_feature CRITERION && need_plain_build
    timeout -s KILL 120 prvroof record --count on -o t.prv -- \
        "$BUILD_DIR/tests/unit/unit" --timeout 100 --filter 'count_copy/random*'
}
