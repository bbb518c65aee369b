EXTRA_DIST += plugin/record/count/counts.h plugin/record/count/module.h

if HAVE_ZYDIS
noinst_LTLIBRARIES += libcount.la
libcount_la_CFLAGS = $(recorder_cflags)
libcount_la_LIBADD = $(ZYDIS_LIBS)
libcount_la_SOURCES = \
	plugin/record/count/block.c plugin/record/count/block.h \
	plugin/record/count/cache.c plugin/record/count/cache.h \
	plugin/record/count/chain.c plugin/record/count/chain.h \
	plugin/record/count/chunk.c plugin/record/count/chunk.h \
	plugin/record/count/copier.c plugin/record/count/copier.h \
	plugin/record/count/copy.c plugin/record/count/copy.h \
	plugin/record/count/decode.c plugin/record/count/decode.h \
	plugin/record/count/dispatch.c plugin/record/count/dispatch.h \
	plugin/record/count/emit.c plugin/record/count/emit.h \
	plugin/record/count/fine.c plugin/record/count/fine.h \
	plugin/record/count/maps.c plugin/record/count/maps.h \
	plugin/record/count/module.c \
	plugin/record/count/place.c plugin/record/count/place.h \
	plugin/record/count/replay.c plugin/record/count/replay.h \
	plugin/record/count/slots.h \
	plugin/record/count/switch.S \
	plugin/record/count/system.h \
	plugin/record/count/timings.c plugin/record/count/timings.h \
	plugin/record/count/tracing.c plugin/record/count/tracing.h \
	plugin/record/count/warming.c plugin/record/count/warming.h \
	plugin/record/count/weigh.c plugin/record/count/weigh.h \
	plugin/record/count/window.c plugin/record/count/window.h

pkglib_LTLIBRARIES += libprvroof-record-count.la
libprvroof_record_count_la_LDFLAGS = $(recorder_ldflags)
libprvroof_record_count_la_LIBADD = libcount.la
libprvroof_record_count_la_SOURCES =

unit_libs += libcount.la
unit_tests += tests/unit/record/count/cache.c tests/unit/record/count/copy.c \
	tests/unit/record/count/random_code.c tests/unit/record/count/random_code.h \
	tests/unit/record/count/weigh.c
endif

unit_tests += tests/unit/record/flow.c
cli_tests += tests/cli/counting.bats
EXTRA_DIST += tests/bench/counting
