{-# LANGUAGE FlexibleInstances #-}

-- | What does not fit in one sample, such as a census of the heap.
module Rtsstats.Table (Table (..), Row, FromValue, readTable, cell, cells) where

import Control.Exception (bracket, throw)
import Control.Monad (filterM, forM)
import Data.List (intercalate)
import Data.Maybe (fromMaybe)
import Foreign
import Foreign.C
import Rtsstats.Descriptors (listFrom)
import Rtsstats.Error
import Rtsstats.Job
import Rtsstats.Options
import Rtsstats.Sample (Value (..))
import Rtsstats.Source

#include <rtsstats/table.h>

-- | A table, which no longer depends on its source.
data Table = Table
  { summary :: Row
    -- ^ The values that hold for the whole table. Read its @note@, if it has one.
  , rows :: [Row]
  }
  deriving (Eq, Show)

-- | Values by the names of their columns.
newtype Row = Row [(String, Maybe Value)]
  deriving (Eq, Show)

-- | Each column's name and value.
cells :: Row -> [(String, Maybe Value)]
cells (Row named) = named

-- | What a 'cell' can be read as: 'Integer', 'Double', 'String' or any 'Value'.
class FromValue a where
  fromValue :: Value -> Maybe a

instance FromValue Value where
  fromValue = Just

instance FromValue Integer where
  fromValue (IntegerValue n) = Just n
  fromValue _ = Nothing

instance FromValue Double where
  fromValue (DoubleValue x) = Just x
  fromValue value = fromInteger <$> fromValue value

instance FromValue String where
  fromValue (TextValue text) = Just text
  fromValue _ = Nothing

-- | The value of a column, or 'Nothing' if it is absent. An unknown name or a wrong type throws an
-- 'RtsstatsError', so that a misspelling cannot pass for an absent value.
cell :: FromValue a => String -> Row -> Maybe a
cell name (Row named) = convert <$> fromMaybe unknown (lookup name named)
  where
    convert value = fromMaybe (mistyped value) (fromValue value)
    mistyped value = refuse (" holds " ++ show value ++ ": ask for that type")
    unknown = refuse (" does not exist: use one of " ++ intercalate ", " (map fst named))
    refuse why = throw (invalid ("the column " ++ show name ++ why))

data CTable

data CColumn

foreign import ccall safe "rtss_hs_read_table"
  c_read :: Ptr CSource -> CString -> Ptr TableOptions -> Ptr CError -> IO (Ptr (Job CTable))
foreign import ccall unsafe "rtss_table_column_at"
  c_columnAt :: Ptr CTable -> CSize -> IO (Ptr CColumn)
foreign import ccall unsafe "rtss_table_row_count" c_rowCount :: Ptr CTable -> IO CSize
foreign import ccall unsafe "rtss_table_get"
  c_get :: Ptr CTable -> CString -> CSize -> Ptr Value -> IO CStatus
foreign import ccall unsafe "rtss_table_free" c_free :: Ptr CTable -> IO ()

-- | Make the table with this name, such as @heap@. The manual's page of fields lists the tables and
-- their columns, and says which of them pause the process.
--
-- This may take seconds. Other threads run meanwhile, with or without @-threaded@, and an exception
-- such as that of 'System.Timeout.timeout' or Ctrl-C ends it early. While a table pauses a process,
-- no other thread may be in @waitForProcess@ for that process.
readTable :: Source -> String -> TableOptions -> IO Table
readTable source name options =
  withText name $ \text -> withTableOptions options $ \chosen -> withSource source $ \open ->
    bracket (await c_free (c_read open text chosen)) c_free copy

copy :: Ptr CTable -> IO Table
copy table = do
  columns <- listFrom (c_columnAt table)
  ofSummary <- filterM isSummary columns >>= mapM nameOf
  ofRows <- filterM (fmap not . isSummary) columns >>= mapM nameOf
  count <- c_rowCount table
  Table <$> row ofSummary 0 <*> mapM (row ofRows) (takeWhile (< count) [0 ..])
  where
    isSummary column = do
      flags <- (#peek rtss_column, flags) column
      return (flags .&. #{const RTSS_COLUMN_SUMMARY} /= (0 :: Word32))
    nameOf column = (#peek rtss_column, name) column >>= \text -> (,) text <$> peekText text
    row names index = Row <$> forM names (\(text, name) -> (,) name <$> valueAt table text index)

valueAt :: Ptr CTable -> CString -> CSize -> IO (Maybe Value)
valueAt table name index = allocaBytesAligned (#size rtss_value) 8 $ \value -> do
  _ <- c_get table name index value -- A value that is absent has the type 0.
  kind <- (#peek rtss_value, type) value
  bits <- (#peek rtss_value, integer) value
  case kind :: Word32 of
    #{const RTSS_TYPE_UINT64} -> integer (bits :: Word64)
    #{const RTSS_TYPE_INT64} -> integer (fromIntegral bits :: Int64)
    #{const RTSS_TYPE_DOUBLE} -> Just . DoubleValue <$> (#peek rtss_value, real) value
    #{const RTSS_TYPE_TEXT} -> Just . TextValue <$> ((#peek rtss_value, text) value >>= peekText)
    _ -> return Nothing
  where
    integer :: Integral n => n -> IO (Maybe Value)
    integer = return . Just . IntegerValue . toInteger
