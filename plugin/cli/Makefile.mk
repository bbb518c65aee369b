prvroof_SOURCES += \
	plugin/cli/cli.c plugin/cli/cli.h \
	plugin/cli/commands.h \
	plugin/cli/console.c plugin/cli/console.h \
	plugin/cli/main.c \
	plugin/cli/paramedir.h
