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

@test "help that cannot be written is a failure" {
    run -1 bash -c 'prvroof report --help >/dev/full'
    [[ $output == *"standard output: cannot write"* ]]
}

@test "a signal leaves no temporary file where files cannot be without a name" {
    strace -o /dev/null true || skip "strace is absent or not allowed"
    # Without /proc a file needs a name, and nobody reads the plot, so the command waits.
    mkfifo plot
    strace -D -o /dev/null -P /proc/self/fd -e 'inject=?access,?faccessat:error=ENOENT' \
        prvroof report "$DATA/roofline/paper.prv" --bursts b.csv --svg plot 3>&- &
    for _ in {1..600}; do
        named=$(find . -name 'b.csv.*.part')
        [ -z "$named" ] || break
        sleep 0.05
    done
    kill $!
    wait $! || [ $? = 143 ]
    [ -n "$named" ]
    [ "$(ls)" = plot ]
}
