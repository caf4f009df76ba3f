package usertest

import (
	"encoding/json"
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
	root := testtool.Path(t, ".")
	return root
}

func goEnv(t *testing.T, name string) string {
	return strings.TrimSpace(testtool.Run(t, testtool.Need(t, "go"), "env", name))
}

func newUser(t *testing.T) *user {
	u := &user{T: t, dir: t.TempDir(), bin: t.TempDir()}
	u.env = append(os.Environ(), "PATH="+u.bin+string(os.PathListSeparator)+os.Getenv("PATH"), "GOBIN="+u.bin,
		"GOPROXY=off", "GOSUMDB=off", "GOWORK=off", "GOFLAGS=", "CHECKOUT="+checkout(t))
	return u
}

func (u *user) try(line string) (string, error) {
	command := exec.CommandContext(u.Context(), testtool.Need(u, "sh"), "-c", line)
	command.Dir, command.Env = u.dir, u.env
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
	rest, found := strings.Join(strings.Fields(output), " "), false
	for _, text := range texts {
		if _, rest, found = strings.Cut(rest, strings.Join(strings.Fields(text), " ")); !found {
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
	t.Run("older runtime", func(t *testing.T) { u.T = t; u.buildWithOlderRuntime() })
}

// buildWithOlderRuntime hides the name by which the runtime admits this generator's code.
func (u *user) buildWithOlderRuntime() {
	const name = "UpgradeTdgenForGeneratedCodeVersion"
	path := filepath.Join(checkout(u.T), "runtime", "match", "match.go")
	text, err := os.ReadFile(path)
	if err != nil {
		u.Fatal(err)
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {path: filepath.Join(u.dir, "older.txt")}})
	if err != nil {
		u.Fatal(err)
	}
	u.append("older.txt", strings.ReplaceAll(string(text), name, "Older"))
	u.append("overlay.json", string(overlay))
	u.run("go build -overlay overlay.json ./backend", false, "undefined: match."+name)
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
