import express, {
  type ErrorRequestHandler,
  type Request,
  type Response,
  type Router,
} from "express";
import pg from "pg";

import { type Delivery, page, type Webhook } from "./page.ts";

/** `accountOf` gives the signed-in user's account. Never take it from the form or the URL. */
export function webhookSettings(pool: pg.Pool, accountOf: (request: Request) => string): Router {
  async function webhookOf(account: string): Promise<Webhook | undefined> {
    const sql =
      "select id, url, header_names from hookpost.webhooks where account = $1 and key = 'main'";
    return (await pool.query<Webhook>(sql, [account])).rows[0];
  }

  async function show(request: Request, response: Response, notice: string): Promise<void> {
    const account = accountOf(request);
    const deliveries = await pool.query<Delivery>(
      `select id, event, status, error from hookpost.deliveries
       where account = $1 order by created_at desc limit 20`,
      [account],
    );
    const html = page(request.baseUrl, await webhookOf(account), deliveries.rows, notice);
    response.set("Cache-Control", "no-store").send(html);
  }

  const router = express.Router().use(express.urlencoded());

  router.get("/", (request, response) => show(request, response, ""));

  router.post("/", async (request, response) => {
    const account = accountOf(request);
    const url = String(request.body.url).trim();
    const webhook = await webhookOf(account);
    // A token was meant for the old URL, so a new URL does not get it.
    const fields = webhook?.url === url ? { url } : { url, headers: {} };
    const saved = await pool.query<{ secret: string | null }>(
      "select secret from hookpost.put_webhook($1, 'main', $2)",
      [account, fields],
    );
    const secret = saved.rows[0]?.secret;
    await show(request, response, secret ? `Your secret, shown only now: ${secret}` : "Saved.");
  });

  router.post("/webhooks/:id/secret", async (request, response) => {
    const sql = "select hookpost.rotate_secret($1, account => $2) as secret";
    const { rows } = await pool.query(sql, [request.params.id, accountOf(request)]);
    await show(request, response, `Your new secret: ${rows[0].secret}`);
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
    await show(request, response.status(status), error.message);
  };
  return router.use(showRefusal);
}
