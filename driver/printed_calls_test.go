package driver_test

import (
	"strings"
	"testing"

	"github.com/tdgen/tdgen/gen/amdgpu"
	"github.com/tdgen/tdgen/gen/x86"
	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/runtime/match"
)

// What ties the hands of a later optimizer, and a target's own intrinsics, are printed as they were read.
func TestPrintedCallsKeepTheirMeaning(t *testing.T) {
	for _, c := range []struct {
		backend *match.Backend
		call    string
	}{
		{x86.Backend, "notail call void %p()"},
		{x86.Backend, "call void %p() convergent"},
		{amdgpu.Backend, "call void @llvm.amdgcn.s.barrier()"},
		{amdgpu.Backend, "call i32 @llvm.amdgcn.readfirstlane(i32 %x)"},
		{amdgpu.Backend, "call i32 @llvm.amdgcn.mbcnt.lo(i32 %x, i32 0)"},
		{amdgpu.Backend, "call i64 @llvm.amdgcn.ballot(i1 %c)"},
		{amdgpu.Backend, "call i32 @llvm.amdgcn.workitem.id.x()"},
	} {
		body := c.call
		if !strings.Contains(c.call, "void") {
			body = "%r = " + c.call + "\nstore " + strings.Fields(c.call)[1] + " %r, ptr %p"
		}
		source := "define void @f(ptr %p, i32 %x, i1 %c) {\n" + body + "\nret void\n}"
		job := compile.Job{Name: "f.ll", Source: []byte(source), EmitLLVM: true, StopAfter: "combine"}
		parts, err := job.Run(c.backend)
		if err != nil {
			t.Errorf("%s: %v", c.call, err)
		} else if !strings.Contains(string(parts[0]), " "+c.call+"\n") {
			t.Errorf("%s is not in\n%s", c.call, parts[0])
		}
	}
}
