// Whether an element can be acted on now, and if not, what stands in the way.
const dom = use("dom");
const eyes = use("eyes");
const { nodeOf } = use("keys");
const evidence = use("executor/evidence");
const trees = use("executor/trees");
const sight = use("executor/sight");
const watch = use("executor/watch");
const widgets = use("executor/widgets");

const TRIAL_POINTS = [
  [0.5, 0.5],
  [0.04, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.96, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
];
const TALLEST_FIELD_PX = 80;

/** A floating label or a placeholder drawn over a field is a part of it. */
function dresses(hit, field) {
  if (!dom.matches(field, sight.FIELD) || dom.rect(hit).height > TALLEST_FIELD_PX) return false;
  const box = sight
    .lineage(field)
    .slice(1, 4)
    .find((el) => dom.contains(el, hit));
  return (
    Boolean(box) &&
    box !== document.body &&
    sight.elements(box, sight.FIELD).length <= 1 &&
    !sight.within(hit, sight.PRESSABLE)
  );
}

/** The middle of a branch is one of the items under it, so an item is pressed on its name. */
function trialPoints(el, box) {
  const label = trees.itemOf(el) === el && dom.matches(el, "[role=treeitem]") && trees.labelOf(el);
  if (!label) return TRIAL_POINTS;
  const { x, y, width, height } = dom.textRect(label);
  return [[(x + Math.min(width / 2, 40) - box.left) / box.width, (y + height / 2 - box.top) / box.height]];
}

/** A place where a press reaches the element and not, say, a link inside its label. */
function clearSpot(el) {
  const box = sight.inView(el);
  if (box.width <= 0 || box.height <= 0) return null;
  for (const [across, down] of trialPoints(el, box)) {
    const [x, y] = [box.left + box.width * across, box.top + box.height * down].map(Math.floor);
    const hit = dom.elementAt(x, y);
    if (!hit) continue;
    const inside = dom.contains(el, hit);
    if (inside && dom.matches(el, "label") && sight.within(hit, "a[href]")) continue;
    if (!inside && !dresses(hit, el)) continue;
    const offset = [box.width * (across - 0.5), box.height * (down - 0.5)].map(Math.round);
    return { x, y, hit: inside ? el : hit, offset: inside && across === 0.5 && down === 0.5 ? null : offset };
  }
  return null;
}

function isMoving(el) {
  return Document.prototype.getAnimations.call(document).some(({ playState, effect }) => {
    if (playState !== "running" || !Number.isFinite(effect.getComputedTiming().endTime)) return false;
    if (effect.pseudoElement || !dom.contains(effect.target, el)) return false;
    return effect
      .getKeyframes()
      .some((frame) => /transform|translate|scale|top|left|height|margin/i.test(Object.keys(frame)));
  });
}

/** `state` is ready, gone, hidden, disabled, moving or covered. Scrolls the element into view if need be. */
function probe(control) {
  if (!dom.isConnected(control)) return { state: "gone" };
  const el = eyes.faceOf(control) ?? control;
  // A see-through field laid over its own picture takes presses like any other.
  const seeThrough =
    dom.style(el).opacity === "0" && dom.style(el).visibility === "visible" && sight.shown(dom.parent(el));
  if (!sight.shown(el) && !(seeThrough && dom.rect(el).width)) return { state: "hidden" };
  if (isMoving(el)) return { state: "moving" };
  let spot = clearSpot(el);
  const scrolled = !spot || Boolean(spot.offset);
  if (scrolled) {
    Element.prototype.scrollIntoView.call(el, { block: "center", inline: "nearest", behavior: "instant" });
    spot = clearSpot(el);
  }
  const found = { face: el === control ? null : el, scrolled, disabled: sight.disabled(control) };
  if (spot) return { ...found, ...spot, state: "ready" };
  const box = sight.inView(el);
  if (box.width <= 0 || box.height <= 0) return { state: "hidden" };
  const cover = dom.elementAt(box.left + box.width / 2, box.top + box.height / 2);
  const untouchable = dom.style(el).pointerEvents === "none" && dom.style(dom.parent(el)).pointerEvents !== "none";
  return found.disabled || untouchable ? { ...found, state: "disabled" } : { ...found, state: "covered", cover };
}

/** Probe, and if the element is ready, start watching and say what kind of widget it is: all in one trip.
 * With `log`, the arguments of `evidence.before`, that comes too, unless something may yet keep the input away. */
function aim(key, toFill, guarded, log) {
  const el = nodeOf(key);
  if (!el) return { state: "gone" };
  const control = toFill ? widgets.controlOf(el) : el;
  const { hit, ...found } = probe(control);
  // An open list may lay a veil over the page, and over its own control.
  const isVeiled = toFill && found.state === "covered" && dom.attr(control, "aria-expanded") === "true";
  if (isVeiled) Object.assign(found, { state: "ready", offset: null, x: dom.rect(control).x, y: dom.rect(control).y });
  if (found.state !== "ready") return { ...found, control };
  const counting = watch.start(guarded ? hit : null);
  const isSure = counting && window === top && control === el && !found.face && !found.disabled && !found.scrolled;
  return {
    ...found,
    counting,
    before: log && isSure ? evidence.before(control, ...log) : null,
    handle: el,
    control: control === el ? null : control,
    widget: { ...widgets.describe(control), is_veiled: isVeiled },
  };
}

/** What covers a point of the document inside the frame, and where that point is out here. */
function probeFrame(frame, x, y) {
  const box = dom.rect(frame);
  const style = dom.style(frame);
  x += box.left + frame.clientLeft + parseFloat(style.paddingLeft);
  y += box.top + frame.clientTop + parseFloat(style.paddingTop);
  const hit = dom.elementAt(x, y);
  if (hit !== frame) window.scrollBy({ top: y - innerHeight / 2, behavior: "instant" });
  const moved = dom.rect(frame).top - box.top;
  const cover = moved ? dom.elementAt(x, y + moved) : hit;
  return { x, y: y + moved, cover: cover === frame ? null : cover };
}

const elementAt = (x, y) => {
  const hit = dom.elementAt(x, y);
  return hit && (sight.within(hit, `${sight.PRESSABLE}, ${sight.FIELD}`) ?? hit);
};

return { aim, elementAt, probe, probeFrame };
