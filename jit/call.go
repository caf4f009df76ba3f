package jit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/jit/internal/host"
	"github.com/tdgen/tdgen/runtime/op"
	"github.com/tdgen/tdgen/runtime/prim"
)

// Func is a function of a Code. Several goroutines may call it at once.
type Func struct {
	code    *Code
	address uintptr
	params  []place
	results []place
	// refusal says why Go cannot call it, or is nil.
	refusal error
	isLeaf  bool
	// direct is one more than the number of parameters if those are the first registers for integers, as they
	// are given, and the result needs no more than a shift. Otherwise it is zero.
	direct int
	spare  uint8 // the bits above the result's, which copy its sign

	name      string
	signature *module.Signature
}

var errNoFunc = errors.New("there is no function to call; get one from Code.Func")

func newFunc(name string, s symbol) *Func {
	f := &Func{code: s.home, address: s.address, name: name, signature: s.signature}
	var err error
	if f.params, f.results, err = placeSignature(s.signature); err != nil {
		f.refusal = fmt.Errorf("%s cannot be called from Go: %w", name, err)
		return f
	}
	isAsGiven := func(p module.Param) bool { return p.Type == prim.I64 || p.Type.IsInt() && p.Extension == op.AnyBits }
	params, results := s.signature.Params, s.signature.Results
	if len(params) > host.IntArguments || len(results) > 1 || slices.ContainsFunc(params, func(p module.Param) bool { return !isAsGiven(p) }) {
		return f
	}
	if len(results) == 1 && results[0].Type.IsInt() && results[0].Type != prim.I1 {
		f.direct = len(params) + 1
		f.spare = uint8(64 - results[0].Type.Width())
	}
	return f
}

// Leaf returns the same function with a cheaper call, which does not tell Go's scheduler. The collector and the
// goroutines of this thread then wait for it, so use it only for what returns within microseconds.
// All else holds as for any call.
func (f *Func) Leaf() *Func {
	if f == nil || f.code == nil {
		return f
	}
	host.PrepareBarrier()
	f.code.hasLeaves.Store(true)
	leaf := *f
	leaf.isLeaf = true
	return &leaf
}

// Call calls a function whose parameters, and result if it has one, are scalars of at most 64 bits.
// Arguments are truncated to their types. An integer result is sign-extended, except that an i1 is 0 or 1.
// A float goes in and out as its bits. For pointers to Go's memory, and for several results, see Bind1.
func (f *Func) Call(arguments ...int64) (int64, error) {
	if f == nil || len(arguments)+1 != f.direct {
		return f.CallContext(context.Background(), arguments...)
	}
	// This is the usual path of CallContext, with no call that it can do without.
	s := takeOwn(host.Pin(), f.code.id)
	host.Unpin()
	if s == nil {
		return f.CallContext(context.Background(), arguments...)
	}
	frame := s.frame
	for i, a := range arguments {
		frame.Words[host.FirstInt+i] = uint64(a)
	}
	if f.isLeaf {
		frame.EnterLeafWithInts(f.address, &f.code.closed)
	} else {
		frame.Enter(f.address, &f.code.closed)
	}
	if frame.Exit != host.Returned {
		if err := f.attend(context.Background(), s); err != nil {
			return 0, err
		}
		s.kept = nil
	}
	result := int64(frame.Words[host.FirstInt]) << (f.spare & 63) >> (f.spare & 63)
	s.free()
	return result, nil
}

// CallContext is Call, but stops the code wherever it is once the context is done, and returns the context's error.
// A Go function that the code has called is left to return first.
func (f *Func) CallContext(ctx context.Context, arguments ...int64) (int64, error) {
	if !f.takes(arguments) {
		return 0, f.refuse(arguments)
	}
	s, err := takeStack(ctx, f.code.id)
	if err != nil {
		return 0, err
	}
	f.pass(s.frame, arguments)
	if err := f.run(ctx, s); err != nil {
		return 0, err
	}
	result := f.result(s.frame)
	s.end()
	return result, nil
}

func (f *Func) takes(arguments []int64) bool {
	return f != nil && f.code != nil && f.refusal == nil && len(arguments) == len(f.params) && len(f.results) <= 1
}

func (f *Func) refuse(arguments []int64) error {
	switch {
	case f == nil || f.code == nil:
		return errNoFunc
	case f.refusal != nil:
		return f.refusal
	case len(f.results) > 1:
		return fmt.Errorf("%s has %d results; bind it to a Go function that returns a struct", f.name, len(f.results))
	}
	return fmt.Errorf("%s has %d parameters, but is given %d", f.name, len(f.params), len(arguments))
}

func (f *Func) pass(frame *host.Frame, arguments []int64) {
	for i := range f.params {
		f.params[i].put(frame, uint64(arguments[i]))
	}
}

func (f *Func) result(frame *host.Frame) int64 {
	if len(f.results) == 0 {
		return 0
	}
	return int64(f.results[0].get(frame))
}

// run calls the function with the arguments that are in the stack's frame. If it returns nil, the results
// are there, and the caller ends the call. Otherwise, and in a panic, the call has been ended.
func (f *Func) run(ctx context.Context, s *stack) error {
	switch {
	case ctx.Done() != nil:
		if err := ctx.Err(); err != nil {
			s.end()
			return err
		}
		s.startWatch(ctx)
		s.frame.Interruptibly(f.address, &f.code.closed)
	case f.isLeaf:
		s.frame.EnterLeaf(f.address, &f.code.closed)
	default:
		s.frame.Enter(f.address, &f.code.closed)
	}
	if s.frame.Exit == host.Returned {
		return nil
	}
	return f.attend(ctx, s)
}

// attend is the rest of run, for code that has stopped without returning.
func (f *Func) attend(ctx context.Context, s *stack) error {
	hasReturned := false
	defer func() {
		if !hasReturned {
			s.goroutine.Store(0)
			s.end()
		}
	}()
	frame := s.frame
	for frame.Exit == host.Called {
		if err := (*callback)(host.Pointer(frame.Callee)).serve(ctx, s); err != nil {
			return err
		}
		if s.watch == nil {
			frame.Resume()
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		frame.Interruptibly(0, nil)
	}
	switch frame.Exit {
	case host.Returned:
		hasReturned = true
		return nil
	case host.Closed:
		return ErrClosed
	}
	switch cause, _ := frame.Cause(); cause {
	case host.Interrupted:
		return ctx.Err()
	case host.Overflow:
		defer frame.Trim()
	}
	return f.explain(frame)
}

// end frees the stack of a call that may have been watched, or have called Go.
func (s *stack) end() {
	if s.watch != nil {
		s.stopWatch()
	}
	if s.kept != nil {
		s.kept = nil
	}
	s.free()
}

// watch interrupts a call once its context is done.
type watch struct {
	stop            func() bool
	ended, finished chan struct{}
}

func (s *stack) startWatch(ctx context.Context) {
	w := &watch{ended: make(chan struct{}), finished: make(chan struct{})}
	frame := s.frame
	w.stop = context.AfterFunc(ctx, func() {
		defer close(w.finished)
		for {
			frame.Interrupt()
			select {
			case <-w.ended:
				frame.EndInterrupt()
				return
			case <-time.After(longestPause):
			}
		}
	})
	s.watch = w
}

func (s *stack) stopWatch() {
	if w := s.watch; !w.stop() {
		close(w.ended)
		<-w.finished
	}
	s.watch = nil
}
