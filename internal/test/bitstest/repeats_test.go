package bitstest

import (
	"bytes"
	"testing"

	"github.com/tdgen/tdgen/driver"
	"github.com/tdgen/tdgen/gen/riscv"
)

// One text may stand for other bytes further on.
func TestLinesDependOnWhatPrecedesThem(t *testing.T) {
	object := func(source string) []byte {
		out, err := driver.Assemble("a.s", []byte(source), driver.Options{}, riscv.Backend)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	for source, same := range map[string]string{
		"la a0, x\n.option pic\nla a0, x\n.option nopic\nla a0, x":           "lla a0, x\nlga a0, x\nlla a0, x",
		".option push\n.option pic\nla a0, x+4\n.option pop\nla a0, x+4":     "lga a0, x+4\nlla a0, x+4",
		".set n, 1\nli a0, n\n.set n, 2\nli a0, n":                           ".set n, 1\nli a0, 1\n.set n, 2\nli a0, 2",
		"1: nop\n2: li a0, 2b-1b\n1: nop\nnop\n2: li a0, 2b-1b":              "1: nop\n2: li a0, 2b-1b\n1: nop\nnop\n2: li a0, 2b-1b+0",
		".option rvc\nmv a0, a1\n.option norvc\nmv a0, a1\n.option rvc\nnop": ".option rvc\n.half 0x852e\n.word 0x00058513\nnop",
	} {
		if !bytes.Equal(object(source), object(same)) {
			t.Errorf("%q differs from %q", source, same)
		}
	}
}
