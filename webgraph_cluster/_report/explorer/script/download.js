// Tables as CSV files: the clusters as --partition reads them, and those of packing.py.
import { button, element } from "./dom.js";

// As in cells.py: text that a spreadsheet would run gets an apostrophe, which reading takes off.
const FORMULA = /^(?:'*\s*[=+\-@＝＋－＠]|'*[\t\r])/;

function csvCell(value) {
  if (typeof value === "number") return value;
  return `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

function saveCsv(name, headings, rows) {
  const plain = (heading) => (/^\w+$/.test(heading) ? heading : csvCell(heading));
  const lines = [headings.map(plain), ...rows.map((cells) => cells.map(csvCell))].map((cells) => `${cells.join(",")}\r\n`);
  const file = new Blob([`\ufeff${lines.join("")}`], { type: "text/csv" });
  const link = element("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

export function downloadPartition(store) {
  const { corpus, partition } = store;
  const rows = corpus.urls.map((url, row) => [corpus.typed[row] ?? url, partition.of(row).name, url]);
  saveCsv("partition.csv", ["url", "cluster_name", "node"], rows);
  store.downloadedEdits = store.edits;
  store.tell("downloaded");
}

export function downloadButton({ file, columns }) {
  const cellsAt = (_, row) => columns.map(({ values, codes }) => values[codes[row]] ?? "");
  return button(`Download ${file}`, () => saveCsv(file, columns.map(({ name }) => name), Array.from(columns[0].codes, cellsAt)));
}
