// Command dist packs folders that `make build` has filled into release
// archives, and writes their checksums. `make dist` runs it.
//
//	dist OUT FOLDER...
//
// Each archive is named after its folder, and unpacks to it.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/topicline/topicline/internal/files"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: dist OUT FOLDER...")
	}
	if err := pack(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func pack(out string, folders []string) error {
	notices, err := thirdPartyNotices()
	if err != nil {
		return err
	}
	var sums strings.Builder
	for _, folder := range folders {
		if err := os.WriteFile(filepath.Join(folder, "share", "doc", "topicline", "THIRD-PARTY-NOTICES"), notices, 0o644); err != nil {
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
		if err := os.WriteFile(filepath.Join(out, name), archive.Bytes(), 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%s  %s\n", files.SHA256(archive.Bytes()), name)
	}
	fmt.Print(&sums)
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// walk gives each file a header that says nothing of who built it.
func walk(folder string, add func(header *tar.Header, data []byte) error) error {
	return fs.WalkDir(os.DirFS(filepath.Dir(folder)), filepath.Base(folder), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, infoErr := entry.Info()
		data, err := os.ReadFile(filepath.Join(filepath.Dir(folder), name))
		if err := errors.Join(infoErr, err); err != nil {
			return err
		}
		header := &tar.Header{Name: name, Size: int64(len(data)), Mode: 0o644, ModTime: info.ModTime()}
		if strings.Contains(name, "/bin/") {
			header.Mode = 0o755
		}
		return add(header, data)
	})
}

func writeTar(out *bytes.Buffer, folder string) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	err := walk(folder, func(header *tar.Header, data []byte) error {
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		_, err := archive.Write(data)
		return err
	})
	return errors.Join(err, archive.Close(), compressed.Close())
}

func writeZip(out *bytes.Buffer, folder string) error {
	archive := zip.NewWriter(out)
	err := walk(folder, func(header *tar.Header, data []byte) error {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: header.Name, Method: zip.Deflate, Modified: header.ModTime})
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
	return errors.Join(err, archive.Close())
}
