package login

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
)

const (
	// maxLogins is how often one run may log in. Sites answer many logins with a captcha.
	maxLogins = 4
	// loginWait is how long a site may take to answer its login form.
	loginWait = 30 * time.Second
)

//go:embed js/submit.js
var submitScript string

// ErrBadLogin is what Site.Check returns when the site rejects the password.
var ErrBadLogin = errors.New("the site rejected the user name or password")

// Site says how one logs in to a site.
type Site struct {
	Origin string
	// Path is the login page's. A login form on any other page is never used,
	// since it may also carry out whatever led there.
	Path   string
	Form   Form
	Cookie string
	// Check returns an error if the page is the site's refusal, such as a captcha.
	Check func(context.Context, *browser.Page) error
}

// Form describes the login form.
type Form struct {
	Selector string `json:"selector"`
	// User and Password name its fields.
	User     string `json:"user"`
	Password string `json:"password"`
	// Hidden holds the values that other fields must have.
	Hidden map[string]string `json:"hidden"`
}

// Keeper keeps one account logged in to one site, for one run.
type Keeper struct {
	site    Site
	account Account
	jar     jar
	logins  int
	// refused ends all further tries, which could lock the account.
	refused error
}

// NewKeeper returns a Keeper that keeps its session in dir, or in memory if dir is empty.
func NewKeeper(site Site, account Account, dir string) *Keeper {
	return &Keeper{site: site, account: account, jar: jar{dir: dir, origin: site.Origin}}
}

// Restore gives a new page the kept session, if there is one.
func (k *Keeper) Restore(ctx context.Context, page *browser.Page) error {
	cookie, err := k.jar.load()
	switch {
	case err != nil:
		return err
	case cookie == nil:
		return k.needPassword()
	}
	return page.SetCookies(ctx, k.site.Origin, *cookie)
}

// Visitor is who a page was served to. The zero value is a page that does not say.
type Visitor struct {
	User      string
	LoggedOut bool
}

// Load calls load, which opens a page. If that was not served to the account,
// Load logs in and calls it again.
func (k *Keeper) Load(ctx context.Context, page *browser.Page, load func() (Visitor, error)) error {
	visitor, err := load()
	if err != nil || k.admits(visitor) {
		return err
	}
	if err := k.logIn(ctx, page); err != nil {
		return fmt.Errorf("log in to %s: %w", k.site.Origin, err)
	}
	if visitor, err = load(); err != nil || k.admits(visitor) {
		return err
	}
	k.refused = fmt.Errorf("%s took the login but does not show the account as logged in", k.site.Origin)
	return k.refused
}

func (k *Keeper) admits(v Visitor) bool {
	if k.account.user == "" {
		k.account.user = v.User
	}
	return !v.LoggedOut && (v.User == "" || strings.EqualFold(v.User, k.account.user))
}

func (k *Keeper) needPassword() error {
	if k.account.user == "" || k.account.password.Empty() {
		return record.BadInput("there is no session for %s: set %s", k.site.Origin, k.account.source)
	}
	return nil
}

func (k *Keeper) logIn(ctx context.Context, page *browser.Page) error {
	if err := errors.Join(k.refused, k.needPassword()); err != nil {
		return err
	}
	if k.logins++; k.logins > maxLogins {
		return fmt.Errorf("the site has ended %d sessions in one run, so ofb stops trying", maxLogins)
	}
	err := k.submit(ctx, page)
	if errors.Is(err, ErrBadLogin) {
		err = record.BadInput("%w: check %s", err, k.account.source)
	}
	if err != nil {
		if !errors.Is(err, browser.ErrCrashed) {
			k.refused = err
		}
		return err
	}
	return k.keep(ctx, page)
}

func (k *Keeper) submit(ctx context.Context, page *browser.Page) error {
	ctx, cancel := context.WithTimeout(ctx, loginWait)
	defer cancel()
	url := k.site.Origin + "/" + k.site.Path
	if err := page.Goto(ctx, url); err != nil {
		return k.RedactError(err)
	}
	if err := k.site.Check(ctx, page); err != nil {
		return err
	}
	// The first call has no password, so that a wrong page is never handed it.
	arg := map[string]any{"url": url, "form": k.site.Form}
	if err := page.Call(ctx, submitScript, arg, nil); err != nil {
		return fmt.Errorf("%w, so the password was not typed", err)
	}
	arg["user"], arg["password"] = k.account.user, k.account.password.Reveal()
	if err := page.Navigate(ctx, func() error { return page.Call(ctx, submitScript, arg, nil) }); err != nil {
		return k.RedactError(err)
	}
	return k.site.Check(ctx, page)
}

func (k *Keeper) keep(ctx context.Context, page *browser.Page) error {
	cookies, err := page.Cookies(ctx, k.site.Origin)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(cookies, func(c browser.Cookie) bool { return c.Name == k.site.Cookie })
	if i < 0 {
		k.refused = errors.New("the site answered the login form without starting a session")
		return k.refused
	}
	if err := k.jar.save(cookies[i]); err != nil {
		return fmt.Errorf("keep session: %w", err)
	}
	return nil
}
