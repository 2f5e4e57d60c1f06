package external

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"

	"github.com/ofb-project/ofb/internal/textfile"
)

// maxHashed is the size past which filesDigest knows a file by its size alone.
const maxHashed = 256 << 20

// filesDigest is the Files of a stored record.Program that has no Args: a hash of
// the arguments that are files or, if there is none, of the program itself.
func filesDigest(dir string, argv []string) string {
	sum, found := sha256.New(), false
	for _, word := range argv[1:] {
		found = hashFile(sum, textfile.From(dir, word)) || found
	}
	if !found && !hashFile(sum, textfile.From(dir, argv[0])) {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))[:16]
}

func hashFile(sum io.Writer, path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	_, _ = fmt.Fprintln(sum, info.Size())
	if info.Size() <= maxHashed {
		_, err = io.Copy(sum, file)
	}
	return err == nil
}
