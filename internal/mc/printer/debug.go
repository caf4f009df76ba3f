package printer

import "github.com/tdgen/tdgen/internal/mc/stream"

// SourceFile prints .file with a number.
func (p *Printer) SourceFile(number uint32, directory, name string) {
	p.write("\t.file\t")
	p.number(int64(number))
	if directory != "" || number == 0 {
		p.Text = appendString(append(p.Text, ' '), directory)
	}
	p.Text = appendString(append(p.Text, ' '), name)
	p.line()
}

// Line prints .loc. An assembler keeps is_stmt from one to the next.
func (p *Printer) Line(row stream.Line) {
	p.write("\t.loc\t")
	p.number(int64(row.File))
	p.write(" ")
	p.number(int64(row.Line))
	p.write(" ")
	p.number(int64(row.Column))
	for _, w := range &stream.LineWords {
		if row.Flags&w.Flag != 0 {
			p.write(" ")
			p.write(w.Word)
		}
	}
	switch isStatement := row.Flags&stream.IsStatement != 0; {
	case !isStatement:
		p.write(" is_stmt 0")
	case !p.inStatements:
		p.write(" is_stmt 1")
	}
	p.inStatements = row.Flags&stream.IsStatement != 0
	if row.Discriminator != 0 {
		p.write(" discriminator ")
		p.number(int64(row.Discriminator))
	}
	p.line()
}

// LEB prints .uleb128 or .sleb128.
func (p *Printer) LEB(v stream.Value, signed bool) {
	if signed {
		p.write("\t.sleb128\t")
	} else {
		p.write("\t.uleb128\t")
	}
	p.value(v, "")
}

// SuffixedData is Data with a suffix after the symbol.
func (p *Printer) SuffixedData(bytes int, v stream.Value, suffix string) {
	p.write(dataDirectives[bytes])
	p.value(v, suffix)
}

// ownLabel writes the name of a numbered label, which holds the number of the function, if there is one.
func (p *Printer) ownLabel(kind string, id int32) {
	out := append(append(p.Text, p.syntax.PrivatePrefix...), kind...)
	if p.f == nil {
		out = append(out, '_')
	} else {
		out = append(out, p.labelPrefix[len(p.syntax.PrivatePrefix)+len(blockLabel):]...)
	}
	p.Text = appendInt(out, int64(id))
}
