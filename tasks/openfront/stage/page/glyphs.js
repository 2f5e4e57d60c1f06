// The button that calls back an attack or a boat is an emoji. On a machine with
// no emoji font it would be an empty box, so there it becomes a plain cross.
/* exported mendGlyphs */

function mendGlyphs() {
  const [EMOJI, PLAIN, NO_SUCH_CHARACTER] = ["\u274c", "\u2715", "\u{10ffff}"];
  const attacks = document.querySelector("attacks-display");
  const pen = attacks?.textContent?.includes(EMOJI) && new OffscreenCanvas(1, 1).getContext("2d");
  if (!attacks || !pen || pen.measureText(EMOJI).width !== pen.measureText(NO_SUCH_CHARACTER).width) return;
  const texts = document.createTreeWalker(attacks, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) texts.currentNode.nodeValue = texts.currentNode.nodeValue?.replace(EMOJI, PLAIN) ?? null;
}
