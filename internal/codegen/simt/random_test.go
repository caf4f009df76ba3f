package simt_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var (
	firstSeed = flag.Uint64("first", 0, "the seed of the first generated kernel")
	kernels   = flag.Uint64("kernels", 40, "how many kernels to generate")
	keepIn    = flag.String("keep", "", "write generated kernels that fail to this `folder`")
)

func TestGeneratedKernels(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*kernels; seed++ {
		source, r := generate(seed)
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) { check(t, source, r) }) && *keepIn != "" {
			if err := os.WriteFile(filepath.Join(*keepIn, fmt.Sprintf("%d.ll", seed)), []byte(source), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// tangle returns the body of a kernel whose blocks branch anywhere, until a thread has taken 20 steps.
func tangle(random *rand.Rand) string {
	count := 2 + random.IntN(9)
	bodies := make([]string, count+1)
	phis := make([][3][]string, count+1)
	edge := func(from string, to int, values ...string) string {
		for i, value := range values {
			phis[to][i] = append(phis[to][i], fmt.Sprintf("[%s, %%%s]", value, from))
		}
		return fmt.Sprintf("label %%b%d", to)
	}
	branch := func(from, condition string, values ...string) string {
		to := random.Perm(count)
		return fmt.Sprintf("br i1 %s, %s, %s\n", condition, edge(from, to[0], values...), edge(from, to[1], values...))
	}
	text := "%odd = trunc i32 %lane to i1\n%many = icmp ugt i32 %n, 2\n" + branch("entry", []string{"%odd", "%many"}[random.IntN(2)], "%lane", "0", "%many")
	for b := range count {
		own := func(s string) string { return strings.ReplaceAll(s, "#", fmt.Sprint(b)) }
		values := []string{own("%sum#"), own("%next#"), own([]string{"%flag#", "%differs#", "%agrees#"}[random.IntN(3)])}
		bodies[b] = own(`%mixed# = mul i32 %x#, 1#3
%sum# = add i32 %mixed#, %steps#
%next# = add i32 %steps#, 1
%bit# = and i32 %sum#, 12
%differs# = icmp eq i32 %bit#, 0
%agrees# = trunc i32 %next# to i1
%tired# = icmp ugt i32 %next#, 20
br i1 %tired#, ` + edge(own("b#"), count, values...) + ", label %c#\nc#:\n")
		bodies[b] += branch(own("c#"), values[2], values...)
	}
	for b, body := range bodies {
		if len(phis[b][0]) == 0 { // it cannot be reached
			edge(fmt.Sprint("dead", b), b, "0", "0", "false")
			text += fmt.Sprintf("dead%d:\nbr label %%b%[1]d\n", b)
		}
		text += fmt.Sprintf("b%d:\n%%x%[1]d = phi i32 %[2]s\n%%steps%[1]d = phi i32 %[3]s\n%%flag%[1]d = phi i1 %[4]s\n%[5]s",
			b, strings.Join(phis[b][0], ", "), strings.Join(phis[b][1], ", "), strings.Join(phis[b][2], ", "), body)
	}
	return text + fmt.Sprintf("%%result = select i1 %%flag%d, i32 %%x%[1]d, i32 %%steps%[1]d\nstore i32 %%result, ptr addrspace(1) %%own", count)
}

func TestLoopsWithSeveralEntries(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*kernels; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { check(t, kernel(tangle(rand.New(rand.NewPCG(seed, 6)))), launchOf(24)) })
	}
}
