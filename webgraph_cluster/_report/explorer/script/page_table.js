// The table of the pages that match.
import { button, element, swatch, userText } from "./dom.js";
import { addressLink } from "./page_links.js";
import { numberColumn, Table } from "./table.js";

function fixedColumns(store) {
  const { corpus } = store;
  const open = (row) => (event) => {
    store.openPage(row);
    if (event.detail === 0) store.tell("opened");
  };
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
    open(row),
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
  if (column.numbers) return numberColumn(place, column.name, key);
  const cell = (row) => element("span", { class: "wgc-clamped", dir: "auto", title: key(row) }, key(row));
  return { id: place, name: column.name, class: "wgc-text", key, cell };
}

export function pageTable(store) {
  const { corpus } = store;
  const table = new Table("Pages", (line, row) => {
    line.querySelector("input").checked = store.ticked.has(row);
    line.classList.toggle("wgc-selected", store.ticked.has(row));
    line.onclick = (event) => event.target.closest("a, button, input") || store.openPage(row);
  });
  const fit = numberColumn("fit", "Fit", (row) => (store.partition.isMoved[row] ? NaN : Math.round(100 * corpus.fit[row]) / 100));
  const own = corpus.columns.map((column, place) => ownColumn(corpus, column, place));
  const boxes = corpus.columns.map(({ isShown }) => element("input", { type: "checkbox", checked: isShown, onchange: arrange }));
  function arrange() {
    table.setColumns([...fixedColumns(store), fit, ...own.filter((_, place) => boxes[place].checked)]);
    table.setItems(store.matches);
  }
  if (own.length) {
    const choices = own.map(({ name }, place) => element("label", {}, boxes[place], userText(name)));
    table.tools.prepend(element("details", { class: "wgc-menu" }, element("summary", {}, "Columns"), element("div", {}, choices)));
  }
  Object.assign(table, { sortId: corpus.totals.length ? corpus.columns.indexOf(corpus.totals[0]) : "fit", sign: -1 });
  store.watch(["matches"], () => (table.columns.length ? table.setItems(store.matches) : arrange()));
  store.watch(["selection"], () => {
    table.reveal(store.page);
    table.redecorate();
  });
  return table;
}
