{-# LANGUAGE LambdaCase #-}

-- | The Haskell side of tests/bindings/test_bindings.py, which describes the commands. Those from
-- "self" on are for test_haskell.py.
module Main (main) where

import Accessors (accessors)
import Control.Concurrent
import Control.Exception
import Control.Monad
import qualified Data.ByteString.Char8 as Bytes
import Data.IORef
import Data.Maybe (fromMaybe, isNothing)
import GHC.Stats (getRTSStats)
import qualified GHC.Stats
import qualified Rtsstats as R
import System.CPUTime (getCPUTime)
import System.Directory (listDirectory)
import System.Environment (getArgs)
import System.IO
import System.Mem (performGC)
import System.Timeout (timeout)
import Text.Read (readMaybe)

main :: IO ()
main = do
  [command, target] <- getArgs
  let options = R.defaultOpenOptions
      open = maybe (R.openFile options target) (R.openProcess options) (readMaybe target)
      withTarget = bracket open R.closeSource
  case command of
    "sample" -> withTarget R.readStats >>= sample
    "delta" -> withTarget delta
    "table" -> withTarget table
    "counters" -> counters
    "misuse" -> withTarget (\source -> (,) source <$> R.readStats source) >>= misuse (read target)
    "churn" -> withTarget churn >> dropUnclosed open
    "contend" -> open >>= contend
    "time" -> withTarget time
    "self" -> self
    "pauses" -> withTarget pauses
    "interrupt" -> interrupt open
    _ -> withTarget $ \source -> say "ready" [] >> void (watch 600 source)

say :: String -> [Maybe String] -> IO ()
say name items = do -- In one write, as two threads may speak at once.
  Bytes.putStr (Bytes.pack (unwords (name : map (fromMaybe "-") items) ++ "\n"))
  hFlush stdout

shown :: Show a => Maybe a -> Maybe String
shown = fmap show

plain :: R.Value -> String
plain = \case
  R.IntegerValue n -> show n
  R.DoubleValue x -> show x
  R.TextValue text -> text

sample :: R.Stats -> IO ()
sample stats = do
  forM_ accessors $ \(name, accessor) -> do
    peeked <- R.peekField name (R.toBytes stats)
    offset <- R.offsetof name
    let listed = plain <$> lookup name (R.values stats)
    say name [accessor stats, listed, shown peeked, Just (show offset)]
  say "version" [R.runtimeVersion stats]
  size <- R.sizeof "rtss_stats"
  resolution <- R.constant "RTSS_TIME_RESOLUTION"
  say "size" [Just (show size), Just (show resolution)]
  mapM ($ "rtss_error.message") [R.offsetof, R.sizeof] >>= say "member" . map (Just . show)

delta :: R.Source -> IO ()
delta source = do
  before <- R.readStats source
  _ <- say "ready" [] >> getLine
  change <- R.readStats source >>= R.delta before
  rates <- mapM (`R.rate` change) ["gcs", "share_passes"]
  say "delta" ([shown (R.gcs change), shown (R.sampledNs change)] ++ map shown rates)

table :: R.Source -> IO ()
table source = do
  R.Table whole (largest : _) <- liveHeap source
  R.Table _ (holder : _) <-
    R.readTable source "retainers" R.defaultTableOptions {R.tableOf = Just "I#"}
  let each row = map (fmap plain . (`R.cell` row))
      path = R.cell "path" holder :: Maybe String
  say "table" $
    each whole ["method", "total_bytes"] ++ each largest ["name", "count", "space"]
      ++ [shown (length <$> path)]

counters :: IO ()
counters = R.withRecorder "host" $ \recorder -> do
  R.setUserCounter recorder 7 (minBound + 1)
  R.addUserCounter recorder 7 2
  let options = R.defaultOpenOptions {R.openRecorder = Just "host"}
  stats <- bracket (R.openSelf options) R.closeSource R.readStats
  say "counters" [shown (R.userCounter7 stats), shown (R.userCounter0 stats)]

misuse :: Int -> (R.Source, R.Stats) -> IO ()
misuse pid (closed, stats) = do
  attempt "type" (R.withFile "nul\0" R.readStats)
  attempt "field" (R.peekField "gcz" (R.toBytes stats))
  attempt "dead" (R.withProcess 2147483647 R.readStats)
  attempt "closed" (R.readStats closed)
  attempt "order" (R.withSelf R.readStats >>= R.delta stats)
  attempt "short" (R.peekField "gcs" (Bytes.pack "x"))
  attempt "rate" (R.rate "gcs" stats)
  attempt "counter" (R.withRecorder "misused" $ \recorder -> R.setUserCounter recorder 8 1)
  attempt "option" (R.openProcess R.defaultOpenOptions {R.openRuntime = Just R.RuntimeJvm} pid)

attempt :: String -> IO a -> IO ()
attempt name action = try action >>= say name . map Just . either failed (const ["succeeded"])
  where
    failed failure = ["error", show (R.errorStatus failure), R.errorMessage failure]

readGcs :: R.Source -> IO ()
readGcs source = R.readStats source >>= \stats -> when (isNothing (R.gcs stats)) (fail "no gcs")

churn :: R.Source -> IO ()
churn source = replicateM_ 2 $ do
  replicateM_ 1000000 (readGcs source)
  performGC
  status <- map words . lines <$> readFile "/proc/self/status"
  say "resident" [Just kib | "VmRSS:" : kib : _ <- status]

dropUnclosed :: IO R.Source -> IO ()
dropUnclosed open = do
  replicateM_ 40 (replicateM_ 10 open >> performGC)
  say "unclosed" [Just "collected"]

contend :: R.Source -> IO ()
contend source = do
  recorder <- R.createRecorder "contended"
  R.exportRecorder recorder
  let users = [("reader", readGcs source), ("writer", R.addUserCounter recorder 0 1)]
  ends <- forM users $ \(name, use) -> do
    end <- newEmptyMVar
    _ <- forkIO (attempt name (forever (use >> yield)) `finally` putMVar end ())
    return end
  replicateM_ 100 $ do
    victim <- forkIO (forever (readGcs source >> R.addUserCounter recorder 0 1 >> yield))
    threadDelay 100 >> killThread victim
  R.closeSource source >> R.closeRecorder recorder
  mapM_ takeMVar ends

time :: R.Source -> IO ()
time source = do
  rounds <- replicateM 200 $ do
    start <- getCPUTime
    replicateM_ 1000 (readGcs source)
    subtract start <$> getCPUTime
  say "read" [Just (show (fromInteger (minimum rounds) / 1e6 :: Double))]

-- | Its own count of major GCs, as the binding and as GHC give it.
self :: IO ()
self = do
  replicateM_ 3 performGC
  ours <- R.withSelf R.readStats
  theirs <- getRTSStats
  let counts = [R.majorGcs ours, Just (fromIntegral (GHC.Stats.major_gcs theirs))]
  say "self" (map shown counts ++ [R.codeWord <$> R.runtime ours])

liveHeap :: R.Source -> IO R.Table
liveHeap source = R.readTable source "heap" R.defaultTableOptions {R.tableLive = True}

watch :: Double -> R.Source -> IO R.Table
watch seconds source =
  R.readTable source "pauses" R.defaultTableOptions {R.tableSpanNs = round (seconds * 1e9)}

-- | The span of a table of half a second, how often another thread ran meanwhile, and two mistakes.
pauses :: R.Source -> IO ()
pauses source = do
  ticks <- newIORef (0 :: Int)
  ticker <- forkIO (forever (threadDelay 1000 >> modifyIORef' ticks (+ 1)))
  whole <- R.summary <$> watch 0.5 source
  killThread ticker
  count <- readIORef ticks
  say "pauses" [plain <$> R.cell "span_ns" whole, Just (show count)]
  attempt "column" (evaluate (R.cell "spam_ns" whole :: Maybe Integer))
  attempt "type" (mapM evaluate (R.cell "span_ns" whole :: Maybe String))

-- | How many descriptors are left behind by calls that are interrupted at many moments.
interrupt :: IO R.Source -> IO ()
interrupt open = do
  let withTarget = bracket open R.closeSource
      descriptors = length <$> listDirectory "/proc/self/fd"
  _ <- timeout 1000 (withTarget (watch 600))
  before <- descriptors
  forM_ [100, 300 .. 6000] $ \microseconds -> timeout microseconds (withTarget (watch 600))
  withTarget $ \source -> do
    forM_ [100, 300 .. 4000] $ \microseconds -> timeout microseconds (liveHeap source)
    readGcs source
  after <- descriptors
  say "interrupt" [Just (show (after - before))]
