// The selected topics over time. A range of it selects pages.
import { entries, UNDATED } from "./corpus.js";
import { button, element, fill, userText } from "./dom.js";
import { counted } from "./numbers.js";
import { trendsPanel } from "./trends.js";

const MOST_TICKS = 6;
const SHARE = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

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
    for (const [end, menu] of menus.entries()) menu.value = names[store.span?.[end]] ? store.span[end] : "";
  });
  return element("div", { class: "wgc-tools" }, element("label", {}, "From ", menus[0]), element("label", {}, "to ", menus[1]));
}

/** A click chooses a segment or, above the bar, its whole period. A second lets the period go. A drag chooses several. */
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
      const { cluster } = down.target.dataset;
      if (cluster && span[0] === span[1]) store.chooseSegment(Number(cluster), span[0]);
      else store.chooseSpan(String(span) === String(store.span) ? null : span);
    };
  });
}

function undatedButton(store) {
  const isChosen = () => store.span?.[0] === UNDATED;
  const toggle = button("", () => store.chooseSpan(isChosen() ? null : [UNDATED, UNDATED]));
  store.watch(["matches"], () => {
    const { length } = store.matchesAtAnyTime.filter((row) => store.corpus.periodsOf(row)[0] === UNDATED);
    Object.assign(toggle, { textContent: `Undated: ${counted(length, "page")}`, hidden: !length && !isChosen() });
    toggle.setAttribute("aria-pressed", isChosen());
  });
  return toggle;
}

export function timelinePanel(store) {
  const { by, names } = store.corpus.periods;
  const [bars, note] = [element("div", { class: "wgc-periods" }), element("span", { class: "wgc-note" })];
  const totalsOf = (counts) => counts.map((each) => each.reduce((sum, count) => sum + count));
  const sizes = totalsOf(countsByPeriod(store, store.corpus.rows));
  const among = store.corpus.size < store.corpus.counts.pages ? ", among those held here" : "";
  const shares = button("Shares", () => store.showShares(!store.showsShares));
  handleDrags(bars, store);
  store.watch(["matches", "shares"], () => {
    const { partition, span, showsShares, matchesAtAnyTime: rows } = store;
    const counts = countsByPeriod(store, rows);
    const totals = totalsOf(counts);
    const height = (count, period) => count && count / (showsShares ? sizes[period] : 1);
    const amount = (count, period) => `${counted(count, "page")}${count ? `, ${SHARE.format(count / sizes[period])} of ${sizes[period]}` : ""}`;
    const most = Math.max(...totals.map(height));
    fill(bars, names.map((name, period) => element(
      "div",
      { class: span && (period < span[0] || period > span[1]) ? "wgc-faded" : null, title: `${name}: ${amount(totals[period], period)}` },
      partition.inUse.map(({ name: topic, color, number }) => counts[period][number] > 0 && element("div", {
        title: `${name}, ${topic}: ${amount(counts[period][number], period)}`,
        "data-cluster": number,
        style: { background: color, height: `${(100 * height(counts[period][number], period)) / most}%` },
      })),
      period % Math.ceil(names.length / MOST_TICKS) === 0 && element("span", {}, name),
    )));
    shares.setAttribute("aria-pressed", showsShares);
    const highest = showsShares ? `${SHARE.format(most)} of its period's pages${among}` : counted(most, "page");
    fill(note, "By ", userText(by), `. The highest bar is ${highest}. Click a segment, or drag to select periods.`);
  });
  const tools = element("div", { class: "wgc-tools" }, undatedButton(store), shares, spanMenus(store));
  const bar = element("div", { class: "wgc-bar" }, element("h2", {}, "Over time"), note, tools);
  return element("section", { class: "wgc-timeline", "aria-label": "Over time" }, bar, bars, trendsPanel(store));
}
