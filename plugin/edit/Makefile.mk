libtools_la_SOURCES += \
	plugin/edit/rewrite.c plugin/edit/rewrite.h \
	plugin/edit/writer.c plugin/edit/writer.h
prvroof_SOURCES += plugin/cli/paramedir.c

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
