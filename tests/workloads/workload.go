// Carries out one command a line, and answers each. With arguments, it runs them as a command.
package main

import (
	"bufio"
	"os"
	"os/exec"
	"runtime"
	"runtime/metrics"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const mib = 1 << 20

var (
	kept    [][]byte
	garbage []byte
	own     runtime.MemStats
	live    = []metrics.Sample{{Name: "/gc/heap/live:bytes"}} // Since Go 1.21.
)

func pair(name string, number uint64) string {
	return name + " = " + strconv.FormatUint(number, 10) + " "
}

func stats() string {
	metrics.Read(live)
	runtime.ReadMemStats(&own)
	text := pair("NumGC", uint64(own.NumGC)) + pair("PauseTotalNs", own.PauseTotalNs) +
		pair("LastPause", own.PauseNs[(own.NumGC+255)%256]) + pair("TotalAlloc", own.TotalAlloc) +
		pair("Heap", own.HeapSys-own.HeapReleased) + pair("StackInuse", own.StackInuse) +
		pair("HeapAlloc", own.HeapAlloc) + pair("Goroutines", uint64(runtime.NumGoroutine()))
	if live[0].Value.Kind() == metrics.KindUint64 {
		text += pair("Live", live[0].Value.Uint64())
	}
	return text
}

// With GOGC=off, GC number n finds 1 + n%4 MiB more live data than the rest of the program has.
func storm() {
	runtime.ReadMemStats(&own)
	for n := own.NumGC + 1; ; n++ {
		garbage = make([]byte, (1+n%4)*mib)
		runtime.GC()
	}
}

func obey(verb string, n int) string {
	switch verb {
	case "retain":
		for i := 0; i < n; i++ {
			kept = append(kept, make([]byte, mib))
		}
	case "churn":
		for i := 0; i < n*1024; i++ {
			garbage = make([]byte, 1024)
		}
	case "major":
		for i := 0; i == 0 || i < n; i++ {
			runtime.GC()
		}
	case "park":
		for i := 0; i < n; i++ {
			go func() { select {} }()
		}
	case "brief": // Goroutines that end, and so go to the lists of free ones.
		var start, end sync.WaitGroup
		start.Add(1)
		end.Add(n)
		before := runtime.NumGoroutine()
		for i := 0; i < n; i++ {
			go func() { start.Wait(); end.Done() }()
		}
		start.Done()
		for end.Wait(); runtime.NumGoroutine() > before; {
			time.Sleep(time.Millisecond)
		}
	case "processors":
		runtime.GOMAXPROCS(n)
	case "exec": // It always becomes `sleep 600`.
		path, _ := exec.LookPath("sleep")
		panic(syscall.Exec(path, []string{"sleep", "600"}, os.Environ()))
	case "storm":
		go storm()
	case "pauses": // Of the last n GCs, oldest first.
		runtime.ReadMemStats(&own)
		text := ""
		for number := int(own.NumGC) - n; number < int(own.NumGC); number++ {
			text += strconv.FormatUint(own.PauseNs[number%256], 10) + " "
		}
		return text
	case "time": // The nanoseconds that a call of ReadMemStats takes.
		start := time.Now()
		for i := 0; i < n; i++ {
			runtime.ReadMemStats(&own)
		}
		return strconv.Itoa(int(time.Since(start)) / n)
	default:
		return stats()
	}
	return "done"
}

func wrap(command []string) int {
	files := []*os.File{os.Stdin, os.Stdout, os.Stderr}
	child, err := os.StartProcess(command[0], command, &os.ProcAttr{Files: files})
	if err != nil {
		return 127
	}
	state, _ := child.Wait()
	return state.ExitCode()
}

func main() {
	if len(os.Args) > 1 {
		os.Exit(wrap(os.Args[1:]))
	}
	stats()
	os.Stdout.WriteString("ready\n")
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		verb, number, _ := strings.Cut(input.Text(), " ")
		n, _ := strconv.Atoi(number)
		os.Stdout.WriteString(obey(verb, n) + "\n")
	}
}
