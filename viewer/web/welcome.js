// What a page shows in place of an empty store.

import { command, dataDir } from "./command.js";
import { h } from "./dom.js";
import { verbatim } from "./widgets.js";

/** @param {string} title */
export function welcome(title) {
  return h("section.empty", {},
    h("h1", {}, title),
    h("p", {}, "Nothing is stored in ", h("code", {}, dataDir), ". Start a run in another terminal and it will appear here, live."),
    h("h2", {}, "Play a practice match, with no game or key"), command("run", "--game", "practice", "--agent", "greedy"),
    h("h2", {}, "Let a model play the real client"), command("run", "--game", "DIR", "--model", "MODEL"),
    h("h2", {}, "Load someone else's runs, or look in another folder"), command("import", "FILE"), verbatim("ofb view --data DIR"));
}
