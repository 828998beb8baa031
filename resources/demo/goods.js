// What the demo shop sells: every shape in every glaze.

const GLAZES = [
  { name: "Harbour blue", colour: "#3f72b5", tint: "#e2ecf8", extra: 2 },
  { name: "Moss green", colour: "#5a8a5e", tint: "#e5efe2", extra: 0 },
  { name: "Brick red", colour: "#c05a43", tint: "#f9e6df", extra: 1.5 },
  { name: "Honey yellow", colour: "#dda63a", tint: "#fbf0d6", extra: 0.5 },
  { name: "Midnight blue", colour: "#2b3d6b", tint: "#e3e6f1", extra: 4 },
];

const SHAPES = [
  { name: "mug", price: 12, about: "Holds a generous 350 ml.",
    body: "M36 20h42v36a10 10 0 0 1-10 10H46a10 10 0 0 1-10-10z", trim: "M78 30h5a10 10 0 0 1 0 22h-5" },
  { name: "teapot", price: 38, about: "Pours four cups without a drip.",
    body: "M46 66a25 25 0 1 1 30 0zM56 20a5 5 0 1 1 10 0z", trim: "M84 36c16-4 16 22-2 20M39 52c-10-2-8-14-15-18" },
  { name: "bowl", price: 16, about: "Deep enough for soup or porridge.",
    body: "M26 32h68a34 30 0 0 1-22 28v6H48v-6a34 30 0 0 1-22-28z", trim: "M26 32h68" },
  { name: "vase", price: 27, about: "Made for a handful of garden flowers.",
    body: "M52 14h16c-4 16 12 20 12 34 0 10-6 18-10 18H50c-4 0-10-8-10-18 0-14 16-18 12-34z", trim: "M51 14h18" },
];

const GOODS = Array.from({ length: GLAZES.length * SHAPES.length }, (_, id) => {
  const glaze = GLAZES[id % GLAZES.length];
  const shape = SHAPES[id % SHAPES.length];
  return { id, glaze, shape, name: `${glaze.name} ${shape.name}`, price: shape.price + glaze.extra };
});

function pictureOf({ glaze, shape }) {
  const picture = document.createElement("div");
  picture.className = "picture";
  picture.style.background = glaze.tint;
  picture.innerHTML = `<svg viewBox="0 0 120 80" aria-hidden="true">
    <ellipse cx="60" cy="67" rx="30" ry="3" opacity=".1"/>
    <path d="${shape.trim}" fill="none" stroke="${glaze.colour}" stroke-width="5" stroke-linecap="round"/>
    <path d="${shape.body}" fill="${glaze.colour}"/></svg>`;
  return picture;
}
