// What other pages of the site hold, read from their markup. They are neither shown nor run.
const dom = use("dom");
const { isWritingLink } = use("executor/forms");
const { leadsOut } = use("sign_in");

const LONGEST_WAIT = 8000;
const MOST_TEXTS = 3000;
const LONGEST_DEFAULT = 40;
const MOST_LINKS = 600;
const MOST_OPTIONS = 20;
const FEWEST_IN_BAR = 4; // fewer links side by side are likelier commands than a menu
const MENU = "nav, header, aside, [role=navigation], [role=menu], [role=menubar], [role=tablist]";
const BUTTON = "[role=button], .button, .btn";
const NO_WAY = ":is(thead, tr:not(:has(td)), footer, [role=contentinfo]) a, [download], [hreflang], [onclick*=confirm]";
const ENTRY = "textarea, select, input:not([type=hidden], [type=submit], [type=button], [type=search])";

const said = (node) => node.textContent.replace(/\s+/g, " ").trim().slice(0, 200).toWellFormed();
const longest = (lists) => lists.reduce((best, list) => (list.length > best.length ? list : best), []);
const isWay = (link) =>
  link.origin === location.origin &&
  !(link.matches(NO_WAY) || isWritingLink(link) || leadsOut(`${link.href} ${link.id} ${link.className} ${said(link)}`));

function linkOf(link) {
  const label = said(link) || dom.attr(link, "aria-label") || dom.attr(link, "title");
  const item = link.closest("li, dt, h2, h3, h4");
  const isListed = Boolean(item) && item.querySelector("a") === link;
  const isInRecord = link.closest("tr")?.cells.length > 2 && link.closest("table").querySelector("th + th");
  const beside = [...link.parentElement.children].filter((node) => node.matches("a") || node.querySelector("a"));
  const isInBar =
    beside.length >= FEWEST_IN_BAR && said(link.parentElement).length <= 1.5 * beside.map(said).join().length;
  const isInMenu = (link.closest(MENU) || isListed || isInBar) && !link.matches(BUTTON);
  const place = isInRecord && !link.closest(MENU) ? "row" : isInMenu ? "menu" : "text";
  return { label, address: link.href, place };
}

function textsOf(root) {
  const texts = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.length < MOST_TEXTS && walker.nextNode()) {
    const text = said(walker.currentNode);
    if (text && !walker.currentNode.parentElement.closest("script, style, select, template")) texts.push(text);
  }
  return texts;
}

/** As the form around a list does, and the editor of a text that exists. */
const holdsRecords = (form) =>
  (form.querySelector("thead, th + th") && form.querySelector("td a[href]")) ||
  dom.query(form, "textarea").some((box) => said(box).length > LONGEST_DEFAULT);

function sketchOf(page) {
  const links = dom.query(page, "a[href]").filter(isWay);
  const tables = dom
    .query(page, "table")
    .filter((table) => table.querySelector("th + th") && !table.querySelector("table"));
  const [head, ...rows] = longest(tables.map((table) => table.rows));
  const forms = dom.query(page, "form[method=post i]").filter((form) => !holdsRecords(form));
  const fields = longest(forms.map((form) => dom.query(form, ENTRY)));
  return {
    address: page.URL,
    title: said(page.querySelector("title") ?? document.createTextNode("")),
    headings: dom.query(page, "h1, h2").map(said).filter(Boolean).slice(0, 3),
    links: links.slice(0, MOST_LINKS).map(linkOf),
    columns: head ? dom.query(head, "th").map(said).filter(Boolean) : [],
    rows: rows.length,
    fields: fields.map((field) => (field.labels[0] ? said(field.labels[0]) : field.placeholder || field.name)),
    options: fields.flatMap((field) => [...(field.options ?? [])].slice(0, MOST_OPTIONS).map(said)),
    texts: page.body ? textsOf(page.body) : [],
  };
}

let requests = [];

function request(addresses) {
  requests = addresses.map((address) => {
    const loading = Object.assign(new XMLHttpRequest(), { responseType: "document", timeout: LONGEST_WAIT });
    loading.open("GET", address);
    loading.setRequestHeader("Accept", "text/html");
    loading.send();
    return loading;
  });
}

/** Nothing while they load. Then a sketch of each, or null for what is no page. */
function take() {
  if (requests.some((loading) => loading.readyState !== XMLHttpRequest.DONE)) return null;
  const isPage = ({ status, response }) => status === 200 && response?.contentType === "text/html";
  return dom.json(requests.splice(0).map((loading) => (isPage(loading) ? sketchOf(loading.response) : null)));
}

return { here: () => dom.json(sketchOf(document)), request, take };
