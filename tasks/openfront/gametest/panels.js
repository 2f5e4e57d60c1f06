// Opens the client's own two panels on a player, and reads their text.
/// <reference path="../client/page/ofb.d.ts" />
/* global ofb */
/* exported readPanels */

/** @param {string} name */
async function readPanels(name) {
  const game = /** @type {any} */ (ofb.view());
  const player = game.players().find((/** @type {any} */ p) => p.name() === name);
  const [overlay, panel] = /** @type {any[]} */ (["player-info-overlay", "player-panel"].map((tag) => document.querySelector(tag)));
  const [tile] = (await player.borderTiles()).borderTiles;
  Object.assign(overlay, { player, playerProfile: await player.profile() }).setVisible(true);
  panel.show(await game.myPlayer().actions(tile), tile);
  await panel.tick();
  panel.requestUpdate();
  await Promise.all([overlay.updateComplete, panel.updateComplete]);
  const words = (/** @type {Element} */ element) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.textContent?.trim() && node.parentElement?.tagName !== "STYLE") found.push(node.textContent.trim());
    }
    return found;
  };
  const shown = { overlay: words(overlay), panel: words(panel), smiley: overlay.querySelector("relation-smiley")?.relation ?? 2 };
  panel.hide();
  return shown;
}
