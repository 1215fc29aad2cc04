-- 20,000 thunks of one line, for -finfo-table-map. With an argument, it first looks one up itself.
module Main (main) where
import Control.Exception
import Control.Monad
import Data.IORef
import GHC.InfoProv
import System.Environment
import System.IO
import System.Mem

main :: IO ()
main = do
  n <- newIORef (20000 :: Int) >>= readIORef
  kept <- newIORef [product [1 .. i] | i <- [1 .. n]]
  _ <- readIORef kept >>= evaluate . length
  getArgs >>= \arguments -> unless (null arguments) (void (whereFrom kept))
  performMajorGC; putStrLn "ready"; hFlush stdout
  _ <- isEOF
  readIORef kept >>= print . head
