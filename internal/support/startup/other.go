//go:build !linux

package startup

func quietMonitor() {}

func useHugePages() {}
