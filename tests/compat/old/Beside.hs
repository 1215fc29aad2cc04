-- Haskell's getGCStats, and then that of old.c in the same process.
import GHC.Stats
import System.IO
import System.Mem

foreign import ccall unsafe "print_old_stats" printOldStats :: IO ()

main :: IO ()
main = do
  hSetBuffering stdout LineBuffering
  mapM_ (\n -> print (length (show (product [1 .. n :: Integer]))) >> performMinorGC) [2000, 3000]
  performGC >> performGC >> performMinorGC
  stats <- getGCStats
  today <- getRTSStats
  printOldStats
  later <- getGCStats
  print stats
  print later
  print (gcs today, major_gcs today, today)
