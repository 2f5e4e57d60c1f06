package store

import (
	"bytes"
	"encoding/json"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// maxStoredPart is the size, unpacked, past which a stored part is taken to be damaged.
const maxStoredPart = 256 << 20

// packFrom is the length from which compression is worth its time.
const packFrom = 2048

var zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

var (
	packer = sync.OnceValues(func() (*zstd.Encoder, error) {
		return zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<18))
	})
	unpacker = sync.OnceValues(func() (*zstd.Decoder, error) {
		return zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxStoredPart))
	})
)

func encode(v any) (string, error) {
	data, err := json.Marshal(v)
	return string(data), err
}

func pack(v any) ([]byte, error) {
	text, err := encode(v)
	if err != nil || len(text) < packFrom {
		return []byte(text), err
	}
	encoder, err := packer()
	if err != nil {
		return nil, err
	}
	return encoder.EncodeAll([]byte(text), nil), nil
}

func unpack(data []byte, v any) error {
	text, err := inflate(data)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, v)
}

func inflate(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, zstdMagic) {
		return data, nil
	}
	decoder, err := unpacker()
	if err != nil {
		return nil, err
	}
	return decoder.DecodeAll(data, nil)
}
