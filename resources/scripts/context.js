// Where on the page an element stands: its group, section, form and region.
const dom = use("dom");
const scan = use("scan");
const { clip, spokenText, textOf } = use("text");
const { TICK_ROLES, ariaRole, classWords, holdsField, isField, roleOf, setOf } = use("roles");
const { captionBefore } = use("captions");
const { addressWords, wordsIn } = use("hints");
const { ariaName, asLabel, nameOf } = use("names");

const LONGEST = 80;
const GROUP_ROLES = setOf("group radiogroup menu menubar listbox tablist toolbar tree list navigation");
const REGIONS = {
  __proto__: null,
  header: "header",
  banner: "header",
  nav: "nav",
  navigation: "nav",
  main: "main",
  aside: "aside",
  complementary: "aside",
  footer: "footer",
  contentinfo: "footer",
  dialog: "dialog",
  alertdialog: "dialog",
};
const REGION_NAMES = {
  __proto__: null,
  header: "header",
  footer: "footer",
  nav: "nav",
  navbar: "nav",
  sidebar: "aside",
  modal: "dialog",
};

const article = scan.nearest((element) =>
  ["article", "section", "main"].includes(ariaRole(element) || dom.tag(element)),
);
// Some frameworks put the whole page in a form.
const isWholePage = (form) => dom.tag(scan.parent(form)) === "body" && dom.query(form, "a[href]").length > 2;
const innerForm = scan.nearest((element) => dom.tag(element) === "form" && !isWholePage(element));
const ownRegion = scan.memo((element) => {
  if (REGIONS[ariaRole(element)]) return REGIONS[ariaRole(element)];
  if (dom.attr(element, "aria-modal") === "true") return "dialog";
  const names = dom.tag(element) === "div" ? [dom.attr(element, "id"), ...dom.attr(element, "class").split(" ")] : [];
  const region = REGIONS[dom.tag(element)] ?? names.map((name) => REGION_NAMES[name.toLowerCase()]).find(Boolean);
  const isOfAPart = ["header", "footer"].includes(region) && (article(element) || innerForm(element));
  return region && !isOfAPart ? region : "";
});
const landmark = scan.nearest(ownRegion);
const dialog = scan.nearest((element) => ownRegion(element) === "dialog");

function regionOf(element) {
  const around = dialog(element) ?? landmark(element);
  return around ? ownRegion(around) : "";
}

const groupLabel = scan.memo((element) => {
  const tag = dom.tag(element);
  const title = { fieldset: "legend", details: "summary" }[tag];
  const isPopUp = tag === "div" && scan.position(element) === "absolute";
  if (!title && !isPopUp && !GROUP_ROLES.has(ariaRole(element)) && !["ul", "ol", "nav"].includes(tag)) return "";
  const legend = title && scan.children(element).find((child) => dom.tag(child) === title);
  return asLabel(ariaName(element) || (legend ? spokenText(legend) : menuTitle(element)));
});

/** A submenu is named by the item that opens it. */
function menuTitle(list) {
  if (ariaRole(list) === "radiogroup") return captionBefore(list);
  const opener = scan.beside(list, -1).find((node) => textOf(node) || (dom.isElement(node) && roleOf(node)));
  if (!opener) return "";
  const opens = dom.isElement(opener) && roleOf(opener) && scan.position(list) === "absolute";
  return opens ? nameOf(opener) : dom.tag(scan.parent(list)) === "li" ? textOf(opener) : "";
}
const labelledGroup = scan.nearest(groupLabel);

const ticksByName = scan.memo((root) => {
  const groups = new Map();
  for (const tick of dom.query(root, "input[type=radio][name], input[type=checkbox][name]")) {
    if (groups.has(tick.name)) groups.get(tick.name).push(tick);
    else groups.set(tick.name, [tick]);
  }
  return groups;
});

/** The question written before the first of several options that share a name. */
const question = scan.memo((options) => {
  let first = options[0];
  while (!dom.contains(scan.parent(first), options.at(-1))) first = scan.parent(first);
  const text = asLabel(captionBefore(first));
  return text === nameOf(options[0]) ? "" : text;
});

function groupOf(element) {
  let around = labelledGroup(scan.parent(element));
  if (around && dom.tag(element) === "summary") around = labelledGroup(scan.parent(around));
  const options = TICK_ROLES.has(roleOf(element)) && ticksByName(dom.rootOf(element)).get(dom.attr(element, "name"));
  const asked = options?.length > 1 && !(around && holdsOnly(options)(around)) && question(options);
  return clip(asked || (around ? groupLabel(around) : ""), LONGEST);
}
const holdsOnly = scan.memo((options) => {
  let known;
  return (around) => (known ??= dom.query(around, "input[type=radio]").every((one) => one.name === options[0].name));
});

const isHeading = (element) => /^h[1-6]$/.test(dom.tag(element)) || ariaRole(element) === "heading";
const headingAround = scan.nearest(isHeading);
const SCOPES = setOf("html article section form li tr");
// A heading speaks only for the part of the page that it is in, and for hidden things only if hidden with them.
const scope = scan.nearest(
  (element) => SCOPES.has(dom.tag(element)) || ownRegion(element) || scan.display(element) === "none",
);
const headingsByScope = scan.memo(() => {
  const groups = new Map();
  for (const heading of scan.tree().elements.filter((element) => isHeading(element) && textOf(element))) {
    if (groups.has(scope(heading))) groups.get(scope(heading)).push(heading);
    else groups.set(scope(heading), [heading]);
  }
  return groups;
});

function lastBefore(headings, place) {
  let [low, high] = [0, headings.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (scan.tree().places.get(headings[middle]) < place) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sectionOf(element) {
  const place = scan.tree().places.get(element);
  for (let around = scope(scan.parent(element)); around; around = scope(scan.parent(around))) {
    const headings = headingsByScope().get(around);
    const heading = headings?.[lastBefore(headings, place) - 1];
    if (heading && heading !== headingAround(element)) return clip(textOf(heading), LONGEST);
    if (ownRegion(around) === "dialog") return clip(ariaName(around), LONGEST);
    if (heading || ["header", "footer"].includes(ownRegion(around))) break;
  }
  return "";
}

const holdsButton = scan.memo((element) =>
  scan.children(element).some((child) => isButton(child) || holdsButton(child)),
);
const isButton = (element) =>
  roleOf(element) === "button" ||
  (roleOf(element) === "clickable" && classWords(element).some((word) => /^(btn|button)$/.test(word)));
const realForm = scan.nearest(
  (element) => dom.tag(element) === "form" || ["form", "search"].includes(ariaRole(element)),
);
const formLike = scan.nearest((element) => holdsField(element) && holdsButton(element));

/** Its form or, where there is none, the smallest part of the page with both a field and a button. */
function formOf(element) {
  const owner = dom.matches(element, "input, select, textarea, button") && element.form;
  const inferred = () => (isField(element) || isButton(element) ? formLike(scan.parent(element)) : null);
  return owner || realForm(scan.parent(element)) || inferred();
}

const submits = (element) =>
  dom.matches(element, "input, button") && ["submit", "image"].includes(element.type) && Boolean(element.form);

const formWords = scan.memo((form) => {
  const inside = dom.query(form, "h1, h2, h3, h4, h5, h6, legend, button, input, [role=button]").slice(0, 200);
  const buttons = inside.filter(submits).length ? inside.filter(submits) : inside.filter(isButton).slice(-2);
  const before = scan.beside(form, -1).find((node) => textOf(node));
  const above = before && dom.isElement(before) && isHeading(before) ? before : null;
  const title = inside.find(isHeading) ?? above ?? inside.find((part) => dom.tag(part) === "legend");
  const own = ["role", "id", "name", "class"].flatMap((name) => wordsIn(dom.attr(form, name)));
  const markup = [...new Set([...own.slice(0, 6), ...addressWords(dom.attr(form, "action"))])];
  const said = [ariaName(form), title && textOf(title), ...buttons.slice(0, 2).map(nameOf)].filter(Boolean);
  return clip([...new Set(said.map((text) => clip(text, 50))), ...markup].join(" "), 2 * LONGEST);
});

return { formOf, formWords, groupOf, regionOf, sectionOf, submits };
