-- | A test that a service lets go of its connections. It needs no profiling build and no change to
-- the service: it marks the service's heap from outside, and counts the objects that are live.
--
-- To be one file, the program is also the service. With the argument @leaky@ that service forgets
-- to remove a closed connection from its registry, and the test fails.
module Main (main) where

import Control.Monad (forM_, replicateM_, unless, when)
import Data.IORef
import Data.List (isSuffixOf)
import Data.Maybe (mapMaybe)
import qualified Rtsstats as R
import System.Environment (getArgs, getExecutablePath)
import System.Exit (die)
import System.IO
import System.Process

main :: IO ()
main = do
  arguments <- getArgs
  case arguments of
    "serve" : flags -> serve ("leaky" `elem` flags)
    flags -> test flags

test :: [String] -> IO ()
test flags = do
  self <- getExecutablePath
  let service = (proc self ("serve" : flags)) {std_in = CreatePipe, std_out = CreatePipe}
  withCreateProcess service $ \input output _ _ -> do
    let ask request = do
          forM_ input $ \pipe -> hPutStrLn pipe request >> hFlush pipe
          maybe (die "the service has no output") hGetLine output
    pid <- read <$> ask "pid"
    R.withProcess pid $ \source -> do
      -- See them while they are open, or a misspelt name would pass the test.
      replicateM_ 100 (ask "open")
      open <- countLive "Main.Connection" source
      unless (open == 100) (die ("100 connections are open, but " ++ show open ++ " are live"))

      replicateM_ 100 (ask "close")
      left <- countLive "Main.Connection" source
      when (left > 0) $ do
        let options = R.defaultTableOptions {R.tableOf = Just "Connection"}
        paths <- mapMaybe (R.cell "path") . R.rows <$> R.readTable source "retainers" options
        die (show left ++ " closed connections are still live, held by:\n" ++ unlines paths)
  putStrLn "No Connection is still live."

-- | How many objects of a constructor can be reached. This pauses the process for a moment.
countLive :: String -> R.Source -> IO Integer
countLive constructor source = do
  heap <- R.readTable source "heap" R.defaultTableOptions {R.tableLive = True}
  return $ sum
    [ count
    | row <- R.rows heap
    , Just name <- [R.cell "name" row]
    , (':' : constructor) `isSuffixOf` name
    , Just count <- [R.cell "count" row]
    ]

data Connection = Connection {number :: !Int, unsent :: !(IORef String)}

-- | Answers each line of its input with its pid.
serve :: Bool -> IO ()
serve isLeaky = do
  pid <- takeWhile (/= ' ') <$> readFile "/proc/self/stat"
  registry <- newIORef []
  requests <- lines <$> getContents
  forM_ (zip [1 ..] requests) $ \(serial, request) -> do
    case request of
      "open" -> newIORef "" >>= \buffer -> modifyIORef' registry ((:) $! Connection serial buffer)
      "close" -> unless isLeaky (modifyIORef' registry (drop 1))
      _ -> return ()
    putStrLn pid >> hFlush stdout
  readIORef registry >>= mapM_ (\each -> writeIORef (unsent each) (show (number each)))
