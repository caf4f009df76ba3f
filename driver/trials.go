package driver

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/tdgen/tdgen/internal/compile/explain"
	"github.com/tdgen/tdgen/internal/support/cmdline"
	"github.com/tdgen/tdgen/internal/support/profile"
	"github.com/tdgen/tdgen/runtime/match"
)

// serveTrials answers the questions of tdgen test and tdgen cover -witness, in lines of JSON, until the input ends.
func serveTrials(operand string, stdin io.Reader, stdout io.Writer, backends []*match.Backend) error {
	_, input, err := cmdline.Open(operand, stdin)
	if err != nil {
		return err
	}
	defer input.Close()
	trials := json.NewDecoder(input)
	verdicts := json.NewEncoder(stdout)
	judge := explain.Judge{Backends: backends}
	for {
		var trial profile.Trial
		err := trials.Decode(&trial)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := verdicts.Encode(judge.Try(trial)); err != nil {
			return err
		}
	}
}
