// Package pack is msgpack made safe for untrusted bytes. Structs use their json field names, so one
// set of tags describes a value in the journal, on the socket and in --json output.
package pack

import (
	"bytes"

	"github.com/vmihailenco/msgpack/v5"
)

// Marshal encodes v.
func Marshal[T any](v T) ([]byte, error) {
	var buf bytes.Buffer
	enc := msgpack.GetEncoder()
	defer msgpack.PutEncoder(enc)
	enc.Reset(&buf)
	enc.SetCustomStructTag("json")
	enc.UseCompactInts(true)
	err := enc.Encode(v)
	return buf.Bytes(), err
}

// Unmarshal decodes data into v, skipping fields that v does not have. The decoder allocates
// whatever a length claims and recurses without bound, so both are checked first.
func Unmarshal[T any](data []byte, v *T) error {
	if err := check(data); err != nil {
		return err
	}
	dec := msgpack.GetDecoder()
	defer msgpack.PutDecoder(dec)
	dec.Reset(bytes.NewReader(data))
	dec.SetCustomStructTag("json")
	return dec.Decode(v)
}
