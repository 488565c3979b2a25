// The list of projects, and the one in detail. A button in a table says what it does in its data attributes.
import {$, element, fill, sentence, write} from "./dom.js";

const button = (text, attributes) => element("button", {type: "button", ...attributes}, text);

const row = (cells, attributes = {}) => element("tr", attributes, ...cells.map(cell => element("td", {}, ...[cell].flat())));

function fillTable(selector, rows) {
  fill($(selector).tBodies[0], rows);
  $(selector).hidden = rows.length === 0;
}

export function drawProjects({projects, detail, others}) {
  fillTable("#projects", projects.map(project => row([
    button(project.name, {id: `project-${project.id}`, "data-do": "choose", "data-id": project.id, "aria-current": project.id === detail?.id}),
    project.predicted,
    project.actual,
    project.finished ? project.difference || "finished" : "open",
  ])));
  const rest = others.length > 0 ? ` The log has: ${others.join(", ")}.` : "";
  write("#no-projects", projects.length === 0 && "None yet under this name." + rest);

  const choice = $("#entry").elements.project_id;
  const chosen = choice.value;
  fill(choice, projects.map(project => element("option", {value: project.id}, project.name)));
  if (choice.value !== chosen) choice.value = chosen;
}

// drawDetail also shows the entries that were removed in this tab, so that they can be brought back.
export function drawDetail(detail, timer, removed) {
  $("#detail").hidden = !detail;
  if (!detail) return;
  write("#name", detail.name);
  write("#facts", [
    detail.finished ? "Finished" : "Open",
    detail.loc && `${detail.loc} lines planned`,
    detail.actual_loc && `${detail.actual_loc} written`,
    detail.planned && `own estimate ${detail.planned} min`,
  ].filter(Boolean).join(" · "));
  drawPhases(detail, timer);
  fill($("#notes"), detail.notes.map(note => element("li", {}, sentence(note) + ".")));
  drawEntries(detail, removed);
  $("#reopen").hidden = !detail.finished;
  write("#done", detail.finished ? `Correct the size of ${detail.name}` : `Finish ${detail.name}`);
  // A field shows its default until someone types in it.
  $("#finish").elements.loc.defaultValue = detail.actual_loc;
  $("#rename").elements.name.defaultValue = detail.name;
}

function drawPhases(detail, timer) {
  const phases = [...detail.phases];
  if (!detail.finished && !phases.some(phase => phase.name === "other")) {
    phases.splice(-1, 0, {name: "other", predicted: "", range: "", actual: "0"});
  }
  write("#last-heading", detail.finished ? "Difference" : "Timer");
  fillTable("#phases", phases.map(phase => row([phase.name, phase.predicted, phase.range, phase.actual, phaseControl(detail, phase, timer)])));
}

function phaseControl(detail, phase, timer) {
  if (detail.finished || phase.name === "total") return phase.difference;
  const control = (text, attributes) => button(text, {id: `phase-${phase.name}`, "aria-label": `${text} ${phase.name}`, ...attributes});
  if (timer?.project_id === detail.id && timer.phase === phase.name) {
    return control(timer.paused ? "Paused" : "Timing", {"aria-disabled": true, class: "timed"});
  }
  return control(timer ? "Switch" : "Start", {"data-do": "time", "data-phase": phase.name});
}

function drawEntries(detail, removed) {
  const present = new Set(detail.entries.map(entry => entry.id));
  const gone = removed.filter(entry => entry.project === detail.id && !present.has(entry.id));
  const entries = [...detail.entries, ...gone].sort((a, b) => a.at.localeCompare(b.at) || a.id - b.id);
  fillTable("#entries", entries.map(entry => {
    const control = (text, action, id) => button(text, {id, "data-do": action, "data-id": entry.id, "aria-label": `${text}, entry ${entry.id}`});
    const toggle = `toggle-${entry.id}`;
    const controls = present.has(entry.id)
      ? [control("Edit", "edit", `edit-${entry.id}`), control("Remove", "remove", toggle)]
      : [control("Undo", "restore", toggle)];
    const interrupted = entry.interrupt === "0" ? [] : entry.interrupt;
    const cells = [String(entry.id), entry.at, entry.phase, entry.minutes, interrupted, entry.comment || [], controls];
    return row(cells, present.has(entry.id) ? {} : {class: "removed"});
  }));
}
