// Where a drag starts and ends, and whether it had an effect.
const dom = use("dom");
const { hasWords } = use("text");
const arrival = use("executor/arrival");
const { CARD, GRABS, areAlike, cardOf, labelOf, titleOf, wordsIn } = use("executor/cards");
const sight = use("executor/sight");
const watch = use("executor/watch");

const HEADING_GAP_PX = 80;
const EDGE_PX = 6;
let start = null;

const depth = (el) => sight.lineage(el).length;
const areLists = (...boxes) => boxes.every((box) => dom.matches(box, "ul, ol, [role=list]"));
const place = (el) => [dom.rect(el).left + scrollX, dom.rect(el).top + scrollY].map(Math.round).join();
const words = () =>
  sight
    .texts()
    .map((node) => node.data)
    .join("\n");

/** The handle of a card that has one. A card without one can be held by its first icon just as well. */
function gripOf(el) {
  const card = cardOf(el);
  if (GRABS.test(dom.style(el).cursor)) return null;
  const parts = sight.elements(card).filter((part) => !hasWords(sight.textOf(part)) && dom.rect(part).width > 2);
  const isMarked = (part) => GRABS.test(dom.style(part).cursor) || /handle|grip|drag/.test(sight.hints(part));
  const leads = (part) =>
    part === dom.children(card)[0] && !dom.matches(part, `${sight.PRESSABLE}, ${sight.FIELD}, label, img`);
  return parts.find(isMarked) ?? parts.find(leads) ?? null;
}

/** Whether the goal is the box itself, its title, or a heading just above it. */
function names(goal, box) {
  if (dom.contains(goal, box)) return true;
  if (dom.contains(box, goal)) return !titleOf(goal) || titleOf(box) === titleOf(goal);
  const [above, below] = [dom.rect(goal), dom.rect(box)];
  const gap = below.top - above.bottom;
  return (
    above.left < below.right - EDGE_PX &&
    above.left > below.left - 3 * EDGE_PX &&
    gap > -EDGE_PX &&
    gap < HEADING_GAP_PX
  );
}

/** Whether the box runs across several columns, as a table's row does under the row of their headings. */
function spansColumns(box, card, goal) {
  const across = dom.rect(box);
  const isOver = (el) => dom.rect(el).left >= across.left - EDGE_PX && dom.rect(el).right <= across.right + EDGE_PX;
  const isPeer = (el) =>
    areAlike(el, goal) && depth(el) === depth(goal) && Math.abs(dom.rect(el).top - dom.rect(goal).top) < EDGE_PX;
  const headings = () =>
    sight.elements(dom.root(), dom.tag(goal)).filter((el) => isPeer(el) && isOver(el) && titleOf(el));
  return across.width > 1.5 * dom.rect(card).width && headings().length > 1;
}

/** The column that the goal names, and the card's own counterpart of it. Null if the goal is another card, or no column. */
function columnsFor(card, goal) {
  const isCard = (el) =>
    dom.matches(el, CARD) === dom.matches(card, CARD) && areAlike(el, card) && depth(el) === depth(card);
  if (sight.lineage(goal).some(isCard)) return null;
  for (const home of sight.boxesAround(dom.parent(card), 5).reverse()) {
    if (spansColumns(home, card, goal)) continue;
    const twins = sight.elements(dom.root(), dom.tag(home)).filter((el) => depth(el) === depth(home));
    const [column] = twins
      .filter((el) => names(goal, el))
      .sort((one, other) => sight.distance(goal, one) - sight.distance(goal, other));
    if (column && column !== home) return { column, home };
    const isTitledAlike = (other) =>
      other !== home &&
      areAlike(other, home) &&
      (!dom.contains(home, goal) || (titleOf(other) && titleOf(goal) && areAlike(titleOf(other), titleOf(goal))));
    const isOnlyOne =
      column &&
      !sight
        .elements(home)
        .some(
          (el) =>
            el !== titleOf(goal) && titleOf(goal) && areAlike(el, titleOf(goal)) && depth(el) === depth(titleOf(goal)),
        );
    if (isOnlyOne && twins.some(isTitledAlike)) return { column, home };
  }
  return null;
}

/** The part of the column that holds its cards, found by the way that leads from the card's own column to the card. */
function listIn(column, home, card, goal) {
  const way = sight.lineage(card).slice(1, depth(card) - depth(home));
  return way.reduceRight((box, step) => {
    const parts = dom.children(box).filter((child) => child === goal || !dom.contains(child, goal));
    return parts.find((part) => areAlike(part, step)) ?? parts.find((part) => areLists(part, step)) ?? box;
  }, column);
}

/** From the centre of the part of the element that is in view. */
function offsetOf(el, x, y) {
  const box = sight.inView(el);
  return [x - box.left - box.width / 2, y - box.top - box.height / 2].map(Math.round);
}

/** Just below the list's last card, so that nothing is dropped onto it. */
function endOf(list) {
  const box = sight.inView(list);
  const last = dom.children(list).findLast(sight.shown);
  const y = last ? Math.min(dom.rect(last).bottom + 2 * EDGE_PX, box.bottom - EDGE_PX) : box.top + box.height / 2;
  return offsetOf(list, box.left + box.width / 2, y);
}

const pathTo = (el) =>
  sight
    .lineage(el)
    .reverse()
    .slice(1)
    .map((node) => dom.children(dom.parent(node)).indexOf(node));
const countIn = (box, label) => (box ? wordsIn(box).filter((node) => node.data.trim() === label).length : 0);

/** Start watching, and say how to drag the element to the goal. */
function begin(el, goal) {
  watch.start();
  const card = cardOf(el);
  const { column, home } = columnsFor(card, goal) ?? {};
  const label = labelOf(el);
  start = { el, goal, place: place(el), words: words() };
  const list = column ? listIn(column, home, card, goal) : null;
  if (column && label && (areAlike(column, home) || areLists(list, dom.parent(card))))
    Object.assign(start, { column, label, path: pathTo(column), count: countIn(column, label) });
  return {
    before: arrival.before(el, goal),
    grip: gripOf(el),
    list,
    end: list && endOf(list),
    arrived: Boolean(column) && column === home,
    draggable: sight.within(el, "[draggable=true]") ?? null,
  };
}

/** "arrived" if the card shows at its goal, "answered" if the page has reacted in some other way, else "". */
function outcome(before) {
  if (!start) return arrival.hasArrived(before) ? "arrived" : "answered"; // The page has loaded anew.
  const { el, goal, column, path, label, count } = start;
  if (column) {
    const drawn = dom.isConnected(column)
      ? column
      : path.reduce((node, index) => node && dom.children(node)[index], dom.root());
    return countIn(drawn, label) > count ? "arrived" : "";
  }
  if (arrival.hasArrived(before, el, goal)) return "arrived";
  return watch.saw("drop") || !dom.isConnected(el) || place(el) !== start.place || words() !== start.words
    ? "answered"
    : "";
}

/** A little past the middle of the goal, which is what makes a sortable list swap its rows. */
function lean(source, goal) {
  const [from, to] = [dom.rect(source), dom.rect(goal)];
  const past = (way, size) => Math.sign(Math.round(way)) * Math.min(Math.round(size / 4), 12);
  return [past(to.left - from.left, to.width), past(to.top - from.top, to.height)];
}

/** For the recorder: the title of the column that holds `under`, if that is a twin of the one that held the card. */
function titleOver(under, origin) {
  const shared = sight.commonAncestor([under, origin]);
  const [column, home] = [under, origin].map((el) => sight.lineage(el).find((box) => dom.parent(box) === shared));
  if (!column || !home || !areAlike(column, home)) return null;
  const title = titleOf(column);
  return title && !sight.lineage(title).some((el) => dom.contains(column, el) && el !== column && dom.matches(el, CARD))
    ? title
    : null;
}

return { begin, lean, offsetOf, outcome, titleOver };
