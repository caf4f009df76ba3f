package llvmir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/prim"
)

func (w *modulePrinter) assembly() {
	for _, line := range w.module.Assembly {
		l := w.unit.lexerAt(int(line.Pos - 1))
		l.next()
		l.next()
		w.printf("module asm %s\n", l.spelling())
	}
}

// assemblyOperands returns the indices of the operands that are results, and of those that have arguments.
func assemblyOperands(a *module.Assembly) (results, arguments []int) {
	for i, o := range a.Operands {
		if o.IsOutput && !o.Indirect {
			results = append(results, i)
		} else {
			arguments = append(arguments, i)
		}
	}
	return results, arguments
}

func assemblyType(a *module.Assembly) string {
	results, _ := assemblyOperands(a)
	params := make([]module.Param, len(results))
	for k, i := range results {
		params[k].Type = a.Operands[i].Type
	}
	return resultType(params)
}

func (w *printer) statementOf(v dag.Value) *module.Assembly { return &w.g.Assemblies[w.g.Nodes[v].Aux] }

// assemblyArgument is requiredType for inline assembly.
func (w *printer) assemblyArgument(v dag.Value, i int) irType {
	a := w.statementOf(v)
	if _, arguments := assemblyOperands(a); a.Operands[arguments[i]].Indirect {
		return pointerType(w.g.Module.Pointer, 0)
	}
	return voidType
}

func (w *printer) assembly(v dag.Value, x []term) string {
	a := w.statementOf(v)
	if a.Jumps || a.Callee == "" {
		a.Failf("printing this as IR is not supported")
	}
	results, arguments := assemblyOperands(a)
	var args []string
	for k, arg := range x {
		switch o := &a.Operands[arguments[k]]; {
		case !o.Indirect:
			args = append(args, arg.String())
		case o.Type == prim.Void:
			args = append(args, "ptr elementtype([0 x i8]) "+arg.text)
		default:
			args = append(args, fmt.Sprintf("ptr elementtype(%s) %s", irType(o.Type), arg.text))
		}
	}
	text := fmt.Sprintf("call %s %s(%s)", assemblyType(a), a.Callee, strings.Join(args, ", "))
	if len(results) > 0 {
		text = w.name(v, voidType) + " = " + text
	}
	return text
}

func (w *printer) assemblyResult(v dag.Value) string {
	node := w.g.Arg(v, 0)
	a, whole := w.statementOf(node), w.name(node, voidType)
	results, _ := assemblyOperands(a)
	if len(results) == 1 {
		return fmt.Sprintf("bitcast %s %s to %[1]s", assemblyType(a), whole)
	}
	return fmt.Sprintf("extractvalue %s %s, %d", assemblyType(a), whole, slices.Index(results, int(w.g.Nodes[v].Aux)))
}
