// Print the entry of go-layouts.json for the release of Go that runs this: go run abi/go-layout.go
//
// It builds an empty program for each processor that rtsstats reads, and takes the offsets from
// that program's DWARF. It fails if the processors differ, since one entry serves them all.
package main

import (
	"debug/dwarf"
	"debug/elf"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
)

type layout map[string]map[string]int64

// For each variable or type, our name for a member and its path. A bar separates the paths of
// different releases. If the last one is empty, a release may lack the member, whose offset is then 0.
var wanted = map[string]map[string]string{
	"memstats": {
		"in_stacks": "heapStats.stats.inStacks", "last_gc_unix": "last_gc_unix",
		"pause_total_ns": "pause_total_ns", "pause_ns": "pause_ns", "pause_end": "pause_end",
		"numgc": "numgc", "numforcedgc": "numforcedgc", "last_gc_nanotime": "last_gc_nanotime",
	},
	"gcController": {
		"memory_limit": "memoryLimit", "last_heap_goal": "lastHeapGoal", "heap_live": "heapLive",
		"globals_scan": "globalsScan", "heap_marked": "heapMarked", "assist_time": "assistTime",
		"idle_mark_time": "idleMarkTime", "heap_in_use": "heapInUse", "heap_free": "heapFree",
		"total_alloc": "totalAlloc",
	},
	"work": {
		"stwprocs": "stwprocs", "maxprocs": "maxprocs", "mark_termination": "tMarkTerm",
		"end": "tEnd", "pause_ns": "pauseNS", "heap1": "heap1", "heap2": "heap2",
	},
	"sched": {
		"ngsys": "ngsys", "free_lock": "gFree.lock", "free_list": "gFree.stack",
		"second_free_list": "gFree.noStack", "free_count": "gFree.n|gFree.stack.size",
		"second_free_count": "gFree.noStack.size|",
	},
	"p": {"free_count": "gFree.n|gFree.size"},
	"moduledata": {
		"funcnametab": "funcnametab", "pclntable": "pclntable", "ftab": "ftab", "text": "text",
		"noptrdata": "noptrdata", "bss": "bss", "noptrbss": "noptrbss",
	},
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// The types of the runtime's variables, and its struct types, by name.
func typesIn(program string) map[string]dwarf.Type {
	data := must(must(elf.Open(program)).DWARF())
	types := map[string]dwarf.Type{}
	reader := data.Reader()
	for entry := must(reader.Next()); entry != nil; entry = must(reader.Next()) {
		name, _ := entry.Val(dwarf.AttrName).(string)
		if !strings.HasPrefix(name, "runtime.") {
			continue
		}
		name = strings.TrimPrefix(name, "runtime.")
		if entry.Tag == dwarf.TagStructType {
			types[name] = must(data.Type(entry.Offset))
		} else if entry.Tag == dwarf.TagVariable && wanted[name] != nil {
			types[name] = must(data.Type(entry.Val(dwarf.AttrType).(dwarf.Offset)))
		}
	}
	return types
}

// The offset of a member, or -1. An array stands for its first element.
func offsetIn(outer dwarf.Type, path string) int64 {
	if path == "" {
		return 0
	}
	switch outer := outer.(type) {
	case *dwarf.TypedefType:
		return offsetIn(outer.Type, path)
	case *dwarf.ArrayType:
		return offsetIn(outer.Type, path)
	case *dwarf.StructType:
		name, rest, _ := strings.Cut(path, ".")
		for _, field := range outer.Field {
			if field.Name == name && offsetIn(field.Type, rest) >= 0 {
				return field.ByteOffset + offsetIn(field.Type, rest)
			}
		}
	}
	return -1
}

func firstOffsetIn(outer dwarf.Type, paths string) int64 {
	for _, path := range strings.Split(paths, "|") {
		if offset := offsetIn(outer, path); offset >= 0 {
			return offset
		}
	}
	log.Fatalf("%v has no member %s", outer, paths)
	return -1
}

func layoutFor(processor string) layout {
	folder := must(os.MkdirTemp("", "go-layout"))
	defer os.RemoveAll(folder)
	must(0, os.WriteFile(filepath.Join(folder, "empty.go"), []byte("package main; func main() {}"), 0o600))
	build := exec.Command(filepath.Join(runtime.GOROOT(), "bin/go"), "build", "empty.go")
	build.Dir, build.Stderr = folder, os.Stderr
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH="+processor, "CGO_ENABLED=0")
	must(0, build.Run())

	types := typesIn(filepath.Join(folder, "empty"))
	found := layout{}
	for owner, members := range wanted {
		found[owner] = map[string]int64{}
		for name, paths := range members {
			found[owner][name] = firstOffsetIn(types[owner], paths)
		}
	}
	found["memstats"]["heap_stats_size"] = types["heapStatsDelta"].Size()
	// The start of `work` is padded to the processor's cache line, so count from a later member.
	origin := found["work"]["stwprocs"]
	for name := range found["work"] {
		found["work"][name] -= origin
	}
	return found
}

func main() {
	found := layoutFor("amd64")
	if other := layoutFor("arm64"); !reflect.DeepEqual(found, other) {
		log.Fatalf("the processors differ:\n%v\n%v", found, other)
	}
	release := regexp.MustCompile(`1\.\d+`).FindString(runtime.Version())
	text := strings.ReplaceAll(string(must(json.Marshal(found))), "},", "},\n    ")
	fmt.Printf("  %q: {\n    %s\n  }\n", release, text[1:len(text)-1])
}
