package watch

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/topicline/topicline/internal/test"
)

func TestAWriteInAFolderThatWasMissingIsSignalled(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	changed := Folders(t.Context(), folder)
	test.Write(filepath.Join(folder, "topics.json"), "x")
	select {
	case <-changed:
	case <-time.After(test.Patience):
		t.Error("no signal came")
	}
}
