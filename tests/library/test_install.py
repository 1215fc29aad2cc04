"""The C library as a user installs it."""

import os
import re

import pytest

from support.host import ROOT, output_of, tool

HEADERS = sorted(path.name for path in (ROOT / "capi/include/rtsstats").glob("*.h"))


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Built and installed by the system's meson, which has no Python package at hand."""
    folder = tmp_path_factory.mktemp("install")
    system = {"env": {"PATH": "/usr/bin:/bin"}}
    tool("/usr/bin/meson")
    output_of(
        "meson", "setup", folder / "build", ROOT, f"--prefix={folder}", "--libdir=lib", **system
    )
    output_of("meson", "install", "-C", folder / "build", **system)
    return folder


@pytest.mark.parametrize("static", [False, True])
def test_the_example_builds_with_pkg_config(prefix, workload, tmp_path, static):
    env = os.environ | {
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
        "LD_LIBRARY_PATH": f"{prefix}/lib",
    }
    flags = output_of(tool("pkg-config"), "--cflags", "--libs", "rtsstats", env=env).split()
    source = ROOT / "docs/examples/read.c"
    output_of("cc", source, *flags, *["-static"] * static, "-o", tmp_path / "read")
    target = workload("threaded", "-T")
    target.do("retain 1", "major")
    printed = output_of(tmp_path / "read", target.pid, env=env)
    live = target.own_stats()["gcdetails_live_bytes"]
    assert printed == f"live: {live} bytes\nallocating: 0 bytes a second\n"


def test_old_source_builds_as_the_guide_says(prefix, tmp_path):
    command = re.search(r"```sh\n(.*?)```", (ROOT / "docs/gcstats.md").read_text(), re.DOTALL)[1]
    source = "int main(void) { GCStats s; s.num_gcs = 1; getGCStats(&s); return s.num_gcs != 0; }"
    (tmp_path / "old.c").write_text(source)
    env = os.environ | {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig"}
    output_of("sh", "-ec", command, cwd=tmp_path, env=env)
    output_of(tmp_path / "a.out", env={"LD_LIBRARY_PATH": f"{prefix}/lib"})


def test_the_library_has_its_soname_and_needs_only_libc(prefix):
    dynamic = output_of(tool("readelf"), "-d", prefix / "lib/librtsstats.so")
    assert re.findall(r"\(SONAME\).*\[(.*)\]", dynamic) == ["librtsstats.so.1"]
    assert re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic) == ["libc.so.6"]


def test_the_exports_are_the_functions_of_the_headers_and_all_versioned(prefix):
    text = "".join((prefix / "include/rtsstats" / name).read_text() for name in HEADERS)
    declared = set(re.findall(r"^RTSS_API_ [^(]*?(\w+)\(", text, re.MULTILINE))
    symbols = output_of(tool("nm"), "-D", "--defined-only", prefix / "lib/librtsstats.so")
    exported = re.findall(r" [^A] (\w+)(@@RTSSTATS_[\d.]+)?", symbols)
    assert {name for name, _ in exported} == declared
    assert all(version for _, version in exported)


def test_the_static_library_defines_only_prefixed_names(prefix):
    symbols = output_of(tool("nm"), "-g", "--defined-only", prefix / "lib/librtsstats.a")
    names = re.findall(r"^\w+ \w (\w+)$", symbols, re.MULTILINE)
    assert "rtss_read" in names
    assert [name for name in names if not name.startswith(("rtss_", "rtssi_"))] == []


def test_the_library_never_prints_exits_or_writes_to_a_target(prefix):
    symbols = output_of(tool("nm"), "-D", "--undefined-only", prefix / "lib/librtsstats.so")
    used = set(re.findall(r" U (\w+)", symbols))
    assert "process_vm_readv" in used
    forbidden = "stdout stderr printf puts perror exit _exit abort signal"
    assert not used & {*forbidden.split(), "kill", "process_vm_writev"}


def test_only_a_pause_starts_a_thread_or_handles_a_signal(prefix):
    symbols = output_of(tool("nm"), "-A", "--undefined-only", prefix / "lib/librtsstats.a")
    users = re.findall(
        r":(\w+)\.c\.o: +U (?:pthread_create|clone|sigaction)$", symbols, re.MULTILINE
    )
    assert set(users) == {"src_linux_tracer", "src_target_bulk"}


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize("standard", ["c99", "c11", "c++98", "c++17"])
def test_each_header_compiles_alone(header, standard):
    source = f"""
        #include <rtsstats/{header}>
        int main(void) {{ rtss_stats s = RTSS_STATS_INIT; return RTSS_HAS(&s, gc.live_bytes); }}
    """
    language = "c++" if "++" in standard else "c"
    warnings = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror"]
    options = [f"-std={standard}", f"-x{language}", "-fsyntax-only", f"-I{ROOT}/capi/include"]
    output_of(tool("g++" if "++" in standard else "gcc"), *warnings, *options, "-", input=source)


def test_every_function_states_its_thread_safety_and_its_release():
    for name in HEADERS:
        text = (ROOT / "capi/include/rtsstats" / name).read_text()
        for comment in re.findall(r"/\*\*((?:(?!/\*\*).)*?)\*/\s*RTSS_API_ ", text, re.DOTALL):
            assert "Thread safety:" in comment, comment
            assert "@since" in comment, comment
