{-# LANGUAGE BangPatterns #-}
-- Threads whose stacks are known.  Usage: Hangs MODE.  Prints "ready" once they are in place.
module Main where
import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import System.Environment
import System.IO
import System.Timeout

-- Round r takes 5 + r mod 40 frames, all of one of two functions, so a torn stack has both.
evenRound, oddRound :: MVar () -> Int -> IO Int
evenRound m 0 = takeMVar m >> pure 0
evenRound m n = do x <- evenRound m (n - 1); pure $! x + 2
oddRound m 0 = takeMVar m >> pure 1
oddRound m n = do x <- oddRound m (n - 1); pure $! x + 3
{-# NOINLINE evenRound #-}
{-# NOINLINE oddRound #-}

-- A new handler for each request, so this is no tail call.
serve :: IORef Int -> IO ()
serve n = (do
    modifyIORef' n (+ 1)
    k <- readIORef n
    when (k `mod` 200 == 0) (threadDelay 1000)
    serve n) `catch` \e -> print (e :: IOException)
{-# NOINLINE serve #-}

handleRequest :: IORef Int -> IO ()
handleRequest done = newEmptyMVar >>= \reply -> keep reply >> takeMVar reply >> modifyIORef done (+ 1)
  where keep reply = void (forkIO (threadDelay 900000000 >> putMVar reply ()))
{-# NOINLINE handleRequest #-}

waitFor :: IORef Bool -> IO ()
waitFor r = readIORef r >>= \b -> unless b (waitFor r)
{-# NOINLINE waitFor #-}

work :: Int -> IO ()
work i = void (evaluate (length (show (product [1 .. toInteger (i `rem` 60)]))))

main :: IO ()
main = do
  [mode] <- getArgs
  a <- newMVar (); b <- newMVar (); count <- newIORef 0
  let both x y = withMVar x (\_ -> threadDelay 50000 >> withMVar y pure)
  case mode of
    -- 20 threads wake all the time and 200 never, while one allocates.
    "churn" -> do
      ms <- replicateM 220 newEmptyMVar
      forM_ ms $ \m -> forkIO (forM_ [1000 :: Int ..] (\r -> (if even r then evenRound else oddRound) m (5 + r `rem` 40)))
      void (forkIO (forM_ [1 ..] (\i -> forM_ (take 20 ms) (`putMVar` ()) >> yield >> work i >> when (i < 0) (mapM_ takeMVar ms))))
    "grow" -> void (forkIO (serve count))
    "stuck" -> replicateM_ 30 (forkIO (handleRequest count))
    "spin" -> newIORef False >>= \flag -> forkOn 1 (threadDelay 300000 >> waitFor flag) >> void (forkOn 0 (mapM_ work [1 ..]))
    -- Locks that are fought over, in one order.
    "contended" -> replicateM_ 8 (forkIO (forever (withMVar a (\_ -> yield >> withMVar b (\_ -> yield)))))
    -- Two threads wait for each other, but one of them will give up.
    "timed" -> forkIO (both a b) >> void (forkIO (void (timeout 900000000 (both b a))))
  threadDelay 200000; putStrLn "ready"; hFlush stdout
  void isEOF
  readMVar a; readMVar b
