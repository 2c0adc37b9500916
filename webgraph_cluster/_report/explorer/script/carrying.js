// Carrying edits over to a report that was rebuilt, where rows, clusters and names may all differ.
import { UNPLACED } from "./corpus.js";
import { counted, formatted } from "./numbers.js";
import { Partition } from "./partition.js";

/** Two 32-bit FNV-style hashes. URLs themselves would soon fill the browser's storage. */
function urlHash(url) {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let i = 0; i < url.length; i++) {
    low = Math.imul(low ^ url.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ url.charCodeAt(i), 0x5bd1e995);
    high ^= high >>> 15;
  }
  return ((high >>> 12) * 2 ** 32 + (low >>> 0)).toString(36);
}

/** All that a later report needs to know of this one, to understand its edits. */
export function outlineOf(corpus) {
  return {
    pages: corpus.urls.map(urlHash).join(),
    clusterOf: corpus.clusterOf.join(),
    clusters: corpus.clusters.map(({ name, hasHiddenPages, omittedPages }) => ({ name, hasHiddenPages, omittedPages })),
  };
}

function partitionOf(outline) {
  const clusterOf = outline.clusterOf.split(",").map(Number);
  const clusters = outline.clusters.map((cluster) => ({ ...cluster, keywords: [], omittedTotals: [] }));
  return new Partition({ clusters, clusterOf, size: clusterOf.length, rows: [...clusterOf.keys()], totals: [] }, []);
}

function inWords({ kind, cluster, clusters, rows, name }) {
  if (kind === "move") return `Moving ${counted(rows.length, "page")} to “${name}”`;
  return kind === "rename" ? `Renaming “${cluster}” to “${name}”` : `Merging “${clusters.join("”, “")}” as “${name}”`;
}

/** Makes each edit in the earlier report's clusters, and its counterpart in this report's. */
class Replay {
  constructor(outline, corpus) {
    const rowOf = new Map(corpus.urls.map((url, row) => [urlHash(url), row]));
    this.rowNow = outline.pages.split(",").map((hash) => rowOf.get(hash));
    this.shared = this.rowNow.filter((row) => row !== undefined);
    [this.before, this.now] = [partitionOf(outline), new Partition(corpus, [])];
    [this.edits, this.losses] = [[], []];
  }

  /** An earlier cluster's pages that remain, and the name of the cluster that is the same topic now, if any is. */
  follow(name) {
    const cluster = this.before.named(name);
    const rows = this.rowNow.filter((row, old) => row !== undefined && this.before.of(old) === cluster);
    const counts = new Map();
    for (const row of rows) counts.set(this.now.of(row), (counts.get(this.now.of(row)) ?? 0) + 1);
    // Of the pages that both reports have, each of the two clusters must hold most of the other's.
    const [heir, count] = [...counts].find(([, held]) => 2 * held > rows.length) ?? [];
    const isSame = heir && heir.name !== UNPLACED && 2 * count > this.shared.filter((row) => this.now.of(row) === heir).length;
    return { rows, heir: isSame ? heir.name : undefined };
  }

  make(edit) {
    if (!this.now.isChangedBy(edit)) return;
    this.now[edit.kind](edit);
    this.edits.push(edit);
  }

  /** This and `regroup` return what could not be kept, if anything. */
  move({ rows, name }) {
    const remaining = rows.map((row) => this.rowNow[row]).filter((row) => row !== undefined);
    if (!remaining.length) return "none of those pages is in this report";
    const heir = name === UNPLACED ? name : this.follow(name).heir;
    this.make({ kind: "move", rows: remaining, name: heir ?? this.now.known(name) ?? name });
    const gone = rows.length - remaining.length;
    return gone ? `${formatted(gone)} of them ${gone === 1 ? "is" : "are"} not in this report, and the rest were moved` : "";
  }

  /** Rename or merge. The pages of a cluster that is no longer one are moved to the name instead. */
  regroup({ cluster, clusters = [cluster], name }) {
    const parts = clusters.map((each) => this.follow(each));
    const heirs = parts.map(({ heir }) => heir).filter(Boolean);
    const strays = parts.flatMap(({ rows, heir }) => (heir ? [] : rows));
    if (!heirs.length && !strays.length) return "none of its pages is in this report";
    const holder = this.now.known(name);
    const isOwn = heirs.length ? heirs.includes(holder) : strays.every((row) => this.now.of(row).name === holder);
    if (holder && !isOwn) return "another cluster now has that name";
    if (heirs.length) this.make(heirs.length > 1 ? { kind: "merge", clusters: heirs, name } : { kind: "rename", cluster: heirs[0], name });
    this.make({ kind: "move", rows: strays, name: this.now.known(name) ?? name });
    const gone = clusters.filter((_, place) => !parts[place].rows.length);
    return gone.length ? `no page of “${gone.join("”, “")}” is in this report, and the rest was done` : "";
  }
}

/** Return the edits that do to `corpus` what `edits` did to the outlined report, and a line for each loss. */
export function carriedOver({ outline, edits }, corpus) {
  if (!edits.length) return { edits, losses: [] };
  const replay = new Replay(outline, corpus);
  for (const edit of edits) {
    const loss = edit.kind === "move" ? replay.move(edit) : replay.regroup(edit);
    if (loss) replay.losses.push(`${inWords(edit)}: ${loss}.`);
    replay.before[edit.kind](edit);
  }
  // A report that was built from the downloaded table has the edits already.
  const isChanged = corpus.rows.some((row) => replay.now.of(row).name !== corpus.clusters[corpus.clusterOf[row]].name);
  return { edits: isChanged ? replay.edits : [], losses: replay.losses };
}
