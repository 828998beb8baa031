// Rows of real tables and ARIA grids, and the heading above each of their cells.
const dom = use("dom");
const scan = use("scan");
const { fullText, isShown, spokenText, textOf } = use("text");
const { markings } = use("extraction/marks");

const ROW = "tr, [role=row]";
const CELL = "td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]";
const GRID = "[role=grid], [role=treegrid], [role=table]";
const WIDEST_SPAN = 100;

const isRow = (element) => dom.matches(element, ROW);
const isCell = (element) => dom.matches(element, CELL);
const nearestTable = scan.nearest((element) => dom.matches(element, `table, ${GRID}`));
const nearestGrid = scan.nearest((element) => dom.matches(element, GRID));
const below = (element, test) =>
  scan.children(element).flatMap((child) => (test(child) ? [child] : below(child, test)));
const cellsOf = scan.memo((row) => below(row, isCell));
const rowsOf = scan.memo((table) => below(table, isRow));
const span = (cell, name) => Math.min(WIDEST_SPAN, Number(dom.attr(cell, name) || dom.attr(cell, `aria-${name}`)) || 1);

/** A grid may keep its headings and its body in tables of their own. */
function tableOf(row) {
  const own = nearestTable(row);
  return own && dom.matches(own, "[role=presentation], [role=none]") ? (nearestGrid(row) ?? own) : own;
}

/** For each row, the cell that stands in each column. A cell that spans is there more than once. */
const layoutOf = scan.memo((table) => {
  const rows = rowsOf(table);
  const lines = rows.map(() => []);
  rows.forEach((row, top) => {
    for (const cell of cellsOf(row).filter(isShown)) {
      let left = 0;
      while (lines[top][left]) left++;
      for (const line of lines.slice(top, top + span(cell, "rowspan")))
        for (let across = 0; across < span(cell, "colspan"); across++) line[left + across] = cell;
    }
  });
  return new Map(rows.map((row, index) => [row, lines[index]]));
});

function isHeadingRow(row) {
  const worded = cellsOf(row).filter(textOf);
  const isHeading = (cell) => dom.matches(cell, "th:not([scope=row]), [role=columnheader]");
  return (
    dom.matches(row, "thead > tr") ||
    (worded.length > 0 && cellsOf(row).every((cell) => isHeading(cell) || !textOf(cell)))
  );
}

const sortsThisPage = (cell) =>
  dom.query(cell, "a[href*='?']").some((link) => link.pathname === location.pathname && textOf(link) === textOf(cell));

/** The one row near the top that has boxes to type in and no text. They filter the columns. */
const filterRow = scan.memo((table) => {
  const hasBoxes = (row) => dom.query(row, "input:is(:not([type]), [type=text], [type=search])").length > 0;
  const [first, ...others] = rowsOf(table).filter(hasBoxes);
  const isBare = first && cellsOf(first).every((cell) => !textOf(cell) || dom.query(cell, "select, button").length);
  return isBare && !others.length && rowsOf(table).slice(0, 2).includes(first) && rowsOf(table)[2] ? first : null;
});

/** A first row that only its looks make a heading. */
function looksLikeHeadings(row, next) {
  const isBold = (cell) =>
    Number(scan.style(scan.children(cell).find((one) => textOf(one) === textOf(cell)) ?? cell).fontWeight) > 500;
  const standsOut = (one) =>
    /\b(t?head|header|headings?)\b/.test(markings(one)) ||
    [isBold, sortsThisPage].some((test) => scan.children(one).filter(textOf).every(test));
  return scan.children(row).filter(textOf).length > 1 && Boolean(next) && standsOut(row) && !standsOut(next);
}

/** The rows at the top that hold headings, and any title across the table above them. */
const headingRows = scan.memo((table) => {
  const rows = rowsOf(table).filter((row) => row !== filterRow(table));
  const titles = Math.max(
    0,
    rows.slice(0, 3).findIndex((row) => cellsOf(row).length > 1),
  );
  const end = rows.findIndex((row, index) => index >= titles && !isHeadingRow(row));
  if (end !== titles) return end < 0 ? rows : rows.slice(0, end);
  return looksLikeHeadings(rows[titles], rows[titles + 1]) ? rows.slice(0, titles + 1) : [];
});

const headingText = (cell) => (textOf(cell) || spokenText(cell)).replace(/\s*[▲▼△▽▴▾↑↓↕⇅]+\s*/g, "").replace(/:$/, "");

/** Each column's heading, with those above it in front: `2030 Income`. Empty for a table that has none. */
const headingsOf = scan.memo((table) => {
  const lines = headingRows(table).map((row) => layoutOf(table).get(row));
  const named = lines.filter((line) => new Set(line).size > 1 || line.length === 1);
  const width = Math.max(0, ...named.map((line) => line.length));
  const above = (column) => [...new Set(named.map((line) => line[column]).filter(Boolean))];
  return Array.from({ length: width }, (_, column) => above(column).map(headingText).filter(Boolean).join(" "));
});

const headingsAbove = (row) => (isRow(row) && tableOf(row) ? headingsOf(tableOf(row)) : []);

/** Headings, totals in the foot, and rows that only divide the table hold no item. */
function holdsData(row) {
  const table = tableOf(row);
  if (!table) return true;
  const isBand = cellsOf(row).length === 1 && headingsOf(table).length > 1;
  const isAbove = isHeadingRow(row) || headingRows(table).includes(row) || row === filterRow(table);
  return !(isAbove || dom.matches(row, "tfoot > tr") || isBand);
}

/** The cells of a row under headings. A cell that spans columns counts for the first of them. */
function headedCells(row) {
  const line = layoutOf(tableOf(row)).get(row) ?? [];
  return [...new Set(line)]
    .filter(Boolean)
    .map((cell) => [cell, line.indexOf(cell), headingsAbove(row)[line.indexOf(cell)] ?? ""]);
}

/** What a cell shows, even if that is in a field or a picture. */
function cellText(cell, longest) {
  const shown = (field) =>
    dom.tag(field) === "select"
      ? (field.selectedOptions[0]?.text ?? "")
      : field.type === "checkbox"
        ? field.checked
          ? "Yes"
          : ""
        : field.value;
  const fields = dom.query(
    cell,
    "select, textarea, input:not([type=hidden], [type=password], [type=submit], [type=button], [type=radio])",
  );
  return fullText(cell, longest) || fields.map(shown).filter(Boolean).join(" ") || spokenText(cell);
}

return {
  cellText,
  cellsOf,
  headedCells,
  headingText,
  headingsAbove,
  holdsData,
  isCell,
  isRow,
  looksLikeHeadings,
  tableOf,
};
