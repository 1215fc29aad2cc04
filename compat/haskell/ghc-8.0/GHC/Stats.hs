-- | With this folder on GHC's search path, @import GHC.Stats@ means what it did in GHC 8.0.
module GHC.Stats (module GHC.Stats.Compat80) where

import GHC.Stats.Compat80
