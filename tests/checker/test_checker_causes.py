"""One cause is one finding, and a waiver accepts no more than it says."""

import pytest

USERS = "typedef «int32_t|int64_t» id;\n" + "".join(
    f"struct s{i} {{ id a; int32_t b; }};\n" for i in range(47)
)


@pytest.fixture
def waivers(tmp_path):
    def write(text):
        (tmp_path / "waivers").write_text(text)
        return "--waivers", tmp_path / "waivers"

    return write


def failing(found):
    return {name for name, finding in found.items() if finding["fails"]}


def test_a_typedef_is_reported_once_with_its_users_counted(abi, pair):
    old, new = pair(USERS + "id f(id *); typedef id other; struct outer { struct s0 s; other z; };")
    for sides in (old, new), (abi.dump(old), new):
        (finding,) = abi.findings(*sides).values()
        assert finding["id"] == "retyped:id"
        assert "in 1 function, 48 structs and 1 typedef: " in finding["message"]
    assert list(abi.findings(abi.dump(old), abi.dump(new))) == ["retyped:id"]


def test_waiving_a_typedef_covers_its_users_and_no_other_change(abi, pair, waivers):
    old, new = pair(USERS + "void f(«int32_t|int64_t»); struct t { id a; «int|float» b; };")
    option = waivers("retyped:id Agreed")
    assert failing(abi.findings(old, new, *option)) == {"parameter-1:f", "retyped:t.b"}
    assert "retyped:s0.a" in failing(abi.findings(old, new, *option, "--strict"))
    assert "parameter-1:f" in failing(abi.findings(abi.dump(old), abi.dump(new), *option))


@pytest.mark.parametrize(
    ("text", "cause", "consequence"),
    [
        ("struct s { «|int n;» int a, b; };", "added:s.n", "moved:s.b"),
        ("struct s { «int n;|» int a, b; };", "removed:s.n", "resized:s"),
        ("struct s { int a«|, n»; }; struct o { struct s s; int z; };", "added:s.n", "moved:o.z"),
        ("enum e { «|N,» A, B, C };", "changed:A", "changed:C"),
        ("#define N «4|8»\nstruct s { char a[N]; int z; };", "changed:N", "moved:s.z"),
    ],
)
def test_other_causes_are_folded_but_waived_alone(abi, pair, waivers, text, cause, consequence):
    headers = pair(text)
    assert list(abi.findings(*headers)) == [cause]
    assert consequence in failing(abi.findings(*headers, *waivers(f"{cause} Agreed")))


def test_a_typedef_is_not_blamed_for_a_change_of_order(abi, pair, waivers):
    headers = pair("typedef «char|int64_t» id; struct s { id a; int «b, c|c, b»; };")
    assert "moved:s.b" in failing(abi.findings(*headers, *waivers("retyped:id Agreed")))


def test_patterns(abi, pair, waivers):
    headers = pair("«int|float» x_a(«int|float»); «int|float» x_b(void); «int|float» y(void);")
    assert failing(abi.findings(*headers, *waivers("*:x_? Internal"))) == {"result:y"}
    _, _, err = abi("check", *headers, *waivers("result:* Agreed\nremoved:z_* Stale"))
    assert err.count("\n") == 1
    assert "removed:z_*" in err


def test_one_line_accepts_tail_padding_for_a_family_of_structs(abi, pair, waivers):
    headers = pair(
        "#define DECLARE_OPTS(type, name) struct type name = {.sz = sizeof(struct type)}\n"
        "struct a_opts { size_t sz; int a; «|int b;» size_t :0; };\n"
        "struct b_opts { size_t sz; char a; «|char b, c;» size_t :0; };\n"
        "struct c_opts { size_t sz; char a; «|char inner;» int z; };"
    )
    assert "waive tail-padding:a_opts.b" in abi.findings(*headers)["added:a_opts.b"]["message"]
    option = waivers("tail-padding:*_opts.* Callers zero the whole struct")
    assert failing(abi.findings(*headers, *option)) == {"added:c_opts.inner"}
    assert "added:a_opts.b" not in failing(abi.findings(*headers, *waivers("added:a_opts.b Old")))


@pytest.mark.parametrize("options", [[], ["--strict"]])
def test_suggested_waivers_make_the_check_pass(abi, pair, waivers, options):
    headers = pair(USERS + "struct t { «|int n;» int a; };\n#define X_VERSION «1|2»")
    status, text, _ = abi("check", *headers, *options, "--suggest-waivers")
    assert status == 1
    assert ("\nchanged:X_VERSION " in text) == bool(options)
    assert abi.output("check", *headers, *options, *waivers(text)).count("Compatible") == 1
