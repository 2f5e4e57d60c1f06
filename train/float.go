package train

import (
	"bytes"
	"strconv"
)

// Float is written with a point. Python would read 0 as an integer, and Arrow a column that begins with it as one of integers.
type Float float64

// MarshalJSON implements json.Marshaler.
func (f Float) MarshalJSON() ([]byte, error) {
	text := strconv.AppendFloat(nil, float64(f), 'f', -1, 64)
	if !bytes.ContainsRune(text, '.') {
		text = append(text, ".0"...)
	}
	return text, nil
}
