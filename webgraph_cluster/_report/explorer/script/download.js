// The clusters as the table that --partition reads.
import { element } from "./dom.js";

// As in cells.py: text that a spreadsheet would run gets an apostrophe, which reading takes off.
const FORMULA = /^(?:'*\s*[=+\-@＝＋－＠]|'*[\t\r])/;

function csvCell(text) {
  return `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

export function downloadPartition(store) {
  const { corpus, partition } = store;
  const lines = corpus.urls.map((url, row) => [corpus.typed[row] ?? url, partition.of(row).name, url].map(csvCell).join(","));
  const file = new Blob([["\ufeffurl,cluster_name,node", ...lines, ""].join("\r\n")], { type: "text/csv" });
  const link = element("a", { href: URL.createObjectURL(file), download: "partition.csv" });
  link.click();
  store.downloadedEdits = store.edits;
  store.tell("downloaded");
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
