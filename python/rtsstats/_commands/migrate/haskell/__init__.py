"""Finding and rewriting the uses of GCStats in Haskell."""
