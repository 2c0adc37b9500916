// The clusters that rise and fall, as `trends` found them in Python.
import { card, clusterButton, leadingAndRest } from "./cards.js";
import { isTopic } from "./corpus.js";
import { element, fill } from "./dom.js";
import { counted } from "./numbers.js";

const FIRST_TRENDS = 4;
const POINTS = new Intl.NumberFormat("en", { maximumSignificantDigits: 2, signDisplay: "exceptZero" });

export function trendText({ change, low, high }) {
  const points = (share) => POINTS.format(100 * share).replace("-", "−");
  return `${points(change)} points (${points(low)} to ${points(high)})`;
}

/** The clusters whose bounds leave out 0, the greatest change first, and those that an edit left with no trend. */
export function movingClusters(partition) {
  const clusters = partition.inUse.filter(isTopic);
  const known = clusters.filter(({ trend }) => trend).sort((a, b) => Math.abs(b.trend.change) - Math.abs(a.trend.change));
  return {
    rising: known.filter(({ trend }) => trend.low > 0),
    falling: known.filter(({ trend }) => trend.high < 0),
    edited: clusters.filter(({ trend }) => !trend),
  };
}

export function trendsPanel(store) {
  const panel = element("div");
  const { names } = store.corpus.periods;
  const item = (cluster) => element(
    "li",
    {},
    clusterButton(cluster, () => store.showTopic(String(cluster.number))),
    element("span", { class: "wgc-number" }, trendText(cluster.trend)),
  );
  const list = (heading, clusters) => clusters.length > 0 && card(`${heading}: ${clusters.length}`, leadingAndRest(clusters.map(item), FIRST_TRENDS));
  store.watch(["edits"], () => {
    const { rising, falling, edited } = movingClusters(store.partition);
    const meaning = rising.length + falling.length
      ? `The trend in each topic's share of the pages from ${names[0]} to ${names.at(-1)}, with 95% bounds. A few steady topics may be listed by chance.`
      : "No topic's share clearly rises or falls.";
    fill(
      panel,
      element("div", { class: "wgc-cards" }, list("Rising", rising), list("Falling", falling)),
      element("p", { class: "wgc-note" }, meaning, edited.length > 0 && ` Left out, as you changed their pages: ${counted(edited.length, "topic")}.`),
    );
  });
  return panel;
}
