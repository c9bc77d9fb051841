// Posting JSON. The result is `{ answer }` or `{ error }`, and never a rejection.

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
    // No answer, or a proxy's page in its place: either way nobody knows what was done.
  }
  return { error: { message: document.getElementById("toast").dataset.unreachable } };
}

/** Calls `action` once the calls have stopped for a moment. */
export function whenSettled(action, milliseconds = 150) {
  let timer;
  return (...values) => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds, ...values);
  };
}
