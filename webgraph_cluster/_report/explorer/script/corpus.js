// The pages, as data.py describes them. A page is known by its row.

import { formatted } from "./numbers.js";

export const UNPLACED = "(unplaced)";
// These rows are no topics, and follow the topics in this order. An audit makes the first two.
export const NO_TOPICS = ["(home page)", "(utility pages)", UNPLACED];
// The period of a page that has no date.
export const UNDATED = -1;

export function isTopic({ name }) {
  return !NO_TOPICS.includes(name);
}

function unpacked({ type, bytes }) {
  const text = atob(bytes);
  const raw = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) raw[i] = text.charCodeAt(i);
  return new globalThis[`${type}Array`](raw.buffer);
}

/** Turn all packed arrays within a value into typed arrays. */
function revived(value) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return typeof value[0] === "object" ? value.map(revived) : value; // null is an object too
  if ("bytes" in value) return unpacked(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, revived(item)]));
}

export function decoded(text) {
  if (!text.includes("%")) return text;
  return text.replace(/(%[0-9a-f]{2})+/gi, (run) => {
    try {
      return decodeURIComponent(run);
    } catch {
      return run; // not UTF-8
    }
  });
}

/** One row of a sparse matrix. */
export function entries({ starts, targets }, row) {
  return targets.subarray(starts[row], starts[row + 1]);
}

export class Corpus {
  constructor(json) {
    Object.assign(this, revived(JSON.parse(json)));
    this.size = this.urls.length;
    this.rows = Array.from(this.urls.keys());
    this.totals = this.columns.filter((column) => column.isTotal);
    const origin = this.urls[0]?.match(/^https?:\/\/[^/]+(?=\/)/)?.[0];
    this.origin = this.urls.every((url) => url.startsWith(`${origin}/`)) ? origin : "";
  }

  /** A page's URL less what all the pages share, so that what differs is in sight. */
  address(row) {
    return decoded(this.urls[row].slice(this.origin.length).replace(/^https?:\/\//, ""));
  }

  title(row) {
    return this.titles?.[row] ?? "";
  }

  periodsOf(row) {
    const periods = entries(this.periods, row);
    return periods.length ? periods : [UNDATED];
  }

  /** A column's number or text for a page. */
  value(column, row) {
    return column.numbers ? column.numbers[row] : (column.texts[column.codes[row]] ?? "");
  }

  /** The same as text. A user's whole number may be a year or an id, and so has no commas. */
  shown(column, row) {
    const value = this.value(column, row);
    return !column.numbers || (Number.isInteger(value) && !column.isTotal && !column.isOfLinks) ? String(value) : formatted(value);
  }

  /** Each page's "In-links", "Out-links", "Authority overall" or "Hub overall". */
  ofLinks(name) {
    return this.columns.find((column) => column.isOfLinks && column.name === name)?.numbers;
  }

  total(column, rows) {
    return rows.reduce((sum, row) => sum + (column.numbers[row] || 0), 0);
  }

  linksFrom(row) {
    return Array.from(entries(this.links, row));
  }

  linksTo(row) {
    const { starts, targets } = this.links;
    const sources = [];
    for (let at = targets.indexOf(row), source = 0; at >= 0; at = targets.indexOf(row, at + 1)) {
      while (starts[source + 1] <= at) source++;
      sources.push(source);
    }
    return sources;
  }
}

/** The rows with the highest scores above 0. */
export function topRows(rows, scores, count) {
  return rows.filter((row) => scores[row] > 0).sort((a, b) => scores[b] - scores[a]).slice(0, count);
}
