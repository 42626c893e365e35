// The search among the event types of a webhook's form. A type that it hides keeps its tick.

function narrow(list: Element, typed: string): void {
  const words = typed.toLowerCase().replaceAll(/[*"']/g, "").split(/\s+/);
  for (const choice of list.querySelectorAll<HTMLElement>(".choice")) {
    choice.hidden = !words.every((word) => choice.textContent.toLowerCase().includes(word));
  }
  for (const group of list.querySelectorAll("details")) {
    group.hidden = !group.querySelector(".choice:not([hidden])");
    group.open = typed.trim() !== "" || group.querySelector(":checked") !== null;
  }
  const none = list.querySelector<HTMLElement>(".empty");
  if (none) none.hidden = list.querySelector(".choice:not([hidden])") !== null;
}

const search = document.querySelector<HTMLInputElement>("#type-search");
const list = document.querySelector("#types");
if (search && list) {
  search.parentElement?.removeAttribute("hidden");
  search.addEventListener("input", (): void => narrow(list, search.value));
  // Enter would save the form.
  search.addEventListener("keydown", (event: KeyboardEvent): void => {
    if (event.key === "Enter") event.preventDefault();
  });
}
