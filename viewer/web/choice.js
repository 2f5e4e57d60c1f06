// A row of tabs whose choice is part of the page's address.

import { h } from "./dom.js";

export class Choice {
  /** The chosen tab, once there are tabs. */
  key = "";

  /** @param {URLSearchParams} query @param {string} name there, which is empty for the first tab @param {() => void} onChange of the query */
  constructor(query, name, onChange) {
    this.query = query;
    this.name = name;
    this.onChange = onChange;
  }

  /** @param {Record<string, string>} labels by key @param {() => void} draw */
  tabs(labels, draw) {
    const [first = ""] = Object.keys(labels);
    const asked = this.query.get(this.name) ?? "";
    this.key = Object.hasOwn(labels, asked) ? asked : first;
    const buttons = Object.entries(labels).map(([key, label]) => {
      const button = h("button", { role: "tab", "data-tab": key, "aria-selected": String(key === this.key) }, label);
      button.addEventListener("click", () => {
        for (const other of buttons) other.setAttribute("aria-selected", String(other === button));
        this.key = key;
        this.query.set(this.name, key === first ? "" : key);
        this.onChange();
        draw();
      });
      return button;
    });
    return h("div.tabs", { role: "tablist" }, buttons);
  }
}
