-- | Failures, and the strings that cross to C.
module Rtsstats.Error
  ( RtsstatsError (..)
  , CError
  , CStatus
  , invalid
  , checked
  , created
  , peekText
  , peekMaybeText
  , withText
  , withPath
  ) where

import Control.Exception (Exception, throwIO)
import Control.Monad (void, when)
import Foreign hiding (void)
import Foreign.C (CString, Errno (..))
import qualified GHC.Foreign as Encoded
import GHC.IO.Encoding (TextEncoding, getFileSystemEncoding)
import GHC.IO.Encoding.Failure (CodingFailureMode (..))
import GHC.IO.Encoding.UTF8 (mkUTF8)
import Rtsstats.Codes

#include <rtsstats/rtsstats.h>

-- | Why a call failed. It is shown as its message.
data RtsstatsError = RtsstatsError
  { errorStatus :: Status
    -- ^ The kind of failure, such as 'StatusNoProcess'.
  , errorErrno :: Maybe Errno
    -- ^ That of the system call at fault, if there is one.
  , errorMessage :: String
    -- ^ One line for a person, with the cause and the remedy.
  }
  deriving (Eq)

instance Show RtsstatsError where
  show failure = "rtsstats: " ++ errorMessage failure

instance Exception RtsstatsError

data CError

type CStatus = #type rtss_status

invalid :: String -> RtsstatsError
invalid = RtsstatsError StatusInvalid Nothing

-- | Make a call, and throw the error that it fills if its result means failure.
orThrow :: (a -> Bool) -> (Ptr CError -> IO a) -> IO a
orThrow hasFailed call = allocaBytes (#size rtss_error) $ \failure -> do
  (#poke rtss_error, size) failure (#{size rtss_error} :: Word32)
  result <- call failure
  when (hasFailed result) $ do
    status <- (#peek rtss_error, status) failure :: IO CStatus
    errno <- (#peek rtss_error, os_error) failure
    message <- peekText ((#ptr rtss_error, message) failure)
    let cause = if errno == 0 then Nothing else Just (Errno errno)
    throwIO (RtsstatsError (fromCode (fromIntegral status)) cause message)
  return result
{-# INLINE orThrow #-}

checked :: (Ptr CError -> IO CStatus) -> IO ()
checked = void . orThrow (/= #{const RTSS_OK})
{-# INLINE checked #-}

created :: (Ptr CError -> IO (Ptr a)) -> IO (Ptr a)
created = orThrow (== nullPtr)

peekText :: CString -> IO String
peekText = Encoded.peekCString (mkUTF8 TransliterateCodingFailure)

peekMaybeText :: CString -> IO (Maybe String)
peekMaybeText = maybePeek peekText

withEncoded :: TextEncoding -> String -> (CString -> IO a) -> IO a
withEncoded encoding text use
  | '\0' `elem` text = throwIO (invalid (show text ++ " has a NUL in it"))
  | otherwise = Encoded.withCString encoding text use

withText :: String -> (CString -> IO a) -> IO a
withText = withEncoded (mkUTF8 RoundtripFailure)

withPath :: FilePath -> (CString -> IO a) -> IO a
withPath path use = getFileSystemEncoding >>= \encoding -> withEncoded encoding path use
