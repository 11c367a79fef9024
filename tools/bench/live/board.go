//go:build unix

package main

import (
	"bufio"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
)

// board starts one with 1,000 topics in 20 projects.
func (r rig) board() (pid int, url string) {
	var records []string
	for i := range 999 {
		records = append(
			records,
			fmt.Sprintf(`{"topic":"topic-%d","value":"tests %d/50","level":%q,"project":"/work/project-%d","last_updated":%q}`,
				i, i%50, []string{"error", "ok"}[min(i%97, 1)], i%20, time.Now().Add(-time.Duration(i)*time.Minute).Format(time.RFC3339)),
		)
	}
	check(os.WriteFile(filepath.Join(r.dir, "status-topics.json"), []byte(`{"version":1,"topics":[`+strings.Join(records, ",")+"]}"), 0o600))
	return r.start("", "topicline", "board", "--no-open", "--listen", "127.0.0.1:0")
}

// openPages times from the start of `topicline publish` to each page's event.
func openPages(r rig) {
	const pages, rounds = 200, 50
	pid, url := r.board()
	address, token, _ := strings.Cut(url, "?token=")
	arrivals := make(chan time.Time, pages)
	for range pages {
		request := must(http.NewRequestWithContext(r.ctx, http.MethodGet, address+"events", nil))
		request.Header.Set("Authorization", "Bearer "+token)
		events := bufio.NewReader(must(http.DefaultClient.Do(request)).Body) //nolint:bodyclose // The context ends it.
		go func() {
			for line, err := events.ReadString('\n'); err == nil; line, err = events.ReadString('\n') {
				if strings.Contains(line, `"value":"change `) {
					arrivals <- time.Now()
				}
			}
		}()
	}
	var times []time.Duration
	for round := range rounds {
		time.Sleep(time.Duration(100+round) * time.Millisecond)
		start := time.Now()
		r.output("", "topicline", "publish", "bench", fmt.Sprint("change ", round))
		for range pages {
			select {
			case at := <-arrivals:
				times = append(times, at.Sub(start))
			case <-time.After(time.Minute):
				log.Panic("a page missed a change")
			}
		}
	}
	fmt.Printf("| A publish to %d open pages, with 1,000 topics | %s; the board has %.0f MB |\n", pages, spread(times), peakMB(pid))
}

// framesScript scrolls for five seconds, and gives the milliseconds between frames.
const framesScript = `new Promise(done => {
	const gaps = [];
	let last = performance.now();
	const end = last + 5000, frame = () => {
		gaps.push(-last + (last = performance.now()));
		scrollBy(0, 30);
		last < end ? requestAnimationFrame(frame) : done(gaps);
	};
	requestAnimationFrame(frame);
})`

func inBrowser(r rig) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		log.Print("Skipping the page in a browser: chromium is not on PATH.")
		return
	}
	_, url := r.board()
	ctx, cancel := chromedp.NewExecAllocator(
		r.ctx,
		append(
			chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(chromium),
			chromedp.NoSandbox,
			chromedp.Env(
				"HOME="+r.dir,
			),
			chromedp.WindowSize(1440, 900),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
			chromedp.Flag("no-proxy-server", true),
		)...)
	defer cancel()
	ctx, cancel = chromedp.NewContext(ctx)
	defer cancel()
	check(chromedp.Do(ctx, chromedp.Navigate(url), chromedp.WaitVisible(chromedp.CSS("#groups .card"))))
	shown := must(
		chromedp.Run(
			ctx,
			chromedp.Evaluate[float64](`new Promise(done => requestAnimationFrame(() => done(performance.now())))`, chromedp.EvalAwaitPromise),
		),
	)
	var publishing sync.WaitGroup
	publishing.Go(func() {
		for i := range 25 {
			r.output("", "topicline", "publish", "bench", fmt.Sprint(i, "/25"))
			time.Sleep(180 * time.Millisecond)
		}
	})
	var gaps []time.Duration
	for _, gap := range must(chromedp.Run(ctx, chromedp.Evaluate[[]float64](framesScript, chromedp.EvalAwaitPromise))) {
		gaps = append(gaps, time.Duration(gap*float64(time.Millisecond)))
	}
	publishing.Wait()
	fmt.Printf(
		"| 1,000 topics in Chromium, scrolling under 5 changes a second | shown after %.0f ms; between frames %s |\n",
		shown,
		spread(gaps),
	)
}
