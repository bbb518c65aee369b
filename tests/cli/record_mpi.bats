load common
load record

# use_mpi [PROGRAM [FLAG]]: compiles it, by default ranks.
use_mpi() {
    need_feature MPI && need_wrappers
    command -v mpicc >/dev/null || skip "there is no mpicc"
    mpicc -pthread "${@:2}" "$DATA/record/${1:-ranks}.c" -o "${1:-ranks}"
    export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader \
        OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_rmaps_base_oversubscribe=1
}

# Each as sender>receiver:tag:bytes.
messages() {
    awk -F: '$1 == 3 { print $4 ">" $10 ":" $15 ":" $14 }' t.prv | LC_ALL=C sort | xargs
}

check_ranks() {
    [ "$(messages)" = \
        "1>2:1:4 1>2:2:8 1>2:3:12 1>2:4:16 1>2:4:20 1>2:6:24 1>2:6:24 2>1:2:8 2>1:7:28" ]
    # The first Isend meets the first Irecv, which ends last.
    awk -F: '$1 == 3 && $15 == 4 { end[$14] = $13 } END { exit !(end[16] > end[20]) }' t.prv
    [ "$(grep '^c:' t.prv | xargs)" = "c:1:1:2:1:2 c:1:2:2:2:1" ]
    grep -q '^2:2:1:2:1:[0-9]*:50000002:7:50100001:40:50100002:0:50100004:2:50100003:1$' t.prv
    grep -q '^2:1:1:1:1:[0-9]*:50000002:13:50100001:12:50100002:24:50100004:1:50100003:1$' t.prv
    [ "$(grep -c '^1:.*:13$' t.prv)" = 6 ]
    [ ! -e t.recording ]
}

@test "MPI's messages, collectives and communicators are recorded around mpirun" {
    use_mpi
    run -0 --separate-stderr record -o t.prv mpirun -n 2 ./ranks
    [ "$output" = 41 ]
    check_ranks
}

@test "under mpirun, the ranks make one trace" {
    use_mpi
    run -0 mpirun -n 2 prvroof record --events none -o t.prv ./ranks
    [ "$(grep -c 'wrote t.prv' <<<"$output")" = 1 ]
    check_ranks
}

@test "a rank that is started without mpirun is the trace's only task" {
    use_mpi hybrid -fopenmp
    run -1 record -o t.prv --sample 1ms ./hybrid # its sum needs two ranks
    grep -q ':1:1(2:1),1$' t.prv
}

@test "a hybrid program has its ranks and their threads under both forms of launch" {
    use_mpi hybrid -fopenmp
    record -o around.prv mpirun -n 2 ./hybrid
    mpirun -n 2 prvroof record --events none -o under.prv ./hybrid
    for trace in around.prv under.prv; do
        grep -q ':1:2(2:1,2:1),1$' $trace
        [ "$(grep -c ':60000018:1:' $trace) $(grep -c ':50000002:10:' $trace)" = "12 6" ]
        prvroof pop $trace >table
        grep 'OpenMP region efficiency' table && grep 'MPI' table
    done
}

@test "Paraver reads a recording of several MPI jobs and other programs" {
    need_paraver && need_shared && use_mpi
    build regions
    record -o t.prv sh -c './regions nest && mpirun -n 2 ./ranks && mpirun -n 2 ./ranks'
    run -0 "$PARAVER_HOME/bin/paramedir" t.prv "$SHARED/data/cfgs/paraver/mpi/analysis/connectivity.cfg" t.csv
    [ "$output" = "t.csv file written." ] || [ -z "$output" ]
    grep -q $'^ranks 2.1.1\t0.00\t0.00\t0.00\t7.00' t.csv
}

# record_edge NAME [RANKS]
record_edge() {
    use_mpi rank_edges
    record -o t.prv mpirun -n "${2:-2}" ./rank_edges "$1" 2>notes
    [[ $(<notes) != *"no recorded partner"* ]]
}

@test "a message that is cut short has its line" {
    record_edge truncate
    [ "$(messages)" = "1>2:1:12 1>2:1:16 1>2:1:20 1>2:1:24 1>2:1:8" ]
}

@test "communicators with the same members keep their messages apart" {
    record_edge twins
    [ "$(awk -F: '$1 == 3 { print $13, $15 ":" $14 }' t.prv | sort -n | cut -d' ' -f2 | xargs)" = \
        "1:8 1:4 2:8 2:4 3:8 3:4" ]
}

@test "an intercommunicator has the members of both sides" {
    record_edge twins
    number=$(sed -n 's/.*:50000002:7:50100001:20:50100002:0:50100004:\([0-9]*\):.*/\1/p' t.prv)
    grep -Eq "^c:1:$number:2:(1:2|2:1)$" t.prv
}

# Each as task:call:sent:received.
collectives() {
    awk -F: '$7 == 50000002 && $8 { print $4 ":" $8 ":" $10 ":" $12 }' t.prv | LC_ALL=C sort | xargs
}

@test "a rank that gathers in place still sends its block" {
    record_edge in-place
    [ "$(collectives)" = "1:17:12:24 1:18:4:20 2:17:12:24 2:18:16:20" ]
}

@test "threads that reuse each other's requests lose no message" {
    export OMPI_MCA_hwloc_base_binding_policy=none
    record_edge threads 1
    [ "$(grep -c '^3:' t.prv)" = 80000 ]
}

@test "the calls with large counts are recorded" {
    grep -q '^MPI_LARGE_COUNTS = yes' "$BUILD_DIR/Makefile" || skip "this MPI has none"
    record_edge large
    [ "$(messages)" = "1>2:1:12" ]
    [ "$(collectives)" = "1:14:4:12 1:7:5368709120:0 2:14:8:0 2:7:5368709120:0" ]
}

@test "the counts before a test that succeeds are not the test's" {
    use_mpi rank_edges && need_task_clock
    prvroof record -o t.prv --events perf::TASK-CLOCK --sample 0 mpirun -n 1 ./rank_edges poll
    awk -F: '/:50000001:39$/ && $7 == 42001000 && $8 > 4e7 { found = 1 } END { exit !found }' t.prv
}

@test "a spin on a test is time in MPI, and work between tests is not" {
    use_mpi rank_edges
    for count in off auto; do
        prvroof record -o t.prv --count $count mpirun -n 2 ./rank_edges spin
        [ "$(messages)" = "1>2:0:4 1>2:0:4" ]
        near "$(prvroof profile t.prv --by mpi --threads 1.2.1 --format json |
            jq '.regions[] | select(.name == "MPI_Test") | .inclusive_s')" 0.27 0.2
    done
}

@test "a spin that is given up ends before the work that follows" {
    use_mpi rank_edges
    prvroof record -o t.prv mpirun -n 1 ./rank_edges vain
    prvroof profile t.prv --by mpi --format json |
        jq -e 'INDEX(.regions[]; .name) | .MPI_Iprobe.calls > 500 and .["(outside)"].exclusive_s > 0.19'
}

@test "with counters, what only starts the ranks is left out" {
    use_mpi && need_task_clock
    prvroof record -o t.prv --events perf::TASK-CLOCK mpirun -n 2 sh -c './ranks; exit'
    [ "$(sed -n 's/ [0-9.]*$//p' t.row | grep -v LEVEL | sort -u)" = ranks ]
}
