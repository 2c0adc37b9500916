// The panel beside the map, which tells of whatever is selected.
import { topRows } from "./corpus.js";
import { counted, element, fill, formatted, swatch, userText } from "./dom.js";
import { editForms } from "./edit_forms.js";
import { facts, pageDetails, pageList } from "./page_details.js";

const LISTED = 3;
const HELP = [
  "Pages that are alike lie close together. Scroll or pinch to zoom in, and finer names appear.",
  "Click a page to see why it is there, its nearest pages and its links.",
  "Choose topics, search or lasso pages. Then rename, merge or move them.",
];

function totalsOf(corpus, rows) {
  return facts([["Pages", formatted(rows.length)], ...corpus.totals.map((column) => [column.name, formatted(corpus.total(column, rows))])]);
}

/** The clusters that most of the links from some pages lead to. */
function linkedClusters({ corpus, partition }, rows) {
  const counts = partition.clusters.map(() => 0);
  const { starts, targets } = corpus.links;
  for (const row of rows) {
    for (let at = starts[row]; at < starts[row + 1]; at++) counts[partition.clusterOf[targets[at]]]++;
  }
  const items = topRows([...counts.keys()], counts, 5).map((number) => {
    const { color, name } = partition.clusters[number];
    return element("li", {}, swatch(color), userText(name), element("span", { class: "wgc-number" }, formatted(counts[number])));
  });
  return items.length > 0 && [element("h3", {}, "Their links lead to"), element("ul", { class: "wgc-pages" }, items)];
}

function selectionDetails(store, rows) {
  const { corpus, chosenTopics: topics } = store;
  const names = [store.region?.name, ...topics.map(({ name }) => name), store.query.trim() && `“${store.query.trim()}”`];
  const cluster = !store.ticked.size && topics.length === 1 && topics[0].cluster;
  return {
    heading: store.ticked.size ? counted(rows.length, "ticked page") : names.filter(Boolean).join(" · "),
    above: [
      totalsOf(corpus, rows),
      cluster && element("p", { dir: "auto" }, cluster.keywords.join(", ")),
      cluster?.pattern && cluster.pattern !== cluster.name && element("code", {}, cluster.pattern),
    ],
    below: [
      pageList(store, "Typical pages", topRows(rows, corpus.fit, LISTED)),
      corpus.within && pageList(store, "Authorities", topRows(rows, corpus.within.authorities, LISTED)),
      corpus.within && pageList(store, "Hubs", topRows(rows, corpus.within.hubs, LISTED)),
      linkedClusters(store, rows),
    ],
  };
}

export function detailsPanel(store) {
  const panel = element("section", { class: "wgc-details", "aria-label": "Details", tabindex: -1 });
  store.watch(["selection"], () => {
    const { selection, page, corpus } = store;
    const help = { heading: "All pages", above: [totalsOf(corpus, corpus.rows), HELP.map((text) => element("p", { class: "wgc-help" }, text))] };
    const isChosen = store.isFiltered || selection.length > 0;
    const { heading, above, below } = page >= 0 ? pageDetails(store, page) : isChosen ? selectionDetails(store, selection) : help;
    fill(panel, element("h2", { dir: "auto" }, heading), above, selection.length > 0 && editForms(store), below);
    panel.scrollTop = 0;
  });
  store.watch(["opened"], () => panel.focus());
  return panel;
}
