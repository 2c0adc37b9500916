// Finding pages by words of their URLs, titles, clusters and other text, or by a number or a date.
import { decoded, entries } from "./corpus.js";

function folded(text) {
  return decoded(text).normalize("NFKC").toLowerCase();
}

/** Return a test of whether a page has every word of a query. */
export function searchFor(query, corpus, partition) {
  corpus.searched ??= corpus.urls.map((url, row) => folded(`${url} ${corpus.typed[row] ?? ""} ${corpus.title(row)}`));
  const columns = corpus.columns.filter((column) => column.texts);
  for (const column of columns) column.searched ??= column.texts.map(folded);
  const numbered = corpus.columns.filter((column) => column.numbers && !column.isOfLinks);
  const tests = query.split(/\s+/).filter(Boolean).map(folded).map((word) => {
    const inName = partition.clusters.map((cluster) => folded(cluster.name).includes(word));
    const inText = columns.map((column) => column.searched.map((text) => text.includes(word)));
    const number = Number(word.replaceAll(",", "") || NaN);
    const isPeriod = word.length > 3 && corpus.periods?.names.map((name) => name.toLowerCase().startsWith(word));
    return (row) => corpus.searched[row].includes(word)
      || (isPeriod && entries(corpus.periods, row).some((period) => isPeriod[period]))
      || inName[partition.clusterOf[row]]
      || columns.some((column, place) => inText[place][column.codes[row]])
      || numbered.some((column) => column.numbers[row] === number);
  });
  return (row) => tests.every((test) => test(row));
}
