ACLOCAL_AMFLAGS = -I m4
AM_LIBTOOLFLAGS = --silent
ARFLAGS = cr
AR_FLAGS = cr

AM_CPPFLAGS = -include config.h -I$(srcdir)/plugin -I$(srcdir)/tests/unit \
	-DPKGDATADIR='"$(pkgdatadir)"' -DPKGLIBDIR='"$(pkglibdir)"' \
	-DPKGLIBEXECDIR='"$(pkglibexecdir)"' \
	$(GLIB_CFLAGS) $(XML_CFLAGS) $(ZLIB_CFLAGS) $(JANSSON_CFLAGS) $(ISAL_CFLAGS) \
	$(HWLOC_CFLAGS) $(MICROHTTPD_CFLAGS) $(PAPI_CFLAGS) $(DW_CFLAGS) \
	$(OTF2_CFLAGS) $(MPI_CFLAGS) $(CRITERION_CFLAGS)
WARNINGS = -Wall -Wextra -Wshadow -Wformat=2 -Wno-missing-field-initializers $(WERROR)
# Without contraction, every CPU rounds alike and so prints the same digits.
AM_CFLAGS = -std=gnu11 $(WARNINGS) -Wmissing-prototypes -Wstrict-prototypes -Wvla \
	-fvisibility=hidden -ffp-contract=off -pthread $(OPENMP_CFLAGS)
AM_CXXFLAGS = $(WARNINGS) -fvisibility=hidden

# The engine needs only the required libraries and ISA-L; Paraver's module loads it.
noinst_LTLIBRARIES = libengine.la libtools.la
libengine_la_SOURCES =
libengine_la_LIBADD = $(GLIB_LIBS) $(XML_LIBS) $(ZLIB_LIBS) $(JANSSON_LIBS) $(ISAL_LIBS)
# What the commands need beyond the engine.
libtools_la_SOURCES =
libtools_la_LIBADD = libengine.la
# Folders may have files of one name. Libtool keeps them apart, and says so even when it is silent.
libtools_la_LINK = $(LINK) >/dev/null

bin_PROGRAMS = prvroof
# The sources in plugin/cli that all the programs share.
commands =
prvroof_LDADD = libtools.la
# Those that prvroof hands over to prvroof-tools, and the libraries that only those need.
tool_commands =
tool_libs =

check_PROGRAMS =
check_LTLIBRARIES =
pkglib_LTLIBRARIES =
unit_tests =
unit_libs =
cli_tests =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = README.md bootstrap docs

# Each folder's Makefile.mk adds its own targets to these steps.
ALL_STEPS =
INSTALL_STEPS =
UNINSTALL_STEPS =

include plugin/base/Makefile.mk
include plugin/trace/Makefile.mk
include plugin/run/Makefile.mk
include plugin/roofline/Makefile.mk
include plugin/view/Makefile.mk
include plugin/edit/Makefile.mk
include plugin/label/Makefile.mk
include plugin/export/Makefile.mk
include plugin/measure/Makefile.mk
include plugin/record/Makefile.mk
include plugin/analysis/Makefile.mk
include plugin/report/Makefile.mk
include plugin/paraver/Makefile.mk
include plugin/web/Makefile.mk
include plugin/cli/Makefile.mk
include cfgs/Makefile.mk
include share/Makefile.mk
include tests/Makefile.mk

all-local: $(ALL_STEPS)
install-data-hook: $(INSTALL_STEPS)
uninstall-local: $(UNINSTALL_STEPS)
