// The names on the map, which grow finer as it is zoomed: groups, clusters, subtopics, titles.
import { fill, userText } from "./dom.js";

// A topic shows its parts once each of them has this many square pixels, and from this zoom.
const ROOM_FOR_PARTS = { group: 500, cluster: 9000, subtopic: 9000 };
const ZOOM_FOR_PARTS = { group: 0.9, cluster: 1.5, subtopic: 1.5 };
const [ROOM_FOR_TITLES, ZOOM_FOR_TITLES] = [2500, 2.5];
const LEAST_SHARE_IN_SIGHT = 0.2;
const FONT_SIZES = { group: 15, cluster: 13, subtopic: 12, page: 11 };
const [NAME_WIDTH, GAP, MOST_NAMES, ANCHOR_SAMPLE, FEW_PAGES] = [130, 8, 150, 60, 8];

/** Some pages, from the thick of them outwards, even if they lie in several pieces. */
function anchorsOf(rows, points) {
  const step = Math.ceil(rows.length / ANCHOR_SAMPLE);
  const sample = rows.filter((_, place) => place % step === 0);
  const distance = (a, b) => Math.sqrt(Math.hypot(points[2 * a] - points[2 * b], points[2 * a + 1] - points[2 * b + 1]));
  const sums = sample.map((row) => [row, sample.reduce((sum, other) => sum + distance(row, other), 0)]);
  return sums.sort((a, b) => a[1] - b[1]).map(([row]) => row);
}

/** A group gives way to its parts. A cluster keeps its name beside those of its parts. */
function topicsAtZoom(topics, camera) {
  return topics.flatMap((topic) => {
    const room = (topic.rows.length * camera.roomPerPage) / topic.children.length;
    const isOpen = topic.children.length && camera.zoom >= ZOOM_FOR_PARTS[topic.kind] && room > ROOM_FOR_PARTS[topic.kind];
    return isOpen ? [...(topic.kind === "group" ? [] : [topic]), ...topicsAtZoom(topic.children, camera)] : [topic];
  });
}

/** The pages in sight that a topic's name may stand on. A few strays among `count` others get none. */
function anchorsInSight(topic, camera, corpus, count) {
  topic.mapped ??= topic.rows.filter((row) => !corpus.isApart[row]);
  topic.anchors ??= anchorsOf(topic.mapped, camera.points);
  const inSight = (rows) => rows.filter((row) => camera.isInSight(row));
  if (camera.isInSight(topic.anchors[0])) return inSight(topic.anchors.slice(0, Math.ceil(topic.anchors.length / 2)));
  const rows = inSight(topic.mapped);
  return rows.length >= Math.max(LEAST_SHARE_IN_SIGHT * Math.min(topic.mapped.length, count), 3) ? anchorsOf(rows, camera.points) : [];
}

/** What to name, the most wanted first, each with its anchors. */
function* wantedNames(camera, { corpus, topics }) {
  const rows = corpus.rows.filter((row) => camera.isInSight(row));
  const bySize = topicsAtZoom(topics, camera).sort((a, b) => b.rows.length - a.rows.length);
  const anchored = (topic) => [topic, anchorsInSight(topic, camera, corpus, rows.length)];
  yield* bySize.filter(({ kind }) => kind !== "subtopic").map(anchored);
  const apart = rows.filter((row) => corpus.isApart[row]);
  yield [{ kind: "subtopic", name: "(no evidence)", rows: apart }, anchorsOf(apart, camera.points)];
  if (camera.zoom >= ZOOM_FOR_TITLES && camera.roomPerPage >= ROOM_FOR_TITLES) {
    for (const row of rows) yield [{ kind: "page", name: corpus.title(row) || corpus.address(row), rows: [row] }, [row]];
  }
  for (const topic of bySize) if (topic.kind === "subtopic") yield anchored(topic);
}

/** Return a place for a name that is clear of the `boxes`, if there is one. */
function placed(topic, anchors, camera, boxes, measure) {
  const size = FONT_SIZES[topic.kind];
  topic.width ??= measure(topic.name) * size;
  topic.longestWord ??= Math.max(...topic.name.split(" ").map(measure)) * size + 2;
  const lineWidth = Math.min(Math.max(NAME_WIDTH, topic.longestWord), 2 * NAME_WIDTH);
  const width = Math.min(topic.width, lineWidth) + GAP;
  const height = Math.min(Math.ceil((1.1 * topic.width) / (lineWidth + GAP)), 3) * 1.15 * size + 2;
  const inFrame = (at, length, room) => Math.min(Math.max(at, length / 2), room - length / 2);
  // A name would hide a topic of a few pages.
  const shifts = topic.rows.length <= FEW_PAGES || camera.roomPerPage >= 4 * ROOM_FOR_TITLES ? [-height / 2 - 8, height / 2 + 8] : [0, -size, size];
  for (const row of anchors) {
    for (const shift of shifts) {
      const [x, y] = [inFrame(camera.screenX(row), width, camera.width), inFrame(camera.screenY(row) + shift, height, camera.height)];
      const isFree = boxes.every((box) => Math.abs(box.x - x) > (box.width + width) / 2 || Math.abs(box.y - y) > (box.height + height) / 2);
      if (isFree) return [{ topic, x, y, width, height, size, lineWidth }];
    }
  }
  return [];
}

/** Write the names, and leave out those that have no room yet. */
export function drawNames(layer, camera, store, measure) {
  const boxes = [];
  for (const [topic, anchors] of wantedNames(camera, store)) {
    if (boxes.length === MOST_NAMES) break;
    if (anchors.length) boxes.push(...placed(topic, anchors, camera, boxes, measure));
  }
  fill(layer, boxes.map(({ topic, x, y, size, lineWidth }) => userText(topic.name, {
    class: `wgc-of-${topic.kind}${topic.rows.some((row) => store.isMatch[row]) ? "" : " wgc-faded"}`,
    // In percent, since printing stretches the canvas without drawing it again.
    style: { left: `${(100 * x) / camera.width}%`, top: `${(100 * y) / camera.height}%`, fontSize: `${size}px`, maxWidth: `${lineWidth}px` },
  })));
}
