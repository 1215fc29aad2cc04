-- | A C object that serves one thread at a time and is freed once.
module Rtsstats.Handle (Handle, newHandle, withHandle, closeHandle) where

import Control.Concurrent.MVar
import Control.Exception (throwIO)
import Foreign.Ptr (Ptr)
import Rtsstats.Error (invalid)

-- | What messages call it, how to free it, and the object unless it is closed.
data Handle a = Handle String (Ptr a -> IO ()) (MVar (Maybe (Ptr a)))

-- | The garbage collector closes a handle that is dropped. Call this with exceptions masked.
--
-- The finaliser is in Haskell, because one in C would also run at exit, when another thread may
-- still be using the object.
newHandle :: String -> (Ptr a -> IO ()) -> Ptr a -> IO (Handle a)
newHandle noun free object = do
  lock <- newMVar (Just object)
  let handle = Handle noun free lock
  _ <- mkWeakMVar lock (closeHandle handle)
  return handle

withHandle :: Handle a -> (Ptr a -> IO b) -> IO b
withHandle (Handle noun _ lock) use = withMVar lock (maybe closed use)
  where
    closed = throwIO (invalid ("this " ++ noun ++ " is closed: open another"))
{-# INLINE withHandle #-}

closeHandle :: Handle a -> IO ()
closeHandle (Handle _ free lock) = modifyMVarMasked_ lock $ \object -> Nothing <$ mapM_ free object
