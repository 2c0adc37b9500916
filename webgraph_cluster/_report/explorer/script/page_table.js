// The table of the pages that match.
import { button, element, swatch, userText } from "./dom.js";
import { addressLink } from "./page_links.js";
import { numberColumn, Table } from "./table.js";

const HITS_MEANING = "An authority is linked from good hubs, and a hub links to good authorities. The overall scores are from "
  + "all the links among these pages, and the top page has 100. Within a cluster, only the links among its own pages count.";

function fixedColumns(store) {
  const { corpus } = store;
  const tickBox = (row) => element("input", {
    type: "checkbox",
    "aria-label": `Select ${corpus.address(row)}`,
    onchange: (event) => store.tick(row, event.target.checked),
  });
  const page = (row) => [
    corpus.title(row) && element("span", { class: "wgc-clamped", dir: "auto", title: corpus.title(row) }, corpus.title(row)),
    addressLink(corpus, row),
  ];
  const cluster = (row) => button(
    [swatch(store.partition.of(row).color), userText(store.partition.of(row).name)],
    () => store.readPage(row),
    { class: "wgc-plain", title: "Why is it here?" },
  );
  return [
    { id: "tick", name: "", class: "wgc-tick", cell: tickBox },
    { id: "page", name: "Page", class: "wgc-wide", key: (row) => corpus.urls[row], cell: page },
    { id: "cluster", name: "Cluster", class: "wgc-text", key: (row) => store.partition.of(row).name, cell: cluster },
  ];
}

function ownColumn(corpus, column, place) {
  const key = (row) => corpus.value(column, row);
  if (column.numbers) return { ...numberColumn(place, column.name, key), cell: (row) => corpus.shown(column, row) };
  const cell = (row) => element("span", { class: "wgc-clamped", dir: "auto", title: key(row) }, key(row));
  return { id: place, name: column.name, class: "wgc-text", key, cell };
}

function columnMenu(store) {
  const boxes = store.isShown.map((_, place) => element("input", { type: "checkbox", onchange: ({ target }) => store.showColumn(place, target.checked) }));
  const summary = element("summary", {}, "Columns");
  const choices = store.corpus.columns.map(({ name }, place) => element("label", {}, boxes[place], userText(name)));
  const menu = element("details", { class: "wgc-menu" }, summary, element("div", {}, choices));
  menu.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    summary.focus();
  });
  store.watch(["tables"], () => {
    for (const [place, box] of boxes.entries()) box.checked = store.isShown[place];
  });
  return menu;
}

function decorateRow(store, line, row) {
  const box = line.querySelector("input");
  box.checked = store.ticked.has(row);
  line.classList.toggle("wgc-selected", box.checked);
  line.classList.toggle("wgc-open", store.page === row);
  line.onclick = ({ target }) => {
    if (target.matches(".wgc-tick")) box.click();
    else if (!target.closest("a, button, input")) store.readPage(row);
  };
  line.onkeydown = (event) => {
    if (event.target !== line || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    (event.key === " " ? box : line).click();
  };
}

export function pageTable(store) {
  const { corpus } = store;
  const firstSort = { id: corpus.totals.length ? corpus.columns.indexOf(corpus.totals[0]) : "fit", sign: -1 };
  const table = new Table(store, "Pages", (line, row) => decorateRow(store, line, row), firstSort);
  const fit = numberColumn("fit", "Fit", (row) => (store.partition.isMoved[row] ? NaN : corpus.fit[row]));
  const own = corpus.columns.map((column, place) => ownColumn(corpus, column, place));
  if (own.length) table.tools.prepend(columnMenu(store));
  if (corpus.within) table.element.append(element("p", { class: "wgc-note" }, HITS_MEANING));
  store.watch(["matches", "tables"], () => {
    table.setColumns([...fixedColumns(store), fit, ...own.filter((_, place) => store.isShown[place])]);
    table.setItems(store.matches);
  });
  store.watch(["selection"], () => {
    table.reveal(store.page);
    table.redecorate();
  });
  return table;
}
