package ir

import (
	"math"
	"slices"

	"github.com/tdgen/tdgen/internal/core/dag"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// Function is a function of a module, and builds it if the module defines it.
//
// Blocks are filled one at a time. Each ends with Jump, Branch or Return, and then Start begins another.
type Function struct {
	module    *Module
	symbol    module.SymbolID
	signature Signature
	err       error

	steps     []step
	operands  []int32 // indices into steps
	calls     []module.Signature
	variables []prim.Type
	blocks    []bool // whether each has been started
	filling   bool   // the block that was started last has not ended
}

// Value is the result of an operation. It can be used wherever that is sure to have run.
type Value struct {
	function *Function
	step     int32
}

// Block is a place that control can go to.
type Block struct {
	function *Function
	index    int32
}

// Variable holds one value after another, and starts as zero. It lives in a register where it can.
type Variable struct {
	function *Function
	index    int32
}

// step is one call of a method, which replay turns into nodes.
type step struct {
	code         op.Code
	typ          prim.Type
	first, count int32 // in operands
	aux          [2]int64
}

// The steps that are no operations of the graph.
const (
	startStep op.Code = math.MaxUint16 - iota
	getStep
	setStep
	floatStep
)

const maxLocalBytes = 1 << 30

var operations = op.Table(nil)

// Type returns the value's type, which is prim.Void for a call without a result and after a mistake.
func (v Value) Type() prim.Type {
	if v.function == nil {
		return prim.Void
	}
	return v.function.steps[v.step].typ
}

// require keeps the first mistake, and reports whether there has been none.
func (f *Function) require(holds bool, format string, args ...any) bool {
	if f == nil || f.module == nil {
		return false
	}
	if !holds && f.err == nil {
		f.err = caller().errorf(format, args...)
	}
	return f.err == nil
}

func (f *Function) sound() bool { return f.require(true, "") }

func (f *Function) takesType(t prim.Type) bool {
	isInt := t.Width() >= 1 && t.Width() <= maxIntWidth && t == prim.Int(t.Width())
	return f.require(isInt || t == prim.F32 || t == prim.F64, "a type must be an integer of 1 to %d bits, f32 or f64", maxIntWidth)
}

func (f *Function) takesSignature(s Signature) bool {
	for _, t := range s.Params {
		if !f.takesType(t) {
			return false
		}
	}
	return s.Result == prim.Void || f.takesType(s.Result)
}

// takes reports whether v is a value of this function.
func (f *Function) takes(v Value) bool {
	return f.require(v.function == f && v.Type() != prim.Void, "an operand is no value of this function")
}

func (f *Function) takesAs(v Value, want prim.Type, what string) bool {
	return f.takes(v) && (v.Type() == want || f.require(false, "%s has the type %s, but must have %s", what, v.Type(), want))
}

func (f *Function) takesAddress(v Value) bool {
	return f.sound() && f.takesAs(v, f.module.Pointer(), "the address")
}

func (f *Function) takesBlock(b Block) bool {
	return f.require(b.function == f, "the block is not one of this function's")
}

func (f *Function) takesVariable(v Variable) bool {
	return f.require(v.function == f, "the variable is not one of this function's")
}

// add records a step whose operands have been checked.
func (f *Function) add(s step, operands ...Value) Value {
	if !f.sound() || !f.require(len(f.blocks) > 0, "a function that is only declared cannot be built") ||
		!f.require(f.filling, "the block has ended; Start another") {
		return Value{}
	}
	s.first = int32(len(f.operands))
	s.count = int32(len(operands))
	for _, v := range operands {
		f.operands = append(f.operands, v.step)
	}
	f.steps = append(f.steps, s)
	return Value{f, int32(len(f.steps) - 1)}
}

// open starts the first block, whose first steps are the parameters.
func (f *Function) open() {
	f.blocks = []bool{true}
	f.filling = true
	for i, t := range f.signature.Params {
		f.add(step{code: op.Param, typ: t, aux: [2]int64{int64(i)}})
	}
}

// Param returns parameter i, counted from zero.
func (f *Function) Param(i int) Value {
	if !f.sound() || !f.require(i >= 0 && i < len(f.signature.Params) && len(f.blocks) > 0, "there is no parameter %d", i) {
		return Value{}
	}
	return Value{f, int32(i)}
}

// Int returns an integer constant: n, truncated or sign-extended to t.
func (f *Function) Int(t prim.Type, n int64) Value {
	if !f.takesType(t) || !f.require(t.IsInt(), "Int needs an integer type") {
		return Value{}
	}
	return f.add(step{code: op.Const, typ: t, aux: [2]int64{n}})
}

// Float returns a float constant: x, rounded to t.
func (f *Function) Float(t prim.Type, x float64) Value {
	if !f.require(t == prim.F32 || t == prim.F64, "Float needs a float type") {
		return Value{}
	}
	bits := math.Float64bits(x)
	if t == prim.F32 {
		bits = uint64(math.Float32bits(float32(x)))
	}
	return f.add(step{code: floatStep, typ: t, aux: [2]int64{int64(bits)}})
}

// Op returns the result, of type t, of an operation that only computes: arithmetic, a comparison,
// a conversion or op.Select. The prelude's IntegerOps.td and FloatOps.td say what each means.
func (f *Function) Op(code op.Code, t prim.Type, operands ...Value) Value {
	if !f.takesType(t) || !f.require(code != op.Invalid && int(code) < len(operations), "there is no such operation") {
		return Value{}
	}
	info := &operations[code]
	types := make([]prim.Type, 0, 3)
	for _, v := range operands {
		if !f.takes(v) {
			return Value{}
		}
		types = append(types, v.Type())
	}
	if info.Is(dag.Impure|op.Floating) || info.Static != 0 || info.Prim == prim.None && info.Meaning == nil {
		f.require(false, "Op cannot build %s", info.Name)
	} else if !info.WellTyped(t, types) {
		f.require(false, "%s cannot make %s of %v", info.Name, t, slices.Clone(types))
	}
	return f.add(step{code: code, typ: t}, operands...)
}

// Address returns the address of a function or of data that the module has already.
func (f *Function) Address(name string) Value {
	if !f.sound() {
		return Value{}
	}
	id := f.module.lookUp(name)
	f.require(id != 0, "the module has nothing called %q", name)
	return f.address(id)
}

func (f *Function) address(id module.SymbolID) Value {
	return f.add(step{code: op.Symbol, typ: f.module.Pointer(), aux: [2]int64{int64(id)}})
}

// Local returns the address of new room in the function's frame, which is aligned for Load and Store.
func (f *Function) Local(bytes int) Value {
	if !f.require(bytes >= 0 && bytes <= maxLocalBytes, "a local has between 0 and %d bytes", maxLocalBytes) {
		return Value{}
	}
	return f.add(step{code: op.Slot, typ: f.module.Pointer(), aux: [2]int64{int64(bytes)}})
}

// Load reads a t. The address must be a multiple of its size, or else of a pointer's if that is less.
func (f *Function) Load(t prim.Type, address Value) Value {
	if !f.takesType(t) || !f.takesAddress(address) {
		return Value{}
	}
	return f.add(step{code: op.Load, typ: t}, address)
}

// Store writes a value to an address that is aligned as for Load.
func (f *Function) Store(v, address Value) {
	if f.takes(v) && f.takesAddress(address) {
		f.add(step{code: op.Store}, v, address)
	}
}

// Call calls a function of the same module, and returns its result if it has one.
func (f *Function) Call(callee *Function, arguments ...Value) Value {
	if !f.sound() || !f.require(callee != nil && callee.module == f.module, "the callee is not a function of this module") {
		return Value{}
	}
	return f.CallAt(f.address(callee.symbol), callee.signature, arguments...)
}

// CallAt calls the function at an address.
func (f *Function) CallAt(address Value, s Signature, arguments ...Value) Value {
	countFits := len(arguments) == len(s.Params) || s.Variadic && len(arguments) > len(s.Params)
	if !f.takesAddress(address) || !f.takesSignature(s) || !f.require(countFits,
		"the call has %d arguments for %d parameters", len(arguments), len(s.Params)) {
		return Value{}
	}
	types := make([]prim.Type, len(arguments))
	for i, v := range arguments {
		if !f.takes(v) || i < len(s.Params) && !f.takesAs(v, s.Params[i], "an argument") {
			return Value{}
		}
		types[i] = v.Type()
	}
	f.calls = append(f.calls, s.lowered(types))
	return f.add(step{code: op.Call, typ: s.Result, aux: [2]int64{int64(len(f.calls) - 1)}}, append([]Value{address}, arguments...)...)
}

// NewVariable returns a variable for values of type t.
func (f *Function) NewVariable(t prim.Type) Variable {
	if !f.takesType(t) {
		return Variable{}
	}
	f.variables = append(f.variables, t)
	return Variable{f, int32(len(f.variables) - 1)}
}

// Get returns what a variable holds at this point.
func (f *Function) Get(v Variable) Value {
	if !f.takesVariable(v) {
		return Value{}
	}
	return f.add(step{code: getStep, typ: f.variables[v.index], aux: [2]int64{int64(v.index)}})
}

// Set makes a variable hold a value from this point on.
func (f *Function) Set(v Variable, to Value) {
	if f.takesVariable(v) && f.takesAs(to, f.variables[v.index], "the value") {
		f.add(step{code: setStep, aux: [2]int64{int64(v.index)}}, to)
	}
}

// NewBlock returns a block that can be gone to at once, and is filled after Start.
func (f *Function) NewBlock() Block {
	if !f.sound() || !f.require(len(f.blocks) > 0, "a function that is only declared cannot be built") {
		return Block{}
	}
	f.blocks = append(f.blocks, false)
	return Block{f, int32(len(f.blocks) - 1)}
}

// Start makes b the block that is being filled. The one before must have ended.
func (f *Function) Start(b Block) {
	if f.takesBlock(b) && f.require(!f.filling, "the block before has not ended") && f.require(!f.blocks[b.index], "the block was started before") {
		f.blocks[b.index] = true
		f.filling = true
		f.add(step{code: startStep, aux: [2]int64{int64(b.index)}})
	}
}

func (f *Function) end(s step, operands ...Value) {
	f.add(s, operands...)
	f.filling = false
}

// Jump ends the block by going to another.
func (f *Function) Jump(to Block) {
	if f.takesBlock(to) {
		f.end(step{code: op.Br, aux: [2]int64{int64(to.index)}})
	}
}

// Branch ends the block by going to yes if an i1 is true, and otherwise to no.
func (f *Function) Branch(condition Value, yes, no Block) {
	switch {
	case !f.takesAs(condition, prim.I1, "the condition") || !f.takesBlock(yes) || !f.takesBlock(no):
	case yes == no:
		f.Jump(yes)
	default:
		f.end(step{code: op.Brcond, aux: [2]int64{int64(yes.index), int64(no.index)}}, condition)
	}
}

// Return ends the block by leaving the function, with its result if it has one.
func (f *Function) Return(result ...Value) {
	if !f.sound() {
		return
	}
	want := f.signature.Result
	if want == prim.Void && f.require(len(result) == 0, "the function has no result") ||
		f.require(len(result) == 1, "the function has one result") && f.takesAs(result[0], want, "the result") {
		f.end(step{code: op.Ret}, result...)
	}
}
