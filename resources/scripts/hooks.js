// Runs in the page's own world before its scripts, and notes what the DOM does not tell: listeners, closed shadow
// roots and requests under way. It answers questions that arrive as events, the one channel that worlds share.
const dom = use("dom");

const PRESS = 1;
const HOVER = 2;
const DOUBLE_CLICK = 4;
const KINDS = {
  __proto__: null,
  click: PRESS,
  dblclick: PRESS | DOUBLE_CLICK,
  contextmenu: PRESS,
  mousedown: PRESS,
  mouseup: PRESS,
  pointerdown: PRESS,
  pointerup: PRESS,
  touchstart: PRESS,
  mouseenter: HOVER,
  mouseover: HOVER,
  pointerenter: HOVER,
};
const HANDLER_PROPERTIES = [
  "onclick",
  "ondblclick",
  "oncontextmenu",
  "onmousedown",
  "onmouseup",
  "onpointerdown",
  "onmouseover",
];

const PROMPTS_FOR_MS = 1500;
const SOON_MS = 200;
const DEFERRING = [
  ["IDBFactory", "open"],
  ["IntersectionObserver", "observe"],
  ["MessagePort", "postMessage"],
  ["ResizeObserver", "observe"],
  ["Scheduler", "postTask"],
  ["Worker", "postMessage"],
];
const MOST_NOTED = 100;
const ABANDONED = 204; // The page cancelled the request, or cannot read its answer. Neither is a failure.

const listened = new WeakMap();
const closedRoots = new Set();
const requests = new Map();
/** The latest request for each path. */
const siteRequests = new Map();
const opened = new WeakMap();
let lastInput = -Infinity;
const siteOf = (url) => url?.hostname.split(".").slice(-2).join(".");
const { apply } = Reflect;
const { keys } = Object;
const now = performance.now.bind(performance);
const Carrier = SubmitEvent;

/** Watch calls to a method. A proxy keeps its name, length and native look. */
function watch(owner, name, after) {
  owner[name] = new Proxy(owner[name], {
    apply(original, self, parameters) {
      const result = apply(original, self, parameters);
      return after(self, parameters, result) ?? result;
    },
  });
}

function begin() {
  const request = {};
  defers = true;
  requests.set(request, now());
  return () => requests.delete(request);
}

/** Note a request to the page's own site, and return a function that notes its status. 0 is no answer. */
function noteRequest(method, address) {
  const url = URL.parse(address, document.baseURI);
  if (siteOf(url) !== siteOf(location)) return () => {};
  const prompted = now() - lastInput < PROMPTS_FOR_MS;
  const earlier = siteRequests.get(url.pathname);
  const entry = { reads: /^get$/i.test(method ?? "get"), prompted, background: !prompted || !!earlier?.background };
  siteRequests.delete(url.pathname);
  siteRequests.set(url.pathname, entry);
  if (siteRequests.size > MOST_NOTED) siteRequests.delete(siteRequests.keys().next().value);
  return (status) => (entry.status = status);
}

for (const type of ["click", "scroll"]) dom.listen(window, type, () => (lastInput = now()), true);
watch(EventTarget.prototype, "addEventListener", (target, [type]) => {
  if (type === "message") defers = true;
  if (target && typeof type === "string" && KINDS[type]) listened.set(target, listened.get(target) | KINDS[type]);
});
watch(Element.prototype, "attachShadow", (host, options, root) => {
  if (root.mode !== "closed") return;
  dom.keepClosedRoot(root);
  closedRoots.add(new WeakRef(root));
});
watch(window, "fetch", (self, [resource, options], response) => {
  const note = noteRequest(options?.method ?? resource?.method, resource?.url ?? String(resource));
  response.then(
    ({ status }) => note(status || ABANDONED),
    (error) => note(error?.name === "AbortError" ? ABANDONED : 0),
  );
  return response.finally(begin());
});
watch(XMLHttpRequest.prototype, "open", (request, parameters) => void opened.set(request, parameters));
watch(XMLHttpRequest.prototype, "send", (request) => {
  const [method, address] = opened.get(request) ?? [];
  const note = noteRequest(method, String(address));
  if (request.readyState === request.DONE) return void note(request.status);
  for (const type of ["load", "error", "timeout"])
    dom.listen(request, type, () => note(request.status), { once: true });
  dom.listen(request, "abort", () => note(ABANDONED), { once: true });
  dom.listen(request, "loadend", begin(), { once: true });
});

// Whether a script has arranged to be called again soon. If none has, a page that has loaded has nothing more to do.
let defers = false;
const noteDeferral = () => void (defers = true);
watch(window, "setTimeout", (self, [, delay]) => void (defers ||= !(delay > SOON_MS)));
for (const name of ["setInterval", "requestAnimationFrame", "requestIdleCallback"]) watch(window, name, noteDeferral);
for (const [type, name] of DEFERRING) if (window[type]) watch(window[type].prototype, name, noteDeferral);
if (window.navigation) dom.listen(navigation, "navigate", noteDeferral);

/** Frameworks that listen once, at the root, leave each element's handlers in properties of its own. */
function delegated(element) {
  let kinds = 0;
  for (const key of keys(element)) {
    if (/^__react(Props|EventHandlers)/.test(key)) {
      for (const name of keys(element[key] ?? {})) {
        if (name.startsWith("on") && element[key][name]) kinds |= KINDS[name.slice(2).toLowerCase()];
      }
    } else if (/^(__|\$\$)/.test(key)) kinds |= KINDS[key.slice(2)];
  }
  return kinds;
}

function kindsOf(element) {
  // Reading the property would compile the attribute, and report an error if it is faulty.
  if (dom.has(element, "onclick")) return PRESS;
  let kinds = listened.get(element) | delegated(element);
  for (const property of HANDLER_PROPERTIES) {
    if (typeof element[property] === "function") kinds |= KINDS[property.slice(2)];
  }
  return kinds;
}

/** Of all the nodes that an event can carry, only a submitter is not hidden on leaving a closed root. */
function revealClosedRoots() {
  for (const reference of closedRoots) {
    const root = reference.deref();
    if (!root) closedRoots.delete(reference);
    const submitter = root && dom.query(root, "*").find((element) => element instanceof HTMLElement);
    if (submitter) dom.dispatch(window, new Carrier("webhand:root", { submitter }));
  }
}

const ANSWERS = {
  defers: () => defers,
  roots: revealClosedRoots,
  listeners: (limit) => dom.everyElement(Number(limit)).map(kindsOf).join(""),
  siteRequests: () => dom.json([...siteRequests.values()]),
  youngestRequest: () => (requests.size ? now() - Math.max(...requests.values()) : Infinity),
};

function answer({ detail }) {
  const [question, argument] = detail.split(" ");
  dom.dispatch(window, new CustomEvent("webhand:answer", { detail: `${ANSWERS[question](argument)}` }));
}

const attend = () => dom.listen(window, "webhand:question", answer, true);
attend();
// `document.open()` drops every listener.
new MutationObserver(attend).observe(document, { childList: true });

return { attend };
