// People's text only ever enters the page as text nodes, never as markup.
const $ = selector => document.querySelector(selector);

let person = localStorage.getItem("person") ?? "";
let shown = ""; // the project in detail
let timer = null;
let timerRead = 0;
let editing = null; // the entry being corrected, as it was
let changing = false;
let latest = 0;

function say(text, isError = false) {
  $("#message").textContent = text.replace(/^[a-z]/, first => first.toUpperCase());
  $("#message").classList.toggle("error", isError);
}

// send posts an action, shows the outcome, and reports whether it was done.
async function send(action, form = {}, show = shown) {
  const isChange = action !== "report";
  if (changing) return false; // a double click must not log twice
  changing = isChange;
  const number = ++latest;
  try {
    const response = await fetch("api/" + action, {
      method: "POST",
      headers: {"Content-Type": "application/json", Authorization: "Bearer " + localStorage.getItem("token")},
      body: JSON.stringify({person, show, form, zone: Intl.DateTimeFormat().resolvedOptions().timeZone, offset: -new Date().getTimezoneOffset()}),
    });
    const reply = await response.json();
    if (number !== latest) return false;
    if (reply.error || reply.message) say(reply.error ?? reply.message, !response.ok);
    if (reply.report) render(reply.report);
    return response.ok;
  } catch {
    say("The server did not answer. Check that it is running, and look at the entries before you try again.", true);
    return false;
  } finally {
    if (isChange) changing = false;
  }
}

function button(text, act) {
  return Object.assign(document.createElement("button"), {type: "button", textContent: text, onclick: act});
}

function fill(table, rows) {
  const body = document.createElement("tbody");
  for (const cells of rows) {
    const row = body.insertRow();
    for (const cell of cells) row.insertCell().append(cell);
  }
  $(table).tBodies[0].replaceWith(body);
  $(table).hidden = rows.length === 0;
}

function render(report) {
  $("main").hidden = false;
  if ((report.detail?.name ?? "") !== shown) $("#entry").reset();
  shown = report.detail?.name ?? "";
  renderTimer(report.timer);
  fill("#projects", (report.projects ?? []).map(project => {
    const open = button(project.name, () => send("report", {}, project.name));
    if (project.name === shown) open.setAttribute("aria-current", "true");
    return [open, project.predicted, project.actual, project.finished ? project.difference || "finished" : "open"];
  }));
  $("#detail").hidden = !report.detail;
  if (report.detail) renderDetail(report.detail);
  else if (report.projects) send("report", {}, timer?.project ?? report.projects[0].name);
}

function renderTimer(current) {
  timer = current;
  timerRead = Date.now();
  $("#timer").hidden = !timer;
  if (!timer?.question) $("#timer form").elements.minutes.value = "";
  if (!timer) return;
  $("#timing").textContent = `${timer.paused ? "paused: " : ""}${timer.phase} of ${timer.project}`;
  $("#question").textContent = timer.question ? `Was it left on? It seems ${timer.question}.` : "";
  $("#question").hidden = $("#really").hidden = !timer.question;
  $("#pause").hidden = timer.paused;
  $("#resume").hidden = !timer.paused;
  tick();
}

// timerFields holds what is typed in the timer's box, and says which timer that
// was for, so that the server can refuse if another has taken its place.
function timerFields() {
  return {...Object.fromEntries(new FormData($("#timer form"))), timer: timer?.key ?? ""};
}

function tick() {
  if (!timer) return;
  const seconds = Math.max(0, Math.round(60 * timer.minutes + (timer.paused ? 0 : (Date.now() - timerRead) / 1000)));
  const two = n => String(Math.floor(n) % 60).padStart(2, "0");
  $("#clock").textContent = `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`;
}

function renderDetail(detail) {
  $("#name").textContent = detail.name;
  $("#facts").textContent = [
    detail.finished ? "Finished" : "Open",
    detail.loc && `${detail.loc} lines planned`,
    detail.actual_loc && `${detail.actual_loc} written`,
    detail.planned && `own estimate ${detail.planned} min`,
  ].filter(Boolean).join(" · ");
  const phases = [...detail.phases];
  if (!detail.finished && !phases.some(phase => phase.name === "other")) {
    phases.splice(-1, 0, {name: "other", predicted: "", range: "", actual: "0"});
  }
  fill("#phases", phases.map(phase => [phase.name, phase.predicted, phase.range, phase.actual, phaseControl(detail, phase)]));
  fill("#entries", (detail.entries ?? []).map(entry => [entry.at, entry.phase, entry.minutes, entry.comment, button("Edit", () => edit(entry))]));
  $("#reopen").hidden = !detail.finished;
  $("#done").textContent = detail.finished ? "Correct the size" : "Finish project";
}

function phaseControl(detail, phase) {
  if (detail.finished || phase.name === "total") return phase.difference;
  if (timer?.project === detail.name && timer.phase === phase.name) return timer.paused ? "paused" : "timing";
  const control = button(timer ? "Switch" : "Start", async () => {
    const form = {...timerFields(), project: detail.name, phase: phase.name};
    if (await send(timer ? "switch" : "start", form)) $("#timer form").reset();
  });
  control.dataset.phase = phase.name;
  return control;
}

function setEditing(entry) {
  editing = entry;
  $("#entry").dataset.action = entry ? "correct" : "add";
  $("#save").textContent = entry ? "Save entry" : "Add entry";
  $("#remove").hidden = $("#cancel").hidden = !entry;
}

function edit(entry) {
  const fields = $("#entry").elements;
  setEditing({phase: entry.phase, minutes: entry.minutes, interrupt: entry.interrupt, at: entry.at.replace(" ", "T"), comment: entry.comment});
  for (const name in editing) {
    fields[name].value = editing[name];
    editing[name] = fields[name].value;
  }
  fields.entry.value = entry.id;
  fields.minutes.focus();
}

async function submit(event) {
  event.preventDefault();
  const action = event.submitter?.dataset.action ?? event.target.dataset.action;
  const form = {project: shown, ...Object.fromEntries(new FormData(event.target))};
  if (action === "correct") {
    // What is shown is rounded, so only what was changed is sent.
    for (const name in editing) if (form[name] === editing[name]) delete form[name];
  }
  const usesTimer = event.target === $("#timer form") || action === "finish" && timer?.project === shown;
  if (usesTimer) Object.assign(form, timerFields());
  else if (action === "finish") form.timer = timerFields().timer;
  if (!await send(action, form, form.project) || action === "pause" || action === "resume") return;
  event.target.reset();
  if (usesTimer) $("#timer form").reset();
}

// openLog moves the link's token out of the address bar, and loads the log.
function openLog() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    localStorage.setItem("token", token);
    history.replaceState(null, "", location.pathname);
  }
  if (!person) return;
  $("main").hidden = true;
  say("");
  send("report", {}, "");
}

for (const form of document.querySelectorAll("form[data-action]")) form.onsubmit = submit;
$("#entry").onreset = () => setEditing(null);
$("#who").elements.person.value = person;
$("#who").onsubmit = event => {
  event.preventDefault();
  person = event.target.elements.person.value;
  localStorage.setItem("person", person);
  openLog();
};
// Commands and other tabs change the log too.
const refresh = () => person && !document.hidden && send("report");
document.onvisibilitychange = refresh;
window.onhashchange = openLog;
setInterval(refresh, 30_000);
setInterval(tick, 1000);
openLog();
