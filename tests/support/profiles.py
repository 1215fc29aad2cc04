"""Running tests/workloads/Profiled.hs, and adding up profiles."""

import collections

from .workload import built

#: The bytes that each function allocates in a round of the mode "allocate".
BYTES_IN_ROUND = {"Main.wide": 6 * 48, "Main.narrow": 4 * 24, "Main.lazy": 3 * (32 + 16), "": 16}
PARTS = "Main.most", "Main.some", "Main.least"


def start(children, mode, way="threaded", *rts_flags, under=()):
    """A process that runs this mode for ever."""
    process = children.spawn(*under, built("Profiled.hs", way), mode, 0, "+RTS", *rts_flags)
    assert process.stdout.readline() == "ready\n"
    return process


def clocks(process):
    """The nanoseconds that each of PARTS has taken so far, as the mode "split" measures them."""
    print(file=process.stdin, flush=True)
    return [int(word) for word in process.stdout.readline().split()]


def stacks(rows, column="samples"):
    """The column's value for each stack, which is a tuple with the innermost frame first."""
    return {tuple(row["frames"].split(" < ")): row[column] for row in rows}


def totals(rows, column="samples"):
    """For each frame, the sum of the column over the stacks that have it."""
    sums = collections.Counter()
    for frames, value in stacks(rows, column).items():
        sums.update(dict.fromkeys(frames, value))
    return sums


def wrong_callers(rows):
    """How many samples of the mode "leaves" are in a leaf, and how many have the wrong caller."""
    callers = {"Main.leftLeaf": "Main.leftCaller", "Main.rightLeaf": "Main.rightCaller"}
    in_leaves = {frames: n for frames, n in stacks(rows).items() if frames[0] in callers}
    wrong = [n for frames, n in in_leaves.items() if frames[1:2] != (callers[frames[0]],)]
    return sum(in_leaves.values()), sum(wrong)
