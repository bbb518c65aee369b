load common

# write_xml SET...: an extrae.xml with these sets.
write_xml() {
    {
        echo '<?xml version="1.0"?>'
        echo '<trace enabled="yes"><mpi enabled="yes"><counters enabled="yes"/></mpi>'
        echo '<counters enabled="yes"><cpu enabled="yes">'
        printf '<set enabled="yes">%s</set>\n' "$@"
        echo '<set enabled="no">PAPI_DP_OPS,PAPI_LST_INS</set></cpu></counters></trace>'
    } >extrae.xml
}

@test "a CPU's block is XML alone, with the caveats apart" {
    run -0 --separate-stderr prvroof counters --cpu neoverse-v1
    [ "$(xmllint --xpath 'normalize-space(/counters/cpu/set)' - <<<"$output")" = \
        FP_FIXED_OPS_SPEC,FP_SCALE_OPS_SPEC,LD_SPEC,ST_SPEC,LL_CACHE_MISS_RD,PAPI_TOT_INS,PAPI_TOT_CYC ]
    # shellcheck disable=SC2154 # run sets it
    [[ $stderr == *"--sve-bits 256"*"speculative"* ]]
}

@test "the block of every CPU passes the check" {
    run -2 prvroof counters --cpu z80
    read -r -a cpus <<<"$(sed -n 's/,//g; s/.*--cpu takes //p' <<<"$output")"
    [ "${#cpus[@]}" -ge 7 ]
    for cpu in "${cpus[@]}"; do
        prvroof counters --cpu "$cpu" >block.xml 2>caveats
        run prvroof counters --check block.xml
        [[ $output != *"lower bound"* || $cpu = broadwell ]]
        [[ $output != *"not counted"* && $output != *"lacks counters of "[!L]* && $output != *L[12]\ misses* ]]
        [ "$status" = 0 ] || grep -q 'no counter of FLOPs' caveats
    done
}

@test "a CPU is known by its common names" {
    for cpu in SapphireRapids graniterapids zen zen4 zen5 graviton4 haswell neoverse-n2; do
        prvroof counters --cpu $cpu | grep -q '<set'
    done
}

@test "Skylake's sets fit the four counters that SMT leaves, and hold both precisions" {
    prvroof counters --cpu skylake | grep : | sed 's/,PAPI_TOT_[A-Z]*//g' >sets
    [ "$(awk -F, '{ print NF }' sets | xargs)" = "4 4 4 4" ]
    [ "$(grep -o '_DOUBLE\|_SINGLE\|ALL_LOADS\|ALL_STORES' sets | wc -l)" = 10 ]
}

# trace_with LABEL... writes t.prv: one burst of 1000 ns, in which each counter counts 1000.
trace_with() {
    local type=42001000 label first=2:1:1:1:1:0 last=2:1:1:1:1:1000
    echo EVENT_TYPE >t.pcf
    for label; do
        echo "7 $((++type)) $label [x]" >>t.pcf
        first+=:$type:0 last+=:$type:1000
    done
    printf '%s\n' '#Paraver (01/01/2026 at 12:00):1000_ns:1(1):1:1(1:1)' 1:1:1:1:1:0:1000:1 \
        "$first" "$last" >t.prv
}

total() {
    prvroof report t.prv --format json | jq -c ".total | $1"
}

@test "a counter is found under each spelling of libpfm, but not with a threshold" {
    while read -r flops name; do
        trace_with "$name" PAPI_TOT_INS
        [ "$(total .flops)" = "$flops" ] || { echo "$name" && false; }
    done <<'END'
1000 FP_ARITH_INST_RETIRED.SCALAR_DOUBLE
4000 skx::fp_arith.256b_packed_double.u:c=0
2000 FP_ARITH:0x04
4000 FP_ARITH:128B_PACKED_SINGLE:256B_PACKED_DOUBLE
1000 RETIRED_SSE_AVX_FLOPS
1000 RETIRED_SSE_AVX_FLOPS:ALL_TYPE:ANY
1000 RETIRED_SSE_AVX_FLOPS:MAC_FLOPS:DIV_FLOPS:MULT_FLOPS:ADD_SUB_FLOPS
null FP_ARITH:SCALAR_DOUBLE:c=1
null FP_ARITH:SCALAR_DOUBLE:128B_PACKED_DOUBLE
END
}

@test "on POWER, PAPI_DP_OPS is no count of FLOPs" {
    trace_with PAPI_DP_OPS PM_RUN_INST_CMPL
    [ "$(total .flops)" = null ]
    trace_with PAPI_DP_OPS PM_2FLOP_CMPL PM_8FLOP_CMPL
    [ "$(total .flops)" = 10000 ]
    write_xml PAPI_DP_OPS,PM_LD_CMPL
    run -1 prvroof counters --check extrae.xml
}

@test "Zen's prefetches add to the misses of L2 and L3" {
    trace_with PAPI_TOT_INS PAPI_L2_DCM L2_PREFETCH_{HIT,MISS}_L3:L2_HW_PREFETCHER \
        ANY_DATA_CACHE_FILLS_FROM_SYSTEM:MEM_IO_RMT:MEM_IO_LCL
    [ "$(total '[.l3_gbs, .dram_gbs]')" = "[192,128]" ]
}

@test "a burst needs no counter of another set that has next to none of the FLOPs" {
    in_turns() {
        trace_with FP_ARITH:SCALAR_{DOUBLE,SINGLE} MEM_INST_RETIRED:ANY
        printf '%s\n' '#Paraver (01/01/2026 at 12:00):20000_ns:1(1):1:1(1:1)' 1:1:1:1:1:0:20000:1 \
            2:1:1:1:1:0:42001001:0:42001003:0 2:1:1:1:1:10000:42001001:8000:42001003:500 \
            "2:1:1:1:1:20000:42001002:$1:42001003:500" >t.prv
        prvroof report t.prv --bursts - | sed -n 2p | cut -d, -f7
    }
    [ "$(in_turns 4)" = 2 ]
    [ "$(total .flops)" = 16008 ]
    [ -z "$(in_turns 80)" ]
    [ "$(total .flops)" = 16160 ]
}

@test "this CPU gets a block, or the advice to name one" {
    run --separate-stderr prvroof counters
    if [ "$status" = 0 ]; then
        echo "$output" >block.xml
        prvroof counters --check block.xml
    else
        [[ $stderr == *"--cpu"* ]]
    fi
}

@test "the check names what is missing of a family" {
    write_xml 'fp_arith:scalar_double:u=1, MEM_INST_RETIRED:ALL_LOADS'
    run -0 prvroof counters --check extrae.xml
    [[ $output == *"lacks FP_ARITH_INST_RETIRED:128B_PACKED_DOUBLE"*"lacks MEM_INST_RETIRED:ALL_STORES"* ]]
}

@test "the check fails a file that gives no roofline" {
    write_xml PAPI_TOT_INS,PAPI_FP_INS,PAPI_LST_INS
    run -1 prvroof counters --check extrae.xml
    [[ $output == *"lacks a counter of FLOPs"* ]]
    write_xml A,B,C,D,E,F,G,PAPI_DP_OPS,PAPI_LST_INS
    run -1 prvroof counters --check extrae.xml
    [[ $output == *"extrae.xml:4: PAPI_LST_INS is not counted"* ]]
    write_xml PAPI_DP_OPS,PAPI_LST_INS
    sed -i 's/<cpu enabled="yes"/<cpu enabled="no"/' extrae.xml
    run -1 prvroof counters --check extrae.xml
    [[ $output == *'extrae.xml:3: lacks <cpu enabled="yes">'* ]]
}

@test "the check warns of separate sets" {
    write_xml PAPI_DP_OPS,PAPI_SP_OPS PAPI_LST_INS
    run -0 prvroof counters --check extrae.xml
    [[ $output == *"lacks a set with both"* ]]
}

@test "a file that is not Extrae's is refused with its line" {
    printf '\n<config/>\n' >other.xml
    run -1 prvroof counters --check other.xml
    [[ $output == *"other.xml:2: expected Extrae's <trace>"* ]]
}

@test "the check reads a set as Extrae does" {
    write_xml $'PAPI_DP_OPS,PAPI_LST_INS,PAPI_TOT_INS\n PAPI_TOT_CYC'
    run -1 prvroof counters --check extrae.xml
    [[ $output == *"extrae.xml:4: lacks a comma between PAPI_TOT_INS and PAPI_TOT_CYC"* ]]
    write_xml 'A,B,C,D,E,F,PAPI_DP_OPS,PAPI_LST_INS <sampling enabled="no">G,H</sampling>'
    run -0 prvroof counters --check extrae.xml
    [[ $output != *"not counted"* ]]
}

@test "the check fails a file that turns the readings off somewhere, but not one that is silent" {
    for place in mpi openmp pthread user-functions; do
        write_xml PAPI_DP_OPS,PAPI_LST_INS
        sed -i "2s/mpi/$place/g; 2s/<counters enabled=\"yes\"/<counters enabled=\"no\"/" extrae.xml
        run -1 prvroof counters --check extrae.xml
        [[ $output == *"extrae.xml:2: <$place> lacks"* ]]
    done
    sed -i '2s/<counters[^>]*>//' extrae.xml
    prvroof counters --check extrae.xml
}
