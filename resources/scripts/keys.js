// A key names one node for as long as it lives. Its first part names the document.
const dom = use("dom");

const DOCUMENT = crypto.getRandomValues(new Uint32Array(2)).join("-");
const keys = new WeakMap();
const nodes = new Map();
const forgetter = new FinalizationRegistry((key) => nodes.delete(key));
let count = 0;

function keyOf(node) {
  if (!keys.has(node)) {
    const key = `${DOCUMENT}:${++count}`;
    keys.set(node, key);
    nodes.set(key, new WeakRef(node));
    forgetter.register(node, key);
  }
  return keys.get(node);
}

function nodeOf(key) {
  const node = nodes.get(key)?.deref();
  return node && dom.isConnected(node) ? node : null;
}

return { DOCUMENT, keyOf, nodeOf };
