-- Written for the 18 fields of GHC 8.0.
import GHC.Stats

main :: IO ()
main = print (GCStats 1 2 3 4 5 6 7 8 9 10 0.5 0.5 0.5 0.5 0.5 0.5 11 12)
