// The position that the map, the charts and the decision share, and its controls.

import { fill, h, onKeys } from "./dom.js";
import { icon, iconButton } from "./widgets.js";

/** In decisions a second. */
const speeds = [1, 4, 12];

export class Cursor {
  at = 0;
  last = 0;
  speed = 4;
  timer = 0;
  /** @type {(() => void)[]} */
  listeners = [];
  playButton = iconButton("play", "Play or pause (Space)", () => this.toggle());

  /** @param {number} last @param {number} at */
  constructor(last, at) {
    this.last = Math.max(last, 0);
    this.at = this.clamp(at);
  }

  /** @param {number} at */
  clamp(at) {
    return Math.max(0, Math.min(this.last, Math.round(at) || 0));
  }

  /** Calls draw after every move. @param {() => void} draw */
  watch(draw) {
    this.listeners.push(draw);
  }

  announce() {
    for (const draw of this.listeners) draw();
  }

  /** A move by the user, which stops play. @param {number} at */
  go(at) {
    this.pause();
    if (this.clamp(at) === this.at) return;
    this.at = this.clamp(at);
    this.announce();
  }

  /** Goes to the nearest of the stops in a direction, and around at the end. @param {number[]} stops ascending */
  jump(stops, direction = 1) {
    const stop = direction > 0 ? stops.find((at) => at > this.at) ?? stops[0] : stops.findLast((at) => at < this.at) ?? stops.at(-1);
    if (stop !== undefined) this.go(stop);
  }

  pause() {
    if (!this.timer) return;
    clearTimeout(this.timer);
    this.timer = 0;
    fill(this.playButton, icon("play"));
  }

  toggle() {
    if (this.timer) return this.pause();
    if (this.at === this.last) this.go(0);
    fill(this.playButton, icon("pause"));
    const wait = () => {
      this.timer = window.setTimeout(() => {
        this.at = this.clamp(this.at + 1);
        if (this.at < this.last) wait();
        else this.pause();
        this.announce();
      }, 1000 / this.speed);
    };
    wait();
  }

  /**
   * Makes the bar of controls and binds their keys.
   * @param {Node} position says where the cursor is
   * @param {{noun: string, stops: () => number[]}} marks what N and P jump between
   * @param {AbortSignal} signal
   */
  controls(position, { noun, stops }, signal) {
    const next = () => this.jump(stops());
    const previous = () => this.jump(stops(), -1);
    onKeys({
      ArrowLeft: (event) => this.go(this.at - (event.shiftKey ? 10 : 1)),
      ArrowRight: (event) => this.go(this.at + (event.shiftKey ? 10 : 1)),
      Home: () => this.go(0),
      End: () => this.go(this.last),
      " ": () => this.toggle(),
      n: next, N: next, p: previous, P: previous,
    }, signal);
    signal.addEventListener("abort", () => this.pause());

    const pace = h("button.pace", { title: "Decisions a second" }, `${this.speed}/s`);
    pace.addEventListener("click", () => {
      this.speed = speeds.find((speed) => speed > this.speed) ?? 1;
      fill(pace, `${this.speed}/s`);
    });
    const jumps = h("div.jumps", {}, iconButton("back", `Previous ${noun} (P)`, previous),
      h("button.next", { title: `Next ${noun} (N)`, onclick: next }, icon("flag"), h("span", {}, `Next ${noun}`)));
    this.watch(() => (jumps.hidden = !stops().length));
    this.playButton.classList.add("primary");
    return h("div.controls", {}, this.playButton,
      iconButton("back", "Previous decision (←)", () => this.go(this.at - 1)),
      iconButton("forward", "Next decision (→)", () => this.go(this.at + 1)),
      pace, position, jumps);
  }
}
