import Control.Exception
import GHC.Stats
import qualified Branches
import qualified Constants
import qualified Literate
import qualified Patterns
import qualified Qualified
import Sampler
import qualified Typed

main :: IO ()
main = do
  print =<< getGCStatsEnabled
  probe <- try getGCStats
  case probe of
    Left e -> print (e :: IOException)
    Right s -> do
      print [ bytesAllocated s, numGcs s, maxBytesUsed s, numByteUsageSamples s
            , cumulativeBytesUsed s, bytesCopied s, currentBytesUsed s, currentBytesSlop s
            , maxBytesSlop s, peakMegabytesAllocated s, mblocksAllocated s
            , parTotBytesCopied s, parMaxBytesCopied s ]
      print $ map ($ 1) [(+ mutatorCpuSeconds s), (* mutatorWallSeconds s)]
      print (gcCpuSeconds s, gcWallSeconds s, cpuSeconds s, wallSeconds s)
      print (numGcs s - maxBytesUsed s) -- numGcs stays in a comment
      if numGcs s > 0 then do putStrLn "numGcs stays in a string"
                              case numGcs s of 0 -> print 0
                                               n -> print n
                      else return ()
  print . cpuSeconds =<< sample
  sample >>= putStrLn . describe
  wallSeconds <$> getGCStats >>= print
  sequence_ [Branches.run, Constants.run, Literate.run, Patterns.run, Qualified.run, Typed.run]
