// Keeps webhand's scripts for one document. A script is a function body that imports with `use` and returns its exports.
// It also receives these globals as they were at the start, because pages replace them.
const KEY = Symbol.for("webhand.modules");
if (!document[KEY]) {
  const globals = { Map, Set, WeakMap, WeakRef, MutationObserver, CustomEvent, URL, CSS };
  const modules = { __proto__: null };
  const use = (name) => modules[name];
  const define = (name, body) => (modules[name] ??= body(use, globals));
  Object.defineProperty(document, KEY, { value: { use, define } });
}
const { define } = document[KEY];
