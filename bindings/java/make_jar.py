"""Compile Java sources into a jar with a native library: make_jar.py JAVAC JAR LIBRARY SOURCE..."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

javac, jar, library, *sources = sys.argv[1:]
with tempfile.TemporaryDirectory() as classes, zipfile.ZipFile(jar, "w") as archive:
    options = ["--release", "17", "-Xlint:all", "-d", classes]
    subprocess.run([javac, *options, *(s for s in sources if s.endswith(".java"))], check=True)
    contents = {str(path.relative_to(classes)): path for path in Path(classes).rglob("*.class")}
    contents[f"rtsstats/{Path(library).name}"] = Path(library)
    for name, path in sorted(contents.items()):
        # A ZipInfo has a fixed date, so the same input gives the same jar.
        archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
