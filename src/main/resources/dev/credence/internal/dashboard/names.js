import { element } from "./dom.js";

const LONGEST = 72;

export const keyAddress = (key) => "#" + encodeURIComponent(key);

/** Unlike decodeURIComponent, this takes a "%" that starts no escape for what it is, as in "100% cotton". */
export const keyIn = (hash) => new URLSearchParams("key=" + hash.slice(1).replace(/[+&]/g, encodeURIComponent)).get("key");

export const contains = ({ key, arm = "" }, search) => [key, arm].some((name) => name.toUpperCase().includes(search.toUpperCase()));

export const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

/** Returns a function that shortens any of some names. It keeps both ends, and the place that tells a name from its likes. */
export function shortener(names) {
  const sorted = [...new Set(names)].sort().map((name) => [...name]);
  const short = new Map(sorted.map((letters, i) => {
    const firstDifference = (other) => (other ? letters.findIndex((letter, at) => letter !== other[at]) : 0);
    return [letters.join(""), shorten(letters, Math.max(firstDifference(sorted[i - 1]), firstDifference(sorted[i + 1])))];
  }));
  return (name) => short.get(name);
}

function shorten(letters, telling) {
  const third = LONGEST / 3;
  const part = (from, to) => letters.slice(from, to).join("");
  if (letters.length <= LONGEST) return part(0);
  if (telling < third || telling >= letters.length - 2 * third) return `${part(0, third)}…${part(-2 * third)}`;
  return `${part(0, third - 4)}…${part(telling - 4, telling + third - 4)}…${part(-third)}`;
}

/** Shows a name, which must not turn the text around it from left-to-right. The whole of it shows on hovering. */
export const nameTag = (name, shorter) =>
  element("bdi", { class: "name", title: shorter(name) !== name && name }, shorter(name));

/** Returns a function that shows the key and the arm of any of some items, as a link to the key's page. */
export function keyLinker(items) {
  const shorter = shortener(items.flatMap(({ key, arm = "" }) => [key, arm]));
  return ({ key, arm }) => element("a", { href: keyAddress(key) },
    nameTag(key, shorter), arm && element("span", { class: "arm" }, " · ", nameTag(arm, shorter)));
}
