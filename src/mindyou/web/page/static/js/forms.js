// Submitting forms as JSON. A form posts to `data-send`, and gets a live preview from `data-preview` as the user types.
// With `data-on-change` it submits on every change, and with `data-clears` it is emptied after a success.
// Its field with `data-once` holds a key that changes only when the form does, so that sending it twice is harmless.

import { follow } from "./actions.js";
import { prose } from "./notices.js";
import { post, whenSettled } from "./requests.js";
import { forget, recalled, remember } from "./typing.js";

const previews = new WeakMap();
const sending = new WeakMap();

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

/** Sets the form's fields from values as `valuesOf` gives them. */
export function fill(form, values) {
  for (const field of form.querySelectorAll("input[name], textarea[name], select[name]")) {
    const value = values[field.name];
    if (value === undefined) continue;
    if (field.type === "radio" || field.type === "checkbox") field.checked = value === true || [value].flat().includes(field.value);
    else if (field.value !== value) enter(field, value);
  }
  // Typing makes a new key, but a form that comes back must keep the one that it may have been sent with.
  const once = form.querySelector("[data-once]");
  if (once && values[once.name]) once.value = values[once.name];
  changed(form);
  form.dispatchEvent(new Event("input", { bubbles: true }));
}

/** Returns a promise that the form has its answer, or undefined if it is not being sent. */
export const sent = (form) => sending.get(form);

function send(form, submitter) {
  if (sending.has(form)) return;
  form.setAttribute("aria-busy", "true");
  const body = bodyOf(form, submitter);
  const request = post(form.dataset.send, body);
  const outcome = request.then(({ answer, error }) => {
    sending.delete(form);
    form.removeAttribute("aria-busy");
    showError(form, error);
    if (answer) take(form, body, answer, submitter);
  });
  sending.set(form, outcome);
}

async function take(form, body, answer, submitter) {
  const draft = form.closest("draft-form");
  if (answer.conflict !== null) return draft.showConflict(answer);
  const isAsSent = () => JSON.stringify(body) === JSON.stringify(bodyOf(form, submitter?.form === form ? submitter : null));
  const wasUntouched = !draft && isAsSent();
  if (wasUntouched) forget(form);
  if (answer.html !== null) return show(form, answer.html);
  draft?.saved(body.draft, answer.revision);
  if (wasUntouched && "clears" in form.dataset) clear(form);
  await follow(answer);
  // A field that has been typed in no longer follows a redraw, until its form is reset.
  if (wasUntouched && form.isConnected && !form.matches("[data-dirty], :has(zone-picker)")) form.reset();
}

/** Shows each element with `data-shown="NAME VALUE..."` only while the field NAME has one of the values. */
function showFitting(root) {
  for (const part of root.querySelectorAll("[data-shown]")) {
    const [name, ...values] = part.dataset.shown.split(" ");
    part.hidden = !values.includes(part.closest("form").elements[name].value);
  }
}

function changed(form) {
  showFitting(form);
  if (!form.closest("draft-form")) {
    const values = valuesOf(form);
    if ("clears" in form.dataset && isEmpty(form)) forget(form);
    else remember(form, values);
  }
  if (form.dataset.preview) previewSoon(form);
}

function isEmpty(form) {
  const needed = [...form.querySelectorAll("[required]")];
  return needed.length > 0 && needed.every((field) => !field.value);
}

function bodyOf(form, submitter) {
  return form.closest("draft-form")?.body() ?? valuesOf(form, submitter);
}

function clear(form) {
  form.reset();
  showFitting(form);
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
    const shown = field.closest("zone-picker")?.querySelector("[role=combobox]") ?? field;
    if (field.name !== error?.field) shown.removeAttribute("aria-invalid");
    else shown.setAttribute("aria-invalid", "true");
    if (field.name === error?.field) shown.closest("details")?.setAttribute("open", "");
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
  const once = form.querySelector("[data-once]");
  if (once) once.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
  changed(form);
});

document.addEventListener("click", async ({ target }) => {
  const { form, dataset } = target.closest("[data-fill-from]") ?? {};
  if (!form) return;
  const { answer, error } = await post(dataset.fillFrom, bodyOf(form));
  if (answer) fill(form, answer.fill);
  showError(form, error);
  if (answer) form.elements[Object.keys(answer.fill)[0]].focus();
});

document.addEventListener("drawn", () => showFitting(document));

/** Brings back what was typed when this page was last shown. Call it once the custom elements are defined. */
export function restore() {
  showFitting(document);
  for (const form of document.querySelectorAll("form[data-remembered]:not(draft-form *)")) {
    if (recalled(form)) fill(form, recalled(form));
  }
}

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
