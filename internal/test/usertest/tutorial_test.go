package usertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

// user is a shell in a folder outside the checkout. It fetches modules only from this machine's cache.
type user struct {
	*testing.T
	dir, bin string
	env      []string
}

func checkout(t *testing.T) string {
	return testtool.Path(t, ".")
}

func goEnv(t *testing.T, name string) string {
	return strings.TrimSpace(testtool.Run(t, testtool.Need(t, "go"), "env", name))
}

func newUser(t *testing.T) *user {
	u := &user{T: t, dir: t.TempDir(), bin: t.TempDir()}
	u.env = append(os.Environ(), "PATH="+u.bin+string(os.PathListSeparator)+os.Getenv("PATH"), "GOBIN="+u.bin,
		"GOPROXY=off", "GOSUMDB=off", "GOWORK=off", "GOFLAGS=-trimpath=false", "CHECKOUT="+checkout(t))
	return u
}

func (u *user) try(line string) (string, error) {
	command := exec.CommandContext(u.Context(), testtool.Need(u, "sh"), "-c", line)
	command.Dir = u.dir
	command.Env = u.env
	output, err := command.CombinedOutput()
	return string(output), err
}

// run runs a line of shell, whose output must hold the texts in that order, whatever the spacing.
func (u *user) run(line string, succeeds bool, texts ...string) {
	u.Helper()
	output, err := u.try(line)
	if (err == nil) != succeeds {
		u.Fatalf("%s: %v\n%.3000s", line, err, output)
	}
	rest := strings.Join(strings.Fields(output), " ")
	for _, text := range texts {
		var found bool
		_, rest, found = strings.Cut(rest, strings.Join(strings.Fields(text), " "))
		if !found {
			u.Fatalf("%s does not print %q in:\n%.3000s", line, text, output)
		}
	}
}

func (u *user) append(name, text string) {
	path := filepath.Join(u.dir, name)
	old, _ := os.ReadFile(path) // a missing file starts empty
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		u.Fatal(err)
	}
	if err := os.WriteFile(path, append(old, text...), 0o666); err != nil {
		u.Fatal(err)
	}
}

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w+) ?(\\S*)\n(.*?)^```$")

// TestTutorial runs each console block, and adds each other block to the file that it names.
func TestTutorial(t *testing.T) {
	testtool.Need(t, "z3")
	testtool.Need(t, "llvm-mc-22")
	page, err := os.ReadFile(testtool.Path(t, "docs/tutorial.md"))
	if err != nil {
		t.Fatal(err)
	}
	u := newUser(t)
	u.run(`cd "$CHECKOUT" && go install ./cmd/tdgen`, true)
	for _, block := range fencedBlock.FindAllStringSubmatch(string(page), -1) {
		language, argument, text := block[1], block[2], block[3]
		if language != "console" {
			u.append(argument, text)
			continue
		}
		for _, step := range strings.Split("\n"+text, "\n$ ")[1:] {
			lines := slices.Collect(strings.Lines(step))
			if dir, ok := strings.CutPrefix(lines[0], "cd "); ok {
				u.dir = filepath.Join(u.dir, strings.TrimSpace(dir))
			} else {
				u.run(lines[0], argument != "fails", lines[1:]...)
			}
		}
	}
	if info, err := os.Stat(filepath.Join(u.dir, "cover.html")); err != nil || info.Size() == 0 {
		t.Fatalf("the steps leave no report: %v", err)
	}
	t.Run("stale code", func(t *testing.T) {
		u.T = t
		u.buildStaleCode()
	})
}

// buildStaleCode gives the package the stamp of another generator, and then the mark of those that had no stamps.
func (u *user) buildStaleCode() {
	u.run(`sed 's/stamp:"[0-9a-f]*"/stamp:"0"/' backend/0_stamp.go >other && mv other backend/0_stamp.go`, true)
	u.run("go build", false, "run go generate")
	u.run("go generate && go build", true)

	u.run("rm backend/0_stamp.go", true)
	u.append("backend/backend.go", "const _ = match.UpgradeTdgenForGeneratedCodeVersion1\n")
	u.run("go build", false, "run go generate")
	u.run("go generate && go build", true)
}

func TestNewRefuses(t *testing.T) {
	u := newUser(t)
	u.run(`cd "$CHECKOUT" && go install ./cmd/tdgen`, true)
	u.append("taken/notes", "mine")
	u.run("tdgen new taken", false, "exists already")
	u.run("tdgen new Toy-1", false, "must be a letter")
	u.run("tdgen new Tiny && grep tiny-unknown-elf Tiny/Tiny.td", true)
	u.run("tdgen new", false, "expected one name")
	u.run("tdgen new -module 'a b' toy", false, "no path for a module")
	u.run("tdgen new -checkout taken toy", false, "is not a checkout")
	u.run("test ! -e toy && cat taken/*", true, "mine")
	u.run("tdgen -version", true, "tdgen: "+cmdline.Module)
}
