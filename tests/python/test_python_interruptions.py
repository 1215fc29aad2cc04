"""Every object works or raises amid forks, signal handlers and threads, and none hangs."""

import signal
import subprocess
import textwrap
from pathlib import Path

import pytest

from support.processes import PATIENCE, stat_of, wait_until
from support.python import python_argv, run_python

# One thread calls use() without pause, while the other forks children that call in_child().
FORKS = """
    import signal

    def keep_using():
        while True:
            use()

    warnings.simplefilter("ignore", DeprecationWarning)
    sys.setswitchinterval(1e-4)
    threading.Thread(target=keep_using, daemon=True).start()
    for _ in range(60):
        if (child := os.fork()) == 0:
            signal.alarm(20)
            in_child()
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
    print("done")
    os._exit(0)
"""
USES = {
    "process": """
        process = rtsstats.attach(int(sys.argv[1]), os_fields=True)
        use = process.read
        def in_child():
            assert process.read().pid == int(sys.argv[1])
            process.close()
    """,
    "watch": """
        process = rtsstats.attach(int(sys.argv[1]))
        use = process.watch(1e-6).__next__
        def in_child():
            samples = process.watch(1e-6)
            next(samples), next(samples)
            process.close()
            assert list(samples) == []
    """,
    "own process": """
        recorder = rtsstats.record.Recorder("own")
        use = rtsstats.get_rts_stats
        def in_child():
            assert use().pid == os.getpid()
    """,
    "recorder": """
        recorder = rtsstats.record.Recorder("own", export=True)
        def use():
            recorder.record_gc()
            for _ in range(100):
                recorder.export()
        def in_child():
            use()
            recorder.close()
    """,
    "ticky": """
        functions = [rtsstats.ticky.Function(f"f{number}") for number in range(300)]
        def use():
            functions[0].enter()
            assert len(rtsstats.ticky.read_self().counters) == 300
        in_child = use
    """,
    "cpython": """
        def use():
            rtsstats.cpython.enable()
            gc.collect(0)
            assert rtsstats.get_rts_stats("cpython").pid == os.getpid()
            rtsstats.cpython.disable()
        in_child = use
    """,
}


@pytest.mark.parametrize("kind", USES)
def test_a_child_can_use_what_another_thread_was_using_at_the_fork(workload, kind):
    program = textwrap.dedent(USES[kind]) + textwrap.dedent(FORKS)
    assert run_python(program, workload("threaded").pid) == "done\n"


@pytest.mark.parametrize("loop", ["watch(1e-6)", "collections()"])
def test_a_signal_handler_can_close_a_process_to_end_a_loop(workload, loop):
    program = f"""
        import signal
        signal.signal(signal.SIGALRM, lambda *_: process.close())
        for attempt in range(300):
            process = rtsstats.attach(int(sys.argv[1]))
            loop = process.{loop}
            signal.setitimer(signal.ITIMER_REAL, 1e-4 + attempt * 1e-6)
            for _ in loop:
                pass
        print(process)
    """
    assert run_python(program, workload("threaded").pid).endswith("closed>\n")


def has_ended(pid):
    try:
        return stat_of(pid)[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.mark.parametrize("module", ["subprocess", "rtsstats"])
def test_an_interrupted_run_kills_its_command(spawn, module):
    program = f"""
        import signal, subprocess
        signal.signal(signal.SIGINT, signal.default_int_handler)
        {module}.run(["sh", "-c", "trap '' INT TERM; echo $$; exec sleep 600"])
    """
    python = spawn(*python_argv(program), stderr=subprocess.PIPE)
    command = int(python.stdout.readline())
    wait_until(lambda: "sleep" in Path(f"/proc/{command}/comm").read_text())
    wait_until(lambda: stat_of(python.pid)[0] == "S")
    python.send_signal(signal.SIGINT)
    assert python.wait(PATIENCE) == -signal.SIGINT
    wait_until(lambda: has_ended(command), "the command to end")
    assert python.stderr.read().endswith("KeyboardInterrupt\n")
