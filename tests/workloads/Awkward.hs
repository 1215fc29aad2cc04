-- Programs that are hard to pause without harm.  Usage: Awkward MODE [PATH].
-- It prints "ready", then a line for each foreign call that returns. The end of its input ends it.
module Main (main) where
import Control.Concurrent
import Control.Monad
import Foreign.C
import System.Environment
import System.IO
import System.Posix.Process (executeFile)

foreign import ccall safe spawn_reading :: CString -> IO CInt
foreign import ccall safe write_and_sync :: CString -> IO CInt
foreign import ccall safe receive :: IO CInt
foreign import ccall safe poll_for :: CInt -> IO CInt
foreign import ccall safe "sleep" c_sleep :: CInt -> IO CInt
foreign import ccall unsafe "poll_for" unsafe_poll_for :: CInt -> IO CInt

report :: String -> IO CInt -> IO ()
report name call = void (forkIO (forever (call >>= \result -> putStrLn (name ++ " " ++ show result))))

allocate :: IO ()
allocate = forM_ [1 :: Int ..] $ \i ->
  length (show (product [1 .. 3000 + toInteger (i `mod` 3)])) `seq` return ()

main :: IO ()
main = do
  hSetBuffering stdout LineBuffering
  mode : paths <- getArgs
  case mode of
    -- Calls that a stop makes fail with EINTR, or that would start their timeout anew.
    "calls" -> report "recv" receive >> report "epoll" (poll_for (-1)) >> report "sleep" (c_sleep 1000)
    "timeout" -> report "epoll" (poll_for 1000)
    -- A thread that wakes too often to be left asleep.
    "restless" -> void (forkIO (forever (poll_for 1 >>= \result -> when (result /= 0) (print result))))
    -- A thread that is deep in the kernel: until someone opens the FIFO, or for most of the time.
    "vfork" -> void (forkIO (withCString (head paths) spawn_reading >>= print))
    "fsync" -> report "fsync" (withCString (head paths) write_and_sync)
    -- A thread other than the main one replaces the program, again and again.
    "exec" -> do
      replicateM_ 30 (forkOS (void (c_sleep 1000)))
      me <- getExecutablePath
      void (forkOS (threadDelay 30000 >> executeFile me False ["exec"] Nothing))
    -- Each GC has to wait for a call that takes 300 ms.
    "unsafe" -> forkOn 1 (forever (unsafe_poll_for 300 >> yield)) >> void (forkOn 0 allocate)
    -- The next GC has to wait for ten minutes.
    "blocking" -> forkOn 1 (threadDelay 100000 >> void (unsafe_poll_for 600000)) >> void (forkOn 0 allocate)
  putStrLn "ready"
  void isEOF
