// Command dist packs the folders that `make dist` has filled into archives, Linux packages and npm packages.
// It also packs the VS Code extension, and writes the install script and the checksums.
//
//	dist [-nfpm PROGRAM -packages "deb rpm"] [-url ADDRESS] OUT FOLDER...
//
// A folder's name ends with its system and its architecture. Its archive has that name, and unpacks to it.
// Without a folder, only the extension is packed.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/topicline/topicline/internal/files"
	"github.com/topicline/topicline/internal/version"
)

var (
	nfpm     = flag.String("nfpm", "nfpm", "the program that makes packages")
	packages = flag.String("packages", "", "the kinds of package to make for Linux")
	address  = flag.String("url", "", "the address at which the release will lie, for the install script")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if flag.NArg() < 1 {
		log.Fatal("usage: dist OUT FOLDER...")
	}
	out, err := filepath.Abs(flag.Arg(0))
	if err == nil {
		err = pack(out, flag.Args()[1:])
	}
	if err == nil && flag.NArg() > 1 {
		err = cmp.Or(writeNPM(out, flag.Args()[1:]), writeScript(out, *address))
	}
	if err == nil {
		err = writeVSIX(out)
	}
	if err == nil {
		err = writeSums(out)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func pack(out string, folders []string) error {
	notices, err := thirdPartyNotices()
	if err != nil {
		return err
	}
	for _, folder := range folders {
		err := os.WriteFile(filepath.Join(folder, "share", "doc", "topicline", "THIRD-PARTY-NOTICES"), notices, 0o644)
		if err = cmp.Or(err, normalize(folder)); err != nil {
			return err
		}
		name, write := filepath.Base(folder)+".tar.gz", writeTar
		if strings.Contains(name, "-windows-") {
			name, write = filepath.Base(folder)+".zip", writeZip
		}
		var archive bytes.Buffer
		if err := write(&archive, folder); err != nil {
			return err
		}
		if err := cmp.Or(os.WriteFile(filepath.Join(out, name), archive.Bytes(), 0o644), makePackages(out, folder)); err != nil {
			return err
		}
	}
	return nil
}

// normalize takes the build's time and umask out of the files.
func normalize(folder string) error {
	seconds, err := strconv.ParseInt(os.Getenv("SOURCE_DATE_EPOCH"), 10, 64)
	if err != nil {
		return fmt.Errorf("SOURCE_DATE_EPOCH: %w", err)
	}
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		mode := fs.FileMode(0o644)
		if entry.IsDir() || filepath.Base(filepath.Dir(path)) == "bin" {
			mode = 0o755
		}
		return errors.Join(os.Chmod(path, mode), os.Chtimes(path, time.Time{}, time.Unix(seconds, 0)))
	})
}

func makePackages(out, folder string) error {
	_, architecture, isLinux := strings.Cut(filepath.Base(folder), "-linux-")
	program, programErr := filepath.Abs(*nfpm)
	config, err := filepath.Abs("packaging/nfpm.yaml")
	if err = cmp.Or(err, programErr); err != nil || !isLinux {
		return err
	}
	for kind := range strings.FieldsSeq(*packages) {
		cmd := exec.Command(program, "package", "--config", config, "--packager", kind, "--target", out)
		cmd.Dir, cmd.Env = folder, append(os.Environ(), "VERSION="+version.Number, "GOARCH="+architecture)
		if said, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("nfpm: %w\n%s", err, said)
		}
	}
	return nil
}

func writeSums(out string) error {
	var sums strings.Builder
	names, _ := fs.Glob(os.DirFS(out), "topicline*"+version.Number+"*")
	script, _ := fs.Glob(os.DirFS(out), scriptName)
	for _, name := range append(names, script...) {
		data, err := os.ReadFile(filepath.Join(out, name))
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%s  %s\n", files.SHA256(data), name)
	}
	fmt.Print(&sums)
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}
