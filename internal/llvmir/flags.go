package llvmir

// moduleFlag is an entry of !llvm.module.flags.
type moduleFlag struct {
	name  string
	value string // a string's text, or an integer's digits
	at    int
}

// readModuleFlags fills Unit.flags, and applies those that say how the code is linked.
func (m *moduleParser) readModuleFlags() {
	u := m.unit
	for _, list := range m.namedLists {
		if list.name == "llvm.module.flags" {
			u.elements(tuple(list.node), func(e element) { m.readModuleFlag(u.tupleAt(e.at)) })
		}
	}
}

func (m *moduleParser) readModuleFlag(t tuple) {
	var parts []element // how to merge it, its name and its value
	m.unit.elements(t, func(e element) { parts = append(parts, e) })
	if len(parts) != 3 || parts[1].kind != tString {
		return
	}
	flag := moduleFlag{name: parts[1].text, value: parts[2].text, at: parts[1].at}
	m.unit.flags = append(m.unit.flags, flag)
	isSet := flag.value != "0"
	switch flag.name {
	case "target-abi":
		m.module.ABI = flag.value
	case "override-stack-alignment":
		m.unsupported(flag.at, "the module flag "+flag.name)
	case "PIE Level":
		m.module.Executable = m.module.Executable || isSet
	case "PIC Level":
		m.unit.shared = isSet
	}
}
