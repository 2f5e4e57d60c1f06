package secret

// RedactJSON removes the unmistakable secrets from a document.
func RedactJSON(document string) string { return Unmistakable().Redact(document) }
