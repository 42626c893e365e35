// Shows a page's times, which come in UTC, in the reader's own zone.

const CHOICE = "hookpost-utc";
const ownZone: string = Intl.DateTimeFormat().resolvedOptions().timeZone;
const isGerman: boolean = document.documentElement.lang === "de";

const hour: Intl.DateTimeFormatOptions = { hour: "2-digit", minute: "2-digit" };
const day: Intl.DateTimeFormatOptions = isGerman
  ? { day: "2-digit", month: "2-digit" }
  : { day: "numeric", month: "short" };
const styles: Record<string, Intl.DateTimeFormatOptions> = {
  full: { ...day, year: "numeric", ...hour, second: "2-digit", timeZoneName: "short" },
  hour,
  "day-hour": { ...day, ...hour },
  day,
};
const formats = new Map<string | undefined, Intl.DateTimeFormat>(
  Object.entries(styles).map(([name, style]) => [
    name,
    new Intl.DateTimeFormat(isGerman ? "de" : "en-GB", style),
  ]),
);

let isUtc = true;

/** A `datetime-local` field, whose value is in the zone that the page shows. */
class Field {
  #shown: string;
  #time: Date;

  constructor(readonly input: HTMLInputElement) {
    input.value = input.defaultValue;
    this.#shown = input.value;
    this.#time = new Date(`${input.value}Z`);
    input.form?.addEventListener("formdata", ({ formData }: FormDataEvent): void => {
      const time = this.read();
      if (time) formData.set(input.name, time.toISOString());
    });
  }

  /** An untouched field keeps its time, also in the hour that a change of the clocks repeats. */
  read(): Date | null {
    const { value } = this.input;
    const time = value === this.#shown ? this.#time : new Date(isUtc ? `${value}Z` : value);
    return Number.isNaN(time.getTime()) ? null : time;
  }

  write(time: Date): void {
    const offset = isUtc ? 0 : time.getTimezoneOffset() * 60_000;
    this.input.value = new Date(time.getTime() - offset).toISOString().slice(0, 19);
    this.#shown = this.input.value;
    this.#time = time;
  }
}

const fields: Field[] = Array.from(
  document.querySelectorAll<HTMLInputElement>("input[type=datetime-local]"),
  (input) => new Field(input),
);

function translate(root: ParentNode, utc: boolean): void {
  const own = (element: Element): boolean => !utcChart?.contains(element);
  for (const time of Array.from(root.querySelectorAll("time")).filter(own)) {
    const inUtc = (time.dataset.utc ??= time.textContent);
    const inZone = formats.get(time.dataset.style)?.format(new Date(time.dateTime)) ?? inUtc;
    time.textContent = utc ? inUtc : inZone;
    time.title = utc ? inZone : inUtc;
  }
  for (const name of Array.from(root.querySelectorAll("[data-zone]")).filter(own)) {
    name.textContent = utc ? "UTC" : ownZone;
  }
}

/** Bars of hours or days must be counted again for another zone. Until then they stay in UTC. */
const utcChart = document.querySelector(".chart[data-by-zone]");
let ownChart: Promise<Element | null> | undefined;

async function fetchChart(): Promise<Element | null> {
  const path = location.pathname.replace(/\/$/, "");
  const answer = await fetch(`${path}/chart?zone=${encodeURIComponent(ownZone)}`);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  return page.querySelector(".chart");
}

async function showChart(): Promise<void> {
  if (!isUtc) ownChart ??= fetchChart();
  const own = await ownChart;
  const wanted = isUtc ? utcChart : own;
  if (!wanted) return;
  translate(wanted, isUtc);
  document.querySelector(".chart")?.replaceWith(wanted);
}

function show(utc: boolean): void {
  const entered = fields.map((field) => [field, field.read()] as const);
  isUtc = utc;
  for (const [field, time] of entered) if (time) field.write(time);
  translate(document, utc);
  if (utcChart) void showChart();
}

/** A frame may be denied storage. The choice then lasts for this page. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

const choice = document.querySelector<HTMLInputElement>("#utc");
if (choice && ownZone !== "UTC" && document.querySelector("time, [data-zone]")) {
  choice.closest("footer")?.removeAttribute("hidden");
  choice.checked = withStorage((storage) => storage.getItem(CHOICE)) === "true";
  choice.addEventListener("change", (): void => {
    show(choice.checked);
    withStorage((storage) => storage.setItem(CHOICE, String(choice.checked)));
  });
  show(choice.checked);
}
