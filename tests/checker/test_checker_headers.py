"""Real headers, GHC's layouts, and baselines that do not depend on the machine."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from rtsstats.abi._checker import targets
from support.host import ROOT, output_of, tool
from support.workload import compiler

TYPEDEFS = [
    f"{u}int{k}{n}_t" for u in ("", "u") for k in ("", "_fast", "_least") for n in (8, 16, 32, 64)
]
TYPEDEFS += ["intptr_t", "uintmax_t", "size_t", "ptrdiff_t", "wchar_t", "bool", "va_list"]
LIMITS = "INT64_MIN UINT32_MAX SIZE_MAX UINTPTR_MAX LONG_MIN ULLONG_MAX CHAR_MIN UINT64_C(1)"
PORTABLE = "".join(
    [
        *(f"#include <{name}.h>\n" for name in ("limits", "stdarg", "stdbool", "stddef", "stdint")),
        *(f"extern {name} v_{name};\n" for name in TYPEDEFS),
        *(f"#define L{i} {name}\n" for i, name in enumerate(LIMITS.split())),
        "struct s { struct { int a; } m; enum { A } e; _Atomic struct { int b; } t; };\n",
    ]
)


def test_the_same_bytes_from_any_folder_and_without_libc(abi, tmp_path, monkeypatch):
    for folder in ("a", "b c/é"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "api.h").write_text(PORTABLE)
    first = abi.output("dump", tmp_path / "a/api.h")
    assert first.count('"constant L') == len(LIMITS.split())
    monkeypatch.chdir(tmp_path / "b c/é")
    assert abi.output("dump", "api.h") == first
    monkeypatch.setattr(targets, "libc_folders", lambda target: [])
    assert abi.output("dump", "api.h") == first


def test_a_header_above_the_virtual_environment(abi, pair):
    header, _ = pair("size_t f(void);")
    assert abi.output("dump", header, "-I", sys.prefix) == abi.output("dump", header)


def rts_header(way):
    return Path(output_of(compiler(way), "--print-libdir").strip(), "include/Rts.h")


def test_ghcs_header_from_8_2_to_9_0(abi):
    found = abi.all_findings(rts_header("8.2"), rts_header("threaded"), "--target=x86-64")
    assert "moved from offset 136 to 160" in found["moved:_RTSStats.gc"]["message"]


@pytest.mark.parametrize(
    ("name", "was", "now", "expected"),
    [
        ("zlib.h", r"uInt( +avail_in;)", r"uLong\1", ["retyped:z_stream_s.avail_in"]),
        ("linux/stat.h", r"__u16\s+__spare0\[1\]", "__u16 stx_new", []),
        ("linux/stat.h", r"__u32(\s+stx_uid)", r"__s32\1", ["retyped:statx.stx_uid"]),
    ],
)
def test_system_headers(abi, tmp_path, name, was, now, expected):
    installed, edited = Path("/usr/include", name), tmp_path / Path(name).name
    text, count = re.subn(was, now, installed.read_text())
    assert count == 1
    edited.write_text(text)
    shutil.copy("/usr/include/zconf.h", tmp_path)
    assert list(abi.findings(installed, edited)) == expected


def test_what_moved_between_two_ghcs(abi):
    assert re.search(r"RTSStats\.gc +moved from 136 to 160\n", abi.output("ghc", "8.2.2", "9.0.2"))
    result = json.loads(abi.output("ghc", "9.0", "8.2", "--format=json"))
    assert {"name": "RTSStats.gc", "change": "moved", "from": 160, "to": 136} in result[
        "differences"
    ]
    assert abi.output("ghc", "9.2.5", "9.4").startswith("0 changes")


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ("8.0.2 9.0", "no GHC 8.0.2"),
        ("9.0 99.2", "no GHC 99.2"),
        ("8.10 9.0", "two layouts"),
        ("9.0", "give two GHC versions"),
        ("--verify /no/ghc", "give the path of a ghc"),
        ("--verify true", "is not a GHC"),
    ],
)
def test_unknown_ghcs(abi, argv, message):
    assert message in abi.refusal("ghc", *argv.split())


@pytest.mark.parametrize("way", ["8.2", "threaded", "9.6"])
def test_the_table_agrees_with_real_compilers(abi, way):
    assert "agree with the layout" in abi.output("ghc", "--verify", compiler(way))


@pytest.mark.parametrize(
    ("version", "header", "was", "now", "entry", "row"),
    [
        ("9.0.2", "RtsAPI.h", "uint32_t gcs;", "int32_t gcs;", "layouts", "uint32_t to int32"),
        ("9.0.2", "RtsAPI.h", "uint32_t gcs;", "uint64_t x, gcs;", "layouts", "added at 0"),
        ("9.0.2", "rts/Flags.h", "FILE   *statsFile;", "FILE *x, *y;", "gc_flags", ""),
        (
            "9.0.2",
            "rts/storage/TSO.h",
            "StgWord32  stack_size;",
            "StgWord x, y, stack_size;",
            "heap",
            "STACK_POINTER",
        ),
        (
            "9.0.2",
            "DerivedConstants.h",
            "rCurrentTSO 872",
            "rCurrentTSO 880",
            "heap",
            "CAP_CURRENT_TSO",
        ),
        ("99.2.1", "RtsAPI.h", "", "", "layouts", ""),
    ],
)
def test_a_compiler_that_differs(abi, tmp_path, version, header, was, now, entry, row):
    edited = shutil.copytree(rts_header("threaded").parent, tmp_path / "rts-1/include") / header
    assert was in edited.read_text()
    edited.write_text(edited.read_text().replace(was, now))
    fake = tmp_path / "ghc"
    fake.write_text(f'#!/bin/sh\n[ "$1" = --print-libdir ] && echo {tmp_path} || echo {version}\n')
    fake.chmod(0o755)
    status, out, _ = abi("ghc", "--verify", fake)
    rows, _, entries = out.partition("Add to abi/ghc-layouts.json:")
    assert status == 1
    assert row in rows
    assert json.loads(entries)[entry]["first"] == version


def test_the_manuals_examples(tmp_path):
    page = (ROOT / "docs/abi-checker.md").read_text()
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    env["GIT_CONFIG_GLOBAL"] = os.devnull

    def blocks(language):
        return "".join(re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL))

    def shell(script):
        return output_of("sh", "-ec", script, env=env, cwd=tmp_path)

    def write_header(signs):
        lines = (line[1:] for line in blocks("diff").splitlines(True) if line[0] in signs)
        (tmp_path / "include/mylib.h").write_text("".join(lines))

    (tmp_path / "include").mkdir()
    write_header(" -")
    source = "int mylib_get(void) { return 0; }"
    output_of(tool("cc"), "-shared", "-xc", "-", "-o", tmp_path / "libmylib.so", input=source)
    (tmp_path / "abi.waivers").write_text(blocks("text"))
    shell(
        "git init; git add include; git -c user.name=t -c user.email=t@example.invalid commit -m 1;"
        "git tag v1.2; mkdir old; cp -r include old"
    )
    assert shell(blocks("sh")).count("Compatible") == 6

    write_header(" +")
    command, _, shown = blocks("console").removeprefix("$ ").partition("\n")
    assert shell(f"{command} || test $? = 1") == shown
