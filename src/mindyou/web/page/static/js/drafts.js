// <draft-form>: a form in which nothing changes until Save. It sends what it held at first along with what it holds
// now, so that the server changes only what was touched.

import { preview, valuesOf } from "./forms.js";
import { refresh } from "./live.js";

class DraftForm extends HTMLElement {
  #form;
  #original;
  #overwriting = false;

  connectedCallback() {
    if (this.#form) return;
    this.#form = this.querySelector("form");
    this.addEventListener("input", () => this.#markDirty());
    this.addEventListener("click", ({ target, detail }) => {
      // A conflict's buttons appear where Save was, and a double click must not answer for the user.
      if (detail > 1) return;
      if (target.closest("[data-discard]")) this.#discard();
      if (target.closest("[data-overwrite]")) this.#overwrite();
    });
    // The pickers inside it start first: one of them may fill in the browser's zone.
    queueMicrotask(() => {
      this.#original = valuesOf(this.#form);
      preview(this.#form);
    });
  }

  body() {
    const revision = this.#overwriting ? null : (this.dataset.revision ?? null);
    return { original: this.#original, draft: valuesOf(this.#form), revision };
  }

  /** Whether it has its own way to show this refusal. */
  explains(error) {
    const conflict = this.querySelector(".conflict");
    if (!conflict) return false;
    conflict.hidden = error.code !== "schedule_conflict";
    if (!conflict.hidden) conflict.focus();
    return !conflict.hidden;
  }

  /** The next redraw replaces it, unless more has been typed since `sent`. */
  saved(sent, revision) {
    this.#original = sent;
    this.#markDirty();
    this.dataset.keep = "";
    if (revision) this.dataset.revision = revision;
  }

  #markDirty() {
    this.toggleAttribute("data-dirty", JSON.stringify(valuesOf(this.#form)) !== JSON.stringify(this.#original));
  }

  #overwrite() {
    this.querySelector(".conflict").hidden = true;
    document.getElementById("save").focus();
    this.#overwriting = true;
    this.#form.requestSubmit();
    this.#overwriting = false;
  }

  async #discard() {
    this.removeAttribute("data-dirty");
    this.dataset.keep = "";
    await refresh();
    document.getElementById("save")?.focus();
  }
}

customElements.define("draft-form", DraftForm);

addEventListener("beforeunload", (event) => {
  if (document.querySelector("draft-form[data-dirty]")) event.preventDefault();
});
