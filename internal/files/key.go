package files

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io/fs"
	"os"
	"strconv"
)

// Key makes the name of a cache entry from all that the entry depends on.
func Key(parts ...string) string {
	var data []byte
	for _, part := range parts {
		data = append(binary.AppendUvarint(data, uint64(len(part))), part...)
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:16])
}

// Stamp stands for a file's contents without reading them: its size and time.
func Stamp(info fs.FileInfo) string {
	return strconv.FormatInt(info.Size(), 10) + "@" + strconv.FormatInt(info.ModTime().UnixNano(), 10)
}

// SHA256 returns the digest of data as sha256sum prints it.
func SHA256(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Stamps changes when any of the files does, or comes or goes.
func Stamps(paths ...string) (stamps string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamps += Stamp(info)
		}
		stamps += ";"
	}
	return stamps
}
