// Clicks and drags. A click is reported as the button goes down, before the page can remove what was clicked.
const dom = use("dom");
const scan = use("scan");
const { hasWords, textOf } = use("text");
const { TICK_ROLES, holdsControl, roleOf } = use("roles");
const { nameOf } = use("names");
const { submits } = use("context");
const { stateOf } = use("state");
const { pickerAt } = use("chips");
const { titleOver } = use("executor/drag");
const trees = use("executor/trees");
const { controlAt, fieldFor, isTyped, originOf } = use("recorder/aim");
const { aimAt, freshId, greetParent, report } = use("recorder/reports");
const hovers = use("recorder/hovers");
const visits = use("recorder/visits");

const [LEFT, MIDDLE] = [0, 1];
const SHORTEST_DRAG = 12;
const REACTION = 400;

let press = null;

const isNativeTick = (element) => dom.matches(element, "input[type=checkbox], input[type=radio]");
const leavesPage = (control) => submits(control) || /^(?!#|javascript:)./.test(dom.attr(control, "href"));

/** The visit that this press belongs to, which may begin with it. */
function visitFor(control, node) {
  const open = !(control && leavesPage(control)) && visits.covering(node);
  if (open) return open;
  visits.end();
  const field =
    pickerAt(node) ?? fieldFor(control, node, !hasWords(textOf(control ?? node)) && !(control && submits(control)));
  return field && visits.begin(field);
}

function reportTick(control, on) {
  const isRadio = roleOf(control).endsWith("radio");
  const aim = aimAt(control);
  const group = isRadio && aim.target.description.group;
  report("tick", { ...aim, key: group || aim.key, on: isRadio || on, choice: group ? nameOf(control) : "" });
}

/** Plain text is clicked for many reasons. It is a step only if the page then does something. */
function reportIfAnswered(fields) {
  const answered = () => {
    observer.disconnect();
    if (press?.id === fields.id && !press.moved) report("click", fields);
  };
  const observer = new MutationObserver(answered);
  observer.observe(document, { subtree: true, childList: true, attributes: true });
  press.stopWatching = () => setTimeout(() => observer.disconnect(), REACTION);
}

/** In a drop-down of tick boxes, the box that the control is, or stands for. */
function boxInList(control, visit) {
  if (!visit || roleOf(visit.field) !== "combobox" || isTyped(visit.field) || control === visit.field) return null;
  const inner = roleOf(control) === "option" ? dom.query(control, "[type=checkbox], [role=checkbox]") : [];
  const isBox = (one) => /checkbox|option/.test(roleOf(one)) && stateOf(one).checked !== null;
  return [control, ...inner].find(isBox) ?? null;
}

function isOnArrow(control, node) {
  const arrow = roleOf(control) === "treeitem" && trees.isOpen(control) !== null && trees.toggleOf(control);
  return Boolean(arrow) && dom.contains(arrow, node);
}

function activate(control, node, visit) {
  const fields = { id: press.id, visit: visit?.id ?? "" };
  const branch = trees.itemOf(node);
  const box = control && boxInList(control, visit);
  if (box) {
    press.isItem = visit.hasBoxes = true;
    visits.reportItem(nameOf(control) || textOf(scan.parent(control)), stateOf(box).checked ? "remove" : "add");
  } else if (branch && isOnArrow(branch, node)) {
    report("expand", { ...aimAt(branch), on: !trees.isOpen(branch) });
  } else if (visit?.hasItems && control === visit.field) {
    return; // It only opens or closes the list.
  } else if (!control) {
    if (textOf(node) && textOf(node).length <= 80 && !holdsControl(node))
      reportIfAnswered({ ...aimAt(node), ...fields });
  } else if (TICK_ROLES.has(roleOf(control))) {
    if (!isNativeTick(control)) reportTick(control, !stateOf(control).checked);
  } else if (dom.tag(control) !== "select" && roleOf(control) !== "slider") {
    report("click", { ...aimAt(control), ...fields, focuses: isTyped(control) && !control.readOnly });
  }
}

function pointerdown(event) {
  const node = originOf(event);
  const control = controlAt(node, event.clientX, event.clientY);
  visits.notePasswords();
  visits.settle();
  press?.stopWatching?.();
  press = { id: freshId(), control, node, home: scan.parent(control ?? node), x: event.clientX, y: event.clientY };
  if (event.button > MIDDLE || (control && stateOf(control).disabled)) return;
  const address = control && stateOf(control).href;
  if (address && (event.button === MIDDLE || event.ctrlKey || event.metaKey))
    return report("link_in_tab", { url: address });
  if (event.button !== LEFT) return;
  for (const title of hovers.triggersOf(node)) {
    visits.end();
    report("hover", aimAt(title));
  }
  const wasOpen = visits.covering(node);
  const visit = (press.visit = visitFor(control, node));
  hovers.reset(visits.rendered(), control ?? node);
  activate(control, node, visit);
  press.aim = control && !isTyped(control) ? aimAt(control) : null;
  press.picks =
    Boolean(visit) &&
    (Boolean(wasOpen) || pickerAt(node) || roleOf(control ?? node) === "option") &&
    !isTyped(control ?? node);
  if (press.picks) visits.expect({ option: control ?? node });
}

function pointerup(event) {
  if (!press || event.button !== LEFT) return;
  press.stopWatching?.();
  press.moved = Math.hypot(event.clientX - press.x, event.clientY - press.y) >= SHORTEST_DRAG;
  const slider = press.visit && roleOf(press.visit.field) === "slider" && press.visit.field;
  if (press.visit && visits.covering(press.visit.field) && (slider || press.picks))
    visits.expect(slider ? {} : { option: press.control ?? press.node });
  const isDragged =
    press.moved && press.aim && ["clickable", "option", "treeitem", "slider"].includes(roleOf(press.control));
  if (isDragged && !(slider && stateOf(slider).value) && (slider || !isWithin(press.control, event))) drop(event);
}

/** Whether the pointer only slipped within a control that stayed where it was. */
function isWithin(control, { clientX, clientY }) {
  const { left, right, top, bottom } = scan.rect(control);
  const holds = (x, y) => x >= left && x <= right && y >= top && y <= bottom;
  return holds(clientX, clientY) && holds(press.x, press.y);
}

function drop({ clientX, clientY }) {
  if (!press?.aim) return;
  const isDragged = (element) => dom.contains(press.control, element) || textOf(element) === textOf(press.control);
  const under = document.elementsFromPoint(clientX, clientY).find((element) => !isDragged(element));
  const isCarried = under && roleOf(press.control) !== "slider";
  const column = isCarried && dom.isConnected(press.home) && titleOver(under, press.home);
  const place = column || (isCarried && !dom.contains(under, press.control) && (controlAt(under) ?? under));
  const to = place ? aimAt(place).target : { x: Math.round(clientX), y: Math.round(clientY) };
  report("drag", { ...press.aim, id: press.id, to });
  press = null;
}

function dblclick() {
  if (press?.aim && (!press.visit || press.visit.isCell) && !TICK_ROLES.has(press.aim.target.description.role))
    report("double_click", { ...press.aim, visit: press.visit?.id ?? "" });
  else if (press && !press.control && scan.hearsPress(press.node)) report("double_click", aimAt(press.node));
}

/** Only a menu of the page's own is worth opening again. */
function contextmenu(event) {
  const aim = aimAt(controlAt(originOf(event)) ?? originOf(event));
  setTimeout(() => event.defaultPrevented && report("right_click", aim));
}

/** Enter or Space on the focused control. Enter in a field also clicks its form's button, which is not a step. */
function click(event) {
  const control = event.detail === 0 && !event.pointerType && controlAt(originOf(event));
  if (!control || control !== dom.active() || isNativeTick(control) || isTyped(control) || control === press?.control)
    return;
  press = { id: freshId() };
  activate(control, control, visitFor(control, control));
}

function pointerover(event) {
  greetParent();
  hovers.pass(originOf(event));
}

return {
  listeners: { click, contextmenu, dblclick, pointerdown, pointerover, pointerup },
  drop,
  forgetPress: () => (press = null),
  lastPress: () => press,
  reportTick,
};
