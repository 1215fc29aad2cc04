"""The C code under test, built with warnings as errors."""

import functools
import hashlib
import os

from .host import BUILD, ROOT, TESTS, locked, output_of, tool

# A sanitizer's report must not pass for one of the command's own exit statuses.
SANITIZER_ENV = {
    "ASAN_OPTIONS": "exitcode=99",
    "UBSAN_OPTIONS": "exitcode=99:halt_on_error=1:print_stacktrace=1",
}
VARIANTS = {"plain": "none", "sanitized": "address,undefined"}
C_FLAGS = ["-std=c11", "-D_GNU_SOURCE", "-O2", "-g", "-Wall", "-Wextra", "-Werror"]


class Build:
    """One meson build folder. Get it from built()."""

    def __init__(self, variant):
        self.variant = variant
        self.sanitized = variant == "sanitized"
        self.folder = BUILD / variant
        self.command = self.folder / "capi/rtsstats"
        self.library = self.folder / "capi/librtsstats.so"
        self.static_library = self.folder / "capi/librtsstats.a"
        self.include = ROOT / "capi/include"
        #: What anything that links to this build must be compiled with.
        self.flags = [f"-fsanitize={VARIANTS[variant]}"] if self.sanitized else []

    def configure(self):
        if not (self.folder / "build.ninja").exists():
            options = ["-Dwerror=true", f"-Db_sanitize={VARIANTS[self.variant]}"]
            options += ["-Doptimization=1"] * self.sanitized
            output_of(tool("meson"), "setup", *options, self.folder, ROOT)

    @functools.cache  # noqa: B019 (builds live as long as the process)
    def program(self, name, *flags):
        """Compile c_programs/NAME.c, or another path under tests/, against the shared library."""
        source = TESTS / name if name.endswith(".c") else TESTS / "c_programs" / f"{name}.c"
        key = hashlib.sha256(repr((name, flags)).encode()).hexdigest()[:8]
        program = self.folder / "test-programs" / f"{source.stem}-{key}"
        libraries = self.library.parent
        link = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-lrtsstats"]
        # Another test process may be running the old one, so replace it in one step.
        fresh = program.with_suffix(f".{os.getpid()}")
        program.parent.mkdir(exist_ok=True)
        compiler = [tool("cc"), *C_FLAGS, *self.flags, f"-I{self.include}"]
        output_of(*compiler, source, *flags, *link, "-o", fresh)
        return fresh.replace(program)


@functools.cache
def built(variant="plain"):
    """The up-to-date build of one of VARIANTS."""
    build = Build(variant)
    with locked(build.folder):
        build.configure()
        output_of(tool("ninja"), "-C", build.folder)
    return build
