package cli

// tdgen has no generated code, so it runs the target's compiler to learn what that does with a module.

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/tdgen/internal/witness"
)

// compilerFlag adds -compiler. Its result runs the compiler of a description for as long as use takes.
func compilerFlag(c *cmdline.Command) func(file string, std streams, use func(witness.Compiler) error) error {
	line := c.String("compiler", "", "run `COMMAND` as the target's compiler (default: the main.go beside the description, or tdc)")
	return func(file string, std streams, use func(witness.Compiler) error) error {
		command := defaultCompiler(file)
		if words := strings.Fields(*line); len(words) > 0 {
			command = exec.Command(words[0], words[1:]...)
		}
		err := converse(command, std, use)
		if errors.Is(err, witness.ErrStale) && *line == "" && command.Dir == "" && builtIn(file) == "" {
			return fmt.Errorf("%w\nThat is tdc, as no main.go lies beside %s. Name another with -compiler", err, file)
		}
		return err
	}
}

// defaultCompiler is the program beside the description, or a tdc: the one beside this program, on the path, or of the module.
func defaultCompiler(file string) *exec.Cmd {
	if _, err := os.Stat(filepath.Join(filepath.Dir(file), "main.go")); err == nil && builtIn(file) == "" {
		command := exec.Command("go", "run", ".")
		command.Dir = filepath.Dir(file)
		return command
	}
	self, _ := os.Executable() // without it, the other places remain
	for _, candidate := range []string{filepath.Join(filepath.Dir(self), "tdc"), "tdc"} {
		if path, err := exec.LookPath(candidate); err == nil {
			return exec.Command(path)
		}
	}
	return exec.Command("go", "run", cmdline.Module+"/cmd/tdc")
}

func converse(command *exec.Cmd, std streams, use func(witness.Compiler) error) error {
	name := strings.Join(command.Args, " ")
	command.Args = append(command.Args, "-try-rules", "-")
	var said strings.Builder
	command.Stderr = &said
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return fmt.Errorf("%w; name the target's compiler with -compiler", err)
	}
	trials := json.NewEncoder(in)
	verdicts := json.NewDecoder(out)
	err := use(func(trial profile.Trial) (verdict profile.Verdict, err error) {
		if trials.Encode(trial) != nil || verdicts.Decode(&verdict) != nil {
			err = errors.New("it does not answer; name the target's compiler with -compiler")
		}
		return verdict, err
	})
	// Every answer is in, so how the compiler ends no longer matters.
	_ = in.Close()
	_ = out.Close()
	_ = command.Wait()
	fmt.Fprint(std.err, &said)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
