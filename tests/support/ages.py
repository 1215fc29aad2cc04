"""Copies of the project as an older or a newer release would be."""

import re
import shutil

from .host import ROOT

NEW_FIELD, NEW_GC_FIELD = "finalisers_run", "pinned_bytes"
DROPPED = ("process_peak_rss_bytes", "headroom_bytes", "metadata_bytes", "metadata_limit_bytes")
DROPPED_GC = ("nonmoving_gc_elapsed_ns",)
SOURCES = ["abi", "bindings", "capi", "compat", "docs", "python"]
SOURCES += ["meson.build", "meson_options.txt"]


def copy_of_project(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for source in (ROOT / name for name in SOURCES):
        if source.is_dir():
            shutil.copytree(source, folder / source.name, ignore=shutil.ignore_patterns("__py*"))
        elif source.exists():
            shutil.copy(source, folder)
    return folder


def edit(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text())
    assert count > 0, pattern
    path.write_text(text)


def add_fields(project):
    """Append NEW_FIELD, which a runtime sets, and NEW_GC_FIELD. Only the manifest changes."""
    manifest = project / "abi/rtsstats.toml"
    edit(manifest, r'abi_version = "1\.\d+"', 'abi_version = "1.99"')
    text = manifest.read_text()
    for table, name, details in (
        ("field", NEW_FIELD, 'unit = "count"\ngroup = "Finalisers"\nsettable = true'),
        ("gc_field", NEW_GC_FIELD, 'unit = "bytes"'),
    ):
        last = int(re.findall(rf"\[\[{table}\]\]\nname = .*\noffset = (\d+)", text)[-1])
        text += (
            f'\n[[{table}]]\nname = "{name}"\noffset = {last + 8}\ntype = "uint64"\n{details}\n'
            'kind = "gauge"\nsince = "1.99"\nupdated = "never"\ndoc = "For a test."\n'
        )
    manifest.write_text(text)


def drop_fields(project):
    """Remove the last fields."""
    manifest = project / "abi/rtsstats.toml"
    for table, names in (("field", DROPPED), ("gc_field", DROPPED_GC)):
        for name in names:
            edit(manifest, rf'\[\[{table}\]\]\nname = "{name}"\n(.+\n)+', "")
    # The code that uses them gets a field that no test of ages looks at.
    for path in (project / "capi").rglob("*.c"):
        path.write_text(re.sub(rf"\b({'|'.join(DROPPED)})\b", "code_bytes", path.read_text()))
