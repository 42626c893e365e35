// Generated from ../portal.ts.
"use strict";
(() => {
  // portal/assets/copy.ts
  var SHOWN_FOR_MS = 2e3;
  function copy(holder, text) {
    const give = (event) => {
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
  for (const button of document.querySelectorAll("button.copy")) {
    const holder = button.closest(".copyable, .listing");
    const source = holder?.querySelector("[data-copied]");
    if (!holder || !source) continue;
    const { textContent, ariaLabel } = button;
    button.hidden = false;
    button.addEventListener("click", () => {
      if (!copy(holder, source.textContent)) return;
      button.textContent = button.ariaLabel = button.dataset.done ?? "";
      button.focus();
      setTimeout(() => Object.assign(button, { textContent, ariaLabel }), SHOWN_FOR_MS);
    });
  }

  // portal/assets/times.ts
  var CHOICE = "hookpost-utc";
  var ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  var isGerman = document.documentElement.lang === "de";
  var hour = { hour: "2-digit", minute: "2-digit" };
  var day = isGerman ? { day: "2-digit", month: "2-digit" } : { day: "numeric", month: "short" };
  var styles = {
    full: { ...day, year: "numeric", ...hour, second: "2-digit", timeZoneName: "short" },
    hour,
    "day-hour": { ...day, ...hour },
    day
  };
  var formats = new Map(
    Object.entries(styles).map(([name, style]) => [
      name,
      new Intl.DateTimeFormat(isGerman ? "de" : "en-GB", style)
    ])
  );
  var isUtc = true;
  var Field = class {
    constructor(input) {
      this.input = input;
      input.value = input.defaultValue;
      this.#shown = input.value;
      this.#time = /* @__PURE__ */ new Date(`${input.value}Z`);
      input.form?.addEventListener("formdata", ({ formData }) => {
        const time = this.read();
        if (time) formData.set(input.name, time.toISOString());
      });
    }
    input;
    #shown;
    #time;
    /** An untouched field keeps its time, also in the hour that a change of the clocks repeats. */
    read() {
      const { value } = this.input;
      const time = value === this.#shown ? this.#time : new Date(isUtc ? `${value}Z` : value);
      return Number.isNaN(time.getTime()) ? null : time;
    }
    write(time) {
      const offset = isUtc ? 0 : time.getTimezoneOffset() * 6e4;
      this.input.value = new Date(time.getTime() - offset).toISOString().slice(0, 19);
      this.#shown = this.input.value;
      this.#time = time;
    }
  };
  var fields = Array.from(
    document.querySelectorAll("input[type=datetime-local]"),
    (input) => new Field(input)
  );
  function translate(root, utc) {
    const own = (element) => !utcChart?.contains(element);
    for (const time of Array.from(root.querySelectorAll("time")).filter(own)) {
      const inUtc = time.dataset.utc ??= time.textContent;
      const inZone = formats.get(time.dataset.style)?.format(new Date(time.dateTime)) ?? inUtc;
      time.textContent = utc ? inUtc : inZone;
      time.title = utc ? inZone : inUtc;
    }
    for (const name of Array.from(root.querySelectorAll("[data-zone]")).filter(own)) {
      name.textContent = utc ? "UTC" : ownZone;
    }
  }
  var utcChart = document.querySelector(".chart[data-by-zone]");
  var ownChart;
  async function fetchChart() {
    const path = location.pathname.replace(/\/$/, "");
    const answer = await fetch(`${path}/chart?zone=${encodeURIComponent(ownZone)}`);
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    return page.querySelector(".chart");
  }
  async function showChart() {
    if (!isUtc) ownChart ??= fetchChart();
    const own = await ownChart;
    const wanted = isUtc ? utcChart : own;
    if (!wanted) return;
    translate(wanted, isUtc);
    document.querySelector(".chart")?.replaceWith(wanted);
  }
  function show(utc) {
    const entered = fields.map((field) => [field, field.read()]);
    isUtc = utc;
    for (const [field, time] of entered) if (time) field.write(time);
    translate(document, utc);
    if (utcChart) void showChart();
  }
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return void 0;
    }
  }
  var choice = document.querySelector("#utc");
  if (choice && ownZone !== "UTC" && document.querySelector("time, [data-zone]")) {
    choice.closest("footer")?.removeAttribute("hidden");
    choice.checked = withStorage((storage) => storage.getItem(CHOICE)) === "true";
    choice.addEventListener("change", () => {
      show(choice.checked);
      withStorage((storage) => storage.setItem(CHOICE, String(choice.checked)));
    });
    show(choice.checked);
  }

  // portal/assets/types.ts
  function narrow(list2, typed) {
    const words = typed.toLowerCase().replaceAll(/[*"']/g, "").split(/\s+/);
    for (const choice2 of list2.querySelectorAll(".choice")) {
      choice2.hidden = !words.every((word) => choice2.textContent.toLowerCase().includes(word));
    }
    for (const group of list2.querySelectorAll("details")) {
      group.hidden = !group.querySelector(".choice:not([hidden])");
      group.open = typed.trim() !== "" || group.querySelector(":checked") !== null;
    }
    const none = list2.querySelector(".empty");
    if (none) none.hidden = list2.querySelector(".choice:not([hidden])") !== null;
  }
  var search = document.querySelector("#type-search");
  var list = document.querySelector("#types");
  if (search && list) {
    search.parentElement?.removeAttribute("hidden");
    search.addEventListener("input", () => narrow(list, search.value));
    search.addEventListener("keydown", (event) => {
      if (event.key === "Enter") event.preventDefault();
    });
  }
})();
