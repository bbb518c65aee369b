TESTS =
TEST_EXTENSIONS = .bats
tap_driver = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
LOG_DRIVER = $(tap_driver)
LOG_COMPILER = $(srcdir)/tests/unit/run-tap
BATS_LOG_DRIVER = $(tap_driver)
BATS_LOG_COMPILER = bats --tap --print-output-on-failure
AM_TESTS_ENVIRONMENT = export BUILD_DIR='$(abs_builddir)';
EXTRA_DIST += $(cli_tests) tests/cli/common.bash tests/unit/run-tap tests/data

if HAVE_CRITERION
check_PROGRAMS += tests/unit/unit
tests_unit_unit_SOURCES = $(unit_tests) \
	tests/unit/fixture.c tests/unit/fixture.h \
	tests/unit/small_run.c tests/unit/small_run.h
tests_unit_unit_LDADD = libtools.la $(tool_libs) $(unit_libs) $(CRITERION_LIBS)
TESTS += tests/unit/unit

check-unit: $(BUILT_SOURCES) data/stamp
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS TESTS=tests/unit/unit

endif

if HAVE_BATS
TESTS += $(cli_tests)

# A sanitized library cannot be preloaded, nor run under a limit on addresses; MPI leaks; and roofs
# and conformance would only take long.
plain_tests = record% counting% module.bats paraver.bats limits.bats mpi.bats measure.bats conformance.bats
check-sanitized: all
	$(MAKE) $(AM_MAKEFLAGS) $(check_PROGRAMS)
	$(MAKE) $(AM_MAKEFLAGS) check-TESTS \
		TESTS='$(filter-out $(addprefix tests/cli/,$(plain_tests)),$(TESTS))'
endif

check_PROGRAMS += tests/tools/make-trace
tests_tools_make_trace_LDADD = libengine.la

EXTRA_DIST += tests/fuzz tests/tools/index-paths.c tests/bench/run tests/bench/shapes
EXTRA_DIST += tests/bench/serial
EXTRA_PROGRAMS = prvroof-serial
prvroof_serial_SOURCES = $(prvroof_SOURCES) tests/tools/serial-time.c
prvroof_serial_LDADD = $(prvroof_LDADD)
prvroof_serial_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=GOMP_parallel \
	-Wl,--wrap=GOMP_critical_name_start,--wrap=GOMP_critical_name_end \
	-Wl,--wrap=pthread_mutex_lock,--wrap=pthread_mutex_unlock,--wrap=turn_wait,--wrap=turn_pass
CLEANFILES += prvroof-serial$(EXEEXT)
bench: all tests/tools/make-trace$(EXEEXT) prvroof-serial$(EXEEXT)
	BUILD_DIR='$(abs_builddir)' $(srcdir)/tests/bench/run
	BUILD_DIR='$(abs_builddir)' $(srcdir)/tests/bench/serial
.PHONY: bench check-unit check-sanitized

# For tools that compile outside make: the linter, the fuzzers and the cross-compiled test.
print-cppflags:
	@printf '%s\n' $(DEFS) $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(CPPFLAGS)
.PHONY: print-cppflags
