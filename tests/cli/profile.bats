#!/usr/bin/env bats
load common

NESTED=$DATA/analysis/nested.prv

# row NAME KEY...: those values of a region, in the JSON of the last `run`.
row() {
    local name=$1 IFS=,
    shift
    jq -c --arg name "$name" "def ns: . * 1e9 | round; .regions[] | select(.name == \$name) | [$*]" \
        <<<"$output"
}

@test "recursion counts once in inclusive time, and an open function ends with the trace" {
    run -0 prvroof profile "$NESTED" --format json
    [ "$(row main .calls '(.inclusive_s|ns)' '(.exclusive_s|ns)')" = "[2,160,120]" ]
    [ "$(row '=walk<T>;x' .calls '(.inclusive_s|ns)' '(.exclusive_s|ns)')" = "[3,40,40]" ]
    [ "$(row '(outside)' '(.exclusive_s|ns)')" = "[20]" ] # without the time before thread 2 exists
}

@test "imbalance is the busiest thread over the mean" {
    run -0 prvroof profile "$NESTED" --format json
    [ "$(row '=walk<T>;x' .threads .imbalance .busiest_thread)" = '[2,1.5,"1.1.1"]' ]
}

@test "a burst that crosses a function's edge is shared out by time" {
    run -0 prvroof profile "$NESTED" --format json
    [ "$(row main .PAPI_TOT_INS .PAPI_TOT_CYC .ipc)" = "[200,200,1]" ]
    [ "$(row '=walk<T>;x' .PAPI_TOT_INS .PAPI_TOT_CYC .ipc)" = "[400,200,2]" ]
}

@test "folded stacks have one line a stack, and names cannot split them" {
    run -0 prvroof profile "$NESTED" --folded
    [ "$output" = "(outside) 20
main 120
main;=walk<T>,x 30
main;=walk<T>,x;=walk<T>,x 10" ]
}

@test "a name does not run in a spreadsheet" {
    run -0 prvroof profile "$NESTED" --format csv
    [[ ${lines[2]} =~ ^\"?\'=walk ]]
}

@test "OpenMP functions come before MPI calls, which --by chooses" {
    run -0 prvroof profile "$DATA/analysis/hybrid.prv" --format json
    [ "$(row sweep .calls '(.exclusive_s|ns)')" = "[4,235]" ]
    run -0 prvroof profile "$DATA/analysis/hybrid.prv" --by mpi --format json
    [ "$(row MPI_Barrier .calls '(.exclusive_s|ns)' .threads .imbalance)" = "[2,40,2,1.5]" ]
}

@test "samples name the time before them, with their callers" {
    cat >t.prv <<EOF
#Paraver (01/01/2025 at 00:00):60_ns:0:1:1(1:0)
1:0:1:1:1:0:60:1
2:0:1:1:1:10:30000000:1:30000001:2:30000002:3:30000100:7
2:0:1:1:1:30:30000002:3:30000000:1:30000001:2:30000100:8
2:0:1:1:1:60:30000000:2:30000001:3:30000100:8
EOF
    run -0 prvroof profile t.prv --folded
    [ "$output" = $'3;2 30\n3;2;1 30' ]
    run -0 prvroof profile t.prv --format json
    [ "$(row 2 .calls '(.inclusive_s|ns)' '(.exclusive_s|ns)')" = "[1,60,30]" ]
    run -0 prvroof profile t.prv --by line --folded
    [ "$output" = $'7 10\n8 50' ]
}

@test "a counter of one set is scaled to the whole region, and marked" {
    cat >t.prv <<EOF
#Paraver (01/01/2025 at 00:00):100_ns:0:1:1(1:0)
2:0:1:1:1:0:60000019:1:41999999:1:42001001:0
2:0:1:1:1:25:41999999:2:42001001:50:42001002:0
2:0:1:1:1:100:60000019:0:42001002:300
EOF
    run -0 prvroof profile t.prv --format json
    [ "$(row 1 '."42001001"' '."42001002"')" = "[200,400]" ]
    [[ $output == *estimated* ]]
}

@test "native counters are profiled too, each under a name of its own" {
    printf '%s\n' '#Paraver (01/01/25 at 10:00):90_ns:0:1:1(1:0)' \
        2:0:1:1:1:0:60000019:1:44000007:0:44000008:0 \
        2:0:1:1:1:90:60000019:0:44000007:70:44000008:80 >t.prv
    printf '%s\n' EVENT_TYPE '7 44000007 L3_MISS [all]' '7 44000008 L3_MISS:u=1 [user]' >t.pcf
    [ "$(prvroof profile t.prv --format json | jq -c '.regions[0] | [.L3_MISS, ."L3_MISS (44000008)"]')" = \
        '[70,80]' ]
}

@test "software counts stay whole in their function, whenever the hardware is read" {
    printf '%s\n' EVENT_TYPE '7 42000050 PAPI_TOT_INS [a]' '7 96100011 PRVROOF_FLOPS_DP [b]' \
        '0 96100016 PRVROOF_UNCOUNTED [c]' >t.pcf
    cat >t.prv <<EOF
#Paraver (01/01/2025 at 00:00):100_ns:0:1:1(1:0)
2:0:1:1:1:0:96100016:1:42000050:0
2:0:1:1:1:20:60000019:1:96100016:1
2:0:1:1:1:50:42000050:500
2:0:1:1:1:60:60000019:0:96100011:77
2:0:1:1:1:100:42000050:1000
EOF
    run -0 prvroof profile t.prv --format json
    [ "$(row 1 .PRVROOF_FLOPS_DP .PAPI_TOT_INS)" = "[77,500]" ]
    [ "$(row '(outside)' .PRVROOF_FLOPS_DP .PAPI_TOT_INS)" = "[null,1000]" ]
}

@test "what cannot be profiled is refused with the cause" {
    run -1 prvroof profile "$NESTED" --by mpi
    [[ $output == *"no events"*"'mpi'"* ]]
    run -2 prvroof profile "$NESTED" --by colour
    grep -v '^2:' "$NESTED" >t.prv
    run -1 prvroof profile t.prv
    [[ $output == *"no user functions"* ]]
}

@test "BT's sampled functions have the times that the roofline gives them" {
    need_shared
    run -0 prvroof profile "$SHARED/data/traces/btB-sampled-flops.prv" --by sample --format json
    [ "$(jq -c '[.regions[:4][] | .name, (.exclusive_s * 10 | round)]' <<<"$output")" = \
        '["binvcrhs",584,"z_solve",290,"y_solve",263,"x_solve",233]' ]
}

@test "without the usual regions, the event types that would give some are suggested" {
    printf '%s\n' '#Paraver (19/01/38 at 03:14):100_ns:0:1:1(1:1)' 2:0:1:1:1:0:13:1:11:1:12:7 \
        2:0:1:1:1:20:11:2 2:0:1:1:1:30:11:1 2:0:1:1:1:50:11:0 2:0:1:1:1:100:13:0 >ovni.prv
    printf '%s\n' EVENT_TYPE '0 13 Subsystem' VALUES '1 a' '2 b' '3 c' '' EVENT_TYPE '0 12 Rank' '' \
        EVENT_TYPE '0 11 nOS-V task type' VALUES '1 outer' '2 inner' >ovni.pcf
    for command in profile report info; do
        run prvroof $command ovni.prv
        [[ $output == *"try --by 11 (nOS-V task type) or --by 13 (Subsystem)"* ]]
    done
    run -0 prvroof profile ovni.prv --by 11 --format json
    [ "$(jq -c '[.regions[] | [.name, .exclusive_s]]' <<<"$output")" = \
        '[["(outside)",5e-08],["outer",4e-08],["inner",1e-08]]' ]
}
