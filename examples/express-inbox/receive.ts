import express, { type ErrorRequestHandler, type Express, type RequestHandler } from "express";
import { VerificationError, verifySignature } from "hookpost";
import type { Pool } from "pg";

/** Verifies, stores and answers. All other work waits for `processInbox`. */
export function receiver(database: Pool, secrets: string[], brand?: string): Express {
  const app = express();
  app.use(logRequest);
  // The signature covers the bytes, so nothing may parse them first. A batch can be 2 MiB.
  app.use(express.raw({ type: () => true, limit: "2mb" }));

  app.post("/hooks", async (request, response) => {
    const body: Buffer = request.body ?? Buffer.alloc(0);
    verifySignature(body, request.headers, secrets, { brand });
    // PostgreSQL parses the text itself, and so keeps numbers that JavaScript would round.
    // A body with no key but `data` is a batch of envelopes.
    await database.query(
      `insert into inbox (id, envelope)
       select (envelope ->> 'id')::uuid, envelope
       from cast($1 as jsonb) body,
         jsonb_array_elements(case when body - 'data' = '{}' then body -> 'data' else jsonb_build_array(body) end) envelope
       on conflict (id) do nothing`,
      [body.toString()],
    );
    response.sendStatus(204);
  });

  app.use(answerError);
  return app;
}

/** One line of JSON for every request, whatever becomes of it. */
const logRequest: RequestHandler = (request, response, next) => {
  const time = new Date();
  response.on("close", () => {
    const status = response.writableEnded ? response.statusCode : null;
    const { method, path, body } = request;
    const error: string | undefined = response.locals.error;
    console.log(JSON.stringify({ time, method, path, status, error, body: body?.toString() }));
  });
  next();
};

const answerError: ErrorRequestHandler = (error, _request, response, next) => {
  if (response.headersSent) return next(error);
  response.locals.error = error.message;
  if (error instanceof VerificationError) {
    // The sender's log shows this text.
    response.status(401).type("text").send(error.message);
  } else {
    // If the delivery could not be stored, any status but 2xx has it sent again.
    response.sendStatus(error.status ?? 500);
  }
};
