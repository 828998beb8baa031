// Whether the document is still at work.
const dom = use("dom");
const scan = use("scan");

// Work older than this is taken for a long poll or a stuck advert, and no longer waited for.
const LONGEST_REQUEST = 5000;
const LONGEST_LOAD = 3000;
const LONGEST_ANIMATION = 1000;
const FOR_GOOD = 3600;

const ACTS_LATER = "iframe, frame, script[type=module], script[async], meta[http-equiv=refresh i], [autofocus]";
const CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };
let lastChange = 0;
let lastInput = 0;
let idle = 0;
let watching = false;
const noteChange = () => (lastChange = performance.now());
const observer = new MutationObserver(noteChange);
for (const type of ["pointermove", "pointerup", "keyup", "input", "wheel"]) {
  dom.listen(window, type, () => (lastInput = performance.now()), { capture: true, passive: true });
}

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

/** It has loaded and had no input, and neither its scripts nor its markup have left anything for later. */
const isFinished = () =>
  !lastInput &&
  document.readyState === "complete" &&
  scan.ask("defers") === "false" &&
  !dom.query(document, ACTS_LATER).length;

/** Whether it is waiting for the network, and for how many seconds nothing has changed.
 * `isUntouched` says that nothing has just been set off in it, so that an earlier rest counts too. */
function activity(isFirst, isUntouched) {
  watch();
  if (isFirst) lastChange = isUntouched ? Math.max(lastChange, lastInput) : performance.now();
  const waiting = isLoading() || Number(scan.ask("youngestRequest") ?? Infinity) < LONGEST_REQUEST;
  if (waiting || isAnimating()) noteChange();
  else if (isUntouched && isFinished()) return [false, FOR_GOOD];
  return [waiting, (performance.now() - lastChange) / 1000];
}

return { activity };
