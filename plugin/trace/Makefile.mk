libengine_la_SOURCES += \
	plugin/trace/batch.c plugin/trace/batch.h \
	plugin/trace/block.c plugin/trace/block.h \
	plugin/trace/destination.c plugin/trace/destination.h \
	plugin/trace/digits.h \
	plugin/trace/exchange.c plugin/trace/exchange.h \
	plugin/trace/header.c plugin/trace/header.h \
	plugin/trace/index.c plugin/trace/index.h \
	plugin/trace/infile.c plugin/trace/infile.h \
	plugin/trace/load.c \
	plugin/trace/pattern.h \
	plugin/trace/pcf.c plugin/trace/pcf.h \
	plugin/trace/primitives.h \
	plugin/trace/record.h \
	plugin/trace/row.c plugin/trace/row.h \
	plugin/trace/scan.c plugin/trace/scan.h \
	plugin/trace/source.c plugin/trace/source.h \
	plugin/trace/threads.c \
	plugin/trace/time_unit.c plugin/trace/time_unit.h \
	plugin/trace/trace.c plugin/trace/trace.h \
	plugin/trace/window.c plugin/trace/window.h \
	plugin/trace/window_csv.c plugin/trace/window_csv.h

unit_tests += \
	tests/unit/trace/header.c \
	tests/unit/trace/load.c
