package project

func isOwnDir(path string) bool { return isDir(path) }
