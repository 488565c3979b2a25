// The timer as the person has left it, though the server may not have heard yet.
import {$, write} from "./dom.js";
import {now} from "./server.js";

const minutesAt = (timer, time) => timer.minutes + (timer.paused ? 0 : Math.max(0, time - timer.at) / 60_000);

// after returns what a change makes of a timer, which is null if there is none.
export function after(timer, {action, form, projectName, clicked}) {
  switch (action) {
    case "start":
    case "switch":
      return {project: projectName, project_id: Number(form.project_id), phase: form.phase, minutes: 0, at: clicked};
    case "pause":
    case "resume":
      return timer && {...timer, paused: action === "pause", minutes: minutesAt(timer, clicked), at: clicked};
    case "stop":
      return null;
    case "finish":
      return timer?.project_id === Number(form.project_id) ? null : timer;
  }
  return timer;
}

// The box and its buttons keep their places in every state, so that no click lands on something else.
export function drawTimer(timer) {
  write("#timing", timer ? `${timer.paused ? "paused: " : ""}${timer.phase} of ${timer.project}` : "No timer is running.");
  write("#question", timer?.question && `Was it left on? It seems ${timer.question}.`);
  $("#question").hidden = $("#really").hidden = !timer?.question;
  $("#timer").classList.toggle("running", Boolean(timer));
  // A disabled button would lose the focus.
  $("#stop").ariaDisabled = !timer;
  $("#pause").ariaDisabled = !timer || Boolean(timer.paused);
  $("#resume").ariaDisabled = !timer?.paused;
  tick(timer);
}

export function tick(timer) {
  const seconds = timer ? Math.round(60 * minutesAt(timer, now())) : 0;
  const two = n => String(Math.floor(n) % 60).padStart(2, "0");
  write("#clock", `${Math.floor(seconds / 3600)}:${two(seconds / 60)}:${two(seconds)}`);
}
