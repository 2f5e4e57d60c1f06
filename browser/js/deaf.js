// Stops a person's input. ofb's own is told apart by its date, long before the page began.
() => {
  const types = `auxclick click contextmenu dblclick keydown keypress keyup mousedown mousemove mouseout mouseover mouseup
    pointerdown pointermove pointerout pointerover pointerup touchend touchmove touchstart wheel`;
  const stop = (/** @type {Event} */ event) => {
    if (!event.isTrusted || event.timeStamp <= 0) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of types.split(/\s+/)) window.addEventListener(type, stop, { capture: true, passive: false });
};
