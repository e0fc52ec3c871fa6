"use strict";
const all = (selector) => [...document.querySelectorAll(selector)];
const search = document.getElementById("search");
const filters = all(".filters button");
const claims = all(".claim").map((element) => ({ element, words: element.dataset.words.toLowerCase() }));

function narrow() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const verdicts = filters.filter((button) => button.ariaPressed === "true").map((button) => button.value);
  let shown = 0;
  for (const claim of claims) {
    const wanted = !verdicts.length || verdicts.includes(claim.element.dataset.verdict);
    claim.element.hidden = !(wanted && words.every((word) => claim.words.includes(word)));
    shown += !claim.element.hidden;
  }
  for (const group of all(".group")) group.hidden = !group.querySelector(".claim:not([hidden])");
  const narrowed = words.length + verdicts.length > 0;
  for (const part of all(".overview")) part.hidden = narrowed;
  const found = document.getElementById("found");
  found.textContent = narrowed ? `Showing ${shown} of ${claims.length} ${found.dataset.noun}.` : "";
}

function narrowFromTheTop() {
  narrow();
  scrollTo(0, Math.min(scrollY, document.querySelector(".top").offsetHeight));
}

// Parts of the page are shipped as text, which the browser need not parse until it is wanted.
function unpack(element) {
  const packed = element?.querySelector(":scope > noscript");
  if (packed) packed.outerHTML = packed.textContent;
  element?.classList.remove("packed");
}

const nearing = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => unpack(entry.target)),
  { rootMargin: "100% 0px" },
);
for (const { parentElement } of all(":not(details) > noscript")) {
  parentElement.classList.add("packed");
  nearing.observe(parentElement);
}

// A link leads to its claim even when a filter hides that claim.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  if (target.closest("[hidden]")) {
    search.value = "";
    for (const button of filters) button.ariaPressed = "false";
    narrow();
  }
  unpack(target);
  const evidence = target.querySelector(":scope > .evidence");
  unpack(evidence);
  evidence?.setAttribute("open", "");
  target.scrollIntoView();
}

search.addEventListener("input", narrowFromTheTop);
addEventListener("toggle", ({ target }) => unpack(target), true);
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", async ({ target }) => {
  const filter = target.closest(".filters button");
  const link = target.closest('a[href^="#"]');
  if (filter) {
    filter.ariaPressed = String(filter.ariaPressed !== "true");
    narrowFromTheTop();
  } else if (link?.getAttribute("href") === location.hash) {
    reveal(location.hash);
  } else if (target.matches(".copy")) {
    const source = target.nextElementSibling;
    getSelection().selectAllChildren(source);
    const copied = await navigator.clipboard?.writeText(source.textContent).then(() => true, () => false);
    target.textContent = copied ? "Copied" : "Selected";
  }
});

let openedToPrint = [];
addEventListener("beforeprint", () => {
  all(".packed, .evidence").forEach(unpack);
  openedToPrint = all("details:not([open], .source)");
  for (const details of openedToPrint) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of openedToPrint) details.open = false;
});

reveal(location.hash);
