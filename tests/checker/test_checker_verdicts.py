"""What breaks and what does not, and how the checker says so."""

import json

import pytest

from support.abi_pairs import PAIRS
from support.host import output_of, tool

EVERY_TARGET = "x86-64, i386, aarch64, armhf, s390x"


@pytest.mark.parametrize("case", PAIRS, ids=lambda case: case.name)
def test_pair(abi, case, tmp_path):
    old, new = case.write(tmp_path)
    found = abi.all_findings(abi.dump(old), new)
    levels = {finding["breaks"] for finding in found.values()}
    worst = next((level for level in ("binary", "source", "note") if level in levels), "none")
    assert worst == case.breaks, found
    assert case.finding is None or case.finding in found, found


def test_a_finding_is_a_sentence_with_each_targets_figures(abi, pair):
    status, out, _ = abi("check", *pair("struct s { long «a, b|b, a»; };"))
    assert status == 1
    assert out.splitlines()[0] == (
        "[moved:s.a] struct s.a moved from offset 0 to 8 on x86-64, aarch64, s390x, and moved "
        "from offset 0 to 4 on i386, armhf; this breaks binaries."
    )
    assert out.endswith(f" breaks. Checked 1 struct on {EVERY_TARGET}.\n")


def test_target_narrows_the_check(abi, pair):
    headers = pair("void f(«long|long long»);")
    assert abi.findings(*headers)["parameter-1:f"]["targets"] == ["i386", "armhf"]
    out = abi.output("check", *headers, "--target", "amd64,S390X")
    assert out == "Compatible. Checked 1 function on x86-64, s390x.\n"


def test_types_that_the_bindings_do_not_know(abi, pair):
    headers = pair("struct s { «_Float16|short» a; _BitInt(«7|8») b; };")
    assert set(abi.findings(*headers, "--target=aarch64")) == {"retyped:s.a", "retyped:s.b"}


@pytest.mark.parametrize(
    "text",
    [
        b"parameter-1:f Nobody calls it\n",
        b"\xef\xbb\xbf# Accepted\r\n\r\n  PARAMETER-1:f:\tNobody calls it \r\n",
        b"[parameter-1:f] # Nobody calls it",
    ],
)
def test_a_waiver_covers_one_finding(abi, pair, tmp_path, text):
    (tmp_path / "waivers").write_bytes(text)
    argv = *pair("void f(«int, int|float, float»);"), "--waivers", tmp_path / "waivers"
    waivers = {name: finding["waiver"] for name, finding in abi.findings(*argv).items()}
    assert waivers == {"parameter-1:f": "Nobody calls it", "parameter-2:f": None}


def test_waived_findings_pass_and_stale_waivers_are_named(abi, pair, tmp_path):
    (tmp_path / "waivers").write_text("renamed:s.a A typo\nremoved:g Long gone\n")
    headers = pair("struct s { int «a|b»; };")
    status, out, err = abi("check", *headers, "--waivers", tmp_path / "waivers")
    assert status == 0
    assert "only source. Waived: A typo\nCompatible, with 1 finding waived." in out
    assert "removed:g" in err


def test_waiving_a_member_does_not_hide_the_structs_growth(abi, pair, tmp_path):
    (tmp_path / "waivers").write_text("retyped:s.a Never negative\n")
    headers = pair("struct s { «int|unsigned» a; int spare[«1|2»]; };")
    assert abi.findings(*headers, "--waivers", tmp_path / "waivers")["resized:s"]["waiver"] is None


def library(path, source, nodes, soname="libx.so.1"):
    path.with_suffix(".map").write_text(nodes or "{ global: *; };")
    link = f"-Wl,-soname,{soname},--version-script={path.with_suffix('.map')}"
    output_of(
        tool("cc"), "-shared", "-nostdlib", "-fPIC", link, "-xc", "-", "-o", path, input=source
    )
    return path


F, G, V1 = "void f(void) {}", "void g(void) {}", "V1 { global: *; };"


@pytest.mark.parametrize(
    ("was", "now", "expected"),
    [
        ((F, V1), (F + G, "V1 { f; }; V2 { g; } V1;"), []),
        ((F, ""), (F, V1), []),
        ((F + G, V1), (F, V1), ["removed:g@V1"]),
        ((F, V1), (F, "V2 { f; };"), ["removed:f@V1"]),
        ((F, V1), (F, V1, "libx.so.2"), ["changed:soname"]),
        (("int v[1];", ""), ("int v[2];", V1), ["changed:v"]),
    ],
)
def test_symbols(abi, pair, tmp_path, was, now, expected):
    old, new = pair("void f(void); extern int v[];")
    stored = abi.dump(old, "--library", library(tmp_path / "old.so", *was))
    found = abi.findings(stored, new, "--library", library(tmp_path / "new.so", *now))
    assert {name: f["breaks"] for name, f in found.items()} == dict.fromkeys(expected, "binary")


def test_symbols_on_one_side_only(abi, pair, tmp_path):
    old, new = pair("void f(void);")
    option = "--library", library(tmp_path / "x.so", F, V1)
    stored = abi.dump(old, *option)
    assert "give the new library with --library" in abi.refusal("check", stored, new)
    assert "dump it with --library" in abi.refusal("check", abi.dump(new), new, *option)
    result = json.loads(abi.output("check", new, stored, "--format=json"))
    assert result["unchecked"] == ["the library's symbols, which only one side has"]


def test_a_function_that_leaves_the_header_but_stays_exported(abi, pair, tmp_path):
    old, new = pair("void f(void); «void g(void);|»")
    both, one = library(tmp_path / "a.so", F + G, ""), library(tmp_path / "b.so", F, "")
    for before in old, abi.dump(old, "--library", both):
        assert abi.findings(before, new, "--library", both)["removed:g"]["breaks"] == "source"
        assert abi.findings(before, new, "--library", one)["removed:g"]["breaks"] == "binary"


def test_a_function_that_was_never_exported(abi, pair, tmp_path):
    one = library(tmp_path / "a.so", F, "")
    libraries = "--old-library", one, "--library", one
    old, new = pair("void f(void); «void g(void);|»")
    assert abi.findings(old, new, *libraries)["removed:g"]["breaks"] == "source"
    for header in old, new:  # Now the header seems to serve a second library, which may have g.
        header.write_text(header.read_text() + "void h(void);")
    assert abi.findings(old, new, *libraries)["removed:g"]["breaks"] == "binary"


def test_dropped_symbol_versions_are_one_finding(abi, pair, tmp_path):
    was = library(tmp_path / "a.so", F + G + "void h(void) {}", "V1 { f; h; }; V2 { g; } V1;")
    argv = *pair("void f(void);"), "--old-library", was
    argv += "--library", library(tmp_path / "b.so", F + G, "")
    assert list(abi.findings(*argv)) == ["removed:symbol-versions", "removed:h@V1"]
    for waivers in "removed:symbol-versions Agreed\nremoved:h@V1 Gone", "removed:*@V? Agreed":
        (tmp_path / "waivers").write_text(waivers)
        assert "Compatible" in abi.output("check", *argv, "--waivers", tmp_path / "waivers")


def test_growth_without_evidence_names_its_waiver(abi, pair, tmp_path):
    headers = pair("struct s { int size«|, a; long long b»; };")
    assert "waive growth:s." in abi.findings(*headers)["added:s.a"]["message"]
    (tmp_path / "waivers").write_text("growth:s Callers set the size")
    assert "Compatible" in abi.output("check", *headers, "--waivers", tmp_path / "waivers")


def test_a_lost_symbol_is_a_note_only_if_no_header_mentions_it(abi, pair, tmp_path):
    old, new = pair("void f(void);")
    was, now = library(tmp_path / "a.so", F + G, ""), library(tmp_path / "b.so", F, "")
    argv = old, new, "--old-library", was, "--library", now
    assert abi.findings(*argv)["removed:g"]["breaks"] == "note"
    stored = abi.dump(old, "--library", was)
    assert abi.findings(stored, new, "--library", now)["removed:g"]["breaks"] == "note"
    old.with_name("extra.h").write_text("void g(void);")
    assert abi.findings(*argv)["removed:g"]["breaks"] == "binary"


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("#define X_VERSION «1|2»", [0, 0, 1]),
        ("struct s { int «a|b»; };", [0, 1, 1]),
        ("struct s { «int|float» a; };", [1, 1, 1]),
    ],
)
def test_the_level_that_fails(abi, pair, text, statuses):
    headers = pair(text)
    runs = [abi("check", *headers, *o) for o in (["--fail-on=binary"], [], ["--strict"])]
    assert [status for status, _, _ in runs] == statuses
    assert all(out.startswith("[") for _, out, _ in runs)


def test_markdown_keeps_names_and_reasons_as_text(abi, pair, tmp_path):
    (tmp_path / "waivers").write_text("removed:N a|b <img>\n")
    headers = pair("«#define N 1|»\n#define X_VERSION «1|2»\n«int|char» *_f(void);")
    options = "--target=i386", "--format=markdown", "--waivers", tmp_path / "waivers"
    status, out, _ = abi("check", *headers, *options)
    assert status == 1
    assert [line for line in out.splitlines() if line.startswith("#")] == [
        "## ABI check: 1 break, with 1 note and 1 finding waived",
        "### Breaks binaries",
        "### Notes",
        "### Waived",
    ]
    assert r"| `result:_f` | function \_f changed its result from int32 \* to char \* on" in out
    assert r"Waived: a\|b \<img\> |" in out
