package dag

// Bytewise loads are part of a copy, so a poison byte spoils no other.
const Bytewise Access = 1 << 47
