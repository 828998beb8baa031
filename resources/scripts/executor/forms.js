// The form that a control belongs to: what it is for, and what has become of it after a press.
const dom = use("dom");
const sight = use("executor/sight");
const { leadsOut, setsPassword } = use("sign_in");

const BUTTONS = "input:is([type=button], [type=submit], [type=reset], [type=image])";
const TYPED =
  "textarea, [contenteditable], input:not([type=checkbox], [type=radio], [type=file], [type=range], [type=color])";
// These patterns are matched against markup, not against what people read.
const SEARCH = /\b(q|query|search(box|form|field|term|input)?|filter|lookup|autocomplete|typeahead)\b/;
const SAVES = /\b(new|create|add|edit|update|saved?)\b/; // as in a form that saves a search
const TOKEN = /csrf|xsrf|nonce|sectok|sesskey|authenticity/i;
const WRITING_LINK =
  "[data-method]:not([data-method=get i]), [data-turbo-method]:not([data-turbo-method=get i]), [data-confirm], [data-turbo-confirm]";
const NAVIGATES =
  "a[href]:not([href='#'], [href=''], [href^='javascript:']), tr, summary, [aria-expanded], [aria-haspopup], [role=tab], [role=row], [role=treeitem]";

const fieldsIn = (box) => sight.elements(box, sight.FIELD).filter((field) => !dom.matches(field, BUTTONS));

/** Its form or, on a page without form elements, the nearest box around it that holds fields. */
function formOf(el) {
  const boxes = sight.lineage(el).slice(1, 6);
  const form = el.form instanceof HTMLFormElement ? el.form : sight.within(el, "form");
  return form ?? boxes.find((box) => dom.query(box, sight.FIELD).length) ?? null;
}

const signature = (field) =>
  [
    dom.tag(field),
    ...["type", "name"].map((name) => dom.attr(field, name)),
    field.name ? "" : dom.attr(field, "placeholder"),
  ].join();
const isTyped = (field) => dom.matches(field, TYPED) && field.type !== "password";
const isFilled = (field) => isTyped(field) && Boolean(sight.tidy(field.value ?? field.innerText));

function searches(el, form, fields) {
  if (sight.within(el, "search, [role=search]") || dom.matches(el, "[type=search], [role=searchbox]")) return true;
  if (
    !form ||
    fields.some((field) => dom.matches(field, "textarea, [contenteditable], [type=password], [type=file]"))
  ) {
    return false;
  }
  const typed = fields.filter(isTyped);
  const isForSearching = (field) => dom.matches(field, "[type=search], [role=searchbox]") || SEARCH.test(markup(field));
  // A search box beside a button of the page does not make that button search.
  const belongs = dom.tag(form) === "form" || fields.includes(el);
  const action = dom.attr(form, "action").split("?")[0].toLowerCase();
  const hasOtherButtons = dom.query(form, `button, ${BUTTONS}`).length > 2 && !fields.includes(el);
  const isMarked = SEARCH.test(`${markup(form)} ${action}`) || (fields.length === 1 && typed.some(isForSearching));
  return belongs && !hasOtherButtons && isMarked && !SAVES.test(`${markup(form)} ${action.replace(/_/g, " ")}`);
}

const markup = (el) =>
  ["id", "name", "class"].map((name) => dom.attr(el, name).replace(/[-_]/g, " ").toLowerCase()).join(" ");

/** A link that carries the site's guard against forged requests, or that a script turns into a write. */
function isWritingLink(el) {
  const link = sight.within(el, "a[href]");
  const names = link ? [...(URL.parse(link.href)?.searchParams.keys() ?? [])] : [];
  return Boolean(link) && (dom.matches(link, WRITING_LINK) || names.some((name) => TOKEN.test(name)));
}

const hasSignInShape = (fields) =>
  fields.filter((field) => field.type === "password" && field.autocomplete !== "new-password").length === 1 &&
  fields.filter((field) => isTyped(field) || field.type === "password").length <= 2;

/** A form that edits a value and takes a password to confirm it has the same shape. */
const isEdited = (field) => isTyped(field) && Boolean(field.defaultValue) && field.value !== field.defaultValue;

/** What the markup says of using the element, before it is used. */
function describe(el) {
  const form = formOf(el);
  const fields = form ? fieldsIn(form) : [];
  const isForm = form instanceof HTMLFormElement;
  const address = `${isForm ? dom.attr(form, "action") : ""} ${dom.attr(sight.within(el, "a") ?? el, "href")}`;
  const submits = isForm && (/^(submit|image)$/.test(el.type) || dom.matches(el, "input:not([type=button])"));
  return {
    fields: fields.map(signature),
    filled: fields.filter(isFilled).map(signature),
    posts: submits && /^post$/i.test(dom.attr(el, "formmethod") || dom.attr(form, "method")),
    searches: searches(el, form, fields),
    signs_in: hasSignInShape(fields) && !fields.some(isEdited) && !fields.some(setsPassword),
    signs_out: leadsOut(`${address} ${sight.hints(el)} ${sight.textOf(el)}`),
    composes: fields.some((field) => dom.matches(field, "textarea, [contenteditable], [type=password], [type=file]")),
    navigates: dom.matches(sight.within(el, "a[href]") ?? el, NAVIGATES) || dom.matches(el, "td"),
    writing_link: isWritingLink(el),
  };
}

/** Whether the form that `describe` saw is gone, has been cleared, or is kept as it was sent. */
function state({ fields, filled }) {
  const now = fieldsIn(dom.root());
  const [there, stillFilled] = [now, now.filter(isFilled)].map((some) => new Set(some.map(signature)));
  if (fields.filter((field) => there.has(field)).length * 2 <= fields.length) return "gone";
  return filled.every((field) => stillFilled.has(field)) ? "kept" : "cleared";
}

/** Whether the page's own content is a form of a password and at most one other field, and whether that is to fill. */
function signIn() {
  const fields = sight
    .elements(dom.root(), "input[type=password]")
    .filter((field) => !sight.within(field, "header, nav, aside, footer"))
    .map((field) => fieldsIn(formOf(field) ?? dom.root()))
    .find(hasSignInShape);
  return { asks_to_sign_in: Boolean(fields), asks_only_for_password: fields?.filter(isTyped).every(isFilled) };
}

return { describe, fieldsIn, isWritingLink, signIn, state };
