import escape from "escape-html";

export interface Webhook {
  id: string;
  url: string;
  header_names: string[];
}

export interface Delivery {
  id: string;
  event: string;
  status: "pending" | "succeeded" | "failed";
  error: string | null;
}

export function page(
  path: string,
  webhook: Webhook | undefined,
  deliveries: Delivery[],
  notice: string,
): string {
  const form = (action: string, fields: string, button: string): string =>
    `<form method="post" action="${escape(path + action)}">${fields} <button>${button}</button></form>`;
  const url = `<label>URL <input name="url" value="${escape(webhook?.url ?? "")}"></label>`;
  const token = `<label>Token (${webhook?.header_names.includes("Authorization") ? "set" : "none"})
    <input name="token" type="password" autocomplete="off"></label>`;
  const rows = deliveries.map(
    ({ id, event, status, error }) =>
      `<li>${escape(`${event}: ${status} ${error ?? ""}`)}
       ${status === "pending" ? "" : form(`/deliveries/${id}/resend`, "", "Resend")}`,
  );
  return `<!doctype html><html lang="en"><title>Webhook</title><main><h1>Webhook</h1>
    <p role="status">${escape(notice)}</p>
    ${form("", url, "Save")}
    ${webhook ? form(`/webhooks/${webhook.id}/token`, token, "Set token") : ""}
    ${webhook ? form(`/webhooks/${webhook.id}/secret`, "", "New secret") : ""}
    <ul>${rows.join("")}</ul></main>`;
}
