// What has happened to the page since just before an action.
const dom = use("dom");
const sight = use("executor/sight");

const GUARD_MS = 5000;
const MOUSE_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "contextmenu"];
let watch = null;

/** A link to "#" goes nowhere. */
const address = () => location.href.replace(/#$/, "");

/**
 * Start watching. With `aim`, a press that would land on anything else is kept from the page.
 * Returns whether `consequences.js` is in this document yet.
 */
function start(aim = null) {
  end();
  const before = new Map(sight.visibleNodes().map((node) => [node, dom.isText(node) ? node.data : null]));
  const now = (watch = { before, ending: new AbortController(), seen: new Set(), invalid: [], address: address() });
  now.flagged = new Set([...before.keys()].filter((n) => dom.isElement(n) && sight.flagged(n)));
  const listen = (type, handle, on = window) =>
    on.addEventListener(type, handle, { capture: true, signal: now.ending.signal });
  now.observer = new MutationObserver((records) => {
    if (!records.some(isPagesOwn)) return;
    now.seen.add("mutation");
    now.observer.disconnect();
  });
  for (const root of new Set([document, dom.rootOf(aim ?? document)])) {
    now.observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of ["submit", "change", "drop"]) listen(type, () => now.seen.add(type), root);
    listen("invalid", (event) => now.invalid.push(event.target), root);
  }
  if (aim) guard(aim, now, listen);
  return answersYes("webhand-counting");
}

const isPagesOwn = (record) =>
  ![...record.addedNodes, ...record.removedNodes].some((node) => node.localName === "webhand-overlay");

function guard(aim, now, listen) {
  now.guardUntil = performance.now() + GUARD_MS;
  let missed = null;
  const check = (event) => {
    if (!event.isTrusted || performance.now() > now.guardUntil) return;
    missed ??= !event.composedPath().includes(aim) && !dom.contains(aim, dom.elementAt(event.clientX, event.clientY));
    now.seen.add(missed ? "miss" : "press");
    if (!missed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of MOUSE_EVENTS) listen(type, check);
}

function lowerGuard() {
  if (watch) watch.guardUntil = 0;
}

function end() {
  watch?.ending.abort();
  watch?.observer.disconnect();
}

/** Whether the node, or its text, was not on show when the watch began. */
const isFresh = (node) => !watch || watch.before.get(node) !== (dom.isText(node) ? node.data : null);

/** Events are the one channel to the page's own world. */
const answersYes = (question) => !dom.dispatch(window, new CustomEvent(question, { cancelable: true }));

/** Whether the page still waits for a timer or a request that our input set off. */
const busy = () => answersYes("webhand-busy");

const tell = (type, detail) =>
  dom.dispatch(window, new CustomEvent(`webhand-${type}`, { detail: JSON.stringify(detail) }));

/** From now on, log what input makes the page send, and hold back the kinds of request that `hold` names. */
const openLog = (hold, keepsEntries) => tell("begin", { hold, keepsEntries });

function log() {
  let answer = "[]";
  const hear = (event) => (answer = event.detail);
  dom.listen(window, "webhand-answer", hear, true);
  tell("log");
  dom.unlisten(window, "webhand-answer", hear, true);
  return JSON.parse(answer);
}

/** Ask the page, and if it warns of unsaved work, open a dialog. */
const mayLeave = () => !answersYes("webhand-stays");

const closeLog = () => tell("end");

function changed() {
  if (!watch || address() !== watch.address || watch.seen.has("mutation") || watch.seen.has("change")) return true;
  const nodes = sight.visibleNodes();
  return nodes.length !== watch.before.size || nodes.some(isFresh);
}

function onlyLostText() {
  const texts = sight.texts();
  return Boolean(watch) && !texts.some(isFresh) && texts.length < [...watch.before.keys()].filter(dom.isText).length;
}

const saw = (type) => watch?.seen.has(type) ?? false;
const invalidFields = () => watch?.invalid ?? [];
const wasFlagged = (field) => watch?.flagged.has(field) ?? false;
const isNewPage = () => watch === null;

return {
  busy,
  changed,
  closeLog,
  invalidFields,
  isFresh,
  isNewPage,
  log,
  lowerGuard,
  mayLeave,
  onlyLostText,
  openLog,
  saw,
  start,
  wasFlagged,
};
