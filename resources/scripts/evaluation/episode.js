// Starts a MiniWoB++ episode, in the page's own world. The body of an asynchronous WebDriver script.
const [seed, done] = arguments;
const NEVER_MS = 1e9;

// The page goes on writing to its display and its cover, so it must still find them.
function removeDisplay() {
  const removed = document.createDocumentFragment();
  removed.append(...document.querySelectorAll("#reward-display, #click-canvas, #sync-task-cover"));
  const byId = document.getElementById.bind(document);
  document.getElementById = (id) => byId(id) ?? removed.getElementById(id);
  document.body.removeEventListener("click", core.canvasDrawClick);
}

// The report is synchronous, so it has arrived before anything can leave the page. It is no POST, which the
// agent would take for a write of the page's, and hold back while it only looks.
function reportTheEnd() {
  const [end, address] = [core.endEpisode, location.href];
  core.endEpisode = function (...details) {
    end.apply(this, details);
    if (!WOB_DONE_GLOBAL) return;
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.setRequestHeader("Reward", String(Number(WOB_RAW_REWARD_GLOBAL)));
    request.setRequestHeader("Cache-Control", "no-cache");
    request.send();
  };
}

async function until(holds) {
  while (!holds()) await new Promise((resolve) => setTimeout(resolve, 10));
}

async function start() {
  await until(() => document.readyState === "complete" && core.cover_div);
  removeDisplay();
  Math.seedrandom(seed);
  core.EPISODE_MAX_TIME = NEVER_MS;
  core.startEpisodeReal();
  reportTheEnd();
  await until(() => WOB_TASK_READY);
  const said = core.getUtterance();
  return { utterance: said.utterance ?? said };
}

start().then(done, (error) => done({ error: String(error) }));
