"""GHC on aarch64, under a real kernel. One boot serves all the checks, as booting is slow."""

import json

from support import arm
from support.gclog import GcLog, flat

#: shellcheck works through the script, and then waits to write to a FIFO that nobody reads.
SCRIPT = r"""
(echo '#!/bin/sh'; yes 'echo $unquoted' | head -n 12) >/tmp/script
mkfifo /tmp/next
GHCRTS=-S shellcheck /tmp/script /tmp/next >/dev/null 2>/tmp/log &
pid=$!
exec 3>/tmp/next
until [ "$(cut -d' ' -f3 /proc/$pid/stat)" = S ]; do sleep 0.1; done
section get; rtsstats get $pid --format json
section census; rtsstats heap $pid --format json
section live; rtsstats heap $pid --live --format json 2>/dev/null
section retainers; rtsstats heap $pid --retainers --format json 2>/dev/null
section threads; rtsstats threads $pid --format json
section stacks; rtsstats stacks $pid --format json
section log; cat /tmp/log
yes 'echo $unquoted' | head -n 3000 >/tmp/long
shellcheck /tmp/long >/dev/null &
busy=$!
until [ "$(cut -d' ' -f14 /proc/$busy/stat)" -gt 30 ]; do sleep 0.1; done
section cpu; rtsstats profile $busy --for 2 --format json 2>/dev/null
section allocation; rtsstats profile $busy --allocation --for 2 --format json 2>/dev/null
kill $busy
section totals
GHCRTS=-t rtsstats run --format json -o /tmp/totals shellcheck --version >/dev/null 2>/tmp/report
cat /tmp/totals
section report; cat /tmp/report
"""


def test_shellcheck_is_read_with_no_option(tmp_path):
    sections = arm.run_script(SCRIPT, tmp_path)
    log = GcLog(tmp_path / "gc.log")
    log.path.write_text(sections["log"])
    sample = flat(json.loads(sections["get"]))
    log.check(sample)
    assert (sample["gcs"], sample["runtime_version"]) == (len(log.rows()), "9.0.2")
    settings = ["heap_limit_bytes", "nursery_bytes", "generations", "processors", "collector"]
    # These are the defaults of GHC 9.0, as this program accepts no others.
    assert [sample[name] for name in settings] == [None, 1 << 20, 2, 1, "copying"]

    census, live, retainers, threads = (
        json.loads(sections[name]) for name in ("census", "live", "retainers", "threads")
    )
    # Since the last GC, the program has added only a few large objects, such as its buffers.
    assert 0 <= census["total_bytes"] - sample["gc.live_bytes"] < 100_000
    assert any(row["name"].startswith("ShellCheck") for row in census["rows"])
    assert census["total_bytes"] / 10 < live["total_bytes"] == retainers["total_bytes"]
    assert threads["total"] == 1
    [stack] = json.loads(sections["stacks"])["rows"]
    assert stack["frames"].startswith("GHC.")
    assert any((row["module"] or "").startswith("ShellCheck") for row in census["rows"])

    stacks = [row["frames"] for row in json.loads(sections["cpu"])["rows"]]
    assert any(" < ShellCheck" in frames for frames in stacks)
    allocators = [row["frames"] for row in json.loads(sections["allocation"])["rows"]]
    assert any(name.startswith("Text.Parsec") for name in allocators)

    totals = json.loads(sections["totals"])
    assert f"<<ghc: {totals['allocated_bytes']} bytes, {totals['gcs']} GCs" in sections["report"]
    assert totals["partial"] is False
