// Submitting forms as JSON. A form posts to `data-send`, and gets a live preview from `data-preview` as the user types.
// With `data-on-change` it submits on every change, and with `data-clears` it is emptied after a success.

import { follow } from "./actions.js";
import { prose } from "./notices.js";
import { post, whenSettled } from "./requests.js";

const previews = new WeakMap();

/** Returns a form's values. Checkboxes with a `value` give a list of those checked, and others give a boolean. */
export function valuesOf(form, submitter) {
  const values = Object.fromEntries(new FormData(form, submitter));
  const boxes = [...form.querySelectorAll('[type="checkbox"]')];
  for (const box of boxes) {
    const checked = boxes.filter((each) => each.name === box.name && each.checked).map((each) => each.value);
    values[box.name] = box.hasAttribute("value") ? checked : box.checked;
  }
  return values;
}

/** Sets a field as though it had been typed in. */
export function enter(input, value) {
  input.value = value;
  for (const kind of ["input", "change"]) input.dispatchEvent(new Event(kind, { bubbles: true }));
}

export async function preview(form) {
  const request = post(form.dataset.preview, bodyOf(form));
  previews.set(form, request);
  const { answer } = await request;
  if (previews.get(form) === request) show(form, answer?.html ?? "");
}

async function send(form, submitter) {
  if (form.hasAttribute("aria-busy")) return;
  const draft = form.closest("draft-form");
  const body = bodyOf(form, submitter);
  form.setAttribute("aria-busy", "true");
  const { answer, error } = await post(form.dataset.send, body);
  form.removeAttribute("aria-busy");
  showError(form, error && !draft?.explains(error) ? error : null);
  if (error) return;
  if (answer.html !== null) return show(form, answer.html);
  draft?.saved(body.draft, answer.revision);
  if ("clears" in form.dataset && JSON.stringify(body) === JSON.stringify(valuesOf(form))) clear(form);
  await follow(answer);
}

function bodyOf(form, submitter) {
  return form.closest("draft-form")?.body() ?? valuesOf(form, submitter);
}

function clear(form) {
  form.reset();
  previews.delete(form);
  show(form, "");
  const details = form.closest("details");
  if (!details) return;
  details.open = false;
  details.querySelector("summary").focus();
}

/** Puts HTML in the form's output area. This is safe because the server's templates escape every value. */
function show(form, html) {
  const output = form.querySelector("[data-output]");
  if (output) output.innerHTML = html;
}

function showError(form, error) {
  form.querySelector(".error").replaceChildren(...(error ? prose(error.message) : []));
  for (const field of form.querySelectorAll("[name]")) {
    if (field.name === error?.field) field.setAttribute("aria-invalid", "true");
    else field.removeAttribute("aria-invalid");
  }
}

const previewSoon = whenSettled(preview);

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.send) return;
  event.preventDefault();
  send(event.target, event.submitter);
});

document.addEventListener("input", ({ target: { form, name } }) => {
  if (!form?.dataset.send || !name) return;
  showError(form, null);
  if (form.dataset.preview) previewSoon(form);
});

document.addEventListener("change", ({ target: { form, name } }) => {
  if (name && form && "onChange" in form.dataset) send(form);
});

customElements.define(
  "sent-at-once",
  class extends HTMLElement {
    connectedCallback() {
      send(this.querySelector("form"));
    }
  },
);
