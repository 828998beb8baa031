// The table row, list item or card that tells a control from its look-alikes.
const dom = use("dom");
const scan = use("scan");
const grids = use("grids");
const { clip, hasWords, isInline, pieces, textOf, tidy } = use("text");
const { VALUE_ROLES, ariaRole, holdsField, isField, roleOf } = use("roles");
const { widgetFor } = use("faces");
const { hintsOf } = use("hints");
const { nameOf } = use("names");

const MOST_CELLS = 8;
const LONGEST_CELL = 60;
const LONGEST_NAME = 200; // The first two cells name the row, and two long names may differ only at their ends.
const LONGEST = 480;
const LONGEST_CARD = 300;
const PART_SEPARATOR = "\u2003";
const SEPARATOR = " · ";
const WHOLE_AREAS = new Set(["html", "body", "main", "header", "footer", "nav", "aside"]);

const isRow = (element) => ["tr", "li"].includes(dom.tag(element)) || ["row", "listitem"].includes(ariaRole(element));
const nearestRow = scan.nearest(isRow);
const byTag = scan.memo(() => {
  const groups = new Map();
  for (const element of scan.tree().elements) append(groups, dom.tag(element), element);
  return groups;
});

function append(groups, key, element) {
  if (groups.has(key)) groups.get(key).push(element);
  else groups.set(key, [element]);
}

const looks = scan.memo((element) => `${roleOf(element)} ${nameOf(element) || hintsOf(element)}`);
const byLooks = scan.memo((tag) => {
  const groups = new Map();
  for (const element of byTag().get(tag) ?? [])
    if (roleOf(element) && !widgetFor(element)) append(groups, looks(element), element);
  return groups;
});

/** The controls of the same kind and name, this one among them. */
const lookAlikes = (element) => (roleOf(element) && byLooks(dom.tag(element)).get(looks(element))) || [element];

/** Links to one address are one thing, however many there are. */
const differ = scan.memo((group) => {
  const address = dom.attr(group[0], "href");
  return (
    group.length > 1 && (/^(#?$|javascript:)/.test(address) || group.some((one) => dom.attr(one, "href") !== address))
  );
});

/** The elements that hold more than one of the group. */
const sharedAncestors = scan.memo((group) => {
  const [seen, shared] = [new Set(), new Set()];
  for (const element of group) {
    for (let above = element; above && !shared.has(above); above = scan.parent(above)) {
      (seen.has(above) ? shared : seen).add(above);
    }
  }
  return shared;
});

const isAction = (element) =>
  roleOf(element) === "button" || (!["", "gridcell"].includes(roleOf(element)) && differ(lookAlikes(element)));
const clipCell = (cell, place) => clip(cell, place < 2 ? LONGEST_NAME : LONGEST_CELL);
const allCells = scan.memo((container) => {
  const cells = pieces(container, (part) => isAction(part) && textOf(part).length < 25, MOST_CELLS, PART_SEPARATOR);
  return (cells.length ? cells : typedCells(container)).map(clipCell);
});

/** In a list of editable items, a row's words are in its fields. */
const typedCells = (container) =>
  isRow(container)
    ? dom
        .query(container, "input[type=text]")
        .map((field) => dom.attr(field, "value"))
        .filter(hasWords)
    : [];

const cellsIn = (container, element) =>
  allCells(container).filter((cell) => tidy(cell).replace(/[\s:*]+$/, "") !== nameOf(element));

function cellsApart(element, group) {
  const shared = sharedAncestors(group);
  let widest = element;
  for (let above = scan.parent(element); above && !shared.has(above); above = scan.parent(above)) {
    if (WHOLE_AREAS.has(dom.tag(above))) break;
    widest = above;
    if (isRow(above) && cellsIn(above, element).length) break;
  }
  const cells = widest === element ? [] : cellsIn(widest, element);
  return cells.length ? { container: widest, cells } : { cells: cellsBefore(widest, shared, element) };
}

/** Items with no wrapper of their own: the text since the previous look-alike. */
function cellsBefore(widest, shared, element) {
  const cells = [];
  const holdsTwin = (node) =>
    [node, ...dom.query(node, dom.tag(element))].some((one) => roleOf(one) && looks(one) === looks(element));
  for (const node of scan.beside(widest, -1)) {
    if (dom.isElement(node) && (shared.has(node) || holdsTwin(node))) break;
    if (cells.length && dom.isElement(node) && dom.matches(node, "h1, h2")) break; // the title of the whole list
    if (hasWords(textOf(node)) && !(dom.isElement(node) && isAction(node)))
      cells.unshift(clip(textOf(node), LONGEST_NAME));
  }
  return cells.filter((cell) => cell !== nameOf(element)).slice(-3);
}

/** A text is known by what stands before it, as in "Total: 12", or by the first cell of its row. */
function textCaption(element) {
  const row = nearestRow(element);
  const first = row && dom.tag(row) === "tr" && scan.children(row).find(textOf);
  if (first) return dom.contains(first, element) ? null : first;
  for (let node = element; scan.parent(node); node = scan.parent(node)) {
    const before = scan.beside(node, -1).find((other) => hasWords(textOf(other)));
    if (before) return isInline(node) || dom.tag(node) === "dd" || textOf(before).endsWith(":") ? before : null;
    if (textOf(scan.parent(node)) !== textOf(element)) break;
  }
  return null;
}

/** The row's container, if it has one, and its pieces of text without the element's own. */
const rowOf = scan.memo((element) => {
  if (!roleOf(element)) {
    const caption = textCaption(element);
    return { caption, cells: caption ? [clip(textOf(caption), LONGEST_CELL)] : [], needed: true };
  }
  const cell = grids.cellAround(element);
  if (roleOf(element) === "gridcell" || (cell && grids.isSplit(cell))) {
    const cells = grids.rowTexts(cell).slice(0, MOST_CELLS).map(clipCell);
    return { container: grids.rowAround(cell), cells, needed: true };
  }
  const group = lookAlikes(element);
  if (differ(group)) return { ...cellsApart(element, group), needed: true };
  const container = nearestRow(scan.parent(element));
  if (!container || textOf(container).length > LONGEST_CARD || dom.query(container, "li, tr").length)
    return { cells: [] };
  // A row of named fields is only layout.
  const isLayout =
    dom.query(container, "input, select, textarea").filter(isField).length > 1 || VALUE_ROLES.has(roleOf(element));
  if (isLayout || (dom.tag(container) === "li" && !pieces(container, roleOf, 1).length && !isAction(element)))
    return { cells: [] };
  // The last row left in a list still must not be taken for another.
  const first = dom.tag(container) === "tr" && scan.children(container).find(textOf);
  const followsName = Boolean(first) && !dom.contains(first, element);
  const needed = ["button", "clickable"].includes(roleOf(element)) || followsName;
  return { container, cells: cellsIn(container, element), needed };
});

/** Links side by side, such as "Edit Watch Copy". Unlike a card of links, it has no sibling that holds another record. */
function isToolbar(container, element) {
  if (!container || isRow(container) || pieces(container, roleOf, 1).length) return false;
  const kind = (node) => `${dom.tag(node)}.${dom.attr(node, "class").split(/\s+/)[0]}`;
  const siblings = scan.children(scan.parent(container)).filter((other) => kind(other) === kind(container));
  const others = siblings.filter((other) => textOf(other) !== textOf(container));
  return !others.some((other) => lookAlikes(element).some((twin) => dom.contains(other, twin)));
}

/** The fewest leading cells that no look-alike shares. Later cells hold counts and states, which change. */
function identity(element) {
  const { container, cells, needed } = rowOf(element);
  if (!needed || (differ(lookAlikes(element)) && isToolbar(container, element))) return [];
  const others = lookAlikes(element)
    .filter((other) => other !== element)
    .map((other) => rowOf(other).cells);
  const isUnique = (some) => !others.some((other) => some.every((cell) => other.includes(cell)));
  const place = container && scan.children(scan.parent(container)).indexOf(container);
  const numbered = cells.length > 1 && [place, place + 1].includes(Number(cells[0].replace(/^#|\.$/g, "")));
  const own = numbered && isUnique(cells.slice(1)) ? cells.slice(1) : cells;
  // With no wrapper, the first item's text cannot be told from what comes before the list.
  if (!container) return own;
  for (let count = 1; count < own.length; count++) {
    const start = own.slice(0, count);
    if (!isUnique(start) || !start.some((cell) => /\p{L}/u.test(cell))) continue;
    const column = cells.length - own.length + count;
    const below = others.map((other) => other[column]);
    return own.slice(0, count + Number(continuesName(start.at(-1), own[count], below)));
  }
  return own;
}

/** A first name, a code or a date is half a name if the next column has names, and does not repeat as states do. */
function continuesName(cell, next, column) {
  const isDistinct = new Set([next, ...column]).size > 0.7 * (column.length + 1);
  return isDistinct && !/\p{L}\s+\p{L}/u.test(cell) && /\p{Lu}\p{Ll}/u.test(next);
}

/** For a control with no row, such as that of a search's only result: the text of the smallest card around it. */
function cardCells(element) {
  const isControl = (part) => part === element || dom.tag(part) === "label" || roleOf(part) === "button";
  for (let card = scan.parent(element); card && !WHOLE_AREAS.has(dom.tag(card)); card = scan.parent(card)) {
    if (textOf(card).length > LONGEST_CARD || (holdsField(card) && !isField(element))) break;
    const cells = pieces(card, isControl, MOST_CELLS, PART_SEPARATOR);
    if (cells.length && pieces(card, (part) => isControl(part) || roleOf(part), 1).length) return cells;
  }
  return [];
}

const rowText = (element) => clip(rowOf(element).cells.join(SEPARATOR), LONGEST);

return { SEPARATOR, cardCells, identity, lookAlikes, rowOf, rowText, textCaption };
