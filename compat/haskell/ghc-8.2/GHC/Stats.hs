-- | With this folder on GHC's search path, @import GHC.Stats@ means what it did in GHC 8.2.
module GHC.Stats (module GHC.Stats.Compat) where

import GHC.Stats.Compat
