package compact

import (
	"sync"

	"github.com/klauspost/compress/zstd"
)

// window is as large as the largest entry. Nothing may decompress to more than twice that.
const window = 1 << 20

// The options of these coders are fixed and valid, so making one cannot fail.

func newEncoder(options ...zstd.EOption) *zstd.Encoder {
	encoder, _ := zstd.NewWriter(nil, append(options,
		zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(window), zstd.WithLowerEncoderMem(true), zstd.WithEncoderCRC(false))...)
	return encoder
}

func newDecoder(options ...zstd.DOption) *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, append(options, zstd.WithDecoderMaxMemory(2*window))...)
	return decoder
}

var (
	sharedEncoder = sync.OnceValue(func() *zstd.Encoder { return newEncoder() })
	sharedDecoder = sync.OnceValue(func() *zstd.Decoder { return newDecoder() })
)

func compress(data []byte) []byte { return sharedEncoder().EncodeAll(data, nil) }

func decompress(data []byte) ([]byte, error) { return sharedDecoder().DecodeAll(data, nil) }

func compressWith(dictionary, data []byte) []byte {
	return newEncoder(zstd.WithEncoderDictRaw(0, dictionary), zstd.WithEncoderLevel(zstd.SpeedBetterCompression)).EncodeAll(data, nil)
}

func decompressWith(dictionary, data []byte) ([]byte, error) {
	decoder := newDecoder(zstd.WithDecoderDictRaw(0, dictionary), zstd.WithDecoderConcurrency(1))
	defer decoder.Close()
	return decoder.DecodeAll(data, nil)
}
