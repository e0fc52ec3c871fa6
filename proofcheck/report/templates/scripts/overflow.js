// A formula that is cut off reads as complete, and wrong. So whatever scrolls sideways says so.
const SCROLLERS = ".display, .scroll, .values, .stated, .limit, .proof li, details p, pre";

function mark(box, isCut) {
  if (box.classList.contains("cut") === isCut) return;
  box.classList.toggle("cut", isCut);
  if (isCut) box.append(Object.assign(document.createElement("span"), { className: "cue" }));
  else box.querySelector(":scope > .cue").remove();
}

const resizing = new ResizeObserver((entries) => {
  const measured = entries.map(({ target }) => [target, target.scrollWidth > target.clientWidth + 1]);
  // The cue changes the height, which an observer must not do within its own frame.
  requestAnimationFrame(() => measured.forEach(([box, isCut]) => mark(box, isCut)));
});

function watchForOverflow(within) {
  for (const box of all(SCROLLERS, within)) resizing.observe(box);
}

// Paper cannot scroll. Its width is unknown here, so each unbreakable piece notes its own, and the styles fit it.
function noteWidths() {
  const NARROW = 10;
  document.body.classList.add("measuring");
  const widths = all("math, .outcomes").map((piece) => [
    piece,
    piece.getBoundingClientRect().width / parseFloat(getComputedStyle(piece).fontSize),
  ]);
  for (const [piece, ems] of widths) if (ems > NARROW) piece.style.setProperty("--ems", Math.ceil(ems));
  document.body.classList.remove("measuring");
}

watchForOverflow(document);
