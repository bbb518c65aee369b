prvroof_SOURCES += \
	plugin/cli/cli.c plugin/cli/cli.h \
	plugin/cli/commands.h \
	plugin/cli/console.c plugin/cli/console.h \
	plugin/cli/info.c \
	plugin/cli/label.c \
	plugin/cli/main.c \
	plugin/cli/paramedir.h \
	plugin/cli/report.c \
	plugin/cli/roofs.c

libtools_la_SOURCES += \
	plugin/analysis/study.c plugin/analysis/study.h \
	plugin/edit/label.c plugin/edit/label.h \
	plugin/edit/label_csv.c \
	plugin/edit/label_names.c plugin/edit/label_names.h

cli_tests += \
	tests/cli/info.bats \
	tests/cli/inputs.bats \
	tests/cli/label.bats \
	tests/cli/main.bats \
	tests/cli/report.bats
