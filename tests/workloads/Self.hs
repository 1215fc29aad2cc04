-- Calls C that reads this process's statistics, before any GC and after three.
module Main (main) where

import Control.Concurrent (yield)
import Control.Monad (replicateM_)
import Foreign.C.Types (CInt (..), CUInt (..))
import System.Mem (performMajorGC, performMinorGC)

foreign import ccall safe "report" report :: IO ()
foreign import ccall safe "usleep" usleep :: CUInt -> IO CInt

-- Let the I/O and timer managers block, since live data depends on how far they have come.
settle :: IO ()
settle = replicateM_ 10 (yield >> usleep 5000)

main :: IO ()
main = report >> settle >> performMajorGC >> performMinorGC >> performMajorGC >> report
