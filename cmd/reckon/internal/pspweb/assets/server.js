// The page's dealings with the server. A change waits in the outbox until it is
// answered, through outages and reloads. It keeps one id, so that sending it
// again does it once, and the time of its click, so that no wait counts as work.

const patience = 1500; // milliseconds before the page says that it is waiting
const timeout = 8000;
const retryAfter = 2000;
const refreshAfter = 5000; // commands and other tabs change the log too
const noAnswer = "The server is not answering.";

export const outbox = JSON.parse(sessionStorage.getItem("outbox") ?? "[]");

let clock = {server: Date.now(), wall: Date.now(), steady: performance.now()};
let page;
let syncing = false;
let again = false;
let next;

// now reads the server's clock. The wall clock may be set back, and the steady one may stop in sleep.
export function now() {
  return Math.round(clock.server + Math.max(Date.now() - clock.wall, performance.now() - clock.steady));
}

// connect takes the page's part: view() says whose log and which project to ask
// for, answered(reply, view, change) takes a reply, and troubled(text) a delay or its end.
export function connect(callbacks) {
  page = callbacks;
}

export function send(change) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  outbox.push({...change, id, clicked: now()});
  saveOutbox();
  sync();
}

function saveOutbox() {
  sessionStorage.setItem("outbox", JSON.stringify(outbox));
}

// sync sends the outbox in order or, if it is empty, fetches the log.
export async function sync() {
  again = true;
  if (syncing) return;
  syncing = true;
  clearTimeout(next);
  let trouble = "";
  try {
    while (!trouble && (again || outbox.length > 0)) {
      again = false;
      trouble = await exchange();
      page.troubled(trouble);
    }
  } finally {
    syncing = false;
    next = setTimeout(() => (outbox.length > 0 || !document.hidden) && sync(), trouble ? retryAfter : refreshAfter);
  }
}

// exchange makes one request, and returns why it must be made again, or "".
async function exchange() {
  const change = outbox[0];
  const view = page.view();
  if (!change && !view.person) return "";
  const {action = "report", person = view.person, id, clicked, form, labels = view.labels} = change ?? {};
  const slow = setTimeout(page.troubled, patience, noAnswer);
  const {reply, trouble} = await post(action, {person, show: view.show, id, clicked, form, labels});
  clearTimeout(slow);
  if (trouble) return trouble;
  if (reply.now) clock = {server: reply.now, wall: Date.now(), steady: performance.now()};
  if (change) outbox.shift();
  page.answered(reply, {person, show: view.show}, change);
  saveOutbox();
  return "";
}

async function post(action, request) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  try {
    const response = await fetch("api/" + action, {
      method: "POST",
      headers: {"Content-Type": "application/json", Authorization: "Bearer " + localStorage.getItem("token")},
      body: JSON.stringify({...request, zone, offset: -new Date().getTimezoneOffset()}),
      signal: AbortSignal.timeout(timeout),
    });
    if (response.status === 413) return {reply: {error: "that is too much text to send; shorten it"}};
    // Anything else is from a proxy, which cannot know whether the change was made.
    if (response.headers.get("Content-Type") !== "application/json") {
      return {trouble: response.status >= 500 ? noAnswer : `The request was turned away, with status ${response.status}.`};
    }
    const reply = await response.json();
    const isFinal = response.status !== 401 && response.status < 500;
    return isFinal ? {reply} : {trouble: reply.error ? reply.error + "." : noAnswer};
  } catch {
    return {trouble: noAnswer};
  }
}
