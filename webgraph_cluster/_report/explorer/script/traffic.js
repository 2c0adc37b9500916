// Clicks and other counts that add up. The first of a corpus's totals is the one to sort by.
import { topRows } from "./corpus.js";

/** The part of a total that belongs to pages of some clusters that a large report does not list. */
function omitted(clusters, place) {
  return clusters.reduce((sum, { omittedTotals }) => sum + omittedTotals[place], 0);
}

/** Add up a total over some rows, and over the unlisted pages of the `clusters` that they make up. */
export function totalOf(corpus, rows, clusters, place = 0) {
  return corpus.total(corpus.totals[place], rows) + omitted(clusters, place);
}

/** The `row` with the most traffic and its `share`, unless there is none or an unlisted page may have more. */
export function busiestPage(corpus, rows, clusters) {
  const { numbers } = corpus.totals[0];
  const [row] = topRows(rows, numbers, 1);
  return numbers[row] >= omitted(clusters, 0) ? { row, share: numbers[row] / totalOf(corpus, rows, clusters) } : null;
}
