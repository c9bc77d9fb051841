// <draft-form>: a form that changes nothing until Save. It sends both its original and its present values, so that the
// server changes only the fields that the user edited.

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
      // Ignore a double click's second click: after a conflict, Discard and Overwrite appear where Save was.
      if (detail > 1) return;
      if (target.closest("[data-discard]")) this.#discard();
      if (target.closest("[data-overwrite]")) this.#overwrite();
    });
    // Wait until the pickers inside have started, since one may fill in the browser's zone.
    queueMicrotask(() => {
      this.#original = valuesOf(this.#form);
      preview(this.#form);
    });
  }

  body() {
    const revision = this.#overwriting ? null : (this.dataset.revision ?? null);
    return { original: this.#original, draft: valuesOf(this.#form), revision };
  }

  /** Shows the conflict notice if this error is an edit conflict, and returns whether it did. */
  explains(error) {
    const conflict = this.querySelector(".conflict");
    if (!conflict) return false;
    conflict.hidden = error.code !== "schedule_conflict";
    if (!conflict.hidden) conflict.focus();
    return !conflict.hidden;
  }

  /** Records that `sent` was saved. The next redraw replaces the form, unless more has been typed since. */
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
