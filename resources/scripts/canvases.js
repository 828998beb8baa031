// Canvases: what is drawn on one is no element, so only a picture shows it.
const dom = use("dom");
const { keyOf } = use("keys");

const MOST_ELEMENTS = 50000;

/** The viewport's size, and the key of each canvas in this document. */
function survey() {
  const canvases = dom.everyElement(MOST_ELEMENTS).filter((element) => dom.tag(element) === "canvas");
  return [innerWidth, innerHeight, canvases.map(keyOf)];
}

return { survey };
