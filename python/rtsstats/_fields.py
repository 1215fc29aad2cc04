# Generated from abi/ by `make generate`. Do not edit.
"""A typed property for each field.

An absent field is zero, so only a zero has to be looked up in the presence mask.
"""

from ._view import Slot, View

_new = object.__new__

#: For each table, the types of its summary values and those of its columns.
TABLES: dict[str, tuple[dict[str, type], dict[str, type]]] = {
    "heap": (
        {
            "table": str,
            "pid": int,
            "runtime": str,
            "runtime_version": str,
            "sampled_unix_ns": int,
            "process_start_ns": int,
            "note": str,
            "method": str,
            "total_bytes": int,
            "total_error_bytes": int,
            "promoted_bytes": int,
            "major_gcs": int,
            "paused_ns": int,
        },
        {
            "name": str,
            "space": str,
            "count": int,
            "bytes": int,
            "share": float,
            "error_bytes": int,
            "payload_bytes": int,
            "closure_type": str,
            "module": str,
            "location": str,
        },
    ),
    "threads": (
        {
            "table": str,
            "pid": int,
            "runtime": str,
            "runtime_version": str,
            "sampled_unix_ns": int,
            "process_start_ns": int,
            "note": str,
            "total": int,
        },
        {
            "state": str,
            "label": str,
            "count": int,
            "stack_bytes": int,
        },
    ),
    "retainers": (
        {
            "table": str,
            "pid": int,
            "runtime": str,
            "runtime_version": str,
            "sampled_unix_ns": int,
            "process_start_ns": int,
            "note": str,
            "total_bytes": int,
            "paused_ns": int,
        },
        {
            "path": str,
            "bytes": int,
            "share": float,
            "count": int,
            "holds": str,
        },
    ),
    "pauses": (
        {
            "table": str,
            "pid": int,
            "runtime": str,
            "runtime_version": str,
            "sampled_unix_ns": int,
            "process_start_ns": int,
            "note": str,
            "method": str,
            "span_ns": int,
            "gcs": int,
            "seen": int,
            "gc_share": float,
            "p50_ns": int,
            "p50_at_most_ns": int,
            "p99_ns": int,
            "p99_at_most_ns": int,
            "max_ns": int,
            "max_at_most_ns": int,
        },
        {
            "from_ns": int,
            "to_ns": int,
            "count": int,
        },
    ),
}


class GCDetails(View):
    """The last collection, as `Stats.gc`. A field that the runtime does not give is None."""

    __module__ = "rtsstats"
    __slots__ = ()
    _SLOTS = (
        Slot("gc.number", 368, "uint64"),
        Slot("gc.major", 376, "uint64"),
        Slot("gc.gen", 384, "uint64"),
        Slot("gc.threads", 392, "uint64"),
        Slot("gc.allocated_bytes", 400, "uint64"),
        Slot("gc.live_bytes", 408, "uint64"),
        Slot("gc.large_objects_bytes", 416, "uint64"),
        Slot("gc.compact_bytes", 424, "uint64"),
        Slot("gc.slop_bytes", 432, "uint64"),
        Slot("gc.mem_in_use_bytes", 440, "uint64"),
        Slot("gc.copied_bytes", 448, "uint64"),
        Slot("gc.block_fragmentation_bytes", 456, "uint64"),
        Slot("gc.par_max_copied_bytes", 464, "uint64"),
        Slot("gc.par_balanced_copied_bytes", 472, "uint64"),
        Slot("gc.sync_elapsed_ns", 480, "int64"),
        Slot("gc.cpu_ns", 488, "int64"),
        Slot("gc.elapsed_ns", 496, "int64"),
        Slot("gc.end_ns", 504, "int64"),
        Slot("gc.nonmoving_gc_sync_cpu_ns", 512, "int64"),
        Slot("gc.nonmoving_gc_sync_elapsed_ns", 520, "int64"),
        Slot("gc.nonmoving_gc_cpu_ns", 528, "int64"),
        Slot("gc.nonmoving_gc_elapsed_ns", 536, "int64"),
    )

    @property
    def number(self) -> int | None:
        """Its place among all GCs, from 1.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.number or self._gc_zero(1)

    @property
    def major(self) -> int | None:
        """1 if it collected the whole heap, else 0. The generation alone does not tell.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.major or self._gc_zero(2)

    @property
    def gen(self) -> int | None:
        """The oldest generation that it collected, from 0.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.gen or self._gc_zero(3)

    @property
    def threads(self) -> int | None:
        """Threads that took part in it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.threads or self._gc_zero(4)

    @property
    def allocated_bytes(self) -> int | None:
        """Memory allocated since the GC before it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.allocated_bytes or self._gc_zero(5)

    @property
    def live_bytes(self) -> int | None:
        """Live data after it. An upper bound, or from a concurrent collector an estimate, unless it
        equals major_live_bytes.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.live_bytes or self._gc_zero(6)

    @property
    def large_objects_bytes(self) -> int | None:
        """The part of live_bytes in large objects.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.large_objects_bytes or self._gc_zero(7)

    @property
    def compact_bytes(self) -> int | None:
        """The part of live_bytes in compact regions.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.compact_bytes or self._gc_zero(8)

    @property
    def slop_bytes(self) -> int | None:
        """Unusable space in heap blocks after it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.slop_bytes or self._gc_zero(9)

    @property
    def mem_in_use_bytes(self) -> int | None:
        """Memory that the runtime held for its heap after it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.mem_in_use_bytes or self._gc_zero(10)

    @property
    def copied_bytes(self) -> int | None:
        """Data that it copied.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.copied_bytes or self._gc_zero(11)

    @property
    def block_fragmentation_bytes(self) -> int | None:
        """Free blocks that the runtime could not give back after it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.block_fragmentation_bytes or self._gc_zero(12)

    @property
    def par_max_copied_bytes(self) -> int | None:
        """Data that its busiest thread copied.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.par_max_copied_bytes or self._gc_zero(13)

    @property
    def par_balanced_copied_bytes(self) -> int | None:
        """Data whose copying its threads shared evenly.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.par_balanced_copied_bytes or self._gc_zero(14)

    @property
    def sync_elapsed_ns(self) -> int | None:
        """Wall-clock time spent waiting for threads to stop before it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.sync_elapsed_ns or self._gc_zero(15)

    @property
    def cpu_ns(self) -> int | None:
        """Its CPU time, over all its threads.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.cpu_ns or self._gc_zero(16)

    @property
    def elapsed_ns(self) -> int | None:
        """Its wall-clock time.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.elapsed_ns or self._gc_zero(17)

    @property
    def end_ns(self) -> int | None:
        """When it ended, in wall-clock time since the runtime started.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc.end_ns or self._gc_zero(18)

    @property
    def nonmoving_gc_sync_cpu_ns(self) -> int | None:
        """CPU time of the last pause that ended concurrent marking.

        A gauge. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """
        return self._c.gc.nonmoving_gc_sync_cpu_ns or self._gc_zero(19)

    @property
    def nonmoving_gc_sync_elapsed_ns(self) -> int | None:
        """Wall-clock time of the last pause that ended concurrent marking.

        A gauge. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """
        return self._c.gc.nonmoving_gc_sync_elapsed_ns or self._gc_zero(20)

    @property
    def nonmoving_gc_cpu_ns(self) -> int | None:
        """CPU time of the concurrent collector's last cycle.

        A gauge. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """
        return self._c.gc.nonmoving_gc_cpu_ns or self._gc_zero(21)

    @property
    def nonmoving_gc_elapsed_ns(self) -> int | None:
        """Wall-clock time of the concurrent collector's last cycle.

        A gauge. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """
        return self._c.gc.nonmoving_gc_elapsed_ns or self._gc_zero(22)


class Fields(View):
    """The fields that a sample and a delta have in common."""

    __slots__ = ()
    _SLOTS = (
        Slot("pid", 40, "uint64"),
        Slot("runtime", 48, "uint64"),
        Slot("consistency", 56, "uint64"),
        Slot("times_at", 64, "uint64"),
        Slot("sampled_ns", 72, "int64"),
        Slot("sampled_unix_ns", 80, "int64"),
        Slot("process_start_ns", 88, "int64"),
        Slot("recorder_serial", 96, "uint64"),
        Slot("gcs", 104, "uint64"),
        Slot("major_gcs", 112, "uint64"),
        Slot("allocated_bytes", 120, "uint64"),
        Slot("copied_bytes", 128, "uint64"),
        Slot("cumulative_live_bytes", 136, "uint64"),
        Slot("par_copied_bytes", 144, "uint64"),
        Slot("cumulative_par_max_copied_bytes", 152, "uint64"),
        Slot("cumulative_par_balanced_copied_bytes", 160, "uint64"),
        Slot("max_live_bytes", 168, "uint64"),
        Slot("max_large_objects_bytes", 176, "uint64"),
        Slot("max_compact_bytes", 184, "uint64"),
        Slot("max_slop_bytes", 192, "uint64"),
        Slot("max_mem_in_use_bytes", 200, "uint64"),
        Slot("init_cpu_ns", 208, "int64"),
        Slot("init_elapsed_ns", 216, "int64"),
        Slot("mutator_cpu_ns", 224, "int64"),
        Slot("mutator_elapsed_ns", 232, "int64"),
        Slot("gc_cpu_ns", 240, "int64"),
        Slot("gc_elapsed_ns", 248, "int64"),
        Slot("cpu_ns", 256, "int64"),
        Slot("elapsed_ns", 264, "int64"),
        Slot("gc_sync_elapsed_ns", 272, "int64"),
        Slot("nonmoving_gc_sync_cpu_ns", 280, "int64"),
        Slot("nonmoving_gc_sync_elapsed_ns", 288, "int64"),
        Slot("nonmoving_gc_sync_max_elapsed_ns", 296, "int64"),
        Slot("nonmoving_gc_cpu_ns", 304, "int64"),
        Slot("nonmoving_gc_elapsed_ns", 312, "int64"),
        Slot("nonmoving_gc_max_elapsed_ns", 320, "int64"),
        Slot("mutator_user_ns", 328, "int64"),
        Slot("mutator_system_ns", 336, "int64"),
        Slot("gc_user_ns", 344, "int64"),
        Slot("gc_system_ns", 352, "int64"),
        *GCDetails._SLOTS,
        Slot("major_live_bytes", 744, "uint64"),
        Slot("heap_bytes", 752, "uint64"),
        Slot("heap_free_last_gc_bytes", 760, "uint64"),
        Slot("heap_free_last_major_gc_bytes", 768, "uint64"),
        Slot("nursery_bytes", 776, "uint64"),
        Slot("nursery_free_bytes", 784, "uint64"),
        Slot("code_bytes", 792, "uint64"),
        Slot("stack_bytes", 800, "uint64"),
        Slot("share_passes", 808, "uint64"),
        Slot("gc_state", 816, "uint64"),
        Slot("gc_percent", 824, "uint64"),
        Slot("threads_total", 832, "uint64"),
        Slot("threads_running", 840, "uint64"),
        Slot("threads_wait_io", 848, "uint64"),
        Slot("threads_wait_mutex", 856, "uint64"),
        Slot("threads_wait_condvar", 864, "uint64"),
        Slot("threads_wait_signal", 872, "uint64"),
        Slot("user_counter_0", 880, "int64"),
        Slot("user_counter_1", 888, "int64"),
        Slot("user_counter_2", 896, "int64"),
        Slot("user_counter_3", 904, "int64"),
        Slot("user_counter_4", 912, "int64"),
        Slot("user_counter_5", 920, "int64"),
        Slot("user_counter_6", 928, "int64"),
        Slot("user_counter_7", 936, "int64"),
        Slot("process_rss_bytes", 944, "uint64"),
        Slot("process_cpu_ns", 952, "int64"),
        Slot("process_lazy_free_bytes", 960, "uint64"),
        Slot("process_memory_limit_bytes", 968, "uint64"),
        Slot("heap_limit_bytes", 976, "uint64"),
        Slot("collector", 984, "uint64"),
        Slot("generations", 992, "uint64"),
        Slot("processors", 1000, "uint64"),
        Slot("old_bytes", 1008, "uint64"),
        Slot("next_major_gc_bytes", 1016, "uint64"),
        Slot("major_live_estimate_bytes", 1024, "uint64"),
        Slot("observed_ns", 1032, "int64"),
        Slot("observed_gc_ns", 1040, "int64"),
        Slot("observed_max_pause_ns", 1048, "int64"),
        Slot("process_peak_rss_bytes", 1056, "uint64"),
    )

    @property
    def gc(self) -> GCDetails:
        """The last collection. Before the first one, each of its fields is None."""
        details = _new(GCDetails)
        details._c = self._c
        return details

    @property
    def pid(self) -> int | None:
        """The process, as numbered in the reader's pid namespace.

        A gauge. Updated: never. Since ABI 1.0.
        """
        return self._c.pid or self._zero(0, 5)

    @property
    def runtime(self) -> str | None:
        """The kind of runtime that was read.

        One of "ghc", "polyml", "native", "jvm", "go". Later releases may add words.
        """
        return self._word("runtime", self._c.runtime or self._zero(0, 6))

    @property
    def consistency(self) -> str | None:
        """Whether all GC fields provably come from one collection.

        One of "exact", "best_effort". Later releases may add words.
        """
        return self._word("consistency", self._c.consistency or self._zero(0, 7))

    @property
    def times_at(self) -> str | None:
        """The moment that cpu_ns, elapsed_ns and the mutator's times date from.

        One of "last_gc", "sample". Later releases may add words.
        """
        return self._word("times_at", self._c.times_at or self._zero(0, 8))

    @property
    def sampled_ns(self) -> int | None:
        """When the sample was taken, on the reader's monotonic clock.

        A counter. Updated: at each read. Since ABI 1.0.
        """
        return self._c.sampled_ns or self._zero(0, 9)

    @property
    def sampled_unix_ns(self) -> int | None:
        """When the sample was taken, since the Unix epoch.

        A gauge. Updated: at each read. Since ABI 1.0.
        """
        return self._c.sampled_unix_ns or self._zero(0, 10)

    @property
    def process_start_ns(self) -> int | None:
        """When the process started, since boot. With pid, it identifies the process.

        A gauge. Updated: never. Since ABI 1.0.
        """
        return self._c.process_start_ns or self._zero(0, 11)

    @property
    def recorder_serial(self) -> int | None:
        """Which of the process's recorders it is from. A later one has a higher number.

        A gauge. Updated: never. Since ABI 1.0.
        """
        return self._c.recorder_serial or self._zero(0, 12)

    @property
    def gcs(self) -> int | None:
        """Collections, minor and major.

        A counter. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gcs or self._zero(0, 13)

    @property
    def major_gcs(self) -> int | None:
        """Collections of the whole heap.

        A counter. Updated: at each major GC. Since ABI 1.0.
        """
        return self._c.major_gcs or self._zero(0, 14)

    @property
    def allocated_bytes(self) -> int | None:
        """Memory allocated up to the last GC. Go also counts it between GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.allocated_bytes or self._zero(0, 15)

    @property
    def copied_bytes(self) -> int | None:
        """Data copied by all GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.copied_bytes or self._zero(0, 16)

    @property
    def cumulative_live_bytes(self) -> int | None:
        """Live data summed over the major GCs. Divide by major_gcs for the average.

        A counter. Updated: at each major GC. Since ABI 1.0.
        """
        return self._c.cumulative_live_bytes or self._zero(0, 17)

    @property
    def par_copied_bytes(self) -> int | None:
        """Data copied by GCs that used more than one thread.

        A counter. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.par_copied_bytes or self._zero(0, 18)

    @property
    def cumulative_par_max_copied_bytes(self) -> int | None:
        """Data copied by the busiest thread, summed over the parallel GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.cumulative_par_max_copied_bytes or self._zero(0, 19)

    @property
    def cumulative_par_balanced_copied_bytes(self) -> int | None:
        """Data whose copying was evenly shared, summed over the parallel GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.cumulative_par_balanced_copied_bytes or self._zero(0, 20)

    @property
    def max_live_bytes(self) -> int | None:
        """The most live data after a major GC.

        A maximum. Updated: at each major GC. Since ABI 1.0.
        """
        return self._c.max_live_bytes or self._zero(0, 21)

    @property
    def max_large_objects_bytes(self) -> int | None:
        """The most data in large objects after a major GC.

        A maximum. Updated: at each major GC. Since ABI 1.0.
        """
        return self._c.max_large_objects_bytes or self._zero(0, 22)

    @property
    def max_compact_bytes(self) -> int | None:
        """The most data in compact regions after a major GC.

        A maximum. Updated: at each major GC. Since ABI 1.0.
        """
        return self._c.max_compact_bytes or self._zero(0, 23)

    @property
    def max_slop_bytes(self) -> int | None:
        """The most unusable space in heap blocks after a major GC.

        A maximum. Updated: at each major GC. Since ABI 1.0.
        """
        return self._c.max_slop_bytes or self._zero(0, 24)

    @property
    def max_mem_in_use_bytes(self) -> int | None:
        """The most memory that the runtime has held for its heap.

        A maximum. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.max_mem_in_use_bytes or self._zero(0, 25)

    @property
    def init_cpu_ns(self) -> int | None:
        """CPU time of the runtime's start-up.

        A counter. Updated: when start-up ends. Since ABI 1.0.
        """
        return self._c.init_cpu_ns or self._zero(0, 26)

    @property
    def init_elapsed_ns(self) -> int | None:
        """Wall-clock time of the runtime's start-up.

        A counter. Updated: when start-up ends. Since ABI 1.0.
        """
        return self._c.init_elapsed_ns or self._zero(0, 27)

    @property
    def mutator_cpu_ns(self) -> int | None:
        """CPU time outside start-up, GC and the concurrent collector. Start-up is included where
        init_cpu_ns is absent.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """
        return self._c.mutator_cpu_ns or self._zero(0, 28)

    @property
    def mutator_elapsed_ns(self) -> int | None:
        """Wall-clock time outside start-up and GC. Start-up is included where init_elapsed_ns is
        absent.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """
        return self._c.mutator_elapsed_ns or self._zero(0, 29)

    @property
    def gc_cpu_ns(self) -> int | None:
        """CPU time of all GCs, over all their threads.

        A counter. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc_cpu_ns or self._zero(0, 30)

    @property
    def gc_elapsed_ns(self) -> int | None:
        """Wall-clock time of all GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc_elapsed_ns or self._zero(0, 31)

    @property
    def cpu_ns(self) -> int | None:
        """CPU time since the runtime started, start-up included.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """
        return self._c.cpu_ns or self._zero(0, 32)

    @property
    def elapsed_ns(self) -> int | None:
        """Wall-clock time since the runtime started, start-up included.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """
        return self._c.elapsed_ns or self._zero(0, 33)

    @property
    def gc_sync_elapsed_ns(self) -> int | None:
        """Wall-clock time spent waiting for threads to stop before GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc_sync_elapsed_ns or self._zero(0, 34)

    @property
    def nonmoving_gc_sync_cpu_ns(self) -> int | None:
        """CPU time of the pauses that end concurrent marking.

        A counter. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """
        return self._c.nonmoving_gc_sync_cpu_ns or self._zero(0, 35)

    @property
    def nonmoving_gc_sync_elapsed_ns(self) -> int | None:
        """Wall-clock time of the pauses that end concurrent marking.

        A counter. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """
        return self._c.nonmoving_gc_sync_elapsed_ns or self._zero(0, 36)

    @property
    def nonmoving_gc_sync_max_elapsed_ns(self) -> int | None:
        """The longest pause that ended concurrent marking.

        A maximum. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """
        return self._c.nonmoving_gc_sync_max_elapsed_ns or self._zero(0, 37)

    @property
    def nonmoving_gc_cpu_ns(self) -> int | None:
        """CPU time of the concurrent collector.

        A counter. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """
        return self._c.nonmoving_gc_cpu_ns or self._zero(0, 38)

    @property
    def nonmoving_gc_elapsed_ns(self) -> int | None:
        """Wall-clock time of the concurrent collector.

        A counter. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """
        return self._c.nonmoving_gc_elapsed_ns or self._zero(0, 39)

    @property
    def nonmoving_gc_max_elapsed_ns(self) -> int | None:
        """The longest cycle of the concurrent collector.

        A maximum. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """
        return self._c.nonmoving_gc_max_elapsed_ns or self._zero(0, 40)

    @property
    def mutator_user_ns(self) -> int | None:
        """CPU time outside GC, in user mode.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """
        return self._c.mutator_user_ns or self._zero(0, 41)

    @property
    def mutator_system_ns(self) -> int | None:
        """CPU time outside GC, in the kernel.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """
        return self._c.mutator_system_ns or self._zero(0, 42)

    @property
    def gc_user_ns(self) -> int | None:
        """CPU time of all GCs, in user mode.

        A counter. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc_user_ns or self._zero(0, 43)

    @property
    def gc_system_ns(self) -> int | None:
        """CPU time of all GCs, in the kernel.

        A counter. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.gc_system_ns or self._zero(0, 44)

    @property
    def major_live_bytes(self) -> int | None:
        """Live data after the last major GC: the figure that shows a heap leak.

        A gauge. Updated: at each major GC. Since ABI 1.0.
        """
        return self._c.major_live_bytes or self._zero(1, 29)

    @property
    def heap_bytes(self) -> int | None:
        """Memory that the runtime holds for its heap, used or not.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.heap_bytes or self._zero(1, 30)

    @property
    def heap_free_last_gc_bytes(self) -> int | None:
        """Free space in the heap after the last GC.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """
        return self._c.heap_free_last_gc_bytes or self._zero(1, 31)

    @property
    def heap_free_last_major_gc_bytes(self) -> int | None:
        """Free space in the heap after the last major GC.

        A gauge. Updated: at each major GC. Since ABI 1.0.
        """
        return self._c.heap_free_last_major_gc_bytes or self._zero(1, 32)

    @property
    def nursery_bytes(self) -> int | None:
        """Size of the area that new objects are allocated in.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.nursery_bytes or self._zero(1, 33)

    @property
    def nursery_free_bytes(self) -> int | None:
        """Free space in the nursery.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.nursery_free_bytes or self._zero(1, 34)

    @property
    def code_bytes(self) -> int | None:
        """Memory that holds code compiled at run time.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.code_bytes or self._zero(1, 35)

    @property
    def stack_bytes(self) -> int | None:
        """Memory that holds the stacks of the runtime's threads.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.stack_bytes or self._zero(1, 36)

    @property
    def share_passes(self) -> int | None:
        """Passes that merged equal immutable objects.

        A counter. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.share_passes or self._zero(1, 37)

    @property
    def gc_state(self) -> str | None:
        """What the collector is doing now.

        One of "mutator", "minor", "major", "sharing", "other". Later releases may add words.
        """
        return self._word("gc_state", self._c.gc_state or self._zero(1, 38))

    @property
    def gc_percent(self) -> int | None:
        """How far the running GC has come, from 0 to 100.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.gc_percent or self._zero(1, 39)

    @property
    def threads_total(self) -> int | None:
        """The runtime's threads.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.threads_total or self._zero(1, 40)

    @property
    def threads_running(self) -> int | None:
        """Threads that are running the program's code.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.threads_running or self._zero(1, 41)

    @property
    def threads_wait_io(self) -> int | None:
        """Threads that wait for input or output.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.threads_wait_io or self._zero(1, 42)

    @property
    def threads_wait_mutex(self) -> int | None:
        """Threads that wait for a mutex.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.threads_wait_mutex or self._zero(1, 43)

    @property
    def threads_wait_condvar(self) -> int | None:
        """Threads that wait on a condition variable.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.threads_wait_condvar or self._zero(1, 44)

    @property
    def threads_wait_signal(self) -> int | None:
        """Threads that wait for a signal.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """
        return self._c.threads_wait_signal or self._zero(1, 45)

    @property
    def user_counter_0(self) -> int | None:
        """The program's own counter 0.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """
        return self._c.user_counter_0 or self._zero(1, 46)

    @property
    def user_counter_1(self) -> int | None:
        """The program's own counter 1.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """
        return self._c.user_counter_1 or self._zero(1, 47)

    @property
    def user_counter_2(self) -> int | None:
        """The program's own counter 2.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """
        return self._c.user_counter_2 or self._zero(1, 48)

    @property
    def user_counter_3(self) -> int | None:
        """The program's own counter 3.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """
        return self._c.user_counter_3 or self._zero(1, 49)

    @property
    def user_counter_4(self) -> int | None:
        """The program's own counter 4.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """
        return self._c.user_counter_4 or self._zero(1, 50)

    @property
    def user_counter_5(self) -> int | None:
        """The program's own counter 5.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """
        return self._c.user_counter_5 or self._zero(1, 51)

    @property
    def user_counter_6(self) -> int | None:
        """The program's own counter 6.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """
        return self._c.user_counter_6 or self._zero(1, 52)

    @property
    def user_counter_7(self) -> int | None:
        """The program's own counter 7.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """
        return self._c.user_counter_7 or self._zero(1, 53)

    @property
    def process_rss_bytes(self) -> int | None:
        """Resident memory of the whole process.

        A gauge. Updated: at each read. Since ABI 1.0.
        """
        return self._c.process_rss_bytes or self._zero(1, 54)

    @property
    def process_cpu_ns(self) -> int | None:
        """CPU time of the whole process, by the kernel's count.

        A counter. Updated: at each read. Since ABI 1.0.
        """
        return self._c.process_cpu_ns or self._zero(1, 55)

    @property
    def process_lazy_free_bytes(self) -> int | None:
        """Resident memory that the process gave back and the kernel has not yet taken.

        A gauge. Updated: at most once a second; less often in a large process. Since ABI 1.0.
        """
        return self._c.process_lazy_free_bytes or self._zero(1, 56)

    @property
    def process_memory_limit_bytes(self) -> int | None:
        """The tightest memory limit on the process's cgroup. Absent where there is none.

        A gauge. Updated: at most once a second. Since ABI 1.0.
        """
        return self._c.process_memory_limit_bytes or self._zero(1, 57)

    @property
    def heap_limit_bytes(self) -> int | None:
        """The runtime's own limit on its heap, such as GHC's -M. Absent where there is none.

        A gauge. Updated: at each read. Since ABI 1.1.
        """
        return self._c.heap_limit_bytes or self._zero(1, 58)

    @property
    def collector(self) -> str | None:
        """How the oldest generation is collected now.

        One of "copying", "compacting", "nonmoving", "g1", "zgc", "shenandoah", "concurrent". Later
        releases may add words.
        """
        return self._word("collector", self._c.collector or self._zero(1, 59))

    @property
    def generations(self) -> int | None:
        """How many generations the heap has.

        A gauge. Updated: at each read. Since ABI 1.1.
        """
        return self._c.generations or self._zero(1, 60)

    @property
    def processors(self) -> int | None:
        """How many threads may run the program's code at once now, such as GHC's capabilities.

        A gauge. Updated: at each read. Since ABI 1.1.
        """
        return self._c.processors or self._zero(1, 61)

    @property
    def old_bytes(self) -> int | None:
        """Size of the oldest generation, with its garbage and the unused ends of its blocks.

        A gauge. Updated: at each GC. Since ABI 1.1.
        """
        return self._c.old_bytes or self._zero(1, 62)

    @property
    def next_major_gc_bytes(self) -> int | None:
        """The size of the oldest generation at which it will be collected.

        A gauge. Updated: at each major GC. Since ABI 1.1.
        """
        return self._c.next_major_gc_bytes or self._zero(1, 63)

    @property
    def major_live_estimate_bytes(self) -> int | None:
        """An estimate of live data after the last major GC. Absent where it is known to be poor.

        A gauge. Updated: at each major GC. Since ABI 1.1.
        """
        return self._c.major_live_estimate_bytes or self._zero(2, 0)

    @property
    def observed_ns(self) -> int | None:
        """For how long this source has sampled the collector's state.

        A counter. Updated: while the source is observed. Since ABI 1.1.
        """
        return self._c.observed_ns or self._zero(2, 1)

    @property
    def observed_gc_ns(self) -> int | None:
        """An estimate of how much of the observed time was spent in GC.

        A counter. Updated: while the source is observed. Since ABI 1.1.
        """
        return self._c.observed_gc_ns or self._zero(2, 2)

    @property
    def observed_max_pause_ns(self) -> int | None:
        """The longest pause seen in the observed time. An estimate, unless the runtime timed it.

        A maximum. Updated: while the source is observed. Since ABI 1.1.
        """
        return self._c.observed_max_pause_ns or self._zero(2, 3)

    @property
    def process_peak_rss_bytes(self) -> int | None:
        """The most resident memory that the process has had, by the kernel's count.

        A maximum. Updated: at each read. Since ABI 1.1.
        """
        return self._c.process_peak_rss_bytes or self._zero(2, 4)
