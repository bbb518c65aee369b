import os

from spack_repo.builtin.build_systems.autotools import AutotoolsPackage

from spack.package import *


class Prvroof(AutotoolsPackage):
    """The Cache-Aware Roofline Model for whole Paraver traces."""

    # prvroof has no public address, so Spack takes the tarball from the current folder.
    manual_download = True
    license("LGPL-2.1-or-later")
    version("0.3.0")

    depends_on("c", type="build")
    depends_on("cxx", type="build", when="+module")
    depends_on("pkgconfig", type="build")
    for library in ("glib@2.56:", "expat", "zlib-api", "jansson"):
        depends_on(library)

    # configure's name for each optional part, and the package that it needs.
    optional = {
        "isal": "isa-l",
        "hwloc": "hwloc@2:",
        "microhttpd": "libmicrohttpd",
        "papi": "papi",
        "zydis": "zydis",
        "dw": "elfutils",
        "otf2": "otf2",
        "mpi": "mpi",
    }
    for part, package in optional.items():
        variant(part, default=True, description=f"Use {package}")
        depends_on(package, when=f"+{part}")
    variant("module", default=True, description="Build the module for Paraver")

    def url_for_version(self, version):
        return f"file://{os.getcwd()}/prvroof-{version}.tar.gz"

    def configure_args(self):
        parts = (*self.optional, "module")
        flags = [flag for part in parts for flag in self.with_or_without(part)]
        if self.spec.satisfies("+mpi"):
            flags.append(f"MPICC={self.spec['mpi'].mpicc}")
        return flags
