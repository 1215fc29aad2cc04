module Listed (megabytes) where

import Data.Int (Int64)
import GHC.Stats (GCStats (peakMegabytesAllocated))

megabytes :: GCStats -> Int64
megabytes = peakMegabytesAllocated
