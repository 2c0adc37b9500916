// The names on the map, which grow finer as it is zoomed.
import { fill, userText } from "./dom.js";

// A topic gives way to its parts once each of them has this many square pixels.
const ROOM_FOR_PARTS = { group: 500, cluster: 9000, subtopic: 9000 };
const ZOOM_FOR_SUBTOPICS = 1.5;
const FONT_SIZES = { group: 15, cluster: 13, subtopic: 12 };
const [NAME_WIDTH, GAP, MOST_NAMES, ANCHOR_SAMPLE, FEW_PAGES] = [130, 12, 150, 80, 8];

/** The page in the thick of a topic, even if the topic lies in several pieces. */
function anchorOf(topic, points) {
  const step = Math.ceil(topic.rows.length / ANCHOR_SAMPLE);
  const sample = topic.rows.filter((_, place) => place % step === 0);
  const distance = (a, b) => Math.hypot(points[2 * a] - points[2 * b], points[2 * a + 1] - points[2 * b + 1]);
  const sums = sample.map((row) => sample.reduce((sum, other) => sum + distance(row, other), 0));
  return sample[sums.indexOf(Math.min(...sums))];
}

function topicsAtZoom(topics, camera) {
  return topics.flatMap((topic) => {
    const room = (topic.rows.length * camera.roomPerPage) / topic.children.length;
    const mayOpen = topic.children.length && (topic.kind === "group" || camera.zoom >= ZOOM_FOR_SUBTOPICS);
    return mayOpen && room > ROOM_FOR_PARTS[topic.kind] ? topicsAtZoom(topic.children, camera) : [topic];
  });
}

/** Write names from the largest topic down, and leave out those that have no room yet. */
export function drawNames(layer, camera, store, measure) {
  const boxes = [];
  for (const topic of topicsAtZoom(store.topics, camera).sort((a, b) => b.rows.length - a.rows.length)) {
    if (boxes.length === MOST_NAMES) break;
    topic.anchor ??= anchorOf(topic, camera.points);
    if (!camera.isInSight(topic.anchor)) continue;
    const size = FONT_SIZES[topic.kind];
    topic.width ??= measure(topic.name) * size;
    topic.longestWord ??= Math.max(...topic.name.split(" ").map(measure)) * size + 2;
    const lineWidth = Math.min(Math.max(NAME_WIDTH, topic.longestWord), 2 * NAME_WIDTH);
    const width = Math.min(topic.width, lineWidth) + GAP;
    const height = Math.min(Math.ceil((1.1 * topic.width) / (lineWidth + GAP)), 3) * 1.15 * size + 2;
    const x = Math.min(Math.max(camera.screenX(topic.anchor), width / 2), camera.width - width / 2);
    const isFree = (y) => boxes.every((box) => Math.abs(box.x - x) > (box.width + width) / 2 || Math.abs(box.y - y) > (box.height + height) / 2);
    // A name would hide a topic of a few pages.
    const shifts = topic.rows.length <= FEW_PAGES ? [-height / 2 - 8, height / 2 + 8] : [0, -size, size];
    const y = shifts.map((shift) => camera.screenY(topic.anchor) + shift).find(isFree);
    if (y !== undefined) boxes.push({ topic, x, y, width, height, size, lineWidth });
  }
  fill(layer, boxes.map(({ topic, x, y, size, lineWidth }) => userText(topic.name, {
    class: topic.rows.some((row) => store.isMatch[row]) ? null : "wgc-faded",
    // In percent, since printing stretches the canvas without drawing it again.
    style: { left: `${(100 * x) / camera.width}%`, top: `${(100 * y) / camera.height}%`, fontSize: `${size}px`, maxWidth: `${lineWidth}px` },
  })));
}
