// Where the pages came from, what was skipped, and the settings.
import { element, userText } from "./dom.js";
import { facts } from "./page_details.js";

export function aboutPanel({ inputs, skipped, settings }) {
  const list = (texts) => element("ul", {}, texts.map((text) => element("li", {}, userText(text))));
  const reasons = skipped.map(([reason, count, cases]) => {
    const text = [userText(reason), `: ${count}`];
    return cases.length ? element("details", {}, element("summary", {}, text), "The first:", list(cases)) : element("p", {}, text);
  });
  return element(
    "section",
    { class: "wgc-about", "aria-label": "About" },
    inputs.length > 0 && element("div", {}, element("h2", {}, "Inputs"), list(inputs)),
    element("div", {}, element("h2", {}, "Skipped or merged on reading"), reasons.length ? reasons : "Nothing."),
    element("div", {}, element("h2", {}, "Settings"), facts(settings)),
  );
}
