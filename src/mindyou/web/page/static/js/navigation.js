// Search, filters, tabs and paging change the address and redraw in place.

import { sent } from "./forms.js";
import { refresh } from "./live.js";
import { toast } from "./notices.js";
import { whenSettled } from "./requests.js";
import { forget } from "./typing.js";

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-swap]");
  if (!link || opensElsewhere(event)) return;
  event.preventDefault();
  const toTop = link.dataset.swap === "top";
  const url = new URL(link.href);
  const box = document.querySelector("[data-search]");
  // The link was drawn before the latest keystrokes.
  if (box && !toTop) setSearch(url, box.value);
  history.pushState(null, "", url);
  await refresh();
  if (!toTop) return;
  document.getElementById("main").focus({ preventScroll: true });
  scrollTo(0, 0);
});

// A setting is sent when its field is left, so a link waits for the answer. After a refusal, it must be clicked again.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]:not([data-swap])");
  const form = document.querySelector("form[data-on-change][data-dirty]");
  if (!link || !form || opensElsewhere(event)) return;
  event.preventDefault();
  await sent(form);
  const refusal = form.querySelector(".error").textContent;
  forget(form);
  if (!refusal) return location.assign(link.href);
  form.querySelector("input:not([type=hidden])").focus();
  toast({ message: refusal, refused: true });
});

const opensElsewhere = (event) => event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;

function setSearch(url, words) {
  for (const name of ["search", "after", "skip"]) url.searchParams.delete(name);
  if (words) url.searchParams.set("search", words);
}

const search = whenSettled((words) => {
  const url = new URL(location.href);
  setSearch(url, words);
  history.replaceState(null, "", url);
  refresh();
});

// Do not search while an input method, such as pinyin, is still composing.
for (const kind of ["input", "compositionend"]) {
  document.addEventListener(kind, ({ target, isComposing }) => {
    if (target.matches("[data-search]") && !isComposing) search(target.value);
  });
}

addEventListener("popstate", () => {
  const box = document.querySelector("[data-search]");
  if (box) box.value = new URLSearchParams(location.search).get("search") ?? "";
  refresh();
});
