-- | Filling a struct of options.
module Rtsstats.Struct (withStruct, flags, number, code, text) where

import Foreign
import Rtsstats.Codes (Code (..))
import Rtsstats.Error (withText)

-- | Stores a member in a struct, and keeps what it points to for the length of an action.
type Store a = Ptr () -> IO a -> IO a

-- | A struct that opens with its size, and is otherwise zero but for these members.
withStruct :: Int -> [Store a] -> (Ptr struct -> IO a) -> IO a
withStruct size stores use = allocaBytesAligned size 8 $ \struct -> do
  fillBytes struct 0 size
  poke (castPtr struct) (fromIntegral size :: Word32)
  foldr ($ struct) (use (castPtr struct)) stores

number :: Storable n => Int -> n -> Store a
number offset value struct rest = pokeByteOff struct offset value >> rest

flags :: Int -> [(Bool, Word32)] -> Store a
flags offset choices = number offset (sum [flag | (True, flag) <- choices])

code :: Code c => Int -> Maybe c -> Store a
code offset chosen = number offset (maybe 0 (fromIntegral . toCode) chosen :: Word32)

text :: Int -> Maybe String -> Store a
text offset chosen struct rest = maybeWith withText chosen $ \s -> number offset s struct rest
