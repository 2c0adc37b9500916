// Cards that hold short lists.
import { button, element, swatch, userText } from "./dom.js";
import { formatted } from "./numbers.js";

/** Show the first items, and fold the rest. */
export function leadingAndRest(items, count, more = false) {
  const rest = items.slice(count);
  const summary = element("summary", {}, `${formatted(rest.length)} more`);
  return [
    element("ul", { class: "wgc-pages" }, items.slice(0, count)),
    rest.length > 0 && element("details", {}, summary, element("ul", { class: "wgc-pages" }, rest), more),
  ];
}

export function card(heading, ...content) {
  return element("div", { class: "wgc-card" }, element("h2", {}, heading), content);
}

export function clusterButton({ name, color }, onclick) {
  return button([swatch(color), userText(name)], onclick, { class: "wgc-plain wgc-link" });
}
