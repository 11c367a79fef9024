package workshop

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/topicline/topicline/cmd/internal/text/printable"
	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/guest"
	"github.com/topicline/topicline/render"
)

const fixturesFolder = "fixtures"

// Fixtures lists the requests in the folder fixtures of dir, or else in dir itself.
func Fixtures(dir string) ([]string, error) {
	for _, pattern := range []string{fixturesFolder + "/*.json", "*.json"} {
		if found := files.Glob(dir, pattern); len(found) > 0 {
			return found, nil
		}
	}
	return nil, fmt.Errorf("there is no fixture in %s; make one with `topicline formatter request > %s`", dir, filepath.Join(dir, "NAME.json"))
}

// Beside returns the layout that a starter has beside its fixtures, or "". The module of one that has not been built is missing.
func Beside(fixture string) string {
	dir, _ := filepath.Abs(filepath.Dir(fixture))
	for _, dir := range []string{dir, filepath.Dir(dir)} {
		for _, s := range starters {
			if _, err := os.Stat(filepath.Join(dir, s.product)); err == nil {
				return filepath.Join(dir, s.product)
			}
		}
		if filepath.Base(dir) != fixturesFolder {
			break
		}
	}
	return ""
}

// Test runs a formatter on each fixture, writes what differs, and counts the failures. With update, it writes what each gives.
func Test(ctx context.Context, out io.Writer, f guest.Formatter, fixtures []string, update bool) (failures int) {
	for _, fixture := range fixtures {
		name, expected := filepath.Base(fixture), strings.TrimSuffix(fixture, ".json")+".txt"
		got, err := lineFor(ctx, f, fixture)
		want, readErr := readLine(expected)
		verdict := "ok"
		switch {
		case err != nil || readErr == nil && got == want:
		case update:
			verdict, err = "wrote", os.WriteFile(expected, []byte(got+"\n"), 0o666)
		case readErr != nil:
			err = fmt.Errorf("%w; write it with --update", readErr)
		default:
			err = errors.New(diff(filepath.Base(expected), want, got))
		}
		if err != nil {
			verdict = "FAIL"
			failures++
		}
		fmt.Fprintf(out, "%-5s %s\n", verdict, render.Clean(strings.TrimSuffix(name, ".json")))
		if err != nil {
			fmt.Fprintln(out, "  "+strings.ReplaceAll(printable.Text(err.Error()), "\n", "\n  "))
		}
	}
	return failures
}

func lineFor(ctx context.Context, f guest.Formatter, fixture string) (string, error) {
	request, err := files.ReadText(fixture, maxRequestBytes)
	if err != nil {
		return "", err
	}
	report, options, err := f.Replay(ctx, request)
	return trimRows(render.Fit(report.Layout, options).Plain()), err
}

func readLine(file string) (string, error) {
	text, err := files.ReadText(file, 16*files.MiB)
	return trimRows(string(text)), err
}

// trimRows takes off what editors and git change at the ends of lines.
func trimRows(text string) string {
	rows := strings.Split(text, "\n")
	for i := range rows {
		rows[i] = strings.TrimRight(rows[i], " \r")
	}
	return strings.TrimRight(strings.Join(rows, "\n"), "\n")
}

// diff compares row with row, since a line has at most eight.
func diff(name, want, got string) string {
	lines, wanted, drawn := []string{"--- " + name, "+++ what the formatter draws"}, strings.Split(want, "\n"), strings.Split(got, "\n")
	for i := range max(len(wanted), len(drawn)) {
		if i < min(len(wanted), len(drawn)) && wanted[i] == drawn[i] {
			lines = append(lines, " "+wanted[i])
			continue
		}
		if i < len(wanted) {
			lines = append(lines, "-"+wanted[i])
		}
		if i < len(drawn) {
			lines = append(lines, "+"+drawn[i])
		}
	}
	return strings.Join(lines, "\n")
}
