-- A second SIGINT makes GHC exit at once, without the cleanup.
import Control.Concurrent
import Control.Exception
import System.IO

main :: IO ()
main = wait `finally` (threadDelay 10000 >> putStrLn "cleaned")
  where
    wait = putStrLn "ready" >> hFlush stdout >> threadDelay 60000000
