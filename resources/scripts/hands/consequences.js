// Runs in the page's own world. Counts the timers and requests that a person's input sets off, so that webhand waits
// for slow suggestions and answers, and not at all when nothing is on its way.
(() => {
  const installed = Symbol.for("webhand.consequences");
  if (window[installed]) return;
  Object.defineProperty(window, installed, { value: true });

  const LONGEST_TIMER_MS = 1500;
  const LONGEST_CHAIN = 3; // a debounce, its request, and the timer that shows the answer
  const CAUSE_LASTS_MS = 60; // frameworks react a moment after the event
  const pending = new Set();
  let cause = { until: 0, links: 0 };

  const causeNow = (links) => (cause = { until: performance.now() + CAUSE_LASTS_MS, links });
  function begin() {
    if (performance.now() > cause.until || cause.links >= LONGEST_CHAIN) return null;
    const work = { links: cause.links + 1 };
    pending.add(work);
    return work;
  }
  const finish = (work) => pending.delete(work) && causeNow(work.links);
  const wrap = (owner, name, apply) => (owner[name] = new Proxy(owner[name], { apply }));

  for (const type of ["pointerdown", "click", "keydown", "keyup", "input", "change", "mouseover", "scroll", "drop"]) {
    addEventListener(type, (event) => event.isTrusted && causeNow(0), true);
  }
  addEventListener("webhand-busy", (event) => pending.size && event.preventDefault());

  const timers = new Map();
  wrap(window, "setTimeout", (original, self, [callback, delay, ...rest]) => {
    const work = typeof callback === "function" && !(delay > LONGEST_TIMER_MS) && begin();
    if (!work) return original.call(self, callback, delay, ...rest);
    const id = original.call(self, () => (timers.delete(id), finish(work), callback.apply(window, rest)), delay);
    timers.set(id, work);
    return id;
  });
  for (const name of ["clearTimeout", "clearInterval"]) {
    wrap(window, name, (original, self, [id]) => (pending.delete(timers.get(id)), timers.delete(id), original.call(self, id)));
  }
  wrap(window, "fetch", (original, self, args) => {
    const answer = original.apply(self, args);
    const work = begin();
    return work ? answer.finally(() => finish(work)) : answer;
  });
  wrap(XMLHttpRequest.prototype, "send", (original, request, args) => {
    original.apply(request, args);
    const work = request.readyState !== XMLHttpRequest.DONE && begin();
    if (work) request.addEventListener("loadend", () => finish(work));
  });
})();
