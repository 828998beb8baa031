// The chips that show the choices of a tag picker.
const dom = use("dom");
const scan = use("scan");
const { hasWords, textOf, tidy } = use("text");

const FIELD = "input:not([type=hidden], [type=checkbox]), textarea, [role=combobox]";
const NO_CHIP = "label, legend, [role=option], [aria-live], [role=status], [role=alert], select";
const BOUNDS = "body, main, form, fieldset, tr";
const CROSS = /^[×✕✖⨯✗⊗xX]$/;
const LEVELS = 4;
const LONGEST = 80;

const isBordered = (element) => parseFloat(scan.style(element).borderBottomWidth) > 0;
const isPainted = (element) =>
  isBordered(element) ||
  scan.style(element).backgroundImage !== "none" ||
  !/^rgba\(.*, 0\)$/.test(scan.style(element).backgroundColor);
const isSeen = (element) => scan.isRendered(element) && scan.rect(element).width > 2;

/** The field and the boxes around it that hold no other, innermost first. */
function boxesAround(field) {
  const isRival = (other) => isSeen(other) && !dom.contains(field, other) && !dom.contains(other, field);
  const boxes = [field];
  for (let box = scan.parent(field); box && boxes.length <= LEVELS; box = scan.parent(box)) {
    if (dom.matches(box, BOUNDS) || dom.query(box, FIELD).some(isRival)) break;
    boxes.push(box);
  }
  return boxes;
}

/** The texts in the box that may be those of chips. An open list floats, or says what it is. */
function labelsIn(element, found = []) {
  for (const node of scan.childNodes(element)) {
    if (dom.isText(node)) {
      if (hasWords(node.data) && node.data.length <= LONGEST) found.push(node);
    } else if (scan.isRendered(node) && !dom.matches(node, NO_CHIP) && !/absolute|fixed/.test(scan.position(node))) {
      if (!CROSS.test(textOf(node)) || scan.childNodes(element).length === 1) labelsIn(node, found);
    }
  }
  return found;
}

/** The cross beside the label. It may show only under the pointer. */
function removerIn(chip, label) {
  const parts = dom.query(chip, "*").filter((part) => !dom.contains(part, label));
  const follows = (part) => label.compareDocumentPosition(part) & Node.DOCUMENT_POSITION_FOLLOWING;
  const isIcon = (part) => !textOf(part) && follows(part) && (dom.matches(part, "svg, i") || scan.hearsPress(part));
  return (
    parts.find((part) => CROSS.test(textOf(part))) ??
    parts.find((part) => dom.matches(part, "button, [role=button]")) ??
    parts.find(isIcon) ??
    null
  );
}

function chipAround(label, field, shell) {
  const line = [];
  for (let part = scan.parent(label); line.length < LEVELS && !dom.contains(part, field); part = scan.parent(part)) {
    if (labelsIn(part).some((other) => other !== label && !dom.closest(other, (one) => dom.tag(one) === "button")))
      break;
    line.push(part);
  }
  const holder = line.find((part) => removerIn(part, label));
  const painted = line.find(isPainted);
  const isInside = Boolean(shell) && dom.contains(shell, label);
  const isListed = holder && (dom.tag(holder) === "li" || CROSS.test(textOf(removerIn(holder, label))));
  if (isInside ? !holder && !painted : !isListed && !(holder && painted)) return null;
  const text = tidy(label.data).replace(/\s*[×✕✖⨯✗⊗]$/, "");
  return { text, chip: holder ?? painted, remover: holder ? removerIn(holder, label) : null, isInside };
}

/** A field that shares its box with others may have its chips in the element just before or after it. */
function labelsBeside(box) {
  const nearest = (step) => scan.beside(box, step, 4).find((node) => dom.isElement(node) && dom.tag(node) !== "br");
  const isRow = (one) => one && !dom.matches(one, `${FIELD}, ${NO_CHIP}`) && !dom.query(one, FIELD).length;
  return [-1, 1]
    .map(nearest)
    .filter(isRow)
    .flatMap((row) => labelsIn(row));
}

/** Each has its `text`, its element and perhaps a `remover`. Most are inside the border that is drawn around the field. */
function chipsOf(field) {
  const boxes = boxesAround(field);
  const shell = boxes.find(isBordered);
  const around = (labels) => labels.map((label) => chipAround(label, field, shell)).filter(Boolean);
  const hasCross = ({ remover }) => remover && CROSS.test(textOf(remover));
  const beside = boxes.length > 1 ? [] : around(labelsBeside(field)).filter(hasCross);
  const chips = [...around(labelsIn(boxes.at(-1))), ...beside];
  return chips.filter(({ chip }) => !chips.some(({ remover }) => remover && dom.contains(remover, chip)));
}

/** The picker that the node is a chip of, or part of a chip of. */
function pickerAt(node) {
  const holder = dom.closest(node, (element) => dom.query(element, FIELD).some(isSeen));
  const field = holder && dom.query(holder, FIELD).findLast(isSeen);
  return field && chipsOf(field).some(({ chip }) => dom.contains(chip, node)) ? field : null;
}

return { chipsOf: scan.look(chipsOf), pickerAt: scan.look(pickerAt) };
