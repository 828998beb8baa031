// The report of failed tasks shows one frame of each at a time.
for (const story of document.querySelectorAll(".story")) {
  const frames = [...story.querySelectorAll(".frame")];
  const [back, forward] = story.querySelectorAll("nav button");
  let shown = 0;

  const show = (place) => {
    shown = Math.max(0, Math.min(frames.length - 1, place));
    frames.forEach((frame, index) => (frame.hidden = index !== shown));
    story.querySelector("output").textContent = `${shown + 1} of ${frames.length}`;
  };

  back.addEventListener("click", () => show(shown - 1));
  forward.addEventListener("click", () => show(shown + 1));
  story.closest("details").addEventListener("keydown", ({ key }) => {
    if (key === "ArrowLeft") show(shown - 1);
    if (key === "ArrowRight") show(shown + 1);
  });
  show(0);
}
