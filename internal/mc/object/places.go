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

// knownDistance returns a value that is the distance between two places, if nothing can change that any more.
func (b *Builder) knownDistance(v stream.Value) (int64, bool) {
	minus := b.placeOf(v.Minus)
	if minus == nil || minus.state != placed {
		return 0, false
	}
	from := minus.spot
	plus := b.placeOf(v.Plus)
	if plus == nil || plus.state != placed {
		return 0, false
	}
	distance, isKnown := b.piece.distance(from, plus.spot)
	return distance + v.Addend, isKnown
}
