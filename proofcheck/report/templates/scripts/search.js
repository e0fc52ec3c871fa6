// Narrowing the page to some words and verdicts.
const search = byId("search");
const filters = all(".filters button");
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("−", "-").toLowerCase();
const unspaced = (text) => text.replace(/\s/g, "");

const claims = all(".claim").map((element) => ({ element, ...element.dataset }));
const errata = all(".erratum").map((element) => {
  const told = listIn(element.dataset.claims).map((id) => byId(id).dataset);
  return { element, verdict: told[0].verdict, words: told.map(({ words }) => words).join(" ") };
});

function chosen() {
  const verdicts = filters.filter((button) => button.ariaPressed === "true").map((button) => button.value);
  return { query: search.value, verdicts };
}

const narrows = ({ query, verdicts }) => query.trim() !== "" || verdicts.length > 0;

// Each word must occur. So must each phrase in quotes, however it is spaced.
function matcher(query) {
  const terms = [...folded(query).matchAll(/["“”]([^"“”]*)["“”]?|[^\s"“”]+/g)];
  return (entry) =>
    terms.every(([word, phrase]) => {
      entry.text ??= folded(entry.words);
      return phrase === undefined ? entry.text.includes(word) : unspaced(entry.text).includes(unspaced(phrase));
    });
}

function narrow(choice) {
  const { query, verdicts } = choice;
  if (search.value !== query) search.value = query;
  for (const button of filters) button.ariaPressed = String(verdicts.includes(button.value));
  const isNarrowed = narrows(choice);
  const matches = matcher(query);
  const isWanted = (entry) => (!verdicts.length || verdicts.includes(entry.verdict)) && matches(entry);
  for (const claim of claims) claim.element.hidden = !isWanted(claim);
  // Under a verdict alone, the errata would only repeat the claims.
  for (const erratum of errata) erratum.element.hidden = isNarrowed && !(query.trim() && isWanted(erratum));
  for (const group of all(".group, #errata")) group.hidden = !group.querySelector("article:not([hidden])");
  for (const part of all(".overview")) part.hidden = isNarrowed;
  document.body.classList.toggle("narrowed", isNarrowed);

  const shown = (entries) => entries.filter(({ element }) => !element.hidden).length;
  const found = byId("found");
  found.textContent = isNarrowed ? `Showing ${shown(claims)} of ${claims.length} ${found.dataset.noun}` : "";
  if (isNarrowed && shown(errata)) {
    const textContent = counted(shown(errata), "erratum", "errata");
    found.append(", then ", Object.assign(document.createElement("a"), { href: "#errata", textContent }));
  }
  if (isNarrowed) found.append(".");
}
