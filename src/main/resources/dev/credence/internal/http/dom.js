export const byId = (id) => document.getElementById(id);

/** Builds an element. Strings become text nodes, so users' text is never read as markup. */
export function element(tag, properties = {}, ...children) {
  const built = Object.assign(document.createElement(tag), properties);
  built.append(...children.filter((child) => child != null));
  return built;
}

/** Replaces children only if they differ, so that a refresh keeps the focus and any selection. */
export function fill(parent, children) {
  const same = children.length === parent.childNodes.length
    && children.every((child, i) => child.isEqualNode(parent.childNodes[i]));
  if (same) return;
  const focused = parent.contains(document.activeElement) && document.activeElement.href;
  parent.replaceChildren(...children);
  [...parent.querySelectorAll("a")].find((link) => link.href === focused)?.focus();
}

export const keyLink = (key, ...children) => element("a", { href: "#" + encodeURIComponent(key) }, ...children);

export const themeColor = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name).trim();
