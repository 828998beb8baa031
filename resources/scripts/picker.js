// Lets the person point at anything. The page hears nothing of the mouse meanwhile.
const dom = use("dom");
const scan = use("scan");
const eyes = use("eyes");
const { pieces, textOf } = use("text");
const { isField } = use("roles");
const outline = use("outline");
const { controlAt, originOf } = use("recorder/aim");

const SWALLOWED = ["pointerdown", "mousedown", "mouseup", "click", "auxclick", "dblclick", "contextmenu", "dragstart"];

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
  keydown(event) {
    if (event.key !== "Escape") return;
    swallow(event);
    answer ??= { key: "" };
  },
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
