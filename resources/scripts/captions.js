// The text that visibly labels a field that has no label in the markup.
const dom = use("dom");
const scan = use("scan");
const { frameOf } = use("code_editors");
const { hasWords, isInline, isShown, pieces, textOf } = use("text");
const { TICK_ROLES, holdsControl, holdsField, isField, labelled, roleOf } = use("roles");
const { nativeOf, widgetFor } = use("faces");

const LONGEST = 90;
const LEVELS = 5;
const BOUNDS = new Set(["form", "body", "fieldset", "table", "main", "header", "footer", "nav", "dialog"]);

const isCell = (element) => ["td", "th"].includes(dom.tag(element));
const nearestCell = scan.nearest(isCell);
const elementOf = (node) => (dom.isText(node) ? scan.parent(node) : node);
const cellOf = (node) => nearestCell(elementOf(node));
const headingAround = scan.nearest((element) => /^(h[1-6]|legend)$/.test(dom.tag(element)));
const isRival = (element) => isField(element) && !widgetFor(element);
const holdsRival = (element) =>
  holdsField(element) && dom.query(element, "*").some((inner) => isRival(inner) && isShown(inner));
const labelsAnother = (element) => labelled(element) && !widgetFor(labelled(element));

/** The nearest run of text on one side of a node. Null where another field comes first. */
function textBeside(node, step) {
  const run = [];
  for (const next of scan.beside(node, step)) {
    const begun = run.some((part) => hasWords(textOf(part)));
    if (dom.isElement(next)) {
      if (!isShown(next) || widgetFor(next)) continue;
      const foreign = isRival(next) || holdsRival(next) || labelsAnother(next);
      if (foreign && !begun) return null;
      if (foreign || (begun && !isInline(next)) || (begun && roleOf(next) === "button")) break;
      if (roleOf(next) === "button" || (!begun && step < 0 && (roleOf(next) || holdsOnlyControls(next)))) continue;
      if (!isInline(next) && hasWords(textOf(next))) return [next];
    }
    run.push(next);
  }
  return (step < 0 ? run.reverse() : run).filter((part) => textOf(part));
}

const holdsOnlyControls = (element) => holdsControl(element) && !pieces(element, roleOf, 1).length;
const wordsOf = (nodes) => nodes.map(textOf).join(" ");
const isCaption = (nodes) => Boolean(nodes) && hasWords(wordsOf(nodes)) && wordsOf(nodes).length <= LONGEST;

const hasColumns = (row) => dom.isElement(row) && scan.children(row).filter(textOf).length > 1;

/** The figure at the end of a slider's scale, an editor's line numbers, or the words that an empty one shows. */
const isPartOf = (field, words) =>
  roleOf(field) === "slider" || (frameOf(field) && !/\p{L}/u.test(words))
    ? !/\p{L}{3}/u.test(words)
    : field.isContentEditable === true && /(…|\.\.\.)$/.test(words);

function inMarkup(field, step) {
  for (let node = field, level = 0; node && level < LEVELS && !BOUNDS.has(dom.tag(node)); level++) {
    if (dom.tag(node) === "tr" && (step > 0 || scan.beside(node, -1, 2).some(hasColumns))) break;
    const nodes = textBeside(node, step);
    if (!nodes || (hasWords(wordsOf(nodes)) && !isPartOf(field, wordsOf(nodes)))) return nodes;
    node = scan.parent(node);
  }
  return null;
}

const isHead = scan.memo(
  (row) => row.cells.length > 1 && [...row.cells].every((cell) => dom.tag(cell) === "th" || !textOf(cell)),
);
const tableOf = scan.nearest((element) => dom.tag(element) === "table");
const columnOf = scan.memo((cell) => {
  const before = cell.previousElementSibling;
  return before ? columnOf(before) + (before.colSpan ?? 0) : 0;
});

/** The column's heading, or else the cell just above. */
function overhead(field) {
  const cell = cellOf(field);
  const row = cell && scan.parent(cell);
  const table = row && tableOf(row);
  if (!table || dom.tag(row) !== "tr") return {};
  const over = (other) => {
    const found = other?.cells && other !== row && scan.children(other).find((one) => columnOf(one) === columnOf(cell));
    return found && !holdsField(found) && isCaption([found]) ? [found] : null;
  };
  return {
    heading: table.rows[0] && isHead(table.rows[0]) && over(table.rows[0]),
    above: over(row.previousElementSibling),
  };
}

const isFolded = (element) =>
  scan.display(element) === "contents"
    ? isFolded(scan.parent(element))
    : !dom.checkVisibility(element) || dom.matches(element, "details:not([open])");
const textRect = (node) => (isFolded(scan.parent(node)) ? new DOMRect() : dom.textRect(node));
const rectOf = scan.memo((node) => (dom.isText(node) ? textRect(node) : scan.rect(node)));

/** How far a text is from a field when it stands on its line to the left, just above it or over it. */
function distance(text, field) {
  const overlap = Math.min(text.bottom, field.bottom) - Math.max(text.top, field.top);
  if (!text.width) return Infinity;
  if (overlap > Math.min(text.height, field.height) / 2)
    return text.left < field.right ? Math.max(0, field.left - text.right) / 8 : Infinity;
  const aligned = text.left < field.right && text.right > field.left;
  return aligned && text.top < field.top ? 12 + Math.max(0, field.top - text.bottom) : Infinity;
}
const NEAR = 48;

/** The loose texts in an element, or null when there are too many to search. */
const looseTexts = scan.memo((element) => {
  const found = [];
  for (const node of scan.childNodes(element)) {
    if (dom.isText(node)) {
      if (isCaption([node])) found.push(node);
    } else if (!roleOf(node) && !labelsAnother(node) && isShown(node)) {
      const inner = looseTexts(node);
      if (!inner) return null;
      found.push(...inner);
    }
    if (found.length > 80) return null;
  }
  return found;
});

function onScreen(field) {
  let texts = [];
  for (let scope = scan.parent(field), level = 0; scope && level < LEVELS && looseTexts(scope); level++) {
    texts = looseTexts(scope);
    if (BOUNDS.has(dom.tag(scope))) break;
    scope = scan.parent(scope);
  }
  const away = (node) => distance(rectOf(node), scan.rect(field));
  const [best] = texts.filter((node) => away(node) <= NEAR).sort((one, other) => away(one) - away(other));
  return best && !isNearerAnother(best, field) ? [best] : null;
}

/** Whether another field stands between the text and this one. */
function isNearerAnother(text, field) {
  const between = scan.beside(field, -1).filter((node) => dom.isElement(node) && isRival(node));
  return between.some((other) => distance(rectOf(text), scan.rect(other)) < distance(rectOf(text), scan.rect(field)));
}

/** Of a row of boxes for one character each, only the first bears the caption. */
const continuesCode = (field) => field.maxLength === 1 && scan.beside(field, -1).find(dom.isElement)?.maxLength === 1;

/** A caption under a field, in a box that holds just the two. */
function underneath(field) {
  const box = scan.parent(field);
  if (!box || dom.attr(field, "placeholder") || dom.query(box, "input, select, textarea").length > 1) return null;
  const nodes = textBeside(field, 1)?.filter((node) => textOf(node));
  const isAll = isCaption(nodes) && wordsOf(nodes) === textOf(box) && wordsOf(nodes).split(" ").length <= 4;
  return isAll && rectOf(nodes[0]).top >= scan.rect(field).bottom - 2 ? nodes : null;
}

/** The words after it, unless only those before it stand on its line. */
function besideTick(field) {
  const [after, before] = [inMarkup(field, 1), inMarkup(field, -1)].map((nodes) => (isCaption(nodes) ? nodes : null));
  const box = scan.rect(field);
  const isOnItsLine = (nodes) => nodes.some((node) => rectOf(node).top < box.bottom && rectOf(node).bottom > box.top);
  return after && before && !isOnItsLine(after) && isOnItsLine(before) ? before : (after ?? before);
}

function captionNodes(field) {
  const { heading, above } = overhead(field);
  if (TICK_ROLES.has(roleOf(field))) return heading || besideTick(field);
  const before = inMarkup(field, -1);
  const inOwnCell = before?.length && cellOf(before[0]) === cellOf(field);
  if (heading && !inOwnCell) return heading;
  const written = [before, above].find(isCaption);
  if (written && written === above) return above;
  if (!scan.isRendered(field) || continuesCode(field)) return written;
  if (!before && underneath(field)) return underneath(field);
  if (written?.some((node) => distance(rectOf(node), scan.rect(field)) <= NEAR)) return written;
  const seen = onScreen(field);
  return seen && !isPartOf(field, wordsOf(seen)) ? seen : (written ?? seen);
}

/** The caption's text, and whether it is a heading, which more often names a whole form. */
const captionOf = scan.memo((field) => {
  const native = nativeOf(field);
  const nodes = captionNodes(field) ?? (native && captionNodes(native)) ?? [];
  return { text: wordsOf(nodes), isHeading: nodes.some((node) => headingAround(elementOf(node))) };
});

/** The text just before a group of options. */
const captionBefore = (element) => {
  const nodes = inMarkup(element, -1);
  return isCaption(nodes) ? wordsOf(nodes) : "";
};

return { captionBefore, captionOf };
