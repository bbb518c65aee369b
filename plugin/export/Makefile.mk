libtools_la_SOURCES += \
	plugin/export/catalogue.c plugin/export/catalogue.h \
	plugin/export/chrome.c \
	plugin/export/export.c plugin/export/export.h
tool_commands += plugin/cli/export.c

if HAVE_OTF2
libtools_la_SOURCES += \
	plugin/export/otf2.c \
	plugin/export/otf2_archive.c \
	plugin/export/otf2_definitions.c \
	plugin/export/otf2_events.c \
	plugin/export/otf2_parts.h
tool_libs += $(OTF2_LIBS)
endif

cli_tests += tests/cli/export.bats
