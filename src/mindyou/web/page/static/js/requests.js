// Posting JSON. `post` resolves to `{ answer }` or `{ error }`, and never rejects.

/** The owner whom this tab was opened for. The server refuses its requests once the browser is signed in as another. */
export const OWNER = document.getElementById("main").dataset.owner;
export const HEADERS = { "X-Mindyou-Owner": OWNER };

/** Removes all of the owner's data from the page, if this error says that they are no longer signed in. */
export function clearIfSignedOut({ code }) {
  const notice = document.getElementById("cleared")?.content.firstElementChild;
  if (!notice || !["signed_out", "other_owner"].includes(code)) return;
  notice.querySelector(`h1:not([data-when="${code}"])`).remove();
  if (code === "signed_out") notice.querySelector("a").href = location.href;
  document.title = "mindyou";
  document.body.replaceChildren(notice);
  notice.focus();
}

export const isCleared = () => !document.getElementById("main");

export async function post(url, body = {}) {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { ...HEADERS, "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    const answer = await response.json();
    if (response.ok) return { answer };
    if (answer.error) clearIfSignedOut(answer.error);
    if (answer.error) return { error: answer.error };
  } catch {
    // No response came, or it was not JSON (such as a proxy's error page). The action may or may not have happened.
  }
  return { error: { message: document.getElementById("toast")?.dataset.unreachable } };
}

/** Debounces: returns a function that calls `action` once it has not been called for `milliseconds`. */
export function whenSettled(action, milliseconds = 150) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds, ...values);
  };
}
