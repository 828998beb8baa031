// One look at the document. What is worked out during a look is remembered until it ends, which keeps it linear.
const dom = use("dom");

const MOST_NODES = 60000;
const DEEPEST = 500;
const UNSEEN = new Set(["head", "script", "style", "template", "noscript", "option", "optgroup", "webhand-overlay"]);

/** For each argument seen in this look, what each memoised function gave for it. */
let records = null;
let lastKey = null;
let lastRecord = null;
let faults = 0;

/** Wrap an entry point, so that all that it calls shares one look. */
const look =
  (work) =>
  (...parameters) => {
    if (records) return work(...parameters);
    records = new Map();
    faults = 0;
    try {
      revealClosedRoots();
      return work(...parameters);
    } finally {
      records = lastKey = lastRecord = null;
    }
  };

let memos = 0;

/** Most questions come in runs about one element, which then cost no look-up. */
function recordOf(key) {
  if (key !== lastKey || !lastRecord) {
    lastKey = key;
    lastRecord = records.get(key);
    if (!lastRecord) records.set(key, (lastRecord = new Array(memos)));
  }
  return lastRecord;
}

/** A function of one argument that is computed once in a look. */
function memo(compute) {
  const slot = memos++;
  return (key) => {
    const record = recordOf(key);
    const known = record[slot];
    return known === undefined ? (record[slot] = compute(key) ?? null) : known;
  };
}

/** Where `compute` throws, `instead` answers, so that one bad element does not cost its neighbours or the page. */
const guarded = (compute, instead) => (element) => {
  try {
    return compute(element);
  } catch {
    faults++;
    return instead(element);
  }
};

/** Put a question to hooks.js. Null if it is not in this document. */
function ask(question) {
  let reply = null;
  const hear = (event) => (reply = event.detail);
  dom.listen(window, "webhand:answer", hear, true);
  dom.dispatch(window, new CustomEvent("webhand:question", { detail: question }));
  dom.unlisten(window, "webhand:answer", hear, true);
  return reply;
}

function revealClosedRoots() {
  const keep = (event) => dom.keepClosedRoot(dom.rootOf(event.submitter));
  dom.listen(window, "webhand:root", keep, true);
  ask("roots");
  dom.unlisten(window, "webhand:root", keep, true);
}

const listeners = memo(() => {
  const digits = ask(`listeners ${MOST_NODES}`) ?? "";
  const kinds = new Map();
  dom.everyElement(MOST_NODES).forEach((element, index) => digits[index] > 0 && kinds.set(element, +digits[index]));
  return kinds;
});

const parent = memo(dom.parent);
const style = memo((element) => dom.style(element));
const styled = (property) => memo((element) => style(element)[property]);
const isSeen = (node) => dom.isText(node) || (dom.isElement(node) && !UNSEEN.has(dom.tag(node)));
const childNodes = memo((element) => dom.childNodes(element).filter(isSeen));
const children = memo((element) => childNodes(element).filter(dom.isElement));

/** The elements in reading order, each one's place in it, and whether a limit cut the list short. */
const tree = memo(() => {
  const elements = [];
  const places = new Map();
  let cut = false;
  const visit = (element, level) => {
    if (elements.length >= MOST_NODES || level > DEEPEST) return void (cut = true);
    places.set(element, elements.push(element));
    for (const child of children(element)) visit(child, level + 1);
  };
  if (dom.root()) visit(dom.root(), 0);
  return { elements, places, cut };
});

/** Make a function that finds the element itself, or the nearest around it, that passes the test. */
function nearest(test) {
  const find = memo((element) => (!element || test(element) ? element : find(parent(element))));
  return find;
}

const placesAmong = memo((element) => new Map(childNodes(element).map((node, index) => [node, index])));

/** Up to `most` nodes beside this one, nearest first. `step` is -1 for those before it and 1 for those after. */
function beside(node, step, most = 12) {
  const above = parent(node);
  const place = above && placesAmong(above).get(node);
  if (place === null || place === undefined) return [];
  const nodes = childNodes(above);
  return step > 0 ? nodes.slice(place + 1, place + 1 + most) : nodes.slice(Math.max(0, place - most), place).reverse();
}

return {
  ask,
  beside,
  childNodes,
  children,
  guarded,
  look,
  memo,
  nearest,
  parent,
  style,
  tree,
  faults: () => faults,
  hearsDoubleClick: (element) => Boolean(listeners().get(element) & 4),
  hearsHover: (element) => Boolean(listeners().get(element) & 2),
  hearsPress: (element) => Boolean(listeners().get(element) & 1),
  isRendered: memo((element) => dom.checkVisibility(element, { visibilityProperty: true })),
  // What a closed <details> holds is laid out on demand, and would measure differently from one look to the next.
  rect: memo((element) => (dom.checkVisibility(element) ? dom.rect(element) : new DOMRect())),
  display: styled("display"),
  overflow: styled("overflow"),
  position: styled("position"),
};
