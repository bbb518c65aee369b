#!/bin/sh
# Writes each file as a C initialiser: {"NAME", "BYTES"},
set -eu
for file; do
    printf '{"%s",\n' "${file##*/}"
    od -An -v -to1 "$file" | sed 's/ *$//; s/  */\\/g; s/.*/"&"/'
    echo '},'
done
