// Draws boxes over elements, in a layer that takes no events and that the page's styles cannot reach.
const dom = use("dom");
const scan = use("scan");
const { faceOf } = use("faces");
const { boxOf } = use("state");
const { DOCUMENT, nodeOf } = use("keys");

const COLOUR = "#e8590c";
const LAYER =
  "all: initial; position: fixed; inset: 0 auto auto 0; z-index: 2147483647; overflow: visible; pointer-events: none;";
const BOX = `position: fixed; box-sizing: border-box; border: 3px solid ${COLOUR}; border-radius: 5px; box-shadow: 0 0 0 1px #fff;`;
const BADGE = `position: absolute; left: -3px; top: -3px; padding: 0 5px; background: ${COLOUR}; color: #fff; font: bold 12px/16px sans-serif;`;
const MARGIN = 4;

let layer = null;

function styled(tag, style) {
  const element = dom.create(tag);
  element.style.cssText = style; // A content policy allows this, unlike a style attribute.
  return element;
}

const place = scan.look((marks) => {
  for (const { element, box } of marks) {
    const { x, y, width, height } = boxOf(faceOf(element));
    box.hidden = !width;
    const lengths = { left: x - MARGIN, top: y - MARGIN, width: width + 2 * MARGIN, height: height + 2 * MARGIN };
    for (const side of Object.keys(lengths)) box.style[side] = `${lengths[side]}px`;
  }
});

/** Outline each `[element, label]`, in place of what was outlined before. */
function draw(labelled) {
  layer?.remove();
  layer = null;
  if (!labelled.length) return;
  const own = (layer = styled("webhand-overlay", LAYER));
  const root = own.attachShadow({ mode: "open" });
  const marks = labelled.map(([element, label]) => {
    const box = root.appendChild(styled("div", BOX));
    if (label) box.appendChild(styled("div", BADGE)).textContent = label;
    return { element, box };
  });
  own.popover = "manual"; // The top layer is above modal dialogs too.
  dom.root().append(own);
  own.showPopover();
  const follow = () => {
    if (layer !== own) return;
    place(marks);
    setTimeout(follow, 60);
  };
  follow();
}

/** As `draw`, with keys for elements. Null if this is not the document meant. */
function drawKeys(meant, labelled) {
  if (meant !== DOCUMENT) return null;
  draw(labelled.map(([key, label]) => [nodeOf(key), label]).filter(([element]) => element));
  return true;
}

/** The document's markup, without the outline. */
const markup = () => dom.root().outerHTML.replace(layer?.outerHTML ?? "", "");

return { draw, drawKeys, markup };
