{-# LANGUAGE NamedFieldPuns, RecordWildCards, ScopedTypeVariables #-}
-- Each way in which callers used getGCStats. Every line of output but the first two is "True".
module Main (main) where

import Control.Exception (IOException, try)
import GHC.Stats
import qualified GHC.Stats as Stats
import System.Mem (performGC)

import Listed (megabytes)

wildcards :: GCStats -> Double
wildcards GCStats {..} = gcCpuSeconds + fromIntegral bytesCopied

puns :: GCStats -> Bool
puns GCStats {maxBytesUsed, cumulativeBytesUsed} = maxBytesUsed <= cumulativeBytesUsed

main :: IO ()
main = do
  print =<< getGCStatsEnabled
  performGC
  probe <- try Stats.getGCStats
  case probe of
    Left (refusal :: IOException) -> print refusal
    Right stats -> do
      print stats
      print (show (read (show stats) :: GCStats) == show stats)
      print (wildcards stats == Stats.gcCpuSeconds stats + fromIntegral (bytesCopied stats))
      print (puns stats)
      print (megabytes stats > 0)
      print (numGcs stats {numGcs = 7} == 7)
      print . (> 0) . gcs =<< getRTSStats
