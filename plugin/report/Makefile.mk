libtools_la_SOURCES += \
	plugin/report/axes.c plugin/report/axes.h \
	plugin/report/calls_finding.c plugin/report/calls_finding.h \
	plugin/report/calls_plots.c plugin/report/calls_plots.h \
	plugin/report/calls_tables.c plugin/report/calls_tables.h \
	plugin/report/causes.c plugin/report/causes.h \
	plugin/report/changes.c plugin/report/changes.h \
	plugin/report/counters_text.c plugin/report/counters_text.h \
	plugin/report/findings_text.c plugin/report/findings_text.h \
	plugin/report/html.c plugin/report/html.h \
	plugin/report/layout.c plugin/report/layout.h \
	plugin/report/listing.c plugin/report/listing.h \
	plugin/report/long_table.c plugin/report/long_table.h \
	plugin/report/marks.c plugin/report/marks.h \
	plugin/report/plot_legend.c plugin/report/plot_legend.h \
	plugin/report/pop_json.c \
	plugin/report/pop_plot.c plugin/report/pop_plot.h \
	plugin/report/pop_report.c plugin/report/pop_report.h \
	plugin/report/pop_summary.c plugin/report/pop_summary.h \
	plugin/report/profile_report.c plugin/report/profile_report.h \
	plugin/report/projection.c plugin/report/projection.h \
	plugin/report/report.c plugin/report/report.h \
	plugin/report/report_facts.c \
	plugin/report/report_html.c plugin/report/report_html.h \
	plugin/report/report_json.c \
	plugin/report/report_plot.c plugin/report/report_plot.h \
	plugin/report/roof_lines.c plugin/report/roof_lines.h \
	plugin/report/roofline_plot.c plugin/report/roofline_plot.h \
	plugin/report/svg.c plugin/report/svg.h \
	plugin/report/variance_plot.c plugin/report/variance_plot.h \
	plugin/report/variance_report.c plugin/report/variance_report.h

unit_tests += \
	tests/unit/report/layout.c \
	tests/unit/report/report_html.c \
	tests/unit/report/roofline_plot.c
