import { element } from "./dom.js";

/** Saves a file that is named after a key. */
export function save(key, ending, blob) {
  const link = element("a", { href: URL.createObjectURL(blob), download: key.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60) + ending });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
