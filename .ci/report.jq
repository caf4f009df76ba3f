# Reads the events of "go test -json". Prints the output of the tests that failed or never ended,
# and then the tests that no run carried out, each with its reason.
def count($action): map(select(.Action == $action)) | length;
def name: "\(.[0].Package | split("/")[3:] | join("/")) \(.[0].Test)";
def lines: map(.Output // empty | select(test("^\\s*(=== |--- SKIP)") | not));

map(select(.Test)) | group_by([.Package, .Test])
| map(select(count("run") > count("pass") + count("skip"))) as $failed
| map(select(count("run") == count("skip"))) as $skipped
| ($failed[] | "== failed: \(name)\n\(lines | join(""))"),
  "== tests not run: \($skipped | length)",
  ($skipped[] | "\(name): \(lines | last // "no reason given" | sub("^\\s*(\\S+:\\d+: )?"; "") | rtrimstr("\n"))")
