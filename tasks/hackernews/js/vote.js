// Clicks the arrow of one story, and waits for the request that the click
// sends, since leaving the page would cancel it. It reports nothing: the page
// looks voted whatever the site answered.
/** @param {{id: string, waitMS: number}} arg */
async ({ id, waitMS }) => {
  const arrow = document.getElementById(`up_${id}`);
  if (!(arrow instanceof HTMLAnchorElement)) return;
  const link = new URL(arrow.href);
  const upvotes = link.searchParams.getAll("id").join() === id && link.searchParams.getAll("how").join() === "up";
  if (link.origin !== location.origin || link.pathname !== "/vote" || !upvotes) return;

  await new Promise((resolve) => {
    setTimeout(resolve, waitMS);
    new PerformanceObserver((list) => {
      if (list.getEntries().some((entry) => new URL(entry.name).pathname === "/vote")) resolve(undefined);
    }).observe({ type: "resource" });
    arrow.scrollIntoView({ block: "center" });
    arrow.click();
  });
};
