libengine_la_SOURCES += \
	plugin/roofline/limits.c plugin/roofline/limits.h \
	plugin/roofline/machine.c plugin/roofline/machine.h \
	plugin/roofline/machine_csv.c \
	plugin/roofline/machine_formats.h \
	plugin/roofline/machine_jsonl.c \
	plugin/roofline/metrics.c plugin/roofline/metrics.h \
	plugin/roofline/points.c plugin/roofline/points.h \
	plugin/roofline/region.c plugin/roofline/region.h \
	plugin/roofline/roofline.c plugin/roofline/roofline.h \
	plugin/roofline/roofs.c plugin/roofline/roofs.h \
	plugin/roofline/views.c plugin/roofline/views.h

unit_tests += \
	tests/unit/roofline/limits.c \
	tests/unit/roofline/roofs.c
