load common

# chrome FILTER OPTION...: what jq makes of the events of two.prv.
chrome() {
    prvroof export --to chrome "$DATA/edit/two.prv" -o - "${@:2}" | jq -c ".traceEvents | $1"
}

slices='map(select(.ph == "X") | [.name, (.ts, .dur | . * 1000 | round)])'

need_otf2() {
    need_feature OTF2
    command -v otf2-print >/dev/null || skip "otf2-print is absent"
}

@test "chrome gets nested calls and states, in microseconds" {
    [ "$(chrome "map(select(.tid == 1)) | $slices")" = \
        '[["solve \"x\"",0,900],["MPI_Send",300,100],["MPI_Send",800,100]]' ]
    [ "$(chrome "map(select(.tid == 5)) | $slices")" = \
        '[["Running",0,200],["Waiting a message",200,300],["Running",500,500]]' ]
    [ "$(chrome 'map(select(.name == "thread_name").args.name)')" = \
        '["sender","sender states","receiver","receiver states"]' ]
}

@test "chrome gets a message as an arrow, and a count where its burst began" {
    [ "$(chrome 'map(select(.cat == "message") | [.ph, .id, .pid, .ts, .args.bytes])')" = \
        '[["s",1,1,0.3,64],["f",1,2,0.5,null]]' ]
    [ "$(chrome 'map(select(.name == "1.1.1") | [.ts, .args.PAPI_TOT_INS])')" = \
        '[[0,0],[0,30],[0.3,5],[0.4,40],[0.8,7]]' ]
}

@test "a recording's counts lie on the bursts that made them, and its samples are no calls" {
    prvroof export --to chrome "$SOURCE_DIR/share/examples/kernels.prv" -o t.json
    [ "$(jq '[.traceEvents[] | select(.ph == "X" and (.cat | test("loop"; "i")))] | length' t.json)" = 0 ]
    read -r end_ns count < <(awk -F: '$1 == 2 && $5 == 1 { for (i = 7; i < NF; i += 2)
        if ($i == 96100020 && $(i + 1) > 0) { print $6, $(i + 1); exit } }' "$SOURCE_DIR/share/examples/kernels.prv")
    jq -e "first(.traceEvents[] | select(.args.PRVROOF_INSTRUCTIONS == $count)) | .ts * 1000 < $end_ns - 1" t.json
}

@test "an export is limited by time, threads, names or a count" {
    [ "$(chrome "$slices" --begin 350ns --end 450ns --threads 1.1 --events calls)" = \
        '[["solve \"x\"",350,100],["MPI_Send",350,50]]' ]
    [ "$(chrome 'map(select(.ph != "M").name) | unique' --events 'mpi_r*,messages')" = \
        '["MPI_Recv","message"]' ]
    [ "$(chrome 'map(select(.cat == "message")) | length' --threads 1.2)" = 0 ]
    [ "$(chrome "$slices" --per-rank 2)" = \
        '[["solve \"x\"",0,900],["Running",0,300],["MPI_Recv",200,300],["Running",0,200]]' ]
    run -1 prvroof export --to chrome "$DATA/edit/two.prv" -o - --events MPI_Sned
    [[ $output == *"matches 'MPI_Sned'"* ]]
}

@test "crossing calls are split, open ones end with the trace, and stray exits do nothing" {
    printf '%s\n' '#Paraver (01/01/25 at 10:00):90_ns:0:1:1(1:0)' 2:0:1:1:1:5:60000019:0 \
        2:0:1:1:1:20:50000001:1 2:0:1:1:1:10:60000019:1 2:0:1:1:1:30:60000019:0 \
        2:0:1:1:1:90:7:1 >t.prv
    prvroof export --to chrome t.prv
    [ "$(jq -c ".traceEvents | $slices" t.json)" = \
        '[["Event 60000019 1",10,20],["Event 50000001 1",20,10],["Event 50000001 1",30,60]]' ]
}

@test "a call that outlasts several nested functions is split at each" {
    printf '%s\n' '#Paraver (01/01/25 at 10:00):90_ns:0:1:1(1:0)' 2:0:1:1:1:10:60000019:1 \
        2:0:1:1:1:20:60000019:2 2:0:1:1:1:30:50000001:1 2:0:1:1:1:40:60000019:0 \
        2:0:1:1:1:50:60000019:0 2:0:1:1:1:90:50000001:0 >t.prv
    prvroof export --to chrome t.prv
    [ "$(jq -c ".traceEvents | $slices | map(.[1:])" t.json)" = '[[10,40],[20,20],[30,10],[40,10],[50,40]]' ]
}

@test "a state that was never closed lasts until the next" {
    printf '%s\n' '#Paraver (01/01/25 at 10:00):90_ns:0:1:1(1:0)' 1:0:1:1:1:0:-1:1 \
        1:0:1:1:1:40:-1:2 2:0:1:1:1:90:7:1 >t.prv
    prvroof export --to chrome t.prv
    [ "$(jq -c ".traceEvents | $slices" t.json)" = '[["State 1",0,40],["State 2",40,50]]' ]
}

@test "roofline labels become a track and counters with their decimals" {
    printf '%s\n' '#Paraver (01/01/25 at 10:00):90_ns:0:1:1(1:0)' \
        2:0:1:1:1:10:96000001:4:96000008:12500000 2:0:1:1:1:40:96000008:250 \
        2:0:1:1:1:90:96000001:0 >t.prv
    printf '%s\n' EVENT_TYPE '0 96000001 Roof' VALUES '4 DRAM' EVENT_TYPE '0 96000008 GFLOP/s' \
        'PRECISION 6' >t.pcf
    prvroof export --to chrome t.prv --events roofline
    [ "$(jq -c ".traceEvents | $slices" t.json)" = '[["DRAM",10,80]]' ]
    [ "$(jq -c '[.traceEvents[].args["GFLOP/s"] | values]' t.json)" = '[12.5,0.00025]' ]
}

@test "an export replaces a file only with --force, and never the trace" {
    cp "$DATA"/edit/two.* .
    echo mine >two.json
    run -1 prvroof export --to chrome two.prv
    [ "$(cat two.json)" = mine ]
    run -0 prvroof export --to chrome two.prv --force
    [ "$output" = two.json ]
    run -2 prvroof export --to chrome two.prv -o ""
    run -1 prvroof export --to chrome two.prv --force -o two.prv
    cmp two.prv "$DATA/edit/two.prv"
}

@test "otf2-print reads the trace's calls, states, readings and messages" {
    need_otf2
    prvroof export --to otf2 "$DATA/edit/two.prv" -o out
    otf2-print -Werror out/traces.otf2 >events.txt
    for count in ENTER:11 LEAVE:11 METRIC:7 MPI_SEND:1 MPI_RECV:1; do
        [ "$(grep -c "^${count%:*} " events.txt)" = "${count#*:}" ]
    done
    [ "$(awk '$2 == 1 && $1 != "METRIC" { printf "%s %s ", $1, $3 }' events.txt)" = \
        "ENTER 200 MPI_RECV 500 LEAVE 500 " ]
    grep -q '^MPI_SEND .* 300 .*Receiver: 1 ("receiver".*Tag: 7, Length: 64' events.txt
}

@test "an OTF2 archive is replaced only with --force, and other files never" {
    need_otf2
    prvroof export --to otf2 "$DATA/edit/two.prv" -o run.otf2
    run -1 prvroof export --to otf2 "$DATA/edit/two.prv" -o run.otf2
    prvroof export --to otf2 "$DATA/edit/two.prv" -o run.otf2 --force --threads 1.2
    [ ! -e run/0.evt ]
    touch run/notes.txt
    run -1 prvroof export --to otf2 "$DATA/edit/two.prv" -o run.otf2 --force
    otf2-print -Werror --silent run.otf2
}

@test "a failed write leaves no OTF2 archive, also beyond the library's buffer of 4 MB" {
    need_otf2
    for steps in 2000 40000; do
        "$BUILD_DIR/tests/tools/make-trace" t.prv --tasks 1 --steps $steps
        run -1 bash -c 'trap "" XFSZ; ulimit -f 100; prvroof export --to otf2 t.prv -o out'
        [[ $output == *"out/traces.otf2: cannot write"* ]]
        [ ! -e out ]
    done
}

@test "the locations of many threads all reach one OTF2 archive" {
    need_otf2
    "$BUILD_DIR/tests/tools/make-trace" t.prv --tasks 50 --threads 2 --steps 3
    prvroof export --to otf2 t.prv -o out
    [ "$(echo out/*)" = "out/traces out/traces.def out/traces.otf2" ]
    otf2-print -Werror out/traces.otf2 >events.txt
    [ "$(grep -c '^ENTER .*"Running"' events.txt)" = 300 ]
    [ "$(grep -c '^MPI_RECV ' events.txt)" = 150 ]
}
