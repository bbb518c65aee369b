#!/usr/bin/env bats
# A command replaces only a file that the user named, or its own unchanged result; never another kind.
load common

copy_paper_as() {
    for suffix in prv pcf row; do cp "$DATA/roofline/paper.$suffix" "$1.$suffix"; done
}

# refused WORDS COMMAND...: it fails with these words, and no file changes.
refused() {
    local before
    before=$(cksum ./*)
    run -1 "${@:2}"
    [[ $output == *"$1"* ]]
    [ "$(cksum ./*)" = "$before" ]
}

@test "a result does not replace a file of another kind" {
    copy_paper_as a
    copy_paper_as b
    gzip -c a.prv >packed.prv.gz
    cp "$SOURCE_DIR/cfgs/raw/gflops.cfg" .
    cp "$DATA/roofline/toy_roofline.csv" roofs.csv
    cp "$(type -P true)" program.csv
    echo 'int main(void) {}' >solver.c
    echo 'to do' >notes
    refused "a.prv: is a trace, and will not be replaced by an HTML page" prvroof pop --html a.prv b.prv
    refused "is a trace" prvroof report --svg packed.prv.gz b.prv
    refused "is a trace" prvroof export --to chrome --force -o a.prv b.prv
    refused "is part of a trace" prvroof report --bursts a.pcf b.prv
    refused "is a Paraver view" prvroof report --bursts gflops.cfg b.prv
    refused "is a file of roofs" prvroof report --bursts roofs.csv b.prv
    refused "is source code" prvroof report --svg new.svg --bursts solver.c b.prv
    refused "is binary data" prvroof paramedir b.prv gflops.cfg program.csv
    refused "is plain text" prvroof report --html notes b.prv
    echo 0 >times.txt
    refused "is source code" prvroof paramedir -tw times.txt b.prv -o solver.c
}

@test "a named result replaces one of its kind, even a changed one, and an empty file" {
    copy_paper_as a
    touch page
    echo damaged | tee plot.svg >bursts.csv
    for _ in 1 2; do
        prvroof report a.prv --html page --svg plot.svg --bursts bursts.csv
        run -1 grep damaged page plot.svg bursts.csv
        echo damaged | tee -a page plot.svg >>bursts.csv
    done
    copy_paper_as out
    prvroof label a.prv -o out.prv
    grep -q CARM out.pcf
}

@test "run.prv.gz does not take the .pcf of another run.prv, nor the other way round" {
    copy_paper_as a
    copy_paper_as run
    echo '0 77 Mine' >>run.pcf
    echo 0 >times.txt
    refused "would replace the .pcf and .row of run.prv;" prvroof label a.prv -o run.prv.gz
    refused "of run.prv;" prvroof paramedir -tw times.txt a.prv -o run.prv.gz
    gzip run.prv
    refused "of run.prv.gz;" prvroof label a.prv -o run.prv
}

@test "record takes no name that is in use, unless it was given, and no other trace's .pcf" {
    need_plain_build
    copy_paper_as false
    copy_paper_as run
    run -1 prvroof record --events none -- false
    cmp false.prv run.prv
    cmp false.pcf run.pcf
    [ -s false-2.prv ]
    refused "would replace the .pcf and .row of run.prv;" prvroof record -o run.prv.gz -- touch ran
    prvroof record --events none -o run.prv -- true
    run -1 cmp false.pcf run.pcf
}

@test "label's default name takes only its own unchanged result" {
    "$BUILD_DIR/tests/tools/make-trace" t.prv --steps 2000
    prvroof label t.prv --only-labels
    prvroof label t.prv
    grep -q '^1:' t.carm.prv
    # A change far from the start that keeps the size.
    sed -i '$s/^./#/' t.carm.prv
    refused "t.carm.prv: will not be replaced" prvroof label t.prv
    prvroof label t.prv -o t.carm.prv

    copy_paper_as a
    prvroof label a.prv
    echo '0 77 Mine' >>a.carm.pcf
    refused "a.carm.pcf: will not be replaced" prvroof label a.prv
}

@test "an edited view stays, and no date decides that" {
    copy_paper_as a
    prvroof label a.prv -o out.prv
    touch -r out.gbs.cfg date
    sed -i 's/window_width 900/window_width 901/' out.gbs.cfg
    touch -r date out.gbs.cfg
    touch -d 2001-01-01 out.gflops.cfg
    run -0 --separate-stderr prvroof label a.prv -o out.prv
    grep -q 'window_width 901' out.gbs.cfg
    # shellcheck disable=SC2154
    [ "$(grep -o '[^ ]*: kept' <<<"$stderr")" = "out.gbs.cfg: kept" ]
}

@test "two traces in one folder each keep their windows, and so does the user" {
    copy_paper_as a
    copy_paper_as b
    echo mine >carm_ai.csv
    for _ in 1 2; do
        prvroof label a.prv --csv
        run -0 prvroof label b.prv --csv
    done
    [[ $output == *./b.carm_gflops.csv* ]]
    [ "$(echo ./*carm_gflops.csv ./*carm_ai.csv)" = \
        "./b.carm_gflops.csv ./carm_gflops.csv ./a.carm_ai.csv ./b.carm_ai.csv ./carm_ai.csv" ]
    grep -q /a.prv: carm_gflops.csv
    grep -q /b.prv: b.carm_gflops.csv
    [ "$(cat carm_ai.csv)" = mine ]
}

@test "a trace's own events among the labels' types survive, or it is refused" {
    copy_paper_as a
    printf '\nEVENT_TYPE\n0 96000090 Phase\n' >>a.pcf
    echo 2:1:1:1:1:4000000000:96000090:5 >>a.prv
    prvroof label a.prv -o once.prv
    prvroof label once.prv -o twice.prv
    grep -q ':96000090:5$' twice.prv
    grep -q '96000090 Phase' twice.pcf

    echo 2:1:1:1:1:4000000000:96000008:5 >>a.prv
    refused "has its own events of type 96000008" prvroof label a.prv
}
