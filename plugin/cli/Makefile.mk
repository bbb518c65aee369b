commands += \
	plugin/cli/abrupt.c plugin/cli/abrupt.h \
	plugin/cli/cli.c plugin/cli/cli.h \
	plugin/cli/commands.h \
	plugin/cli/console.c plugin/cli/console.h \
	plugin/cli/info.c \
	plugin/cli/label.c \
	plugin/cli/paramedir.h \
	plugin/cli/program.c plugin/cli/program.h \
	plugin/cli/report.c \
	plugin/cli/roofs.c

libtools_la_SOURCES += \
	plugin/analysis/study.c plugin/analysis/study.h

cli_tests += \
	tests/cli/agreement.bats \
	tests/cli/docs.bats \
	tests/cli/files.bats \
	tests/cli/info.bats \
	tests/cli/inputs.bats \
	tests/cli/limits.bats \
	tests/cli/main.bats \
	tests/cli/mpi.bats \
	tests/cli/reading.bats \
	tests/cli/report.bats

prvroof_SOURCES = $(commands) plugin/cli/main.c

if HAVE_MPI
bin_PROGRAMS += prvroof-mpi
prvroof_mpi_SOURCES = $(commands) plugin/cli/main_mpi.c
prvroof_mpi_LDADD = $(prvroof_LDADD) $(MPI_LIBS)
endif
