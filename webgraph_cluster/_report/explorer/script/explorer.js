// The explorer, put together.
import { clusterTable } from "./cluster_table.js";
import { isTopic } from "./corpus.js";
import { detailsPanel } from "./details.js";
import { button, element, fill } from "./dom.js";
import { downloadPartition } from "./download.js";
import { mapPanel } from "./map.js";
import { counted } from "./numbers.js";
import { pageTable } from "./page_table.js";
import { statusesPanel } from "./statuses.js";
import { timelinePanel } from "./timeline.js";
import { treePanel } from "./tree.js";

function toolbar(store, pages) {
  const search = element("input", {
    type: "search",
    dir: "auto",
    placeholder: "Search URLs, titles and columns",
    "aria-label": "Search pages",
    autocomplete: "off",
    oninput: () => store.search(search.value),
    onkeydown: (event) => {
      if (event.key !== "Enter" || event.isComposing || !pages.items.length) return;
      store.openPage(pages.items[0]);
      pages.body.firstChild.focus();
    },
  });
  const clear = button("Clear selection", () => store.clear());
  const undo = button("Undo", () => store.setEdits(store.edits.slice(0, -1)));
  const download = button("", () => downloadPartition(store), { title: "The table that --partition reads" });
  const counts = element("span", { class: "wgc-note" });
  store.watch(["selection"], () => {
    if (search.value !== store.query) search.value = store.query;
    clear.disabled = !store.isFiltered && !store.ticked.size;
  });
  store.watch(["edits"], () => {
    const { edits, partition, corpus: { counts: { pages, links } } } = store;
    const clusters = partition.inUse.filter(isTopic).length;
    counts.textContent = [counted(pages, "page"), links && counted(links, "link"), counted(clusters, "cluster")].filter(Boolean).join(" · ");
    undo.disabled = !edits.length;
    download.textContent = `Download CSV${edits.length ? ` (${counted(edits.length, "edit")})` : ""}`;
  });
  return element("div", { class: "wgc-bar" }, counts, element("div", { class: "wgc-tools wgc-main-tools" }, search, clear, undo, download));
}

/** Fill `root`, and return the tables. `isDark` tells the theme; the host says when it changes. */
export function mountExplorer(root, store, isDark) {
  root.classList.add("wgc");
  store.watch(["theme"], () => root.classList.toggle("wgc-dark", isDark()));
  if (!store.corpus.size) {
    fill(root, element("p", {}, "There are no pages to show."));
    return [];
  }
  const pages = pageTable(store);
  const clusters = clusterTable(store, () => pages.heading.focus());
  const panels = [treePanel(store, () => store.tell("opened")), mapPanel(store, isDark), detailsPanel(store)];
  fill(
    root,
    store.corpus.statuses && statusesPanel(store),
    toolbar(store, pages),
    store.corpus.notes.map((note) => element("p", { class: "wgc-note" }, note)),
    element("div", { class: "wgc-panels" }, panels),
    store.corpus.periods && timelinePanel(store),
    pages.element,
    clusters.element,
  );
  return [pages, clusters];
}
