"""The bindings, built and installed as a user would, and the programs that drive them."""

import os

from . import haskell
from .host import ROOT, TESTS, locked, output_of, tool

HOSTS = "lua", "ruby", "java", "haskell"
DRIVERS = TESTS / "bindings/drivers"


class Installation:
    """Everything installed under `folder`/prefix."""

    #: That of the Haskell driver.
    optimisation = "-O0"

    def __init__(self, folder, project=ROOT, buildtype="debugoptimized"):
        self.prefix = prefix = folder / "prefix"
        for program in ("swig", "lua5.4", "ruby", "javac"):
            tool(program)
        self.jar = prefix / "share/java/rtsstats.jar"
        self.classes = folder / "classes"
        self.env = {
            "PATH": os.environ["PATH"],
            "LUA_PATH": f"{prefix}/share/lua/5.4/?.lua",
            "LUA_CPATH": f"{prefix}/lib/lua/5.4/?.so",
            "RUBYLIB": f"{prefix}/lib/ruby",
            "CLASSPATH": f"{self.jar}:{self.classes}",
        }
        with locked(folder):
            if not (folder / "build/build.ninja").exists():
                options = [
                    f"--prefix={prefix}",
                    f"--buildtype={buildtype}",
                    "-Dwerror=true",
                    *(f"-D{h}=enabled" for h in HOSTS if h != "haskell"),
                ]
                output_of(tool("meson"), "setup", *options, folder / "build", project)
            output_of("meson", "install", "--only-changed", "-C", folder / "build")
            sources = self.jar, DRIVERS / "Driver.java"
            compiled = self.classes / "Driver.class"
            if not compiled.exists() or any(
                s.stat().st_mtime > compiled.stat().st_mtime for s in sources
            ):
                output_of("javac", "-d", self.classes, sources[1], env=self.env)

    def driver(self, host):
        if host == "haskell":
            return [haskell.driver(self.prefix, optimisation=self.optimisation)]
        # A fixed heap, all of it touched, so that only native memory can make the JVM grow.
        java = ["java", "-Xms24m", "-Xmx24m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "Driver"]
        scripts = {
            "lua": ["lua5.4", DRIVERS / "driver.lua"],
            "ruby": ["ruby", DRIVERS / "driver.rb"],
        }
        return scripts.get(host, java)

    def run(self, host, command, target, under=()):
        """The words of each line that a driver prints."""
        printed = output_of(*under, *self.driver(host), command, target, env=self.env, cwd="/")
        return [line.split() for line in printed.splitlines()]
