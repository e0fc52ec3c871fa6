// The address holds the open claim and the filter, as in #claim-bound?q=rank&verdict=tested.
// The history holds the reader's place, by a landmark: heights in pixels are guesses until a part has been on screen.
const EVERYTHING = { query: "", verdicts: [] };
const landmarks = all(".top, #theorems, article, .failures > li, #graph, .graphs figure, #verdicts");
landmarks.forEach((landmark, position) => (landmark.id ||= `part-${position}`));
history.scrollRestoration = "manual";

function addressed() {
  const [, id, rest] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const fields = new URLSearchParams(rest);
  const verdicts = fields.getAll("verdict").filter((verdict) => filters.some(({ value }) => value === verdict));
  return { id, query: fields.get("q") ?? "", verdicts };
}

function address({ id, query, verdicts }) {
  const fields = new URLSearchParams([...(query ? [["q", query]] : []), ...verdicts.map((each) => ["verdict", each])]);
  return `#${id}?${fields}`.replace(/\?$/, "");
}

function record(method, state, hash = location.hash) {
  try {
    history[method](state, "", location.href.split("#")[0] + hash);
  } catch {
    // A sandboxed preview has no history to write, and the page works without.
  }
}

function savePlace() {
  const boxes = landmarks.map((landmark) => ({ id: landmark.id, box: landmark.getBoundingClientRect() }));
  const distance = ({ box }) => Math.abs(box.top);
  const [nearest] = boxes.filter(({ box }) => box.height).sort((one, other) => distance(one) - distance(other));
  const opened = all(".evidence[open]").map((evidence) => evidence.parentElement.id);
  record("replaceState", { id: nearest.id, top: nearest.box.top, opened });
}

// What comes into view is laid out only then, and may push the target away. So it is aligned over a few frames.
let settling;
function settle(align, frames = 4) {
  cancelAnimationFrame(settling);
  align();
  if (frames) settling = requestAnimationFrame(() => settle(align, frames - 1));
}

function scrollToList() {
  settle(() => scrollTo(0, Math.min(scrollY, document.querySelector(".top").offsetHeight)), 0);
}

// A link leads to its target even when the filter hides that.
function narrowAround(target, choice) {
  narrow(choice);
  if (target?.closest("[hidden]")) narrow(EVERYTHING);
  for (const former of all(".current")) former.classList.remove("current");
  target?.classList.add("current");
}

function reveal(target) {
  openEvidence(target);
  const isNode = target.matches(".graph a");
  if (isNode) target.focus({ preventScroll: true });
  settle(() => target.scrollIntoView(isNode ? { block: "center", inline: "center" } : {}));
}

function restore() {
  const { id, ...choice } = addressed();
  const [target, place] = [byId(id), history.state];
  narrowAround(target, choice);
  const landmark = place && byId(place.id);
  if (landmark && !landmark.closest("[hidden]")) {
    unpack(landmark);
    place.opened.map(byId).forEach(openEvidence);
    settle(() => scrollBy(0, landmark.getBoundingClientRect().top - place.top));
  } else if (target) reveal(target);
  else scrollToList();
}

function follow(target) {
  savePlace();
  narrowAround(target, chosen());
  const hash = address({ id: target.id, ...chosen() });
  record(hash === location.hash ? "replaceState" : "pushState", null, hash);
  // As after any link within a page, the keyboard goes on from the target.
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  reveal(target);
}

// One entry of the history serves a whole search, however many keys it takes.
function choose(choice) {
  const before = addressed();
  const isRefining = !before.id && narrows(before);
  if (!isRefining) savePlace();
  narrowAround(null, choice);
  record(isRefining ? "replaceState" : "pushState", null, address({ id: "", ...choice }));
  scrollToList();
}

search.addEventListener("input", () => choose(chosen()));
addEventListener("click", (event) => {
  const filter = event.target.closest(".filters button");
  const target = byId(event.target.closest('a[href^="#"]')?.getAttribute("href").slice(1));
  const wantsNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
  if (filter) {
    filter.ariaPressed = String(filter.ariaPressed !== "true");
    choose(chosen());
  } else if (target && !event.defaultPrevented && !wantsNewTab) {
    event.preventDefault();
    follow(target);
  }
});
addEventListener("popstate", restore);

let saving;
function saveSoon() {
  clearTimeout(saving);
  saving = setTimeout(savePlace, 150);
}
addEventListener("scroll", saveSoon);
addEventListener("toggle", saveSoon, true);

restore();
