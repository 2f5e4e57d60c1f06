// Every node is made here, and strings only ever become text nodes.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: never) => unknown)>} Attributes */

/**
 * Makes an HTML element. Attributes named on… add listeners.
 * @param {string} selector a tag with any classes, as in "p.note.small"
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag = "div", ...classes] = selector.split(".");
  return configure(document.createElement(tag), classes, attributes, children);
}

/**
 * Makes an SVG element, as h does.
 * @param {string} selector
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function s(selector, attributes = {}, ...children) {
  const [tag = "g", ...classes] = selector.split(".");
  return configure(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, attributes, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {string[]} classes
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function configure(element, classes, attributes, children) {
  if (classes.length) element.setAttribute("class", classes.join(" ").trim());
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children. Those that are false or missing are left out.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const kept = children.flat(2).filter((child) => child !== false && child !== null && child !== undefined && child !== "");
  keepFocus(element, () => element.replaceChildren(...kept.map((child) => (child instanceof Node ? child : String(child)))));
  return element;
}

/** What tells a control from its neighbours, and outlasts its text and its state. @param {Element} control */
const identity = (control) => [control.tagName, ...["href", "name", "value", "data-sort"].map((name) => control.getAttribute(name))].join();

/**
 * Makes a change to an element's children, and hands the keyboard's focus to what took its holder's place.
 * @param {Element | ShadowRoot} parent
 * @param {() => void} change
 */
export function keepFocus(parent, change) {
  const holder = parent.isConnected && /** @type {Document} */ (parent.getRootNode()).activeElement;
  if (!holder || holder === parent || !parent.contains(holder)) return change();
  const alike = () => [...parent.querySelectorAll(holder.tagName)].filter((other) => identity(other) === identity(holder));
  const rank = alike().indexOf(holder);
  change();
  /** @type {HTMLElement | undefined} */ (holder.isConnected ? holder : alike()[rank])?.focus({ preventScroll: true });
}

/** Space belongs to a button only if the keyboard went there. A browser forgets how it did at the first key. */
let focusedByPointer = false;
addEventListener("pointerdown", () => (focusedByPointer = true), { capture: true });
addEventListener("keydown", ({ key }) => (focusedByPointer &&= key !== "Tab"), { capture: true });

/**
 * Fills an element, but keeps the children that would look the same. A live
 * page then does not take a selection or a button from under the pointer.
 * @param {Element} element
 * @param {Child[]} children elements
 */
export function refill(element, ...children) {
  const fresh = [...h("div", {}, ...children).children];
  keepFocus(element, () => {
    fresh.forEach((child, i) => {
      const old = element.children[i];
      if (!old) element.append(child);
      else if (!old.isEqualNode(child)) old.replaceWith(child);
    });
    while (element.children.length > fresh.length) element.lastElementChild?.remove();
  });
}

/** The words that some children show, with a space wherever an element ends. @param {Child[]} children */
export function wordsOf(...children) {
  const all = h("div", {}, ...children);
  for (const element of all.querySelectorAll("*")) element.replaceWith(" ", ...element.childNodes, " ");
  return all.textContent;
}

/**
 * Calls draw whenever the element gets a size, until signal aborts.
 * @param {Element} element
 * @param {() => void} draw
 * @param {AbortSignal} signal
 */
export function onResize(element, draw, signal) {
  const observer = new ResizeObserver(draw);
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * Binds keys until signal aborts. Typing and the browser's own shortcuts are left alone.
 * @param {Record<string, (event: KeyboardEvent) => void>} bindings
 * @param {AbortSignal} signal
 */
export function onKeys(bindings, signal) {
  addEventListener("keydown", (event) => {
    const busy = event.key === " " && !focusedByPointer ? "input, select, dialog, button, summary" : "input, select, dialog";
    const act = bindings[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey || (event.target instanceof Element && event.target.closest(busy))) return;
    event.preventDefault();
    act(event);
  }, { signal });
}
