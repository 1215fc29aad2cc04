-- | Waiting for the calls that cbits/job.c makes on another thread.
module Rtsstats.Job (Job, await) where

import Control.Concurrent (threadWaitRead)
import Control.Exception (onException, uninterruptibleMask_)
import Foreign.C (CInt (..))
import Foreign.Ptr (Ptr, nullPtr)
import Rtsstats.Error (CError, created)
import System.Posix.Types (Fd (..))

-- | A call that makes an @a@.
data Job a

foreign import ccall unsafe "rtss_hs_done" done :: Ptr (Job a) -> IO Fd
foreign import ccall unsafe "rtss_hs_cancel" cancel :: Ptr (Job a) -> IO ()
foreign import ccall safe "rtss_hs_finish" finish :: Ptr (Job a) -> IO (Ptr a)

-- | Start a job and give what it made. Call this with exceptions masked.
--
-- The wait can be interrupted. The job is then cancelled, and what it made all the same is freed.
-- It has always ended by the time that this returns, since it uses the caller's memory.
await :: (Ptr a -> IO ()) -> (Ptr CError -> IO (Ptr (Job a))) -> IO (Ptr a)
await free start = created $ \failure -> do
  job <- start failure
  let wait = done job >>= threadWaitRead
      abandon = cancel job >> uninterruptibleMask_ wait >> finish job >>= free
  if job == nullPtr then return nullPtr else (wait `onException` abandon) >> finish job
