// The order of a table's rows.

// The collator is too slow for more.
const MOST_COLLATED = 20000;
const COLLATOR = new Intl.Collator(undefined, { numeric: true });

/** Sort by a key, upwards for a sign of 1 and downwards for -1. Empty cells are always last. */
export function sortedBy(items, key, sign) {
  const keyed = items.map((item) => ({ item, key: key(item) }));
  const isEmpty = ({ key: value }) => value === "" || Number.isNaN(value);
  const plain = (a, b) => (a < b ? -1 : Number(a > b));
  const compare = typeof keyed[0]?.key === "string" && items.length <= MOST_COLLATED ? COLLATOR.compare : plain;
  const filled = keyed.filter((entry) => !isEmpty(entry)).sort((a, b) => sign * compare(a.key, b.key));
  return [...filled, ...keyed.filter(isEmpty)].map(({ item }) => item);
}
