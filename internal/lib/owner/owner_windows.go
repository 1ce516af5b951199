package owner

import (
	"io/fs"
	"os"
)

func uid(fs.FileInfo) int { return os.Geteuid() }

func usable(string) bool { return true }
