package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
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
	onlyCheck := c.Bool("check", false, "write nothing, and fail if the files or the verdicts are stale")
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

	if os.Getenv("GOGC") == "" {
		// A description makes a few hundred megabytes of garbage at most.
		defer debug.SetGCPercent(debug.SetGCPercent(800))
	}
	var files []gogen.File
	if *prelude {
		files, err = generatePrelude(config(), file, std)
	} else {
		files, err = generateTarget(config(), file, *pkg, *onlyCheck, std)
	}
	if err != nil {
		return fault(err, std)
	}
	if *onlyCheck {
		err = requireFresh(*dir, files)
	} else {
		err = generate.Write(*dir, files)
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

func generatePrelude(config tdlang.Config, file string, std streams) ([]gogen.File, error) {
	records, err := load(config, file, std)
	if err != nil {
		return nil, err
	}
	return generate.Prelude(records, file)
}

func generateTarget(config tdlang.Config, file, pkg string, onlyCheck bool, std streams) ([]gogen.File, error) {
	records, err := load(config, file, std)
	if err != nil {
		return nil, err
	}
	verdicts, err := prove.Open(prove.PathBeside(file))
	if err != nil {
		return nil, err
	}
	judging := prove.Options{Store: verdicts.Store, OnlyStored: onlyCheck, Progress: progress(verdicts, std)}
	files, warnings, err := generate.Target(records, file, pkg, judging)
	if err := verdicts.SaveJudged(); err != nil {
		fmt.Fprintf(std.err, "tdgen: warning: the verdicts are not stored, so the next run judges again: %v\n", err)
	}
	if len(warnings) > 0 {
		fmt.Fprintln(std.err, warnings)
	}
	return files, err
}

func requireFresh(dir string, files []gogen.File) error {
	stale, err := generate.Stale(dir, files)
	if len(stale) > 0 {
		return fmt.Errorf("stale: %s; run go generate", strings.Join(stale, ", "))
	}
	return err
}
