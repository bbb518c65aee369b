# In the build folder, data/ stands for the installed data folder (see plugin/base/paths.h).
data_folders = share/counters share/examples cfgs carm_results
ALL_STEPS += data/stamp
CLEANFILES += data/stamp $(addprefix data/,$(notdir $(data_folders)))
data/stamp:
	$(AM_V_GEN)$(MKDIR_P) data && for folder in $(data_folders); do \
		$(LN_S) -fn "$(abs_srcdir)/$$folder" data/ || exit; done && touch $@

countersdir = $(pkgdatadir)/counters
dist_counters_DATA = share/counters/amd.xml share/counters/arm.xml share/counters/intel.xml \
	share/counters/papi.xml share/counters/software.xml
