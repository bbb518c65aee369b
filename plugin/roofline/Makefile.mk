libengine_la_SOURCES += \
	plugin/roofline/advice.c \
	plugin/roofline/burst.c plugin/roofline/burst.h \
	plugin/roofline/counters.c plugin/roofline/counters.h \
	plugin/roofline/counts.c \
	plugin/roofline/family.c plugin/roofline/family.h \
	plugin/roofline/family_xml.c \
	plugin/roofline/grouping.c plugin/roofline/grouping.h \
	plugin/roofline/isa.c plugin/roofline/isa.h \
	plugin/roofline/machine.c plugin/roofline/machine.h \
	plugin/roofline/machine_csv.c \
	plugin/roofline/machine_formats.h \
	plugin/roofline/machine_jsonl.c \
	plugin/roofline/metrics.c plugin/roofline/metrics.h \
	plugin/roofline/options.c plugin/roofline/options.h \
	plugin/roofline/picker.c \
	plugin/roofline/points.c plugin/roofline/points.h \
	plugin/roofline/region.c plugin/roofline/region.h \
	plugin/roofline/roofline.c plugin/roofline/roofline.h \
	plugin/roofline/roofs.c plugin/roofline/roofs.h \
	plugin/roofline/selection.c plugin/roofline/selection.h \
	plugin/roofline/tally.c plugin/roofline/tally.h \
	plugin/roofline/views.c plugin/roofline/views.h

unit_tests += \
	tests/unit/roofline/burst.c \
	tests/unit/roofline/counters.c \
	tests/unit/roofline/model.c tests/unit/roofline/model.h \
	tests/unit/roofline/picker.c \
	tests/unit/roofline/roofs.c
