//go:build !linux && !darwin

package inode

func of(string) ID { return ID{} }
