// Package startup adjusts the Go runtime, which is made for servers, to a command that ends within milliseconds.
// All of it is advice: if the system refuses, or a runtime is built otherwise, the command is only slower.
package startup

// Tune is for the first line of a command's main.
func Tune() {
	quietMonitor()
	growStack(false)
}
