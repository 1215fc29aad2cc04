"""One conformance suite for every host.

A driver takes a command and a pid or file, and prints lines of words, with "-" for what is absent:

    sample    for each field: by its accessor, from the whole sample, by peek, and its offset
    delta     "ready", and after a line of input the change in gcs, the interval and two rates
    table     some values of the live census, and the length of the first retainer's path
    counters  a user counter of its own recorder that it has changed, and one that it has not
    misuse    for each kind of mistake, "error" and the message
    churn     its resident KiB after each million reads; then it drops 400 sources unclosed
    contend   the errors of a "reader" and a "writer" whose handles are closed under them, amid
              what the host has of threads, forks, signal handlers and finalisers
    time      the nanoseconds for a read and one field
"""

import json
import re
import sys

import pytest

import rtsstats
from rtsstats._generated.gcstats import FIELDS as OLD_FIELDS
from support.ages import NEW_FIELD, NEW_GC_FIELD, add_fields, copy_of_project
from support.build import C_FLAGS
from support.gclog import flat
from support.host import BUILD, ROOT, TESTS, output_of, tool
from support.hosts import HOSTS, Installation
from support.library import Library
from support.processes import is_idle, wait_until
from support.python import python_argv

BIG = 2**53 + 1
RECORDER = f"""
    recorder = rtsstats.record.Recorder("big", version="2", export=True)
    recorder.record_gc(major=True, allocated_bytes={BIG}, live_bytes={2**63 - 1}, cpu_ns={BIG})
    for index, value in enumerate([-1, -{BIG}, {BIG}, -(2**63), 0]):
        recorder.set(f"user_counter_{{index}}", value)
    recorder.set("gc_state", "sharing")
    print()
    input()
"""


@pytest.fixture(scope="module")
def installed():
    return Installation(BUILD / "bindings")


@pytest.fixture
def recorder(spawn):
    process = spawn(*python_argv(RECORDER))
    process.stdout.readline()
    return process.pid


@pytest.fixture
def ghc(workload):
    target = workload("threaded", "-T")
    target.do("retain 2", "major", "minor")
    return target


def word(value):
    return "-" if value is None else str(value)


@pytest.mark.parametrize("kind", ["ghc", "file", "recorder"])
def test_every_field_agrees_in_every_host(installed, plain_build, plain_cli, request, kind):
    if kind == "file":
        target = TESTS / "fixtures/polyml/5.9.2-quiet.bin"
        stats = rtsstats.read_file(target)
        in_c = json.loads(plain_cli.output("get", "--file", target, "--format=json"))
    else:
        target = request.getfixturevalue(kind)
        target = getattr(target, "pid", target)
        with rtsstats.attach(target) as process:
            stats = process.read()
        in_c = plain_cli.get(target)
    in_c, in_python = flat(in_c), flat(stats.as_dict())
    bits = Library(plain_build.library).values(bytes(stats))
    steady = [name for name in bits if not re.match("sampled_|process_(?!start)", name)]
    assert {name: in_python[name] for name in steady} == {name: in_c[name] for name in steady}
    if kind == "recorder":
        assert (in_c["allocated_bytes"], in_c["user_counter_3"]) == (BIG, -(2**63))

    old = {
        f"old:{field.name}": float(value) / field.divisor
        if field.is_double
        else value // field.divisor
        for field in OLD_FIELDS
        if (value := in_c[field.source]) is not None
    }
    for host in HOSTS:
        lines = {name: words for name, *words in installed.run(host, "sample", target)}
        for name in steady:
            expected = [in_c[name], in_c[name], bits[name], rtsstats.abi.offsetof(name)]
            assert lines[name] == [*map(word, expected)], (host, name)
        if host != "haskell":  # Which has its GCStats in compat/haskell.
            assert {n: type(old[n])(w[0]) for n, w in lines.items() if n[:4] == "old:"} == old
        assert " ".join(lines["version"]) == word(in_c["runtime_version"])
        assert lines["size"] == [str(len(bytes(stats))), str(10**9)]
        assert lines["member"] == ["12", "500"]  # The offset and size of rtss_error.message.


@pytest.mark.parametrize("host", HOSTS)
class TestEachHost:
    def test_deltas_and_rates(self, installed, host, ghc, spawn):
        driver = spawn(*installed.driver(host), "delta", ghc.pid, env=installed.env)
        assert driver.stdout.readline() == "ready\n"
        ghc.do("minor", "major", "minor")
        _, gcs, interval, rate, absent = driver.communicate("\n")[0].split()
        assert (gcs, absent) == ("3", "-")
        assert float(rate) == pytest.approx(3e9 / int(interval))

    def test_tables(self, installed, host, ghc):
        wait_until(lambda: is_idle(ghc.pid))
        with rtsstats.attach(ghc.pid) as process:
            census, path = process.heap(live=True), process.retainers("I#")[0]["path"]
        expected = [
            "live",
            census.total_bytes,
            census[0]["name"],
            census[0]["count"],
            None,
            len(path),
        ]
        assert installed.run(host, "table", ghc.pid) == [["table", *map(word, expected)]]

    def test_the_user_counters_of_its_own_process(self, installed, host):
        assert installed.run(host, "counters", 0) == [["counters", str(-(2**63) + 3), "-"]]

    def test_each_mistake_is_an_error_of_the_language(self, installed, host, recorder):
        lines = {name: " ".join(words) for name, *words in installed.run(host, "misuse", recorder)}
        causes = {
            "field": "gcz",
            "dead": "there is no process",
            "closed": "closed",
            "short": "too few",
        }
        causes |= {
            "rate": "delta",
            "counter": "counter 8",
            "option": "jvm",
            "type": "",
            "order": "",
        }
        assert lines.keys() == causes.keys()
        for name, cause in causes.items():
            assert re.match(f"error .*{cause}", lines[name]), name

    def test_reads_leave_nothing_behind_and_sources_close_when_collected(
        self, installed, host, recorder
    ):
        few_descriptors = [tool("prlimit"), "--nofile=400"]
        first, second, last = installed.run(host, "churn", recorder, under=few_descriptors)
        assert int(second[1]) - int(first[1]) < 4096  # Less than 5 bytes a read.
        assert last == ["unclosed", "collected"]

    def test_a_handle_that_is_closed_under_its_users_raises(self, installed, host, recorder):
        # With these, glibc fills what is freed, so that a use after that crashes.
        poisoned = ["env", "MALLOC_PERTURB_=165", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0"]
        lines = installed.run(host, "contend", recorder, under=poisoned)
        assert sorted(name for name, *words in lines if "closed:" in words) == ["reader", "writer"]


@pytest.mark.parametrize(
    ("host", "name"), [("lua", "example.lua"), ("ruby", "example.rb"), ("java", "Example.java")]
)
def test_the_example_in_the_manual(installed, host, name, ghc, tmp_path):
    page = (ROOT / "docs/bindings.md").read_text()
    (tmp_path / name).write_text(re.search(rf"```{host}\n(.*?)```", page, re.DOTALL)[1])
    printed = output_of(installed.driver(host)[0], tmp_path / name, ghc.pid, env=installed.env)
    own = ghc.own_stats()
    assert re.findall(r"\d+", printed)[:2] == [str(own["gcs"]), str(own["gcdetails_live_bytes"])]


def test_a_new_field_reaches_every_host_after_a_rebuild(tmp_path, spawn):
    project = copy_of_project(tmp_path / "project")
    add_fields(project)
    newer = Installation(tmp_path, project, "plain")
    libraries = next(newer.prefix.rglob("librtsstats.so")).parent
    flags = [*C_FLAGS, f"-I{newer.prefix}/include", f"-L{libraries}", f"-Wl,-rpath,{libraries}"]
    output_of("cc", *flags, TESTS / "c_programs/any_age.c", "-lrtsstats", "-o", tmp_path / "writer")
    writer = spawn(tmp_path / "writer", "write")
    assert writer.stdout.readline() == "ready\n"

    # The writer gives each field its offset as its value.
    for host in HOSTS:
        lines = {name: words for name, *words in newer.run(host, "sample", writer.pid)}
        for name in (NEW_FIELD, f"gc.{NEW_GC_FIELD}"):
            assert lines[name] == [lines[name][-1]] * 4, (host, name)
    output_of(sys.executable, "-B", project / "abi/generate.py", tmp_path / "fields.py")
    assert f"def {NEW_FIELD}(" in (tmp_path / "fields.py").read_text()
