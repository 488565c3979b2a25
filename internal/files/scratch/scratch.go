// Package scratch makes temporary files that outlive no process, even a killed one.
package scratch

import "os"

// File is a temporary file. Where the system allows it, it has no name.
type File struct {
	*os.File
	named bool
}

// Create makes an empty file in the system's temporary folder.
func Create() (*File, error) {
	file, err := os.CreateTemp("", "reckon")
	if err != nil {
		return nil, err
	}
	return &File{File: file, named: os.Remove(file.Name()) != nil}, nil
}

// Discard closes and removes the file.
func (f *File) Discard() {
	_ = f.Close()
	if f.named {
		_ = os.Remove(f.Name())
	}
}
