package registryfile

import (
	"testing"

	"github.com/topicline/topicline/internal/test"
)

func TestRecordsStopAtTheLimit(t *testing.T) {
	record := Record{map[string]string{"topic": "<a>"}, `,"later":1`}
	data, fitted, err := Encode(`,"x":2`, []Record{record, record, record}, 100)
	const line = "\n  " + `{"topic":"<a>","later":1}`
	test.Check(err)
	test.Equal(t, "the file", string(data), `{"version": 1,"x":2, "topics": [`+line+","+line+"]}\n")
	test.Equal(t, "the records that fitted", fitted, 2)
}
