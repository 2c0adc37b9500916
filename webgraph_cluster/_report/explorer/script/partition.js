// The clusters after some edits. widget.py makes the same edits to the Clustering in Python.
import { NO_TOPICS, UNPLACED } from "./corpus.js";

const NEW_COLORS = ["#e6194b", "#3cb44b", "#911eb4", "#f58231", "#008080", "#f032e6", "#9a6324", "#4363d8"];

function plainName(name) {
  return name.trim().replace(/\s+/g, " ").toLowerCase();
}

export class Partition {
  /** A cluster keeps its number for good. One that is merged away or emptied has no rows. */
  constructor(corpus, edits) {
    this.corpus = corpus;
    this.clusters = corpus.clusters.map((cluster, number) => ({ ...cluster, number }));
    this.clusterOf = corpus.clusterOf.slice();
    this.isMoved = new Uint8Array(corpus.size);
    for (const edit of edits) this[edit.kind](edit);
    // Regexes are read in order, so a change to one type's members may spoil any of them.
    if (edits.some(({ kind }) => kind !== "rename")) for (const cluster of this.clusters) cluster.regex = "";
    for (const cluster of this.clusters) cluster.rows = [];
    for (const row of corpus.rows) this.of(row).rows.push(row);
    this.inUse = this.clusters.filter((cluster) => cluster.rows.length).sort((a, b) => NO_TOPICS.indexOf(a.name) - NO_TOPICS.indexOf(b.name));
  }

  of(row) {
    return this.clusters[this.clusterOf[row]];
  }

  named(name) {
    return this.clusters.find((cluster) => cluster.name === name && !cluster.isGone);
  }

  /** The cluster itself, or the one that it was merged into. */
  heirOf(number) {
    const cluster = this.clusters[number];
    return cluster.heir === undefined ? cluster : this.heirOf(cluster.heir);
  }

  isChangedBy({ kind, cluster, rows, name }) {
    return kind === "move" ? rows.some((row) => this.of(row).name !== name) : cluster !== name;
  }

  /** The name in use that a typed one means, whatever its case, as a partition file is read. */
  known(typed) {
    const names = this.clusters.filter((cluster) => !cluster.isGone).map((cluster) => cluster.name);
    names.push(...this.corpus.otherNames, UNPLACED);
    return names.find((name) => name === typed) ?? names.find((name) => plainName(name) === plainName(typed));
  }

  rename({ cluster, name }) {
    Object.assign(this.named(cluster), { name, coverage: null });
  }

  merge({ clusters, name }) {
    const [kept, ...others] = clusters.map((each) => this.named(each)).sort((a, b) => a.number - b.number);
    for (const other of others) {
      Object.assign(other, { isGone: true, heir: kept.number });
      kept.hasHiddenPages ||= other.hasHiddenPages;
      kept.keywords = [...new Set([...kept.keywords.slice(0, 6), ...other.keywords.slice(0, 3)])];
      kept.omittedPages += other.omittedPages;
      kept.omittedTotals = kept.omittedTotals.map((total, place) => total + other.omittedTotals[place]);
    }
    Object.assign(kept, { name, pattern: "", stability: null, coverage: null, trend: null, queries: [] });
    this.clusterOf = this.clusterOf.map((number) => this.heirOf(number).number);
  }

  move({ rows, name }) {
    const { number } = this.named(name) ?? this.addCluster(name);
    for (const row of rows) {
      if (this.clusterOf[row] === number) continue;
      // These are of the members that a cluster had, and the pages' own queries and words are not here.
      for (const cluster of [this.of(row), this.clusters[number]]) Object.assign(cluster, { queries: [], coverage: null, trend: null });
      this.isMoved[row] = 1;
      this.clusterOf[row] = number;
    }
    const filled = new Set(this.clusterOf);
    for (const cluster of this.clusters) cluster.isGone ||= !(filled.has(cluster.number) || cluster.omittedPages || cluster.hasHiddenPages);
  }

  addCluster(name) {
    const number = this.clusters.length;
    const color = name === UNPLACED ? "#bbbbbb" : NEW_COLORS[(number - this.corpus.clusters.length) % NEW_COLORS.length];
    const omittedTotals = this.corpus.totals.map(() => 0);
    this.clusters.push({ number, name, color, keywords: [], queries: [], pattern: "", groups: [], omittedPages: 0, omittedTotals });
    return this.clusters[number];
  }
}
