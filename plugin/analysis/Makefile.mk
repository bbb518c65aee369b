libtools_la_SOURCES += \
	plugin/analysis/activity.c plugin/analysis/activity.h \
	plugin/analysis/alike.c plugin/analysis/alike.h \
	plugin/analysis/calltree.c plugin/analysis/calltree.h \
	plugin/analysis/comparison.c plugin/analysis/comparison.h \
	plugin/analysis/findings.c plugin/analysis/findings.h \
	plugin/analysis/loads.c plugin/analysis/loads.h \
	plugin/analysis/matching.c plugin/analysis/matching.h \
	plugin/analysis/mpi_calls.c plugin/analysis/mpi_calls.h \
	plugin/analysis/pop.c plugin/analysis/pop.h \
	plugin/analysis/pop_places.c plugin/analysis/pop_places.h \
	plugin/analysis/pop_ranks.c plugin/analysis/pop_ranks.h \
	plugin/analysis/pop_run.c plugin/analysis/pop_run.h \
	plugin/analysis/pop_threads.c plugin/analysis/pop_threads.h \
	plugin/analysis/profile.c plugin/analysis/profile.h \
	plugin/analysis/profile_walk.c \
	plugin/analysis/quantile.c plugin/analysis/quantile.h \
	plugin/analysis/replay.c plugin/analysis/replay.h \
	plugin/analysis/variance.c plugin/analysis/variance.h \
	plugin/analysis/variance_find.c

commands += \
	plugin/cli/delivery.c plugin/cli/delivery.h \
	plugin/cli/pop.c \
	plugin/cli/profile.c \
	plugin/cli/variance.c

unit_tests += tests/unit/analysis/replay.c
cli_tests += tests/cli/pop.bats tests/cli/profile.bats tests/cli/variance.bats
