package pack

import (
	"errors"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

const maxDepth = 32

var (
	errLength   = errors.New("msgpack: a length runs past the end of the data")
	errDepth    = errors.New("msgpack: nested deeper than 32 levels")
	errTrailing = errors.New("msgpack: bytes follow the value")
	errCode     = errors.New("msgpack: unsupported type")
)

// check accepts exactly one value, all of whose claimed elements and bytes are really there.
func check(data []byte) error {
	rest, err := skip(data, 0)
	if err == nil && len(rest) > 0 {
		return errTrailing
	}
	return err
}

func skip(data []byte, depth int) ([]byte, error) {
	if depth > maxDepth {
		return nil, errDepth
	}
	if len(data) == 0 {
		return nil, errLength
	}
	h, ok := headerOf(data[0])
	if !ok {
		return nil, errCode
	}
	data = data[1:]
	if len(data) < h.lengthBytes {
		return nil, errLength
	}
	n := h.length
	for _, b := range data[:h.lengthBytes] {
		n = n<<8 | uint64(b)
	}
	data = data[h.lengthBytes:]
	if n > uint64(len(data)) {
		return nil, errLength
	}
	if h.valuesPerItem == 0 {
		return data[n:], nil
	}
	var err error
	for range n * h.valuesPerItem {
		if data, err = skip(data, depth+1); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// header is what a value's first byte says about its extent.
type header struct {
	length        uint64 // when the first byte fixes it
	lengthBytes   int    // else the size of the length that follows
	valuesPerItem uint64 // 1 in an array, 2 in a map, 0 where the length counts bytes
}

func headerOf(code byte) (header, bool) {
	switch {
	case msgpcode.IsFixedNum(code):
		return header{}, true
	case msgpcode.IsFixedString(code):
		return header{length: uint64(code & msgpcode.FixedStrMask)}, true
	case msgpcode.IsFixedArray(code):
		return header{length: uint64(code & msgpcode.FixedArrayMask), valuesPerItem: 1}, true
	case msgpcode.IsFixedMap(code):
		return header{length: uint64(code & msgpcode.FixedMapMask), valuesPerItem: 2}, true
	}
	switch code {
	case msgpcode.Nil, msgpcode.False, msgpcode.True:
		return header{}, true
	case msgpcode.Uint8, msgpcode.Int8:
		return header{length: 1}, true
	case msgpcode.Uint16, msgpcode.Int16:
		return header{length: 2}, true
	case msgpcode.Uint32, msgpcode.Int32, msgpcode.Float:
		return header{length: 4}, true
	case msgpcode.Uint64, msgpcode.Int64, msgpcode.Double:
		return header{length: 8}, true
	case msgpcode.Str8, msgpcode.Bin8:
		return header{lengthBytes: 1}, true
	case msgpcode.Str16, msgpcode.Bin16:
		return header{lengthBytes: 2}, true
	case msgpcode.Str32, msgpcode.Bin32:
		return header{lengthBytes: 4}, true
	case msgpcode.Array16:
		return header{lengthBytes: 2, valuesPerItem: 1}, true
	case msgpcode.Array32:
		return header{lengthBytes: 4, valuesPerItem: 1}, true
	case msgpcode.Map16:
		return header{lengthBytes: 2, valuesPerItem: 2}, true
	case msgpcode.Map32:
		return header{lengthBytes: 4, valuesPerItem: 2}, true
	}
	return header{}, false // extension types: times are stored as integers
}
