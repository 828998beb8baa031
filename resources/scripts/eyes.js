// What Python asks about a document. Long answers go back as JSON text, which every driver carries fastest.
const dom = use("dom");
const scan = use("scan");
const grids = use("grids");
const { clip, fullText, textOf, tidy } = use("text");
const { roleOf } = use("roles");
const { faceOf, isListed, nativeOf } = use("faces");
const { hintsOf } = use("hints");
const { nameOf, placeholderOf } = use("names");
const { SEPARATOR, cardCells, identity, rowText } = use("rows");
const { formOf, formWords, groupOf, regionOf, sectionOf, submits } = use("context");
const { stateOf, visibilityOf } = use("state");
const { fullXPath, hostsOf, locatorsOf, matching, rootAt, selectorOf } = use("locators");
const { setsPassword } = use("sign_in");
const { DOCUMENT, keyOf, nodeOf } = use("keys");

const MOST_TEXTS = 50;
const MOST_MATCHES = 20;

const isFrame = (element) => ["iframe", "frame"].includes(dom.tag(element));

/** These parts read the element's neighbours, one of which may be unreadable. */
const orBlank = (read, element) => scan.guarded(read, () => "")(element);

function descriptionOf(element) {
  const form = orBlank(formOf, element);
  return {
    role: roleOf(element) || "text",
    name: nameOf(element),
    tag: dom.tag(element),
    input_type: dom.tag(element) === "input" ? element.type : "",
    placeholder: clip(placeholderOf(element), 160),
    hints: hintsOf(nativeOf(element) ?? element),
    group: orBlank(groupOf, element),
    row: orBlank(rowText, element),
    section: orBlank(sectionOf, element),
    form: form ? orBlank(formWords, form) : "",
    region: regionOf(element),
  };
}

/** Leave out what Python assumes anyway, which halves the answer. */
function withoutDefaults(record) {
  for (const name in record) {
    if (!record[name] && name !== "checked" && name !== "expanded") record[name] = undefined;
  }
  return record;
}

function entryOf(element) {
  const form = orBlank(formOf, element);
  return withoutDefaults({
    key: keyOf(element),
    description: withoutDefaults(descriptionOf(element)),
    xpath: fullXPath(element),
    form: form ? keyOf(form) : "",
    submits: submits(element),
    ...stateOf(element),
  });
}

/** Entries for the wanted elements, with a marker where each frame's belong, until a limit is reached. */
function listing(wanted, most, milliseconds) {
  const deadline = performance.now() + milliseconds;
  const entries = [];
  let { cut } = scan.tree();
  const entryIfWanted = scan.guarded(
    (element) => (isFrame(element) ? frameEntry(element) : wanted(element) && entryOf(element)),
    () => null,
  );
  for (const element of scan.tree().elements) {
    const entry = entryIfWanted(element);
    if (!entry) continue;
    if (entries.length >= most || performance.now() > deadline) {
      cut = true;
      break;
    }
    entries.push(entry);
  }
  const about = { document: DOCUMENT, url: location.href, title: dom.title(), hooked: isHooked() };
  return dom.json({ ...about, entries, cut, faults: scan.faults() });
}

function frameEntry(frame) {
  const isSpeck = scan.isRendered(frame) && scan.rect(frame).width <= 2;
  return isSpeck ? null : { frame: keyOf(frame), visibility: visibilityOf(frame) };
}

const isHooked = () => scan.ask("youngestRequest") !== null;

/** The smallest elements whose text holds the words. Text inside a control stands for the control. */
function holdersOf(words) {
  const squeeze = (text) => text.toLowerCase().replace(/[\s\u200b\u00ad]+/g, "");
  const sought = squeeze(words);
  const found = new Set();
  const visit = (element) => {
    let [text, inside] = ["", false];
    for (const node of scan.childNodes(element)) {
      const inner = dom.isText(node) ? squeeze(node.data) : visit(node);
      if (inner === null) inside = true;
      else text += inner;
    }
    if (inside) return null;
    if (dom.matches(element, "select, textarea")) return "";
    const label = dom.matches(element, "input[type=submit], input[type=button]") ? squeeze(element.value) : "";
    if (!(text + label).includes(sought)) return text;
    const control = dom.closest(element, roleOf);
    found.add(control && textOf(control) === textOf(element) ? control : element);
    return null;
  };
  if (sought && dom.root()) visit(dom.root());
  const surplus = (element) => (scan.isRendered(element) ? 0 : 1000) + textOf(element).length;
  return new Set(
    [...found]
      .slice(0, 2000)
      .sort((one, other) => surplus(one) - surplus(other))
      .slice(0, MOST_TEXTS),
  );
}

/** The parts of a target that this document knows. */
function targetOf(element) {
  const description = { ...descriptionOf(element), row: identity(element).join(SEPARATOR) };
  return {
    description,
    locators: locatorsOf(element),
    shadows: hostsOf(element),
    sets_password: setsPassword(element),
  };
}

const frameStep = (frame) => ({ selector: selectorOf(frame), shadows: hostsOf(frame) });

/** What each locator finds now. */
function candidates(hosts, locators) {
  const root = rootAt(hosts);
  return locators.map((locator) => (root ? matching(root, locator).slice(0, MOST_MATCHES) : []));
}

const forKey = (work) => (key) => nodeOf(key) && dom.json(work(nodeOf(key)));

const entryPoints = {
  cardCells: forKey(cardCells),
  controlsIn: (element) => scan.tree().elements.filter((inner) => isListed(inner) && dom.contains(element, inner)),
  faceOf,
  findText(words, most, milliseconds) {
    const holders = holdersOf(tidy(words));
    return listing((element) => holders.has(element), most, milliseconds);
  },
  frameAt: (hosts, selector) => candidates(hosts, [{ by: "css", value: selector }])[0].find(isFrame) ?? null,
  frameStep: forKey(frameStep),
  frames: (most, milliseconds) => listing(() => false, most, milliseconds),
  inspect: (element) => dom.json(entryOf(element)),
  inspectKey: forKey(entryOf),
  locate(hosts, locators, column) {
    if (column) grids.presumeEditable([column]);
    const found = candidates(hosts, locators);
    const entries = [...new Set(found.flat())].map(entryOf);
    return dom.json({ entries, found: found.map((elements) => elements.map(keyOf)) });
  },
  locateIfTop: (...question) => (window === top ? entryPoints.locate(...question) : null),
  observe: (most, milliseconds) => listing(isListed, most, milliseconds),
  roleOf,
  target: forKey(targetOf),
  textOf: (element) => fullText(element, 100000),
};

const exported = { documentKey: () => DOCUMENT, keyOf, nodeOf };
for (const name of Object.keys(entryPoints)) exported[name] = scan.look(entryPoints[name]);
return exported;
