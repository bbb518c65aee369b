# The views are written by plugin/roofline/views.c: `make update-cfgs` renews them here.
check_PROGRAMS += tests/tools/write-cfgs
tests_tools_write_cfgs_LDADD = libengine.la

update-cfgs: tests/tools/write-cfgs$(EXEEXT)
	tests/tools/write-cfgs $(srcdir)/cfgs
.PHONY: update-cfgs

EXTRA_DIST += cfgs/labelled cfgs/raw
INSTALL_STEPS += install-cfgs
UNINSTALL_STEPS += uninstall-cfgs
install-cfgs:
	for kind in labelled raw; do \
		folder="$(DESTDIR)$(pkgdatadir)/cfgs/$$kind"; \
		$(MKDIR_P) "$$folder" && $(INSTALL_DATA) $(srcdir)/cfgs/$$kind/*.cfg "$$folder" || exit; \
	done
uninstall-cfgs:
	rm -rf "$(DESTDIR)$(pkgdatadir)/cfgs"
.PHONY: install-cfgs uninstall-cfgs
