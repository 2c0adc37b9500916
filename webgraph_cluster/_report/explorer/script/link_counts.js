// What the links say of some pages. Those that a large report does not list count too.
import { topRows } from "./corpus.js";

/** Count some listed pages, and the unlisted ones of `rows`, by cluster. The last count is for none. */
function byCluster({ corpus, partition }, rows, listedOf, unlisted) {
  const counts = new Array(partition.clusters.length + 1).fill(0);
  for (const row of rows) {
    for (const other of listedOf(row)) counts[partition.clusterOf[other]]++;
    for (let at = unlisted?.starts[row]; at < unlisted?.starts[row + 1]; at++) {
      const number = unlisted.targets[at];
      counts[number < corpus.clusters.length ? partition.heirOf(number).number : counts.length - 1] += unlisted.counts[at];
    }
  }
  return counts;
}

/** How many of the links from some pages lead to each cluster. */
export function linksByCluster(store, rows) {
  return byCluster(store, rows, (row) => store.corpus.linksFrom(row), store.corpus.unlisted.targets).slice(0, -1);
}

/** How many pages one is linked with, either way: in its own cluster, and in all. */
export function linkedPages(store, row) {
  const { corpus, partition } = store;
  const counts = byCluster(store, [row], () => new Set([...corpus.linksFrom(row), ...corpus.linksTo(row)]), corpus.unlisted.neighbors);
  return { inside: counts[partition.clusterOf[row]], all: counts.reduce((sum, count) => sum + count) };
}

/** Scores from the links within a cluster compare only there. */
export function isOneCluster(corpus, rows) {
  return rows.every((row) => corpus.clusterOf[row] === corpus.clusterOf[rows[0]]);
}

/** The top "Authority" or "Hub" pages. */
export function leadingPages(corpus, rows, role, count) {
  return topRows(rows, isOneCluster(corpus, rows) ? corpus.within[role] : corpus.ofLinks(`${role} overall`), count);
}
