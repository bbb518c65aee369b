libtools_la_SOURCES += \
	plugin/plot/axes.c plugin/plot/axes.h \
	plugin/plot/density.c plugin/plot/density.h \
	plugin/plot/html.c plugin/plot/html.h \
	plugin/plot/layout.c plugin/plot/layout.h \
	plugin/plot/roof_lines.c plugin/plot/roof_lines.h \
	plugin/plot/roofline_plot.c plugin/plot/roofline_plot.h \
	plugin/plot/svg.c plugin/plot/svg.h

unit_tests += \
	tests/unit/plot/layout.c tests/unit/plot/roofline_plot.c
