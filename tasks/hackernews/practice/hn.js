// As on the real site, a click shows the vote at once, sends it in the
// background and ignores the reply.
document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a.clicky");
  if (!(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();

  const url = new URL(link.href);
  const id = url.searchParams.get("id");
  const up = url.searchParams.get("how") === "up";
  document.getElementById(`up_${id}`)?.classList.toggle("nosee", up);

  const unvote = document.createElement("a");
  unvote.id = `un_${id}`;
  unvote.className = "clicky";
  unvote.href = link.href.replace("how=up", "how=un");
  unvote.textContent = "unvote";
  document.getElementById(`unv_${id}`)?.replaceChildren(...(up ? [" | ", unvote] : []));

  url.searchParams.set("js", "t");
  new Image().src = url.href;
});
