// HTML drag and drop for the driver's mouse. A native drag would follow the person's real mouse instead,
// so once armed, the next one is cancelled as it starts and played out here.

function makeDrag() {
  let armed = false;
  let drag = null;
  let justDropped = false;

  function fire(type, target, { clientX, clientY, screenX, screenY }, relatedTarget = null) {
    const place = { clientX, clientY, screenX, screenY };
    const flags = { bubbles: true, cancelable: true, composed: true };
    return target.dispatchEvent(new DragEvent(type, { ...place, ...flags, relatedTarget, dataTransfer: drag.data }));
  }

  function elementAt({ clientX, clientY }) {
    let element = document.elementFromPoint(clientX, clientY);
    for (let inner; (inner = element?.shadowRoot?.elementFromPoint(clientX, clientY)) && inner !== element; ) {
      element = inner;
    }
    return element;
  }

  function start(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
    drag = { source: event.composedPath()[0], data: new DataTransfer(), over: null, accepted: false };
    armed = false;
    if (!fire("dragstart", drag.source, event)) drag = null;
  }

  function move(event) {
    const target = elementAt(event);
    fire("drag", drag.source, event);
    if (target !== drag.over) {
      if (target) fire("dragenter", target, event, drag.over);
      if (drag.over) fire("dragleave", drag.over, event, target);
      drag.over = target;
    }
    drag.accepted = target !== null && !fire("dragover", target, event);
  }

  function drop(event) {
    move(event);
    if (drag.over) fire(drag.accepted ? "drop" : "dragleave", drag.over, event);
    fire("dragend", drag.source, event);
    drag = null;
    justDropped = true;
    setTimeout(() => (justDropped = false));
  }

  function hear(event) {
    if (!event.isTrusted) return;
    if (event.type === "pointerdown") justDropped = false;
    if (event.type === "dragstart" && armed) return start(event);
    if (event.type === "pointerup") armed = false;
    if (!drag && !justDropped) return;
    event.stopImmediatePropagation(); // a page gets no mouse events during a drag
    event.preventDefault();
    if (drag && event.type === "pointermove") move(event);
    if (drag && event.type === "pointerup") drop(event);
  }

  const types = ["dragstart", "pointerdown", "pointermove", "pointerup", "mousemove", "mouseup", "click"];
  return {
    arm: () => void (armed = !drag),
    listen: () => types.forEach((type) => addEventListener(type, hear, true)),
  };
}
