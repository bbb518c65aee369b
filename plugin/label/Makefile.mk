libtools_la_SOURCES += \
	plugin/label/csv.c plugin/label/csv.h \
	plugin/label/label.c plugin/label/label.h \
	plugin/label/names.c plugin/label/names.h \
	plugin/label/points.c plugin/label/points.h \
	plugin/label/ranks.c plugin/label/ranks.h \
	plugin/label/records.c plugin/label/records.h

cli_tests += tests/cli/label.bats
