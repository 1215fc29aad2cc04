(* A Poly/ML target with threads and user counters. It answers each line of its input with one. *)
fun say line = (print (line ^ "\n"); TextIO.flushOut TextIO.stdOut);
fun fork body = ignore (Thread.Thread.fork (body, []));
fun number n = String.map (fn #"~" => #"-" | c => c) (LargeInt.toString n);

fun startWaiters () =
  let
    val held = Thread.Mutex.mutex ()
    fun awaitCondition () =
      let val lock = Thread.Mutex.mutex ()
      in Thread.Mutex.lock lock; Thread.ConditionVar.wait (Thread.ConditionVar.conditionVar (), lock)
      end
  in
    Thread.Mutex.lock held;
    fork (fn () => Thread.Mutex.lock held);
    fork awaitCondition;
    fork awaitCondition
  end;

val kept : int list ref = ref [];
fun churn () = kept := List.tabulate (20000, fn n => n);
fun storm () : unit = (churn (); PolyML.fullGC (); storm ());

(* The members that every version has, as pairs of a name and a number. *)
fun remoteStats pid =
  let
    val s = PolyML.Statistics.getRemoteStats pid
    fun count (name, n) = name ^ " " ^ number (Int.toLarge n)
    fun time (name, t) = name ^ "_us " ^ number (Time.toMicroseconds t)
    val counts =
      [("threadsTotal", #threadsTotal s), ("threadsInML", #threadsInML s),
       ("threadsWaitIO", #threadsWaitIO s), ("threadsWaitMutex", #threadsWaitMutex s),
       ("threadsWaitCondVar", #threadsWaitCondVar s), ("threadsWaitSignal", #threadsWaitSignal s),
       ("gcFullGCs", #gcFullGCs s), ("gcPartialGCs", #gcPartialGCs s)]
    (* Their type is int in 5.7.1, and LargeInt.int in 5.8.1. *)
    val sizes = map (fn (name, n) => name ^ " " ^ PolyML.makestring n)
      [("sizeHeap", #sizeHeap s), ("sizeHeapFreeLastGC", #sizeHeapFreeLastGC s),
       ("sizeHeapFreeLastFullGC", #sizeHeapFreeLastFullGC s),
       ("sizeAllocation", #sizeAllocation s), ("sizeAllocationFree", #sizeAllocationFree s)]
    val users = List.tabulate (8, fn i => ("user" ^ Int.toString i, Vector.sub (#userCounters s, i)))
    val times =
      [("timeNonGCUser", #timeNonGCUser s), ("timeNonGCSystem", #timeNonGCSystem s),
       ("timeGCUser", #timeGCUser s), ("timeGCSystem", #timeGCSystem s)]
  in
    String.concatWith " " (map count (counts @ users) @ sizes @ map time times)
  end;

fun nanosecondsPerRead pid =
  let
    val timer = Timer.startRealTimer ()
    fun repeat 0 = () | repeat n = (ignore (PolyML.Statistics.getRemoteStats pid); repeat (n - 1))
  in
    repeat 1000; number (Time.toMicroseconds (Timer.checkRealTimer timer))
  end;

val int = valOf o Int.fromString;
fun setCounters values =
  ListPair.app PolyML.Statistics.setUserCounter (List.tabulate (8, fn i => i), map int values);

fun obey ("set" :: values) = (setCounters values; "done")
  | obey ["churn"] = (List.app churn (List.tabulate (60, ignore)); "done")
  | obey ["major"] = (PolyML.fullGC (); "done")
  | obey ["storm"] = (fork storm; "done")
  | obey ["stats", pid] = remoteStats (int pid)
  | obey ["time", pid] = nanosecondsPerRead (int pid)
  | obey ("exec" :: argv) = Posix.Process.execp (hd argv, argv)
  | obey ["version"] = PolyML.Compiler.compilerVersion
  | obey _ = raise Fail "unknown command";

fun serve () =
  case TextIO.inputLine TextIO.stdIn of
    NONE => OS.Process.exit OS.Process.success
  | SOME line => (say (obey (String.tokens Char.isSpace line)); serve ());

val () = (startWaiters (); say "ready"; serve ());
