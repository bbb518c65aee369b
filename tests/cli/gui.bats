#!/usr/bin/env bats
# The server and its console. tests/browser has the page.
load common

# start PROGRAM [ARGUMENT...]: serves TRACE or the example, and sets `server`, `address` and `port`.
start() {
    need_feature MICROHTTPD
    cp "$DATA"/annotated/{kernels.{prv,pcf},*_roofline.csv} .
    # A shell makes what it runs in the background ignore Ctrl-C.
    env --default-signal=INT -u DISPLAY -u WAYLAND_DISPLAY -u SSH_CONNECTION "$@" \
        "${TRACE:-kernels.prv}" >out 2>err 3>&- &
    server=$!
    eventually grep -q '^http.*/$' out
    address=$(grep '^http' out)
    port=${address#*127.0.0.1:}
    port=${port%%/*}
}

teardown() {
    [ -z "${server:-}" ] || kill "$server" 2>/dev/null || true
}

eventually() {
    for _ in $(seq 400); do
        "$@" && return
        sleep 0.05
    done
    false
}

status_of() {
    curl -s --noproxy '*' -o body -w '%{http_code}' "$@"
}

@test "gui prints one address, with a new token each time, and stops on Ctrl-C" {
    start prvroof gui
    [[ $(cat out) =~ ^http://127\.0\.0\.1:[0-9]+/[0-9a-f]{32}/$ ]]
    [ "$(status_of "$address")" = 200 ]
    cmp body "$SOURCE_DIR/plugin/web/page/index.html"
    first=$address first_port=$port
    kill -INT "$server"
    wait "$server" || [ $? = 130 ]
    rm out
    start prvroof gui --port "$first_port"
    [ "$port" = "$first_port" ]
    [ "$(status_of "$first")" = 403 ]
}

@test "gui listens on 127.0.0.1 only, and names a port that is taken" {
    start prvroof gui
    [ "$(awk -v port="$(printf ':%04X$' "$port")" '$2 ~ port && $4 == "0A" { print $2 }' \
        /proc/net/tcp*)" = "$(printf '0100007F:%04X' "$port")" ]
    run -1 prvroof gui kernels.prv --port "$port"
    [[ $output = *"cannot listen on port $port"* ]]
    run -2 prvroof gui kernels.prv --port 70000
}

@test "gui refuses a request without the token or with a foreign Host" {
    start prvroof gui
    for path in "" main.js api/setup "$(printf '%032d' 0)/api/setup"; do
        [ "$(status_of "http://127.0.0.1:$port/$path")" = 403 ]
    done
    [ "$(status_of -H "Host: example.org:$port" "${address}api/setup")" = 403 ]
    [ "$(status_of -H "Host: localhost:8080" -D headers "${address}api/setup")" = 200 ]
    grep -q "^Content-Security-Policy: default-src 'self';" headers
    grep -q '^Referrer-Policy: no-referrer' headers
}

@test "gui's numbers are those of report, with any number of workers" {
    for workers in 1 3; do
        rm -f out
        start prvroof gui -j $workers
        [ "$(status_of "${address}api/plot?begin=300ms&threads=1.1.2&isa=avx2")" = 200 ]
        mv body "plot$workers"
        kill "$server"
    done
    cmp plot1 plot3
    prvroof report kernels.prv --begin 300ms --threads 1.1.2 --isa avx2 --format json |
        jq '.total, .regions' >expected
    jq '.report | .total, (.regions | map(del(.key, .colour)))' plot1 | diff - expected
}

@test "filters over the stored bursts give the sums of report" {
    need_feature MICROHTTPD
    "$BUILD_DIR/tests/tools/make-trace" long.prv --tasks 3 --steps 12000
    TRACE=long.prv start prvroof gui
    for filter in begin=12345us 'begin=1ms&end=33333us&threads=1.2-3' 'min-duration=2us&end=40ms' \
        'by=thread&min-duration=1us'; do
        [ "$(status_of "${address}api/plot?$filter")" = 200 ]
        read -ra options <<<"--${filter//&/ --}"
        prvroof report long.prv "${options[@]}" --format json | jq '.total, .regions' >expected
        jq '.report | .total, (.regions | map(del(.key, .colour)))' body | diff - expected
    done
}

@test "workers that share one thread's bursts draw what one worker does" {
    need_feature MICROHTTPD
    "$BUILD_DIR/tests/tools/make-trace" long.prv --tasks 1 --steps 70000
    for workers in 1 3; do
        rm -f out
        TRACE=long.prv start prvroof gui -j $workers
        # All as a density, and a corner as points.
        for view in '' -1.48,-1.46,0.1,0.15; do
            [ "$(status_of "${address}api/plot?width=300&height=300&region=3&view=$view")" = 200 ]
            cat body >>"plots$workers"
        done
        kill "$server"
    done
    cmp plots1 plots3
    [ "$(jq -c '.cloud | [.shown.points + .outside.points, .selected.threads, .is_density]' \
        plots3 | xargs)" = "[70000,1,true] [70000,1,false]" ]
}

@test "gui keeps the token off the browser's command line, and does not pin the browser" {
    mkdir bin
    # shellcheck disable=SC2016 # for the script
    printf '#!/bin/sh\ngrep Cpus_allowed /proc/self/status >cpus\ncp -p "$1" page && echo "$*" >arguments\n' >bin/xdg-open
    chmod +x bin/xdg-open
    start PATH="$PWD/bin:$PATH" DISPLAY=:none OMP_PROC_BIND=true prvroof gui
    eventually test -s arguments
    [ "$(cat cpus)" = "$(grep Cpus_allowed /proc/self/status)" ]
    grep -qF "url=$address" page
    [ "$(stat -c %a page)" = 600 ]
    [ -f "$(cat arguments)" ]
    [ "$(status_of "$address")" = 200 ]
    eventually test ! -e "$(cat arguments)"

    kill "$server"
    rm out arguments
    start PATH="$PWD/bin:$PATH" DISPLAY=:none prvroof gui --no-browser
    [ "$(status_of "$address")" = 200 ]
    [ ! -e arguments ]
}

@test "gui prints the tunnel command over ssh" {
    start SSH_CONNECTION="192.0.2.1 50000 192.0.2.2 22" prvroof gui
    grep -qx "ssh -N -L $port:127.0.0.1:$port $(id -un)@$(uname -n)" err
}

@test "gui gives no address for a trace that it cannot show" {
    need_feature MICROHTTPD
    printf '#Paraver (01/01/2026 at 12:00):10_ns:1(1):1:1(1:1)\n1:1:1:1:1:0:ten:1\n' >t.prv
    run -1 --separate-stderr timeout 20 prvroof gui t.prv
    [ -z "$output" ]
    # shellcheck disable=SC2154 # run sets it
    [[ $stderr = *t.prv:2* ]]
}

@test "the paths for Paraver's console lead to the files, also through a link and .." {
    mkdir -p far/inner
    ln -s far/inner link
    cp "$DATA"/annotated/kernels.{prv,pcf} far
    PARAVER_LOADED=1 prvroof label link/../kernels.prv -o link/../l.prv | tr '\r' '\n' | grep ^/ >paths
    TRACE=link/../kernels.prv start prvroof gui
    [ "$(status_of -X POST "${address}api/send?window=carm_ai")" = 200 ]
    jq -r '.written[]' body >>paths
    grep ^/ out >>paths
    [ "$(grep -c carm_ai paths)" = 2 ]
    grep -q 'l\.prv$' paths
    xargs -d '\n' ls <paths
}

@test "Paraver_CARM.py gives its version, and refuses a bad duration" {
    need_feature MICROHTTPD
    run -0 Paraver_CARM.py --version
    [ "$output" = "Paraver_CARM version $(prvroof --version | cut -d ' ' -f 2)" ]
    run -2 Paraver_CARM.py --min_dur soon --csv "" t.prv
    [[ $output = *"--min_dur takes a number"* ]]
}

@test "Paraver_CARM.py ends Paraver's progress bar exactly once, before the address" {
    start PARAVER_LOADED=1 Paraver_CARM.py --csv ""
    tr '\r' '\n' <out | grep . >lines
    [ "$(grep -c '100\.0%' lines)" = 1 ]
    [ "$(tail -n 2 lines)" = "[##############################] 100.0%"$'\n'"$address" ]
    [ "$(grep -cvE '^\[[# ]{30}\] [0-9]+\.[0-9]%$' lines)" = 1 ]
}

@test "Paraver_CARM.py stops when Paraver's console has gone" {
    need_feature MICROHTTPD
    PARAVER_LOADED=1 timeout 20 Paraver_CARM.py --no-browser \
        "$DATA/annotated/kernels.prv" | grep -m 1 '^http'
    [ "${PIPESTATUS[*]}" = "0 0" ]
}
