libengine_la_SOURCES += \
	plugin/base/bundle.c plugin/base/bundle.h \
	plugin/base/column.h \
	plugin/base/csv.c plugin/base/csv.h \
	plugin/base/error.c plugin/base/error.h \
	plugin/base/escape.c plugin/base/escape.h \
	plugin/base/exact.h \
	plugin/base/facts.c plugin/base/facts.h \
	plugin/base/file.c plugin/base/file.h \
	plugin/base/file_kind.c plugin/base/file_kind.h \
	plugin/base/gzip.c plugin/base/gzip.h \
	plugin/base/intmap.c plugin/base/intmap.h \
	plugin/base/job.c plugin/base/job.h \
	plugin/base/output.c plugin/base/output.h \
	plugin/base/paths.c plugin/base/paths.h \
	plugin/base/pool.c plugin/base/pool.h \
	plugin/base/print.c plugin/base/print.h \
	plugin/base/quantity.c plugin/base/quantity.h \
	plugin/base/ranks.c plugin/base/ranks.h \
	plugin/base/sort.c plugin/base/sort.h \
	plugin/base/spill.c plugin/base/spill.h \
	plugin/base/table.c plugin/base/table.h \
	plugin/base/textfile.c plugin/base/textfile.h \
	plugin/base/turn.c plugin/base/turn.h \
	plugin/base/vector.c plugin/base/vector.h \
	plugin/base/written.c plugin/base/written.h \
	plugin/base/xml.c plugin/base/xml.h

unit_tests += \
	tests/unit/base/gzip.c \
	tests/unit/base/output.c \
	tests/unit/base/pool.c \
	tests/unit/base/print.c
