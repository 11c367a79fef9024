package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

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
		header := &tar.Header{Name: name, Size: int64(len(data)), Mode: int64(info.Mode().Perm()), ModTime: info.ModTime().UTC()}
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
