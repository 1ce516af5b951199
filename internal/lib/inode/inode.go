// Package inode tells a directory from its copies. What it reports stays the same when the directory is
// renamed or seen through a bind mount.
package inode

// An ID identifies a file. A field is zero where the file system does not keep it.
type ID struct {
	Number uint64 // unique within a file system, but used again once the file is deleted
	Born   int64  // the creation time, in nanoseconds since the Unix epoch
}

// Of returns the ID of the file at path, or the zero ID if there is none.
func Of(path string) ID { return of(path) }
