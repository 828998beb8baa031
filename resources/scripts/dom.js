// The DOM through its prototypes' own functions. A field named "id" hides that property of its form, and pages
// override methods, so nothing here is read off the node. "Parent" and "children" follow slots and shadow roots.
const unbound = (method) => Function.prototype.call.bind(method);
const method = (type, name) => unbound(type.prototype[name]);
const getter = (type, name) => unbound(Object.getOwnPropertyDescriptor(type.prototype, name).get);

const [ELEMENT, TEXT, DOCUMENT, FRAGMENT] = [1, 3, 9, 11];
const nodeType = getter(Node, "nodeType");
const parentNode = getter(Node, "parentNode");
const firstChild = getter(Node, "firstChild");
const nextSibling = getter(Node, "nextSibling");
const rootOf = method(Node, "getRootNode");
const tag = getter(Element, "localName");
const openShadow = getter(Element, "shadowRoot");
const getAttribute = method(Element, "getAttribute");
const assignedNodes = method(HTMLSlotElement, "assignedNodes");
const documentElement = getter(Document, "documentElement");
const activeElement = getter(Document, "activeElement");
const elementFromPoint = method(Document, "elementFromPoint");
const createRange = method(Document, "createRange");
const createElementNS = method(Document, "createElementNS");
const getElementById = method(Document, "getElementById");
const evaluate = method(Document, "evaluate");
const selectAll = {
  [ELEMENT]: method(Element, "querySelectorAll"),
  [DOCUMENT]: method(Document, "querySelectorAll"),
  [FRAGMENT]: method(DocumentFragment, "querySelectorAll"),
};
const stringify = JSON.stringify;
const closedRoots = new WeakMap();

const isElement = (node) => nodeType(node) === ELEMENT;
const isText = (node) => nodeType(node) === TEXT;
const attr = (element, name) => getAttribute(element, name) ?? "";
const shadow = (element) => openShadow(element) ?? closedRoots.get(element) ?? null;
const query = (root, selector) => [...selectAll[nodeType(root)](root, selector)];

/** The host of the shadow root that the node is in, if any. */
function hostOf(node) {
  const root = rootOf(node);
  return nodeType(root) === FRAGMENT ? (root.host ?? null) : null;
}

/** The child nodes as written, ignoring slots and shadow roots. */
function ownNodes(node) {
  const found = [];
  for (let child = firstChild(node); child; child = nextSibling(child)) found.push(child);
  return found;
}

function childNodes(element) {
  const assigned = tag(element) === "slot" && hostOf(element) ? assignedNodes(element) : [];
  return assigned.length ? assigned : ownNodes(shadow(element) ?? element);
}

function parent(node) {
  const above = parentNode(node);
  if (!above || nodeType(above) === DOCUMENT) return null;
  if (nodeType(above) === FRAGMENT) return above.host ?? null;
  const root = shadow(above);
  return (root && query(root, "slot").find((slot) => assignedNodes(slot).includes(node))) ?? above;
}

/** The node itself or the nearest element around it that passes the test. */
function closest(node, test) {
  let element = node && (isElement(node) ? node : parent(node));
  while (element && !test(element)) element = parent(element);
  return element;
}

function textRect(node) {
  const range = createRange(document);
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** Follow `step` from the document down through shadow roots. */
function deepest(first, step) {
  let element = first;
  for (let root; element && (root = shadow(element));) {
    const inner = step(root);
    if (!inner || inner === element || rootOf(inner) !== root) break;
    element = inner;
  }
  return element;
}

/** Every element, each shadow root's after its tree's. Both worlds count elements in this order. */
function everyElement(limit) {
  const found = [];
  for (const roots = [document]; roots.length && found.length < limit;) {
    const root = roots.shift();
    const elements = selectAll[nodeType(root)](root, "*");
    for (let index = 0; index < elements.length && found.length < limit; index++) {
      found.push(elements[index]);
      const inner = shadow(elements[index]);
      if (inner) roots.push(inner);
    }
  }
  return found;
}

function byId(near, id) {
  const root = rootOf(near);
  return nodeType(root) === DOCUMENT ? getElementById(root, id) : (root.getElementById?.(id) ?? null);
}

function byXPath(path) {
  const ORDERED_SNAPSHOT = 7;
  const found = evaluate(document, path, document, null, ORDERED_SNAPSHOT, null);
  const nodes = [];
  for (let index = 0; index < found.snapshotLength; index++) nodes.push(found.snapshotItem(index));
  return nodes.filter(isElement);
}

/** JSON text, whatever `toJSON` methods the page has added. */
function json(value) {
  const tampered = [[], {}, ""].some((sample) => sample.toJSON);
  return tampered
    ? stringify(value, function (key) {
        return this[key];
      })
    : stringify(value);
}

return {
  attr,
  byId,
  byXPath,
  childNodes,
  closest,
  everyElement,
  hostOf,
  isElement,
  isText,
  json,
  ownNodes,
  parent,
  parentNode,
  query,
  rootOf,
  shadow,
  tag,
  textRect,
  active: () => deepest(activeElement(document), (root) => root.activeElement),
  checkVisibility: method(Element, "checkVisibility"),
  children: (element) => childNodes(element).filter(isElement),
  contains: (outer, inner) => Boolean(closest(inner, (element) => element === outer)),
  create: (name) => createElementNS(document, "http://www.w3.org/1999/xhtml", name),
  dispatch: method(EventTarget, "dispatchEvent"),
  elementAt: (x, y) => deepest(elementFromPoint(document, x, y), (root) => root.elementFromPoint(x, y)),
  has: method(Element, "hasAttribute"),
  isConnected: getter(Node, "isConnected"),
  keepClosedRoot: (root) => closedRoots.set(root.host, root),
  listen: method(EventTarget, "addEventListener"),
  matches: method(Element, "matches"),
  rawText: getter(Node, "textContent"),
  rect: method(Element, "getBoundingClientRect"),
  rects: method(Element, "getClientRects"),
  root: () => documentElement(document),
  style: getComputedStyle.bind(window),
  title: getter(Document, "title").bind(null, document),
  unlisten: method(EventTarget, "removeEventListener"),
};
