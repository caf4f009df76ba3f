package cover

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"io"
	"strings"
)

// The page draws itself from data, which it only ever uses as text.
var (
	//go:embed page/page.html
	pageFrame string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

type pageData struct {
	*Report
	HasProfile bool              `json:"hasProfile"`
	Sources    map[string]string `json:"sources"`
	Processors []processor       `json:"processors"`
	Cells      []cell            `json:"cells"`
}

// WriteHTML writes one page that needs no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	data := pageData{Report: r, HasProfile: len(r.counts) > 0, Sources: map[string]string{}}
	data.Processors, data.Cells = r.grids()
	for _, rule := range r.Rules {
		for _, p := range rule.Places {
			if _, ok := data.Sources[p.File]; ok {
				continue
			}
			text, err := r.description.Read(p.path)
			if err != nil {
				return err
			}
			data.Sources[p.File] = string(text)
		}
	}
	// This escapes "<", so nothing in the data can end its element.
	encoded, err := json.Marshal(data)
	if err != nil {
		return err
	}
	digest := sha256.Sum256([]byte(pageScript))
	_, err = strings.NewReplacer("@TARGET@", html.EscapeString(r.Target), "@STYLE@", pageStyle, "@DATA@", string(encoded),
		"@SCRIPT@", pageScript, "@DIGEST@", base64.StdEncoding.EncodeToString(digest[:])).WriteString(w, pageFrame)
	return err
}
