package stream

// AppendLEB appends a LEB128 number in no fewer than some bytes.
func AppendLEB(out []byte, n int64, signed bool, least int) []byte {
	for count := 1; ; count++ {
		low := byte(n & 0x7f)
		isLast := n>>6 == 0 || n>>6 == -1
		if signed {
			n >>= 7
		} else {
			n = int64(uint64(n) >> 7)
			isLast = n == 0
		}
		if isLast && count >= least {
			return append(out, low)
		}
		out = append(out, low|0x80)
	}
}
