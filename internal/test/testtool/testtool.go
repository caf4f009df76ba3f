// Package testtool finds and runs the outside programs that tests compare with.
package testtool

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
	"time"
)

// llvmDir is where Debian's packages put LLVM 22.
const llvmDir = "/usr/lib/llvm-22/bin"

// patience is how long an outside program may run.
const patience = 2 * time.Minute

var (
	llvmProgram = regexp.MustCompile(`^(clang|llc|opt|ld\.lld|llvm-.*)$`)
	llvmVersion = regexp.MustCompile(`(version|LLD) 22\.`)
)

// Need returns the path of a program. Without it the test is skipped, or fails if CI=true.
// A program of another LLVM release counts as absent, since it reads another IR and other directives.
func Need(t testing.TB, name string) string {
	t.Helper()
	ofLLVM := llvmProgram.MatchString(name)
	if ofLLVM {
		for _, candidate := range []string{filepath.Join(llvmDir, name), name + "-22"} {
			if path, err := exec.LookPath(candidate); err == nil {
				return path
			}
		}
	}
	if path, err := exec.LookPath(name); err == nil && (!ofLLVM || isLLVM22(path)) {
		return path
	}
	if ofLLVM {
		name += " 22"
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("%s is not installed", name)
	return ""
}

func isLLVM22(path string) bool {
	version, err := exec.Command(path, "--version").Output()
	return err == nil && llvmVersion.Match(version)
}

// Run runs a program and returns what it prints. The test fails unless it succeeds within two minutes.
func Run(t testing.TB, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Stdout = &stdout
	command.Stderr = &stderr
	if err := command.Run(); err != nil {
		t.Fatalf("%s: %v\n%.2000s%.2000s", command, err, &stdout, &stderr)
	}
	return stdout.String()
}
