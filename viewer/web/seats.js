// The switch between the seats of a shared match.

/** @import { Story } from "./story.js" */
import { go } from "./address.js";
import { h, onKeys, refill } from "./dom.js";
import { score } from "./format.js";

/** @param {Story} story @param {(run: string) => string} address of this moment from another seat @param {AbortSignal} signal */
export function seatSwitch(story, address, signal) {
  const element = h("nav.seats", { "aria-label": "Seats" });
  onKeys(Object.fromEntries(story.seats.map(({ id }, i) => [i + 1, () => go(address(id))])), signal);
  const draw = () => refill(element, story.seats.map((seat, i) =>
    h(`a.button.${story.colour(i)}`, { href: address(seat.id), "aria-current": i === story.own && "page", title: `${seat.agent}, seat ${i + 1}` },
      h("i.swatch"), h("span", {}, story.agent(i), h("small", {}, story.players[i]?.name)), seat.score !== undefined && h("b", { title: "Score" }, score(seat.score)))));
  return { element, draw };
}
