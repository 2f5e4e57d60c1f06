package browser

import "testing"

func TestAFailedDownloadIsQuotedByItsCause(t *testing.T) {
	for out, want := range map[string]string{
		"Downloading\nError: getaddrinfo EAI_AGAIN\n    at lookup\nError: Download failure, code=1\n": "Error: getaddrinfo EAI_AGAIN",
		"no space left\n": "no space left",
	} {
		if got := string(downloadFault([]byte(out))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
