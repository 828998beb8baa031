// A visit is all that the person does to one field: opening it, typing, paging through its calendar, picking.
// Whatever is reported during a visit is replaced by the value that the field ends up with.
const dom = use("dom");
const scan = use("scan");
const { chipsOf } = use("chips");
const codeBoxes = use("code_boxes");
const { frameOf } = use("code_editors");
const grids = use("grids");
const { textOf } = use("text");
const { roleOf } = use("roles");
const { shellOf } = use("faces");
const { hintsOf } = use("hints");
const { nameOf, placeholderOf } = use("names");
const { isSecret, shownValue } = use("state");
const { isTyped } = use("recorder/aim");
const { aimAt, freshId, report } = use("recorder/reports");

// A page may take a moment to show what was picked.
const CHECKS = [0, 60, 250, 700];
const PASSWORD = /pass ?(word|phrase|code)|\b(passwd|pwd)\b/i;
const ONE_TIME_CODE =
  /one.?time|\b(t?otp|2fa|mfa)\b|two.?(factor|step)|(verification|authenticat\w+|confirmation|sms|login|sign.in|\d.digit) code/i;

const passwords = new WeakSet();
let visit = null;

const rendered = () =>
  new Set(dom.everyElement(20000).filter((element) => dom.checkVisibility(element, { visibilityProperty: true })));
const wordsAbout = (field) =>
  [nameOf(field), placeholderOf(field), hintsOf(field), dom.attr(field, "name")].join(" | ");

function isOneTimeCode(field) {
  if (dom.tag(field) !== "input") return false;
  const boxes = codeBoxes.rowOf(field)?.boxes ?? [];
  return (boxes.length >= 4 && boxes.at(-1).maxLength === 1) || ONE_TIME_CODE.test(wordsAbout(field));
}

/** A password stays one when the page is asked to show it. */
function notePasswords() {
  for (const field of dom.everyElement(20000)) if (dom.tag(field) === "input" && isSecret(field)) passwords.add(field);
}
const isPassword = (field) =>
  passwords.has(field) || isSecret(field) || (dom.tag(field) === "input" && PASSWORD.test(wordsAbout(field)));

const valueOf = (field) => (isSecret(field) ? field.value : shownValue(field));

const chipTexts = (field) =>
  dom.tag(field) === "input" || roleOf(field) === "combobox" ? chipsOf(field).map(({ text }) => text) : [];

function begin(field) {
  if (visit?.field === field) return visit;
  end();
  const secrecy = isOneTimeCode(field) ? "code" : isPassword(field) ? "password" : "";
  return (visit = {
    id: freshId(),
    field,
    secrecy,
    aim: aimAt(field),
    value: valueOf(field),
    first: valueOf(field),
    before: rendered(),
    chips: chipTexts(field),
    isCell: roleOf(field) === "gridcell",
    expected: null,
  });
}

function end() {
  check();
  visit = null;
}

function liesOver(editor, cell) {
  const [over, under] = [scan.rect(editor), scan.rect(cell)];
  return over.left < under.right && over.right > under.left && over.top < under.bottom && over.bottom > under.top;
}

/** The visit, if the node is its field or part of something that has opened since it began. */
function covering(node) {
  if (!visit || !dom.isConnected(visit.field)) return null;
  if (dom.contains(frameOf(visit.field) ?? shellOf(visit.field) ?? visit.field, node)) return visit;
  if (visit.isCell && grids.cellAround(node)) return null;
  if (visit.isCell && isTyped(node) && liesOver(node, visit.field)) return visit;
  // The fields and buttons of a form that has just grown are not this field's own.
  const floats = (element) => ["absolute", "fixed"].includes(scan.position(element)) || roleOf(element) === "listbox";
  const isPopUp =
    dom.closest(node, floats) ||
    !dom.closest(node, (element) => dom.matches(element, "input, textarea, select, button"));
  return !visit.before.has(node) && isPopUp && !visit.secrecy ? visit : null;
}

/** The person has just done something that may change the field's value. `option` is what they pressed, if anything. */
function expect({ mayEmpty = false, option = null } = {}) {
  const label = option && option !== visit.field ? textOf(option) : "";
  if (label) visit.typed = null;
  const expected = (visit.expected = { mayEmpty, label, isOption: Boolean(option) && roleOf(option) === "option" });
  for (const delay of CHECKS)
    setTimeout(
      scan.look(() => visit?.expected === expected && check()),
      delay,
    );
}

/** Stop watching, before something that lets the page change the value for reasons of its own. */
function settle() {
  check();
  if (visit) visit.expected = null;
}

/** From now on, the visit's steps are single choices, and the field's whole value is none of them. */
function reportItem(value, how) {
  visit.hasItems = true;
  visit.chips = [...visit.chips.filter((text) => text !== value), ...(how === "add" ? [value] : [])];
  report("item", { ...visit.aim, visit: visit.id, picked: true, value, how });
}

function reportChips() {
  const [old, now] = [visit.chips, chipTexts(visit.field)];
  for (const text of old) if (!now.includes(text)) reportItem(text, "remove");
  for (const text of now) if (!old.includes(text)) reportItem(text, "add");
}

/** A cell's value is what went into its editor. Afterwards, the cell may show that with a unit. */
function noteEditing(editor) {
  visit.typed = shownValue(editor);
  expect({ mayEmpty: true });
  check();
}

function cancelEditing() {
  report("cancel", { visit: visit.id });
  Object.assign(visit, { typed: null, expected: null, value: visit.first });
}

function check() {
  if (!visit?.expected || !dom.isConnected(visit.field)) return;
  if (!visit.hasBoxes) reportChips();
  const { field, expected } = visit;
  const shown = visit.typed ?? valueOf(field);
  const isUntouchedCell = visit.isCell && !visit.hasValue && shown === visit.first;
  if (visit.hasItems || isUntouchedCell) return;
  const confirms = expected.label && expected.label === shown && visit.confirmed !== expected;
  if (shown === visit.value && !confirms) return;
  const { value, adds } = meaning(shown);
  visit.value = shown;
  visit.confirmed = expected;
  if (!value && !expected.mayEmpty) return;
  const { aim, id, secrecy } = visit;
  const isText = isTyped(field) && !field.readOnly && (value === field.value || field.isContentEditable);
  const verb = isText || frameOf(field) || (visit.isCell && !expected.label) ? "type" : "choose";
  visit.hasValue = true;
  const picked = Boolean(expected.label);
  // In a long text, what was there is the record's own, and differs from run to run.
  const isLong = dom.tag(field) === "textarea" || field.isContentEditable;
  if (value.length < Math.min(2, visit.first.length)) visit.first = ""; // It is being written anew.
  const held = isLong && verb === "type" ? visit.first : "";
  report("value", { ...aim, visit: id, verb, secrecy, picked, adds, held, value: secrecy === "code" ? "" : value });
}

/** The value to record when the field comes to show this, and whether it adds to the choices made before. */
function meaning(shown) {
  const { label, isOption } = visit.expected;
  const items = shown.split(", ");
  const grew = items.length > 1 && items.includes(label) && shown !== visit.field.value;
  // A pick may show as one of several chips, somewhere else altogether, or in a short form.
  if (grew || (isOption && !shown)) return { value: label, adds: true };
  return { value: isOption && !isTyped(visit.field) && !shown.includes(label) ? label : shown, adds: false };
}

return { begin, cancelEditing, check, covering, end, expect, noteEditing, reportItem, notePasswords, rendered, settle };
