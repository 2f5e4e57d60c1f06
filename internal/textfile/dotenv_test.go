package textfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	utf "golang.org/x/text/encoding/unicode"
)

func TestDotenvAsPeopleSaveIt(t *testing.T) {
	const clean = "# mine\nOFB_MODEL=acme/m\nHN_PASSWORD=pa$SW0RD#1\n"
	wide, _ := utf.UTF16(utf.LittleEndian, utf.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "UTF-16": wide, "BOM": "\uFEFF" + clean[7:],
		"CRLF":       strings.ReplaceAll(clean, "\n", "\r\n"),
		"no newline": strings.TrimSpace(clean),
		"shell":      "export OFB_MODEL = 'acme/m' # the model\n\n  HN_PASSWORD=\"pa$SW0RD#1\"  \n",
	} {
		path := filepath.Join(t.TempDir(), ".env")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		text, err := Read(path)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := ParseDotenv(text); err != nil || got["OFB_MODEL"] != "acme/m" || got["HN_PASSWORD"] != "pa$SW0RD#1" {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestDotenvValuesAreLiteral(t *testing.T) {
	for written, want := range map[string]string{
		` # later`: "", `a #b #c`: "a", `a#b`: "a#b", `"a #b" # c`: "a #b", `"C:\new\table\"`: `C:\new\table\`, `'say "$HI"'`: `say "$HI"`,
	} {
		if got, err := ParseDotenv("A=" + written + "\nB=next"); err != nil || got["A"] != want || got["B"] != "next" {
			t.Errorf("A=%s: %q, %v", written, got, err)
		}
	}
}

func FuzzParseDotenv(f *testing.F) {
	f.Add("A=1\nexport B='x'\nC=\"a\\n$b\" # c\n")
	f.Add("A= # empty\nB")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := ParseDotenv(text + "\nKEY=hunter2"); err != nil && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("the error quotes the file: %v", err)
		}
	})
}
