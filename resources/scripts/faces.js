// Pages hide native fields and draw their own. Such a pair is one control.
const dom = use("dom");
const scan = use("scan");
const codeEditors = use("code_editors");
const { textOf } = use("text");
const { TICK_ROLES, VALUE_ROLES, labelled, roleOf } = use("roles");

const labelsByField = scan.memo((root) => {
  const labels = new Map();
  for (const label of dom.query(root, "label")) {
    const field = labelled(label);
    if (field) labels.set(field, [...(labels.get(field) ?? []), label]);
  }
  return labels;
});
const labelsOf = (element) => labelsByField(dom.rootOf(element)).get(element) ?? [];

const scrolled = scan.memo(() => ({ x: scrollX, y: scrollY }));

const isTuckedAway = scan.memo((element) => {
  if (!scan.isRendered(element)) return true;
  const { width, height, right, bottom } = scan.rect(element);
  const style = scan.style(element);
  if (width <= 2 || height <= 2 || right + scrolled().x <= 0 || bottom + scrolled().y <= 0) return true;
  if (style.opacity === "0" && (style.pointerEvents === "none" || style.zIndex < 0)) return true;
  return scan.position(element) === "absolute" && (style.clip !== "auto" || style.clipPath.startsWith("inset(50%"));
});
const isSeen = (element) => !isTuckedAway(element);

function controlsWithin(element, depth) {
  if (roleOf(element)) return [element];
  return depth
    ? scan
        .children(element)
        .slice(0, 6)
        .flatMap((child) => controlsWithin(child, depth - 1))
    : [];
}

function editorBeside(textarea) {
  const near = [1, -1].map((step) => scan.beside(textarea, step, 3).find(dom.isElement));
  return near.map((element) => element && codeEditors.fieldIn(element)).find(Boolean) ?? null;
}

/** The drawn control that stands beside or around a hidden native one. */
const widgetFor = scan.memo((native) => {
  if (dom.tag(native) === "textarea") return scan.isRendered(native) ? null : editorBeside(native);
  const ticks = TICK_ROLES.has(roleOf(native));
  const chooses = dom.tag(native) === "select";
  if (!(chooses || (ticks && dom.tag(native) === "input")) || isSeen(native)) return null;
  const [after, before] = [1, -1].map((step) => scan.beside(native, step, 3).find(dom.isElement));
  const near = [after, scan.parent(native), before].filter(Boolean);
  const shown = chooses ? textOf(native.selectedOptions[0] ?? native) || native.selectedOptions[0]?.text : "";
  const standsIn = (control) => {
    if (control === native || dom.tag(control) === dom.tag(native) || !isSeen(control)) return false;
    if (ticks) return TICK_ROLES.has(roleOf(control));
    return roleOf(control) === "combobox" || Boolean(shown && textOf(control).includes(shown));
  };
  return near.flatMap((element) => controlsWithin(element, element === scan.parent(native) ? 0 : 3)).find(standsIn);
});

const natives = scan.memo((root) => {
  const fields = dom.query(root, "select, textarea, input[type=checkbox], input[type=radio]");
  return new Map(fields.filter(widgetFor).map((native) => [widgetFor(native), native]));
});

/** The hidden native field that this widget stands for, if any. */
const nativeOf = (widget) =>
  (dom.tag(widget) === "input" && TICK_ROLES.has(roleOf(widget)) ? null : natives(dom.rootOf(widget)).get(widget)) ??
  null;

const isBordered = (element) => parseFloat(scan.style(element).borderBottomWidth) > 0;

/** A select that is searched by typing is drawn as a box around a bare input, with the choices beside the input. */
const shellOf = scan.memo((input) => {
  if (dom.tag(input) !== "input" || roleOf(input) !== "combobox" || isBordered(input)) return null;
  let around = scan.parent(input);
  for (
    let level = 0;
    around && level < 6 && dom.query(around, "input:not([type=hidden]), label").length === 1;
    level++
  ) {
    if (isBordered(around)) return around;
    around = scan.parent(around);
  }
  return null;
});

/** What a person sees and presses: the element, the label of a hidden tick box or file field, or the box of a select
 * or of a code editor. */
const faceOf = scan.memo((element) => {
  if (codeEditors.frameOf(element)) return codeEditors.frameOf(element);
  if (shellOf(element) && scan.rect(element).width < 20) return shellOf(element);
  const pressed = dom.tag(element) === "input" && ["checkbox", "radio", "file"].includes(element.type);
  return (pressed && isTuckedAway(element) && labelsOf(element).find(isSeen)) || element;
});

const inFieldLabel = scan.nearest(labelled);
const inWidget = scan.nearest((element) => roleOf(element) === "combobox" && nativeOf(element));

/** Whether the observation lists it: a control that no other stands for. */
function isListed(element) {
  const role = roleOf(element);
  if (!role || widgetFor(element) || (role === "clickable" && codeEditors.fieldAt(element))) return false;
  if (VALUE_ROLES.has(role) && inWidget(scan.parent(element))) return false;
  const label = !dom.matches(element, "a, button, input, select, textarea, [role]") && inFieldLabel(element);
  return !label || !TICK_ROLES.has(roleOf(labelled(label))) || Boolean(nativeOf(element));
}

return { faceOf, isListed, labelsOf, nativeOf, shellOf, widgetFor };
