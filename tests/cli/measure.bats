#!/usr/bin/env bats
load common

measure() {
    need_feature HWLOC
    prvroof roofs measure --isa scalar --precision dp --load-store 2:1 --threads 1 --rounds 1 \
        --caches 32K,256K,4M "$@"
}

@test "roofs go to the user's data folder, are added to, and are found by name" {
    need_feature HWLOC
    measure --name box
    local file=$HOME/.local/share/prvroof/carm_results/box_roofline.csv
    cp "$file" first.csv
    measure --name box --precision sp,dp
    [ "$(head -1 "$file")" = "Name:,box,L1 Size:,32,L2 Size:,256,L3 Size:,4096,,L1,L1,L2,L2,L3,L3,DRAM,DRAM,FP,FP,FP FMA,FP_FMA" ]
    head -3 "$file" | cmp - first.csv
    [ "$(tail -n +3 "$file" | cut -d, -f2-6 | xargs)" = "scalar,dp,1,2,1 scalar,dp,1,2,1 scalar,sp,1,2,1" ]
    awk -F, 'NR > 2 { if (NF != 21) exit 1; for (i = 10; i <= NF; i++) if ($i <= 0) exit 1 }' "$file"
    run -0 prvroof roofs show box
}

@test "a machine without L3 gets 0 for it" {
    need_feature HWLOC
    run -0 --separate-stderr measure --caches 32K,256K -o -
    [ "$(cut -d, -f14 <<<"${lines[2]}")" = 0.0000 ]
}

@test "rows follow a file's BOM and CRLF" {
    measure -o m.csv
    sed -i '1s/^/\xef\xbb\xbf/; s/$/\r/' m.csv
    measure -o m.csv
    [ "$(grep -c $'\r$' m.csv)" = 4 ]
}

@test "another machine's file, or one in another form, is left as it was" {
    measure -o m.csv
    tr , ';' <m.csv >sheet.csv
    cat m.csv sheet.csv >before
    run -1 measure -o m.csv --caches 48K,2M
    [[ $output == *"m.csv:1: "*"other cache sizes"* ]]
    run -1 measure -o sheet.csv
    [[ $output == *"with commas"* ]]
    cat m.csv sheet.csv | cmp - before
}

@test "what this machine cannot measure is a wrong call that lists what it can" {
    need_feature HWLOC
    run -2 measure --isa altivec
    [[ $output == *"choose from scalar, "* ]]
    run -2 measure --load-store 5:1
    run -2 measure --threads 100000
    run -2 measure --name ../up
    [ ! -e "$HOME/.local" ]
}
