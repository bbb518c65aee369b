libtools_la_SOURCES += \
	plugin/record/affinity.c plugin/record/affinity.h \
	plugin/analysis/calls.c plugin/analysis/calls.h \
	plugin/analysis/calls_groups.c plugin/analysis/calls_groups.h \
	plugin/record/events.c plugin/record/events.h \
	plugin/record/extrae_xml.c plugin/record/extrae_xml.h \
	plugin/record/folder.c plugin/record/folder.h \
	plugin/record/launch.c plugin/record/launch.h \
	plugin/record/merge.c plugin/record/merge.h \
	plugin/record/mpi_calls.def \
	plugin/record/openmp_constructs.def plugin/record/openmp_constructs.h \
	plugin/record/raw.h \
	plugin/record/routine.h \
	plugin/record/types.h \
	plugin/record/merge/clocks.c plugin/record/merge/clocks.h \
	plugin/record/merge/costs.c plugin/record/merge/costs.h \
	plugin/record/merge/flow.c plugin/record/merge/flow.h \
	plugin/record/merge/gather.c \
	plugin/record/merge/gather_loops.c \
	plugin/record/merge/loop_place.c plugin/record/merge/loop_place.h \
	plugin/record/merge/loops.c plugin/record/merge/loops.h \
	plugin/record/merge/layout.c \
	plugin/record/merge/messages.c plugin/record/merge/messages.h \
	plugin/record/merge/names.c plugin/record/merge/names.h \
	plugin/record/merge/pcf_text.c \
	plugin/record/merge/pieces.c plugin/record/merge/pieces.h \
	plugin/record/merge/reader.c plugin/record/merge/reader.h \
	plugin/record/merge/recording.h \
	plugin/record/merge/shapes.c plugin/record/merge/shapes.h \
	plugin/record/merge/symbols.c plugin/record/merge/symbols.h \
	plugin/record/merge/translate.c plugin/record/merge/translator.h \
	plugin/record/merge/translate_calls.c \
	plugin/record/merge/translate_counts.c \
	plugin/record/merge/translate_mpi.c \
	plugin/record/merge/translate_openmp.c \
	plugin/record/merge/translate_stacks.c \
	plugin/record/merge/units.c plugin/record/merge/units.h \
	plugin/record/merge/write.c
tool_libs += $(DW_LIBS)

if HAVE_HWLOC
libtools_la_SOURCES += plugin/record/verify.c
endif
EXTRA_DIST += plugin/record/verify.h

commands += plugin/cli/calls.c
tool_commands += plugin/cli/counters.c plugin/cli/record.c

# What is loaded into users' programs brings no library along, not even OpenMP.
recorder_cflags = $(filter-out $(OPENMP_CFLAGS),$(AM_CFLAGS))
recorder_ldflags = -module -avoid-version -Wl,--as-needed -Wl,-z,now

pkglib_LTLIBRARIES += libprvroof-record.la
libprvroof_record_la_CFLAGS = $(recorder_cflags)
libprvroof_record_la_LDFLAGS = $(recorder_ldflags)
libprvroof_record_la_SOURCES = \
	plugin/record/preload/arguments.c plugin/record/preload/arguments.h \
	plugin/record/preload/binding.c plugin/record/preload/binding.h \
	plugin/record/preload/clock.c plugin/record/preload/clock.h \
	plugin/record/preload/copying.c plugin/record/preload/copying.h \
	plugin/record/preload/counting.c plugin/record/preload/counting.h \
	plugin/record/preload/forward.c plugin/record/preload/forward.h \
	plugin/record/preload/frame_rules.c plugin/record/preload/frame_rules.h \
	plugin/record/preload/gomp.c plugin/record/preload/gomp.h plugin/record/gomp_calls.def \
	plugin/record/preload/imports.c plugin/record/preload/imports.h \
	plugin/record/preload/machine.h \
	plugin/record/preload/mpi_link.c plugin/record/preload/mpi_link.h \
	plugin/record/preload/objects.c plugin/record/preload/objects.h \
	plugin/record/preload/ompt.c \
	plugin/record/preload/openmp.c plugin/record/preload/openmp.h \
	plugin/record/preload/plans.c plugin/record/preload/plans.h \
	plugin/record/preload/recorder.c plugin/record/preload/recorder.h \
	plugin/record/preload/regions.c \
	plugin/record/preload/routines.h \
	plugin/record/preload/sampler.c plugin/record/preload/sampler.h \
	plugin/record/preload/signals.c plugin/record/preload/signals.h \
	plugin/record/preload/stacks.c plugin/record/preload/stacks.h \
	plugin/record/preload/stream.c plugin/record/preload/stream.h \
	plugin/record/preload/tick.c plugin/record/preload/tick.h \
	plugin/record/preload/unwind.c plugin/record/preload/unwind.h \
	plugin/record/mpi/module.h plugin/record/papi/module.h
nodist_libprvroof_record_la_SOURCES = plugin/record/entry_points.c

routine_tables = $(addprefix $(srcdir)/plugin/record/,mpi_calls.def gomp_calls.def routines.txt)
EXTRA_DIST += plugin/record/routines.awk plugin/record/routines.txt
CLEANFILES += plugin/record/entry_points.c
plugin/record/entry_points.c: plugin/record/routines.awk $(routine_tables) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(AWK) -v mpi=$(records_mpi) -v large=$(MPI_LARGE_COUNTS) \
		-f $< $(routine_tables) >$@.new && mv $@.new $@

if HAVE_PAPI
pkglib_LTLIBRARIES += libprvroof-record-papi.la
libprvroof_record_papi_la_CFLAGS = $(recorder_cflags)
libprvroof_record_papi_la_LDFLAGS = $(recorder_ldflags)
libprvroof_record_papi_la_LIBADD = $(PAPI_LIBS)
libprvroof_record_papi_la_SOURCES = plugin/record/papi/module.c
endif

if HAVE_MPI
records_mpi = yes
pkglib_LTLIBRARIES += libprvroof-record-mpi.la
libprvroof_record_mpi_la_CFLAGS = $(recorder_cflags)
libprvroof_record_mpi_la_LDFLAGS = $(recorder_ldflags)
libprvroof_record_mpi_la_LIBADD = $(MPI_LIBS)
libprvroof_record_mpi_la_SOURCES = \
	plugin/record/mpi/collectives.c \
	plugin/record/mpi/communicators.c plugin/record/mpi/communicators.h \
	plugin/record/mpi/completion.c \
	plugin/record/mpi/handlers.h \
	plugin/record/mpi/module.c \
	plugin/record/mpi/point_to_point.c \
	plugin/record/mpi/polls.c plugin/record/mpi/polls.h \
	plugin/record/mpi/requests.c plugin/record/mpi/requests.h \
	plugin/record/mpi/transfers.c plugin/record/mpi/transfers.h
endif

include_HEADERS = plugin/record/prvroof.h
pkgconfigdir = $(datadir)/pkgconfig
pkgconfig_DATA = prvroof.pc
EXTRA_DIST += plugin/record/prvroof.pc.in
CLEANFILES += prvroof.pc
prvroof.pc: plugin/record/prvroof.pc.in Makefile
	$(AM_V_GEN)sed -e 's|@VERSION[@]|$(VERSION)|' -e 's|@includedir[@]|$(includedir)|' $< >$@

examplesdir = $(pkgdatadir)/examples
dist_examples_DATA = \
	share/examples/amd-epyc-zen5-vm_roofline.csv \
	share/examples/kernels.c \
	share/examples/kernels.pcf share/examples/kernels.prv share/examples/kernels.row

# Records the example afresh, without the host's name. Its roofs must be this machine's too.
.PHONY: example
example: all
	$(CC) -O3 -march=native -g $(OPENMP_CFLAGS) $(srcdir)/share/examples/kernels.c -o kernels
	./prvroof record --count on -o $(srcdir)/share/examples/kernels.prv -- ./kernels
	sed -i -E "s/^([0-9]+\.)?$$(hostname)$$/\1node/" $(srcdir)/share/examples/kernels.row
	rm kernels

unit_tests += tests/unit/record/costs.c tests/unit/record/events.c tests/unit/record/merge.c
cli_tests += tests/cli/calls.bats tests/cli/counters.bats tests/cli/record.bats \
	tests/cli/record_mpi.bats tests/cli/record_openmp.bats tests/cli/record_torture.bats \
	tests/cli/stored.bats
EXTRA_DIST += tests/bench/record.sh tests/bench/record_kernels.c tests/bench/record_parallel.c \
	tests/bench/record_parallel.sh tests/cli/record.bash

include plugin/record/count/Makefile.mk
