package confine

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/topicline/topicline/internal/test"
)

// roomy lets this process go on testing.
var roomy = Limits{Deadline: time.Now().Add(24 * time.Hour), CPU: time.Hour, Memory: 1 << 30, Heap: 900 << 20}

// mapped returns the bytes that count against each of the two caps on memory.
func mapped() map[int]uint64 {
	fields := strings.Fields(string(test.Must(os.ReadFile("/proc/self/statm"))))
	bytes := func(i int) uint64 { return test.Must(strconv.ParseUint(fields[i], 10, 64)) * uint64(os.Getpagesize()) }
	return map[int]uint64{unix.RLIMIT_AS: bytes(0), unix.RLIMIT_DATA: bytes(5)}
}

// confined applies the limits once, because they cannot be lifted. It returns what was mapped before and after.
var confined = sync.OnceValues(func() (before, after map[int]uint64) {
	runtime.GOMAXPROCS(1)
	before = mapped()
	test.Check(roomy.Apply())
	processors = runtime.GOMAXPROCS(0)
	return before, mapped()
})

var processors int

func limitOf(resource int) (limit unix.Rlimit) {
	test.Check(unix.Getrlimit(resource, &limit))
	return limit
}

func TestAConfinedProcessHasItsLimits(t *testing.T) {
	confined()
	roomy.CheckHeap()
	test.Equal(t, "the processors", processors, 2)
	test.Equal(t, "the heap at which it collects", debug.SetMemoryLimit(-1), 600<<20)
	test.Equal(t, "the size of a core dump", limitOf(unix.RLIMIT_CORE), unix.Rlimit{})
	test.Check(lowerLimit(unix.RLIMIT_CPU, math.MaxUint64))
	test.Equal(t, "the seconds of CPU, which cannot be raised", limitOf(unix.RLIMIT_CPU), unix.Rlimit{Cur: 3600, Max: 3600})
}

func TestTheCapsOnMemoryComeOnTopOfWhatIsMapped(t *testing.T) {
	before, after := confined()
	// The runtime's other threads map and unmap a little meanwhile.
	const slack = 24 << 20
	for resource, room := range map[int]uint64{unix.RLIMIT_DATA: roomy.Memory, unix.RLIMIT_AS: roomy.Memory + 128<<20} {
		least := min(before[resource], after[resource]) + room - slack
		most := max(before[resource], after[resource]) + room + 8*slack
		if got := limitOf(resource).Max; got < least || got > most {
			t.Errorf("limit %d is %d, want from %d to %d", resource, got, least, most)
		}
	}
}
