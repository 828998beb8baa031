// Which elements are controls, and of what kind: as declared, or as their listeners, cursor and shape show.
const dom = use("dom");
const scan = use("scan");
const { isDataCell } = use("grids");
const { FIELDS, hasWords, isInline, isShown, splitWords, textOf } = use("text");

const setOf = (words) => new Set(words.split(" "));
const CONTROL_ROLES = setOf(
  "button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab menuitem " +
    "menuitemcheckbox menuitemradio treeitem",
);
const PRESSED_WHOLE = setOf(
  "button link checkbox radio switch option menuitem menuitemcheckbox menuitemradio textbox slider",
);
const VALUE_ROLES = setOf("textbox searchbox combobox listbox slider spinbutton gridcell");
const TICK_ROLES = setOf("checkbox radio switch menuitemcheckbox menuitemradio");
const NEVER_CONTROLS = setOf("html body form iframe frame slot br main");
const CONTAINER_ROLES = setOf("dialog alertdialog tabpanel region main tablist menu menubar grid toolbar radiogroup");
const INPUT_ROLES = {
  __proto__: null,
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  hidden: "",
};
const CHOICE_PROMPT = /^(please )?(select|choose|pick)(…|\.{3}| one\W*| an? (date|day|option)\W*)$|[▾▼⌄˅▿▽⏷]$/i;
const HAND_CURSORS = /pointer|grab|move|ew-resize|ns-resize|col-resize/;

const ariaRole = scan.memo((element) => dom.attr(element, "role").trim().split(" ")[0].toLowerCase());
const classWords = scan.memo((element) => splitWords(dom.attr(element, "class")));
const isEditor = (element) =>
  dom.has(element, "contenteditable")
    ? element.isContentEditable === true && !scan.parent(element)?.isContentEditable
    : dom.tag(element) === "body" && document.designMode === "on";

function nativeRole(element) {
  switch (dom.tag(element)) {
    case "a":
    case "area":
      return dom.has(element, "href") || dom.has(element, "xlink:href") ? "link" : "";
    case "button":
    case "summary":
      return dom.attr(element, "aria-haspopup") === "listbox" ? "combobox" : "button";
    case "select":
      return element.multiple || element.size > 1 ? "listbox" : "combobox";
    case "textarea":
      return "textbox";
    case "input":
      return INPUT_ROLES[element.type] ?? (dom.has(element, "list") ? "combobox" : "textbox");
    default:
      return isEditor(element) ? "textbox" : "";
  }
}

const declaredRole = scan.memo((element) => {
  const role = ariaRole(element);
  if (role === "button" && dom.attr(element, "aria-haspopup") === "listbox") return "combobox";
  if (role === "tree") return "listbox";
  return CONTROL_ROLES.has(role) ? role : nativeRole(element);
});

const cursor = scan.memo((element) => (element ? scan.style(element).cursor : ""));
const startsHandCursor = (element) =>
  HAND_CURSORS.test(cursor(element)) && cursor(element) !== cursor(scan.parent(element));
const isFocusable = (element) => dom.has(element, "tabindex") && Number(dom.attr(element, "tabindex")) >= 0;
const isDraggable = (element) => dom.attr(element, "draggable") === "true";
const showsItReacts = scan.memo(
  (element) => scan.hearsPress(element) || startsHandCursor(element) || isDraggable(element),
);
const kindOf = (element) => `${dom.tag(element)}.${dom.attr(element, "class").trim().split(/\s+/)[0]}`;

/** A list that listens on behalf of its items. */
const delegates = scan.memo((element) => {
  if (!element || NEVER_CONTROLS.has(dom.tag(element)) || declaredRole(element) || isDraggable(element)) return false;
  const items = scan.children(element);
  if (!items.length || !(showsItReacts(element) || (isListPart(element) && delegates(scan.parent(element)))))
    return false;
  if (items.some(isListPart) || items.every((item) => dom.tag(item) === "li")) return true;
  const kind = kindOf(items[0]);
  const alike = items.every((item) => kindOf(item) === kind && textOf(item));
  return alike && items.length >= (kind.endsWith(".") ? 5 : 2) && dom.tag(element) !== "tr";
});
const isListPart = (element) => ["tbody", "tr", "ul", "ol"].includes(dom.tag(element));

/** The part that is dragged along a long, thin track. */
function isHandle(element) {
  const track = scan.parent(element);
  if (!track || scan.children(element).length > 2 || textOf(element).length > 8) return false;
  if (!["absolute", "relative"].includes(scan.position(element))) return false;
  const [knob, rail] = [scan.rect(element), scan.rect(track)];
  const [length, thickness] = [Math.max(rail.width, rail.height), Math.min(rail.width, rail.height)];
  const [long, short] = [Math.max(knob.width, knob.height), Math.min(knob.width, knob.height)];
  const fits = short >= 6 && long <= 48 && long <= 3 * short && length >= 5 * long && thickness <= long + 12;
  return fits && !/\p{L}{4}/u.test(textOf(track)) && !dom.query(track, "input, select, a[href], button").length;
}

const around = scan.nearest((element) => PRESSED_WHOLE.has(declaredRole(element)));

function reacts(element) {
  if (NEVER_CONTROLS.has(dom.tag(element)) || CONTAINER_ROLES.has(ariaRole(element))) return false;
  const above = scan.parent(element);
  if (around(above) || labelled(element) || delegates(element)) return false;
  if (showsItReacts(element) || delegates(above) || ariaRole(element) === "gridcell") return true;
  if (opensMenu(element)) return true;
  if (isFocusable(element) || scan.hearsHover(element)) return textOf(element).length <= 80;
  return Boolean(above) && showsItReacts(above) && !textOf(above) && isHandle(element) && isThin(above);
}

/** The title of a menu that a style sheet opens under the pointer. A role may depend on the roles inside an element
 * and before it, so to ask for those of the menu, which comes after, would go round in a circle. */
function opensMenu(element) {
  const parts = scan.children(scan.parent(element));
  if (parts.length !== 2 || parts[0] !== element || scan.position(parts[1]) !== "absolute") return false;
  return holdsItem(parts[1]) && scan.position(scan.parent(element)) === "relative" && /^.{1,40}$/.test(textOf(element));
}

const isThin = (element) => Math.min(scan.rect(element).width, scan.rect(element).height) <= 14;

/** What a label labels, which need not be a native field. Null for anything but a label. */
const labelled = (element) =>
  dom.tag(element) === "label" ? (element.control ?? dom.byId(element, dom.attr(element, "for"))) : null;
const letsPointerThrough = (element) =>
  scan.style(element).pointerEvents === "none" && scan.style(scan.parent(element)).pointerEvents !== "none";

/** Text that belongs to the element and to no control inside it. */
const hasOwnText = scan.memo((element) =>
  scan
    .childNodes(element)
    .some((node) =>
      dom.isText(node) ? hasWords(node.data) : !roleOf(node) && !labelled(node) && isShown(node) && hasOwnText(node),
    ),
);
const holds = (test) => {
  const inside = scan.memo((element) => scan.children(element).some((child) => test(child) || inside(child)));
  return inside;
};
const holdsControl = holds((element) => roleOf(element));
const holdsItem = holds(
  (element) =>
    declaredRole(element) || showsItReacts(element) || isFocusable(element) || delegates(scan.parent(element)),
);
const holdsField = holds((element) => isField(element));
const holdsShownField = holds((element) => VALUE_ROLES.has(roleOf(element)) && scan.isRendered(element));

/** A wrapper only passes events on. A card that holds a button is still a control in its own right. */
function isWrapper(element) {
  if (isDraggable(element)) return false;
  const pointed = HAND_CURSORS.test(cursor(element));
  if (!holdsControl(element)) return !pointed && textOf(element).length > 300;
  const isItem = ["tr", "li"].includes(dom.tag(element)) && scan.hearsPress(element);
  return !(pointed || isItem) || !hasOwnText(element) || holdsShownField(element);
}

function hasCaret(element) {
  const last = scan.children(element).at(-1);
  const drawn = (part) => !["none", "normal"].includes(dom.style(part, "::after").content);
  const named = (part) => classWords(part).some((word) => /^(caret|chevron|arrow|down)$/.test(word));
  return /[▾▼⌄˅▿▽⏷]$/.test(textOf(element)) || drawn(element) || Boolean(last && !textOf(last) && named(last));
}

/** A bordered box, wider than its text, which starts at its edge. */
function looksLikeField(element) {
  const { borderBottomWidth, textAlign, justifyContent } = scan.style(element);
  const { width, height } = scan.rect(element);
  const centred = textAlign === "center" || justifyContent === "center";
  return parseFloat(borderBottomWidth) > 0 && !centred && height < 64 && width > 9 * textOf(element).length + 40;
}

function followsCaption(element) {
  const before = scan.beside(element, -1).find((node) => textOf(node) || (dom.isElement(node) && roleOf(node)));
  if (!before)
    return (
      scan.children(scan.parent(element))[0] === element && isSnug(element) && followsCaption(scan.parent(element))
    );
  if (dom.isElement(before) && (roleOf(before) || holdsControl(before) || /^h[1-3]$/.test(dom.tag(before))))
    return false;
  return textOf(before).length <= 60 && !/[.!]$/.test(textOf(before));
}
const isSnug = (element) => !NEVER_CONTROLS.has(dom.tag(scan.parent(element)));

function isSelect(element) {
  if (["listbox", "true"].includes(dom.attr(element, "aria-haspopup")) && followsCaption(element)) return true;
  if (["li", "tr", "td", "th"].includes(dom.tag(element)) || isDraggable(element) || hasPeers(element)) return false;
  const words = [...classWords(element), ...classWords(scan.parent(element))];
  const named = words.some((word) => /^(select|dropdown|combo|combobox|picker)$/.test(word));
  return (named || hasCaret(element) || (!isInline(element) && looksLikeField(element))) && followsCaption(element);
}

/** A plain button that stands for a select or a date field: its caption names it, and its own text is the choice. */
const isSelectButton = scan.memo((element) => {
  if (dom.tag(element) !== "button" || declaredRole(element) !== "button" || !hasWords(textOf(element))) return false;
  if (element.form && element.type === "submit") return false;
  return (CHOICE_PROMPT.test(textOf(element)) || hasOwnLabel(element)) && followsCaption(element);
});
const hasOwnLabel = (element) =>
  scan.beside(element, -1, 2).some((node) => dom.isElement(node) && labelled(node) === element);

/** One of a run of like items, as in an open list. */
const hasPeers = (element) =>
  [-1, 1].some((step) => {
    const next = scan.beside(element, step, 2).find(dom.isElement);
    return next && kindOf(next) === kindOf(element) && (showsItReacts(next) || delegates(scan.parent(next)));
  });

const isDrawnTick = (element) =>
  !textOf(element) && classWords(element).some((word) => /^(checkbox|switch)$/.test(word));

/** An empty little box and its words, pressed as one. */
function startsWithTick(element) {
  const [box] = scan.children(element);
  if (!box || textOf(box) || roleOf(box) || holdsControl(box) || scan.rect(box).width > 48) return false;
  return [...classWords(element), ...classWords(box)].some((word) => /^(checkbox|tickbox|chk)$/.test(word));
}

function inferredRole(element) {
  if (dom.has(element, "aria-valuenow") || (isHandle(element) && !dom.query(element, "svg, img").length))
    return "slider";
  if (dom.has(element, "aria-checked")) return "checkbox";
  if (isDrawnTick(element) || startsWithTick(element)) return "checkbox";
  return isSelect(element) ? "combobox" : "clickable";
}

/** Some libraries give the role "menu" to the thing that opens one. */
const isMenuOpener = (element) =>
  ariaRole(element) === "menu" &&
  isFocusable(element) &&
  dom.has(element, "aria-expanded") &&
  dom.has(element, "aria-controls");

function findRole(element) {
  if (isMenuOpener(element)) return "button";
  const role = declaredRole(element);
  if (!role && isDataCell(element)) return "gridcell";
  if (role === "button" && isSelectButton(element)) return "combobox";
  // The older pattern puts the role on a wrapper around the field.
  if (role === "combobox" && !FIELDS.has(dom.tag(element)) && wrapsTextField(element)) return "";
  return role || (reacts(element) && !letsPointerThrough(element) && !isWrapper(element) ? inferredRole(element) : "");
}

/** The role of a control, or "" for anything else. */
const roleOf = scan.memo(scan.guarded(findRole, () => ""));

const wrapsTextField = (element) =>
  !textOf(element) && dom.query(element, "input").some((input) => declaredRole(input) && scan.rect(input).width > 20);
const isField = (element) => VALUE_ROLES.has(roleOf(element)) || TICK_ROLES.has(roleOf(element));

return {
  TICK_ROLES,
  VALUE_ROLES,
  ariaRole,
  classWords,
  holdsControl,
  holdsField,
  isField,
  isSelectButton,
  labelled,
  roleOf,
  setOf,
};
