// The isolated side of the bridge: it keeps the ids of nodes, and tells the browser what happens in the document.
// Messages travel as console lines that start with a secret, which the page's world never sees.

function install({ key, secret, heldSheet }) {
  if (document[key]) return document[key].listen();
  const home = document;
  const documentId = crypto.getRandomValues(new Uint32Array(2)).join("");
  const tell = (kind, data) => console.debug(secret + JSON.stringify({ kind, data }));
  const nodes = makeRegistry(documentId);
  const drag = makeDrag();
  const answer = (detail) => dispatchEvent(new CustomEvent(`${key}:answer`, { detail }));
  const deliver = (call, text) => tell("result", { call, text });
  let lastKnock = null;

  const listeners = {
    [`${key}:ping`]: () => answer(true),
    [`${key}:name`]: (event) => answer(nodes.name(event.relatedTarget)),
    [`${key}:find`]: (event) =>
      dispatchEvent(new FocusEvent(`${key}:answer`, { relatedTarget: nodes.find(event.detail) })),
    [`${key}:deliver`]: ({ detail }) => deliver(parseInt(detail), detail.slice(detail.indexOf(" ") + 1)),
    message(event) {
      if (typeof event.data !== "string" || !event.data.startsWith(key)) return;
      event.stopImmediatePropagation();
      lastKnock = event.data;
    },
    DOMContentLoaded: (event) => event.isTrusted && tellProgress("ready"),
    popstate: (event) => event.isTrusted && tell("moved"),
  };
  for (const type of ["pointermove", "pointerdown", "pointerup", "wheel", "keydown", "keyup"]) listeners[type] = feel;

  // Input reaches a page by another road than scripts do, so the browser waits to hear that it arrived.
  function feel(event) {
    if (!event.isTrusted) return;
    tell("felt", { type: event.type, document: documentId });
    // These two are the driver's own business: a key that allows a file chooser, and a wheel that does not turn.
    if (event.key === "F20" || (event.deltaX === 0 && event.deltaY === 0)) event.stopImmediatePropagation();
  }

  function tellProgress(kind) {
    if (window === top && location.protocol !== "chrome-error:") tell(kind);
  }

  // A frame's first real document inherits the window, and these listeners, of its blank one.
  const hear = (event) => document === home && listeners[event.type](event);

  // document.open() drops every listener, so this may be needed again.
  function listen() {
    for (const type in listeners) addEventListener(type, hear, { capture: true, passive: true });
    drag.listen();
  }

  const run = makeRunner(nodes, deliver);
  const frames = {
    knock: (frame, knock) => frameWindow(frame).postMessage(knock, "*"),
    heard: (knock) => lastKnock === knock,
  };
  listen();
  globalThis.postToWebhand = (message) => tell("post", message);
  document[key] = {
    listen,
    release: holdScripts(heldSheet),
    run: (...request) => (listen(), run(...request)),
    commands: { ...elementCommands, ...pointingCommands, ...frames, armDrag: drag.arm },
  };
  if (document.readyState === "loading") tellProgress("created");
  if (document[key].release) tell("held");
}

function makeRegistry(documentId) {
  const ids = new WeakMap();
  const references = new Map();
  const cleaner = new FinalizationRegistry((id) => references.delete(id));
  let count = 0;
  return {
    name(node) {
      if (!ids.has(node)) {
        const id = `${documentId}.${++count}`;
        ids.set(node, id);
        references.set(id, new WeakRef(node));
        cleaner.register(node, id);
      }
      return ids.get(node);
    },
    find(id) {
      const node = references.get(id)?.deref();
      return node?.isConnected ? node : null;
    },
  };
}

function frameWindow(frame) {
  if (!frame.contentWindow) throw new CommandError("no such frame", "the element is not a frame");
  return frame.contentWindow;
}
