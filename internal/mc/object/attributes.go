package object

import (
	"maps"
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// addAttributes adds the section that says what the code needs.
func (j *joiner) addAttributes() {
	a := &j.format.Attributes
	if a.Section == "" || j.byKey[sectionKey{name: a.Section}] != nil {
		return
	}
	var pairs []byte
	values := j.attributeValues()
	for _, tag := range slices.Sorted(maps.Keys(values)) {
		switch v := values[tag]; {
		case v.Text != "":
			pairs = append(appendULEB(pairs, int64(tag)), v.Text+"\x00"...)
		case v.Number != 0:
			pairs = appendULEB(appendULEB(pairs, int64(tag)), v.Number)
		}
	}
	// The vendor's part holds one for the whole file. The length of each counts all of it.
	const formatVersion, wholeFile = 'A', 1
	file := AppendNumber([]byte{wholeFile}, j.Description, lengthBytes, int64(1+lengthBytes+len(pairs)))
	vendor := slices.Concat([]byte(a.Vendor+"\x00"), file, pairs)
	s := j.ownSection(a.Section, a.Type, 0)
	s.Bytes = AppendNumber([]byte{formatVersion}, j.Description, lengthBytes, int64(lengthBytes+len(vendor)))
	s.Bytes = append(s.Bytes, vendor...)
	s.Size = int64(len(s.Bytes))
}

func (j *joiner) attributeValues() map[int]target.Attribute {
	values := map[int]target.Attribute{}
	for _, row := range j.format.Attributes.Rows {
		if row.When.Holds(j.features) {
			row.Text = values[row.Tag].Text + row.Text
			values[row.Tag] = row
		}
	}
	for _, p := range j.pieces {
		for _, stated := range p.attributes {
			values[stated.Tag] = stated
		}
	}
	return values
}
