// Keeps the match on screen and running, whatever is clicked or pressed.
/* global client, ofb */
/* exported stay */

function stay() {
  // Exit buttons, links and reloads.
  window.navigation.addEventListener("navigate", (event) => event.preventDefault());
  window.open = () => null;
  Element.prototype.requestFullscreen = async () => {};
  const follow = (/** @type {Event} */ event) => event.composedPath().some((node) => node instanceof HTMLAnchorElement) && event.preventDefault();
  for (const type of ["click", "auxclick"]) window.addEventListener(type, follow, true);
  for (const type of ["join-lobby", "leave-lobby"]) window.addEventListener(type, (event) => event.stopImmediatePropagation(), true);

  // The page's own server would pause, and lose intents while paused or behind. It never hears of them.
  const server = client?.transport.localServer;
  if (!server) return;
  const onMessage = server.onMessage.bind(server);
  server.onMessage = (message) => (message.type === "intent" ? void ofb.held.push(message.intent) : onMessage(message));
}
