#!/usr/bin/env bats
# prvroof paraver, and with PARAVER_HOME the module in a real paramedir.
load common

# fake PATH: a program that prints its name, its arguments and its settings.
fake() {
    mkdir -p "${1%/*}"
    cat >"$1" <<'END'
#!/bin/sh
printf '%s\n' "$0" "$*" "$LD_PRELOAD" "$PRVROOF_ROOFS" "$PRVROOF_OPTIONS" "$PRVROOF_JOBS" \
    "$(command -v prvroof)"
exit 7
END
    chmod +x "$1"
}

@test "Paraver is found in PARAVER_HOME, then on PATH, and is never our stand-in" {
    need_feature MODULE
    fake home/bin/wxparaver
    fake path/wxparaver
    fake path/paramedir
    PATH=$BUILD_DIR/libexec/prvroof:$PWD/path:$PATH
    PARAVER_HOME=$PWD/home run -7 prvroof paraver
    [ "${lines[0]}" = "$PWD/home/bin/wxparaver" ]
    PARAVER_HOME='' run -7 prvroof paraver
    [ "${lines[0]}" = "$PWD/path/wxparaver" ]
    PARAVER_HOME=$PWD/home run -7 prvroof paraver --headless
    [ "${lines[0]}" = "$PWD/path/paramedir" ]
    run -1 env PARAVER_HOME= PATH="$BUILD_DIR/libexec/prvroof" "$BUILD_DIR/prvroof" paraver --check
    [ "$output" = "prvroof: cannot find Paraver's paramedir: set PARAVER_HOME, or put it on PATH" ]
}

@test "Paraver gets the module, absolute roofs, our folder, and all that is not our option" {
    need_feature MODULE
    fake bin/paramedir
    cp "$DATA/roofline/toy_roofline.csv" .
    run -7 --keep-empty-lines env PARAVER_HOME="$PWD" PATH=/usr/bin:/bin \
        PRVROOF_OPTIONS='--width 8 --roofs absent' "$BUILD_DIR/prvroof" paraver -npr --headless \
        -tu run.prv --roofs toy_roofline.csv --many-files --isa avx2 -j $(($(nproc) + 1)) a.cfg -- --help
    [ "${lines[1]}" = "-npr -tu run.prv --many-files a.cfg --help" ]
    [[ ${lines[2]} == /*/libprvroof-paraver.so ]]
    [ "${lines[3]}" = "$PWD/toy_roofline.csv" ]
    [ "${lines[4]}" = "--width 8 --isa avx2" ]
    [ "${lines[5]}" = $(($(nproc) + 1)) ]
    [ "${lines[6]}" -ef "$BUILD_DIR/prvroof" ]
}

@test "bad roofs and wrong calls are refused before Paraver starts" {
    need_feature MODULE
    fake bin/wxparaver
    export PARAVER_HOME=$PWD
    echo nonsense >bad.csv
    run -1 prvroof paraver --roofs bad.csv
    [[ $output == "prvroof: "*bad.csv* ]]
    run -2 prvroof paraver --env --check
    run -2 prvroof paraver --check run.prv
    run -2 prvroof paraver --env --format csh
    run -2 prvroof paraver --format lua
}

@test "--env keeps what a shell has, and quotes for each language" {
    need_feature MODULE
    # shellcheck disable=SC2016 # an awkward name
    local name='a "$b" [c].csv'
    cp "$DATA/roofline/toy_roofline.csv" "$name"
    prvroof paraver --env --roofs "$name" >profile
    # shellcheck disable=SC2016 # for the inner shell
    run -0 sh -c 'LD_PRELOAD=x; PATH=/y; . ./profile; echo "$LD_PRELOAD|$PATH|$PRVROOF_ROOFS"'
    [[ $output == x:/*/libprvroof-paraver.so\|/*:/y\|"$PWD/$name" ]]
    run -0 prvroof paraver --env --format tcl --roofs "$name"
    [[ ${lines[0]} == 'append-path LD_PRELOAD "/'*'.so"' ]]
    [ "${lines[2]}" = "setenv PRVROOF_ROOFS \"$PWD/"'a \"\$'"b"'\" \[c].csv"' ]
    run -0 prvroof paraver --env --format lua --roofs "$name"
    [[ ${lines[1]} == 'prepend_path("PATH", "/'*'")' ]]
    [ "${lines[2]}" = "setenv(\"PRVROOF_ROOFS\", \"$PWD/"'a \"$'"b"'\" [c].csv")' ]
}

@test "cfgs/ holds the views that the table of metrics gives" {
    "$BUILD_DIR/tests/tools/write-cfgs" .
    diff -r raw "$SOURCE_DIR/cfgs/raw"
    diff -r labelled "$SOURCE_DIR/cfgs/labelled"
}

@test "the tables of a raw trace and of its labelled copy have the same numbers" {
    prvroof label "$DATA/roofline/paper.prv" -o labelled.prv
    for view in roof_by_thread roof_by_function distance_by_duration; do
        prvroof paramedir "$DATA/roofline/paper.prv" "$SOURCE_DIR/cfgs/raw/$view.cfg" raw
        prvroof paramedir labelled.prv "$SOURCE_DIR/cfgs/labelled/$view.cfg" labelled
        diff <(grep -v $'^\t' raw) <(grep -v $'^\t' labelled)
    done
    # Distances of 25/24 in the bursts of one second, and 2 in those of two.
    [ "$(grep '^THREAD 1.1.1' raw | tr '\t' '\n' | grep -v '^0.00$' | xargs)" = "THREAD 1.1.1 1.04 2.00" ]
}

@test "above the thread level, rates add up and distances do not" {
    for view in gflops distance; do
        sed 's/^window_level thread/window_level workload/' "$SOURCE_DIR/cfgs/raw/$view.cfg" >view.cfg
        prvroof paramedir "$DATA/roofline/paper.prv" view.cfg $view.csv
    done
    [ "$(cut -f4 gflops.csv | uniq | xargs)" = "1.50 0.50 16.00" ]
    [ "$(cut -f4 distance.csv | uniq | xargs)" = "2.08 2.00" ]
}

@test "a CPU has one interval a burst, as its thread has" {
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 5 --tasks 1
    sed 's/^window_level thread/window_level cpu/' "$SOURCE_DIR/cfgs/raw/gflops.cfg" >cpu.cfg
    prvroof paramedir t.prv "$SOURCE_DIR/cfgs/raw/gflops.cfg" thread.csv cpu.cfg cpu.csv
    grep -qv $'\t0.00$' thread.csv
    diff <(cut -f2- thread.csv | grep -v $'\t0.00$') <(cut -f2- cpu.csv | grep -v $'\t0.00$')
}

# same_as_ours TRACE [SED_SCRIPT]: all bundled views, edited so, in Paraver's engine and in ours.
same_as_ours() {
    local view name calls=()
    rm -rf views theirs ours
    mkdir views theirs ours
    for view in "$SOURCE_DIR"/cfgs/raw/*.cfg; do
        name=${view##*/}
        sed -e "${2:-}" "$view" >"views/$name"
        [ -z "${2:-}" ] || [ "$name" != roof.cfg ] || [ "$(cat "views/$name")" != "$(cat "$view")" ]
        calls+=("../views/$name" "${name%.cfg}.csv")
    done
    (cd theirs && prvroof paraver --headless "$1" "${calls[@]}" >/dev/null)
    (cd ours && prvroof paramedir "$1" "${calls[@]}" >/dev/null)
    # Up to 4.11.1, paramedir names a thread "1" and not "1.1.1".
    grep -q '^1\.' theirs/gflops.csv || sed -i 's/^[^\t]*\t//' {theirs,ours}/*.csv
    diff -r theirs ours | head -20 | cut -c-200 | { ! grep ''; }
    grep -qv $'\t0.00$' theirs/gflops.csv
}

ZOOM='s/^window_begin_time_relative.*/window_begin_time_relative 0.31/
s/^window_end_time_relative.*/window_end_time_relative 0.64/
s/AnalysisLimits: Alltrace/AnalysisLimits: Allwindow/'

# filter TYPE: a sed script that gives the CARM windows an event filter.
filter() {
    printf '/thread, CARM/ { s/evt_type, All/evt_type, =/; s/$/\\n%s/ }' \
        "window_filter_module evt_type 1 $1"
}

# each_way TRACE COUNTER
each_way() {
    same_as_ours "$1"
    same_as_ours "$1" "$ZOOM"
    same_as_ours "$1" 's/^window_level thread/window_level task/'
    same_as_ours "$1" 's/^window_level thread/window_level cpu/'
    same_as_ours "$1" 's/^window_level thread/window_level node/'
    same_as_ours "$1" 's/^window_level thread/window_level workload/'
    same_as_ours "$1" "$(filter "$2")"
    same_as_ours "$1" "$(filter 60000019)"
    same_as_ours "$1" "$(filter 60000019);$ZOOM"
}

@test "--check passes the real Paraver" {
    need_feature MODULE && need_paraver
    run -0 prvroof paraver --check
}

@test "real paramedir: the example's views equal ours, zoomed, at each level and filtered" {
    need_feature MODULE && need_paraver
    each_way "$DATA/annotated/kernels.prv" 96100013
}

@test "real paramedir: an MPI trace's views equal ours, from .prv.gz" {
    need_feature MODULE && need_paraver
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 30 --tasks 3
    gzip t.prv
    export PRVROOF_ROOFS=$DATA/roofline
    each_way "$PWD/t.prv.gz" "$(awk '/ALL_LOADS/ { print $2; exit }' t.pcf)"
}

@test "real paramedir: views equal ours where counter sets change" {
    need_feature MODULE && need_paraver
    PRVROOF_ROOFS=$DATA/roofline each_way "$DATA/paraver/sets.prv" 44000003
}

@test "real paramedir: views equal ours on a real trace with several counter sets" {
    need_feature MODULE && need_paraver && need_shared
    cp "$SHARED"/data/traces/btB-sampled-flops.* "$SHARED"/data/roofs/* .
    same_as_ours "$PWD/btB-sampled-flops.prv" "$(filter 60000019)"
}

@test "real paramedir: each burst has the values of report --bursts" {
    need_feature MODULE && need_paraver
    local trace=$SOURCE_DIR/share/examples/kernels.prv
    prvroof report "$trace" --bursts bursts.csv
    prvroof paraver --headless -tu "$trace" "$SOURCE_DIR/cfgs/raw/distance.cfg" distance.csv
    # Region names may hold commas.
    sed 's/"[^"]*"/name/' bursts.csv |
        awk -F, 'NR > 1 && $10 != "" { printf "%s\t%s\t%.2f\n", $2, $3, $10 }' |
        diff - <(grep -v $'\t0.00$' distance.csv | cut -f2-)
    [ "$(wc -l <distance.csv)" -gt 100 ]
}
