-- Read each line as a GCStats, and show it again.
import GHC.Stats

main :: IO ()
main = interact (unlines . map (\line -> show (read line :: GCStats)) . lines)
