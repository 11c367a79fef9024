// Command mutants sums up what gremlins found in a folder, and fails if that misses its target. `make mutate` runs it.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// A report is the part of gremlins' JSON that is read here.
type report struct {
	Files []struct {
		Name      string `json:"file_name"`
		Mutations []struct {
			Status       string
			Line, Column int
		}
	}
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: mutants FOLDER REPORT")
	}
	folder := os.Args[1]
	var r report
	data, err := os.ReadFile(os.Args[2])
	if err = cmp.Or(err, json.Unmarshal(data, &r)); err != nil {
		log.Fatal(err)
	}
	count := map[string]int{}
	for _, file := range r.Files {
		isInvisible, err := invisibleIn(filepath.Join(folder, file.Name))
		if err != nil {
			log.Fatal(err)
		}
		for _, m := range file.Mutations {
			if m.Status == "NOT COVERED" && isInvisible(m.Line, m.Column) {
				m.Status = "invisible"
			}
			count[m.Status]++
		}
	}
	killed := count["KILLED"] + count["TIMED OUT"]
	percent := 100 * float64(killed) / float64(killed+count["LIVED"]+count["NOT COVERED"])
	fmt.Printf("%s: %.1f%% killed, of a target of %g%% "+
		"(%d killed, of which %d by a hang; %d alive, %d not covered, %d that the tool cannot see covered)\n",
		folder, percent, target(folder), killed, count["TIMED OUT"], count["LIVED"], count["NOT COVERED"], count["invisible"])
	if killed == 0 || percent < target(folder) {
		os.Exit(1)
	}
}

// target is the share of a folder's mutants that its tests must notice. It is highest where a fault makes the line falsely calm.
func target(folder string) float64 {
	if strings.Contains(filepath.ToSlash(folder), "cmd/internal/window") {
		return 90
	}
	return 80
}

// invisibleIn returns a test for the places in a file that Go's coverage has in no block, so that gremlins
// never tries them: declarations outside functions, and the conditions of a switch's cases.
func invisibleIn(path string) (func(line, column int) bool, error) {
	set := token.NewFileSet()
	file, err := parser.ParseFile(set, path, nil, 0)
	if err != nil {
		return nil, err
	}
	return func(line, column int) (isInvisible bool) {
		at := set.File(file.Pos()).LineStart(line) + token.Pos(column-1)
		for node := range ast.Preorder(file) {
			if node.Pos() > at || at >= node.End() {
				continue
			}
			switch n := node.(type) {
			case *ast.File:
				isInvisible = true
			case *ast.BlockStmt:
				isInvisible = false
			case *ast.CaseClause:
				isInvisible = at < n.Colon
			}
		}
		return isInvisible
	}, nil
}
