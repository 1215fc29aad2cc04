module Qualified (run) where

import Prelude hiding (div)
import qualified GHC.Stats as S
import GHC.Stats hiding (cpuSeconds, gc)

cpuSeconds :: S.GCStats -> Double
cpuSeconds s = 2 * S.cpuSeconds s

gc, div :: String
gc = "own"
div = "own"

run :: IO ()
run = do
  s <- S.getGCStats
  print (cpuSeconds s, currentBytesUsed s, S.peakMegabytesAllocated s, gc, div)
  print (map S.numGcs [s, s])
