package formula

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"math/big"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/tdgen/tdgen/runtime/prim"
)

// Z3 is a Solver that runs z3 as a process, which serves one query after another.
type Z3 struct {
	Path string
	// Effort bounds a query in z3's own units, so that answers do not depend on the
	// machine or its load. Timeout is for the steps that z3 does not count.
	Effort  int
	Timeout time.Duration
	// Answers remembers the queries without a model. Solvers that run side by side may share it.
	Answers *sync.Map

	// TimedOut is set when the clock ends a query. Err is the first fault, after which every answer is Unknown.
	TimedOut bool
	Err      error

	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

const (
	// z3Megabytes bounds the memory of each process.
	z3Megabytes = 3000
	// quickShare is the part of the effort that a query gets unless it is thorough.
	quickShare = 20
)

// Solve implements Solver.
func (z *Z3) Solve(condition *Node, thorough bool) (Answer, Model) {
	effort := z.Effort
	if !thorough {
		effort = max(effort/quickShare, 1)
	}
	text, free := script(condition)
	type question struct {
		script [sha256.Size]byte
		effort int
	}
	key := question{sha256.Sum256([]byte(text)), effort}
	if answer, ok := z.Answers.Load(key); ok {
		return answer.(Answer), nil
	}
	if thorough {
		// What a process was asked before steers its search, so a new one makes the answer repeatable.
		z.Close()
	}
	command := fmt.Sprintf("(pop)(push)\n%s(set-option :rlimit %d)(check-sat-using %s)(set-option :rlimit 0)\n", text, effort, tacticFor(condition))
	answer, model := z.run(command, free)
	if answer == Never || answer == Unknown && !z.TimedOut {
		z.Answers.Store(key, answer)
	}
	return answer, model
}

// tacticFor names a tactic, which keeps z3 out of its slow incremental mode and costs far less than a reset.
func tacticFor(condition *Node) string {
	switch {
	case condition.Chosen:
		return "default"
	case has(condition, isFloat):
		return "qffpbv"
	}
	return "qfbv"
}

func isFloat(n *Node) bool { return n.Op >= prim.Fadd }

func (z *Z3) run(command string, free []variable) (Answer, Model) {
	if z.Err == nil && z.process == nil {
		z.Err = z.start()
	}
	if z.Err != nil {
		return Unknown, nil
	}
	process := z.process.Process
	watchdog := time.AfterFunc(z.Timeout, func() { _ = process.Kill() })
	line, err := z.ask(command)
	model := Model{}
	for i := 0; line == "sat" && err == nil && i < len(free); i++ {
		model[free[i].Node], err = z.valueOf(free[i])
	}
	inTime := watchdog.Stop()
	switch {
	case !inTime:
		z.TimedOut = true
	case err != nil:
		z.Err = fmt.Errorf("%s stopped answering: %w", z.Path, err)
	case line == "unsat":
		return Never, nil
	case line == "sat":
		return Sometimes, model
	case line == "unknown":
		return Unknown, nil
	case !strings.Contains(line, "memory") && !strings.Contains(line, "resource") && !strings.Contains(line, "canceled"):
		z.Err = fmt.Errorf("z3 says: %.200s", line)
	}
	z.Close()
	return Unknown, nil
}

func (z *Z3) start() (err error) {
	process := exec.Command(z.Path, "-in", fmt.Sprint("-memory:", z3Megabytes))
	if z.in, err = process.StdinPipe(); err != nil {
		return err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	z.process, z.out = process, bufio.NewReader(out)
	_, err = io.WriteString(z.in, "(push)")
	return err
}

func (z *Z3) ask(commands string) (string, error) {
	if _, err := io.WriteString(z.in, commands); err != nil {
		return "", err
	}
	line, err := z.out.ReadString('\n')
	if exit := z.exitCode(err); exit == z3OutOfMemory {
		return "out of memory", nil
	}
	return strings.TrimSpace(line), err
}

const z3OutOfMemory = 101

// exitCode returns the status of the process, if a failure to read says that it has ended.
func (z *Z3) exitCode(readError error) int {
	if readError == nil {
		return 0
	}
	_ = z.process.Wait() // the status says more
	return z.process.ProcessState.ExitCode()
}

func (z *Z3) valueOf(v variable) (prim.Scalar, error) {
	line, err := z.ask(fmt.Sprintf("(eval %s :completion true)\n", v.name))
	if err != nil {
		return prim.Scalar{}, err
	}
	number, ok := new(big.Int).SetString(strings.Replace(line, "#", "0", 1), 0)
	if !ok {
		return prim.Scalar{}, fmt.Errorf("z3 says: %.200s", line)
	}
	return prim.FromBig(prim.Int(v.Width), number), nil
}

// Close ends the process. The solver can still be used.
func (z *Z3) Close() {
	if z.process != nil {
		_ = z.process.Process.Kill() // it may be dead already
		_ = z.process.Wait()
		z.process = nil
	}
}
