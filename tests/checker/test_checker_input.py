"""Bad input exits 2, and nothing passes that was not compared."""

import json
import random
import subprocess
import sys

import pytest

from rtsstats.abi._checker import targets
from support.host import ROOT

ONE = "--target=x86-64"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"struct s { nothing a; };", "api.h:1:12: unknown type name 'nothing'"),
        (b"struct s { int a;", "correct the header"),
        (b'#include "gone.h"', "'gone.h' file not found (for x86-64); give its folder with -I"),
        (b"#ifdef __s390x__\n#error no\n#endif\nint f(void);", "no (for s390x)"),
        (b"#error caf\xe9", "api.h:1:2: caf"),
        (b"/* empty */", "nothing to compare"),
        (b"#ifndef __arm__\nint f(void);\n#endif", "declares nothing for armhf"),
        ("int f(void);".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_bad_header_on_either_side(abi, pair, text, message):
    good, bad = pair("int f(void);")
    bad.write_bytes(text)
    assert message in abi.refusal("check", good, bad, "--format=json")
    assert message in abi.refusal("check", bad, good)
    assert message in abi.refusal("dump", bad, "-o", bad.with_suffix(".json"))
    assert list(bad.parent.iterdir()) == [bad]


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ("check api.h", "required: NEW"),
        ("check api.h api.h --strict --fail-on binary", "not allowed with"),
        ("check api.h api.h --git v1", "--git takes one"),
        ("check api.h api.h --exclude a.h", "give a folder"),
        ("check . . --exclude *.h", "holds no .h file"),
        ("check api.h gone.h", "gone.h is not a file"),
        ("check gone.json api.h", "gone.json is not a file"),
        ("check api.h api.h --target vax", "not among x86-64"),
        ("check api.h api.h --only g", "declares no g"),
        ("check api.h api.h -I gone", "check -I"),
        ("check api.h api.h -D 1", "check -D"),
        ("check api.h api.h --waivers gone", "gone is not a file"),
        ("check api.h api.h --waivers waivers", "waivers:2: a waiver is a finding's id and then"),
        ("dump api.h --library api.h", "not a whole ELF library"),
        ("dump api.h -o gone/x.json", "cannot write gone/x.json"),
        ("dump api.h -o api.h", "is the header itself"),
    ],
)
def test_bad_usage(abi, tmp_path, monkeypatch, argv, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "api.h").write_text("int f(void);")
    (tmp_path / "waivers").write_text("# No reason:\nremoved:f\n")
    assert message in abi.refusal(*argv.split())


def test_a_target_without_system_headers(abi, pair, monkeypatch):
    monkeypatch.setattr(targets, "libc_folders", lambda target: [])
    headers = pair("#include <sys/types.h>\noff_t f(void);")
    assert "libc6-dev-s390x-cross" in abi.refusal("check", *headers, "--target=s390x")


@pytest.mark.parametrize(
    ("was", "now", "message"),
    [
        ('"format_version": 2', '"format_version": 3', "upgrade rtsstats"),
        ('"rtsstats-abi"', '"other"', "not a baseline"),
        ('"library": null', '"library": {}', "damaged"),
        ('"library": null\n}', "", "damaged"),
        ('"returns"', '"enum"', "damaged"),
        ("@i386", "@i368", "damaged"),
        ("@i386 armhf", "", "'' is no list of targets"),
        ('"only": []', '"only": ' + "[" * 100_000, "damaged"),
    ],
    ids=range(8),
)
def test_a_bad_baseline(abi, pair, was, now, message):
    old, new = pair("long f(void);")
    stored = abi.dump(old)
    assert was in stored.read_text()
    stored.write_text(stored.read_text().replace(was, now))
    assert message in abi.refusal("check", stored, new)


def test_a_baseline_saved_on_windows(abi, pair):
    old, new = pair("«int|float» f(void);")
    stored = abi.dump(old)
    stored.write_text(stored.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert list(abi.findings(stored, new)) == ["result:f"]


def test_baselines_must_have_the_targets(abi, pair):
    old, new = pair("void f(«long|long long»);")
    assert "has no i386" in abi.refusal("check", abi.dump(old), abi.dump(new, ONE))
    assert "has no i386" in abi.refusal("check", abi.dump(old, ONE), new, "--target=i386")
    assert abi.output("check", abi.dump(old, ONE), new).endswith(" on x86-64.\n")


def test_both_sides_are_read_with_the_same_defines(abi, pair):
    old, new = pair("int f(void);\n#if WIDE\n«int|float» g(void);\n#endif")
    assert list(abi.findings(abi.dump(old, "-DWIDE"), new)) == ["result:g"]
    assert list(abi.findings(abi.dump(old, "-DWIDE"), new, "-DWIDE=1")) == ["result:g"]
    for argv in ([new, "-DWIDE"], [abi.dump(new), "-DWIDE"]):
        assert "with no -D, not with -DWIDE" in abi.refusal("check", abi.dump(old), *argv)
    assert "not with no -D" in abi.refusal("check", abi.dump(old), abi.dump(new, "-DWIDE"))


def test_a_narrowed_baseline_speaks_only_for_its_names(abi, pair):
    old, new = pair("int fa(void); «int|float» fb(void);")
    assert "holds only fa" in abi.refusal("check", old, abi.dump(new, "--only", "fa"))
    stored = abi.dump(old, "--only", "fa")
    for name in ("f*", "fb"):
        assert "holds only fa" in abi.refusal("check", stored, new, "--only", name)
    assert abi.output("check", stored, new).startswith("Not checked: names other than fa.\n")


def test_only_remembers_that_a_struct_is_embedded(abi, pair):
    old, new = pair("SIZED «|uint32_t b;» }; struct o { struct s s; };")
    assert "added:s.b" in abi.findings(old, new, ONE, "--only", "s")
    assert "added:s.b" in abi.findings(abi.dump(old, ONE, "--only", "s"), new)


@pytest.mark.parametrize("include", ['"part.h"', "<part.h>"])
@pytest.mark.parametrize("pragma", ["", "#pragma GCC system_header\n"])
def test_each_side_has_its_own_includes(abi, pair, include, pragma):
    old, new = pair(f"#include {include}\nint f(void);")
    for header, value in (old, 1), (new, 2):
        header.with_name("part.h").write_text(f"{pragma}#define N {value}\n")
    if include.startswith("<"):
        assert "--old-include and" in abi.refusal("check", old, new, "-I", new.parent)
        own = "--old-include", old.parent, "--new-include", new.parent
        assert list(abi.findings(old, new, *own)) == ["changed:N"]
        old = abi.dump(old, "-I", old.parent)
    assert list(abi.findings(old, new, "-I", new.parent)) == ["changed:N"]


@pytest.mark.parametrize("include", ["linux/types.h", "time.h"])
def test_a_system_header_with_the_name_of_one_of_ours(abi, pair, include):
    old, new = pair(f"#include <{include}>\nint f(void);")
    for header, value in (old, 1), (new, 2):
        header.with_name(include.rpartition("/")[2]).write_text(f"#define N {value}\n")
    assert abi.findings(old, new) == {}


def test_an_installed_copy_does_not_stand_in_for_both_sides(abi, pair):
    old, new = pair("#include <zlib.h>\nint f(void);")
    for header, value in (old, 1), (new, 2):
        header.with_name("zlib.h").write_text(f"#define N {value}\n")
    assert "both headers include /usr/include/zlib.h" in abi.refusal("check", old, new)


def test_comparing_two_sets_of_defines(abi, pair):
    old, new = pair("#include <time.h>\nstruct ev { int id; time_t at; };")
    wide = "-D_TIME_BITS=64", "-D_FILE_OFFSET_BITS=64"
    stored = abi.dump(old), abi.dump(new, *wide)
    assert "--compare-defines" in abi.refusal("check", *stored)
    for argv in stored, (old, old, *wide), (stored[0], old, *wide), (old, stored[1]):
        found = abi.findings(*argv, "--compare-defines")
        assert found["retyped:ev.at"]["targets"] == ["i386", "armhf"]


def test_what_was_not_compared_is_named(abi, pair, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/part.h").write_text("int g(void);")
    headers = pair("#include <part.h>\nint f(void);")
    assert abi.output("check", *headers, "-I", tmp_path / "lib").splitlines()[0] == (
        f"Not checked: the headers in {tmp_path}/lib that both sides include."
    )


def test_an_order_of_bytes_that_clang_cannot_see_is_named(abi, pair):
    attribute = '__attribute__((scalar_storage_order("«big|little»-endian")))'
    headers = pair(f"struct\n#ifndef __clang__\n{attribute}\n#endif\ns {{ int a; }};")
    assert abi.output("check", *headers).startswith("Not checked: scalar_storage_order")


def test_a_baseline_of_an_earlier_release_says_what_it_lacks(abi):
    release = ROOT / "abi/baselines/1.1"
    headers = release / "include/rtsstats"
    argv = release / "librtsstats.json", headers, "--exclude=gcstats.h", "--only", "rtss_*"
    first, last = abi.output("check", *argv).splitlines()
    assert "bodies, values other than integer constants, attributes" in first
    assert last.startswith("Compatible. ")


def test_a_header_that_needs_another_first(abi, pair):
    old, new = pair("«int|float» f(FILE *);")
    assert "give -include stdio.h" in abi.refusal("check", old, new)
    assert list(abi.findings(old, new, "-include", "stdio.h")) == ["result:f"]
    assert "-include gone.h: 'gone.h' file not" in abi.refusal("dump", old, "-include", "gone.h")


def test_each_side_includes_its_own_file_first(abi, pair):
    old, new = pair("number f(void);")
    for header, c_type in (old, "int"), (new, "float"):
        header.with_name("config.h").write_text(f"typedef {c_type} number;")
    for name in "config.h", old.with_name("config.h"), new.with_name("config.h"):
        assert list(abi.findings(old, new, "-include", name)) == ["retyped:number"]


def test_macros_that_expand_without_end(abi, pair):
    doubling = "".join(f"#define M{i + 1}(x) M{i}(M{i}(x))\n" for i in range(40))
    headers = pair(f"#define M0(x) x x\n{doubling}#define TOP(x) M40(x) + «1|2»")
    assert list(abi.findings(*headers, ONE)) == ["body:TOP"]


def slots(tree):
    for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from slots(tree[key])


def test_fuzzed_baselines_give_a_verdict_or_one_line(abi, pair):
    old, new = pair(
        "#define N 1\n#define S\nenum e { A }; typedef union { long a; } u; extern u v;\n"
        "struct s { int size, b : 3; u c[2]; }; static enum e f(struct s all[], ...);\n"
        "#define M(x) g(x, 1)\nint g(u a, char b[2]) __attribute__((nonnull));"
    )
    good, fuzzed = abi.dump(old, "--target=x86-64,i386"), new.with_suffix(".json")
    values = [None, True, -1, 2**70, 1.5, "", " ", "struct s", "enum e", "\x1b", [], {}, [[]]]
    keys = ["@", "@i386", "size", "type", "enum", "value", "members", "struct ", "symbol x"]
    rng, statuses = random.Random(1), set()
    for _ in range(300):
        document = json.loads(good.read_text())
        parent, key = rng.choice(list(slots(document)))
        taken = parent.pop(key)
        if rng.random() < 0.8 and isinstance(parent, list):
            parent.insert(key, rng.choice(values))
        elif rng.random() < 0.8 and isinstance(parent, dict):
            parent.update([rng.choice([(key, rng.choice(values)), (rng.choice(keys), taken)])])
        fuzzed.write_text(json.dumps(document))
        status, out, err = abi("check", *rng.sample([good, fuzzed], 2))
        assert err.count("\n") == (status == 2), (err, document)
        assert "\x1b" not in out + err
        statuses.add(status)
    assert statuses == {0, 1, 2}


@pytest.mark.parametrize("module", ["clang", "elftools"])
def test_without_the_extra(pair, module):
    program = f"import runpy, sys; sys.modules['{module}'] = None; "
    program += "runpy.run_module('rtsstats', run_name='__main__')"
    old, _ = pair("int f(void);")
    argv = [sys.executable, "-c", program, "abi", "dump", old, "--library", old]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"needs the module {module}" in done.stderr
    assert "pip install '.[abi]'" in done.stderr
