package service

import "os"

// ownedByUser relies on the temporary directory, which on Windows is the user's own.
func ownedByUser(os.FileInfo) bool { return true }
