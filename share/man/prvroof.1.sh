#!/bin/sh
# prvroof.1.sh PROGRAM: writes the manual page. Commands and options come from the program's help.
set -eu
program=$1

verbatim() {
    echo .nf
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e 's/^/\\\&/'
    echo .fi
}

cat <<END
.TH PRVROOF 1 "" "$("$program" --version)"
.SH NAME
prvroof \\- the roofline of a whole Paraver trace
.SH SYNOPSIS
.B prvroof
.I COMMAND
.RI [ OPTION ...]
.RI [ ARGUMENT ...]
.br
.B mpirun \\-n
.I N
.B prvroof\\-mpi
.BR report | label | pop | paramedir " ..."
END
cat <<'END'
.SH DESCRIPTION
.B prvroof
puts every burst of a trace on the Cache-Aware Roofline Model, and says how far it is from the roof.
Results go to standard output, and messages to standard error.
An output file appears whole or not at all, and never replaces an input.
.SH COMMANDS
END
"$program" --help | awk '/^  [a-z]+  / { print $1 } /^  roofs / { print "roofs measure" }' |
    while read -r command; do
        echo ".SS $command"
        # shellcheck disable=SC2086 # a command may be two words
        "$program" $command --help 2>&1 | verbatim
    done
cat <<'END'
.SH ENVIRONMENT
.TP
.B PRVROOF_ROOFS
The roofs to use without
.BR \-\-roofs .
.TP
.B PRVROOF_OPTIONS
Options that choose roofs and widths, for the CARM functions in views.
.TP
.B PRVROOF_VECTOR
The reader's vector path: plain, neon, avx2 or avx512.
.TP
.B PARAVER_HOME
Where Paraver is installed.
.TP
.B TMPDIR
Where data beyond
.B \-\-memory
goes; the default is /var/tmp.
.SH FILES
.TP
.I ~/.local/share/prvroof/carm_results
The user's roofs.
.TP
.I ~/.local/share/prvroof/counters
The user's counter families.
.SH EXIT STATUS
0 for success, 1 for a failure, 2 for a wrong call.
.B record
gives the status of its program.
.SH SEE ALSO
The manual in
.IR share/doc/prvroof .
END
