// What the page tells its user: work in progress, what was done, and what went wrong.

const STATUS_MILLISECONDS = 4000;
const [failure, status] = ["#failure", "#status"].map((name) => document.querySelector(name));
const undoButton = status.querySelector("button");
let fading;

failure.querySelector("button").addEventListener("click", () => (failure.hidden = true));

/** Replaces every message. One that is `busy`, or that offers to `undo`, stays until the next. */
export function say(text, { busy = false, undo = null } = {}) {
  clearTimeout(fading);
  failure.hidden = true;
  status.classList.toggle("busy", busy);
  status.firstElementChild.textContent = text;
  undoButton.hidden = !undo;
  undoButton.onclick = undo;
  if (text && !busy && !undo) fading = setTimeout(say, STATUS_MILLISECONDS, "");
}

export function complain(error) {
  say("");
  failure.hidden = false;
  failure.firstElementChild.textContent = error.message;
}

export function showNotes(container, notes) {
  const notice = (textContent) => Object.assign(document.createElement("p"), { className: "notice", textContent });
  container.querySelector(".notes").replaceChildren(...notes.map(notice));
}
