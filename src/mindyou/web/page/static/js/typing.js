// Keeping what has been typed and not yet saved.
//
// Such a form has `data-dirty`. With `data-remembered`, its values are also kept in the tab's session storage, and come
// back when the page is next shown. Leaving any other, or closing the tab, asks first.

import { OWNER } from "./requests.js";

const keyOf = (form) => `mindyou ${OWNER} ${form.dataset.send}`;
const holderOf = (form) => form.closest("draft-form") ?? form;
let isFollowingLink = false;

function withStorage(action) {
  try {
    return action(sessionStorage);
  } catch {
    return null; // A browser may refuse storage. Leaving then asks first.
  }
}

/** Marks the form as holding unsaved values, which `recalled` will return. */
export function remember(form, values) {
  holderOf(form).setAttribute("data-dirty", "");
  if (!("remembered" in form.dataset)) return;
  withStorage((storage) => storage.removeItem(keyOf(form)) ?? storage.setItem(keyOf(form), JSON.stringify(values)));
}

export function forget(form) {
  holderOf(form).removeAttribute("data-dirty");
  withStorage((storage) => storage.removeItem(keyOf(form)));
}

export const recalled = (form) => withStorage((storage) => JSON.parse(storage.getItem(keyOf(form))));

document.addEventListener("click", (event) => {
  isFollowingLink = Boolean(event.target.closest("a[href]:not([data-swap])"));
});

// Signing out on purpose leaves nothing behind for the next person.
document.addEventListener("submit", ({ target }) => {
  if (target.id === "sign-out") withStorage((storage) => storage.clear());
});

addEventListener("beforeunload", (event) => {
  const atRisk = (form) => holderOf(form).hasAttribute("data-dirty") && !(isFollowingLink && recalled(form));
  if ([...document.forms].some(atRisk)) event.preventDefault();
});
