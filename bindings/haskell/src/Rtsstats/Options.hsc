-- Generated from abi/ by `make generate`. Do not edit.

-- | A record for each struct of options.
module Rtsstats.Options where

import Foreign
import Rtsstats.Codes
import Rtsstats.Struct

#include <rtsstats/table.h>

-- | How to open a source. Start from 'defaultOpenOptions', as later releases add fields.
data OpenOptions = OpenOptions
  { openOsFields :: Bool
    -- ^ Whether to also fill the operating system's fields. They can delay the target's mmap().
  , openEveryGc :: Bool
    -- ^ Whether to open only a source whose rtss_read_gc() holds many collections. For GHC that is
    -- the recorder of its hook. Since 1.1.
  , openRuntime :: Maybe Runtime
    -- ^ The RTSS_RUNTIME_ to read where a process has several. 0 takes the first in their order.
  , openGhcLayout :: Maybe String
    -- ^ A layout (\"9.6\"), or a release that has it, for a GHC whose version is not known.
  , openRecorder :: Maybe String
    -- ^ The name of the recorder to read, which implies RTSS_RUNTIME_NATIVE. @Nothing@ is the
    -- first.
  }
  deriving (Eq, Show)

-- | The library's default for each option.
defaultOpenOptions :: OpenOptions
defaultOpenOptions = OpenOptions
  { openOsFields = False
  , openEveryGc = False
  , openRuntime = Nothing
  , openGhcLayout = Nothing
  , openRecorder = Nothing
  }

withOpenOptions :: OpenOptions -> (Ptr OpenOptions -> IO a) -> IO a
withOpenOptions options =
  withStruct (#size rtss_options)
    [ flags (#offset rtss_options, flags)
      [ (openOsFields options, #{const RTSS_OPEN_OS_FIELDS})
      , (openEveryGc options, #{const RTSS_OPEN_EVERY_GC})
      ]
    , code (#offset rtss_options, runtime) (openRuntime options)
    , text (#offset rtss_options, ghc_layout) (openGhcLayout options)
    , text (#offset rtss_options, recorder) (openRecorder options)
    ]

-- | How to make a table. Start from 'defaultTableOptions', as later releases add fields.
data TableOptions = TableOptions
  { tableExact :: Bool
    -- ^ For heap: walk all of a large heap, and not a sample. Since 1.1.
  , tableLive :: Bool
    -- ^ For heap: count only reachable data. This pauses the target. Since 1.1.
  , tableAfterMajorGc :: Bool
    -- ^ For heap: first wait for the end of the next major GC. Since 1.1.
  , tableRunning :: Bool
    -- ^ For stacks: take the running threads too. This pauses the target. Since 1.2.
  , tableRuntimeFrames :: Bool
    -- ^ For stacks: show the runtime's own frames too. Since 1.2.
  , tableValues :: Bool
    -- ^ For retainers: show a few of the strings under each path. They may be secrets. Since 1.2.
  , tableWaitNs :: Int64
    -- ^ For how long to keep trying while the target's collector is in the way. The default is 30
    -- seconds, and with RTSS_TABLE_AFTER_MAJOR_GC no limit.
  , tableMaxPauseNs :: Int64
    -- ^ For a table that pauses the target: give up rather than take longer. The default is 5 s.
  , tableSpanNs :: Int64
    -- ^ For \"pauses\" and the profiles: for how long to watch. The default is 10 s. The table
    -- covers less if the target ends, if it is cancelled, or if this thread handles SIGINT,
    -- SIGTERM, SIGHUP or SIGQUIT.
  , tableOf :: Maybe String
    -- ^ For \"retainers\": only the paths to the constructor or closure type with this name.
  , tableThreadId :: Word64
    -- ^ For \"stacks\": only the thread with this id.
  , tableSymbols :: Maybe String
    -- ^ For a table that names code: the path of an unstripped copy of the program or of one of its
    -- libraries, or of the debug file of that. One of another build is refused.
  }
  deriving (Eq, Show)

-- | The library's default for each option.
defaultTableOptions :: TableOptions
defaultTableOptions = TableOptions
  { tableExact = False
  , tableLive = False
  , tableAfterMajorGc = False
  , tableRunning = False
  , tableRuntimeFrames = False
  , tableValues = False
  , tableWaitNs = 0
  , tableMaxPauseNs = 0
  , tableSpanNs = 0
  , tableOf = Nothing
  , tableThreadId = 0
  , tableSymbols = Nothing
  }

withTableOptions :: TableOptions -> (Ptr TableOptions -> IO a) -> IO a
withTableOptions options =
  withStruct (#size rtss_table_options)
    [ flags (#offset rtss_table_options, flags)
      [ (tableExact options, #{const RTSS_TABLE_EXACT})
      , (tableLive options, #{const RTSS_TABLE_LIVE})
      , (tableAfterMajorGc options, #{const RTSS_TABLE_AFTER_MAJOR_GC})
      , (tableRunning options, #{const RTSS_TABLE_RUNNING})
      , (tableRuntimeFrames options, #{const RTSS_TABLE_RUNTIME_FRAMES})
      , (tableValues options, #{const RTSS_TABLE_VALUES})
      ]
    , number (#offset rtss_table_options, wait_ns) (tableWaitNs options)
    , number (#offset rtss_table_options, max_pause_ns) (tableMaxPauseNs options)
    , number (#offset rtss_table_options, span_ns) (tableSpanNs options)
    , text (#offset rtss_table_options, of) (tableOf options)
    , number (#offset rtss_table_options, thread_id) (tableThreadId options)
    , text (#offset rtss_table_options, symbols) (tableSymbols options)
    ]
