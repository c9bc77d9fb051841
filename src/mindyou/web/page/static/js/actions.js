// Buttons that post to the URL in `data-post`, and handling the server's answer to any post.
//
// `data-body` is the JSON to send, `data-ask` a question to confirm first, and `data-then` the URL to show afterwards.

import { refresh } from "./live.js";
import { closeMenus } from "./menus.js";
import { ask, toast } from "./notices.js";
import { post } from "./requests.js";
import { forget } from "./typing.js";

/** Acts on an answer: changes the URL if it says so, redraws, and shows its message. */
export async function follow({ message, warnings, undo, go }) {
  if (go) history.replaceState(null, "", go);
  await refresh();
  if (message) toast({ message, warnings, undo: undo && (() => act(undo.url, undo.body)) });
}

async function act(url, body, then, ended = []) {
  const { answer, error } = await post(url, body);
  if (error) {
    // A refusal often means that the page is out of date, and a failed test changes Health.
    if (error.code) await refresh();
    return toast({ message: error.message, refused: true });
  }
  // What was typed for a thing that has just been deleted is no longer wanted.
  for (const form of ended) forget(form);
  await follow({ ...answer, go: then ?? answer.go });
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-post]");
  // Ignore the second click of a double click: after the redraw, it could hit another row's button.
  if (!button || button.hasAttribute("aria-busy") || event.detail > 1) return;
  const { post: url, body = "{}", ask: question, askDetail, then } = button.dataset;
  const row = button.closest("[data-row]");
  const neighbour = row && neighbourOf(row);
  closeMenus();
  if (question && !(await ask(question, askDetail))) return;
  button.setAttribute("aria-busy", "true");
  const ended = then ? document.forms : [question && button.form].filter(Boolean);
  await act(url, JSON.parse(body), then, ended);
  button.removeAttribute("aria-busy");
  // If the row moved or went away, keep the focus near where it was instead of following it down the list.
  const focused = document.activeElement;
  const movedAway = row && !row.isConnected && focused.closest("[data-row]")?.id === row.id;
  if (movedAway || focused === document.body) {
    const next = neighbour?.isConnected && neighbour.querySelector("button, a");
    ((!event.detail && next) || document.getElementById("main"))?.focus({ preventScroll: true });
  }
});

function neighbourOf(row) {
  const rows = [...document.querySelectorAll("[data-row]")];
  return rows[rows.indexOf(row) + 1] ?? rows[rows.indexOf(row) - 1];
}
