// The options of a list that a page draws itself: a drop-down, a list box, or suggestions under a field.
const dom = use("dom");
const chips = use("chips");
const { hasWords } = use("text");
const sight = use("executor/sight");
const watch = use("executor/watch");
const widgets = use("executor/widgets");

const OPTION = "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]";
const TICKED =
  "[aria-checked=true], :has([type=checkbox]:checked, [aria-checked=true]), [aria-multiselectable=true] [aria-selected=true]";
const BOX = "[type=checkbox], [role=checkbox]";
const SEARCH_BOX = "input:is([type=text], [type=search], :not([type])):not([readonly])";
const NEAR_PX = 48;
let listed = [];
let picked = null;

function hasLikeSiblings(el) {
  const kin = dom.children(dom.parent(el));
  return kin.length > 2 && kin.every((one) => sight.kindOf(one) === sight.kindOf(el));
}

/** The row that a piece of text belongs to, in a list without roles. */
function rowOf(node, owner) {
  const line = sight.lineage(dom.parent(node)).filter((el) => !dom.contains(el, owner));
  const item = line.slice(0, 4).find((el) => dom.matches(el, "li, tr, a, button, label"));
  if (item) return item;
  const sideBySide = (el) => {
    const around = dom.parent(el);
    const sharesLine = dom.children(around).length > 1 && dom.rect(around).height < dom.rect(el).height * 1.9;
    return dom.style(el).display === "inline" || (sharesLine && !hasLikeSiblings(el));
  };
  return line.find((el) => !sideBySide(el)) ?? line[0];
}

const rowsOf = (nodes, owner) => [...new Set(nodes.map((node) => rowOf(node, owner)).filter(Boolean))];

/** A field with suggestions of its own switches the browser's off. */
const suggestsAlone = (field) => dom.matches(field, "input[autocomplete=off]:not([type=search])");

/** The box that the row floats in, if that box is close to the owner, or is a dialog. */
function popupOf(row, owner, typing) {
  const line = sight.lineage(row).filter((el) => !dom.contains(el, owner));
  const popup = line.findLast((el) => /absolute|fixed/.test(dom.style(el).position));
  const box =
    sight
      .lineage(owner)
      .slice(0, 3)
      .findLast((el) => dom.rect(el).height < dom.rect(owner).height + 2 * NEAR_PX) ?? owner;
  if (popup) return !typing || sight.distance(popup, box) < NEAR_PX ? popup : null;
  // In the flow of the page, new text after typing is usually a preview or a result. Suggestions look clickable.
  const near = line.length && sight.distance(line.at(-1), box) < NEAR_PX;
  const offered =
    dom.style(row).cursor === "pointer" ||
    /suggest|option|complet/.test(line.map(sight.hints).join(" ")) ||
    (dom.matches(row, "li, tr, button") && suggestsAlone(owner));
  return near && (!typing || offered) ? line.at(-1) : null;
}

/** The rows of a list that was opened in an earlier step: the one that the owner names, or the one that floats by it. */
function openRows(owner, linked) {
  const floats = (el) =>
    /absolute|fixed/.test(dom.style(el).position) && !dom.contains(el, owner) && !dom.contains(owner, el);
  const isBeside = (el) => sight.distance(el, owner) < NEAR_PX && sight.elements(el, `${OPTION}, ${BOX}`).length > 0;
  const list = linked[0] ?? sight.elements(dom.root()).find((el) => floats(el) && isBeside(el));
  if (!list) return [];
  const roles = sight.elements(list, OPTION);
  return roles.length ? roles : rowsOf(sight.texts(list), owner);
}

function find(owner, typing) {
  const ids = [owner, ...sight.lineage(owner).slice(1, 2)].flatMap((el) =>
    `${dom.attr(el, "aria-controls")} ${dom.attr(el, "aria-owns")}`.split(" "),
  );
  const linked = ids.map((id) => id && dom.byId(owner, id)).filter((el) => el && sight.shown(el));
  const owned = [owner, ...linked].flatMap((root) => sight.elements(root, OPTION)).filter((el) => el !== owner);
  if (owned.length) return [...new Set(owned)];
  const own = typing ? chips.chipsOf(owner).map(({ chip }) => chip) : [];
  const isOffered = (node) =>
    !sight.within(dom.parent(node), sight.FIELD) && !own.some((chip) => dom.contains(chip, node));
  const fresh = sight.texts().filter((node) => watch.isFresh(node) && isOffered(node));
  const roles = new Set(fresh.map((node) => sight.within(dom.parent(node), OPTION)).filter(Boolean));
  if (roles.size) return [...roles];
  if (!typing && dom.attr(owner, "aria-expanded") === "true" && openRows(owner, linked).length)
    return openRows(owner, linked);
  const inside = fresh.filter((node) => dom.contains(owner, dom.parent(node)));
  const outside = rowsOf(fresh, owner).filter((row) => !dom.contains(owner, row) && popupOf(row, owner, typing));
  return outside.length || typing ? outside : rowsOf(inside, dom.parent(owner)).filter((row) => row !== owner);
}

const standsApart = (el) => dom.matches(el, "small, br") || !["inline", "contents"].includes(dom.style(el).display);

/** The text in the pieces that the layout parts it into. A highlighted "Guinea" in "Guinea-Bissau" is no piece. */
function piecesOf(row) {
  const pieces = [""];
  const visit = (node) => {
    if (dom.isText(node)) pieces[pieces.length - 1] += node.data;
    if (!dom.isElement(node) || dom.style(node).display === "none") return;
    const apart = standsApart(node) && !dom.matches(node, "mark");
    if (apart) pieces.push("");
    dom.childNodes(node).forEach(visit);
    if (apart) pieces.push("");
  };
  dom.childNodes(row).forEach(visit);
  return pieces.map(sight.tidy).filter(hasWords);
}

/** An option also goes by its first piece, and by a later one that is a code or an address. */
const partNames = (row) => piecesOf(row).filter((piece, place) => !place || /^[A-Z][A-Z\d-]+$|^\S+@\S+$/.test(piece));

/** The same for the label of each radio button or tick box. */
const labelParts = (ticks) => ticks.map((tick) => partNames(tick.labels?.[0] ?? tick));

function describe(row) {
  return {
    names: [sight.textOf(row), ...partNames(row)],
    value: ["data-value", "data-id"].map((name) => dom.attr(row, name)).find(Boolean) ?? "",
    disabled: sight.unavailable(row),
    selected: dom.matches(row, TICKED),
    leaves: Boolean(sight.within(row, "a[href]:not([href^='#'], [href^='javascript:'])")),
  };
}

function offer(rows) {
  listed = rows;
  const around = rows.length ? sight.boxesAround(sight.commonAncestor(rows.map(dom.parent)), 4) : [];
  return {
    options: rows.map(describe),
    busy: watch.busy(),
    search: around.flatMap((el) => sight.elements(el, SEARCH_BOX)).find(watch.isFresh) ?? null,
    scroller: around.find((el) => sight.scrolls(el)) ?? null,
  };
}

/** The options that the owner has opened since the watch began, or that it says are its own. */
const opened = (owner, typing) => offer(find(owner, typing));

/** The rows of a list that is always on show. The element is the list, or one of its rows. */
function standing(el) {
  const list = sight.within(el, "[role=listbox], [role=tree], [role=menu], [role=tablist]") ?? el;
  const roles = sight.elements(list, `${OPTION}, [role=tab]`);
  if (roles.length) return offer(roles);
  if (dom.matches(el, "button, input, [role=combobox], [aria-haspopup], [aria-expanded]")) return offer([]);
  const rows = (root) =>
    rowsOf(
      sight.texts(root).filter((node) => /[\p{L}\d]/u.test(node.data)),
      root,
    );
  const isRow = sight.boxesAround(el, 2).some(hasLikeSiblings);
  const scroller = [...sight.elements(el), ...(isRow ? sight.boxesAround(el, 4) : [])].find((box) =>
    sight.scrolls(box),
  );
  if (scroller && !sight.elements(scroller, sight.FIELD).length) return offer(rows(scroller));
  const dropped = sight
    .elements(el)
    .find((part) => part !== el && dom.style(part).position === "absolute" && rows(part).length > 1);
  return offer(dropped || rows(el).length > 2 ? rows(dropped ?? el) : []);
}

/** The option at that place in the last list. Remembers how the widget looked, for `result`. */
function take(index, owner) {
  const option = listed[index];
  const others = (box) =>
    sight
      .elements(box, `${sight.FIELD}, [role=combobox], button`)
      .filter((el) => sight.distance(el, owner) > NEAR_PX / 4 && !dom.contains(sight.commonAncestor(listed), el));
  const frame = sight.boxesAround(owner, 5).filter((box) => box === owner || !others(box).length);
  picked = { option, owner, frame, rows: listed, look: dom.attr(option, "class"), ticked: looksTicked(option) };
  picked.before = showing();
  return option;
}

/** What the widget shows, apart from its list. */
function showing() {
  const { frame, rows, owner } = picked;
  const box = frame.findLast(dom.isConnected);
  if (!box) return "";
  const outsideList = (node) =>
    !rows.some((row) => dom.contains(row, dom.parent(node))) &&
    !sight.within(dom.parent(node), `${OPTION}, [aria-live]`);
  const value = dom.isConnected(owner) && dom.matches(owner, "input, textarea") ? widgets.valueOf(owner) : "";
  const texts = sight.texts(box).filter(outsideList);
  const beyond = dom.isConnected(owner) ? chips.chipsOf(owner).filter(({ chip }) => !dom.contains(box, chip)) : [];
  return sight.tidy([value, ...texts.map(dom.rawText), ...beyond.map(({ text }) => text)].join(" "));
}

/** The option that was taken, or the one that the list drew in its place. */
const rowFor = (label) =>
  dom.isConnected(picked.option)
    ? picked.option
    : sight.elements(dom.root(), dom.tag(picked.option)).findLast((el) => sight.textOf(el) === label);

const looksTicked = (row) =>
  dom.matches(row, `${TICKED}, [aria-selected=true]`) ||
  /(^|[\s_-])(selected|checked|ticked|on)(\s|$)/.test(dom.attr(row, "class"));

/** Whether the option that was taken is ticked or, once its list has closed, shows as a choice. */
function isTicked(label) {
  const row = rowFor(label);
  return row && sight.shown(row) ? looksTicked(row) : sight.showsWords(picked.owner, label);
}

/** The option that was taken, if that click turned it off. */
function unticked(label) {
  const row = picked?.ticked && rowFor(label);
  return row && row === picked.option && sight.shown(row) && !looksTicked(row) ? row : null;
}

const isTickable = (row) => dom.query(row, BOX).length || sight.within(row, `${BOX}, [aria-multiselectable=true]`);
const isTickList = () => listed.some(isTickable);

/** The buttons of an open list of tick boxes, such as "Apply". */
function awaitedButtons() {
  const rows = listed.filter(sight.shown);
  const popup =
    rows.some(isTickable) && sight.lineage(rows[0]).find((el) => /absolute|fixed/.test(dom.style(el).position));
  if (!popup || !picked || dom.contains(popup, picked.owner)) return [];
  const buttons = sight.elements(popup, "button, [role=button]").filter((el) => !isTickable(el));
  return buttons.map(sight.textOf).filter(hasWords);
}

function result(label) {
  if (!picked) return { left: true };
  const { option, look, before } = picked;
  const twin = rowFor(label);
  const open = Boolean(twin) && sight.shown(twin);
  const marked =
    open &&
    (sight.chosen(twin) ||
      looksTicked(twin) ||
      (twin === option &&
        dom.attr(option, "class") !== look &&
        !/hover|focus|highlight/.test(dom.attr(option, "class"))));
  const command = dom.matches(option, "[role^=menuitem], a[href], button:not([role])");
  return { before, shows: showing(), open, marked, command };
}

/** Whether the widget shows the words, or has them ticked in its list. */
const isHeld = (words) =>
  [
    showing(),
    ...listed.filter((row) => sight.shown(row) && (sight.chosen(row) || looksTicked(row))).map(sight.textOf),
  ].some((text) => text.toLowerCase().includes(words.toLowerCase()));

/** Whether the list holds only a remark, such as that nothing was found. */
const isNote = () =>
  listed.length === 1 &&
  !dom.matches(listed[0], `${OPTION}, li, a, button`) &&
  dom.style(listed[0]).cursor !== "pointer";

const isStillOpen = () => listed.some(sight.shown);

return {
  awaitedButtons,
  isHeld,
  isNote,
  isStillOpen,
  isTickList,
  isTicked,
  labelParts,
  opened,
  result,
  standing,
  suggestsAlone,
  take,
  unticked,
};
