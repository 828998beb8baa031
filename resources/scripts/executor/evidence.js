// The page just before an action, and what it shows and has sent afterwards.
const dom = use("dom");
const forms = use("executor/forms");
const { baseline, messages } = use("executor/messages");
const sight = use("executor/sight");
const watch = use("executor/watch");

const LONGEST_TITLE = 120;

/** The same for every frame of one loaded page. Null in a frame of another site. */
function pageId() {
  try {
    return top.performance.timeOrigin;
  } catch {
    return null;
  }
}

/** What the page is about. A title that repeats a heading names the record; any other names the site. */
function subject() {
  const headings = dom.query(document, "h1, h2").filter(sight.shown).map(sight.textOf).filter(Boolean);
  const isTitled = !headings.length || headings.some((heading) => document.title.includes(heading));
  return (isTitled ? sight.tidy(document.title) : headings[0]).slice(0, LONGEST_TITLE);
}

/** Open the log, and describe the control that is about to be used. With none, it is the one in focus. */
function before(control, hold, keepsEntries, isPress) {
  watch.openLog(hold, keepsEntries);
  const el = control ?? dom.active() ?? dom.root();
  return { ...forms.describe(el), page: pageId(), subject: subject(), baseline: isPress ? baseline() : [] };
}

function page() {
  const failed = location.protocol === "chrome-error:";
  const load = performance.getEntriesByType("navigation")[0];
  return {
    id: pageId(),
    address: location.href,
    path: URL.parse(load?.name)?.pathname ?? "",
    unreachable: failed ? (document.body?.textContent.match(/\b(ERR|DNS)_[A-Z_]+/)?.[0] ?? "ERR_FAILED") : "",
    status: load?.responseStatus ?? 0,
    redirected: load?.redirectCount > 0,
    has_password: dom.query(document, "input[type=password]").length > 0,
  };
}

/** The field that the browser or the page has turned down, and why. */
function invalidField(isSent, wasWritten) {
  const native = watch.saw("submit") ? [] : watch.invalidFields();
  const counts = (field) => sight.flagged(field) && ((isSent && !wasWritten) || !watch.wasFlagged(field));
  const field = native[0] ?? sight.elements(dom.root(), `${sight.FIELD}, [aria-invalid]`).find(counts);
  if (!field) return null;
  const ids = `${dom.attr(field, "aria-errormessage")} ${dom.attr(field, "aria-describedby")}`.split(" ");
  const notes = ids.map((id) => id && dom.byId(field, id)).filter((note) => note && sight.shown(note));
  return { field, native: native.length > 0, reason: field.validationMessage || notes.map(sight.textOf).join(" ") };
}

/** For each text, whether new text on the page shows it, and whether a field holds it. */
function readBack(texts) {
  const folded = (text) => sight.tidy(text).toLowerCase();
  const news = ` ${sight
    .texts()
    .filter(watch.isFresh)
    .map((node) => folded(node.data))
    .join(" ")} `;
  const shows = (text) =>
    new RegExp(`(?<![\\p{L}\\d])${text.replace(/[^\p{L}\d ]/gu, ".")}(?![\\p{L}\\d])`, "u").test(news);
  const held = sight.elements(dom.root(), "input, textarea").map((field) => folded(field.value));
  return {
    shown: texts.filter((text) =>
      shows(
        folded(text)
          .slice(0, LONGEST_TITLE)
          .replace(/(?<=.{60}) .*/, ""),
      ),
    ),
    in_fields: texts.filter((text) => held.includes(folded(text))),
  };
}

/** A form that would send the same values again, as one does that asks for confirmation. */
const resends = (texts) =>
  dom
    .query(document, "form[method=post i] input[type=hidden]")
    .some((field) => texts.includes(field.value) && sight.elements(field.form, sight.PRESSABLE).length > 0);

/** Whether a form or a box has appeared in which to go on. */
const offersMore = () =>
  sight
    .elements(dom.root(), `${sight.FIELD}, button`)
    .some((el) => watch.isFresh(el) && !sight.within(el, "header, nav, aside, footer, search, [role=search]"));

/** `sending` says that the press may have sent a form. `texts` are the values to look for. */
function report(control, sending, texts) {
  watch.lowerGuard();
  const log = watch.log();
  const requests = log.filter((entry) => "path" in entry);
  const alerts = log.filter((entry) => entry.alert).map(({ alert }) => ({ text: alert, tone: "notice" }));
  const found = {
    requests,
    busy: watch.busy(),
    loaded: watch.isNewPage(),
    missed: watch.saw("miss"),
    changed: watch.changed() || alerts.length > 0,
    cancelled: log.some((entry) => entry.cancelled),
    submitted: sending === "surely" || watch.saw("submit") || watch.invalidFields().length > 0,
    page: page(),
  };
  if (!control || !(sending || found.submitted || requests.length)) return found;
  const answer = {
    messages: [...alerts, ...messages(control.baseline)],
    invalid: invalidField(found.submitted, requests.length > 0 && !found.loaded),
    form: forms.state(control),
    has_new_fields: forms.fieldsIn(dom.root()).some(watch.isFresh),
    ...forms.signIn(),
    resends: resends(texts),
    offers_more: offersMore(),
    ...readBack(texts),
  };
  return { ...found, answer };
}

/** The report on an action that presses nothing. Unless a request with its value is under way, the log is closed. */
function lastReport() {
  const found = report(null, "", []);
  if (found.requests.some((request) => request.awaited && request.carries)) return { ...found, is_open: true };
  watch.closeLog();
  return found;
}

return { before, lastReport, page, report };
