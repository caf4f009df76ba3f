package driver

import (
	"bytes"
	"debug/elf"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/compile"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/runtime/match"
)

// fileTypeNames is indexed by FileType.
var fileTypeNames = []string{Assembly: "asm", Object: "obj", Null: "null"}

// generalFlags are those that make sense without compiling. Builds pass the last ones to all their tools alike.
var generalFlags = []string{"mtriple", "mcpu", "mattr", "target-abi", "filetype", "assemble", "disassemble", "o", "stack-dump",
	"cpu-profile", "relocation-model", "O0", "O1", "O2", "O3", "O", "march", "code-model", "function-sections", "data-sections"}

// chooseOutput settles what is made of the input, and where that goes. For nothing, it leaves the output empty.
func (inv *invocation) chooseOutput(c *cmdline.Command, fileType string) (err error) {
	index := slices.Index(fileTypeNames, fileType)
	if index < 0 {
		return errors.New(compile.Unknown("file type", fileType, fileTypeNames))
	}
	inv.FileType = FileType(index)
	inv.assemble = inv.assemble || strings.HasSuffix(inv.input, ".s") && !inv.disassemble && inv.FileType != Assembly
	c.Visit(func(f *flag.Flag) {
		if (inv.assemble || inv.disassemble) && !slices.Contains(generalFlags, f.Name) {
			err = fmt.Errorf("-%s is only for compiling IR", f.Name)
		}
	})
	switch {
	case err != nil:
		return err
	case inv.disassemble && (inv.assemble || inv.FileType != Assembly):
		return errors.New("-disassemble takes no -assemble or -filetype")
	case inv.assemble && inv.FileType == Assembly:
		return errors.New("-assemble needs -filetype=obj or null")
	case inv.FileType != Assembly && (inv.StopAfter != "" || inv.Annotate):
		return fmt.Errorf("-stop-after, -emit-llvm and -annotate give text, so they take no -filetype=%s", fileType)
	case inv.FileType == Null:
		inv.output = ""
	case inv.output != "":
	case inv.input == "-" || inv.StopAfter != "" || inv.disassemble:
		inv.output = "-"
	case inv.assemble:
		inv.output = strings.TrimSuffix(inv.input, ".s") + ".o"
	case inv.FileType == Object:
		inv.output = strings.TrimSuffix(inv.input, ".ll") + ".o"
	default:
		inv.output = strings.TrimSuffix(inv.input, ".ll") + ".s"
	}
	return nil
}

// run returns the output in parts.
func (inv invocation) run(backends []*match.Backend) ([][]byte, error) {
	switch {
	case inv.disassemble:
		text, err := inv.Disassemble(backends...)
		return [][]byte{text}, err
	case bytes.HasPrefix(inv.Source, []byte(elf.ELFMAG)):
		return nil, fmt.Errorf("%s is an ELF file; -disassemble lists it", inv.Name)
	case inv.assemble:
		return inv.Assemble(backends...)
	}
	parts, err := inv.watching.run(inv.Job, backends)
	if err != nil && strings.HasSuffix(inv.input, ".s") {
		err = fmt.Errorf("%w\n%s was read as IR; -filetype=obj assembles it", err, inv.Name)
	}
	return parts, err
}
