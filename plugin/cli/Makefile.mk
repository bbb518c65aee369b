prvroof_SOURCES += \
	plugin/cli/cli.c plugin/cli/cli.h \
	plugin/cli/commands.h \
	plugin/cli/console.c plugin/cli/console.h \
	plugin/cli/main.c \
	plugin/cli/paramedir.h \
	plugin/cli/report.c

libtools_la_SOURCES += \
	plugin/analysis/study.c plugin/analysis/study.h
