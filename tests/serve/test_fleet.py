"""Services that restart, the alerts, the dashboard and the recipes."""

import functools
import json
import re
import shlex

import pytest
import yaml

from rtsstats._commands.serve import parse_arguments
from support import known_heaps
from support.command import USAGE, Command
from support.host import ROOT, RTSSTATS, output_of, tool
from support.isolation import own_pids
from support.processes import wait_until
from support.serving import Prometheus, Server, samples_in

EXAMPLES = ROOT / "docs/examples"
GIB = 2**30


def test_a_services_series_outlast_a_restart(spawn):
    program = shlex.quote(str(known_heaps.executable("stripped")))
    # The first of two replicas ends at a line of input, and the next line starts it again.
    script = f"""
        exec 3<&0
        serve() {{ {program} list $1 >/dev/null; }}
        (head -n 1 | serve 1; read line; sleep 300 | serve 3) <&3 &
        sleep 0.2
        sleep 300 | serve 2 &
        exec "$@"
    """
    matches = (
        "--match=^[^ ]*knownheaps list",
        "--service=api",
        "--match=^absent",
        "--service=worker",
    )
    server = Server(
        functools.partial(spawn, *own_pids(), "sh", "-c", script, "sh"),
        *matches,
        "--label=zone=a b",
    )

    def replicas():
        infos = (s.labels for s in samples_in(server.text()) if s.name == "rtsstats_info")
        return {labels["replica"]: labels["command"][-1] for labels in infos}

    wait_until(lambda: replicas() == {"0": "1", "1": "2"})
    samples = samples_in(server.text())
    assert {s.labels["zone"] for s in samples} == {"a b"}
    assert {s.name for s in samples if "pid" in s.labels} == {"rtsstats_info"}
    up = {
        (s.labels["service"], s.labels["replica"]): s.value
        for s in samples
        if s.name == "rtsstats_up"
    }
    assert up == {("api", "0"): 1, ("api", "1"): 1, ("worker", "0"): 0}
    for expected in {"1": "2"}, {"0": "3", "1": "2"}:
        print(file=server.process.stdin, flush=True)
        wait_until(lambda: replicas() == expected)  # noqa: B023


@pytest.mark.parametrize(
    "words",
    [
        "--service a",
        "--match a --service a --service b",
        "1 --label a",
        "1 --label pid=1",
        "1 --label 1a=b",
        "1 --label a=1 --label a=2",
    ],
)
def test_names_that_would_not_work_are_refused(words):
    Command(RTSSTATS).refusal(USAGE, "serve", *words.split())


def test_the_heaps_largest_rows(spawn, children):
    target = known_heaps.KnownHeap(children, "mixed", 20_000)
    server = Server(spawn, target.pid, "--heap")
    rows = wait_until(
        lambda: [s for s in samples_in(server.text()) if s.name == "rtsstats_census_bytes"]
    )
    assert len(rows) == 10
    assert {s.labels["name"]: s.value for s in rows}["main:Main.Order"] == 32 * 20_000
    output_of(tool("promtool"), "check", "metrics", input=server.text())


#: For each alert, the series that set it off, and the same where it must stay quiet.
ALERTS = {
    "NoProcessToRead": ({"rtsstats_up": "0x500"}, {"rtsstats_up": "1x500"}),
    "MemoryNearLimit": tuple(
        {
            "rtsstats_process_rss_bytes": f"{15 * GIB}x500",
            "rtsstats_process_lazy_free_bytes": f"{lazy}x500",
            "rtsstats_machine_memory_bytes": f"{16 * GIB}x500",
        }
        for lazy in (0, GIB)
    ),
    "Stalled": tuple(
        {"rtsstats_observed_max_pause_seconds": f"0+{step}x500", "rtsstats_gcs_total": "7x500"}
        for step in (60, 0)
    ),
    "LiveDataKeepsGrowing": tuple(
        {"rtsstats_major_live_estimate_bytes": f"1000+{step}x500"} for step in (20, 0)
    ),
    "MostlyCollecting": tuple(
        {
            "rtsstats_observed_seconds_total": "0+60x500",
            "rtsstats_observed_gc_seconds_total": f"0+{step}x500",
        }
        for step in (40, 20)
    ),
}


def test_each_alert_fires_on_what_a_program_with_no_flags_gives(spawn, workload, tmp_path):
    target = workload("threaded")
    target.do("retain 40", "major", "major", "minor")
    server = Server(spawn, target.pid)
    needed = {name for firing, _ in ALERTS.values() for name in firing}
    wait_until(lambda: target.do("major") and needed <= {s.name for s in samples_in(server.text())})
    rules = yaml.safe_load((EXAMPLES / "alerts.yml").read_text())["groups"][0]["rules"]
    assert {rule["alert"] for rule in rules if "alert" in rule} == ALERTS.keys()

    def case(alert, series, count):
        def labels(name):
            return '{job="j"}' if "machine" in name else '{job="j",service="api",replica="0"}'

        query = (
            f'count(ALERTS{{alertname="{alert}",alertstate="firing",service="api"}}) or vector(0)'
        )
        return {
            "interval": "1m",
            "input_series": [
                {"series": name + labels(name), "values": values} for name, values in series.items()
            ],
            "promql_expr_test": [
                {"expr": query, "eval_time": "8h", "exp_samples": [{"value": count}]}
            ],
        }

    tests = [
        case(alert, series, 1 - quiet)
        for alert, both in ALERTS.items()
        for quiet, series in enumerate(both)
    ]
    for count, headroom in (1, GIB // 10), (0, GIB // 2):
        series = {"rtsstats_last_gc_live_bytes": GIB, "rtsstats_headroom_bytes": headroom}
        tests.append(case("MemoryNearLimit", {k: f"{v}x500" for k, v in series.items()}, count))
    (tmp_path / "tests.yml").write_text(
        yaml.dump({"rule_files": [str(EXAMPLES / "alerts.yml")], "tests": tests})
    )
    output_of(tool("promtool"), "test", "rules", tmp_path / "tests.yml")


def test_each_panel_of_the_dashboard_has_data(spawn, workload, tmp_path):
    leaking = workload("threaded", "-A4m")
    leaking.do("retain 20", "major", "storm")
    prometheus = Prometheus(spawn, Server(spawn, leaking.pid, "--heap"), tmp_path)
    dashboard = json.loads((EXAMPLES / "dashboard.json").read_text())
    queries = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    assert len(queries) >= len(dashboard["panels"]) > 8
    for query in queries:
        leaking.do("retain 1")
        filled = re.sub(r"\$(instance|service)", ".*", query).replace("$__rate_interval", "10s")
        wait_until(functools.partial(prometheus.query, filled), filled)


def test_the_recipes_call_serve_rightly(tmp_path):
    unit = (EXAMPLES / "rtsstats.service").read_text()
    commands = [shlex.split(re.search("ExecStart=(.*)", unit)[1])]
    for name in "sidecar.yml", "daemonset.yml":
        pod = yaml.safe_load((EXAMPLES / name).read_text())["spec"]["template"]["spec"]
        commands.append(pod["containers"][-1]["command"])
        assert "--heap" in commands[-1], "the dashboard has a panel for the census"
    for _, command, *arguments in commands:
        assert command == "serve"
        assert all(match.service for match in parse_arguments(arguments).match)

    collector = yaml.safe_load((EXAMPLES / "otel-collector.yml").read_text())
    (tmp_path / "scrape.yml").write_text(yaml.dump(collector["receivers"]["prometheus"]["config"]))
    output_of(tool("promtool"), "check", "config", tmp_path / "scrape.yml")
