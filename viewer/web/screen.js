// A visual run's screenshots, each with the command that answered it drawn on top.

/** @import { Point } from "./grid.js" */
/** @import { Story } from "./story.js" */
/** @import { Json } from "./types.js" */
import { arrow, ring, stroke } from "./aims.js";
import { fill, h, onKeys, onResize, s } from "./dom.js";
import { fields, parseJSON, words } from "./format.js";
import { imageURL } from "./source.js";
import { pill } from "./widgets.js";

/** @param {string} reply */
export function commandOf(reply) {
  const { command, note, ...rest } = fields(parseJSON(reply));
  const given = Object.entries(rest).filter(([, value]) => value !== null);
  return {
    name: typeof command === "string" ? command : "?",
    note: typeof note === "string" ? note : reply,
    detail: given.map(([key, value]) => `${key} ${typeof value === "string" ? value : JSON.stringify(value)}`).join(", "),
    from: pointOf(rest["x"], rest["y"]),
    to: pointOf(rest["to_x"], rest["to_y"]),
  };
}

/** @param {Json | undefined} x @param {Json | undefined} y */
const pointOf = (x, y) => (typeof x === "number" && typeof y === "number" ? { x, y } : undefined);

export class ScreenView {
  picture = /** @type {HTMLImageElement} */ (h("img.picture", { alt: "The screenshot that the model was shown" }));
  marks = s("svg.map");
  stage = h("div.stage", {}, this.picture, this.marks, h("div.missing", {}, "This screenshot is no longer stored."));
  caption = h("div.command");
  film = h("div.film");
  element = h("div.screen", {}, this.stage, this.caption, this.film);
  at = 0;
  chosen = 0;

  /** @param {Story} story @param {AbortSignal} signal */
  constructor(story, signal) {
    this.story = story;
    for (const event of ["load", "error"]) {
      this.picture.addEventListener(event, () => {
        this.stage.classList.toggle("blank", event === "error");
        this.mark();
      });
    }
    onResize(this.stage, () => this.mark(), signal);
    onKeys({ "[": () => this.choose(this.chosen - 1), "]": () => this.choose(this.chosen + 1) }, signal);
  }

  get shots() {
    return this.story.decisions[this.at]?.shots ?? [];
  }

  /** @param {number} at */
  show(at) {
    const chosen = at === this.at ? this.chosen : 0;
    this.at = at;
    fill(this.film, this.shots.map(({ image, reply, fault }, i) =>
      h(fault ? "button.refused" : "button", { onclick: () => this.choose(i) },
        h("img", { src: imageURL(image), alt: "" }), h("span", {}, `${i + 1} ${commandOf(reply).name}`))));
    this.choose(chosen);
  }

  /** @param {number} index */
  choose(index) {
    const shot = this.shots[index];
    if (!shot) return;
    this.chosen = index;
    [...this.film.children].forEach((button, i) => button.setAttribute("aria-current", String(i === index)));
    const { name, detail, note } = commandOf(shot.reply);
    fill(this.caption, h("b", {}, name), detail && h("code", {}, detail),
      shot.fault && pill("bad", words(shot.fault.code)), h("span.muted", { title: note }, shot.fault?.message ?? note));
    this.picture.src = imageURL(shot.image);
    this.mark();
  }

  /** The command's points are in the pixels of the picture that the model got, unless they are still on its grid. */
  mark() {
    const { naturalWidth: width, naturalHeight: height, complete } = this.picture;
    const shot = this.shots[this.chosen];
    const { from, to } = commandOf(shot?.reply ?? "");
    if (!from || (this.story.run.spec.grid && !shot?.played) || !complete || !width) return void fill(this.marks);
    const box = this.stage.getBoundingClientRect();
    const scale = Math.min(box.width / width, box.height / height);
    const project = (/** @type {Point} */ { x, y }) => ({ x: box.width / 2 + (x - width / 2) * scale, y: box.height / 2 + (y - height / 2) * scale });
    const p = project(from);
    const sights = `${ring(p, 11)}M${p.x - 18} ${p.y}h10m16 0h10M${p.x} ${p.y - 18}v10m0 16v10`;
    fill(this.marks, s("g.aim", {}, to ? [stroke(ring(p, 5)), ...arrow(p, project(to))] : stroke(sights)));
  }
}
