libtools_la_SOURCES += \
	plugin/report/axes.c plugin/report/axes.h \
	plugin/report/calls_plots.c plugin/report/calls_plots.h \
	plugin/report/calls_tables.c plugin/report/calls_tables.h \
	plugin/report/causes.c plugin/report/causes.h \
	plugin/report/changes.c plugin/report/changes.h \
	plugin/report/counters_text.c plugin/report/counters_text.h \
	plugin/report/density.c plugin/report/density.h \
	plugin/report/findings_text.c plugin/report/findings_text.h \
	plugin/report/html.c plugin/report/html.h \
	plugin/report/layout.c plugin/report/layout.h \
	plugin/report/listing.c plugin/report/listing.h \
	plugin/report/pop_json.c \
	plugin/report/pop_plot.c plugin/report/pop_plot.h \
	plugin/report/pop_report.c plugin/report/pop_report.h \
	plugin/report/pop_summary.c plugin/report/pop_summary.h \
	plugin/report/profile_report.c plugin/report/profile_report.h \
	plugin/report/report.c plugin/report/report.h \
	plugin/report/report_facts.c \
	plugin/report/report_json.c \
	plugin/report/roof_lines.c plugin/report/roof_lines.h \
	plugin/report/roofline_plot.c plugin/report/roofline_plot.h \
	plugin/report/story.c plugin/report/story.h \
	plugin/report/svg.c plugin/report/svg.h \
	plugin/report/variance_plot.c plugin/report/variance_plot.h \
	plugin/report/variance_report.c plugin/report/variance_report.h

unit_tests += \
	tests/unit/report/layout.c \
	tests/unit/report/roofline_plot.c \
	tests/unit/report/story.c
