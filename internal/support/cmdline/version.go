package cmdline

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// Module is the path by which go.mod files name this project.
const Module = "github.com/tdgen/tdgen"

// ModuleVersion returns the version of Module that the program was built with, or "(devel)" for a checkout.
func ModuleVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "(devel)"
	}
	for _, m := range append(info.Deps, &info.Main) {
		if m.Path == Module && m.Replace != nil {
			m = m.Replace
		} else if m.Path != Module {
			continue
		}
		if m.Version != "" {
			return m.Version
		}
	}
	return "(devel)"
}

// Version returns the line with which a program answers -version.
func Version(program string) string {
	return fmt.Sprintf("%s: %s %s, built with %s", program, Module, ModuleVersion(), runtime.Version())
}
