// Throws unless this is the site's own login form. Given a password, fills the
// form in and sends it in the same turn, so that nothing can change in between.
/**
 * @param {{
 *   url: string,
 *   form: {selector: string, user: string, password: string, hidden: Record<string, string>},
 *   user?: string,
 *   password?: string,
 * }} arg
 */
({ url, form: want, user, password }) => {
  const own = new URL(url);
  /** @param {URL | Location} u */
  const isOwn = (u) => u.origin === own.origin && u.pathname === own.pathname;
  if (!isOwn(location)) throw new Error("the login page leads somewhere else");

  const form = document.querySelector(want.selector);
  if (!(form instanceof HTMLFormElement)) throw new Error("the login page has no login form");
  const action = new URL(form.getAttribute("action") || location.href, document.baseURI);
  if (!isOwn(action) || form.getAttribute("method")?.toLowerCase() !== "post") {
    throw new Error("the login form does not post to the login page");
  }

  /** @param {string} name */
  const input = (name) => {
    const element = form.elements.namedItem(name);
    if (!(element instanceof HTMLInputElement)) throw new Error(`the login form has no field ${name}`);
    return element;
  };
  if (Object.entries(want.hidden).some(([name, value]) => input(name).value !== value)) {
    throw new Error("the login form would do more than log in");
  }
  const [userInput, passwordInput] = [input(want.user), input(want.password)];
  if (passwordInput.type !== "password") throw new Error("the login form would show the password");

  if (user === undefined || password === undefined) return;
  userInput.value = user;
  passwordInput.value = password;
  form.requestSubmit();
};
