// The panel beside the map, which tells of whatever is selected.
import { topRows } from "./corpus.js";
import { coverageDetails } from "./coverage.js";
import { button, element, fill, swatch, userText } from "./dom.js";
import { editForms } from "./edit_forms.js";
import { isOneCluster, leadingPages, linksByCluster } from "./link_counts.js";
import { counted, formatted, percent } from "./numbers.js";
import { facts, pageDetails, pageList } from "./page_details.js";
import { busiestPage, totalOf } from "./traffic.js";
import { trendText } from "./trends.js";

const [LISTED, LEAST_IN_SIGHT] = [3, 200];
const HELP = [
  "Pages that are alike lie close together. Scroll or pinch to zoom in, and finer names appear.",
  "Click a page to see why it is there, its nearest pages and its links.",
  "Choose topics, search or lasso pages. Then rename, merge, move or set them aside.",
];

/** The `clusters` that the rows make up, if any, count with their unlisted pages. */
function totalsOf(store, rows, clusters) {
  const { corpus } = store;
  const pages = clusters.reduce((sum, { omittedPages }) => sum + omittedPages, rows.length);
  const totals = corpus.totals.map(({ name }, place) => [name, formatted(totalOf(corpus, rows, clusters, place))]);
  const busiest = totals.length > 0 && pages > 1 && busiestPage(corpus, rows, clusters);
  return [
    facts([["Pages", formatted(pages)], ...totals]),
    busiest && pageList(store, ["The busiest page has ", percent(busiest.share), " of the ", userText(totals[0][0])], [busiest.row]),
  ];
}

/** The clusters that most of the links from some pages lead to. */
function linkedClusters(store, rows) {
  const [{ partition }, counts] = [store, linksByCluster(store, rows)];
  const items = topRows([...counts.keys()], counts, 5).map((number) => {
    const { color, name } = partition.clusters[number];
    return element("li", {}, swatch(color), userText(name), element("span", { class: "wgc-number" }, formatted(counts[number])));
  });
  return items.length > 0 && [element("h3", {}, "Their links lead to"), element("ul", { class: "wgc-pages" }, items)];
}

/** An edit takes the ticked pages that a search hides too, so the reader must know of them. */
function hiddenTicks(store, rows) {
  const { length } = rows.filter((row) => !store.isMatch[row]);
  const list = button("List all ticked pages", () => store.showPages("Ticked pages", rows));
  return length > 0 && element("p", {}, `This search hides ${formatted(length)} of them. `, list);
}

function selectionDetails(store, rows) {
  const { corpus, chosenTopics: topics } = store;
  const names = [store.region?.name, ...topics.map(({ name }) => name), store.query.trim() && `“${store.query.trim()}”`];
  if (store.span) names.push([...new Set(store.span)].map((period) => corpus.periods.names[period] ?? "undated").join(" to "));
  const cluster = !store.ticked.size && topics.length === 1 && topics[0].cluster;
  const scope = isOneCluster(corpus, rows) ? "within the cluster" : "overall";
  return {
    heading: store.ticked.size ? counted(rows.length, "ticked page") : names.filter(Boolean).join(" · "),
    above: [
      totalsOf(store, rows, store.chosenClusters),
      hiddenTicks(store, rows),
      cluster?.coverage && coverageDetails(store, cluster),
      cluster && element("p", { dir: "auto" }, cluster.keywords.join(", ")),
      cluster?.trend && element("p", {}, `Share over all periods: ${trendText(cluster.trend)}`),
      cluster?.queries?.length > 0 && element("p", {}, "Top queries: ", userText(cluster.queries.join("; "))),
      cluster?.pattern && cluster.pattern !== cluster.name && element("code", {}, cluster.pattern),
    ],
    below: [
      pageList(store, "Typical pages", topRows(rows, corpus.fit, LISTED)),
      corpus.within && pageList(store, `Authorities ${scope}`, leadingPages(corpus, rows, "Authority", LISTED)),
      corpus.within && pageList(store, `Hubs ${scope}`, leadingPages(corpus, rows, "Hub", LISTED)),
      linkedClusters(store, rows),
    ],
  };
}

function overview(store) {
  const totals = totalsOf(store, store.corpus.rows, store.partition.clusters.filter(({ isGone }) => !isGone));
  return { heading: "All pages", above: [totals, HELP.map((text) => element("p", { class: "wgc-help" }, text))] };
}

export function detailsPanel(store) {
  const panel = element("section", { class: "wgc-details", "aria-label": "Details", tabindex: -1 });
  let opener = null;
  const close = () => {
    store.openPage(-1);
    (opener?.isConnected ? opener : panel).focus();
  };
  panel.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  store.watch(["selection"], () => {
    const { selection, page } = store;
    const isChosen = store.isFiltered || selection.length > 0;
    const { heading, above, below } = page >= 0 ? pageDetails(store, page) : isChosen ? selectionDetails(store, selection) : overview(store);
    const rows = page >= 0 ? [page] : selection;
    fill(
      panel,
      page >= 0 && button("×", close, { class: "wgc-close", "aria-label": "Close this page" }),
      element("h2", { dir: "auto" }, heading),
      above,
      rows.length > 0 && editForms(store, rows),
      below,
    );
    panel.scrollTop = 0;
  });
  store.watch(["opened"], () => {
    if (!panel.isConnected) return;
    if (!panel.contains(document.activeElement)) opener = document.activeElement;
    panel.focus({ preventScroll: true });
    // While its top is in sight the page stays still, so that rows can be read one after another.
    const { top } = panel.getBoundingClientRect();
    if (top < 0 || top > innerHeight - LEAST_IN_SIGHT) panel.scrollIntoView({ block: "nearest" });
  });
  return panel;
}
