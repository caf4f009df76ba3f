package driver

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/test/testtool"
)

func TestTheManualShowsWhatEachStageGives(t *testing.T) {
	page, err := os.ReadFile(testtool.Path(t, "docs/stages.md"))
	if err != nil {
		t.Fatal(err)
	}
	listing := regexp.MustCompile("(?s)```\\w*\n(.*)\n```")
	sections := strings.Split(string(page), "\n## ")
	source := listing.FindStringSubmatch(sections[0])[1]
	var stages []string
	for _, section := range sections[1:] {
		stage, text, _ := strings.Cut(section, "\n")
		stages = append(stages, stage)
		shown := listing.FindStringSubmatch(text)
		if shown == nil {
			continue
		}
		_, got, _ := invoke(source, "-stop-after", stage, "-")
		if diff := cmp.Diff(shown[1], strings.Trim(got, "\n")); diff != "" {
			t.Errorf("after %s (-page +got):\n%s", stage, diff)
		}
	}
	if diff := cmp.Diff(compile.StageNames(), stages); diff != "" {
		t.Errorf("the stages (-pipeline +page):\n%s", diff)
	}
}
