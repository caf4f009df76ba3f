package minimal_test

import (
	"bytes"
	"debug/elf"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/internal/test/minimal/sixteen"
	"github.com/tdgen/tdgen/runtime/match"
	"github.com/tdgen/tdgen/runtime/target"
)

// assembledText returns the code that a description makes of some assembly.
func assembledText(d *target.Description, source string) ([]byte, error) {
	object, err := driver.Assemble("a.s", []byte(source), driver.Options{}, &match.Backend{Description: d})
	if err != nil {
		return nil, err
	}
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return nil, err
	}
	return file.Section(".text").Data()
}

// A jump counts words from its own end, so its operand has a Bias of -2.
func TestEveryImplicitAddendHasTheBias(t *testing.T) {
	d := *sixteen.Backend.Description
	d.Objects.ImplicitAddends = true
	got, err := assembledText(&d, "jmp elsewhere\njmp elsewhere+2\njmp elsewhere+4\n")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]byte{0xff, 0x3f, 0x00, 0x3c, 0x01, 0x3c}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheAssemblerReadsThePreamble(t *testing.T) {
	d := *sixteen.Backend.Description
	d.Syntax.Preamble = []string{".set noreorder", ".set noat", ".module one", ".module two"}
	got, err := assembledText(&d, strings.Join(d.Syntax.Preamble, "\n")+"\n.set noat, 7\n.byte noat\n")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]byte{7}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for source, want := range map[string]string{
		".set reorder":  "only .set noreorder or .set noat is supported",
		".module three": "only .module one or .module two is supported",
	} {
		if _, err := assembledText(&d, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
