// Values that are known by their label, or by their column's heading, whatever they say.
const dom = use("dom");
const scan = use("scan");
const { fullText, isInline, textOf } = use("text");
const { textCaption } = use("rows");

const LONGEST_LABEL = 60;
const LONGEST_VALUE = 5000;

const plain = (text) => text.replace(/[\s:：*]+$/, "");
const says = (node, label) => plain(textOf(node)).toLowerCase() === label.toLowerCase();
const wholeText = (node) => (dom.isText(node) ? textOf(node) : fullText(node, LONGEST_VALUE));
const shown = (test) => scan.tree().elements.filter((element) => test(element) && scan.isRendered(element));

/** What follows a label. An empty cell or block is an empty value, and is not passed over for the next label. */
function valueAfter(label) {
  const isValue = (node) => plain(textOf(node)) || (dom.isElement(node) && !isInline(node) && dom.tag(node) !== "br");
  for (let node = label; node && plain(textOf(node)) === plain(textOf(label)); node = scan.parent(node)) {
    const value = scan.beside(node, 1).find(isValue);
    if (value) return value;
  }
  return null;
}

const isHeadings = (row) => scan.children(row).every((cell) => dom.tag(cell) === "th");
const isLabel = (element) =>
  !dom.closest(element, (one) => dom.tag(one) === "a" || (dom.tag(one) === "tr" && isHeadings(one)));

/** The different texts that follow this label. */
function values(label) {
  const texts = shown(() => true).flatMap((element) => scan.childNodes(element).filter(dom.isText));
  const labels = texts.filter((text) => says(text, label) && isLabel(scan.parent(text)));
  return [...new Set(labels.map(valueAfter).filter(Boolean).map(wholeText))];
}

/** The element's label, if that alone leads back to the element's text. */
function labelOf(element) {
  const caption = textCaption(element);
  const label = caption ? plain(textOf(caption)) : "";
  const found = label && label.length <= LONGEST_LABEL ? values(label) : [];
  return found.length === 1 && found[0] === wholeText(element) ? label : "";
}

const headingsOf = (table) => [...([...table.rows].find(isHeadings)?.cells ?? [])];
const cellsOf = (row) => [...row.cells].map(textOf).filter(Boolean);

/** The heading of the table's column that the element fills, and the texts of its row. */
function columnOf(element) {
  const cell = dom.closest(element, (one) => dom.tag(one) === "td");
  const table = cell && dom.closest(cell, (one) => dom.tag(one) === "table");
  const heading = table && textOf(cell) === textOf(element) && headingsOf(table)[cell.cellIndex];
  return heading && plain(textOf(heading)) ? [plain(textOf(heading)), cellsOf(scan.parent(cell))] : null;
}

/** For each row under this heading: its texts, and the one in that column. */
function column(heading) {
  return shown((element) => dom.tag(element) === "table").flatMap((table) => {
    const headings = headingsOf(table);
    const index = headings.findIndex((cell) => says(cell, heading));
    const isRecord = (row) => !isHeadings(row) && row.cells.length === headings.length && scan.isRendered(row);
    return index < 0 ? [] : [...table.rows].filter(isRecord).map((row) => [cellsOf(row), wholeText(row.cells[index])]);
  });
}

return {
  column: scan.look(column),
  columnOf: scan.look(columnOf),
  labelOf: scan.look(labelOf),
  values: scan.look(values),
};
