// The table of all clusters, with their totals and their leading pages.
import { clusterButton } from "./cards.js";
import { isTopic, topRows } from "./corpus.js";
import { COVERAGE_MEANING, coverageColumn } from "./coverage.js";
import { element } from "./dom.js";
import { percent } from "./numbers.js";
import { pageButton } from "./page_links.js";
import { numberColumn, Table } from "./table.js";
import { busiestPage, totalOf } from "./traffic.js";

/** `opened` is called once a cluster is chosen, so that its pages can come into sight. */
export function clusterTable(store, opened) {
  const { corpus } = store;
  const open = ({ number }) => {
    store.showTopic(String(number));
    opened();
  };
  const table = new Table(store, "Clusters", (line, cluster) => {
    line.classList.toggle("wgc-selected", store.chosenKeys.includes(String(cluster.number)));
    line.onkeydown = ({ target, key }) => {
      if (target === line && key === "Enter") open(cluster);
    };
  }, { id: 0, sign: -1 });
  const totals = corpus.totals.map((column, place) => (
    numberColumn(place, column.name, (cluster) => totalOf(corpus, cluster.rows, [cluster], place))
  ));
  const busiestShare = (cluster) => busiestPage(corpus, cluster.rows, [cluster])?.share ?? NaN;
  if (totals.length) totals.splice(1, 0, numberColumn("busiest", "Busiest page's share", busiestShare, percent));
  const name = (cluster) => clusterButton(cluster, () => open(cluster));
  const text = (id, heading, key, tag = "bdi") => (
    { id, name: heading, class: "wgc-wide", key, cell: (cluster) => element(tag, {}, key(cluster)) }
  );
  const leader = (id, heading) => ({
    id,
    name: heading,
    class: "wgc-wide",
    cell: ({ rows }) => topRows(rows, corpus.within[id], 1).map((row) => pageButton(store, row)),
  });
  const pattern = (cluster) => (cluster.pattern === cluster.name ? "" : cluster.pattern);
  const meaning = element("p", { class: "wgc-note" }, COVERAGE_MEANING);
  table.element.append(meaning);
  store.watch(["edits", "tables"], () => {
    const clusters = store.partition.inUse;
    const hasCoverage = clusters.some(({ coverage }) => coverage);
    meaning.hidden = !hasCoverage;
    const texts = [
      text("keywords", "Keywords", ({ keywords }) => keywords.join(", ")),
      text("queries", "Top queries", ({ queries }) => queries.join("; ")),
      text("pattern", "Pattern", pattern, "code"),
      text("regex", "Regex", ({ regex }) => regex ?? "", "code"),
    ];
    table.setColumns([
      { id: "name", name: "Cluster", class: "wgc-text", key: (cluster) => cluster.name, cell: name },
      numberColumn("size", "Pages", ({ rows, omittedPages }) => rows.length + omittedPages),
      ...totals,
      ...(hasCoverage ? [coverageColumn()] : []),
      ...(clusters.some(({ stability }) => stability != null) ? [numberColumn("stability", "Stability", ({ stability }) => stability ?? NaN)] : []),
      ...texts.filter(({ key }) => clusters.some(key)),
      ...(corpus.within ? [leader("Authority", "Top authority within it"), leader("Hub", "Top hub within it")] : []),
    ]);
    table.setItems(clusters.filter(isTopic), clusters.filter((cluster) => !isTopic(cluster)));
  });
  store.watch(["matches"], () => table.redecorate());
  return table;
}
