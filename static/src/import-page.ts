// Uploads an export, and keeps the server's list of imports up to date while one is under way.
import { setCatalogue, t } from "./i18n.ts";
import { sendFile } from "./server/upload.ts";

const POLL_MS = 1000;

function find<Found extends HTMLElement>(selector: string): Found {
  const found = document.querySelector<Found>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

const form = find<HTMLFormElement>("#upload");
const uploading = find("#upload label");
const problem = find("#upload [role=alert]");
let timer = 0;

async function submit(file: File): Promise<void> {
  const bar = find<HTMLProgressElement>("#upload progress");
  const show = (fraction: number) => bar.setAttribute("value", String(fraction));
  show(0);
  problem.hidden = true;
  uploading.hidden = false;
  try {
    if (file.size > Number(form.dataset.mostBytes)) {
      throw new Error(t("This file is too large. Unpack it, and import the JSON inside."));
    }
    const url = `/api/imports/?${new URLSearchParams({ name: file.name })}`;
    await sendFile(url, file, show, new AbortController().signal);
    form.reset();
    await refresh();
  } catch (error) {
    problem.textContent = (error as Error).message;
    problem.hidden = false;
  } finally {
    uploading.hidden = true;
  }
}

async function refresh(): Promise<void> {
  const response = await fetch(location.pathname, { cache: "no-store" }).catch(() => null);
  if (response?.redirected) return location.reload(); // to sign in again
  const html = (await response?.text().catch(() => "")) ?? "";
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("imports");
  if (fresh) replaceList(fresh);
  if (!fresh || "underWay" in fresh.dataset) refreshSoon();
}

function replaceList(fresh: HTMLElement): void {
  const list = find("#imports");
  // Only what has changed, so that an earlier summary can be read meanwhile.
  const latest = fresh.firstElementChild;
  if (latest && latest.id === list.firstElementChild?.id) list.firstElementChild.replaceWith(latest);
  else list.replaceWith(fresh);
  const outcome = latest?.querySelector(".outcome")?.textContent ?? "";
  const announcement = find("#announcement");
  if (announcement.textContent !== outcome) announcement.textContent = outcome;
}

function refreshSoon(): void {
  clearTimeout(timer);
  timer = window.setTimeout(refresh, POLL_MS);
}

setCatalogue(JSON.parse(find("#catalogue").textContent ?? ""));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const file = find<HTMLInputElement>("#upload input").files?.[0];
  if (file && uploading.hidden) void submit(file);
});
addEventListener("beforeunload", (event) => {
  if (!uploading.hidden) event.preventDefault();
});
if ("underWay" in find("#imports").dataset) refreshSoon();
