commands += plugin/cli/paraver.c
libtools_la_SOURCES += \
	plugin/paraver/programs.c plugin/paraver/programs.h \
	plugin/paraver/settings.c plugin/paraver/settings.h

if HAVE_MODULE
pkglib_LTLIBRARIES += libprvroof-paraver.la libprvroof-engine.la

# Paraver's exceptions pass through this library.
libprvroof_paraver_la_CFLAGS = $(recorder_cflags) -fexceptions
libprvroof_paraver_la_LDFLAGS = $(recorder_ldflags)
libprvroof_paraver_la_SOURCES = plugin/paraver/module/calls.h plugin/paraver/module/preload.c

libprvroof_engine_la_CFLAGS = $(AM_CFLAGS) -fexceptions
libprvroof_engine_la_LDFLAGS = -module -avoid-version -export-symbols-regex '^prvroof_module_'
libprvroof_engine_la_LIBADD = libengine.la libcxx.la -lstdc++
libprvroof_engine_la_SOURCES = \
	plugin/paraver/module/functions.c plugin/paraver/module/functions.h \
	plugin/paraver/module/hints.c plugin/paraver/module/hints.h \
	plugin/paraver/module/kernel.c plugin/paraver/module/kernel.h \
	plugin/paraver/module/message.c plugin/paraver/module/message.h \
	plugin/paraver/module/room.c plugin/paraver/module/room.h \
	plugin/paraver/module/start.c \
	plugin/paraver/module/traces.c plugin/paraver/module/traces.h \
	plugin/paraver/module/values.c plugin/paraver/module/values.h

# Apart, so that the engine is linked as C: linking C++, Libtool would drop OpenMP's library.
noinst_LTLIBRARIES += libcxx.la
libcxx_la_SOURCES = plugin/paraver/module/cxx.cc plugin/paraver/module/cxx.h
endif

cli_tests += tests/cli/module.bats tests/cli/paraver.bats
