"""What we must report, given the record that getRemoteStats returned."""

import json

from support.polyml import FIXTURES

SAVED = ["5.7.1-quiet", "5.9.2-quiet", "5.9.2-compact32-quiet", "5.9.2-in-major-gc"]

COUNTS = {
    "threads_total": ["threadsTotal"],
    "threads_running": ["threadsInML"],
    "threads_wait_io": ["threadsWaitIO"],
    "threads_wait_mutex": ["threadsWaitMutex"],
    "threads_wait_condvar": ["threadsWaitCondVar"],
    "threads_wait_signal": ["threadsWaitSignal"],
    "gcs": ["gcFullGCs", "gcPartialGCs"],
    "major_gcs": ["gcFullGCs"],
    "share_passes": ["gcSharePasses"],
    "heap_bytes": ["sizeHeap"],
    "heap_free_last_gc_bytes": ["sizeHeapFreeLastGC"],
    "heap_free_last_major_gc_bytes": ["sizeHeapFreeLastFullGC"],
    "nursery_bytes": ["sizeAllocation"],
    "nursery_free_bytes": ["sizeAllocationFree"],
    "code_bytes": ["sizeCode"],
    "stack_bytes": ["sizeStacks"],
}
TIMES = {
    "mutator_user_ns": ["timeNonGCUser_us"],
    "mutator_system_ns": ["timeNonGCSystem_us"],
    "mutator_cpu_ns": ["timeNonGCUser_us", "timeNonGCSystem_us"],
    "gc_user_ns": ["timeGCUser_us"],
    "gc_system_ns": ["timeGCSystem_us"],
    "gc_cpu_ns": ["timeGCUser_us", "timeGCSystem_us"],
    "cpu_ns": ["timeNonGCUser_us", "timeNonGCSystem_us", "timeGCUser_us", "timeGCSystem_us"],
    "mutator_elapsed_ns": ["timeNonGCReal_us"],
    "gc_elapsed_ns": ["timeGCReal_us"],
    "elapsed_ns": ["timeNonGCReal_us", "timeGCReal_us"],
}


def saved_bytes(name="5.9.2-quiet"):
    return (FIXTURES / f"{name}.bin").read_bytes()


def saved_record(name):
    return json.loads((FIXTURES / f"{name}.json").read_text())


def fields_of(record):
    """Our numeric fields. None stands for what that version lacks."""
    fields = {f"user_counter_{i}": n for i, n in enumerate(record["userCounters"])}
    for table, scale in (COUNTS, 1), (TIMES, 1000):
        for name, parts in table.items():
            known = all(part in record for part in parts)
            fields[name] = scale * sum(record[part] for part in parts) if known else None
    return fields
