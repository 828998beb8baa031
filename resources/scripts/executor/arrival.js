// Whether a dragged card has come to its goal, judged by where the page draws it. This needs no known kind of column.
const dom = use("dom");
const { areAlike, cardOf, labelOf, titleOf, wordsIn } = use("executor/cards");
const sight = use("executor/sight");

const EDGE_PX = 6;
const DOWN = { from: "top", to: "bottom", sides: ["left", "right"] };
const ACROSS = { from: "left", to: "right", sides: ["top", "bottom"] };

const uncounted = (title) => title.replace(/\W*\d+\W*$/, "").trim();
const lookOf = (el) => [dom.tag(el), dom.style(el).fontSize, dom.style(el).fontWeight].join();
const placeBy = (goal, card) =>
  ["left", "top"].map((side) => Math.round((dom.rect(card)[side] - dom.rect(goal)[side]) / EDGE_PX)).join();

/** Whether the second box comes after the first, in one column or in one lane. */
function follows(first, second, { from, to, sides: [low, high] }) {
  const [one, other] = [dom.rect(first), dom.rect(second)];
  const shared = Math.min(one[high], other[high]) - Math.max(one[low], other[low]);
  return shared > EDGE_PX && other[from] > one[to] - EDGE_PX;
}

/** Whether the card is in the goal, or after it with no other such title in between. */
function belongsTo(goal, card) {
  if (dom.contains(goal, card)) return true;
  const title = titleOf(goal);
  if (!title || dom.contains(card, goal) || areAlike(cardOf(goal), card)) return false;
  const isRival = (other) => lookOf(other) === lookOf(title) && !areAlike(cardOf(other), card);
  const rivals = wordsIn().map(dom.parent).filter(isRival);
  const isBetween = (rival, way) => follows(rival, card, way) && dom.rect(rival)[way.from] > dom.rect(title)[way.from];
  return [DOWN, ACROSS].some((way) => follows(goal, card, way) && !rivals.some((rival) => isBetween(rival, way)));
}

/** Whether the card lies where it was let go, or next to the card that it was dropped on. */
function touches(goal, card, [x, y]) {
  const [box, other] = [dom.rect(card), cardOf(goal)];
  const siblings = dom.children(dom.parent(card)).filter((one) => areAlike(one, card));
  if (siblings.includes(other) && Math.abs(siblings.indexOf(other) - siblings.indexOf(card)) === 1) return true;
  return (
    Math.abs(box.x + scrollX + box.width / 2 - x) <= box.width / 2 + EDGE_PX &&
    Math.abs(box.y + scrollY + box.height / 2 - y) <= box.height / 2 + EDGE_PX
  );
}

/** The dragged card, and every other with its words: the page may have copied it, or drawn it anew. */
function cardsLike(el, label, goal) {
  const isMessage = (one) =>
    sight.within(one, "[role=alert], [role=status]") || (sight.layerOf(one) && !dom.contains(sight.layerOf(one), goal));
  const named = wordsIn()
    .filter((node) => node.data.trim() === label)
    .map(dom.parent);
  const found = [...(el && sight.shown(el) ? [el] : []), ...named.filter((one) => !isMessage(one))];
  return [...new Set(found.map((one) => (dom.contains(cardOf(one), goal) ? one : cardOf(one))))];
}

/** How things stand before the drag. It is plain data, so that it outlasts a page that loads anew. */
function before(el, goal) {
  const [box, cards] = [dom.rect(goal), cardsLike(el, labelOf(el), goal)];
  return {
    label: labelOf(el),
    title: labelOf(goal),
    kind: sight.kindOf(goal),
    spot: [box.x + scrollX + box.width / 2, box.y + scrollY + box.height / 2],
    places: cards.map((card) => placeBy(goal, card)),
    belonging: cards.filter((card) => belongsTo(goal, card)).length,
  };
}

/** The goal, if the page has drawn it anew. A title may count its cards. */
function redrawn({ title, kind }) {
  const titled = (same) =>
    wordsIn()
      .filter((node) => same(node.data.trim()) === same(title))
      .map((node) => sight.lineage(dom.parent(node)).find((el) => sight.kindOf(el) === kind))
      .filter(Boolean);
  return [String, uncounted].map(titled).find((found) => found.length === 1)?.[0];
}

/** A card that has left the page counts too, as when its goal is a bin. */
function hasArrived(was, el, oldGoal) {
  const goal = oldGoal && dom.isConnected(oldGoal) ? oldGoal : redrawn(was);
  if (!goal) return false;
  const cards = cardsLike(el, was.label, goal);
  return (
    (Boolean(el && was.label) && cards.length < was.places.length) ||
    cards.filter((card) => belongsTo(goal, card)).length > was.belonging ||
    cards.some((card) => !was.places.includes(placeBy(goal, card)) && touches(goal, card, was.spot))
  );
}

return { before, hasArrived };
