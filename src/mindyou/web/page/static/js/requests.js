// Posting JSON. `post` resolves to `{ answer }` or `{ error }`, and never rejects.

export async function post(url, body = {}) {
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    const answer = await response.json();
    if (response.ok) return { answer };
    if (answer.error) return { error: answer.error };
  } catch {
    // No response came, or it was not JSON (such as a proxy's error page). The action may or may not have happened.
  }
  return { error: { message: document.getElementById("toast").dataset.unreachable } };
}

/** Debounces: returns a function that calls `action` once it has not been called for `milliseconds`. */
export function whenSettled(action, milliseconds = 150) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds, ...values);
  };
}
