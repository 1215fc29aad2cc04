-- For GHCi to load as object code: only a CAF holds the 30,000 Kept.
module Loaded (fill) where
import Control.Exception
import Data.IORef
import System.IO.Unsafe

data Kept = Kept !Int

{-# NOINLINE kept #-}
kept :: IORef [Kept]
kept = unsafePerformIO (newIORef [])

fill :: IO ()
fill = readIORef kept >>= \old -> mapM (evaluate . Kept) [length old + 1 .. 30000] >>= writeIORef kept
