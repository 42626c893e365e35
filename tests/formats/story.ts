// What a dump holds. Each webhook has an account of its own, whose name is also its URL's path.

import { answers, authority, db, one, origin, passTime, requests, work } from "./release.ts";

/** By account. The newest secret comes first. */
const webhooks: Record<string, { id: string; secrets: string[] }> = {};

async function emit(account: string, count = 1, further = ""): Promise<void> {
  await db.query(
    `select hookpost.emit($1, 'invoice.paid', jsonb_build_object('n', n, 'note', 'Grüße "✓"')${further})
     from generate_series(1, $2::integer) n`,
    [account, count],
  );
}

async function add(account: string, status: number, events: number, further = ""): Promise<string> {
  const create = `select to_jsonb(w) from hookpost.create_webhook($1, $2${further}) w`;
  const made = await one<{ id: string; secret: string }>(create, account, `${origin}/${account}`);
  webhooks[account] = { id: made.id, secrets: [made.secret] };
  answers.set(account, status);
  await emit(account, events);
  return made.id;
}

const call = (name: string, id: string) => one(`select hookpost.${name}($1)`, id);

async function rotate(account: string): Promise<void> {
  const webhook = webhooks[account];
  webhook?.secrets.unshift(await call("rotate_secret", webhook.id));
}

const attemptAll = () =>
  work(() => one("select count(*) = 0 from hookpost.deliveries where next_attempt_at <= now()"));

async function setUp(): Promise<void> {
  await db.query(`
    update hookpost.settings set allowed_networks = '{127.0.0.1}', retry_schedule = '{}',
      retention = '100 years', request_timeout = '1 minute', portal_url = 'https://hooks.example.com';
    select hookpost.grant_access('test_' || part, part) from unnest('{app, worker, portal}'::text[]) part;
    select hookpost.declare_event_type('invoice.paid', 'An invoice was paid.', '{"type": "object"}', '{"n": 1}');
    select hookpost.set_account('gone', 'Müller & Co', '{ops@example.com}', 'de');
    create schema billing;
    create view billing.report as select id, status, attempts, body from hookpost.deliveries;
    create table billing.invoices (id serial primary key, account text, total numeric);
    select hookpost.watch('billing.invoices', 'invoice', 'account', '{id, total}');
    grant usage on schema hookpost to test_reader;
    grant execute on function hookpost.emit to test_reader`);
}

async function addEndedDeliveries(): Promise<void> {
  await add("done", 200, 2);
  await add("failed", 503, 1);
  await add("gone", 410, 1);
  await add("untried", 200, 0);
  await add("watching", 200, 0);
  await db.query("insert into billing.invoices (account, total) values ('watching', 12.50)");
  const recovered = await add("recovered", 200, 0);
  await call("pause_webhook", recovered);
  await emit("recovered");
  await call("resume_webhook", recovered);
  await one("select hookpost.recover($1, '-infinity')", recovered);
  await attemptAll();
}

/** One of each kind of request. */
async function addRetries(): Promise<void> {
  await add("retrying", 500, 2);
  await add("standard", 500, 1, ", signing => 'standard'");
  await add("ed25519", 500, 1, ", signing => 'ed25519'");
  const fields = `, events => '{invoice.*}', filter => '{"n": 2}', headers => '{"X-Key": "k3y"}',
    secret => 'a secret of their own', description => 'Büro', max_in_flight => 2, rate_limit => 50`;
  await add("custom", 500, 2, fields);
  // Since format 2.
  await add("svix", 500, 1, ", signing => 'svix'");
  await add("ordered", 500, 0, ", ordered => true");
  await emit("ordered", 4, ", ordering_key => 'invoice-7'");
  await add("pinned", 500, 0, ", version => '2'");
  const traceparent = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
  await emit("pinned", 1, `, other_versions => '{"2": {"v": 2}}', traceparent => '${traceparent}'`);
  const oauth = { token_url: `${origin}/token`, client_id: "a b", client_secret: "s", scope: "x" };
  await add("oauth", 500, 1, `, oauth => '${JSON.stringify(oauth)}'`);
  await add("authority", 500, 1, `, ca_certificate => '${authority.certificate}'`);
  const template = await add("template", 500, 1, `, template => '{"text": "Old: {{event}}"}'`);
  await attemptAll();

  await rotate("ed25519");
  await db.query("set hookpost.actor = 'jo@example.com'");
  const changes = { template: { text: "New: {{data.note}}", data: "{{data}}" } };
  await one("select hookpost.update_webhook($1, $2)", template, changes);
}

/** Discarding, importing, and the settings that format 2 added. */
async function addTraces(): Promise<void> {
  await add("discarded", 200, 0);
  await db.query(`
    select hookpost.emit('discarded', 'invoice.paid', '{}', event_id => 'withdrawn');
    select hookpost.discard_events(account => 'discarded');
    select hookpost_private.import_svix_app('{"id": "app_1", "uid": "imported", "name": "Imported"}', '[]');
    select hookpost.grant_access('test_reader', 'reader');
    update hookpost.settings set display_name = 'Beep', accent_color = '#0a7', respect_retry_after = true,
      webhook_defaults = '{"max_in_flight": 8}'`);
}

/** A worker is killed with requests open, and none runs after that. */
async function leaveWorkUnfinished(): Promise<void> {
  const resumed = await add("resumed", 500, 1);
  const paused = await add("paused", 500, 3);
  const deleted = await add("deleted", 500, 1);
  await add("erased", 500, 1);
  await attemptAll();

  const count = (path: string) => requests.filter((request) => request.path === path).length;
  await add("interrupted", 0, 1);
  await work(() => count("interrupted") === 1, "SIGKILL");
  passTime(120);
  await add("leased", 0, 2);
  await work(() => count("interrupted") === 2 && count("leased") === 2, "SIGKILL");

  await call("pause_webhook", paused);
  await emit("resumed");
  await call("pause_webhook", resumed);
  await emit("resumed");
  await call("resume_webhook", resumed);
  await emit("resumed");
  await call("delete_webhook", deleted);
  await call("delete_account", "erased");
  await emit("late");
  await add("untaken", 200, 2);
  await rotate("untaken");
}

/** Returns what the release has handed out, and no view shows. */
export async function fill() {
  await setUp();
  const late = await add("late", 200, 1);
  await addEndedDeliveries();
  const reader = {
    id: late,
    cursor: await one("select next_cursor from hookpost.catch_up($1)", late),
  };
  await db.query("update hookpost.settings set retry_schedule = '{1 hour}'");
  await addRetries();
  await addTraces();
  await leaveWorkUnfinished();
  return {
    webhooks,
    reader,
    link: await one("select hookpost.portal_link('done')"),
    apiKey: await one("select hookpost.create_api_key('done', 'reports')"),
    appKey: await one("select hookpost.create_app_key('billing')"),
  };
}
