// Search, filters, tabs and paging change the address and redraw in place.

import { refresh } from "./live.js";
import { whenSettled } from "./requests.js";

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-swap]");
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const toTop = link.dataset.swap === "top";
  history.pushState(null, "", link.href);
  await refresh();
  if (!toTop) return;
  document.getElementById("main").focus({ preventScroll: true });
  scrollTo(0, 0);
});

const search = whenSettled((words) => {
  const url = new URL(location.href);
  for (const name of ["search", "after", "skip"]) url.searchParams.delete(name);
  if (words) url.searchParams.set("search", words);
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
