-- A small service with a space leak, for docs/on-call.md and `make demo`.
-- It makes up its own traffic: a few thousand orders a second, from 100 customers.
module Main (main, book) where

import Control.Concurrent (threadDelay)
import Control.Exception (evaluate)
import Control.Monad (forM_, when)
import Data.IORef
import qualified Data.Map as Map

data Order = Order {customer :: Int, prices :: [Int]}

receive :: Int -> IO Order
receive n = do
  let order = Order (n `mod` 100) [n .. n + 9]
  _ <- evaluate (sum (prices order))
  return order
{-# NOINLINE receive #-}

book :: IORef (Map.Map Int Int) -> Order -> IO ()
book totals order =
  modifyIORef' totals (Map.insertWith (+) (customer order) (sum (prices order)))
{-# NOINLINE book #-}

main :: IO ()
main = do
  totals <- newIORef Map.empty
  forM_ [1 .. 10000000] $ \n -> do
    receive n >>= book totals
    when (n `mod` 20 == 0) (threadDelay 5000)
  readIORef totals >>= print . sum
