page_files = $(addprefix plugin/web/page/, index.html style.css icon.svg \
	main.js api.js state.js types.js dom.js format.js \
	frame.js overlay.js notes.js plot.js gestures.js \
	tooltip.js editor.js timeline.js player.js findings.js regions.js status.js \
	controls.js roof_controls.js paraver.js download.js)

libtools_la_SOURCES += \
	plugin/paraver/run_menu.c plugin/paraver/run_menu.h \
	plugin/web/api.c plugin/web/api.h plugin/web/api_findings.c \
	plugin/web/api_plot.c plugin/web/api_point.c plugin/web/api_send.c \
	plugin/web/browser.c plugin/web/browser.h \
	plugin/web/cloud.c plugin/web/cloud.h \
	plugin/web/daemon.h \
	plugin/web/filter.c plugin/web/filter.h \
	plugin/web/page_files.c plugin/web/page_files.h \
	plugin/web/paint.c plugin/web/paint.h \
	plugin/web/palette.c plugin/web/palette.h \
	plugin/web/query.c plugin/web/query.h \
	plugin/web/roof_sets.c plugin/web/roof_sets.h \
	plugin/web/server.c plugin/web/server.h \
	plugin/web/session.c plugin/web/session.h \
	plugin/web/site.c plugin/web/site.h \
	plugin/web/store.c plugin/web/store.h \
	plugin/web/timeline.c plugin/web/timeline.h
commands += plugin/cli/gui.c plugin/cli/gui.h plugin/cli/run_menu.c

if HAVE_MICROHTTPD
pkglib_LTLIBRARIES += libprvroof-http.la
libprvroof_http_la_SOURCES = plugin/web/daemon.c
libprvroof_http_la_LDFLAGS = -module -avoid-version
libprvroof_http_la_LIBADD = $(MICROHTTPD_LIBS) $(GLIB_LIBS)
endif

BUILT_SOURCES += plugin/web/page_files.inc
CLEANFILES += plugin/web/page_files.inc
plugin/web/page_files.lo: plugin/web/page_files.inc
plugin/web/page_files.inc: $(page_files) plugin/web/embed.sh plugin/web/Makefile.mk
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/plugin/web/embed.sh \
		$(addprefix $(srcdir)/,$(page_files)) >$@.part && mv $@.part $@

# Paraver shows its CARM entry if a program of this name answers, so it comes only with the server.
if HAVE_MICROHTTPD
ALL_STEPS += Paraver_CARM.py
INSTALL_STEPS += install-run-menu
UNINSTALL_STEPS += uninstall-run-menu
endif
CLEANFILES += Paraver_CARM.py
Paraver_CARM.py: | prvroof$(EXEEXT)
	$(AM_V_GEN)$(LN_S) -f prvroof$(EXEEXT) $@
install-run-menu:
	$(MKDIR_P) "$(DESTDIR)$(bindir)"
	$(LN_S) -f prvroof$(EXEEXT) "$(DESTDIR)$(bindir)/Paraver_CARM.py"
uninstall-run-menu:
	rm -f "$(DESTDIR)$(bindir)/Paraver_CARM.py"
.PHONY: install-run-menu uninstall-run-menu

EXTRA_DIST += $(page_files) plugin/web/embed.sh
EXTRA_DIST += package.json package-lock.json eslint.config.js tsconfig.json tests/browser \
	tests/bench/gui.js tests/bench/interactive tests/bench/module
unit_tests += tests/unit/web/site.c
cli_tests += tests/cli/gui.bats
