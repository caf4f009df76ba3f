package robust

import (
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/x86"
	pipeline "github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/core/rewrite"
)

func TestInternalFaultNamesItsFunctionAndStage(t *testing.T) {
	for _, dump := range []bool{false, true} {
		job := pipeline.Job{Name: "in.ll", Source: []byte(function("")), StackDump: dump}
		job.Inspect = func(stage string, _ *rewrite.Context, _ *mir.Function) {
			if stage == "select" {
				panic("broken")
			}
		}
		_, err := job.Run(x86.Backend)
		const want = "in.ll:1:13: error: internal fault in stage select of function f: broken\n"
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "goroutine") != dump {
			t.Errorf("with StackDump %v: %v", dump, err)
		}
	}
}
