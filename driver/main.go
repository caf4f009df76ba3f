package driver

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/support/atomicfile"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/support/startup"
	"github.com/tdgen/tdgen/runtime/match"
)

// Main is a compiler with all of tdc's flags. It does not return.
// The first back end serves where nothing names a target.
func Main(backends ...*match.Backend) {
	startup.Tune()
	startup.CollectLate()
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	os.Exit(command(name, os.Args[1:], os.Stdin, os.Stdout, os.Stderr, backends))
}

// invocation is a parsed command line.
type invocation struct {
	*compile.Job
	input, output         string
	cpuProfile            string
	watching              *watching
	version               bool
	tryRules              bool
	assemble, disassemble bool
}

func parseCommand(c *cmdline.Command, args []string) (inv invocation, err error) {
	inv.Job = &compile.Job{}
	c.StringVar(&inv.Triple, "mtriple", "", "compile for `TRIPLE`, whatever the module says")
	c.StringVar(&inv.CPU, "mcpu", "", "compile for `CPU`, whatever the functions say; native is the one at hand")
	features := c.List("mattr", "add and remove `FEATURES`, as in +a,-b")
	c.StringVar(&inv.ABI, "target-abi", "", "follow `ABI`, whatever the module says")
	declareLevels(c, &inv.Options)
	declareCodeFlags(c, &inv.Options)
	declareIdleFlags(c)
	model := c.String("relocation-model", "pic", "`pic` or static")
	fileType := c.String("filetype", "asm", "write `asm`, obj for an ELF object, or null for nothing")
	folders := c.List("I", "look in `FOLDERS` for the files of .include and .incbin")
	inv.ReadFile = func(name string) ([]byte, error) { return readIncluded(name, *folders) }
	c.BoolVar(&inv.assemble, "assemble", false, "take the input for assembly, even if its name does not end in .s")
	c.BoolVar(&inv.disassemble, "disassemble", false, "list the instructions of an ELF file")
	c.StringVar(&inv.output, "o", "", "write to `FILE` (default: the input's name with .s or .o, or standard output for standard input)")
	c.BoolVar(&inv.Verify, "verify-machineinstrs", false, "check each function after each stage")
	c.StringVar(&inv.StopAfter, "stop-after", "", "print each function as it is after `STAGE`: "+strings.Join(compile.StageNames(), ", "))
	c.BoolVar(&inv.EmitLLVM, "emit-llvm", false, "print LLVM IR after the first combine, instead of assembly")
	c.BoolVar(&inv.PrintAfterAll, "print-after-all", false, "print each function after each stage, to standard error")
	c.BoolVar(&inv.TimePasses, "time-passes", false, "print the time of each stage, to standard error")
	c.BoolVar(&inv.StackDump, "stack-dump", false, "print the stack after an internal fault")
	c.StringVar(&inv.cpuProfile, "cpu-profile", "", "write a profile of the compiler itself to `FILE`, for go tool pprof")
	c.BoolVar(&inv.version, "version", false, "print the version, the targets and their processors")
	c.Private(&inv.tryRules, "try-rules")
	inv.watching = declareWatching(c, inv.Job)
	inv.input, err = c.ParseFile(args)
	if err != nil || inv.version {
		return inv, err
	}
	inv.Features = strings.Join(*features, ",")
	inv.Static = *model == "static"
	if *model != "pic" && *model != "static" {
		return inv, fmt.Errorf("the relocation model is pic or static, not '%s'", *model)
	}
	if inv.EmitLLVM && inv.StopAfter == "" {
		inv.StopAfter = "combine"
	} else if inv.EmitLLVM && inv.StopAfter != "read" && inv.StopAfter != "combine" {
		return inv, errors.New("-emit-llvm can only stop after read or combine")
	}
	if inv.StopAfter != "" && !slices.Contains(compile.StageNames(), inv.StopAfter) {
		return inv, errors.New(compile.Unknown("stage", inv.StopAfter, compile.StageNames()))
	}
	if err := inv.chooseOutput(c, *fileType); err != nil {
		return inv, err
	}
	return inv, checkWatching(inv.Job)
}

func command(name string, args []string, stdin io.Reader, stdout, stderr io.Writer, backends []*match.Backend) int {
	c := cmdline.New(name, "[flags] FILE.ll | FILE.s | FILE.o")
	inv, err := parseCommand(c, args)
	if inv.version {
		printVersion(stdout, name, backends)
		return cmdline.ExitOK
	}
	if err != nil {
		return c.Exit(err, stdout, stderr)
	}
	inv.Warnings = stderr
	err = inv.execute(stdin, stdout, backends)
	if err == nil {
		if inv.TimePasses {
			inv.PrintTimes(stderr)
		}
		return cmdline.ExitOK
	}
	if _, placed := errors.AsType[*Error](err); !placed {
		fmt.Fprintf(stderr, "%s: error: ", name)
	}
	fmt.Fprintln(stderr, err)
	return cmdline.ExitFault
}

func printVersion(out io.Writer, name string, backends []*match.Backend) {
	fmt.Fprintln(out, cmdline.Version(name))
	for _, b := range backends {
		var cpus, features []string
		for _, cpu := range b.Description.CPUs {
			cpus = append(cpus, cpu.Name)
		}
		for _, feature := range b.Description.Features {
			features = append(features, feature.Name)
		}
		fmt.Fprintf(out, "\n%s\n  -mcpu   %s\n", b.Description.Triple, strings.Join(cpus, " "))
		if len(features) > 0 {
			fmt.Fprintf(out, "  -mattr  %s\n", strings.Join(features, " "))
		}
	}
}

func (inv invocation) execute(stdin io.Reader, stdout io.Writer, backends []*match.Backend) (err error) {
	for _, output := range []string{inv.output, inv.cpuProfile, inv.watching.cover} {
		if isInput(output, inv.input, stdin) {
			return fmt.Errorf("%s is the input, which is never replaced", output)
		}
	}
	if inv.cpuProfile != "" {
		profile, err := os.Create(inv.cpuProfile)
		if err != nil {
			return err
		}
		defer profile.Close()
		if err := pprof.StartCPUProfile(profile); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	if inv.tryRules {
		return serveTrials(inv.input, stdin, stdout, backends)
	}
	inv.Name, inv.Source, err = readInput(inv.input, stdin)
	if err != nil {
		return err
	}
	parts, err := inv.run(backends)
	if err != nil || inv.output == "" {
		return err
	}
	write := func(w io.Writer) error {
		buffered := bufio.NewWriterSize(w, atomicfile.BufferBytes) // w itself, if that is such a buffer
		for _, part := range parts {
			_, _ = buffered.Write(part) // Flush reports the first fault
		}
		return buffered.Flush()
	}
	if inv.output == "-" {
		return write(stdout)
	}
	return atomicfile.Write(inv.output, write)
}
