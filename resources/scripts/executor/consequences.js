// Runs in the page's own world. Follows the timers and requests that input sets off, apart from the page's background
// traffic: to wait for them, to log what was sent and how it was answered, and to hold writes back in a read-only run.
// No value in a request or an answer leaves the page.
(() => {
  const LONGEST_TIMER_MS = 1500;
  const LONGEST_CHAIN = 4; // a debounce that starts over, its request, and the timer that shows the answer
  const CAUSE_LASTS_MS = 60; // frameworks react a moment after the event
  const LONGEST_REQUEST_MS = 6000; // beyond this it is a long poll
  const LONGEST_WRITE_MS = 30000;
  const CREATED = 201;
  const MOST_KEYS = 20;
  const STASH = "webhand-requests";
  const LEAVE_WARNING = "Are you sure you want to leave this page? Changes that you made may not be saved.";
  const LEAVING_LASTS_MS = 2000;
  const HOLDS = ["", "commands", "forms", "posts", "all"]; // each holds back more than the one before

  const wrap = (owner, name, apply) => (owner[name] = new Proxy(owner[name], { apply }));
  const attempt = (action) => {
    try {
      return action();
    } catch {
      return undefined;
    }
  };

  // What causes what

  const pending = new Set();
  let turn = null; // the action that webhand is performing
  let cause = { until: 0, links: 0 };
  let inOwnTimer = false; // the page's clocks and carousels go on whatever we do

  const causeNow = (origin, event) => (cause = { ...origin, until: performance.now() + CAUSE_LASTS_MS, event });
  // An event is a cause for as long as its handlers run, however slow they or the computer are.
  const isCaused = () => !inOwnTimer && (performance.now() <= cause.until || Boolean(cause.event?.eventPhase));
  function begin(lasts) {
    if (!isCaused() || cause.links >= LONGEST_CHAIN) return null;
    const work = { turn: cause.turn, by: cause.by, links: cause.links + 1, until: performance.now() + lasts };
    pending.add(work);
    return work;
  }
  const finish = (work) => pending.delete(work) && causeNow(work);

  const PRESSES = ["pointerdown", "click", "dblclick", "submit", "drop"];
  for (const type of [...PRESSES, "keydown", "keyup", "input", "change", "focusout", "mouseover"]) {
    const hear = (event) => {
      if (!event.isTrusted && !(turn && /^(input|change)$/.test(type))) return;
      if (!turn && type === "pointerdown") guardsEntries = false; // the person has taken over
      const isPress = PRESSES.includes(type) || event.key === "Enter" || event.ctrlKey || event.metaKey;
      // What a press sets off in passing, such as a change of focus, is still the press's doing.
      const inPress = cause.by === "press" && cause.event?.eventPhase;
      if (!inPress) causeNow({ turn, by: isPress ? "press" : "entry", links: 0 }, event);
      if (turn && /^(input|change)$/.test(type)) noteEntry(event.composedPath()[0]);
    };
    addEventListener(type, hear, true);
  }
  // webhand sends this one itself, ahead of the browser.
  addEventListener(
    "scroll",
    (event) => causeNow({ turn, by: (isCaused() && cause.by) || "entry", links: 0 }, event),
    true,
  );

  const timers = new Map();
  function fire(callback, parameters, work) {
    inOwnTimer = !finish(work);
    try {
      callback.apply(window, parameters);
    } finally {
      inOwnTimer = false;
    }
  }
  wrap(window, "setTimeout", (original, self, [callback, delay, ...rest]) => {
    if (typeof callback !== "function") return original.call(self, callback, delay, ...rest);
    const work = !(delay > LONGEST_TIMER_MS) && begin(2 * LONGEST_TIMER_MS);
    const id = original.call(self, () => (timers.delete(id), fire(callback, rest, work)), delay);
    if (work) timers.set(id, work);
    return id;
  });
  wrap(window, "setInterval", (original, self, [callback, delay, ...rest]) =>
    original.call(self, typeof callback === "function" ? () => fire(callback, rest, null) : callback, delay, ...rest),
  );
  for (const name of ["clearTimeout", "clearInterval"]) {
    wrap(
      window,
      name,
      (original, self, [id]) => (pending.delete(timers.get(id)), timers.delete(id), original.call(self, id)),
    );
  }

  // What a request holds

  const entered = new Map();
  const folded = (text) => `${text}`.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  function noteEntry(field) {
    if (/^(checkbox|radio)$/.test(field.type)) return;
    entered.set(field, folded(field.files?.[0]?.name ?? field.value ?? field.innerText ?? ""));
  }

  /** Every name and value, however deep. */
  const leaves = (part, name = "") =>
    part && typeof part === "object"
      ? Object.entries(part).flatMap(([key, inner]) => leaves(inner, Array.isArray(part) ? name : key))
      : [[name, part]];

  function pairsOf(body) {
    if (body instanceof FormData || body instanceof URLSearchParams) {
      return [...body].map(([name, value]) => [name, value.name ?? value]);
    }
    if (typeof body !== "string") return [];
    return (
      attempt(() => leaves(JSON.parse(body))) ?? [...new URLSearchParams(body)].flatMap((pair) => [pair, ["", pair[0]]])
    );
  }

  function contents(pairs) {
    const texts = pairs.map(([, value]) => folded(value));
    const isSent = (entry) => texts.some((text) => (entry.length < 4 ? text === entry : text.includes(entry)));
    const has = (name, pattern) => pairs.some((pair) => pair[0] === name && pattern.test(pair[1]));
    const mutates = has("query", /^\s*mutation\b/m);
    return {
      digest: [...texts.join()].reduce((sum, letter) => (Math.imul(sum, 31) + letter.codePointAt(0)) | 0, 0),
      carries: [...entered.values()].some((entry) => entry.length > 1 && isSent(entry)),
      command: mutates || has("_method", /^(put|patch|delete)$/i),
      query: !mutates && has("query", /^\s*(query\b[^]*)?\{/m),
    };
  }

  const isEntered = (value) => [...entered.values()].includes(folded(value));

  /** Whether an answer in JSON reports a failure, as many sites do with status 200. */
  const declines = (text) =>
    (attempt(() => leaves(JSON.parse(text))) ?? []).some(
      ([name, value]) =>
        (/^(ok|success)$/.test(name) && value === false) ||
        (/^(status|result)$/.test(name) && /^(error|fail(ed|ure)?)$/i.test(value) && !isEntered(value)),
    ) || hasErrors(attempt(() => JSON.parse(text)));
  const hasErrors = (part, depth = 3) =>
    Boolean(depth && part && typeof part === "object") &&
    Object.entries(part).some(([name, inner]) =>
      /^errors?$|Errors$/.test(name) ? leaves(inner).some(([, value]) => value) : hasErrors(inner, depth - 1),
    );

  /** The layout of an answer in JSON, without what varies by record: lists, and keys that are ids or entries. */
  function keyPaths(part, path = "$") {
    const isObject = part instanceof Object && !Array.isArray(part);
    const names = Object.keys(isObject ? part : {}).filter((name) => /^[a-z_]+$/i.test(name) && !isEntered(name));
    return names.length ? names.flatMap((name) => keyPaths(part[name], `${path}.${name}`)) : [path];
  }

  // The log

  let log = [];
  let guardsEntries = false; // after a rehearsal, so that a timer does not save what was filled in
  const siteOf = (url) => url.hostname.split(".").slice(-2).join(".");

  function isHeld(request, hold) {
    const level = request.command ? "commands" : request.form ? "forms" : request.beacon ? "all" : "posts";
    return HOLDS.indexOf(hold) >= HOLDS.indexOf(level);
  }

  /** Note a request that may write and is webhand's doing. Returns its entry in the log, or null. */
  function note(method, address, body, kind = {}) {
    const url = URL.parse(address, document.baseURI);
    const source = isCaused() ? cause.turn : null;
    if (!url || /^(get|head|options)$/i.test(method) || !(source || entered.size)) return null;
    const { query, ...found } = contents([...pairsOf(body), ...url.searchParams]);
    if (query || !(source || (found.carries && (turn || guardsEntries)))) return null;
    const request = { ...found, ...kind, path: url.pathname, own: siteOf(url) === siteOf(location), status: null };
    request.command ||= !/^post$/i.test(method);
    request.by = source ? cause.by : "page";
    request.held = isHeld(request, source ? source.hold : guardsEntries ? "all" : "");
    request.until = Date.now() + (request.carries || request.command ? LONGEST_WRITE_MS : LONGEST_REQUEST_MS);
    log.push(request);
    return request;
  }

  function noteAnswer(request, status, redirected, text) {
    const signIn = redirected && text.match(/type=["']?password/gi)?.length === 1;
    const json = attempt(() => JSON.parse(text));
    request.answer_keys = json instanceof Object ? keyPaths(json).slice(0, MOST_KEYS) : [];
    Object.assign(request, { status, redirected, sign_in: signIn, declined: status !== CREATED && declines(text) });
  }

  // A page looks at the answer to what it saves, and not at the answer to what it logs.
  const requestOf = new WeakMap();
  const own = (type, name) => Function.prototype.call.bind(Object.getOwnPropertyDescriptor(type.prototype, name).get);
  const [statusOf, xhrStatus, xhrBody] = [
    own(Response, "status"),
    own(XMLHttpRequest, "status"),
    own(XMLHttpRequest, "response"),
  ];
  for (const [type, names] of [
    [Response, ["ok", "status", "json", "text", "body"]],
    [XMLHttpRequest, ["status", "response", "responseText"]],
  ]) {
    for (const name of names) {
      const property = Object.getOwnPropertyDescriptor(type.prototype, name);
      wrap(property, property.get ? "get" : "value", (original, self, parameters) => {
        if (requestOf.has(self)) requestOf.get(self).read = true;
        return original.apply(self, parameters);
      });
      Object.defineProperty(type.prototype, name, property);
    }
  }

  // Unsaved work. WebDriver answers the browser's own warning unseen, so the page is asked just before the browser would.

  let askedUntil = 0;
  const reachable = (frame) => attempt(() => [frame.document && frame, ...Array.from(frame, reachable).flat()]) ?? [];
  function objects(frame) {
    const event = frame.document.createEvent("BeforeUnloadEvent");
    event.initEvent("beforeunload", false, true);
    return !frame.dispatchEvent(event) || Boolean(event.returnValue);
  }
  function stays() {
    if (!navigator.userActivation.hasBeenActive || performance.now() < askedUntil) return false;
    const frames = reachable(window);
    if (frames.filter(objects).length && !confirm(LEAVE_WARNING)) return true;
    for (const frame of frames) frame.dispatchEvent(new Event("webhand-leaves"));
    return false;
  }
  addEventListener("webhand-leaves", () => (askedUntil = performance.now() + LEAVING_LASTS_MS));
  addEventListener("webhand-stays", (event) => stays() && event.preventDefault());
  addEventListener(
    "beforeunload",
    (event) => {
      if (!event.isTrusted || performance.now() > askedUntil) return;
      askedUntil = 0;
      event.stopImmediatePropagation(); // the page has heard it already
    },
    true,
  );
  // Going back to another document cannot be cancelled once it has begun.
  for (const [name, step] of Object.entries({ back: -1, forward: 1, go: null })) {
    wrap(History.prototype, name, (original, self, parameters) => {
      const entry = window.navigation?.entries()[navigation.currentEntry?.index + (step ?? Number(parameters[0]))];
      if (!(turn && entry && !entry.sameDocument && stays())) original.apply(self, parameters);
    });
  }

  // The ways of sending

  async function noteResponse(request, response) {
    requestOf.set(response, request);
    const isTelling = response.redirected || /json/.test(response.headers.get("content-type"));
    const text = isTelling ? await response.clone().text() : "";
    noteAnswer(request, response.type.startsWith("opaque") ? 200 : statusOf(response), response.redirected, text);
  }
  wrap(window, "fetch", (original, self, [resource, options, ...rest]) => {
    const given = (name) => options?.[name] ?? resource?.[name];
    const request = note(given("method") ?? "get", resource?.url ?? resource, options?.body, {
      beacon: given("keepalive"),
    });
    if (request?.held) return Promise.reject(new TypeError("Failed to fetch"));
    if (request && resource instanceof Request && !options?.body && !resource.bodyUsed) {
      const noteBody = (body) => {
        const { query, carries } = contents(pairsOf(body));
        request.carries ||= carries;
        if (query) log = log.filter((other) => other !== request);
      };
      resource.clone().text().then(noteBody, Boolean);
    }
    const answer = original.call(self, resource, options, ...rest);
    const work = begin(request ? request.until - Date.now() : LONGEST_REQUEST_MS);
    if (request) answer.then((response) => noteResponse(request, response)).catch(() => (request.status = 0));
    return work ? answer.finally(() => finish(work)) : answer;
  });

  const opened = new WeakMap();
  const openXhr = XMLHttpRequest.prototype.open;
  wrap(XMLHttpRequest.prototype, "open", (original, xhr, parameters) => {
    original.apply(xhr, parameters);
    opened.set(xhr, parameters);
  });
  wrap(XMLHttpRequest.prototype, "send", (original, xhr, [body]) => {
    const [method = "get", address, ...rest] = opened.get(xhr) ?? [];
    const request = note(method, address, body);
    if (request?.held) openXhr.call(xhr, method, "about:invalid", ...rest); // it fails as if the network were down
    const work = begin(request ? request.until - Date.now() : LONGEST_REQUEST_MS);
    const end = () => {
      finish(work);
      if (!request) return;
      const answer = xhrBody(xhr);
      const redirected = xhr.responseURL !== URL.parse(address, document.baseURI).href.split("#")[0];
      noteAnswer(request, xhrStatus(xhr), redirected, typeof answer === "string" ? answer : JSON.stringify(answer));
    };
    if (request) requestOf.set(xhr, request);
    xhr.addEventListener("loadend", end, { once: true });
    return original.call(xhr, body);
  });

  wrap(Navigator.prototype, "sendBeacon", (original, self, [address, body]) => {
    const request = note("post", address, body, { beacon: true });
    log = log.filter((other) => other !== request); // its answer cannot be known
    return request?.held || original.call(self, address, body);
  });

  wrap(WebSocket.prototype, "send", (original, socket, [body]) => {
    const request = note("post", socket.url, body);
    if (request?.held) return;
    if (request?.carries) {
      const work = begin(LONGEST_REQUEST_MS);
      request.until = Date.now() + LONGEST_REQUEST_MS;
      const hear = ({ data }) => (finish(work), noteAnswer(request, 200, false, `${data}`));
      socket.addEventListener("message", hear, { once: true });
    } else log = log.filter((other) => other !== request); // a socket also carries pings and presence
    original.call(socket, body);
  });

  const isFormHeld = (address, body) => note("post", address, body, { form: true })?.held;
  window.navigation?.addEventListener("navigate", (event) => {
    const leaves = turn && event.cancelable && !event.destination.sameDocument && event.downloadRequest === null;
    if (leaves && stays()) event.preventDefault();
    else if (event.formData && isFormHeld(event.destination.url, event.formData)) event.preventDefault();
  });
  /** A form that is aimed at another tab or frame does not navigate this one. */
  function isHeldElsewhere(form, button) {
    const given = (name) => button?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
    const target = given("target");
    const isHere = ["", "_self", window.name].includes(target) || (window === top && /^_(top|parent)$/.test(target));
    return !isHere && /^post$/i.test(given("method")) && isFormHeld(given("action"), new FormData(form));
  }
  addEventListener("submit", (event) => {
    if (!event.defaultPrevented && isHeldElsewhere(event.target, event.submitter)) event.preventDefault();
  });
  wrap(HTMLFormElement.prototype, "submit", (original, form) => void (isHeldElsewhere(form) || original.call(form)));

  // What a page says in an alert box is part of its answer. It may come with the page that follows a write.
  wrap(window, "alert", (original, self, [text]) => {
    if (turn || stashed().length) log.push({ alert: `${text}` });
    original.call(self, text ?? "");
  });
  for (const name of ["confirm", "prompt"]) {
    wrap(window, name, (original, self, parameters) => {
      const reply = original.apply(self, parameters);
      if (turn && (reply === false || reply === null)) log.push({ cancelled: true });
      return reply;
    });
  }

  // The log outlives a page that leaves once it has saved.
  const stashed = () =>
    (attempt(() => JSON.parse(sessionStorage.getItem(STASH))) ?? []).filter(({ kept }) => kept > Date.now());
  addEventListener("pagehide", () => {
    const left = log.splice(0).map((request) => ({ ...request, until: 0, kept: Date.now() + LONGEST_WRITE_MS }));
    if (left.length) attempt(() => sessionStorage.setItem(STASH, JSON.stringify([...stashed(), ...left])));
  });

  // webhand's questions. They arrive as events, the one channel between worlds.

  addEventListener("webhand-counting", (event) => event.preventDefault());
  addEventListener("webhand-busy", (event) => {
    for (const work of pending) if (performance.now() > work.until) pending.delete(work);
    if (pending.size) event.preventDefault();
  });
  addEventListener("webhand-begin", ({ detail }) => {
    const { hold, keepsEntries } = JSON.parse(detail);
    turn = { hold };
    guardsEntries = hold === "all";
    if (!keepsEntries) entered.clear();
  });
  addEventListener("webhand-log", () => {
    const isAwaited = ({ status, held, form, until }) => status === null && !held && !form && Date.now() < until;
    const requests = [...stashed(), ...log].map((request) => ({ ...request, awaited: isAwaited(request) }));
    dispatchEvent(new CustomEvent("webhand-answer", { detail: JSON.stringify(requests) }));
  });
  addEventListener("webhand-end", () => {
    [turn, log] = [null, []];
    attempt(() => sessionStorage.removeItem(STASH));
  });
})();
