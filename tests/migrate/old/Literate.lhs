The prose may speak of getGCStats.

> {-# LANGUAGE RecordWildCards #-}
> module Literate (run) where
> import GHC.Stats

And go on.

> run :: IO ()
> run = getGCStats >>= \GCStats{..} -> do print numGcs
>                                         print cpuSeconds
