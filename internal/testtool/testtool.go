// Package testtool finds and runs the outside programs that tests compare with.
package testtool

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// llvmDir is where Debian's packages put LLVM 22.
const llvmDir = "/usr/lib/llvm-22/bin"

// Need returns the path of a program. Without it the test is skipped, or fails if CI=true.
func Need(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{filepath.Join(llvmDir, name), name + "-22", name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("%s is not installed", name)
	return ""
}

// Run runs a program and returns what it prints. The test fails unless it succeeds within two minutes.
func Run(t testing.TB, program string, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		t.Fatalf("%s: %v\n%.2000s%.2000s", command, err, &stdout, &stderr)
	}
	return stdout.String()
}
