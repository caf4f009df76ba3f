package meaningtest

import (
	"encoding/binary"
	"io/fs"
	"math"
	"math/big"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/tdgen/tdgen/internal/model"
	"github.com/tdgen/tdgen/internal/model/meaning"
	"github.com/tdgen/tdgen/runtime/prim"
	"github.com/tdgen/tdgen/targets"
	"github.com/tdgen/tdgen/tdlang"
)

var models sync.Map

func loadModel(t *testing.T, file string) *model.Model {
	t.Helper()
	if m, ok := models.Load(file); ok {
		return m.(*model.Model)
	}
	records, err := tdlang.Config{FS: targets.FS, Fallbacks: []fs.FS{targets.FS}}.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	m, err := model.Build(records, file)
	if err != nil {
		t.Fatal(err)
	}
	models.Store(file, m)
	return m
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// edge returns a value for one lane, mostly one at which some operation changes its ways.
func edge(r *rand.Rand, t prim.Type) prim.Scalar {
	t = t.Elem()
	if t.IsFloat() {
		return edgeFloat(r, t)
	}
	width := t.Width()
	switch r.IntN(8) {
	case 0, 1:
		return prim.Number(t, r.Int64N(4)-2+r.Int64N(2))
	case 2:
		return prim.Number(t, int64(pick(r, r.IntN(width+2), width-1, width)))
	case 3, 4:
		power := prim.Shl.Of(prim.Number(t, 1), prim.Number(t, int64(pick(r, r.IntN(width), width/2, (width-1)/2, width-1, width-1))))
		return prim.Add.Of(prim.Mul.Of(power, prim.Number(t, pick[int64](r, 1, 1, -1))), prim.Number(t, r.Int64N(3)-1))
	case 5:
		return prim.Number(t, int64(r.Uint64())>>r.IntN(64))
	}
	if width <= 64 {
		return prim.FromBits(t, r.Uint64())
	}
	return prim.FromBig(t, new(big.Int).SetBytes(noise(r, make([]byte, t.Bytes()))))
}

func edgeFloat(r *rand.Rand, t prim.Type) prim.Scalar {
	var f float64
	var step uint64
	switch r.IntN(8) {
	case 0:
		f = pick(r, 0, 0, 1, math.Inf(1))
	case 1: // the least numbers, the greatest, and NaNs of both kinds
		f = pick(r, 0, math.Inf(1))
		step = pick[uint64](r, 1, 1<<22+5, 1<<51+5, math.MaxUint64)
	case 2:
		f = float64(r.IntN(12)) / 2
	case 3, 4: // around the limits of integers and of precision
		f = math.Ldexp(1, pick(r, -149, -126, -1, 0, 7, 8, 23, 24, 31, 31, 32, 32, 52, 53, 63, 63, 64, 127, 128))
		step = r.Uint64N(3) - 1
	case 5, 6:
		f = math.Ldexp(r.Float64(), r.IntN(40)-4)
	default:
		return prim.FromBits(t, r.Uint64())
	}
	bits := math.Float64bits(f)
	if t == prim.F32 {
		bits = uint64(math.Float32bits(float32(f)))
	}
	return prim.FromBits(t, (bits+step)^r.Uint64N(2)<<(t.Width()-1))
}

func isNaN(s prim.Scalar) bool {
	return s.Type.IsFloat() && s.State == prim.Defined && !prim.Foeq.Of(s, s).True()
}

func noise(r *rand.Rand, bytes []byte) []byte {
	var word [8]byte
	for i := 0; i < len(bytes); i += 8 {
		binary.LittleEndian.PutUint64(word[:], r.Uint64())
		copy(bytes[i:], word[:])
	}
	return bytes
}

// getValue reads lanes of up to 64 bits from a little-endian image.
func getValue(bytes []byte, t prim.Type) meaning.Value {
	v := meaning.Value{Type: t, Lanes: make([]prim.Scalar, t.Lanes())}
	width := t.Width()
	for i := range v.Lanes {
		var word [8]byte
		copy(word[:], bytes[i*width/8:])
		v.Lanes[i] = prim.FromBits(t, binary.LittleEndian.Uint64(word[:])>>(i*width%8))
	}
	return v
}

func putLane(bytes []byte, lane, width int, bits uint64) {
	at := lane * width
	if width < 8 {
		mask := byte(1<<width-1) << (at % 8)
		bytes[at/8] = bytes[at/8]&^mask | byte(bits)<<(at%8)&mask
		return
	}
	for i := range width / 8 {
		bytes[lane*width/8+i] = byte(bits >> (8 * i))
	}
}
