// The page's side of the bridge. It holds no secret and no ids: it asks the isolated world through events.
// A node crosses as the relatedTarget of an event on the window, where shadow roots do not hide it.

function install({ key }) {
  if (document[key]) return document[key].listen();
  const { CustomEvent, FocusEvent } = window;
  const dispatch = EventTarget.prototype.dispatchEvent.bind(window);
  const addListener = EventTarget.prototype.addEventListener.bind(window);
  let answer;

  const hear = (event) => (answer = event.relatedTarget ?? event.detail);
  const listen = () => addListener(`${key}:answer`, hear);

  function ask(event) {
    answer = null;
    dispatch(event);
    return answer;
  }

  const askAbout = (topic, detail) => ask(new CustomEvent(`${key}:${topic}`, { detail }));
  const nodes = {
    find: (id) => askAbout("find", id),
    name: (node) => ask(new FocusEvent(`${key}:name`, { relatedTarget: node })),
  };
  const run = makeRunner(nodes, (call, text) => askAbout("deliver", `${call} ${text}`));

  listen();
  Object.defineProperty(document, key, {
    value: { listen, run: (...request) => (askAbout("ping") ? run(...request) : "missing") },
  });
}
