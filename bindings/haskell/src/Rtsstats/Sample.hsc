-- | One sample, and the difference between two.
module Rtsstats.Sample
  ( Stats
  , CStats
  , Value (..)
  , newStats
  , field
  , runtimeVersion
  , toBytes
  , values
  , delta
  , rate
  ) where

import Control.Exception (throwIO)
import Data.ByteString (ByteString)
import Data.ByteString.Internal (fromForeignPtr)
import Data.List (intercalate)
import Foreign
import Foreign.C (CDouble (..))
import GHC.ForeignPtr (mallocPlainForeignPtrAlignedBytes)
import Rtsstats.Descriptors
import Rtsstats.Error
import System.IO.Unsafe (unsafeDupablePerformIO, unsafePerformIO)

#include <rtsstats/rtsstats.h>

data CStats

-- | One sample. It never changes, and it outlives its source.
data Stats = Stats !(ForeignPtr CStats) (Maybe String)

instance Eq Stats where
  a == b = toBytes a == toBytes b

-- | The fields that are present.
instance Show Stats where
  showsPrec precedence stats = showParen (precedence > 10) $
    showString ("Stats {" ++ intercalate ", " present ++ "}")
    where
      present = [name ++ " = " ++ plain value | (name, value) <- values stats]
      plain (IntegerValue n) = show n
      plain (DoubleValue x) = show x
      plain (TextValue text) = text

-- | The value of a field, or of a cell of a table.
data Value = IntegerValue !Integer | DoubleValue !Double | TextValue String
  deriving (Eq, Ord, Show)

foreign import ccall unsafe "rtss_delta"
  c_delta :: Ptr CStats -> Ptr CStats -> Ptr CStats -> Ptr CError -> IO CStatus
foreign import ccall unsafe "rtss_rate"
  c_rate :: Ptr CStats -> Ptr CField -> Ptr CDouble -> IO CStatus

-- | A sample of a runtime of this version, which a call of the library fills.
newStats :: Maybe String -> (Ptr CStats -> Ptr CError -> IO CStatus) -> IO Stats
newStats version fill = do
  struct <- mallocPlainForeignPtrAlignedBytes (#size rtss_stats) 8
  withForeignPtr struct $ \stats -> do
    (#poke rtss_stats, size) stats (#{size rtss_stats} :: Word32)
    checked (fill stats)
  return (Stats struct version)
{-# INLINE newStats #-}

withStats :: Stats -> (Ptr CStats -> IO a) -> IO a
withStats (Stats struct _) = withForeignPtr struct

-- | The field at an offset, if its bit is set in the mask of the struct that holds it.
field :: Int -> (Ptr CStats -> IO a) -> Stats -> Maybe a
field offset peekIt sample = unsafeDupablePerformIO . withStats sample $ \stats -> do
  mask <- peekByteOff stats (masks + 8 * (index `quot` 64))
  if testBit (mask :: Word64) (index `rem` 64) then Just <$> peekIt stats else return Nothing
  where
    inGc = offset - #{offset rtss_stats, gc}
    (masks, index)
      | 0 <= inGc && inGc < #{size rtss_gc_details} =
          (#{offset rtss_stats, gc.present}, inGc `quot` 8)
      | otherwise = (#{offset rtss_stats, present}, offset `quot` 8)

-- | The version of the runtime that was read, such as @9.6.4@.
runtimeVersion :: Stats -> Maybe String
runtimeVersion (Stats _ version) = version

-- | The C struct @rtss_stats@.
toBytes :: Stats -> ByteString
toBytes (Stats struct _) = fromForeignPtr (castForeignPtr struct) 0 (#size rtss_stats)

-- | The fields that are present, by their names in C. A code is given as its word.
values :: Stats -> [(String, Value)]
values stats =
  [ (name, maybe (IntegerValue n) (\set -> TextValue (wordOf set (fromInteger n))) codes)
  | Field {fieldName = name, fieldCodes = codes} <- fields
  , Just n <- [unsafePerformIO (peekField name (toBytes stats))]
  ]

-- | @delta before after@ is what happened between two samples of one source. Each counter holds its
-- rise, so 'Rtsstats.sampledNs' holds the interval. Every other field is that of @after@.
delta :: Stats -> Stats -> IO Stats
delta before after =
  withStats before $ \earlier -> withStats after $ \later ->
    newStats (runtimeVersion after) (c_delta earlier later)

-- | The rise per second of a counter of a 'delta', by its name in C, such as @allocated_bytes@.
rate :: String -> Stats -> IO (Maybe Double)
rate name change = withStats change $ \stats -> alloca $ \result -> do
  counter <- findField name
  status <- c_rate stats counter result
  case status of
    #{const RTSS_OK} -> (\(CDouble x) -> Just x) <$> peek result
    #{const RTSS_ERR_ABSENT} -> return Nothing
    _ -> throwIO . invalid $
      "only a counter of a delta has a rate, which " ++ name ++ " of this is not"
