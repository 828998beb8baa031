// The items of a tree, nested or flat, and anything else that opens and closes.
const dom = use("dom");
const scan = use("scan");
const { hasWords, pieces, textOf } = use("text");

const ITEM = "[role=treeitem], [role=row][aria-expanded], li:not([role]):has(> ul, > ol)";
const BELOW = "[role=treeitem], [role=group], ul, ol";
const TICK = "input, [role=checkbox]";
const ARROW = /^[▶►▸▹▷▼▽▾▿›⌄+\-−⊞⊟]$/;
const TOGGLE_HINT = /toggle|expand|collaps|twist|switch|caret|arrow|chevron/i;
const WIDEST_TOGGLE_PX = 48;

/** The nodes of the item's own line, without the items under it. */
const ownNodes = (item) =>
  scan.childNodes(item).flatMap((node) => {
    if (dom.isText(node)) return [node];
    return dom.matches(node, BELOW) || !scan.isRendered(node) ? [] : [node, ...ownNodes(node)];
  });

/** The branch or leaf on whose own line the element is. */
function itemOf(element) {
  const item = dom.closest(element, (one) => dom.matches(one, ITEM));
  return item && (item === element || ownNodes(item).includes(element)) ? item : null;
}

const labelOf = (item) => ownNodes(item).find((node) => dom.isText(node) && hasWords(node.data)) ?? null;

/** The arrow that opens the branch without choosing it. */
function toggleOf(item) {
  const isSmall = (part) => scan.rect(part).width > 2 && scan.rect(part).width <= WIDEST_TOGGLE_PX;
  const parts = ownNodes(item).filter(
    (node) => dom.isElement(node) && !hasWords(textOf(node)) && !dom.matches(node, TICK) && isSmall(node),
  );
  const label = labelOf(item);
  const leads = (part) => Boolean(label) && scan.rect(part).left < dom.textRect(label).left;
  const signs = [
    (part) => dom.has(part, "aria-expanded") && !dom.has(part, "aria-haspopup"),
    (part) => ARROW.test(textOf(part)) && leads(part),
    (part) => TOGGLE_HINT.test(`${dom.attr(part, "class")} ${dom.attr(part, "aria-label")}`),
    (part) => leads(part) && (dom.tag(part) === "button" || scan.hearsPress(part)) && !dom.query(part, TICK).length,
  ];
  return signs.map((sign) => parts.find(sign)).find(Boolean) ?? null;
}

/** Null if it does not say, as a leaf does not. */
function isOpen(element) {
  const summary = dom.closest(element, (one) => dom.tag(one) === "summary");
  if (summary) return dom.has(scan.parent(summary), "open");
  const item = itemOf(element);
  const speakers = [element, ...(item ? [item, toggleOf(item)] : [])];
  const said = speakers.map((one) => one && dom.attr(one, "aria-expanded")).find(Boolean);
  if (said) return said === "true";
  const list = item && scan.children(item).find((child) => dom.matches(child, BELOW));
  return list ? scan.isRendered(list) && scan.rect(list).height > 2 : null;
}

function levelOf(item, tree) {
  let level = 1;
  for (let above = scan.parent(item); above !== tree; above = scan.parent(above))
    level += dom.matches(above, "[role=group], [role=treeitem]");
  return Number(dom.attr(item, "aria-level")) || level;
}

const nameOf = (item) => dom.attr(item, "aria-label") || (pieces(item, (part) => dom.matches(part, BELOW), 1)[0] ?? "");

/** The items on show, each with the names that lead to it. */
function itemsIn(tree) {
  const trail = [];
  const shown = dom
    .query(tree, "[role=treeitem]")
    .filter((item) => scan.isRendered(item) && scan.rect(item).height > 2);
  return shown.map((item) => {
    const level = levelOf(item, tree);
    while (trail.at(-1)?.level >= level) trail.pop();
    trail.push({ level, name: nameOf(item).replace(/^[^\p{L}\p{N}]+\s/u, "") });
    return { handle: item, path: trail.map(({ name }) => name), open: isOpen(item) };
  });
}

/** The item itself or its box, if it is chosen by ticking. */
const tickOf = (item) =>
  ownNodes(item).find((node) => dom.isElement(node) && dom.matches(node, TICK)) ??
  (dom.has(item, "aria-checked") ? item : null);

const entryPoints = { isOpen, itemOf, itemsIn, labelOf, tickOf, toggleOf };
return Object.fromEntries(Object.entries(entryPoints).map(([name, work]) => [name, scan.look(work)]));
