// The options of a list that a page draws itself: a drop-down, a list box, or suggestions under a field.
const dom = use("dom");
const sight = use("hands/sight");
const watch = use("hands/watch");
const widgets = use("hands/widgets");

const OPTION = "[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem]";
const NEAR_PX = 48;
let listed = [];
let picked = null;

/** The row that a piece of text belongs to, in a list without roles. */
function rowOf(node, owner) {
  const line = sight.lineage(dom.parent(node)).filter((el) => !dom.contains(el, owner));
  const item = line.slice(0, 4).find((el) => dom.matches(el, "li, tr, a, button, label"));
  if (item) return item;
  const sideBySide = (el) => {
    const [around, own] = [dom.parent(el), dom.rect(el)];
    const kin = dom.children(around);
    const alike =
      kin.length > 2 &&
      kin.every(
        (one) =>
          dom.tag(one) === dom.tag(el) && dom.attr(one, "class").split(" ")[0] === dom.attr(el, "class").split(" ")[0],
      );
    return (
      dom.style(el).display === "inline" || (!alike && dom.rect(around).height < own.height * 1.9 && kin.length > 1)
    );
  };
  return line.find((el) => !sideBySide(el)) ?? line[0];
}

const rowsOf = (nodes, owner) => [...new Set(nodes.map((node) => rowOf(node, owner)).filter(Boolean))];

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
    (dom.matches(row, "li, button") && dom.matches(owner, "[autocomplete=off]:not([type=search])"));
  return near && (!typing || offered) ? line.at(-1) : null;
}

function find(owner, typing) {
  const ids = [owner, ...sight.lineage(owner).slice(1, 2)].flatMap((el) =>
    `${dom.attr(el, "aria-controls")} ${dom.attr(el, "aria-owns")}`.split(" "),
  );
  const linked = ids.map((id) => id && dom.byId(owner, id)).filter((el) => el && sight.shown(el));
  const owned = [owner, ...linked].flatMap((root) => sight.elements(root, OPTION)).filter((el) => el !== owner);
  if (owned.length) return [...new Set(owned)];
  const fresh = sight.texts().filter((node) => watch.isFresh(node) && !sight.within(dom.parent(node), sight.FIELD));
  const roles = new Set(fresh.map((node) => sight.within(dom.parent(node), OPTION)).filter(Boolean));
  if (roles.size) return [...roles];
  const inside = fresh.filter((node) => dom.contains(owner, dom.parent(node)));
  const outside = rowsOf(fresh, owner).filter((row) => !dom.contains(owner, row) && popupOf(row, owner, typing));
  return outside.length || typing ? outside : rowsOf(inside, dom.parent(owner)).filter((row) => row !== owner);
}

const isEmphasis = (part) => dom.isElement(part) && dom.matches(part, "b, strong, mark, em, u");

function offer(rows) {
  listed = rows;
  if (!rows.length) return { options: [], busy: watch.busy() };
  const box = rows.length > 1 ? sight.commonAncestor(rows) : dom.parent(rows[0]);
  const around = sight
    .lineage(box)
    .slice(0, 4)
    .filter((el) => el !== document.body && el !== dom.root());
  const search = around
    .flatMap((el) => sight.elements(el, "input:is([type=text], [type=search], :not([type])):not([readonly])"))
    .find(watch.isFresh);
  const options = rows.map((row) => ({
    names: [
      sight.textOf(row),
      sight.tidy(
        dom
          .childNodes(row)
          .filter((part) => dom.isText(part) || isEmphasis(part))
          .map(dom.rawText)
          .join(""),
      ),
      ...dom
        .children(row)
        .filter((part) => !isEmphasis(part))
        .map(sight.textOf),
    ],
    disabled: sight.unavailable(row),
    ticked: dom.matches(
      row,
      "[aria-checked=true], :has([type=checkbox]:checked), [aria-multiselectable=true] [aria-selected=true]",
    ),
    leaves: Boolean(sight.within(row, "a[href]:not([href^='#'], [href^='javascript:'])")),
  }));
  return {
    options,
    busy: watch.busy(),
    search: search ?? null,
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
  const scroller = sight
    .lineage(el)
    .slice(0, 4)
    .find((box) => box !== document.scrollingElement && box !== document.body && sight.scrolls(box));
  const rows = (root) => rowsOf(sight.texts(root), root);
  if (dom.matches(el, "button, input, [role=combobox], [aria-haspopup], [aria-expanded]")) return offer([]);
  if (scroller && !sight.elements(scroller, sight.FIELD).length && dom.rect(scroller).height < innerHeight * 0.9)
    return offer(rows(scroller));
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
  const frame = sight
    .lineage(owner)
    .slice(0, 5)
    .filter((box, level) => !level || (box !== document.body && box !== dom.root() && !others(box).length));
  picked = { option, owner, frame, rows: listed, look: dom.attr(option, "class") };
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
  return sight.tidy(
    [
      value,
      ...sight
        .texts(box)
        .filter(outsideList)
        .map((node) => node.data),
    ].join(" "),
  );
}

function result(label) {
  if (!picked) return { left: true };
  const { option, look, before } = picked;
  const twin = dom.isConnected(option)
    ? option
    : sight.elements(dom.root(), dom.tag(option)).findLast((el) => sight.textOf(el) === label);
  const open = Boolean(twin) && sight.shown(twin);
  const marked =
    open &&
    (sight.chosen(twin) ||
      (twin === option &&
        dom.attr(option, "class") !== look &&
        !/hover|focus|highlight/.test(dom.attr(option, "class"))));
  const command = dom.matches(option, "[role^=menuitem], a[href], button:not([role])");
  return { before, shows: showing(), open, marked, command, busy: watch.busy(), changed: watch.changed() };
}

/** Whether the widget shows the words, or has them ticked in its list. */
const isHeld = (words) =>
  [showing(), ...listed.filter((row) => sight.shown(row) && sight.chosen(row)).map(sight.textOf)].some((text) =>
    text.toLowerCase().includes(words.toLowerCase()),
  );

const isStillOpen = () => listed.some(sight.shown);

return { isHeld, isStillOpen, opened, result, standing, take };
