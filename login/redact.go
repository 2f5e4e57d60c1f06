package login

import "github.com/ofb-project/ofb/internal/secret"

// Redact removes from the site's text what the site knows: the password and the session.
func (k *Keeper) Redact(text string) string {
	return append(secret.Set{k.account.password}, k.jar.secrets...).Redact(text)
}

// RedactError is Redact for an error of the browser, which may quote an address or a script of the site.
func (k *Keeper) RedactError(err error) error {
	if err == nil {
		return nil
	}
	return redacted{err, k.Redact(err.Error())}
}

type redacted struct {
	cause error
	text  string
}

func (e redacted) Error() string { return e.text }
func (e redacted) Unwrap() error { return e.cause }
