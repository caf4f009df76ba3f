package llvmir

// quoteName spells a name as it follows % or @.
func quoteName(s string) string {
	if s != "" && !isDigit(s[0]) && pastName(s, 0) == len(s) {
		return s
	}
	return quote(s)
}

// quote spells a string.
func quote(s string) string {
	const hex = "0123456789ABCDEF"
	out := append(make([]byte, 0, len(s)+2), '"')
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = append(out, '\\', hex[c>>4], hex[c&15])
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}
