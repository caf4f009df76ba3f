package driver

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/tdgen/tdgen/internal/llvmir"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/support/startup"
)

const (
	// A smaller input touches too few pages to gain from a huge one.
	leastForHugePages = 48 << 10
	// In huge pages an array's spare room is resident too, which adds a sixth to the memory of a larger one.
	mostForHugePages = 8 << 20
	heapPerByte      = 4
)

// readInput reads at most one byte more than the reader allows, so that it can name the limit.
func readInput(operand string, stdin io.Reader) (name string, source []byte, err error) {
	if info, err := os.Stat(operand); operand != "-" && err == nil && info.Mode().IsRegular() {
		if info.Size() > llvmir.MaxSource {
			return "", nil, fmt.Errorf("%s is larger than the limit of %d bytes", operand, llvmir.MaxSource)
		}
		if leastForHugePages <= info.Size() && info.Size() < mostForHugePages {
			startup.UseHugePages(heapPerByte * int(info.Size()))
		}
		source = readInParallel(operand, int(info.Size()))
		if source == nil {
			source, err = os.ReadFile(operand)
		}
		return operand, source, err
	}
	name, input, err := cmdline.Open(operand, stdin)
	if err != nil {
		return "", nil, err
	}
	defer input.Close()
	source, err = io.ReadAll(io.LimitReader(input, llvmir.MaxSource+1))
	return name, source, err
}

const leastPart = 128 << 10

// readInParallel shares out the page faults of a large file. It returns nil for a small one, and after any fault.
func readInParallel(path string, size int) []byte {
	parts := min(runtime.GOMAXPROCS(0), size/leastPart)
	if parts < 2 {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	// The spare byte shows whether the file has grown.
	source := make([]byte, size+1)
	length := size/parts + 1
	var total atomic.Int64
	var readers sync.WaitGroup
	for at := 0; at < len(source); at += length {
		readers.Go(func() {
			n, _ := file.ReadAt(source[at:min(at+length, len(source))], int64(at)) // the total tells
			total.Add(int64(n))
		})
	}
	readers.Wait()
	if total.Load() != int64(size) {
		return nil
	}
	return source[:size]
}

// isInput reports whether writing to a path would replace the input, under whatever name.
func isInput(path, operand string, stdin io.Reader) bool {
	output, err := os.Stat(path)
	if path == "-" || err != nil || !output.Mode().IsRegular() {
		return false
	}
	input, err := os.Stat(operand)
	if file, isFile := stdin.(*os.File); isFile && operand == "-" {
		input, err = file.Stat()
	}
	return err == nil && os.SameFile(input, output)
}
