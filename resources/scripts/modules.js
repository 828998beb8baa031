// Keeps webhand's scripts for one document. A script is a function body that imports with `use` and returns its exports.
// It runs when it is first used, and receives these globals as they were at the start, because pages replace them.
const KEY = Symbol.for("webhand.modules");
if (!document[KEY]) {
  const globals = { Map, Set, WeakMap, WeakRef, MutationObserver, CustomEvent, URL, CSS };
  const bodies = { __proto__: null };
  const modules = { __proto__: null };
  const use = (name) => (modules[name] ??= bodies[name]?.(use, globals));
  const define = (name, body) => (bodies[name] ??= body);
  Object.defineProperty(document, KEY, { value: { use, define } });
}
const { define, use } = document[KEY];
