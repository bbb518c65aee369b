# The views are written by plugin/roofline/views.c: `make update-cfgs` renews them here.
check_PROGRAMS += tests/tools/write-cfgs
tests_tools_write_cfgs_LDADD = libengine.la

update-cfgs: tests/tools/write-cfgs$(EXEEXT)
	tests/tools/write-cfgs $(srcdir)/cfgs
.PHONY: update-cfgs

EXTRA_DIST += cfgs/labelled
INSTALL_STEPS += install-cfgs
UNINSTALL_STEPS += uninstall-cfgs
install-cfgs:
	$(MKDIR_P) "$(DESTDIR)$(pkgdatadir)/cfgs/labelled"
	$(INSTALL_DATA) $(srcdir)/cfgs/labelled/*.cfg "$(DESTDIR)$(pkgdatadir)/cfgs/labelled"
uninstall-cfgs:
	rm -rf "$(DESTDIR)$(pkgdatadir)/cfgs"
