// What the page shows, and what each click asks of the server.
import {drawChart} from "./chart.js";
import {$, count, keepingFocus, labelsOf, sentence, valuesOf, write} from "./dom.js";
import {connect, outbox, send, sync} from "./server.js";
import {drawDetail, drawProjects} from "./tables.js";
import {after, drawTimer, tick} from "./timer.js";

// Each tab keeps its own person, project and removed entries. A new one starts with the person last opened.
const tab = JSON.parse(sessionStorage.getItem("tab")) ?? {person: localStorage.getItem("person") ?? "", show: 0, removed: []};
const saveTab = () => sessionStorage.setItem("tab", JSON.stringify(tab));

let report = null; // the server's last word on this person's log
let editing = null; // the entry being corrected, with its fields as they were
let trouble = "";
let revealing = false; // whether to bring the chosen project into view when it arrives

const ownChanges = () => outbox.filter(change => change.person === tab.person);
const timer = () => ownChanges().reduce(after, report?.timer ?? null);

function say(text, isError = false) {
  write("#message", sentence(text));
  $("#message").classList.toggle("error", isError);
}

function draw() {
  // While another name is being typed, no log is open to take an entry meant for it.
  const isOpen = report !== null && $("#who").elements.person.value.trim() === tab.person;
  document.title = isOpen ? `${tab.person} · time log · reckon` : "Time log · reckon";
  write("#owner", isOpen ? `Log of ${tab.person}` : "No log is open. Enter your name, and press “Open log”.");
  const waiting = outbox.map(change => change.title).join("; ");
  write("#trouble", trouble && sentence(trouble) + (waiting && ` Waiting, to be saved as of your click: ${waiting}. Keep this tab open.`));
  keepingFocus(() => {
    $("main").hidden = !isOpen;
    if (!report) return;
    drawTimer(timer());
    drawProjects(report);
    // Until a chosen project arrives, the one before it must not take what is meant for it.
    drawDetail(report.detail?.id === tab.show ? report.detail : null, timer(), tab.removed);
    drawChart(report.projects);
  });
}

// ask queues a change. source is the form whose fields it holds, if any.
function ask(action, title, form, {source, ...more} = {}) {
  const change = {action, title, form, person: tab.person, ...more};
  if (source) Object.assign(change, {source: source.id, typed: JSON.stringify(valuesOf(source))});
  change.labels = {...labelsOf($("#timer-fields")), ...(source && labelsOf(source))};
  const key = ({action, person, form}) => JSON.stringify([action, person, form]);
  const isRepeat = !("timer" in form) && outbox.length > 0 && key(outbox.at(-1)) === key(change);
  if (isRepeat) return trouble && say(`That is already waiting: ${title}.`);
  if (outbox.length === 0) say("");
  for (const field of document.querySelectorAll("[aria-invalid]")) field.ariaInvalid = null;
  send(change);
  draw();
}

// askTimer queues a change that depends on the timer, and names the timer that
// was shown, so that the server can refuse if another has taken its place.
function askTimer(action, title, form = {}, more = {}) {
  const fields = $("#timer-fields").elements;
  const current = timer();
  const ends = current && (action === "switch" || !after(current, {action, form}));
  const taken = {};
  if (current?.question && (ends || action === "pause")) taken.minutes = fields.minutes.value;
  if (ends) taken.comment = fields.comment.value;
  for (const name in taken) fields[name].value = "";
  // The timer that an earlier change will leave has no key until that is answered.
  const key = ownChanges().some(change => "timer" in change.form) ? "unknown" : report.timer?.key ?? "";
  ask(action, title, {...form, ...taken, timer: key}, {...more, taken});
}

function answered(reply, asked, change) {
  if (change && !reply.error) {
    passOnTimer(change, reply.report);
    trackRemoved(change);
  }
  if (change) tell(reply, change);
  else if (reply.error) say(reply.error, true);
  if (asked.person !== tab.person) return;
  if (reply.report) take(reply, asked, change);
  draw();
  if (change && reply.error) refused(reply, change);
  else if (change) done(change);
  if (revealing && report?.detail?.id === tab.show) {
    revealing = false;
    $("#detail").focus({preventScroll: true});
    if (!isInView($("#phases"))) $("#detail").scrollIntoView();
  }
}

// passOnTimer tells the next waiting change of the timer which one this change has left.
function passOnTimer(change, result) {
  const follower = outbox.find(next => next.person === change.person && "timer" in next.form);
  if (follower && result && "timer" in change.form) follower.form.timer = result.timer?.key ?? "";
}

function trackRemoved({action, form, removed}) {
  if (action === "remove") tab.removed.push(removed);
  if (action === "restore") tab.removed = tab.removed.filter(entry => entry.id !== Number(form.entry));
  saveTab();
}

function isInView(node) {
  const box = node.getBoundingClientRect();
  return box.top >= 0 && box.bottom <= $("footer").getBoundingClientRect().top;
}

// tell adds to the outcomes of the changes that waited together, so that no refusal is written over.
function tell(reply, change) {
  const whose = change.person === tab.person ? "" : `For ${change.person}: `;
  const outcome = sentence(reply.error?.replace(/\.?$/, ".") ?? reply.message);
  const isError = Boolean(reply.error) || $("#message").classList.contains("error");
  say(`${$("#message").textContent} ${whose}${outcome}`.trim(), isError);
}

function take(reply, asked, change) {
  const before = report?.detail;
  report = reply.report;
  if (report.timer) report.timer.at = reply.now - reply.now % 1000;
  if (tab.show === asked.show) tab.show = report.detail?.id ?? 0;
  saveTab();
  if (report.detail?.id !== before?.id) clearProjectForms();
  else if (editing && !report.detail.entries.some(entry => entry.id === editing.id)) edit(null);
  const vanished = before && !report.projects.some(project => project.id === before.id);
  if (vanished && !change) say(`“${before.name}” was deleted elsewhere.`, true);
}

function done(change) {
  const source = document.getElementById(change.source);
  // What was typed during a wait is kept.
  if (source && JSON.stringify(valuesOf(source)) === change.typed) {
    if (change.action === "correct") endEditing();
    else source.reset();
  }
  revealing ||= change.action === "plan";
}

function refused(reply, change) {
  const timerFields = $("#timer-fields").elements;
  for (const [name, value] of Object.entries(change.taken ?? {})) timerFields[name].value ||= value;
  const fields = reply.field in (change.taken ?? {}) || !change.source ? timerFields : document.getElementById(change.source).elements;
  const field = reply.field && fields.namedItem(reply.field);
  if (!field) return;
  field.ariaInvalid = true;
  field.focus();
}

function clearProjectForms() {
  edit(null);
  $("#finish").reset();
  $("#rename").reset();
  $("#confirm").close();
}

// edit fills the entry form from an entry or, given null, empties it for a new one.
function edit(entry) {
  const form = $("#entry");
  form.reset();
  editing = null;
  if (entry) {
    const {phase, minutes, interrupt, comment} = entry;
    const values = {project_id: report.detail.id, phase, minutes, interrupt, comment, at: entry.at.replace(" ", "T")};
    for (const name in values) form.elements[name].value = values[name];
    editing = {id: entry.id, was: valuesOf(form)};
  }
  write("#editing", entry && `Editing entry ${entry.id}`);
  write("#save", entry ? "Save entry" : "Add entry");
  $("#editing").hidden = $("#move").hidden = $("#cancel").hidden = !entry;
  $("#entry-hint").hidden = Boolean(entry);
}

function endEditing() {
  const button = document.getElementById(`edit-${editing?.id}`);
  edit(null);
  (button ?? $("#save")).focus();
}

const shown = () => ({project_id: String(report.detail.id)});
const entryNumbered = id => report.detail.entries.find(entry => entry.id === Number(id));

// What the buttons in the tables do, given their data attributes.
const tableActions = {
  choose({id}) {
    tab.show = Number(id);
    saveTab();
    revealing = true;
    draw();
    sync();
  },
  time({phase}) {
    askTimer(timer() ? "switch" : "start", `start ${phase} on ${report.detail.name}`, {...shown(), phase}, {projectName: report.detail.name});
  },
  edit({id}) {
    edit(entryNumbered(id));
    $("#entry").elements.minutes.focus();
  },
  remove({id}) {
    ask("remove", `remove entry ${id}`, {entry: id}, {removed: {...entryNumbered(id), project: report.detail.id}});
  },
  restore({id}) {
    ask("restore", `restore entry ${id}`, {entry: id});
  },
};

const formActions = {
  who(form) {
    const person = form.elements.person.value.trim();
    localStorage.setItem("person", person);
    say("");
    if (person !== tab.person) {
      Object.assign(tab, {person, show: 0});
      saveTab();
      report = null;
      clearProjectForms();
      $("#plan").reset();
      $("#timer-fields").reset();
    }
    draw();
    sync();
  },
  plan(source) {
    ask("plan", `plan ${source.elements.project.value}`, valuesOf(source), {source});
  },
  entry(source) {
    const form = valuesOf(source);
    if (!editing) return ask("add", `add ${form.minutes} of ${form.phase} to ${report.detail.name}`, {...form, ...shown()}, {source});
    // What is shown is rounded, so only what was changed is sent.
    for (const name in form) if (form[name] === editing.was[name]) delete form[name];
    ask("correct", `correct entry ${editing.id}`, {...form, entry: String(editing.id)}, {source});
  },
  finish(source) {
    const {value, defaultValue} = source.elements.loc;
    askTimer("finish", `finish ${report.detail.name}`, value === defaultValue ? shown() : {...shown(), loc: value}, {source});
  },
  rename(source) {
    ask("rename", `rename ${report.detail.name}`, {...valuesOf(source), ...shown()}, {source});
  },
  // Enter in the timer's box stops nothing.
  "timer-fields"() {},
};

function confirmDeleting() {
  const {name, entries, actual} = report.detail;
  const form = {...shown(), entries: String(entries.length)};
  write("#confirm-text", `Delete “${name}”, its plan and ${count(entries.length, "entry", "entries")} (${actual} min)? This cannot be undone.`);
  $("#really-delete").onclick = () => ask("delete", `delete ${name}`, form);
  $("#confirm").showModal();
}

// takeToken moves the link's token out of the address bar.
function takeToken() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    localStorage.setItem("token", token);
    history.replaceState(null, "", location.pathname);
  }
  sync();
}

// The second half of a double click would land on whatever the first has put there.
function ignoreIdleClick(event) {
  const button = event.target.closest("button");
  if (button && (event.detail > 1 || button.ariaDisabled === "true")) {
    event.preventDefault();
    event.stopPropagation();
  }
}

document.addEventListener("click", ignoreIdleClick, {capture: true});
document.addEventListener("click", ({target}) => tableActions[target.dataset.do]?.(target.dataset));
for (const [id, action] of Object.entries(formActions)) {
  document.getElementById(id).onsubmit = event => {
    event.preventDefault();
    action(event.target);
  };
}
for (const action of ["stop", "pause", "resume"]) document.getElementById(action).onclick = () => askTimer(action, action);
$("#reopen").onclick = () => ask("reopen", `reopen ${report.detail.name}`, shown());
$("#cancel").onclick = endEditing;
$("#delete").onclick = confirmDeleting;
$("#who").oninput = draw;
$("#who").elements.person.value = tab.person;
document.onvisibilitychange = window.onfocus = () => document.hidden || sync();
window.onhashchange = takeToken;
window.onbeforeunload = event => {
  if (outbox.length > 0) event.preventDefault();
};
setInterval(() => tick(timer()), 500);

connect({
  view: () => ({person: tab.person, show: tab.show, labels: labelsOf($("#who"))}),
  answered,
  troubled(text) {
    trouble = text;
    draw();
  },
});
saveTab();
draw();
takeToken();
