libtools_la_SOURCES += \
	plugin/record/folder.c plugin/record/folder.h \
	plugin/record/launch.c plugin/record/launch.h \
	plugin/record/merge.c plugin/record/merge.h \
	plugin/record/raw.h \
	plugin/record/types.h \
	plugin/record/merge/gather.c \
	plugin/record/merge/labels.c \
	plugin/record/merge/layout.c \
	plugin/record/merge/names.c plugin/record/merge/names.h \
	plugin/record/merge/pieces.c plugin/record/merge/pieces.h \
	plugin/record/merge/reader.c plugin/record/merge/reader.h \
	plugin/record/merge/recording.h \
	plugin/record/merge/translate.c plugin/record/merge/translator.h \
	plugin/record/merge/write.c

prvroof_SOURCES += plugin/cli/record.c

# What is loaded into users' programs brings no library along, not even OpenMP.
recorder_cflags = $(filter-out $(OPENMP_CFLAGS),$(AM_CFLAGS))
recorder_ldflags = -module -avoid-version -Wl,--as-needed -Wl,-z,now

pkglib_LTLIBRARIES += libprvroof-record.la
libprvroof_record_la_CFLAGS = $(recorder_cflags)
libprvroof_record_la_LDFLAGS = $(recorder_ldflags)
libprvroof_record_la_SOURCES = \
	plugin/record/preload/clock.h \
	plugin/record/preload/recorder.c plugin/record/preload/recorder.h \
	plugin/record/preload/regions.c \
	plugin/record/preload/stream.c plugin/record/preload/stream.h

include_HEADERS = plugin/record/prvroof.h
pkgconfigdir = $(datadir)/pkgconfig
pkgconfig_DATA = prvroof.pc
EXTRA_DIST += plugin/record/prvroof.pc.in
CLEANFILES += prvroof.pc
prvroof.pc: plugin/record/prvroof.pc.in Makefile
	$(AM_V_GEN)sed -e 's|@VERSION[@]|$(VERSION)|' -e 's|@includedir[@]|$(includedir)|' $< >$@

examplesdir = $(pkgdatadir)/examples
dist_examples_DATA = \
	share/examples/amd-epyc-zen4-vm_roofline.csv \
	share/examples/kernels.c \
	share/examples/kernels.pcf share/examples/kernels.prv share/examples/kernels.row

# Records the example afresh, without the host's name. Its roofs must be this machine's too.
.PHONY: example
example: prvroof$(EXEEXT) libprvroof-record.la
	$(CC) -O3 -march=native $(OPENMP_CFLAGS) -I$(srcdir)/plugin/record \
		$(srcdir)/share/examples/kernels.c -ldl -o kernels
	./prvroof record -o $(srcdir)/share/examples/kernels.prv -- ./kernels
	sed -i -E "s/^([0-9]+\.)?$$(hostname)$$/\1node/" $(srcdir)/share/examples/kernels.row
	rm kernels
