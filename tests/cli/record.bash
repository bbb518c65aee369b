# For the tests of record and calls, which compile the programs that they record.

# build NAME [PACKAGE|-FLAG]...: compiles tests/data/record/NAME.c into ./NAME.
build() {
    local name=$1 flags=() word
    shift
    for word; do
        [[ $word == -* ]] || word=$(pkg-config --cflags --libs "$word") || skip "$* is not installed"
        read -r -a words <<<"$word"
        flags+=("${words[@]}")
    done
    cc -g -O1 -pthread -I"$SOURCE_DIR/plugin/record" "$DATA/record/$name.c" -o "$name" \
        "${flags[@]}" -ldl -lm
}

# Without the counters that some machines have, so that all machines give the same traces.
record() {
    prvroof record --events none "$@"
}

need_wrappers() {
    need_plain_build
    [[ $(uname -m) =~ x86_64|aarch64 ]] || skip "library calls are not wrapped on this CPU"
}

need_task_clock() {
    need_feature PAPI
    prvroof record -o clock.prv --events perf::TASK-CLOCK true || skip "the kernel counts nothing"
}

# sum_type TRACE TYPE: the sum of an event type's values.
sum_type() {
    awk -F: -v type="$2" '$1 == 2 { for (i = 7; i < NF; i += 2) if ($i == type) sum += $(i + 1) }
        END { printf "%.0f\n", sum }' "$1"
}

# region_flops TRACE NAME
region_flops() {
    prvroof report "$1" --format json | jq --arg name "$2" '.regions[] | select(.name == $name).flops'
}
