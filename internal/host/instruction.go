package host

// An Instruction is a file that a host gives the model by itself, without daybook.
type Instruction struct {
	Path string // absolute, and free of symlinks
	Text string // as much of it as the model gets
}
