package formula

import (
	"bufio"
	"crypto/sha256"
	"fmt"
	"io"
	"math/big"
	"os/exec"
	"strings"
	"time"

	"github.com/tdgen/tdgen/runtime/prim"
)

// Solver runs z3 as a process, which serves one query after another.
type Solver struct {
	Path string
	// Effort bounds a query in z3's own units, so that verdicts do not depend on the
	// machine or its load. Timeout is for the steps that z3 does not count.
	Effort  int
	Timeout time.Duration

	answers map[[sha256.Size]byte]Answer
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

// Answer is what became of a query.
type Answer uint8

// The answers.
const (
	Never Answer = iota
	Sometimes
	Unknown
)

// solverMegabytes bounds the memory of each process.
const solverMegabytes = 3000

// Solve asks whether the condition can hold whatever is chosen. If so, it sets the other variables in model.
func (s *Solver) Solve(condition *Node, model Values) (Answer, error) {
	if condition.Is(0) {
		return Never, nil
	}
	text, free := script(condition)
	key := sha256.Sum256([]byte(text))
	if answer, ok := s.answers[key]; ok {
		return answer, nil
	}
	answer, err := s.run(text, condition.Chosen, free, model)
	if s.answers == nil {
		s.answers = map[[sha256.Size]byte]Answer{}
	}
	if err == nil && answer != Sometimes {
		s.answers[key] = answer
	}
	return answer, err
}

func (s *Solver) run(script string, quantified bool, free []variable, model Values) (Answer, error) {
	if err := s.start(); err != nil {
		return Unknown, err
	}
	process := s.process.Process
	watchdog := time.AfterFunc(s.Timeout, func() { _ = process.Kill() })
	// Naming a tactic keeps z3 out of its slow incremental mode, and costs far less than a reset.
	tactic := "qfbv"
	if quantified {
		tactic = "default"
	} else if strings.Contains(script, "fp") {
		tactic = "qffpbv"
	}
	line, err := s.ask(fmt.Sprintf("(pop)(push)\n%s(set-option :rlimit %d)(check-sat-using %s)(set-option :rlimit 0)\n", script, s.Effort, tactic))
	for i := 0; line == "sat" && err == nil && i < len(free); i++ {
		err = s.fetch(free[i], model)
	}
	if !watchdog.Stop() || err != nil || strings.Contains(line, "memory") || strings.Contains(line, "resource") || strings.Contains(line, "canceled") {
		s.Close()
		return Unknown, nil
	}
	answer, ok := map[string]Answer{"unsat": Never, "sat": Sometimes, "unknown": Unknown}[line]
	if !ok {
		s.Close()
		return Unknown, fmt.Errorf("z3 says: %.200s", line)
	}
	return answer, nil
}

func (s *Solver) start() (err error) {
	if s.process != nil {
		return nil
	}
	process := exec.Command(s.Path, "-in", fmt.Sprint("-memory:", solverMegabytes))
	if s.in, err = process.StdinPipe(); err != nil {
		return err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	s.process, s.out = process, bufio.NewReader(out)
	_, err = io.WriteString(s.in, "(push)")
	return err
}

func (s *Solver) ask(commands string) (string, error) {
	if _, err := io.WriteString(s.in, commands); err != nil {
		return "", err
	}
	line, err := s.out.ReadString('\n')
	return strings.TrimSpace(line), err
}

func (s *Solver) fetch(v variable, model Values) error {
	line, err := s.ask(fmt.Sprintf("(eval %s :completion true)\n", v.name))
	if err != nil {
		return err
	}
	number, ok := new(big.Int).SetString(strings.Replace(line, "#", "0", 1), 0)
	if !ok {
		return fmt.Errorf("z3 says: %.200s", line)
	}
	model[v.ID] = prim.FromBig(prim.Int(v.Width), number)
	return nil
}

// Close ends the process. The solver can still be used.
func (s *Solver) Close() {
	if s.process != nil {
		_ = s.process.Process.Kill() // it may be dead already
		_ = s.process.Wait()
		s.process = nil
	}
}
