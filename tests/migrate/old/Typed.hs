-- Only the signatures show that no GCStats is printed here.
module Typed (run) where

import GHC.Int
import GHC.Stats

data Sample = Sample { label :: String, taken :: GCStats }

emit :: GCStats -> (GCStats -> Int64) -> IO ()
emit s f = print (f s)

withStats :: (GCStats -> IO a) -> IO a
withStats use = getGCStats >>= use

count :: GCStats -> Int
count s = fromIntegral (numGcs s)

report :: ((Int, Int) -> IO ()) -> IO ()
report out = do
  (a, n) <- do { s <- getGCStats; return (s, 1) }
  out (count a, n)

timed :: IO (GCStats, Double)
timed = getGCStats >>= \s -> return (s, 0.5)

describe :: Sample -> IO ()
describe (Sample name s) = putStrLn name >> print (bytesCopied s)

run :: IO ()
run = do
  s <- getGCStats
  emit s numGcs
  mapM_ (emit s) [bytesCopied, (+ 1) . maxBytesUsed]
  withStats (\t -> return (cpuSeconds t)) >>= print
  report print
  (later, seconds) <- timed
  print (seconds, wallSeconds later)
  let sample = Sample { label = "end", taken = later }
  describe sample
  print (label sample, numGcs (taken sample))
  let gcs = 1; div = 2 in print (gcs + div + numGcs s + peakMegabytesAllocated s)
  print (count s)
