// Keeping the page up to date: polling the server for changes, and redrawing in place.

import { morph } from "./morph.js";
import { HEADERS, clearIfSignedOut, isCleared } from "./requests.js";

const POLL_MILLISECONDS = 1500;
let latest;

/** Fetches the current URL again and redraws. Resolves to whether the page is now up to date. */
export function refresh() {
  const mine = read(location.href).then((html) => (mine === latest ? html !== null && !isCleared() && draw(html) : latest));
  latest = mine;
  return mine;
}

function draw(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement;
  morph(document.body, fresh.body);
  document.title = fresh.title;
  document.documentElement.lang = fresh.documentElement.lang;
  if (document.activeElement !== focused) {
    (focused.isConnected ? focused : document.getElementById(focused.id))?.focus({ preventScroll: true });
  }
  showTrouble(null);
  document.dispatchEvent(new Event("drawn"));
  return true;
}

/** Polls the server's stamp, a value that changes with the data, and redraws whenever it differs. */
export async function watch() {
  let drawn = null;
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    if (isCleared()) return;
    if (document.hidden) continue;
    const stamp = await read(document.getElementById("main").dataset.stamp);
    if (stamp === null) drawn = null;
    else if (stamp !== drawn && ((await refresh()) || isGone())) drawn = stamp;
  }
}

async function read(url) {
  try {
    const response = await fetch(url, { headers: HEADERS });
    if (response.ok) return await response.text();
    showTrouble(response.status === 404 ? "gone" : "offline");
    clearIfSignedOut((await response.json()).error);
  } catch {
    showTrouble("offline");
  }
  return null;
}

function showTrouble(trouble) {
  for (const banner of document.querySelectorAll("#connection [data-when]")) {
    banner.hidden = banner.dataset.when !== trouble;
  }
}

const isGone = () => document.querySelector('#connection [data-when="gone"]')?.hidden === false;
