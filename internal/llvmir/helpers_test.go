package llvmir

import (
	"bytes"
	"fmt"

	"github.com/tdgen/tdgen/internal/dag"
)

// describe gives an error as LINE:COLUMN: MESSAGE.
func describe(src []byte, err error) string {
	before := src[:err.(*dag.Error).Pos-1]
	return fmt.Sprintf("%d:%d: %v", 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n'), err)
}
