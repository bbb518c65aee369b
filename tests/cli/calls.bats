load common
load record

# dgeqrf makes two dgemm calls. dgetrf2 calls itself. The last dgemm never returns.
write_trace() {
    cat >t.prv <<'END'
#Paraver (01/01/2026 at 00:00):10000_ns:1(1):1:1(1:1),0
2:1:1:1:1:0:40000001:1
2:1:1:1:1:100:96100002:1
2:1:1:1:1:200:96100002:2
2:1:1:1:1:600:96100002:0
2:1:1:1:1:700:96100002:2
2:1:1:1:1:1100:96100002:0
2:1:1:1:1:1100:96100002:0
2:1:1:1:1:2000:96100002:3
2:1:1:1:1:2050:96100002:2
2:1:1:1:1:2250:96100003:2:96100002:0
2:1:1:1:1:2300:96100002:0
2:1:1:1:1:3000:96100002:4
2:1:1:1:1:3100:96100002:4
2:1:1:1:1:3200:96100002:0
2:1:1:1:1:3500:96100002:0
2:1:1:1:1:9000:96100002:2
2:1:1:1:1:9001:96100004:1:96100002:0
2:1:1:1:1:10000:40000001:0
END
    cat >t.pcf <<'END'
EVENT_TYPE
0 96100002 Library call with arguments
VALUES
1 dgeqrf m=9 n=9 [library=LAPACK level=- precision=d stem=geqrf]
2 dgemm transa=N transb=T m=10 n=20 k=40 [library=BLAS level=3 precision=d stem=gemm flops=16000 bytes=160]
3 cblas_dgemm transa=T transb=N m=20 n=10 k=40 [library=CBLAS level=3 precision=d stem=gemm flops=16000 bytes=160]
4 dgetrf2 <b>=1 [library=LAPACK level=- precision=d stem=getrf2]
END
    cat >m.csv <<'END'
Name:,m,L1 Size:,32,L2 Size:,1024,L3 Size:,32768,,L1,L1,L2,L2,L3,L3,DRAM,DRAM,FP,FP,FP FMA,FP_FMA
Date,ISA,Precision,Threads,Loads,Stores,Interleaved,DRAM Bytes,FP Inst.,GB/s,I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,GB/s,I/Cycle,Gflop/s,I/Cycle,Gflop/s,I/Cycle
2026-01-01,avx2,dp,1,2,1,No,1,add,400,1,200,1,100,1,20,1,40,1,80,1
2026-01-01,avx2,dp,2,2,1,No,1,add,800,1,400,1,200,1,40,1,60,1,120,1
END
}

# cells TRACE FILTER: the values that a jq filter picks, on one line.
cells() {
    prvroof calls "$1" --format json "${@:3}" | jq -r "[$2] | map(tostring) | join(\" \")"
}

ns='* 1e9 | round'

@test "time is inclusive, from the user's code, and of the routine itself" {
    write_trace
    row=".calls, (.time_s $ns), .user_calls, (.user_time_s $ns), (.self_time_s $ns)"
    [ "$(cells t.prv ".routines[] | select(.routine == \"dgemm\") | $row")" = "4 1001 1 1 1001" ]
    [ "$(cells t.prv ".routines[] | select(.routine == \"dgetrf2\") | $row")" = "2 500 1 500 500" ]
    [ "$(cells t.prv ".libraries[] | select(.library == \"LAPACK\") | $row")" = "3 1500 2 1500 700" ]
}

@test "a BLAS call within a CBLAS call counts once by level and by transposes" {
    write_trace
    [ "$(cells t.prv ".blas[] | .level, .precision, .calls, (.time_s $ns)")" = "3 double 4 1101" ]
    [ "$(cells t.prv '.transposes[] | .routine, .transposes, .calls')" = "dgemm NT 3 dgemm TN 1" ]
    [ "$(cells t.prv '.gemm[0] | .m, .n, .k')" = "8..15 16..31 32..63" ]
}

@test "a shape is judged by the calls that returned, against the roofs of its threads" {
    write_trace
    row='.shapes[] | select(.routine == "dgemm") | .threads, .gflops, .roof, .distance'
    [ "$(cells t.prv "$row" --roofs m.csv)" = "1 40 FP peak 2 2 80 FP peak 1.5" ]
    [ "$(cells t.prv "$row")" = "1 40 null null 2 80 null null" ]
}

@test "several traces are summed by their labels, whatever the values" {
    write_trace
    sed 's/:96100002:2$/:96100002:9/' t.prv >u.prv
    sed 's/^2 /9 /' t.pcf >u.pcf
    [ "$(cells t.prv '.shapes[] | select(.routine == "dgemm") | .calls' u.prv)" = "6 2" ]
}

@test "text, CSV and HTML show the tables, and labels stay text" {
    write_trace
    run -0 prvroof calls t.prv --html t.html
    [[ $output == *"1 never returned"*Libraries*Routines*"GEMM by size"*"Sets of arguments"* ]]
    [[ $output != *FFTW* ]]
    [ "$(grep -c '<svg' t.html)" = 3 ]
    [[ $(grep -m 1 '<h[23]' t.html) = *'is the longest routine</h3>' ]]
    grep -q 'm from 8, k from 32: 3 calls, 801 ns' t.html
    run -1 grep '<b>' t.html
    sed -n '/<svg/,/<\/svg>/p' t.html | sed '1i<all>' | sed '$a</all>' | xmllint --noout -
    [ "$(prvroof calls t.prv --format csv --table transposes | cut -d, -f1-3 | xargs)" = \
        "routine,transposes,calls dgemm,NT,3 dgemm,TN,1" ]
}

@test "a trace without calls or labels, and a wrong table, are refused" {
    write_trace
    run -2 prvroof calls t.prv --table none
    [[ $output == *"--table takes libraries, routines"* ]]
    run -1 prvroof calls "$DATA/annotated/kernels.prv"
    [[ $output == *"has no BLAS, LAPACK or FFTW call"* ]]
    rm t.pcf
    run -1 prvroof calls t.prv
    [[ $output == *"no label for value 1"* ]]
}

@test "a program of known calls gives its own results, and those calls" {
    need_wrappers
    build known_calls lapack blas fftw3
    run -3 ./known_calls
    plain=$output
    run -3 --separate-stderr record -o t.prv ./known_calls
    [ "$output" = "$plain" ]
    prvroof calls t.prv --format json | jq -r '.shapes[] | select(.user_calls > 0)
        | "\(.user_calls) \(.routine) \(.arguments): \(.flops_per_call)"' | LC_ALL=C sort >found
    diff - found <<'END'
1 cblas_daxpy n=1000 alpha=0 incx=1 incy=1: null
1 cblas_daxpy n=1000 incx=1 incy=1: 2000
1 cblas_idamax n=40 incx=1: 0
1 cblas_saxpy n=3 incx=1 incy=1: 6
1 cdotu n=3 incx=1 incy=1: 24
1 dfftw_execute plan=fftw_plan_dft_1d n=1024 sign=-1 flags=64: 51200
1 dgeqrf m=40 n=30 lda=40 lwork=-1: null
1 dgeqrf m=40 n=30 lda=40 lwork=1600: 54000
1 dgetrf m=30 n=30 lda=40: 18000
1 dlange norm=F m=40 n=40 lda=40: null
1 fftw_execute_dft_r2c plan=fftw_plan_many_dft_r2c rank=2 n=4x8 howmany=3 istride=1 idist=32 ostride=1 odist=20 flags=64: 1200
1 fftw_plan_dft_1d n=1024 sign=-1 flags=64: null
1 fftw_plan_many_dft_r2c rank=2 n=4x8 howmany=3 istride=1 idist=32 ostride=1 odist=20 flags=64: null
1 sdot n=3 incx=1 incy=1: 6
1 zdotc n=3 incx=1 incy=0: 24
2 fftw_destroy_plan : null
3 cblas_dgemm layout=R transa=T transb=N m=4 n=5 k=6 lda=40 ldb=40 ldc=40: 240
4 fftw_execute plan=fftw_plan_dft_1d n=1024 sign=-1 flags=64: 51200
7 dgemm transa=N transb=T m=10 n=20 k=30 lda=40 ldb=40 ldc=40: 12000
END
    [ "$(cells t.prv '.plans | sort_by(.plan)[] | .plans, .executions')" = "1 5 1 1" ]
    [ "$(region_flops t.prv fftw_execute)" = 204800 ]
}

@test "modules that each bring a BLAS reach their own, with 32 or 64-bit integers" {
    need_wrappers
    source=$DATA/record/plugin.c
    module() {
        cc -shared -fPIC "${@:3}" -DIS_BLAS "$source" -o "lib$1.so"
        cc -shared -fPIC "${@:3}" -DLENGTH="$2" "$source" "$PWD/lib$1.so" -o "$1.so"
    }
    module blas 7 -DINTEGER=int32_t
    module blas64 5000000000 -DINTEGER=int64_t
    module suffixed 6000000000 -DINTEGER=int64_t -Ddasum_=dasum_64_
    build plugin
    [ "$(record ./plugin ./blas.so ./blas64.so ./suffixed.so | xargs)" = "7 5000000000 6000000000" ]
    [ "$(cells plugin.prv '[.shapes[].flops_per_call] | sort[]')" = "7 5000000000 6000000000" ]
}

@test "each call has the threads that OpenBLAS and FFTW really used" {
    need_wrappers
    [ "$(nproc)" -ge 2 ] || skip "there is one CPU"
    build threaded openblas -lfftw3_threads fftw3
    OPENBLAS_NUM_THREADS=2 record ./threaded
    row='.shapes | sort_by(.flops_per_call)[] | select(.flops_per_call and .user_calls > 0)'
    [ "$(cells threaded.prv "$row | .routine, .threads")" = \
        "cblas_dgemm 1 fftw_execute 2 cblas_dgemm 2" ]
}

@test "--backtrace names the line that made a call" {
    need_wrappers && need_feature DW
    build known_calls lapack blas fftw3
    run -3 record --backtrace -o t.prv ./known_calls
    line=$(grep -n 'dgemm_("n"' "$DATA/record/known_calls.c" | cut -d: -f1)
    value=$(sed -n "s/^\([0-9]*\)    $line (known_calls.c) .known_calls.\$/\1/p" t.pcf)
    [ "$(grep -c ":96100201:$value:" t.prv)" = 7 ]
}

@test "every routine of the installed headers is wrapped" {
    need_wrappers
    printf '#include <%s>\n' lapack.h cblas.h fftw3.h | cc -E -P - >headers || skip "a header is absent"
    grep -oE '\b([a-z][a-z0-9_]+_|cblas_[a-z0-9_]+|fftwf?_[a-z0-9_]+) *\(([^)]|$)' headers |
        sed 's/ *(.*//' | grep -vE '^(lsame_|cblas_xerbla)$' | LC_ALL=C sort -u >declared
    [ "$(wc -l <declared)" -gt 1500 ]
    nm -D --defined-only "$BUILD_DIR/.libs/libprvroof-record.so" | cut -d' ' -f3 | LC_ALL=C sort >wrapped
    run -0 env LC_ALL=C comm -23 declared wrapped
    [ -z "$output" ]
}
