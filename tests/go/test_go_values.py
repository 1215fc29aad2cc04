"""What is read from a Go program, held against its own runtime.ReadMemStats."""

import contextlib
import json
import re
import shlex
import socket
import time
import urllib.request

import pytest

import rtsstats
from support import arm, go
from support.host import output_of, tool
from support.probe import Probe
from support.processes import wait_for_state, wait_until
from support.workload import parse_stats

MIB = 1 << 20
WORK = "retain 12", "churn 30", "major 3", "park 70", "brief 300", "major"


def check(sample, own, later):
    """`own` was taken just before the sample, and `later` just after it."""
    assert (sample["runtime"], sample["consistency"]) == ("go", "exact")
    assert sample["gcs"] == sample["major_gcs"] == sample["gc"]["number"] == own["NumGC"]
    assert sample["gc_elapsed_ns"] == own["PauseTotalNs"]
    assert sample["gc"]["elapsed_ns"] == own["LastPause"]
    assert sample["threads_total"] == own["Goroutines"]
    assert sample["major_live_bytes"] == sample["gc"]["live_bytes"]
    if "Live" in own:
        assert sample["major_live_bytes"] == own["Live"]
    assert sample["major_live_bytes"] == pytest.approx(own["HeapAlloc"], abs=MIB / 8)
    # Answering allocates a little, and may grow a stack or start a thread.
    assert 0 <= sample["allocated_bytes"] - own["TotalAlloc"] <= MIB / 16
    assert sample["stack_bytes"] == pytest.approx(own["StackInuse"], abs=MIB / 8)
    # Go gives free memory back in the background.
    least, most = sorted([own["Heap"], later["Heap"]])
    assert least - MIB <= sample["heap_bytes"] <= most + MIB


BUILDS = [(release, "stripped") for release in go.RELEASES]
BUILDS += [(go.NEWEST, way) for way in ("plain", "pie", "external-pie")]
BUILDS += [(release, way) for release in go.MORE for way in ("pie", "external-pie")]


@pytest.mark.parametrize(("release", "way"), BUILDS)
def test_a_sample_agrees_with_readmemstats(cli, start_go, release, way):
    target = start_go(release, way, GOMEMLIMIT="900MiB")
    target.do(*WORK)
    own = target.own_stats()
    sample = cli.get(target.pid)
    check(sample, own, target.own_stats())
    assert (sample["heap_limit_bytes"], sample["processors"]) == (900 * MIB, 2)
    assert f"go{sample['runtime_version']} " in output_of(go.go(release), "version")


def test_before_the_first_gc_there_is_no_live_data_and_by_default_no_limit(cli, start_go):
    sample = cli.get(start_go().pid)
    assert (sample["gcs"], sample["consistency"]) == (0, "exact")
    assert (sample["major_live_bytes"], sample["heap_limit_bytes"]) == (None, None)


def test_an_open_source_follows_gomaxprocs(probe, start_go):
    target = start_go()
    source = probe(target.pid, "processors", "threads_total")
    for count in (2, 40, 3):
        target.do(f"processors {count}", "park 5", "brief 500")
        expected = {"processors": count, "threads_total": target.own_stats()["Goroutines"]}
        assert source.read() == expected


def test_every_gc_in_the_ring_is_given_and_the_rest_are_counted_as_missed(start_go):
    target = start_go()
    with rtsstats.attach(target.pid) as process:
        target.do("major 300")
        gcs = list(process.collections(wait=False))
    assert [gc.elapsed_ns for gc, _ in gcs] == list(map(int, target.do("pauses 255").split()))
    assert [missed for _, missed in gcs] == [45] + [0] * 254


def test_pauses_are_the_runtimes_own(plain_cli, spawn, start_go):
    target = start_go()
    target.do("major 5")
    watcher = spawn(*plain_cli.argv, "pauses", target.pid, "--for=600", "--format=json")
    wait_for_state(watcher.pid, "S")
    target.do("major 101")
    own = sorted(map(int, target.do("pauses 101").split()))
    time.sleep(0.5)
    target.finish()
    table = json.loads(watcher.stdout.read())
    assert (table["method"], table["gcs"], table["seen"]) == ("timed", 101, 101)
    assert [table["p50_ns"], table["max_ns"]] == pytest.approx([own[50], own[-1]], rel=0.03)
    assert "beside the program" in table["note"]


@pytest.mark.parametrize("release", go.RELEASES)
def test_no_torn_sample_is_called_exact_in_a_storm(children, plain_build, start_go, release):
    target = start_go(release)
    target.do("storm")
    fields = "consistency", "gcs", "major_live_bytes", "gc_elapsed_ns", "gc.elapsed_ns"
    source = Probe(children, plain_build, target.pid, *fields)
    seen = {}
    while len(seen) < 300:
        source.ask(20000)
        for _, sample in source.runs():
            if sample["consistency"] == "exact" and sample["gcs"] > 0:
                assert seen.setdefault(sample["gcs"], sample) == sample
    for number, sample in seen.items():
        assert sample["major_live_bytes"] // MIB == 1 + number % 4
        if earlier := seen.get(number - 1):
            assert sample["gc_elapsed_ns"] - earlier["gc_elapsed_ns"] == sample["gc.elapsed_ns"]


def test_prometheus_agrees_with_its_own_metrics(plain_cli, spawn, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    (tmp_path / "prometheus.yml").write_text("")
    options = f"--config.file={tmp_path}/prometheus.yml", f"--storage.tsdb.path={tmp_path}"
    server = spawn(tool("prometheus"), *options, f"--web.listen-address={address}")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def metrics():
        with contextlib.suppress(OSError), opener.open(f"http://{address}/metrics") as page:
            lines = re.findall(r"^go_(\w+) (\S+)$", page.read().decode(), re.MULTILINE)
            return {name: float(value) for name, value in lines}
        return None

    before, sample, after = wait_until(metrics), plain_cli.get(server.pid), metrics()
    for name, ours in {
        "gc_duration_seconds_count": sample["gcs"],
        "gc_duration_seconds_sum": sample["gc_elapsed_ns"] / 1e9,
        "memstats_alloc_bytes_total": sample["allocated_bytes"],
    }.items():
        assert 0 < before[name] * 0.99 <= ours <= after[name] * 1.01


ON_AARCH64 = """
for program in /bin/workload-*; do
    mkfifo /tmp/in
    GOGC=off $program </tmp/in >/tmp/out &
    exec 3>/tmp/in
    printf '%s\\n' {work} stats >&3
    until grep -q NumGC /tmp/out; do sleep 0.1; done
    section get-$program; rtsstats get $! --format json
    echo stats >&3
    exec 3>&-
    wait
    section own-$program; grep NumGC /tmp/out
    rm /tmp/in /tmp/out
done
"""


def test_programs_for_aarch64_agree_too(tmp_path):
    releases = [go.NEWEST, *go.MORE]
    programs = {f"workload-{i}": go.executable(each, "aarch64") for i, each in enumerate(releases)}
    sections = arm.run_script(ON_AARCH64.format(work=shlex.join(WORK)), tmp_path, programs)
    for name in programs:
        own, later = map(parse_stats, sections[f"own-/bin/{name}"].strip().splitlines())
        check(json.loads(sections[f"get-/bin/{name}"]), own, later)
