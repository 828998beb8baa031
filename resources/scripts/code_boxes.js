// A code that is entered with one box for each character.
const dom = use("dom");
const scan = use("scan");

const TYPED = "input:is([type=text], [type=tel], [type=number], [type=password], :not([type]))";
const LEVELS = 4;
const FEWEST_UNLIMITED = 4;
const WIDEST_PX = 72;

const takesOne = (input) => input.maxLength === 1;

/** Boxes that accept a pasted code set no limit. They are about square, and in no table of figures. */
function isSquare(input) {
  const { width, height } = scan.rect(input);
  return width <= WIDEST_PX && width <= 1.5 * height && !dom.closest(input, (element) => dom.tag(element) === "td");
}
const isBox = (input) => dom.matches(input, TYPED) && scan.isRendered(input) && (takesOne(input) || isSquare(input));

/** The row of boxes that the input is one of, and the element that holds them. Null for any other field. */
const rowOf = scan.memo((input) => {
  if (!isBox(input)) return null;
  const isOnItsLine = (other) => Math.abs(scan.rect(other).top - scan.rect(input).top) < scan.rect(input).height / 2;
  let row = null;
  for (let holder = scan.parent(input), level = 0; holder && level < LEVELS; holder = scan.parent(holder), level++) {
    const boxes = dom.query(holder, TYPED).filter((other) => scan.isRendered(other) && isOnItsLine(other));
    if (!boxes.every(isBox)) break;
    if (boxes.length > (row?.boxes.length ?? 1)) row = { holder, boxes };
  }
  return row && (row.boxes.every(takesOne) || row.boxes.length >= FEWEST_UNLIMITED) ? row : null;
});

return { rowOf: scan.look(rowOf) };
