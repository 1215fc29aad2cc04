{-# LANGUAGE BangPatterns #-}

-- | A service whose faults are known. Its arguments are NAME=NUMBER, and each that is left out is 0.
-- Sizes are in KiB, rates are for each second, and times are in seconds. See support/patients.py.
module Main where

import Control.Concurrent
import Control.Exception
import Control.Monad
import qualified Data.ByteString as B
import qualified Data.ByteString.Short as Short
import Data.IORef
import qualified Data.Map.Strict as Map
import Data.Maybe (fromMaybe)
import Foreign (fillBytes, mallocBytes, newStablePtr)
import Foreign.C (withCString)
import GHC.Clock (getMonotonicTime)
import GHC.Conc (TVar, atomically, newTVarIO, readTVar, retry)
import System.Environment (getArgs)
import System.IO
import System.Posix.Internals (c_open)

-- With its list cell, each of these takes 64 bytes.
data Leaked = Leaked !Int !Int !Int !Int

data Batched = Batched !Int !Int !Int !Int

data Cached = Cached !Int !Int !Int !Int

data Parsed = Parsed !Int !Int !Int !Int

-- Each store has a constructor of its own, which shows in the path of what it holds.
data Leak a = Leak a | NoLeak

data Batch a = Batch a | NoBatch

prepend :: (Int -> a) -> Int -> [a] -> [a]
prepend make = go
  where
    go 0 rest = rest
    go n rest = let !item = make n in go (n - 1) (item : rest)
{-# NOINLINE prepend #-}

-- | A variable that a stable pointer keeps alive.
store :: a -> IO (IORef a)
store value = do
  variable <- newIORef value
  _ <- newStablePtr variable
  return variable

-- | Run the action so often in a second, by the clock: a late round is made up for.
every :: Int -> (Int -> IO ()) -> IO ()
every rate action = when (rate > 0) $ do
  start <- getMonotonicTime
  let go !done = do
        now <- getMonotonicTime
        if (now - start) * fromIntegral rate >= fromIntegral done
          then action done >> go (done + 1)
          else threadDelay (min 20000 (500000 `div` rate)) >> go done
  void (forkOn 0 (go (0 :: Int)))

-- | Ten times in a second, add so many items in all to a store.
leak :: Int -> (Int -> a) -> IO ()
leak rate make = when (rate > 0) $ do
  variable <- store NoLeak
  every 10 $ \step -> do
    old <- readIORef variable
    let count = rate * (step + 1) `div` 10 - rate * step `div` 10
        !items = prepend make count (case old of Leak rest -> rest; NoLeak -> [])
    writeIORef variable (Leak items)

handleRequest :: Int -> IO ()
handleRequest size = do
  let !body = prepend (\n -> Parsed n n n n) (16 * size) []
  threadDelay 30000
  void (evaluate (length body))
{-# NOINLINE handleRequest #-}

awaitReply :: MVar () -> IO ()
awaitReply reply = readMVar reply >> putStrLn "replied"
{-# NOINLINE awaitReply #-}

awaitConnection :: TVar Int -> IO ()
awaitConnection free = atomically (readTVar free >>= \count -> when (count == 0) retry) >> putStrLn "connected"
{-# NOINLINE awaitConnection #-}

serveAgain :: Int -> IO ()
serveAgain n = (when (n `mod` 200 == 0) (threadDelay 1000) >> serveAgain (n + 1)) `catch` \e -> print (e :: IOException)
{-# NOINLINE serveAgain #-}

spin :: Int -> Int
spin !n = if n < 0 then n else spin (n + 1)
{-# NOINLINE spin #-}

transfer :: MVar () -> MVar () -> IO ()
transfer from to = withMVar from $ \_ -> threadDelay 100000 >> withMVar to (const (putStrLn "done"))
{-# NOINLINE transfer #-}

buildIndex :: Int -> IO ()
buildIndex size = void (evaluate (length (prepend (\n -> Parsed n n n n) (16 * size) [])))
{-# NOINLINE buildIndex #-}

collatz :: Integer -> Int
collatz 1 = 0
collatz n = 1 + collatz (if even n then n `div` 2 else 3 * n + 1)
{-# NOINLINE collatz #-}

main :: IO ()
main = do
  arguments <- map (break (== '=')) <$> getArgs
  let the name = read (drop 1 (fromMaybe "=0" (lookup name arguments))) :: Int
      once name action = when (the name > 0) (void (forkOn 0 action))

  _ <- store $! Map.fromDistinctAscList [(n, n) | n <- [1 .. the "constant" * 16]]
  leak (16 * the "leak") (\n -> Leaked n n n n)
  leak (the "slices" `div` 32) (B.take 35 . B.replicate 32752 . fromIntegral)
  leak (the "strings" `div` 4) (B.replicate 4096 . fromIntegral)
  leak (the "shorts" `div` 2) (Short.toShort . B.replicate 2100 . fromIntegral)
  every (min 10 (the "malloc")) $ \_ -> do
    let size = the "malloc" * 1024 `div` 10
    memory <- mallocBytes size
    fillBytes memory 1 (size - 16)

  batch <- store NoBatch
  every (min 10 (the "batch")) $ \step -> do
    old <- readIORef batch
    let !items = prepend (\n -> Batched n n n n) (16 * the "batch" `div` 10) (case old of Batch rest -> rest; NoBatch -> [])
    writeIORef batch $! if step `mod` (10 * the "period") == 0 then NoBatch else Batch items
  cache <- store []
  every (min 10 (the "cache")) $ \step ->
    when (step < 10 * the "warmup") $ modifyIORef' cache (prepend (\n -> Cached n n n n) (16 * the "cache" `div` 10))
  once "spike" $ do
    threadDelay (1000000 * the "spike_at")
    let !burst = prepend (\n -> Parsed n n n n) (16 * the "spike") []
    threadDelay 1500000
    void (evaluate (length burst))

  every (the "requests") $ \_ -> void (forkOn 0 (handleRequest (the "body")))
  reply <- newEmptyMVar
  _ <- newStablePtr reply
  every (the "threads") $ \_ -> void (forkIO (awaitReply reply))
  free <- newTVarIO 0
  _ <- newStablePtr free
  replicateM_ (the "pool") (forkIO (awaitConnection free))
  every (the "arrivals") $ \_ -> void (forkIO (awaitConnection free))
  jobs <- newChan
  _ <- newStablePtr jobs
  replicateM_ (the "workers") (forkIO (forever (join (readChan jobs))))
  every (the "jobs") $ \_ -> writeChan jobs (return ())
  every (the "descriptors") $ \_ -> void (withCString "/dev/null" (\path -> c_open path 0 0))

  once "stack" (serveAgain 0)
  when (the "spin" > 0) $ void (forkOn 1 (threadDelay 200000 >> print (spin (the "spin"))))
  once "garbage" (forever (readIORef cache >>= \items -> buildIndex (the "garbage" + length items)))
  once "compute" (forM_ [1 ..] (evaluate . collatz))
  when (the "deadlock" > 0) $ do
    accounts@[a, b] <- replicateM 2 (newMVar ())
    _ <- newStablePtr accounts
    mapM_ forkIO [transfer a b, transfer b a]
  once "clock" (forever (threadDelay 1000000 >> readIORef cache >>= evaluate))

  putStrLn "ready" >> hFlush stdout
  void (getContents >>= evaluate . length)
