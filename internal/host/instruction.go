package host

import "path/filepath"

// An Instruction is a file that a host gives the model by itself, without daybook.
type Instruction struct {
	Path string // absolute, and free of symlinks
	Text string // as much of it as the model gets
}

// ReadInstruction returns the file at path, with the text that ReadText gives.
func ReadInstruction(path string) Instruction {
	path, _ = filepath.EvalSymlinks(path) // A file that is missing has no text.
	return Instruction{Path: path, Text: ReadText(path)}
}
