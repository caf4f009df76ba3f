package check

// The strings of an AssemblyIntrinsic are read as the compiler will read them at a call.

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tdgen/tdgen/internal/support/encode"
	"github.com/tdgen/tdgen/internal/support/inlineasm"
	"github.com/tdgen/tdgen/runtime/target"
	"github.com/tdgen/tdgen/tdlang"
)

// A statement is the inline assembly of an intrinsic.
type statement struct {
	*target.Description
	operands []inlineasm.Operand
	template []inlineasm.Piece
}

func (c *checker) assemblyIntrinsics() {
	var parser *encode.Parser
	if len(c.Tables.Encodings.Forms) > 0 && len(c.records.DerivedFrom("PartlyEncoded")) == 0 {
		parser = encode.NewParser(&c.Tables)
	}
	for i, record := range c.records.DerivedFrom("AssemblyIntrinsic") {
		row := &c.Tables.InlineAssembly.Intrinsics[i]
		s, err := readStatement(&c.Tables, row)
		if err == nil && parser != nil {
			err = s.assemble(parser, ^row.When.Lacks)
		}
		if err != nil {
			c.report(tdlang.Error, "assembly", record, fmt.Sprintf("%s: %v", row.Name, err))
		}
	}
}

func readStatement(d *target.Description, row *target.AssemblyIntrinsic) (*statement, error) {
	tables := &d.InlineAssembly
	if len(tables.Constraints) == 0 {
		return nil, errors.New("a target without an AsmConstraint has no inline assembly")
	}
	list, err := inlineasm.ParseConstraints(row.Constraints)
	if err != nil {
		return nil, err
	}
	if list.Labels > 0 {
		return nil, errors.New("an intrinsic cannot have labels")
	}
	for _, name := range list.Clobbers {
		if _, known := tables.Named(name); !known {
			return nil, fmt.Errorf("the clobber '%s' names no register, and no AsmIgnoredClobbers has it", name)
		}
	}
	s := &statement{Description: d, operands: list.Operands}
	for i := range s.operands {
		if err := s.checkCodes(i); err != nil {
			return nil, err
		}
	}
	if s.template, err = inlineasm.ParseTemplate(row.Template, len(s.operands), &d.Syntax, false); err != nil {
		return nil, err
	}
	for _, piece := range s.template {
		hasLetter := func(m target.Modifier) bool { return slices.Contains(m.Letters, piece.Modifier) }
		if piece.Modifier != "" && !slices.ContainsFunc(tables.Modifiers, hasLetter) {
			return nil, fmt.Errorf("no AsmModifier has the letter '%s'", piece.Modifier)
		}
	}
	return s, nil
}

func (s *statement) checkCodes(operand int) error {
	o := &s.operands[operand]
	for _, code := range slices.Concat(o.Alternatives...) {
		output, err := strconv.Atoi(code)
		switch isTie := err == nil; {
		case isTie && (o.IsOutput || output >= operand || !s.operands[output].IsOutput):
			return fmt.Errorf("the constraint '%s' names no output that it can be tied to", o.Constraint)
		case !isTie && len(s.allowedBy(code)) == 0:
			return fmt.Errorf("the code '%s' names no register, and no AsmConstraint has it", code)
		}
	}
	return nil
}

// allowedBy returns what an operand with a code may be.
func (s *statement) allowedBy(code string) (allowed []target.Constraint) {
	if output, err := strconv.Atoi(code); err == nil {
		return s.allowedFor(output)
	}
	var named target.RegisterName
	if strings.HasPrefix(code, "{") {
		code = code[1 : len(code)-1]
		named, _ = s.InlineAssembly.Named(code)
	}
	for _, c := range s.InlineAssembly.Constraints {
		isGeneral := c.Kind == target.InRegister && len(c.Members) == 0
		if named.Reg != 0 && !named.OnlyClobbers && isGeneral {
			c.Members = []target.Reg{named.Reg}
			allowed = append(allowed, c)
		} else if named.Reg == 0 && slices.Contains(c.Codes, code) {
			allowed = append(allowed, c)
		}
	}
	return allowed
}

func (s *statement) allowedFor(operand int) (allowed []target.Constraint) {
	for _, code := range slices.Concat(s.operands[operand].Alternatives...) {
		allowed = append(allowed, s.allowedBy(code)...)
	}
	return allowed
}
