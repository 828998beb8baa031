// Grids of plain boxes, with no table and no roles. Only their layout shows them: lines of boxes under a line of headings.
const dom = use("dom");
const scan = use("scan");
const { hasWords, textOf } = use("text");

const MARKED = ":is(table, [role=table], [role=grid], [role=treegrid]) *";
const FARTHEST = 4; // levels between a heading's words and its box, and between the headings and the rows

const above = (element, count) => (element && count ? [element, ...above(scan.parent(element), count - 1)] : []);
const isBeside = (one, next) => next.left > one.right - 2 && next.top < one.bottom + 1 && next.bottom > one.top - 1;
const isUnder = (top, own) =>
  own.top > top.bottom - 2 && Math.abs(top.left + top.right - own.left - own.right) < Math.min(top.width, own.width);

/** The element's children, in runs that stand side by side. A CSS grid holds all its rows in one element. */
const linesIn = scan.memo((element) => {
  const lines = [];
  for (const box of scan.children(element).filter((child) => scan.rect(child).width)) {
    const last = lines.at(-1)?.at(-1);
    if (last && isBeside(scan.rect(last), scan.rect(box))) lines.at(-1).push(box);
    else lines.push([box]);
  }
  return lines;
});

/** The grid that the box is a heading of, or null. */
function gridUnder(heading) {
  const holder = scan.parent(heading);
  const headings = holder && linesIn(holder).find((line) => line.includes(heading));
  if (!headings || headings.filter((box) => hasWords(textOf(box))).length < 2) return null;
  const isRow = (line) =>
    line.length === headings.length && line.every((box, n) => isUnder(scan.rect(headings[n]), scan.rect(box)));
  for (const grid of above(holder, FARTHEST)) {
    const rows = [grid, ...dom.query(grid, "*")].flatMap(linesIn).filter(isRow);
    if (rows.length) return { grid, headings, rows };
  }
  return null;
}

/** For each cell of the grids with such a heading: its grid, heading, row and the row's cells.
 * Where a row has no element of its own, its first cell stands for it. */
function cellsOfGrids(isHeading) {
  const found = new Map();
  const titles = scan.tree().elements.filter((element) => isHeading(element) && !dom.matches(element, MARKED));
  for (const title of titles) {
    const { grid, headings, rows = [] } = above(title, FARTHEST).map(gridUnder).find(Boolean) ?? {};
    for (const cells of rows) {
      const holder = scan.parent(cells[0]);
      const row = linesIn(holder).length === 1 ? holder : cells[0];
      cells.forEach((cell, n) => found.set(cell, { grid, heading: headings[n], row, cells }));
    }
  }
  return found;
}

return { cellsOfGrids };
