// The Copy buttons. Each copies the text that is marked `data-copied` beside it.

const SHOWN_FOR_MS = 2000;

/** A frame of another site may not use `navigator.clipboard`, but it may copy a selection. */
function copy(holder: Element, text: string): boolean {
  const give = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", give);
  getSelection()?.selectAllChildren(holder);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", give);
  if (isCopied) getSelection()?.removeAllRanges();
  return isCopied;
}

for (const button of document.querySelectorAll<HTMLButtonElement>("button.copy")) {
  const holder = button.closest(".copyable, .listing");
  const source = holder?.querySelector("[data-copied]");
  if (!holder || !source) continue;
  const { textContent, ariaLabel } = button;
  button.hidden = false;
  button.addEventListener("click", (): void => {
    if (!copy(holder, source.textContent)) return;
    button.textContent = button.ariaLabel = button.dataset.done ?? "";
    button.focus();
    setTimeout(() => Object.assign(button, { textContent, ariaLabel }), SHOWN_FOR_MS);
  });
}
