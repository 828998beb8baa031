// Switches recording on and off in one document. It hears only real input, and only before the page does.
const dom = use("dom");
const scan = use("scan");
const hovers = use("recorder/hovers");
const keyboard = use("recorder/keyboard");
const mouse = use("recorder/mouse");
const { forgetGreeting, hearGreeting, report } = use("recorder/reports");
const visits = use("recorder/visits");

const noteWhatIsShown = () => hovers.reset(visits.rendered());
const ofPerson = (listener) => (event) => event.isTrusted && listener(event);
const LISTENERS = [
  ...Object.entries({ ...mouse.listeners, ...keyboard.listeners }).map(([type, listener]) => [
    type,
    ofPerson(listener),
  ]),
  ["drop", mouse.drop], // It counts only after a real press.
  ["click", keyboard.noteFileWindow],
  ["message", hearGreeting],
  ["DOMContentLoaded", noteWhatIsShown],
  ["beforeunload", visits.settle],
].map(([type, listener]) => [type, scan.look(listener)]);

// A new frame's document inherits its blank one's window, listeners and all.
const home = document;
const guarded = LISTENERS.map(([type, listener]) => [type, (event) => void (document === home && listener(event))]);
let latest = 0;

/** Every new document hears all the switches so far, so each has a number and the highest holds. */
function turn(number, on) {
  if (number <= latest) return;
  latest = number;
  for (const [type, listener] of guarded) (on ? dom.listen : dom.unlisten)(window, type, listener, true);
  if (!on) return visits.end();
  forgetGreeting();
  noteWhatIsShown();
}

/** As `turn`, in a document that is just being made. */
function turnAtStart(number, on) {
  turn(number, on);
  if (window === top) setTimeout(() => on && latest === number && report("opened"));
}

return { turn: scan.look(turn), turnAtStart: scan.look(turnAtStart) };
