package testtool

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// diskBytes is the size of the disk that bochsrc declares.
const diskBytes = 2 * 16 * 63 * 512

var (
	// needsSystem matches the linker's complaint about threads or signal handlers.
	needsSystem = regexp.MustCompile(`undefined symbol: (pthread_\w+|sigaction|siglongjmp)`)
	// console matches what a program prints, between the debugger's prompt and the line that exit adds.
	console = regexp.MustCompile(`(?s)<bochs:1> continue\n(.*)\[exit 0\]\n`)
)

// Bochs is like Processor.Execute, on an emulated Skylake-X, which has AVX-512. There is no operating
// system, and no C library but testdata/bochs/libc.c. A program that needs a system is skipped.
func Bochs(t testing.TB, inputs ...string) string {
	t.Helper()
	dir := t.TempDir()
	support := Path(t, "internal/test/testtool/testdata/bochs")
	makeBootDisk(t, filepath.Join(dir, "disk.img"), support, inputs)

	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	bochs := exec.CommandContext(ctx, Need(t, "bochs"), "-q", "-f", filepath.Join(support, "bochsrc"))
	bochs.Dir = dir
	bochs.Env = append(os.Environ(), "TERM=xterm")
	bochs.Stdin = strings.NewReader("continue\nquit\n") // Debian's build starts in its debugger
	// Bochs reports failure even after an orderly shutdown.
	output, err := bochs.Output()
	printed := console.FindSubmatch(output)
	if printed == nil {
		t.Fatalf("the emulated program did not exit with status 0 (%v):\n%.4000s", err, output)
	}
	return string(printed[1])
}

func makeBootDisk(t testing.TB, disk, support string, inputs []string) {
	t.Helper()
	Need(t, "ld.lld")
	args := slices.Concat(inputs, []string{
		filepath.Join(support, "boot.S"), filepath.Join(support, "libc.c"), "-T", filepath.Join(support, "link.ld"),
		"--target=" + X86.Triple, "-w", "-fno-builtin", "-fno-pic", "-static", "-nostdlib",
		"-fuse-ld=lld", "-Wl,-e,start,--build-id=none,--no-eh-frame-hdr,--oformat=binary", "-o", disk,
	})
	if output, err := exec.CommandContext(t.Context(), Need(t, "clang"), args...).CombinedOutput(); err != nil {
		if missing := needsSystem.FindSubmatch(output); missing != nil {
			t.Skipf("this processor cannot run the code, and the emulator has no %s", missing[1])
		}
		t.Fatalf("linking for the emulator: %v\n%.2000s", err, output)
	}
	if err := os.Truncate(disk, diskBytes); err != nil {
		t.Fatal(err)
	}
}
