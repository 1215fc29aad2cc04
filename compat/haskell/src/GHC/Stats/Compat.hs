-- Generated from abi/ by `make generate`. Do not edit.
{-# LANGUAGE PackageImports #-}

-- | Today's "GHC.Stats", and beside it the deprecated interface as GHC 8.2 had it.
module GHC.Stats.Compat
  ( module Today
  , GCStats (..)
  , getGCStats
  , getGCStatsEnabled
  ) where

import Prelude
import Control.Monad (unless)
import Data.Int (Int64)
import GHC.IO.Exception (IOErrorType (UnsupportedOperation))
import System.IO.Error (ioeSetErrorString, mkIOError)
-- Where this module stands in for GHC.Stats, the plain name would lead back here.
import "base" GHC.Stats as Today

-- | Statistics about memory and the garbage collector.
data GCStats = GCStats
  { bytesAllocated :: !Int64
  , numGcs :: !Int64
  , maxBytesUsed :: !Int64
  , numByteUsageSamples :: !Int64
  , cumulativeBytesUsed :: !Int64
  , bytesCopied :: !Int64
  , currentBytesUsed :: !Int64
  , currentBytesSlop :: !Int64
  , maxBytesSlop :: !Int64
  , peakMegabytesAllocated :: !Int64
  , mblocksAllocated :: !Int64
  , mutatorCpuSeconds :: !Double
  , mutatorWallSeconds :: !Double
  , gcCpuSeconds :: !Double
  , gcWallSeconds :: !Double
  , cpuSeconds :: !Double
  , wallSeconds :: !Double
  , parTotBytesCopied :: !Int64
  , parMaxBytesCopied :: !Int64
  } deriving (Show, Read)

-- | Whether the program was started with @+RTS -T@.
getGCStatsEnabled :: IO Bool
getGCStatsEnabled = getRTSStatsEnabled

-- | The statistics as of the last GC. Without @+RTS -T@ this throws an 'IOError'.
getGCStats :: IO GCStats
getGCStats = do
  enabled <- getRTSStatsEnabled
  unless enabled . ioError $
    mkIOError UnsupportedOperation "" Nothing Nothing `ioeSetErrorString`
      "getGCStats: GC stats not enabled. Use `+RTS -T -RTS' to enable them."
  stats <- getRTSStats
  return $! GCStats
    { bytesAllocated = fromIntegral (allocated_bytes stats)
    , numGcs = fromIntegral (gcs stats)
    , maxBytesUsed = fromIntegral (max_live_bytes stats)
    , numByteUsageSamples = fromIntegral (major_gcs stats)
    , cumulativeBytesUsed = fromIntegral (cumulative_live_bytes stats)
    , bytesCopied = fromIntegral (copied_bytes stats)
    , currentBytesUsed = fromIntegral (gcdetails_live_bytes (gc stats))
    , currentBytesSlop = fromIntegral (gcdetails_slop_bytes (gc stats))
    , maxBytesSlop = fromIntegral (max_slop_bytes stats)
    , peakMegabytesAllocated = fromIntegral (max_mem_in_use_bytes stats `quot` 1048576)
    , mblocksAllocated = fromIntegral (gcdetails_mem_in_use_bytes (gc stats) `quot` 1048576)
    , mutatorCpuSeconds = fromIntegral (mutator_cpu_ns stats) / 1e9
    , mutatorWallSeconds = fromIntegral (mutator_elapsed_ns stats) / 1e9
    , gcCpuSeconds = fromIntegral (gc_cpu_ns stats) / 1e9
    , gcWallSeconds = fromIntegral (gc_elapsed_ns stats) / 1e9
    , cpuSeconds = fromIntegral (cpu_ns stats) / 1e9
    , wallSeconds = fromIntegral (elapsed_ns stats) / 1e9
    , parTotBytesCopied = fromIntegral (par_copied_bytes stats)
    , parMaxBytesCopied = fromIntegral (cumulative_par_max_copied_bytes stats)
    }

{-# DEPRECATED GCStats "Use RTSStats; `rtsstats migrate` makes the change" #-}
{-# DEPRECATED getGCStats "Use getRTSStats; `rtsstats migrate` makes the change" #-}
{-# DEPRECATED getGCStatsEnabled "Use getRTSStatsEnabled" #-}
{-# DEPRECATED bytesAllocated "Use fromIntegral (allocated_bytes stats), with stats from getRTSStats" #-}
{-# DEPRECATED numGcs "Use fromIntegral (gcs stats), with stats from getRTSStats" #-}
{-# DEPRECATED maxBytesUsed "Use fromIntegral (max_live_bytes stats), with stats from getRTSStats" #-}
{-# DEPRECATED numByteUsageSamples "Use fromIntegral (major_gcs stats), with stats from getRTSStats" #-}
{-# DEPRECATED cumulativeBytesUsed "Use fromIntegral (cumulative_live_bytes stats), with stats from getRTSStats" #-}
{-# DEPRECATED bytesCopied "Use fromIntegral (copied_bytes stats), with stats from getRTSStats" #-}
{-# DEPRECATED currentBytesUsed "Use fromIntegral (gcdetails_live_bytes (gc stats)), with stats from getRTSStats" #-}
{-# DEPRECATED currentBytesSlop "Use fromIntegral (gcdetails_slop_bytes (gc stats)), with stats from getRTSStats" #-}
{-# DEPRECATED maxBytesSlop "Use fromIntegral (max_slop_bytes stats), with stats from getRTSStats" #-}
{-# DEPRECATED peakMegabytesAllocated "Use fromIntegral (max_mem_in_use_bytes stats `quot` 1048576), with stats from getRTSStats" #-}
{-# DEPRECATED mblocksAllocated "Use fromIntegral (gcdetails_mem_in_use_bytes (gc stats) `quot` 1048576), with stats from getRTSStats" #-}
{-# DEPRECATED mutatorCpuSeconds "Use fromIntegral (mutator_cpu_ns stats) / 1e9, with stats from getRTSStats" #-}
{-# DEPRECATED mutatorWallSeconds "Use fromIntegral (mutator_elapsed_ns stats) / 1e9, with stats from getRTSStats" #-}
{-# DEPRECATED gcCpuSeconds "Use fromIntegral (gc_cpu_ns stats) / 1e9, with stats from getRTSStats" #-}
{-# DEPRECATED gcWallSeconds "Use fromIntegral (gc_elapsed_ns stats) / 1e9, with stats from getRTSStats" #-}
{-# DEPRECATED cpuSeconds "Use fromIntegral (cpu_ns stats) / 1e9, with stats from getRTSStats" #-}
{-# DEPRECATED wallSeconds "Use fromIntegral (elapsed_ns stats) / 1e9, with stats from getRTSStats" #-}
{-# DEPRECATED parTotBytesCopied "Use fromIntegral (par_copied_bytes stats), with stats from getRTSStats" #-}
{-# DEPRECATED parMaxBytesCopied "Use fromIntegral (cumulative_par_max_copied_bytes stats), with stats from getRTSStats" #-}
