#!/usr/bin/env bats
load common

# steps SLOW: 6 ranks on 3 nodes take 100 steps of 10 us. A step has two bursts of 2 us and like
# instructions, and one of 1 us and as many at another call site. Where the awk condition SLOW on
# `rank` and `step` holds, bursts take half as long again.
steps() {
    printf '%s\n' EVENT_TYPE '7 42000050 PAPI_TOT_INS [Instr completed]' >t.pcf
    printf '%s\n' 'LEVEL NODE SIZE 3' ash birch cedar >t.row
    awk 'function burst(begin, length_ns, instructions, site,   end) {
            end = begin + length_ns * ('"$1"' ? 1.5 : 1)
            printf "2:0:1:%d:1:%d:42000050:7\n", rank, begin
            printf "1:0:1:%d:1:%d:%d:1\n", rank, begin, end
            printf "2:0:1:%d:1:%d:42000050:%d:70000001:%d\n", rank, end, instructions, site
        }
        BEGIN {
            print "#Paraver (01/01/2025 at 00:00):1000000_ns:3(2,2,2):1:6(1:1,1:1,1:2,1:2,1:3,1:3)"
            for (step = 0; step < 100; step++)
                for (rank = 1; rank <= 6; rank++) {
                    burst(step * 10000, 2000, 4000, 1)
                    burst(step * 10000 + 3500, 2000, 4000, 1)
                    burst(step * 10000 + 7000, 1000, 4000, 2)
                }
        }' >t.prv
}

findings() {
    prvroof variance "$@" --format json | jq -r '[.findings[] | "\(.kind) \(.name)"] | sort | join(",")'
}

@test "like counts at different call sites are different work, so a steady run loses nothing" {
    steps 0
    run -0 prvroof variance t.prv --format json
    near "$(jq .time_s <<<"$output")" 0.003 1e-9
    near "$(jq .slowdown <<<"$output")" 1 1e-6
    [ "$(jq -c .findings <<<"$output")" = "[]" ]
}

@test "a rank that is slow for a while is named, with when and by how much" {
    steps '(rank == 3 && step >= 40 && step < 60)'
    [ "$(findings t.prv)" = "thread 1.3.1" ]
    run -0 prvroof variance t.prv --format json
    near "$(jq .lost_s <<<"$output")" 0.00005 1e-9
    near "$(jq '.findings[0].begin_ns' <<<"$output")" 400000 10000
    near "$(jq '.findings[0].end_ns' <<<"$output")" 600000 10000
    near "$(jq '.findings[0].slowdown' <<<"$output")" 1.5 0.02
    [ "$(jq -r '.threads[0].name, .nodes[0].name' <<<"$output" | xargs)" = "1.3.1 birch" ]
    [ -z "$(findings t.prv --threshold 1.6)" ]
    [ -z "$(findings t.prv --begin 650us)" ]
}

@test "a node whose ranks are all slow is named" {
    steps '(rank >= 5)'
    [ "$(findings t.prv)" = "node cedar,thread 1.5.1,thread 1.6.1" ]
}

@test "a period in which all are slow blames no rank" {
    steps '(step >= 70 && step < 90)'
    [ "$(findings t.prv)" = "period null" ]
    run -0 prvroof variance t.prv
    [[ $output == *"most threads, "*"1.50 times slower than usual"* ]]
}

@test "the CSV and the heat map have the slow cells" {
    steps '(rank == 3 && step >= 40 && step < 60)'
    run -0 prvroof variance t.prv --format csv --svg map.svg --html map.html
    [ "${lines[0]}" = thread,node,begin_ns,end_ns,time_s,lost_s,slowdown ]
    [ "${#lines[@]}" = 601 ]
    [ "$(awk -F, 'NR > 1 && $7 > 1.25 { print $1, $2 }' <<<"$output" | uniq -c | xargs)" = \
        "20 1.3.1 birch" ]
    grep -q '<rect x="[0-9]*" y="80" .*fill="#\(f0802f\|c24a08\)"' map.svg
    grep -q 'thread 1.3.1' map.html
}

@test "a trace without a measure of work is told what to record" {
    steps 0
    rm t.pcf
    sed -i s/:42000050:/:42001050:/ t.prv
    run -1 prvroof variance t.prv
    [[ $output == *PAPI_TOT_INS* ]]
}

@test "a slowdown planted in one rank of a real trace is found, and none without it" {
    need_shared
    local epoch=$SHARED/data/traces/epoch-mpi16
    [ -z "$(findings "$epoch.prv.gz")" ]
    cp "$epoch.pcf" slow.pcf
    # Rank 6 takes 30% longer from 1.2 s to 1.6 s.
    gzip -dc "$epoch.prv.gz" | awk -F: -v OFS=: '
        function late(t) { return sprintf("%.0f", t < 1.2e9 ? t : t + 0.3 * ((t < 1.6e9 ? t : 1.6e9) - 1.2e9)) }
        $1 == 1 && $4 == 6 { $7 = late($7) }
        ($1 == 1 || $1 == 2) && $4 == 6 { $6 = late($6) }
        1' >slow.prv
    [ "$(findings slow.prv)" = "thread 1.6.1" ]
    cmp <(prvroof variance slow.prv --format csv -j1) <(prvroof variance slow.prv --format csv -j3)
}
