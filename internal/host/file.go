package host

import "os"

// ReadText returns the text of a regular file of up to 1 MiB, and "" for anything else.
func ReadText(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return ""
	}
	text, _ := os.ReadFile(path)
	return string(text)
}

// Tail returns up to size bytes from the end of a regular file.
func Tail(path string, size int64) []byte {
	f, length, ok := OpenRegular(path)
	if !ok {
		return nil
	}
	defer f.Close()
	data := make([]byte, min(size, length))
	n, _ := f.ReadAt(data, length-int64(len(data)))
	return data[:n]
}

// OpenRegular opens a file, unless it is of a kind that could block.
func OpenRegular(path string) (f *os.File, size int64, ok bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, false
	}
	f, err = os.Open(path)
	return f, info.Size(), err == nil
}
