-- Collects, and then leaves without shutting the runtime down.
import Foreign.C.Types
import System.Mem

foreign import ccall "exit" exit :: CInt -> IO ()

main :: IO ()
main = performGC >> exit 0
