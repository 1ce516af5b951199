// Command sourcevet runs the analyzers of go vet on packages that it reads from source.
//
// "make lint" uses it for other operating systems. There go vet would first compile every dependency,
// which takes minutes.
package main

import (
	"golang.org/x/tools/go/analysis/multichecker"
	"golang.org/x/tools/go/analysis/suite/vet"
)

func main() { multichecker.Main(vet.Suite...) }
