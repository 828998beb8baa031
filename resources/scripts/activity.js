// Whether the document is still at work.
const dom = use("dom");
const scan = use("scan");

// Work older than this is taken for a long poll or a stuck advert, and no longer waited for.
const LONGEST_REQUEST = 5000;
const LONGEST_LOAD = 3000;
const LONGEST_ANIMATION = 1000;

const CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };
let lastChange = 0;
let idle = 0;
let watching = false;
const observer = new MutationObserver(() => (lastChange = performance.now()));

function watch() {
  if (!watching) {
    lastChange = performance.now();
    const roots = dom
      .everyElement(20000)
      .filter((element) => dom.tag(element) !== "webhand-overlay")
      .map(dom.shadow);
    for (const root of [document, ...roots.filter(Boolean)]) observer.observe(root, CHANGES);
  }
  watching = true;
  clearTimeout(idle);
  idle = setTimeout(rest, 1000);
}

function rest() {
  observer.disconnect();
  watching = false;
}

function isLoading() {
  const parsed = performance.getEntriesByType("navigation")[0]?.domInteractive ?? 0;
  return (
    document.readyState === "loading" ||
    (document.readyState === "interactive" && performance.now() - parsed < LONGEST_LOAD)
  );
}

const isAnimating = () =>
  Document.prototype.getAnimations
    .call(document)
    .some(
      (animation) =>
        animation.playState === "running" &&
        animation.effect?.getComputedTiming().endTime <= LONGEST_ANIMATION &&
        moves(animation),
    );
// A button's colour fading under the pointer changes nothing that matters.
const moves = (animation) => !/color|shadow|outline|border/.test(animation.transitionProperty ?? "");

/** Whether it is waiting for the network, and for how many seconds nothing has changed. */
function activity(isFirst) {
  watch();
  const waiting = isLoading() || Number(scan.ask("youngestRequest") ?? Infinity) < LONGEST_REQUEST;
  if (isFirst || waiting || isAnimating()) lastChange = performance.now();
  return [waiting, (performance.now() - lastChange) / 1000];
}

return { activity };
