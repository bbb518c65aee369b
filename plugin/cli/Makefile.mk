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

prvroof_SOURCES = $(commands) plugin/cli/hand_over.c plugin/cli/main.c

# It is installed by hand, since automake would give its name configure's --program-suffix.
tools_program = libexec/prvroof/prvroof-tools$(EXEEXT)
noinst_PROGRAMS = libexec/prvroof/prvroof-tools
INSTALL_STEPS += install-tools
UNINSTALL_STEPS += uninstall-tools
install-tools: $(tools_program)
	$(MKDIR_P) "$(DESTDIR)$(pkglibexecdir)"
	$(INSTALL_PROGRAM) $(tools_program) "$(DESTDIR)$(pkglibexecdir)"
uninstall-tools:
	rm -f "$(DESTDIR)$(pkglibexecdir)/prvroof-tools$(EXEEXT)"
.PHONY: install-tools uninstall-tools
libexec_prvroof_prvroof_tools_SOURCES = $(commands) $(tool_commands) plugin/cli/main.c
libexec_prvroof_prvroof_tools_LDADD = $(prvroof_LDADD) $(tool_libs)

if HAVE_MPI
bin_PROGRAMS += prvroof-mpi
prvroof_mpi_SOURCES = $(commands) $(tool_commands) plugin/cli/main_mpi.c
prvroof_mpi_LDADD = $(prvroof_LDADD) $(tool_libs) $(MPI_LIBS)
endif
