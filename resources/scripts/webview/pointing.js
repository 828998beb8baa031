// Where to point: an element's place in its viewport, and a frame's place in its parent.

function centreInView(element) {
  const boxes = [...element.getClientRects()];
  const box = boxes.find(({ width, height }) => width && height);
  if (!box) {
    const child = [...element.children].find((candidate) => candidate.getClientRects().length);
    if (child) return centreInView(child);
    throw new CommandError("element not interactable", "the element has no size and location");
  }
  const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
  const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
  return left < right && top < bottom ? { x: (left + right) / 2, y: (top + bottom) / 2 } : null;
}

const isUnder = (element, point) =>
  point !== null && element.getRootNode().elementsFromPoint(point.x, point.y).some((hit) => element.contains(hit));

function bringIntoView(element, force) {
  if (force || !isUnder(element, centreInView(element))) {
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  }
  const point = centreInView(element);
  if (!point) throw new CommandError("element not interactable", "the element cannot be scrolled into view");
  return point;
}

function requireUncovered(element, { x, y }) {
  const hit = element.getRootNode().elementFromPoint(x, y);
  // Text that is slotted into the element is reported as its host.
  if (hit === element.getRootNode().host && element.getRootNode().elementsFromPoint(x, y).includes(element)) return;
  for (let node = hit; node; node = node.assignedSlot ?? node.parentNode ?? node.host) {
    if (node === element) return;
  }
  const other = hit ? hit.cloneNode(false).outerHTML.slice(0, 200) : "none";
  const place = `(${Math.floor(x)}, ${Math.floor(y)})`;
  throw new CommandError(
    "element click intercepted",
    `Element is not clickable at point ${place}. Other element would receive the click: ${other}`,
  );
}

const pointingCommands = {
  pointAt(element, { toClick, scroll }) {
    if (toClick) requireShown(element);
    const point = bringIntoView(element, scroll);
    if (toClick) requireUncovered(element, point);
    return point;
  },

  // Null if the point is out of the parent's view.
  pointInParent(frame, { x, y }, { toClick }) {
    const box = frame.getBoundingClientRect();
    const style = getComputedStyle(frame);
    const point = {
      x: box.left + ((frame.clientLeft + parseFloat(style.paddingLeft) + x) * box.width) / frame.offsetWidth,
      y: box.top + ((frame.clientTop + parseFloat(style.paddingTop) + y) * box.height) / frame.offsetHeight,
    };
    if (!isUnder(frame, point)) return null;
    if (toClick) requireUncovered(frame, point);
    return point;
  },

  size(element) {
    const { width, height } = element.getBoundingClientRect();
    return { width, height };
  },

  // Lets what input has set off, such as a form's submission, begin.
  nextTask: () => scheduler.postTask(() => {}),

  // A change passes through layout, drawing and compositing, a frame each, before Qt can see it.
  async nextPaint() {
    for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
  },
};
