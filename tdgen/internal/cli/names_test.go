package cli

import (
	"strings"
	"testing"
)

func TestAnOperationsNameMeansNothing(t *testing.T) {
	for _, name := range []string{"answer", "answer_symbol", "atomic_answer", "mask_answer", "tls_answer", "answer_nonzero"} {
		records := "def " + name + " : Op<i32, (ins), (just 42)>;\n" +
			`def ANSWER : Inst<"answer $d", [(set GPR:$d, (` + name + "))]>;\n"
		file := mistake{file: "Small.td", new: records}.plant(t)
		var out, log strings.Builder
		if status := Main([]string{"check", file}, nil, &out, &log); status != 0 {
			t.Errorf("with %s, check exits with %d:\n%s", name, status, &log)
		}
	}
}
