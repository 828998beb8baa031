// Works out, at a click, which things the pointer had to rest on for the clicked one to show.
const dom = use("dom");
const scan = use("scan");
const { textOf } = use("text");
const { isField } = use("roles");
const { controlAt } = use("recorder/aim");

const LONGEST_TRAIL = 40;
const WIDEST_GAP = 24;

let trail = [];
let shownBefore = new Set();
let lastPressed = null;

/** Start again from what is shown now. */
function reset(shown, pressed = null) {
  [trail, shownBefore, lastPressed] = [[], shown, pressed];
}

const pass = (node) => (trail = [...trail.slice(-LONGEST_TRAIL), node]);

const floats = (element) => ["absolute", "fixed"].includes(scan.position(element));

function touches(one, other) {
  const [a, b] = [scan.rect(one), scan.rect(other)];
  return Math.max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) <= WIDEST_GAP;
}

function opens(trigger, panel) {
  if (!dom.isConnected(trigger) || dom.contains(panel, trigger) || !textOf(trigger) || !touches(trigger, panel))
    return false;
  const family = [trigger, scan.parent(trigger)].filter(Boolean);
  return family.some((one) => one === scan.parent(panel) || scan.hearsHover(one) || dom.has(one, "aria-haspopup"));
}

/** The titles of the menus around the node that opened under the pointer, outermost first. */
function triggersOf(node, passed = trail) {
  const panel = dom.closest(node, (element) => floats(element) && !shownBefore.has(element));
  if (!panel) return [];
  const titles = passed.map((one) => controlAt(one) ?? one);
  const place = titles.findLastIndex(
    (title) => textOf(title).length <= 60 && !dom.contains(title, panel) && !isField(title) && opens(title, panel),
  );
  if (place < 0 || titles[place] === lastPressed) return [];
  return [...triggersOf(titles[place], passed.slice(0, place)), titles[place]];
}

return { pass, reset, triggersOf };
