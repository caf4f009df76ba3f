// Blocks of assembly that tell a loader about the code. The templates of Kernels may hold them.
// They need an ObjectFormat.

// ---- Descriptors

// A block that describes a function, and becomes some bytes of the current section:
//
//   START FUNCTION
//     SETTING NUMBER
//     ...
//   END
//
// The bytes get the function's name with the suffix, and its binding and visibility. The function
// becomes protected if it had no visibility, so that the linker can fix the distance to it.
// A description defines at most one.
class DescriptorBlock<string start, string end, int bytes> {
  string Start = start;
  string End = end;
  int Bytes = bytes;
  string Suffix;
  // The offset of a pointer-sized field that holds the distance from the descriptor to the function.
  int DistanceAt;
}

// A line of the block. It may be left out, unless its default is ?.
class DescriptorSetting<string name, int least, int greatest, int otherwise> {
  string Name = name;
  list<int> Range = [least, greatest];
  int Otherwise = otherwise;
}

// Some bits of the descriptor, counted from the lowest of its first byte. Those of no field are zero.
// The value is made of numbers and settings, with add, sub, mul, udiv by a number, and umax.
class DescriptorField<int first, int width, dag value> {
  int First = first;
  int Width = width;
  dag Value = value;
}

// A setting that is a field as it stands.
class DescriptorBits<string name, int first, int width, int otherwise = 0>
    : DescriptorSetting<name, 0, !sub(!shl(1, width), 1), otherwise>, DescriptorField<first, width, ?>;

// ---- Notes

// A block that holds a YAML document of maps, lists, strings, integers and booleans. It becomes an
// ELF note that holds the same as MessagePack, with the keys of each map in order.
// The tag !str keeps a string from being taken for anything else.
class NoteBlock<string start, string end, string owner, int type> {
  string Start = start;
  string End = end;
  string Owner = owner;
  int Type = type;
  // It is loaded with the code.
  string Section = ".note";
}
