package object

import (
	"slices"

	"github.com/tdgen/tdgen/internal/mc/stream"
	"github.com/tdgen/tdgen/runtime/target"
)

// addAttributes adds the section that says what the code needs.
func (j *joiner) addAttributes() {
	a := &j.format.Attributes
	if a.Section == "" || j.find(&j.ungrouped, &stream.Section{Name: a.Section}) != nil {
		return
	}
	var stated []target.Attribute
	for _, p := range j.pieces {
		stated = append(stated, p.attributes...)
	}
	var pairs []byte
	for _, v := range stream.BuildAttributes(j.Description, j.features, stated) {
		pairs = appendULEB(pairs, int64(v.Tag))
		if v.Text != "" {
			pairs = append(pairs, v.Text+"\x00"...)
		} else {
			pairs = appendULEB(pairs, v.Number)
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
