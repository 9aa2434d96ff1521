export const byId = (id) => document.getElementById(id);

const present = (value) => value !== undefined && value !== null && value !== false;

function build(node, attributes, children) {
  Object.entries(attributes).filter(([, value]) => present(value)).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children.flat(Infinity).filter(present));
  return node;
}

/** Builds an element. Strings become text nodes, so users' text is never read as markup. */
export const element = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Gives an element these children by changing only what differs, so that a refresh keeps the focus, a selection and a
 * click that is under way. A child with a data-id only ever stands for the one thing that the id names.
 */
export function fill(parent, ...children) {
  const wanted = children.flat(Infinity).filter(present).map((child) => (child instanceof Node ? child : new Text(child)));
  const identity = (node) => node.nodeName + (node.dataset?.id ?? "");
  const spare = Map.groupBy([...parent.childNodes].reverse(), identity);
  const nodes = wanted.map((node) => update(spare.get(identity(node))?.pop(), node));
  [...spare.values()].flat().forEach((node) => node.remove());
  const focused = document.activeElement;
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
  if (focused !== document.activeElement) focused?.focus({ preventScroll: true });
}

function update(old, node) {
  if (!old || old.isEqualNode(node)) return old ?? node;
  if (node instanceof Text) return Object.assign(old, { data: node.data });
  // Whether a <details> is open is the reader's choice.
  old.getAttributeNames().filter((name) => name !== "open" && !node.hasAttribute(name)).forEach((name) => old.removeAttribute(name));
  [...node.attributes].forEach(({ name, value }) => old.setAttribute(name, value));
  fill(old, [...node.childNodes]);
  return old;
}

/** Fills an element, and hides it if that leaves it empty. */
export function fillOrHide(id, ...children) {
  fill(byId(id), children);
  byId(id).hidden = byId(id).childNodes.length === 0;
}

/** Listens for clicks on the parts of an element that have a data attribute, and passes on its value. */
export function onClick(id, name, act) {
  byId(id).addEventListener("click", ({ target }) => {
    const clicked = target.closest(`[data-${name}]`);
    if (clicked) act(clicked.dataset[name]);
  });
}

export const badge = (text, kind = "") => [" ", element("span", { class: "badge " + kind }, text)];

/** Fills a table with the columns that have anything to show. A phone shows each heading beside its cell. */
export function fillTable(id, columns, rows, identify) {
  const shown = columns
    .map((column) => ({ ...column, cells: rows.map(column.cell) }))
    .filter(({ cells }) => cells.flat().some(present));
  fill(byId(id),
    element("thead", {}, element("tr", {}, shown.map(({ heading, kind }) => element("th", { scope: "col", class: kind }, heading)))),
    element("tbody", {}, rows.map((row, i) => element("tr", { "data-id": identify(row) },
      shown.map(({ heading, kind, cells }) => element("td", { class: kind, "data-heading": heading }, cells[i]))))));
}
