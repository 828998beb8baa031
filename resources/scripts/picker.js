// Lets the person point at anything. The page hears nothing of the mouse, Enter or the arrow keys meanwhile.
const dom = use("dom");
const scan = use("scan");
const eyes = use("eyes");
const { pieces, textOf } = use("text");
const { isField } = use("roles");
const outline = use("outline");
const { isListed } = use("faces");
const { controlAt, originOf } = use("recorder/aim");

const SWALLOWED = ["pointerdown", "mousedown", "mouseup", "click", "auxclick", "dblclick", "contextmenu", "dragstart"];
const ARROWS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

let outlined = null;
let answer = null;

/** The control under the pointer, unless the pointer is on one text of several in a card. */
function meant(event) {
  const node = originOf(event);
  const control = controlAt(node);
  const isCard = control && !isField(control) && pieces(control, () => false, 2).length > 1;
  return control && !(isCard && textOf(node)) ? control : node;
}

function show(element) {
  if (element !== outlined) outline.draw(element ? [[element, ""]] : []);
  outlined = element;
}

const hasOwnText = (element) => scan.childNodes(element).some((node) => dom.isText(node) && textOf(node));
const isStop = (element) => scan.isRendered(element) && (isListed(element) || hasOwnText(element));

/** Outline the next control or text in reading order. The first press starts from what is in view. */
function walk(step) {
  const { elements, places } = scan.tree();
  const place = places.get(outlined);
  const ahead = !place ? elements : step > 0 ? elements.slice(place) : elements.slice(0, place - 1).reverse();
  const next = ahead.find((element) => isStop(element) && (place || scan.rect(element).top >= 0));
  next?.scrollIntoView({ block: "nearest", behavior: "instant" });
  if (next) show(next);
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

const LISTENERS = Object.entries({
  ...Object.fromEntries(SWALLOWED.map((type) => [type, swallow])),
  pointermove: scan.look((event) => show(dom.matches(meant(event), "html, body, iframe") ? null : meant(event))),
  pointerout: (event) => (!event.relatedTarget || dom.matches(event.relatedTarget, "iframe")) && show(null),
  pointerup: scan.look((event) => {
    swallow(event);
    if (event.isTrusted && !dom.matches(meant(event), "html, body")) answer ??= { key: eyes.keyOf(meant(event)) };
  }),
  keydown: scan.look((event) => {
    if (event.key === "Escape") answer ??= { key: "" };
    else if (Object.hasOwn(ARROWS, event.key)) walk(ARROWS[event.key]);
    else if (event.key !== "Enter") return;
    else if (event.isTrusted && outlined) answer ??= { key: eyes.keyOf(outlined) };
    swallow(event);
  }),
  keyup: scan.look((event) => event.key === "Tab" && !dom.matches(meant(event), "html, body") && show(meant(event))),
});

/** Start if need be. Returns the key of what was picked, "" after Escape, and null until then. */
function watch() {
  for (const [type, listener] of LISTENERS) dom.listen(window, type, listener, true);
  return answer?.key ?? null;
}

function stop() {
  for (const [type, listener] of LISTENERS) dom.unlisten(window, type, listener, true);
  show(null);
  answer = null;
}

return { stop, watch };
