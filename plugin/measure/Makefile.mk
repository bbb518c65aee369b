tool_commands += plugin/cli/roofs_measure.c plugin/cli/roofs_measure.h

if HAVE_HWLOC
libtools_la_SOURCES += \
	plugin/measure/assembly.h \
	plugin/measure/kernels.c plugin/measure/kernels.h \
	plugin/measure/host.c plugin/measure/host.h \
	plugin/measure/plan.c \
	plugin/measure/results.c plugin/measure/results.h \
	plugin/measure/survey.c plugin/measure/survey.h \
	plugin/measure/team.c plugin/measure/team.h
tool_libs += $(HWLOC_LIBS)
unit_tests += tests/unit/measure/host.c tests/unit/measure/kernels.c
endif

roofsdir = $(pkgdatadir)/carm_results
dist_roofs_DATA = carm_results/amd-epyc-zen4-vm_roofline.csv
cli_tests += tests/cli/measure.bats
EXTRA_DIST += tests/bench/roofs-likwid
