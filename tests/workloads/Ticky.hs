{-# LANGUAGE CPP #-}
-- For ticky counters. It works, prints its result and rests until its input ends.
module Main (main) where

import System.IO

#ifdef WASTEFUL
-- One more binding changes the uniques of the others.
times :: Int
times = 40
{-# NOINLINE times #-}
#define LENGTH times
#else
#define LENGTH 4
#endif

-- The lists are strict, so that each function does its own allocation.
data List = Nil | Cons !Int !List

grower :: Int -> List
grower n = if n <= 0 then Nil else Cons n (grower (n - 1))
{-# NOINLINE grower #-}

steady :: Int -> List
steady n = if n <= 0 then Nil else Cons (2 * n) (steady (n - 1))
{-# NOINLINE steady #-}

total :: List -> Int
total Nil = 0
total (Cons n rest) = n + total rest
{-# NOINLINE total #-}

main :: IO ()
main = do
  print (sum [total (grower (i `mod` 2 + LENGTH)) + total (steady i) | i <- [1 .. 200]])
  hFlush stdout
  _ <- isEOF
  return ()
