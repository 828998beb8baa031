// The things that are dragged, and the words that they and their goals are known by.
const dom = use("dom");
const { hasWords } = use("text");
const sight = use("executor/sight");

const CARD = "[draggable=true], li, [role=listitem], [role=option]";
const GRABS = /grab|move/;

const wordsIn = (el) => sight.texts(el).filter((node) => hasWords(node.data));
const titleOf = (box) => wordsIn(box).slice(0, 1).map(dom.parent)[0];
const labelOf = (el) => wordsIn(el)[0]?.data.trim() ?? "";
const areAlike = (one, other) => sight.kindOf(one) === sight.kindOf(other);

/** The card or row that moves when the element is dragged. */
function cardOf(el) {
  const line = sight.boxesAround(el, 4);
  const hasTwin = (one) =>
    dom.children(dom.parent(one)).some((other) => other !== one && areAlike(other, one) && wordsIn(other).length);
  const grabbed = line.findLast((one) => GRABS.test(dom.style(one).cursor));
  return line.find((one) => dom.matches(one, CARD)) ?? grabbed ?? line.slice(0, 2).find(hasTwin) ?? el;
}

return { CARD, GRABS, areAlike, cardOf, labelOf, titleOf, wordsIn };
