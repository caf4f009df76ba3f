package record

import (
	"io"
	"strconv"
)

// An output gathers text and passes it on in large pieces. A dump is mostly
// words of a few bytes, for which bufio's checks cost more than the copying.
type output struct {
	buffer []byte
	sink   io.Writer // nil to keep everything.
	limit  int       // The length at which buffer is passed on.
	err    error
}

func newOutput(sink io.Writer) *output { return &output{sink: sink, limit: 64 << 10} }

func (o *output) text(s string) { o.buffer = append(o.buffer, s...) }

func (o *output) char(c byte) { o.buffer = append(o.buffer, c) }

func (o *output) number(n int64) {
	if uint64(n) < 10 {
		o.char('0' + byte(n))
	} else {
		o.buffer = strconv.AppendInt(o.buffer, n, 10)
	}
}

// ready passes on a full buffer, and reports whether the sink takes more.
func (o *output) ready() bool {
	if o.sink != nil && len(o.buffer) > o.limit {
		o.flush()
	}
	return o.err == nil
}

func (o *output) flush() error {
	if o.err == nil {
		_, o.err = o.sink.Write(o.buffer)
	}
	o.buffer = o.buffer[:0]
	return o.err
}
