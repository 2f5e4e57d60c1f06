// Reads the facts of a page. No link that acts, and so no token, leaves the page.
() => {
  /**
   * @param {Element | null | undefined} root
   * @param {string} selector
   */
  const text = (root, selector) => root?.querySelector(selector)?.textContent?.trim() ?? "";

  /** @param {Element} row */
  const arrowOf = (row) => {
    const arrow = row.querySelector(`a[id="up_${row.id}"]`);
    if (arrow) return arrow.classList.contains("nosee") ? "voted" : "open";
    if (!row.querySelector("td.votelinks")) return "job";
    return text(row, "td.votelinks") === "*" ? "own" : "closed";
  };

  const rows = [...document.querySelectorAll("#hnmain tr.athing")];
  const stories = rows
    .filter((row) => /^\d+$/.test(row.id) && row.querySelector(".titleline"))
    .map((row) => ({
      id: row.id,
      rank: parseInt(text(row, ".rank"), 10) || 0,
      title: text(row, ".titleline > a"),
      points: parseInt(text(row.nextElementSibling, ".score"), 10) || 0,
      arrow: arrowOf(row),
    }));

  // The header names the account and links to login, which is not the agent's business.
  const main = document.getElementById("hnmain");
  const content = document.getElementById("bigbox") ?? rows[0]?.closest("table");
  const more = document.querySelector("a.morelink");
  return {
    url: location.href,
    bare: !main,
    user: text(main, ".pagetop a#me"),
    loginForm: !main && !!document.querySelector("input[type=password]"),
    captcha: !main && !!document.querySelector(".g-recaptcha"),
    text: (main ? content : document.body)?.innerText ?? "",
    stories,
    more: more instanceof HTMLAnchorElement ? more.href : "",
  };
};
