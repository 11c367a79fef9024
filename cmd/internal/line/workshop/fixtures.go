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
	if err := refuseOdd(filepath.Join(dir, fixturesFolder)); err != nil {
		return nil, err
	}
	for _, pattern := range []string{fixturesFolder + "/*.json", "*.json"} {
		if found := files.Glob(dir, pattern); len(found) > 0 {
			return found, nil
		}
	}
	return nil, fmt.Errorf("there is no fixture in %s; make one with `topicline formatter request > %s`", dir, filepath.Join(dir, "NAME.json"))
}

// refuseOdd refuses a link, a pipe or a device. Fixtures come with a cloned repository, where a
// link could have any file of the user's printed in a diff, or overwritten.
func refuseOdd(paths ...string) error {
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			return fmt.Errorf("%s is a link or a special file, and is refused; put an ordinary one in its place", path)
		}
	}
	return nil
}

// Beside returns the layout that a starter has beside its fixtures, or "" if there is none, as before its first build.
func Beside(fixture string) (string, error) {
	dir, _ := filepath.Abs(filepath.Dir(fixture))
	for _, dir := range []string{dir, filepath.Dir(dir)} {
		for _, s := range starters {
			if _, err := os.Stat(filepath.Join(dir, s.product)); err == nil {
				// An error quotes a script's text, but nothing of a module, which may well be a link to a build.
				if s.Build == "" {
					err = refuseOdd(filepath.Join(dir, s.product))
				}
				return filepath.Join(dir, s.product), err
			}
		}
		if filepath.Base(dir) != fixturesFolder {
			break
		}
	}
	return "", nil
}

// Test runs a formatter on each fixture, writes what differs, and counts the failures. With update, it writes what each gives.
func Test(ctx context.Context, out io.Writer, f guest.Formatter, fixtures []string, update bool) (failures int) {
	for _, fixture := range fixtures {
		verdict, err := testOne(ctx, f, fixture, update)
		if err != nil {
			verdict = "FAIL"
			failures++
		}
		fmt.Fprintf(out, "%-5s %s\n", verdict, render.Clean(strings.TrimSuffix(filepath.Base(fixture), ".json")))
		if err != nil {
			fmt.Fprintln(out, "  "+strings.ReplaceAll(printable.Text(err.Error()), "\n", "\n  "))
		}
	}
	return failures
}

func testOne(ctx context.Context, f guest.Formatter, fixture string, update bool) (verdict string, err error) {
	expected := strings.TrimSuffix(fixture, ".json") + ".txt"
	if err := refuseOdd(fixture, expected); err != nil {
		return "", err
	}
	got, err := lineFor(ctx, f, fixture)
	if err != nil {
		return "", err
	}
	switch want, err := readLine(expected); {
	case err == nil && got == want:
		return "ok", nil
	case update:
		return "wrote", os.WriteFile(expected, []byte(got+"\n"), 0o666)
	case err != nil:
		return "", fmt.Errorf("%w; write it with --update", err)
	default:
		return "", errors.New(diff(filepath.Base(expected), want, got))
	}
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
