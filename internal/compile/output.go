package compile

import (
	"bytes"
	"slices"

	"github.com/tdgen/tdgen/driver/compilation"
	"github.com/tdgen/tdgen/internal/core/module"
	"github.com/tdgen/tdgen/internal/mc/asm"
	"github.com/tdgen/tdgen/internal/mc/dwarf"
	"github.com/tdgen/tdgen/internal/mc/elffile"
	"github.com/tdgen/tdgen/internal/mc/emit"
	"github.com/tdgen/tdgen/internal/mc/object"
	"github.com/tdgen/tdgen/internal/mc/printer"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/runtime/target"
)

// sink reads one part of the stream after another, for the type of file that the options ask for.
type sink struct {
	stream.Reader
	printer   *printer.Printer
	assembler *asm.Assembler
	// isWhole makes one piece of all parts, which the last of them gets.
	isWhole bool
}

// part is what a sink has made of the header, of a function or of the data.
type part struct {
	text  []byte
	piece *object.Piece
	// remembers is set if its assembly may depend on that of other parts, or they on it.
	remembers bool
}

func (w *worker) newSink() sink {
	d := w.base.Description
	if w.FileType == compilation.Object {
		if w.assembler == nil {
			w.assembler = asm.New(d)
		}
		w.assembler.ReadFile = w.ReadFile
		return sink{Reader: w.assembler, assembler: w.assembler}
	}
	p := printer.New(w.fileDescription(), w.unit.Module)
	p.Annotate = w.Annotate
	return sink{Reader: p, printer: p}
}

func (s *sink) take() part {
	if s.isWhole {
		return part{}
	}
	if s.assembler != nil {
		remembers := s.assembler.Remembers
		return part{piece: s.assembler.Take(), remembers: remembers}
	}
	text := bytes.Clone(s.printer.Text)
	s.printer.Text = s.printer.Text[:0]
	return part{text: text}
}

// takeLong is take for a printer whose text may be the largest part, and so is not copied.
func (s *sink) takeLong() part {
	text := s.printer.Text
	s.printer.Text = nil
	return part{text: text}
}

// emits reports whether the job gives a file of code.
func (j *Job) emits() bool {
	return j.lastStage().gives == emittedForm && j.FileType != compilation.Null
}

func (j *Job) checkFileType() {
	switch j.FileType {
	case compilation.Assembly, compilation.Null:
	case compilation.Object:
		if err := object.Check(j.backend.Description); err != nil {
			panic(optionError(err.Error()))
		}
	default:
		panic(optionError("the file type is not Assembly, Object or Null"))
	}
}

func (j *Job) emitHeader(s *sink) part {
	if s.printer != nil {
		for _, m := range j.machines {
			s.printer.Features |= m.Enabled
		}
	}
	if s.assembler != nil && len(j.unit.Module.Assembly) > 0 {
		s.assembler.SetFeatures(j.assemblyFeatures())
	}
	emit.Header(s.Reader, j.unit.Module)
	if d := j.backend.Description; j.unit.Module.Debug != nil && dwarf.Supports(d) {
		j.debug = dwarf.Start(s.Reader, d, j.unit.Module)
		if s.printer != nil {
			return s.takeLong()
		}
	}
	return s.take()
}

// assemblyFeatures returns those that module-level assembly may use. It names none itself.
func (j *Job) assemblyFeatures() target.FeatureSet {
	if len(j.machines) == 0 {
		return j.featuresFor(&module.Function{})
	}
	common := j.machines[0].Enabled
	for _, m := range j.machines {
		common &= m.Enabled
	}
	return common
}

// needsOneAssembler reports whether the pieces, which were made apart, may differ from what the whole text would give.
func (j *Job) needsOneAssembler(header []part) bool {
	remembers := func(p part) bool { return p.remembers }
	return j.waves == nil && (slices.ContainsFunc(header, remembers) || slices.ContainsFunc(j.results, func(r result) bool { return r.remembers }))
}

func (j *Job) emitData(s *sink) part {
	mod := j.unit.Module
	if j.waves != nil {
		name := func(id module.SymbolID) string { return printer.Name(j.backend.Description, mod, id) }
		s.Assembly(string(j.waves.Describe(nil, name)))
	}
	emit.Properties(s.Reader, mod, j.backend.Description.Protections.Properties)
	if j.debug != nil {
		j.debug.End(s.Reader)
	}
	emit.Data(s.Reader, mod, j.backend.Description.Tuning.ArrayAlign)
	s.isWhole = false
	if s.printer != nil {
		return s.takeLong()
	}
	return s.take()
}

// join returns the output in parts. An object is kept for Object too.
func (j *Job) join(parts []part) [][]byte {
	var texts [][]byte
	var pieces []*object.Piece
	for _, p := range parts {
		if p.piece != nil {
			pieces = append(pieces, p.piece)
		} else {
			texts = append(texts, p.text)
		}
	}
	if pieces == nil {
		return texts
	}
	j.object = object.Join(j.fileDescription(), j.chooseABI().Name, j.unit.Module, pieces)
	if j.InMemory {
		return nil
	}
	return elffile.Write(j.object)
}

// Object returns the sections, symbols and relocations that a job for an object has made, or nil.
func (j *Job) Object() *object.Object { return j.object }
