//go:build unix

// Command bench times whole processes side by side, and prints a Markdown
// table. `make bench` builds what it needs.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"syscall"
	"time"
)

var (
	prefix = flag.String("prefix", "build", "the folder with bin/, share/ and bench/")
	rounds = flag.Int("rounds", 600, "how often to run each of the quick cases")
	only   = flag.String("only", "", "run only the cases that match this `regexp`, and those that ratios are taken to")
)

const offlineVariable = "TOPICLINE_BENCH_OFFLINE"

func main() {
	log.SetFlags(0)
	flag.Parse()
	goOffline()
	*prefix = must(filepath.Abs(*prefix))
	dir := must(os.MkdirTemp("", "topicline-bench"))
	defer func() { check(os.RemoveAll(dir)) }()

	wanted := regexp.MustCompile(*only)
	repos := newRepositories(dir)
	own := ownCases(dir)
	printLimits(compare(slices.Concat(own, lineCases(dir, repos), peerCases(dir, repos)), wanted, *rounds))
	if wanted.MatchString("busy") {
		fmt.Println("\nWith every core busy:")
		defer keepCoresBusy()()
		compare(own, regexp.MustCompile("^(compact|powerline), (after|cold)"), *rounds/2)
	}
}

// keepCoresBusy starts an endless loop for each core. Each ends when its input closes, so none outlives this program.
func keepCoresBusy() (stop func()) {
	var inputs []io.Closer
	for range runtime.NumCPU() {
		loop := exec.Command("sh", "-c", "while :; do :; done & read -r _; kill $!")
		inputs = append(inputs, must(loop.StdinPipe()))
		check(loop.Start())
	}
	return func() {
		for _, input := range inputs {
			input.Close()
		}
	}
}

// compare prints a table of the first two cases, and of the others that are wanted, and returns those.
func compare(cases []*benchCase, wanted *regexp.Regexp, rounds int) []*benchCase {
	cases = append(cases[:2], slices.DeleteFunc(cases[2:], func(c *benchCase) bool { return !wanted.MatchString(c.name) })...)
	for _, c := range cases {
		c.times, c.missed = nil, 0
		c.warmUp()
	}
	// Shuffling spreads the machine's moods, and each case's wake, over all cases.
	order, random := slices.Clone(cases), rand.New(rand.NewPCG(1, 1))
	for round := range rounds {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, c := range order {
			if round%max(c.every, 1) == 0 {
				c.measure()
			}
		}
	}
	printTable(cases)
	return cases
}

// goOffline starts again without a network, where the system allows that.
func goOffline() {
	unshare, err := exec.LookPath("unshare")
	args := []string{unshare, "--map-root-user", "--net"}
	if os.Getenv(offlineVariable) == "" && err == nil && exec.Command(unshare, append(args[1:3:3], "true")...).Run() == nil {
		check(syscall.Exec(unshare, slices.Concat(args, os.Args), append(os.Environ(), offlineVariable+"=1")))
	}
}

func printTable(cases []*benchCase) {
	empty, standard := cases[0].quantile(0.5), cases[1].quantile(0.5)
	fmt.Println("| Case | Runs | Median ms | p95 ms | Peak MB | × empty | × default |\n|---|--:|--:|--:|--:|--:|--:|")
	for _, c := range cases {
		name := c.name
		if c.missed > 0 {
			name += fmt.Sprintf(" (%d wrong or late)", c.missed)
		}
		median := c.quantile(0.5)
		fmt.Printf("| %s | %d | %.2f | %.2f | %.1f | %.2f | %.2f |\n",
			name, len(c.times), median, c.quantile(0.95), c.peakMB(), median/empty, median/standard)
	}
}

// limits bound regressions. Each is the most that a case may take, as a multiple of another.
var limits = []struct {
	name, against string
	most          float64
}{
	{"statusline, default", "empty Go program", 1.6},
	{"whole line", "empty Go program", 1.75},
	{"a hook, 20 windows", "empty Go program", 4.5},
	{"whole line, 20 windows", "whole line", 1.15},
}

// printLimits judges those limits whose cases have both been run.
func printLimits(cases []*benchCase) {
	medians := map[string]float64{}
	for _, c := range cases {
		medians[c.name] = c.quantile(0.5)
	}
	fmt.Println("\n| Case | Against | Limit | Measured | Met |\n|---|---|--:|--:|---|")
	for _, l := range limits {
		if medians[l.name] == 0 || medians[l.against] == 0 {
			continue
		}
		ratio, met := medians[l.name]/medians[l.against], "yes"
		if ratio > l.most {
			met = "no"
		}
		fmt.Printf("| %s | %s | %.2f × | %.2f × | %s |\n", l.name, l.against, l.most, ratio, met)
	}
}

func await(what string, holds func() bool) {
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			check(errors.New("gave up waiting for " + what))
		}
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

// check panics, so that the temporary folder is still removed.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
