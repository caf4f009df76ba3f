package stream

import (
	"slices"

	"github.com/tdgen/tdgen/runtime/target"
)

// BuildAttributes returns those of a file whose code has some features, in the order of their tags.
// A stated attribute takes the place of the description's.
func BuildAttributes(d *target.Description, features target.FeatureSet, stated []target.Attribute) (list []target.Attribute) {
	byTag := map[int]target.Attribute{}
	for _, row := range d.Objects.Attributes.Rows {
		if row.When.Holds(features) {
			row.Text = byTag[row.Tag].Text + row.Text
			byTag[row.Tag] = row
		}
	}
	for _, a := range stated {
		byTag[a.Tag] = a
	}
	for _, a := range byTag {
		if a.Text != "" || a.Number != 0 {
			list = append(list, a)
		}
	}
	slices.SortFunc(list, func(a, b target.Attribute) int { return a.Tag - b.Tag })
	return list
}
