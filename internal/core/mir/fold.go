package mir

import "github.com/tdgen/tdgen/runtime/target"

// FindFold returns the form of an instruction that reads so many bytes from memory in place of a register, or nil.
func (f *Function) FindFold(user *Inst, r Reg, bytes int) *target.Fold {
	info := f.Info(user)
	for i := range info.Folds {
		if fold := &info.Folds[i]; fold.Bytes == bytes && f.foldedOperand(user, fold, r) >= 0 {
			return fold
		}
	}
	return nil
}

// foldedOperand returns which operand reads r, among the fold's and one that commutes with it, or -1.
func (f *Function) foldedOperand(user *Inst, fold *target.Fold, r Reg) int {
	info, operands := f.Info(user), f.OperandsOf(user)
	at := OperandIndex(info, int(fold.Operand))
	x, y := info.Commutes[0], info.Commutes[1]
	commutes := x != y && info.Negates == 0 && (fold.Operand == x || fold.Operand == y)
	if commutes && operands[at].Reg() != r {
		at = OperandIndex(info, int(x+y-fold.Operand))
	}
	if operands[at].Reg() != r {
		return -1
	}
	return at
}

// Fold has the only user of a load read memory itself, in the form that FindFold gave, and drops the load.
func (f *Function) Fold(load, user *Inst, fold *target.Fold) {
	address := [AddressParts]Operand(f.OperandsOf(load)[1:])
	operands := f.OperandsOf(user)
	at := OperandIndex(f.Info(user), int(fold.Operand))
	operands[f.foldedOperand(user, fold, f.OperandsOf(load)[0].Reg())].ID = operands[at].ID
	folded := f.NewInst(fold.Inst, operands[:at]...)
	f.Operands = append(append(f.Operands, address[:]...), operands[at+1:]...)
	user.Op = fold.Inst
	user.First = folded.First
	user.Count += AddressParts - 1
	*load = Inst{}
}
