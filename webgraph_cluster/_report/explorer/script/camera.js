// Which part of the map is in sight.

const MARGIN = 24;
export const LEAST_ZOOM = 0.7;
// Zooming ends where each page has this many square pixels, or at this zoom.
const [MOST_ROOM, MOST_ZOOM_OF_FEW] = [100000, 4];

function boundsOf(points, rows) {
  let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const row of rows) {
    [left, right] = [Math.min(left, points[2 * row]), Math.max(right, points[2 * row])];
    [bottom, top] = [Math.min(bottom, points[2 * row + 1]), Math.max(top, points[2 * row + 1])];
  }
  return { x: (left + right) / 2, y: (bottom + top) / 2, width: right - left, height: top - bottom };
}

/** Leave out the twentieth that lie furthest from the middle. */
function withoutStrays(points, rows) {
  const [x, y] = [0, 1].map((axis) => rows.reduce((sum, row) => sum + points[2 * row + axis], 0) / rows.length);
  const distances = rows.map((row) => Math.hypot(points[2 * row] - x, points[2 * row + 1] - y));
  const limit = Float64Array.from(distances).sort()[Math.floor(0.95 * rows.length)];
  return rows.filter((_, place) => distances[place] <= limit);
}

export class Camera {
  constructor({ points, rows }) {
    Object.assign(this, { points, rows, whole: boundsOf(points, rows), width: 0, height: 0 });
    this.reset();
  }

  reset() {
    this.zoom = 1;
    this.center();
  }

  center() {
    Object.assign(this, { x: this.whole.x, y: this.whole.y });
  }

  resize(width, height) {
    Object.assign(this, { width, height });
    this.wholeScale = this.scaleToFit(this.whole);
  }

  scaleToFit({ width, height }) {
    return Math.min((this.width - 2 * MARGIN) / (width || 0.1), (this.height - 2 * MARGIN) / (height || 0.1));
  }

  /** Pixels for each unit of the map. */
  get scale() {
    return this.wholeScale * this.zoom;
  }

  /** About how many square pixels each page has to itself. */
  get roomPerPage() {
    return (0.4 * this.whole.width * this.whole.height * this.scale ** 2) / (this.points.length / 2);
  }

  screenX(row) {
    return this.width / 2 + (this.points[2 * row] - this.x) * this.scale;
  }

  screenY(row) {
    return this.height / 2 - (this.points[2 * row + 1] - this.y) * this.scale;
  }

  isInSight(row) {
    const [x, y] = [this.screenX(row), this.screenY(row)];
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }

  pan(right, down) {
    const within = (value) => Math.min(Math.max(value, -1), 1);
    this.x = within(this.x - right / this.scale);
    this.y = within(this.y + down / this.scale);
  }

  /** Zoom, and keep in place what is at a pixel. */
  zoomBy(factor, x = this.width / 2, y = this.height / 2) {
    const most = Math.max(this.zoom * Math.sqrt(MOST_ROOM / this.roomPerPage), MOST_ZOOM_OF_FEW);
    const zoom = Math.min(Math.max(this.zoom * factor, LEAST_ZOOM), most);
    const shift = 1 - zoom / this.zoom;
    this.zoom = zoom;
    this.pan(shift * (x - this.width / 2), shift * (y - this.height / 2));
    // Nobody means to zoom in on nothing.
    if (!this.rows.some((row) => this.isInSight(row))) this.show([this.pageAt(x, y, Infinity)]);
  }

  /** Bring pages into sight, with some of their surroundings. */
  show(rows) {
    const bounds = boundsOf(this.points, withoutStrays(this.points, rows));
    const zoom = Math.min(Math.max((0.7 * this.scaleToFit(bounds)) / this.wholeScale, 1), 30);
    Object.assign(this, { x: bounds.x, y: bounds.y, zoom: rows.length > 1 ? zoom : this.zoom });
  }

  /** The page at a pixel, or -1. */
  pageAt(x, y, reach) {
    let [found, least] = [-1, reach ** 2];
    for (let row = 0; row < this.points.length / 2; row++) {
      const square = (this.screenX(row) - x) ** 2 + (this.screenY(row) - y) ** 2;
      if (square < least) [found, least] = [row, square];
    }
    return found;
  }
}
