// Parts of the page are shipped as text, which the browser need not parse until it is wanted.
function unpack(element) {
  const packed = element?.querySelector(":scope > noscript");
  if (!packed) return;
  packed.outerHTML = packed.textContent;
  element.classList.remove("packed");
  watchForOverflow(element);
}

function openEvidence(element) {
  unpack(element);
  const evidence = element?.querySelector(":scope > .evidence");
  unpack(evidence);
  evidence?.setAttribute("open", "");
}

const nearing = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => unpack(entry.target)),
  { rootMargin: "100% 0px" },
);
for (const { parentElement } of all(":not(details) > noscript")) {
  parentElement.classList.add("packed");
  nearing.observe(parentElement);
}
addEventListener("toggle", ({ target }) => unpack(target), true);

let openedToPrint = [];
addEventListener("beforeprint", () => {
  all(".packed, .evidence").forEach(unpack);
  openedToPrint = all("details:not([open], .source)");
  for (const details of openedToPrint) details.open = true;
  noteWidths();
});
addEventListener("afterprint", () => {
  for (const details of openedToPrint) details.open = false;
});
