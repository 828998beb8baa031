// Selects a place in a long text, plain or rich, by the words that stand there.
const dom = use("dom");

const escaped = (word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
const spaced = (text) => text.split(/\s+/).filter(Boolean).map(escaped).join("\\s+");

/** A rich text as one string, with where each of its text nodes starts. */
function flattened(field) {
  const walker = document.createTreeWalker(field, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  const starts = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (dom.isText(node)) starts.push([text.length, node]);
    text += dom.isText(node) ? node.data : dom.tag(node) === "br" || dom.style(node).display !== "inline" ? "\n" : "";
  }
  return { text, starts };
}

/** The start and end of `replaces` wherever it follows `after`. With neither, that is the start of the text. */
function placesIn(text, after, replaces) {
  if (!after && !replaces) return [[0, 0]];
  const pattern = `(?<![\\p{L}\\p{N}])${spaced(after)}${after && replaces ? "\\s*" : ""}(${spaced(replaces)})(?![\\p{L}\\p{N}])`;
  return [...text.matchAll(new RegExp(pattern, "gud"))].map((found) => found.indices[1]);
}

/** If there is one such place, select it and return the texts before and after it. Otherwise, how many there are. */
function select(field, after, replaces) {
  const { text, starts } = field.isContentEditable ? flattened(field) : { text: field.value };
  const places = placesIn(text, after, replaces);
  if (places.length !== 1) return places.length;
  const [[start, end]] = places;
  field.focus();
  if (starts) {
    const point = (offset, isBefore) => {
      const [at, node] = starts.findLast(([at]) => at < offset || (!isBefore && at === offset)) ??
        starts[0] ?? [0, field];
      return [node, Math.max(0, offset - at)];
    };
    getSelection().setBaseAndExtent(...point(start, start === end), ...point(end, true));
  } else field.setSelectionRange(start, end);
  return [text.slice(0, start), text.slice(end)];
}

return { select };
