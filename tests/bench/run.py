"""Print each figure beside its goal: run.py [TOPIC...], for tests/bench/bench_TOPIC.py."""

import importlib
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from support.host import TESTS, Missing
from support.processes import Children


def main(*topics):
    everything = sorted(path.stem.removeprefix("bench_") for path in TESTS.glob("bench/bench_*.py"))
    for topic in topics or everything:
        module = importlib.import_module(f"bench.bench_{topic}")
        print(f"\n## {module.__doc__.splitlines()[0].rstrip('.')}\n")
        print("| What | Ours | Baseline | Its figure | Ratio | Goal: at most |")
        print("|---|--:|---|--:|--:|---|")
        with Children() as children:
            try:
                for figure in module.figures(children):
                    print(figure.row(), flush=True)
            except Missing as missing:
                print(f"\nThe rest was not measured: {missing}")


if __name__ == "__main__":
    main(*sys.argv[1:])
