-- | The layout of the C structs, as the library that is linked describes it.
module Rtsstats.Descriptors
  ( Field (..)
  , CField
  , fields
  , findField
  , sizeof
  , offsetof
  , constant
  , peekField
  , codeWord
  , wordOf
  , listFrom
  ) where

import Control.Exception (throwIO)
import Control.Monad (when)
import Data.ByteString (ByteString)
import Data.ByteString.Unsafe (unsafeUseAsCStringLen)
import Data.Maybe (fromMaybe)
import Foreign
import Foreign.C
import Rtsstats.Codes
import Rtsstats.Error
import System.IO.Unsafe (unsafePerformIO)

#include <rtsstats/rtsstats.h>

-- | Describes one field of a sample.
data Field = Field
  { fieldName :: String
    -- ^ Such as @gcs@ or @gc.live_bytes@.
  , fieldOffset :: Int
    -- ^ From the start of @rtss_stats@.
  , fieldIsSigned :: Bool
  , fieldUnit :: Unit
  , fieldKind :: Kind
  , fieldCodes :: Maybe String
    -- ^ For a code, the name of its set.
  , fieldDoc :: String
  }
  deriving (Eq, Show)

data CField

foreign import ccall unsafe "rtss_field_at" c_fieldAt :: CSize -> IO (Ptr CField)
foreign import ccall unsafe "rtss_field_find" c_fieldFind :: CString -> IO (Ptr CField)
foreign import ccall unsafe "rtss_sizeof" c_sizeof :: CString -> IO CSize
foreign import ccall unsafe "rtss_offsetof" c_offsetof :: CString -> Ptr CSize -> IO CStatus
foreign import ccall unsafe "rtss_constant" c_constant :: CString -> Ptr Int64 -> IO CStatus
foreign import ccall unsafe "rtss_code_word" c_codeWord :: CString -> Word64 -> IO CString
foreign import ccall unsafe "rtss_peek"
  c_peek :: CString -> CSize -> Ptr CField -> Ptr Word64 -> IO CStatus

-- | What a function gives for 0, 1 and so on, up to its first NULL.
listFrom :: (CSize -> IO (Ptr a)) -> IO [Ptr a]
listFrom at = go 0
  where
    go index = do
      item <- at index
      if item == nullPtr then return [] else (item :) <$> go (index + 1)

-- | Every field that the library knows, in order of offset.
fields :: [Field]
fields = unsafePerformIO (listFrom c_fieldAt >>= mapM describe)
{-# NOINLINE fields #-}

describe :: Ptr CField -> IO Field
describe field =
  Field
    <$> ((#peek rtss_field, name) field >>= peekText)
    <*> word (#peek rtss_field, offset)
    <*> hasSign field
    <*> (fromCode <$> word (#peek rtss_field, unit))
    <*> (fromCode <$> word (#peek rtss_field, kind))
    <*> ((#peek rtss_field, codes) field >>= peekMaybeText)
    <*> ((#peek rtss_field, doc) field >>= peekText)
  where
    word :: Num n => (Ptr CField -> IO Word32) -> IO n
    word member = fromIntegral <$> member field

hasSign :: Ptr CField -> IO Bool
hasSign field = (== (#{const RTSS_TYPE_INT64} :: Word32)) <$> (#peek rtss_field, type) field

unknown :: String -> String -> String -> IO a
unknown what name remedy =
  throwIO (invalid ("there is no " ++ what ++ " " ++ show name ++ ": " ++ remedy))

findField :: String -> IO (Ptr CField)
findField name = do
  field <- withText name c_fieldFind
  when (field == nullPtr) (unknown "field" name "`rtsstats fields` lists them")
  return field

-- | The size of a C struct or of a member: @rtss_stats@, @rtss_error.message@.
sizeof :: String -> IO Int
sizeof name = do
  size <- withText name c_sizeof
  when (size == 0) (unknown "struct or member" name "try rtss_stats")
  return (fromIntegral size)

lookUp :: Storable a => (CString -> Ptr a -> IO CStatus) -> String -> IO (Maybe a)
lookUp function name = withText name $ \text -> alloca $ \result -> do
  status <- function text result
  if status == #{const RTSS_OK} then Just <$> peek result else return Nothing

-- | The offset of a member, such as @rtss_error.message@, or of a field in @rtss_stats@.
offsetof :: String -> IO Int
offsetof name = lookUp c_offsetof name >>= maybe refuse (return . fromIntegral)
  where
    refuse = unknown "member" name "use a field's name, or STRUCT.MEMBER"

-- | A constant or a code of @types.h@, such as @RTSS_TIME_RESOLUTION@.
constant :: String -> IO Int64
constant name = lookUp c_constant name >>= maybe (unknown "constant" name "see types.h") return

-- | A field, by name, of bytes that hold an @rtss_stats@. A code is given as its number.
peekField :: String -> ByteString -> IO (Maybe Integer)
peekField name bytes = unsafeUseAsCStringLen bytes $ \(start, size) -> alloca $ \result -> do
  field <- findField name
  signed <- hasSign field
  status <- c_peek start (fromIntegral size) field result
  bits <- peek result
  let value = if signed then toInteger (fromIntegral bits :: Int64) else toInteger bits
  case status of
    #{const RTSS_OK} -> return (Just value)
    #{const RTSS_ERR_ABSENT} -> return Nothing
    _ -> throwIO (invalid (show size ++ " bytes are too few for a sample: pass a whole one"))

-- | The word that the command prints for a code, such as @ghc@, or else its number.
codeWord :: Code a => a -> String
codeWord code = wordOf (codeSet code) (toCode code)

wordOf :: String -> Word64 -> String
wordOf set number = fromMaybe (show number) . unsafePerformIO $
  withText set (`c_codeWord` number) >>= peekMaybeText
