-- | Read the GC statistics and the heap of a running program.
--
-- > import qualified Rtsstats as R
-- >
-- > report :: Int -> IO ()
-- > report pid = R.withProcess pid $ \source -> do
-- >   stats <- R.readStats source
-- >   print (R.gcs stats, R.lastGcLiveBytes stats)
--
-- A field that the runtime does not know is 'Nothing'. A failure is thrown as an 'RtsstatsError'.
-- Every function is safe under asynchronous exceptions, and any thread may call it.
module Rtsstats
  ( -- * Sources
    Source
  , withProcess
  , withSelf
  , withFile
  , openProcess
  , openSelf
  , openFile
  , openCore
  , closeSource
  , OpenOptions (..)
  , defaultOpenOptions

    -- * Samples
  , Stats
  , readStats
  , runtimeVersion
  , delta
  , rate
  , values
  , toBytes

    -- * Tables
  , Table (..)
  , readTable
  , TableOptions (..)
  , defaultTableOptions
  , Row
  , cell
  , cells
  , Value (..)
  , FromValue

    -- * User counters
  , Recorder
  , withRecorder
  , createRecorder
  , closeRecorder
  , exportRecorder
  , setUserCounter
  , addUserCounter

    -- * Errors
  , RtsstatsError (..)

    -- * Descriptors
  , Field (..)
  , fields
  , sizeof
  , offsetof
  , constant
  , peekField
  , codeWord

    -- * Fields
    -- | Each has its name from C in camel case. Those under @gc@ start with @lastGc@.
  , module Rtsstats.Fields

    -- * Codes
  , module Rtsstats.Codes
  ) where

import Rtsstats.Codes
import Rtsstats.Descriptors
import Rtsstats.Error
import Rtsstats.Fields
import Rtsstats.Options
import Rtsstats.Recorder
import Rtsstats.Sample
import Rtsstats.Source
import Rtsstats.Table
