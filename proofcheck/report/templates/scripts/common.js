"use strict";
// The scripts of this folder are joined into one, in the order that views.py gives.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = (id) => document.getElementById(id);
const listIn = (words) => words.split(" ").filter(Boolean);
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;

addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy")) return;
  const source = target.nextElementSibling;
  getSelection().selectAllChildren(source);
  const copied = await navigator.clipboard?.writeText(source.textContent).then(() => true, () => false);
  target.textContent = copied ? "Copied" : "Selected";
});
