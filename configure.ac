AC_PREREQ([2.69])
AC_INIT([prvroof], [0.3.0])
AC_CONFIG_SRCDIR([plugin/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AC_PROG_CC
AC_PROG_CXX
AM_PROG_AS
AC_PROG_AWK
AC_PROG_LN_S
AM_PROG_AR
LT_INIT([disable-static])
AC_OPENMP
AS_IF([test "$ac_cv_prog_c_openmp" = unsupported], [AC_MSG_ERROR([$CC has no OpenMP])])
AM_CONDITIONAL([CAN_RUN_PROGRAMS], [test "$cross_compiling" != yes])
AC_SEARCH_LIBS([log10], [m])
AC_SEARCH_LIBS([dladdr], [dl])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.56])
PKG_CHECK_MODULES([XML], [expat])
PKG_CHECK_MODULES([ZLIB], [zlib])
PKG_CHECK_MODULES([JANSSON], [jansson])

dnl OPTIONAL(VARIABLE, option, purpose, test)
dnl The test sets `found`. Gives --with-option, HAVE_VARIABLE in C and make, and a summary line.
AC_DEFUN([OPTIONAL], [
    AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [leave out $3])])
    found=no
    AS_IF([test "$with_$2" != no], [$4])
    AS_IF([test $found = yes], [AC_DEFINE([HAVE_$1], [1], [Define to build $3.])],
          [test "$with_$2" = yes], [AC_MSG_ERROR([--with-$2 was given, but it was not found])])
    AM_CONDITIONAL([HAVE_$1], [test $found = yes])
    summary="$summary
$(printf '  %-4s %-11s %s' $found '$2' '$3')"
])
dnl PACKAGE_FOUND(VARIABLE, pkg-config modules)
AC_DEFUN([PACKAGE_FOUND], [PKG_CHECK_MODULES([$1], [$2], [found=yes], [:])])

dnl The wrapper on PATH is the MPI that the user has loaded. pkg-config would find the system's.
AC_DEFUN([MPI_FOUND], [
    AC_ARG_VAR([MPICC], [the compiler wrapper of the MPI library to use (default: mpicc)])
    AS_IF([test -z "$MPI_CFLAGS$MPI_LIBS"], [
        for word in $(${MPICC:-mpicc} -show 2>/dev/null | sed 's/"//g; s/-Xlinker  */-Wl,/g'); do
            AS_CASE([$word], [-I*], [MPI_CFLAGS="$MPI_CFLAGS $word"],
                    [-L*], [MPI_LIBS="$MPI_LIBS $word -Wl,-rpath,${word@%:@-L}"],
                    [-l* | -Wl,*], [MPI_LIBS="$MPI_LIBS $word"])
        done])
    AS_IF([test -z "$MPI_CFLAGS$MPI_LIBS$MPICC"], [
        for mpi in mpi-c ompi-c mpich; do
            PKG_CHECK_EXISTS([$mpi], [break])
        done
        PKG_CHECK_MODULES([MPI], [$mpi], [:], [:])])
    saved_cppflags=$CPPFLAGS saved_libs=$LIBS
    CPPFLAGS="$CPPFLAGS $MPI_CFLAGS" LIBS="$MPI_LIBS $LIBS"
    AC_MSG_CHECKING([for MPI 3])
    AC_LINK_IFELSE([AC_LANG_PROGRAM([#include <mpi.h>], [MPI_Type_size_x(MPI_INT, 0);])], [found=yes])
    AC_MSG_RESULT([$found])
    AS_IF([test $found = yes], [AC_CHECK_FUNC([MPI_Send_c], [AC_SUBST([MPI_LARGE_COUNTS], [yes])])],
          [MPI_CFLAGS= MPI_LIBS=])
    CPPFLAGS=$saved_cppflags LIBS=$saved_libs
    AC_DEFINE_UNQUOTED([BUILT_WITH_MPI], ["$MPI_LIBS"], [So that make sees a change of MPI.])])

OPTIONAL([ISAL], [isal], [fast .prv.gz], [PACKAGE_FOUND([ISAL], [libisal])])
OPTIONAL([HWLOC], [hwloc], [roofs measure], [PACKAGE_FOUND([HWLOC], [hwloc >= 2])])
OPTIONAL([MICROHTTPD], [microhttpd], [gui], [PACKAGE_FOUND([MICROHTTPD], [libmicrohttpd])])
OPTIONAL([PAPI], [papi], [hardware counters in record and counters],
         [PACKAGE_FOUND([PAPI], [papi])])
OPTIONAL([DW], [dw], [function names in record], [PACKAGE_FOUND([DW], [libdw])])
OPTIONAL([ZYDIS], [zydis], [record --count (x86-64 only)], [
    AS_IF([test "$host_cpu" = x86_64], [AC_CHECK_HEADER([Zydis/Zydis.h],
        [AC_CHECK_LIB([Zydis], [ZydisDecoderDecodeFull],
                      [found=yes; AC_SUBST([ZYDIS_LIBS], [-lZydis])])])])])
OPTIONAL([OTF2], [otf2], [export --to otf2], [
    PKG_CHECK_MODULES([OTF2], [otf2], [found=yes],
        [AC_CHECK_LIB([otf2], [OTF2_Archive_Open], [found=yes OTF2_LIBS=-lotf2])])])
OPTIONAL([MPI], [mpi], [prvroof-mpi and MPI calls in record], [MPI_FOUND])
OPTIONAL([MODULE], [module], [the module for Paraver (needs a C++ compiler)], [
    AC_LANG_PUSH([C++])
    dnl The module is linked as C. Without a cross compiler for C++, CXX is the build machine's.
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([#include <string>], [std::string s;])],
        [$CC $CFLAGS $LDFLAGS -o conftest$EXEEXT conftest.$OBJEXT -lstdc++ \
            2>&AS_MESSAGE_LOG_FD && found=yes
         rm -f conftest$EXEEXT])
    AC_LANG_POP([C++])])
OPTIONAL([CRITERION], [criterion], [the unit tests], [PACKAGE_FOUND([CRITERION], [criterion])])
OPTIONAL([BATS], [bats], [the command-line tests], [AC_CHECK_PROG([found_bats], [bats], [yes], [no])
    found=$found_bats])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
AC_MSG_NOTICE([optional parts:$summary])
