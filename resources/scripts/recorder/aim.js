// Which control a pointer or a key is meant for.
const dom = use("dom");
const scan = use("scan");
const codeEditors = use("code_editors");
const { VALUE_ROLES, labelled, roleOf } = use("roles");
const { isListed, shellOf, widgetFor } = use("faces");

const isTyped = (element) =>
  element.isContentEditable === true ||
  (dom.matches(element, "input, textarea") && VALUE_ROLES.has(roleOf(element)) && element.type !== "range");

/** The control that the node is part of. A label stands for its field, a box for its input, a track for its handle. */
function controlAt(node, x = 0, y = 0) {
  const found = codeEditors.fieldAt(node) ?? dom.closest(node, (element) => isListed(element) || labelled(element));
  if (found) return labelled(found) ? (widgetFor(labelled(found)) ?? labelled(found)) : found;
  const near = fieldsNear(node, 48);
  const boxed = near.find((field) => shellOf(field) && dom.contains(shellOf(field), node));
  if (boxed) return boxed;
  const away = (handle) => Math.hypot(scan.rect(handle).x - x, scan.rect(handle).y - y);
  const [handle] = near.filter((field) => roleOf(field) === "slider").sort((one, other) => away(one) - away(other));
  return handle ?? null;
}

/** The fields in the smallest box around the node that has any, if that box is no taller than this. */
function fieldsNear(node, tallest) {
  for (let around = node, level = 0; around && level < 6 && scan.rect(around).height <= tallest; level++) {
    const fields = dom
      .query(around, "*")
      .slice(0, 60)
      .filter((element) => VALUE_ROLES.has(roleOf(element)) && isListed(element));
    if (fields.length) return fields;
    around = scan.parent(around);
  }
  return [];
}

/** The field that pressing here may open a list or a calendar for: the control itself, or the one beside a bare icon. */
function fieldFor(control, node, isBare) {
  if (control && VALUE_ROLES.has(roleOf(control))) return control;
  if (control && roleOf(control) === "option") return dom.closest(control, (element) => roleOf(element) === "listbox");
  const near = isBare ? fieldsNear(control ?? node, 80) : [];
  return near.length === 1 ? near[0] : null;
}

/** An event's own path stops at a closed shadow root. */
function originOf(event) {
  const [first] = event.composedPath();
  if (!dom.isElement(first)) return dom.root();
  if (!dom.shadow(first)) return first;
  return (event.clientX || event.clientY ? dom.elementAt(event.clientX, event.clientY) : dom.active()) ?? first;
}

return { controlAt, fieldFor, isTyped, originOf };
