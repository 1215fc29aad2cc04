-- A program to be watched. It reads one command a line and answers each with one line, so a test
-- always knows what it has done. Between commands it is idle unless a storm is on.
-- It builds with GHC 8.2 and later.
module Main (main) where

import Control.Concurrent
import Control.Exception (evaluate)
import Control.Monad
import Data.IORef
import Foreign (Ptr, fillBytes, mallocBytes, nullPtr)
import Foreign.C.String (CString, withCString)
import Foreign.C.Types
import GHC.Stats (getRTSStats)
import System.IO
import System.Mem (performMajorGC, performMinorGC)
import System.Posix.Process

foreign import ccall unsafe "pthread_exit" pthreadExit :: Ptr () -> IO ()
foreign import ccall unsafe "prctl" prctl :: CInt -> CULong -> IO CInt
foreign import ccall safe "system" system :: CString -> IO CInt

data State = State {retained :: IORef [[Int]], storms :: IORef [ThreadId]}

main :: IO ()
main = do
  hSetBuffering stdout LineBuffering
  state <- State <$> newIORef [] <*> newIORef []
  putStrLn "ready"
  serve state

serve :: State -> IO ()
serve state = do
  done <- isEOF
  unless done $ getLine >>= obey state . words >> serve state

obey :: State -> [String] -> IO ()
obey state command = case command of
  ["allocate", mib] -> ok $ replicateM_ (64 * read mib) (newList 16384)
  ["retain", mib] -> ok $ newList (1048576 * read mib) >>= \xs -> modifyIORef (retained state) (xs :)
  ["release"] -> ok $ writeIORef (retained state) []
  ["malloc", mib] -> ok $ let n = 1048576 * read mib in mallocBytes n >>= \p -> fillBytes p 1 n
  ["minor"] -> ok performMinorGC
  ["major"] -> ok performMajorGC
  ["storm"] -> ok $ forkIO storm >>= \thread -> modifyIORef (storms state) (thread :)
  ["rest"] -> ok $ readIORef (storms state) >>= mapM_ killThread
  ["capabilities", n] -> ok $ setNumCapabilities (read n)
  ["stats"] -> getRTSStats >>= print
  -- The child answers with its pid, and takes all further commands.
  ["fork"] -> do
    child <- forkProcess (getProcessID >>= print >> serve state)
    void (getProcessStatus True False child)
  -- The new program answers, if anything does.
  "exec" : program : arguments -> executeFile program True arguments Nothing
  -- It waits for the program, which gets no input and no output.
  ["spawn", program] -> ok $ withCString (program ++ " </dev/null >/dev/null 2>&1") system
  ["undumpable"] -> ok $ prctl prSetDumpable 0
  ["end-main-thread"] -> putStrLn "ok" >> pthreadExit nullPtr
  _ -> fail ("unknown command: " ++ unwords command)
  where
    ok :: IO a -> IO ()
    ok action = action >> putStrLn "ok"
    prSetDumpable = 4

-- Sizes vary, so that neighbouring GCs differ.
storm :: IO ()
storm = forever $ forM_ [1 .. 61] $ \n -> newList (1000 * n)

-- A list of about this many bytes: a cell and its number take 40.
newList :: Int -> IO [Int]
newList bytes = go (bytes `div` 40) []
  where
    go 0 xs = return xs
    go n xs = evaluate (n + 1000) >>= \x -> go (n - 1) (x : xs)
{-# NOINLINE newList #-}
