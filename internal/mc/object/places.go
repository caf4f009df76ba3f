package object

import (
	"github.com/tdgen/tdgen/internal/core/mir"
	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/internal/support/grow"
)

// place is one of the compiler's labels. Most are needed only while the function is built, so it
// gets a label of the piece only once something that is left to Join refers to it.
type place struct {
	spot  spot
	label ref
	state placeState
}

type placeState uint8

const (
	unplaced placeState = iota
	// inBody has a spot that counts jumps.
	inBody
	placed
)

// placeOf returns nil for a symbol of another kind.
func (b *Builder) placeOf(s stream.Symbol) *place {
	var places *[]place
	switch s.Kind {
	case stream.Block:
		return &b.blocks[s.ID]
	case stream.Site, stream.TypePointer:
		places = &b.sites
	case stream.Temporary:
		places = &b.temporaries
	default:
		return nil
	}
	for int(s.ID) >= len(*places) {
		*places = append(grow.Room(*places, 1), place{})
	}
	return &(*places)[s.ID]
}

// StartBlock defines the block's label.
func (b *Builder) StartBlock(id mir.BlockID) { b.putPlace(&b.blocks[id]) }

// putPlace defines a place as that of the next item.
func (b *Builder) putPlace(p *place) {
	p.spot = b.here()
	p.state = placed
	if b.body.isOpen {
		p.state = inBody
	}
	if p.label != 0 {
		b.putLabel(p.label, p)
	}
}

// labelOf returns the piece's label for a place.
func (b *Builder) labelOf(p *place) ref {
	if p.label == 0 {
		p.label = b.newLabel(label{})
		if p.state != unplaced {
			b.putLabel(p.label, p)
		}
	}
	return p.label
}

func (b *Builder) putLabel(r ref, at *place) {
	l := &b.piece.labels[-r]
	l.kind = placedLabel
	l.spot = at.spot
	if at.state == inBody {
		b.body.labels = append(b.body.labels, r)
	}
}

// spotOf returns where one of the compiler's labels lies, if that is final.
func (b *Builder) spotOf(s stream.Symbol) (spot, bool) {
	if s.Kind == stream.Anchor {
		r := b.anchors[s.ID]
		l := &b.piece.labels[-r]
		return l.spot, l.kind == placedLabel && !b.body.isOpen
	}
	if p := b.placeOf(s); p != nil {
		return p.spot, p.state == placed
	}
	return spot{}, false
}

// folded returns a value as a number if it is the distance between two of the compiler's labels, and nothing can change that any more.
func (b *Builder) folded(v stream.Value) stream.Value {
	if v.Minus.Kind == stream.NoSymbol {
		return v
	}
	from, hasFrom := b.spotOf(v.Minus)
	to, hasTo := b.spotOf(v.Plus)
	if !hasFrom || !hasTo {
		return v
	}
	if distance, isKnown := b.piece.distance(from, to); isKnown {
		return stream.Value{Addend: v.Addend + distance}
	}
	return v
}
