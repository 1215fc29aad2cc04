# Generated from abi/ by `make generate`. Do not edit.
# ruff: noqa: E501, N815
# fmt: off
"""GHC's old GCStats record, and where each field comes from."""

from typing import NamedTuple


class GCStats(NamedTuple):
    """GHC 8.2's record. A field is None if the runtime does not know its source."""

    bytesAllocated: int | None  # allocated_bytes
    numGcs: int | None  # gcs
    maxBytesUsed: int | None  # max_live_bytes
    numByteUsageSamples: int | None  # major_gcs
    cumulativeBytesUsed: int | None  # cumulative_live_bytes
    bytesCopied: int | None  # copied_bytes
    currentBytesUsed: int | None  # gc.live_bytes
    currentBytesSlop: int | None  # gc.slop_bytes
    maxBytesSlop: int | None  # max_slop_bytes
    peakMegabytesAllocated: int | None  # max_mem_in_use_bytes / 2^20
    mblocksAllocated: int | None  # gc.mem_in_use_bytes / 2^20
    mutatorCpuSeconds: float | None  # mutator_cpu_ns / 1e9
    mutatorWallSeconds: float | None  # mutator_elapsed_ns / 1e9
    gcCpuSeconds: float | None  # gc_cpu_ns / 1e9
    gcWallSeconds: float | None  # gc_elapsed_ns / 1e9
    cpuSeconds: float | None  # cpu_ns / 1e9
    wallSeconds: float | None  # elapsed_ns / 1e9
    parTotBytesCopied: int | None  # par_copied_bytes
    parMaxBytesCopied: int | None  # cumulative_par_max_copied_bytes


class OldField(NamedTuple):
    """An entry of abi/gcstats.toml."""

    name: str
    c_name: str
    source: str
    divisor: int
    is_double: bool
    in_ghc_8_0: bool
    pitfall: str | None
    warning: str | None


FIELDS = (
    OldField('bytesAllocated', 'bytes_allocated', 'allocated_bytes', 1, False, True, 'Not gc.allocated_bytes, which covers only the time between the last two GCs.', None),
    OldField('numGcs', 'num_gcs', 'gcs', 1, False, True, None, None),
    OldField('maxBytesUsed', 'max_bytes_used', 'max_live_bytes', 1, False, True, None, None),
    OldField('numByteUsageSamples', 'num_byte_usage_samples', 'major_gcs', 1, False, True, None, None),
    OldField('cumulativeBytesUsed', 'cumulative_bytes_used', 'cumulative_live_bytes', 1, False, True, 'A sum over the major GCs, not the current size.', None),
    OldField('bytesCopied', 'bytes_copied', 'copied_bytes', 1, False, True, 'Not gc.copied_bytes, which covers only the last GC.', None),
    OldField('currentBytesUsed', 'current_bytes_used', 'gc.live_bytes', 1, False, True, None, 'Before GHC 8.2 this changed only at a major GC. Now a minor GC sets it too, to an upper bound: for the old meaning, use major_live_bytes of rtsstats.'),
    OldField('currentBytesSlop', 'current_bytes_slop', 'gc.slop_bytes', 1, False, True, None, 'Before GHC 8.2 this changed only at a major GC. Now a minor GC sets it too.'),
    OldField('maxBytesSlop', 'max_bytes_slop', 'max_slop_bytes', 1, False, True, None, None),
    OldField('peakMegabytesAllocated', 'peak_megabytes_allocated', 'max_mem_in_use_bytes', 1048576, False, True, None, None),
    OldField('mblocksAllocated', 'mblocks_allocated', 'gc.mem_in_use_bytes', 1048576, False, False, None, None),
    OldField('mutatorCpuSeconds', 'mutator_cpu_seconds', 'mutator_cpu_ns', 1000000000, True, True, None, None),
    OldField('mutatorWallSeconds', 'mutator_wall_seconds', 'mutator_elapsed_ns', 1000000000, True, True, None, None),
    OldField('gcCpuSeconds', 'gc_cpu_seconds', 'gc_cpu_ns', 1000000000, True, True, 'Not gc.cpu_ns, which covers only the last GC.', None),
    OldField('gcWallSeconds', 'gc_wall_seconds', 'gc_elapsed_ns', 1000000000, True, True, 'Not gc.elapsed_ns, which covers only the last GC.', None),
    OldField('cpuSeconds', 'cpu_seconds', 'cpu_ns', 1000000000, True, True, None, None),
    OldField('wallSeconds', 'wall_seconds', 'elapsed_ns', 1000000000, True, True, None, None),
    OldField('parTotBytesCopied', 'par_tot_bytes_copied', 'par_copied_bytes', 1, False, True, None, None),
    OldField('parMaxBytesCopied', 'par_max_bytes_copied', 'cumulative_par_max_copied_bytes', 1, False, True, 'Not gc.par_max_copied_bytes, which covers only the last GC.', None),
)
