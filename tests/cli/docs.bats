#!/usr/bin/env bats
# Runs what the README and the tutorial show. CI runs the README's ./bootstrap lines itself.
load common

# blocks LANGUAGE FILE: the text of the file's code blocks in that language.
blocks() {
    awk -v start="\`\`\`$1" '/^```/ { inside = $0 == start; next } inside' "$2"
}

@test "the README's commands work" {
    mkdir share && cp -rL "$SOURCE_DIR/share/examples" share && chmod -R u+w share
    ln -s "$BUILD_DIR" build
    blocks sh "$SOURCE_DIR/README.md" | grep '^build/' >commands
    [ -s commands ]
    bash -e commands
}

@test "the tutorial's commands work, and count what it says" {
    need_feature HWLOC && need_feature ZYDIS && need_feature DW && need_plain_build
    blocks c "$SOURCE_DIR/docs/tutorial.md" >sweep.c
    # One row of roofs is enough here, and much quicker.
    blocks sh "$SOURCE_DIR/docs/tutorial.md" |
        sed 's/roofs measure/& --isa scalar --precision dp --threads 1 --load-store 1:1/' >commands
    bash -e commands >results
    grep -Eq '^scale \(sweep.c:(8|9|10)\) .* 0\.1250 .* memory' results
    [ -s change.html ]
    [ -s rows.carm.distance.cfg ]
}

@test "every link in the manual leads to a file" {
    cd "$SOURCE_DIR"
    while IFS=: read -r page link; do
        link=${link#](}
        [ -e "$(dirname "$page")/${link%?}" ] || { echo "$page: $link" && false; }
    done < <(grep -oE '\]\([^)#:]+[)#]' README.md docs/*.md)
}

@test "the manual page and the completion know the commands' options" {
    grep -q 'only\\-labels' "$BUILD_DIR/prvroof.1"
    # shellcheck source=/dev/null
    source "$SOURCE_DIR/share/completions/prvroof"
    # shellcheck disable=SC2034 # the completion reads them
    COMP_WORDS=(prvroof report --base) COMP_CWORD=2
    _prvroof prvroof --base report
    [ "${COMPREPLY[*]}" = --baseline ]
}
