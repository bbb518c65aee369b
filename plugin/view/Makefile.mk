libengine_la_SOURCES += \
	plugin/view/aggregate.c plugin/view/aggregate.h \
	plugin/view/axis.c plugin/view/axis.h \
	plugin/view/carm.c plugin/view/carm.h \
	plugin/view/cfg.c plugin/view/cfg.h \
	plugin/view/cfg_filter.c \
	plugin/view/cfg_function.c \
	plugin/view/cfg_histogram.c \
	plugin/view/cfg_parser.c plugin/view/cfg_parser.h \
	plugin/view/cfg_window.c \
	plugin/view/compose.c plugin/view/compose.h \
	plugin/view/derive.c plugin/view/derive.h \
	plugin/view/evaluate.c plugin/view/evaluate.h \
	plugin/view/filter.c plugin/view/filter.h \
	plugin/view/function.c plugin/view/function.h \
	plugin/view/gather.c plugin/view/gather.h \
	plugin/view/gather_mode.c \
	plugin/view/gather_sum.c \
	plugin/view/graph.c plugin/view/graph.h \
	plugin/view/histogram.c plugin/view/histogram.h \
	plugin/view/histogram_text.c \
	plugin/view/labels.c plugin/view/labels.h \
	plugin/view/level.c plugin/view/level.h \
	plugin/view/marks.c plugin/view/marks.h \
	plugin/view/numbers.h \
	plugin/view/preferences.c plugin/view/preferences.h \
	plugin/view/reading.c plugin/view/reading.h \
	plugin/view/reading_messages.c \
	plugin/view/records.c \
	plugin/view/series.h \
	plugin/view/share.c plugin/view/share.h \
	plugin/view/statistic.c plugin/view/statistic.h \
	plugin/view/timeline.c plugin/view/timeline.h \
	plugin/view/traffic.c plugin/view/traffic.h \
	plugin/view/view.c plugin/view/view.h \
	plugin/view/view_window.c plugin/view/view_window.h \
	plugin/view/visits.c plugin/view/visits.h

commands += plugin/cli/paramedir_views.c

unit_tests += \
	tests/unit/view/aggregate.c \
	tests/unit/view/cfg.c \
	tests/unit/view/functions.c \
	tests/unit/view/histogram.c \
	tests/unit/view/small.c tests/unit/view/small.h \
	tests/unit/view/window.c
cli_tests += tests/cli/conformance.bats tests/cli/views.bats
