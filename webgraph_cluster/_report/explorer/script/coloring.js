// Colours for the map: by cluster, or by any column.

const CATEGORY_COLORS = [
  "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
  "#7a5cd6", "#b8a63c", "#b03a6e", "#44aa99", "#8c6d31", "#ee8866",
];
// Viridis, from light to dark.
const SCALE_COLORS = ["#dde318", "#7ad151", "#2fb47c", "#21918c", "#2f6c8e", "#414487", "#5b1a7a"];
const NO_VALUE = "#bbbbbb";
const SKEW = 20;

function byCategory(corpus, column) {
  const rowsOf = new Map();
  for (const row of corpus.rows) {
    const text = corpus.shown(column, row);
    if (!rowsOf.has(text)) rowsOf.set(text, []);
    rowsOf.get(text).push(row);
  }
  const common = [...rowsOf].filter(([text]) => text).sort((a, b) => b[1].length - a[1].length);
  const classes = common.slice(0, CATEGORY_COLORS.length)
    .map(([name, rows], place) => ({ name, rows, color: CATEGORY_COLORS[place] }));
  const rest = common.slice(classes.length).flatMap(([, rows]) => rows);
  return [{ name: "other", rows: rest, color: "#888888" }, ...classes];
}

/** Classes of about equal counts or, where a few pages have far more than most, of equal ratios. */
function byAmount(corpus, column, isDark) {
  const { numbers } = column;
  const sorted = corpus.rows.filter((row) => !Number.isNaN(numbers[row])).sort((a, b) => numbers[a] - numbers[b]);
  const [least, middle, most] = [0, sorted.length >> 1, sorted.length - 1].map((at) => numbers[sorted[at]]);
  const isSkewed = least >= 0 && most > SKEW * Math.max(middle, 1);
  const parts = [];
  for (let start = 0; start < sorted.length;) {
    const [left, low] = [SCALE_COLORS.length - parts.length, numbers[sorted[start]] + 1];
    let stop = start + (isSkewed && left > 1 ? 1 : Math.ceil((sorted.length - start) / left));
    const high = Math.max(numbers[sorted[stop - 1]], isSkewed ? low * ((most + 1) / low) ** (1 / left) - 1 : -Infinity);
    while (stop < sorted.length && numbers[sorted[stop]] <= high) stop++;
    parts.push(sorted.slice(start, stop));
    start = stop;
  }
  const scale = isDark ? SCALE_COLORS.toReversed() : SCALE_COLORS;
  return parts.map((rows, place) => {
    const [low, high] = [rows[0], rows.at(-1)].map((row) => corpus.shown(column, row));
    const color = scale[Math.round((place * (scale.length - 1)) / Math.max(parts.length - 1, 1))];
    return { name: low === high ? low : `${low} to ${high}`, rows, color };
  });
}

/** Return classes of pages, each with a name, a colour and rows, in the order to draw them. */
export function colorClasses({ corpus, partition, colorBy }, isDark) {
  const column = corpus.columns[colorBy];
  if (!column) {
    const clusters = partition.inUse.map(({ color, rows }) => ({ color, rows: rows.filter((row) => !corpus.isApart[row]) }));
    return [{ color: NO_VALUE, rows: corpus.rows.filter((row) => corpus.isApart[row]) }, ...clusters];
  }
  const empty = corpus.rows.filter((row) => ["", NaN].includes(corpus.value(column, row)));
  const classes = column.numbers ? byAmount(corpus, column, isDark) : byCategory(corpus, column);
  return [{ name: "none", rows: empty, color: NO_VALUE }, ...classes].filter(({ rows }) => rows.length);
}

/** A colour's red, green and blue, made lighter if it would be lost on a dark page. */
export function channels(color, isDark) {
  const values = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  const lift = isDark ? Math.max(0, 110 - (0.3 * values[0] + 0.6 * values[1] + 0.1 * values[2])) : 0;
  return values.map((value) => Math.min(255, Math.round(value + lift)));
}
