-- A benchmark as a project would have it. The tests edit `copies` to make it regress.
module Main (main) where

import System.Environment (getArgs)

copies :: Int
copies = 10

render :: Int -> String
render n = concat (replicate copies (show n))
{-# NOINLINE render #-}

main :: IO ()
main = do
  arguments <- getArgs
  let size = head (map read arguments ++ [1000])
  print (sum (map (length . render) [1 .. size]))
