package profile

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	plain = Key{"T", "combine", "add_zero", 7}
	odd   = Key{"a\tb", "selection", "(add \"$a\",\n\xff 1)#2", math.MaxUint64}
)

func TestJobsThatAppendAtOnceAllCount(t *testing.T) {
	const jobs = 32
	path := filepath.Join(t.TempDir(), "profile")
	var group sync.WaitGroup
	for range jobs {
		group.Go(func() {
			if err := (Profile{plain: {6, 1, 2, 3}, odd: {math.MaxUint64, 0, 0, 1}}).AppendTo(path); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	text, err := os.ReadFile(path)
	got := Profile{}
	if err == nil {
		err = got.Read(path, strings.NewReader(string(text)))
	}
	if diff := cmp.Diff(Profile{plain: {6 * jobs, jobs, 2 * jobs, 3 * jobs}, odd: {math.MaxUint64, 0, 0, jobs}}, got); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestAnotherFileIsLeftAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "input.ll")
	if err := os.WriteFile(path, []byte("; IR\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	err := Profile{plain: {}}.AppendTo(path)
	if text, _ := os.ReadFile(path); err == nil || string(text) != "; IR\n" {
		t.Errorf("got %v, and the file holds %q", err, text)
	}
}

func TestFaultsHaveTheirLine(t *testing.T) {
	good := string(Profile{plain: {1, 0, 0, 1}}.Text())
	for text, want := range map[string]string{
		"; IR\n":                   "p:1:1: error: this is not a profile",
		good + "tdgen-profile 2\n": `p:3:1: error: version "2" of the profile format is not supported`,
		good[:len(good)-3]:         "p:2:1: error: expected a target",
		strings.Replace(good, "\t1\t", "\t-1\t", 1): "p:2:1: error: expected a target",
		good + strings.Repeat("x", 2*maxLine):       "p:3:1: error: the line is too long",
	} {
		if err := (Profile{}).Read("p", strings.NewReader(text)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}
