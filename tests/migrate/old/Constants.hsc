module Constants (run) where

#include <stdio.h>

import GHC.Stats

run :: IO ()
run = do
  s <- getGCStats
  print (numGcs s + (#const EOF), #{size int} * bytesCopied s)
