#!/usr/bin/env bats
# `prvroof paramedir` against the stored results of a real paramedir.
load common

CASES=$DATA/paramedir

gives_results() {
    "$CASES/run" "$@" >results.txt
    zcat "$CASES/results.txt.gz" | diff -U2 -F '^==>' - results.txt
}

@test "every function, statistic and tool gives the bytes that paramedir gives" {
    gives_results prvroof paramedir
}

@test "the cases name every function and statistic in the tables" {
    cd "$SOURCE_DIR/plugin/view"
    names=$(grep -hPo '^ +\{"\K[^"]+' {compose,derive,gather,reading,reading_messages,statistic}.c)
    [ "$(wc -l <<<"$names")" -gt 140 ]
    while read -r name; do
        grep -qP ": \\Q$name\\E( [@|;]|$)" "$CASES/views.txt" || { echo "no case: $name" && false; }
    done <<<"$names"
}

@test "the stored results are those of a real paramedir" {
    need_paraver
    gives_results "$PARAVER_HOME/bin/paramedir"
}
