#!/usr/bin/env bats
# A region has one time and one count, wherever it is shown.
load common

teardown() {
    [ -z "${server:-}" ] || kill "$server" 2>/dev/null || true
}

# Counts are rounded in places, and rates have six decimals in a label.
# shellcheck disable=SC2016 # these are jq's variables
JQ='def same($a; $b): $a == $b or ($a != null and $b != null and ($a - $b | fabs) <= 1e-6 * ($a | fabs) + 1e-10);
    def same_count($a; $b): same($a; $b) or ($a != null and $b != null and ($a - $b | fabs) <= 1);
    def by_name: map({key: .name, value: .}) | from_entries;
    def none_of(faults): [faults] | if length > 0 then error(.[0] | tojson) else empty end;'

check_profile() {
    prvroof profile "$1" --by "$2" --format json >profile.json
    jq --slurpfile report report.json "$JQ"'(.regions | by_name) as $rows |
        none_of($report[0].regions[] | select(.name | test(" \\([0-9]+\\)$") | not) |
            $rows[.name] as $row | select(
                (same(.time_s; $row.running_s) and
                 (.instructions == null or ($row | has("PAPI_TOT_INS") | not) or
                  same_count(.instructions; $row.PAPI_TOT_INS) and
                  same_count(.cycles; $row.PAPI_TOT_CYC))) | not) | [., $row])' profile.json
}

# A burst is listed under the region that has most of it, and with its own counts.
check_bursts() {
    jq -R -s --slurpfile report report.json "$JQ"'
        (split("\n")[1:-1] | map(capture("^[^,]*,[^,]*,(?<time>[^,]*),\"?(?<name>.*?)\"?,(?<flops>[^,]*)(,[^,]*){33},(?<instructions>[^,]*),[^,]*$"))) as $bursts |
        def total(field): map(field | select(. != "") | tonumber) | add;
        def differ($region): (same($region.time_s; total(.time) / 1e9) and ($region.estimate or
            same($region.flops; total(.flops)) and same($region.instructions; total(.instructions)))) | not;
        ($bursts | group_by(.name) | map({key: .[0].name, value: .}) | from_entries) as $groups |
        none_of(($report[0].total | select(. as $all | $bursts | differ($all))),
            ($report[0] | select(.counters.used != [] and .by != "sampled function" and .by != "loop") | .regions[] |
                select(.blended | not) | select(. as $one | $groups[.name] // [] | differ($one))))
        ' bursts.csv
}

# The labels' rates, times the time until the next label, are the listed bursts' counts.
check_labels() {
    prvroof label "$1" -o labelled.prv --only-labels >/dev/null 2>&1
    awk -F '[:,]' -v tick="$(grep -q '^#Paraver ([^)]*):[0-9]*_ns' labelled.prv && echo 1 || echo 1000)" '
        function differ(a, b) { return (a > b ? a - b : b - a) > 1e-6 * (a + all_ns) }
        FILENAME != "labelled.prv" {
            if (FNR > 1 && $(NF - 2) != "") { ns += $3; flops += $(NF - 35); bytes += $3 * $(NF - 13) }
            next
        }
        /^2/ {
            thread = $3 "." $4 "." $5; length_ns = ($6 - since[thread]) * tick; since[thread] = $6
            if (value[thread, 96000014] > 0) all_ns += length_ns
            all_flops += length_ns * value[thread, 96000008] / 1e6
            all_bytes += length_ns * value[thread, 96000016] / 1e6
            for (i = 7; i < NF; i += 2) value[thread, $i] = $(i + 1)
        }
        END { if (differ(ns, all_ns) || differ(flops, all_flops) || differ(bytes, all_bytes)) {
            print ns, all_ns, flops, all_flops, bytes, all_bytes; exit 1 } }' bursts.csv labelled.prv
}

check_pop() {
    prvroof pop "$1" --whole-run --by "$2" --format json >pop.json 2>pop.txt ||
        { grep -q "no time in state 1" pop.txt; return; }
    jq --slurpfile report report.json "$JQ"'.runs[0] as $run | ($run.regions | by_name) as $rows |
        def same_counts($row): same_count(.instructions; $row.instructions) and
            same_count(.cycles; $row.cycles);
        $report[0] | none_of((.total | select(same_counts($run) | not) | [., $run.instructions]),
            (select(.by != "thread") | .regions[] | select(.name | test(" \\([0-9]+\\)$") | not) |
                $rows[.name] as $row |
                select(same(.time_s; $row.useful_s) and same_counts($row) | not) | [., $row]))' pop.json
}

check_page() {
    env -u DISPLAY -u WAYLAND_DISPLAY -u SSH_CONNECTION prvroof gui "$1" >address 2>/dev/null 3>&- &
    server=$!
    for _ in $(seq 400); do
        grep -q '^http.*/$' address && break
        sleep 0.02
    done
    curl -sf --noproxy '*' "$(grep '^http' address)api/plot" >page.json
    kill "$server"
    wait "$server" || true
    jq --slurpfile report report.json "$JQ"'.report.regions as $rows | none_of(
        range([($rows | length), 1] | max) as $i | [$rows[$i], $report[0].regions[$i]] |
        map({name, time_s, flops, instructions, cycles, cause}) | select(.[0] != .[1]))' page.json
}

check() {
    echo "$1"
    rm -f ./*.*
    prvroof report "$1" --format json --bursts bursts.csv >report.json 2>/dev/null
    check_profile "$1" "$(jq -r .by report.json)"
    [ "$(wc -l <bursts.csv)" -gt 10000 ] || check_bursts
    [ "$(jq '.counters.used | length' report.json)" = 0 ] || check_labels "$1"
    check_pop "$1" "$(jq -r .by report.json)"
    ! grep -q '^#define HAVE_MICROHTTPD 1' "$BUILD_DIR/config.h" || check_page "$1"
}

@test "report, profile, pop, --bursts, the labels and the page agree on the project's traces" {
    mkdir made
    "$BUILD_DIR/tests/tools/make-trace" made/ranks.prv --tasks 3 --steps 50
    for trace in "$DATA"/{annotated,roofline,analysis,run,paraver}/*.prv "$SOURCE_DIR"/share/examples/*.prv* made/*.prv; do
        check "$trace"
    done
}

@test "they agree on real traces" {
    need_shared
    for trace in "$SHARED"/data/traces/*.prv* "$SHARED"/cases/traces/extrae5-*.prv*; do
        [[ $trace == *hoomd* ]] || check "$trace"
    done
}
