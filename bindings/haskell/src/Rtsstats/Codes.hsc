-- Generated from abi/ by `make generate`. Do not edit.

-- | A type for each set of codes.
module Rtsstats.Codes where

import Data.Word (Word64)

#include <rtsstats/types.h>

-- | A value from one of the library's sets of codes.
class Code a where
  -- | The set's name. The argument is not used.
  codeSet :: a -> String
  fromCode :: Word64 -> a
  toCode :: a -> Word64

-- | The codes of the set @status@.
data Status
  = StatusOk
    -- ^ Success.
  | StatusInvalid
    -- ^ An argument is wrong, or the call is out of order.
  | StatusNoProcess
    -- ^ The process does not exist, has ended or now runs another program.
  | StatusPermission
    -- ^ The system refused access.
  | StatusNoStats
    -- ^ No statistics there: another runtime, an unknown version, or not exported.
  | StatusBadData
    -- ^ A file or the target's memory is damaged or of a foreign format.
  | StatusSystem
    -- ^ A system call failed, or memory ran out.
  | StatusAbsent
    -- ^ There is no such value, or none yet.
  | UnknownStatus Word64
    -- ^ From a newer library.
  deriving (Eq, Ord, Show)

instance Code Status where
  codeSet _ = "status"
  fromCode number = case number of
    #{const RTSS_OK} -> StatusOk
    #{const RTSS_ERR_INVALID} -> StatusInvalid
    #{const RTSS_ERR_NO_PROCESS} -> StatusNoProcess
    #{const RTSS_ERR_PERMISSION} -> StatusPermission
    #{const RTSS_ERR_NO_STATS} -> StatusNoStats
    #{const RTSS_ERR_BAD_DATA} -> StatusBadData
    #{const RTSS_ERR_SYSTEM} -> StatusSystem
    #{const RTSS_ERR_ABSENT} -> StatusAbsent
    _ -> UnknownStatus number
  toCode code = case code of
    StatusOk -> #{const RTSS_OK}
    StatusInvalid -> #{const RTSS_ERR_INVALID}
    StatusNoProcess -> #{const RTSS_ERR_NO_PROCESS}
    StatusPermission -> #{const RTSS_ERR_PERMISSION}
    StatusNoStats -> #{const RTSS_ERR_NO_STATS}
    StatusBadData -> #{const RTSS_ERR_BAD_DATA}
    StatusSystem -> #{const RTSS_ERR_SYSTEM}
    StatusAbsent -> #{const RTSS_ERR_ABSENT}
    UnknownStatus number -> number

-- | The codes of the set @runtime@.
data Runtime
  = RuntimeGhc
    -- ^ A Haskell program built with GHC.
  | RuntimePolyml
    -- ^ A Poly\/ML process.
  | RuntimeNative
    -- ^ A runtime that links the recorder.
  | RuntimeJvm
    -- ^ A HotSpot JVM. Since 1.1.
  | RuntimeGo
    -- ^ A Go program. Since 1.1.
  | UnknownRuntime Word64
    -- ^ From a newer library.
  deriving (Eq, Ord, Show)

instance Code Runtime where
  codeSet _ = "runtime"
  fromCode number = case number of
    #{const RTSS_RUNTIME_GHC} -> RuntimeGhc
    #{const RTSS_RUNTIME_POLYML} -> RuntimePolyml
    #{const RTSS_RUNTIME_NATIVE} -> RuntimeNative
    #{const RTSS_RUNTIME_JVM} -> RuntimeJvm
    #{const RTSS_RUNTIME_GO} -> RuntimeGo
    _ -> UnknownRuntime number
  toCode code = case code of
    RuntimeGhc -> #{const RTSS_RUNTIME_GHC}
    RuntimePolyml -> #{const RTSS_RUNTIME_POLYML}
    RuntimeNative -> #{const RTSS_RUNTIME_NATIVE}
    RuntimeJvm -> #{const RTSS_RUNTIME_JVM}
    RuntimeGo -> #{const RTSS_RUNTIME_GO}
    UnknownRuntime number -> number

-- | The codes of the set @consistency@.
data Consistency
  = ConsistencyExact
    -- ^ All GC fields come from one collection.
  | ConsistencyBestEffort
    -- ^ The fields may come from two neighbouring collections.
  | UnknownConsistency Word64
    -- ^ From a newer library.
  deriving (Eq, Ord, Show)

instance Code Consistency where
  codeSet _ = "consistency"
  fromCode number = case number of
    #{const RTSS_CONSISTENCY_EXACT} -> ConsistencyExact
    #{const RTSS_CONSISTENCY_BEST_EFFORT} -> ConsistencyBestEffort
    _ -> UnknownConsistency number
  toCode code = case code of
    ConsistencyExact -> #{const RTSS_CONSISTENCY_EXACT}
    ConsistencyBestEffort -> #{const RTSS_CONSISTENCY_BEST_EFFORT}
    UnknownConsistency number -> number

-- | The codes of the set @times_at@.
data TimesAt
  = TimesAtLastGc
    -- ^ The end of the last GC.
  | TimesAtSample
    -- ^ The sample, or the runtime's last periodic update.
  | UnknownTimesAt Word64
    -- ^ From a newer library.
  deriving (Eq, Ord, Show)

instance Code TimesAt where
  codeSet _ = "times_at"
  fromCode number = case number of
    #{const RTSS_TIMES_AT_LAST_GC} -> TimesAtLastGc
    #{const RTSS_TIMES_AT_SAMPLE} -> TimesAtSample
    _ -> UnknownTimesAt number
  toCode code = case code of
    TimesAtLastGc -> #{const RTSS_TIMES_AT_LAST_GC}
    TimesAtSample -> #{const RTSS_TIMES_AT_SAMPLE}
    UnknownTimesAt number -> number

-- | The codes of the set @gc_state@.
data GcState
  = GcStateMutator
    -- ^ The program is running.
  | GcStateMinor
    -- ^ A minor GC.
  | GcStateMajor
    -- ^ A major GC.
  | GcStateSharing
    -- ^ A sharing pass.
  | GcStateOther
    -- ^ Other work of the collector.
  | GcStateStopping
    -- ^ A GC has been asked for, and waits for threads to stop. Since 1.2.
  | UnknownGcState Word64
    -- ^ From a newer library.
  deriving (Eq, Ord, Show)

instance Code GcState where
  codeSet _ = "gc_state"
  fromCode number = case number of
    #{const RTSS_GC_STATE_MUTATOR} -> GcStateMutator
    #{const RTSS_GC_STATE_MINOR} -> GcStateMinor
    #{const RTSS_GC_STATE_MAJOR} -> GcStateMajor
    #{const RTSS_GC_STATE_SHARING} -> GcStateSharing
    #{const RTSS_GC_STATE_OTHER} -> GcStateOther
    #{const RTSS_GC_STATE_STOPPING} -> GcStateStopping
    _ -> UnknownGcState number
  toCode code = case code of
    GcStateMutator -> #{const RTSS_GC_STATE_MUTATOR}
    GcStateMinor -> #{const RTSS_GC_STATE_MINOR}
    GcStateMajor -> #{const RTSS_GC_STATE_MAJOR}
    GcStateSharing -> #{const RTSS_GC_STATE_SHARING}
    GcStateOther -> #{const RTSS_GC_STATE_OTHER}
    GcStateStopping -> #{const RTSS_GC_STATE_STOPPING}
    UnknownGcState number -> number

-- | The codes of the set @collector@.
data Collector
  = CollectorCopying
    -- ^ Live data is copied, which needs room for it twice.
  | CollectorCompacting
    -- ^ Live data is compacted in place, which is slower.
  | CollectorNonmoving
    -- ^ Old data is marked and swept where it lies.
  | CollectorG1
    -- ^ The JVM's G1: old data is marked beside the program, and copied region by region.
  | CollectorZgc
    -- ^ The JVM's ZGC: data is marked and moved beside the program.
  | CollectorShenandoah
    -- ^ The JVM's Shenandoah: data is marked and moved beside the program.
  | CollectorConcurrent
    -- ^ The whole heap is marked and swept beside the program, as in Go.
  | UnknownCollector Word64
    -- ^ From a newer library.
  deriving (Eq, Ord, Show)

instance Code Collector where
  codeSet _ = "collector"
  fromCode number = case number of
    #{const RTSS_COLLECTOR_COPYING} -> CollectorCopying
    #{const RTSS_COLLECTOR_COMPACTING} -> CollectorCompacting
    #{const RTSS_COLLECTOR_NONMOVING} -> CollectorNonmoving
    #{const RTSS_COLLECTOR_G1} -> CollectorG1
    #{const RTSS_COLLECTOR_ZGC} -> CollectorZgc
    #{const RTSS_COLLECTOR_SHENANDOAH} -> CollectorShenandoah
    #{const RTSS_COLLECTOR_CONCURRENT} -> CollectorConcurrent
    _ -> UnknownCollector number
  toCode code = case code of
    CollectorCopying -> #{const RTSS_COLLECTOR_COPYING}
    CollectorCompacting -> #{const RTSS_COLLECTOR_COMPACTING}
    CollectorNonmoving -> #{const RTSS_COLLECTOR_NONMOVING}
    CollectorG1 -> #{const RTSS_COLLECTOR_G1}
    CollectorZgc -> #{const RTSS_COLLECTOR_ZGC}
    CollectorShenandoah -> #{const RTSS_COLLECTOR_SHENANDOAH}
    CollectorConcurrent -> #{const RTSS_COLLECTOR_CONCURRENT}
    UnknownCollector number -> number

-- | The codes of the set @unit@.
data Unit
  = UnitNone
    -- ^ An identifier, a code or a number of the program's own.
  | UnitCount
    -- ^ A number of things or events.
  | UnitBytes
    -- ^ Bytes.
  | UnitNs
    -- ^ Nanoseconds.
  | UnitPercent
    -- ^ From 0 to 100.
  | UnitShare
    -- ^ From 0 to 1. Since 1.1.
  | UnknownUnit Word64
    -- ^ From a newer library.
  deriving (Eq, Ord, Show)

instance Code Unit where
  codeSet _ = "unit"
  fromCode number = case number of
    #{const RTSS_UNIT_NONE} -> UnitNone
    #{const RTSS_UNIT_COUNT} -> UnitCount
    #{const RTSS_UNIT_BYTES} -> UnitBytes
    #{const RTSS_UNIT_NS} -> UnitNs
    #{const RTSS_UNIT_PERCENT} -> UnitPercent
    #{const RTSS_UNIT_SHARE} -> UnitShare
    _ -> UnknownUnit number
  toCode code = case code of
    UnitNone -> #{const RTSS_UNIT_NONE}
    UnitCount -> #{const RTSS_UNIT_COUNT}
    UnitBytes -> #{const RTSS_UNIT_BYTES}
    UnitNs -> #{const RTSS_UNIT_NS}
    UnitPercent -> #{const RTSS_UNIT_PERCENT}
    UnitShare -> #{const RTSS_UNIT_SHARE}
    UnknownUnit number -> number

-- | The codes of the set @kind@.
data Kind
  = KindCounter
    -- ^ Never falls. A delta holds its rise.
  | KindGauge
    -- ^ Rises and falls.
  | KindMaximum
    -- ^ The greatest value so far.
  | KindCode
    -- ^ One of a set of named values.
  | UnknownKind Word64
    -- ^ From a newer library.
  deriving (Eq, Ord, Show)

instance Code Kind where
  codeSet _ = "kind"
  fromCode number = case number of
    #{const RTSS_KIND_COUNTER} -> KindCounter
    #{const RTSS_KIND_GAUGE} -> KindGauge
    #{const RTSS_KIND_MAXIMUM} -> KindMaximum
    #{const RTSS_KIND_CODE} -> KindCode
    _ -> UnknownKind number
  toCode code = case code of
    KindCounter -> #{const RTSS_KIND_COUNTER}
    KindGauge -> #{const RTSS_KIND_GAUGE}
    KindMaximum -> #{const RTSS_KIND_MAXIMUM}
    KindCode -> #{const RTSS_KIND_CODE}
    UnknownKind number -> number
