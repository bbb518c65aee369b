libtools_la_SOURCES += \
	plugin/edit/counting.c plugin/edit/counting.h \
	plugin/edit/cut.c plugin/edit/cut.h \
	plugin/edit/cutter.c \
	plugin/edit/event_cutter.c \
	plugin/edit/filter.c \
	plugin/edit/legend.c plugin/edit/legend.h \
	plugin/edit/lines.c plugin/edit/lines.h \
	plugin/edit/rewrite.c plugin/edit/rewrite.h \
	plugin/edit/rules.c plugin/edit/rules.h \
	plugin/edit/settings.c plugin/edit/settings.h \
	plugin/edit/shifter.c \
	plugin/edit/software_counters.c \
	plugin/edit/tools.c plugin/edit/tools.h \
	plugin/edit/translator.c \
	plugin/edit/writer.c plugin/edit/writer.h
libengine_la_SOURCES += plugin/trace/pcf_list.c plugin/trace/pcf_list.h
commands += plugin/cli/paramedir.c

# One entry in PATH puts the program in paramedir's place.
ALL_STEPS += libexec/prvroof/paramedir
INSTALL_STEPS += install-paramedir
UNINSTALL_STEPS += uninstall-paramedir
CLEANFILES += libexec/prvroof/paramedir
libexec/prvroof/paramedir: | prvroof$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(LN_S) -f ../../prvroof$(EXEEXT) $@
install-paramedir:
	$(MKDIR_P) "$(DESTDIR)$(pkglibexecdir)"
	$(LN_S) -f "$(bindir)/prvroof$(EXEEXT)" "$(DESTDIR)$(pkglibexecdir)/paramedir"
uninstall-paramedir:
	rm -f "$(DESTDIR)$(pkglibexecdir)/paramedir"
.PHONY: install-paramedir uninstall-paramedir

unit_tests += tests/unit/edit/tools.c
cli_tests += tests/cli/tools.bats
