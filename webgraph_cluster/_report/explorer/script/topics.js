// The tree of topics: groups of clusters, the clusters, and their subtopics.
import { isTopic } from "./corpus.js";
import { sortedBy } from "./sorting.js";
import { totalOf } from "./traffic.js";

function subtopicsOf(parent, corpus, partition, depth) {
  const level = corpus.levels[depth];
  if (!level) return [];
  const byPlace = new Map();
  for (const row of parent.rows) {
    if (partition.isMoved[row]) continue;
    if (!byPlace.has(level.of[row])) byPlace.set(level.of[row], []);
    byPlace.get(level.of[row]).push(row);
  }
  if (byPlace.size < 2) return subtopicsOf(parent, corpus, partition, depth + 1);
  const topics = [...byPlace].filter(([place]) => level.names[place]).map(([place, rows]) => (
    { key: `${parent.key}.${depth}:${place}`, kind: "subtopic", name: level.names[place], color: parent.color, rows, parent }
  ));
  for (const topic of topics) topic.children = subtopicsOf(topic, corpus, partition, depth + 1);
  return topics.sort((a, b) => b.rows.length - a.rows.length);
}

/** Give topics their `traffic`, and put the busiest first at each level. */
function byTraffic(corpus, topics) {
  for (const topic of topics) {
    topic.traffic = totalOf(corpus, topic.rows, wholeClusters([topic]));
    topic.children = byTraffic(corpus, topic.children);
  }
  return sortedBy(topics, (topic) => (isTopic(topic) ? topic.traffic : NaN), -1);
}

/** Return the top topics. Each has a key, a kind, a name, its rows and its children. */
export function topicTree(corpus, partition) {
  const root = { key: "", children: [] };
  for (const cluster of partition.inUse) {
    let parent = root;
    for (const name of isTopic(cluster) ? cluster.groups : []) {
      let group = parent.children.find((child) => child.kind === "group" && child.name === name);
      if (!group) {
        group = { key: `${parent.key}>${name}`, kind: "group", name, rows: [], children: [], parent };
        parent.children.push(group);
      }
      group.rows = group.rows.concat(cluster.rows);
      parent = group;
    }
    const { name, color, rows } = cluster;
    const topic = { key: String(cluster.number), kind: "cluster", name, color, rows, cluster, parent };
    topic.children = isTopic(cluster) ? subtopicsOf(topic, corpus, partition, 0) : [];
    parent.children.push(topic);
  }
  return corpus.totals.length ? byTraffic(corpus, root.children) : root.children;
}

export function allTopics(topics) {
  return topics.flatMap((topic) => [topic, ...allTopics(topic.children)]);
}

/** The clusters that some topics consist of, or none if one is only part of a cluster. */
export function wholeClusters(topics) {
  if (topics.some((topic) => topic.kind === "subtopic")) return [];
  return [...new Set(allTopics(topics).map((topic) => topic.cluster).filter(Boolean))];
}
