{-# LANGUAGE BangPatterns, OverloadedStrings #-}
-- Data whose owners are known.  Usage: Owners MODE N.  Prints "ready", and ends with its input.
-- The mode service prints its port in place of that.  In the others, each line does a major GC.
module Main (main, work, converse, descend) where
import Control.Concurrent
import Control.Concurrent.STM
import Control.Exception
import Control.Monad
import qualified Data.ByteString as B
import qualified Data.ByteString.Char8 as C
import Data.IORef
import qualified Data.Map.Strict as M
import Data.Text (Text)
import qualified Data.Text as T
import Foreign.StablePtr
import Network.HTTP.Types
import Network.Wai
import Network.Wai.Handler.Warp
import System.Environment
import System.IO
import System.Mem

data Env = Env { constant :: TVar (M.Map Int Text), growing :: TVar (M.Map Int Text) }
data State = State !(M.Map Int Text) !(M.Map Int Text) (IORef (M.Map Int Text))

-- /add puts 1,000 entries into the small map.  Any other request holds both maps for a while.
{-# NOINLINE app #-}
app :: Env -> Application
app env request respond = do
  big <- readTVarIO (constant env); small <- readTVarIO (growing env)
  case pathInfo request of
    ["add"] -> atomically (modifyTVar' (growing env) (M.union (entries (M.size small) 1000)))
    ["hold"] -> evaluate (B.replicate (1000000 + length (requestHeaders request)) 1) >>= \body -> threadDelay 600000000 >> B.putStr body
    _ -> threadDelay 2000
  respond (responseLBS (if M.lookup 0 big == M.lookup 1 small then status404 else status200) [] "")

entries :: Int -> Int -> M.Map Int Text
entries from n = M.fromDistinctAscList [(i, T.pack ("entry " ++ show i)) | i <- [from .. from + n - 1]]

{-# NOINLINE work #-}
work :: TQueue Int -> MVar () -> IO ()
work queue go = takeMVar go >> atomically (readTQueue queue) >>= print >> work queue go

-- Each turn installs a handler, so it is no tail call.
{-# NOINLINE converse #-}
converse :: MVar () -> Int -> IO ()
converse stop n = (if n == 0 then readMVar stop else converse stop (n - 1)) `catch` \e -> print (n, e :: IOException)

{-# NOINLINE descend #-}
descend :: MVar () -> Int -> IO Int
descend stop 0 = 0 <$ readMVar stop
descend stop n = descend stop (n - 1) >>= \x -> return $! x + n

hold :: [a] -> IO ()
hold items = mapM_ evaluate items >> newIORef items >>= void . newStablePtr

serve :: IO ()
serve = threadDelay 200000 >> performMajorGC >> putStrLn "ready" >> loop where
  loop = isEOF >>= \e -> unless e (getLine >> performMajorGC >> putStrLn "ok" >> loop)

main :: IO ()
main = do
  hSetBuffering stdout LineBuffering
  [mode, arg] <- getArgs
  let n = read arg :: Int
      buffer i = C.take 32000 (C.pack ("key\ESC\"" ++ show i) <> C.replicate 32000 '.')
  case mode of
    "service" -> do
      env <- Env <$> (newTVarIO $! entries 0 n) <*> (newTVarIO $! entries 0 1000)
      (port, socket) <- openFreePort
      print port
      runSettingsSocket (setTimeout 900 defaultSettings) socket (app env)
    -- Three maps in one record, of n, 1,000 and 2,000 entries.
    "record" -> do
      inner <- newIORef $! entries 0 2000
      (newIORef $! State (entries 0 n) (entries 0 1000) inner) >>= newStablePtr >> serve
    -- n buffers of 32 kB, each kept by a slice of 35 bytes.
    "slices" -> hold [B.take 35 (buffer i) | i <- [1 .. n]] >> serve
    -- The same, and something else holds each buffer whole.
    "whole" -> do
      let buffers = map buffer [1 .. n]
      hold (map (B.take 35) buffers) >> hold buffers >> serve
    -- n texts of 16,000 characters, each kept by a slice of 10; and n Strings.
    "texts" -> do
      texts <- forM [1 .. n] $ \i -> evaluate (T.pack ("caf\233 " ++ show i) <> T.replicate 16000 ".")
      hold (map (T.take 10) texts)
      hold [length s `seq` s | i <- [1 .. n], let s = "name " ++ show i] >> serve
    -- A stack of n handlers, one of 2n frames, 300 small ones, and a queue of n.
    "threads" -> do
      stop <- newEmptyMVar; queue <- newTQueueIO
      _ <- newStablePtr stop
      _ <- forkIO (converse stop n)
      forM_ (2 * n : replicate 300 10) $ \depth -> forkIO (descend stop depth >>= print)
      forM_ [1 .. n] $ \ !i -> atomically (writeTQueue queue (i + 1000))
      _ <- forkIO (work queue stop)
      serve
