-- Calls C that reads this process's statistics, before any GC and after three.
module Main (main) where

import System.Mem (performMajorGC, performMinorGC)

foreign import ccall safe "report" report :: IO ()

main :: IO ()
main = report >> performMajorGC >> performMinorGC >> performMajorGC >> report
