{-# LANGUAGE NamedFieldPuns, RecordWildCards #-}
module Patterns (run) where

import GHC.Stats (GCStats (..), getGCStats)

data Mine = Mine Double Double deriving Show

wild :: GCStats -> String
wild GCStats{..} = show (Mine cpuSeconds wallSeconds, currentBytesUsed, gcs)
  where
    gcs = let maxBytesUsed = 1 in numGcs + maxBytesUsed

run :: IO ()
run = do
  whole@GCStats{ currentBytesUsed
               , gcCpuSeconds = spent
               , mblocksAllocated
               } <- getGCStats
  print (currentBytesUsed, spent, mblocksAllocated, numGcs whole)
  putStrLn (wild whole)
  let GCStats{peakMegabytesAllocated = peak, ..} = whole
  print (peak, bytesCopied)
  getGCStats >>= \GCStats{..} -> do print maxBytesSlop
                                    print gcWallSeconds
