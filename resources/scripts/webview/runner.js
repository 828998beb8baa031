// Runs a WebDriver script in either world, and turns its result into JSON text.

class CommandError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

// `nodes` turns nodes into ids and back. `deliver(call, text)` sends a result that comes later.
function makeRunner(nodes, deliver) {
  const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
  const SHADOW_ROOT = "shadow-6066-11e4-a52e-4f735466cecf";
  // Taken before the page can replace them.
  const { Node, ShadowRoot, NodeList, HTMLCollection, FileList, Promise } = window;
  const { stringify } = JSON;
  const { keys } = Object;
  const { isArray } = Array;

  const isList = (value) =>
    isArray(value) || value instanceof NodeList || value instanceof HTMLCollection || value instanceof FileList;

  function decode(value) {
    if (value === null || typeof value !== "object") return value;
    const id = value[ELEMENT] ?? value[SHADOW_ROOT];
    if (id) return nodes.find(id) || stale();
    for (const key of keys(value)) value[key] = decode(value[key]);
    return value;
  }

  function encode(value, depth = 0) {
    if (value === null || typeof value !== "object") return stringify(value) ?? "null";
    if (depth > 200) throw new CommandError("javascript error", "circular reference");
    if (value.window === value) return "{}";
    if (value instanceof Node) {
      if (!value.isConnected) stale();
      return `{"${value instanceof ShadowRoot ? SHADOW_ROOT : ELEMENT}":"${nodes.name(value)}"}`;
    }
    let text = "";
    if (isList(value)) {
      for (let index = 0; index < value.length; index++) text += (index ? "," : "") + encode(value[index], depth + 1);
      return `[${text}]`;
    }
    if (typeof value.toJSON === "function") return encode(value.toJSON(), depth + 1);
    for (const key of keys(value)) text += `${text ? "," : ""}${stringify(key)}:${encode(value[key], depth + 1)}`;
    return `{${text}}`;
  }

  function stale() {
    throw new CommandError("stale element reference", "stale element not found in the current frame");
  }

  const success = (value) => `{"value":${encode(value)}}`;

  function failure(error) {
    const code = error instanceof CommandError ? error.code : "javascript error";
    return `{"error":"${code}","message":${stringify(`${error?.message ?? error}`)}}`;
  }

  async function deliverLater(call, promise) {
    try {
      deliver(call, success(await promise));
    } catch (error) {
      deliver(call, failure(error));
    }
  }

  return function run(script, args, call, takesCallback) {
    try {
      decode(args);
      const result = takesCallback
        ? new Promise((resolve) => script.apply(window, [...args, resolve]))
        : script.apply(window, args);
      if (result?.window === result || typeof result?.then !== "function") return success(result);
      deliverLater(call, result);
      return "pending";
    } catch (error) {
      return failure(error);
    }
  };
}
