module Sampler (sample, describe) where

import GHC.Stats (GCStats, bytesCopied,
                  getGCStats, currentBytesSlop)

sample :: IO GCStats
sample = getGCStats

describe :: GCStats -> String
describe stats = show (bytesCopied stats, currentBytesSlop $ stats)
