package doctor

import (
	"io/fs"

	"golang.org/x/sys/windows"
)

// Windows keeps permissions in access lists, which are not examined.

func writable(string) bool    { return true }
func shared(fs.FileInfo) bool { return false }

// free returns the bytes that this user can still write on dir's volume.
func free(dir string) (int64, error) {
	path, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, err
	}
	var bytes uint64
	err = windows.GetDiskFreeSpaceEx(path, &bytes, nil, nil)
	return int64(bytes), err
}
