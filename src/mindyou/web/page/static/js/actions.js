// Buttons with `data-post`, and what is done with the server's answer to any post.
//
// `data-body` is sent along, `data-ask` asks first, and `data-then` is where to go afterwards.

import { refresh } from "./live.js";
import { closeMenus } from "./menus.js";
import { ask, toast } from "./notices.js";
import { post } from "./requests.js";

export async function follow({ message, warnings, undo, go }) {
  if (go) history.replaceState(null, "", go);
  await refresh();
  if (message) toast({ message, warnings, undo: undo && (() => act(undo)) });
}

async function act(url, body, then) {
  const { answer, error } = await post(url, body);
  if (error) toast({ message: error.message, refused: true });
  else await follow({ ...answer, go: then ?? answer.go });
}

document.addEventListener("click", async (event) => {
  const button = event.target.closest("[data-post]");
  // A double click would land on whatever has taken the first one's place.
  if (!button || button.hasAttribute("aria-busy") || event.detail > 1) return;
  const { post: url, body = "{}", ask: question, askDetail, then } = button.dataset;
  const row = button.closest("[data-row]");
  const neighbour = row && neighbourOf(row);
  closeMenus();
  if (question && !(await ask(question, askDetail))) return;
  button.setAttribute("aria-busy", "true");
  await act(url, JSON.parse(body), then);
  button.removeAttribute("aria-busy");
  // Focus stays where the work is, and does not follow a row to the far end of the list.
  const focused = document.activeElement;
  const movedAway = row && !row.isConnected && focused.closest("[data-row]")?.id === row.id;
  if (movedAway || focused === document.body) {
    const next = neighbour?.isConnected && neighbour.querySelector("button, a");
    ((!event.detail && next) || document.getElementById("main")).focus({ preventScroll: true });
  }
});

function neighbourOf(row) {
  const rows = [...document.querySelectorAll("[data-row]")];
  return rows[rows.indexOf(row) + 1] ?? rows[rows.indexOf(row) - 1];
}
