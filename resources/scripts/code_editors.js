// Code editors. Some are editable text; others take keys through a field that is out of sight, and draw the lines.
const dom = use("dom");
const scan = use("scan");

const KEYBOARD = "textarea, [role=textbox]:not(input, [contenteditable])";
const NOT_AN_EDITOR = "table, [role=grid], [role=treegrid], [contenteditable=true], h1, h2, h3";
const FIXED_WIDTH = /mono|courier|consol|menlo|monaco/i;
const LEVELS = 3;

const keepsSpaces = (element) => /^(pre|break-spaces)/.test(scan.style(element).whiteSpace);
const hasFixedWidth = (element) => FIXED_WIDTH.test(scan.style(element).fontFamily);
const isSliver = (box) => box.width <= 20 || box.height <= 3;

function isOutOfSight(field) {
  const holder = scan.parent(field);
  const isClipped = scan.overflow(holder) !== "visible" && isSliver(scan.rect(holder));
  return isClipped || isSliver(scan.rect(field)) || scan.rect(field).right < 0 || scan.style(field).opacity === "0";
}

function drawsLines(frame) {
  if (dom.matches(frame, "body, main, form") || dom.query(frame, NOT_AN_EDITOR).length) return false;
  const parts = [frame, ...dom.query(frame, ":not(textarea)").slice(0, 60)];
  return parts.some((part) => keepsSpaces(part) || hasFixedWidth(part));
}

/** The box in which the field's code is shown, if the field is that of a code editor. */
const frameOf = scan.memo((field) => {
  if (dom.has(field, "contenteditable"))
    return field.isContentEditable && keepsSpaces(field) && hasFixedWidth(field) ? field : null;
  if (!dom.matches(field, KEYBOARD) || !scan.isRendered(field) || !isOutOfSight(field)) return null;
  let frame = scan.parent(field);
  for (let level = 1; frame && level < LEVELS && isSliver(scan.rect(frame)); level++) frame = scan.parent(frame);
  return frame && !isSliver(scan.rect(frame)) && drawsLines(frame) ? frame : null;
});

const fieldsIn = scan.memo((root) => dom.query(root, `${KEYBOARD}, [contenteditable]`).filter(frameOf));

/** The field behind the editor that the node is part of. */
const fieldAt = (node) => fieldsIn(dom.rootOf(node)).find((field) => dom.contains(frameOf(field), node)) ?? null;

/** The field of the editor that is in the element. */
const fieldIn = (element) => fieldsIn(dom.rootOf(element)).find((field) => dom.contains(element, field)) ?? null;

const blockOf = scan.nearest((element) => !["inline", "contents"].includes(scan.display(element)));

function textNodes(frame) {
  const walker = document.createTreeWalker(frame, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const isAside = (node) => dom.closest(node, (element) => dom.matches(element, "textarea, style, [role=listbox]"));
  return nodes.filter((node) => scan.isRendered(scan.parent(node)) && !isAside(node));
}

/** An editable editor draws its prompt as a part that cannot be edited. */
function editableText(field) {
  const prompts = dom.query(field, "[contenteditable=false]").map((part) => part.innerText);
  const lines = scan.children(field);
  const isDivided = lines.length > 0 && lines.every((line) => scan.display(line) === "block");
  const text = isDivided ? lines.map((line) => line.innerText.replace(/\n$/, "")).join("\n") : field.innerText;
  return prompts.includes(text) ? "" : text;
}

function drawnText(frame) {
  const lines = [...Map.groupBy(textNodes(frame), (node) => blockOf(scan.parent(node)))].map(([block, nodes]) => ({
    block,
    text: nodes.map((node) => node.data).join(""),
  }));
  const isFigures = ({ text }) => /^\s*\d[\d\s]*$/.test(text);
  const margin = Math.min(
    ...lines.filter((line) => line.text.trim() && !isFigures(line)).map(({ block }) => scan.rect(block).left),
  );
  const isLineNumber = ({ block, text }) =>
    isFigures({ text }) &&
    (/right|end/.test(scan.style(block).textAlign) ||
      (Number.isFinite(margin)
        ? scan.rect(block).right <= margin + 1
        : scan.rect(block).width < scan.rect(frame).width / 4));
  const isBlankPart = ({ block, text }) => !text.trim() && (scan.position(block) === "absolute" || text.includes("\n"));
  return lines
    .filter((line) => !isLineNumber(line) && !isBlankPart(line))
    .sort((one, other) => scan.rect(one.block).top - scan.rect(other.block).top)
    .map(({ text }) => text)
    .join("\n");
}

/** The code on show. A long text may be drawn only around the caret. */
function codeIn(field) {
  const text = frameOf(field) === field ? editableText(field) : drawnText(frameOf(field));
  return text.replaceAll("\u200b", "").replaceAll("\u00a0", " ").trimEnd();
}

return {
  codeIn: scan.look(codeIn),
  fieldAt: scan.look(fieldAt),
  fieldIn: scan.look(fieldIn),
  frameOf: scan.look(frameOf),
};
