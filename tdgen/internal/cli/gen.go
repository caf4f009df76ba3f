package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/tdgen/internal/generate"
	"github.com/tdgen/tdgen/tdgen/internal/gogen"
	"github.com/tdgen/tdgen/tdgen/internal/prove"
	"github.com/tdgen/tdgen/tdlang"
)

func gen(args []string, std streams) int {
	c := cmdline.New("tdgen gen", "[flags] FILE.td")
	config := descriptionFlags(c)
	dir := c.String("o", ".", "write the package to `DIR`")
	pkg := c.String("pkg", "", "call the package `NAME` (default: as go generate says, or as the folder is called)")
	split := c.String("split", "", "split a large target into packages that compile apart, given the import `PATH` of DIR")
	onlyCheck := c.Bool("check", false, "write nothing, and fail if the files or the verdicts are stale")
	borrowed := c.List("proofs", "also take verdicts from `FILE`, which stays as it is")
	prelude := c.Bool("prelude", false, "write the runtime's own table of operations")
	file, err := c.ParseFile(args)
	if err != nil {
		return c.Exit(err, std.out, std.err)
	}
	if *pkg == "" {
		*pkg = defaultPackage(*dir)
	}
	if err := generate.CheckPackageName(*pkg); err != nil {
		return c.Exit(fmt.Errorf("%w; give one with -pkg", err), std.out, std.err)
	}

	defer collectRarely()()
	out := folder{*dir, gogen.Package{Name: *pkg, ImportPath: *split}, *onlyCheck}
	if *prelude {
		err = generatePrelude(config(), file, out, std)
	} else {
		err = generateTarget(config(), file, *borrowed, out, std)
	}
	if err != nil {
		return fault(err, std)
	}
	return cmdline.ExitOK
}

func defaultPackage(dir string) string {
	if name := os.Getenv("GOPACKAGE"); name != "" && filepath.Clean(dir) == "." {
		return name
	}
	absolute, _ := filepath.Abs(dir)
	return strings.ToLower(strings.ReplaceAll(filepath.Base(absolute), "-", ""))
}

// folder is where a package goes.
type folder struct {
	dir       string
	pkg       gogen.Package
	onlyCheck bool
}

func (f folder) take(files []gogen.File) error {
	if !f.onlyCheck {
		return generate.Write(f.dir, files)
	}
	stale, err := generate.Stale(f.dir, files)
	if len(stale) > 0 {
		return fmt.Errorf("stale: %s; run go generate", strings.Join(stale, ", "))
	}
	return err
}

func generatePrelude(config tdlang.Config, file string, out folder, std streams) error {
	records, err := load(config, file, std)
	if err != nil {
		return err
	}
	files, err := generate.Prelude(records, file)
	if err != nil {
		return err
	}
	return out.take(files)
}

func generateTarget(config tdlang.Config, file string, borrowed []string, out folder, std streams) error {
	records, err := load(config, file, std)
	if err != nil {
		return err
	}
	verdicts, err := prove.Open(verdictsBeside(file))
	if err != nil {
		return err
	}
	var receipt generate.Receipt
	if !out.onlyCheck {
		sources := records.Digest()
		receipt = generate.NewReceipt(out.dir, string(sources[:]), strings.Join(config.Defines, " "), verdicts.Text(), out.pkg.Name, out.pkg.ImportPath)
	}
	if receipt.Holds() {
		return nil
	}
	for _, path := range borrowed {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		verdicts.Store.Read(string(text))
	}
	judging := prove.Options{Store: verdicts.Store, OnlyStored: out.onlyCheck, Progress: progress(verdicts, std)}
	stored := verdicts.Text()
	files, warnings, err := generate.Target(records, file, out.pkg, judging)
	hasJudged := verdicts.WithJudged() != nil || verdicts.Text() != stored
	if err := verdicts.SaveJudged(); err != nil {
		fmt.Fprintf(std.err, "tdgen: warning: the verdicts are not stored, so the next run judges again: %v\n", err)
	}
	if len(warnings) > 0 {
		fmt.Fprintln(std.err, warnings)
	}
	if err != nil {
		return err
	}
	if len(warnings) == 0 && !hasJudged {
		receipt.Save(files)
	}
	return out.take(files)
}
