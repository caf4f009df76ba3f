package simt_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/test/testtool"
)

// notesOf returns the metadata as the loader will read it, with single blanks between its words.
func notesOf(t *testing.T, source string) string {
	t.Helper()
	return strings.Join(strings.Fields(testtool.Run(t, testtool.Need(t, "llvm-readelf"), "--notes", link(t, source, false))), " ")
}

func TestHiddenArguments(t *testing.T) {
	const noServices = `"amdgpu-no-hostcall-ptr" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-heap-ptr" "amdgpu-no-default-queue" ` +
		`"amdgpu-no-completion-action" "amdgpu-no-queue-ptr"`
	for _, c := range []struct{ attributes, body, rest, want string }{
		{want: "grid_dims hostcall_buffer multigrid_sync_arg heap_v1 default_queue completion_action queue_ptr"},
		{attributes: `"amdgpu-no-heap-ptr" "amdgpu-no-queue-ptr"`, want: "grid_dims hostcall_buffer multigrid_sync_arg default_queue completion_action"},
		{attributes: noServices, want: "grid_dims"},
		{attributes: `"amdgpu-no-implicitarg-ptr"`},
		{attributes: noServices, rest: `!llvm.printf.fmts = !{!0} !0 = !{!"1:0:a"}`, want: "grid_dims printf_buffer"},
		{attributes: noServices, body: "store i8 0, ptr addrspace(3) @d", rest: "@d = external addrspace(3) global [0 x i8]", want: "grid_dims dynamic_lds_size"},
	} {
		source := "define void @f() {\nret void\n}\ndefine amdgpu_kernel void @k() " + c.attributes + " {\ncall void @f()\n" + c.body + "\nret void\n}\n" + c.rest
		// Those that end in an axis are always there.
		if got := strings.Join(found(`hidden_(\w*[^xyz\s])\n`, assembly(t, source)), " "); got != c.want {
			t.Errorf("%s\ngot %q, want %q", source, got, c.want)
		}
	}
}

func TestMetadataKeepsPromises(t *testing.T) {
	notes := notesOf(t, `@llvm.global_ctors = appending addrspace(1) global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @f, ptr null}]
define void @f() {
  ret void
}
define amdgpu_kernel void @k(ptr addrspace(4) %image, ptr addrspace(4) %sampler, ptr addrspace(1) %pipe, ptr addrspace(1) %plain)
    "uniform-work-group-size"="true" "amdgpu-max-num-workgroups"="7,8,9" "device-init"
    !reqd_work_group_size !0 !work_group_size_hint !1 !kernel_arg_base_type !2 !kernel_arg_type_qual !3 {
  ret void
}
!llvm.printf.fmts = !{!4, !5}
!0 = !{i32 4, i32 2, i32 1}
!1 = !{i32 3, i32 5, i32 6}
!2 = !{!"image2d_t", !"sampler_t", !"int", !"int*"}
!3 = !{!"", !"", !"pipe", !"const"}
!4 = !{!"1:1:4:a; \22%d\22 # $x\5Cn"}
!5 = !{!"2:0:b"}`)
	for _, want := range []string{".reqd_workgroup_size: - 4 - 2 - 1", ".workgroup_size_hint: - 3 - 5 - 6", ".uniform_work_group_size: 1",
		".max_num_workgroups_x: 7 .max_num_workgroups_y: 8 .max_num_workgroups_z: 9", ".kind: init",
		`amdhsa.printf: - '1:1:4:a; "%d" # $x\n' - '2:0:b'`} {
		if !strings.Contains(notes, want) {
			t.Errorf("the metadata lacks %q:\n%s", want, notes)
		}
	}
	if diff := cmp.Diff([]string{"image", "sampler", "pipe", "global_buffer"}, found(`value_kind: (\w+)`, notes)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestModesFollowAttributes(t *testing.T) {
	for _, c := range []struct {
		attributes, modes string
		switches          int
	}{
		{"", "3 3 1 1", 0},
		{`"denormal-fp-math-f32"="preserve-sign,preserve-sign"`, "0 3 1 1", 2},
		{`"denormal-fp-math"="preserve-sign,ieee"`, "1 1 1 1", 2},
		{`"denormal-fp-math"="ieee,preserve-sign" "denormal-fp-math-f32"="ieee,ieee"`, "3 2 1 1", 0},
		{`"denormal-fp-math"="dynamic,dynamic" "amdgpu-ieee"="false"`, "3 3 0 1", 2},
		{`"amdgpu-dx10-clamp"="false"`, "3 3 1 0", 0},
	} {
		source := strings.Replace(kernel(`
  %x = uitofp i32 %lane to float
  %root = call float @llvm.sqrt.f32(float %x)
  %y = fdiv float %root, 3.0
  store float %y, ptr addrspace(1) %own`), ") {", ") "+c.attributes+" {", 1)
		check(t, source, launchOf(3))
		link(t, source, false)
		text := assembly(t, source)
		if got := strings.Join(found(`amdhsa_(?:float_denorm\w+|ieee_mode|dx10_clamp) (\d)`, text), " "); got != c.modes {
			t.Errorf("with %s: got the modes %s, want %s", c.attributes, got, c.modes)
		}
		// The root and the quotient each need denormals on the way.
		if got := strings.Count(text, "s_setreg_imm32_b32"); got != c.switches {
			t.Errorf("with %s: denormals are switched on %d times, want %d", c.attributes, got, c.switches)
		}
	}
}

func TestKernelsLeaveRoomForOutsideCallees(t *testing.T) {
	text := assembly(t, "declare void @f()\ndefine amdgpu_kernel void @k() \"amdgpu-flat-work-group-size\"=\"1,256\" {\ncall void @f()\nret void\n}\n")
	if diff := cmp.Diff([]string{"256"}, found(`next_free_vgpr (\d+)`, text)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
