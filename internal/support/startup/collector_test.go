package startup

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"
)

func collectorPercent() uint64 {
	samples := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

func TestOnlyTheFirstCollectionIsLate(t *testing.T) {
	t.Setenv("GOGC", "")
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	CollectLate()
	if got := collectorPercent(); got != firstPercent {
		t.Fatalf("before a collection the percentage is %d, want %d", got, firstPercent)
	}
	runtime.GC()
	for deadline := time.Now().Add(time.Minute); collectorPercent() != laterPercent; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("after a collection the percentage is %d, want %d", collectorPercent(), laterPercent)
		}
	}
}

func TestTheUsersPercentageStays(t *testing.T) {
	t.Setenv("GOGC", "70")
	defer debug.SetGCPercent(debug.SetGCPercent(70))
	CollectLate()
	if got := collectorPercent(); got != 70 {
		t.Errorf("the percentage is %d, want 70", got)
	}
}
