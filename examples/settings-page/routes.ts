import express, { type ErrorRequestHandler, type Request, type Router } from "express";
import pg from "pg";

import { type Delivery, page, type Webhook } from "./page.ts";

/** `accountOf` gives the signed-in user's account. Never take it from the form or the URL. */
export function webhookSettings(pool: pg.Pool, accountOf: (request: Request) => string): Router {
  async function load(account: string): Promise<{ webhook?: Webhook; deliveries: Delivery[] }> {
    const webhooks = await pool.query<Webhook>(
      "select id, url, header_names from hookpost.webhooks where account = $1 and key = 'main'",
      [account],
    );
    const deliveries = await pool.query<Delivery>(
      `select id, event, status, error from hookpost.deliveries
       where account = $1 and created_at > now() - interval '1 day'
       order by created_at desc limit 20`,
      [account],
    );
    return { webhook: webhooks.rows[0], deliveries: deliveries.rows };
  }

  const router = express.Router().use(express.urlencoded());

  router.get("/", async (request, response) => {
    response.send(page(request.baseUrl, await load(accountOf(request))));
  });

  router.post("/", async (request, response) => {
    const account = accountOf(request);
    const url = String(request.body.url).trim();
    const { webhook } = await load(account);
    // A token was meant for the old URL, so a new URL does not get it.
    const fields = webhook?.url === url ? { url } : { url, headers: {} };
    const saved = await pool.query<{ secret: string | null }>(
      "select secret from hookpost.put_webhook($1, 'main', $2)",
      [account, fields],
    );
    const secret = saved.rows[0]?.secret;
    const notice = secret ? `Your signing secret, shown only now: ${secret}` : "Saved.";
    response
      .set("Cache-Control", "no-store")
      .send(page(request.baseUrl, await load(account), notice));
  });

  router.post("/webhooks/:id/token", async (request, response) => {
    const token = String(request.body.token).trim();
    await pool.query("select hookpost.set_header($1, 'Authorization', $2, account => $3)", [
      request.params.id,
      token ? `Bearer ${token}` : null,
      accountOf(request),
    ]);
    response.redirect(303, request.baseUrl);
  });

  router.post("/deliveries/:id/resend", async (request, response) => {
    const values = [request.params.id, accountOf(request)];
    await pool.query("select hookpost.resend($1, account => $2)", values);
    response.redirect(303, request.baseUrl);
  });

  // A bad value, something that is not possible now, an unknown id, and one that is no UUID.
  const statuses: Record<string, number> = { 22023: 422, 55000: 409, P0002: 404, "22P02": 404 };
  const showRefusal: ErrorRequestHandler = async (error, request, response, next) => {
    const status = error instanceof pg.DatabaseError && statuses[error.code ?? ""];
    if (!status) return next(error);
    response
      .status(status)
      .send(page(request.baseUrl, await load(accountOf(request)), error.message));
  };
  return router.use(showRefusal);
}
