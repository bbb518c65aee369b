# In the build folder, data/ stands for the installed data folder (see plugin/base/paths.h).
data_folders = share/counters share/examples cfgs carm_results
ALL_STEPS += data/stamp
CLEANFILES += data/stamp $(addprefix data/,$(notdir $(data_folders)))
data/stamp:
	$(AM_V_GEN)$(MKDIR_P) data && for folder in $(data_folders); do \
		$(LN_S) -fn "$(abs_srcdir)/$$folder" data/ || exit; done && touch $@

countersdir = $(pkgdatadir)/counters
dist_counters_DATA = share/counters/amd.xml share/counters/arm.xml share/counters/intel.xml \
	share/counters/counted.xml share/counters/papi.xml share/counters/power.xml share/counters/software.xml

completionsdir = $(datadir)/bash-completion/completions
dist_completions_DATA = share/completions/prvroof
EXTRA_DIST += share/man/prvroof.1.sh share/spack

if CAN_RUN_PROGRAMS
man_MANS = prvroof.1
CLEANFILES += prvroof.1
prvroof.1: share/man/prvroof.1.sh prvroof$(EXEEXT) $(tools_program)
	$(AM_V_GEN)$(SHELL) $(srcdir)/share/man/prvroof.1.sh ./prvroof$(EXEEXT) >$@.new && mv $@.new $@
endif

INSTALL_STEPS += install-manual
UNINSTALL_STEPS += uninstall-manual
install-manual:
	$(MKDIR_P) "$(DESTDIR)$(docdir)/images"
	$(INSTALL_DATA) $(srcdir)/docs/*.md "$(DESTDIR)$(docdir)"
	$(INSTALL_DATA) $(srcdir)/docs/images/* "$(DESTDIR)$(docdir)/images"
uninstall-manual:
	rm -rf "$(DESTDIR)$(docdir)/images"
	for page in $(srcdir)/docs/*.md; do rm -f "$(DESTDIR)$(docdir)/$${page##*/}"; done
