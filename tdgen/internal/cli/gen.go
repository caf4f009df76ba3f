package cli

import (
	"bytes"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/support/atomicfile"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/tdgen/internal/check"
	"github.com/tdgen/tdgen/tdgen/internal/gogen"
	"github.com/tdgen/tdgen/tdlang"
)

func gen(args []string, std streams) int {
	c := cmdline.New("tdgen gen", "[flags] FILE.td")
	config := descriptionFlags(c)
	dir := c.String("o", ".", "write the package to `DIR`")
	pkg := c.String("pkg", "", "call the package `NAME` (default: as go generate says, or as the folder is called)")
	onlyCheck := c.Bool("check", false, "write nothing, and fail if the files are stale")
	prelude := c.Bool("prelude", false, "write the runtime's own table of operations")
	file, err := c.ParseFile(args)
	if err == nil && *pkg == "" {
		*pkg = defaultPackage(*dir)
	}
	if err == nil && (!token.IsIdentifier(*pkg) || *pkg == "_") {
		err = fmt.Errorf("%q is no name for a Go package; give one with -pkg", *pkg)
	}
	if err != nil {
		return c.Exit(err, std.out, std.err)
	}

	if os.Getenv("GOGC") == "" {
		// A description makes a few hundred megabytes of garbage at most.
		defer debug.SetGCPercent(debug.SetGCPercent(800))
	}
	var files []gogen.File
	if *prelude {
		files, err = generatePrelude(config(), file, std)
	} else {
		files, err = generateTarget(config(), file, *pkg, std)
	}
	if err == nil {
		err = update(*dir, files, *onlyCheck)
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
	m, err := model.BuildPrelude(records, file)
	if err != nil {
		return nil, err
	}
	return gogen.Prelude(m)
}

func generateTarget(config tdlang.Config, file, pkg string, std streams) ([]gogen.File, error) {
	m, records, err := loadModel(config, file, std)
	if err != nil {
		return nil, err
	}
	// Both only read the model, so they run side by side.
	checked := sync.OnceValue(func() tdlang.ErrorList { return check.Model(m, records) })
	go func() {
		defer func() { _ = recover() }() // the call below panics again
		checked()
	}()
	files, err := gogen.Target(m, pkg)
	if checked().Err() != nil {
		return nil, checked().Err()
	}
	printWarnings(std.err, checked())
	return files, err
}

// update makes the generated files in dir be these. It touches no file that tdgen did not write.
func update(dir string, files []gogen.File, onlyCheck bool) error {
	var stale []gogen.File
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		old, err := os.ReadFile(path)
		switch {
		case err != nil && !os.IsNotExist(err):
			return err
		case len(old) > 0 && !isGenerated(old):
			return fmt.Errorf("%s was not written by tdgen, so it stays; move it away, or choose another folder with -o", path)
		case !bytes.Equal(old, f.Text):
			stale = append(stale, gogen.File{Name: path, Text: f.Text})
		}
	}
	leftOver := leftOverFiles(dir, files)
	if onlyCheck {
		for _, f := range stale {
			leftOver = append(leftOver, f.Name)
		}
		if len(leftOver) > 0 {
			return fmt.Errorf("stale: %s; run go generate", strings.Join(leftOver, ", "))
		}
		return nil
	}
	// The files only compile together, so a failure must leave all the earlier ones.
	batch := atomicfile.NewBatch()
	defer batch.Close()
	for _, f := range stale {
		if err := os.MkdirAll(filepath.Dir(f.Name), 0o777); err != nil {
			return err
		}
		if err := batch.Add(f.Name, atomicfile.Bytes(f.Text)); err != nil {
			return err
		}
	}
	return batch.Commit(leftOver...)
}

func isGenerated(text []byte) bool { return bytes.HasPrefix(text, []byte(gogen.Marker)) }

func leftOverFiles(dir string, files []gogen.File) (paths []string) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read has nothing to remove
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) != ".go" || slices.ContainsFunc(files, func(f gogen.File) bool { return f.Name == entry.Name() }) {
			continue
		}
		if text, err := os.ReadFile(path); err == nil && isGenerated(text) {
			paths = append(paths, path)
		}
	}
	return paths
}
