// Lists of look-alike items, and the text around an element.
const dom = use("dom");
const scan = use("scan");
const eyes = use("eyes");
const { hostsOf, matching, rootAt, selectorOf, xpathTag, xpathText } = use("locators");

const ITEMS = "tr, li, article, [role=row], [role=listitem]";
const MOST_PARTS = 12;
const CELLS = "td, th, [role=cell], [role=gridcell]";

const siblingsOf = (element) => dom.ownNodes(dom.parentNode(element)).filter(dom.isElement);
const sameTag = (element) => siblingsOf(element).filter((other) => dom.tag(other) === dom.tag(element));
const stepTo = (element) => `${xpathTag(element)}[${sameTag(element).indexOf(element) + 1}]`;
const classesOf = (element) => dom.attr(element, "class").split(/\s+/).filter(Boolean);
const shape = (element) => dom.children(element).map(dom.tag).join();
const wordsOf = (element) =>
  dom
    .rawText(element)
    .replace(/[ \t\r\n]+/g, " ")
    .trim();

function ancestorsOf(element) {
  const above = dom.parentNode(element);
  return dom.isElement(above) && dom.tag(element) !== "body" ? [element, ...ancestorsOf(above)] : [];
}

const twinsOf = (element) =>
  sameTag(element).filter((other) => shape(other) === shape(element) && classesOf(other)[0] === classesOf(element)[0]);

/** The nearest row or list item around the element, or else the nearest thing that has twins. */
function itemAround(element) {
  const around = ancestorsOf(element).filter((node) => !dom.matches(node, CELLS));
  const repeated = around.filter((node) => twinsOf(node).length > 1);
  return around.find((node) => dom.matches(node, ITEMS)) ?? repeated.find(shape) ?? repeated[0];
}

function listAround(element) {
  const item = itemAround(element);
  if (!item) return null;
  const common = classesOf(item).find((name) => twinsOf(item).every((twin) => classesOf(twin).includes(name)));
  const kind =
    dom.tag(item) === "tr" ? ":has(> td)" : common && !dom.matches(item, ITEMS) ? `.${CSS.escape(common)}` : "";
  return { selector: `${selectorOf(dom.parentNode(item))} > ${dom.tag(item)}${kind}`, shadows: hostsOf(item) };
}

const itemsOf = (shadows, selector) =>
  rootAt(shadows) ? matching(rootAt(shadows), { by: "css", value: selector }) : [];

function items(shadows, selector) {
  const all = itemsOf(shadows, selector).filter((item) => dom.checkVisibility(item));
  return all.map((item) => [eyes.textOf(item), item]).filter(([text]) => text);
}

function within(item, path) {
  const found = document.evaluate(path, item, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return found.snapshotLength === 1 ? found.snapshotItem(0) : null;
}

/** The XPath from its item to the element. A button that is the same in every item is found by its words. */
function pathWithin(element, shadows, selector) {
  const all = itemsOf(shadows, selector);
  const depth = ancestorsOf(element).findIndex((node) => all.includes(node));
  if (depth < 0) return null;
  const steps = ancestorsOf(element).slice(0, depth).reverse();
  const byPlace = `./${steps.map(stepTo).join("/") || "."}`;
  const byWords = `.//${xpathTag(element)}[normalize-space()=${xpathText(wordsOf(element))}]`;
  const role = eyes.roleOf(element);
  const recurs = role === "button" || all.filter((item) => within(item, byWords)).length > 1;
  return role && wordsOf(element) && recurs && within(ancestorsOf(element)[depth], byWords) === element
    ? byWords
    : byPlace;
}

const holder = (element, shadows, selector) =>
  ancestorsOf(element).find((node) => itemsOf(shadows, selector).includes(node)) ?? null;

const at = (shadows, locator) => (rootAt(shadows) && matching(rootAt(shadows), locator)[0]) || null;

const addressOf = (part) =>
  dom.tag(part) === "a" && !/^(#?$|javascript:)/.test(dom.attr(part, "href")) ? part.href : "";

/** XPaths to what may name the item: its links, then its other texts. */
function parts(item) {
  const worded = dom.query(item, "*").filter(wordsOf);
  const isLeaf = (part) => !dom.children(part).some(wordsOf);
  const steps = (part) => ancestorsOf(part).slice(0, ancestorsOf(part).indexOf(item)).reverse();
  const found = [...worded.filter(addressOf), ...worded.filter((part) => isLeaf(part) && !addressOf(part))];
  return found.slice(0, MOST_PARTS).map((part) => `./${steps(part).map(stepTo).join("/")}`);
}

/** For each item that has this part: the part's text, the item's text, the part's address, and the item. */
function named(shadows, selector, path) {
  return items(shadows, selector).flatMap(([text, item]) => {
    const part = within(item, path);
    return part ? [[eyes.textOf(part), text, addressOf(part), item]] : [];
  });
}

/** The lines of text that the document shows. */
const lines = () =>
  (document.body?.innerText ?? "")
    .split(/[\n\t]/)
    .map((line) => line.trim())
    .filter(Boolean);

/** What comes after a caption, such as the next cell. */
function following(element) {
  const next = (node) =>
    siblingsOf(node)
      .slice(siblingsOf(node).indexOf(node) + 1)
      .find(wordsOf);
  return ancestorsOf(element).slice(0, 3).map(next).find(Boolean) ?? null;
}

const exists = (shadows, selector) => itemsOf(shadows, selector).length > 0;

return {
  at,
  exists,
  following,
  holder,
  items,
  lines,
  listAround: scan.look(listAround),
  named,
  parts,
  pathWithin,
  within,
};
