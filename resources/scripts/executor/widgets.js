// What kind of widget a control is, and what it holds.
const dom = use("dom");
const chips = use("chips");
const codeBoxes = use("code_boxes");
const codeEditors = use("code_editors");
const eyes = use("eyes");
const faces = use("faces");
const scan = use("scan");
const trees = use("executor/trees");
const sight = use("executor/sight");
const watch = use("executor/watch");

const KINDS = [
  ["select", "select"],
  ["tick", "input[type=checkbox], [role=checkbox], [role=switch], [role=menuitemcheckbox]"],
  ["radio", "input[type=radio], [role=radio], [role=radiogroup]"],
  ["slider", "input[type=range], [role=slider]"],
  [
    "native_date",
    "input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week]):not([readonly])",
  ],
  ["tree", "[role=tree]"],
  ["file", "input[type=file]"],
  [
    "text",
    ":is(input:not([type=button], [type=submit], [type=reset], [type=image]), textarea):not([readonly], [aria-readonly=true])",
  ],
];
const TICKS = "input[type=checkbox], input[type=radio], [role=checkbox], [role=radio], [role=switch]";
const NOTE_PX = 24;
const nativeOf = scan.look(faces.nativeOf);

/** A painted word beside a bare field may be no more than its unit, so a chip counts with a cross, or in a list's box. */
function isTagPicker(el) {
  const isList = dom.matches(el, "[role=combobox]");
  if (nativeOf(el)?.multiple) return true;
  if (isList && dom.byId(el, dom.attr(el, "aria-controls"))?.ariaMultiSelectable === "true") return true;
  return chips.chipsOf(el).some(({ isInside, remover }) => isInside && (remover || isList));
}

function kindOf(el) {
  if (codeEditors.frameOf(el)) return "code";
  const kind = KINDS.find(([, selector]) => dom.matches(el, selector))?.[0];
  if (kind === "text" && codeBoxes.rowOf(el)) return "boxes";
  if (kind === "text" && el instanceof HTMLInputElement && isTagPicker(el)) return "tags";
  if (kind) return kind;
  if (el.isContentEditable === true) return "rich_text";
  if (eyes.roleOf(el) === "gridcell") return "cell";
  return !dom.matches(el, "[role=listbox], [role=combobox]") && sight.elements(el, TICKS).length > 1
    ? "radio"
    : "other";
}

/** The control that a label or a wrapper stands for. */
function controlOf(el) {
  if (el instanceof HTMLLabelElement && el.control) return el.control;
  if (kindOf(el) !== "other" || dom.matches(el, "[role=combobox], [role=listbox], [aria-haspopup]")) return el;
  const fields = sight.elements(el, `${sight.FIELD}, [role=slider], [role=combobox]`);
  return fields.length === 1 ? fields[0] : el;
}

/** Whether pressing it sends a form, or may send fields that are in none. */
function sends(el) {
  if (el.form && /^(submit|image)$/.test(el.type)) return "surely";
  const presses = !dom.matches(
    el,
    `${sight.FIELD}, label, summary, [aria-expanded], [aria-haspopup], [role=tab], [role=option], a[href]:not([href^='#'])`,
  );
  return presses &&
    sight
      .lineage(el)
      .slice(1, 6)
      .some((box) => dom.query(box, sight.FIELD).length)
    ? "maybe"
    : "";
}

const takesFocus = (el) => el.tabIndex >= 0 || dom.has(el, "tabindex") || el.isContentEditable === true;
const takesSpace = (el) => takesFocus(el) && sight.shown(el) && dom.matches(el, TICKS);

/** The words just after a field, such as "Use the form DD/MM/YYYY". */
function noteAfter(field) {
  const nodes = sight.visibleNodes(sight.lineage(field).slice(0, 3).at(-1));
  const next = nodes.slice(nodes.indexOf(field) + 1).find((node) => dom.isText(node) || dom.matches(node, sight.FIELD));
  if (!next || !dom.isText(next)) return "";
  const label = sight.within(dom.parent(next), "label");
  return (!label || label.control === field) && sight.distance(dom.parent(next), field) < NOTE_PX ? next.data : "";
}

function describe(el) {
  if (dom.matches(el, sight.FIELD)) remember(el);
  const own = `${sight.hints(el)} ${sight.hints(dom.parent(el) ?? el)}`;
  const help = dom
    .attr(el, "aria-describedby")
    .split(" ")
    .map((id) => id && dom.byId(el, id)?.textContent);
  if (kindOf(el) === "text") help.push(noteAfter(el));
  const labels = [...(el.labels ?? [])].map((label) => label.textContent);
  const declared = dom.matches(
    el,
    "[role=combobox], [aria-autocomplete=list], [aria-autocomplete=both], [aria-haspopup=listbox]",
  );
  return {
    kind: kindOf(el),
    type: el instanceof HTMLInputElement ? el.type : "",
    sends: sends(el),
    focused: dom.active() === el,
    is_empty: dom.matches(el, "input, textarea") && !el.value && !el.validity.badInput,
    suggests: declared || /autocomplete|autosuggest|typeahead|combobox/.test(own),
    instructions: sight.tidy(
      [dom.attr(el, "placeholder"), dom.attr(el, "title"), dom.attr(el, "aria-label"), ...labels, ...help].join(" "),
    ),
  };
}

/** What a field holds. */
function valueOf(el) {
  if (codeEditors.frameOf(el)) return codeEditors.codeIn(el);
  if (el.isContentEditable === true) return el.innerText;
  return typeof el.value === "string" && dom.matches(el, sight.FIELD) ? el.value : sight.textOf(el);
}

const typedIn = (el) => (dom.matches(el, "input, textarea") ? el.value : "");
const hasFocus = (el) => dom.active() === el;

/** Whether Enter in it would send a form that is more than the widget's own. */
function submitsOnEnter(el) {
  const form = el instanceof HTMLInputElement && el.form;
  if (!form || dom.query(form, "table, [role=grid]").length) return Boolean(form);
  const isLoose = (box) => dom.matches(box, "td, [role=gridcell]") || dom.style(box).position === "absolute";
  const isOwn = sight.elements(form, sight.FIELD).length === 1 && sight.boxesAround(form, 3).some(isLoose);
  return !isOwn && dom.query(form, "button:not([type=button]), [type=submit]").length > 0;
}

let codeRow = null;

/** The box, and those after it in its row. Also whether each is limited to one character. */
function boxesFrom(el) {
  const { holder, boxes: all } = codeBoxes.rowOf(el);
  codeRow = { around: sight.lineage(holder).slice(0, 2), first: all.indexOf(el) };
  return { count: all.length - codeRow.first, limited: all.every((box) => box.maxLength === 1) };
}

/** The same boxes, as they are drawn now. */
function boxes() {
  const holder = codeRow?.around.find(dom.isConnected);
  const row = holder && sight.elements(holder, "input").map(codeBoxes.rowOf).find(Boolean);
  return row ? row.boxes.slice(codeRow.first) : [];
}
const boxValues = () => boxes().map((box) => box.value);

let treeChoice = null;

/** Whether an item of a tree is chosen. Null if its tree does not say. */
function isChosenItem(item) {
  const tree = sight.within(item, "[role=tree]");
  const says = dom.query(tree, "[aria-selected], [aria-current]").length > 0;
  treeChoice = { item, tree, says, name: sight.tidy(trees.labelOf(item)?.data) };
  return says ? isCurrent(item) : null;
}
const isCurrent = (item) => dom.matches(item, "[aria-selected=true], [aria-current]:not([aria-current=false])");

function showsChoice(on) {
  if (!treeChoice?.says) return on && watch.changed();
  const { item, tree, name } = treeChoice;
  if (!dom.isConnected(tree)) return true;
  const twins = dom.query(tree, "[role=treeitem]").filter((one) => sight.tidy(trees.labelOf(one)?.data) === name);
  return (dom.isConnected(item) ? [item] : twins).some(isCurrent) === on;
}

/** What a button and its neighbours show, for a button that sets a value and does not hold it. */
function valuesAround(el) {
  const around = dom.parent(el) ?? el;
  return [around, ...sight.elements(around, "input")].map(valueOf);
}

let lastAsked = null;

function remember(el) {
  const path = sight
    .lineage(el)
    .reverse()
    .slice(1)
    .map((node) => dom.children(dom.parent(node)).indexOf(node));
  lastAsked = { path, tag: dom.tag(el), words: sight.textOf(dom.parent(el) ?? el) };
}

/** The control that the page drew in place of the last one asked about, if any. */
function successor() {
  const el = lastAsked?.path.reduce((node, index) => node && dom.children(node)[index], dom.root());
  return el && dom.tag(el) === lastAsked.tag && sight.textOf(dom.parent(el)) === lastAsked.words ? el : null;
}

/** Whether typing in the field has set anything off. If not, `commit` takes the focus away and gives it back. */
function reacted(el, commit) {
  remember(el);
  if (watch.busy() || watch.changed()) return true;
  if (commit) {
    el.blur();
    el.focus();
  }
  return false;
}

/** In a list, what the field holds. The list is empty while the page is at work. */
const valueAtRest = (el) => (watch.busy() ? [] : [valueOf(el)]);

function focus(el) {
  el.focus();
  return dom.active() === el;
}

function isTicked(el) {
  remember(el);
  return tickState(el);
}

function tickState(el) {
  if (el instanceof HTMLInputElement) return el.checked;
  const state = ["aria-checked", "aria-pressed", "aria-selected"].map((name) => dom.attr(el, name)).find(Boolean);
  if (state) return state === "true";
  const box = dom.query(el, TICKS)[0];
  if (box) return tickState(box);
  const classes = [el, ...dom.children(el)].map((one) => `${dom.attr(one, "class")} ${dom.attr(one, "data-state")}`);
  return /(^|[\s_-])(checked|ticked|selected|active|on)(\s|$)/.test(classes.join(" "));
}

/** The radios or tick boxes that belong with the element, or that it holds. */
function group(el) {
  if (!dom.matches(el, TICKS)) return dom.query(el, TICKS);
  if (el instanceof HTMLInputElement && el.name) {
    const named = dom
      .query(dom.rootOf(el), "input")
      .filter((one) => one.name === el.name && one.form === el.form && one.type === el.type);
    if (named.length > 1) return named;
  }
  const like = el instanceof HTMLInputElement ? `input[type=${el.type}]` : `[role=${dom.attr(el, "role")}]`;
  return (
    sight
      .lineage(el)
      .map((box) => dom.query(box, like))
      .find((members) => members.length > 1) ?? [el]
  );
}

const selectOptions = (select) => ({
  multiple: select.multiple,
  current: select.selectedIndex,
  options: [...select.options].map((option) => ({
    // A code such as "NO" names its option. A number may be no more than its place in the list.
    names: [sight.tidy(option.label || option.text), /^[A-Z]{2,}[\w-]*$/.test(option.value) ? option.value : ""],
    value: option.value,
    disabled: dom.matches(option, ":disabled"),
    selected: option.selected,
  })),
});

const optionAt = (select, index) => select.options[index];

/** The order in which a native date field takes its parts, and whether its clock has twelve hours. */
function dateEntry() {
  const parts = new Intl.DateTimeFormat(navigator.language).formatToParts().map((part) => part.type);
  const twelve = new Intl.DateTimeFormat(navigator.language, { hour: "numeric" }).resolvedOptions().hour12;
  return { order: parts.filter((part) => part !== "literal"), twelve };
}

/** The browser's own complaint about a value that is out of the field's range. */
const outOfRange = (el) => (el.validity.rangeOverflow || el.validity.rangeUnderflow ? el.validationMessage : "");

return {
  boxValues,
  boxes,
  boxesFrom,
  chips: chips.chipsOf,
  controlOf,
  dateEntry,
  describe,
  focus,
  group,
  hasFocus,
  isChosenItem,
  isTicked,
  optionAt,
  outOfRange,
  reacted,
  selectOptions,
  showsChoice,
  submitsOnEnter,
  successor,
  takesFocus,
  takesSpace,
  typedIn,
  valueAtRest,
  valueOf,
  valuesAround,
};
