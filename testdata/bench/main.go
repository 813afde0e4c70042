// Command bench measures lintburn and Ultracite on the same work, in one run, and prints Markdown.
// `make bench` sets it up. Agents are simulated: by a script that sleeps, or by the mock model.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"lintburn/sandbox"
)

// parts are the measurements. Naming some on the command line runs only those.
var parts = []struct {
	name string
	run  func(*bench)
}{
	{"agents", (*bench).agents},
	{"schedule", (*bench).schedule},
	{"bytes", (*bench).bytes},
	{"hook", (*bench).hook},
	{"scale", (*bench).scale},
	{"typecheck", (*bench).typecheck},
	{"eslint", (*bench).eslint},
	{"culprits", (*bench).culprits},
	{"state", (*bench).state},
	{"wide", (*bench).wide},
}

type bench struct {
	lintburn, ultracite string
	testdata, scratch   string
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	root := must(os.Getwd())
	b := &bench{lintburn: filepath.Join(root, "bin", "lintburn"), testdata: filepath.Join(root, "testdata"),
		scratch: must(filepath.EvalSymlinks(must(os.MkdirTemp("", "lintburn-bench-"))))}
	b.ultracite = filepath.Join(b.modules("bench"), ".bin", "ultracite")
	defer func() { check(sandbox.RemoveAll(b.scratch)) }()
	fmt.Printf("%d cores, %s/%s\n", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	for _, part := range parts {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), part.name) {
			part.run(b)
		}
	}
}

func (b *bench) modules(folder string) string {
	return filepath.Join(b.testdata, folder, "node_modules")
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func table(heads ...string) {
	fmt.Println()
	row(heads...)
	row(slices.Repeat([]string{"---"}, len(heads))...)
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
