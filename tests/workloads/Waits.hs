-- Known answer: one thread in each kind of wait, and a deadlock of two locks. Usage: Waits SLEEPERS [busy]
module Main where
import Control.Concurrent
import Control.Exception
import Control.Monad
import Foreign.C
import Foreign.StablePtr
import GHC.Conc (TVar, atomically, labelThread, newTVarIO, readTVar, retry)
import System.Environment
import System.IO
import System.IO.Unsafe
import System.Posix.IO
import System.Timeout
foreign import ccall safe "sleep" c_sleep :: CUInt -> IO CUInt
done :: String -> IO ()
done = hPutStrLn stderr
{-# NOINLINE done #-}
transfer, audit :: MVar Int -> MVar Int -> IO ()
transfer a b = modifyMVar_ a (\x -> threadDelay 100000 >> modifyMVar_ b (pure . (+ x)) >> pure 0) >> done "t"
audit a b = withMVar b (\x -> threadDelay 100000 >> withMVar a (\y -> print (x + y))) >> done "a"
{-# NOINLINE transfer #-}
{-# NOINLINE audit #-}
sleeper :: Int -> IO ()
sleeper n = threadDelay n >> done "s"
{-# NOINLINE sleeper #-}
consumer :: TVar Int -> TVar Int -> IO ()
consumer a b = atomically (do x <- readTVar a; y <- readTVar b; when (x + y <= 0) retry) >> done "c"
{-# NOINLINE consumer #-}
worker :: Chan Int -> IO ()
worker c = readChan c >>= print >> done "w"
{-# NOINLINE worker #-}
pipeReader :: Handle -> IO ()
pipeReader h = hGetLine h >>= done
{-# NOINLINE pipeReader #-}
deep :: MVar Int -> Int -> IO Int
deep m 0 = takeMVar m
deep m n = do r <- deep m (n - 1); pure $! r + n
{-# NOINLINE deep #-}
forcer :: Int -> IO ()
forcer x = evaluate x >> done "f"
{-# NOINLINE forcer #-}
spawn :: String -> IO () -> IO ThreadId
spawn l a = do t <- forkIO a; labelThread t l; _ <- newStablePtr t; putStrLn (show t ++ " " ++ l); pure t
main :: IO ()
main = do
  n : rest <- getArgs
  a <- newMVar 1; b <- newMVar 2; x <- newTVarIO 0; y <- newTVarIO 0; c <- newChan
  never <- newEmptyMVar; full <- newMVar ()
  (r, _) <- createPipe; h <- fdToHandle r; (r2, _) <- createPipe
  spawn "transfer" (transfer a b); spawn "audit" (audit a b)
  spawn "sleeper 3000 s" (sleeper 3000000000)
  replicateM_ 2 (spawn "stm" (consumer x y)); replicateM_ 3 (spawn "chan" (worker c))
  spawn ("handle fd " ++ show r) (pipeReader h); spawn ("wait fd " ++ show r2) (threadWaitRead r2 >> done "r")
  spawn "deep 100000" (deep never 100000 >>= print); spawn "put" (putMVar full () >> done "p")
  spawn "timeout 2000 s" (timeout 2000000000 (readMVar never) >>= print)
  let shared = unsafePerformIO (takeMVar never) + length n
  spawn "blackhole owner" (forcer shared); threadDelay 50000; spawn "blackhole waiter" (forcer shared)
  t <- spawn "foreign" (when rtsSupportsBoundThreads (void (c_sleep 3000)) >> done "x")
  when rtsSupportsBoundThreads (void (spawn "throwTo" (threadDelay 50000 >> killThread t >> done "k")))
  replicateM_ (read n) (forkIO (sleeper 1000000000))
  threadDelay 300000; putStrLn "ready"; hFlush stdout
  if null rest then sleeper 900000000 else forM_ [1 :: Int ..] (\i -> evaluate (length (show (product [1 .. toInteger (i `rem` 50)]))))
