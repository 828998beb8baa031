// Typing, keys, and the changes that native fields announce.
const dom = use("dom");
const { TICK_ROLES, VALUE_ROLES, roleOf } = use("roles");
const { stateOf } = use("state");
const { controlAt, isTyped, originOf } = use("recorder/aim");
const { aimAt, report } = use("recorder/reports");
const trees = use("executor/trees");
const mouse = use("recorder/mouse");
const visits = use("recorder/visits");

const MODIFIERS = { ctrlKey: "Control", metaKey: "Meta", altKey: "Alt", shiftKey: "Shift" };
const MOVES = /^(Arrow|Page|Home$|End$)/;
const COMMANDS = /^(Enter|Escape|Delete|F\d|F1[0-2])$/;
const DELETES = ["Backspace", "Delete"];

let opened = {};

const focusedField = (event) => {
  const control = controlAt(originOf(event));
  return control && VALUE_ROLES.has(roleOf(control)) ? control : null;
};

function reportKey(event, fields = {}) {
  const held = Object.keys(MODIFIERS)
    .filter((name) => event[name])
    .map((name) => MODIFIERS[name]);
  report("key", { keys: [...held, event.key], ...fields });
}

function keyInField(event, field) {
  const visit = visits.covering(field) ?? visits.begin(field);
  if (visit.isCell)
    return event.key === "Escape" ? visits.cancelEditing() : visits.expect({ mayEmpty: DELETES.includes(event.key) });
  const isMultiline = dom.tag(field) === "textarea" || field.isContentEditable;
  const isSent = !isMultiline || event.ctrlKey || event.metaKey;
  const hasChips = visit.chips.length > 0 || visit.hasItems;
  const picks =
    visit.browsed || hasChips || visit.field !== field || !isTyped(field) || dom.attr(field, "aria-activedescendant");
  if (event.key === "Enter" && isSent && !picks) {
    visits.end();
    reportKey(event, aimAt(field));
  } else if (event.key === "Enter" && isSent) {
    // It stands only if the field takes no value from it.
    if (isTyped(field)) reportKey(event, { ...aimAt(field), visit: visit.id });
    visit.browsed = false;
    visits.expect();
  } else if (event.key !== "Escape" && (event.key !== "Tab" || picks)) {
    visit.browsed ||= ["ArrowDown", "ArrowUp"].includes(event.key);
    visits.expect({ mayEmpty: DELETES.includes(event.key) }); // A masked field takes keys and fires no input event.
  }
}

function keyElsewhere(event) {
  const control = controlAt(originOf(event));
  if (visits.covering(originOf(event))) return visits.expect();
  if (control && TICK_ROLES.has(roleOf(control)) && event.key === " " && !dom.matches(control, "input, button")) {
    return mouse.reportTick(control, !stateOf(control).checked);
  }
  const opens = { ArrowRight: true, ArrowLeft: false }[event.key];
  if (opens !== undefined && control && roleOf(control) === "treeitem" && trees.isOpen(control) === !opens)
    return report("expand", { ...aimAt(control), on: opens });
  const clicksByItself = control && dom.matches(control, "a[href], button, input, summary") && event.key === "Enter";
  const isShortcut =
    (event.ctrlKey || event.metaKey || event.altKey) && event.key.length === 1 && !/[acvxlrtw=+\-0]/i.test(event.key);
  if (clicksByItself || MOVES.test(event.key) || !(COMMANDS.test(event.key) || isShortcut)) return;
  visits.end();
  reportKey(event, control && event.key !== "Escape" ? aimAt(control) : {});
}

function keydown(event) {
  if (event.isComposing || Object.values(MODIFIERS).includes(event.key)) return;
  mouse.forgetPress();
  visits.settle();
  const field = focusedField(event);
  if (field) keyInField(event, field);
  else keyElsewhere(event);
}

function input(event) {
  const node = originOf(event);
  const control = controlAt(node) ?? node;
  // A page can tick a box by script in answer to something else, which is recorded already.
  const isOwn = [dom.active(), mouse.lastPress()?.control].includes(control);
  if (node.type === "file") {
    report("upload", { ...aimAt(node), id: node === opened.field ? opened.by : "" });
  } else if (TICK_ROLES.has(roleOf(node))) {
    if (isOwn && control === node && !mouse.lastPress()?.isItem) mouse.reportTick(node, node.checked);
  } else if (VALUE_ROLES.has(roleOf(control))) {
    const visit = visits.covering(control) ?? visits.begin(control);
    if (visit.isCell) return visits.noteEditing(control);
    if (visit.field !== control || !(node === control || control.isContentEditable)) return; // A list's own search box.
    visit.value = null; // It has changed already.
    visits.expect({ mayEmpty: isTyped(control) });
    visits.check();
  }
}

/** Pages open the file window by clicking a hidden field from a script. */
function noteFileWindow(event) {
  if (originOf(event).type === "file") opened = { field: originOf(event), by: mouse.lastPress()?.id ?? "" };
}

function paste(event) {
  const field = focusedField(event);
  if (field && (visits.covering(field) ?? visits.begin(field))) visits.expect({ mayEmpty: event.type === "cut" });
}

return { listeners: { cut: paste, input, keydown, paste }, noteFileWindow };
