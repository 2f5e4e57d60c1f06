// Stops a person's input. ofb's own is told apart by its date, long before the page began.
{
  const types = `auxclick click contextmenu dblclick keydown keypress keyup wheel touchend touchmove touchstart
    mousedown mouseenter mouseleave mousemove mouseout mouseover mouseup
    pointerdown pointerenter pointerleave pointermove pointerout pointerover pointerup`;
  /** Where ofb last pressed the mouse. @type {EventTarget | undefined} */
  let pressed;
  /** The browser has one mouse, and loses track of a click if a person uses it between press and release. */
  let disturbed = false;

  const onEvent = (/** @type {Event} */ event) => {
    if (!event.isTrusted) return;
    const ours = event.timeStamp <= 0;
    if (!ours || (disturbed && event.type === "click" && /** @type {MouseEvent} */ (event).detail > 0)) {
      disturbed = true;
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    const [target] = event.composedPath();
    if (event.type === "mousedown") [pressed, disturbed] = [target, false];
    if (event.type === "mouseup" && disturbed && target === pressed && /** @type {MouseEvent} */ (event).button === 0) {
      const click = new MouseEvent("click", event);
      queueMicrotask(() => target.dispatchEvent(click));
    }
  };
  for (const type of types.split(/\s+/)) window.addEventListener(type, onEvent, { capture: true, passive: false });
}
