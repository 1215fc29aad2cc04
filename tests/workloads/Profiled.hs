{-# OPTIONS_GHC -fno-cpr-anal #-}
-- Programs whose profiles are known. Usage: profiled MODE ROUNDS, where 0 rounds is for ever.
module Main where

import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import qualified Data.Map.Strict as Map
import Foreign hiding (void)
import Foreign.C
import System.Environment
import System.IO

-- "split": three callers spend about 70, 20 and 10% of the time in one callee. Each line of input
-- is answered with the nanoseconds that each has taken.
shared :: Int -> Int
shared seed = Map.size (foldr (\i -> Map.insertWith (+) ((i + seed) * 31 `rem` 199) i) Map.empty [1 .. 2000])
{-# NOINLINE shared #-}

most, some, least :: Int -> Int
most seed = sum [shared (seed + i) | i <- [1 .. 7]] + 1
some seed = sum [shared (seed + i) | i <- [1 .. 2]] + 2
least seed = shared seed + 3
{-# NOINLINE most #-}
{-# NOINLINE some #-}
{-# NOINLINE least #-}

foreign import ccall unsafe "getMonotonicNSec" getMonotonicTimeNSec :: IO Word64

split :: IO (Int -> IO ())
split = do
  clocks <- replicateM 3 (newIORef 0)
  _ <- forkIO . forever $ getLine >> mapM readIORef clocks >>= putStrLn . unwords . map show
  pure $ \seed -> forM_ (zip clocks [most, some, least]) $ \(clock, part) -> do
    start <- getMonotonicTimeNSec
    _ <- evaluate (part seed)
    end <- getMonotonicTimeNSec
    modifyIORef' clock (+ (end - start))

-- "leaves": each caller has its own leaf, and they take turns every few microseconds.
leftLeaf, rightLeaf, leftCaller, rightCaller :: Int -> [Int] -> Int
leftLeaf n list = if n == 0 then length list else leftLeaf (n - 1) [n]
rightLeaf n list = if n == 0 then sum list else rightLeaf (n - 1) [n, n]
leftCaller n list = leftLeaf n list + 1
rightCaller n list = rightLeaf n list + 2
{-# NOINLINE leftLeaf #-}
{-# NOINLINE rightLeaf #-}
{-# NOINLINE leftCaller #-}
{-# NOINLINE rightCaller #-}

-- "allocate": in each round `wide` allocates 6 * 48 bytes, `narrow` 4 * 24, and `lazy` 3 * 32 for
-- its thunks and 3 * 16 for their results. The number of the round takes 16 more.
data Record = Wide !Int !Int !Int !Int !Int | Narrow !Int !Int

wide, narrow :: Int -> IO Record
wide i = pure $! Wide i i i i i
narrow i = pure $! Narrow i i
{-# NOINLINE wide #-}
{-# NOINLINE narrow #-}

lazy :: Int -> Int -> IO Int
lazy i j = i `seq` j `seq` pure (gcd 6 (j + i `rem` 2))
{-# NOINLINE lazy #-}

allocate :: Int -> Int -> IO ()
allocate wides i = do
  forM_ [1 .. wides] $ \k -> wide (i + k) >>= evaluate
  forM_ [1 .. 4] $ \k -> narrow (i + k) >>= evaluate
  forM_ [1 .. 3] $ \k -> lazy i k >>= evaluate

-- "pair": one capability runs only `wide` and the other only `narrow`, which has a tenth of the
-- bytes. They wait for each other, so that this holds on a busy machine too.
pair :: IO (Int -> IO ())
pair = do
  [go, done] <- replicateM 2 newEmptyMVar
  _ <- forkOn 1 . forever $ takeMVar go >> mapM_ (narrow >=> evaluate) [1 .. 200000] >> putMVar done ()
  _ <- forkOn 0 . forever $ putMVar go () >> mapM_ (wide >=> evaluate) [1 .. 900000] >> takeMVar done
  pure $ \_ -> threadDelay 1000000

-- "foreign": nearly all of the time is in C.
foreign import ccall unsafe "strlen" unsafeLength :: CString -> IO CSize
foreign import ccall safe "strlen" safeLength :: CString -> IO CSize

callUnsafe, callSafe, callBoth :: CString -> IO CSize
callUnsafe text = unsafeLength text >>= evaluate . (+ 1)
callSafe text = safeLength text >>= evaluate . (+ 2)
callBoth text = callUnsafe text >>= \a -> callSafe text >>= \b -> evaluate (a + b)
{-# NOINLINE callUnsafe #-}
{-# NOINLINE callSafe #-}
{-# NOINLINE callBoth #-}

-- "deep": recursion of ever different depths.
ping, pong :: Int -> Int
ping n = if n == 0 then 0 else pong (n - 1) * 3
pong n = if n == 0 then 1 else ping (n - 1) * 5
{-# NOINLINE ping #-}
{-# NOINLINE pong #-}

-- "poll": short waits in a call that a careless stop would make fail.
foreign import ccall unsafe "epoll_create1" newPoller :: CInt -> IO CInt
foreign import ccall unsafe "epoll_wait" await :: CInt -> Ptr () -> CInt -> CInt -> IO CInt

poll :: IO (Int -> IO ())
poll = do
  poller <- newPoller 0
  event <- mallocBytes 16
  pure $ \i -> evaluate (shared i) >> throwErrnoIfMinus1_ "epoll_wait" (await poller event 1 1)

start :: String -> IO (Int -> IO ())
start "split" = split
start "leaves" = pure $ \i -> evaluate (leftCaller 1000 [i]) >> void (evaluate (rightCaller 1000 [i]))
start "allocate" = pure (allocate 6)
start "allocate-more" = pure (allocate 12)
-- Half of the bytes are in large objects.
start "large" = pure $ \i -> mapM_ (allocate 6) [i .. i + 99] >> allocaBytes 52800 (`poke` i)
start "poll" = poll
start "pair" = pair
start "foreign" = do
  text <- callocBytes 4000001
  fillBytes text 1 4000000
  pure $ \_ -> void (callBoth text)
start "deep" = pure $ \i -> void (evaluate (ping (i * 7919 `rem` 100000)))
-- The collector copies a large map again and again.
start "collect" = do
  kept <- newIORef Map.empty
  pure $ \i -> modifyIORef' kept (Map.insert (i * 7919 `rem` 200003) i)
start mode = fail ("there is no mode " ++ mode)

main :: IO ()
main = do
  hSetBuffering stdout LineBuffering
  [mode, rounds] <- getArgs
  step <- start mode
  putStrLn "ready"
  mapM_ step [1 .. if rounds == "0" then maxBound else read rounds]
