#!/usr/bin/env bats
load common

@test "every command has help with an example" {
    commands=$(prvroof --help | awk '/^  [a-z]+  / { print $1 }')
    [ "$(wc -w <<<"$commands")" = 14 ]
    for command in $commands; do
        prvroof "$command" --help | grep -A1 -i '^Example' | grep -q "$command"
    done
}

@test "a wrong call exits 2, and a mistyped command is corrected" {
    run -2 prvroof reprot
    [[ $output == *"did you mean 'report'?"* ]]
    run -2 prvroof report
    run -2 prvroof report a.prv b.prv
    run -2 prvroof report "$DATA/roofline/paper.prv" --begin 5
    [[ $output == *"--begin: '5' is not a time"* ]]
    run -1 prvroof report absent.prv
}

@test "a result that cannot be written is a failure" {
    run -1 bash -c "prvroof report '$DATA/roofline/paper.prv' >/dev/full"
}
