-- A shared library for a program in another language to load.
module Library where

import Foreign.C.Types
import Foreign.Marshal.Array (pokeArray)
import Foreign.Ptr (Ptr)
import GHC.Stats
import System.Mem (performMajorGC, performMinorGC)

foreign export ccall collect :: IO ()
foreign export ccall ownStats :: Ptr CLLong -> IO ()

collect :: IO ()
collect = performMinorGC >> performMinorGC >> performMajorGC

ownStats :: Ptr CLLong -> IO ()
ownStats out = do
  s <- getRTSStats
  pokeArray out
    [ fromIntegral (gcs s)
    , fromIntegral (major_gcs s)
    , fromIntegral (allocated_bytes s)
    , fromIntegral (max_live_bytes s)
    , fromIntegral (gc_cpu_ns s)
    , fromIntegral (gcdetails_live_bytes (gc s))
    ]
