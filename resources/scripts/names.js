// What an element is called.
const dom = use("dom");
const scan = use("scan");
const codeBoxes = use("code_boxes");
const codeEditors = use("code_editors");
const grids = use("grids");
const { FIELDS, alternative, clip, hasWords, isInline, pieces, spokenText, textOf, tidy } = use("text");
const { TICK_ROLES, VALUE_ROLES, holdsControl, isField, isSelectButton, roleOf } = use("roles");
const { labelsOf, nativeOf } = use("faces");
const { captionOf } = use("captions");
const { iconWords, wordsIn } = use("hints");

const LONGEST = 160;
const DEFAULT_CAPTIONS = { submit: "Submit", reset: "Reset" };

const asLabel = (text) => tidy(text).replace(/^[*\s]+|[\s:*：]+$/g, "");

/** Pages often label a field twice, once for the eye and once for a screen reader. */
const saidOnce = (texts) => texts.filter((text, at) => texts.map(asLabel).indexOf(asLabel(text)) === at).join(" ");

/** The name given by `aria-labelledby` or `aria-label`. A widget often lists its own value there, which is left out. */
function ariaName(element) {
  const sources = dom
    .attr(element, "aria-labelledby")
    .split(/\s+/)
    .map((id) => id && dom.byId(element, id));
  const isValue = (source) => VALUE_ROLES.has(roleOf(element)) && dom.contains(element, source);
  const texts = sources
    .filter((source) => source && !isValue(source))
    .map((source) => alternative(source) || spokenText(source));
  return tidy(saidOnce(texts)) || tidy(dom.attr(element, "aria-label"));
}

/** A link or button that shares a label without being part of its sentence, as "Lost password" does. */
const isAside = (part) =>
  roleOf(part) === "button" || (roleOf(part) === "link" && (!isInline(part) || textOf(part).endsWith("?")));

function labelText(field, shown) {
  const read = (label) => {
    const own = dom.query(label, "*").some(isAside) && pieces(label, (part) => part === shown || isAside(part), 3);
    if (own?.length) return own.join(" ");
    return dom.contains(label, shown) && textOf(shown)
      ? pieces(label, (part) => part === shown, 3).join(" ")
      : spokenText(label);
  };
  return saidOnce(labelsOf(field).map(read));
}

function declaredPlaceholder(element) {
  const written = ["placeholder", "aria-placeholder", "data-placeholder"].map((name) => dom.attr(element, name));
  return tidy(written.find(Boolean) ?? "");
}

/** The name of a row of boxes for one code, for the first of them. Their own labels only count them. */
function codeName(box) {
  const { holder, boxes } = codeBoxes.rowOf(box) ?? { boxes: [] };
  if (boxes[0] !== box) return "";
  const labels = new Set(boxes.map((one) => (ariaName(one) || labelText(one, one)).replace(/\d+/g, "")));
  if (labels.size > 1 && !(boxes.length > 3 && boxes.every((one) => one.maxLength === 1))) return "";
  const group = [holder, scan.parent(holder)].find((one) => dom.matches(one, "[role=group], fieldset"));
  const legend = group && dom.query(group, "legend")[0];
  return (group && ariaName(group)) || (legend ? spokenText(legend) : captionOf(box).text);
}

/** The name of the whole that a field is the working part of. It says more than the field's own label does. */
const nameOfWhole = scan.memo((element) => {
  if (roleOf(element) === "gridcell") return grids.headingOf(element);
  if (TICK_ROLES.has(roleOf(element))) return labelText(element, element) ? "" : grids.columnOf(element);
  const frame = codeEditors.frameOf(element);
  if (!frame) return codeName(element);
  const caption = nativeOf(element) || labelText(element, element) ? null : captionOf(frame);
  return caption && !(caption.isHeading && ariaName(element)) ? caption.text : "";
});

/** What else a field goes by: a cell by its text, a part by its own label. Older pages put a prompt in its first value. */
function placeholderOf(element) {
  if (isSelectButton(element) || roleOf(element) === "gridcell") return textOf(element);
  if (isField(element) && nameOfWhole(element) && ariaName(element)) return ariaName(element);
  const prompts =
    dom.tag(element) === "input" && ["text", "email", "search"].includes(element.type) && !nameOf(element);
  return declaredPlaceholder(element) || (prompts ? tidy(dom.attr(element, "value")) : "");
}

/** A hidden file field is known by the button that opens it. */
function openerName(field) {
  if (field.type !== "file" || scan.isRendered(field)) return "";
  const near = [-1, 1].map((step) => scan.beside(field, step, 2).find(dom.isElement));
  const opener = [...near, scan.parent(field)].find(
    (one) => one && ["button", "clickable", "link"].includes(roleOf(one)),
  );
  return opener ? spokenText(opener) : "";
}

/** A slider's caption often ends with its value: "Volume: 40%". */
function splitCaption(text) {
  const [, name, value] = text.match(/^(.*?\p{L}.*?)[\s:(=]+([^\p{L}\s\d]{0,2}\s?\d.*?)\)?$/u) ?? [];
  return name ? { name, value } : { name: text, value: "" };
}

/** An editor that is a whole frame has its caption in the page around it. */
function frameCaption(element) {
  const frame = dom.tag(element) === "body" && window.frameElement;
  return frame ? captionOf(frame).text || dom.attr(frame, "title") : "";
}

/** Wikis end a title with its shortcut, as in "Search [F]". */
const withoutKeyHint = (title, element) =>
  dom.has(element, "accesskey") ? title.replace(/ ?\[[\w+-]+\]$/, "") : title;

function fieldName(element) {
  if (frameCaption(element)) return frameCaption(element);
  if (nameOfWhole(element)) return nameOfWhole(element);
  const native = nativeOf(element);
  const given =
    (native && (ariaName(native) || labelText(native, element))) || ariaName(element) || labelText(element, element);
  if (hasWords(given)) return given;
  if (grids.columnOf(element)) return grids.columnOf(element);
  if (TICK_ROLES.has(roleOf(element)) && spokenText(element)) return spokenText(element);
  const { text, isHeading } = captionOf(element);
  const own = withoutKeyHint(tidy(dom.attr(element, "title")), element) || declaredPlaceholder(element);
  return openerName(element) || (own && (isHeading || text.length > 40) ? own : text) || own;
}

function iconName(element) {
  const titled = [element, ...dom.query(element, "[title]")].map((part) => dom.attr(part, "title")).find(Boolean);
  const tip = dom.attr(element, "data-tooltip") || dom.attr(element, "data-original-title");
  const words = iconWords(element);
  return titled || tip || (words.length ? words : wordsIn(dom.attr(element, "class"))).slice(0, 3).join(" ");
}

function contentName(element) {
  if (dom.tag(element) === "input") return dom.attr(element, "alt") || element.value || DEFAULT_CAPTIONS[element.type];
  const isCard = roleOf(element) === "clickable" && holdsControl(element);
  const isBranch = roleOf(element) === "treeitem" && holdsControl(element);
  return alternative(element) || ((isCard || isBranch) && pieces(element, roleOf, 6).join(" ")) || spokenText(element);
}

function controlName(element) {
  const text = ariaName(element) || tidy(contentName(element) ?? "") || asLabel(labelText(element, element));
  // A lone symbol or letter says less than a title does.
  return hasWords(text) && !/^[a-z]$/i.test(text)
    ? text
    : withoutKeyHint(tidy(dom.attr(element, "title")), element) || text || tidy(iconName(element));
}

function findName(element) {
  if (!roleOf(element)) return clip(textOf(element) || tidy(alternative(element)), LONGEST);
  if (!isField(element) && !(FIELDS.has(dom.tag(element)) && element.type === "file"))
    return clip(controlName(element), LONGEST);
  const name = asLabel(fieldName(element));
  return clip(roleOf(element) === "slider" ? asLabel(splitCaption(name).name) : name, LONGEST);
}

const nameOf = scan.memo(scan.guarded(findName, (element) => clip(tidy(dom.rawText(element)), LONGEST)));

/** The value that a slider's caption shows. */
const captionValue = (slider) => splitCaption(fieldName(slider)).value;

return { ariaName, asLabel, captionValue, nameOf, placeholderOf };
