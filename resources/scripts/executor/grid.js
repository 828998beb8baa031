// One cell of a data grid while it is being edited.
const dom = use("dom");
const scan = use("scan");
const grids = use("grids");
const sight = use("executor/sight");
const watch = use("executor/watch");

const EDITOR = `${sight.FIELD}, [role=combobox], [role=spinbutton]`;
const NEAR_PX = 24;
let editing = null;

const rowName = (cell) => sight.textOf(grids.rowName(cell) ?? cell);

/** Returns what the cell shows, whether it says that it cannot be edited, and its address for `readBack`. */
function begin(cell) {
  const [grid, heading] = [grids.gridOf(cell), grids.headingOf(cell)];
  const place = grids.cellsUnder(grid, heading).indexOf(cell);
  const address = { heading, place, row: rowName(cell), names: grids.rowName(cell) === cell };
  editing = { cell, grid, ...address };
  editing.text = shown().text;
  return { address, text: sight.textOf(cell), locked: dom.matches(cell, "[aria-readonly=true], [aria-disabled=true]") };
}

/** The cell as it is now. A grid may draw it anew, or use its element for another row. */
function current() {
  if (!editing) return null;
  const { cell, names, grid, heading, row, place } = editing;
  if (cell && dom.isConnected(cell) && (names || rowName(cell) === row || dom.query(cell, EDITOR).length)) return cell;
  const column = grids.cellsUnder(dom.isConnected(grid) ? grid : dom.root(), heading);
  const inRow = column.filter((other) => rowName(other) === row);
  return names || inRow.includes(column[place]) ? (column[place] ?? null) : inRow.length === 1 ? inRow[0] : null;
}

function isOnTop(field) {
  const { x, y, width, height } = dom.rect(field);
  return dom.contains(field, dom.elementAt(x + width / 2, y + height / 2));
}

/** The field that has opened in the cell, over it, or in a box beside it. */
function editor() {
  const cell = current();
  if (!cell) return null;
  if (cell.isContentEditable) return cell;
  const [inside] = sight.elements(cell, EDITOR);
  if (inside) return inside;
  const isOver = (field) => {
    const own = grids.cellAround(field);
    return (
      !own &&
      sight.distance(field, cell) < NEAR_PX &&
      (watch.isFresh(field) || field === dom.active()) &&
      isOnTop(field)
    );
  };
  const near = sight.elements(dom.root(), EDITOR).filter(isOver);
  return near.find((field) => field === dom.active()) ?? near[0] ?? null;
}

/** The texts of its value. A button's are among them only if the cell has no others. */
function valueIn(cell) {
  const texts = sight.texts(cell).filter((node) => !sight.within(dom.parent(node), "[aria-hidden=true]"));
  const plain = texts.filter((node) => !sight.within(dom.parent(node), "button"));
  return plain.length ? plain : texts.filter((node) => !/^\s*(edit|[✎✏]\S?)\s*$/i.test(node.data));
}

function shown() {
  const cell = current();
  if (!cell) return null;
  const text = sight
    .tidy(
      valueIn(cell)
        .map((node) => node.data)
        .join(" "),
    )
    .replace(/^[▼▾]\s*|\s*[▼▾✎]$/, "");
  return { text, invalid: sight.flagged(cell) };
}

/** As `shown`, also on a page that has loaded anew since `begin`. */
function readBack(address) {
  if (!editing) grids.presumeEditable([address.heading]);
  editing ??= { grid: dom.root(), ...address };
  return shown();
}

/** The part of the cell that may open its editor: a pencil, or else the element around the value. */
function opener() {
  const cell = current();
  if (!cell) return null;
  const isPencil = (button) => /edit|pencil/.test(sight.hints(button)) || /^[✎✏]/.test(sight.textOf(button));
  const pencil = dom.query(cell, "button, [role=button]").find(isPencil);
  return (
    pencil ??
    valueIn(cell)
      .map(dom.parent)
      .find((part) => part !== cell) ??
    null
  );
}

/** The button beside the editor that keeps its value. */
function saver() {
  const saves = (button) => /^(save|ok|apply|[✓✔])/i.test(dom.attr(button, "aria-label") || sight.textOf(button));
  return (current() && sight.elements(current(), "button, [role=button]").find(saves)) ?? null;
}

const hasChanged = () => Boolean(shown()?.text) && shown().text !== editing.text;

const entryPoints = { begin, current, editor, hasChanged, opener, readBack, saver };
return Object.fromEntries(Object.entries(entryPoints).map(([name, work]) => [name, scan.look(work)]));
