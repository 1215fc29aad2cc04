-- Generated from abi/ by `make generate`. Do not edit.

-- | A function for each field of a sample.
module Rtsstats.Fields where

import Data.Int (Int64)
import Data.Word (Word64)
import Foreign (peekByteOff)
import Rtsstats.Codes
import Rtsstats.Sample (Stats, field)

#include <rtsstats/types.h>

-- | The process, as numbered in the reader's pid namespace.
pid :: Stats -> Maybe Word64
pid = field (#offset rtss_stats, pid) (#peek rtss_stats, pid)

-- | The kind of runtime that was read.
runtime :: Stats -> Maybe Runtime
runtime = fmap fromCode . field (#offset rtss_stats, runtime) (#peek rtss_stats, runtime)

-- | Whether all GC fields provably come from one collection.
consistency :: Stats -> Maybe Consistency
consistency = fmap fromCode . field (#offset rtss_stats, consistency) (#peek rtss_stats, consistency)

-- | The moment that cpu_ns, elapsed_ns and the mutator's times date from.
timesAt :: Stats -> Maybe TimesAt
timesAt = fmap fromCode . field (#offset rtss_stats, times_at) (#peek rtss_stats, times_at)

-- | When the sample was taken, on the reader's monotonic clock.
sampledNs :: Stats -> Maybe Int64
sampledNs = field (#offset rtss_stats, sampled_ns) (#peek rtss_stats, sampled_ns)

-- | When the sample was taken, since the Unix epoch.
sampledUnixNs :: Stats -> Maybe Int64
sampledUnixNs = field (#offset rtss_stats, sampled_unix_ns) (#peek rtss_stats, sampled_unix_ns)

-- | When the process started, since boot. With pid, it identifies the process.
processStartNs :: Stats -> Maybe Int64
processStartNs = field (#offset rtss_stats, process_start_ns) (#peek rtss_stats, process_start_ns)

-- | Which of the process's recorders it is from. A later one has a higher number.
recorderSerial :: Stats -> Maybe Word64
recorderSerial = field (#offset rtss_stats, recorder_serial) (#peek rtss_stats, recorder_serial)

-- | Collections, minor and major.
gcs :: Stats -> Maybe Word64
gcs = field (#offset rtss_stats, gcs) (#peek rtss_stats, gcs)

-- | Collections of the whole heap.
majorGcs :: Stats -> Maybe Word64
majorGcs = field (#offset rtss_stats, major_gcs) (#peek rtss_stats, major_gcs)

-- | Memory allocated up to the last GC. Go also counts it between GCs.
allocatedBytes :: Stats -> Maybe Word64
allocatedBytes = field (#offset rtss_stats, allocated_bytes) (#peek rtss_stats, allocated_bytes)

-- | Data copied by all GCs.
copiedBytes :: Stats -> Maybe Word64
copiedBytes = field (#offset rtss_stats, copied_bytes) (#peek rtss_stats, copied_bytes)

-- | Live data summed over the major GCs. Divide by major_gcs for the average.
cumulativeLiveBytes :: Stats -> Maybe Word64
cumulativeLiveBytes = field (#offset rtss_stats, cumulative_live_bytes) (#peek rtss_stats, cumulative_live_bytes)

-- | Data copied by GCs that used more than one thread.
parCopiedBytes :: Stats -> Maybe Word64
parCopiedBytes = field (#offset rtss_stats, par_copied_bytes) (#peek rtss_stats, par_copied_bytes)

-- | Data copied by the busiest thread, summed over the parallel GCs.
cumulativeParMaxCopiedBytes :: Stats -> Maybe Word64
cumulativeParMaxCopiedBytes = field (#offset rtss_stats, cumulative_par_max_copied_bytes) (#peek rtss_stats, cumulative_par_max_copied_bytes)

-- | Data whose copying was evenly shared, summed over the parallel GCs.
cumulativeParBalancedCopiedBytes :: Stats -> Maybe Word64
cumulativeParBalancedCopiedBytes = field (#offset rtss_stats, cumulative_par_balanced_copied_bytes) (#peek rtss_stats, cumulative_par_balanced_copied_bytes)

-- | The most live data after a major GC.
maxLiveBytes :: Stats -> Maybe Word64
maxLiveBytes = field (#offset rtss_stats, max_live_bytes) (#peek rtss_stats, max_live_bytes)

-- | The most data in large objects after a major GC.
maxLargeObjectsBytes :: Stats -> Maybe Word64
maxLargeObjectsBytes = field (#offset rtss_stats, max_large_objects_bytes) (#peek rtss_stats, max_large_objects_bytes)

-- | The most data in compact regions after a major GC.
maxCompactBytes :: Stats -> Maybe Word64
maxCompactBytes = field (#offset rtss_stats, max_compact_bytes) (#peek rtss_stats, max_compact_bytes)

-- | The most unusable space in heap blocks after a major GC.
maxSlopBytes :: Stats -> Maybe Word64
maxSlopBytes = field (#offset rtss_stats, max_slop_bytes) (#peek rtss_stats, max_slop_bytes)

-- | The most memory that the runtime has held for its heap.
maxMemInUseBytes :: Stats -> Maybe Word64
maxMemInUseBytes = field (#offset rtss_stats, max_mem_in_use_bytes) (#peek rtss_stats, max_mem_in_use_bytes)

-- | CPU time of the runtime's start-up.
initCpuNs :: Stats -> Maybe Int64
initCpuNs = field (#offset rtss_stats, init_cpu_ns) (#peek rtss_stats, init_cpu_ns)

-- | Wall-clock time of the runtime's start-up.
initElapsedNs :: Stats -> Maybe Int64
initElapsedNs = field (#offset rtss_stats, init_elapsed_ns) (#peek rtss_stats, init_elapsed_ns)

-- | CPU time outside start-up, GC and the concurrent collector. Start-up is included where
-- init_cpu_ns is absent.
mutatorCpuNs :: Stats -> Maybe Int64
mutatorCpuNs = field (#offset rtss_stats, mutator_cpu_ns) (#peek rtss_stats, mutator_cpu_ns)

-- | Wall-clock time outside start-up and GC. Start-up is included where init_elapsed_ns is absent.
mutatorElapsedNs :: Stats -> Maybe Int64
mutatorElapsedNs = field (#offset rtss_stats, mutator_elapsed_ns) (#peek rtss_stats, mutator_elapsed_ns)

-- | CPU time of all GCs, over all their threads.
gcCpuNs :: Stats -> Maybe Int64
gcCpuNs = field (#offset rtss_stats, gc_cpu_ns) (#peek rtss_stats, gc_cpu_ns)

-- | Wall-clock time of all GCs.
gcElapsedNs :: Stats -> Maybe Int64
gcElapsedNs = field (#offset rtss_stats, gc_elapsed_ns) (#peek rtss_stats, gc_elapsed_ns)

-- | CPU time since the runtime started, start-up included.
cpuNs :: Stats -> Maybe Int64
cpuNs = field (#offset rtss_stats, cpu_ns) (#peek rtss_stats, cpu_ns)

-- | Wall-clock time since the runtime started, start-up included.
elapsedNs :: Stats -> Maybe Int64
elapsedNs = field (#offset rtss_stats, elapsed_ns) (#peek rtss_stats, elapsed_ns)

-- | Wall-clock time spent waiting for threads to stop before GCs.
gcSyncElapsedNs :: Stats -> Maybe Int64
gcSyncElapsedNs = field (#offset rtss_stats, gc_sync_elapsed_ns) (#peek rtss_stats, gc_sync_elapsed_ns)

-- | CPU time of the pauses that end concurrent marking.
nonmovingGcSyncCpuNs :: Stats -> Maybe Int64
nonmovingGcSyncCpuNs = field (#offset rtss_stats, nonmoving_gc_sync_cpu_ns) (#peek rtss_stats, nonmoving_gc_sync_cpu_ns)

-- | Wall-clock time of the pauses that end concurrent marking.
nonmovingGcSyncElapsedNs :: Stats -> Maybe Int64
nonmovingGcSyncElapsedNs = field (#offset rtss_stats, nonmoving_gc_sync_elapsed_ns) (#peek rtss_stats, nonmoving_gc_sync_elapsed_ns)

-- | The longest pause that ended concurrent marking.
nonmovingGcSyncMaxElapsedNs :: Stats -> Maybe Int64
nonmovingGcSyncMaxElapsedNs = field (#offset rtss_stats, nonmoving_gc_sync_max_elapsed_ns) (#peek rtss_stats, nonmoving_gc_sync_max_elapsed_ns)

-- | CPU time of the concurrent collector.
nonmovingGcCpuNs :: Stats -> Maybe Int64
nonmovingGcCpuNs = field (#offset rtss_stats, nonmoving_gc_cpu_ns) (#peek rtss_stats, nonmoving_gc_cpu_ns)

-- | Wall-clock time of the concurrent collector.
nonmovingGcElapsedNs :: Stats -> Maybe Int64
nonmovingGcElapsedNs = field (#offset rtss_stats, nonmoving_gc_elapsed_ns) (#peek rtss_stats, nonmoving_gc_elapsed_ns)

-- | The longest cycle of the concurrent collector.
nonmovingGcMaxElapsedNs :: Stats -> Maybe Int64
nonmovingGcMaxElapsedNs = field (#offset rtss_stats, nonmoving_gc_max_elapsed_ns) (#peek rtss_stats, nonmoving_gc_max_elapsed_ns)

-- | CPU time outside GC, in user mode.
mutatorUserNs :: Stats -> Maybe Int64
mutatorUserNs = field (#offset rtss_stats, mutator_user_ns) (#peek rtss_stats, mutator_user_ns)

-- | CPU time outside GC, in the kernel.
mutatorSystemNs :: Stats -> Maybe Int64
mutatorSystemNs = field (#offset rtss_stats, mutator_system_ns) (#peek rtss_stats, mutator_system_ns)

-- | CPU time of all GCs, in user mode.
gcUserNs :: Stats -> Maybe Int64
gcUserNs = field (#offset rtss_stats, gc_user_ns) (#peek rtss_stats, gc_user_ns)

-- | CPU time of all GCs, in the kernel.
gcSystemNs :: Stats -> Maybe Int64
gcSystemNs = field (#offset rtss_stats, gc_system_ns) (#peek rtss_stats, gc_system_ns)

-- | Of the last GC. Its place among all GCs, from 1.
lastGcNumber :: Stats -> Maybe Word64
lastGcNumber = field (#offset rtss_stats, gc.number) (#peek rtss_stats, gc.number)

-- | Of the last GC. 1 if it collected the whole heap, else 0. The generation alone does not tell.
lastGcMajor :: Stats -> Maybe Word64
lastGcMajor = field (#offset rtss_stats, gc.major) (#peek rtss_stats, gc.major)

-- | Of the last GC. The oldest generation that it collected, from 0.
lastGcGen :: Stats -> Maybe Word64
lastGcGen = field (#offset rtss_stats, gc.gen) (#peek rtss_stats, gc.gen)

-- | Of the last GC. Threads that took part in it.
lastGcThreads :: Stats -> Maybe Word64
lastGcThreads = field (#offset rtss_stats, gc.threads) (#peek rtss_stats, gc.threads)

-- | Of the last GC. Memory allocated since the GC before it.
lastGcAllocatedBytes :: Stats -> Maybe Word64
lastGcAllocatedBytes = field (#offset rtss_stats, gc.allocated_bytes) (#peek rtss_stats, gc.allocated_bytes)

-- | Of the last GC. Live data after it. An upper bound, or from a concurrent collector an estimate,
-- unless it equals major_live_bytes.
lastGcLiveBytes :: Stats -> Maybe Word64
lastGcLiveBytes = field (#offset rtss_stats, gc.live_bytes) (#peek rtss_stats, gc.live_bytes)

-- | Of the last GC. The part of live_bytes in large objects.
lastGcLargeObjectsBytes :: Stats -> Maybe Word64
lastGcLargeObjectsBytes = field (#offset rtss_stats, gc.large_objects_bytes) (#peek rtss_stats, gc.large_objects_bytes)

-- | Of the last GC. The part of live_bytes in compact regions.
lastGcCompactBytes :: Stats -> Maybe Word64
lastGcCompactBytes = field (#offset rtss_stats, gc.compact_bytes) (#peek rtss_stats, gc.compact_bytes)

-- | Of the last GC. Unusable space in heap blocks after it.
lastGcSlopBytes :: Stats -> Maybe Word64
lastGcSlopBytes = field (#offset rtss_stats, gc.slop_bytes) (#peek rtss_stats, gc.slop_bytes)

-- | Of the last GC. Memory that the runtime held for its heap after it.
lastGcMemInUseBytes :: Stats -> Maybe Word64
lastGcMemInUseBytes = field (#offset rtss_stats, gc.mem_in_use_bytes) (#peek rtss_stats, gc.mem_in_use_bytes)

-- | Of the last GC. Data that it copied.
lastGcCopiedBytes :: Stats -> Maybe Word64
lastGcCopiedBytes = field (#offset rtss_stats, gc.copied_bytes) (#peek rtss_stats, gc.copied_bytes)

-- | Of the last GC. Free blocks that the runtime could not give back after it.
lastGcBlockFragmentationBytes :: Stats -> Maybe Word64
lastGcBlockFragmentationBytes = field (#offset rtss_stats, gc.block_fragmentation_bytes) (#peek rtss_stats, gc.block_fragmentation_bytes)

-- | Of the last GC. Data that its busiest thread copied.
lastGcParMaxCopiedBytes :: Stats -> Maybe Word64
lastGcParMaxCopiedBytes = field (#offset rtss_stats, gc.par_max_copied_bytes) (#peek rtss_stats, gc.par_max_copied_bytes)

-- | Of the last GC. Data whose copying its threads shared evenly.
lastGcParBalancedCopiedBytes :: Stats -> Maybe Word64
lastGcParBalancedCopiedBytes = field (#offset rtss_stats, gc.par_balanced_copied_bytes) (#peek rtss_stats, gc.par_balanced_copied_bytes)

-- | Of the last GC. Wall-clock time spent waiting for threads to stop before it.
lastGcSyncElapsedNs :: Stats -> Maybe Int64
lastGcSyncElapsedNs = field (#offset rtss_stats, gc.sync_elapsed_ns) (#peek rtss_stats, gc.sync_elapsed_ns)

-- | Of the last GC. Its CPU time, over all its threads.
lastGcCpuNs :: Stats -> Maybe Int64
lastGcCpuNs = field (#offset rtss_stats, gc.cpu_ns) (#peek rtss_stats, gc.cpu_ns)

-- | Of the last GC. Its wall-clock time.
lastGcElapsedNs :: Stats -> Maybe Int64
lastGcElapsedNs = field (#offset rtss_stats, gc.elapsed_ns) (#peek rtss_stats, gc.elapsed_ns)

-- | Of the last GC. When it ended, in wall-clock time since the runtime started.
lastGcEndNs :: Stats -> Maybe Int64
lastGcEndNs = field (#offset rtss_stats, gc.end_ns) (#peek rtss_stats, gc.end_ns)

-- | Of the last GC. CPU time of the last pause that ended concurrent marking.
lastGcNonmovingGcSyncCpuNs :: Stats -> Maybe Int64
lastGcNonmovingGcSyncCpuNs = field (#offset rtss_stats, gc.nonmoving_gc_sync_cpu_ns) (#peek rtss_stats, gc.nonmoving_gc_sync_cpu_ns)

-- | Of the last GC. Wall-clock time of the last pause that ended concurrent marking.
lastGcNonmovingGcSyncElapsedNs :: Stats -> Maybe Int64
lastGcNonmovingGcSyncElapsedNs = field (#offset rtss_stats, gc.nonmoving_gc_sync_elapsed_ns) (#peek rtss_stats, gc.nonmoving_gc_sync_elapsed_ns)

-- | Of the last GC. CPU time of the concurrent collector's last cycle.
lastGcNonmovingGcCpuNs :: Stats -> Maybe Int64
lastGcNonmovingGcCpuNs = field (#offset rtss_stats, gc.nonmoving_gc_cpu_ns) (#peek rtss_stats, gc.nonmoving_gc_cpu_ns)

-- | Of the last GC. Wall-clock time of the concurrent collector's last cycle.
lastGcNonmovingGcElapsedNs :: Stats -> Maybe Int64
lastGcNonmovingGcElapsedNs = field (#offset rtss_stats, gc.nonmoving_gc_elapsed_ns) (#peek rtss_stats, gc.nonmoving_gc_elapsed_ns)

-- | Live data after the last major GC: the figure that shows a heap leak.
majorLiveBytes :: Stats -> Maybe Word64
majorLiveBytes = field (#offset rtss_stats, major_live_bytes) (#peek rtss_stats, major_live_bytes)

-- | Memory that the runtime holds for its heap, used or not.
heapBytes :: Stats -> Maybe Word64
heapBytes = field (#offset rtss_stats, heap_bytes) (#peek rtss_stats, heap_bytes)

-- | Free space in the heap after the last GC.
heapFreeLastGcBytes :: Stats -> Maybe Word64
heapFreeLastGcBytes = field (#offset rtss_stats, heap_free_last_gc_bytes) (#peek rtss_stats, heap_free_last_gc_bytes)

-- | Free space in the heap after the last major GC.
heapFreeLastMajorGcBytes :: Stats -> Maybe Word64
heapFreeLastMajorGcBytes = field (#offset rtss_stats, heap_free_last_major_gc_bytes) (#peek rtss_stats, heap_free_last_major_gc_bytes)

-- | Size of the area that new objects are allocated in.
nurseryBytes :: Stats -> Maybe Word64
nurseryBytes = field (#offset rtss_stats, nursery_bytes) (#peek rtss_stats, nursery_bytes)

-- | Free space in the nursery.
nurseryFreeBytes :: Stats -> Maybe Word64
nurseryFreeBytes = field (#offset rtss_stats, nursery_free_bytes) (#peek rtss_stats, nursery_free_bytes)

-- | Memory that holds code compiled at run time.
codeBytes :: Stats -> Maybe Word64
codeBytes = field (#offset rtss_stats, code_bytes) (#peek rtss_stats, code_bytes)

-- | Memory that holds the stacks of the runtime's threads.
stackBytes :: Stats -> Maybe Word64
stackBytes = field (#offset rtss_stats, stack_bytes) (#peek rtss_stats, stack_bytes)

-- | Passes that merged equal immutable objects.
sharePasses :: Stats -> Maybe Word64
sharePasses = field (#offset rtss_stats, share_passes) (#peek rtss_stats, share_passes)

-- | What the collector is doing now.
gcState :: Stats -> Maybe GcState
gcState = fmap fromCode . field (#offset rtss_stats, gc_state) (#peek rtss_stats, gc_state)

-- | How far the running GC has come, from 0 to 100.
gcPercent :: Stats -> Maybe Word64
gcPercent = field (#offset rtss_stats, gc_percent) (#peek rtss_stats, gc_percent)

-- | The runtime's threads.
threadsTotal :: Stats -> Maybe Word64
threadsTotal = field (#offset rtss_stats, threads_total) (#peek rtss_stats, threads_total)

-- | Threads that are running the program's code.
threadsRunning :: Stats -> Maybe Word64
threadsRunning = field (#offset rtss_stats, threads_running) (#peek rtss_stats, threads_running)

-- | Threads that wait for input or output.
threadsWaitIo :: Stats -> Maybe Word64
threadsWaitIo = field (#offset rtss_stats, threads_wait_io) (#peek rtss_stats, threads_wait_io)

-- | Threads that wait for a mutex.
threadsWaitMutex :: Stats -> Maybe Word64
threadsWaitMutex = field (#offset rtss_stats, threads_wait_mutex) (#peek rtss_stats, threads_wait_mutex)

-- | Threads that wait on a condition variable.
threadsWaitCondvar :: Stats -> Maybe Word64
threadsWaitCondvar = field (#offset rtss_stats, threads_wait_condvar) (#peek rtss_stats, threads_wait_condvar)

-- | Threads that wait for a signal.
threadsWaitSignal :: Stats -> Maybe Word64
threadsWaitSignal = field (#offset rtss_stats, threads_wait_signal) (#peek rtss_stats, threads_wait_signal)

-- | The program's own counter 0.
userCounter0 :: Stats -> Maybe Int64
userCounter0 = field (#offset rtss_stats, user_counter_0) (#peek rtss_stats, user_counter_0)

-- | The program's own counter 1.
userCounter1 :: Stats -> Maybe Int64
userCounter1 = field (#offset rtss_stats, user_counter_1) (#peek rtss_stats, user_counter_1)

-- | The program's own counter 2.
userCounter2 :: Stats -> Maybe Int64
userCounter2 = field (#offset rtss_stats, user_counter_2) (#peek rtss_stats, user_counter_2)

-- | The program's own counter 3.
userCounter3 :: Stats -> Maybe Int64
userCounter3 = field (#offset rtss_stats, user_counter_3) (#peek rtss_stats, user_counter_3)

-- | The program's own counter 4.
userCounter4 :: Stats -> Maybe Int64
userCounter4 = field (#offset rtss_stats, user_counter_4) (#peek rtss_stats, user_counter_4)

-- | The program's own counter 5.
userCounter5 :: Stats -> Maybe Int64
userCounter5 = field (#offset rtss_stats, user_counter_5) (#peek rtss_stats, user_counter_5)

-- | The program's own counter 6.
userCounter6 :: Stats -> Maybe Int64
userCounter6 = field (#offset rtss_stats, user_counter_6) (#peek rtss_stats, user_counter_6)

-- | The program's own counter 7.
userCounter7 :: Stats -> Maybe Int64
userCounter7 = field (#offset rtss_stats, user_counter_7) (#peek rtss_stats, user_counter_7)

-- | Resident memory of the whole process.
processRssBytes :: Stats -> Maybe Word64
processRssBytes = field (#offset rtss_stats, process_rss_bytes) (#peek rtss_stats, process_rss_bytes)

-- | CPU time of the whole process, by the kernel's count.
processCpuNs :: Stats -> Maybe Int64
processCpuNs = field (#offset rtss_stats, process_cpu_ns) (#peek rtss_stats, process_cpu_ns)

-- | Resident memory that the process gave back and the kernel has not yet taken.
processLazyFreeBytes :: Stats -> Maybe Word64
processLazyFreeBytes = field (#offset rtss_stats, process_lazy_free_bytes) (#peek rtss_stats, process_lazy_free_bytes)

-- | The tightest memory limit on the process's cgroup, which may be @memory.high@. Absent where
-- there is none.
processMemoryLimitBytes :: Stats -> Maybe Word64
processMemoryLimitBytes = field (#offset rtss_stats, process_memory_limit_bytes) (#peek rtss_stats, process_memory_limit_bytes)

-- | The runtime's own limit on its heap, such as GHC's -M. Absent where there is none.
heapLimitBytes :: Stats -> Maybe Word64
heapLimitBytes = field (#offset rtss_stats, heap_limit_bytes) (#peek rtss_stats, heap_limit_bytes)

-- | How the oldest generation is collected now.
collector :: Stats -> Maybe Collector
collector = fmap fromCode . field (#offset rtss_stats, collector) (#peek rtss_stats, collector)

-- | How many generations the heap has.
generations :: Stats -> Maybe Word64
generations = field (#offset rtss_stats, generations) (#peek rtss_stats, generations)

-- | How many threads may run the program's code at once now, such as GHC's capabilities.
processors :: Stats -> Maybe Word64
processors = field (#offset rtss_stats, processors) (#peek rtss_stats, processors)

-- | Size of the oldest generation, with its garbage and the unused ends of its blocks.
oldBytes :: Stats -> Maybe Word64
oldBytes = field (#offset rtss_stats, old_bytes) (#peek rtss_stats, old_bytes)

-- | The size of the oldest generation at which it will be collected.
nextMajorGcBytes :: Stats -> Maybe Word64
nextMajorGcBytes = field (#offset rtss_stats, next_major_gc_bytes) (#peek rtss_stats, next_major_gc_bytes)

-- | An estimate of live data after the last major GC. Absent where it is known to be poor.
majorLiveEstimateBytes :: Stats -> Maybe Word64
majorLiveEstimateBytes = field (#offset rtss_stats, major_live_estimate_bytes) (#peek rtss_stats, major_live_estimate_bytes)

-- | For how long this source has sampled the collector's state.
observedNs :: Stats -> Maybe Int64
observedNs = field (#offset rtss_stats, observed_ns) (#peek rtss_stats, observed_ns)

-- | An estimate of how much of the observed time was spent in GC. Absent while GCs come too often
-- to be sampled.
observedGcNs :: Stats -> Maybe Int64
observedGcNs = field (#offset rtss_stats, observed_gc_ns) (#peek rtss_stats, observed_gc_ns)

-- | The longest pause seen in the observed time, with its wait for threads to stop. An estimate,
-- unless the runtime timed it.
observedMaxPauseNs :: Stats -> Maybe Int64
observedMaxPauseNs = field (#offset rtss_stats, observed_max_pause_ns) (#peek rtss_stats, observed_max_pause_ns)

-- | The most resident memory that the process has had, by the kernel's count.
processPeakRssBytes :: Stats -> Maybe Word64
processPeakRssBytes = field (#offset rtss_stats, process_peak_rss_bytes) (#peek rtss_stats, process_peak_rss_bytes)

-- | An estimate of how much more live data, of today's kind, fits before the nearest of the
-- sample's limits can end the process. Old garbage counts as live until a major GC has removed it.
-- Absent where there is no such limit.
headroomBytes :: Stats -> Maybe Word64
headroomBytes = field (#offset rtss_stats, headroom_bytes) (#peek rtss_stats, headroom_bytes)

-- | Memory outside the heap that describes loaded classes: the JVM's Metaspace.
metadataBytes :: Stats -> Maybe Word64
metadataBytes = field (#offset rtss_stats, metadata_bytes) (#peek rtss_stats, metadata_bytes)

-- | The limit on metadata_bytes: the JVM's -XX:MaxMetaspaceSize. Absent where there is none.
metadataLimitBytes :: Stats -> Maybe Word64
metadataLimitBytes = field (#offset rtss_stats, metadata_limit_bytes) (#peek rtss_stats, metadata_limit_bytes)
