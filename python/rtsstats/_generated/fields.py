# Generated from abi/ by `make generate`. Do not edit.
"""A typed property for each field."""

from .._native._holder import copy_as, read_int64, read_uint64
from .._native.view import Slot, View, field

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
            "description": str,
            "applies": str,
            "function": str,
            "package": str,
            "module_guessed": int,
            "used_bytes": int,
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
            "transient_bytes": int,
        },
        {
            "path": str,
            "bytes": int,
            "share": float,
            "count": int,
            "holds": str,
            "code": str,
            "made_by": str,
            "used_bytes": int,
            "values": str,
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
            "stopping_share": float,
            "p50_ns": int,
            "p50_at_most_ns": int,
            "p99_ns": int,
            "p99_at_most_ns": int,
            "max_ns": int,
            "max_at_most_ns": int,
            "max_stopping_ns": int,
        },
        {
            "from_ns": int,
            "to_ns": int,
            "count": int,
        },
    ),
    "stacks": (
        {
            "table": str,
            "pid": int,
            "runtime": str,
            "runtime_version": str,
            "sampled_unix_ns": int,
            "process_start_ns": int,
            "note": str,
            "total": int,
            "deadlocks": int,
            "stalled_ns": int,
            "paused_ns": int,
        },
        {
            "count": int,
            "threads": str,
            "state": str,
            "label": str,
            "waits_for": str,
            "held_by": str,
            "deadlocked": int,
            "holds_up_gc": int,
            "stack_bytes": int,
            "progress_stamp": int,
            "frames": str,
        },
    ),
    "cpu_profile": (
        {
            "table": str,
            "pid": int,
            "runtime": str,
            "runtime_version": str,
            "sampled_unix_ns": int,
            "process_start_ns": int,
            "note": str,
            "span_ns": int,
            "total_samples": int,
            "cpu_ns": int,
            "paused_ns": int,
        },
        {
            "frames": str,
            "samples": int,
            "share": float,
        },
    ),
    "allocation_profile": (
        {
            "table": str,
            "pid": int,
            "runtime": str,
            "runtime_version": str,
            "sampled_unix_ns": int,
            "process_start_ns": int,
            "note": str,
            "span_ns": int,
            "total_samples": int,
            "total_bytes": int,
        },
        {
            "frames": str,
            "samples": int,
            "share": float,
            "bytes": int,
        },
    ),
}
#: For each table, the values that are never absent.
REQUIRED: dict[str, list[str]] = {
    "heap": ["total_bytes", "name", "bytes"],
    "threads": ["state", "count"],
    "retainers": ["total_bytes", "path", "bytes"],
    "pauses": [],
    "stacks": [],
    "cpu_profile": [],
    "allocation_profile": [],
}

#: The tables that can pause their target, each with the flags that make it do so.
PAUSING_FLAGS = {
    "heap": 131072,
    "retainers": 0,
    "stacks": 524288,
    "cpu_profile": 0,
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
    @field(read_uint64, 368)
    def number(self) -> int | None:
        """Its place among all GCs, from 1.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 376)
    def major(self) -> int | None:
        """1 if it collected the whole heap, else 0. The generation alone does not tell.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 384)
    def gen(self) -> int | None:
        """The oldest generation that it collected, from 0.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 392)
    def threads(self) -> int | None:
        """Threads that took part in it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 400)
    def allocated_bytes(self) -> int | None:
        """Memory allocated since the GC before it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 408)
    def live_bytes(self) -> int | None:
        """Live data after it. An upper bound, or from a concurrent collector an estimate, unless it
        equals major_live_bytes.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 416)
    def large_objects_bytes(self) -> int | None:
        """The part of live_bytes in large objects.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 424)
    def compact_bytes(self) -> int | None:
        """The part of live_bytes in compact regions.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 432)
    def slop_bytes(self) -> int | None:
        """Unusable space in heap blocks after it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 440)
    def mem_in_use_bytes(self) -> int | None:
        """Memory that the runtime held for its heap after it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 448)
    def copied_bytes(self) -> int | None:
        """Data that it copied.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 456)
    def block_fragmentation_bytes(self) -> int | None:
        """Free blocks that the runtime could not give back after it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 464)
    def par_max_copied_bytes(self) -> int | None:
        """Data that its busiest thread copied.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 472)
    def par_balanced_copied_bytes(self) -> int | None:
        """Data whose copying its threads shared evenly.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_int64, 480)
    def sync_elapsed_ns(self) -> int | None:
        """Wall-clock time spent waiting for threads to stop before it.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_int64, 488)
    def cpu_ns(self) -> int | None:
        """Its CPU time, over all its threads.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_int64, 496)
    def elapsed_ns(self) -> int | None:
        """Its wall-clock time.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_int64, 504)
    def end_ns(self) -> int | None:
        """When it ended, in wall-clock time since the runtime started.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_int64, 512)
    def nonmoving_gc_sync_cpu_ns(self) -> int | None:
        """CPU time of the last pause that ended concurrent marking.

        A gauge. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """

    @property
    @field(read_int64, 520)
    def nonmoving_gc_sync_elapsed_ns(self) -> int | None:
        """Wall-clock time of the last pause that ended concurrent marking.

        A gauge. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """

    @property
    @field(read_int64, 528)
    def nonmoving_gc_cpu_ns(self) -> int | None:
        """CPU time of the concurrent collector's last cycle.

        A gauge. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """

    @property
    @field(read_int64, 536)
    def nonmoving_gc_elapsed_ns(self) -> int | None:
        """Wall-clock time of the concurrent collector's last cycle.

        A gauge. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """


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
        Slot("headroom_bytes", 1064, "uint64"),
        Slot("metadata_bytes", 1072, "uint64"),
        Slot("metadata_limit_bytes", 1080, "uint64"),
    )

    @property
    @field(copy_as, GCDetails)
    def gc(self) -> GCDetails:  # type: ignore[empty-body]
        """The last collection. Before the first one, each of its fields is None."""

    @property
    @field(read_uint64, 40)
    def pid(self) -> int | None:
        """The process, as numbered in the reader's pid namespace.

        A gauge. Updated: never. Since ABI 1.0.
        """

    @property
    def runtime(self) -> str | None:
        """The kind of runtime that was read.

        One of "ghc", "polyml", "native", "jvm", "go". Later releases may add words.
        """
        return self._word("runtime", read_uint64(48, self))

    @property
    def consistency(self) -> str | None:
        """Whether all GC fields provably come from one collection.

        One of "exact", "best_effort". Later releases may add words.
        """
        return self._word("consistency", read_uint64(56, self))

    @property
    def times_at(self) -> str | None:
        """The moment that cpu_ns, elapsed_ns and the mutator's times date from.

        One of "last_gc", "sample". Later releases may add words.
        """
        return self._word("times_at", read_uint64(64, self))

    @property
    @field(read_int64, 72)
    def sampled_ns(self) -> int | None:
        """When the sample was taken, on the reader's monotonic clock.

        A counter. Updated: at each read. Since ABI 1.0.
        """

    @property
    @field(read_int64, 80)
    def sampled_unix_ns(self) -> int | None:
        """When the sample was taken, since the Unix epoch.

        A gauge. Updated: at each read. Since ABI 1.0.
        """

    @property
    @field(read_int64, 88)
    def process_start_ns(self) -> int | None:
        """When the process started, since boot. With pid, it identifies the process.

        A gauge. Updated: never. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 96)
    def recorder_serial(self) -> int | None:
        """Which of the process's recorders it is from. A later one has a higher number.

        A gauge. Updated: never. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 104)
    def gcs(self) -> int | None:
        """Collections, minor and major.

        A counter. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 112)
    def major_gcs(self) -> int | None:
        """Collections of the whole heap.

        A counter. Updated: at each major GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 120)
    def allocated_bytes(self) -> int | None:
        """Memory allocated up to the last GC. Go also counts it between GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 128)
    def copied_bytes(self) -> int | None:
        """Data copied by all GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 136)
    def cumulative_live_bytes(self) -> int | None:
        """Live data summed over the major GCs. Divide by major_gcs for the average.

        A counter. Updated: at each major GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 144)
    def par_copied_bytes(self) -> int | None:
        """Data copied by GCs that used more than one thread.

        A counter. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 152)
    def cumulative_par_max_copied_bytes(self) -> int | None:
        """Data copied by the busiest thread, summed over the parallel GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 160)
    def cumulative_par_balanced_copied_bytes(self) -> int | None:
        """Data whose copying was evenly shared, summed over the parallel GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 168)
    def max_live_bytes(self) -> int | None:
        """The most live data after a major GC.

        A maximum. Updated: at each major GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 176)
    def max_large_objects_bytes(self) -> int | None:
        """The most data in large objects after a major GC.

        A maximum. Updated: at each major GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 184)
    def max_compact_bytes(self) -> int | None:
        """The most data in compact regions after a major GC.

        A maximum. Updated: at each major GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 192)
    def max_slop_bytes(self) -> int | None:
        """The most unusable space in heap blocks after a major GC.

        A maximum. Updated: at each major GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 200)
    def max_mem_in_use_bytes(self) -> int | None:
        """The most memory that the runtime has held for its heap.

        A maximum. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_int64, 208)
    def init_cpu_ns(self) -> int | None:
        """CPU time of the runtime's start-up.

        A counter. Updated: when start-up ends. Since ABI 1.0.
        """

    @property
    @field(read_int64, 216)
    def init_elapsed_ns(self) -> int | None:
        """Wall-clock time of the runtime's start-up.

        A counter. Updated: when start-up ends. Since ABI 1.0.
        """

    @property
    @field(read_int64, 224)
    def mutator_cpu_ns(self) -> int | None:
        """CPU time outside start-up, GC and the concurrent collector. Start-up is included where
        init_cpu_ns is absent.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """

    @property
    @field(read_int64, 232)
    def mutator_elapsed_ns(self) -> int | None:
        """Wall-clock time outside start-up and GC. Start-up is included where init_elapsed_ns is
        absent.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """

    @property
    @field(read_int64, 240)
    def gc_cpu_ns(self) -> int | None:
        """CPU time of all GCs, over all their threads.

        A counter. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_int64, 248)
    def gc_elapsed_ns(self) -> int | None:
        """Wall-clock time of all GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_int64, 256)
    def cpu_ns(self) -> int | None:
        """CPU time since the runtime started, start-up included.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """

    @property
    @field(read_int64, 264)
    def elapsed_ns(self) -> int | None:
        """Wall-clock time since the runtime started, start-up included.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """

    @property
    @field(read_int64, 272)
    def gc_sync_elapsed_ns(self) -> int | None:
        """Wall-clock time spent waiting for threads to stop before GCs.

        A counter. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_int64, 280)
    def nonmoving_gc_sync_cpu_ns(self) -> int | None:
        """CPU time of the pauses that end concurrent marking.

        A counter. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """

    @property
    @field(read_int64, 288)
    def nonmoving_gc_sync_elapsed_ns(self) -> int | None:
        """Wall-clock time of the pauses that end concurrent marking.

        A counter. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """

    @property
    @field(read_int64, 296)
    def nonmoving_gc_sync_max_elapsed_ns(self) -> int | None:
        """The longest pause that ended concurrent marking.

        A maximum. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """

    @property
    @field(read_int64, 304)
    def nonmoving_gc_cpu_ns(self) -> int | None:
        """CPU time of the concurrent collector.

        A counter. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """

    @property
    @field(read_int64, 312)
    def nonmoving_gc_elapsed_ns(self) -> int | None:
        """Wall-clock time of the concurrent collector.

        A counter. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """

    @property
    @field(read_int64, 320)
    def nonmoving_gc_max_elapsed_ns(self) -> int | None:
        """The longest cycle of the concurrent collector.

        A maximum. Updated: at the end of each concurrent cycle. Since ABI 1.0.
        """

    @property
    @field(read_int64, 328)
    def mutator_user_ns(self) -> int | None:
        """CPU time outside GC, in user mode.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """

    @property
    @field(read_int64, 336)
    def mutator_system_ns(self) -> int | None:
        """CPU time outside GC, in the kernel.

        A counter. Updated: as times_at says. Since ABI 1.0.
        """

    @property
    @field(read_int64, 344)
    def gc_user_ns(self) -> int | None:
        """CPU time of all GCs, in user mode.

        A counter. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_int64, 352)
    def gc_system_ns(self) -> int | None:
        """CPU time of all GCs, in the kernel.

        A counter. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 744)
    def major_live_bytes(self) -> int | None:
        """Live data after the last major GC: the figure that shows a heap leak.

        A gauge. Updated: at each major GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 752)
    def heap_bytes(self) -> int | None:
        """Memory that the runtime holds for its heap, used or not.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 760)
    def heap_free_last_gc_bytes(self) -> int | None:
        """Free space in the heap after the last GC.

        A gauge. Updated: at each GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 768)
    def heap_free_last_major_gc_bytes(self) -> int | None:
        """Free space in the heap after the last major GC.

        A gauge. Updated: at each major GC. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 776)
    def nursery_bytes(self) -> int | None:
        """Size of the area that new objects are allocated in.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 784)
    def nursery_free_bytes(self) -> int | None:
        """Free space in the nursery.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 792)
    def code_bytes(self) -> int | None:
        """Memory that holds code compiled at run time.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 800)
    def stack_bytes(self) -> int | None:
        """Memory that holds the stacks of the runtime's threads.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 808)
    def share_passes(self) -> int | None:
        """Passes that merged equal immutable objects.

        A counter. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    def gc_state(self) -> str | None:
        """What the collector is doing now.

        One of "mutator", "minor", "major", "sharing", "other", "stopping". Later releases may add
        words.
        """
        return self._word("gc_state", read_uint64(816, self))

    @property
    @field(read_uint64, 824)
    def gc_percent(self) -> int | None:
        """How far the running GC has come, from 0 to 100.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 832)
    def threads_total(self) -> int | None:
        """The runtime's threads.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 840)
    def threads_running(self) -> int | None:
        """Threads that are running the program's code.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 848)
    def threads_wait_io(self) -> int | None:
        """Threads that wait for input or output.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 856)
    def threads_wait_mutex(self) -> int | None:
        """Threads that wait for a mutex.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 864)
    def threads_wait_condvar(self) -> int | None:
        """Threads that wait on a condition variable.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 872)
    def threads_wait_signal(self) -> int | None:
        """Threads that wait for a signal.

        A gauge. Updated: when the runtime chooses. Since ABI 1.0.
        """

    @property
    @field(read_int64, 880)
    def user_counter_0(self) -> int | None:
        """The program's own counter 0.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """

    @property
    @field(read_int64, 888)
    def user_counter_1(self) -> int | None:
        """The program's own counter 1.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """

    @property
    @field(read_int64, 896)
    def user_counter_2(self) -> int | None:
        """The program's own counter 2.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """

    @property
    @field(read_int64, 904)
    def user_counter_3(self) -> int | None:
        """The program's own counter 3.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """

    @property
    @field(read_int64, 912)
    def user_counter_4(self) -> int | None:
        """The program's own counter 4.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """

    @property
    @field(read_int64, 920)
    def user_counter_5(self) -> int | None:
        """The program's own counter 5.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """

    @property
    @field(read_int64, 928)
    def user_counter_6(self) -> int | None:
        """The program's own counter 6.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """

    @property
    @field(read_int64, 936)
    def user_counter_7(self) -> int | None:
        """The program's own counter 7.

        A gauge. Updated: when the program sets it. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 944)
    def process_rss_bytes(self) -> int | None:
        """Resident memory of the whole process.

        A gauge. Updated: at each read. Since ABI 1.0.
        """

    @property
    @field(read_int64, 952)
    def process_cpu_ns(self) -> int | None:
        """CPU time of the whole process, by the kernel's count.

        A counter. Updated: at each read. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 960)
    def process_lazy_free_bytes(self) -> int | None:
        """Resident memory that the process gave back and the kernel has not yet taken.

        A gauge. Updated: at most once a second; less often in a large process. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 968)
    def process_memory_limit_bytes(self) -> int | None:
        """The tightest memory limit on the process's cgroup, which may be `memory.high`. Absent
        where there is none.

        A gauge. Updated: at most once a second. Since ABI 1.0.
        """

    @property
    @field(read_uint64, 976)
    def heap_limit_bytes(self) -> int | None:
        """The runtime's own limit on its heap, such as GHC's -M. Absent where there is none.

        A gauge. Updated: at each read. Since ABI 1.1.
        """

    @property
    def collector(self) -> str | None:
        """How the oldest generation is collected now.

        One of "copying", "compacting", "nonmoving", "g1", "zgc", "shenandoah", "concurrent". Later
        releases may add words.
        """
        return self._word("collector", read_uint64(984, self))

    @property
    @field(read_uint64, 992)
    def generations(self) -> int | None:
        """How many generations the heap has.

        A gauge. Updated: at each read. Since ABI 1.1.
        """

    @property
    @field(read_uint64, 1000)
    def processors(self) -> int | None:
        """How many threads may run the program's code at once now, such as GHC's capabilities.

        A gauge. Updated: at each read. Since ABI 1.1.
        """

    @property
    @field(read_uint64, 1008)
    def old_bytes(self) -> int | None:
        """Size of the oldest generation, with its garbage and the unused ends of its blocks.

        A gauge. Updated: at each GC. Since ABI 1.1.
        """

    @property
    @field(read_uint64, 1016)
    def next_major_gc_bytes(self) -> int | None:
        """The size of the oldest generation at which it will be collected.

        A gauge. Updated: at each major GC. Since ABI 1.1.
        """

    @property
    @field(read_uint64, 1024)
    def major_live_estimate_bytes(self) -> int | None:
        """An estimate of live data after the last major GC. Absent where it is known to be poor.

        A gauge. Updated: at each major GC. Since ABI 1.1.
        """

    @property
    @field(read_int64, 1032)
    def observed_ns(self) -> int | None:
        """For how long this source has sampled the collector's state.

        A counter. Updated: while the source is observed. Since ABI 1.1.
        """

    @property
    @field(read_int64, 1040)
    def observed_gc_ns(self) -> int | None:
        """An estimate of how much of the observed time was spent in GC. Absent while GCs come too
        often to be sampled.

        A counter. Updated: while the source is observed. Since ABI 1.1.
        """

    @property
    @field(read_int64, 1048)
    def observed_max_pause_ns(self) -> int | None:
        """The longest pause seen in the observed time, with its wait for threads to stop. An
        estimate, unless the runtime timed it.

        A maximum. Updated: while the source is observed. Since ABI 1.1.
        """

    @property
    @field(read_uint64, 1056)
    def process_peak_rss_bytes(self) -> int | None:
        """The most resident memory that the process has had, by the kernel's count.

        A maximum. Updated: at each read. Since ABI 1.1.
        """

    @property
    @field(read_uint64, 1064)
    def headroom_bytes(self) -> int | None:
        """An estimate of how much more live data, of today's kind, fits before the nearest of the
        sample's limits can end the process. Old garbage counts as live until a major GC has removed
        it. Absent where there is no such limit.

        A gauge. Updated: at each read. Since ABI 1.2.
        """

    @property
    @field(read_uint64, 1072)
    def metadata_bytes(self) -> int | None:
        """Memory outside the heap that describes loaded classes: the JVM's Metaspace.

        A gauge. Updated: at each GC. Since ABI 1.2.
        """

    @property
    @field(read_uint64, 1080)
    def metadata_limit_bytes(self) -> int | None:
        """The limit on metadata_bytes: the JVM's -XX:MaxMetaspaceSize. Absent where there is none.

        A gauge. Updated: never. Since ABI 1.2.
        """
