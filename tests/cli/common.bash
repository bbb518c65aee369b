# Loaded by every .bats file. Each test runs in an empty folder, with an empty home.
bats_require_minimum_version 1.5.0

SOURCE_DIR=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
export SOURCE_DIR BUILD_DIR=${BUILD_DIR:-$SOURCE_DIR/build}
export DATA=$SOURCE_DIR/tests/data SHARED=$SOURCE_DIR/../shared

setup() {
    mkdir "$BATS_TEST_TMPDIR/work" "$BATS_TEST_TMPDIR/home"
    cd "$BATS_TEST_TMPDIR/work" || return
    export HOME=$BATS_TEST_TMPDIR/home PATH=$BUILD_DIR:$PATH
    unset XDG_DATA_HOME PRVROOF_ROOFS PARAVER_LOADED
}

# The sources are read-only under `make distcheck`; their copies should not be.
cp() {
    command cp "$@" && chmod -R u+w "${@: -1}"
}

need_shared() {
    [ -d "$SHARED/data" ] || skip "../shared is absent"
}

need_paraver() {
    [ -x "${PARAVER_HOME:-}/bin/paramedir" ] || skip "PARAVER_HOME is not set"
}

# A sanitized library cannot be preloaded into other programs, nor run under a limit on addresses.
need_plain_build() {
    ! grep -q '^CFLAGS = .*-fsanitize' "$BUILD_DIR/Makefile" || skip "not under the sanitizers"
}

# need_feature NAME: skips the test unless configure defined HAVE_NAME.
need_feature() {
    grep -q "^#define HAVE_$1 1" "$BUILD_DIR/config.h" || skip "built without $1"
}

# near ACTUAL EXPECTED TOLERANCE
near() {
    awk -v a="$1" -v e="$2" -v t="$3" \
        'BEGIN { exit !(a ~ /^-?[0-9]/ && a - e <= t && e - a <= t) }' ||
        { echo "$1 is not within $3 of $2" && false; }
}
