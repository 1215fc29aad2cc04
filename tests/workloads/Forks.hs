-- A child that allocates over 100 MB and rests, and then ends with no shutdown of its runtime.
import Control.Concurrent (threadDelay)
import Control.Exception (evaluate)
import System.Environment (getArgs)
import System.Posix

foreign import ccall "_exit" exit :: Int -> IO ()

main :: IO ()
main = do
  [end] <- getArgs
  child <- forkProcess $ do
    mapM_ (evaluate . length . show) [1 .. 3000000 :: Int]
    threadDelay 300000
    case end of
      "exit" -> exit 0
      "kill" -> raiseSignal sigKILL
      _ -> executeFile "true" True [] Nothing
  _ <- getProcessStatus True False child
  return ()
