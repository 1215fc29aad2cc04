{-# LANGUAGE CPP #-}
module Branches (run) where

import GHC.Stats

run :: IO ()
run = do
  s <- getGCStats
#ifdef WALL
  print (wallSeconds s)
#else
  print (maxBytesUsed s)
#endif
