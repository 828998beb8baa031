// What a person would hover over or press to see a hidden element.
const dom = use("dom");
const trees = use("executor/trees");
const sight = use("executor/sight");

const POINTERS = /^(aria-controls|aria-owns|href|for|popovertarget|data-.*)$/;

function hides(el) {
  const box = dom.rect(el);
  const offStage =
    box.width > 0 && (box.right + scrollX <= 0 || (dom.style(el).position === "fixed" && box.left >= innerWidth));
  return sight.conceals(el) || dom.style(el).visibility !== "visible" || offStage;
}

/** The outermost hidden part of the page that holds the element. */
const panelOf = (el) => sight.lineage(el).findLast(hides) ?? null;

/** Whether pressing it can do no more than show something. */
function isHarmless(el) {
  const link = sight.within(el, "a[href]");
  if (link && !/^(#|javascript:)/.test(dom.attr(link, "href")) && !dom.matches(link, "[aria-expanded], [role=tab]"))
    return false;
  return !(el.form && el.type === "submit") && !dom.matches(el, "input, select, textarea, [aria-expanded=true]");
}

/** Controls that say they show the panel. */
function named(panel) {
  const names = [dom.attr(panel, "id"), ...Object.values(panel.dataset ?? {})].filter((name) => /\p{L}/u.test(name));
  const pointsHere = ({ name, value }) =>
    POINTERS.test(name) &&
    value
      .split(" ")
      .some((word) => names.some((own) => word === `#${own}` || word === own || own.endsWith(`-${word}`)));
  const pointing = sight
    .elements(dom.root())
    .filter((el) => [...Reflect.get(Element.prototype, "attributes", el)].some(pointsHere));
  const label = dom.byId(panel, dom.attr(panel, "aria-labelledby"));
  const summary =
    dom.matches(dom.parent(panel), "details") &&
    dom.children(dom.parent(panel)).find((el) => dom.matches(el, "summary"));
  return [summary, ...pointing, label].filter(Boolean);
}

/** Tabs with no roles: a row of as many like controls as there are like panels, just before them. */
function tabFor(panel) {
  const panels = dom.children(dom.parent(panel)).filter((el) => sight.kindOf(el) === sight.kindOf(panel));
  const open = panels.filter(sight.shown);
  if (panels.length < 2 || open.length !== 1) return null;
  const isStrip = (el) => {
    const tabs = dom.children(el);
    return (
      tabs.length === panels.length &&
      !dom.contains(el, panel) &&
      !dom.contains(open[0], el) &&
      tabs.every(
        (tab) => dom.tag(tab) === dom.tag(tabs[0]) && dom.style(sight.elements(tab).at(-1) ?? tab).cursor !== "text",
      )
    );
  };
  const around = sight.lineage(panel)[2] ?? dom.parent(panel);
  const strip = sight.elements(around).find((el) => isStrip(el) && sight.distance(el, open[0]) < 40);
  return strip ? dom.children(strip)[panels.indexOf(panel)] : null;
}

/** The heading or button just before the panel, if it looks made for opening it. */
function headerOf(panel) {
  const siblings = dom.children(dom.parent(panel));
  const before = siblings[siblings.indexOf(panel) - 1];
  if (!before || !sight.shown(before)) return null;
  const toggle = sight.elements(before, "[aria-expanded], [aria-haspopup]")[0];
  if (toggle) return toggle;
  const says = /accordion|collaps|toggle|dropdown|menu|expand|disclos|panel/.test(
    `${sight.hints(before)} ${sight.hints(dom.parent(panel))}`,
  );
  const isHeading = dom.matches(before, "h1, h2, h3, h4, h5, h6, dt, legend, header");
  const looksLive = !dom.matches(before, "button, a") && dom.style(before).cursor === "pointer";
  return says || isHeading || looksLive ? (sight.elements(before, sight.PRESSABLE)[0] ?? before) : null;
}

/** Things to try, most likely first. */
function ways(el) {
  const panel = panelOf(el);
  if (!panel || panel === dom.root() || panel === document.body) return [];
  const clicks = (controls) =>
    controls.filter((one) => one && sight.shown(one) && isHarmless(one)).map((on) => ({ on, click: true }));
  const parent = dom.parent(panel);
  const neighbour = dom.children(parent).find((one) => one !== panel && sight.shown(one));
  const hovers = parent === document.body ? [] : [{ on: neighbour ?? parent, click: false }];
  const branch = trees.itemOf(parent);
  const arrow = branch && trees.isOpen(branch) === false && trees.toggleOf(branch);
  return [...clicks([...named(panel), arrow]), ...hovers, ...clicks([tabFor(panel), headerOf(panel)])];
}

return { panelOf, ways };
