// The selected topics over time. A range of it selects pages.
import { entries } from "./corpus.js";
import { element, fill, userText } from "./dom.js";
import { counted } from "./numbers.js";

const MOST_TICKS = 6;

/** For each period, the pages of each cluster. */
export function countsByPeriod({ corpus, partition }, rows) {
  const counts = corpus.periods.names.map(() => partition.clusters.map(() => 0));
  for (const row of rows) for (const period of entries(corpus.periods, row)) counts[period][partition.clusterOf[row]]++;
  return counts;
}

function spanMenus(store) {
  const { names } = store.corpus.periods;
  const menus = [0, 1].map((end) => element(
    "select",
    { autocomplete: "off", onchange: () => choose(end) },
    element("option", { value: "" }, "any"),
    names.map((name, period) => element("option", { value: period }, name)),
  ));
  function choose(end) {
    const [first, last] = menus.map(({ value }, side) => (value ? Number(value) : side * (names.length - 1)));
    const span = first <= last ? [first, last] : Array(2).fill(end ? last : first);
    store.chooseSpan(menus[end].value ? span : null);
  }
  store.watch(["matches"], () => {
    for (const [end, menu] of menus.entries()) menu.value = store.span?.[end] ?? "";
  });
  return element("div", { class: "wgc-tools" }, element("label", {}, "From ", menus[0]), element("label", {}, "to ", menus[1]));
}

/** A click chooses one period, or lets it go, and a drag chooses several. */
function handleDrags(bars, store) {
  const { length } = store.corpus.periods.names;
  const periodAt = ({ clientX }) => {
    const { left, width } = bars.getBoundingClientRect();
    return Math.min(Math.max(Math.floor((length * (clientX - left)) / width), 0), length - 1);
  };
  bars.addEventListener("pointerdown", (down) => {
    bars.setPointerCapture(down.pointerId);
    bars.onpointerup = (up) => {
      const span = [down, up].map(periodAt).sort((a, b) => a - b);
      bars.onpointerup = null;
      store.chooseSpan(String(span) === String(store.span) ? null : span);
    };
  });
}

export function timelinePanel(store) {
  const { by, names, starts } = store.corpus.periods;
  const [bars, note] = [element("div", { class: "wgc-periods" }), element("span", { class: "wgc-note" })];
  handleDrags(bars, store);
  store.watch(["matches"], () => {
    const { partition, span, matchesAtAnyTime: rows } = store;
    const counts = countsByPeriod(store, rows);
    const totals = counts.map((each) => each.reduce((sum, count) => sum + count));
    const most = Math.max(...totals, 1);
    fill(bars, names.map((name, period) => element(
      "div",
      { class: span && (period < span[0] || period > span[1]) ? "wgc-faded" : null, title: `${name}: ${counted(totals[period], "page")}` },
      partition.inUse.map(({ name: topic, color, number }) => counts[period][number] > 0 && element("div", {
        title: `${name}, ${topic}: ${counted(counts[period][number], "page")}`,
        style: { background: color, height: `${(100 * counts[period][number]) / most}%` },
      })),
      period % Math.ceil(names.length / MOST_TICKS) === 0 && element("span", {}, name),
    )));
    const undated = rows.filter((row) => starts[row] === starts[row + 1]).length;
    fill(note, "By ", userText(by), `. The highest bar is ${counted(most, "page")}. Drag to select.`, undated > 0 && ` Undated: ${counted(undated, "page")}.`);
  });
  const bar = element("div", { class: "wgc-bar" }, element("h2", {}, "Over time"), note, spanMenus(store));
  return element("section", { class: "wgc-timeline", "aria-label": "Over time" }, bar, bars);
}
