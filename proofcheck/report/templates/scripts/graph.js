// Lighting up what a node rests on, at any depth.
function light(node) {
  const figure = node.closest("figure");
  const lit = new Set([node]);
  for (const each of lit) for (const id of listIn(each.dataset.uses)) lit.add(byId(id));
  for (const each of all("svg a", figure)) each.classList.toggle("lit", lit.has(each));
  for (const edge of all("[data-users]", figure)) {
    edge.classList.toggle("lit", listIn(edge.dataset.users).some((id) => lit.has(byId(id))));
  }
  figure.dataset.lit = node.id;
  figure.querySelector("figcaption").textContent = node.querySelector("title").textContent;
}

function dim(figure) {
  delete figure.dataset.lit;
  figure.querySelector("figcaption").textContent = "";
}

for (const figure of all(".graphs figure")) {
  const nodeOf = ({ target }) => target.closest("svg a");
  let isFirstTap = false;
  figure.addEventListener("pointermove", (event) => {
    const node = nodeOf(event);
    if (node && event.pointerType !== "touch" && node.id !== figure.dataset.lit) light(node);
  });
  figure.addEventListener("pointerleave", (event) => event.pointerType === "touch" || dim(figure));
  figure.addEventListener("focusout", () => dim(figure));
  // A listener for focus on an SVG element would make that element focusable, so it is here.
  figure.addEventListener("focusin", (event) => nodeOf(event) && light(nodeOf(event)));
  // A finger cannot hover: its first tap lights a node, and its second follows the link.
  figure.addEventListener("pointerdown", (event) => {
    isFirstTap = event.pointerType === "touch" && nodeOf(event)?.id !== figure.dataset.lit;
  });
  figure.addEventListener("click", (event) => {
    if (!nodeOf(event)) dim(figure);
    else if (isFirstTap) {
      event.preventDefault();
      light(nodeOf(event));
    }
    isFirstTap = false;
  });
}
