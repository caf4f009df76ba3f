// Package api holds no code. Its tests hold the shape of the module: the exported API of the
// public packages, which api.txt lists, and the rules on which package may import which.
//
// After a change to the API that is meant, run
//
//	go test ./api -update
//
// and review the difference. A line that goes breaks some program, and belongs in CHANGELOG.md.
package api
