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
        FP_FIXED_OPS_SPEC,FP_SCALE_OPS_SPEC,LD_SPEC,ST_SPEC ]
    # shellcheck disable=SC2154 # run sets it
    [[ $stderr == *"--sve-bits 256"*"speculative"* ]]
}

@test "the block of every CPU passes the check" {
    run -2 prvroof counters --cpu z80
    read -r -a cpus <<<"$(sed -n 's/,//g; s/.*--cpu takes //p' <<<"$output")"
    [ "${#cpus[@]}" -ge 7 ]
    for cpu in "${cpus[@]}"; do
        prvroof counters --cpu "$cpu" >block.xml
        prvroof counters --check block.xml
    done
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
