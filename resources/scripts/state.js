// What an element holds, and whether it can be seen and used.
const dom = use("dom");
const scan = use("scan");
const codeEditors = use("code_editors");
const { FIELDS, clip, fullText, hasWords, isInline, pieces, textOf, tidy } = use("text");
const { TICK_ROLES, VALUE_ROLES, ariaRole, classWords, roleOf } = use("roles");
const { faceOf, labelsOf, nativeOf, shellOf } = use("faces");
const { captionValue } = use("names");

const LONGEST_VALUE = 5000;
const MOST_OPTIONS = 500;
const SPOTS = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
];

const isEmpty = (box) => box.right - box.left < 1 || box.bottom - box.top < 1;
const meet = (one, other) => ({
  left: Math.max(one.left, other.left),
  top: Math.max(one.top, other.top),
  right: Math.min(one.right, other.right),
  bottom: Math.min(one.bottom, other.bottom),
});

/** An element with no size of its own, such as a link around a floated picture, is as large as its content. */
const boxOf = scan.memo((element) => {
  const own = scan.rect(element);
  if (!isEmpty(own) || scan.overflow(element) !== "visible") return own;
  return (
    scan
      .children(element)
      .slice(0, 8)
      .map(boxOf)
      .find((box) => !isEmpty(box)) ?? own
  );
});

const viewport = scan.memo(() => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight }));

/** The part of the screen that an element's children can show in, and whether it is folded shut. */
const windowOf = scan.memo((element) => {
  if (!element || ["html", "body"].includes(dom.tag(element))) return { area: viewport(), shut: false };
  const outer = windowAround(element);
  if (scan.overflow(element) === "visible" || isInline(element)) return outer;
  return { area: meet(outer.area, scan.rect(element)), shut: outer.shut || isEmpty(scan.rect(element)) };
});

const positioned = scan.nearest(
  (element) => scan.position(element) !== "static" || scan.style(element).transform !== "none",
);

function windowAround(element) {
  const position = scan.position(element);
  if (position === "fixed") return windowOf(null);
  return windowOf(position === "absolute" ? positioned(scan.parent(element)) : scan.parent(element));
}

function isOnTop(element, face, area) {
  const isPart = (hit) => [face, ...labelsOf(element)].some((part) => dom.contains(part, hit));
  const wrapped = isInline(face) ? [...dom.rects(face)].slice(0, 3) : [];
  const lines = wrapped.map((line) => meet(line, area)).filter((line) => !isEmpty(line));
  return (lines.length ? lines : [area]).some(({ left, top, right, bottom }) =>
    SPOTS.some(([across, down]) => {
      const hit = dom.elementAt(left + (right - left) * across, top + (bottom - top) * down);
      // A disabled control lets the pointer through, and a slot's text counts as its host.
      return hit && (isPart(hit) || (dom.contains(hit, face) && (dom.shadow(hit) || isUntouchable(face))));
    }),
  );
}
const isUntouchable = (element) => scan.style(element).pointerEvents === "none";

function visibilityOf(element) {
  const face = faceOf(element);
  if (!scan.isRendered(face) && scan.display(face) !== "contents") return "hidden";
  const box = boxOf(face);
  const { area, shut } = windowAround(face);
  const isSpeck = box.width <= 1 && box.height <= 1;
  if (
    isEmpty(box) ||
    isSpeck ||
    shut ||
    box.right < -2000 ||
    (box.bottom < -2000 && scan.style(face).top.startsWith("-"))
  )
    return "hidden";
  if (!dom.checkVisibility(face, { opacityProperty: true }) && isUntouchable(face)) return "hidden";
  if (isEmpty(meet(box, area))) return "offscreen";
  return isOnTop(element, face, meet(box, area)) ? "visible" : "covered";
}

const isSecret = (element) =>
  dom.tag(element) === "input" &&
  (element.type === "password" ||
    /password/.test(dom.attr(element, "autocomplete")) ||
    scan.style(element).webkitTextSecurity !== "none");

/** The choices that a drawn select shows, without its prompt or its open list. */
function choicesIn(box) {
  const isAside = (part) =>
    classWords(part).includes("placeholder") ||
    ["listbox", "option"].includes(ariaRole(part)) ||
    dom.has(part, "aria-live");
  return pieces(box, isAside, 20)
    .join(", ")
    .replace(/\s*[▾▼⌄˅▿▽⏷]$/, "");
}

function nativeValue(field) {
  if (dom.tag(field) === "select") return [...field.selectedOptions].map((option) => tidy(option.label)).join(", ");
  if (field.type === "file") return [...field.files].map((file) => file.name).join(", ");
  if (!VALUE_ROLES.has(roleOf(field)) || isSecret(field)) return "";
  return field.value || (shellOf(field) ? choicesIn(shellOf(field)) : "");
}

function shownValue(element) {
  const role = roleOf(element);
  if (codeEditors.frameOf(element)) return codeEditors.codeIn(element);
  if (FIELDS.has(dom.tag(element))) return nativeValue(element);
  if (!role) return fullText(element, LONGEST_VALUE);
  if (!VALUE_ROLES.has(role)) return "";
  if (nativeOf(element)) return nativeValue(nativeOf(element));
  const declared = dom.attr(element, "aria-valuetext") || dom.attr(element, "aria-valuenow");
  if (role === "slider") return declared || captionValue(element) || textOf(element);
  if (role === "listbox") return dom.query(element, "[aria-selected=true]").map(textOf).join(", ");
  if (role === "combobox") return choicesIn(element);
  return declared || (element.isContentEditable ? element.innerText.trim() : fullText(element, LONGEST_VALUE));
}

function optionsOf(element) {
  if (!["combobox", "listbox"].includes(roleOf(element))) return null;
  const field = nativeOf(element) ?? element;
  const native = dom.tag(field) === "select" ? field : dom.tag(field) === "input" && field.list;
  const list = dom.byId(element, dom.attr(element, "aria-controls") || dom.attr(element, "aria-owns")) ?? element;
  const options = native ? [...native.options] : dom.query(list, "[role=option]");
  return options
    .slice(0, MOST_OPTIONS)
    .map((option) => (native ? tidy(option.label || option.value) : textOf(option)))
    .filter(hasWords);
}

const flag = (element, name) => (dom.attr(element, name) ? dom.attr(element, name) === "true" : null);
const hasClass = (element, pattern) => pattern.test(dom.attr(element, "class"));
const soleParent = (element) => scan.children(scan.parent(element) ?? element).length === 1 && scan.parent(element);
const marked = (element, pattern) => [element, soleParent(element)].some((one) => one && hasClass(one, pattern));
const switchedOff = scan.nearest((element) => dom.attr(element, "aria-disabled") === "true");

const inMultipleChoice = scan.nearest((element) => dom.attr(element, "aria-multiselectable") === "true");

function checkedOf(element) {
  if (["option", "treeitem"].includes(roleOf(element)))
    return flag(element, "aria-checked") ?? (inMultipleChoice(element) && flag(element, "aria-selected"));
  if (!TICK_ROLES.has(roleOf(element))) return flag(element, "aria-pressed");
  const field = nativeOf(element) ?? element;
  if (dom.tag(field) === "input") return field.checked;
  return flag(element, "aria-checked") ?? hasClass(element, /(^|[\s_-])(checked|on|active|selected)($|\s)/i);
}

function stateOf(element) {
  const { x, y, width, height } = boxOf(faceOf(element));
  const isSummary = dom.tag(element) === "summary";
  return {
    visibility: visibilityOf(element),
    box: [x, y, width, height].map((length) => Math.round(length * 10) / 10),
    value: clip(shownValue(element), LONGEST_VALUE),
    options: optionsOf(element),
    href:
      dom.matches(element, "a[href], area[href]") && typeof element.href === "string"
        ? element.href.slice(0, 2000)
        : "",
    checked: checkedOf(element),
    expanded: isSummary ? dom.has(scan.parent(element), "open") : flag(element, "aria-expanded"),
    current:
      flag(element, "aria-selected") === true ||
      !["", "false"].includes(dom.attr(element, "aria-current")) ||
      marked(element, /(^|\s|is-|--)(active|current|selected)($|\s)/i),
    disabled:
      dom.matches(element, ":disabled") ||
      Boolean(switchedOff(element)) ||
      marked(element, /(^|\s|is-|--)disabled($|\s)/i),
    readonly: dom.has(element, "readonly") || flag(element, "aria-readonly") === true,
    focused: element === focused(),
  };
}
const focused = scan.memo(dom.active);

return { boxOf, isSecret, shownValue, stateOf, visibilityOf };
