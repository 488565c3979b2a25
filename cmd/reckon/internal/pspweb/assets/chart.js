// Plan against actual: one row for each finished project, in the order of finishing.
import {$, count, fill, shape, write} from "./dom.js";

const mostRows = 30;
const rowHeight = 42;
const axisHeight = 24;

export function drawChart(projects) {
  const planned = projects.filter(project => project.finished && (project.predicted || project.planned));
  const rows = planned.sort((a, b) => a.finished_at.localeCompare(b.finished_at) || a.id - b.id).slice(-mostRows);
  $("#record").hidden = rows.length === 0;
  if (rows.length === 0) return;
  const inside = rows.filter(row => row.low <= row.actual && row.actual <= row.high).length;
  const which = rows.length < planned.length ? `the last ${mostRows} finished projects` : count(rows.length, "finished project");
  write("#record-summary", `Total minutes of ${which}, oldest first. ${inside} ended within the predicted range.`);

  const ticks = ticksUpTo(Math.max(1, ...rows.flatMap(row => [row.high, row.actual, row.planned])));
  const x = minutes => `${100 * minutes / ticks.at(-1)}%`;
  const bottom = rows.length * rowHeight;
  $("#chart").setAttribute("height", bottom + axisHeight);
  fill($("#chart"), [
    ...ticks.map((minutes, i) => shape("g", {},
      shape("line", {class: "grid", x1: x(minutes), x2: x(minutes), y2: bottom}),
      shape("text", {x: x(minutes), y: bottom + 16, "text-anchor": anchor(i, ticks.length)}, minutes.toLocaleString()))),
    ...rows.map((row, i) => drawRow(row, x, i * rowHeight)),
  ]);
}

function anchor(i, length) {
  if (i === 0) return "start";
  return i === length - 1 ? "end" : "middle";
}

// ticksUpTo counts from 0 past most, in at most five round steps.
function ticksUpTo(most) {
  const power = 10 ** Math.floor(Math.log10(most / 5));
  const step = Math.max(1, [1, 2, 5, 10].map(n => n * power).find(step => 5 * step >= most));
  return Array.from({length: Math.ceil(most / step) + 1}, (_, i) => i * step);
}

function drawRow(row, x, top) {
  const longestName = 28;
  const y = top + 28;
  const letters = [...row.name];
  const name = letters.length > longestName ? "…" + letters.slice(1 - longestName).join("") : row.name;
  const facts = [row.predicted && `predicted ${row.predicted} (${row.range})`, row.planned && `own estimate ${row.planned}`, `actual ${row.actual}`];
  return shape("g", {class: "project"}, ...[
    shape("title", {}, `${row.name}: ${facts.filter(Boolean).join(", ")}`),
    shape("text", {class: "name", y: top + 15}, name + " ", shape("tspan", {}, row.difference)),
    row.predicted && shape("rect", {class: "range", x: x(row.low), width: x(row.high - row.low), y: y - 5, height: 10}),
    row.predicted && shape("line", {class: "predicted", x1: x(row.predicted), x2: x(row.predicted), y1: y - 8, y2: y + 8}),
    row.planned && shape("circle", {class: "own", cx: x(row.planned), cy: y, r: 6}),
    shape("circle", {class: "actual", cx: x(row.actual), cy: y, r: 4}),
  ].filter(Boolean));
}
