-- | Opening a runtime, and taking samples of it.
module Rtsstats.Source
  ( Source
  , CSource
  , withProcess
  , withSelf
  , withFile
  , openProcess
  , openSelf
  , openFile
  , openCore
  , closeSource
  , withSource
  , readStats
  ) where

import Control.Exception (bracket, mask_)
import Foreign
import Foreign.C (CString)
import Rtsstats.Error
import Rtsstats.Handle
import Rtsstats.Job
import Rtsstats.Options
import Rtsstats.Sample

data CSource

-- | A runtime that is open for reading. Its calls take turns, so a sample waits for a table.
data Source = Source (Handle CSource) (Maybe String)

type Opener = Ptr OpenOptions -> Ptr CError -> IO (Ptr (Job CSource))

foreign import ccall safe "rtss_hs_open_pid" c_openPid :: Int64 -> Opener
foreign import ccall safe "rtss_hs_open_file" c_openFile :: CString -> Opener
foreign import ccall safe "rtss_hs_open_core" c_openCore :: CString -> CString -> Opener
foreign import ccall safe "rtss_open_self"
  c_openSelf :: Ptr OpenOptions -> Ptr (Ptr CSource) -> Ptr CError -> IO CStatus
foreign import ccall safe "rtss_read"
  c_read :: Ptr CSource -> Ptr CStats -> Ptr CError -> IO CStatus
foreign import ccall unsafe "rtss_runtime_version" c_version :: Ptr CSource -> IO CString
foreign import ccall safe "rtss_close" c_close :: Ptr CSource -> IO ()

-- | Read the process with this pid, for the length of an action.
withProcess :: Int -> (Source -> IO a) -> IO a
withProcess pid = bracket (openProcess defaultOpenOptions pid) closeSource

-- | Read this process. Its times need @+RTS -T@.
withSelf :: (Source -> IO a) -> IO a
withSelf = bracket (openSelf defaultOpenOptions) closeSource

-- | Read a saved statistics file of Poly\/ML or of a JVM.
withFile :: FilePath -> (Source -> IO a) -> IO a
withFile path = bracket (openFile defaultOpenOptions path) closeSource

open :: OpenOptions -> (Ptr OpenOptions -> IO (Ptr CSource)) -> IO Source
open options opener = withOpenOptions options $ \chosen -> mask_ $ do
  source <- opener chosen
  version <- c_version source >>= peekMaybeText
  (`Source` version) <$> newHandle "source" c_close source

-- | As 'withProcess', with options. 'closeSource' or the garbage collector closes the result.
openProcess :: OpenOptions -> Int -> IO Source
openProcess options pid = open options (await c_close . c_openPid (fromIntegral pid))

-- | As 'withSelf', with options.
openSelf :: OpenOptions -> IO Source
openSelf options = open options $ \chosen -> alloca $ \result ->
  checked (c_openSelf chosen result) >> peek result

-- | As 'withFile', with options.
openFile :: OpenOptions -> FilePath -> IO Source
openFile options path = withPath path $ \file -> open options (await c_close . c_openFile file)

-- | Open the core file of a GHC program. Give the executable too if it has moved.
openCore :: OpenOptions -> FilePath -> Maybe FilePath -> IO Source
openCore options path program =
  withPath path $ \core -> maybeWith withPath program $ \executable ->
    open options (await c_close . c_openCore core executable)

-- | Release a source, once no other thread is in a call of it. Later calls throw.
closeSource :: Source -> IO ()
closeSource (Source handle _) = closeHandle handle

withSource :: Source -> (Ptr CSource -> IO a) -> IO a
withSource (Source handle _) = withHandle handle

-- | Take a sample. The process is never stopped or written to.
readStats :: Source -> IO Stats
readStats (Source handle version) = withHandle handle (newStats version . c_read)
