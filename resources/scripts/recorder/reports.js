// Tells the browser what happened, at once, so that a click that leaves the page is not lost with it.
const dom = use("dom");
const scan = use("scan");
const eyes = use("eyes");
const { DOCUMENT, keyOf } = use("keys");

const GREETING = "webhand:frame ";

let count = 0;
let greeted = false;

const freshId = () => `${DOCUMENT}#${++count}`;

function report(kind, fields = {}) {
  greetParent();
  postToWebhand({ kind, document: DOCUMENT, address: window === top ? location.href : "", ...fields });
}

/** An element as it is at this moment. */
const aimAt = (element) => ({ key: keyOf(element), target: JSON.parse(eyes.target(keyOf(element))) });

/** A frame from another site cannot see its own iframe, so it asks its parent to report that. */
function greetParent() {
  if (window === top || greeted) return;
  greeted = true;
  parent.postMessage(GREETING + DOCUMENT, "*");
}

function hearGreeting(event) {
  if (typeof event.data !== "string" || !event.data.startsWith(GREETING)) return;
  event.stopImmediatePropagation();
  const isSender = (element) => dom.matches(element, "iframe, frame") && element.contentWindow === event.source;
  const frame = scan.tree().elements.find(isSender);
  if (frame)
    report("frame", { child: event.data.slice(GREETING.length), step: JSON.parse(eyes.frameStep(keyOf(frame))) });
}

const forgetGreeting = () => (greeted = false);

return { aimAt, forgetGreeting, freshId, greetParent, hearGreeting, report };
