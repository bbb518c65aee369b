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
    [ "$(head -1 "$file" | cut -d, -f-21)" = "Name:,box,L1 Size:,32,L2 Size:,256,L3 Size:,4096,,L1,L1,L2,L2,L3,L3,DRAM,DRAM,FP,FP,FP FMA,FP_FMA" ]
    [[ $(head -1 "$file" | cut -d, -f22-) =~ ^CPU:,[^:]*,GHz:,[0-9.]+,Issue\ Width:,[0-9]+,Divisions/ns:,[0-9.]+$ ]]
    sed -n 2,3p "$file" | cmp - <(tail -n +2 first.csv)
    [ "$(tail -n +3 "$file" | cut -d, -f2-6 | xargs)" = "scalar,dp,1,2,1 scalar,dp,1,2,1 scalar,sp,1,2,1" ]
    awk -F, 'NR > 2 { if (NF != 21) exit 1; for (i = 10; i <= NF; i++) if ($i <= 0) exit 1 }' "$file"
    run -0 prvroof roofs show box
    [[ ${lines[1]} == "A core: "* ]]
}

@test "a trace that names its CPU takes the only roofs of that CPU" {
    local folder=$HOME/.local/share/prvroof/carm_results
    mkdir -p "$folder"
    add_machine() {
        sed "1s/\$/,CPU:,$2,GHz:,2.5,Issue Width:,6,Divisions\/ns:,0.5/" \
            "$DATA/roofline/toy_roofline.csv" >"$folder/$1_roofline.csv"
    }
    roofs() { prvroof report paper.prv --format json | jq -r .roofs.machine; }
    cp "$DATA"/roofline/paper.* .
    add_machine old 'Chip (family 1 model 1)'
    [ "$(roofs)" = null ]
    printf '\nEVENT_TYPE\n0 96100900 CPU\nVALUES\n1 Chip (family 1 model 2)\n' >>paper.pcf
    [ "$(roofs)" = null ]
    add_machine new 'Chip (family 1 model 2)'
    [ "$(roofs)" = new ]
    run -0 prvroof roofs show new
    [ "${lines[1]}" = "A core: 2.50 GHz, 6 instructions a cycle, a division every 5.0 cycles" ]
    add_machine twin 'Chip (family 1 model 2)'
    run -0 roofs
    [[ $output == *"choose with --roofs"*null ]]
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
    sed '1s/,CPU:,/&Another /' m.csv >other.csv
    run -1 measure -o other.csv
    [[ $output == *"another CPU"* ]]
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
