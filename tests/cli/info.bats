#!/usr/bin/env bats
load common

@test "info counts the records and tells used counters from missing ones" {
    run -0 prvroof info "$DATA/roofline/paper.prv"
    [[ $output == *"states 5, events 36, messages 0"* ]]
    [[ $output =~ 44000003\ +memory ]]
    prvroof info "$DATA/roofline/paper.prv" --format json |
        jq -e '.threads == 2 and (.counters.used | length) == 4 and (.counters.missing | length) == 6'
}

@test "a trace without the counters is told which to record" {
    cp "$DATA"/roofline/paper.* .
    sed -i /FP_ARITH/d paper.pcf
    run -0 prvroof info paper.prv
    [[ $output == *"Missing "*"floating-point counters"*"prvroof counters"* ]]
    run -0 prvroof report paper.prv
    [[ $output == *"Missing "*"floating-point counters"*"prvroof counters"* ]]
}

@test "roofs lists the user's machines and shows their rows" {
    install -D "$DATA/roofline/toy_roofline.csv" ~/.local/share/prvroof/carm_results/mine_roofline.csv
    prvroof roofs list | grep -Eq '^mine +3 +2 +scalar avx2'
    [ "$(prvroof roofs show mine --format json | jq -c '.[0] | [.isa, .l1_gbs, .fma_gflops]')" = '["scalar",100.5,8]' ]
}
