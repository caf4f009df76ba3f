package conform

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// Oracle holds the fields of the prelude's class of that name.
type Oracle struct {
	Assemble, Link, Run, Features             string
	Runtime, RefuseFeatures                   []string
	AllowFeature                              string
	OnesAbove                                 []string
	PageBytes, TrialsPerProgram, StatesPerRun int
	Unlike                                    []*regexp.Regexp
	// Timeout bounds each command.
	Timeout time.Duration
}

// ReadOracle returns a description's oracle, or one without commands.
func ReadOracle(records *tdlang.Description) (Oracle, error) {
	o := Oracle{Run: "$in", PageBytes: 4096, TrialsPerProgram: 100_000, StatesPerRun: 2000, Timeout: time.Minute}
	all := records.DerivedFrom("Oracle")
	if len(all) == 0 {
		return o, nil
	}
	r := all[0]
	if len(all) > 1 {
		return o, tdlang.ErrorList{tdlang.Errorf(all[1].Pos(), "a description has one Oracle, and there is one at %s", r.Pos())}
	}
	text := func(v tdlang.Value) string {
		if record, ok := v.(*tdlang.Record); ok {
			return record.Name()
		}
		s, _ := v.(tdlang.String)
		return string(s)
	}
	texts := func(name string) (out []string) {
		list, _ := r.Value(name).(tdlang.List)
		for _, v := range list {
			out = append(out, text(v))
		}
		return out
	}
	number := func(name string) int {
		n, _ := r.Value(name).(tdlang.Int)
		return int(n)
	}
	o.Assemble = text(r.Value("Assemble"))
	o.Link = text(r.Value("Link"))
	o.Run = text(r.Value("Run"))
	o.Features = text(r.Value("Features"))
	o.Runtime = texts("Runtime")
	o.RefuseFeatures = texts("RefuseFeatures")
	o.AllowFeature = text(r.Value("AllowFeature"))
	o.OnesAbove = texts("OnesAbove")
	o.PageBytes = number("PageBytes")
	o.TrialsPerProgram = number("TrialsPerProgram")
	o.StatesPerRun = number("StatesPerRun")
	for _, expression := range texts("Unlike") {
		unlike, err := regexp.Compile(expression)
		if err != nil {
			return o, tdlang.ErrorList{tdlang.Errorf(r.Pos(), "in Unlike: %v", err)}
		}
		o.Unlike = append(o.Unlike, unlike)
	}
	if o.PageBytes < stateAlign || o.PageBytes&(o.PageBytes-1) != 0 || o.TrialsPerProgram < 1 || o.StatesPerRun < 1 {
		return o, tdlang.ErrorList{tdlang.Errorf(r.Pos(),
			"PageBytes must be a power of two from %d on, and TrialsPerProgram and StatesPerRun at least 1", stateAlign)}
	}
	return o, nil
}

var errTimeout = errors.New("stopped at the limit")

// commandError is a command's failure, with what it said.
type commandError struct {
	command string
	err     error
	said    string
}

func (e *commandError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s: %v\n%.2000s", e.command, e.err, e.said))
}

// shell runs a command with some variables, each given as NAME=VALUE.
func (o *Oracle) shell(command string, in io.Reader, out io.Writer, variables ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), o.Timeout)
	defer cancel()
	var said bytes.Buffer
	// Some instructions are meant to end the program. An empty IFS keeps a path with spaces whole.
	c := exec.CommandContext(ctx, "sh", "-c", "ulimit -c 0; IFS=; "+command)
	c.Env = append(os.Environ(), variables...)
	c.Stdin = in
	c.Stdout = out
	c.Stderr = &said
	c.WaitDelay = time.Second
	err := c.Run()
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		err = fmt.Errorf("%w of %v", errTimeout, o.Timeout)
	}
	return &commandError{command, err, said.String()}
}

// runnableFeatures returns the features of the processor that runs programs.
func (o *Oracle) runnableFeatures(d *target.Description) (set target.FeatureSet, err error) {
	var out strings.Builder
	if o.Features != "" {
		err = o.shell(o.Features, nil, &out)
	}
	names := strings.Fields(out.String())
	for i, f := range d.Features {
		if o.Features == "" || slices.Contains(names, f.Name) {
			set |= 1 << i
		}
	}
	return set, err
}

func featureNames(d *target.Description, set target.FeatureSet) (names []string) {
	for i, f := range d.Features {
		if set>>i&1 != 0 {
			names = append(names, f.Name)
		}
	}
	return names
}

// listing is assembly that knows which of some items each line belongs to.
type listing struct {
	text   strings.Builder
	owners []int // by line; noOwner or an item's number
	owner  int
}

const noOwner = -1

func newListing(d *target.Description) *listing {
	l := &listing{owner: noOwner}
	l.add(d.Syntax.Preamble...)
	l.add(".text")
	return l
}

func (l *listing) add(texts ...string) {
	for _, text := range texts {
		for line := range strings.SplitSeq(text, "\n") {
			l.text.WriteString(line + "\n")
			l.owners = append(l.owners, l.owner)
		}
	}
}

func (l *listing) addf(format string, args ...any) { l.add(fmt.Sprintf(format, args...)) }

const sourceName = "conform.s"

var complaint = regexp.MustCompile(`(?m)` + regexp.QuoteMeta(sourceName) + `:(\d+):(?:\d+:)? *(.*)$`)

// translate gives a listing to a command, and returns the file that it makes. If the command
// complains of lines that have owners, it returns instead what it says of each owner.
func (o *Options) translate(command string, l *listing, variables ...string) (out string, refused map[int]string, err error) {
	in := filepath.Join(o.Dir, sourceName)
	out = filepath.Join(o.Dir, "conform.out")
	if err := errors.Join(os.WriteFile(in, []byte(l.text.String()), 0o666), os.RemoveAll(out)); err != nil {
		return "", nil, err
	}
	err = o.Oracle.shell(command, nil, nil, append(variables, "in="+in, "out="+out)...)
	failure, failed := errors.AsType[*commandError](err)
	if !failed {
		return out, nil, nil
	}
	refused = map[int]string{}
	complaints := complaint.FindAllStringSubmatch(failure.said, -1)
	// A warning is to blame only where nothing else is.
	isWarning := func(match []string) bool { return strings.HasPrefix(strings.ToLower(match[2]), "warning:") }
	if others := slices.DeleteFunc(slices.Clone(complaints), isWarning); len(others) > 0 {
		complaints = others
	}
	for _, match := range complaints {
		line, _ := strconv.Atoi(match[1])
		if line < 1 || line > len(l.owners) {
			continue
		}
		if owner := l.owners[line-1]; owner != noOwner && refused[owner] == "" {
			refused[owner] = match[2]
		}
	}
	if len(refused) == 0 {
		return "", nil, err
	}
	return "", refused, nil
}
