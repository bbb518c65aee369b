libengine_la_SOURCES += \
	plugin/run/burst.c plugin/run/burst.h \
	plugin/run/burst_walk.c plugin/run/burst_walk.h \
	plugin/run/clocks.c plugin/run/clocks.h \
	plugin/run/counted.h \
	plugin/run/counters.c plugin/run/counters.h \
	plugin/run/counts.c \
	plugin/run/cpu.c plugin/run/cpu.h \
	plugin/run/devices.c plugin/run/devices.h \
	plugin/run/event_walk.h \
	plugin/run/extrae.h \
	plugin/run/family.c plugin/run/family.h \
	plugin/run/family_xml.c \
	plugin/run/grouping.c plugin/run/grouping.h \
	plugin/run/isa.c plugin/run/isa.h \
	plugin/run/loops.c plugin/run/loops.h \
	plugin/run/names.c plugin/run/names.h \
	plugin/run/options.c plugin/run/options.h \
	plugin/run/range.c plugin/run/range.h \
	plugin/run/regions.c plugin/run/regions.h \
	plugin/run/run.c plugin/run/run.h \
	plugin/run/scope.c plugin/run/scope.h \
	plugin/run/selection.c plugin/run/selection.h \
	plugin/run/spans.c plugin/run/spans.h \
	plugin/run/suggestion.c plugin/run/suggestion.h \
	plugin/run/sums.c plugin/run/sums.h \
	plugin/run/survey.c plugin/run/survey.h \
	plugin/run/thread_time.c plugin/run/thread_time.h \
	plugin/run/threads.c plugin/run/threads.h \
	plugin/run/totals.c plugin/run/totals.h \
	plugin/run/uncore.c plugin/run/uncore.h

unit_tests += \
	tests/unit/run/burst.c \
	tests/unit/run/burst_walk.c \
	tests/unit/run/counters.c \
	tests/unit/run/names.c \
	tests/unit/run/survey.c
