// The text that a person can read, in the units that they would read it in: a paragraph, a table row, a small card.
const dom = use("dom");
const scan = use("scan");
const { keyOf } = use("keys");
const { FIELDS, hasWords, isInline, textOf, tidy } = use("text");
const { regionOf, sectionOf } = use("context");
const { visibilityOf } = use("state");

const SMALL_CARD = 100;
const LONGEST_PIECE = 5000;
const MOST_PASSAGES = 3000;
const BREAK = "\u2028";
const BEFORE_LABEL = /\u2028(?=\s*[^:\u2028]{1,30}:\s)/; // a line such as "Status: Open" is a fact of its own
const HOLDS_MANY = new Set(["html", "body", "main", "form", "ul", "ol", "dl", "table", "thead", "tbody", "nav"]);

const blockOf = scan.nearest((element) => !isInline(element) && dom.tag(element) !== "br");
const rowOf = scan.nearest((element) => dom.tag(element) === "tr" || dom.attr(element, "role") === "row");
const isInField = scan.nearest((element) => FIELDS.has(dom.tag(element)));
const isSeen = scan.memo((block) => visibilityOf(block) !== "hidden");
const isHeadingRow = scan.memo((row) => Boolean(row) && scan.children(row).every((cell) => dom.tag(cell) === "th"));
const isSmall = (element) => textOf(element).length <= SMALL_CARD && scan.children(element).length <= 3;

/** A label and its value are often blocks side by side, and mean nothing apart. */
const unitOf = scan.memo((block) => {
  const inner = rowOf(block);
  const isAlone = inner && textOf(inner) === textOf(block); // as a label is, in a small table with its icon
  const row = (isAlone && rowOf(scan.parent(inner))) || inner;
  if (row && textOf(row).length < 3 * SMALL_CARD) return row;
  const above = scan.parent(block);
  if (dom.tag(block) === "dd") return scan.beside(block, -1).find((node) => isTerm(node)) ?? block;
  if (!above || isTerm(block) || dom.tag(block) === "h1" || HOLDS_MANY.has(dom.tag(above)) || !isSmall(above))
    return block;
  return above;
});
const isTerm = (node) => dom.isElement(node) && dom.tag(node) === "dt";

function read() {
  const units = new Map();
  const visit = (element, depth) => {
    for (const node of scan.childNodes(element)) {
      if (units.size >= MOST_PASSAGES || depth > 500) return;
      const isBreak = !dom.isText(node) && dom.tag(node) === "br";
      if (dom.isText(node) || isBreak) add(units, blockOf(element), isBreak ? BREAK : node.data.slice(0, LONGEST_PIECE));
      else if (scan.display(node) !== "none" && !isInField(node) && !isHiddenInline(node)) visit(node, depth + 1);
    }
  };
  if (dom.root()) visit(dom.root(), 0);
  return [...units].flatMap(([unit, blocks]) => {
    const texts = [...blocks.values()];
    const parts = texts.length === 1 ? texts[0].split(BEFORE_LABEL).map((line) => [line]) : [texts];
    const place = () => ({ heading: sectionOf(unit), region: regionOf(unit), is_title: isTitle(unit) });
    const worded = parts.map((pieces) => pieces.map(plain).filter(hasWords)).filter((pieces) => pieces.length);
    return worded.map((pieces) => ({ key: keyOf(unit), pieces, ...place() }));
  });
}

const plain = (text) => tidy(text.replaceAll(BREAK, " ")).toWellFormed();
const isTitle = (unit) => dom.tag(unit) === "h1" || (/^h[2-6]$/.test(dom.tag(unit)) && regionOf(unit) === "header");
const isHiddenInline = (element) => scan.display(element) === "inline" && !scan.isRendered(element);

function add(units, block, text) {
  if (!block || !isSeen(block) || isHeadingRow(rowOf(block))) return;
  const unit = unitOf(block);
  if (!units.has(unit)) units.set(unit, new Map());
  units.get(unit).set(block, (units.get(unit).get(block) ?? "") + text);
}

return { read: scan.look(() => dom.json(read())) };
