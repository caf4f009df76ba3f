package llvmir

// attached is what the metadata of an instruction says.
type attached struct {
	profile     int // the offset of that of !prof, or zero
	invariant   bool
	nonTemporal bool
}

// attachments reads those that come next, if any do.
func (p *parser) attachments() (a attached) {
	if p.sees(',') {
		return p.someAttachments()
	}
	return a
}

func (p *parser) someAttachments() (a attached) {
	for p.sees(',') {
		name, at := p.takeAttachment()
		switch name {
		case "":
			return a
		case "dbg":
			p.noteLocation(at)
		case "prof":
			a.profile = at
		case "nontemporal":
			a.nonTemporal = true
		case "invariant.load":
			a.invariant = true
		}
	}
	return a
}

// takeAttachment moves past one, such as ", !name !0", and returns the name and the offset of the metadata.
// The name is empty if none comes next.
func (l *lexer) takeAttachment() (name string, at int) {
	const nameAt = len(", !")
	if l.seesText(", !") {
		end := nameAt + leading(outside(l.eight(nameAt), 'a', 'z'))
		digits := leading(outside(l.eight(end+len(" !")), '0', '9'))
		if end > nameAt && l.seesTextAt(end, " !") && digits > 0 && digits < 7 {
			at = l.offset()
			l.skip(end + len(" !") + digits)
			return l.src[at+nameAt : at+end], at + end + 1
		}
	}
	if l.peek() != tAttachment {
		return "", 0
	}
	name = l.src[l.from:l.to]
	l.next()
	at = l.offset()
	l.skipMetadata()
	return name, at
}

// weights returns those of a branch, if its metadata has any.
func (p *parser) weights(a attached) []uint32 {
	if a.profile == 0 {
		return nil
	}
	return p.unit.branchWeights(p.unit.tupleAt(a.profile))
}
