-- Known answer, 10,000 of each: applications of `price` and of `tax` (stg_ap_2_upd), of a local
-- function of `discounts`, selectors of a thunk of `splitUp`, partial applications of `rate`,
-- and thunks of a function that the module does not export.
module Main (main, price, tax, rate, discounts, splitUp, apply, partial, halves) where
import Control.Concurrent
import Control.Exception
import Foreign.StablePtr
import System.IO
import System.Mem
price, tax :: Int -> Int
price x = x * 3
tax x = x * 5
rate :: Int -> Int -> Int -> Int
rate a b c = a * b + c
{-# NOINLINE price #-}
{-# NOINLINE tax #-}
{-# NOINLINE rate #-}
apply :: (a -> b) -> [a] -> [b]
apply f = foldr (\x r -> f x : r) []
{-# NOINLINE apply #-}
partial :: (a -> b) -> [a] -> [b]
partial f = foldr (\x r -> let p = f x in p `seq` p : r) []
{-# NOINLINE partial #-}
discounts :: Int -> [Int] -> [Int]
discounts k = apply (\x -> x `div` k)
{-# NOINLINE discounts #-}
splitUp :: Int -> (Integer, Integer)
splitUp n = if product [1 .. toInteger n] > 5 then (1, 2) else (3, toInteger n)
{-# NOINLINE splitUp #-}
halves :: [Int] -> [(Integer, Integer)]
halves = foldr (\n r -> let (a, b) = splitUp n in (b, a) : r) []
{-# NOINLINE halves #-}
hidden :: [Int] -> [Int]
hidden = foldr (\x r -> x * x + 7 : r) []
{-# NOINLINE hidden #-}
keep :: [a] -> IO ()
keep l = evaluate (length l) >> newStablePtr l >> pure ()
{-# NOINLINE keep #-}
main :: IO ()
main = do
  let xs = [1 .. 10000]
  k <- getNumCapabilities
  keep (apply price xs); keep (apply tax xs); keep (discounts k xs); keep (halves xs); keep (partial rate xs); keep (hidden xs)
  performMajorGC; putStrLn "ready"; hFlush stdout; threadDelay 900000000
