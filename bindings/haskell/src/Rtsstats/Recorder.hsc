-- | Numbers of this program's own, which readers see beside the statistics.
module Rtsstats.Recorder
  ( Recorder
  , withRecorder
  , createRecorder
  , closeRecorder
  , exportRecorder
  , setUserCounter
  , addUserCounter
  ) where

import Control.Exception (bracket, mask_, throwIO)
import Control.Monad (void)
import Foreign hiding (void)
import Foreign.C
import Rtsstats.Error
import Rtsstats.Handle

#include <rtsstats/record.h>

data CRecorder

-- | Holds eight user counters. A reader chooses it by name, with 'Rtsstats.openRecorder'.
newtype Recorder = Recorder (Handle CRecorder)

type Change = Ptr CRecorder -> CSize -> Int64 -> IO CStatus

foreign import ccall safe "rtss_recorder_create"
  c_create :: CString -> Ptr () -> Ptr (Ptr CRecorder) -> Ptr CError -> IO CStatus
foreign import ccall safe "rtss_recorder_export"
  c_export :: Ptr CRecorder -> Ptr CError -> IO CStatus
foreign import ccall safe "rtss_recorder_destroy" c_destroy :: Ptr CRecorder -> IO ()
foreign import ccall unsafe "rtss_record_set" c_set :: Change
foreign import ccall unsafe "rtss_record_add" c_add :: Change

-- | A recorder of this name, for the length of an action.
withRecorder :: String -> (Recorder -> IO a) -> IO a
withRecorder name = bracket (createRecorder name) closeRecorder

-- | A recorder that lasts until 'closeRecorder', or until the garbage collector finds it unused.
createRecorder :: String -> IO Recorder
createRecorder name = withText name $ \text -> alloca $ \result -> mask_ $ do
  checked (c_create text nullPtr result)
  Recorder <$> (peek result >>= newHandle "recorder" c_destroy)

-- | Release a recorder. Later calls throw.
closeRecorder :: Recorder -> IO ()
closeRecorder (Recorder handle) = closeHandle handle

-- | Let other processes read it.
exportRecorder :: Recorder -> IO ()
exportRecorder (Recorder handle) = withHandle handle (checked . c_export)

-- | Give user counter 0 to 7 a value.
setUserCounter :: Recorder -> Int -> Int64 -> IO ()
setUserCounter = change c_set

-- | Raise or lower user counter 0 to 7. One that is absent starts from 0.
addUserCounter :: Recorder -> Int -> Int64 -> IO ()
addUserCounter = change c_add

change :: Change -> Recorder -> Int -> Int64 -> IO ()
change function (Recorder handle) index amount
  | index < 0 || index >= #{const RTSS_USER_COUNTERS} =
      throwIO (invalid ("there is no user counter " ++ show index ++ ": use 0 to 7"))
  | otherwise = withHandle handle $ \recorder -> void (function recorder offset amount)
  where
    offset = #{offset rtss_stats, user_counter_0} + 8 * fromIntegral index
