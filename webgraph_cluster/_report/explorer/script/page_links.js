// A page, as it stands in tables and lists.
import { button, element } from "./dom.js";

/** Only http and https addresses become links. They open beside the explorer, which keeps its state. */
export function addressLink(corpus, row, text = corpus.address(row)) {
  const url = corpus.urls[row];
  const link = /^https?:\/\//.test(url) ? { href: url, target: "_blank", rel: "noreferrer" } : {};
  return element(link.href ? "a" : "span", { class: "wgc-address wgc-clamped", ...link }, text);
}

/** A button that opens a page's details. Titles may repeat, so the address is there too. */
export function pageButton(store, row) {
  const { corpus } = store;
  const title = corpus.title(row) && element("span", { class: "wgc-clamped", dir: "auto" }, corpus.title(row));
  const address = element("span", { class: "wgc-address wgc-clamped" }, corpus.address(row));
  return button([title, address], () => store.readPage(row), { class: "wgc-plain wgc-page" });
}
