// Ways to find an element again, the sturdiest first. Each is unique when made, and fit to read in exported code.
const dom = use("dom");
const scan = use("scan");
const grids = use("grids");
const { textOf, tidy } = use("text");
const { isField, roleOf } = use("roles");
const { labelsOf } = use("faces");
const { isGenerated } = use("hints");
const { identity, rowOf } = use("rows");

const MOST = 5;
const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-qa", "data-cy"];
const TELLING = ["aria-label", "placeholder", "title", "alt", "href"];
const HTML = "http://www.w3.org/1999/xhtml";

const css = (value) => ({ by: "css", value });
const xpath = (value) => ({ by: "xpath", value });
const cssText = (text) => (/^[^'\\\n\r\f]*$/.test(text) ? `'${text}'` : `'${CSS.escape(text)}'`);
const cssTag = (element) => CSS.escape(dom.tag(element));
const isStable = (name) =>
  Boolean(name) &&
  name.length <= 60 &&
  !isGenerated(name) &&
  !/\d{3}|[-_:]\d+($|[-_])|^(ember|mui|radix|react|headlessui)/i.test(name);

function xpathText(text) {
  if (!text.includes("'")) return `'${text}'`;
  return text.includes('"') ? `concat('${text.split("'").join(`', "'", '`)}')` : `"${text}"`;
}

function xpathTag(element) {
  const tag = dom.tag(element);
  const plain = /^[a-z][\w-]*$/.test(tag) && (tag === "form" || element.namespaceURI === HTML);
  return plain ? tag : `*[local-name()=${xpathText(tag)}]`;
}

/** Each child element's place among those with its tag, from 1. */
const placesByTag = scan.memo((parent) => {
  const [places, counts] = [new Map(), new Map()];
  for (const child of dom.ownNodes(parent).filter(dom.isElement)) {
    counts.set(dom.tag(child), (counts.get(dom.tag(child)) ?? 0) + 1);
    places.set(child, counts.get(dom.tag(child)));
  }
  return places;
});
const placeOf = (element) => placesByTag(dom.parentNode(element)).get(element);

const fullXPath = scan.memo((node) =>
  dom.isElement(node) && dom.parentNode(node)
    ? `${fullXPath(dom.parentNode(node))}/${xpathTag(node)}[${placeOf(node)}]`
    : "",
);

function matching(root, { by, value }) {
  try {
    return by === "css" ? dom.query(root, value) : root === document ? dom.byXPath(value) : [];
  } catch {
    return []; // A locator that was edited by hand may not parse.
  }
}

function finds(locator, element) {
  const found = matching(dom.rootOf(element), locator);
  return found.length === 1 && found[0] === element;
}

const withAttribute = (element, name) => `[${name}=${cssText(dom.attr(element, name))}]`;

function byIdentifiers(element) {
  const [id, tag] = [dom.attr(element, "id"), cssTag(element)];
  const found = TEST_IDS.filter((name) => dom.attr(element, name)).map((name) => withAttribute(element, name));
  if (isStable(id)) found.push(/^[a-z][\w-]*$/i.test(id) ? `#${id}` : withAttribute(element, "id"));
  if (isStable(dom.attr(element, "name"))) {
    const option = dom.matches(element, "[type=radio][value], [type=checkbox][value], button[value]");
    found.push(tag + withAttribute(element, "name") + (option ? withAttribute(element, "value") : ""));
  }
  return found.map(css);
}

const tellingAttributes = (element) =>
  [...TELLING, ...(dom.matches(element, "input[type=submit], input[type=button]") ? ["value"] : [])].filter((name) => {
    const value = dom.attr(element, name);
    return value.length > 1 && value.length <= 80;
  });

/** The test for an element whose whole text is this, as XPath's `normalize-space` sees it. */
function hasText(node) {
  const text = dom
    .rawText(node)
    .replace(/[ \t\r\n]+/g, " ")
    .replace(/^ | $/g, "");
  return text && text.length <= 80 ? `[normalize-space()=${xpathText(text)}]` : "";
}

function byLabel(element) {
  const tag = xpathTag(element);
  return labelsOf(element)
    .filter(hasText)
    .map((label) => {
      const path = `//label${hasText(label)}`;
      return xpath(dom.contains(label, element) ? `${path}//${tag}` : `//${tag}[@id=${path}/@for]`);
    });
}

const stableClasses = (element) =>
  dom
    .attr(element, "class")
    .split(/\s+/)
    .filter(
      (name) =>
        /^[a-z][\w-]*$/i.test(name) &&
        isStable(name) &&
        !/active|open|focus|hover|selected|checked|valid|dirty|touched/i.test(name),
    );

/** Tests that tell the element from the others in its row. */
function ownTests(element) {
  const attributes = tellingAttributes(element).map((name) => `[@${name}=${xpathText(dom.attr(element, name))}]`);
  const classes = stableClasses(element)
    .slice(-2)
    .map((name) => `[contains(@class, '${name}')]`);
  return [!isField(element) && hasText(element), ...attributes, "", ...classes].filter((test) => test !== false);
}

function byRow(element) {
  const { container } = rowOf(element);
  const cells = container ? identity(element).map(tidy) : [];
  const holders = cells.map((cell) => dom.query(container, "*").find((part) => textOf(part) === cell && hasText(part)));
  if (!cells.length) return [];
  const tests = cells.map((cell, index) =>
    holders[index]
      ? `[.//${xpathTag(holders[index])}${hasText(holders[index])}]`
      : `[contains(., ${xpathText(cell.replace(/…$/, ""))})]`,
  );
  const [kind] = stableClasses(container);
  const row = `//${xpathTag(container)}${kind && dom.tag(container) === "div" ? `[contains(@class, '${kind}')]` : ""}${tests.join("")}`;
  const unique = ownTests(element)
    .map((test) => xpath(`${row}//${xpathTag(element)}${test}`))
    .find((one) => finds(one, element));
  return unique ? [unique] : [];
}

/** A cell by the name of its row and the index of its column. The row may be drawn in several parts. */
function byGrid(cell) {
  const name = roleOf(cell) === "gridcell" && grids.rowName(cell);
  if (!name || !hasText(name)) return [];
  const [row, index] = [grids.rowAround(cell), dom.attr(cell, "aria-colindex")];
  if (scan.parent(row) === scan.parent(cell)) {
    // The row has no element of its own.
    const step = scan.children(scan.parent(cell)).indexOf(cell) - scan.children(scan.parent(cell)).indexOf(name);
    return [
      xpath(
        `//${xpathTag(name)}${hasText(name)}/${step > 0 ? "following" : "preceding"}-sibling::*[${Math.abs(step)}]`,
      ),
    ];
  }
  const named = `//${xpathTag(row)}[${xpathTag(name)}${hasText(name)}]`;
  const parts = grids.isSplit(cell) ? `//*[@aria-rowindex=${named}/@aria-rowindex]` : named;
  return [
    xpath(index ? `${parts}//*[@aria-colindex=${xpathText(index)}]` : `${parts}/${xpathTag(cell)}[${placeOf(cell)}]`),
  ];
}

/** An unlabelled field, or a text, that follows its caption. */
function byCaption(element) {
  const isBare = isField(element) && !labelsOf(element).length;
  const caption = isBare ? scan.beside(element, -1).find((node) => tidy(dom.rawText(node))) : rowOf(element).caption;
  if (!caption || !hasText(caption)) return [];
  const start = `//${dom.isText(caption) ? "text()" : xpathTag(caption)}${hasText(caption)}/following::${xpathTag(element)}`;
  const place = matching(document, xpath(`${start}[position() <= 12]`)).indexOf(element) + 1;
  return place ? [xpath(`${start}[${place}]`)] : [];
}

/** The shortest unique chain of children, from an ancestor with a name where there is one. */
function byStructure(element) {
  let path = "";
  for (let node = element; dom.isElement(node); node = dom.parentNode(node)) {
    const anchor = node !== element && byIdentifiers(node).find((locator) => finds(locator, node));
    if (anchor) return css(`${anchor.value}${path}`);
    const alone =
      dom.ownNodes(dom.parentNode(node)).filter((other) => dom.isElement(other) && dom.tag(other) === dom.tag(node))
        .length === 1;
    const step = cssTag(node) + (alone ? "" : `:nth-of-type(${placeOf(node)})`);
    if (["html", "body", "main", "form"].includes(dom.tag(node)) && finds(css(step + path), element))
      return css(step + path);
    path = ` > ${step}${path}`;
  }
  return [css(path.slice(3)), css(`:host${path}`)].find((locator) => finds(locator, element)) ?? css(path.slice(3));
}

function locatorsOf(element) {
  const tag = cssTag(element);
  const byText = !isField(element) && hasText(element) ? [xpath(`//${xpathTag(element)}${hasText(element)}`)] : [];
  const row = byRow(element);
  const candidates = [
    ...byGrid(element),
    ...row, // Ids in a list tend to number its rows, so the row's own words come before them.
    ...byIdentifiers(element),
    ...byLabel(element),
    ...byText,
    ...tellingAttributes(element).map((name) => css(tag + withAttribute(element, name))),
    ...byCaption(element),
    ...stableClasses(element)
      .slice(0, 3)
      .map((name) => css(`${tag}.${name}`)),
  ];
  return [...candidates.filter((locator) => finds(locator, element)).slice(0, MOST - 1), byStructure(element)];
}

/** One CSS selector, for a frame or a shadow host. */
function selectorOf(element) {
  const telling = ["title", "src"].filter((name) => /^[^?]{1,80}$/.test(dom.attr(element, name)));
  const tag = cssTag(element);
  const candidates = [
    ...byIdentifiers(element),
    ...telling.map((name) => css(tag + withAttribute(element, name))),
    css(tag),
  ];
  return (candidates.find((locator) => finds(locator, element)) ?? byStructure(element)).value;
}

/** The selectors of the shadow hosts around an element, outermost first. */
function hostsOf(element) {
  const host = dom.hostOf(element);
  return host ? [...hostsOf(host), selectorOf(host)] : [];
}

/** The document or shadow root that the hosts' selectors lead to. */
function rootAt(hosts) {
  return hosts.reduce((root, selector) => {
    const [host] = root ? matching(root, css(selector)) : [];
    return host ? dom.shadow(host) : null;
  }, document);
}

return { fullXPath, hostsOf, locatorsOf, matching, rootAt, selectorOf, xpathTag, xpathText };
