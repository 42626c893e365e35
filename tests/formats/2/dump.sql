--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: billing; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA billing;


--
-- Name: hookpost; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA hookpost;


--
-- Name: hookpost_private; Type: SCHEMA; Schema: -; Owner: -
--

CREATE SCHEMA hookpost_private;


--
-- Name: pgcrypto; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS pgcrypto WITH SCHEMA public;


--
-- Name: EXTENSION pgcrypto; Type: COMMENT; Schema: -; Owner: -
--

COMMENT ON EXTENSION pgcrypto IS 'cryptographic functions';


--
-- Name: catch_up_page; Type: TYPE; Schema: hookpost; Owner: -
--

CREATE TYPE hookpost.catch_up_page AS (
	events text[],
	next_cursor text,
	has_more boolean
);


--
-- Name: created_webhook; Type: TYPE; Schema: hookpost; Owner: -
--

CREATE TYPE hookpost.created_webhook AS (
	id uuid,
	secret text
);


--
-- Name: test_outcome; Type: TYPE; Schema: hookpost; Owner: -
--

CREATE TYPE hookpost.test_outcome AS (
	status_code integer,
	duration_ms integer,
	error text,
	response text
);


--
-- Name: delivery_status; Type: TYPE; Schema: hookpost_private; Owner: -
--

CREATE TYPE hookpost_private.delivery_status AS ENUM (
    'pending',
    'succeeded',
    'failed'
);


--
-- Name: imported; Type: TYPE; Schema: hookpost_private; Owner: -
--

CREATE TYPE hookpost_private.imported AS (
	kind text,
	name text,
	outcome text,
	notes text[]
);


--
-- Name: load; Type: TYPE; Schema: hookpost_private; Owner: -
--

CREATE TYPE hookpost_private.load AS (
	requests integer,
	bytes bigint
);


--
-- Name: log_entry; Type: TYPE; Schema: hookpost_private; Owner: -
--

CREATE TYPE hookpost_private.log_entry AS (
	created_at timestamp with time zone,
	event bigint,
	webhook integer,
	id uuid
);


--
-- Name: report; Type: TYPE; Schema: hookpost_private; Owner: -
--

CREATE TYPE hookpost_private.report AS (
	lease bigint,
	webhook integer,
	event bigint,
	delivery uuid,
	started_ago_us bigint,
	duration_ms integer,
	status_code smallint,
	error text,
	response text,
	revision integer,
	is_refused boolean,
	retry_after integer
);


--
-- Name: verdict; Type: TYPE; Schema: hookpost_private; Owner: -
--

CREATE TYPE hookpost_private.verdict AS ENUM (
    'succeeded',
    'failed',
    'interrupted',
    'unsent'
);


--
-- Name: result; Type: TYPE; Schema: hookpost_private; Owner: -
--

CREATE TYPE hookpost_private.result AS (
	place tid,
	webhook integer,
	event bigint,
	generation integer,
	delivery uuid,
	number integer,
	verdict hookpost_private.verdict,
	due_at timestamp with time zone,
	started_at timestamp with time zone,
	duration_ms integer,
	status_code smallint,
	error text,
	response text,
	revision integer,
	retry_after integer,
	lane text
);


--
-- Name: template_part; Type: TYPE; Schema: hookpost_private; Owner: -
--

CREATE TYPE hookpost_private.template_part AS (
	literal text,
	path text[],
	is_whole_string boolean
);


--
-- Name: catch_up(uuid, text, timestamp with time zone, integer); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.catch_up(webhook uuid, cursor text DEFAULT NULL::text, since timestamp with time zone DEFAULT NULL::timestamp with time zone, page_size integer DEFAULT 100) RETURNS hookpost.catch_up_page
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  return hookpost_private.feed_page(hookpost_private.find_webhook(webhook), cursor, since, page_size, subscribed_then => false);
end
$$;


--
-- Name: create_api_key(text, text, uuid, boolean); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.create_api_key(account text, name text DEFAULT NULL::text, webhook uuid DEFAULT NULL::uuid, read_only boolean DEFAULT false) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  holder integer := hookpost_private.ensure_account(account);
begin
  if (select count(*) from hookpost_private.tokens t where t.account_key = holder and t.kind = 'api_key') >= 200 then
    perform hookpost_private.refuse('account', 'has 200 API keys, which is the limit', 'Revoke one first.');
  end if;
  return hookpost_private.new_token(
    'api_key', holder, hookpost_private.own_webhook(holder, webhook), case when read_only then 'read' else 'manage' end, null,
    hookpost_private.checked_line('name', name, 255)
  );
end
$$;


--
-- Name: create_app_key(text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.create_app_key(name text) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  service text := hookpost_private.checked_line('name', name, 255);
  token text := 'hpa_' || hookpost_private.random_token();
begin
  if service is null then
    perform hookpost_private.refuse('name', 'must say which service has the key');
  end if;
  insert into hookpost_private.app_keys (hash, name, ending) values (sha256(convert_to(token, 'UTF8')), service, right(token, 4));
  return token;
end
$$;


--
-- Name: create_webhook(text, text, text[], jsonb, text, text, text, integer, integer, jsonb, jsonb, text, boolean, jsonb, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.create_webhook(account text, url text, events text[] DEFAULT '{*}'::text[], headers jsonb DEFAULT '{}'::jsonb, secret text DEFAULT NULL::text, description text DEFAULT NULL::text, signing text DEFAULT NULL::text, max_in_flight integer DEFAULT NULL::integer, rate_limit integer DEFAULT NULL::integer, filter jsonb DEFAULT NULL::jsonb, template jsonb DEFAULT NULL::jsonb, version text DEFAULT NULL::text, ordered boolean DEFAULT NULL::boolean, oauth jsonb DEFAULT NULL::jsonb, ca_certificate text DEFAULT NULL::text) RETURNS hookpost.created_webhook
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  return hookpost_private.add_webhook(account, (
    select jsonb_object_agg(f.key, f.value)
    from jsonb_each(jsonb_build_object(
      'url', url, 'events', events, 'headers', headers, 'secret', secret, 'description', description,
      'signing', signing, 'max_in_flight', max_in_flight, 'rate_limit', rate_limit, 'filter', filter,
      'template', template, 'version', version, 'ordered', ordered, 'oauth', oauth, 'ca_certificate', ca_certificate
    )) f
    -- A template that is JSON's null asks for the envelope, whatever `webhook_defaults` has.
    where f.value <> 'null' or f.key = 'url' or (f.key = 'template' and template is not null)
  ));
end
$$;


--
-- Name: declare_event_type(text, text, jsonb, jsonb, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.declare_event_type(event text, description text DEFAULT NULL::text, schema jsonb DEFAULT NULL::jsonb, example jsonb DEFAULT NULL::jsonb, version text DEFAULT '1'::text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
declare
  wanted hookpost_private.event_types;
begin
  wanted.type := hookpost_private.checked_type('event', hookpost_private.trimmed(event));
  wanted.version := hookpost_private.checked_id('version', coalesce(version, '1'));
  wanted.description := nullif(replace(hookpost_private.trimmed(description), E'\r\n', E'\n'), '');
  wanted.schema := hookpost_private.checked_schema(nullif(schema, 'null'));
  wanted.example := nullif(example, 'null');
  if length(wanted.description) > 10000 then
    perform hookpost_private.refuse('description', format('is %s characters long; the limit is 10000', length(wanted.description)));
  elsif example is not null and coalesce(octet_length(hookpost_private.compact_json(example)) > 65536, true) then
    perform hookpost_private.refuse('example', 'is over its limit of 64 KiB');
  end if;

  insert into hookpost_private.event_types as t (type, version, description, schema, example)
  values (wanted.type, wanted.version, wanted.description, wanted.schema, wanted.example)
  on conflict on constraint event_types_pkey do update
  set description = excluded.description, schema = excluded.schema, example = excluded.example
  where (t.description, t.schema, t.example) is distinct from (excluded.description, excluded.schema, excluded.example);
  return found;
end
$$;


--
-- Name: delete_account(text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.delete_account(account text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  gone integer := hookpost_private.account_key(account);
begin
  perform from hookpost_private.accounts a where a.key = gone for no key update;
  perform hookpost.delete_webhook(w.id)
  from (
    select w.id from hookpost_private.webhooks w
    where w.account_key = gone and w.deleted_at is null
    order by w.key
    for no key update
  ) w;
  delete from hookpost_private.accounts a where a.key = gone;
  insert into hookpost_private.purges (account_key) values (gone);
  return true;
end
$$;


--
-- Name: delete_event_type(text, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.delete_event_type(event text, version text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
declare
  declared hookpost_private.event_types := hookpost_private.find_event_type(event, version);
begin
  delete from hookpost_private.event_types t where t.type = declared.type and t.version = coalesce(version, t.version);
  return found;
end
$$;


--
-- Name: delete_webhook(uuid); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.delete_webhook(webhook uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
begin
  -- First, since the operator is told nothing of a deleted webhook.
  perform hookpost_private.record_change(w.key, 'deleted', w);
  update hookpost_private.webhooks
  set deleted_at = clock_timestamp(), url = '', secret = '', private_key = '', headers = '{}', filter = null, description = null,
    template = null, template_parts = null, oauth = null, ca_certificate = null
  where key = w.key;
  delete from hookpost_private.older_secrets o where o.webhook = w.key;
  delete from hookpost_private.tokens t where t.webhook = w.key;
  delete from hookpost_private.tests t where t.webhook = w.key;
  delete from hookpost_private.mails m where m.account_key = w.account_key and m.webhook = w.key;
  return true;
end
$$;


--
-- Name: discard_events(timestamp with time zone, timestamp with time zone, text[], text, jsonb, boolean, integer); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.discard_events(since timestamp with time zone DEFAULT NULL::timestamp with time zone, until timestamp with time zone DEFAULT NULL::timestamp with time zone, events text[] DEFAULT NULL::text[], account text DEFAULT NULL::text, containing jsonb DEFAULT NULL::jsonb, dry_run boolean DEFAULT false, batch_size integer DEFAULT 10000) RETURNS bigint
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_custom_plan'
    AS $$
#variable_conflict use_variable
declare
  account_key integer := case when account is not null then hookpost_private.account_key(account) end;
  patterns text[];
  matches bigint;
  seqs bigint[];
begin
  perform hookpost_private.check_range(since, until);
  if num_nonnulls(since, until, events, account, containing) = 0 then
    perform hookpost_private.refuse('since', 'no condition is given', 'Give since, until, events, account or containing. For all events, give events => ''{*}''.');
  elsif containing in ('{}', '[]') or jsonb_typeof(containing) not in ('object', 'array') then
    -- JSON that was encoded twice is a string, and would quietly match nothing.
    perform hookpost_private.refuse('containing', 'must be a JSON object or array with something in it', 'For example {"user": {"id": 7}}');
  elsif batch_size not between 1 and 1000000 then
    perform hookpost_private.refuse('batch_size', 'must be from 1 to 1000000');
  elsif dry_run is not true and current_setting('transaction_isolation') <> 'read committed' then
    raise object_not_in_prerequisite_state using
      message = 'discard_events needs the isolation level read committed, to see the deliveries that workers write meanwhile';
  end if;
  if events is not null then
    patterns := hookpost_private.like_patterns(hookpost_private.checked_subscription(to_jsonb(events)));
  end if;

  select count(*), array_agg(e.seq) filter (where dry_run is not true) into matches, seqs
  from (
    select e.seq
    from hookpost_private.events e
    where (since is null or e.created_at >= since)
      and (until is null or e.created_at < until)
      and (patterns is null or e.type like any (patterns))
      and (account_key is null or e.account_key = account_key)
      and (containing is null or e.data::jsonb @> containing or exists (select from jsonb_each(e.other_versions) v where v.value @> containing))
    order by case when dry_run is not true then e.seq end desc
    limit case when dry_run is not true then coalesce(batch_size, 10000) end
  ) e;

  if seqs is not null then
    insert into hookpost_private.discards (account_key, id_hash, created_at)
    select e.account_key, hookpost_private.id_hash(e.id), e.created_at from hookpost_private.events e where e.seq = any (seqs) order by e.seq
    on conflict on constraint discards_pkey do update set created_at = excluded.created_at, discarded_at = excluded.discarded_at;
    perform hookpost_private.remove_events(seqs);
  end if;
  return matches;
end
$$;


--
-- Name: emit(text, text, jsonb, text, timestamp with time zone, text, text, jsonb, text, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.emit(account text, event text, data jsonb, event_id text DEFAULT NULL::text, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, version text DEFAULT '1'::text, resource_url text DEFAULT NULL::text, other_versions jsonb DEFAULT NULL::jsonb, ordering_key text DEFAULT NULL::text, traceparent text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
#variable_conflict use_variable
declare
  compact text;
  size integer;
  stored_type text;
begin
  account := hookpost_private.checked_id('account', account);
  event := hookpost_private.checked_type('event', event);
  compact := hookpost_private.compact_json(data);
  -- Each transaction sets up the expressions that it reaches, so what is left out should not be reached.
  if event_id is null then
    event_id := gen_random_uuid()::text;
  else
    event_id := hookpost_private.checked_id('event_id', event_id);
  end if;
  if version is distinct from '1' then
    version := hookpost_private.checked_id('version', coalesce(version, '1'));
  end if;
  if resource_url is not null then
    resource_url := hookpost_private.checked_line('resource_url', resource_url, 2048);
  end if;
  if data is null then
    perform hookpost_private.refuse('data', 'must not be null', 'Use ''{}'' for an event without data.');
  elsif compact is null then
    perform hookpost_private.refuse_for('too_large', '', 'data', 'is over its limit of 1 MiB as sent', 'Send the record''s id and a resource_url.');
  elsif occurred_at < '0001-01-01Z' or occurred_at >= '10000-01-01Z' then
    perform hookpost_private.refuse('occurred_at', 'must lie in the years 1 to 9999');
  elsif exists (select from hookpost_private.stored_settings s where s.singleton and s.strict_event_types) then
    perform hookpost_private.require_declared(event, version);
  end if;

  if num_nonnulls(other_versions, ordering_key, traceparent) > 0 then
    other_versions := nullif(nullif(other_versions, 'null'), '{}');
    size := case when other_versions is not null then hookpost_private.measure_versions(other_versions, event, version, 1048576 - octet_length(compact)) end;
    ordering_key := case when hookpost_private.trimmed(ordering_key) <> '' then hookpost_private.checked_id('ordering_key', ordering_key) end;
    traceparent := hookpost_private.valid_traceparent(traceparent);
  end if;

  if not hookpost_private.store_event(
    account, event_id, event, data, compact, occurred_at, version, resource_url, ordering_key, traceparent, other_versions, size
  ) then
    select e.type into stored_type
    from hookpost_private.events e
    where e.account_key = (select a.key from hookpost_private.accounts a where a.id = account) and e.id = event_id;
    if stored_type <> event then
      perform hookpost_private.refuse('event_id', format('%s already names an event of type %s', hookpost_private.shown(event_id), stored_type),
        'An event id names one change, not a record. Put the kind of change into the id.');
    end if;
  end if;
  return event_id;
end
$$;


--
-- Name: explain_event(text, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.explain_event(account text, event_id text) RETURNS TABLE(webhook_id uuid, outcome text, delivery_id uuid, detail text)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
declare
  account_key integer := (select a.key from hookpost_private.accounts a where a.id = account);
begin
  perform hookpost_private.checked_id('account', account), hookpost_private.checked_id('event_id', event_id);
  return query
  select o.webhook_id, o.outcome, o.delivery_id, concat_ws(' ',
    case o.outcome
      when 'succeeded' then format('Attempt %s succeeded.', o.attempts)
      when 'failed' then format('Attempts: %s. Error: %s', o.attempts, rtrim(o.error, '.') || '.')
      when 'pending' then concat_ws(' ',
        'Attempt ' || o.attempts || ' failed: ' || rtrim(o.error, '.') || '.',
        coalesce(
          'It waits for the delivery ' || o.waits_for || ', which has the same ordering key.',
          'The next attempt is due at ' || hookpost_private.utc(o.next_attempt_at) || '.',
          'A request is under way.'
        )
      )
      when 'paused' then 'The webhook was paused when the event was stored.'
      when 'not_subscribed' then coalesce(
        'The webhook subscribed to ' || array_to_string(o.events, ', ') || ', and the event is of type ' || o.type || '.',
        'The webhook had other event types or another filter then.'
      )
      when 'filtered' then format('The data does not contain the filter %s.', o.filter)
      when 'created_later' then format('The webhook did not exist yet at %s.', hookpost_private.utc(o.stored_at))
      when 'discarded' then format('The event was discarded at %s, with its deliveries.', hookpost_private.utc(o.discarded_at))
    end,
    case when o.is_deleted then 'The webhook has been deleted.' end
  ) collate "default"
  from hookpost_private.event_outcomes(account_key, event_id) o;

  if not found and not exists (
    select from hookpost_private.events e where e.account_key = account_key and e.id in (event_id, hookpost_private.trimmed(event_id))
  ) then
    raise no_data_found using
      message = format('event_id: the account %s has no stored event with the id %s', hookpost_private.shown(account), hookpost_private.shown(event_id)),
      hint = 'Its transaction rolled back or is still open, the account had no webhook then, it is past the retention, or an id is spelled differently.';
  end if;
end
$$;


--
-- Name: grant_access(name, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.grant_access(role name, part text) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  grantee regrole := (select r.oid from pg_roles r where r.rolname = role);
  wanted text := lower(hookpost_private.trimmed(part));
  is_new boolean;
begin
  if wanted is null or wanted not in ('app', 'worker', 'portal', 'reader') then
    perform hookpost_private.refuse('part', format('%s is not a part', hookpost_private.shown(part)), 'Use app, worker, portal or reader.');
  elsif grantee is null then
    raise no_data_found using message = format('role: there is none with the name %s', hookpost_private.shown(role));
  end if;
  -- A copy made without privileges, as Rails makes one, has every function open to PUBLIC.
  revoke all on all routines in schema hookpost, hookpost_private from public;
  is_new := not has_function_privilege(grantee, format('hookpost_private.is_%s()', wanted), 'execute');
  perform hookpost_private.grant_part(grantee, wanted);
  return is_new;
end
$$;


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: webhooks; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.webhooks (
    key integer NOT NULL,
    account_key integer NOT NULL,
    generation integer DEFAULT 1 NOT NULL,
    open_generation integer GENERATED ALWAYS AS (
CASE
    WHEN ((pause_reason IS NULL) AND (deleted_at IS NULL)) THEN generation
    ELSE 0
END) STORED NOT NULL,
    max_in_flight integer NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    account text NOT NULL COLLATE pg_catalog."C",
    patterns text[] NOT NULL COLLATE pg_catalog."C",
    filter jsonb,
    rate_limit integer,
    pause_reason text,
    paused_at timestamp with time zone,
    deleted_at timestamp with time zone,
    overlap_until timestamp with time zone,
    signing text NOT NULL,
    url text NOT NULL,
    secret text NOT NULL,
    private_key bytea NOT NULL,
    headers jsonb NOT NULL,
    events text[] NOT NULL,
    description text,
    revision integer DEFAULT 0 NOT NULL,
    filter_changed_at timestamp with time zone,
    public_key bytea,
    template jsonb,
    template_parts hookpost_private.template_part[],
    version text,
    oauth jsonb,
    ca_certificate text,
    held_until timestamp with time zone,
    ordered boolean DEFAULT false NOT NULL,
    CONSTRAINT webhooks_pause_reason_check CHECK ((pause_reason = ANY (ARRAY['manual'::text, 'gone'::text, 'failures'::text])))
);


--
-- Name: count_missed(hookpost_private.webhooks, timestamp with time zone, timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.count_missed(w hookpost_private.webhooks, since timestamp with time zone, until timestamp with time zone, OUT failed integer, OUT waiting integer, OUT skipped integer, OUT oldest timestamp with time zone, OUT filtered integer, OUT not_subscribed integer) RETURNS record
    LANGUAGE plpgsql STABLE
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_custom_plan'
    AS $$
begin
  perform hookpost_private.check_range(since, until);
  select
    coalesce(sum(c.count) filter (where c.kind = 'failed' and c.obstacle is null), 0),
    coalesce(sum(c.count) filter (where c.kind = 'waiting' and c.obstacle is null), 0),
    coalesce(sum(c.count) filter (where c.kind = 'skipped' and c.obstacle is null), 0),
    min(c.oldest) filter (where c.obstacle is null),
    coalesce(sum(c.count) filter (where c.obstacle = 'filtered'), 0),
    coalesce(sum(c.count) filter (where c.obstacle = 'not_subscribed'), 0)
  into failed, waiting, skipped, oldest, filtered, not_subscribed
  from (
    -- With a constant kind, each count is of one index alone, which is twice as fast.
    select 'failed', m.obstacle, count(*), min(m.created_at) from hookpost_private.missed_deliveries(w, since, until) m where m.kind = 'failed' group by 2
    union all
    select 'waiting', m.obstacle, count(*), min(m.created_at) from hookpost_private.missed_deliveries(w, since, until) m where m.kind = 'waiting' group by 2
    union all
    select 'skipped', m.obstacle, count(*), min(m.created_at) from hookpost_private.missed_deliveries(w, since, until) m where m.kind = 'skipped' group by 2
  ) c (kind, obstacle, count, oldest);
end
$$;


--
-- Name: find_webhook(uuid, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.find_webhook(webhook uuid, for_change boolean DEFAULT false) RETURNS hookpost_private.webhooks
    LANGUAGE plpgsql
    AS $$
declare
  w hookpost_private.webhooks;
begin
  if webhook is null then
    perform hookpost_private.refuse('webhook', 'must not be null');
  elsif for_change then
    perform from hookpost_private.webhooks where id = webhook for no key update;
  end if;
  select * into w from hookpost_private.webhooks where id = webhook and deleted_at is null;
  if not found then
    perform hookpost_private.report_missing('webhook', webhook);
  end if;
  return w;
end
$$;


--
-- Name: missed(uuid, timestamp with time zone, timestamp with time zone); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.missed(webhook uuid, since timestamp with time zone DEFAULT NULL::timestamp with time zone, until timestamp with time zone DEFAULT NULL::timestamp with time zone, OUT failed integer, OUT waiting integer, OUT skipped integer, OUT oldest timestamp with time zone) RETURNS record
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 SELECT m.failed,
     m.waiting,
     m.skipped,
     m.oldest
    FROM hookpost_private.count_missed(hookpost_private.find_webhook(missed.webhook), missed.since, missed.until) m(failed, waiting, skipped, oldest, filtered, not_subscribed);
END;


--
-- Name: short_hash(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.short_hash(value text) RETURNS text
    LANGUAGE sql STABLE
    RETURN "left"(encode(sha256(convert_to(value, 'UTF8'::name)), 'hex'::text), 8);


--
-- Name: component_name(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.component_name(type text, version text) RETURNS text
    LANGUAGE sql STABLE
    RETURN (regexp_replace(((type || '.v'::text) || version), '[^A-Za-z0-9._-]'::text, '_'::text, 'g'::text) || CASE WHEN ((type ~ '[:/]'::text) OR (version !~ '^[0-9.-]+$'::text)) THEN ('-'::text || hookpost_private.short_hash(((type || ' '::text) || version))) ELSE ''::text END);


--
-- Name: component_ref(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.component_ref(name text) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN jsonb_build_object('$ref', ('#/components/schemas/'::text || name));


--
-- Name: data_components(text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.data_components(root text, schema jsonb) RETURNS TABLE(name text, component jsonb)
    LANGUAGE plpgsql STABLE
    AS $_$
begin
  -- The empty path unpacks the schema once, and not for each part.
  schema := schema #> '{}';
  return query
  with parts as materialized (
    select p.path, p.keyword, p.steps, case when p.fault is null then p.target end as target from hookpost_private.schema_parts(schema) p
  )
  select hookpost_private.part_name(root, schema, c.path), hookpost_private.portable_schema(schema #> c.path, c.path, (
    select jsonb_object_agg((p.path || p.steps)::text, hookpost_private.component_ref(hookpost_private.part_name(root, schema, p.target)) -> '$ref')
    from parts p
    where p.target is not null
  ))
  from (
    select p.path from parts p where p.path = '{}' or p.keyword in ('$defs', 'definitions')
    union
    select p.target from parts p where p.target is not null
  ) c;
end
$_$;


--
-- Name: envelope(uuid, text, text, timestamp with time zone, text, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.envelope(delivery uuid, type text, version text, occurred_at timestamp with time zone, account text, resource_url text, data text) RETURNS text
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN concat('{"id":"', delivery, '","event":"', type, '","version":', to_json(version), ',"occurredAt":"', to_char((occurred_at AT TIME ZONE 'UTC'::text), 'YYYY-MM-DD"T"HH24:MI:SS.US'::text), 'Z","accountId":', to_json(account), (',"resourceUrl":'::text || (to_json(resource_url))::text), ',"data":', data, '}');


--
-- Name: envelope_schema(text, text, text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.envelope_schema(type text, version text, description text, data jsonb) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN jsonb_strip_nulls(jsonb_build_object('type', 'object', 'description', description, 'required', '["id", "event", "version", "occurredAt", "accountId", "data"]'::jsonb, 'properties', ('{"id": {"type": "string", "format": "uuid", "description": "The delivery id. It is the same in every attempt: deduplicate by it."}, "accountId": {"type": "string"}, "occurredAt": {"type": "string", "format": "date-time"}, "resourceUrl": {"type": "string", "description": "A link to the full record."}}'::jsonb || jsonb_build_object('event', jsonb_build_object('type', 'string', 'const', type), 'version', jsonb_build_object('type', 'string', 'const', version), 'data', data))));


--
-- Name: header_parameters(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.header_parameters(brand text) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN (SELECT jsonb_agg(jsonb_build_object('name', format('X-%s-%s'::text, header_parameters.brand, h.name), 'in', 'header', 'required', true, 'description', h.description, 'schema', jsonb_build_object('type', 'string'))) AS jsonb_agg FROM (VALUES ('Webhook-Id'::text,'The webhook''s id.'::text), ('Event'::text,'The event type.'::text), ('Delivery'::text,'The delivery id.'::text), ('Attempt'::text,'The attempt''s number, from 1.'::text), ('Signature'::text,'`t=<unix seconds>,v1=<hex>`: the HMAC-SHA256 of `<t>.<body>`, keyed with the secret.'::text)) h(name, description));


--
-- Name: stored_settings; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.stored_settings (
    singleton boolean DEFAULT true NOT NULL,
    brand text,
    retry_schedule interval[],
    retry_jitter double precision,
    request_timeout interval,
    pause_after integer,
    retention interval,
    allowed_networks cidr[],
    portal_url text,
    webhook_page_url text,
    notify boolean,
    hold_sending boolean,
    environment text,
    strict_event_types boolean,
    warn_after interval,
    operator_account text,
    portal_frame_origins text[],
    display_name text,
    logo_url text,
    accent_color text,
    webhook_defaults jsonb,
    respect_retry_after boolean,
    CONSTRAINT stored_settings_singleton_check CHECK (singleton)
);


--
-- Name: TABLE stored_settings; Type: COMMENT; Schema: hookpost_private; Owner: -
--

COMMENT ON TABLE hookpost_private.stored_settings IS 'For `hookpost migrate`, should hookpost_private.installed() be lost: {"release": [0, 2, 0], "migrations": {"V1__core.sql": "98b551b51d8860d0", "V6__mail.sql": "f3b04841bd0de037", "V4__queue.sql": "060c9a86c1442e6c", "V8__forms.sql": "571b37107c2de7d0", "V11__order.sql": "f78c5126da635337", "V2__portal.sql": "db9fc6656038498d", "V5__watches.sql": "13fcdb16a680d9d6", "V7__history.sql": "4889d08f511b1432", "V13__imports.sql": "9f89ad1ce72bfa5e", "V3__features.sql": "93f9d60fba4a8883", "V9__recovery.sql": "a76f071a31caef72", "V10__requests.sql": "95c8246d23532d0e", "V12__app_keys.sql": "fc1e1b5d12c984e2"}, "oldest_binary": [0, 2, 0]}';


--
-- Name: settings; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.settings AS
 SELECT COALESCE(s.brand, 'BeepClock'::text) AS brand,
    COALESCE(s.retry_schedule, '{00:01:00,00:05:00,00:30:00,02:00:00,08:00:00,24:00:00}'::interval[]) AS retry_schedule,
    COALESCE(s.retry_jitter, (0.1)::double precision) AS retry_jitter,
    COALESCE(s.request_timeout, '00:00:10'::interval) AS request_timeout,
    COALESCE(s.pause_after, 20) AS pause_after,
    COALESCE(s.retention, '30 days'::interval) AS retention,
    COALESCE(s.allowed_networks, '{}'::cidr[]) AS allowed_networks,
    COALESCE(s.portal_url, 'http://localhost:8080'::text) AS portal_url,
    s.webhook_page_url,
    COALESCE(s.notify, true) AS notify,
    COALESCE(s.hold_sending, false) AS hold_sending,
    s.environment,
    COALESCE(s.strict_event_types, false) AS strict_event_types,
    COALESCE(s.warn_after, '01:00:00'::interval) AS warn_after,
    s.operator_account,
    COALESCE(s.portal_frame_origins, '{}'::text[]) AS portal_frame_origins,
    COALESCE(s.display_name, s.brand, 'BeepClock'::text) AS display_name,
    s.logo_url,
    s.accent_color,
    COALESCE(s.webhook_defaults, '{}'::jsonb) AS webhook_defaults,
    COALESCE(s.respect_retry_after, false) AS respect_retry_after
   FROM (( SELECT) one
     LEFT JOIN hookpost_private.stored_settings s ON (true));


--
-- Name: event_types; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.event_types (
    type text NOT NULL COLLATE pg_catalog."C",
    version text NOT NULL COLLATE pg_catalog."C",
    description text,
    schema jsonb,
    example jsonb,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


--
-- Name: openapi(); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.openapi() RETURNS jsonb
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    BEGIN ATOMIC
 WITH versions AS (
          SELECT t.type,
             t.version,
             t.description,
             t.schema,
             t.example,
             t.created_at,
             hookpost_private.component_name(t.type, t.version) AS name
            FROM ( SELECT t_1.type,
                     t_1.version,
                     t_1.description,
                     t_1.schema,
                     t_1.example,
                     t_1.created_at
                    FROM hookpost_private.event_types t_1
                 UNION ALL
                  SELECT 'webhook.test'::text,
                     '1'::text,
                     'Sent on request, to try a webhook out. It may carry the example of another type.'::text,
                     '{"type": "object", "required": ["message"], "properties": {"event": {"type": "string"}, "example": {}, "message": {"type": "string"}, "version": {"type": "string"}}}'::jsonb,
                     NULL::jsonb,
                     NULL::timestamp with time zone) t
         ), components AS (
          SELECT v.name,
             hookpost_private.envelope_schema(v.type, v.version, v.description, hookpost_private.component_ref((v.name || '.data'::text))) AS schema
            FROM versions v
         UNION ALL
          SELECT c.name,
             c.component
            FROM versions v,
             LATERAL hookpost_private.data_components((v.name || '.data'::text), COALESCE(v.schema, '{}'::jsonb)) c(name, component)
         ), webhooks AS (
          SELECT v.type,
             (array_agg(v.description ORDER BY v.created_at DESC))[1] AS description,
             jsonb_build_object('schema', jsonb_build_object('oneOf', jsonb_agg(hookpost_private.component_ref(v.name) ORDER BY v.created_at)), 'examples', COALESCE(jsonb_object_agg(v.name, jsonb_build_object('value', (hookpost_private.envelope('2ed6657d-e927-568b-95e1-2665a8aea6a2'::uuid, v.type, v.version, '2030-01-01 00:00:00+00'::timestamp with time zone, 'acme'::text, NULL::text, (v.example)::text))::jsonb)) FILTER (WHERE (v.example IS NOT NULL)), '{}'::jsonb)) AS body
            FROM versions v
           GROUP BY v.type
         )
  SELECT jsonb_build_object('openapi', '3.1.0', 'info', jsonb_build_object('title', (s.brand || ' webhooks'::text), 'version', '1'), 'webhooks', ( SELECT jsonb_object_agg(w.type, jsonb_build_object('post', jsonb_build_object('summary', w.type, 'description', COALESCE(w.description, ''::text), 'parameters', hookpost_private.header_parameters(s.brand), 'requestBody', jsonb_build_object('required', true, 'content', jsonb_build_object('application/json', w.body)), 'responses', '{"2XX": {"description": "The delivery has succeeded."}, "410": {"description": "The delivery has failed, and the webhook is paused."}, "default": {"description": "The attempt has failed."}}'::jsonb))) AS jsonb_object_agg
            FROM webhooks w), 'components', jsonb_build_object('schemas', ( SELECT jsonb_object_agg(c.name, c.schema) AS jsonb_object_agg
            FROM components c))) AS jsonb_build_object
    FROM hookpost.settings s;
END;


--
-- Name: new_token(text, integer, integer, text, interval, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.new_token(kind text, account_key integer, webhook integer, rights text, valid_for interval, name text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql
    AS $$
declare
  token text := case kind when 'api_key' then 'hpk_' else '' end || hookpost_private.random_token();
begin
  if valid_for <= '0' or valid_for > '10 years' then
    perform hookpost_private.refuse('valid_for', 'must be more than zero and at most 10 years');
  end if;
  insert into hookpost_private.tokens (hash, kind, account_key, webhook, rights, name, ending, expires_at)
  values (
    sha256(convert_to(token, 'UTF8')), kind, account_key, webhook, rights, name, case kind when 'api_key' then right(token, 4) end,
    clock_timestamp() + valid_for
  );
  return token;
end
$$;


--
-- Name: operator_link(interval); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.operator_link(valid_for interval DEFAULT '01:00:00'::interval) RETURNS text
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN (((SELECT s.portal_url FROM hookpost.settings s) || '/p/'::text) || hookpost_private.new_token('operator'::text, NULL::integer, NULL::integer, 'read'::text, COALESCE(valid_for, '01:00:00'::interval)));


--
-- Name: pause_webhook(uuid); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.pause_webhook(webhook uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
begin
  if w.pause_reason is null then
    perform hookpost_private.pause(w.key, 'manual');
  end if;
  return w.pause_reason is null;
end
$$;


--
-- Name: portal_link(text, interval, uuid, boolean, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.portal_link(account text, valid_for interval DEFAULT '01:00:00'::interval, webhook uuid DEFAULT NULL::uuid, read_only boolean DEFAULT false, actor text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  account_key integer := hookpost_private.ensure_account(account);
begin
  return hookpost_private.new_link(
    account_key, hookpost_private.own_webhook(account_key, webhook),
    case when read_only then 'read' else 'manage' end, coalesce(valid_for, '1 hour'), hookpost_private.checked_line('actor', actor, 255)
  );
end
$$;


--
-- Name: recover(uuid, timestamp with time zone, timestamp with time zone, boolean); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.recover(webhook uuid, since timestamp with time zone DEFAULT NULL::timestamp with time zone, until timestamp with time zone DEFAULT NULL::timestamp with time zone, include_skipped boolean DEFAULT true) RETURNS integer
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_custom_plan'
    AS $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
  missed bigint[];
  skipped bigint[];
  queued integer;
begin
  include_skipped := coalesce(include_skipped, true);
  perform hookpost_private.check_range(since, until);
  if w.open_generation = 0 then
    raise object_not_in_prerequisite_state using message = 'webhook: is paused', hint = 'Resume it first.';
  end if;
  -- Under REPEATABLE READ, the update also fails a call whose snapshot lacks what another has queued.
  update hookpost_private.webhooks set held_until = null where key = w.key;
  perform hookpost_private.wake(array[w.key], array[timestamptz '-infinity']) where w.held_until > clock_timestamp();

  select array_agg(m.seq) filter (where m.kind <> 'skipped'), array_agg(m.seq) filter (where m.kind = 'skipped') into missed, skipped
  from (
    select e.seq, m.kind
    from hookpost_private.missed_deliveries(w, since, until) m
    join hookpost_private.events e on e.seq = m.event
    where m.obstacle is null and (include_skipped or m.kind <> 'skipped')
    for key share of e
  ) m;

  queued := hookpost_private.make_due(w, missed) + coalesce(cardinality(skipped), 0);
  delete from hookpost_private.skips s where s.webhook = w.key and s.event = any (skipped);
  -- They are due after the others, so the same wake-up finds them.
  insert into hookpost_private.queue (event, created_at, due_at, webhook, generation, size, type, id, lane)
  select e.seq, e.created_at, clock_timestamp(), w.key, w.generation, octet_length(hookpost_private.data_for(e, w.key)), e.type,
    hookpost_private.delivery_id(w.id, e.id), case when w.ordered then hookpost_private.lane(w.key, e.ordering_key) end
  from unnest(skipped) wanted (event)
  join hookpost_private.events e on e.seq = wanted.event
  order by e.seq;

  if queued > 0 then
    perform hookpost_private.record_action(w.key, 'recovered', jsonb_build_object(
      'queued', queued, 'since', hookpost_private.utc(since), 'until', hookpost_private.utc(until), 'include_skipped', include_skipped
    ));
  end if;
  return queued;
end
$$;


--
-- Name: resend(uuid); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.resend(delivery uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
declare
  d hookpost_private.log_entry := hookpost_private.find_delivery(delivery);
  w hookpost_private.webhooks;
  obstacle text;
begin
  if delivery is null then
    perform hookpost_private.refuse('delivery', 'must not be null');
  end if;
  perform from hookpost_private.events e join hookpost_private.accounts a on a.key = e.account_key where e.seq = d.event for key share of e;
  if not found then
    perform hookpost_private.report_missing('delivery', delivery);
  end if;
  -- Of two calls at once, the second waits here and then finds it pending.
  perform from hookpost_private.queue q where q.webhook = d.webhook and q.event = d.event for update;
  perform from hookpost_private.deliveries l where l.webhook = d.webhook and l.event = d.event for update;

  obstacle := hookpost_private.resend_obstacle(d);
  if obstacle is not null then
    raise object_not_in_prerequisite_state using message = 'delivery: ' || case obstacle
      when 'inactive' then 'its webhook is paused or deleted'
      when 'sending' then 'is being sent right now'
      else 'is still pending, and its next attempt is scheduled'
    end;
  end if;
  select * into w from hookpost_private.webhooks where key = d.webhook;
  return hookpost_private.make_due(w, array[d.event]) > 0;
end
$$;


--
-- Name: reset_for_tests(); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.reset_for_tests() RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  kept constant name[] := '{app_keys, event_types, stored_settings, schema_history, workers}'::name[];
begin
  if (select s.environment from hookpost.settings s) is distinct from 'test' then
    raise object_not_in_prerequisite_state using
      message = 'reset_for_tests deletes all webhooks and events, so it needs the setting environment to be test',
      hint = 'If this is a test database, first run: update hookpost.settings set environment = ''test''';
  end if;
  -- In one statement, so that foreign keys set no order.
  execute format('with %s select', (
    select string_agg(format('%I as (delete from %s)', c.relname, c.oid::regclass), ', ')
    from pg_class c
    where c.relnamespace = 'hookpost_private'::regnamespace and c.relkind in ('r', 'p') and c.relname <> all (kept)
  ));
  return true;
end
$$;


--
-- Name: resume_webhook(uuid); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.resume_webhook(webhook uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
begin
  if w.pause_reason is not null then
    update hookpost_private.webhooks set pause_reason = null, paused_at = null, generation = generation + 1 where key = w.key;
    perform hookpost_private.record_change(w.key, 'resumed', w);
  end if;
  return w.pause_reason is not null;
end
$$;


--
-- Name: revoke_api_key(uuid); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.revoke_api_key(api_key uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  delete from hookpost_private.tokens t where t.id = api_key and t.kind = 'api_key';
  if not found then
    perform hookpost_private.report_missing('api_key', api_key);
  end if;
  return true;
end
$$;


--
-- Name: revoke_app_key(uuid); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.revoke_app_key(app_key uuid) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  delete from hookpost_private.app_keys k where k.id = app_key;
  if not found then
    perform hookpost_private.report_missing('app_key', app_key);
  end if;
  return true;
end
$$;


--
-- Name: revoke_portal_links(text, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.revoke_portal_links(account text, actor text DEFAULT NULL::text) RETURNS integer
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  holder text := hookpost_private.checked_line('actor', actor, 255);
  revoked integer;
begin
  perform hookpost_private.checked_id('account', account);
  if holder is null and actor is not null then
    perform hookpost_private.refuse('actor', 'must not be empty', 'Leave it out to end all of the account''s links.');
  end if;
  update hookpost_private.tokens t
  set expires_at = t.created_at
  from hookpost_private.accounts a
  where a.id = account and t.account_key = a.key and t.kind = 'link' and t.expires_at > statement_timestamp()
    and (holder is null or t.name = holder);
  get diagnostics revoked = row_count;
  return revoked;
end
$$;


--
-- Name: rotate_secret(uuid, interval); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.rotate_secret(webhook uuid, overlap interval DEFAULT '24:00:00'::interval) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
  moment timestamptz := clock_timestamp();
  new_secret text := hookpost_private.new_secret();
begin
  overlap := coalesce(overlap, '24 hours');
  if overlap not between '0' and '10 years' then
    perform hookpost_private.refuse('overlap', 'must be from zero to 10 years');
  end if;
  insert into hookpost_private.older_secrets (webhook, replaced_at, expires_at, secret, private_key)
  values (w.key, moment, moment + overlap, w.secret, w.private_key);
  delete from hookpost_private.older_secrets o
  where o.webhook = w.key and o.replaced_at not in (
    select kept.replaced_at from hookpost_private.older_secrets kept
    where kept.webhook = w.key and kept.expires_at > moment and overlap > '0'
    order by kept.replaced_at desc
    limit 4
  );
  update hookpost_private.webhooks
  set secret = new_secret,
    private_key = hookpost_private.random_key(),
    overlap_until = (select max(o.expires_at) from hookpost_private.older_secrets o where o.webhook = w.key)
  where key = w.key;
  perform hookpost_private.record_change(w.key, 'rotated', w);
  return new_secret;
end
$$;


--
-- Name: tests; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.tests (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    webhook integer NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    data text NOT NULL,
    expires_at timestamp with time zone,
    outcome hookpost.test_outcome
);


--
-- Name: queue_test(integer, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.queue_test(webhook integer, data text) RETURNS uuid
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT pg_notify('hookpost'::text, ''::text) AS pg_notify
    FROM hookpost.settings s
   WHERE s.notify;
 INSERT INTO hookpost_private.tests (webhook, data)
   VALUES (queue_test.webhook, queue_test.data)
   RETURNING tests.id;
END;


--
-- Name: test_data(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.test_data(event text, version text) RETURNS text
    LANGUAGE plpgsql
    AS $$
declare
  data jsonb := jsonb_build_object('message', 'This is a test event.');
  declared hookpost_private.event_types;
begin
  if event is not null then
    declared := hookpost_private.find_event_type(event, version);
    if declared.example is null then
      raise object_not_in_prerequisite_state using message = format('event: %s is declared without an example', declared.type);
    end if;
    data := data || jsonb_build_object('event', declared.type, 'version', declared.version, 'example', declared.example);
  end if;
  return hookpost_private.compact_json(data);
end
$$;


--
-- Name: send_test(uuid, text, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.send_test(webhook uuid, example_of text DEFAULT NULL::text, version text DEFAULT NULL::text) RETURNS uuid
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN hookpost_private.queue_test((hookpost_private.find_webhook(webhook)).key, hookpost_private.test_data(example_of, version));


--
-- Name: set_account(text, text, text[], text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.set_account(account text, name text DEFAULT NULL::text, contacts text[] DEFAULT NULL::text[], language text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
declare
  is_new boolean := not exists (select from hookpost_private.accounts a where a.id = account);
  account_key integer := hookpost_private.ensure_account(account);
  stored hookpost_private.accounts;
  wanted hookpost_private.accounts;
begin
  select * into stored from hookpost_private.accounts a where a.key = account_key;
  wanted := stored;
  if name is not null then
    wanted.name := hookpost_private.checked_line('name', name, 255);
  end if;
  if contacts is not null then
    wanted.contacts := hookpost_private.checked_contacts(contacts);
  end if;
  if language is not null then
    -- A locale such as de-AT or en_US.UTF-8 gives its language.
    wanted.language := substring(lower(hookpost_private.trimmed(language)) from '^(en|de)(?:[-_].*)?$');
    if wanted.language is null then
      perform hookpost_private.refuse('language', format('%s is not supported', hookpost_private.shown(language)), 'Use en or de.');
    end if;
  end if;
  if wanted = stored then
    return is_new;
  end if;
  update hookpost_private.accounts a
  set name = wanted.name, contacts = wanted.contacts, language = wanted.language
  where a.key = account_key;
  return true;
end
$_$;


--
-- Name: strip_copy(text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.strip_copy(environment text) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
declare
  kept constant name[] := '{accounts, event_types, stored_settings, schema_history}'::name[];
begin
  environment := lower(hookpost_private.checked_line('environment', environment, 255));
  if environment is null then
    perform hookpost_private.refuse('environment', 'must name what the copy is for, such as staging');
  elsif environment = (select s.environment from hookpost.settings s) then
    perform hookpost_private.refuse('environment', format('the database is already for %s', hookpost_private.shown(environment)),
      'Give the name of the copy, which differs from that of its source.');
  elsif hookpost_private.workers_alive() > 0 then
    raise object_not_in_prerequisite_state using
      message = 'a worker has used this database in the last 30 seconds, so it may not be a copy',
      hint = 'Check which database this is. If it is the copy, stop its workers and wait.';
  end if;

  execute format('truncate %s restart identity', (
    select string_agg(c.oid::regclass::text, ', ')
    from pg_class c
    where c.relnamespace = 'hookpost_private'::regnamespace and c.relkind in ('r', 'p') and c.relname <> all (kept)
  ));
  update hookpost_private.accounts set contacts = '{}' where contacts <> '{}';
  update hookpost.settings set environment = environment;
  return true;
end
$$;


--
-- Name: test_result(uuid); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.test_result(test uuid) RETURNS SETOF hookpost.test_outcome
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  t hookpost_private.tests;
begin
  select * into t from hookpost_private.tests where id = test;
  if not found then
    raise no_data_found using message = format('test: there is none with the id %s', coalesce(test::text, 'null')),
      hint = 'A test is kept for an hour.';
  elsif (t.outcome).duration_ms is not null then
    return next t.outcome;
  elsif t.expires_at < clock_timestamp() then
    return next (null, null, 'interrupted', null)::hookpost.test_outcome;
  end if;
end
$$;


--
-- Name: unwatch(regclass, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.unwatch(source regclass, event_prefix text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  tables regclass[] := array(select hookpost_private.watch_tables(source));
  prefix text := rtrim(hookpost_private.trimmed(event_prefix), '.');
  doomed record;
begin
  for doomed in
    select t.name, t.source::regclass from hookpost_private.watch_triggers t
    where t.source = any (tables::oid[]) and not t.is_clone and (prefix is null or t.watch ->> 'event_prefix' = prefix)
  loop
    execute format('drop trigger %I on %s', doomed.name, doomed.source);
  end loop;
  return found;
end
$$;


--
-- Name: update_webhook(uuid, jsonb); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.update_webhook(webhook uuid, changes jsonb) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  stored hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
  w hookpost_private.webhooks;
begin
  if jsonb_typeof(changes) is distinct from 'object' then
    perform hookpost_private.refuse('changes', 'must be a JSON object', 'For example {"url": "https://example.com/hooks"}');
  end if;
  w := hookpost_private.with_changes(stored, changes);
  if w = stored then
    return false;
  end if;
  update hookpost_private.webhooks
  set url = w.url, events = w.events, patterns = w.patterns, filter = w.filter, headers = w.headers, secret = w.secret,
    private_key = w.private_key, overlap_until = w.overlap_until, description = w.description, signing = w.signing,
    max_in_flight = w.max_in_flight, rate_limit = w.rate_limit, template = w.template, template_parts = w.template_parts,
    version = w.version, ordered = w.ordered, oauth = w.oauth, ca_certificate = w.ca_certificate,
    held_until = case when w.url = stored.url then w.held_until end,
    filter_changed_at = case when w.filter is distinct from stored.filter then clock_timestamp() else w.filter_changed_at end
  where key = w.key;
  if w.secret <> stored.secret then
    delete from hookpost_private.older_secrets o where o.webhook = w.key;
  end if;
  if w.ordered <> stored.ordered then
    perform hookpost_private.redraw_lanes(w);
  end if;
  if w.url <> stored.url and stored.held_until > clock_timestamp() then
    perform hookpost_private.wake(array[w.key], array[timestamptz '-infinity']);
  end if;
  perform hookpost_private.record_change(w.key, 'updated', stored);
  return true;
end
$$;


--
-- Name: watch(regclass, text, text, text[], jsonb, text, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.watch(source regclass, event_prefix text, account_column text, columns text[], rename jsonb DEFAULT '{}'::jsonb, resource_url text DEFAULT NULL::text, version text DEFAULT '1'::text) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET quote_all_identifiers TO 'off'
    AS $$
declare
  tables regclass[] := array(select hookpost_private.watch_tables(source));
  wanted jsonb;
  missing record;
begin
  if pg_partition_root(source) <> source then
    perform hookpost_private.refuse('source', format('%s is a partition', source), format('Watch %s.', pg_partition_root(source)));
  elsif pg_partition_root(source) is null and exists (select from pg_inherits i where source in (i.inhparent, i.inhrelid)) then
    perform hookpost_private.refuse('source', format('%s uses table inheritance, which a watch cannot follow', source));
  end if;
  wanted := hookpost_private.checked_watch(source, event_prefix, account_column, columns, rename, resource_url, version);
  event_prefix := wanted ->> 'event_prefix';
  if pg_partition_root(source) is not null then
    wanted := wanted || jsonb_build_object('move_state', format('hookpost.move_%s_', hookpost_private.short_hash(concat(source, ' ', event_prefix))));
  end if;

  for missing in
    select distinct case when m.level = 'row' then source else m.relid end as relid, m.name, m.moment, m.level, m.transitions, m.watch,
      hookpost_private.move_condition(wanted ->> 'move_state', m.purpose) as condition
    from (
      select r.relid, o.*,
        -- A name has 63 bytes at most.
        format('hookpost_%s_%s_%s', left(event_prefix, 36), o.purpose, hookpost_private.short_hash(event_prefix)) as name,
        case when r.relid = source or o.level = 'row' then wanted else wanted || '{"inherited": true}' end as watch
      from unnest(tables) r (relid)
      join (values
        ('insert', 'after insert', 'statement', 'referencing new table new_rows'),
        ('update', 'after update', 'statement', 'referencing old table old_rows new table new_rows'),
        ('delete', 'after delete', 'statement', 'referencing old table old_rows'),
        ('mark', 'before update', 'row', ''),
        ('depart', 'after delete', 'row', ''),
        ('arrive', 'after insert', 'row', '')
      ) o (purpose, moment, level, transitions) on o.level = 'statement' or wanted ? 'move_state'
    ) m
    where (m.relid::oid, m.name, m.watch) not in (select t.source, t.name::text, t.watch from hookpost_private.watch_triggers t where t.is_enabled)
  loop
    execute format(
      'create or replace trigger %I %s on %s %s for each %s %s execute function hookpost_private.emit_changes(%L)',
      missing.name, missing.moment, missing.relid, missing.transitions, missing.level, 'when (' || missing.condition || ')', missing.watch
    );
  end loop;
  return found;
end
$$;


--
-- Name: absolute_uri(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.absolute_uri(base text, reference text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
declare
  uri text := split_part(reference, '#', 1);
  before text;
begin
  uri := case
    when coalesce(uri, '') = '' then base
    when uri ~ '^[A-Za-z][A-Za-z0-9+.-]*:' then uri
    when uri like '//%' then substring(base from '^[^:]*:') || uri
    when uri like '/%' then substring(base from '^[^:]*:(?://[^/]*)?') || uri
    else regexp_replace(base, '[^/]*$', '') || uri
  end;
  while uri is distinct from before loop
    before := uri;
    uri := regexp_replace(uri, '/([^/]+/[.])?[.]/', '/');
  end loop;
  return uri;
end
$_$;


--
-- Name: accept(hookpost.settings, hookpost_private.report[], integer[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.accept(settings hookpost.settings, reports hookpost_private.report[], busy integer[], OUT results hookpost_private.result[], OUT deferred integer[]) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  own bigint[] := array(select l.id from hookpost_private.leases l where l.id = any (array(select distinct lease from unnest(reports))) for update skip locked);
begin
  with held as (
    -- A full join is never a nested loop, whatever the planner guesses about the two arrays.
    select o.lease, o.webhook, o.event, r.report, r.nth
    from (select * from hookpost_private.open_requests o where o.lease = any (own)) o
    full join (select unnest(reports) as report, generate_subscripts(reports, 1) as nth) r
      on ((r.report).lease, (r.report).webhook, (r.report).event) = (o.lease, o.webhook, o.event)
    offset 0
  ),
  locked as materialized (
    select h.*, q.*,
      h.nth is null or (q.place is null and (select true from hookpost_private.queue q where q.webhook = h.webhook and q.event = h.event) is true) as stays_open
    from held h
    left join lateral (
      select q.ctid as place, q.generation, q.lane, q.attempts + 1 as number, hookpost_private.verdict_on(h.report, q.interruptions) as verdict
      from hookpost_private.queue q
      where h.nth is not null and h.webhook <> all (busy) and q.webhook = h.webhook and q.event = h.event
      for update skip locked
    ) q on true
    where h.lease is not null
  ),
  remaining as materialized (
    select k.lease, array_agg(k.webhook) filter (where k.stays_open) as webhooks, array_agg(k.event) filter (where k.stays_open) as events
    from locked k
    group by k.lease
  ),
  shortened as (
    update hookpost_private.leases l set webhooks = r.webhooks, events = r.events from remaining r where l.id = r.lease and r.events is not null
  ),
  ended as (
    delete from hookpost_private.leases l where l.id = any (array(select r.lease from remaining r where r.events is null))
  )
  select
    array_agg((
      k.place, k.webhook, k.event, k.generation, (k.report).delivery, k.number, k.verdict,
      case
        when k.verdict = 'unsent' then clock_timestamp() + interval '1 second'
        when k.verdict = 'interrupted' then clock_timestamp()
        when k.verdict = 'failed' and (k.report).status_code is distinct from 410 and (k.report).is_refused is not true
          and (select hookpost_private.is_open(w, k.generation) from hookpost_private.webhooks w where w.key = k.webhook)
          then coalesce(t.started_at + (k.report).duration_ms * interval '1 millisecond', clock_timestamp())
            + hookpost_private.retry_delay(settings, k.number)
      end,
      t.started_at, (k.report).duration_ms, (k.report).status_code, (k.report).error, (k.report).response, (k.report).revision,
      (k.report).retry_after, k.lane
    )::hookpost_private.result order by k.nth) filter (where k.place is not null),
    array_agg(k.nth) filter (where k.stays_open)
  into results, deferred
  from locked k, lateral (select statement_timestamp() - (k.report).started_ago_us * interval '1 microsecond') t (started_at)
  where k.nth is not null;
end
$$;


--
-- Name: grantees(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.grantees() RETURNS TABLE(part text, role oid)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT substr((p.proname)::text, 4) AS substr,
     acl.grantee
    FROM pg_proc p,
     LATERAL aclexplode(p.proacl) acl(grantor, grantee, privilege_type, is_grantable)
   WHERE ((p.pronamespace = ('hookpost_private'::regnamespace)::oid) AND (p.proname = ANY (ARRAY['is_app'::name, 'is_worker'::name, 'is_portal'::name, 'is_reader'::name])) AND ((acl.grantee <> p.proowner) AND (acl.grantee <> (0)::oid)));
END;


--
-- Name: parts(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.parts() RETURNS TABLE(part text, name text)
    LANGUAGE sql IMMUTABLE
    BEGIN ATOMIC
 VALUES ('app'::text,'hookpost_private.refuse'::text), ('app'::text,'hookpost_private.trimmed'::text), ('reader'::text,'hookpost_private.trimmed'::text), ('app'::text,'hookpost_private.pgcrypto_sha1'::text), ('reader'::text,'hookpost_private.pgcrypto_sha1'::text), ('app'::text,'hookpost_private.sha1'::text), ('reader'::text,'hookpost_private.sha1'::text), ('app'::text,'hookpost.settings'::text), ('app'::text,'hookpost_private.delivery_id'::text), ('reader'::text,'hookpost_private.delivery_id'::text), ('app'::text,'hookpost_private.envelope'::text), ('reader'::text,'hookpost_private.envelope'::text), ('app'::text,'hookpost_private.is_small'::text), ('reader'::text,'hookpost_private.is_small'::text), ('app'::text,'hookpost_private.without_spaces'::text), ('reader'::text,'hookpost_private.without_spaces'::text), ('app'::text,'hookpost_private.compact_json'::text), ('reader'::text,'hookpost_private.compact_json'::text), ('app'::text,'hookpost_private.placeholder_path'::text), ('reader'::text,'hookpost_private.placeholder_path'::text), ('app'::text,'hookpost_private.template_parts'::text), ('reader'::text,'hookpost_private.template_parts'::text), ('app'::text,'hookpost_private.most_body_bytes'::text), ('reader'::text,'hookpost_private.most_body_bytes'::text), ('app'::text,'hookpost_private.filled'::text), ('reader'::text,'hookpost_private.filled'::text), ('app'::text,'hookpost.templates'::text), ('app'::text,'hookpost_private.version_for'::text), ('reader'::text,'hookpost_private.version_for'::text), ('app'::text,'hookpost_private.data_for'::text), ('reader'::text,'hookpost_private.data_for'::text), ('app'::text,'hookpost.webhook_changes'::text), ('app'::text,'hookpost.accounts'::text), ('app'::text,'hookpost.set_account'::text), ('app'::text,'hookpost.delete_account'::text), ('app'::text,'hookpost.webhooks'::text), ('app'::text,'hookpost.create_webhook'::text), ('app'::text,'hookpost.update_webhook'::text), ('app'::text,'hookpost.rotate_secret'::text), ('app'::text,'hookpost.pause_webhook'::text), ('app'::text,'hookpost.resume_webhook'::text), ('app'::text,'hookpost.delete_webhook'::text), ('app'::text,'hookpost.event_types'::text), ('app'::text,'hookpost.declare_event_type'::text), ('app'::text,'hookpost.delete_event_type'::text), ('app'::text,'hookpost_private.short_hash'::text), ('app'::text,'hookpost.openapi'::text), ('app'::text,'hookpost.emit'::text), ('app'::text,'hookpost.discard_events'::text), ('app'::text,'hookpost.catch_up'::text), ('app'::text,'hookpost_private.move_condition'::text), ('app'::text,'hookpost_private.emit_changes'::text), ('app'::text,'hookpost_private.watch_triggers'::text), ('app'::text,'hookpost.watches'::text), ('app'::text,'hookpost_private.watch_tables'::text), ('app'::text,'hookpost_private.checked_watch'::text), ('app'::text,'hookpost.watch'::text), ('app'::text,'hookpost.unwatch'::text), ('app'::text,'hookpost_private.is_open'::text), ('reader'::text,'hookpost_private.is_open'::text), ('app'::text,'hookpost_private.is_cut_off'::text), ('reader'::text,'hookpost_private.is_cut_off'::text), ('app'::text,'hookpost_private.disabled_error'::text), ('reader'::text,'hookpost_private.disabled_error'::text), ('worker'::text,'hookpost_private.notice'::text), ('worker'::text,'hookpost_private.networks_to_refuse'::text), ('worker'::text,'hookpost_private.leased_requests'::text), ('worker'::text,'hookpost_private.sweep'::text), ('worker'::text,'hookpost_private.sweep_queue'::text), ('worker'::text,'hookpost_private.report'::text), ('worker'::text,'hookpost_private.lease'::text), ('worker'::text,'hookpost_private.take_turn'::text), ('app'::text,'hookpost.send_test'::text), ('app'::text,'hookpost.test_result'::text), ('worker'::text,'hookpost_private.claim_tests'::text), ('worker'::text,'hookpost_private.finish_test'::text), ('app'::text,'hookpost.events'::text), ('app'::text,'hookpost.deliveries'::text), ('app'::text,'hookpost.attempts'::text), ('app'::text,'hookpost.resend'::text), ('app'::text,'hookpost.missed'::text), ('reader'::text,'hookpost.missed'::text), ('app'::text,'hookpost.recover'::text), ('app'::text,'hookpost.explain_event'::text), ('reader'::text,'hookpost.explain_event'::text), ('worker'::text,'hookpost_private.claim_mail'::text), ('worker'::text,'hookpost_private.finish_mail'::text), ('worker'::text,'hookpost_private.tend'::text), ('worker'::text,'hookpost_private.clean_up'::text), ('worker'::text,'hookpost_private.keep_up'::text), ('app'::text,'hookpost.portal_link'::text), ('app'::text,'hookpost.revoke_portal_links'::text), ('app'::text,'hookpost.api_keys'::text), ('app'::text,'hookpost.create_api_key'::text), ('app'::text,'hookpost.revoke_api_key'::text), ('app'::text,'hookpost.app_keys'::text), ('app'::text,'hookpost.create_app_key'::text), ('app'::text,'hookpost.revoke_app_key'::text), ('portal'::text,'hookpost_private.portal_check_app_key'::text), ('portal'::text,'hookpost_private.portal_emit'::text), ('portal'::text,'hookpost_private.portal_session'::text), ('portal'::text,'hookpost_private.portal_limit_time'::text), ('portal'::text,'hookpost_private.portal_url'::text), ('portal'::text,'hookpost_private.portal_webhooks'::text), ('portal'::text,'hookpost_private.portal_webhook'::text), ('portal'::text,'hookpost_private.portal_delete_webhook'::text), ('portal'::text,'hookpost_private.portal_pause_webhook'::text), ('portal'::text,'hookpost_private.portal_resume_webhook'::text), ('portal'::text,'hookpost_private.portal_name_to_resolve'::text), ('portal'::text,'hookpost_private.portal_check_filter'::text), ('portal'::text,'hookpost_private.portal_save_webhook'::text), ('portal'::text,'hookpost_private.portal_offers'::text), ('portal'::text,'hookpost_private.portal_preview'::text), ('portal'::text,'hookpost_private.portal_secret'::text), ('portal'::text,'hookpost_private.portal_rotate_secret'::text), ('portal'::text,'hookpost_private.portal_is_at_secret_limit'::text), ('portal'::text,'hookpost_private.portal_recall_form'::text), ('portal'::text,'hookpost_private.portal_remember_form'::text), ('portal'::text,'hookpost_private.portal_changes'::text), ('portal'::text,'hookpost_private.portal_explain'::text), ('portal'::text,'hookpost_private.portal_deliveries'::text), ('portal'::text,'hookpost_private.portal_logged_types'::text), ('portal'::text,'hookpost_private.portal_stats'::text), ('portal'::text,'hookpost_private.portal_delivery'::text), ('portal'::text,'hookpost_private.portal_resend'::text), ('portal'::text,'hookpost_private.portal_catch_up'::text), ('portal'::text,'hookpost_private.portal_missed'::text), ('portal'::text,'hookpost_private.portal_recover'::text), ('portal'::text,'hookpost_private.portal_test'::text), ('portal'::text,'hookpost_private.portal_send_test'::text), ('portal'::text,'hookpost_private.portal_event_types'::text), ('portal'::text,'hookpost_private.portal_event_document'::text), ('portal'::text,'hookpost_private.portal_api_keys'::text), ('portal'::text,'hookpost_private.portal_create_api_key'::text), ('portal'::text,'hookpost_private.portal_revoke_api_key'::text), ('portal'::text,'hookpost_private.portal_overview'::text), ('portal'::text,'hookpost_private.portal_noted_webhooks'::text), ('portal'::text,'hookpost_private.portal_example_request'::text), ('app'::text,'hookpost_private.health_figures'::text), ('reader'::text,'hookpost_private.health_figures'::text), ('worker'::text,'hookpost_private.health_figures'::text), ('app'::text,'hookpost.health'::text), ('app'::text,'hookpost.reset_for_tests'::text), ('app'::text,'hookpost_private.imported_ids'::text), ('app'::text,'hookpost_private.import_svix_app'::text), ('app'::text,'hookpost_private.import_svix_event_type'::text), ('app'::text,'hookpost_private.is_app'::text), ('worker'::text,'hookpost_private.is_worker'::text), ('portal'::text,'hookpost_private.is_portal'::text), ('reader'::text,'hookpost_private.is_reader'::text), ('app'::text,'hookpost_private.disk_use'::text), ('worker'::text,'hookpost_private.disk_use'::text), ('worker'::text,'hookpost_private.exchange'::text), ('app'::text,'hookpost_private.emit_of_0_1'::text), ('app'::text,'hookpost_private.create_webhook_of_0_1'::text), ('app'::text,'hookpost_private.portal_link_of_0_1'::text), ('app'::text,'hookpost_private.findings'::text), ('worker'::text,'hookpost_private.findings'::text);
END;


--
-- Name: privileges(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.privileges() RETURNS TABLE(part text, privilege text, acl aclitem[])
    LANGUAGE sql STABLE
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 SELECT DISTINCT ON (p.part, o.privilege) p.part,
     o.privilege,
     o.acl
    FROM ((( SELECT p_1.pronamespace,
             p_1.proname,
             ('execute on routine '::text || (p_1.oid)::regprocedure) AS "?column?",
             p_1.proacl
            FROM pg_proc p_1
         UNION ALL
          SELECT c.relnamespace,
             c.relname,
             ('select on '::text || (c.oid)::regclass),
             c.relacl
            FROM pg_class c
           WHERE (c.relkind = 'v'::"char")) o(schema, name, privilege, acl)
      JOIN pg_namespace n ON (((n.oid = o.schema) AND (n.nspname = ANY (ARRAY['hookpost'::name, 'hookpost_private'::name])))))
      JOIN hookpost_private.parts() p(part, name) ON (((((n.nspname)::text || '.'::text) || (o.name)::text) = p.name)))
 UNION ALL
  SELECT 'reader'::text,
     ('select on '::text || (c.oid)::regclass),
     c.relacl
    FROM ((pg_class c
      JOIN pg_namespace n ON (((n.oid = c.relnamespace) AND (n.nspname = 'hookpost'::name))))
      JOIN hookpost_private.parts() p(part, name) ON (((p.part = 'app'::text) AND (p.name = ('hookpost.'::text || (c.relname)::text)))))
   WHERE (c.relkind = 'v'::"char")
 UNION ALL
  SELECT DISTINCT p.part,
     ('usage on schema '::text || (n.nspname)::text),
     n.nspacl
    FROM hookpost_private.parts() p(part, name),
     pg_namespace n
   WHERE (n.nspname = ANY (ARRAY['hookpost'::name, 'hookpost_private'::name]));
END;


--
-- Name: access_findings(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.access_findings() RETURNS TABLE(is_problem boolean, cause text, fix text)
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT true,
     format('The role %s lacks rights of the part %s, such as %s.'::text, (g.role)::regrole, g.part, min(p.privilege)) AS format,
     format('As the owner: select hookpost.grant_access(%L, %L)'::text, pg_get_userbyid(g.role), g.part) AS format
    FROM (hookpost_private.grantees() g(part, role)
      JOIN hookpost_private.privileges() p(part, privilege, acl) ON ((p.part = g.part)))
   WHERE (NOT (EXISTS ( SELECT
            FROM aclexplode(p.acl) acl(grantor, grantee, privilege_type, is_grantable)
           WHERE (acl.grantee = g.role))))
   GROUP BY g.role, g.part
 UNION ALL
  SELECT true,
     format('Functions that are open to PUBLIC: %s.'::text, count(*)) AS format,
     'As the owner: revoke all on all routines in schema hookpost, hookpost_private from public'::text
    FROM pg_proc p
   WHERE ((p.pronamespace = ANY (ARRAY[('hookpost'::regnamespace)::oid, ('hookpost_private'::regnamespace)::oid])) AND has_function_privilege('public'::name, p.oid, 'execute'::text) AND (NOT (EXISTS ( SELECT
            FROM pg_depend d
           WHERE ((d.classid = p.tableoid) AND (d.objid = p.oid) AND (d.deptype = 'e'::"char"))))))
  HAVING (count(*) > 0);
END;


--
-- Name: accounts; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.accounts (
    key integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    name text,
    contacts text[] DEFAULT '{}'::text[] NOT NULL,
    language text DEFAULT 'en'::text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


--
-- Name: tokens; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.tokens (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    hash bytea NOT NULL,
    kind text NOT NULL,
    account_key integer,
    webhook integer,
    rights text NOT NULL,
    name text,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    expires_at timestamp with time zone,
    ending text,
    CONSTRAINT tokens_check CHECK (((account_key IS NULL) = (kind = 'operator'::text))),
    CONSTRAINT tokens_kind_check CHECK ((kind = ANY (ARRAY['link'::text, 'api_key'::text, 'operator'::text]))),
    CONSTRAINT tokens_rights_check CHECK ((rights = ANY (ARRAY['read'::text, 'repair'::text, 'manage'::text])))
);


--
-- Name: account_id(hookpost_private.tokens); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.account_id(t hookpost_private.tokens) RETURNS text
    LANGUAGE sql STABLE
    RETURN (SELECT a.id FROM hookpost_private.accounts a WHERE (a.key = (account_id.t).account_key));


--
-- Name: account_key(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.account_key(account text) RETURNS integer
    LANGUAGE plpgsql
    AS $$
declare
  account_key integer;
begin
  perform hookpost_private.checked_id('account', account);
  select a.key into account_key from hookpost_private.accounts a where a.id = account;
  if not found then
    raise no_data_found using message = format('account: there is none with the id %s', hookpost_private.shown(account));
  end if;
  return account_key;
end
$$;


--
-- Name: act_as(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.act_as(name text) RETURNS text
    LANGUAGE sql
    RETURN set_config('hookpost.actor'::text, COALESCE(name, ''::text), true);


--
-- Name: checked_line(text, text, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_line(argument text, value text, max_length integer) RETURNS text
    LANGUAGE plpgsql
    AS $$
begin
  value := nullif(hookpost_private.trimmed(value), '');
  if length(value) > max_length then
    perform hookpost_private.refuse(argument, format('is %s characters long; the limit is %s', length(value), max_length));
  elsif value ~ E'[\\x01-\\x1f\\x7f]' then
    perform hookpost_private.refuse(argument, 'must not contain line breaks or other control characters');
  end if;
  return value;
end
$$;


--
-- Name: actor(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.actor() RETURNS text
    LANGUAGE sql
    RETURN COALESCE(hookpost_private.checked_line('hookpost.actor'::text, current_setting('hookpost.actor'::text, true), 255), NULLIF(current_setting('role'::text), 'none'::text), (SESSION_USER)::text);


--
-- Name: add_webhook(text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.add_webhook(account text, fields jsonb) RETURNS hookpost.created_webhook
    LANGUAGE plpgsql
    AS $$
declare
  required constant jsonb := '{"url": null, "events": null, "headers": null, "secret": null, "signing": null, "max_in_flight": null, "ordered": null}'::jsonb;
  w hookpost_private.webhooks;
begin
  w.account_key := hookpost_private.ensure_account(account);
  w := hookpost_private.with_changes(w, required || (select s.webhook_defaults from hookpost.settings s) || fields);
  if (select count(*) from hookpost_private.webhooks other where other.account_key = w.account_key and other.deleted_at is null) >= 100 then
    perform hookpost_private.refuse('account', 'has 100 webhooks, which is the limit', 'Delete one first.');
  end if;
  perform hookpost_private.skip_used_keys('hookpost_private.webhooks', (select max(used.key) from hookpost_private.webhooks used));
  insert into hookpost_private.webhooks (
    account_key, account, url, events, patterns, filter, headers, secret, private_key, description, signing, max_in_flight, rate_limit,
    template, template_parts, version, ordered, oauth, ca_certificate
  )
  values (
    w.account_key, account, w.url, w.events, w.patterns, w.filter, w.headers, w.secret, w.private_key, w.description, w.signing,
    w.max_in_flight, w.rate_limit, w.template, w.template_parts, w.version, w.ordered, w.oauth, w.ca_certificate
  )
  returning key, id into w.key, w.id;
  perform hookpost_private.record_change(w.key, 'created', null);
  return (w.id, w.secret);
end
$$;


--
-- Name: refused_networks(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.refused_networks() RETURNS TABLE(network cidr, kind text)
    LANGUAGE sql IMMUTABLE
    BEGIN ATOMIC
 VALUES ('0.0.0.0/8'::cidr,'reserved'::text), ('10.0.0.0/8'::cidr,'private'::text), ('100.64.0.0/10'::cidr,'carrier-grade NAT'::text), ('127.0.0.0/8'::cidr,'loopback'::text), ('169.254.0.0/16'::cidr,'link-local'::text), ('172.16.0.0/12'::cidr,'private'::text), ('192.0.0.0/24'::cidr,'reserved'::text), ('192.0.2.0/24'::cidr,'documentation'::text), ('192.88.99.0/24'::cidr,'reserved'::text), ('192.168.0.0/16'::cidr,'private'::text), ('198.18.0.0/15'::cidr,'reserved'::text), ('198.51.100.0/24'::cidr,'documentation'::text), ('203.0.113.0/24'::cidr,'documentation'::text), ('224.0.0.0/4'::cidr,'multicast'::text), ('240.0.0.0/4'::cidr,'reserved'::text), ('::/3'::cidr,'reserved'::text), ('4000::/2'::cidr,'reserved'::text), ('8000::/1'::cidr,'reserved'::text), ('::1/128'::cidr,'loopback'::text), ('fc00::/7'::cidr,'private'::text), ('fe80::/10'::cidr,'link-local'::text), ('ff00::/8'::cidr,'multicast'::text), ('2001::/23'::cidr,'reserved'::text), ('2002::/16'::cidr,'reserved'::text), ('2001:db8::/32'::cidr,'documentation'::text), ('3fff::/20'::cidr,'documentation'::text);
END;


--
-- Name: unwrapped(inet); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.unwrapped(address inet) RETURNS inet
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (address <<= '::ffff:0.0.0.0/96'::inet) THEN ('0.0.0.0'::inet + (address - '::ffff:0.0.0.0'::inet)) WHEN (address <<= '64:ff9b::/96'::inet) THEN ('0.0.0.0'::inet + (address - '64:ff9b::'::inet)) ELSE address END;


--
-- Name: address_refusal(inet, cidr[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.address_refusal(address inet, allowed cidr[]) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN (SELECT r.kind FROM hookpost_private.refused_networks() r(network, kind) WHERE ((hookpost_private.unwrapped(address_refusal.address) <<= (r.network)::inet) AND (NOT (hookpost_private.unwrapped(address_refusal.address) <<= ANY ((address_refusal.allowed)::inet[])))) ORDER BY (masklen((r.network)::inet)) DESC LIMIT 1);


--
-- Name: api_keys; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.api_keys AS
 SELECT t.id,
    (a.id COLLATE "default") AS account,
    t.name,
    t.ending,
    w.id AS webhook_id,
    (t.rights = 'read'::text) AS read_only,
    t.created_at
   FROM ((hookpost_private.tokens t
     JOIN hookpost_private.accounts a ON ((a.key = t.account_key)))
     LEFT JOIN hookpost_private.webhooks w ON ((w.key = t.webhook)))
  WHERE (t.kind = 'api_key'::text);


--
-- Name: api_key_json(uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.api_key_json(api_key uuid) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN (SELECT jsonb_build_object('id', k.id, 'name', k.name, 'ending', k.ending, 'webhookId', k.webhook_id, 'readOnly', k.read_only, 'createdAt', k.created_at) AS jsonb_build_object FROM hookpost.api_keys k WHERE (k.id = api_key_json.api_key));


--
-- Name: snake_case(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.snake_case(name text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN lower(regexp_replace((name COLLATE "C"), '[A-Z]'::text, '_\&'::text, 'g'::text));


--
-- Name: as_changes(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.as_changes(fields jsonb) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN (SELECT COALESCE(jsonb_object_agg(hookpost_private.snake_case(f.key), CASE WHEN ((f.key = 'oauth'::text) AND (jsonb_typeof(f.value) = 'object'::text)) THEN (SELECT COALESCE(jsonb_object_agg(hookpost_private.snake_case(o.key), o.value), '{}'::jsonb) AS "coalesce" FROM jsonb_each(jsonb_strip_nulls(f.value)) o(key, value)) ELSE f.value END), '{}'::jsonb) AS "coalesce" FROM jsonb_each(as_changes.fields) f(key, value) WHERE (f.key = ANY (ARRAY['url'::text, 'description'::text, 'events'::text, 'filter'::text, 'headers'::text, 'signing'::text, 'rateLimit'::text, 'template'::text, 'version'::text, 'ordered'::text, 'oauth'::text, 'caCertificate'::text])));


--
-- Name: ascii_unescaped(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.ascii_unescaped(value text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN (SELECT string_agg(CASE length(m.part[1]) WHEN 3 THEN chr(get_byte(decode("right"(m.part[1], 2), 'hex'::text), 0)) ELSE m.part[1] END, ''::text ORDER BY m.place) AS string_agg FROM regexp_matches(ascii_unescaped.value, '%[2-7][0-9A-Fa-f]|.'::text, 'g'::text) WITH ORDINALITY m(part, place));


--
-- Name: ask_for_bell(hookpost.settings); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.ask_for_bell(settings hookpost.settings) RETURNS integer
    LANGUAGE plpgsql
    AS $$
declare
  moment bigint := hookpost_private.microseconds(clock_timestamp());
  asked_at bigint := coalesce(pg_sequence_last_value('hookpost_private.bell'), 0);
begin
  if settings.notify and asked_at = 0 then
    asked_at := setval('hookpost_private.bell', moment);
  end if;
  -- A transaction that passed the bell just before commits without ringing.
  return case when moment - asked_at < 50000 then 25 else 250 end;
end
$$;


--
-- Name: authorize_operator(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.authorize_operator(token bytea) RETURNS void
    LANGUAGE plpgsql STABLE
    AS $$
begin
  if not exists (select from hookpost_private.tokens t where t.hash = token and t.kind = 'operator' and t.expires_at > now()) then
    raise sqlstate 'HP401' using message = 'the link is unknown or expired';
  end if;
end
$$;


--
-- Name: authorized(bytea, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.authorized(token bytea, needed text) RETURNS hookpost_private.tokens
    LANGUAGE plpgsql STABLE
    AS $$
declare
  ranks constant text[] := array['read', 'repair', 'manage'];
  t hookpost_private.tokens;
begin
  select * into t from hookpost_private.tokens where hash = token and kind <> 'operator';
  if not found or t.expires_at <= statement_timestamp() then
    raise sqlstate 'HP401' using message = 'the link or key is unknown, expired or revoked';
  elsif array_position(ranks, t.rights) < array_position(ranks, needed) then
    raise sqlstate 'HP403' using message = 'the link or key does not allow this';
  elsif needed <> 'read' then
    perform hookpost_private.act_as(t.name);
  end if;
  return t;
end
$$;


--
-- Name: authorized_delivery(bytea, text, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.authorized_delivery(token bytea, needed text, delivery uuid) RETURNS hookpost_private.log_entry
    LANGUAGE plpgsql STABLE
    AS $$
declare
  reach integer[] := hookpost_private.reach(hookpost_private.authorized(token, needed));
  d hookpost_private.log_entry := hookpost_private.find_delivery(delivery, reach);
begin
  if d.webhook is null then
    perform hookpost_private.report_missing('delivery', delivery);
  end if;
  return d;
end
$$;


--
-- Name: authorized_to_save(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.authorized_to_save(token bytea, webhook uuid) RETURNS hookpost_private.tokens
    LANGUAGE plpgsql STABLE
    AS $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'manage');
begin
  if webhook is not null then
    perform hookpost_private.authorized_webhook(token, 'manage', webhook);
  elsif t.webhook is not null then
    raise sqlstate 'HP403' using message = 'the link or key is for one webhook, and cannot create another';
  end if;
  return t;
end
$$;


--
-- Name: authorized_webhook(bytea, text, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.authorized_webhook(token bytea, needed text, webhook uuid) RETURNS hookpost_private.webhooks
    LANGUAGE plpgsql STABLE
    AS $$
declare
  reach integer[] := hookpost_private.reach(hookpost_private.authorized(token, needed));
  w hookpost_private.webhooks;
begin
  select * into w from hookpost_private.webhooks where id = webhook and key = any (reach);
  if not found then
    perform hookpost_private.report_missing('webhook', webhook);
  end if;
  return w;
end
$$;


--
-- Name: begin_step(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.begin_step(environment text) RETURNS hookpost.settings
    LANGUAGE plpgsql
    AS $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise object_not_in_prerequisite_state using
      message = 'workers need the isolation level read committed',
      hint = 'Run: alter role <worker role> set default_transaction_isolation = ''read committed''';
  end if;
  -- Plans are cached, often while the queue is empty and reading all of it looks free. Without these
  -- three ways to do so, a join reaches each row through its index.
  perform set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
    set_config('enable_mergejoin', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true), set_config('jit', 'off', true);
  return hookpost_private.settings_for(environment);
end
$$;


--
-- Name: camel_case(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.camel_case(name text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN ("left"(name, 1) || substr(replace(initcap((name COLLATE "C")), '_'::text, ''::text), 2));


--
-- Name: careful_json(anyelement, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.careful_json(value anyelement, is_built_in boolean) RETURNS jsonb
    LANGUAGE plpgsql STABLE STRICT
    AS $_$
declare
  printed text;
  converted jsonb;
begin
  begin
    printed := concat(value);
    if octet_length(printed) <= 2 * 1048576 then
      converted := case when is_built_in then to_jsonb(value) else hookpost_private.printed_json(value) end;
      -- A table can hold JSON so deep that the later steps would run out of stack.
      if not converted @? 'strict $.**{1001}' then
        return converted;
      end if;
    end if;
  exception when data_exception or program_limit_exceeded or internal_error then
    null;
  end;
  return jsonb_build_object('hookpost.unsendable', coalesce(hashtextextended(printed collate "C", 0), pg_column_size(value)));
end
$_$;


--
-- Name: der_values(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.der_values(bytes bytea, OUT tags text, OUT contents bytea[]) RETURNS record
    LANGUAGE plpgsql IMMUTABLE STRICT
    AS $$
declare
  at integer := 0;
  size integer;
  size_bytes integer;
begin
  tags := '';
  while at + 2 <= length(bytes) loop
    tags := tags || encode(substr(bytes, at + 1, 1), 'hex');
    size := get_byte(bytes, at + 1);
    size_bytes := greatest(size - 128, 0);
    if size_bytes > 0 then
      size := ('x' || lpad(encode(substr(bytes, at + 3, size_bytes), 'hex'), 6, '0'))::bit(24)::integer;
    end if;
    contents := contents || substr(bytes, at + 3 + size_bytes, size);
    at := at + 2 + size_bytes + size;
  end loop;
  if at <> length(bytes) then
    tags := null;
    contents := null;
  end if;
end
$$;


--
-- Name: certificate_last_day(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.certificate_last_day(der bytea) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN (SELECT regexp_replace((CASE WHEN (dates.tags ~~ '%18'::text) THEN ''::text WHEN (written.written < ('50'::text COLLATE "C")) THEN '20'::text ELSE '19'::text END || written.written), '^(....)(..)(..).*'::text, '\1-\2-\3'::text) AS regexp_replace FROM hookpost_private.der_values(certificate_last_day.der) file(tags, contents), LATERAL hookpost_private.der_values(file.contents[1]) certificate(tags, contents), LATERAL hookpost_private.der_values(certificate.contents[1]) signed(tags, contents), LATERAL hookpost_private.der_values(signed.contents[CASE WHEN (signed.tags ~~ 'a0%'::text) THEN 5 ELSE 4 END]) dates(tags, contents), LATERAL encode(dates.contents[2], 'escape'::text) written(written) WHERE ((file.tags = '30'::text) AND (certificate.tags = '303003'::text) AND (signed.tags ~ '^(a0)?02(30){5}'::text) AND (dates.tags ~ '^(1[78]){2}$'::text) AND (written.written ~ '^([0-9]{12}|[0-9]{14})Z$'::text)));


--
-- Name: differences(jsonb, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.differences(a jsonb, b jsonb) RETURNS TABLE(name text, old jsonb, new jsonb)
    LANGUAGE sql IMMUTABLE
    BEGIN ATOMIC
 SELECT key,
     o.value,
     n.value
    FROM (jsonb_each(
         CASE jsonb_typeof(differences.a)
             WHEN 'object'::text THEN differences.a
             ELSE NULL::jsonb
         END) o(key, value)
      FULL JOIN jsonb_each(
         CASE jsonb_typeof(differences.b)
             WHEN 'object'::text THEN differences.b
             ELSE NULL::jsonb
         END) n(key, value) USING (key))
   WHERE (NULLIF(o.value, 'null'::jsonb) IS DISTINCT FROM NULLIF(n.value, 'null'::jsonb));
END;


--
-- Name: open_fields(hookpost_private.webhooks); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.open_fields(w hookpost_private.webhooks) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN jsonb_build_object('url', (w).url, 'events', (w).events, 'filter', (w).filter, 'description', (w).description, 'signing', (w).signing, 'max_in_flight', (w).max_in_flight, 'rate_limit', (w).rate_limit, 'template', (w).template, 'version', (w).version, 'ordered', (w).ordered, 'oauth', ((w).oauth - 'client_secret'::text), 'ca_certificate', (w).ca_certificate, 'pause_reason', (w).pause_reason);


--
-- Name: secret_fields(hookpost_private.webhooks); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.secret_fields(w hookpost_private.webhooks) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN jsonb_build_object('secret', (w).secret, 'client_secret', ((w).oauth -> 'client_secret'::text), 'headers', NULLIF((w).headers, '{}'::jsonb));


--
-- Name: changes_between(hookpost_private.webhooks, hookpost_private.webhooks); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.changes_between(old hookpost_private.webhooks, new hookpost_private.webhooks) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN (SELECT COALESCE(jsonb_object_agg(c.name, c.change), '{}'::jsonb) AS "coalesce" FROM (SELECT d.name, jsonb_build_object('old', d.old, 'new', d.new) AS jsonb_build_object FROM hookpost_private.differences(hookpost_private.open_fields(changes_between.old), hookpost_private.open_fields(changes_between.new)) d(name, old, new) UNION ALL SELECT d.name, jsonb_strip_nulls(jsonb_build_object('changed', true, 'names', (SELECT jsonb_agg(part.name ORDER BY (part.name COLLATE "C")) AS jsonb_agg FROM hookpost_private.differences(d.old, d.new) part(name, old, new)))) AS jsonb_strip_nulls FROM hookpost_private.differences(hookpost_private.secret_fields(changes_between.old), hookpost_private.secret_fields(changes_between.new)) d(name, old, new)) c(name, change));


--
-- Name: without_query(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.without_query(url text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN "substring"(url, '^[^?#]*'::text);


--
-- Name: visible_url(hookpost_private.tokens, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.visible_url(t hookpost_private.tokens, url text) RETURNS text
    LANGUAGE sql STABLE
    RETURN CASE WHEN ((t).rights = 'manage'::text) THEN url ELSE hookpost_private.without_query(url) END;


--
-- Name: oauth_json(hookpost_private.tokens, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.oauth_json(t hookpost_private.tokens, oauth jsonb) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN CASE WHEN (oauth <> 'null'::jsonb) THEN jsonb_build_object('tokenUrl', hookpost_private.visible_url(t, (oauth ->> 'token_url'::text)), 'clientId', (oauth -> 'client_id'::text), 'scope', (oauth -> 'scope'::text), 'audience', (oauth -> 'audience'::text), 'auth', (oauth -> 'auth'::text)) ELSE NULL::jsonb END;


--
-- Name: changes_json(hookpost_private.tokens, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.changes_json(t hookpost_private.tokens, changes jsonb) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN (SELECT COALESCE(jsonb_object_agg(hookpost_private.camel_case(c.key), CASE c.key WHEN 'url'::text THEN jsonb_build_object('old', hookpost_private.visible_url(changes_json.t, (c.value ->> 'old'::text)), 'new', hookpost_private.visible_url(changes_json.t, (c.value ->> 'new'::text))) WHEN 'oauth'::text THEN jsonb_build_object('old', hookpost_private.oauth_json(changes_json.t, (c.value -> 'old'::text)), 'new', hookpost_private.oauth_json(changes_json.t, (c.value -> 'new'::text))) ELSE c.value END), '{}'::jsonb) AS "coalesce" FROM jsonb_each(changes_json.changes) c(key, value));


--
-- Name: check_letter_case(uuid, text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.check_letter_case(webhook uuid, kept text[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  slip record;
begin
  select e.entry, min(t.type) as meant into slip
  from hookpost_private.webhooks w
  cross join unnest(w.events, w.patterns) e (entry, pattern)
  join hookpost_private.event_types t on t.type ilike e.pattern
  where w.id = check_letter_case.webhook and e.entry <> all (coalesce(kept, '{}'))
  group by e.entry
  having not bool_or(t.type like e.pattern);
  if found then
    perform hookpost_private.refuse_for('letter_case', slip.meant, 'events',
      format('%s does not match %s, since letter case counts', hookpost_private.shown(slip.entry), slip.meant), 'Write it as it is declared.');
  end if;
end
$$;


--
-- Name: check_one_authorization(jsonb, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.check_one_authorization(oauth jsonb, headers jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  if oauth is not null and exists (select from jsonb_object_keys(headers) name where lower(name collate "C") = 'authorization') then
    perform hookpost_private.refuse('oauth', 'cannot go with a custom Authorization header', 'Remove one of the two.');
  end if;
end
$$;


--
-- Name: refuse(text, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.refuse(argument text, cause text, hint text DEFAULT NULL::text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
begin
  if hint is null then
    raise invalid_parameter_value using message = argument || ': ' || cause, column = argument;
  end if;
  raise invalid_parameter_value using message = argument || ': ' || cause, column = argument, hint = hint;
end
$$;


--
-- Name: check_range(timestamp with time zone, timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.check_range(since timestamp with time zone, until timestamp with time zone) RETURNS boolean
    LANGUAGE sql
    RETURN CASE WHEN (until < since) THEN hookpost_private.refuse('until'::text, 'must not lie before since'::text) ELSE NULL::boolean END;


--
-- Name: check_resolved(text, text, inet[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.check_resolved(argument text, url text, addresses inet[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  name text := hookpost_private.host_name(argument, url);
begin
  if name is not null and not exists (
    select from hookpost.settings s, unnest(addresses) address where hookpost_private.address_refusal(address, s.allowed_networks) is null
  ) then
    perform hookpost_private.refuse_for('unresolved', name, argument, format('%s does not resolve to a public address', name),
      'Check its spelling and its DNS records.');
  end if;
end
$$;


--
-- Name: check_seen(jsonb, jsonb, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.check_seen(seen jsonb, stored jsonb, saved jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  field text := (select min(s.key) from jsonb_each(seen) s where stored -> s.key not in (s.value, saved -> s.key));
begin
  if field is not null then
    perform hookpost_private.refuse_for('changed', '', field, 'has been changed since it was read', 'Read it again.');
  end if;
end
$$;


--
-- Name: checked_ca_certificate(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_ca_certificate(given text, stored text) RETURNS text
    LANGUAGE plpgsql
    AS $_$
declare
  argument constant text := 'ca_certificate';
  block record;
  last_day text;
  pem text;
  checked text;
begin
  if coalesce(hookpost_private.trimmed(given), '') = '' then
    return null;
  elsif octet_length(given) > 32768 then
    perform hookpost_private.refuse(argument, 'is over its limit of 32 KiB', 'Give only the authority that signed the receiver''s certificate.');
  elsif given like '%PRIVATE KEY-----%' then
    perform hookpost_private.refuse(argument, 'contains a private key', 'Give the certificate alone, and keep the key to yourself.');
  end if;
  for block in
    -- Line breaks come as spaces from a one-line field, and spelled out from a JSON or .env file.
    select b.n, regexp_replace(b.parts[1], E'[[:space:]\u00A0]|\\\\[rn]', '', 'g') as base64, b.parts[2] is not null as has_end
    from regexp_matches(given, '-----BEGIN CERTIFICATE-----([^-]*)(-----END CERTIFICATE-----)?', 'g') with ordinality b (parts, n)
  loop
    last_day := case when block.has_end and block.base64 ~ '^[A-Za-z0-9+/]+={0,2}$' and length(block.base64) % 4 = 0 then
      hookpost_private.certificate_last_day(decode(block.base64, 'base64'))
    end;
    pem := E'-----BEGIN CERTIFICATE-----\n' || regexp_replace(block.base64, '.{1,64}', E'\\&\n', 'g') || E'-----END CERTIFICATE-----\n';
    if last_day is null then
      perform hookpost_private.refuse(argument, format('certificate %s is cut off or damaged', block.n), 'Copy it again, from BEGIN to END.');
    elsif last_day < to_char(clock_timestamp() at time zone 'UTC', 'YYYY-MM-DD') collate "C" and strpos(coalesce(stored, ''), pem) = 0 then
      perform hookpost_private.refuse(argument, format('certificate %s expired on %s', block.n, last_day));
    end if;
    checked := concat(checked, pem);
  end loop;
  if checked is null then
    perform hookpost_private.refuse(argument, 'must be PEM text with the line -----BEGIN CERTIFICATE-----',
      'Convert a binary file with: openssl x509 -inform der -in FILE');
  end if;
  return checked;
end
$_$;


--
-- Name: checked_color(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_color(argument text, color text) RETURNS text
    LANGUAGE plpgsql
    AS $_$
begin
  color := lower(hookpost_private.checked_line(argument, color, 255) collate "C");
  if color !~ '^#?([0-9a-f]{3}){1,2}$' then
    perform hookpost_private.refuse(argument, format('%s is not a hex color', hookpost_private.shown(color)), 'For example #1a73e8');
  end if;
  return '#' || regexp_replace(ltrim(color, '#'), '^(.)(.)(.)$', E'\\1\\1\\2\\2\\3\\3');
end
$_$;


--
-- Name: checked_contacts(text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_contacts(contacts text[]) RETURNS text[]
    LANGUAGE plpgsql
    AS $_$
declare
  word constant text := '[A-Za-z0-9!#$%&''*+/=?^_`{|}~-]+';
  label constant text := E'[^\\x01-\\x2c./:-@\\[-`{-\\x7f]+';
  contact text;
  checked text[] := array[]::text[];
begin
  if cardinality(contacts) > 100 then
    perform hookpost_private.refuse('contacts', format('has %s addresses; the limit is 100', cardinality(contacts)));
  end if;
  foreach contact in array contacts loop
    contact := hookpost_private.trimmed(contact);
    if contact is null or length(contact) > 254 or contact !~ format(E'^%1$s(\\.%1$s)*@%2$s(\\.%2$s)*$', word, label) then
      perform hookpost_private.refuse('contacts', format('%s is not an e-mail address', hookpost_private.shown(contact)),
        'Give one plain address for each element, such as ops@example.com.');
    end if;
    if not exists (select from unnest(checked) known where lower(known) = lower(contact)) then
      checked := checked || contact;
    end if;
  end loop;
  return checked;
end
$_$;


--
-- Name: checked_filter(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_filter(filter jsonb) RETURNS jsonb
    LANGUAGE plpgsql
    AS $_$
begin
  if jsonb_typeof(filter) <> 'object' then
    perform hookpost_private.refuse('filter', 'must be a JSON object', 'For example {"project": {"id": 7}}');
  elsif filter is not null and coalesce(octet_length(hookpost_private.compact_json(filter)) > 1024, true) then
    perform hookpost_private.refuse('filter', 'is over its limit of 1 KiB');
  elsif jsonb_path_exists(filter, 'strict $.** ? (@.type() == "array")') then
    perform hookpost_private.refuse('filter', 'must not contain arrays', 'Use nested objects with strings, numbers, booleans or null.');
  elsif hookpost_private.filter_operator(filter) is not null then
    raise warning using column = 'filter',
      message = format('filter: filters have no operators, so %s matches only data with that very key', hookpost_private.shown(hookpost_private.filter_operator(filter))),
      hint = 'A filter matches equal values, such as {"status": "paid"}. Make other comparisons in the receiver.';
  end if;
  return nullif(filter, '{}');
end
$_$;


--
-- Name: checked_headers(jsonb, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_headers(headers jsonb, brand text) RETURNS jsonb
    LANGUAGE plpgsql
    AS $_$
declare
  reserved constant text[] := '{connection, content-encoding, content-length, content-type, expect, host, keep-alive,
    proxy-authorization, proxy-connection, te, trailer, transfer-encoding, upgrade, user-agent,
    webhook-id, webhook-signature, webhook-timestamp}'::text[];
  header record;
  problem text;
  names text[] := array[]::text[];
  bytes integer := 0;
  checked jsonb := jsonb_build_object();
begin
  if jsonb_typeof(headers) <> 'object' then
    perform hookpost_private.refuse('headers', 'must be a JSON object of names and values');
  elsif (select count(*) from jsonb_object_keys(headers)) > 20 then
    perform hookpost_private.refuse('headers', 'has more than 20 headers');
  end if;
  for header in
    select n.name, lower(n.name collate "C") as folded, jsonb_typeof(h.value) as type, hookpost_private.trimmed(h.value #>> '{}') as value
    from jsonb_each(headers) h, hookpost_private.trimmed(h.key) n (name)
  loop
    bytes := bytes + octet_length(header.name) + octet_length(header.value);
    problem := case
      when header.type <> 'string' then 'must have a string as its value'
      when bytes > 8192 then 'takes the headers past their limit of 8 KiB'
      when header.name !~ '^[A-Za-z0-9!#$%&''*+.^_`|~-]+$' then 'is not a valid header name'
      when header.folded = any (reserved) or starts_with(header.folded, lower('x-' || brand || '-' collate "C"))
        then 'is reserved for the request itself'
      when header.folded = any (names) then 'is given twice; header names have no letter case'
      when header.value ~ '[^ -~]' then 'must have a value of printable ASCII on one line'
    end;
    if problem is not null then
      perform hookpost_private.refuse('headers', hookpost_private.shown(header.name) || ' ' || problem);
    end if;
    names := names || header.folded;
    checked := checked || jsonb_build_object(header.name, header.value);
  end loop;
  return checked;
end
$_$;


--
-- Name: refuse_id(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.refuse_id(argument text, value text) RETURNS text
    LANGUAGE plpgsql
    AS $$
begin
  return hookpost_private.refuse(argument, case
    when octet_length(value) > 255 then format('is %s bytes long; the limit is 255', octet_length(value))
    else 'must not be null or empty'
  end);
end
$$;


--
-- Name: trimmed(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.trimmed(value text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN btrim(value, ' 	
 ​﻿'::text);


--
-- Name: checked_id(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_id(argument text, value text) RETURNS text
    LANGUAGE sql
    RETURN CASE WHEN ((octet_length(value) <= 255) AND (hookpost_private.trimmed(value) <> ''::text)) THEN value ELSE hookpost_private.refuse_id(argument, value) END;


--
-- Name: checked_image_url(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_image_url(argument text, url text) RETURNS text
    LANGUAGE plpgsql
    AS $_$
declare
  parts text[];
begin
  url := hookpost_private.checked_line(argument, url, 2048);
  parts := regexp_match(url collate "C", E'^(https?://[a-z0-9-]+(?:\\.[a-z0-9-]+)*(?::[0-9]{1,5})?)([/?][^ "''<>\\\\]*)?$', 'i');
  if url is not null and parts is null then
    perform hookpost_private.refuse(argument, 'must be an absolute http(s) URL with an ASCII host, and without a user, spaces or quotes',
      'For example https://example.com/logo.png. Write a space as %20.');
  end if;
  return lower(parts[1] collate "C") || coalesce(parts[2], '');
end
$_$;


--
-- Name: checked_oauth(jsonb, jsonb, cidr[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_oauth(given jsonb, stored jsonb, allowed cidr[]) RETURNS jsonb
    LANGUAGE plpgsql
    AS $$
declare
  required constant text[] := '{token_url, client_id, client_secret}'::text[];
  fields constant text := 'It has token_url, client_id and client_secret, and may have scope, audience and auth.';
  field text;
  value jsonb;
  line text;
  checked jsonb := '{"auth": "basic"}'::jsonb;
begin
  if given is null then
    return null;
  elsif jsonb_typeof(given) <> 'object' then
    perform hookpost_private.refuse('oauth', 'must be a JSON object', fields);
  end if;
  for field, value in select g.key, nullif(g.value, 'null') from jsonb_each(given) g loop
    if field <> all (required || '{scope, audience, auth}'::text[]) then
      perform hookpost_private.refuse('oauth', format('%s is not one of its fields', hookpost_private.shown(field)), fields);
    end if;
    line := hookpost_private.checked_line('oauth.' || field, hookpost_private.json_text('oauth.' || field, value), 2048);
    continue when line is null;
    checked := checked || jsonb_build_object(field, case field
      when 'token_url' then hookpost_private.checked_token_url(line, allowed)
      when 'scope' then regexp_replace(line, ' +', ' ', 'g')
      when 'auth' then lower(line collate "C")
      else line
    end);
  end loop;

  if checked -> 'token_url' = stored -> 'token_url' then
    checked := jsonb_build_object('client_secret', stored -> 'client_secret') || checked;
  end if;
  foreach field in array required loop
    if not checked ? field then
      perform hookpost_private.refuse('oauth.' || field,
        case when field = 'client_secret' and stored is not null then 'must be given again when the token URL changes' else 'is missing' end);
    end if;
  end loop;
  if checked ->> 'auth' not in ('basic', 'post') then
    perform hookpost_private.refuse('oauth.auth', 'must be basic or post');
  end if;
  return checked;
end
$$;


--
-- Name: checked_origins(text, text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_origins(argument text, origins text[]) RETURNS text[]
    LANGUAGE plpgsql
    AS $_$
declare
  origin text;
  checked text[] := array[]::text[];
begin
  foreach origin in array coalesce(origins, '{}') loop
    origin := rtrim(lower(hookpost_private.trimmed(origin) collate "C"), '/');
    if origin is null or origin !~ E'^https?://(\\*\\.)?[a-z0-9-]+(\\.[a-z0-9-]+)*(:[0-9]{1,5})?$' then
      perform hookpost_private.refuse(argument, format('%s is not an origin', hookpost_private.shown(origin)),
        'Give one scheme and host for each element, without a path, such as https://app.example.com or https://*.example.com.');
    elsif origin <> all (checked) then
      checked := checked || origin;
    end if;
  end loop;
  return checked;
end
$_$;


--
-- Name: checked_page_size(integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_page_size(page_size integer) RETURNS integer
    LANGUAGE plpgsql STABLE
    AS $$
begin
  if page_size not between 1 and 1000 then
    perform hookpost_private.refuse('page_size', 'must be from 1 to 1000');
  end if;
  return coalesce(page_size, 100);
end
$$;


--
-- Name: checked_schema(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_schema(schema jsonb) RETURNS jsonb
    LANGUAGE plpgsql
    AS $_$
declare
  culprit text;
  fault record;
begin
  if jsonb_typeof(schema) not in ('object', 'boolean') then
    perform hookpost_private.refuse('schema', format('must be a JSON object, not a JSON %s', jsonb_typeof(schema)),
      'Give the JSON Schema of the event''s data, such as {"type": "object"}.');
  elsif schema is not null and hookpost_private.compact_json(schema) is null then
    perform hookpost_private.refuse('schema', 'is over its limit of 1 MiB');
  end if;

  select t #>> '{}' into culprit
  from hookpost_private.schema_types(schema) t
  where t not in ('"object"', '"array"', '"string"', '"number"', '"integer"', '"boolean"', '"null"');
  if found then
    perform hookpost_private.refuse('schema', format('%s is not a type of JSON Schema', hookpost_private.shown(culprit)),
      'Use "object", "array", "string", "number", "integer", "boolean" or "null".');
  end if;

  -- The empty path unpacks the schema once, and not for each part.
  for fault in select * from hookpost_private.schema_faults(schema #> '{}') f order by f.dangling, f.place limit 20 loop
    if fault.dangling is not null then
      perform hookpost_private.refuse('schema', format('the $ref %s points to nothing in it', hookpost_private.shown(fault.dangling)),
        'Put what it refers to under $defs, and write #/$defs/Name.');
    end if;
    raise warning using column = 'schema', message = format('schema: %s %s', hookpost_private.json_pointer(fault.place), fault.cause),
      hint = 'The declaration is saved, but the OpenAPI document leaves this part out.';
  end loop;
  return schema;
end
$_$;


--
-- Name: checked_secret(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_secret(secret text) RETURNS text
    LANGUAGE plpgsql
    AS $_$
declare
  hint constant text := 'Leave it out to have one generated.';
begin
  if secret is null then
    perform hookpost_private.refuse('secret', 'must not be empty', hint);
  elsif secret ~ '^whsec_=*$' then
    perform hookpost_private.refuse('secret', 'has an empty key after whsec_', hint);
  elsif secret ~ '^whpk_' then
    perform hookpost_private.refuse('secret', 'starts with whpk_, which marks a public key');
  elsif hookpost_private.is_weak_secret(secret) then
    raise warning using column = 'secret', hint = hint,
      message = 'secret: its key is shorter than 16 bytes, so it may be guessed from one signed request';
  end if;
  return secret;
end
$_$;


--
-- Name: checked_settings(hookpost.settings); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_settings(s hookpost.settings) RETURNS hookpost.settings
    LANGUAGE plpgsql
    AS $_$
begin
  s.brand := hookpost_private.trimmed(s.brand);
  s.portal_url := rtrim(hookpost_private.checked_line('portal_url', s.portal_url, 2048), '/');
  s.webhook_page_url := hookpost_private.checked_line('webhook_page_url', s.webhook_page_url, 2048);
  s.environment := lower(hookpost_private.checked_line('environment', s.environment, 255));
  s.portal_frame_origins := hookpost_private.checked_origins('portal_frame_origins', s.portal_frame_origins);
  s.display_name := hookpost_private.checked_line('display_name', s.display_name, 100);
  s.logo_url := hookpost_private.checked_image_url('logo_url', s.logo_url);
  s.accent_color := hookpost_private.checked_color('accent_color', s.accent_color);
  s.webhook_defaults := hookpost_private.checked_webhook_defaults(s.webhook_defaults);
  -- An array may start at any index; attempts count from 1.
  s.retry_schedule := s.retry_schedule[:];

  if s.brand !~ '^[A-Za-z0-9]+(-[A-Za-z0-9]+)*$' or length(s.brand) > 64 then
    perform hookpost_private.refuse('brand', 'must be up to 64 ASCII letters, digits and hyphens, since it goes into header names');
  elsif array_ndims(s.retry_schedule) > 1 or cardinality(s.retry_schedule) > 100
    or exists (select from unnest(s.retry_schedule) delay where delay is null or delay not between '0' and '1 year')
  then
    perform hookpost_private.refuse('retry_schedule', 'must be a list of up to 100 delays, each from zero to a year');
  elsif s.retry_jitter not between 0 and 1 then
    perform hookpost_private.refuse('retry_jitter', 'must be a fraction from 0 to 1', 'Write 10% as 0.1.');
  elsif s.request_timeout not between '1 millisecond' and '10 minutes' then
    perform hookpost_private.refuse('request_timeout', 'must be from 1 millisecond to 10 minutes');
  elsif s.pause_after < 1 then
    perform hookpost_private.refuse('pause_after', 'must be 1 or more');
  elsif s.retention not between '0' and '100 years' then
    perform hookpost_private.refuse('retention', 'must be from zero to 100 years');
  elsif s.warn_after not between '0' and '100 years' then
    perform hookpost_private.refuse('warn_after', 'must be from zero to 100 years');
  elsif array_ndims(s.allowed_networks) > 1 or exists (select from unnest(s.allowed_networks) network where network is null) then
    perform hookpost_private.refuse('allowed_networks', 'must be a list of networks without nulls');
  elsif s.portal_url !~* '^https?://[^/?# ]+[^?# ]*$' then
    perform hookpost_private.refuse('portal_url', 'must be an absolute http(s) URL without a query');
  elsif s.webhook_page_url !~* '^https?://[^/?# ]+[^ ]*$' then
    perform hookpost_private.refuse('webhook_page_url', 'must be an absolute http(s) URL',
      'For example https://app.example.com/{account}/webhooks/{webhook}');
  elsif s.operator_account is not null then
    perform hookpost_private.checked_id('operator_account', s.operator_account);
  end if;
  return s;
end
$_$;


--
-- Name: checked_subscription(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_subscription(events jsonb) RETURNS text[]
    LANGUAGE plpgsql
    AS $_$
declare
  example constant text := 'Give exact types such as timeEntry.created, a prefix such as timeEntry.*, or * for all.';
  entry jsonb;
  type text;
  checked text[] := array[]::text[];
begin
  if jsonb_typeof(events) <> 'array' or events = '[]' then
    perform hookpost_private.refuse('events', 'must be a list of at least one event type', example);
  elsif jsonb_array_length(events) > 1000 then
    perform hookpost_private.refuse('events', format('has %s entries; the limit is 1000', jsonb_array_length(events)));
  end if;
  for entry in select jsonb_array_elements(events) loop
    type := hookpost_private.trimmed(entry #>> '{}');
    if jsonb_typeof(entry) <> 'string' or length(type) > 255 or type !~ '^([A-Za-z0-9._:/-]+|([A-Za-z0-9._:/-]*[.:/])?[*])$' then
      perform hookpost_private.refuse('events', format('%s is not an event type or pattern', hookpost_private.shown(type)), example);
    end if;
    if type <> all (checked) then
      checked := checked || type;
    end if;
  end loop;
  return checked;
end
$_$;


--
-- Name: checked_template(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_template(template jsonb) RETURNS jsonb
    LANGUAGE plpgsql
    AS $_$
declare
  fields constant text[] := '{id, event, version, occurredAt, accountId, resourceUrl, data}'::text[];
  part hookpost_private.template_part;
  shown text;
begin
  if template is not null and coalesce(octet_length(hookpost_private.compact_json(template)) > 8192, true) then
    perform hookpost_private.refuse('template', 'is over its limit of 8 KiB');
  elsif jsonb_typeof(template) = 'string' and template #>> '{}' ~ '^[[:space:]]*[{][[:space:]]*"' then
    raise warning using column = 'template', message = 'template: is a string that holds JSON, so the body will be a string too',
      hint = 'It may have been encoded twice.';
  end if;
  for part in select * from unnest(hookpost_private.template_parts(template)) p where p.path is not null loop
    shown := hookpost_private.shown('{{' || array_to_string(part.path, '.') || '}}');
    if coalesce(part.path[1] <> all (fields), true) then
      perform hookpost_private.refuse('template', shown || ' starts with no field of the envelope', 'The fields are ' || array_to_string(fields, ', ') || '.');
    elsif exists (select from unnest(part.path) step where step ~ '^$|^ | $|[][|]') then
      perform hookpost_private.refuse('template', shown || ' is not a path', 'Join keys and indexes by dots, as in {{data.lines.0.sku}}. There is no logic.');
    end if;
  end loop;
  return template;
end
$_$;


--
-- Name: checked_token_url(text, cidr[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_token_url(url text, allowed cidr[]) RETURNS text
    LANGUAGE plpgsql
    AS $$
declare
  argument constant text := 'oauth.token_url';
  cause text;
  hint text;
  cured_in text;
begin
  return hookpost_private.checked_url(url, allowed);
exception when invalid_parameter_value then
  get stacked diagnostics cause = message_text, hint = pg_exception_hint, cured_in = table_name;
  cause := substr(cause, length('url: ') + 1);
  if cured_in = 'settings' then
    return hookpost_private.refuse_by_setting(argument, cause, hint);
  end if;
  return hookpost_private.refuse(argument, cause, nullif(hint, ''));
end
$$;


--
-- Name: refuse_type(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.refuse_type(argument text, type text) RETURNS text
    LANGUAGE plpgsql
    AS $$
begin
  if type = 'webhook.test' or starts_with(type, 'hookpost.') then
    return hookpost_private.refuse(argument, format('%s is reserved for Hookpost''s own events', left(type, 255)));
  end if;
  return hookpost_private.refuse(argument, format('%s is not an event type', hookpost_private.shown(type)),
    'Use 1 to 255 ASCII letters, digits and ._:/- such as timeEntry.created.');
end
$$;


--
-- Name: checked_type(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_type(argument text, type text) RETURNS text
    LANGUAGE sql
    RETURN CASE WHEN ((octet_length(type) <= 255) AND (type !~ '^$|[^A-Za-z0-9._:/-]|^hookpost[.]|^webhook[.]test$'::text)) THEN type ELSE hookpost_private.refuse_type(argument, type) END;


--
-- Name: checked_url(text, cidr[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_url(url text, allowed cidr[]) RETURNS text
    LANGUAGE plpgsql
    AS $_$
declare
  use_public constant text := 'Use a public host, or add its network to hookpost.settings.allowed_networks.';
  parts text[];
  scheme text;
  authority text[];
  host text;
  address inet;
  refusal text;
  is_allowed boolean;
begin
  url := hookpost_private.checked_line('url', url, 2048);
  parts := regexp_match(url, '^([A-Za-z]+)://([^/?#]*)(.*)$');
  scheme := lower(parts[1] collate "C");
  if scheme is null or scheme not in ('https', 'http') then
    perform hookpost_private.refuse('url', 'must be an absolute URL that starts with https://');
  elsif url like '% %' then
    perform hookpost_private.refuse('url', 'must not contain spaces', 'Write a space as %20.');
  elsif parts[2] like '%@%' then
    perform hookpost_private.refuse('url', 'must not contain a user or password',
      'Put the credentials into a custom Authorization header.');
  elsif parts[2] ~ '[^[:ascii:]]' then
    perform hookpost_private.refuse('url', 'the host must be ASCII', 'Write an international name in punycode (xn--...).');
  end if;

  authority := regexp_match(lower(parts[2] collate "C"), '^([[].*[]]|[^:]*)(?::([0-9]{0,5}))?$');
  if authority is null or nullif(authority[2], '')::integer not between 1 and 65535 then
    perform hookpost_private.refuse('url', 'the port must be a number from 1 to 65535');
  end if;
  host := authority[1];
  address := hookpost_private.host_address(host);
  if not hookpost_private.has_valid_punycode(host) then
    perform hookpost_private.refuse('url', format('%s is not valid punycode', hookpost_private.shown(host)),
      'A part that starts with xn-- must encode an international name. Convert the name again.');
  end if;

  if address is not null then
    host := case family(address) when 6 then '[' || host(address) || ']' else host(address) end;
    is_allowed := hookpost_private.unwrapped(address) <<= any (allowed);
    refusal := hookpost_private.address_refusal(address, allowed);
    if refusal is not null then
      perform hookpost_private.refuse_by_setting('url', format('%s is a %s address', host(address), refusal), use_public);
    end if;
  elsif host ~ '(^|[.])localhost[.]?$' then
    is_allowed := '127.0.0.1'::inet <<= any (allowed) or '::1'::inet <<= any (allowed);
    if not is_allowed then
      perform hookpost_private.refuse_by_setting('url', format('%s is a loopback name', host), use_public);
    end if;
  elsif cardinality(allowed) = 0 and host ~ '^[^.]+[.]?$|[.](local|localdomain|internal|home[.]arpa)[.]?$' then
    -- Where some network is allowed, such a name may lead into it. The worker then decides.
    perform hookpost_private.refuse_by_setting('url', format('%s is a local name', host), use_public);
  end if;

  if scheme = 'http' and is_allowed is not true then
    perform hookpost_private.refuse_by_setting('url', 'must use https',
      'Plain http is for localhost and addresses inside hookpost.settings.allowed_networks.');
  end if;
  return scheme || '://' || host || coalesce(':' || nullif(authority[2], '')::integer, '') || parts[3];
end
$_$;


--
-- Name: checked_watch(regclass, text, text, text[], jsonb, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_watch(source regclass, event_prefix text, account_column text, columns text[], rename jsonb, resource_url text, version text) RETURNS jsonb
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
declare
  sent text[] := array[]::text[];
  renamed jsonb := jsonb_build_object();
  keys text[];
  key text[];
  name text;
  given jsonb;
begin
  event_prefix := hookpost_private.checked_type('event_prefix', rtrim(hookpost_private.trimmed(event_prefix), '.'));
  version := hookpost_private.checked_id('version', coalesce(version, '1'));
  foreach name in array '{.created, .updated, .deleted}'::text[] loop
    perform hookpost_private.require_declared(hookpost_private.checked_type('event_prefix', event_prefix || name), version);
  end loop;

  foreach name in array coalesce(columns, '{}') loop
    name := hookpost_private.find_column('columns', source, name);
    sent := array_remove(sent, name) || name;
  end loop;

  if jsonb_typeof(rename) <> 'object' then
    perform hookpost_private.refuse('rename', 'must be a JSON object', 'For example {"started_at": "startedAt"}');
  end if;
  for name, given in select * from jsonb_each(rename) loop
    name := hookpost_private.find_column('rename', source, name);
    if name <> all (sent) then
      perform hookpost_private.refuse('rename', format('%s is not among the columns', hookpost_private.shown(name)));
    end if;
    renamed := renamed || jsonb_build_object(name, hookpost_private.checked_id(
      'rename', hookpost_private.trimmed(hookpost_private.json_text('rename', nullif(given, 'null')))
    ));
  end loop;
  keys := array(select coalesce(renamed ->> c, c) from unnest(sent) c);
  select k into name from unnest(keys) k group by k having count(*) > 1;
  if found then
    perform hookpost_private.refuse('rename', format('two columns would be sent as %s', hookpost_private.shown(name)));
  end if;

  key := array(
    select coalesce(renamed ->> a.attname, a.attname)
    from pg_catalog.pg_constraint c
    join pg_catalog.pg_attribute a on a.attrelid = c.conrelid and a.attnum = any (c.conkey)
    where c.conrelid = source and c.contype = 'p' and a.attname = any (sent)
    order by a.attnum
  );
  if key = '{}' then
    perform hookpost_private.refuse('columns', format('has no column of a primary key of %s', source),
      'Receivers need it to tell rows apart, and it is all that is sent of an oversized row.');
  end if;

  resource_url := hookpost_private.checked_line('resource_url', resource_url, 2048);
  if resource_url !~ '^[^{}]*([{][^{}]+[}][^{}]*)*$' then
    perform hookpost_private.refuse('resource_url', 'has a brace that is not part of a {key}');
  end if;
  select m[1] into name from regexp_matches(resource_url, '[{]([^}]+)[}]', 'g') m where m[1] <> all (keys);
  if found then
    perform hookpost_private.refuse('resource_url', format('{%s} is not a key of the record', name), 'The keys are ' || array_to_string(keys, ', ') || '.');
  end if;

  return jsonb_build_object(
    'event_prefix', event_prefix, 'account_column', hookpost_private.find_column('account_column', source, account_column),
    'columns', sent, 'rename', renamed, 'key', key, 'resource_url', resource_url, 'version', version
  );
end
$_$;


--
-- Name: checked_webhook_defaults(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_webhook_defaults(defaults jsonb) RETURNS jsonb
    LANGUAGE plpgsql
    AS $$
declare
  fields constant text[] := '{signing, template, version, ordered, max_in_flight, rate_limit}'::text[];
  checked jsonb;
begin
  defaults := coalesce(nullif(defaults, 'null'), '{}');
  if jsonb_typeof(defaults) <> 'object' or defaults - fields <> '{}' then
    perform hookpost_private.refuse('webhook_defaults', 'must be a JSON object with no other keys than ' || array_to_string(fields, ', '));
  end if;
  checked := to_jsonb(hookpost_private.with_changes(null, defaults));
  return (select coalesce(jsonb_object_agg(d.key, checked -> d.key), '{}') from jsonb_each(defaults) d where d.value <> 'null');
end
$$;


--
-- Name: claim(hookpost.settings, boolean, hookpost_private.load, hookpost_private.load); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.claim(settings hookpost.settings, quick boolean, room hookpost_private.load, used hookpost_private.load, OUT lease bigint, OUT leased hookpost_private.load, OUT has_more boolean, OUT has_backlog boolean) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  free hookpost_private.load := hookpost_private.minus(room, used);
  spare hookpost_private.load := hookpost_private.minus(hookpost_private.without_last(case when quick then 0.0625 else 0.25 end, room), used);
  most_requests integer := least(free.requests, 500);
  -- The last payload may pass this, so a lease holds up to 4 MiB. A worker on a slow link could not
  -- read more in time, and would lease the same deliveries again and again.
  most_bytes bigint := least(free.bytes, 3 * 1024 * 1024);
  moment timestamptz := clock_timestamp();
  lease_floor bigint := hookpost_private.floor_of('hookpost_private.lease_floor');
  wakeup_floor timestamptz := hookpost_private.wakeup_floor(quick);
  woken hookpost_private.wakeups[];
  locked integer[];
  share integer;
  made record;
begin
  leased := (0, 0::bigint);
  if most_requests > 0 and most_bytes > 0 then
    woken := hookpost_private.take_wakeups(quick, most_requests, wakeup_floor, moment);
  end if;
  if woken is null then
    return;
  end if;
  share := (least(most_requests, greatest(spare.requests, 1)) - 1) / cardinality(woken) + 1;

  -- Open requests are counted in the next statement, whose snapshot has the last holder's lease.
  locked := array(select w.key from unnest(woken) k, lateral (select w.key from hookpost_private.webhooks w where w.key = k.webhook for no key update skip locked) w);

  with open as materialized (
    select * from hookpost_private.open_requests o where o.lease >= lease_floor
  ),
  candidates as materialized (
    select k.*, w.open_generation, w.rate_limit, w.ordered, cardinality(w.template_parts) as template_parts, t.tokens,
      coalesce(o.requests, 0) as open, o.last_claimed_at,
      case
        when k.webhook not in (select unnest(locked)) then 0
        when quick and (select h.slow from hookpost_private.health h where h.webhook = k.webhook) then 0
        when o.requests > 0 and (spare.requests <= 0 or spare.bytes <= 0) then 0
        else greatest(least(w.max_in_flight - coalesce(o.requests, 0), floor(t.tokens)), 0)::integer
      end as most
    from unnest(woken) k
    join hookpost_private.webhooks w on w.key = k.webhook and (w.held_until > moment) is not true
    left join (select webhook, count(*) as requests, max(claimed_at) as last_claimed_at from open group by webhook) o on o.webhook = k.webhook
    left join lateral (select hookpost_private.tokens_left(w.key, w.rate_limit, moment) where w.rate_limit is not null and w.key = any (locked)) t (tokens) on true
  ),
  -- One more than a webhook may take is read, to learn where it goes on.
  heads as (
    select c.*, q.event, q.due_at, hookpost_private.expected_size(q.size, c.template_parts) as size, q.nth, q.nth <= least(c.most, share) as is_offered
    from candidates c, lateral (
      (
        select q.event, q.due_at, q.size, row_number() over (order by q.due_at rows unbounded preceding) as nth
        from hookpost_private.queue q
        where not c.ordered and q.webhook = c.webhook and q.generation = c.open_generation and q.due_at between c.due_from and moment
          and (q.webhook, q.event) not in (select webhook, event from open)
        order by q.due_at
        limit least(c.most, share) + 1
      )
      union all
      select * from hookpost_private.next_in_order(
        c.webhook, c.open_generation, c.due_from, moment, array(select o.event from open o where o.webhook = c.webhook),
        least(c.most, share), most_to_park => 2000 / cardinality(woken)
      )
      where c.ordered
    ) q
  ),
  -- Each webhook's first goes in the order of waking; the rest go to those with the fewest open.
  picked as materialized (
    select h.*, h.is_offered
      and count(*) filter (where h.is_offered) over so_far <= least(most_requests, case when h.open + h.nth > 1 then spare.requests end)
      and sum(h.size) filter (where h.is_offered) over so_far - h.size <= least(most_bytes, case when h.open + h.nth > 1 then spare.bytes end) as is_taken
    from heads h
    window so_far as (order by case when h.nth > 1 then h.open + h.nth end nulls first, h.wake_at, h.webhook rows unbounded preceding)
  ),
  served as materialized (
    select p.webhook, min(p.due_at) filter (where not p.is_taken) as due_from, count(*) filter (where p.is_taken) < min(p.most) as wants_more,
      greatest(
        hookpost_private.keep_tokens(p.webhook, min(p.rate_limit), moment, min(p.tokens) - count(*) filter (where p.is_taken)),
        case
          -- Going to the back of the line is what makes the share fair.
          when bool_or(p.is_taken) then moment
          when min(p.most) > 0 then min(p.wake_at)
          -- It has to wait: look again after a tenth of the time that its last request has taken.
          else moment + least(greatest((moment - coalesce(min(p.last_claimed_at), min(p.due_at))) / 10, '5 milliseconds'), '250 milliseconds')
        end
      ) as wake_at
    from picked p
    group by p.webhook
  )
  select * into made
  from
    (select array_agg(webhook), array_agg(event), count(*), sum(size), bool_or(ordered) from picked where is_taken)
      taken (webhooks, events, requests, bytes, has_lanes),
    (select array_agg(webhook), array_agg(due_from), array_agg(wake_at), bool_or(wants_more) from served where due_from is not null)
      rest (waiting, due_from, wake_at, wants_more);

  perform hookpost_private.wake(made.waiting, made.due_from, made.wake_at);
  if made.requests > 0 then
    leased := (made.requests, made.bytes);
    insert into hookpost_private.leases (id, claimed_at, expires_at, webhooks, events)
    values (hookpost_private.new_key(clock_timestamp()), moment, moment + settings.request_timeout + hookpost_private.lease_margin(), made.webhooks, made.events)
    returning id into lease;
  end if;
  has_backlog := made.waiting is not null or made.has_lanes;
  has_more := (made.wants_more and made.requests < spare.requests and made.bytes < spare.bytes)
    or exists (select from hookpost_private.wakeups k where k.is_quick = quick and k.wake_at >= wakeup_floor and k.wake_at < moment);
end
$$;


--
-- Name: claim_mail(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.claim_mail(environment text) RETURNS TABLE(id uuid, recipient text, subject text, body text, html text)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  settings hookpost.settings := hookpost_private.settings_for(environment);
  mail hookpost_private.mails;
begin
  loop
    update hookpost_private.mails m
    set due_at = clock_timestamp() + interval '2 minutes', tries = m.tries + 1
    where m.id = (
      select m.id from hookpost_private.mails m
      where m.due_at <= statement_timestamp() and not settings.hold_sending
      order by m.due_at
      limit 1
      for no key update skip locked
    )
    returning m.* into mail;
    exit when not found or hookpost_private.is_contact(mail.account_key, mail.recipient);
    delete from hookpost_private.mails m where m.id = mail.id;
  end loop;

  return query
  select mail.id, mail.recipient, format(t.subject, variadic v.arguments), format(t.body, variadic v.arguments) || E'\n',
    hookpost_private.mail_html(settings, a.language, t.body, v.arguments)
  from hookpost_private.webhooks w
  join hookpost_private.accounts a on a.key = w.account_key
  cross join hookpost_private.mail_template(mail.topic, a.language) t
  cross join lateral (
    select array[
      settings.display_name,
      coalesce(a.name, a.id collate "default"),
      hookpost_private.without_query(w.url),
      coalesce(hookpost_private.webhook_page(a.id, w.id), hookpost_private.new_link(a.key, w.key, 'repair', '72 hours')) collate "default",
      to_char(mail.failing_since at time zone 'UTC', case a.language when 'de' then 'DD.MM.YYYY "um" ' else 'YYYY-MM-DD "at" ' end || 'HH24:MI "UTC"'),
      settings.pause_after::text
    ]
  ) v (arguments)
  where w.key = mail.webhook and w.deleted_at is null;
end
$$;


--
-- Name: claim_tests(text, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.claim_tests(environment text, open integer) RETURNS TABLE(delivery uuid, attempt integer, type text, traceparent text, body text, refusal text, webhook_id uuid, url text, signing text, headers text[], secrets text[], private_keys bytea[], oauth jsonb, ca_certificate text)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  settings hookpost.settings := hookpost_private.settings_for(environment);
begin
  return query
  with claimed as (
    update hookpost_private.tests t
    set expires_at = clock_timestamp() + settings.request_timeout + hookpost_private.lease_margin()
    where t.id = any (array(
      select t.id from hookpost_private.tests t
      where t.expires_at is null and not settings.hold_sending
      order by t.created_at
      limit greatest(64 - open, 0)
      for no key update skip locked
    ))
    returning t.*
  )
  select t.id, 1, 'webhook.test', null, b.body collate "default", case when b.body is null then hookpost_private.too_large_error() end,
    w.id, w.url, w.signing, w.headers, w.secrets[:1], w.private_keys[:1], w.oauth, w.ca_certificate
  from claimed t
  join hookpost_private.destinations w on w.key = t.webhook
  cross join hookpost_private.filled(w.template_parts, hookpost_private.envelope(t.id, 'webhook.test', '1', t.created_at, w.account, null, t.data)) b (body);
end
$$;


--
-- Name: clean_up(text, uuid, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.clean_up(environment text, worker uuid, version text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET lock_timeout TO '1s'
    AS $$
#variable_conflict use_variable
declare
  batch_size constant integer := 1000;
  settings hookpost.settings := hookpost_private.begin_step(environment);
  is_heartbeat boolean := not exists (select from hookpost_private.workers w where w.id = worker and w.seen_at > now() - interval '5 seconds');
  more boolean := false;
begin
  perform hookpost_private.skip_flush();
  if is_heartbeat then
    insert into hookpost_private.workers (id, version, started_at, seen_at) values (worker, version, now(), now())
    on conflict (id) do update set seen_at = excluded.seen_at;
  end if;
  if pg_try_advisory_xact_lock(x'686f6f6b'::integer, x'636c6e73'::integer) then
    more := hookpost_private.purge(batch_size);
    more := hookpost_private.expire_events(settings.retention, batch_size) or more;
    more := hookpost_private.expire_history(settings.retention, batch_size) or more;
    if is_heartbeat then
      perform hookpost_private.expire_leftovers(settings.retention);
      perform hookpost_private.warn(settings);
    end if;
  end if;
  return more;
end
$$;


--
-- Name: compact_json(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.compact_json(data jsonb) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $_$
declare
  max_bytes constant integer := 1048576;
  digits bigint := 0;
  number jsonb;
  printed text;
  stand_in text := '-0e0';
begin
  if not hookpost_private.is_small(data) then
    -- jsonb_path_query takes time that grows with the square of its matches.
    for number in select jsonb_array_elements(jsonb_path_query_array(data, 'strict $.** ? (@.type() == "number")')) loop
      digits := digits + octet_length(number::text);
      if digits > max_bytes then
        return null;
      end if;
    end loop;
  end if;

  printed := data::text;
  if octet_length(printed) > 2 * max_bytes then
    return null;
  end if;
  while strpos(printed, stand_in) > 0 loop
    stand_in := '-0e' || (random() * 1e9)::integer;
  end loop;
  printed := hookpost_private.without_spaces(printed, stand_in);
  return case when octet_length(printed) <= max_bytes then printed end;
end
$_$;


--
-- Name: older_secrets; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.older_secrets (
    webhook integer NOT NULL,
    replaced_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    secret text NOT NULL,
    private_key bytea NOT NULL
);


--
-- Name: confidential_values(hookpost_private.webhooks); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.confidential_values(w hookpost_private.webhooks) RETURNS text[]
    LANGUAGE sql STABLE
    RETURN ARRAY(SELECT unnest(ARRAY[q.value, hookpost_private.ascii_unescaped(q.value)]) AS unnest FROM regexp_split_to_table("substring"((confidential_values.w).url, '[?#](.*)'::text), '[&;#]'::text) parameter(parameter), LATERAL regexp_replace(parameter.parameter, '^[^=]*=(?=[^=])'::text, ''::text) q(value) UNION SELECT regexp_replace(h.value, '^(basic|bearer) +'::text, ''::text, 'i'::text) AS regexp_replace FROM jsonb_each_text((confidential_values.w).headers) h(key, value) UNION SELECT m.value[1] AS value FROM jsonb_each_text((confidential_values.w).headers) h(key, value), LATERAL regexp_matches(h.value, '="?([^=;,"]+)'::text, 'g'::text) m(value) UNION SELECT unnest(ARRAY[(confidential_values.w).secret, ((confidential_values.w).oauth ->> 'client_secret'::text)]) AS unnest UNION SELECT o.secret FROM hookpost_private.older_secrets o WHERE (o.webhook = (confidential_values.w).key));


--
-- Name: create_webhook_of_0_1(text, text, text[], jsonb, text, text, text, integer, integer, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.create_webhook_of_0_1(account text, url text, events text[] DEFAULT '{*}'::text[], headers jsonb DEFAULT '{}'::jsonb, secret text DEFAULT NULL::text, description text DEFAULT NULL::text, signing text DEFAULT NULL::text, max_in_flight integer DEFAULT NULL::integer, rate_limit integer DEFAULT NULL::integer, filter jsonb DEFAULT NULL::jsonb) RETURNS hookpost.created_webhook
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN hookpost.create_webhook(account, url, events, headers, secret, description, signing, max_in_flight, rate_limit, filter);


--
-- Name: cut_off(integer, integer, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.cut_off(webhook integer, generation integer, most integer) RETURNS integer
    LANGUAGE plpgsql
    AS $$
#variable_conflict use_variable
declare
  waiting tid[] := array(
    select q.ctid from hookpost_private.queue q
    where q.webhook = webhook and q.generation = generation and q.due_at > '-infinity'
      and q.event not in (select o.event from hookpost_private.open_requests o where o.webhook = webhook)
    order by q.due_at
    limit most
    for update skip locked
  );
begin
  with ended as (delete from hookpost_private.queue q where q.ctid = any (waiting) returning q.*)
  insert into hookpost_private.deliveries (event, created_at, id, webhook, type, status, attempts, interruptions, attempted_at, error)
  select q.event, q.created_at, hookpost_private.delivery_id(w.id, e.id), q.webhook, q.type, 'failed', q.attempts, q.interruptions, q.attempted_at,
    hookpost_private.disabled_error()
  from ended q
  join hookpost_private.webhooks w on w.key = q.webhook
  join hookpost_private.events e on e.seq = q.event;
  return cardinality(waiting);
end
$$;


--
-- Name: events; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.events (
    seq bigint NOT NULL,
    occurred_at timestamp with time zone NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    account_key integer NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL COLLATE pg_catalog."C",
    webhooks integer[] NOT NULL,
    generations integer[] NOT NULL,
    version text NOT NULL,
    resource_url text,
    data text NOT NULL,
    other_versions jsonb,
    pins jsonb,
    traceparent text,
    ordering_key text
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.05');
ALTER TABLE ONLY hookpost_private.events ALTER COLUMN data SET COMPRESSION lz4;


--
-- Name: data_for(hookpost_private.events, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.data_for(e hookpost_private.events, webhook integer) RETURNS text
    LANGUAGE sql STABLE
    RETURN CASE WHEN ((e).pins ? (webhook)::text) THEN hookpost_private.compact_json(((e).other_versions -> ((e).pins ->> (webhook)::text))) ELSE (e).data END;


--
-- Name: sha1(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.sha1(data bytea) RETURNS bytea
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$select hookpost_private.pgcrypto_sha1(data)$$;


--
-- Name: delivery_id(uuid, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.delivery_id(webhook uuid, event_id text) RETURNS uuid
    LANGUAGE sql STABLE PARALLEL SAFE
    RETURN (encode(substr(varbit_send(((((('x'::text || encode(hookpost_private.sha1((uuid_send(webhook) || convert_to(event_id, 'UTF8'::name))), 'hex'::text)))::bit(128) & '11111111111111111111111111111111111111111111111100001111111111110011111111111111111111111111111111111111111111111111111111111111'::"bit") | '00000000000000000000000000000000000000000000000001010000000000001000000000000000000000000000000000000000000000000000000000000000'::"bit"))::bit varying), 5), 'hex'::text))::uuid;


--
-- Name: delivery_json(uuid, uuid, text, text, text, integer, timestamp with time zone, text, timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.delivery_json(id uuid, webhook_id uuid, event text, event_id text, status text, attempts integer, next_attempt_at timestamp with time zone, error text, created_at timestamp with time zone) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN jsonb_build_object('id', id, 'webhookId', webhook_id, 'event', event, 'eventId', event_id, 'status', status, 'attemptCount', attempts, 'nextAttemptAt', next_attempt_at, 'error', error, 'createdAt', created_at);


--
-- Name: disabled_error(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.disabled_error() RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN 'Webhook is disabled or deleted.'::text;


--
-- Name: disk_use(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.disk_use(OUT total text, OUT last_day text, OUT largest_accounts text[], OUT their_sizes text[]) RETURNS record
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  sample_bytes constant double precision := 32 * 1024 * 1024;
  -- Roughly what an event or a delivery takes besides the data, with its index entries.
  row_bytes constant integer := 400;
  percent double precision := least(100 * sample_bytes / greatest(pg_relation_size('hookpost_private.events'), 1), 100);
  log_bytes numeric;
begin
  select pg_size_pretty(sum(pg_total_relation_size(c.oid))),
    sum(pg_total_relation_size(c.oid)) filter (where c.relname in ('events', 'feed', 'queue', 'deliveries', 'attempts'))
  into total, log_bytes
  from pg_class c
  where c.relnamespace = 'hookpost_private'::regnamespace and c.relkind = 'r';

  with shares as (
    select e.account_key, e.created_at > now() - interval '1 day' as is_new, log_bytes * sum(w.weight) / sum(sum(w.weight)) over () as bytes
    from hookpost_private.events e tablesample system (percent),
      lateral (select pg_column_size(e.data) + row_bytes * (1 + cardinality(e.webhooks))) w (weight)
    group by 1, 2
  ),
  largest as (
    select a.id, sum(s.bytes) as bytes
    from shares s
    join hookpost_private.accounts a on a.key = s.account_key
    group by a.id
    order by 2 desc, 1
    limit 5
  )
  select
    (select pg_size_pretty(round(coalesce(sum(s.bytes), 0))) from shares s where s.is_new),
    array(select hookpost_private.shown(l.id) from largest l order by l.bytes desc, l.id),
    array(select pg_size_pretty(round(l.bytes)) from largest l order by l.bytes desc, l.id)
  into last_day, largest_accounts, their_sizes;
end
$$;


--
-- Name: doubtful_settings(hookpost.settings); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.doubtful_settings(s hookpost.settings) RETURNS TABLE(name text, cause text, fix text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT d.name,
     format('The setting %s is only %s seconds. A number without a unit means seconds.'::text, d.name, trim_scale(EXTRACT(epoch FROM d.value))) AS format,
     format('Give the unit, as in: update hookpost.settings set %s = %L'::text, d.name, d.example) AS format
    FROM ( VALUES ('retention'::text,(doubtful_settings.s).retention,'30 days'::text), ('warn_after'::text,NULLIF((doubtful_settings.s).warn_after, '00:00:00'::interval),'1 hour'::text)) d(name, value, example)
   WHERE (d.value < '00:01:00'::interval);
END;


--
-- Name: ed25519_public_key(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.ed25519_public_key(private_key bytea) RETURNS bytea
    LANGUAGE plpgsql IMMUTABLE
    AS $$
declare
  -- 2^255 - 19
  prime constant numeric := 57896044618658097711785492504343953926634992332820282019728792003956564819949;
  base_x constant numeric := 15112221349535400772501151409588531511454012693041857206046113283949847762202;
  base_y constant numeric := 46316835694926478169428394003475163141307993866256225615783033603165251855960;
  base constant numeric[] := array[base_x, base_y, 1, base_x * base_y % prime];
  scalar bytea := sha512(private_key);
  point numeric[] := base;
  sum numeric[];
  inverse numeric := 1;
  encoded numeric;
  public_key bytea := decode(repeat('00', 32), 'hex');
begin
  -- The scalar's bit 254 counts as set, and its lowest three as clear. The sum is made for every bit,
  -- so that the time does not tell how many are set.
  for place in reverse 253..0 loop
    point := hookpost_private.ed25519_sum(point, point, prime);
    sum := hookpost_private.ed25519_sum(point, base, prime);
    point := case when place > 2 and get_bit(scalar, place) = 1 then sum else point end;
  end loop;
  -- 1 / Z is Z to the power of prime - 2, which has every bit but 2 and 4.
  for place in reverse 254..0 loop
    inverse := inverse * inverse * case when place in (2, 4) then 1 else point[3] end % prime;
  end loop;
  -- y with the lowest bit of x on top, least significant byte first.
  encoded := (point[2] * inverse % prime + prime) % prime + (point[1] * inverse % prime + prime) % prime % 2 * (prime + 19);
  for place in 0..31 loop
    public_key := set_byte(public_key, place, (encoded % 256)::integer);
    encoded := div(encoded, 256);
  end loop;
  return public_key;
end
$$;


--
-- Name: ed25519_sum(numeric[], numeric[], numeric); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.ed25519_sum(one numeric[], other numeric[], prime numeric) RETURNS numeric[]
    LANGUAGE plpgsql IMMUTABLE
    AS $$
declare
  curve_d constant numeric := 37095705934669439343138083508754565189542113879843219016388785533085940283555;
  a numeric := (one[2] - one[1]) * (other[2] - other[1]);
  b numeric := (one[2] + one[1]) * (other[2] + other[1]);
  c numeric := 2 * curve_d * one[4] * other[4] % prime;
  d numeric := 2 * one[3] * other[3] % prime;
  e numeric := (b - a) % prime;
  h numeric := (b + a) % prime;
begin
  return array[e * (d - c) % prime, (d + c) * h % prime, (d - c) * (d + c) % prime, e * h % prime];
end
$$;


--
-- Name: emit_changes(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.emit_changes() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET "TimeZone" TO 'UTC'
    SET "DateStyle" TO 'ISO'
    SET "IntervalStyle" TO 'iso_8601'
    SET bytea_output TO 'hex'
    SET extra_float_digits TO '1'
    SET quote_all_identifiers TO 'off'
    SET lc_monetary TO 'C'
    AS $_$
declare
  watch jsonb := tg_argv[0]::jsonb;
  move_state text := (watch ->> 'move_state') || (pg_trigger_depth() - 1)::text;
  -- Marks this statement's rows in `moves`. Null if it has none, so that it need not read that table.
  move_scope text := nullif(current_setting(move_state || '_scope', true), '');
  missed bigint[];
  columns text;
  query text := 'select '''', %s from %s r %s';
  old_count bigint := 0;
  new_count bigint := 0;
  old_cursor refcursor;
  new_cursor refcursor;
begin
  -- The locale says what a stored amount of money means, so it is the configured one and not a fixed one.
  set local lc_monetary to default;

  if tg_level = 'ROW' then
    move_scope := set_config(move_state || '_scope', concat_ws(' ', pg_current_xact_id(), move_state), true);
    perform hookpost_private.note_move(watch, move_scope, tg_relid, coalesce(new, old), tg_op = 'INSERT');
    return null;
  end if;

  if tg_op <> 'INSERT' then
    select count(*) into old_count from old_rows;
  elsif move_state is not null then
    perform set_config(move_state, '', true);
  end if;
  if tg_op <> 'DELETE' then
    select count(*) into new_count from new_rows;
  end if;
  if old_count + new_count = 0 and move_scope is null then
    return null;
  elsif watch ? 'inherited' then
    -- A partition keeps its triggers when it is detached.
    perform from pg_trigger t where t.tgrelid = nullif(pg_partition_root(tg_relid), tg_relid) and t.tgname = tg_name;
    if not found then
      return null;
    end if;
  end if;

  watch := watch || jsonb_build_object('table', coalesce(pg_partition_root(tg_relid), tg_relid)::regclass::text);
  columns := hookpost_private.watched_columns(tg_relid, watch);
  if columns is null then
    raise warning 'no events were emitted for %: the column % of its watch is gone', tg_relid::regclass, watch -> 'account_column'
      using hint = 'Call hookpost.watch again, or hookpost.unwatch.';
    return null;
  end if;

  if move_scope is not null and tg_op <> 'INSERT' then
    execute hookpost_private.missed_moves_query(tg_relid, tg_op) into missed using move_scope;
    perform hookpost_private.emit_moves(watch, move_scope, missed);
  end if;

  -- PostgreSQL adds to both transition tables in step, so an update's rows pair up as they come,
  -- even if their keys change. The exception is a row that a trigger drops on its way to another
  -- partition: it is old and never new. Where no triggers note that move, they are paired by key.
  if tg_op = 'UPDATE' and old_count <> new_count and move_scope is null then
    query := 'select (select concat(array_agg(r.record -> k)) from jsonb_array_elements_text($1) k) collate "C", r.* from (select %s from %s r) r order by 1';
  end if;
  if old_count > 0 then
    open old_cursor no scroll for execute format(query, columns, 'old_rows', hookpost_private.unmoved_condition(tg_relid, 'old_key', move_scope))
    using watch -> 'key';
  end if;
  if new_count > 0 then
    open new_cursor no scroll for execute format(query, columns, 'new_rows', hookpost_private.unmoved_condition(tg_relid, 'new_key', move_scope))
    using watch -> 'key';
  end if;
  perform hookpost_private.emit_rows(watch, old_cursor, new_cursor);

  -- A statement's triggers fire for its deletes, then its updates, then its inserts.
  if move_scope is not null and tg_op <> 'DELETE' and current_setting(move_state, true) is distinct from 'inserting' then
    delete from hookpost_private.moves m where m.scope = move_scope;
    perform set_config(move_state || '_scope', '', true);
  end if;
  return null;
end
$_$;


--
-- Name: emit_moves(jsonb, text, bigint[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.emit_moves(watch jsonb, scope text, chosen bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
#variable_conflict use_variable
declare
  old_cursor refcursor;
  new_cursor refcursor;
begin
  update hookpost_private.moves m set is_emitted = true where m.scope = scope and m.n = any (chosen);
  open old_cursor no scroll for
    select lpad(m.n::text, 20), m.old_account, m.old_record from hookpost_private.moves m
    where m.scope = scope and m.n = any (chosen) order by m.n;
  open new_cursor no scroll for
    select lpad(m.n::text, 20), m.new_account, m.new_record from hookpost_private.moves m
    where m.scope = scope and m.n = any (chosen) and m.new_key is not null order by m.n;
  perform hookpost_private.emit_rows(watch, old_cursor, new_cursor);
end
$$;


--
-- Name: emit_of_0_1(text, text, jsonb, text, timestamp with time zone, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.emit_of_0_1(account text, event text, data jsonb, event_id text DEFAULT NULL::text, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, version text DEFAULT '1'::text, resource_url text DEFAULT NULL::text) RETURNS text
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN hookpost.emit(account, event, data, event_id, occurred_at, version, resource_url);


--
-- Name: emit_rows(jsonb, refcursor, refcursor); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.emit_rows(watch jsonb, old_rows refcursor, new_rows refcursor) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  version text := hookpost_private.checked_id('version', watch ->> 'version');
begin
  perform hookpost_private.checked_type('event_prefix', watch ->> 'event_prefix' || '.created');
  perform hookpost_private.store_event(e.account, gen_random_uuid()::text, e.type, e.data, e.compact, null, version, e.resource_url, e.ordering_key)
  from hookpost_private.watched_events(watch, old_rows, new_rows) e;
  if old_rows is not null then
    close old_rows;
  end if;
  if new_rows is not null then
    close new_rows;
  end if;
end
$$;


--
-- Name: end_warnings(hookpost.settings); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.end_warnings(settings hookpost.settings) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  ended hookpost_private.warnings;
begin
  for ended in
    delete from hookpost_private.warnings n
    where not exists (
      select from hookpost_private.failing_webhooks f
      where f.webhook = n.webhook and f.generation = n.generation and f.failing_since = n.failing_since
      offset 0
    )
    returning *
  loop
    perform hookpost_private.tell_operator(settings, 'webhook.recovered', w.key, hookpost_private.utc(ended.failing_since), jsonb_build_object(
      'failingSince', hookpost_private.utc(ended.failing_since)
    ))
    from hookpost_private.webhooks w
    where w.key = ended.webhook and w.open_generation = ended.generation;
  end loop;
  if found then
    delete from hookpost_private.mails where ctid = any (array(
      select m.ctid from hookpost_private.mails m
      where m.topic = 'failing' and m.webhook not in (select n.webhook from hookpost_private.warnings n)
      for update skip locked
    ));
  end if;
end
$$;


--
-- Name: ensure_account(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.ensure_account(account text) RETURNS integer
    LANGUAGE plpgsql
    AS $$
declare
  account_key integer;
begin
  perform hookpost_private.checked_id('account', account);
  -- Looking first keeps a call for a known account from using up a key.
  while account_key is null loop
    select a.key into account_key from hookpost_private.accounts a where a.id = account for no key update;
    if not found then
      -- A deleted account's key stays in use until its events are removed.
      perform hookpost_private.skip_used_keys('hookpost_private.accounts', greatest(
        (select max(a.key) from hookpost_private.accounts a), (select max(w.account_key) from hookpost_private.webhooks w)
      ));
      insert into hookpost_private.accounts (id) values (account) on conflict do nothing returning key into account_key;
    end if;
  end loop;
  return account_key;
end
$$;


--
-- Name: event_outcomes(integer, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.event_outcomes(account_key integer, event_id text) RETURNS TABLE(webhook integer, webhook_id uuid, is_deleted boolean, outcome text, delivery_id uuid, type text, stored_at timestamp with time zone, attempts integer, error text, next_attempt_at timestamp with time zone, events text[], filter jsonb, discarded_at timestamp with time zone, waits_for uuid)
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
#variable_conflict use_variable
declare
  spelling text;
  e hookpost_private.events;
  w hookpost_private.webhooks;
begin
  foreach spelling in array array[event_id, hookpost_private.trimmed(event_id)] loop
    select * into e from hookpost_private.events s where s.account_key = account_key and s.id = spelling;
    select e.type, e.created_at into type, stored_at;
    exit when stored_at is not null;
    select d.created_at, d.discarded_at into stored_at, discarded_at
    from hookpost_private.discards d
    where d.account_key = account_key and d.id_hash = hookpost_private.id_hash(spelling);
    exit when found;
  end loop;

  for w in
    select * from hookpost_private.webhooks k
    where k.account_key = account_key and stored_at is not null and (k.deleted_at is null or k.key = any (e.webhooks))
    order by k.key
  loop
    select w.key, w.id, w.deleted_at is not null, d.status, d.id, d.attempts, d.error, d.next_attempt_at, d.waits_for, null::text[], null::jsonb
    into webhook, webhook_id, is_deleted, outcome, delivery_id, attempts, error, next_attempt_at, waits_for, events, filter
    from (select) one
    left join hookpost_private.all_deliveries d on d.webhook = w.key and d.event = e.seq;
    if discarded_at is not null then
      outcome := case when w.created_at > stored_at then 'created_later' else 'discarded' end;
    elsif w.key = any (e.webhooks) then
      outcome := coalesce(outcome, 'paused');
    else
      select * into outcome, events, filter from hookpost_private.why_passed_over(w, e);
    end if;
    return next;
  end loop;
end
$$;


--
-- Name: example_envelope(text, text[], text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.example_envelope(account text, patterns text[] DEFAULT '{}'::text[], version text DEFAULT NULL::text) RETURNS text
    LANGUAGE sql STABLE
    RETURN (SELECT hookpost_private.envelope('2ed6657d-e927-568b-95e1-2665a8aea6a2'::uuid, COALESCE(t.type, 'webhook.test'::text), COALESCE(t.version, '1'::text), date_trunc('day'::text, now(), 'UTC'::text), example_envelope.account, NULL::text, hookpost_private.compact_json(COALESCE(t.example, '{}'::jsonb))) AS envelope FROM ((SELECT) one LEFT JOIN (SELECT t_1.type, t_1.version, t_1.description, t_1.schema, t_1.example, t_1.created_at FROM hookpost_private.event_types t_1 WHERE (t_1.example IS NOT NULL) ORDER BY (t_1.type ~~ ANY (example_envelope.patterns)) DESC, (t_1.version = example_envelope.version) DESC, t_1.type, t_1.created_at DESC LIMIT 1) t ON (true)));


--
-- Name: stop_earlier_worker(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.stop_earlier_worker() RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  raise sqlstate 'HP001' using
    message = 'the database was upgraded, and a worker of release 0.1 cannot use it',
    hint = 'Start a worker of the new release. It sends again what this one had open.';
end
$$;


--
-- Name: exchange(text, integer, integer, bigint, bigint, bigint[], integer[], bigint[], bigint[], integer[], smallint[], text[], text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.exchange(text, integer, integer, bigint, bigint, bigint[], integer[], bigint[], bigint[], integer[], smallint[], text[], text[]) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN hookpost_private.stop_earlier_worker();


--
-- Name: most_body_bytes(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.most_body_bytes() RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN 2097152;


--
-- Name: expected_size(integer, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.expected_size(data_size integer, template_parts integer) RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (template_parts IS NULL) THEN data_size ELSE (LEAST((2048 + ((template_parts - 1) * ((data_size + 512))::bigint)), (hookpost_private.most_body_bytes())::bigint))::integer END;


--
-- Name: expire_events(interval, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.expire_events(retention interval, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
declare
  cutoff timestamptz := clock_timestamp() - retention;
  pass hookpost_private.retention_pass;
  old_seqs bigint[];
  looked_at bigint;
begin
  select * into pass from hookpost_private.retention_pass;
  -- Each pass walks again over the old events that something keeps, so passes are spaced.
  if pass.reached is null and pass.updated_at > clock_timestamp() - least(retention / 10, interval '1 minute') then
    return false;
  end if;

  select array_agg(e.seq), max(e.seq) into old_seqs, looked_at
  from (
    select e.seq, e.created_at from hookpost_private.events e where e.seq > coalesce(pass.reached, 0) order by e.seq limit batch_size
  ) e
  where e.created_at < cutoff;
  perform hookpost_private.remove_settled(old_seqs, cutoff);

  insert into hookpost_private.retention_pass (reached, updated_at)
  values (looked_at, clock_timestamp())
  on conflict (singleton) do update set reached = excluded.reached, updated_at = excluded.updated_at;
  return looked_at is not null;
end
$$;


--
-- Name: expire_history(interval, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.expire_history(retention interval, batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
declare
  cutoff timestamptz := now() - retention;
  rows_removed integer;
  discards_removed integer;
begin
  with old as materialized (
    select h.ctid as place, hookpost_private.may_be_referred_to(h.webhook, h.old_revision + 1) as is_needed
    from hookpost_private.history h
    where h.kept_from < cutoff
    order by h.kept_from
    limit batch_size
    for update skip locked
  ),
  kept as (
    update hookpost_private.history h set kept_from = cutoff + greatest(retention / 10, interval '1 minute')
    where h.ctid = any (array(select o.place from old o where o.is_needed))
  )
  delete from hookpost_private.history h where h.ctid = any (array(select o.place from old o where not o.is_needed));
  get diagnostics rows_removed = row_count;

  delete from hookpost_private.discards where ctid = any (array(
    select ctid from hookpost_private.discards where discarded_at < cutoff limit batch_size for update skip locked
  ));
  get diagnostics discards_removed = row_count;
  return batch_size in (rows_removed, discards_removed);
end
$$;


--
-- Name: expire_leases(hookpost.settings); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.expire_leases(settings hookpost.settings) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  floor bigint := hookpost_private.floor_of('hookpost_private.lease_floor');
  reports hookpost_private.report[];
begin
  reports := array(
    select (
      l.id, r.webhook, r.event,
      hookpost_private.delivery_id(
        (select w.id from hookpost_private.webhooks w where w.key = r.webhook), (select e.id from hookpost_private.events e where e.seq = r.event)
      ),
      hookpost_private.microseconds(statement_timestamp()) - hookpost_private.microseconds(l.claimed_at), null, null, 'interrupted', null,
      hookpost_private.revision_at(r.webhook, l.claimed_at), null, null
    )::hookpost_private.report
    from hookpost_private.leases l, unnest(l.webhooks, l.events) r (webhook, event)
    where l.id >= floor and l.expires_at <= statement_timestamp()
  );
  if reports <> '{}' then
    perform hookpost_private.finish(settings, reports);
  end if;
end
$$;


--
-- Name: expire_leftovers(interval); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.expire_leftovers(retention interval) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  delete from hookpost_private.tests where ctid = any (array(
    select ctid from hookpost_private.tests where created_at < now() - interval '1 hour' for update skip locked
  ));
  delete from hookpost_private.older_secrets where ctid = any (array(
    select ctid from hookpost_private.older_secrets where expires_at < now() for update skip locked
  ));
  delete from hookpost_private.form_answers where hash = any (array(
    select hash from hookpost_private.form_answers where created_at < now() - interval '1 day' for update skip locked
  ));
  -- An expired link is kept for a while, so that the portal can say where to get a new one.
  delete from hookpost_private.tokens where ctid = any (array(
    select ctid from hookpost_private.tokens where expires_at < now() - interval '30 days' limit 10000 for update skip locked
  ));
  delete from hookpost_private.mails where ctid = any (array(
    select ctid from hookpost_private.mails where created_at < now() - interval '30 days' for update skip locked
  ));
  -- A statement removes its own, unless it wrote to a partition that its watch does not cover.
  delete from hookpost_private.moves;
  delete from hookpost_private.workers where seen_at < now() - interval '1 day';
  perform hookpost_private.remove_webhooks(array(
    select w.key from hookpost_private.webhooks w
    where w.deleted_at < now() - retention
      and (select true from hookpost_private.deliveries d where d.webhook = w.key limit 1) is null
      and (select true from hookpost_private.queue q where q.webhook = w.key limit 1) is null
  ));
end
$$;


--
-- Name: feed_cursor(uuid, bigint, bigint); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.feed_cursor(webhook uuid, passed bigint, earliest bigint) RETURNS text
    LANGUAGE sql STABLE
    RETURN (("left"((webhook)::text, 8) || lpad(to_hex(passed), 15, '0'::text)) || lpad(to_hex(earliest), 15, '0'::text));


--
-- Name: feed_end(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.feed_end() RETURNS bigint
    LANGUAGE plpgsql STABLE
    AS $$
begin
  return coalesce((select max(f.position) from hookpost_private.feed_ends f), 0);
end
$$;


--
-- Name: feed_page(hookpost_private.webhooks, text, timestamp with time zone, integer, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.feed_page(w hookpost_private.webhooks, cursor text, since timestamp with time zone, page_size integer, subscribed_then boolean) RETURNS hookpost.catch_up_page
    LANGUAGE plpgsql STABLE
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    AS $$
declare
  max_events constant integer := 10000;
  max_bytes constant integer := 4194304;
  -- A position is the time at which its batch began, which can be just before its event was stored.
  slack_us constant bigint := 60000000;
  given text := nullif(hookpost_private.trimmed(cursor), '');
  horizon bigint := coalesce((select h.position from hookpost_private.feed_horizons h where h.account_key = w.account_key), 0);
  feed_end bigint := hookpost_private.feed_end();
  earliest bigint := hookpost_private.microseconds(least(greatest(since, w.created_at), '9999-01-01Z'));
  passed bigint := greatest(horizon, least(earliest - slack_us, feed_end));
  resumed record;
  e record;
  looked_at integer := 0;
  bytes integer := 0;
  bodies text[] := array[]::text[];
  has_more boolean := false;
begin
  page_size := hookpost_private.checked_page_size(page_size);
  if given is not null then
    resumed := hookpost_private.read_feed_cursor(w.id, given);
    passed := resumed.passed;
    earliest := greatest(earliest, resumed.earliest);
    if passed < horizon then
      raise object_not_in_prerequisite_state using column = 'cursor',
        message = 'cursor: events after it have been removed, since they were past the retention',
        hint = 'Fetch the current state from the application, then start again without a cursor.';
    end if;
  end if;

  for e in
    select f.position, stored.*
    from (
      select f.position, f.event from hookpost_private.feed f
      where f.account_key = w.account_key and f.position > passed
      order by f.position
      limit max_events + 1
    ) f
    cross join lateral (
      select s.id, s.type, s.created_at, s.occurred_at, s.resource_url, s.webhooks,
        hookpost_private.version_for(s, w.key) as version, hookpost_private.data_for(s, w.key) as data
      from hookpost_private.events s
      where s.seq = f.event
      offset 0
    ) stored
    order by f.position
  loop
    has_more := looked_at = max_events or bytes >= max_bytes;
    exit when has_more;
    if hookpost_private.microseconds(e.created_at) >= earliest and hookpost_private.subscribes(w.patterns, null, e.type, null)
      and (w.key = any (e.webhooks) or not subscribed_then)
    then
      bytes := bytes + octet_length(e.data);
      if (case when w.filter is null then true else hookpost_private.subscribes(w.patterns, w.filter, e.type, e.data::jsonb) end) then
        has_more := cardinality(bodies) = page_size;
        exit when has_more;
        bodies := bodies || hookpost_private.envelope(
          hookpost_private.delivery_id(w.id, e.id), e.type, e.version, e.occurred_at, w.account, e.resource_url, e.data
        );
      end if;
    end if;
    passed := e.position;
    looked_at := looked_at + 1;
  end loop;

  return (bodies, hookpost_private.feed_cursor(w.id, case when has_more then passed else greatest(passed, feed_end) end, earliest), has_more);
end
$$;


--
-- Name: filled(hookpost_private.template_part[], text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.filled(parts hookpost_private.template_part[], envelope text) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
declare
  fields jsonb;
  part hookpost_private.template_part;
  value jsonb;
  piece text;
  pieces text[];
  bytes integer := 0;
begin
  if parts is null then
    return envelope;
  end if;
  begin
    fields := envelope::jsonb;
    foreach part in array parts loop
      value := fields #> part.path;
      piece := case when jsonb_typeof(value) in ('object', 'array') then hookpost_private.compact_json(value) end;
      piece := part.literal || case
        when part.is_whole_string then coalesce(piece, value::text, 'null')
        else right(left(to_json(coalesce(piece, value #>> '{}', ''))::text, -1), -1)
      end;
      bytes := bytes + octet_length(piece);
      if bytes > hookpost_private.most_body_bytes() then
        return null;
      end if;
      pieces := array_append(pieces, piece);
    end loop;
    return array_to_string(pieces, '');
  -- Data that was nested just short of the stack's limit must not fail the lease that it is in.
  exception when statement_too_complex then
    return null;
  end;
end
$$;


--
-- Name: filled_url(text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.filled_url(template text, record jsonb) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $$
declare
  parts text[] := string_to_array(translate(template, '}', '{'), '{');
  url text := parts[1];
begin
  for n in 2 .. cardinality(parts) by 2 loop
    url := url || hookpost_private.url_encoded(left(record ->> parts[n], 2049)) || parts[n + 1];
  end loop;
  return case when length(url) <= 2048 then url end;
end
$$;


--
-- Name: filter_operator(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.filter_operator(filter jsonb) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN (SELECT k.key FROM jsonb_array_elements(jsonb_path_query_array(filter_operator.filter, 'strict $.**?(@.type() == "object")'::jsonpath)) WITH ORDINALITY o(object, n), LATERAL jsonb_object_keys(o.object) WITH ORDINALITY k(key, n) WHERE ((hookpost_private.trimmed(k.key) COLLATE "C") ~* '^[$](?!(ref|id|schema|type|oid|date)$)[a-z]|^[<>=!]+$|(^_?|__)(gte?|lte?|n?eq)$'::text) ORDER BY o.n, k.n LIMIT 1);


--
-- Name: find_column(text, regclass, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.find_column(argument text, source regclass, name text) RETURNS text
    LANGUAGE plpgsql
    AS $$
declare
  alike text[] := array(
    select a.attname::text from pg_catalog.pg_attribute a
    where a.attrelid = source and a.attnum > 0 and not a.attisdropped
      and (a.attname::text = name or lower(a.attname::text collate "default") = lower(btrim(hookpost_private.trimmed(name), '"')))
  );
begin
  if name = any (alike) then
    alike := array[name];
  end if;
  if cardinality(alike) = 0 then
    perform hookpost_private.refuse(argument, format('%s has no column %s', source, hookpost_private.shown(name)));
  elsif cardinality(alike) > 1 then
    perform hookpost_private.refuse(argument, format('%s could mean any of the columns %s', hookpost_private.shown(name), to_json(alike)));
  elsif exists (select from pg_catalog.pg_attribute a where a.attrelid = source and a.attname = alike[1] and a.attgenerated = 'v') then
    perform hookpost_private.refuse(argument, format('%s is a virtual generated column, which triggers cannot read', hookpost_private.shown(alike[1])),
      'Make it a stored one.');
  end if;
  return alike[1];
end
$$;


--
-- Name: find_delivery(uuid, integer[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.find_delivery(delivery uuid, webhooks integer[] DEFAULT NULL::integer[]) RETURNS hookpost_private.log_entry
    LANGUAGE plpgsql STABLE
    AS $$
declare
  entry hookpost_private.log_entry;
begin
  select * into entry
  from (
    select d.created_at, d.event, d.webhook, d.id from hookpost_private.deliveries d
    union all
    select q.created_at, q.event, q.webhook, q.id from hookpost_private.queue q
  ) d
  where d.id = delivery and (webhooks is null or d.webhook = any (webhooks));
  if not found and delivery is not null then
    select q.created_at, q.event, w.key, delivery into entry
    from unnest(coalesce(webhooks, array(select distinct h.webhook from hookpost_private.queue_heads h))) wanted (key)
    join hookpost_private.webhooks w on w.key = wanted.key
    cross join lateral (select * from hookpost_private.queue q where q.webhook = w.key and q.id is null order by q.event desc) q
    where hookpost_private.delivery_id(w.id, (select e.id from hookpost_private.events e where e.seq = q.event)) = delivery
    limit 1;
  end if;
  return entry;
end
$$;


--
-- Name: find_event_type(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.find_event_type(event text, version text) RETURNS hookpost_private.event_types
    LANGUAGE plpgsql
    AS $$
#variable_conflict use_variable
declare
  declared hookpost_private.event_types;
begin
  select * into declared
  from hookpost_private.event_types t
  where t.type = hookpost_private.trimmed(event) and t.version = coalesce(version, t.version)
  order by t.created_at desc
  limit 1;
  if not found then
    raise no_data_found using message = concat('event: ', hookpost_private.shown(event), ' is not declared',
      case when version is not null then ' in version ' || hookpost_private.shown(version) end);
  end if;
  return declared;
end
$$;


--
-- Name: health_figures(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.health_figures() RETURNS TABLE(name text, help text, value double precision)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_bitmapscan TO 'off'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
  due record := hookpost_private.measure_backlog();
begin
  return query
  values
    ('backlog', 'Deliveries that are due and not yet being sent; an estimate above 50,000.', due.backlog::double precision),
    ('oldest_due_seconds', 'How long the oldest of them has been due.', greatest(date_part('epoch', clock_timestamp() - due.oldest_due_at), 0)),
    ('in_flight', 'Requests that all workers together have open.', (select count(*) from hookpost_private.open_requests)),
    ('failing_webhooks', 'Active webhooks whose latest attempt failed.', (
      select count(*) from hookpost_private.failing_webhooks
    )),
    ('paused_webhooks', 'Webhooks that are paused, for any reason.', (
      select count(*) from hookpost_private.webhooks w where w.pause_reason is not null and w.deleted_at is null
    )),
    ('unsent_mails', 'Mails that no mail server has taken yet.', (select count(*) from hookpost_private.mails)),
    ('workers_alive', 'Workers that have reported in the last 30 seconds.', hookpost_private.workers_alive()),
    ('broken_watches', 'Watches that miss changes or columns.', (select count(*) from hookpost.watches w where w.problem is not null)),
    ('sending_held', '1 while the setting hold_sending is on.', (select s.hold_sending::integer from hookpost.settings s)),
    ('warnings_held', '1 while nearly all hosts fail at once, which holds early warnings back.', (
      select count(*) from hookpost_private.outage o where o.is_ongoing
    ));
end
$$;


--
-- Name: is_contact(integer, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_contact(account_key integer, address text) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN (EXISTS (SELECT FROM hookpost_private.accounts a, LATERAL unnest(a.contacts) contact(contact) WHERE ((a.key = is_contact.account_key) AND (lower(contact.contact) = lower(is_contact.address)))));


--
-- Name: is_disk_full(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_disk_full() RETURNS boolean
    LANGUAGE plpgsql
    AS $$
begin
  perform set_config('default_tablespace', coalesce(min(t.spcname), ''), true)
  from pg_catalog.pg_class c
  join pg_catalog.pg_tablespace t on t.oid = c.reltablespace and has_tablespace_privilege(t.oid, 'create')
  where c.oid = 'hookpost_private.events'::regclass;
  execute 'create unlogged table hookpost_private.disk_probe as select repeat(''x'', 1900) from generate_series(1, 4096)';
  raise sqlstate 'HP000';
exception
  when sqlstate 'HP000' then return false;
  when disk_full then return true;
end
$$;


--
-- Name: key_length(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.key_length(secret text) RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (secret ~ '^whsec_[A-Za-z0-9+/_-]*=*$'::text) THEN ((length(rtrim(substr(secret, 7), '='::text)) * 3) / 4) ELSE octet_length(regexp_replace(secret, '^whsec_'::text, ''::text)) END;


--
-- Name: is_weak_secret(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_weak_secret(secret text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (hookpost_private.key_length(secret) < 16);


--
-- Name: shown(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.shown(value text) RETURNS text
    LANGUAGE sql STABLE
    RETURN COALESCE((to_json(("left"(value, 80) || CASE WHEN (length(value) > 80) THEN '...'::text ELSE ''::text END)))::text, 'null'::text);


--
-- Name: mails; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.mails (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    account_key integer NOT NULL,
    webhook integer NOT NULL,
    topic text NOT NULL,
    recipient text NOT NULL,
    failing_since timestamp with time zone,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    due_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    error text
);


--
-- Name: refused_contacts; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.refused_contacts (
    account_key integer NOT NULL,
    contact text NOT NULL,
    error text NOT NULL,
    refused_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


--
-- Name: mail_findings(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.mail_findings() RETURNS TABLE(is_problem boolean, cause text, fix text)
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT true,
     format('Unsent mails: %s.'::text, count(*)) AS format,
     COALESCE(('Check --smtp-url and --mail-from. The last error was: '::text || (array_agg(m.error ORDER BY m.due_at DESC) FILTER (WHERE (m.error IS NOT NULL)))[1]), 'Give at least one worker --smtp-url and --mail-from.'::text) AS "coalesce"
    FROM hookpost_private.mails m
   WHERE (hookpost_private.is_contact(m.account_key, m.recipient) AND ((m.error IS NOT NULL) OR ((m.created_at < (statement_timestamp() - '00:01:00'::interval)) AND (NOT ( SELECT s.hold_sending
            FROM hookpost.settings s)))))
  HAVING (count(*) > 0)
 UNION ALL
 ( SELECT false,
     format('The last mail to %s, a contact of %s, was given up: %s'::text, r.contact, hookpost_private.shown(a.id), r.error) AS format,
     'Correct the contact with hookpost.set_account. A mail that the server takes also ends this warning.'::text
    FROM (hookpost_private.refused_contacts r
      JOIN hookpost_private.accounts a ON ((a.key = r.account_key)))
   WHERE hookpost_private.is_contact(r.account_key, r.contact)
   ORDER BY r.refused_at DESC
  LIMIT 20)
 UNION ALL
  SELECT false,
     format('Accounts with a webhook and no contact, where nobody hears of a pause: %s, such as %s.'::text, count(*), hookpost_private.shown(min(a.id))) AS format,
     'select hookpost.set_account(<account>, contacts => ''{ops@example.com}'')'::text
    FROM hookpost_private.accounts a
   WHERE ((a.contacts = '{}'::text[]) AND (a.key IN ( SELECT w.account_key
            FROM hookpost_private.webhooks w
           WHERE (w.deleted_at IS NULL))))
  HAVING (count(*) > 0)
 UNION ALL
  SELECT false,
     format('Links in mails lead to %s.'::text, s.portal_url) AS format,
     'Set portal_url or webhook_page_url in hookpost.settings.'::text
    FROM hookpost.settings s
   WHERE ((s.webhook_page_url IS NULL) AND (s.portal_url ~* '^https?://(localhost|127\.0\.0\.1)([:/]|$)'::text) AND (EXISTS ( SELECT
            FROM hookpost_private.accounts a
           WHERE (a.contacts <> '{}'::text[]))));
END;


--
-- Name: secret_findings(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.secret_findings() RETURNS TABLE(is_problem boolean, cause text, fix text)
    LANGUAGE sql
    BEGIN ATOMIC
 WITH secret_columns AS (
          SELECT c.oid,
             c.relname,
             c.relowner,
             a.attname,
             a.attnum
            FROM (pg_class c
              JOIN pg_attribute a ON (((a.attrelid = c.oid) AND (a.attname = ANY (ARRAY['secret'::name, 'private_key'::name, 'headers'::name])))))
           WHERE ((c.relnamespace = ('hookpost_private'::regnamespace)::oid) AND (c.relkind = 'r'::"char"))
         )
  SELECT DISTINCT false,
     format('The publication %I exports the webhooks'' secrets.'::text, p.pubname) AS format,
     'Unless its subscribers are to have them, publish a list of tables without those of hookpost_private.'::text
    FROM (pg_publication_tables p
      JOIN secret_columns s ON (((p.schemaname = 'hookpost_private'::name) AND (p.tablename = s.relname) AND (s.attname = ANY (p.attnames)))))
 UNION ALL
  SELECT DISTINCT false,
     format('The role %s can read the webhooks'' secrets.'::text, r.name) AS format,
     format('Unless it makes backups, as the owner: revoke all on %s from %s'::text, ( SELECT string_agg(DISTINCT ((o.oid)::regclass)::text, ', '::text) AS string_agg
            FROM secret_columns o), r.name) AS format
    FROM (((secret_columns s
      JOIN pg_class c ON ((c.oid = s.oid)))
      CROSS JOIN LATERAL aclexplode(c.relacl) acl(grantor, grantee, privilege_type, is_grantable))
      CROSS JOIN LATERAL ( SELECT
                 CASE acl.grantee
                     WHEN 0 THEN 'public'::text
                     ELSE ((acl.grantee)::regrole)::text
                 END AS grantee) r(name))
   WHERE ((acl.privilege_type = 'SELECT'::text) AND (acl.grantee <> s.relowner))
 UNION ALL
  SELECT false,
     format('Webhooks whose secret has a key of under 16 bytes, which can be guessed: %s (%s%s).'::text, count(*), array_to_string((array_agg(w.id ORDER BY w.key))[:100], ', '::text),
         CASE
             WHEN (count(*) > 100) THEN ', ...'::text
             ELSE NULL::text
         END) AS format,
     'Give each a new secret, and hand that to its receiver: select hookpost.rotate_secret(<webhook>)'::text
    FROM hookpost_private.webhooks w
   WHERE ((w.deleted_at IS NULL) AND hookpost_private.is_weak_secret(w.secret))
  HAVING (count(*) > 0);
END;


--
-- Name: health; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.health AS
 SELECT (max(f.value) FILTER (WHERE (f.name = 'backlog'::text)))::bigint AS backlog,
    max(f.value) FILTER (WHERE (f.name = 'oldest_due_seconds'::text)) AS oldest_due_seconds,
    (max(f.value) FILTER (WHERE (f.name = 'in_flight'::text)))::bigint AS in_flight,
    (max(f.value) FILTER (WHERE (f.name = 'failing_webhooks'::text)))::bigint AS failing_webhooks,
    (max(f.value) FILTER (WHERE (f.name = 'paused_webhooks'::text)))::bigint AS paused_webhooks,
    (max(f.value) FILTER (WHERE (f.name = 'unsent_mails'::text)))::bigint AS unsent_mails,
    (max(f.value) FILTER (WHERE (f.name = 'workers_alive'::text)))::bigint AS workers_alive,
    (max(f.value) FILTER (WHERE (f.name = 'broken_watches'::text)))::bigint AS broken_watches,
    (max(f.value) FILTER (WHERE (f.name = 'sending_held'::text)) > (0)::double precision) AS sending_held,
    (max(f.value) FILTER (WHERE (f.name = 'warnings_held'::text)) > (0)::double precision) AS warnings_held
   FROM hookpost_private.health_figures() f(name, help, value);


--
-- Name: watch_triggers; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.watch_triggers AS
 SELECT t.tgrelid AS source,
    t.tgname AS name,
    (t.tgenabled = ANY (ARRAY['O'::"char", 'A'::"char"])) AS is_enabled,
    (convert_from(rtrim(t.tgargs, decode('00'::text, 'hex'::text)), 'UTF8'::name))::jsonb AS watch,
    (((t.tgtype)::integer & 1) = 1) AS is_for_rows,
    (t.tgparentid <> (0)::oid) AS is_clone
   FROM pg_trigger t
  WHERE (t.tgfoid = ('hookpost_private.emit_changes'::regproc)::oid)
 OFFSET 0;


--
-- Name: watches; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.watches AS
 WITH triggers AS MATERIALIZED (
         SELECT t_1.source,
            (t_1.watch - 'inherited'::text) AS watch,
            bool_or((t_1.watch ? 'inherited'::text)) AS is_inherited,
            count(*) FILTER (WHERE t_1.is_enabled) AS enabled
           FROM hookpost_private.watch_triggers t_1
          WHERE (NOT t_1.is_for_rows)
          GROUP BY t_1.source, (t_1.watch - 'inherited'::text)
        )
 SELECT (format('%s.%I'::text, (c.relnamespace)::regnamespace, c.relname) COLLATE "default") AS source,
    w.event_prefix,
    w.account_column,
    w.columns,
    w.rename,
    w.resource_url,
    w.version,
    (COALESCE(( SELECT format('The column %I is gone, so %s. Call hookpost.watch again with the present columns.'::text, n.name,
                CASE
                    WHEN (n.name = w.account_column) THEN 'no events are emitted'::text
                    ELSE 'events lack it'::text
                END) AS format
           FROM unnest((w.account_column || w.columns)) WITH ORDINALITY n(name, nth)
          WHERE (NOT (EXISTS ( SELECT
                   FROM pg_attribute a
                  WHERE ((a.attrelid = t.source) AND (a.attname = (n.name)::name) AND (a.attgenerated <> 'v'::"char")))))
          ORDER BY n.nth
         LIMIT 1), ( SELECT format('Writes that name %s are missed: a trigger is missing or disabled. Call hookpost.watch again.'::text, p.relid) AS format
           FROM ( SELECT (t.source)::regclass AS source
                UNION
                 SELECT p_1.relid
                   FROM pg_partition_tree((t.source)::regclass) p_1(relid, parentrelid, isleaf, level)) p(relid)
          WHERE (NOT (((p.relid)::oid, t.watch) IN ( SELECT whole.source,
                    whole.watch
                   FROM triggers whole
                  WHERE (whole.enabled = 3))))
         LIMIT 1),
        CASE
            WHEN c.relispartition THEN 'The table has become a partition, and writes through its parent are missed. Watch the parent instead.'::text
            WHEN ((c.relkind = 'r'::"char") AND (EXISTS ( SELECT
               FROM pg_inherits i
              WHERE ((t.source = i.inhparent) OR (t.source = i.inhrelid))))) THEN 'The table now uses inheritance, and writes that name its parent or child are missed. End the inheritance, or call hookpost.unwatch.'::text
            WHEN ((c.relkind = 'p'::"char") AND ((3 * ( SELECT count(*) AS count
               FROM pg_partition_tree((t.source)::regclass) pg_partition_tree(relid, parentrelid, isleaf, level))) <> ( SELECT count(*) AS count
               FROM hookpost_private.watch_triggers r
              WHERE (r.is_for_rows AND r.is_enabled AND (r.watch = t.watch) AND ((pg_partition_root((r.source)::regclass))::oid = t.source))))) THEN 'Rows that merge moves between partitions are missed: a trigger is missing or disabled. Call hookpost.watch again.'::text
            ELSE NULL::text
        END) COLLATE "default") AS problem
   FROM ((triggers t
     JOIN pg_class c ON ((c.oid = t.source)))
     CROSS JOIN LATERAL jsonb_to_record(t.watch) w(event_prefix text, account_column text, columns text[], rename jsonb, resource_url text, version text))
  WHERE (NOT t.is_inherited);


--
-- Name: sending_findings(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.sending_findings() RETURNS TABLE(is_problem boolean, cause text, fix text)
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT f.is_problem,
     f.cause,
     f.fix
    FROM hookpost.health h,
     hookpost.settings s,
     LATERAL ( VALUES ((h.workers_alive = 0),true,'No worker is alive.'::text,concat('Start `hookpost worker', (' --environment '::text || s.environment), '`. If one is running, its log says what stops it.')), (h.sending_held,false,'Sending is held.'::text,'To send again: update hookpost.settings set hold_sending = false'::text), (((h.oldest_due_seconds > (300)::double precision) AND (h.workers_alive > 0) AND (NOT h.sending_held)),false,format('The oldest due delivery has waited %s minutes. Backlog: %s.'::text, round((h.oldest_due_seconds / (60)::double precision)), h.backlog),'If one webhook has the backlog, raise its max_in_flight or rate_limit. Otherwise add workers or raise --concurrency.'::text), (h.warnings_held,true,'Requests to nearly all hosts are failing.'::text,'Check the workers'' DNS and outbound network. The view hookpost.attempts has the errors.'::text), ((NOT s.notify),false,'The setting notify is off, so workers find new events only by polling.'::text,'Unless you use two-phase commit: update hookpost.settings set notify = true'::text)) f(applies, is_problem, cause, fix)
   WHERE f.applies
 UNION ALL
  SELECT true,
     format('The watch of %s (%s) is broken.'::text, w.source, w.event_prefix) AS format,
     w.problem
    FROM hookpost.watches w
   WHERE (w.problem IS NOT NULL)
 UNION ALL
  SELECT false,
     d.cause,
     d.fix
    FROM hookpost.settings s,
     LATERAL hookpost_private.doubtful_settings(s.*) d(name, cause, fix);
END;


--
-- Name: vacuum_findings(interval, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.vacuum_findings(longest interval DEFAULT '00:15:00'::interval, most_behind integer DEFAULT 1000000) RETURNS TABLE(is_problem boolean, cause text, fix text)
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT false,
     format('%s holds back vacuum by %s transactions%s.'::text, h.holder, h.behind, (', and has been open for '::text || date_trunc('second'::text, (clock_timestamp() - h.since)))) AS format,
     h.fix
    FROM ( SELECT format('Process %s of the role %s'::text, a.pid, a.usename) AS format,
             GREATEST(age(a.backend_xmin), age(a.backend_xid)) AS "greatest",
             a.xact_start,
             format('End its transaction, or: select pg_terminate_backend(%s)'::text, a.pid) AS format
            FROM pg_stat_activity a
           WHERE ((a.pid <> pg_backend_pid()) AND (a.usename IS NOT NULL) AND COALESCE((a.datname = current_database()), true))
         UNION ALL
          SELECT format('The prepared transaction %L'::text, p.gid) AS format,
             age(p.transaction) AS age,
             p.prepared,
             format('Commit it, or: rollback prepared %L'::text, p.gid) AS format
            FROM pg_prepared_xacts p
           WHERE (p.database = current_database())
         UNION ALL
          SELECT format('The replication slot %s'::text, s.slot_name) AS format,
             age(s.xmin) AS age,
             NULL::timestamp with time zone,
             format('Bring its standby back, or: select pg_drop_replication_slot(%L)'::text, s.slot_name) AS format
            FROM pg_replication_slots s) h(holder, behind, since, fix)
   WHERE ((h.behind > vacuum_findings.most_behind) OR ((h.behind IS NOT NULL) AND (h.since < (clock_timestamp() - vacuum_findings.longest))))
 UNION ALL
  SELECT false,
     'Autovacuum is off, so the queue''s tables only grow.'::text,
     'Turn autovacuum on in the server''s configuration.'::text
   WHERE (NOT (current_setting('autovacuum'::text))::boolean);
END;


--
-- Name: findings(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.findings() RETURNS TABLE(is_problem boolean, cause text, fix text)
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET "IntervalStyle" TO 'postgres'
    BEGIN ATOMIC
 SELECT true,
     'The database''s disk is full, so events and results cannot be stored.'::text,
     'Add space. Deleting rows frees none at once, and needs some itself.'::text
   WHERE hookpost_private.is_disk_full()
 UNION ALL
  SELECT sending_findings.is_problem,
     sending_findings.cause,
     sending_findings.fix
    FROM hookpost_private.sending_findings() sending_findings(is_problem, cause, fix)
 UNION ALL
  SELECT secret_findings.is_problem,
     secret_findings.cause,
     secret_findings.fix
    FROM hookpost_private.secret_findings() secret_findings(is_problem, cause, fix)
 UNION ALL
  SELECT access_findings.is_problem,
     access_findings.cause,
     access_findings.fix
    FROM hookpost_private.access_findings() access_findings(is_problem, cause, fix)
 UNION ALL
  SELECT mail_findings.is_problem,
     mail_findings.cause,
     mail_findings.fix
    FROM hookpost_private.mail_findings() mail_findings(is_problem, cause, fix)
 UNION ALL
  SELECT vacuum_findings.is_problem,
     vacuum_findings.cause,
     vacuum_findings.fix
    FROM hookpost_private.vacuum_findings() vacuum_findings(is_problem, cause, fix);
END;


--
-- Name: finish(hookpost.settings, hookpost_private.report[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.finish(settings hookpost.settings, reports hookpost_private.report[]) RETURNS integer[]
    LANGUAGE plpgsql
    AS $$
declare
  health record := hookpost_private.lock_health(reports);
  accepted record := hookpost_private.accept(settings, reports, health.busy);
  results hookpost_private.result[] := accepted.results;
begin
  -- A success is kept in its delivery's own row, which saves most deliveries a second one.
  with ended as (
    delete from hookpost_private.queue q using unnest(results) r where q.ctid = r.place and r.due_at is null
    returning r.*, q.created_at, q.type
  )
  insert into hookpost_private.deliveries (event, created_at, id, webhook, type, status, attempts, attempted_at, status_code, duration_ms, error, revision)
  select e.event, e.created_at, e.delivery, e.webhook, e.type,
    case e.verdict when 'succeeded' then 'succeeded'::hookpost_private.delivery_status else 'failed' end,
    e.number, e.started_at, e.status_code, e.duration_ms, case when e.verdict = 'failed' then coalesce(e.error, 'HTTP ' || e.status_code) end, e.revision
  from ended e;

  -- Every other verdict has locked its webhook.
  if health.locked <> '{}' then
    perform hookpost_private.tell_failures(settings, results);
    perform hookpost_private.update_health(settings, results, health.locked);
    perform hookpost_private.record_setbacks(results);
    perform hookpost_private.hold_as_asked(results) where settings.respect_retry_after;
    perform hookpost_private.release_lanes(array_agg(r.webhook), array_agg(r.lane)) from unnest(results) r where r.lane is not null;
  end if;
  return accepted.deferred;
end
$$;


--
-- Name: finish_mail(uuid, text, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.finish_mail(mail uuid, error text, step text, reply text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  ended hookpost_private.mails;
begin
  -- A transaction that holds them is deleting them. If it rolls back, the mail is handed out again.
  perform from hookpost_private.mails m join hookpost_private.accounts a on a.key = m.account_key
  where m.id = mail
  for key share of a skip locked for update of m skip locked;
  if not found then
    return;
  elsif error is not null and not hookpost_private.is_final_refusal(step, reply) then
    update hookpost_private.mails m
    set error = finish_mail.error,
      due_at = clock_timestamp() + case when reply ~ '^5' then interval '1 hour' else interval '1 second' * 2 ^ least(m.tries - 1, 8) end
    where m.id = mail;
    return;
  end if;

  delete from hookpost_private.mails m where m.id = mail returning m.* into ended;
  if error is null then
    delete from hookpost_private.refused_contacts r where r.account_key = ended.account_key and r.contact = lower(ended.recipient);
  else
    insert into hookpost_private.refused_contacts (account_key, contact, error)
    values (ended.account_key, lower(ended.recipient), finish_mail.error)
    on conflict (account_key, contact) do update set error = excluded.error, refused_at = excluded.refused_at;
  end if;
end
$$;


--
-- Name: finish_test(uuid, integer, smallint, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.finish_test(test uuid, duration_ms integer, status_code smallint, error text, response text) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 UPDATE hookpost_private.tests SET outcome = ROW((finish_test.status_code)::integer, finish_test.duration_ms, finish_test.error, finish_test.response)::hookpost.test_outcome
   WHERE (tests.id = ( SELECT t.id
            FROM hookpost_private.tests t
           WHERE (t.id = finish_test.test)
          FOR NO KEY UPDATE OF t SKIP LOCKED));
END;


--
-- Name: microseconds(timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.microseconds(moment timestamp with time zone) RETURNS bigint
    LANGUAGE sql STABLE
    RETURN ((date_part('epoch'::text, moment) * (1000000)::double precision))::bigint;


--
-- Name: first_key(timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.first_key(moment timestamp with time zone) RETURNS bigint
    LANGUAGE sql STABLE
    RETURN (hookpost_private.microseconds(moment) * 1024);


--
-- Name: floor_of(regclass); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.floor_of(floor regclass) RETURNS bigint
    LANGUAGE sql
    RETURN COALESCE(pg_sequence_last_value(floor), (0)::bigint);


--
-- Name: grant_part(regrole, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.grant_part(grantee regrole, wanted text) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  privilege text;
begin
  for privilege in select p.privilege from hookpost_private.privileges() p where p.part = wanted loop
    execute format('grant %s to %s', privilege, grantee);
  end loop;
end
$$;


--
-- Name: history; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.history (
    webhook integer NOT NULL,
    old_revision integer,
    at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    kept_from timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    changes jsonb NOT NULL,
    old_fields jsonb
);


--
-- Name: revision_at(integer, timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.revision_at(webhook integer, moment timestamp with time zone) RETURNS integer
    LANGUAGE sql STABLE
    RETURN COALESCE((SELECT h.old_revision FROM hookpost_private.history h WHERE ((h.webhook = revision_at.webhook) AND (h.at > revision_at.moment) AND (h.old_revision IS NOT NULL)) ORDER BY h.at LIMIT 1), (SELECT w.revision FROM hookpost_private.webhooks w WHERE (w.key = revision_at.webhook)));


--
-- Name: revisions; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.revisions AS
 SELECT w.key AS webhook,
    w.revision,
    w.url,
    w.template
   FROM hookpost_private.webhooks w
UNION ALL
 SELECT h.webhook,
    h.old_revision AS revision,
    (h.old_fields ->> 'url'::text) AS url,
    NULLIF((h.old_fields -> 'template'::text), 'null'::jsonb) AS template
   FROM hookpost_private.history h
  WHERE (h.old_revision IS NOT NULL);


--
-- Name: has_moved_since(integer, timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.has_moved_since(webhook integer, moment timestamp with time zone) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN ((SELECT w.url FROM hookpost_private.webhooks w WHERE (w.key = has_moved_since.webhook)) <> (SELECT r.url FROM hookpost_private.revisions r WHERE ((r.webhook = has_moved_since.webhook) AND (r.revision = (SELECT hookpost_private.revision_at(has_moved_since.webhook, has_moved_since.moment) AS revision_at)))));


--
-- Name: json_entries(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.json_entries(value jsonb) RETURNS TABLE(key text, value jsonb)
    LANGUAGE sql IMMUTABLE ROWS 3
    BEGIN ATOMIC
 SELECT e.key,
     e.value
    FROM jsonb_each(
         CASE jsonb_typeof(json_entries.value)
             WHEN 'object'::text THEN json_entries.value
             ELSE NULL::jsonb
         END) e(key, value);
END;


--
-- Name: has_only(jsonb, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.has_only(value jsonb, types jsonb) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((jsonb_typeof(value) = 'object'::text) AND (NOT (EXISTS (SELECT FROM hookpost_private.json_entries(has_only.value) e(key, value) WHERE ((e.key !~~ 'x-%'::text) AND (jsonb_typeof(e.value) IS DISTINCT FROM (has_only.types ->> e.key)))))));


--
-- Name: has_valid_punycode(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.has_valid_punycode(host text) RETURNS boolean
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
declare
  label text;
  spelled text;
  -- Each label, with each character as its class.
  shapes text[] := array[]::text[];
begin
  if host !~ '(^|[.])xn--' then
    return true;
  end if;
  foreach label in array string_to_array(rtrim(host, '.'), '.') loop
    spelled := case when label like 'xn--%' then hookpost_private.punycode_decoded(substr(label, 5)) else label end;
    if spelled is null or spelled is not nfc normalized or (label like 'xn--%' and spelled !~ '[^[:ascii:]]') then
      return false;
    end if;
    shapes := shapes || (
      select string_agg(hookpost_private.host_character_class(ascii(s.letter)), '' order by s.n)
      from string_to_table(spelled, null) with ordinality s (letter, n)
    );
  end loop;
  -- One right-to-left character puts all labels under RFC 5893.
  if array_to_string(shapes, '') ~ '[RA]' then
    return not exists (select from unnest(shapes) shape where shape !~ '^(L([LSEOM]*[LSE])?|R([REOM]*[RE])?|R([RAOM]*[RA])?)M*$');
  end if;
  return not exists (select from unnest(shapes) shape where shape ~ '^[MS]|X');
end
$_$;


--
-- Name: history_page(integer, timestamp with time zone, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.history_page(webhook integer, before timestamp with time zone, most integer) RETURNS TABLE(at timestamp with time zone, actor text, action text, changes jsonb)
    LANGUAGE sql STABLE
    SET enable_sort TO 'off'
    BEGIN ATOMIC
 SELECT h.at,
     h.actor,
     h.action,
     h.changes
    FROM hookpost_private.history h
   WHERE ((h.webhook = history_page.webhook) AND (h.at < COALESCE(history_page.before, 'infinity'::timestamp with time zone)))
   ORDER BY h.at DESC
  LIMIT history_page.most;
END;


--
-- Name: hold_as_asked(hookpost_private.result[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.hold_as_asked(results hookpost_private.result[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  webhooks integer[];
  ends timestamptz[];
begin
  with asked as (
    select r.webhook, r.generation, max(r.started_at + make_interval(secs => r.duration_ms / 1000.0 + least(r.retry_after, 3600))) as until
    from unnest(results) r
    where r.status_code in (429, 503) and r.retry_after > 0
      -- The answer to a request that went to an earlier URL says nothing of the present one.
      and (select count(distinct v.url) = 1 from hookpost_private.revisions v where v.webhook = r.webhook and v.revision >= r.revision)
    group by r.webhook, r.generation
  ),
  held as (
    update hookpost_private.webhooks w set held_until = a.until
    from asked a
    where w.key = a.webhook and hookpost_private.is_open(w, a.generation) and (w.held_until >= a.until) is not true
    returning w.key, w.held_until
  )
  select array_agg(h.key), array_agg(h.held_until) into webhooks, ends from held h;
  perform hookpost_private.wake(webhooks, array_fill(timestamptz '-infinity', array[cardinality(webhooks)]), ends) where webhooks is not null;
end
$$;


--
-- Name: host_address(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.host_address(host text) RETURNS inet
    LANGUAGE plpgsql
    AS $_$
begin
  if host ~ '^[[][0-9a-f.]*:[0-9a-f:.]*[]]$' then
    return btrim(host, '[]')::inet;
  elsif host ~ '^((0|[1-9][0-9]{0,2})[.]){3}(0|[1-9][0-9]{0,2})[.]?$' then
    return rtrim(host, '.')::inet;
  elsif host ~ '(^|[.])([0-9]+|0x[0-9a-f]*)[.]?$' then
    perform hookpost_private.refuse('url', format('%s is an address in an unusual spelling', hookpost_private.shown(host)),
      'Use a public host name, or write the address as four decimal numbers.');
  elsif host !~ '^[a-z0-9_-]{1,63}([.][a-z0-9_-]{1,63})*[.]?$' or length(rtrim(host, '.')) > 253 then
    perform hookpost_private.refuse('url', format('%s is not a host name', hookpost_private.shown(host)));
  end if;
  return null;
exception when invalid_text_representation then
  perform hookpost_private.refuse('url', format('%s is not an IP address', hookpost_private.shown(host)));
  return null;
end
$_$;


--
-- Name: host_character_class(integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.host_character_class(code_point integer) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN substr('XOXOXOXEXOXOXOLOXOXOXOXOXOXOXOXOXOXOXLOLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXOLOLOXOXOLOMXMXMXMXLXLXOXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXOXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLMXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLOXOXMRMRMRMRMXRXRXOROROROMRXRMAOARMRXRMXOMRMOMRERXRMRMXRMRXRMRORXMRMRMRMRMXRXRMXRXRXRXMRMXMSLMSMLSMSMSLMXLMLMSXLXLXLXLXLXLXMLSMXSXSMLXSXLMXLOLOLMXMSXLXLXLXLXLXLXLXMXSMXMXMXMXLXLMLMLXMSXLXLXLXLXLXLXMLSMXMSXSMXLXLMXLOXLMXMSXLXLXLXLXLXLXMLSMSMXSXSMXMSXLMXLXMLXLXLXLXLXLXLXLXLXLXSMSXSXSMXLXSXLOXMSMLXLXLXLXMLMSXMXMXMXLXLXLMXLXLOLMSLXLXLXLXLXMLSXSXSMXSXLXLMXLXLSXMSLXLXLMLSMXSXSMLXLSLMXLXMSXLXLXLXLXLXMXSMXMXSXLXSLXLMLXMXOLMLXLXLXLXLXLXLMLXMLXLXLXMXLXLXLXLMLMLMLMOSLXLXLXLXLXLXLXLXMXMXMSMXMLMLMXMXMXMXMXMXMXMXLMLXLXLSMSMSMSMLSMLMLSLSLMLMSMSMLSLSMLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXMLXLOXLXOLXLOXLXLMSXLMSLXLMXLXLXMXLXSMSMSMLOLMXLXOXOXLXLXLMLMLXLXLXMSMSXSMSMXOXOLXLXLXLXLXOLMSMXLSMSMXMSMSMSMXMLXLXLXMXMSLMSMSLXLMLMSLSMSMSMLMSMSMSMSXLSMSMXLXLXLXLXMLMSMLMLMLSMLXLXLXLXLXLXLXMXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXOXOXOXOXOXOXOXOXOXOXOXOXOXOXOXMXOXOXOXOXOXOXOXOXOXOXOXOXOLXLXLXOXOXOXOXOLOLOXOXOLOLOXOXOXOXOXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLOXLXLMXLXOLXLXLXLXLXMLXLXLXLXLXLXLXLXLXMOXOXOXOXOXOXOLOLMSOLXOXLOXLXMXLXOLOLXLXLXLOXLXLXLXLOLXOXLOLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLMOMOXLXLXLXLXLXLXLXLXLXLXLXLXLXLXMLMLXOXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLOLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLMLMLMLSMSOMXLOXLOXSLSMXLXMLMLMLMSXLXMSLMSMSMSLXLXLMLXLMSMSMXLMLMSXLXLSMSLMLMLMLMLMLXLSMSLSMXLXLXLXLXLXLXLXOXLSMSMSLSMXLXLXLXLXLXLXLXLXLXLXLXMXROXOXOXOXOXMXOXRXLXLXLXLXLXLXLXLOLXLXLOLXOXOXLMXLXLXMEXLXLXLMXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXRXRXRXRXRXRXRXRXRXRXRXORXRXRXRXRMXMXMRXRXRXMXMRXRXRXRMXRXRXORXRXRXRXRXRXRXRMXAXARXMORXRXAXRXMRXRXRXRMORXMRXRMRXRMRXRXRXSMSLMLXOLMLMLXMSLSMSMLXLMXLXLXMLMSMXLSLXLMLXMSLSMSLMLSMLXLXLXLSMSMSMLMLMXLXLXLXLXLXLMSMXLXMSXLXLXLXLXLXLXMLSMSXSXSXLXSXLSXMXMXLXLXLXLXLSMXSXSXSXSMSMLMLXLXMXLSMSMSMLXLMLXLSMSMSMSMLXLXLSMXSMSMLMXLSMSMSMLXLXOXLMSMSMSMLXLXLXLXMSMSMSMXLXLSMSMLXLXLXLXLXLXLSXSXMSMLSLSMLXLXLXLSMXMSMLSXLMSMLMSLMLMXLMSMLMSMLXLXLXMSMSMSXLXLXLXLSMXMSLXLXLXMXSMSMSMXLXLXLMXMXMXMLMXLXLXLXLSXMXSMSMLXLXLXLXMLXLMSLXMLSLXLSMXSMSMLMXLXLOXLXLXLXLXLXMLMXLXLXLMSMLXLXLXLXLXLXLXMLXLMLXLXLXLXLXLXLXLXLXMLSXMLXLOLMXSLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLMLXOXOXOXOXOXOXMXMXLXLXLMLXSMLSXMLMLMLXLOLOMOXSLMLSLSXLXLXOXLXLMLMLMLMLXMXMXOXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXLXMXMXMXMXMXMXLXMLXLXLXLMXLMLXOXLMLXLMLXLXLXLMLMLMLMXLXLXLXLXLXRXRMXRMRXRXRXRXRXOXOXOXOXOXOXOXOXOXLXOLXLOLXLXOXOXOXOXOLOXOXOXOXOXOXOXOXOXOXOXOXOXOXOXOXOXOXOXOXOXLXLXLXLXLXLXLXLX'::text, width_bucket(code_point, '{0,33,35,36,37,38,46,48,58,59,60,61,62,95,97,123,124,125,127,161,168,169,170,171,173,174,175,176,178,182,184,187,188,191,192,215,216,223,247,248,256,257,258,259,260,261,262,263,264,265,266,267,268,269,270,271,272,273,274,275,276,277,278,279,280,281,282,283,284,285,286,287,288,289,290,291,292,293,294,295,296,297,298,299,300,301,302,303,304,305,306,309,310,311,313,314,315,316,317,318,319,322,323,324,325,326,327,328,329,331,332,333,334,335,336,337,338,339,340,341,342,343,344,345,346,347,348,349,350,351,352,353,354,355,356,357,358,359,360,361,362,363,364,365,366,367,368,369,370,371,372,373,374,375,376,378,379,380,381,382,383,384,385,387,388,389,390,392,393,396,398,402,403,405,406,409,412,414,415,417,418,419,420,421,422,424,425,426,428,429,430,432,433,436,437,438,439,441,444,445,452,462,463,464,465,466,467,468,469,470,471,472,473,474,475,476,478,479,480,481,482,483,484,485,486,487,488,489,490,491,492,493,494,495,497,501,502,505,506,507,508,509,510,511,512,513,514,515,516,517,518,519,520,521,522,523,524,525,526,527,528,529,530,531,532,533,534,535,536,537,538,539,540,541,542,543,544,545,546,547,548,549,550,551,552,553,554,555,556,557,558,559,560,561,562,563,570,572,573,575,577,578,579,583,584,585,586,587,588,589,590,591,688,697,699,706,720,722,728,734,736,741,750,751,768,832,834,835,838,847,848,880,881,882,883,884,885,886,887,888,891,894,912,913,940,975,983,984,985,986,987,988,989,990,991,992,993,994,995,996,997,998,999,1000,1001,1002,1003,1004,1005,1006,1007,1008,1011,1012,1014,1015,1016,1017,1019,1021,1072,1120,1121,1122,1123,1124,1125,1126,1127,1128,1129,1130,1131,1132,1133,1134,1135,1136,1137,1138,1139,1140,1141,1142,1143,1144,1145,1146,1147,1148,1149,1150,1151,1152,1153,1155,1162,1163,1164,1165,1166,1167,1168,1169,1170,1171,1172,1173,1174,1175,1176,1177,1178,1179,1180,1181,1182,1183,1184,1185,1186,1187,1188,1189,1190,1191,1192,1193,1194,1195,1196,1197,1198,1199,1200,1201,1202,1203,1204,1205,1206,1207,1208,1209,1210,1211,1212,1213,1214,1215,1216,1218,1219,1220,1221,1222,1223,1224,1225,1226,1227,1228,1229,1230,1232,1233,1234,1235,1236,1237,1238,1239,1240,1241,1242,1243,1244,1245,1246,1247,1248,1249,1250,1251,1252,1253,1254,1255,1256,1257,1258,1259,1260,1261,1262,1263,1264,1265,1266,1267,1268,1269,1270,1271,1272,1273,1274,1275,1276,1277,1278,1279,1280,1281,1282,1283,1284,1285,1286,1287,1288,1289,1290,1291,1292,1293,1294,1295,1296,1297,1298,1299,1300,1301,1302,1303,1304,1305,1306,1307,1308,1309,1310,1311,1312,1313,1314,1315,1316,1317,1318,1319,1320,1321,1322,1323,1324,1325,1326,1327,1328,1369,1415,1416,1418,1419,1421,1424,1425,1470,1471,1472,1473,1475,1476,1478,1479,1482,1488,1515,1519,1525,1542,1544,1545,1547,1548,1549,1550,1552,1563,1564,1565,1611,1632,1642,1643,1645,1648,1649,1653,1657,1750,1757,1758,1759,1765,1767,1769,1770,1774,1776,1786,1806,1808,1809,1810,1840,1867,1869,1958,1969,1970,1984,2027,2036,2038,2042,2043,2045,2046,2070,2074,2075,2084,2085,2088,2089,2094,2096,2111,2112,2137,2140,2142,2143,2144,2155,2160,2192,2199,2208,2250,2274,2275,2307,2308,2362,2363,2364,2365,2366,2369,2377,2381,2382,2384,2385,2392,2400,2402,2404,2433,2434,2436,2437,2445,2447,2449,2451,2473,2474,2481,2482,2483,2486,2490,2492,2493,2494,2497,2501,2503,2505,2507,2509,2510,2511,2519,2520,2528,2530,2532,2534,2546,2548,2555,2556,2558,2559,2561,2563,2564,2565,2571,2575,2577,2579,2601,2602,2609,2610,2611,2613,2614,2616,2618,2620,2621,2622,2625,2627,2631,2633,2635,2638,2641,2642,2652,2653,2662,2672,2674,2677,2678,2679,2689,2691,2692,2693,2702,2703,2706,2707,2729,2730,2737,2738,2740,2741,2746,2748,2749,2750,2753,2758,2759,2761,2762,2763,2765,2766,2768,2769,2784,2786,2788,2790,2801,2802,2809,2810,2816,2817,2818,2820,2821,2829,2831,2833,2835,2857,2858,2865,2866,2868,2869,2874,2876,2877,2878,2879,2880,2881,2885,2887,2889,2891,2893,2894,2899,2903,2904,2911,2914,2916,2918,2936,2946,2947,2948,2949,2955,2958,2961,2962,2966,2969,2971,2972,2973,2974,2976,2979,2981,2984,2987,2990,3002,3006,3008,3009,3011,3014,3017,3018,3021,3022,3024,3025,3031,3032,3046,3059,3067,3072,3073,3076,3077,3085,3086,3089,3090,3113,3114,3130,3132,3133,3134,3137,3141,3142,3145,3146,3150,3157,3159,3160,3163,3164,3166,3168,3170,3172,3174,3184,3191,3192,3199,3201,3202,3204,3213,3214,3217,3218,3241,3242,3252,3253,3258,3260,3261,3262,3269,3270,3273,3274,3276,3278,3285,3287,3292,3295,3296,3298,3300,3302,3312,3313,3315,3316,3328,3330,3332,3341,3342,3345,3346,3387,3389,3390,3393,3397,3398,3401,3402,3405,3406,3408,3412,3415,3416,3426,3428,3430,3456,3457,3458,3460,3461,3479,3482,3506,3507,3516,3517,3518,3520,3527,3530,3531,3535,3538,3541,3542,3543,3544,3552,3558,3568,3570,3572,3573,3585,3633,3634,3635,3636,3643,3647,3648,3655,3663,3676,3713,3715,3716,3717,3718,3723,3724,3748,3749,3750,3751,3761,3762,3763,3764,3773,3774,3776,3781,3782,3783,3784,3791,3792,3802,3806,3808,3840,3852,3853,3864,3866,3893,3894,3895,3896,3897,3898,3902,3904,3907,3908,3912,3913,3917,3918,3922,3923,3927,3928,3932,3933,3945,3946,3949,3953,3955,3956,3957,3962,3967,3968,3969,3970,3973,3974,3976,3981,3987,3988,3992,3993,3997,3998,4002,4003,4007,4008,4012,4013,4025,4026,4029,4030,4038,4039,4045,4046,4059,4096,4139,4141,4145,4146,4152,4153,4155,4157,4159,4182,4184,4186,4190,4193,4194,4197,4199,4206,4209,4213,4226,4227,4229,4231,4237,4238,4239,4240,4250,4253,4254,4256,4304,4348,4349,4447,4449,4681,4682,4686,4688,4695,4696,4697,4698,4702,4704,4745,4746,4750,4752,4785,4786,4790,4792,4799,4800,4801,4802,4806,4808,4823,4824,4881,4882,4886,4888,4955,4957,4960,4989,4992,5008,5018,5024,5110,5120,5121,5760,5761,5787,5789,5792,5881,5888,5906,5909,5910,5919,5938,5940,5941,5943,5952,5970,5972,5984,5997,5998,6001,6002,6004,6016,6068,6070,6071,6078,6086,6087,6089,6100,6107,6108,6109,6110,6112,6122,6128,6138,6144,6155,6160,6170,6176,6265,6272,6277,6279,6313,6314,6315,6320,6390,6400,6431,6432,6435,6439,6441,6444,6448,6450,6451,6457,6460,6464,6465,6468,6470,6510,6512,6517,6528,6572,6576,6602,6608,6619,6622,6656,6679,6681,6683,6684,6686,6741,6742,6743,6744,6751,6752,6753,6754,6755,6757,6765,6771,6781,6783,6784,6794,6800,6810,6816,6830,6832,6897,6912,6916,6917,6964,6965,6966,6970,6981,6989,6990,7019,7028,7040,7042,7043,7073,7074,7078,7080,7082,7083,7086,7142,7143,7144,7146,7149,7150,7151,7154,7156,7164,7204,7212,7220,7222,7224,7227,7242,7245,7296,7306,7307,7360,7368,7376,7379,7380,7393,7394,7401,7405,7406,7412,7413,7415,7416,7418,7419,7424,7468,7471,7472,7483,7484,7502,7503,7531,7544,7545,7579,7616,7680,7681,7682,7683,7684,7685,7686,7687,7688,7689,7690,7691,7692,7693,7694,7695,7696,7697,7698,7699,7700,7701,7702,7703,7704,7705,7706,7707,7708,7709,7710,7711,7712,7713,7714,7715,7716,7717,7718,7719,7720,7721,7722,7723,7724,7725,7726,7727,7728,7729,7730,7731,7732,7733,7734,7735,7736,7737,7738,7739,7740,7741,7742,7743,7744,7745,7746,7747,7748,7749,7750,7751,7752,7753,7754,7755,7756,7757,7758,7759,7760,7761,7762,7763,7764,7765,7766,7767,7768,7769,7770,7771,7772,7773,7774,7775,7776,7777,7778,7779,7780,7781,7782,7783,7784,7785,7786,7787,7788,7789,7790,7791,7792,7793,7794,7795,7796,7797,7798,7799,7800,7801,7802,7803,7804,7805,7806,7807,7808,7809,7810,7811,7812,7813,7814,7815,7816,7817,7818,7819,7820,7821,7822,7823,7824,7825,7826,7827,7828,7829,7834,7836,7838,7839,7840,7841,7842,7843,7844,7845,7846,7847,7848,7849,7850,7851,7852,7853,7854,7855,7856,7857,7858,7859,7860,7861,7862,7863,7864,7865,7866,7867,7868,7869,7870,7871,7872,7873,7874,7875,7876,7877,7878,7879,7880,7881,7882,7883,7884,7885,7886,7887,7888,7889,7890,7891,7892,7893,7894,7895,7896,7897,7898,7899,7900,7901,7902,7903,7904,7905,7906,7907,7908,7909,7910,7911,7912,7913,7914,7915,7916,7917,7918,7919,7920,7921,7922,7923,7924,7925,7926,7927,7928,7929,7930,7931,7932,7933,7934,7935,7944,7952,7958,7968,7976,7984,7992,8000,8006,8016,8024,8032,8040,8048,8049,8050,8051,8052,8053,8054,8055,8056,8057,8058,8059,8060,8061,8112,8114,8118,8119,8134,8135,8144,8147,8150,8152,8160,8163,8164,8168,8182,8183,8204,8206,8208,8209,8210,8215,8216,8228,8231,8232,8240,8243,8245,8246,8248,8252,8253,8254,8255,8263,8266,8279,8280,8287,8335,8336,8352,8360,8361,8389,8400,8433,8452,8453,8456,8457,8468,8469,8471,8473,8478,8480,8483,8484,8485,8486,8487,8488,8489,8490,8494,8495,8506,8507,8513,8517,8522,8526,8528,8576,8579,8580,8585,8586,8588,8592,8748,8750,8751,8753,9001,9003,9014,9083,9109,9110,9258,9280,9291,9451,9900,9901,10240,10496,10764,10765,10868,10871,10972,10973,11124,11126,11264,11312,11360,11361,11362,11365,11367,11368,11369,11370,11371,11372,11373,11377,11378,11379,11381,11382,11388,11393,11394,11395,11396,11397,11398,11399,11400,11401,11402,11403,11404,11405,11406,11407,11408,11409,11410,11411,11412,11413,11414,11415,11416,11417,11418,11419,11420,11421,11422,11423,11424,11425,11426,11427,11428,11429,11430,11431,11432,11433,11434,11435,11436,11437,11438,11439,11440,11441,11442,11443,11444,11445,11446,11447,11448,11449,11450,11451,11452,11453,11454,11455,11456,11457,11458,11459,11460,11461,11462,11463,11464,11465,11466,11467,11468,11469,11470,11471,11472,11473,11474,11475,11476,11477,11478,11479,11480,11481,11482,11483,11484,11485,11486,11487,11488,11489,11490,11491,11493,11499,11500,11501,11502,11503,11506,11507,11508,11513,11520,11558,11559,11560,11565,11566,11568,11624,11632,11633,11647,11648,11671,11680,11687,11688,11695,11696,11703,11704,11711,11712,11719,11720,11727,11728,11735,11736,11743,11744,11776,11870,11872,11876,11904,11930,11931,11935,11936,12019,12289,12290,12291,12293,12296,12321,12330,12334,12336,12337,12342,12343,12344,12347,12349,12352,12353,12439,12441,12443,12445,12447,12448,12449,12539,12540,12543,12549,12592,12688,12690,12704,12736,12774,12784,12800,12872,12880,12927,12928,13312,19904,19968,42125,42128,42183,42192,42509,42512,42540,42561,42562,42563,42564,42565,42566,42567,42568,42569,42570,42571,42572,42573,42574,42575,42576,42577,42578,42579,42580,42581,42582,42583,42584,42585,42586,42587,42588,42589,42590,42591,42592,42593,42594,42595,42596,42597,42598,42599,42600,42601,42602,42603,42604,42605,42607,42611,42612,42622,42624,42625,42626,42627,42628,42629,42630,42631,42632,42633,42634,42635,42636,42637,42638,42639,42640,42641,42642,42643,42644,42645,42646,42647,42648,42649,42650,42651,42652,42654,42656,42736,42738,42744,42752,42786,42787,42788,42789,42790,42791,42792,42793,42794,42795,42796,42797,42798,42799,42802,42803,42804,42805,42806,42807,42808,42809,42810,42811,42812,42813,42814,42815,42816,42817,42818,42819,42820,42821,42822,42823,42824,42825,42826,42827,42828,42829,42830,42831,42832,42833,42834,42835,42836,42837,42838,42839,42840,42841,42842,42843,42844,42845,42846,42847,42848,42849,42850,42851,42852,42853,42854,42855,42856,42857,42858,42859,42860,42861,42862,42863,42864,42865,42873,42874,42875,42876,42877,42879,42880,42881,42882,42883,42884,42885,42886,42887,42888,42889,42891,42892,42893,42894,42896,42897,42898,42899,42902,42903,42904,42905,42906,42907,42908,42909,42910,42911,42912,42913,42914,42915,42916,42917,42918,42919,42920,42921,42922,42927,42928,42933,42934,42935,42936,42937,42938,42939,42940,42941,42942,42943,42944,42945,42946,42947,42948,42952,42953,42954,42955,42957,42958,42959,42960,42961,42962,42963,42964,42965,42966,42967,42968,42969,42970,42971,42972,42998,43000,43002,43010,43011,43014,43015,43019,43020,43043,43045,43047,43048,43052,43053,43056,43064,43066,43072,43124,43128,43136,43138,43188,43204,43206,43214,43226,43232,43250,43263,43264,43302,43310,43335,43346,43348,43359,43389,43392,43395,43396,43443,43444,43446,43450,43452,43454,43457,43470,43471,43482,43486,43493,43494,43519,43520,43561,43567,43569,43571,43573,43575,43584,43587,43588,43596,43597,43598,43600,43610,43612,43643,43644,43645,43646,43696,43697,43698,43701,43703,43705,43710,43712,43713,43714,43715,43739,43755,43756,43758,43760,43765,43766,43767,43777,43783,43785,43791,43793,43799,43808,43815,43816,43823,43824,43868,43872,43881,43882,43884,43968,44003,44005,44006,44008,44009,44011,44012,44013,44014,44016,44026,44032,55204,55216,55239,55243,55292,64014,64016,64017,64018,64019,64021,64031,64032,64033,64034,64035,64037,64039,64042,64286,64287,64434,64451,64467,64830,64848,64912,64914,64968,64976,65021,65024,65056,65072,65093,65095,65139,65140,65536,65548,65549,65575,65576,65595,65596,65598,65599,65614,65616,65630,65664,65787,65792,65793,65794,65795,65799,65844,65847,65856,65933,65935,65936,65949,65952,65953,66000,66045,66046,66176,66205,66208,66257,66272,66273,66300,66304,66340,66349,66379,66384,66422,66427,66432,66462,66463,66500,66504,66518,66600,66718,66720,66730,66776,66812,66816,66856,66864,66916,66927,66928,66967,66978,66979,66994,66995,67002,67003,67005,67008,67060,67072,67383,67392,67414,67424,67432,67456,67457,67584,67590,67592,67593,67594,67638,67639,67641,67644,67645,67647,67670,67671,67743,67751,67760,67808,67827,67828,67830,67835,67868,67871,67872,67898,67903,67930,67968,68024,68028,68048,68050,68097,68100,68101,68103,68108,68112,68116,68117,68120,68121,68150,68152,68155,68159,68160,68169,68176,68185,68192,68256,68288,68325,68327,68331,68343,68352,68406,68409,68416,68438,68440,68467,68472,68498,68505,68509,68521,68528,68608,68681,68800,68851,68858,68900,68904,68912,68922,68928,68938,68944,68969,68974,68975,68998,69006,69008,69216,69247,69248,69290,69291,69293,69294,69296,69298,69314,69320,69321,69323,69328,69337,69359,69360,69376,69416,69424,69446,69457,69466,69488,69506,69510,69514,69552,69580,69600,69623,69632,69633,69634,69635,69688,69703,69710,69714,69734,69744,69745,69747,69749,69750,69759,69762,69763,69808,69811,69815,69817,69819,69821,69822,69826,69827,69840,69865,69872,69882,69888,69891,69927,69932,69933,69941,69942,69957,69959,69960,69968,70003,70004,70007,70016,70018,70019,70067,70070,70079,70081,70089,70093,70094,70095,70096,70112,70113,70133,70144,70162,70163,70188,70191,70194,70196,70197,70198,70200,70206,70207,70209,70210,70272,70279,70280,70281,70282,70286,70287,70302,70303,70314,70320,70367,70368,70371,70379,70384,70394,70400,70402,70404,70405,70413,70415,70417,70419,70441,70442,70449,70450,70452,70453,70458,70459,70461,70462,70464,70465,70469,70471,70473,70475,70478,70480,70481,70487,70488,70493,70498,70500,70502,70509,70512,70517,70528,70538,70539,70540,70542,70543,70544,70582,70583,70584,70587,70593,70594,70595,70597,70598,70599,70603,70604,70606,70607,70608,70609,70610,70611,70614,70615,70617,70625,70627,70656,70709,70712,70720,70722,70725,70726,70727,70748,70749,70750,70751,70754,70784,70832,70835,70841,70842,70843,70847,70849,70850,70852,70856,70864,70874,71040,71087,71090,71094,71096,71100,71102,71103,71105,71132,71134,71168,71216,71219,71227,71229,71230,71231,71233,71237,71248,71258,71264,71277,71296,71339,71340,71341,71342,71344,71350,71351,71352,71354,71360,71370,71376,71396,71424,71451,71453,71454,71455,71456,71458,71462,71463,71468,71472,71495,71680,71724,71727,71736,71737,71739,71740,71872,71923,71935,71943,71945,71946,71948,71956,71957,71959,71960,71984,71990,71991,71993,71995,71997,71998,71999,72000,72001,72002,72003,72004,72007,72016,72026,72096,72104,72106,72145,72148,72152,72154,72156,72160,72161,72164,72165,72192,72193,72199,72201,72203,72243,72249,72250,72251,72255,72263,72264,72272,72273,72279,72281,72284,72330,72343,72344,72346,72355,72368,72441,72448,72459,72544,72545,72546,72549,72550,72551,72552,72640,72674,72688,72698,72704,72713,72714,72751,72752,72759,72760,72766,72768,72774,72784,72813,72816,72848,72850,72872,72873,72874,72881,72882,72884,72885,72887,72960,72967,72968,72970,72971,73009,73015,73018,73019,73020,73022,73023,73030,73031,73032,73040,73050,73056,73062,73063,73065,73066,73098,73103,73104,73106,73107,73109,73110,73111,73112,73113,73120,73130,73136,73180,73184,73194,73200,73201,73202,73440,73459,73461,73463,73465,73472,73474,73475,73476,73489,73490,73524,73526,73531,73534,73536,73537,73538,73539,73562,73563,73648,73649,73664,73685,73714,73727,74650,74752,75076,75088,75399,77712,77811,77824,78896,78912,78913,78919,78934,78944,82939,82944,83527,90368,90398,90410,90413,90416,90426,92160,92729,92736,92767,92768,92778,92782,92863,92864,92874,92880,92910,92912,92917,92918,92928,92976,92983,92998,93008,93018,93019,93026,93027,93048,93053,93072,93504,93562,93792,93851,93883,93908,93952,94027,94031,94032,94033,94088,94095,94099,94112,94176,94178,94179,94180,94181,94192,94194,94199,94208,101595,101631,101665,101760,101875,101888,102802,102816,102867,110576,110580,110581,110588,110589,110591,110592,110883,110887,110889,110898,110899,110928,110931,110933,110934,110948,110953,110960,111356,113664,113771,113776,113789,113792,113801,113808,113818,113820,113821,113823,113824,117760,117974,118010,118013,118016,118452,118458,118481,118482,118485,118493,118526,118528,118574,118576,118599,118608,118724,118784,119030,119040,119079,119081,119134,119141,119143,119146,119149,119155,119163,119171,119173,119180,119210,119214,119227,119233,119273,119275,119296,119362,119365,119366,119376,119379,119387,119389,119391,119392,119424,119426,119488,119508,119520,119540,119552,119639,119648,119673,120832,121344,121399,121403,121453,121461,121462,121476,121477,121484,121499,121504,121505,121520,121600,121629,122624,122688,122689,122696,122697,122698,122699,122701,122702,122705,122706,122728,122729,122730,122731,122732,122733,122734,122735,122738,122739,122740,122741,122742,122743,122744,122745,122746,122747,122748,122749,122750,122751,122754,122768,122773,122774,122775,122880,122887,122888,122905,122907,122914,122915,122917,122918,122923,123023,123024,123136,123181,123184,123191,123198,123200,123210,123214,123216,123536,123566,123567,123584,123628,123632,123642,123647,123648,124112,124140,124144,124154,124368,124398,124400,124411,124415,124416,124608,124639,124640,124643,124644,124646,124647,124654,124656,124661,124662,124670,124672,124896,124903,124904,124908,124909,124911,124912,124927,124928,125125,125127,125136,125143,125218,125252,125259,125260,125264,125274,125278,125280,126065,126133,126209,126270,126704,126706,126976,127020,127024,127124,127136,127151,127153,127168,127169,127184,127185,127222,127243,127248,127279,127280,127312,127338,127341,127344,127376,127377,127405,127406,127407,127462,127488,127584,127590,127744,128730,128732,128749,128752,128765,128768,128986,128987,128988,128992,129004,129008,129036,129040,129096,129104,129114,129120,129160,129168,129198,129200,129212,129216,129218,129232,129241,129280,129624,129632,129646,129648,129661,129664,129735,129736,129737,129740,129758,129759,129772,129775,129787,129792,129939,129940,130032,130042,130043,131072,173792,173824,178207,178208,183982,183984,191457,191472,192094,196608,201547,201552,210042,249856,261184}'::integer[]), 1);


--
-- Name: url_host(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.url_host(url text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN "substring"(url, '://(\[[^]]*\]|[^:/?#]*)'::text);


--
-- Name: host_name(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.host_name(argument text, url text) RETURNS text
    LANGUAGE sql
    RETURN (SELECT CASE WHEN (hookpost_private.host_address(h.host) IS NULL) THEN h.host ELSE NULL::text END AS "case" FROM hookpost.settings s, LATERAL hookpost_private.url_host(CASE host_name.argument WHEN 'url'::text THEN hookpost_private.checked_url(host_name.url, s.allowed_networks) ELSE hookpost_private.checked_token_url(host_name.url, s.allowed_networks) END) h(host));


--
-- Name: html_escaped(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.html_escaped(value text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN replace(replace(replace(replace(value, '&'::text, '&amp;'::text), '<'::text, '&lt;'::text), '>'::text, '&gt;'::text), '"'::text, '&quot;'::text);


--
-- Name: id_hash(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.id_hash(event_id text) RETURNS bytea
    LANGUAGE sql STABLE
    RETURN sha256(convert_to(event_id, 'UTF8'::name));


--
-- Name: import_svix_app(jsonb, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.import_svix_app(app jsonb, endpoints jsonb) RETURNS SETOF hookpost_private.imported
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  account text := coalesce(nullif(app ->> 'uid', ''), app ->> 'id');
  result hookpost_private.imported := ('account'::text, hookpost_private.shown(account), 'known'::text, null::text[]);
begin
  set local hookpost.actor = 'import from Svix';
  begin
    if hookpost_private.note_import(app ->> 'id') and not exists (select from hookpost_private.accounts a where a.id = account) then
      perform hookpost.set_account(account, left(regexp_replace(app ->> 'name', '[[:cntrl:]]+', ' ', 'g'), 255));
      result.outcome := 'added';
      result.notes := hookpost_private.left_behind(app, 'metadata', 'rateLimit', 'throttleRate');
    end if;
  exception when invalid_parameter_value then
    result.outcome := 'skipped';
    result.notes := array[sqlerrm];
  end;
  return next result;
  if exists (select from hookpost_private.accounts a where a.id = account) then
    return query select i.* from jsonb_array_elements(endpoints) e, hookpost_private.import_svix_endpoint(account, e) i;
  end if;
end
$$;


--
-- Name: import_svix_endpoint(text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.import_svix_endpoint(account text, endpoint jsonb) RETURNS hookpost_private.imported
    LANGUAGE plpgsql
    AS $$
declare
  name text := format('%s of the account %s', hookpost_private.shown(endpoint ->> 'id'), hookpost_private.shown(account));
  secret text := endpoint #>> '{secret, key}';
  events jsonb := coalesce(nullif(endpoint -> 'filterTypes', 'null'), endpoint -> 'eventTypes');
  headers record := hookpost_private.svix_headers(endpoint -> 'headers');
  reasons_to_pause text[] := headers.missing || array_remove(array[
    case when endpoint -> 'channels' not in ('null', '[]') then
      format('without its channels %s it would get more events', hookpost_private.shown(endpoint ->> 'channels'))
    end,
    case when events = '[]' then 'it takes no event type, and would get all' end,
    case when endpoint #> '{transformation, enabled}' = 'true' then 'its transformation cannot run here; give it a template' end,
    case when endpoint -> 'disabled' = 'true' then 'it is disabled in Svix' end
  ], null);
  webhook uuid;
begin
  if not hookpost_private.note_import(endpoint ->> 'id') then
    return ('webhook'::text, name, 'known'::text, null::text[]);
  elsif secret is null or not starts_with(secret, 'whsec_') then
    perform hookpost_private.refuse('secret', 'does not start with whsec_, and Svix''s Ed25519 signatures cannot be made here');
  end if;
  webhook := (hookpost_private.add_webhook(account, jsonb_build_object(
    'url', endpoint -> 'url', 'description', endpoint -> 'description', 'events', nullif(events, '[]'), 'headers', headers.headers,
    'rate_limit', nullif(coalesce(nullif(endpoint -> 'throttleRate', 'null'), endpoint -> 'rateLimit'), '0'),
    'secret', secret, 'signing', 'svix', 'template', '{{data}}', 'version', null
  ))).id;
  if reasons_to_pause <> '{}' then
    perform hookpost.pause_webhook(webhook);
  end if;
  return (
    'webhook'::text, format('%s, here %s', name, webhook), case when reasons_to_pause = '{}' then 'added' else 'paused' end,
    reasons_to_pause || hookpost_private.left_behind(endpoint, 'uid', 'metadata')
  );
exception when invalid_parameter_value then
  return ('webhook'::text, name, 'skipped'::text, array[sqlerrm]);
end
$$;


--
-- Name: import_svix_event_type(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.import_svix_event_type(event_type jsonb) RETURNS SETOF hookpost_private.imported
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  event text := event_type ->> 'name';
  version record;
  result hookpost_private.imported;
begin
  for version in
    select * from jsonb_each(case when event_type -> 'schemas' not in ('null', '{}') then event_type -> 'schemas' else '{"1": null}' end)
  loop
    result := (
      'event type'::text, format('%s in version %s', hookpost_private.shown(event), hookpost_private.shown(version.key)), 'skipped'::text, null::text[]
    );
    if exists (select from hookpost_private.event_types t where t.type = event and t.version = version.key)
      or exists (select from hookpost_private.imports i where i.id = event || ' ' || version.key)
    then
      result.outcome := 'known';
    elsif event_type -> 'archived' = 'true' then
      result.notes := array['it is archived in Svix'];
    elsif hookpost_private.left_behind(event_type, 'featureFlag', 'featureFlags') <> '{}' then
      result.notes := array['a feature flag hides it in Svix, and here every customer would see it'];
    else
      begin
        perform hookpost.declare_event_type(event, event_type ->> 'description', version => version.key);
        perform hookpost_private.note_import(event || ' ' || version.key);
        result.outcome := 'added';
        result.notes := hookpost_private.left_behind(event_type, 'deprecated', 'groupName');
        begin
          perform hookpost.declare_event_type(event, event_type ->> 'description', version.value, version.value #> '{examples, 0}', version.key);
        exception when invalid_parameter_value then
          result.notes := result.notes || ('it comes without its schema and example. ' || sqlerrm);
        end;
      exception when invalid_parameter_value then
        result.notes := array[sqlerrm];
      end;
    end if;
    return next result;
  end loop;
end
$$;


--
-- Name: imports; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.imports (
    id text NOT NULL
);


--
-- Name: imported_ids(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.imported_ids() RETURNS SETOF text
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 SELECT i.id
    FROM hookpost_private.imports i;
END;


--
-- Name: in_current_draft(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.in_current_draft(part jsonb) RETURNS jsonb
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
declare
  exclusive text;
  bound text;
  entry record;
  keyword text;
begin
  if jsonb_typeof(part -> 'items') = 'array' then
    part := part - '{items, additionalItems}'::text[] || jsonb_build_object('prefixItems', part -> 'items')
      || case when part ? 'additionalItems' then jsonb_build_object('items', part -> 'additionalItems') else '{}' end;
  end if;
  if part ? '$recursiveRef' then
    part := part - '$recursiveRef' || jsonb_build_object('$dynamicRef', part -> '$recursiveRef');
  end if;
  foreach exclusive in array '{exclusiveMinimum, exclusiveMaximum}'::text[] loop
    bound := 'm' || right(exclusive, 6);
    if part -> exclusive = 'true' and part ? bound then
      part := part - bound || jsonb_build_object(exclusive, part -> bound);
    elsif jsonb_typeof(part -> exclusive) = 'boolean' then
      part := part - exclusive;
    end if;
  end loop;
  for entry in select * from jsonb_each(part -> 'dependencies') loop
    keyword := case jsonb_typeof(entry.value) when 'array' then 'dependentRequired' else 'dependentSchemas' end;
    part := part || jsonb_build_object(keyword, coalesce(part -> keyword, '{}') || jsonb_build_object(entry.key, entry.value));
  end loop;
  return part - 'dependencies';
end
$_$;


--
-- Name: installed(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.installed() RETURNS jsonb
    LANGUAGE sql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$select $record${"files": {"base/keys.sql": "ba37e8bcf006abfe", "log/pages.sql": "734f944f37bd60e0", "log/views.sql": "f53bbcaf810b6dbe", "log/resend.sql": "5852d2dc363f2432", "portal/log.sql": "b57be495dba06b24", "admin/reset.sql": "cb24ac98bb913408", "admin/strip.sql": "ff4580a57460e58e", "base/crypto.sql": "0565570aae7bf112", "base/values.sql": "62125aa44c09b58a", "events/emit.sql": "bb8c3e5f2e263208", "log/explain.sql": "bf6dd400c6ba6714", "log/recover.sql": "75ac2d72fc75d535", "portal/keys.sql": "2f497f5a5fe92bcf", "watch/moves.sql": "32592dfeb0396b63", "admin/access.sql": "757a8c2c11c44305", "admin/doctor.sql": "75d714f344e86bf1", "events/store.sql": "ea3d74c93fc18774", "notices/mail.sql": "2adb6bc941d041c1", "portal/forms.sql": "84b07260592c0d96", "portal/links.sql": "6dafe7e29c1ae463", "admin/figures.sql": "295a837f22e84468", "base/envelope.sql": "02fed7855a889314", "base/punycode.sql": "87db87178a87ee06", "base/settings.sql": "2533dde6310fbbc8", "dispatch/bell.sql": "b5564b513ed213ba", "dispatch/step.sql": "473ba2b22b9968f0", "dispatch/turn.sql": "64990e3c3a6b8db1", "history/actor.sql": "32e31144e1fc34d9", "history/views.sql": "9249bf206046c252", "portal/access.sql": "a79ad332840187c4", "portal/saving.sql": "3173537e16720e81", "upkeep/upkeep.sql": "c4ad9970ab35e996", "watch/changes.sql": "73049e2ff99a8ab2", "watch/records.sql": "9165df0ca03aad64", "watch/watches.sql": "13201cbf9929cc77", "admin/disk_use.sql": "c7b13cc575226b8f", "base/addresses.sql": "9b7f93853e0f829e", "dispatch/claim.sql": "d50dac8415f7ab62", "dispatch/order.sql": "b81d3b5c459840a2", "dispatch/queue.sql": "7c6b4f51fa0db315", "dispatch/sweep.sql": "b0d925b954ae9c46", "events/discard.sql": "c0e3f8b74ad3905a", "portal/history.sql": "88da21c52ec795ba", "portal/secrets.sql": "6960b5901afe364a", "upkeep/history.sql": "df501615a0fb75c5", "webhooks/state.sql": "c6481231717d13bf", "bodies/versions.sql": "c7ab2f9296ce2604", "dispatch/finish.sql": "4932e84fa26f79e4", "dispatch/floors.sql": "0f9ad3a358ec03f2", "dispatch/health.sql": "7ae4307def7c7d69", "dispatch/notice.sql": "5aa92156bc6ea45b", "events/catch_up.sql": "f773de3731392051", "portal/api_keys.sql": "30bec0fe6f74ce3b", "portal/app_keys.sql": "83b64b628fc4f7d9", "portal/delivery.sql": "8e1e553c137f9125", "portal/operator.sql": "98b90cee51b9283f", "portal/recovery.sql": "69f0b841449d935a", "portal/webhooks.sql": "ac66fd6336c73b5f", "webhooks/fields.sql": "96dcdf94eb68947a", "bodies/templates.sql": "e33d9e22a786ecce", "notices/findings.sql": "aa4eac3997e5bd80", "notices/warnings.sql": "dc3a3e5e120d59a7", "portal/reference.sql": "e37a2639d2a2b1a6", "portal/responses.sql": "6030311d3c9f0865", "portal/templates.sql": "0ff10960de0477a2", "reference/strict.sql": "0e22d40222a12210", "upkeep/retention.sql": "7f2433421c9a27a8", "admin/import_svix.sql": "2ed8d8073ad11ef5", "admin/release_0_1.sql": "c3779e4d185c7f64", "dispatch/requests.sql": "4137a2070f64cb2e", "history/revisions.sql": "66868b86997b86db", "reference/openapi.sql": "6a7eab3ebcd4b29c", "reference/schemas.sql": "1c410950cd0d6c57", "webhooks/accounts.sql": "a5f94f694f43a6a3", "webhooks/webhooks.sql": "efe1d9c4297ac579", "notices/mail_texts.sql": "78ec2048635ccdd5", "portal/public_keys.sql": "47c76624fcdc8029", "portal/test_events.sql": "c378cfea7d76c5d9", "base/host_characters.sql": "6b2dfbf49d840923", "dispatch/rate_limits.sql": "200205ec77cca01a", "dispatch/retry_after.sql": "8bafe8df1dc99c9d", "webhooks/test_events.sql": "6159adf931f4fdd6", "reference/event_types.sql": "ccd4ddda1d4029c0", "reference/schema_refs.sql": "9d87e507ee468a61", "webhooks/weak_secrets.sql": "8cceec356febdddc", "bodies/ready_templates.sql": "d11ce3b47f8d9944", "notices/operator_events.sql": "004f9620ae33b287", "webhooks/network_fields.sql": "7e8abd8c8b4afd7d", "admin/earlier_signatures.sql": "ffe4ce4ee69b8941"}, "release": [0, 2, 0], "inventory": {"server": 15, "objects": {"schema hookpost": {"stage": 0, "restore": "create schema hookpost"}, "extension pgcrypto": {"stage": 0}, "view hookpost.events": {"shape": "748278c7", "stage": 6, "parsed": "273189f5"}, "view hookpost.health": {"shape": "7a8ec1f8", "stage": 6, "parsed": "de35810f"}, "view hookpost.watches": {"shape": "8ad28898", "stage": 6, "parsed": "12a20e31"}, "view hookpost.accounts": {"shape": "0d42e4d6", "stage": 6, "parsed": "4df4eb76"}, "view hookpost.api_keys": {"shape": "c926d1be", "stage": 6, "parsed": "756e5dce"}, "view hookpost.app_keys": {"shape": "678d4407", "stage": 6, "parsed": "1936c94f"}, "view hookpost.attempts": {"shape": "41e28216", "stage": 6, "parsed": "5cb3d55b"}, "view hookpost.settings": {"shape": "c66a6ceb", "stage": 6, "parsed": "35af28cd"}, "view hookpost.webhooks": {"shape": "df841aa8", "stage": 6, "parsed": "59841035"}, "schema hookpost_private": {"stage": 0, "restore": "create schema hookpost_private"}, "view hookpost.templates": {"shape": "6061d04e", "stage": 6, "parsed": "76b53b5e"}, "view hookpost.deliveries": {"shape": "d7282435", "stage": 6, "parsed": "db79123c"}, "view hookpost.event_types": {"shape": "c7786496", "stage": 6, "parsed": "a73c7a37"}, "type hookpost.test_outcome": {"stage": 1, "restore": "create type hookpost.test_outcome as (status_code integer, duration_ms integer, error text, response text)"}, "type hookpost_private.load": {"stage": 1, "restore": "create type hookpost_private.load as (requests integer, bytes bigint)"}, "function hookpost.openapi()": {"shape": "12745029", "stage": 6, "parsed": "3a6e90c2", "source": "53e01434"}, "table hookpost_private.feed": {"stage": 1}, "type hookpost.catch_up_page": {"stage": 1, "restore": "create type hookpost.catch_up_page as (events text[], next_cursor text, has_more boolean)"}, "table hookpost_private.mails": {"stage": 1}, "table hookpost_private.moves": {"stage": 1}, "table hookpost_private.queue": {"stage": 1}, "table hookpost_private.skips": {"stage": 1}, "table hookpost_private.tests": {"stage": 1}, "type hookpost_private.report": {"stage": 1, "restore": "create type hookpost_private.report as (lease bigint, webhook integer, event bigint, delivery uuid, started_ago_us bigint, duration_ms integer, status_code smallint, error text, response text, revision integer, is_refused boolean, retry_after integer)"}, "type hookpost_private.result": {"stage": 1, "restore": "create type hookpost_private.result as (place tid, webhook integer, event bigint, generation integer, delivery uuid, number integer, verdict hookpost_private.verdict, due_at timestamp with time zone, started_at timestamp with time zone, duration_ms integer, status_code smallint, error text, response text, revision integer, retry_after integer, lane text)"}, "table hookpost_private.events": {"stage": 1}, "table hookpost_private.health": {"stage": 1}, "table hookpost_private.leases": {"stage": 1}, "table hookpost_private.outage": {"stage": 1}, "table hookpost_private.purges": {"stage": 1}, "table hookpost_private.tokens": {"stage": 1}, "type hookpost.created_webhook": {"stage": 1, "restore": "create type hookpost.created_webhook as (id uuid, secret text)"}, "view hookpost.webhook_changes": {"shape": "81536027", "stage": 6, "parsed": "a528067b"}, "function hookpost.resend(uuid)": {"shape": "26f50746", "stage": 6, "parsed": "fafcdebb", "source": "d51ee81c"}, "sequence hookpost_private.bell": {"stage": 1}, "table hookpost_private.history": {"stage": 1}, "table hookpost_private.imports": {"stage": 1}, "table hookpost_private.wakeups": {"stage": 1}, "table hookpost_private.workers": {"stage": 1}, "type hookpost_private.imported": {"stage": 1, "restore": "create type hookpost_private.imported as (kind text, name text, outcome text, notes text[])"}, "column hookpost_private.moves.n": {"stage": 2}, "table hookpost_private.accounts": {"stage": 1}, "table hookpost_private.app_keys": {"stage": 1}, "table hookpost_private.attempts": {"stage": 1}, "table hookpost_private.discards": {"stage": 1}, "table hookpost_private.warnings": {"stage": 1}, "table hookpost_private.webhooks": {"stage": 1}, "type hookpost_private.log_entry": {"stage": 1, "restore": "create type hookpost_private.log_entry as (created_at timestamp with time zone, event bigint, webhook integer, id uuid)"}, "view hookpost_private.revisions": {"shape": "9213cdf3", "stage": 6, "parsed": "a36cd052"}, "column hookpost_private.mails.id": {"stage": 2}, "column hookpost_private.queue.id": {"stage": 2}, "column hookpost_private.tests.id": {"stage": 2}, "index hookpost_private.mails_due": {"stage": 4, "parsed": "a7bad17d", "restore": "CREATE INDEX mails_due ON hookpost_private.mails USING btree (due_at)"}, "index hookpost_private.queue_due": {"stage": 4, "parsed": "977e3044", "restore": "CREATE INDEX queue_due ON hookpost_private.queue USING btree (webhook, generation, due_at) WHERE (due_at IS NOT NULL)"}, "index hookpost_private.queue_ids": {"stage": 4, "parsed": "7813878c", "restore": "CREATE INDEX queue_ids ON hookpost_private.queue USING btree (id) WHERE (id IS NOT NULL)"}, "table hookpost_private.feed_ends": {"stage": 1}, "table hookpost_private.unnoticed": {"stage": 1}, "column hookpost_private.events.id": {"stage": 2}, "column hookpost_private.leases.id": {"stage": 2}, "column hookpost_private.purges.id": {"stage": 2}, "column hookpost_private.tokens.id": {"stage": 2}, "function hookpost_private.actor()": {"shape": "87858688", "stage": 6, "parsed": "a9bc3dee", "source": "a8fb1740"}, "function hookpost_private.parts()": {"shape": "872cdfa8", "stage": 6, "parsed": "451a3ca0", "source": "967ae03a"}, "table hookpost_private.allowances": {"stage": 1}, "table hookpost_private.deliveries": {"stage": 1}, "view hookpost_private.queue_heads": {"shape": "4b152742", "stage": 6, "parsed": "e9c30923"}, "column hookpost_private.events.seq": {"stage": 2}, "column hookpost_private.feed.event": {"stage": 2}, "column hookpost_private.history.at": {"stage": 2}, "column hookpost_private.history.id": {"stage": 2}, "column hookpost_private.imports.id": {"stage": 2}, "column hookpost_private.queue.lane": {"stage": 2}, "column hookpost_private.queue.size": {"stage": 2}, "column hookpost_private.queue.type": {"stage": 2}, "column hookpost_private.skips.type": {"stage": 2}, "column hookpost_private.tests.data": {"stage": 2}, "column hookpost_private.workers.id": {"stage": 2}, "function hookpost.strip_copy(text)": {"shape": "9f3d88c9", "stage": 6, "parsed": "a8b3094b", "source": "a84b9198"}, "function hookpost_private.is_app()": {"shape": "b81c1326", "stage": 6, "parsed": "d71ecfed", "source": "967ae03a"}, "index hookpost_private.queue_lanes": {"stage": 4, "parsed": "5550c99a", "restore": "CREATE INDEX queue_lanes ON hookpost_private.queue USING btree (lane, generation, event) WHERE (lane IS NOT NULL)"}, "index hookpost_private.wakeups_due": {"stage": 4, "parsed": "a73fbec1", "restore": "CREATE INDEX wakeups_due ON hookpost_private.wakeups USING btree (is_quick, wake_at) WHERE (is_quick IS NOT NULL)"}, "table hookpost_private.event_types": {"stage": 1}, "table hookpost_private.test_quotas": {"stage": 1}, "view hookpost_private.destinations": {"shape": "409a5ec9", "stage": 6, "parsed": "93b81e5b"}, "column hookpost_private.accounts.id": {"stage": 2}, "column hookpost_private.app_keys.id": {"stage": 2}, "column hookpost_private.events.data": {"stage": 2}, "column hookpost_private.events.pins": {"stage": 2}, "column hookpost_private.events.type": {"stage": 2}, "column hookpost_private.health.slow": {"stage": 2}, "column hookpost_private.mails.error": {"stage": 2}, "column hookpost_private.mails.topic": {"stage": 2}, "column hookpost_private.mails.tries": {"stage": 2}, "column hookpost_private.moves.scope": {"stage": 2}, "column hookpost_private.queue.error": {"stage": 2}, "column hookpost_private.queue.event": {"stage": 2}, "column hookpost_private.skips.event": {"stage": 2}, "column hookpost_private.tokens.hash": {"stage": 2}, "column hookpost_private.tokens.kind": {"stage": 2}, "column hookpost_private.tokens.name": {"stage": 2}, "column hookpost_private.webhooks.id": {"stage": 2}, "function hookpost.reset_for_tests()": {"shape": "b81c1326", "stage": 6, "parsed": "e3b0c442", "source": "a065d336"}, "function hookpost.test_result(uuid)": {"shape": "e10f2502", "stage": 6, "parsed": "e77b3145", "source": "e8bbe53e"}, "sequence hookpost_private.event_seq": {"stage": 1}, "table hookpost_private.form_answers": {"stage": 1}, "type hookpost_private.template_part": {"stage": 1, "restore": "create type hookpost_private.template_part as (literal text, path text[], is_whole_string boolean)"}, "view hookpost_private.open_requests": {"shape": "f0754669", "stage": 6, "parsed": "7783cf8c"}, "column hookpost_private.accounts.key": {"stage": 2}, "column hookpost_private.mails.due_at": {"stage": 2}, "column hookpost_private.moves.reader": {"stage": 2}, "column hookpost_private.queue.due_at": {"stage": 2}, "column hookpost_private.webhooks.key": {"stage": 2}, "column hookpost_private.webhooks.url": {"stage": 2}, "default of hookpost_private.mails.id": {"stage": 3, "parsed": "4a323f9f", "restore": "alter table hookpost_private.mails alter id set default gen_random_uuid()"}, "default of hookpost_private.tests.id": {"stage": 3, "parsed": "4a323f9f", "restore": "alter table hookpost_private.tests alter id set default gen_random_uuid()"}, "function hookpost_private.disk_use()": {"shape": "7b5bd7e3", "stage": 6, "parsed": "859b104d", "source": "dd7fba98"}, "function hookpost_private.feed_end()": {"shape": "9dafbbf7", "stage": 6, "parsed": "e3b0c442", "source": "76b1f905"}, "function hookpost_private.findings()": {"shape": "67177768", "stage": 6, "parsed": "15813847", "source": "4811f086"}, "function hookpost_private.grantees()": {"shape": "5e34f7b3", "stage": 6, "parsed": "e043f0de", "source": "cf697236"}, "function hookpost_private.tend(text)": {"shape": "9f3d88c9", "stage": 6, "parsed": "a8b3094b", "source": "01eeed74"}, "index hookpost_private.tests_waiting": {"stage": 4, "parsed": "7f97f639", "restore": "CREATE INDEX tests_waiting ON hookpost_private.tests USING btree (created_at) WHERE (expires_at IS NULL)"}, "sequence hookpost_private.slow_floor": {"stage": 1}, "table hookpost_private.feed_horizons": {"stage": 1}, "table hookpost_private.older_secrets": {"stage": 1}, "view hookpost_private.all_deliveries": {"shape": "a46ae21a", "stage": 6, "parsed": "efa3b004"}, "view hookpost_private.watch_triggers": {"shape": "6375b19e", "stage": 6, "parsed": "25e81a90"}, "column hookpost_private.accounts.name": {"stage": 2}, "column hookpost_private.app_keys.hash": {"stage": 2}, "column hookpost_private.app_keys.name": {"stage": 2}, "column hookpost_private.deliveries.id": {"stage": 2}, "column hookpost_private.feed.position": {"stage": 2}, "column hookpost_private.history.actor": {"stage": 2}, "column hookpost_private.leases.events": {"stage": 2}, "column hookpost_private.mails.webhook": {"stage": 2}, "column hookpost_private.moves.new_key": {"stage": 2}, "column hookpost_private.moves.old_key": {"stage": 2}, "column hookpost_private.queue.webhook": {"stage": 2}, "column hookpost_private.skips.webhook": {"stage": 2}, "column hookpost_private.tests.outcome": {"stage": 2, "restore": "alter table hookpost_private.tests add outcome hookpost.test_outcome"}, "column hookpost_private.tests.webhook": {"stage": 2}, "column hookpost_private.tokens.ending": {"stage": 2}, "column hookpost_private.tokens.rights": {"stage": 2}, "default of hookpost_private.purges.id": {"stage": 3, "parsed": "4a323f9f", "restore": "alter table hookpost_private.purges alter id set default gen_random_uuid()"}, "default of hookpost_private.tokens.id": {"stage": 3, "parsed": "4a323f9f", "restore": "alter table hookpost_private.tokens alter id set default gen_random_uuid()"}, "function hookpost.pause_webhook(uuid)": {"shape": "fb7e9b0a", "stage": 6, "parsed": "353c67ae", "source": "2a8deac5"}, "function hookpost_private.is_portal()": {"shape": "b81c1326", "stage": 6, "parsed": "d71ecfed", "source": "967ae03a"}, "function hookpost_private.is_reader()": {"shape": "b81c1326", "stage": 6, "parsed": "d71ecfed", "source": "967ae03a"}, "function hookpost_private.is_worker()": {"shape": "b81c1326", "stage": 6, "parsed": "d71ecfed", "source": "967ae03a"}, "function hookpost_private.ring_bell()": {"shape": "81f87c9b", "stage": 6, "parsed": "e3b0c442", "source": "fd2ca47c"}, "function hookpost_private.sha1(bytea)": {"shape": "6ba863b5", "stage": 6, "parsed": "968cc949", "source": "7d958396"}, "function hookpost_private.shown(text)": {"shape": "3aa1936c", "stage": 6, "parsed": "7859576b", "source": "cf697236"}, "index hookpost_private.health_failing": {"stage": 4, "parsed": "697d034c", "restore": "CREATE INDEX health_failing ON hookpost_private.health USING btree (failing_since) WHERE (failing_since IS NOT NULL)"}, "sequence hookpost_private.lease_floor": {"stage": 1}, "sequence hookpost_private.quick_floor": {"stage": 1}, "table hookpost_private.retention_pass": {"stage": 1}, "column hookpost_private.attempts.error": {"stage": 2}, "column hookpost_private.attempts.event": {"stage": 2}, "column hookpost_private.events.version": {"stage": 2}, "column hookpost_private.health.webhook": {"stage": 2}, "column hookpost_private.history.action": {"stage": 2}, "column hookpost_private.queue.attempts": {"stage": 2}, "column hookpost_private.tokens.webhook": {"stage": 2}, "column hookpost_private.webhooks.oauth": {"stage": 2}, "default of hookpost_private.history.at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.history alter at set default clock_timestamp()"}, "default of hookpost_private.history.id": {"stage": 3, "parsed": "4a323f9f", "restore": "alter table hookpost_private.history alter id set default gen_random_uuid()"}, "function hookpost.create_app_key(text)": {"shape": "96348f98", "stage": 6, "parsed": "fe7eb2d7", "source": "8b680cde"}, "function hookpost.delete_account(text)": {"shape": "2132ee79", "stage": 6, "parsed": "d8a6ef99", "source": "5c985a8c"}, "function hookpost.delete_webhook(uuid)": {"shape": "fb7e9b0a", "stage": 6, "parsed": "353c67ae", "source": "8e66f623"}, "function hookpost.resume_webhook(uuid)": {"shape": "fb7e9b0a", "stage": 6, "parsed": "353c67ae", "source": "b12e0272"}, "function hookpost.revoke_api_key(uuid)": {"shape": "576c5714", "stage": 6, "parsed": "bd8b5d32", "source": "0852c807"}, "function hookpost.revoke_app_key(uuid)": {"shape": "507abd8d", "stage": 6, "parsed": "e6d3c8a2", "source": "901e8591"}, "function hookpost_private.act_as(text)": {"shape": "96348f98", "stage": 6, "parsed": "da6df69f", "source": "a8fb1740"}, "function hookpost_private.new_secret()": {"shape": "87858688", "stage": 6, "parsed": "ba629fab", "source": "a8fb1740"}, "function hookpost_private.notice(text)": {"shape": "7e64848b", "stage": 6, "parsed": "c81be103", "source": "e8c3ed6d"}, "function hookpost_private.portal_url()": {"shape": "a6443157", "stage": 6, "parsed": "2d524b73", "source": "cef887fb"}, "function hookpost_private.privileges()": {"shape": "d41b7ff0", "stage": 6, "parsed": "18987c47", "source": "4833b1e3"}, "function hookpost_private.random_key()": {"shape": "337afe7c", "stage": 6, "parsed": "696248b2", "source": "a8fb1740"}, "function hookpost_private.row_key(oid)": {"shape": "4e078261", "stage": 6, "parsed": "15cb91d7", "source": "5c3d8fa1"}, "function hookpost_private.skip_flush()": {"shape": "87858688", "stage": 6, "parsed": "5941e991", "source": "a8fb1740"}, "index hookpost_private.feed_of_account": {"stage": 4, "parsed": "df5f0ba2", "restore": "CREATE INDEX feed_of_account ON hookpost_private.feed USING btree (account_key, \"position\")"}, "index hookpost_private.tokens_expiring": {"stage": 4, "parsed": "42675df8", "restore": "CREATE INDEX tokens_expiring ON hookpost_private.tokens USING btree (expires_at) WHERE (expires_at IS NOT NULL)"}, "index hookpost_private.webhooks_paused": {"stage": 4, "parsed": "6db95472", "restore": "CREATE INDEX webhooks_paused ON hookpost_private.webhooks USING btree (paused_at) WHERE ((pause_reason IS NOT NULL) AND (deleted_at IS NULL))"}, "table hookpost_private.stored_settings": {"stage": 1}, "table hookpost_private.unsettled_lanes": {"stage": 1}, "view hookpost_private.failing_webhooks": {"shape": "f416e186", "stage": 6, "parsed": "05cc400e"}, "column hookpost_private.app_keys.ending": {"stage": 2}, "column hookpost_private.attempts.number": {"stage": 2}, "column hookpost_private.deliveries.type": {"stage": 2}, "column hookpost_private.events.webhooks": {"stage": 2}, "column hookpost_private.history.changes": {"stage": 2}, "column hookpost_private.history.webhook": {"stage": 2}, "column hookpost_private.leases.webhooks": {"stage": 2}, "column hookpost_private.mails.recipient": {"stage": 2}, "column hookpost_private.unnoticed.event": {"stage": 2}, "column hookpost_private.wakeups.wake_at": {"stage": 2}, "column hookpost_private.wakeups.webhook": {"stage": 2}, "column hookpost_private.webhooks.events": {"stage": 2}, "column hookpost_private.webhooks.filter": {"stage": 2}, "column hookpost_private.webhooks.secret": {"stage": 2}, "column hookpost_private.workers.seen_at": {"stage": 2}, "column hookpost_private.workers.version": {"stage": 2}, "default of hookpost_private.app_keys.id": {"stage": 3, "parsed": "4a323f9f", "restore": "alter table hookpost_private.app_keys alter id set default gen_random_uuid()"}, "default of hookpost_private.mails.tries": {"stage": 3, "parsed": "5feceb66", "restore": "alter table hookpost_private.mails alter tries set default 0"}, "default of hookpost_private.webhooks.id": {"stage": 3, "parsed": "4a323f9f", "restore": "alter table hookpost_private.webhooks alter id set default gen_random_uuid()"}, "function hookpost_private.id_hash(text)": {"shape": "99168d8b", "stage": 6, "parsed": "dac6fb3a", "source": "cf697236"}, "function hookpost_private.trimmed(text)": {"shape": "3aa1936c", "stage": 6, "parsed": "7325454b", "source": "967ae03a"}, "index hookpost_private.history_expiring": {"stage": 4, "parsed": "648f8bff", "restore": "CREATE INDEX history_expiring ON hookpost_private.history USING btree (kept_from) WHERE (kept_from IS NOT NULL)"}, "index hookpost_private.tests_of_webhook": {"stage": 4, "parsed": "628c7973", "restore": "CREATE INDEX tests_of_webhook ON hookpost_private.tests USING btree (webhook, created_at)"}, "index hookpost_private.webhooks_deleted": {"stage": 4, "parsed": "0c78b878", "restore": "CREATE INDEX webhooks_deleted ON hookpost_private.webhooks USING btree (deleted_at) WHERE (deleted_at IS NOT NULL)"}, "table hookpost_private.refused_contacts": {"stage": 1}, "column hookpost_private.attempts.webhook": {"stage": 2}, "column hookpost_private.deliveries.error": {"stage": 2}, "column hookpost_private.deliveries.event": {"stage": 2}, "column hookpost_private.discards.id_hash": {"stage": 2}, "column hookpost_private.event_types.type": {"stage": 2}, "column hookpost_private.feed.account_key": {"stage": 2}, "column hookpost_private.mails.created_at": {"stage": 2}, "column hookpost_private.moves.is_emitted": {"stage": 2}, "column hookpost_private.moves.new_record": {"stage": 2}, "column hookpost_private.moves.old_record": {"stage": 2}, "column hookpost_private.outage.judged_at": {"stage": 2}, "column hookpost_private.outage.singleton": {"stage": 2}, "column hookpost_private.queue.created_at": {"stage": 2}, "column hookpost_private.queue.generation": {"stage": 2}, "column hookpost_private.skips.created_at": {"stage": 2}, "column hookpost_private.test_quotas.used": {"stage": 2}, "column hookpost_private.tests.created_at": {"stage": 2}, "column hookpost_private.tests.expires_at": {"stage": 2}, "column hookpost_private.wakeups.due_from": {"stage": 2}, "column hookpost_private.wakeups.is_quick": {"stage": 2}, "column hookpost_private.warnings.webhook": {"stage": 2}, "column hookpost_private.webhooks.account": {"stage": 2}, "column hookpost_private.webhooks.headers": {"stage": 2}, "column hookpost_private.webhooks.ordered": {"stage": 2}, "column hookpost_private.webhooks.signing": {"stage": 2}, "column hookpost_private.webhooks.version": {"stage": 2}, "default of hookpost_private.mails.due_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.mails alter due_at set default clock_timestamp()"}, "function hookpost.unwatch(regclass,text)": {"shape": "97be61a5", "stage": 6, "parsed": "4078cb6d", "source": "ec273e60"}, "function hookpost_private.emit_changes()": {"shape": "81f87c9b", "stage": 6, "parsed": "e3b0c442", "source": "ec9f3bf6"}, "function hookpost_private.imported_ids()": {"shape": "da5fee8b", "stage": 6, "parsed": "2f9646a0", "source": "cef887fb"}, "function hookpost_private.is_disk_full()": {"shape": "b81c1326", "stage": 6, "parsed": "e3b0c442", "source": "a47db881"}, "function hookpost_private.lease_margin()": {"shape": "612bbc9a", "stage": 6, "parsed": "31c89e89", "source": "967ae03a"}, "function hookpost_private.purge(integer)": {"shape": "9d766c87", "stage": 6, "parsed": "46eb0bbd", "source": "3605c950"}, "function hookpost_private.random_token()": {"shape": "87858688", "stage": 6, "parsed": "810f7a19", "source": "a8fb1740"}, "function hookpost_private.settle_lanes()": {"shape": "3a78c73e", "stage": 6, "parsed": "e3b0c442", "source": "e14e7189"}, "function hookpost_private.url_host(text)": {"shape": "f52a50ae", "stage": 6, "parsed": "f2843cec", "source": "967ae03a"}, "index hookpost_private.deliveries_failed": {"stage": 4, "parsed": "4916b8e9", "restore": "CREATE INDEX deliveries_failed ON hookpost_private.deliveries USING btree (webhook, type, created_at, event) WHERE (status = 'failed'::hookpost_private.delivery_status)"}, "index hookpost_private.discards_expiring": {"stage": 4, "parsed": "ae40e474", "restore": "CREATE INDEX discards_expiring ON hookpost_private.discards USING btree (discarded_at) WHERE (discarded_at IS NOT NULL)"}, "index hookpost_private.history_revisions": {"stage": 4, "parsed": "1bb9625a", "restore": "CREATE UNIQUE INDEX history_revisions ON hookpost_private.history USING btree (webhook, old_revision) WHERE (old_revision IS NOT NULL)"}, "index hookpost_private.tokens_of_account": {"stage": 4, "parsed": "ca19affa", "restore": "CREATE INDEX tokens_of_account ON hookpost_private.tokens USING btree (account_key)"}, "index hookpost_private.tokens_of_webhook": {"stage": 4, "parsed": "4d4082b7", "restore": "CREATE INDEX tokens_of_webhook ON hookpost_private.tokens USING btree (webhook) WHERE (webhook IS NOT NULL)"}, "column hookpost_private.accounts.contacts": {"stage": 2}, "column hookpost_private.accounts.language": {"stage": 2}, "column hookpost_private.allowances.tokens": {"stage": 2}, "column hookpost_private.attempts.response": {"stage": 2}, "column hookpost_private.attempts.revision": {"stage": 2}, "column hookpost_private.deliveries.status": {"stage": 2}, "column hookpost_private.events.created_at": {"stage": 2}, "column hookpost_private.form_answers.hash": {"stage": 2}, "column hookpost_private.health.generation": {"stage": 2}, "column hookpost_private.history.kept_from": {"stage": 2}, "column hookpost_private.leases.claimed_at": {"stage": 2}, "column hookpost_private.leases.expires_at": {"stage": 2}, "column hookpost_private.mails.account_key": {"stage": 2}, "column hookpost_private.moves.new_account": {"stage": 2}, "column hookpost_private.moves.old_account": {"stage": 2}, "column hookpost_private.outage.is_ongoing": {"stage": 2}, "column hookpost_private.tokens.created_at": {"stage": 2}, "column hookpost_private.tokens.expires_at": {"stage": 2}, "column hookpost_private.webhooks.patterns": {"stage": 2}, "column hookpost_private.webhooks.revision": {"stage": 2}, "column hookpost_private.webhooks.template": {"stage": 2}, "function hookpost.grant_access(name,text)": {"shape": "4470f867", "stage": 6, "parsed": "f3955e9c", "source": "297c92e6"}, "function hookpost.operator_link(interval)": {"shape": "8628eda0", "stage": 6, "parsed": "1b0c16ff", "source": "12695f4d"}, "function hookpost_private.is_small(jsonb)": {"shape": "7bb5db8a", "stage": 6, "parsed": "7f916c84", "source": "cf697236"}, "function hookpost_private.mail_findings()": {"shape": "67177768", "stage": 6, "parsed": "15a38967", "source": "a8fb1740"}, "function hookpost_private.save_settings()": {"shape": "81f87c9b", "stage": 6, "parsed": "e3b0c442", "source": "16fd601d"}, "function hookpost_private.unwrapped(inet)": {"shape": "fbb18788", "stage": 6, "parsed": "915f3aaf", "source": "967ae03a"}, "function hookpost_private.workers_alive()": {"shape": "9dafbbf7", "stage": 6, "parsed": "d8ab92a2", "source": "cf697236"}, "index hookpost_private.wakeups_of_webhook": {"stage": 4, "parsed": "db369b9a", "restore": "CREATE INDEX wakeups_of_webhook ON hookpost_private.wakeups USING btree (webhook, wake_at) WHERE (webhook IS NOT NULL)"}, "sequence hookpost_private.unnoticed_floor": {"stage": 1}, "column hookpost_private.allowances.webhook": {"stage": 2}, "column hookpost_private.deliveries.webhook": {"stage": 2}, "column hookpost_private.event_types.schema": {"stage": 2}, "column hookpost_private.events.account_key": {"stage": 2}, "column hookpost_private.events.generations": {"stage": 2}, "column hookpost_private.events.occurred_at": {"stage": 2}, "column hookpost_private.events.traceparent": {"stage": 2}, "column hookpost_private.feed_ends.position": {"stage": 2}, "column hookpost_private.history.old_fields": {"stage": 2}, "column hookpost_private.purges.account_key": {"stage": 2}, "column hookpost_private.queue.attempted_at": {"stage": 2}, "column hookpost_private.tokens.account_key": {"stage": 2}, "column hookpost_private.unsettled_lanes.id": {"stage": 2}, "column hookpost_private.webhooks.paused_at": {"stage": 2}, "column hookpost_private.workers.started_at": {"stage": 2}, "default of hookpost_private.queue.attempts": {"stage": 3, "parsed": "5feceb66", "restore": "alter table hookpost_private.queue alter attempts set default 0"}, "function hookpost.explain_event(text,text)": {"shape": "cddde834", "stage": 6, "parsed": "777c4fa9", "source": "17abbe00"}, "function hookpost_private.begin_step(text)": {"shape": "7e5142bb", "stage": 6, "parsed": "a8b3094b", "source": "da29ed1f"}, "function hookpost_private.camel_case(text)": {"shape": "96348f98", "stage": 6, "parsed": "32e72109", "source": "967ae03a"}, "function hookpost_private.claim_mail(text)": {"shape": "af699b6c", "stage": 6, "parsed": "a8b3094b", "source": "5be32349"}, "function hookpost_private.disabled_error()": {"shape": "87858688", "stage": 6, "parsed": "7a2f48af", "source": "967ae03a"}, "function hookpost_private.health_figures()": {"shape": "996614ae", "stage": 6, "parsed": "e3b0c442", "source": "fb556a1c"}, "function hookpost_private.is_built_in(oid)": {"shape": "d4dedf81", "stage": 6, "parsed": "630ff943", "source": "e4351e11"}, "function hookpost_private.is_slow(integer)": {"shape": "d645efa0", "stage": 6, "parsed": "7f576861", "source": "967ae03a"}, "function hookpost_private.key_length(text)": {"shape": "541aa1c2", "stage": 6, "parsed": "4d4bbcc1", "source": "967ae03a"}, "function hookpost_private.refresh_access()": {"shape": "b81c1326", "stage": 6, "parsed": "e3b0c442", "source": "d746d350"}, "function hookpost_private.short_hash(text)": {"shape": "3aa1936c", "stage": 6, "parsed": "a617e7fb", "source": "cf697236"}, "function hookpost_private.snake_case(text)": {"shape": "96348f98", "stage": 6, "parsed": "29b944f7", "source": "967ae03a"}, "function hookpost_private.waiting(integer)": {"shape": "57aeb1c9", "stage": 6, "parsed": "85f2bca8", "source": "cf697236"}, "index hookpost_private.webhooks_of_account": {"stage": 4, "parsed": "b3ad703a", "restore": "CREATE INDEX webhooks_of_account ON hookpost_private.webhooks USING btree (account) WHERE (deleted_at IS NULL)"}, "trigger save_settings on hookpost.settings": {"stage": 6, "parsed": "64efc890"}, "column hookpost_private.accounts.created_at": {"stage": 2}, "column hookpost_private.app_keys.created_at": {"stage": 2}, "column hookpost_private.attempts.started_at": {"stage": 2}, "column hookpost_private.deliveries.attempts": {"stage": 2}, "column hookpost_private.deliveries.revision": {"stage": 2}, "column hookpost_private.discards.created_at": {"stage": 2}, "column hookpost_private.event_types.example": {"stage": 2}, "column hookpost_private.event_types.version": {"stage": 2}, "column hookpost_private.events.ordering_key": {"stage": 2}, "column hookpost_private.events.resource_url": {"stage": 2}, "column hookpost_private.form_answers.answer": {"stage": 2}, "column hookpost_private.mails.failing_since": {"stage": 2}, "column hookpost_private.queue.interruptions": {"stage": 2}, "column hookpost_private.test_quotas.ends_at": {"stage": 2}, "column hookpost_private.warnings.generation": {"stage": 2}, "column hookpost_private.webhooks.created_at": {"stage": 2}, "column hookpost_private.webhooks.deleted_at": {"stage": 2}, "column hookpost_private.webhooks.generation": {"stage": 2}, "column hookpost_private.webhooks.held_until": {"stage": 2}, "column hookpost_private.webhooks.public_key": {"stage": 2}, "column hookpost_private.webhooks.rate_limit": {"stage": 2}, "function hookpost.send_test(uuid,text,text)": {"shape": "979d5898", "stage": 6, "parsed": "8c7005d5", "source": "12695f4d"}, "function hookpost_private.access_findings()": {"shape": "67177768", "stage": 6, "parsed": "d908f00d", "source": "a8fb1740"}, "function hookpost_private.account_key(text)": {"shape": "2fa4367c", "stage": 6, "parsed": "d8a6ef99", "source": "07a74ba2"}, "function hookpost_private.as_changes(jsonb)": {"shape": "643a102a", "stage": 6, "parsed": "08049a81", "source": "cf697236"}, "function hookpost_private.der_values(bytea)": {"shape": "6df1ee84", "stage": 6, "parsed": "3d29a480", "source": "f4398764"}, "function hookpost_private.measure_backlog()": {"shape": "8b94ad2a", "stage": 6, "parsed": "3cc8ec07", "source": "77a429f8"}, "function hookpost_private.most_body_bytes()": {"shape": "6318c035", "stage": 6, "parsed": "ee2ed5af", "source": "967ae03a"}, "function hookpost_private.note_import(text)": {"shape": "6ad1ef7e", "stage": 6, "parsed": "9a05a2a7", "source": "974153bb"}, "function hookpost_private.report(text,json)": {"shape": "27214a0b", "stage": 6, "parsed": "0e7f98db", "source": "cb49671e"}, "function hookpost_private.secret_findings()": {"shape": "67177768", "stage": 6, "parsed": "af8b45ea", "source": "a8fb1740"}, "function hookpost_private.too_large_error()": {"shape": "87858688", "stage": 6, "parsed": "8221660e", "source": "967ae03a"}, "function hookpost_private.url_encoded(text)": {"shape": "3aa1936c", "stage": 6, "parsed": "5e9d93b7", "source": "19ec9ca6"}, "index hookpost_private.deliveries_succeeded": {"stage": 4, "parsed": "7ed9668b", "restore": "CREATE INDEX deliveries_succeeded ON hookpost_private.deliveries USING btree (webhook, type, created_at, event) WHERE (status = 'succeeded'::hookpost_private.delivery_status)"}, "column hookpost_private.attempts.duration_ms": {"stage": 2}, "column hookpost_private.attempts.status_code": {"stage": 2}, "column hookpost_private.discards.account_key": {"stage": 2}, "column hookpost_private.health.failing_since": {"stage": 2}, "column hookpost_private.history.old_revision": {"stage": 2}, "column hookpost_private.older_secrets.secret": {"stage": 2}, "column hookpost_private.unsettled_lanes.lane": {"stage": 2}, "column hookpost_private.webhooks.account_key": {"stage": 2}, "column hookpost_private.webhooks.description": {"stage": 2}, "column hookpost_private.webhooks.private_key": {"stage": 2}, "default of hookpost_private.mails.created_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.mails alter created_at set default clock_timestamp()"}, "default of hookpost_private.moves.is_emitted": {"stage": 3, "parsed": "fcbcf165", "restore": "alter table hookpost_private.moves alter is_emitted set default false"}, "default of hookpost_private.outage.singleton": {"stage": 3, "parsed": "b5bea41b", "restore": "alter table hookpost_private.outage alter singleton set default true"}, "default of hookpost_private.tests.created_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.tests alter created_at set default clock_timestamp()"}, "default of hookpost_private.webhooks.ordered": {"stage": 3, "parsed": "fcbcf165", "restore": "alter table hookpost_private.webhooks alter ordered set default false"}, "function hookpost.update_webhook(uuid,jsonb)": {"shape": "186e53ab", "stage": 6, "parsed": "5315c0ad", "source": "606d484f"}, "function hookpost_private.api_key_json(uuid)": {"shape": "1b24ab36", "stage": 6, "parsed": "41721a49", "source": "cf697236"}, "function hookpost_private.floor_of(regclass)": {"shape": "8dcec28a", "stage": 6, "parsed": "d56b08bc", "source": "a8fb1740"}, "function hookpost_private.host_address(text)": {"shape": "3770a149", "stage": 6, "parsed": "f9b2028a", "source": "c2d06bf7"}, "function hookpost_private.html_escaped(text)": {"shape": "3aa1936c", "stage": 6, "parsed": "bf174400", "source": "967ae03a"}, "function hookpost_private.lane(integer,text)": {"shape": "1fdbf4a8", "stage": 6, "parsed": "0ac0d0f3", "source": "967ae03a"}, "function hookpost_private.pointer_path(text)": {"shape": "8f4eb5b5", "stage": 6, "parsed": "a7e528e0", "source": "223fd80c"}, "function hookpost_private.refused_networks()": {"shape": "6e8cd37d", "stage": 6, "parsed": "75e719a1", "source": "967ae03a"}, "function hookpost_private.sending_findings()": {"shape": "67177768", "stage": 6, "parsed": "6cfe8c5d", "source": "a8fb1740"}, "function hookpost_private.settings_for(text)": {"shape": "7e5142bb", "stage": 6, "parsed": "a8b3094b", "source": "0b8f1a98"}, "function hookpost_private.store_public_key()": {"shape": "81f87c9b", "stage": 6, "parsed": "e3b0c442", "source": "89e95a86"}, "function hookpost_private.wait_for_upgrade()": {"shape": "3a78c73e", "stage": 6, "parsed": "4ac88710", "source": "a8fb1740"}, "trigger ring_bell on hookpost_private.events": {"stage": 6, "parsed": "29377de7"}, "column hookpost_private.allowances.counted_at": {"stage": 2}, "column hookpost_private.deliveries.created_at": {"stage": 2}, "column hookpost_private.discards.discarded_at": {"stage": 2}, "column hookpost_private.events.other_versions": {"stage": 2}, "column hookpost_private.health.last_failed_at": {"stage": 2}, "column hookpost_private.older_secrets.webhook": {"stage": 2}, "column hookpost_private.stored_settings.brand": {"stage": 2}, "column hookpost_private.webhooks.pause_reason": {"stage": 2}, "constraint feed_pkey on hookpost_private.feed": {"stage": 4, "parsed": "a569299e", "restore": "alter table hookpost_private.feed add constraint feed_pkey PRIMARY KEY (event)"}, "default of hookpost_private.accounts.contacts": {"stage": 3, "parsed": "de9b902a", "restore": "alter table hookpost_private.accounts alter contacts set default '{}'::text[]"}, "default of hookpost_private.accounts.language": {"stage": 3, "parsed": "43888fde", "restore": "alter table hookpost_private.accounts alter language set default 'en'::text"}, "default of hookpost_private.events.created_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.events alter created_at set default clock_timestamp()"}, "default of hookpost_private.history.kept_from": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.history alter kept_from set default clock_timestamp()"}, "default of hookpost_private.tokens.created_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.tokens alter created_at set default clock_timestamp()"}, "default of hookpost_private.webhooks.revision": {"stage": 3, "parsed": "5feceb66", "restore": "alter table hookpost_private.webhooks alter revision set default 0"}, "function hookpost_private.compact_json(jsonb)": {"shape": "7b6befdb", "stage": 6, "parsed": "b31b35b8", "source": "ef2916e7"}, "function hookpost_private.component_ref(text)": {"shape": "ea1c55d3", "stage": 6, "parsed": "059444e0", "source": "cf697236"}, "function hookpost_private.json_entries(jsonb)": {"shape": "a197227a", "stage": 6, "parsed": "18b88843", "source": "967ae03a"}, "function hookpost_private.managed_keys(bytea)": {"shape": "5660f0ba", "stage": 6, "parsed": "00674074", "source": "2a4b5159"}, "function hookpost_private.pause(integer,text)": {"shape": "8e129655", "stage": 6, "parsed": "1edd2e20", "source": "8134ee8f"}, "function hookpost_private.schema_names(jsonb)": {"shape": "dd3c71f5", "stage": 6, "parsed": "9afab37d", "source": "cf697236"}, "function hookpost_private.schema_parts(jsonb)": {"shape": "7ed030f0", "stage": 6, "parsed": "13ef048e", "source": "c7854275"}, "function hookpost_private.schema_types(jsonb)": {"shape": "e3a2a352", "stage": 6, "parsed": "7a8b778d", "source": "967ae03a"}, "function hookpost_private.svix_headers(jsonb)": {"shape": "545b0553", "stage": 6, "parsed": "c1c71b02", "source": "eebf2c7e"}, "function hookpost_private.sweep(text,integer)": {"shape": "1480bc3f", "stage": 6, "parsed": "eae03d13", "source": "9ae8ad1d"}, "function hookpost_private.unmarked_grantees()": {"shape": "5e34f7b3", "stage": 6, "parsed": "a6c004bf", "source": "cf697236"}, "function hookpost_private.without_query(text)": {"shape": "f52a50ae", "stage": 6, "parsed": "f220d7d5", "source": "967ae03a"}, "column hookpost_private.deliveries.duration_ms": {"stage": 2}, "column hookpost_private.deliveries.status_code": {"stage": 2}, "column hookpost_private.event_types.created_at": {"stage": 2}, "column hookpost_private.feed_horizons.position": {"stage": 2}, "column hookpost_private.refused_contacts.error": {"stage": 2}, "column hookpost_private.retention_pass.reached": {"stage": 2}, "column hookpost_private.stored_settings.notify": {"stage": 2}, "column hookpost_private.warnings.failing_since": {"stage": 2}, "column hookpost_private.webhooks.max_in_flight": {"stage": 2}, "column hookpost_private.webhooks.overlap_until": {"stage": 2}, "default of hookpost_private.unsettled_lanes.id": {"stage": 3, "parsed": "4a323f9f", "restore": "alter table hookpost_private.unsettled_lanes alter id set default gen_random_uuid()"}, "function hookpost.delete_event_type(text,text)": {"shape": "f6c41c94", "stage": 6, "parsed": "62acb98a", "source": "15152a54"}, "function hookpost.rotate_secret(uuid,interval)": {"shape": "b26aa675", "stage": 6, "parsed": "95284147", "source": "5ddc0b87"}, "function hookpost_private.checked_secret(text)": {"shape": "ab09794c", "stage": 6, "parsed": "486a2d2a", "source": "660a8b73"}, "function hookpost_private.ensure_account(text)": {"shape": "2fa4367c", "stage": 6, "parsed": "d8a6ef99", "source": "4477ec64"}, "function hookpost_private.host_name(text,text)": {"shape": "a2b5d64f", "stage": 6, "parsed": "bc00fbd1", "source": "a8fb1740"}, "function hookpost_private.is_weak_secret(text)": {"shape": "c80a6afa", "stage": 6, "parsed": "658cafc8", "source": "967ae03a"}, "function hookpost_private.json_pointer(text[])": {"shape": "f5c40ef6", "stage": 6, "parsed": "3aa2ed2e", "source": "cf697236"}, "function hookpost_private.move_floors(boolean)": {"shape": "ccc26495", "stage": 6, "parsed": "1563785d", "source": "56107c35"}, "function hookpost_private.networks_to_refuse()": {"shape": "87858688", "stage": 6, "parsed": "9cf96137", "source": "cef887fb"}, "function hookpost_private.pgcrypto_sha1(bytea)": {"shape": "6ba863b5", "stage": 6, "parsed": "1226f601", "source": "78bfa493"}, "function hookpost_private.portal_offers(bytea)": {"shape": "e2447702", "stage": 6, "parsed": "00674074", "source": "13ab9efd"}, "function hookpost_private.refuse_id(text,text)": {"shape": "33011f62", "stage": 6, "parsed": "82e00ef4", "source": "3b94bf62"}, "function hookpost_private.schema_faults(jsonb)": {"shape": "4388c57d", "stage": 6, "parsed": "ec2d810a", "source": "cf697236"}, "function hookpost_private.test_data(text,text)": {"shape": "61981af3", "stage": 6, "parsed": "28c23098", "source": "34333c1f"}, "index hookpost_private.form_answers_of_account": {"stage": 4, "parsed": "5a13ba90", "restore": "CREATE INDEX form_answers_of_account ON hookpost_private.form_answers USING btree (account_key, created_at)"}, "index hookpost_private.webhooks_of_account_key": {"stage": 4, "parsed": "6f642d78", "restore": "CREATE INDEX webhooks_of_account_key ON hookpost_private.webhooks USING btree (account_key)"}, "column hookpost_private.deliveries.attempted_at": {"stage": 2}, "column hookpost_private.event_types.description": {"stage": 2}, "column hookpost_private.form_answers.created_at": {"stage": 2}, "column hookpost_private.test_quotas.account_key": {"stage": 2}, "column hookpost_private.unsettled_lanes.webhook": {"stage": 2}, "column hookpost_private.webhooks.ca_certificate": {"stage": 2}, "column hookpost_private.webhooks.template_parts": {"stage": 2}, "constraint mails_pkey on hookpost_private.mails": {"stage": 4, "parsed": "0b061cb6", "restore": "alter table hookpost_private.mails add constraint mails_pkey PRIMARY KEY (id)"}, "constraint moves_pkey on hookpost_private.moves": {"stage": 4, "parsed": "7a1b8113", "restore": "alter table hookpost_private.moves add constraint moves_pkey PRIMARY KEY (scope, n)"}, "constraint queue_pkey on hookpost_private.queue": {"stage": 4, "parsed": "08705250", "restore": "alter table hookpost_private.queue add constraint queue_pkey PRIMARY KEY (webhook, event)"}, "constraint skips_pkey on hookpost_private.skips": {"stage": 4, "parsed": "08705250", "restore": "alter table hookpost_private.skips add constraint skips_pkey PRIMARY KEY (webhook, event)"}, "constraint tests_pkey on hookpost_private.tests": {"stage": 4, "parsed": "0b061cb6", "restore": "alter table hookpost_private.tests add constraint tests_pkey PRIMARY KEY (id)"}, "default of hookpost_private.accounts.created_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.accounts alter created_at set default clock_timestamp()"}, "default of hookpost_private.app_keys.created_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.app_keys alter created_at set default clock_timestamp()"}, "default of hookpost_private.deliveries.attempts": {"stage": 3, "parsed": "5feceb66", "restore": "alter table hookpost_private.deliveries alter attempts set default 0"}, "default of hookpost_private.queue.interruptions": {"stage": 3, "parsed": "5feceb66", "restore": "alter table hookpost_private.queue alter interruptions set default 0"}, "default of hookpost_private.webhooks.created_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.webhooks alter created_at set default clock_timestamp()"}, "default of hookpost_private.webhooks.generation": {"stage": 3, "parsed": "6b86b273", "restore": "alter table hookpost_private.webhooks alter generation set default 1"}, "function hookpost_private.ascii_unescaped(text)": {"shape": "3aa1936c", "stage": 6, "parsed": "a54f8045", "source": "967ae03a"}, "function hookpost_private.checked_filter(jsonb)": {"shape": "2cc08641", "stage": 6, "parsed": "ead86d5d", "source": "e4e5ee37"}, "function hookpost_private.checked_id(text,text)": {"shape": "33011f62", "stage": 6, "parsed": "a95aea9c", "source": "a8fb1740"}, "function hookpost_private.checked_schema(jsonb)": {"shape": "dd3c71f5", "stage": 6, "parsed": "13ef048e", "source": "05a4ab2a"}, "function hookpost_private.has_only(jsonb,jsonb)": {"shape": "57f7bbe3", "stage": 6, "parsed": "cd1f2fb4", "source": "967ae03a"}, "function hookpost_private.json_flag(text,jsonb)": {"shape": "c96bec6b", "stage": 6, "parsed": "7d35a8a2", "source": "cf6c48cc"}, "function hookpost_private.json_text(text,jsonb)": {"shape": "33011f62", "stage": 6, "parsed": "7d35a8a2", "source": "8955a8ce"}, "function hookpost_private.like_patterns(text[])": {"shape": "85000a3f", "stage": 6, "parsed": "d80b0cb7", "source": "967ae03a"}, "function hookpost_private.percent_decoded(text)": {"shape": "3aa1936c", "stage": 6, "parsed": "5e9d93b7", "source": "1cbba1c1"}, "function hookpost_private.pgp(text,bytea,bytea)": {"shape": "8772aee4", "stage": 6, "parsed": "6ace2721", "source": "9cd30f5a"}, "function hookpost_private.readable_columns(oid)": {"shape": "8377c5b0", "stage": 6, "parsed": "3d1e4c47", "source": "cf697236"}, "function hookpost_private.stop_earlier_worker()": {"shape": "3a78c73e", "stage": 6, "parsed": "e3b0c442", "source": "01335d1a"}, "function hookpost_private.store_earlier_event()": {"shape": "81f87c9b", "stage": 6, "parsed": "e3b0c442", "source": "69111d8d"}, "function hookpost_private.template_parts(jsonb)": {"shape": "330057c7", "stage": 6, "parsed": "30d32a7d", "source": "7aceac09"}, "function hookpost_private.wakeup_floor(boolean)": {"shape": "36fa6b1f", "stage": 6, "parsed": "3fa5898f", "source": "a8fb1740"}, "column hookpost_private.deliveries.interruptions": {"stage": 2}, "column hookpost_private.form_answers.account_key": {"stage": 2}, "column hookpost_private.older_secrets.expires_at": {"stage": 2}, "column hookpost_private.refused_contacts.contact": {"stage": 2}, "column hookpost_private.retention_pass.singleton": {"stage": 2}, "column hookpost_private.stored_settings.logo_url": {"stage": 2}, "column hookpost_private.webhooks.open_generation": {"stage": 2}, "function hookpost.revoke_portal_links(text,text)": {"shape": "ef88854b", "stage": 6, "parsed": "7262b9ac", "source": "a97b4af8"}, "function hookpost_private.authorized(bytea,text)": {"shape": "14d2d7f8", "stage": 6, "parsed": "71e08ca4", "source": "bbc2f5e9"}, "function hookpost_private.delivery_id(uuid,text)": {"shape": "d3b13b5f", "stage": 6, "parsed": "8017a134", "source": "5bcd7b1d"}, "function hookpost_private.filled_url(text,jsonb)": {"shape": "3a882d7a", "stage": 6, "parsed": "73fd91b2", "source": "b827b1f8"}, "function hookpost_private.filter_operator(jsonb)": {"shape": "bb214c0c", "stage": 6, "parsed": "01af053a", "source": "967ae03a"}, "function hookpost_private.json_count(text,jsonb)": {"shape": "2bb26942", "stage": 6, "parsed": "7d35a8a2", "source": "02644592"}, "function hookpost_private.parsed_json(text,text)": {"shape": "7ccae7eb", "stage": 6, "parsed": "82e00ef4", "source": "aff24a94"}, "function hookpost_private.placeholder_path(text)": {"shape": "b4a08e2b", "stage": 6, "parsed": "7131a4bd", "source": "967ae03a"}, "function hookpost_private.portal_api_keys(bytea)": {"shape": "e2447702", "stage": 6, "parsed": "55c73f0f", "source": "cef887fb"}, "function hookpost_private.portal_overview(bytea)": {"shape": "e2447702", "stage": 6, "parsed": "00674074", "source": "9006cf01"}, "function hookpost_private.portal_webhooks(bytea)": {"shape": "e2447702", "stage": 6, "parsed": "00674074", "source": "da9a8004"}, "function hookpost_private.printed_json(anyarray)": {"shape": "ec5cd3ea", "stage": 6, "parsed": "0ee6e70e", "source": "9f26db16"}, "function hookpost_private.punycode_decoded(text)": {"shape": "c8a04889", "stage": 6, "parsed": "4ef9f1b0", "source": "e01266d6"}, "function hookpost_private.refuse(text,text,text)": {"shape": "8493f8f9", "stage": 6, "parsed": "06aa2a43", "source": "412af090"}, "function hookpost_private.refuse_type(text,text)": {"shape": "0b4653a5", "stage": 6, "parsed": "9f5a17d1", "source": "6a577524"}, "function hookpost_private.watch_tables(regclass)": {"shape": "9e02e849", "stage": 6, "parsed": "2508262f", "source": "f801eb22"}, "column hookpost_private.feed_horizons.account_key": {"stage": 2}, "column hookpost_private.older_secrets.private_key": {"stage": 2}, "column hookpost_private.older_secrets.replaced_at": {"stage": 2}, "column hookpost_private.retention_pass.updated_at": {"stage": 2}, "column hookpost_private.stored_settings.retention": {"stage": 2}, "column hookpost_private.stored_settings.singleton": {"stage": 2}, "constraint events_pkey on hookpost_private.events": {"stage": 4, "parsed": "4a741b2c", "restore": "alter table hookpost_private.events add constraint events_pkey PRIMARY KEY (seq)"}, "constraint health_pkey on hookpost_private.health": {"stage": 4, "parsed": "91aa47b1", "restore": "alter table hookpost_private.health add constraint health_pkey PRIMARY KEY (webhook)"}, "constraint leases_pkey on hookpost_private.leases": {"stage": 4, "parsed": "0b061cb6", "restore": "alter table hookpost_private.leases add constraint leases_pkey PRIMARY KEY (id)"}, "constraint outage_pkey on hookpost_private.outage": {"stage": 4, "parsed": "32746b27", "restore": "alter table hookpost_private.outage add constraint outage_pkey PRIMARY KEY (singleton)"}, "constraint purges_pkey on hookpost_private.purges": {"stage": 4, "parsed": "0b061cb6", "restore": "alter table hookpost_private.purges add constraint purges_pkey PRIMARY KEY (id)"}, "constraint tokens_pkey on hookpost_private.tokens": {"stage": 4, "parsed": "0b061cb6", "restore": "alter table hookpost_private.tokens add constraint tokens_pkey PRIMARY KEY (id)"}, "default of hookpost_private.discards.discarded_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.discards alter discarded_at set default clock_timestamp()"}, "function hookpost_private.absolute_uri(text,text)": {"shape": "21c08928", "stage": 6, "parsed": "9f571592", "source": "2d71f7bb"}, "function hookpost_private.add_webhook(text,jsonb)": {"shape": "09664df0", "stage": 6, "parsed": "a2e9923c", "source": "31d81b5b"}, "function hookpost_private.checked_template(jsonb)": {"shape": "76efdd4d", "stage": 6, "parsed": "30d32a7d", "source": "a44e2bdb"}, "function hookpost_private.checked_type(text,text)": {"shape": "0b4653a5", "stage": 6, "parsed": "c9847781", "source": "a8fb1740"}, "function hookpost_private.header_parameters(text)": {"shape": "a0377787", "stage": 6, "parsed": "c5061a5f", "source": "cf697236"}, "function hookpost_private.in_current_draft(jsonb)": {"shape": "9484ddac", "stage": 6, "parsed": "2cdb15a2", "source": "e29154df"}, "function hookpost_private.portal_test(bytea,uuid)": {"shape": "3d5aaea4", "stage": 6, "parsed": "68d17c7f", "source": "83f4b5b4"}, "function hookpost_private.remove_events(bigint[])": {"shape": "cd3b8384", "stage": 6, "parsed": "cc45dbcd", "source": "15bb4898"}, "function hookpost_private.template_headers(jsonb)": {"shape": "b0574c6c", "stage": 6, "parsed": "e3d752ef", "source": "967ae03a"}, "function hookpost_private.use_test_quota(integer)": {"shape": "fd18c49e", "stage": 6, "parsed": "aaa60ebd", "source": "634ccd15"}, "function hookpost_private.valid_traceparent(text)": {"shape": "8f1a05bb", "stage": 6, "parsed": "5ae4147b", "source": "967ae03a"}, "function hookpost_private.warn(hookpost.settings)": {"shape": "839ee7a4", "stage": 6, "parsed": "877ea82b", "source": "17f098fd"}, "function hookpost_private.webhook_page(text,uuid)": {"shape": "7ccdc619", "stage": 6, "parsed": "abe4417d", "source": "cf697236"}, "column hookpost_private.stored_settings.portal_url": {"stage": 2}, "column hookpost_private.stored_settings.warn_after": {"stage": 2}, "column hookpost_private.webhooks.filter_changed_at": {"stage": 2}, "constraint tokens_check on hookpost_private.tokens": {"stage": 4, "parsed": "16a2a7e0", "restore": "alter table hookpost_private.tokens add constraint tokens_check CHECK (((account_key IS NULL) = (kind = 'operator'::text)))"}, "default of hookpost_private.event_types.created_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.event_types alter created_at set default clock_timestamp()"}, "function hookpost_private.checked_color(text,text)": {"shape": "4e6c9198", "stage": 6, "parsed": "b5a1cf96", "source": "47ad41c6"}, "function hookpost_private.checked_contacts(text[])": {"shape": "49f835ae", "stage": 6, "parsed": "e8924307", "source": "27dd4257"}, "function hookpost_private.checked_url(text,cidr[])": {"shape": "fbfbe475", "stage": 6, "parsed": "b5db29e4", "source": "de165f6b"}, "function hookpost_private.clean_up(text,uuid,text)": {"shape": "0d1ed12d", "stage": 6, "parsed": "895c56e9", "source": "623a3009"}, "function hookpost_private.differences(jsonb,jsonb)": {"shape": "a92a5d92", "stage": 6, "parsed": "0bc0b522", "source": "967ae03a"}, "function hookpost_private.grant_part(regrole,text)": {"shape": "20fba1c3", "stage": 6, "parsed": "3c66ec2b", "source": "6307734f"}, "function hookpost_private.has_valid_punycode(text)": {"shape": "4cb7d93f", "stage": 6, "parsed": "f9b2028a", "source": "25573eaf"}, "function hookpost_private.is_contact(integer,text)": {"shape": "051af491", "stage": 6, "parsed": "50d3fbd5", "source": "cf697236"}, "function hookpost_private.is_set_of_strings(jsonb)": {"shape": "147e0634", "stage": 6, "parsed": "aa9040ff", "source": "967ae03a"}, "function hookpost_private.is_standard_secret(text)": {"shape": "c80a6afa", "stage": 6, "parsed": "81a97c83", "source": "967ae03a"}, "function hookpost_private.mail_template(text,text)": {"shape": "295303bb", "stage": 6, "parsed": "91ef84f0", "source": "967ae03a"}, "function hookpost_private.part_fault(jsonb,text[])": {"shape": "308970ee", "stage": 6, "parsed": "c513469f", "source": "967ae03a"}, "function hookpost_private.portal_stats(bytea,uuid)": {"shape": "3a366d86", "stage": 6, "parsed": "50faf15e", "source": "81bf9f15"}, "function hookpost_private.queue_test(integer,text)": {"shape": "3543510b", "stage": 6, "parsed": "52e7b192", "source": "a8fb1740"}, "function hookpost_private.subschemas(jsonb,text[])": {"shape": "03c24137", "stage": 6, "parsed": "40eff0c3", "source": "26a55592"}, "procedure hookpost_private.keep_up(text,uuid,text)": {"shape": "1e62ef3d", "stage": 6, "parsed": "a9eb5196", "source": "85e92935"}, "column hookpost_private.health.consecutive_failures": {"stage": 2}, "column hookpost_private.refused_contacts.refused_at": {"stage": 2}, "column hookpost_private.stored_settings.environment": {"stage": 2}, "column hookpost_private.stored_settings.pause_after": {"stage": 2}, "constraint history_pkey on hookpost_private.history": {"stage": 4, "parsed": "73610061", "restore": "alter table hookpost_private.history add constraint history_pkey PRIMARY KEY (webhook, at, id)"}, "constraint imports_pkey on hookpost_private.imports": {"stage": 4, "parsed": "0b061cb6", "restore": "alter table hookpost_private.imports add constraint imports_pkey PRIMARY KEY (id)"}, "constraint workers_pkey on hookpost_private.workers": {"stage": 4, "parsed": "0b061cb6", "restore": "alter table hookpost_private.workers add constraint workers_pkey PRIMARY KEY (id)"}, "default of hookpost_private.form_answers.created_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.form_answers alter created_at set default clock_timestamp()"}, "function hookpost_private.authorize_operator(bytea)": {"shape": "b4a311c4", "stage": 6, "parsed": "00674074", "source": "563e1dc3"}, "function hookpost_private.claim_tests(text,integer)": {"shape": "5cfd0831", "stage": 6, "parsed": "8e46d55a", "source": "7aee7f16"}, "function hookpost_private.component_name(text,text)": {"shape": "b9389132", "stage": 6, "parsed": "40d24aa0", "source": "cf697236"}, "function hookpost_private.ed25519_public_key(bytea)": {"shape": "6de5d57c", "stage": 6, "parsed": "812db6fe", "source": "6cec2534"}, "function hookpost_private.keyword_fault(text,jsonb)": {"shape": "0d2928c5", "stage": 6, "parsed": "8bfc32d6", "source": "eb34eb01"}, "function hookpost_private.lease(text,jsonb,integer)": {"shape": "ae2e1557", "stage": 6, "parsed": "3f43cb2a", "source": "51be4053"}, "function hookpost_private.left_behind(jsonb,text[])": {"shape": "1d6817a2", "stage": 6, "parsed": "153be6ae", "source": "967ae03a"}, "function hookpost_private.move_condition(text,text)": {"shape": "94b1bc8f", "stage": 6, "parsed": "dc0d6c55", "source": "4ebfc750"}, "function hookpost_private.own_webhook(integer,uuid)": {"shape": "964de39c", "stage": 6, "parsed": "00f3bbd0", "source": "de70d69c"}, "function hookpost_private.portal_event_types(bytea)": {"shape": "e2447702", "stage": 6, "parsed": "00674074", "source": "b127f476"}, "function hookpost_private.portal_secret(bytea,uuid)": {"shape": "3a366d86", "stage": 6, "parsed": "50faf15e", "source": "feaee7ca"}, "function hookpost_private.printed_json(anynonarray)": {"shape": "ec5cd3ea", "stage": 6, "parsed": "d179c37a", "source": "d58fe116"}, "function hookpost_private.report_missing(text,uuid)": {"shape": "682b3457", "stage": 6, "parsed": "d0dace40", "source": "a92ad0b0"}, "function hookpost_private.without_spaces(text,text)": {"shape": "1e432754", "stage": 6, "parsed": "ff4359e3", "source": "cf697236"}, "function hookpost_private.written_references(jsonb)": {"shape": "0942fbb9", "stage": 6, "parsed": "5be62e89", "source": "967ae03a"}, "column hookpost_private.refused_contacts.account_key": {"stage": 2}, "column hookpost_private.stored_settings.accent_color": {"stage": 2}, "column hookpost_private.stored_settings.display_name": {"stage": 2}, "column hookpost_private.stored_settings.hold_sending": {"stage": 2}, "column hookpost_private.stored_settings.retry_jitter": {"stage": 2}, "default of hookpost_private.deliveries.interruptions": {"stage": 3, "parsed": "5feceb66", "restore": "alter table hookpost_private.deliveries alter interruptions set default 0"}, "default of hookpost_private.retention_pass.singleton": {"stage": 3, "parsed": "b5bea41b", "restore": "alter table hookpost_private.retention_pass alter singleton set default true"}, "function hookpost.set_account(text,text,text[],text)": {"shape": "6ffd776f", "stage": 6, "parsed": "97667286", "source": "66248a14"}, "function hookpost_private.checked_page_size(integer)": {"shape": "e34ecebc", "stage": 6, "parsed": "c336b603", "source": "9390a41d"}, "function hookpost_private.expire_leftovers(interval)": {"shape": "99033e2c", "stage": 6, "parsed": "73a57b8f", "source": "9ea8b978"}, "function hookpost_private.find_event_type(text,text)": {"shape": "404dd5c9", "stage": 6, "parsed": "28c23098", "source": "7a2bf7b7"}, "function hookpost_private.find_webhook(uuid,boolean)": {"shape": "163ec60b", "stage": 6, "parsed": "94e1d8b1", "source": "d8101aa7"}, "function hookpost_private.portal_explain(bytea,text)": {"shape": "9e5cb92f", "stage": 6, "parsed": "ca5a2ce3", "source": "6e02103c"}, "function hookpost_private.portal_webhook(bytea,uuid)": {"shape": "3a366d86", "stage": 6, "parsed": "a50b4424", "source": "94e3619f"}, "function hookpost_private.remove_webhooks(integer[])": {"shape": "48a04364", "stage": 6, "parsed": "0affab48", "source": "4d678b00"}, "function hookpost_private.watched_columns(oid,jsonb)": {"shape": "0caf159f", "stage": 6, "parsed": "35213427", "source": "cceb3573"}, "procedure hookpost_private.sweep_queue(text,integer)": {"shape": "fd0e639c", "stage": 6, "parsed": "e2a6a0a9", "source": "01e26498"}, "constraint accounts_pkey on hookpost_private.accounts": {"stage": 4, "parsed": "ed988eae", "restore": "alter table hookpost_private.accounts add constraint accounts_pkey PRIMARY KEY (key)"}, "constraint app_keys_pkey on hookpost_private.app_keys": {"stage": 4, "parsed": "0b061cb6", "restore": "alter table hookpost_private.app_keys add constraint app_keys_pkey PRIMARY KEY (id)"}, "constraint attempts_pkey on hookpost_private.attempts": {"stage": 4, "parsed": "e5e09148", "restore": "alter table hookpost_private.attempts add constraint attempts_pkey PRIMARY KEY (webhook, event, number, started_at)"}, "constraint discards_pkey on hookpost_private.discards": {"stage": 4, "parsed": "58cb895c", "restore": "alter table hookpost_private.discards add constraint discards_pkey PRIMARY KEY (account_key, id_hash)"}, "constraint tokens_hash_key on hookpost_private.tokens": {"stage": 4, "parsed": "92a2dbca", "restore": "alter table hookpost_private.tokens add constraint tokens_hash_key UNIQUE (hash)"}, "constraint warnings_pkey on hookpost_private.warnings": {"stage": 4, "parsed": "91aa47b1", "restore": "alter table hookpost_private.warnings add constraint warnings_pkey PRIMARY KEY (webhook)"}, "constraint webhooks_pkey on hookpost_private.webhooks": {"stage": 4, "parsed": "ed988eae", "restore": "alter table hookpost_private.webhooks add constraint webhooks_pkey PRIMARY KEY (key)"}, "default of hookpost_private.stored_settings.singleton": {"stage": 3, "parsed": "b5bea41b", "restore": "alter table hookpost_private.stored_settings alter singleton set default true"}, "function hookpost_private.certificate_last_day(bytea)": {"shape": "56729372", "stage": 6, "parsed": "c043657e", "source": "967ae03a"}, "function hookpost_private.checked_headers(jsonb,text)": {"shape": "cb1ff6f5", "stage": 6, "parsed": "4c9ab984", "source": "57837f31"}, "function hookpost_private.checked_subscription(jsonb)": {"shape": "85000a3f", "stage": 6, "parsed": "0c72b0a7", "source": "4e865d60"}, "function hookpost_private.data_components(text,jsonb)": {"shape": "d8c47e73", "stage": 6, "parsed": "00002ee9", "source": "32e3405e"}, "function hookpost_private.is_final_refusal(text,text)": {"shape": "582a714e", "stage": 6, "parsed": "baa01078", "source": "967ae03a"}, "function hookpost_private.merged_headers(jsonb,jsonb)": {"shape": "a510d982", "stage": 6, "parsed": "f7e3fa86", "source": "cf697236"}, "function hookpost_private.portal_check_app_key(bytea)": {"shape": "e2447702", "stage": 6, "parsed": "00674074", "source": "1e6c828e"}, "function hookpost_private.portal_delivery(bytea,uuid)": {"shape": "b0dcb551", "stage": 6, "parsed": "6dced9f8", "source": "808f4556"}, "function hookpost_private.read_feed_cursor(uuid,text)": {"shape": "fc69fdab", "stage": 6, "parsed": "a1528ad2", "source": "3077f099"}, "function hookpost_private.require_declared(text,text)": {"shape": "92d77c63", "stage": 6, "parsed": "28c23098", "source": "c45693f3"}, "function hookpost_private.without_values(text,text[])": {"shape": "9f214e8b", "stage": 6, "parsed": "645c8820", "source": "0138ed9d"}, "procedure hookpost_private.take_turn(text,jsonb,json)": {"shape": "3587bb14", "stage": 6, "parsed": "cb106cd7", "source": "b60fbfb8"}, "trigger store_public_key on hookpost_private.webhooks": {"stage": 6, "parsed": "dcaaa9dd"}, "column hookpost_private.stored_settings.retry_schedule": {"stage": 2}, "function hookpost_private.address_refusal(inet,cidr[])": {"shape": "2cf3e0d8", "stage": 6, "parsed": "69dfb25a", "source": "967ae03a"}, "function hookpost_private.checked_image_url(text,text)": {"shape": "a2b5d64f", "stage": 6, "parsed": "287d6aaa", "source": "3dbb8dfe"}, "function hookpost_private.checked_origins(text,text[])": {"shape": "29a4e80a", "stage": 6, "parsed": "950ebdf0", "source": "fef9ef9a"}, "function hookpost_private.event_outcomes(integer,text)": {"shape": "069146fc", "stage": 6, "parsed": "d31f8b73", "source": "4d46aeba"}, "function hookpost_private.import_svix_app(jsonb,jsonb)": {"shape": "aef44583", "stage": 6, "parsed": "d1743a74", "source": "0e639395"}, "function hookpost_private.leased_requests(text,bigint)": {"shape": "015dc2bf", "stage": 6, "parsed": "1a8b04e6", "source": "1d9c86b3"}, "function hookpost_private.missed_moves_query(oid,text)": {"shape": "9e0f30c8", "stage": 6, "parsed": "06a8bad8", "source": "cf697236"}, "function hookpost_private.part_name(text,jsonb,text[])": {"shape": "81ad61d7", "stage": 6, "parsed": "359999b5", "source": "cf697236"}, "function hookpost_private.portal_event_document(bytea)": {"shape": "e2447702", "stage": 6, "parsed": "00674074", "source": "f11aedec"}, "function hookpost_private.skip_used_keys(text,integer)": {"shape": "1aa285e1", "stage": 6, "parsed": "02e1be8f", "source": "b71336a2"}, "function hookpost_private.subschema_layout(text,jsonb)": {"shape": "0d2928c5", "stage": 6, "parsed": "3e95be8d", "source": "967ae03a"}, "trigger store_earlier_event on hookpost_private.events": {"stage": 6, "parsed": "a24e7b9e"}, "column hookpost_private.stored_settings.request_timeout": {"stage": 2}, "constraint accounts_id_key on hookpost_private.accounts": {"stage": 4, "parsed": "0d4010b6", "restore": "alter table hookpost_private.accounts add constraint accounts_id_key UNIQUE (id)"}, "constraint feed_ends_pkey on hookpost_private.feed_ends": {"stage": 4, "parsed": "bdcaca39", "restore": "alter table hookpost_private.feed_ends add constraint feed_ends_pkey PRIMARY KEY (\"position\")"}, "constraint tests_webhook_fkey on hookpost_private.tests": {"stage": 5, "parsed": "f228c371", "restore": "alter table hookpost_private.tests add constraint tests_webhook_fkey FOREIGN KEY (webhook) REFERENCES hookpost_private.webhooks(key) ON DELETE CASCADE"}, "constraint tokens_kind_check on hookpost_private.tokens": {"stage": 4, "parsed": "42f78490", "restore": "alter table hookpost_private.tokens add constraint tokens_kind_check CHECK ((kind = ANY (ARRAY['link'::text, 'api_key'::text, 'operator'::text])))"}, "constraint unnoticed_pkey on hookpost_private.unnoticed": {"stage": 4, "parsed": "a569299e", "restore": "alter table hookpost_private.unnoticed add constraint unnoticed_pkey PRIMARY KEY (event)"}, "constraint webhooks_id_key on hookpost_private.webhooks": {"stage": 4, "parsed": "0d4010b6", "restore": "alter table hookpost_private.webhooks add constraint webhooks_id_key UNIQUE (id)"}, "default of hookpost_private.refused_contacts.refused_at": {"stage": 3, "parsed": "a59ae724", "restore": "alter table hookpost_private.refused_contacts alter refused_at set default clock_timestamp()"}, "function hookpost_private.check_seen(jsonb,jsonb,jsonb)": {"shape": "b5633d76", "stage": 6, "parsed": "99a626c3", "source": "358edef1"}, "function hookpost_private.find_delivery(uuid,integer[])": {"shape": "7fae4641", "stage": 6, "parsed": "d58a7ec7", "source": "ba6f8400"}, "function hookpost_private.host_character_class(integer)": {"shape": "22be801e", "stage": 6, "parsed": "cd71d260", "source": "967ae03a"}, "function hookpost_private.import_svix_event_type(jsonb)": {"shape": "267c7d00", "stage": 6, "parsed": "714eb22a", "source": "36de5e23"}, "function hookpost_private.portal_example_request(bytea)": {"shape": "e2447702", "stage": 6, "parsed": "00674074", "source": "abb0955b"}, "function hookpost_private.portal_session(bytea,boolean)": {"shape": "90e1aee8", "stage": 6, "parsed": "90137d00", "source": "70d2391f"}, "function hookpost_private.utc(timestamp with time zone)": {"shape": "40d4591d", "stage": 6, "parsed": "1d17d336", "source": "cf697236"}, "column hookpost_private.stored_settings.allowed_networks": {"stage": 2}, "column hookpost_private.stored_settings.operator_account": {"stage": 2}, "column hookpost_private.stored_settings.webhook_defaults": {"stage": 2}, "column hookpost_private.stored_settings.webhook_page_url": {"stage": 2}, "function hookpost.create_api_key(text,text,uuid,boolean)": {"shape": "5ca827b2", "stage": 6, "parsed": "99636f03", "source": "0c42633b"}, "function hookpost_private.authorized_to_save(bytea,uuid)": {"shape": "1892076e", "stage": 6, "parsed": "50faf15e", "source": "ad4671e6"}, "function hookpost_private.check_letter_case(uuid,text[])": {"shape": "cd82a733", "stage": 6, "parsed": "7e948a15", "source": "43364f17"}, "function hookpost_private.checked_token_url(text,cidr[])": {"shape": "fbfbe475", "stage": 6, "parsed": "b5db29e4", "source": "6099260a"}, "function hookpost_private.expected_size(integer,integer)": {"shape": "eba49dce", "stage": 6, "parsed": "22931535", "source": "967ae03a"}, "function hookpost_private.reach(hookpost_private.tokens)": {"shape": "9814dd39", "stage": 6, "parsed": "de3693bc", "source": "e916233e"}, "function hookpost_private.targets(text,text,jsonb,jsonb)": {"shape": "993ba5f6", "stage": 6, "parsed": "d5fc23e0", "source": "cf697236"}, "constraint allowances_pkey on hookpost_private.allowances": {"stage": 4, "parsed": "d3da91c3", "restore": "alter table hookpost_private.allowances add constraint allowances_pkey PRIMARY KEY (webhook, counted_at)"}, "constraint app_keys_hash_key on hookpost_private.app_keys": {"stage": 4, "parsed": "92a2dbca", "restore": "alter table hookpost_private.app_keys add constraint app_keys_hash_key UNIQUE (hash)"}, "constraint deliveries_pkey on hookpost_private.deliveries": {"stage": 4, "parsed": "08705250", "restore": "alter table hookpost_private.deliveries add constraint deliveries_pkey PRIMARY KEY (webhook, event)"}, "constraint tokens_rights_check on hookpost_private.tokens": {"stage": 4, "parsed": "aa418f2c", "restore": "alter table hookpost_private.tokens add constraint tokens_rights_check CHECK ((rights = ANY (ARRAY['read'::text, 'repair'::text, 'manage'::text])))"}, "constraint tokens_webhook_fkey on hookpost_private.tokens": {"stage": 5, "parsed": "f228c371", "restore": "alter table hookpost_private.tokens add constraint tokens_webhook_fkey FOREIGN KEY (webhook) REFERENCES hookpost_private.webhooks(key) ON DELETE CASCADE"}, "function hookpost_private.ask_for_bell(hookpost.settings)": {"shape": "05124a94", "stage": 6, "parsed": "877ea82b", "source": "80074d9e"}, "function hookpost_private.checked_line(text,text,integer)": {"shape": "3be2e95c", "stage": 6, "parsed": "f34c5ddc", "source": "5a59742b"}, "function hookpost_private.checked_webhook_defaults(jsonb)": {"shape": "fb4387e3", "stage": 6, "parsed": "76f5f8b4", "source": "15d6c9b3"}, "function hookpost_private.emit_moves(jsonb,text,bigint[])": {"shape": "9a6ecf8b", "stage": 6, "parsed": "7cf9d28c", "source": "fbeb6413"}, "function hookpost_private.end_warnings(hookpost.settings)": {"shape": "839ee7a4", "stage": 6, "parsed": "877ea82b", "source": "ebac607b"}, "function hookpost_private.expire_events(interval,integer)": {"shape": "e47d58cf", "stage": 6, "parsed": "47e74de2", "source": "f01e7ee3"}, "function hookpost_private.feed_cursor(uuid,bigint,bigint)": {"shape": "74f97610", "stage": 6, "parsed": "8ec16642", "source": "cf697236"}, "function hookpost_private.find_column(text,regclass,text)": {"shape": "f2383668", "stage": 6, "parsed": "a3bdcfe0", "source": "a8fc8731"}, "function hookpost_private.portal_logged_types(bytea,uuid)": {"shape": "3a366d86", "stage": 6, "parsed": "50faf15e", "source": "f5bbeb22"}, "function hookpost_private.portal_recall_form(bytea,bytea)": {"shape": "504a7ab0", "stage": 6, "parsed": "9b02a982", "source": "4b7334a9"}, "function hookpost_private.read_log_cursor(text,integer[])": {"shape": "8fad8cee", "stage": 6, "parsed": "ceb5a872", "source": "fb32f6b8"}, "function hookpost_private.release_lanes(integer[],text[])": {"shape": "8072126f", "stage": 6, "parsed": "8d26cbc9", "source": "4ef72748"}, "column hookpost_private.stored_settings.strict_event_types": {"stage": 2}, "function hookpost_private.careful_json(anyelement,boolean)": {"shape": "a6d8089c", "stage": 6, "parsed": "a871e78d", "source": "e2f2f09e"}, "function hookpost_private.check_resolved(text,text,inet[])": {"shape": "a9f4f0b7", "stage": 6, "parsed": "fc56bae1", "source": "81c6e465"}, "function hookpost_private.cut_off(integer,integer,integer)": {"shape": "e1340540", "stage": 6, "parsed": "3483cdeb", "source": "0ed1ad71"}, "function hookpost_private.expire_history(interval,integer)": {"shape": "e47d58cf", "stage": 6, "parsed": "47e74de2", "source": "364bbb94"}, "function hookpost_private.expire_leases(hookpost.settings)": {"shape": "839ee7a4", "stage": 6, "parsed": "877ea82b", "source": "43f014cb"}, "function hookpost_private.finish_mail(uuid,text,text,text)": {"shape": "6a43dc9c", "stage": 6, "parsed": "6a7cb343", "source": "7e1b8ae0"}, "function hookpost_private.import_svix_endpoint(text,jsonb)": {"shape": "4656e5a1", "stage": 6, "parsed": "f83cbf0d", "source": "ead67187"}, "function hookpost_private.portal_pause_webhook(bytea,uuid)": {"shape": "3a366d86", "stage": 6, "parsed": "50faf15e", "source": "5477391a"}, "function hookpost_private.portal_remember_form(bytea,json)": {"shape": "8c66a766", "stage": 6, "parsed": "537e4316", "source": "006d479d"}, "function hookpost_private.unmoved_condition(oid,text,text)": {"shape": "3af8c8a5", "stage": 6, "parsed": "38fd9268", "source": "cf697236"}, "column hookpost_private.stored_settings.respect_retry_after": {"stage": 2}, "constraint deliveries_id_key on hookpost_private.deliveries": {"stage": 4, "parsed": "0d4010b6", "restore": "alter table hookpost_private.deliveries add constraint deliveries_id_key UNIQUE (id)"}, "constraint event_types_pkey on hookpost_private.event_types": {"stage": 4, "parsed": "adf41aea", "restore": "alter table hookpost_private.event_types add constraint event_types_pkey PRIMARY KEY (type, version)"}, "constraint history_webhook_fkey on hookpost_private.history": {"stage": 5, "parsed": "f228c371", "restore": "alter table hookpost_private.history add constraint history_webhook_fkey FOREIGN KEY (webhook) REFERENCES hookpost_private.webhooks(key) ON DELETE CASCADE"}, "constraint mails_account_key_fkey on hookpost_private.mails": {"stage": 5, "parsed": "aa229fba", "restore": "alter table hookpost_private.mails add constraint mails_account_key_fkey FOREIGN KEY (account_key) REFERENCES hookpost_private.accounts(key) ON DELETE CASCADE"}, "constraint test_quotas_pkey on hookpost_private.test_quotas": {"stage": 4, "parsed": "bca7a79d", "restore": "alter table hookpost_private.test_quotas add constraint test_quotas_pkey PRIMARY KEY (account_key)"}, "function hookpost_private.checked_ca_certificate(text,text)": {"shape": "24f35c9b", "stage": 6, "parsed": "d9ebd5bc", "source": "dfbc1be7"}, "function hookpost_private.checked_oauth(jsonb,jsonb,cidr[])": {"shape": "99eda24c", "stage": 6, "parsed": "b2608474", "source": "e06b1ac1"}, "function hookpost_private.new_key(timestamp with time zone)": {"shape": "c77c959f", "stage": 6, "parsed": "60ee2c05", "source": "a8fb1740"}, "function hookpost_private.portal_delete_webhook(bytea,uuid)": {"shape": "3a366d86", "stage": 6, "parsed": "80372f59", "source": "12695f4d"}, "function hookpost_private.portal_resend(bytea,uuid,integer)": {"shape": "85909fa3", "stage": 6, "parsed": "08ebda36", "source": "98a4c37e"}, "function hookpost_private.portal_resume_webhook(bytea,uuid)": {"shape": "3a366d86", "stage": 6, "parsed": "50faf15e", "source": "4d4b2045"}, "function hookpost_private.portal_revoke_api_key(bytea,uuid)": {"shape": "b5438c9e", "stage": 6, "parsed": "9b07327e", "source": "0b0a9247"}, "function hookpost_private.refuse_by_setting(text,text,text)": {"shape": "90ea9424", "stage": 6, "parsed": "d3905804", "source": "859c0727"}, "function hookpost_private.vacuum_findings(interval,integer)": {"shape": "592e6af8", "stage": 6, "parsed": "e3a0a990", "source": "a8fb1740"}, "column hookpost_private.stored_settings.portal_frame_origins": {"stage": 2}, "constraint outage_singleton_check on hookpost_private.outage": {"stage": 4, "parsed": "f185b831", "restore": "alter table hookpost_private.outage add constraint outage_singleton_check CHECK (singleton)"}, "function hookpost_private.example_envelope(text,text[],text)": {"shape": "e31d6046", "stage": 6, "parsed": "35e21625", "source": "cf697236"}, "function hookpost_private.log_search(integer,integer[],text)": {"shape": "3d2ffd88", "stage": 6, "parsed": "b23f559b", "source": "bf14869a"}, "function hookpost_private.portal_limit_time(integer,integer)": {"shape": "ffb09c1e", "stage": 6, "parsed": "20b69b16", "source": "d31770ea"}, "constraint form_answers_pkey on hookpost_private.form_answers": {"stage": 4, "parsed": "72e5fedb", "restore": "alter table hookpost_private.form_answers add constraint form_answers_pkey PRIMARY KEY (hash)"}, "constraint tokens_account_key_fkey on hookpost_private.tokens": {"stage": 5, "parsed": "aa229fba", "restore": "alter table hookpost_private.tokens add constraint tokens_account_key_fkey FOREIGN KEY (account_key) REFERENCES hookpost_private.accounts(key) ON DELETE CASCADE"}, "function hookpost_private.account_id(hookpost_private.tokens)": {"shape": "c8ad33e2", "stage": 6, "parsed": "24f07988", "source": "cf697236"}, "function hookpost_private.authorized_webhook(bytea,text,uuid)": {"shape": "529a9b27", "stage": 6, "parsed": "f2edb7ea", "source": "48f45b24"}, "function hookpost_private.checked_settings(hookpost.settings)": {"shape": "af6fe37c", "stage": 6, "parsed": "0eda0740", "source": "7150978b"}, "function hookpost_private.first_key(timestamp with time zone)": {"shape": "c77c959f", "stage": 6, "parsed": "d20100ea", "source": "cf697236"}, "function hookpost_private.is_outage(timestamp with time zone)": {"shape": "2c46fbdb", "stage": 6, "parsed": "22631ff7", "source": "8f2dec5f"}, "function hookpost_private.may_be_referred_to(integer,integer)": {"shape": "762bd902", "stage": 6, "parsed": "37c099b4", "source": "cf697236"}, "function hookpost_private.portable_schema(jsonb,text[],jsonb)": {"shape": "79391d58", "stage": 6, "parsed": "2077f4bb", "source": "f5c36b95"}, "function hookpost_private.subscribes(text[],jsonb,text,jsonb)": {"shape": "21090844", "stage": 6, "parsed": "7c551d63", "source": "967ae03a"}, "function hookpost.portal_link(text,interval,uuid,boolean,text)": {"shape": "1b7e6ec0", "stage": 6, "parsed": "84aaa701", "source": "a8865394"}, "function hookpost_private.authorized_delivery(bytea,text,uuid)": {"shape": "c500f03d", "stage": 6, "parsed": "5948c4fd", "source": "611a6b4e"}, "function hookpost_private.check_one_authorization(jsonb,jsonb)": {"shape": "98fab723", "stage": 6, "parsed": "29f53997", "source": "d153a1fb"}, "function hookpost_private.doubtful_settings(hookpost.settings)": {"shape": "d8aa29d2", "stage": 6, "parsed": "3df3b802", "source": "cf697236"}, "function hookpost_private.emit_rows(jsonb,refcursor,refcursor)": {"shape": "6c3bee1c", "stage": 6, "parsed": "f8367f88", "source": "aa0d673f"}, "function hookpost_private.portal_check_filter(bytea,uuid,text)": {"shape": "27683a41", "stage": 6, "parsed": "c76cfa0a", "source": "faaf7c45"}, "function hookpost_private.refuse_for(text,text,text,text,text)": {"shape": "7fe19fd8", "stage": 6, "parsed": "ff522b73", "source": "3177e473"}, "constraint events_account_key_id_key on hookpost_private.events": {"stage": 4, "parsed": "42f2fe97", "restore": "alter table hookpost_private.events add constraint events_account_key_id_key UNIQUE (account_key, id)"}, "constraint feed_horizons_pkey on hookpost_private.feed_horizons": {"stage": 4, "parsed": "bca7a79d", "restore": "alter table hookpost_private.feed_horizons add constraint feed_horizons_pkey PRIMARY KEY (account_key)"}, "constraint older_secrets_pkey on hookpost_private.older_secrets": {"stage": 4, "parsed": "76419869", "restore": "alter table hookpost_private.older_secrets add constraint older_secrets_pkey PRIMARY KEY (webhook, replaced_at)"}, "function hookpost_private.envelope_schema(text,text,text,jsonb)": {"shape": "e604a475", "stage": 6, "parsed": "393b43fd", "source": "cf697236"}, "function hookpost_private.portal_is_at_secret_limit(bytea,uuid)": {"shape": "3a366d86", "stage": 6, "parsed": "50faf15e", "source": "ec259952"}, "function hookpost_private.portal_preview(bytea,text,jsonb,text)": {"shape": "5c39dc7c", "stage": 6, "parsed": "d2ac99df", "source": "aaa07844"}, "function hookpost_private.public_key(hookpost_private.webhooks)": {"shape": "a6bae822", "stage": 6, "parsed": "d2235d73", "source": "cf697236"}, "function hookpost.declare_event_type(text,text,jsonb,jsonb,text)": {"shape": "e5915396", "stage": 6, "parsed": "0fc48103", "source": "85856afb"}, "function hookpost_private.lock_health(hookpost_private.report[])": {"shape": "898d3cda", "stage": 6, "parsed": "be414ae4", "source": "eb16a21d"}, "function hookpost_private.log_cursor(hookpost_private.log_entry)": {"shape": "7879f96b", "stage": 6, "parsed": "351d6175", "source": "cf697236"}, "function hookpost_private.microseconds(timestamp with time zone)": {"shape": "c77c959f", "stage": 6, "parsed": "a9088ab7", "source": "cf697236"}, "function hookpost_private.open_fields(hookpost_private.webhooks)": {"shape": "df302157", "stage": 6, "parsed": "0edd4977", "source": "cf697236"}, "function hookpost_private.portal_send_test(bytea,uuid,text,text)": {"shape": "773493f3", "stage": 6, "parsed": "bf3cccf4", "source": "9ff1a26d"}, "function hookpost_private.retry_delay(hookpost.settings,integer)": {"shape": "ba0d0123", "stage": 6, "parsed": "209c8529", "source": "a8fb1740"}, "constraint retention_pass_pkey on hookpost_private.retention_pass": {"stage": 4, "parsed": "32746b27", "restore": "alter table hookpost_private.retention_pass add constraint retention_pass_pkey PRIMARY KEY (singleton)"}, "function hookpost_private.redraw_lanes(hookpost_private.webhooks)": {"shape": "3dd4cb85", "stage": 6, "parsed": "dd166073", "source": "a1e40d6f"}, "function hookpost.watch(regclass,text,text,text[],jsonb,text,text)": {"shape": "8de85de1", "stage": 6, "parsed": "60d0c3eb", "source": "af338860"}, "function hookpost_private.ed25519_sum(numeric[],numeric[],numeric)": {"shape": "d6bcb9d2", "stage": 6, "parsed": "dc67bbf9", "source": "2ce96e1b"}, "function hookpost_private.hold_as_asked(hookpost_private.result[])": {"shape": "05d843f8", "stage": 6, "parsed": "bc13841e", "source": "e898ac13"}, "function hookpost_private.note_move(jsonb,text,oid,record,boolean)": {"shape": "dcf8f9ff", "stage": 6, "parsed": "35998cb2", "source": "df52c218"}, "function hookpost_private.oldest_missed(hookpost_private.webhooks)": {"shape": "ed0d08e8", "stage": 6, "parsed": "dd166073", "source": "6532bc25"}, "function hookpost_private.secret_fields(hookpost_private.webhooks)": {"shape": "df302157", "stage": 6, "parsed": "63a127b9", "source": "cf697236"}, "function hookpost_private.webhook_state(hookpost_private.webhooks)": {"shape": "a6bae822", "stage": 6, "parsed": "9dad05b8", "source": "cf697236"}, "constraint stored_settings_pkey on hookpost_private.stored_settings": {"stage": 4, "parsed": "32746b27", "restore": "alter table hookpost_private.stored_settings add constraint stored_settings_pkey PRIMARY KEY (singleton)"}, "constraint unsettled_lanes_pkey on hookpost_private.unsettled_lanes": {"stage": 4, "parsed": "0b061cb6", "restore": "alter table hookpost_private.unsettled_lanes add constraint unsettled_lanes_pkey PRIMARY KEY (id)"}, "constraint webhooks_pause_reason_check on hookpost_private.webhooks": {"stage": 4, "parsed": "0f322727", "restore": "alter table hookpost_private.webhooks add constraint webhooks_pause_reason_check CHECK ((pause_reason = ANY (ARRAY['manual'::text, 'gone'::text, 'failures'::text])))"}, "function hookpost_private.data_for(hookpost_private.events,integer)": {"shape": "cc6dcc6a", "stage": 6, "parsed": "894eceb7", "source": "cf697236"}, "function hookpost_private.measure_versions(jsonb,text,text,integer)": {"shape": "b9512f4b", "stage": 6, "parsed": "ec2e8eab", "source": "a6823439"}, "function hookpost_private.oauth_json(hookpost_private.tokens,jsonb)": {"shape": "dd1b46dc", "stage": 6, "parsed": "b8827a85", "source": "cf697236"}, "function hookpost_private.visible_url(hookpost_private.tokens,text)": {"shape": "7a93cf91", "stage": 6, "parsed": "069c3069", "source": "cf697236"}, "function hookpost_private.watched_events(jsonb,refcursor,refcursor)": {"shape": "425cec66", "stage": 6, "parsed": "f8367f88", "source": "6146a461"}, "function hookpost_private.is_open(hookpost_private.webhooks,integer)": {"shape": "780c0e6f", "stage": 6, "parsed": "770ea19c", "source": "967ae03a"}, "function hookpost_private.record_setbacks(hookpost_private.result[])": {"shape": "05d843f8", "stage": 6, "parsed": "bc13841e", "source": "4cd74fea"}, "function hookpost_private.webhook_json(hookpost_private.tokens,uuid)": {"shape": "d9e41321", "stage": 6, "parsed": "bd971542", "source": "556afab9"}, "constraint refused_contacts_pkey on hookpost_private.refused_contacts": {"stage": 4, "parsed": "fe442df6", "restore": "alter table hookpost_private.refused_contacts add constraint refused_contacts_pkey PRIMARY KEY (account_key, contact)"}, "function hookpost_private.changes_json(hookpost_private.tokens,jsonb)": {"shape": "ddc2f2e3", "stage": 6, "parsed": "2b7893a9", "source": "cf697236"}, "function hookpost_private.resend_obstacle(hookpost_private.log_entry)": {"shape": "d01d6ad1", "stage": 6, "parsed": "e851fdbf", "source": "cf697236"}, "function hookpost.catch_up(uuid,text,timestamp with time zone,integer)": {"shape": "e0f5a58b", "stage": 6, "parsed": "14eb103e", "source": "08716288"}, "function hookpost_private.finish_test(uuid,integer,smallint,text,text)": {"shape": "88dbfc60", "stage": 6, "parsed": "a6f8cdd1", "source": "12695f4d"}, "function hookpost_private.make_due(hookpost_private.webhooks,bigint[])": {"shape": "2a30678b", "stage": 6, "parsed": "269c1d08", "source": "aa2f1881"}, "function hookpost_private.new_link(integer,integer,text,interval,text)": {"shape": "d99295fd", "stage": 6, "parsed": "c08d17a2", "source": "a8fb1740"}, "function hookpost_private.portal_name_to_resolve(bytea,uuid,text,text)": {"shape": "0a567fac", "stage": 6, "parsed": "891e53cf", "source": "585f6616"}, "function hookpost_private.verdict_on(hookpost_private.report,smallint)": {"shape": "fc5e356c", "stage": 6, "parsed": "5edd5cef", "source": "967ae03a"}, "function hookpost_private.version_for(hookpost_private.events,integer)": {"shape": "cc6dcc6a", "stage": 6, "parsed": "5a12af78", "source": "cf697236"}, "constraint older_secrets_webhook_fkey on hookpost_private.older_secrets": {"stage": 5, "parsed": "f228c371", "restore": "alter table hookpost_private.older_secrets add constraint older_secrets_webhook_fkey FOREIGN KEY (webhook) REFERENCES hookpost_private.webhooks(key) ON DELETE CASCADE"}, "constraint test_quotas_account_key_fkey on hookpost_private.test_quotas": {"stage": 5, "parsed": "aa229fba", "restore": "alter table hookpost_private.test_quotas add constraint test_quotas_account_key_fkey FOREIGN KEY (account_key) REFERENCES hookpost_private.accounts(key) ON DELETE CASCADE"}, "function hookpost_private.filled(hookpost_private.template_part[],text)": {"shape": "f8d57130", "stage": 6, "parsed": "6b2671f7", "source": "c9cc5a45"}, "function hookpost_private.mail_html(hookpost.settings,text,text,text[])": {"shape": "a7aa85d6", "stage": 6, "parsed": "4eb337b7", "source": "90996dcf"}, "function hookpost_private.revision_at(integer,timestamp with time zone)": {"shape": "8ddd6805", "stage": 6, "parsed": "ee838ec9", "source": "cf697236"}, "function hookpost_private.with_changes(hookpost_private.webhooks,jsonb)": {"shape": "8f38387a", "stage": 6, "parsed": "338fde57", "source": "f079c397"}, "function hookpost_private.confidential_values(hookpost_private.webhooks)": {"shape": "6fbf5be9", "stage": 6, "parsed": "698e411d", "source": "cf697236"}, "function hookpost_private.portal_create_api_key(bytea,text,uuid,boolean)": {"shape": "0e136a8f", "stage": 6, "parsed": "66052529", "source": "c1be525d"}, "function hookpost_private.portal_link_of_0_1(text,interval,uuid,boolean)": {"shape": "59425084", "stage": 6, "parsed": "d5d6bb41", "source": "12695f4d"}, "function hookpost_private.reference_target(jsonb,jsonb,text[],text,text)": {"shape": "9ac7a85e", "stage": 6, "parsed": "2fa2cf6a", "source": "0a22e8a2"}, "constraint form_answers_account_key_fkey on hookpost_private.form_answers": {"stage": 5, "parsed": "aa229fba", "restore": "alter table hookpost_private.form_answers add constraint form_answers_account_key_fkey FOREIGN KEY (account_key) REFERENCES hookpost_private.accounts(key) ON DELETE CASCADE"}, "function hookpost_private.has_moved_since(integer,timestamp with time zone)": {"shape": "e64d503b", "stage": 6, "parsed": "062b0556", "source": "cf697236"}, "function hookpost_private.portal_rotate_secret(bytea,uuid,double precision)": {"shape": "d84ff4ec", "stage": 6, "parsed": "c9e4d2d6", "source": "12695f4d"}, "function hookpost_private.remove_settled(bigint[],timestamp with time zone)": {"shape": "bd37eb44", "stage": 6, "parsed": "bc63e2c7", "source": "49e51a62"}, "constraint retention_pass_singleton_check on hookpost_private.retention_pass": {"stage": 4, "parsed": "f185b831", "restore": "alter table hookpost_private.retention_pass add constraint retention_pass_singleton_check CHECK (singleton)"}, "function hookpost_private.minus(hookpost_private.load,hookpost_private.load)": {"shape": "d4bd5575", "stage": 6, "parsed": "9dd72804", "source": "967ae03a"}, "function hookpost_private.new_token(text,integer,integer,text,interval,text)": {"shape": "2adb1a5e", "stage": 6, "parsed": "206e38f5", "source": "0319d65c"}, "function hookpost_private.finish(hookpost.settings,hookpost_private.report[])": {"shape": "43a608b3", "stage": 6, "parsed": "381909ed", "source": "a1a6d71f"}, "function hookpost_private.log_types(integer,hookpost_private.delivery_status)": {"shape": "4b857e4c", "stage": 6, "parsed": "7f5dfef4", "source": "870a7e6f"}, "constraint stored_settings_singleton_check on hookpost_private.stored_settings": {"stage": 4, "parsed": "f185b831", "restore": "alter table hookpost_private.stored_settings add constraint stored_settings_singleton_check CHECK (singleton)"}, "function hookpost_private.record_action(integer,text,jsonb,text,integer,jsonb)": {"shape": "2873abcf", "stage": 6, "parsed": "79b46ebf", "source": "001156df"}, "function hookpost_private.without_last(double precision,hookpost_private.load)": {"shape": "6ba2e5d9", "stage": 6, "parsed": "12e58d8d", "source": "967ae03a"}, "function hookpost_private.is_cut_off(hookpost_private.webhooks,integer,boolean)": {"shape": "a4070f79", "stage": 6, "parsed": "2e7a1694", "source": "967ae03a"}, "function hookpost_private.tokens_left(integer,integer,timestamp with time zone)": {"shape": "52fe66a3", "stage": 6, "parsed": "9c40c424", "source": "ca4723c9"}, "function hookpost.missed(uuid,timestamp with time zone,timestamp with time zone)": {"shape": "19bfcb94", "stage": 6, "parsed": "cbe46d1e", "source": "cef887fb"}, "function hookpost_private.history_page(integer,timestamp with time zone,integer)": {"shape": "650f06c9", "stage": 6, "parsed": "71ab9b19", "source": "aec26675"}, "function hookpost_private.visible_response(hookpost_private.tokens,integer,text)": {"shape": "a2e90b9d", "stage": 6, "parsed": "485b605a", "source": "cf697236"}, "constraint refused_contacts_account_key_fkey on hookpost_private.refused_contacts": {"stage": 5, "parsed": "aa229fba", "restore": "alter table hookpost_private.refused_contacts add constraint refused_contacts_account_key_fkey FOREIGN KEY (account_key) REFERENCES hookpost_private.accounts(key) ON DELETE CASCADE"}, "function hookpost_private.checked_watch(regclass,text,text,text[],jsonb,text,text)": {"shape": "6cff6496", "stage": 6, "parsed": "e4343f33", "source": "a627a77b"}, "function hookpost_private.tell_operator(hookpost.settings,text,integer,text,jsonb)": {"shape": "8fd103b7", "stage": 6, "parsed": "4be85598", "source": "c056432c"}, "function hookpost_private.pause_for(hookpost.settings,hookpost_private.health,text)": {"shape": "8dde40db", "stage": 6, "parsed": "7de49c28", "source": "a996bd90"}, "function hookpost_private.portal_save_webhook(bytea,uuid,jsonb,inet[],inet[],jsonb)": {"shape": "abc4708e", "stage": 6, "parsed": "e170a8c4", "source": "96e4a19c"}, "function hookpost_private.queue_mails(integer,integer,text,timestamp with time zone)": {"shape": "fd0e6a52", "stage": 6, "parsed": "1e808bfa", "source": "a8fb1740"}, "function hookpost_private.record_change(integer,text,hookpost_private.webhooks,text)": {"shape": "7733c1b8", "stage": 6, "parsed": "e55d2051", "source": "13c56a08"}, "function hookpost_private.tell_failures(hookpost.settings,hookpost_private.result[])": {"shape": "79a89c42", "stage": 6, "parsed": "6f9ee0be", "source": "065a9b99"}, "function hookpost_private.portal_changes(bytea,uuid,timestamp with time zone,integer)": {"shape": "31ad6a16", "stage": 6, "parsed": "e102b8bc", "source": "3b2992a0"}, "function hookpost_private.accept(hookpost.settings,hookpost_private.report[],integer[])": {"shape": "b0a1b8e4", "stage": 6, "parsed": "f50c537f", "source": "20392741"}, "function hookpost_private.check_range(timestamp with time zone,timestamp with time zone)": {"shape": "3d3b4036", "stage": 6, "parsed": "be7158b0", "source": "a8fb1740"}, "function hookpost.recover(uuid,timestamp with time zone,timestamp with time zone,boolean)": {"shape": "00922d88", "stage": 6, "parsed": "9437d298", "source": "a1f387a2"}, "function hookpost_private.portal_noted_webhooks(bytea,text,timestamp with time zone,uuid)": {"shape": "3aca6571", "stage": 6, "parsed": "e3934898", "source": "bc4bf95c"}, "function hookpost_private.envelope(uuid,text,text,timestamp with time zone,text,text,text)": {"shape": "a6bbbc91", "stage": 6, "parsed": "9a7db62d", "source": "5bcd7b1d"}, "function hookpost_private.portal_catch_up(bytea,uuid,text,timestamp with time zone,integer)": {"shape": "b7450da2", "stage": 6, "parsed": "ead40bc6", "source": "cef887fb"}, "function hookpost_private.why_passed_over(hookpost_private.webhooks,hookpost_private.events)": {"shape": "4df84bb9", "stage": 6, "parsed": "390ba590", "source": "8423cd3a"}, "function hookpost_private.changes_between(hookpost_private.webhooks,hookpost_private.webhooks)": {"shape": "8a1f3852", "stage": 6, "parsed": "c7c9a56c", "source": "cf697236"}, "function hookpost_private.emit_of_0_1(text,text,jsonb,text,timestamp with time zone,text,text)": {"shape": "7b24fac1", "stage": 6, "parsed": "1e97c19c", "source": "12695f4d"}, "function hookpost_private.update_health(hookpost.settings,hookpost_private.result[],integer[])": {"shape": "1fb95b04", "stage": 6, "parsed": "81af645f", "source": "3e9eee06"}, "function hookpost.emit(text,text,jsonb,text,timestamp with time zone,text,text,jsonb,text,text)": {"shape": "4bf4dd72", "stage": 6, "parsed": "4abad639", "source": "7cf1402f"}, "function hookpost_private.wake(integer[],timestamp with time zone[],timestamp with time zone[])": {"shape": "c9134767", "stage": 6, "parsed": "21c87963", "source": "e7308112"}, "function hookpost_private.keep_tokens(integer,integer,timestamp with time zone,double precision)": {"shape": "5aa66066", "stage": 6, "parsed": "7b376ee6", "source": "0826ee1c"}, "function hookpost_private.portal_missed(bytea,uuid,timestamp with time zone,timestamp with time zone)": {"shape": "c2f288d5", "stage": 6, "parsed": "49f91bba", "source": "9bb5a089"}, "function hookpost_private.claim(hookpost.settings,boolean,hookpost_private.load,hookpost_private.load)": {"shape": "5a9445fa", "stage": 6, "parsed": "3cded8d3", "source": "e537325d"}, "function hookpost_private.take_wakeups(boolean,integer,timestamp with time zone,timestamp with time zone)": {"shape": "e0c6d4bf", "stage": 6, "parsed": "402dbb9f", "source": "2533866d"}, "function hookpost_private.create_webhook_of_0_1(text,text,text[],jsonb,text,text,text,integer,integer,jsonb)": {"shape": "6762887a", "stage": 6, "parsed": "1b814dcf", "source": "12695f4d"}, "function hookpost_private.feed_page(hookpost_private.webhooks,text,timestamp with time zone,integer,boolean)": {"shape": "1b00ba77", "stage": 6, "parsed": "8793e095", "source": "6afae55c"}, "function hookpost_private.portal_recover(bytea,uuid,timestamp with time zone,timestamp with time zone,boolean)": {"shape": "d1da73a1", "stage": 6, "parsed": "de01f284", "source": "12695f4d"}, "function hookpost_private.portal_emit(bytea,text,text,text,text,timestamp with time zone,text,text,text,text,text)": {"shape": "f0e72adc", "stage": 6, "parsed": "0a6ad239", "source": "760346e3"}, "function hookpost_private.count_missed(hookpost_private.webhooks,timestamp with time zone,timestamp with time zone)": {"shape": "85f84b85", "stage": 6, "parsed": "bb3ba4cb", "source": "b765da61"}, "function hookpost_private.log_page(integer[],text,text,timestamp with time zone,hookpost_private.log_entry,integer)": {"shape": "88c42999", "stage": 6, "parsed": "aafbd92c", "source": "5f5611c8"}, "function hookpost.discard_events(timestamp with time zone,timestamp with time zone,text[],text,jsonb,boolean,integer)": {"shape": "cbdd7f96", "stage": 6, "parsed": "2d5b1be3", "source": "93b5f8ce"}, "function hookpost_private.missed_deliveries(hookpost_private.webhooks,timestamp with time zone,timestamp with time zone)": {"shape": "8c1466a3", "stage": 6, "parsed": "153c95b0", "source": "cf697236"}, "function hookpost.create_webhook(text,text,text[],jsonb,text,text,text,integer,integer,jsonb,jsonb,text,boolean,jsonb,text)": {"shape": "42eba8e7", "stage": 6, "parsed": "d5da31ba", "source": "c8542f75"}, "function hookpost_private.store_event(text,text,text,jsonb,text,timestamp with time zone,text,text,text,text,jsonb,integer)": {"shape": "657c68f9", "stage": 6, "parsed": "14c2a096", "source": "0865bee7"}, "function hookpost_private.delivery_json(uuid,uuid,text,text,text,integer,timestamp with time zone,text,timestamp with time zone)": {"shape": "f5a77036", "stage": 6, "parsed": "1a4b3ef3", "source": "cf697236"}, "function hookpost_private.next_in_order(integer,integer,timestamp with time zone,timestamp with time zone,bigint[],integer,integer)": {"shape": "6198aa28", "stage": 6, "parsed": "9853b13a", "source": "b8b9599a"}, "function hookpost_private.queue_run(hookpost_private.webhooks,text,text,timestamp with time zone,hookpost_private.log_entry,integer)": {"shape": "c527e20d", "stage": 6, "parsed": "6c41bd93", "source": "e424f386"}, "function hookpost_private.portal_deliveries(bytea,uuid,text,text,timestamp with time zone,timestamp with time zone,text,text,integer)": {"shape": "422855e3", "stage": 6, "parsed": "adcbec67", "source": "e61b4bf9"}, "function hookpost_private.log_run(integer,hookpost_private.delivery_status,text,timestamp with time zone,hookpost_private.log_entry,integer)": {"shape": "18e2df91", "stage": 6, "parsed": "82b8cca7", "source": "70207f9a"}, "function hookpost_private.exchange(text,integer,integer,bigint,bigint,bigint[],integer[],bigint[],bigint[],integer[],smallint[],text[],text[])": {"shape": "3a78c73e", "stage": 6, "parsed": "ae55e3f7", "source": "12695f4d"}}}, "migrations": {"V1__core.sql": "98b551b51d8860d0", "V6__mail.sql": "f3b04841bd0de037", "V4__queue.sql": "060c9a86c1442e6c", "V8__forms.sql": "571b37107c2de7d0", "V11__order.sql": "f78c5126da635337", "V2__portal.sql": "db9fc6656038498d", "V5__watches.sql": "13fcdb16a680d9d6", "V7__history.sql": "4889d08f511b1432", "V13__imports.sql": "9f89ad1ce72bfa5e", "V3__features.sql": "93f9d60fba4a8883", "V9__recovery.sql": "a76f071a31caef72", "V10__requests.sql": "95c8246d23532d0e", "V12__app_keys.sql": "fc1e1b5d12c984e2"}, "oldest_binary": [0, 2, 0]}$record$::jsonb$_$;


--
-- Name: is_app(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_app() RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN true;


--
-- Name: is_built_in(oid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_built_in(type oid) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
declare
  first_user_oid constant oid := 16384::oid;
begin
  while type >= first_user_oid loop
    type := (select coalesce(nullif(t.typbasetype, 0), nullif(t.typelem, 0)) from pg_catalog.pg_type t
      where t.oid = type and (t.typtype = 'd' or t.typsubscript = 'array_subscript_handler'::regproc));
  end loop;
  return type is not null;
end
$$;


--
-- Name: is_open(hookpost_private.webhooks, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_open(w hookpost_private.webhooks, generation integer) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((w).open_generation = generation);


--
-- Name: is_cut_off(hookpost_private.webhooks, integer, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_cut_off(w hookpost_private.webhooks, generation integer, is_being_sent boolean) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((NOT hookpost_private.is_open(w, generation)) AND (NOT is_being_sent));


--
-- Name: is_final_refusal(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_final_refusal(step text, reply text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (CASE step WHEN 'address'::text THEN true WHEN 'recipient'::text THEN ((reply ~ '^5'::text) AND (reply !~ '^530|^... 5[.](7[.]|1[.][78])'::text)) WHEN 'message'::text THEN ((reply ~ '^5'::text) AND (reply !~ '^530'::text)) ELSE NULL::boolean END IS TRUE);


--
-- Name: is_outage(timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_outage(since timestamp with time zone) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
declare
  failing bigint;
  answering text[] := array[]::text[];
  host text;
begin
  select count(distinct a.host) into failing
  from (
    select min(hookpost_private.url_host(f.url)) as host
    from hookpost_private.failing_webhooks f
    where f.last_failed_at >= since
    group by f.account_key
  ) a;
  if failing < 10 then
    return false;
  end if;
  -- Successes are not counted anywhere, so look at each webhook's newest deliveries until there are enough.
  for host in
    select hookpost_private.url_host(w.url)
    from hookpost_private.webhooks w
    where w.open_generation > 0 and exists (
      select from (select d.status, d.attempted_at from hookpost_private.deliveries d where d.webhook = w.key order by d.event desc limit 5) d
      where d.status = 'succeeded' and d.attempted_at >= since
    )
  loop
    if host <> all (answering) then
      answering := answering || host;
    end if;
    if cardinality(answering) * 9 > failing then
      return false;
    end if;
  end loop;
  return true;
end
$$;


--
-- Name: is_portal(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_portal() RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN true;


--
-- Name: is_reader(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_reader() RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN true;


--
-- Name: is_set_of_strings(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_set_of_strings(value jsonb) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN CASE jsonb_typeof(value) WHEN 'array'::text THEN (jsonb_array_length(value) = (SELECT count(DISTINCT e.value) AS count FROM jsonb_array_elements(is_set_of_strings.value) e(value) WHERE (jsonb_typeof(e.value) = 'string'::text))) ELSE false END;


--
-- Name: is_slow(integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_slow(duration_ms integer) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (duration_ms >= 1000);


--
-- Name: is_small(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_small(data jsonb) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN (pg_column_size((data #> '{}'::text[])) <= 4096);


--
-- Name: is_standard_secret(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_standard_secret(secret text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (secret ~ '^whsec_([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{4}|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=|[A-Za-z0-9+/][AQgw]==)$'::text);


--
-- Name: is_worker(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_worker() RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN true;


--
-- Name: json_count(text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.json_count(argument text, value jsonb) RETURNS integer
    LANGUAGE plpgsql
    AS $_$
declare
  digits text := hookpost_private.trimmed(value #>> '{}');
begin
  if (case when digits ~ '^[0-9]{1,7}([.]0+)?$' then digits::numeric not between 1 and 1000000 else digits is not null end) then
    perform hookpost_private.refuse(argument, format('%s is not a whole number from 1 to 1000000', hookpost_private.shown(digits)));
  end if;
  return digits::numeric::integer;
end
$_$;


--
-- Name: json_flag(text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.json_flag(argument text, value jsonb) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
declare
  word text := lower(hookpost_private.trimmed(value #>> '{}') collate "C");
begin
  if word not in ('true', 'false') then
    perform hookpost_private.refuse(argument, format('%s is neither true nor false', hookpost_private.shown(word)));
  end if;
  return word::boolean;
end
$$;


--
-- Name: json_pointer(text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.json_pointer(path text[]) RETURNS text
    LANGUAGE sql STABLE
    RETURN ('#'::text || array_to_string(ARRAY(SELECT ('/'::text || replace(replace(step.step, '~'::text, '~0'::text), '/'::text, '~1'::text)) FROM unnest(json_pointer.path) step(step)), ''::text));


--
-- Name: json_text(text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.json_text(argument text, value jsonb) RETURNS text
    LANGUAGE plpgsql
    AS $$
begin
  if jsonb_typeof(value) <> 'string' then
    perform hookpost_private.refuse(argument, format('must be a string, not a JSON %s', jsonb_typeof(value)));
  end if;
  return value #>> '{}';
end
$$;


--
-- Name: keep_tokens(integer, integer, timestamp with time zone, double precision); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.keep_tokens(webhook integer, rate_limit integer, moment timestamp with time zone, tokens double precision) RETURNS timestamp with time zone
    LANGUAGE plpgsql STRICT
    AS $$
#variable_conflict use_variable
begin
  delete from hookpost_private.allowances a
  where a.webhook = webhook and a.counted_at = (select max(a.counted_at) from hookpost_private.allowances a where a.webhook = webhook);
  insert into hookpost_private.allowances (webhook, counted_at, tokens) values (webhook, moment, tokens);
  return case when tokens < 1 then moment + interval '1 second' * greatest((1 - tokens) / rate_limit, 0.02) end;
end
$$;


--
-- Name: keep_up(text, uuid, text); Type: PROCEDURE; Schema: hookpost_private; Owner: -
--

CREATE PROCEDURE hookpost_private.keep_up(IN environment text, IN worker uuid, IN version text, OUT answer json)
    LANGUAGE plpgsql
    AS $$
declare
  mail_waiting boolean := hookpost_private.tend(environment);
begin
  commit;
  answer := json_build_object('mail_waiting', mail_waiting, 'wait_ms', case when hookpost_private.clean_up(environment, worker, version) then 0 else 1000 end);
  commit;
end
$$;


--
-- Name: keyword_fault(text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.keyword_fault(keyword text, value jsonb) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
declare
  types constant jsonb := '["object", "array", "string", "number", "integer", "boolean", "null"]'::jsonb;
  type text := jsonb_typeof(value);
  number numeric := case type when 'number' then value::numeric end;
  layout text := hookpost_private.subschema_layout(keyword, value);
begin
  case
    when keyword = 'type' then
      if not (types @> value and value <> '[]') or (type = 'array' and not hookpost_private.is_set_of_strings(value)) then
        return 'must be a type of JSON Schema, or a list of different ones';
      end if;
    when keyword = 'required' then
      return case when not hookpost_private.is_set_of_strings(value) then 'must be a list of different names' end;
    when keyword in ('dependentRequired', 'dependencies') then
      if type <> 'object' or exists (
        select from hookpost_private.json_entries(value) e
        where (keyword = 'dependentRequired' or jsonb_typeof(e.value) = 'array') and not hookpost_private.is_set_of_strings(e.value)
      ) then
        return 'must be an object of lists of different names';
      end if;
    when layout = 'object' then
      return case when type <> 'object' then 'must be an object' end;
    when layout = 'array' then
      return case when type <> 'array' or value = '[]' then 'must be a list of at least one schema' end;
    when keyword in ('enum', 'examples') then
      return case when type <> 'array' then 'must be a list' end;
    when keyword in (
      '$ref', '$dynamicRef', '$recursiveRef', '$id', '$anchor', '$dynamicAnchor', '$schema', '$comment', 'title', 'description',
      'format', 'pattern', 'contentEncoding', 'contentMediaType'
    ) then
      return case when type <> 'string' then 'must be a string' end;
    when keyword in ('uniqueItems', 'deprecated', 'readOnly', 'writeOnly') then
      return case when type <> 'boolean' then 'must be true or false' end;
    when keyword in ('minimum', 'maximum') then
      return case when type <> 'number' then 'must be a number' end;
    when keyword in ('exclusiveMinimum', 'exclusiveMaximum') then
      return case when type not in ('number', 'boolean') then 'must be a number' end;
    when keyword = 'multipleOf' then
      return case when (number > 0) is not true then 'must be a number above zero' end;
    when keyword ~ '^(min|max)(Length|Items|Properties|Contains)$' then
      return case when (number >= 0 and number = trunc(number)) is not true then 'must be a whole number, zero or more' end;
    when keyword = 'externalDocs' then
      if not (value ? 'url' and hookpost_private.has_only(value, '{"url": "string", "description": "string"}')) then
        return 'must be an object with a url, and perhaps a description';
      end if;
    when keyword = 'xml' then
      if not hookpost_private.has_only(value, '{"name": "string", "namespace": "string", "prefix": "string", "attribute": "boolean", "wrapped": "boolean"}') then
        return 'must be an XML object of OpenAPI';
      end if;
    when keyword = 'discriminator' then
      if not (value ? 'propertyName' and hookpost_private.has_only(value, '{"propertyName": "string", "mapping": "object"}'))
        or value @? 'strict $.mapping.* ? (@.type() != "string")'
      then
        return 'must be an object with a propertyName, and perhaps a mapping to strings';
      end if;
    else
      null;
  end case;
  return null;
end
$_$;


--
-- Name: lane(integer, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.lane(webhook integer, ordering_key text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN (((webhook)::text || ' '::text) || COALESCE(ordering_key, ''::text));


--
-- Name: lease(text, jsonb, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.lease(environment text, room jsonb, noticed integer) RETURNS jsonb
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  settings hookpost.settings := hookpost_private.begin_step(environment);
  capacity hookpost_private.load := jsonb_populate_record(null::hookpost_private.load, room -> 'capacity');
  quick_open hookpost_private.load := jsonb_populate_record(null::hookpost_private.load, room -> 'quick');
  slow_open hookpost_private.load := jsonb_populate_record(null::hookpost_private.load, room -> 'slow');
  claimed_by timestamptz;
  slow record;
  quick record;
  rest_ms integer := 0;
  wait_ms integer;
begin
  perform hookpost_private.skip_flush();
  if settings.hold_sending then
    capacity := (0, 0::bigint);
  end if;
  -- Webhooks that are slow or not yet known go first, but leave a quarter to the quick ones.
  slow := hookpost_private.claim(settings, false, hookpost_private.without_last(0.25, hookpost_private.minus(capacity, quick_open)), slow_open);
  quick := hookpost_private.claim(settings, true, hookpost_private.minus(hookpost_private.minus(capacity, slow_open), slow.leased), quick_open);

  claimed_by := clock_timestamp();
  if slow.has_more or quick.has_more then
    wait_ms := 0;
  elsif noticed > 1 then
    -- Events come faster than turns. Letting some gather is far cheaper than a turn for each.
    wait_ms := least(2 * noticed, 15);
    rest_ms := case when slow.has_backlog or quick.has_backlog then 0 else wait_ms end;
  else
    select least(hookpost_private.ask_for_bell(settings), ceil(date_part('epoch', min(k.wake_at) - claimed_by) * 1000)) into wait_ms
    from unnest(array[true, false]) class (is_quick),
      lateral (select min(k.wake_at) as wake_at from hookpost_private.wakeups k where k.is_quick = class.is_quick and k.wake_at > claimed_by) k;
  end if;

  return jsonb_build_object(
    'quick_lease', quick.lease,
    'slow_lease', slow.lease,
    -- A request that started later could still be open when its lease runs out.
    'start_within_ms', date_part('epoch', hookpost_private.lease_margin() - interval '5 seconds') * 1000,
    'rest_ms', rest_ms,
    'wait_ms', wait_ms,
    'tests_waiting', not settings.hold_sending and exists (select from hookpost_private.tests t where t.expires_at is null),
    'brand', settings.brand,
    'request_timeout_ms', round(date_part('epoch', settings.request_timeout) * 1000),
    'allowed_networks', array_to_string(settings.allowed_networks, ' ')
  );
end
$$;


--
-- Name: lease_margin(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.lease_margin() RETURNS interval
    LANGUAGE sql IMMUTABLE
    RETURN '00:00:20'::interval;


--
-- Name: leased_requests(text, bigint); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.leased_requests(environment text, lease bigint) RETURNS TABLE(webhook integer, revision integer, event bigint, delivery uuid, attempt integer, type text, traceparent text, body text, refusal text, webhook_id uuid, url text, signing text, headers text[], secrets text[], private_keys bytea[], oauth jsonb, ca_certificate text)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
begin
  perform hookpost_private.begin_step(environment);
  return query
  select held.webhook, w.revision, r.event, r.id, r.attempts + 1, r.type collate "default", r.traceparent, r.body collate "default",
    case when r.id is not null and r.body is null then hookpost_private.too_large_error() end,
    case when r.nth = 1 then w.id end, case when r.nth = 1 then w.url end, case when r.nth = 1 then w.signing end,
    case when r.nth = 1 then w.headers end, case when r.nth = 1 then w.secrets end, case when r.nth = 1 then w.private_keys end,
    case when r.nth = 1 then w.oauth end, case when r.nth = 1 then w.ca_certificate end
  from (select o.webhook, array_agg(o.event) as events from hookpost_private.open_requests o where o.lease = lease group by o.webhook) held
  -- Each `offset 0` has its columns worked out once, and not again at every use.
  left join lateral (select * from hookpost_private.destinations w where w.key = held.webhook and w.url <> '' offset 0) w on true
  cross join lateral (
    select wanted.event, wanted.nth, e.id, e.type, e.traceparent,
      case when e.id is not null then
        hookpost_private.filled(w.template_parts, hookpost_private.envelope(e.id, e.type, e.version, e.occurred_at, w.account, e.resource_url, e.data))
      end as body,
      (select q.attempts from hookpost_private.queue q where q.webhook = held.webhook and q.event = wanted.event)
    from unnest(held.events) with ordinality wanted (event, nth)
    left join lateral (
      select hookpost_private.delivery_id(w.id, e.id) as id, e.type, e.occurred_at, e.resource_url, e.traceparent,
        hookpost_private.version_for(e, w.key) as version, hookpost_private.data_for(e, w.key) as data
      from hookpost_private.events e
      where e.seq = wanted.event
      offset 0
    ) e on true
    order by wanted.nth
    offset 0
  ) r;
end
$$;


--
-- Name: left_behind(jsonb, text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.left_behind(thing jsonb, VARIADIC fields text[]) RETURNS text[]
    LANGUAGE sql IMMUTABLE
    RETURN ARRAY(SELECT (('its '::text || f.f) || ' has no place here'::text) FROM unnest(left_behind.fields) f(f) WHERE ((left_behind.thing -> f.f) <> ALL (ARRAY['null'::jsonb, '{}'::jsonb, '[]'::jsonb, '""'::jsonb, 'false'::jsonb])));


--
-- Name: like_patterns(text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.like_patterns(events text[]) RETURNS text[]
    LANGUAGE sql IMMUTABLE
    RETURN ARRAY(SELECT replace(replace(type.type, '_'::text, '\_'::text), '*'::text, '%'::text) AS replace FROM unnest(like_patterns.events) type(type));


--
-- Name: lock_health(hookpost_private.report[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.lock_health(reports hookpost_private.report[], OUT locked integer[], OUT busy integer[]) RETURNS record
    LANGUAGE plpgsql
    AS $$
begin
  select coalesce(array_agg(r.webhook) filter (where w.key is not null), '{}'), coalesce(array_agg(r.webhook) filter (where w.key is null), '{}')
  into locked, busy
  from (
    select r.webhook
    from unnest(reports) r
    group by r.webhook
    having not bool_and((r.status_code between 200 and 299 and not hookpost_private.is_slow(r.duration_ms)) is true)
      or (select not h.slow and h.failing_since is null from hookpost_private.health h where h.webhook = r.webhook) is not true
      or (select w.ordered from hookpost_private.webhooks w where w.key = r.webhook)
  ) r
  left join lateral (select w.key from hookpost_private.webhooks w where w.key = r.webhook for no key update skip locked) w on true;
end
$$;


--
-- Name: log_cursor(hookpost_private.log_entry); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.log_cursor(entry hookpost_private.log_entry) RETURNS text
    LANGUAGE sql STABLE
    RETURN (to_char(((entry).created_at AT TIME ZONE 'UTC'::text), 'YYYYMMDD"T"HH24MISS.US"Z"'::text) || replace(((entry).id)::text, '-'::text, ''::text));


--
-- Name: log_page(integer[], text, text, timestamp with time zone, hookpost_private.log_entry, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.log_page(webhooks integer[], shown text, type text, since timestamp with time zone, before hookpost_private.log_entry, most integer) RETURNS hookpost_private.log_entry[]
    LANGUAGE plpgsql STABLE
    AS $$
#variable_conflict use_variable
declare
  run record;
  page hookpost_private.log_entry[];
begin
  page := array(
    select e
    from hookpost_private.webhooks w, unnest(hookpost_private.queue_run(w, shown, type, since, before, most)) e
    where w.key = any (webhooks)
    order by 1 desc limit most
  );

  for run in
    select w.key, s.stored, t.type, h.heads[1] as head
    from unnest(webhooks) w (key)
    cross join unnest('{succeeded, failed}'::hookpost_private.delivery_status[]) s (stored)
    cross join lateral (select type where type is not null union all select hookpost_private.log_types(w.key, s.stored) where type is null) t (type)
    cross join hookpost_private.log_run(w.key, s.stored, t.type, since, before, 1) h (heads)
    where h.heads <> '{}' and s.stored::text = coalesce(shown, s.stored::text)
    order by head desc limit most
  loop
    -- Once the page is full, only what is newer than its last entry can get in.
    exit when run.head < page[most];
    page := array(
      select e
      from unnest(page || hookpost_private.log_run(
        run.key, run.stored, run.type, coalesce((page[most]).created_at, since), before, most
      )) e
      order by 1 desc limit most
    );
  end loop;
  return page;
end
$$;


--
-- Name: log_run(integer, hookpost_private.delivery_status, text, timestamp with time zone, hookpost_private.log_entry, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.log_run(webhook integer, stored hookpost_private.delivery_status, type text, since timestamp with time zone, before hookpost_private.log_entry, most integer) RETURNS hookpost_private.log_entry[]
    LANGUAGE plpgsql STABLE
    SET enable_sort TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
#variable_conflict use_variable
begin
  if stored = 'succeeded' then
    return array(
      select e.entry
      from hookpost_private.deliveries d, lateral (select (d.created_at, d.event, d.webhook, d.id)::hookpost_private.log_entry) e (entry)
      where d.webhook = webhook and d.status = 'succeeded' and d.type = type and d.created_at between since and before.created_at
        and e.entry < before
      order by d.created_at desc, d.event desc limit most
    );
  end if;
  return array(
    select e.entry
    from hookpost_private.deliveries d, lateral (select (d.created_at, d.event, d.webhook, d.id)::hookpost_private.log_entry) e (entry)
    where d.webhook = webhook and d.status = 'failed' and d.type = type and d.created_at between since and before.created_at
      and e.entry < before
    order by d.created_at desc, d.event desc limit most
  );
end
$$;


--
-- Name: log_search(integer, integer[], text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.log_search(account_key integer, webhooks integer[], id text) RETURNS hookpost_private.log_entry[]
    LANGUAGE plpgsql STABLE
    AS $_$
#variable_conflict use_variable
declare
  trimmed text := hookpost_private.trimmed(id);
  entries hookpost_private.log_entry[];
begin
  entries := array(
    select (e.created_at, e.seq, w.key, null)::hookpost_private.log_entry
    from hookpost_private.events e, unnest(webhooks) w (key)
    where e.account_key = account_key and e.id in (id, trimmed)
  );
  if entries = '{}' and trimmed ~* '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' then
    entries := array[hookpost_private.find_delivery(trimmed::uuid, webhooks)];
  end if;
  return entries;
end
$_$;


--
-- Name: log_types(integer, hookpost_private.delivery_status); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.log_types(webhook integer, stored hookpost_private.delivery_status) RETURNS SETOF text
    LANGUAGE plpgsql STABLE
    SET enable_sort TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
#variable_conflict use_variable
declare
  type text := '';
begin
  loop
    if stored = 'succeeded' then
      select d.type into type from hookpost_private.deliveries d
      where d.webhook = webhook and d.status = 'succeeded' and d.type > type order by d.type limit 1;
    else
      select d.type into type from hookpost_private.deliveries d
      where d.webhook = webhook and d.status = 'failed' and d.type > type order by d.type limit 1;
    end if;
    exit when type is null;
    return next type;
  end loop;
end
$$;


--
-- Name: mail_html(hookpost.settings, text, text, text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.mail_html(settings hookpost.settings, language text, body text, arguments text[]) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $_$
declare
  escaped text[] := array(select hookpost_private.html_escaped(unnest(arguments)));
begin
  if settings.logo_url is null and settings.accent_color is null then
    return null;
  end if;
  escaped[4] := format('<a href="%1$s">%1$s</a>', escaped[4]);
  return concat(
    '<!doctype html><html lang="', language, '"><body><div style="max-width:36em;font-family:sans-serif;overflow-wrap:anywhere',
    ';padding-top:16px;border-top:4px solid ' || settings.accent_color, E'">\n',
    '<p><img src="' || hookpost_private.html_escaped(settings.logo_url) || '" alt="' || escaped[1] || E'" height="40"></p>\n',
    '<p>', replace(replace(format(hookpost_private.html_escaped(body), variadic escaped), E'\n\n', '</p><p>'), E'\n', '<br>'),
    E'</p>\n</div></body></html>\n'
  );
end
$_$;


--
-- Name: mail_template(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.mail_template(topic text, language text, OUT subject text, OUT body text) RETURNS record
    LANGUAGE sql IMMUTABLE
    BEGIN ATOMIC
 SELECT
         CASE
             WHEN ((topic = 'failing'::text) AND (language = 'de'::text)) THEN '%1$s: Ihr Webhook schlägt fehl'::text
             WHEN (topic = 'failing'::text) THEN '%1$s: your webhook is failing'::text
             WHEN (language = 'de'::text) THEN '%1$s: Ihr Webhook wurde pausiert'::text
             ELSE '%1$s: your webhook was paused'::text
         END AS "case",
         CASE
             WHEN ((topic = 'failing'::text) AND (language = 'de'::text)) THEN concat_ws('

'::text, 'Guten Tag,', 'seit dem %5$s ist jede Anfrage von %1$s an diesen Webhook von %2$s fehlgeschlagen:
%3$s', 'Er ist noch aktiv. Wenn %6$s Zustellungen in Folge endgültig fehlschlagen, wird er pausiert.', 'Hier sehen Sie die Fehler und können ein Testereignis senden:
%4$s')
             WHEN (topic = 'failing'::text) THEN concat_ws('

'::text, 'Hello,', 'Since %5$s, every request from %1$s to this webhook of %2$s has failed:
%3$s', 'It is still active. If %6$s deliveries in a row fail for good, it will be paused.', 'See the errors and send a test event here:
%4$s')
             WHEN (language = 'de'::text) THEN concat_ws('

'::text, 'Guten Tag,', '%1$s hat diesen Webhook von %2$s pausiert:
%3$s',
             CASE topic
                 WHEN 'gone'::text THEN 'Grund: Der Empfänger hat mit 410 Gone geantwortet.'::text
                 ELSE 'Grund: %6$s Zustellungen in Folge sind fehlgeschlagen.'::text
             END, 'Solange er pausiert ist, werden keine Ereignisse gesendet. Beheben Sie die Ursache und setzen Sie den Webhook hier fort:
%4$s', 'Mit „Nachholen“ erhalten Sie danach alles, was Sie verpasst haben. Die Fehler begannen am %5$s.')
             ELSE concat_ws('

'::text, 'Hello,', '%1$s has paused this webhook of %2$s:
%3$s',
             CASE topic
                 WHEN 'gone'::text THEN 'Reason: the receiver answered 410 Gone.'::text
                 ELSE 'Reason: %6$s deliveries in a row have failed.'::text
             END, 'No events are sent while it is paused. Fix the cause, then resume the webhook here:
%4$s', 'After that, "Recover" sends everything that you missed. The failures began on %5$s.')
         END AS concat_ws;
END;


--
-- Name: make_due(hookpost_private.webhooks, bigint[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.make_due(w hookpost_private.webhooks, seqs bigint[]) RETURNS integer
    LANGUAGE plpgsql
    AS $$
declare
  moment timestamptz := clock_timestamp();
  hurried integer;
  revived integer;
begin
  update hookpost_private.queue q
  set generation = greatest(q.generation, w.generation), due_at = moment
  where q.webhook = w.key and q.event = any (seqs);
  get diagnostics hurried = row_count;

  with ended as (
    delete from hookpost_private.deliveries d where d.webhook = w.key and d.event = any (seqs) returning d.*
  ),
  successes as (
    insert into hookpost_private.attempts (event, started_at, webhook, number, duration_ms, status_code, revision)
    select d.event, d.attempted_at, d.webhook, d.attempts, d.duration_ms, d.status_code, d.revision from ended d where d.status = 'succeeded'
  )
  insert into hookpost_private.queue (event, created_at, due_at, webhook, generation, size, attempts, interruptions, type, id, attempted_at, error, lane)
  select d.event, d.created_at, moment, d.webhook, w.generation, octet_length(hookpost_private.data_for(e, w.key)),
    d.attempts, d.interruptions, d.type, d.id, d.attempted_at, nullif(d.error, hookpost_private.disabled_error()),
    case when w.ordered then hookpost_private.lane(w.key, e.ordering_key) end
  from ended d
  join hookpost_private.events e on e.seq = d.event
  order by d.event;
  get diagnostics revived = row_count;

  perform hookpost_private.wake(array[w.key], array[moment], array[clock_timestamp()]);
  return hurried + revived;
end
$$;


--
-- Name: managed_keys(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.managed_keys(token bytea) RETURNS uuid[]
    LANGUAGE plpgsql STABLE
    AS $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'manage');
begin
  return array(
    select k.id from hookpost_private.tokens k
    where k.kind = 'api_key' and k.account_key = t.account_key and (t.webhook is null or k.webhook = t.webhook)
    order by k.created_at
  );
end
$$;


--
-- Name: deliveries; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.deliveries (
    event bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    id uuid NOT NULL,
    webhook integer NOT NULL,
    status hookpost_private.delivery_status NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    interruptions smallint DEFAULT 0 NOT NULL,
    status_code smallint,
    duration_ms integer,
    attempted_at timestamp with time zone,
    type text NOT NULL COLLATE pg_catalog."C",
    error text,
    revision integer
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.05');


--
-- Name: queue; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.queue (
    event bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone NOT NULL,
    webhook integer NOT NULL,
    generation integer NOT NULL,
    size integer NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    interruptions smallint DEFAULT 0 NOT NULL,
    type text NOT NULL COLLATE pg_catalog."C",
    id uuid,
    attempted_at timestamp with time zone,
    error text,
    lane text COLLATE pg_catalog."C"
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.05');


--
-- Name: may_be_referred_to(integer, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.may_be_referred_to(webhook integer, revision integer) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN ((LEAST((SELECT d.created_at FROM hookpost_private.deliveries d WHERE (d.webhook = may_be_referred_to.webhook) ORDER BY d.event LIMIT 1), (SELECT q.created_at FROM hookpost_private.queue q WHERE (q.webhook = may_be_referred_to.webhook) ORDER BY q.event LIMIT 1)) < COALESCE((SELECT h.at FROM hookpost_private.history h WHERE ((h.webhook = may_be_referred_to.webhook) AND (h.old_revision = may_be_referred_to.revision))), (SELECT 'infinity'::timestamp with time zone AS timestamptz FROM hookpost_private.webhooks w WHERE ((w.key = may_be_referred_to.webhook) AND (w.revision = may_be_referred_to.revision))))) IS TRUE);


--
-- Name: measure_backlog(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.measure_backlog(OUT backlog bigint, OUT oldest_due_at timestamp with time zone) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  most constant integer := 50000;
  sample_bytes constant double precision := 16 * 1024 * 1024;
  fraction double precision;
begin
  select min(w.due_at) into oldest_due_at from hookpost_private.waiting(1) w;
  select count(*) into backlog from (select from hookpost_private.waiting(most) limit most) w;
  if backlog = most then
    fraction := least(sample_bytes / pg_relation_size('hookpost_private.queue'), 1);
    select greatest(backlog, count(*) / fraction)::bigint into backlog
    from hookpost_private.queue q tablesample system (100 * fraction)
    where q.due_at <= statement_timestamp();
  end if;
end
$$;


--
-- Name: measure_versions(jsonb, text, text, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.measure_versions(other_versions jsonb, event text, own_version text, room integer) RETURNS integer
    LANGUAGE plpgsql
    AS $_$
declare
  argument constant text := 'other_versions';
  version text;
  data jsonb;
  bytes integer;
  largest integer := 0;
begin
  if jsonb_typeof(other_versions) <> 'object' then
    perform hookpost_private.refuse(argument, 'must be a JSON object of versions and their data', 'For example {"2": {"id": 42}}');
  elsif (select count(*) from jsonb_object_keys(other_versions)) > 100 then
    perform hookpost_private.refuse(argument, 'has more than 100 versions');
  elsif other_versions ? own_version then
    perform hookpost_private.refuse(argument, format('%s is the event''s own version', hookpost_private.shown(own_version)), 'Its data is the argument data.');
  elsif other_versions @? 'strict $.**{1001}' then
    perform hookpost_private.refuse(argument, 'is nested more than 1000 levels deep');
  end if;
  for version, data in select * from jsonb_each(other_versions) loop
    perform hookpost_private.require_declared(event, hookpost_private.checked_id('other_versions: a version', version));
    bytes := octet_length(hookpost_private.compact_json(data));
    room := room - bytes;
    if coalesce(room < 0, true) then
      perform hookpost_private.refuse_for('too_large', '', argument, 'takes the data of all versions together over the limit of 1 MiB as sent',
        'Send the record''s id and a resource_url.');
    end if;
    largest := greatest(largest, bytes);
  end loop;
  return largest;
end
$_$;


--
-- Name: merged_headers(jsonb, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.merged_headers(stored jsonb, changes jsonb) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN (SELECT COALESCE(jsonb_object_agg(h.key, h.value), '{}'::jsonb) AS "coalesce" FROM (SELECT s.key, s.value FROM jsonb_each(merged_headers.stored) s(key, value) WHERE (NOT (lower((s.key COLLATE "C")) IN (SELECT lower((hookpost_private.trimmed(name.name) COLLATE "C")) AS lower FROM jsonb_object_keys(merged_headers.changes) name(name)))) UNION ALL SELECT c.key, c.value FROM jsonb_each(merged_headers.changes) c(key, value) WHERE (c.value <> 'null'::jsonb)) h);


--
-- Name: minus(hookpost_private.load, hookpost_private.load); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.minus(a hookpost_private.load, b hookpost_private.load) RETURNS hookpost_private.load
    LANGUAGE sql IMMUTABLE
    RETURN ROW(((a).requests - (b).requests), ((a).bytes - (b).bytes))::hookpost_private.load;


--
-- Name: leases; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.leases (
    id bigint NOT NULL,
    claimed_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    webhooks integer[] NOT NULL,
    events bigint[] NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay='0');
ALTER TABLE ONLY hookpost_private.leases ALTER COLUMN webhooks SET STORAGE EXTERNAL;
ALTER TABLE ONLY hookpost_private.leases ALTER COLUMN events SET STORAGE EXTERNAL;


--
-- Name: open_requests; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.open_requests AS
 SELECT l.id AS lease,
    l.claimed_at,
    unnest(l.webhooks) AS webhook,
    unnest(l.events) AS event
   FROM hookpost_private.leases l;


--
-- Name: skips; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.skips (
    event bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    webhook integer NOT NULL,
    type text NOT NULL COLLATE pg_catalog."C"
)
WITH (vacuum_truncate=off);


--
-- Name: missed_deliveries(hookpost_private.webhooks, timestamp with time zone, timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.missed_deliveries(w hookpost_private.webhooks, since timestamp with time zone, until timestamp with time zone) RETURNS TABLE(event bigint, created_at timestamp with time zone, kind text, obstacle text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT m.event,
     m.created_at,
     m.kind,
         CASE
             WHEN (NOT m.is_subscribed) THEN 'not_subscribed'::text
             WHEN (((missed_deliveries.w).filter IS NOT NULL) AND ((missed_deliveries.w).filter_changed_at IS NOT NULL) AND (m.created_at < ((missed_deliveries.w).filter_changed_at + '01:00:00'::interval)) AND (NOT ( SELECT ((hookpost_private.data_for(e.*, (missed_deliveries.w).key))::jsonb @> (missed_deliveries.w).filter)
                FROM hookpost_private.events e
               WHERE (e.seq = m.event)))) THEN 'filtered'::text
             ELSE NULL::text
         END AS "case"
    FROM ( SELECT d.event,
             d.created_at,
             'failed'::text AS "?column?",
             true AS "?column?"
            FROM hookpost_private.deliveries d
           WHERE ((d.webhook = (missed_deliveries.w).key) AND (d.status = 'failed'::hookpost_private.delivery_status))
         UNION ALL
          SELECT q.event,
             q.created_at,
             'failed'::text,
             true
            FROM hookpost_private.queue q
           WHERE ((q.webhook = (missed_deliveries.w).key) AND (q.generation <= ((missed_deliveries.w).generation - (((missed_deliveries.w).open_generation > 0))::integer)) AND (q.due_at > '-infinity'::timestamp with time zone) AND (NOT (q.event IN ( SELECT o.event
                    FROM hookpost_private.open_requests o
                   WHERE (o.webhook = (missed_deliveries.w).key)))))
         UNION ALL
          SELECT q.event,
             q.created_at,
             'waiting'::text,
             true
            FROM hookpost_private.queue q
           WHERE ((q.webhook = (missed_deliveries.w).key) AND (q.generation = (missed_deliveries.w).open_generation) AND (q.due_at > ( SELECT clock_timestamp() AS clock_timestamp)) AND (q.due_at < 'infinity'::timestamp with time zone))
         UNION ALL
          SELECT s.event,
             s.created_at,
             'skipped'::text,
             (s.type ~~ ANY ((missed_deliveries.w).patterns))
            FROM hookpost_private.skips s
           WHERE (s.webhook = (missed_deliveries.w).key)) m(event, created_at, kind, is_subscribed)
   WHERE (((missed_deliveries.since IS NULL) OR (m.created_at >= missed_deliveries.since)) AND ((missed_deliveries.until IS NULL) OR (m.created_at < missed_deliveries.until)));
END;


--
-- Name: row_key(oid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.row_key(source oid) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
declare
  key smallint[] := (select k.conkey from pg_catalog.pg_constraint k where k.conrelid = source and k.contype = 'p');
begin
  return (
    select format('concat(row(%s)) collate "C"', string_agg(format('r.%I', c.name), ', ' order by c.name))
    from hookpost_private.readable_columns(source) c
    where key is null or c.number = any (key)
  );
end
$$;


--
-- Name: missed_moves_query(oid, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.missed_moves_query(source oid, operation text) RETURNS text
    LANGUAGE sql STABLE
    RETURN format('select array_agg(m.n) from hookpost_private.moves m
  where m.scope = $1 and not m.is_emitted and (m.new_key is null or (select jsonb_object_agg(%s, true) from old_rows r) ? m.old_key is %s)'::text, hookpost_private.row_key(source), CASE operation WHEN 'DELETE'::text THEN 'true'::text ELSE 'not true'::text END);


--
-- Name: move_condition(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.move_condition(move_state text, purpose text) RETURNS text
    LANGUAGE sql STABLE STRICT
    RETURN format(CASE purpose WHEN 'mark'::text THEN 'set_config(%1$s, %2$s, true) is null'::text WHEN 'depart'::text THEN 'case current_setting(%1$s, true) when %2$s then set_config(%1$s, ''departed'', true) is not null end'::text WHEN 'arrive'::text THEN 'case current_setting(%1$s, true) when ''departed'' then set_config(%1$s, '''', true) is not null end'::text WHEN 'update'::text THEN 'set_config(%1$s, '''', true) is not null'::text WHEN 'insert'::text THEN 'set_config(%1$s, ''inserting'', true) is not null'::text ELSE 'true'::text END, (quote_literal(move_state) || ' || pg_trigger_depth()::text'::text), 'concat(old.tableoid, old.ctid)');


--
-- Name: move_floors(boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.move_floors(from_bottom boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  recently timestamptz := clock_timestamp() - interval '2 seconds';
  events_from bigint := case when from_bottom then 0 else hookpost_private.floor_of('hookpost_private.unnoticed_floor') end;
  leases_from bigint := case when from_bottom then 0 else hookpost_private.floor_of('hookpost_private.lease_floor') end;
  wakeups_from timestamptz;
  quick boolean;
begin
  perform setval('hookpost_private.unnoticed_floor', least(min(u.event), hookpost_private.first_key(recently)))
  from hookpost_private.unnoticed u
  where u.event >= events_from;

  perform setval('hookpost_private.lease_floor', least(min(l.id), hookpost_private.first_key(recently)))
  from hookpost_private.leases l
  where l.id >= leases_from;

  foreach quick in array array[true, false] loop
    wakeups_from := case when from_bottom then '-infinity' else hookpost_private.wakeup_floor(quick) end;
    perform setval(
      case when quick then 'hookpost_private.quick_floor'::regclass else 'hookpost_private.slow_floor' end,
      hookpost_private.microseconds(least(min(k.wake_at), recently))
    )
    from hookpost_private.wakeups k
    where k.is_quick = quick and k.wake_at >= wakeups_from;
  end loop;
end
$$;


--
-- Name: networks_to_refuse(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.networks_to_refuse() RETURNS text
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN (SELECT string_agg((r.network)::text, ' '::text) AS string_agg FROM hookpost_private.refused_networks() r(network, kind));


--
-- Name: event_seq; Type: SEQUENCE; Schema: hookpost_private; Owner: -
--

CREATE SEQUENCE hookpost_private.event_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: event_seq; Type: SEQUENCE OWNED BY; Schema: hookpost_private; Owner: -
--

ALTER SEQUENCE hookpost_private.event_seq OWNED BY hookpost_private.events.seq;


--
-- Name: new_key(timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.new_key(moment timestamp with time zone) RETURNS bigint
    LANGUAGE sql
    RETURN (hookpost_private.first_key(moment) + (nextval('hookpost_private.event_seq'::regclass) % (1024)::bigint));


--
-- Name: new_link(integer, integer, text, interval, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.new_link(account_key integer, webhook integer, rights text, valid_for interval, actor text DEFAULT NULL::text) RETURNS text
    LANGUAGE sql
    RETURN (((SELECT s.portal_url FROM hookpost.settings s) || '/p/'::text) || hookpost_private.new_token('link'::text, account_key, webhook, rights, valid_for, actor));


--
-- Name: random_key(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.random_key() RETURNS bytea
    LANGUAGE sql
    RETURN sha256(((uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())) || uuid_send(gen_random_uuid())));


--
-- Name: new_secret(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.new_secret() RETURNS text
    LANGUAGE sql
    RETURN ('whsec_'::text || encode(hookpost_private.random_key(), 'base64'::text));


--
-- Name: next_in_order(integer, integer, timestamp with time zone, timestamp with time zone, bigint[], integer, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.next_in_order(webhook integer, generation integer, due_from timestamp with time zone, moment timestamp with time zone, open_events bigint[], most integer, most_to_park integer) RETURNS TABLE(event bigint, due_at timestamp with time zone, size integer, nth bigint)
    LANGUAGE plpgsql
    AS $$
#variable_conflict use_variable
declare
  open_lanes text[] := array(
    select (select q.lane from hookpost_private.queue q where q.webhook = webhook and q.event = o.event) from unnest(open_events) o (event)
  );
  place tid;
  is_blocked boolean;
begin
  -- If a crash lost this claim, its lanes would be opened a second time.
  set local synchronous_commit to default;
  nth := 0;
  for place, event, due_at, size, is_blocked in
    select q.ctid, q.event, q.due_at, q.size, q.lane = any (open_lanes) or exists (
      select from hookpost_private.queue earlier where earlier.lane = q.lane and earlier.generation = q.generation and earlier.event < q.event offset 0
    )
    from hookpost_private.queue q
    where q.webhook = webhook and q.generation = generation and q.due_at between due_from and moment and q.event <> all (coalesce(open_events, '{}'))
    order by q.due_at
    limit most + most_to_park + 1
  loop
    if nth = most or most_to_park = 0 then
      nth := most + 1;
      return next;
      return;
    elsif is_blocked then
      update hookpost_private.queue set due_at = 'infinity'
      where ctid = (select q.ctid from hookpost_private.queue q where q.ctid = place for update skip locked);
      most_to_park := most_to_park - 1;
    else
      nth := nth + 1;
      return next;
    end if;
  end loop;
end
$$;


--
-- Name: note_import(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.note_import(id text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
begin
  insert into hookpost_private.imports values (id) on conflict do nothing;
  return found;
end
$$;


--
-- Name: note_move(jsonb, text, oid, record, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.note_move(watch jsonb, scope text, source oid, moved record, has_arrived boolean) RETURNS void
    LANGUAGE plpgsql
    AS $_$
#variable_conflict use_variable
declare
  last_n bigint;
  reader text;
  key text;
  account text;
  fields jsonb;
begin
  select m.n, m.reader into last_n, reader from hookpost_private.moves m where m.scope = scope order by m.n desc limit 1;
  if not found then
    reader := 'select ' || hookpost_private.row_key(source) || ', ' || hookpost_private.watched_columns(source, watch) || ' from (select ($1).*) r';
  end if;
  if reader is null then
    return;
  end if;
  execute reader into key, account, fields using moved;
  if has_arrived then
    update hookpost_private.moves m set new_key = key, new_account = account, new_record = fields
    where m.scope = scope and m.n = last_n and m.new_key is null;
  else
    insert into hookpost_private.moves (scope, reader, old_key, old_account, old_record) values (scope, reader, key, account, fields);
  end if;
end
$_$;


--
-- Name: notice(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.notice(environment text, OUT events integer, OUT is_behind boolean) RETURNS record
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  batch_size constant integer := 2000;
  floor bigint := hookpost_private.floor_of('hookpost_private.unnoticed_floor');
  batch bigint[];
  old_end bigint;
  start bigint;
  woken record;
begin
  perform hookpost_private.begin_step(environment), hookpost_private.skip_flush();
  if pg_try_advisory_xact_lock(x'686f6f6b'::integer, x'6e6f7469'::integer) then
    batch := array(select u.event from hookpost_private.unnoticed u where u.event >= floor order by u.event limit batch_size for update skip locked);
  end if;
  events := coalesce(cardinality(batch), 0);
  is_behind := events = batch_size;
  if events = 0 then
    return;
  end if;

  -- Positions keep up with the clock, so they still rise after an older backup is restored.
  old_end := hookpost_private.feed_end();
  start := greatest(old_end, hookpost_private.microseconds(clock_timestamp()));

  with noticed as materialized (
    select e.seq, start + b.nth as position, e.account_key, e.created_at, e.webhooks, e.generations
    from unnest(batch) with ordinality b (event, nth)
    join hookpost_private.events e on e.seq = b.event
  ),
  done as (delete from hookpost_private.unnoticed u where u.event = any (batch)),
  fed as (insert into hookpost_private.feed (event, position, account_key) select n.seq, n.position, n.account_key from noticed n),
  old_end_gone as (delete from hookpost_private.feed_ends f where f.position = old_end),
  new_end as (insert into hookpost_private.feed_ends values (start + events)),
  -- An event can commit after its account was deleted.
  orphaned as (
    insert into hookpost_private.purges (account_key)
    select n.account_key
    from (select distinct n.account_key from noticed n) n
    where (select a.key from hookpost_private.accounts a where a.key = n.account_key) is null
  )
  select array_agg(t.webhook) as webhooks, array_agg(t.due_from) as due_from into woken
  from (
    select t.webhook, min(t.created_at) as due_from
    from (select unnest(n.webhooks) as webhook, unnest(n.generations) as generation, n.created_at from noticed n) t
    where t.generation > 0
    group by t.webhook
  ) t;
  perform hookpost_private.wake(woken.webhooks, woken.due_from);
end
$$;


--
-- Name: oldest_missed(hookpost_private.webhooks); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.oldest_missed(w hookpost_private.webhooks) RETURNS timestamp with time zone
    LANGUAGE plpgsql STABLE
    SET enable_sort TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
begin
  return least(
    (
      select min((
        select d.created_at from hookpost_private.deliveries d
        where d.webhook = w.key and d.status = 'failed' and d.type = t.type order by d.created_at limit 1
      ))
      from hookpost_private.log_types(w.key, 'failed') t (type)
    ),
    (select s.created_at from hookpost_private.skips s where s.webhook = w.key order by s.event limit 1),
    case when
      not hookpost_private.is_open(w, (select min(q.generation) from hookpost_private.queue q where q.webhook = w.key and q.due_at > '-infinity'))
      or (select max(q.due_at) from hookpost_private.queue q where q.webhook = w.key and q.generation = w.generation and q.due_at < 'infinity') > clock_timestamp()
    then (select q.created_at from hookpost_private.queue q where q.webhook = w.key order by q.event limit 1) end
  );
end
$$;


--
-- Name: own_webhook(integer, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.own_webhook(account_key integer, webhook uuid) RETURNS integer
    LANGUAGE plpgsql
    AS $$
declare
  w hookpost_private.webhooks;
begin
  if webhook is not null then
    w := hookpost_private.find_webhook(webhook);
    if w.account_key <> account_key then
      raise no_data_found using message = format('webhook: the account has none with the id %s', webhook);
    end if;
  end if;
  return w.key;
end
$$;


--
-- Name: parsed_json(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.parsed_json(argument text, value text) RETURNS jsonb
    LANGUAGE plpgsql
    AS $$
begin
  return value::jsonb;
exception
  when numeric_value_out_of_range then
    return to_jsonb(hookpost_private.refuse(argument, 'has a number with too many digits'));
  when statement_too_complex then
    return to_jsonb(hookpost_private.refuse(argument, 'is nested too deeply'));
  when invalid_text_representation or untranslatable_character then
    return to_jsonb(hookpost_private.refuse(argument, 'has an escape that stands for no character, such as half of a surrogate pair'));
end
$$;


--
-- Name: part_fault(jsonb, text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.part_fault(part jsonb, path text[]) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (jsonb_typeof(part) <> ALL (ARRAY['object'::text, 'boolean'::text])) THEN 'must be a schema: an object, true or false'::text WHEN (cardinality(path) > 200) THEN 'is nested too deeply'::text ELSE NULL::text END;


--
-- Name: part_name(text, jsonb, text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.part_name(root text, schema jsonb, path text[]) RETURNS text
    LANGUAGE sql STABLE
    RETURN (root || CASE WHEN (path = '{}'::text[]) THEN ''::text WHEN ((cardinality(path) = 2) AND ((path)[2] ~ '^[A-Za-z0-9._-]+$'::text) AND (((path)[1] = '$defs'::text) OR (((path)[1] = 'definitions'::text) AND ((schema #> ARRAY['$defs'::text, (path)[2]]) IS NULL)))) THEN ('.'::text || (path)[2]) ELSE format('.%s-%s'::text, regexp_replace("left"((path)[cardinality(path)], 60), '[^A-Za-z0-9._-]'::text, '_'::text, 'g'::text), hookpost_private.short_hash((path)::text)) END);


--
-- Name: pause(integer, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.pause(webhook integer, reason text) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  active hookpost_private.webhooks := (select w from hookpost_private.webhooks w where w.key = webhook);
begin
  update hookpost_private.webhooks w set pause_reason = reason, paused_at = clock_timestamp() where w.key = webhook;
  perform hookpost_private.record_change(webhook, 'paused', active, actor => case when reason <> 'manual' then 'hookpost' end);
end
$$;


--
-- Name: health; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.health (
    webhook integer NOT NULL,
    generation integer NOT NULL,
    consecutive_failures integer NOT NULL,
    slow boolean NOT NULL,
    failing_since timestamp with time zone,
    last_failed_at timestamp with time zone
);


--
-- Name: pause_for(hookpost.settings, hookpost_private.health, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.pause_for(settings hookpost.settings, health hookpost_private.health, reason text) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  perform hookpost_private.pause(health.webhook, reason);
  perform hookpost_private.queue_mails(w.account_key, w.key, reason, health.failing_since) from hookpost_private.webhooks w where w.key = health.webhook;
  perform hookpost_private.tell_operator(settings, 'webhook.paused', health.webhook, health.generation::text, jsonb_build_object(
    'reason', reason, 'failingSince', hookpost_private.utc(health.failing_since)
  ));
end
$$;


--
-- Name: percent_decoded(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.percent_decoded(value text) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $$
begin
  return (
    select convert_from(string_agg(coalesce(decode(m[1], 'hex'), convert_to(m[2], 'UTF8')), '' order by n), 'UTF8')
    from regexp_matches(value, '%([0-9A-Fa-f]{2})|([^%]+|%)', 'g') with ordinality r (m, n)
  );
exception when character_not_in_repertoire then
  return null;
end
$$;


--
-- Name: pgcrypto_sha1(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.pgcrypto_sha1(data bytea) RETURNS bytea
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN public.digest(data, 'sha1'::text);


--
-- Name: pgp(text, bytea, bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.pgp(function_name text, data bytea, key bytea) RETURNS bytea
    LANGUAGE plpgsql
    AS $_$
declare
  result bytea;
begin
  execute format('select %s.%I($1, $2)', (select extnamespace::regnamespace from pg_extension where extname = 'pgcrypto'), function_name)
  into result using data, encode(key, 'hex');
  return result;
end
$_$;


--
-- Name: placeholder_path(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.placeholder_path(placeholder text) RETURNS text[]
    LANGUAGE sql IMMUTABLE
    RETURN string_to_array(hookpost_private.trimmed((((('"'::text || btrim(placeholder, '{}'::text)) || '"'::text))::jsonb #>> '{}'::text[])), '.'::text);


--
-- Name: pointer_path(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.pointer_path(pointer text) RETURNS text[]
    LANGUAGE sql IMMUTABLE STRICT
    RETURN ARRAY(SELECT replace(replace(step.step, '~1'::text, '/'::text), '~0'::text, '~'::text) AS replace FROM unnest((string_to_array(pointer_path.pointer, '/'::text))[2:]) step(step));


--
-- Name: portable_schema(jsonb, text[], jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portable_schema(part jsonb, path text[], links jsonb) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    AS $_$
declare
  keyword text;
  value jsonb;
  portable jsonb := jsonb_build_object();
  reference record;
  link jsonb;
begin
  if hookpost_private.part_fault(part, path) is not null then
    return portable;
  elsif jsonb_typeof(part) = 'boolean' then
    -- openapi-typescript fails on a boolean in allOf.
    return case when path[cardinality(path) - 1] is distinct from 'allOf' then part when part = 'true' then '{}' else '{"not": {}}' end;
  end if;

  for keyword, value in select * from jsonb_each(part) loop
    continue when hookpost_private.keyword_fault(keyword, value) is not null
      or keyword in ('$defs', 'definitions', '$schema', '$vocabulary', '$id', '$anchor', '$dynamicAnchor', '$recursiveAnchor')
      or (keyword = 'id' and jsonb_typeof(value) = 'string');
    case hookpost_private.subschema_layout(keyword, value)
      when 'single' then
        value := hookpost_private.portable_schema(value, path || keyword, links);
      when 'array' then
        select jsonb_agg(hookpost_private.portable_schema(e.item, path || keyword || (e.n - 1)::text, links) order by e.n) into value
        from jsonb_array_elements(value) with ordinality e (item, n);
      when 'object' then
        select coalesce(jsonb_object_agg(e.name, case
          when keyword = 'dependencies' and jsonb_typeof(e.item) = 'array' then e.item
          else hookpost_private.portable_schema(e.item, path || keyword || e.name, links)
        end), '{}') into value
        from jsonb_each(value) e (name, item);
      else
        null;
    end case;
    portable := portable || jsonb_build_object(keyword, value);
  end loop;

  for reference in select * from hookpost_private.written_references(portable) loop
    link := links -> (path || reference.steps)::text;
    portable := case when link is null then portable #- reference.steps else jsonb_set(portable, reference.steps, link) end;
  end loop;
  return hookpost_private.in_current_draft(portable);
end
$_$;


--
-- Name: portal_api_keys(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_api_keys(token bytea) RETURNS json
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN to_json(ARRAY(SELECT hookpost_private.api_key_json(id.id) AS api_key_json FROM unnest(hookpost_private.managed_keys(portal_api_keys.token)) id(id)));


--
-- Name: portal_catch_up(bytea, uuid, text, timestamp with time zone, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_catch_up(token bytea, webhook uuid, cursor text, since timestamp with time zone, page_size integer) RETURNS json
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN (SELECT json_build_object('data', (p.events)::json[], 'nextCursor', p.next_cursor, 'hasMore', p.has_more) AS json_build_object FROM hookpost_private.feed_page(hookpost_private.authorized_webhook(portal_catch_up.token, 'read'::text, portal_catch_up.webhook), portal_catch_up.cursor, portal_catch_up.since, portal_catch_up.page_size, subscribed_then => ((hookpost_private.authorized(portal_catch_up.token, 'read'::text)).webhook IS NOT NULL)) p(events, next_cursor, has_more));


--
-- Name: portal_changes(bytea, uuid, timestamp with time zone, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_changes(token bytea, webhook uuid, before timestamp with time zone, page_size integer) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'read', webhook);
  most integer := hookpost_private.checked_page_size(page_size);
  items jsonb[];
begin
  items := array(
    select jsonb_build_object('at', hookpost_private.utc(h.at), 'actor', h.actor, 'action', h.action, 'changes', hookpost_private.changes_json(t, h.changes))
    from hookpost_private.history_page(w.key, before, most + 1) h
    order by h.at desc
  );
  return json_build_object(
    'data', items[:most], 'nextCursor', case when cardinality(items) > most then items[most] -> 'at' end, 'hasMore', cardinality(items) > most
  );
end
$$;


--
-- Name: portal_check_app_key(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_check_app_key(token bytea) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  if not exists (select from hookpost_private.app_keys k where k.hash = token) then
    raise sqlstate 'HP401' using message = 'this needs a key from create_app_key, and the key is unknown or revoked';
  end if;
  return 'true'::json;
end
$$;


--
-- Name: portal_check_filter(bytea, uuid, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_check_filter(token bytea, webhook uuid, filter text) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
declare
  checked jsonb;
begin
  perform hookpost_private.authorized_to_save(token, webhook);
  checked := hookpost_private.checked_filter(nullif(hookpost_private.parsed_json('filter', filter), 'null'));
  if checked is null or exists (select from hookpost_private.webhooks w where w.id = webhook and w.filter = checked) then
    return null;
  end if;
  return to_json(hookpost_private.filter_operator(checked));
-- Walking a value takes more stack than parsing it.
exception when statement_too_complex then
  return to_json(hookpost_private.refuse('filter', 'is nested too deeply'));
end
$$;


--
-- Name: portal_create_api_key(bytea, text, uuid, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_create_api_key(token bytea, name text, webhook uuid, read_only boolean) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'manage');
  made text;
begin
  webhook := coalesce(webhook, (select w.id from hookpost_private.webhooks w where w.key = t.webhook));
  if webhook is not null then
    perform hookpost_private.authorized_webhook(token, 'manage', webhook);
  end if;
  made := hookpost.create_api_key(hookpost_private.account_id(t), name, webhook, read_only);
  return (
    select hookpost_private.api_key_json(k.id) || jsonb_build_object('key', made)
    from hookpost_private.tokens k
    where k.hash = sha256(convert_to(made, 'UTF8'))
  )::json;
end
$$;


--
-- Name: portal_delete_webhook(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_delete_webhook(token bytea, webhook uuid) RETURNS json
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN to_json(hookpost.delete_webhook((hookpost_private.authorized_webhook(token, 'manage'::text, webhook)).id));


--
-- Name: portal_deliveries(bytea, uuid, text, text, timestamp with time zone, timestamp with time zone, text, text, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_deliveries(token bytea, webhook uuid, status text, type text, since timestamp with time zone, until timestamp with time zone, search text, cursor text, page_size integer) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
#variable_conflict use_variable
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  webhooks integer[] := hookpost_private.reach(t);
  before hookpost_private.log_entry := (coalesce(until, 'infinity'), 0::bigint, 0, null::uuid);
  entries hookpost_private.log_entry[];
  items jsonb[];
begin
  page_size := hookpost_private.checked_page_size(page_size);
  type := nullif(hookpost_private.trimmed(type), '');
  since := coalesce(since, '-infinity');
  if webhook is not null then
    webhooks := array[(hookpost_private.authorized_webhook(token, 'read', webhook)).key];
  end if;
  perform hookpost_private.check_range(since, until);
  if hookpost_private.trimmed(cursor) <> '' then
    before := least(before, hookpost_private.read_log_cursor(hookpost_private.trimmed(cursor), webhooks));
  end if;

  if hookpost_private.trimmed(search) <> '' then
    entries := array(
      select e from unnest(hookpost_private.log_search(t.account_key, webhooks, search)) e
      where e.created_at >= since and (e.created_at, e.event, e.webhook) < (before.created_at, before.event, before.webhook)
    );
  else
    entries := hookpost_private.log_page(webhooks, status, type, since, before, page_size + 1);
  end if;

  select
    array_agg(hookpost_private.delivery_json(
      d.id, d.webhook_id, d.type, d.event_id, d.status, d.attempts, d.next_attempt_at, d.error, d.created_at
    ) order by e desc),
    array_agg((e.created_at, e.event, e.webhook, d.id)::hookpost_private.log_entry order by e desc)
  into items, entries
  from unnest(entries) e
  -- The fence has the view look up each entry, and not join all that it holds.
  cross join lateral (select * from hookpost_private.all_deliveries d where d.webhook = e.webhook and d.event = e.event offset 0) d
  where d.status = coalesce(status, d.status) and d.type = coalesce(type, d.type);

  return json_build_object(
    'data', coalesce(items[:page_size], '{}'),
    'nextCursor', case when cardinality(items) > page_size then hookpost_private.log_cursor(entries[page_size]) end,
    'hasMore', coalesce(cardinality(items) > page_size, false)
  );
end
$$;


--
-- Name: portal_delivery(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_delivery(token bytea, delivery uuid) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  entry hookpost_private.log_entry := hookpost_private.authorized_delivery(token, 'read', delivery);
  obstacle text := hookpost_private.resend_obstacle(entry);
begin
  return (
    select hookpost_private.delivery_json(d.id, d.webhook_id, d.type, d.event_id, d.status, d.attempts, d.next_attempt_at, d.error, d.created_at)
      || jsonb_build_object(
        'body', e.envelope,
        'waitsFor', d.waits_for,
        'resendObstacle', case obstacle when 'inactive' then 'paused' else obstacle end,
        'attempts', array(
          select jsonb_build_object(
            'number', a.number, 'startedAt', a.started_at, 'durationMs', a.duration_ms, 'statusCode', a.status_code,
            'url', hookpost_private.visible_url(t, a.url), 'body', nullif(a.body, e.envelope),
            'error', a.error, 'response', hookpost_private.visible_response(t, entry.webhook, a.response)
          )
          from hookpost.attempts a
          where a.delivery_id = delivery
          order by a.number, a.started_at
        )
      )
    from hookpost_private.all_deliveries d,
      lateral (select hookpost_private.envelope(d.id, d.type, d.version, d.occurred_at, d.account, d.resource_url, d.data) collate "default" offset 0) e (envelope)
    where d.webhook = entry.webhook and d.event = entry.event
  )::json;
end
$$;


--
-- Name: portal_emit(bytea, text, text, text, text, timestamp with time zone, text, text, text, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_emit(token bytea, account text, event text, data text, event_id text, occurred_at timestamp with time zone, version text, resource_url text, other_versions text, ordering_key text, traceparent text) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform hookpost_private.portal_check_app_key(token);
  return json_build_object('id', hookpost.emit(
    account, event, hookpost_private.parsed_json('data', data), event_id, occurred_at, version, resource_url,
    hookpost_private.parsed_json('other_versions', other_versions), ordering_key, traceparent
  ));
end
$$;


--
-- Name: portal_event_document(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_event_document(token bytea) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform hookpost_private.authorized(token, 'read');
  return hookpost.openapi()::json;
end
$$;


--
-- Name: portal_event_types(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_event_types(token bytea) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform hookpost_private.authorized(token, 'read');
  return to_json(array(
    select json_build_object('event', e.event, 'version', e.version, 'description', e.description, 'schema', e.schema, 'example', e.example)
    from hookpost.event_types e
    order by e.event collate "C", e.created_at desc
  ));
end
$$;


--
-- Name: portal_example_request(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_example_request(token bytea) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
declare
  account text := hookpost_private.account_id(hookpost_private.authorized(token, 'read'));
begin
  return (
    select json_build_object(
      'headers', jsonb_path_query_array(hookpost_private.header_parameters(s.brand), '$[*].name'),
      'body', hookpost_private.example_envelope(account)
    )
    from hookpost.settings s
  );
end
$_$;


--
-- Name: portal_explain(bytea, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_explain(token bytea, id text) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  seq bigint := (select min(e.event) from unnest(hookpost_private.log_search(t.account_key, hookpost_private.reach(t), id)) e);
  event_id text := coalesce((select e.id from hookpost_private.events e where e.seq = seq), id);
  answer json;
begin
  select json_build_object(
    'eventId', event_id,
    'event', min(o.type) filter (where v.may_know),
    'createdAt', min(o.stored_at) filter (where v.may_know),
    'outcomes', json_agg(json_build_object(
      'webhookId', o.webhook_id, 'url', case when not o.is_deleted then hookpost_private.visible_url(t, w.url) end,
      'outcome', o.outcome, 'deliveryId', o.delivery_id, 'attemptCount', o.attempts, 'error', o.error, 'nextAttemptAt', o.next_attempt_at,
      'events', o.events, 'filter', o.filter
    ) order by o.webhook)
  )
  into answer
  from hookpost_private.event_outcomes(t.account_key, event_id) o
  join hookpost_private.webhooks w on w.key = o.webhook and w.key = coalesce(t.webhook, w.key)
  cross join lateral (select t.webhook is null or o.delivery_id is not null or o.outcome = 'paused') v (may_know)
  having count(*) > 0;
  if answer is null then
    raise no_data_found using message = format('search: no stored event or delivery has the id %s', hookpost_private.shown(id)),
      hint = 'Give the whole id. The event may never have been sent, be past the retention, or be from a time when the account had no webhook.';
  end if;
  return answer;
end
$$;


--
-- Name: portal_is_at_secret_limit(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_is_at_secret_limit(token bytea, webhook uuid) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'read', webhook);
begin
  return (select to_json(count(*) >= 4) from hookpost_private.older_secrets o where o.webhook = w.key and o.expires_at > statement_timestamp());
end
$$;


--
-- Name: portal_limit_time(integer, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_limit_time(timeout_ms integer, check_interval_ms integer) RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform set_config('statement_timeout', timeout_ms::text, true);
  begin
    -- A query then ends when its connection is closed.
    perform set_config('client_connection_check_interval', check_interval_ms::text, true);
  exception when invalid_parameter_value then
    null; -- A server on Windows cannot check, and has only the timeout.
  end;
end
$$;


--
-- Name: portal_link_of_0_1(text, interval, uuid, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_link_of_0_1(account text, valid_for interval DEFAULT '01:00:00'::interval, webhook uuid DEFAULT NULL::uuid, read_only boolean DEFAULT false) RETURNS text
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN hookpost.portal_link(account, valid_for, webhook, read_only);


--
-- Name: portal_logged_types(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_logged_types(token bytea, webhook uuid) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
#variable_conflict use_variable
declare
  reach integer[] := hookpost_private.reach(hookpost_private.authorized(token, 'read'));
begin
  return to_json(array(
    select distinct t.type
    from hookpost_private.webhooks w, lateral (
      select hookpost_private.log_types(w.key, 'succeeded')
      union all
      select hookpost_private.log_types(w.key, 'failed')
      union all
      (select q.type from hookpost_private.queue q where q.webhook = w.key order by q.event desc limit 1000)
    ) t (type)
    where w.key = any (reach) and w.id = coalesce(webhook, w.id)
    order by 1
  ));
end
$$;


--
-- Name: portal_missed(bytea, uuid, timestamp with time zone, timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_missed(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'read', webhook);
begin
  return (
    select json_build_object(
      'failed', m.failed, 'waiting', m.waiting, 'skipped', m.skipped, 'oldest', m.oldest, 'filtered', m.filtered, 'notSubscribed', m.not_subscribed
    )
    from hookpost_private.count_missed(w, since, until) m
  );
end
$$;


--
-- Name: portal_name_to_resolve(bytea, uuid, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_name_to_resolve(token bytea, webhook uuid, argument text, url text) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
begin
  perform hookpost_private.authorized_to_save(token, webhook);
  if exists (select from hookpost_private.webhooks w where w.id = webhook and url = case argument when 'url' then w.url else w.oauth ->> 'token_url' end) then
    return null;
  end if;
  return to_json(hookpost_private.host_name(argument, url));
end
$$;


--
-- Name: portal_noted_webhooks(bytea, text, timestamp with time zone, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_noted_webhooks(token bytea, list text, after_since timestamp with time zone, after_id uuid) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
declare
  page_size constant integer := 50;
  most_counted constant integer := 10000;
  direction constant integer := case list when 'paused' then -1 else 1 end;
  items json[];
begin
  perform hookpost_private.authorize_operator(token);
  items := array(
    select json_build_object(
      'id', v.id, 'account', v.account, 'url', hookpost_private.without_query(v.url), 'since', n.since, 'pauseReason', v.pause_reason,
      'consecutiveFailures', v.consecutive_failures, 'due', n.due, 'hasMoreDue', n.due = most_counted
    )
    from (
      select q.webhook, min(q.due_at), count(*) from hookpost_private.waiting(most_counted) q where list = 'backlog' group by q.webhook
      union all
      select f.webhook, f.failing_since, 0 from hookpost_private.failing_webhooks f where list = 'failing'
      union all
      select p.key, p.paused_at, 0 from hookpost_private.webhooks p where list = 'paused' and p.pause_reason is not null
    ) n (webhook, since, due)
    join hookpost_private.webhooks w on w.key = n.webhook
    join hookpost.webhooks v on v.id = w.id
    where after_since is null or (direction * extract(epoch from n.since), v.id) > (direction * extract(epoch from after_since), after_id)
    order by direction * extract(epoch from n.since), v.id
    limit page_size + 1
  );
  return json_build_object('data', items[:page_size], 'hasMore', cardinality(items) > page_size);
end
$$;


--
-- Name: portal_offers(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_offers(token bytea) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform hookpost_private.authorized(token, 'manage');
  return json_build_object(
    'defaults', (select jsonb_object_agg(hookpost_private.camel_case(d.key), d.value) from hookpost.settings s, jsonb_each(s.webhook_defaults) d),
    'templates', (select json_object_agg(t.name, t.template) from hookpost.templates t)
  );
end
$$;


--
-- Name: portal_overview(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_overview(token bytea) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform hookpost_private.authorize_operator(token);
  return (
    select json_build_object(
      'due', h.backlog,
      'oldestDueSeconds', h.oldest_due_seconds::bigint,
      'inFlight', h.in_flight,
      'failingCount', h.failing_webhooks,
      'pausedCount', h.paused_webhooks,
      'workers', h.workers_alive,
      'holdSending', h.sending_held
    )
    from hookpost.health h
  );
end
$$;


--
-- Name: portal_pause_webhook(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_pause_webhook(token bytea, webhook uuid) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform hookpost.pause_webhook((hookpost_private.authorized_webhook(token, 'manage', webhook)).id);
  return hookpost_private.portal_webhook(token, webhook);
end
$$;


--
-- Name: portal_preview(bytea, text, jsonb, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_preview(token bytea, template text, events jsonb, version text) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
declare
  account text := hookpost_private.account_id(hookpost_private.authorized(token, 'manage'));
  checked jsonb;
begin
  checked := hookpost_private.checked_template(nullif(hookpost_private.parsed_json('template', template), 'null'));
  return to_json(coalesce(
    hookpost_private.filled(
      hookpost_private.template_parts(checked),
      hookpost_private.example_envelope(account, hookpost_private.like_patterns(array(select jsonb_array_elements_text(events))), version)
    ),
    hookpost_private.too_large_error()
  ));
exception when statement_too_complex then
  return to_json(hookpost_private.refuse('template', 'is nested too deeply'));
end
$$;


--
-- Name: portal_recall_form(bytea, bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_recall_form(token bytea, form bytea) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  sealed bytea;
begin
  insert into hookpost_private.form_answers (hash, account_key)
  select sha256(form), t.account_key from hookpost_private.tokens t where t.hash = token and t.account_key is not null
  on conflict do nothing;
  select f.answer into sealed from hookpost_private.form_answers f where f.hash = sha256(form);
  if sealed is null then
    perform hookpost_private.authorized(token, 'repair');
  end if;
  return convert_from(hookpost_private.pgp('pgp_sym_decrypt_bytea', sealed, form), 'UTF8')::json;
end
$$;


--
-- Name: portal_recover(bytea, uuid, timestamp with time zone, timestamp with time zone, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_recover(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone, include_skipped boolean) RETURNS json
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN json_build_object('queued', hookpost.recover((hookpost_private.authorized_webhook(token, 'repair'::text, webhook)).id, since, until, include_skipped));


--
-- Name: portal_remember_form(bytea, json); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_remember_form(form bytea, answer json) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
declare
  account integer;
begin
  update hookpost_private.form_answers f
  set answer = hookpost_private.pgp('pgp_sym_encrypt_bytea', convert_to(coalesce(answer::text, 'null'), 'UTF8'), form)
  where f.hash = sha256(form) and f.answer is null
  returning f.account_key into account;
  if not found then
    raise sqlstate 'HP401' using message = 'no link has begun this form';
  end if;
  delete from hookpost_private.form_answers f where f.hash = any (array(
    select older.hash from hookpost_private.form_answers older
    where older.account_key = account and older.created_at < (
      select newer.created_at from hookpost_private.form_answers newer where newer.account_key = account
      order by newer.created_at desc offset 199 limit 1
    )
    for update skip locked
  ));
  return answer;
end
$$;


--
-- Name: portal_resend(bytea, uuid, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_resend(token bytea, delivery uuid, seen_attempts integer) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform hookpost_private.authorized_delivery(token, 'repair', delivery);
  if (select count(*) from hookpost.attempts a where a.delivery_id = delivery) > seen_attempts then
    raise object_not_in_prerequisite_state using message = 'delivery: has had another attempt meanwhile';
  end if;
  perform hookpost.resend(delivery);
  return hookpost_private.portal_delivery(token, delivery);
end
$$;


--
-- Name: portal_resume_webhook(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_resume_webhook(token bytea, webhook uuid) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform hookpost.resume_webhook((hookpost_private.authorized_webhook(token, 'repair', webhook)).id);
  return hookpost_private.portal_webhook(token, webhook);
end
$$;


--
-- Name: portal_revoke_api_key(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_revoke_api_key(token bytea, api_key uuid) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  if api_key <> all (hookpost_private.managed_keys(token)) then
    perform hookpost_private.report_missing('api_key', api_key);
  end if;
  return to_json(hookpost.revoke_api_key(api_key));
end
$$;


--
-- Name: portal_rotate_secret(bytea, uuid, double precision); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_rotate_secret(token bytea, webhook uuid, overlap_seconds double precision) RETURNS json
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN json_build_object('secret', hookpost.rotate_secret((hookpost_private.authorized_webhook(token, 'manage'::text, webhook)).id, (CASE WHEN (abs(overlap_seconds) > ('10000000000'::numeric)::double precision) THEN ('10000000000'::numeric)::double precision ELSE overlap_seconds END * '00:00:01'::interval)));


--
-- Name: portal_save_webhook(bytea, uuid, jsonb, inet[], inet[], jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_save_webhook(token bytea, webhook uuid, fields jsonb, addresses inet[], token_addresses inet[], seen jsonb) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
declare
  t hookpost_private.tokens := hookpost_private.authorized_to_save(token, webhook);
  w hookpost_private.webhooks;
  changes jsonb := hookpost_private.as_changes(fields);
begin
  if webhook is not null then
    w := hookpost_private.find_webhook(webhook, for_change => true);
  end if;
  if changes ->> 'url' = w.url then
    changes := changes - 'url';
  elsif changes ? 'url' then
    perform hookpost_private.check_resolved('url', changes ->> 'url', addresses);
  end if;
  if changes #>> '{oauth, token_url}' <> coalesce(w.oauth ->> 'token_url', '') then
    perform hookpost_private.check_resolved('oauth.token_url', changes #>> '{oauth, token_url}', token_addresses);
  end if;
  if jsonb_typeof(changes -> 'headers') = 'object' then
    changes := changes || jsonb_build_object('headers', hookpost_private.merged_headers(w.headers, changes -> 'headers'));
  end if;
  if webhook is null then
    webhook := (hookpost_private.add_webhook(hookpost_private.account_id(t), changes)).id;
  else
    perform hookpost.update_webhook(webhook, changes);
    perform hookpost_private.check_seen(
      hookpost_private.as_changes(seen), hookpost_private.open_fields(w), hookpost_private.open_fields(hookpost_private.find_webhook(webhook))
    );
  end if;
  perform hookpost_private.check_letter_case(webhook, w.events);
  return hookpost_private.webhook_json(t, webhook)::json;
end
$$;


--
-- Name: portal_secret(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_secret(token bytea, webhook uuid) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'manage', webhook);
begin
  perform hookpost_private.record_action(w.key, 'revealed');
  return json_build_object('secret', w.secret);
end
$$;


--
-- Name: portal_send_test(bytea, uuid, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_send_test(token bytea, webhook uuid, event text, version text) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'repair', webhook);
  data text;
begin
  if event is null and version is not null then
    perform hookpost_private.refuse('version', 'needs an event');
  end if;
  begin
    data := hookpost_private.test_data(event, version);
  exception when no_data_found then
    -- As a 404 it would say that the webhook is gone.
    raise invalid_parameter_value using message = sqlerrm, column = 'event';
  end;
  perform hookpost_private.use_test_quota(w.account_key);
  return hookpost_private.portal_test(token, hookpost_private.queue_test(w.key, data));
end
$$;


--
-- Name: portal_session(bytea, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_session(token bytea, is_link boolean) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  return (
    select json_build_object(
      'standing', case
        when t.id is null then 'unknown'
        when not v.is_valid then 'expired'
        when t.kind = 'operator' then 'operator'
        else 'valid'
      end,
      'rights', coalesce(t.rights, 'read'),
      'account', case when v.is_valid then coalesce(a.name, a.id collate "default") end,
      'accountKey', t.account_key,
      'webhook', w.id,
      'language', a.language,
      'renewalUrl', case when a.id is not null then hookpost_private.webhook_page(a.id, w.id) end,
      'brand', s.display_name,
      'logoUrl', s.logo_url,
      'accentColor', s.accent_color,
      'portalUrl', s.portal_url,
      'frameOrigins', s.portal_frame_origins
    )
    from hookpost.settings s
    left join hookpost_private.tokens t on t.hash = token and (t.kind <> 'api_key') = is_link
    left join hookpost_private.accounts a on a.key = t.account_key
    left join hookpost_private.webhooks w on w.key = t.webhook
    cross join lateral (select coalesce(t.expires_at > statement_timestamp(), true)) v (is_valid)
  );
end
$$;


--
-- Name: portal_stats(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_stats(token bytea, webhook uuid) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET enable_sort TO 'off'
    SET jit TO 'off'
    AS $$
declare
  most constant integer := 10000;
  bucket_count constant integer := 32;
  widths constant interval[] := '{1 minute, 5 minutes, 15 minutes, 1 hour, 3 hours, 6 hours, 12 hours, 24 hours, 168 hours, 720 hours}'::interval[];
  origin constant timestamptz := '2001-01-01Z'::timestamptz;
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'read', webhook);
begin
  return (
    with minutes as materialized (
      select date_bin('1 minute', d.created_at, origin) as start, count(*) as total,
        count(*) filter (where d.status = 'succeeded') as succeeded,
        count(*) filter (where d.status = 'pending') as pending
      from (
        (select d.event, d.created_at, d.status::text from hookpost_private.deliveries d where d.webhook = w.key order by d.event desc limit most)
        union all
        (
          select q.event, q.created_at, case
            when hookpost_private.is_cut_off(w, q.generation, q.event in (select o.event from hookpost_private.open_requests o where o.webhook = w.key))
            then 'failed' else 'pending'
          end
          from hookpost_private.queue q where q.webhook = w.key order by q.event desc limit most
        )
        order by event desc limit most
      ) d
      group by 1
    ),
    scale as materialized (
      select coalesce(min(width), widths[cardinality(widths)]) as width
      from unnest(widths) width
      where width * (bucket_count - 1) >= now() - coalesce((select min(m.start) from minutes m), now())
    ),
    counted as (
      select date_bin(s.width, m.start, origin) as start, sum(m.total) as total, sum(m.succeeded) as succeeded, sum(m.pending) as pending
      from minutes m, scale s
      group by 1
    )
    select json_build_object(
      'bucketSeconds', (select extract(epoch from s.width)::integer from scale s),
      'truncated', coalesce(sum(c.total) = most, false),
      'buckets', json_agg(json_build_object(
        'start', b.start, 'succeeded', coalesce(c.succeeded, 0), 'pending', coalesce(c.pending, 0),
        'failed', coalesce(c.total - c.succeeded - c.pending, 0)
      ) order by b.start)
    )
    from (select date_bin(s.width, now(), origin) - s.width * back from scale s, generate_series(0, bucket_count - 1) back) b (start)
    left join counted c on c.start = b.start
  );
end
$$;


--
-- Name: portal_test(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_test(token bytea, test uuid) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  holder hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  reach integer[] := hookpost_private.reach(holder);
  webhook_id uuid;
  webhook_key integer;
begin
  select w.id, w.key into webhook_id, webhook_key
  from hookpost_private.tests t
  join hookpost_private.webhooks w on w.key = t.webhook
  where t.id = test and t.webhook = any (reach);
  if not found then
    perform hookpost_private.report_missing('test', test);
  end if;
  return (
    select json_build_object(
      'id', test, 'webhookId', webhook_id,
      'status', case when r.status_code between 200 and 299 then 'succeeded' when r is null then 'pending' else 'failed' end,
      'statusCode', r.status_code, 'durationMs', r.duration_ms, 'error', r.error,
      'response', hookpost_private.visible_response(holder, webhook_key, r.response)
    )
    from (select) one
    left join hookpost.test_result(test) r on true
  );
end
$$;


--
-- Name: portal_url(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_url() RETURNS json
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN (SELECT to_json(s.portal_url) AS to_json FROM hookpost.settings s);


--
-- Name: webhook_json(hookpost_private.tokens, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.webhook_json(t hookpost_private.tokens, webhook uuid) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    AS $$
#variable_conflict use_variable
begin
  return (
    select jsonb_build_object(
      'id', v.id,
      'url', hookpost_private.visible_url(t, v.url),
      'description', v.description,
      'events', v.events,
      'filter', v.filter,
      'headerNames', v.header_names,
      'signing', v.signing,
      'publicKey', hookpost_private.public_key(w),
      'overlapUntil', case when w.overlap_until > statement_timestamp() then w.overlap_until end,
      'rateLimit', v.rate_limit,
      'template', v.template,
      'version', v.version,
      'ordered', v.ordered,
      'oauth', hookpost_private.oauth_json(t, v.oauth),
      'caCertificate', v.ca_certificate,
      'status', v.status,
      'pauseReason', v.pause_reason,
      'pausedAt', v.paused_at,
      'consecutiveFailures', v.consecutive_failures,
      'failingSince', v.failing_since,
      'state', hookpost_private.webhook_state(w),
      'recoverSince', hookpost_private.oldest_missed(w),
      'createdAt', v.created_at
    )
    from hookpost.webhooks v
    join hookpost_private.webhooks w on w.id = v.id
    where v.id = webhook
  );
end
$$;


--
-- Name: portal_webhook(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_webhook(token bytea, webhook uuid) RETURNS json
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    RETURN (hookpost_private.webhook_json(hookpost_private.authorized(token, 'read'::text), (hookpost_private.authorized_webhook(token, 'read'::text, webhook)).id))::json;


--
-- Name: portal_webhooks(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_webhooks(token bytea) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $$
declare
  t hookpost_private.tokens := hookpost_private.authorized(token, 'read');
  reach integer[] := hookpost_private.reach(t);
begin
  return to_json(array(select hookpost_private.webhook_json(t, w.id) from hookpost_private.webhooks w where w.key = any (reach) order by w.key));
end
$$;


--
-- Name: printed_json(anyarray); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.printed_json(value anyarray) RETURNS jsonb
    LANGUAGE plpgsql STABLE STRICT
    AS $$
declare
  items jsonb;
begin
  select coalesce(jsonb_agg(hookpost_private.printed_json(coalesce(e.item, null))), '[]') into items from (select unnest(value) as item) e;
  for dimension in reverse coalesce(array_ndims(value), 1) .. 2 loop
    select jsonb_agg(g.items order by g.nth) into items
    from (
      select (i.n - 1) / array_length(value, dimension) as nth, jsonb_agg(i.item order by i.n) as items
      from jsonb_array_elements(items) with ordinality i (item, n)
      group by 1
    ) g;
  end loop;
  return items;
end
$$;


--
-- Name: printed_json(anynonarray); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.printed_json(value anynonarray) RETURNS jsonb
    LANGUAGE sql STABLE
    AS $$select case when num_nulls(value) = 0 then to_jsonb(concat(value)) end$$;


--
-- Name: public_key(hookpost_private.webhooks); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.public_key(w hookpost_private.webhooks) RETURNS text
    LANGUAGE sql STABLE
    RETURN CASE WHEN ((w).signing = 'ed25519'::text) THEN ('whpk_'::text || encode(COALESCE((w).public_key, hookpost_private.ed25519_public_key((w).private_key)), 'base64'::text)) ELSE NULL::text END;


--
-- Name: punycode_decoded(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.punycode_decoded(encoded text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $$
declare
  decoded text := coalesce(substring(encoded from '^(.+)-'), '');
  code_point bigint := 128::bigint;
  place bigint := 0::bigint;
  bias integer := 72;
  damping integer := 700;
  -- The number that is being read, what its next digit is worth, and 36 for each digit so far.
  delta bigint := 0::bigint;
  weight bigint := 1::bigint;
  level integer := 0;
  letter text;
  digit integer;
  threshold integer;
begin
  foreach letter in array string_to_array(regexp_replace(encoded, '^.+-', ''), null) loop
    digit := strpos('abcdefghijklmnopqrstuvwxyz0123456789', letter) - 1;
    delta := delta + digit * weight;
    if digit < 0 or delta > 2147483647 then
      return null;
    end if;
    level := level + 36;
    threshold := least(greatest(level - bias, 1), 26);
    weight := weight * (36 - threshold);
    continue when digit >= threshold;

    code_point := code_point + (place + delta) / (length(decoded) + 1);
    place := (place + delta) % (length(decoded) + 1) + 1;
    if code_point > x'10ffff'::integer or code_point between x'd800'::integer and x'dfff'::integer then
      return null;
    end if;
    decoded := overlay(decoded placing chr(code_point::integer) from place::integer for 0);

    delta := delta / damping + delta / damping / length(decoded);
    bias := 0;
    while delta > 455 loop
      delta := delta / 35;
      bias := bias + 36;
    end loop;
    bias := bias + (36 * delta / (delta + 38))::integer;
    damping := 2;
    delta := 0;
    weight := 1;
    level := 0;
  end loop;
  return case when level = 0 then decoded end;
end
$$;


--
-- Name: purge(integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.purge(batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
declare
  job hookpost_private.purges;
  done integer := 0;
begin
  for job in select * from hookpost_private.purges p order by p.id loop
    done := done + hookpost_private.remove_settled(
      array(select f.event from hookpost_private.feed f where f.account_key = job.account_key order by f.position limit batch_size), 'infinity'
    );
    delete from hookpost_private.discards where ctid = any (array(
      select d.ctid from hookpost_private.discards d where d.account_key = job.account_key limit batch_size for update skip locked
    ));
    done := done + found::integer;
    if not exists (select from hookpost_private.events e where e.account_key = job.account_key)
      and not exists (select from hookpost_private.discards d where d.account_key = job.account_key)
    then
      perform hookpost_private.remove_webhooks(array(select w.key from hookpost_private.webhooks w where w.account_key = job.account_key));
      delete from hookpost_private.feed_horizons h where h.account_key = job.account_key;
      delete from hookpost_private.purges p where p.id = job.id;
      done := done + 1;
    end if;
    exit when done >= batch_size;
  end loop;
  return done > 0;
end
$$;


--
-- Name: queue_mails(integer, integer, text, timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.queue_mails(account_key integer, webhook integer, topic text, failing_since timestamp with time zone) RETURNS void
    LANGUAGE sql
    BEGIN ATOMIC
 INSERT INTO hookpost_private.mails (account_key, webhook, topic, recipient, failing_since)  SELECT a.key,
             queue_mails.webhook AS webhook,
             queue_mails.topic AS topic,
             unnest(a.contacts) AS unnest,
             queue_mails.failing_since AS failing_since
            FROM hookpost_private.accounts a
           WHERE (a.key = queue_mails.account_key);
END;


--
-- Name: queue_run(hookpost_private.webhooks, text, text, timestamp with time zone, hookpost_private.log_entry, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.queue_run(w hookpost_private.webhooks, shown text, type text, since timestamp with time zone, before hookpost_private.log_entry, most integer) RETURNS hookpost_private.log_entry[]
    LANGUAGE plpgsql STABLE
    SET enable_sort TO 'off'
    AS $$
#variable_conflict use_variable
declare
  oldest_generation integer := (select min(q.generation) from hookpost_private.queue q where q.webhook = w.key and q.due_at > '-infinity');
begin
  -- Only rows of a closed generation show as failed, so a backlog is not searched for them in vain.
  if shown = 'succeeded' or (shown = 'failed' and hookpost_private.is_open(w, oldest_generation)) then
    return array[]::hookpost_private.log_entry[];
  end if;
  return array(
    select (q.created_at, q.event, q.webhook, null)::hookpost_private.log_entry
    from hookpost_private.queue q
    where q.webhook = w.key and q.type = coalesce(type, q.type) and q.created_at >= since
      and (q.created_at, q.event, q.webhook) < (before.created_at, before.event, before.webhook)
      and (shown is null or (shown = 'failed') = hookpost_private.is_cut_off(w, q.generation, (q.webhook, q.event) in (
        select o.webhook, o.event from hookpost_private.open_requests o
      )))
    order by q.event desc
    limit most
  );
end
$$;


--
-- Name: random_token(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.random_token() RETURNS text
    LANGUAGE sql
    RETURN translate(encode(hookpost_private.random_key(), 'base64'::text), '+/='::text, '-_'::text);


--
-- Name: reach(hookpost_private.tokens); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.reach(t hookpost_private.tokens) RETURNS integer[]
    LANGUAGE plpgsql STABLE
    AS $$
begin
  return array(
    select w.key from hookpost_private.webhooks w
    where w.account_key = t.account_key and w.deleted_at is null and w.key = coalesce(t.webhook, w.key)
  );
end
$$;


--
-- Name: read_feed_cursor(uuid, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.read_feed_cursor(webhook uuid, given text, OUT passed bigint, OUT earliest bigint) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $_$
begin
  if given !~ '^[0-9a-f]{38}$' then
    perform hookpost_private.refuse('cursor', format('%s is not a cursor', hookpost_private.shown(given)),
      'Pass the next cursor of the page before, unchanged.');
  elsif left(given, 8) <> left(webhook::text, 8) then
    perform hookpost_private.refuse('cursor', 'belongs to another webhook');
  end if;
  passed := ('x0' || substr(given, 9, 15))::bit(64)::bigint;
  earliest := ('x0' || substr(given, 24, 15))::bit(64)::bigint;
end
$_$;


--
-- Name: read_log_cursor(text, integer[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.read_log_cursor(given text, webhooks integer[]) RETURNS hookpost_private.log_entry
    LANGUAGE plpgsql STABLE
    AS $_$
declare
  d hookpost_private.log_entry;
begin
  if given !~ E'^[0-9]{8}T[0-9]{6}\\.[0-9]{6}Z[0-9a-f]{32}$' then
    perform hookpost_private.refuse('cursor', format('%s is not a cursor', hookpost_private.shown(given)),
      'Pass the next cursor of the page before, unchanged.');
  end if;
  d := hookpost_private.find_delivery(right(given, 32)::uuid, webhooks);
  return (left(given, 23)::timestamptz, coalesce(d.event, 0), coalesce(d.webhook, 0), right(given, 32)::uuid);
end
$_$;


--
-- Name: readable_columns(oid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.readable_columns(source oid) RETURNS TABLE(name text, type oid, number smallint)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT (a.attname)::text AS attname,
     a.atttypid,
     a.attnum
    FROM pg_attribute a
   WHERE ((a.attrelid = readable_columns.source) AND (a.attnum > 0) AND (a.attgenerated <> 'v'::"char") AND (NOT a.attisdropped) AND ((pg_identify_object_as_address(('pg_class'::regclass)::oid, readable_columns.source, (a.attnum)::integer)).object_names[3] = a.attname));
END;


--
-- Name: record_action(integer, text, jsonb, text, integer, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.record_action(webhook integer, action text, changes jsonb DEFAULT '{}'::jsonb, actor text DEFAULT NULL::text, old_revision integer DEFAULT NULL::integer, old_fields jsonb DEFAULT NULL::jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  recorded hookpost_private.history;
begin
  insert into hookpost_private.history (webhook, action, changes, actor, old_revision, old_fields)
  values (webhook, action, changes, coalesce(actor, hookpost_private.actor()), old_revision, old_fields)
  returning * into recorded;
  perform hookpost_private.tell_operator(s, 'webhook.changed', webhook, recorded.id::text, jsonb_build_object(
    'action', action, 'actor', recorded.actor,
    'fields', array(select name from jsonb_object_keys(changes) name where old_revision is not null order by name collate "C")
  ))
  from hookpost.settings s
  where action <> 'revealed';
end
$$;


--
-- Name: record_change(integer, text, hookpost_private.webhooks, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.record_change(webhook integer, action text, old hookpost_private.webhooks, actor text DEFAULT NULL::text) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  new hookpost_private.webhooks;
begin
  update hookpost_private.webhooks w set revision = w.revision + 1 where w.key = webhook returning w.* into new;
  perform hookpost_private.record_action(
    webhook, action, hookpost_private.changes_between(old, case when action <> 'deleted' then new end), actor,
    new.revision - 1, case when action <> 'created' then hookpost_private.open_fields(old) end
  );
end
$$;


--
-- Name: record_setbacks(hookpost_private.result[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.record_setbacks(results hookpost_private.result[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  insert into hookpost_private.attempts (event, started_at, webhook, number, duration_ms, status_code, error, response, revision)
  select r.event, r.started_at, r.webhook, r.number, r.duration_ms, r.status_code, r.error, r.response, r.revision
  from unnest(results) r
  where r.verdict in ('failed', 'interrupted');

  update hookpost_private.queue q
  set due_at = r.due_at,
    id = coalesce(r.delivery, q.id),
    attempts = q.attempts + (r.verdict = 'failed')::integer,
    interruptions = case r.verdict when 'failed' then 0 when 'interrupted' then q.interruptions + 1 else q.interruptions end,
    attempted_at = coalesce(r.started_at, q.attempted_at),
    error = coalesce(r.error, 'HTTP ' || r.status_code, q.error)
  from unnest(results) r
  where q.ctid = r.place and r.due_at is not null;

  perform hookpost_private.wake(array_agg(r.webhook), array_agg(r.due_at)) from unnest(results) r where r.due_at is not null;
end
$$;


--
-- Name: redraw_lanes(hookpost_private.webhooks); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.redraw_lanes(w hookpost_private.webhooks) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise object_not_in_prerequisite_state using
      message = 'ordered: changing it needs the isolation level read committed, to see all pending deliveries';
  end if;
  update hookpost_private.queue q
  set lane = case when w.ordered then hookpost_private.lane(w.key, (select e.ordering_key from hookpost_private.events e where e.seq = q.event)) end,
    due_at = case q.due_at when 'infinity' then q.created_at else q.due_at end
  where q.webhook = w.key;
  perform hookpost_private.wake(array[w.key], array[timestamptz '-infinity']);
end
$$;


--
-- Name: reference_target(jsonb, jsonb, text[], text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.reference_target(schema jsonb, names jsonb, path text[], keyword text, written text) RETURNS text[]
    LANGUAGE plpgsql STABLE STRICT
    AS $_$
declare
  fragment text := coalesce(substring(written from '#(.*)'), '');
  uri text;
  target text[];
begin
  for depth in reverse cardinality(path) .. 0 loop
    uri := names #>> array['bases', path[:depth]::text];
    exit when uri is not null;
  end loop;
  uri := hookpost_private.absolute_uri(uri, written);
  if strpos(fragment, '%') > 0 then
    fragment := hookpost_private.percent_decoded(fragment);
  end if;

  if fragment like '/%' then
    target := (names #>> array['paths', uri || '#'])::text[];
    target := case when target is not null then target || hookpost_private.pointer_path(fragment) end;
  else
    target := (names #>> array['paths', uri || '#' || fragment])::text[];
  end if;
  if keyword = '$dynamicRef' and schema #> target ->> '$dynamicAnchor' = fragment then
    -- The outermost schema with that anchor wins, and validation always starts at the top.
    target := coalesce((names #>> array['paths', (names #>> array['bases', '{}']) || '#' || fragment])::text[], target);
  end if;
  if schema #> target is null and written like '#/%' then
    -- Many tools write a pointer from the top, unencoded, whatever `$id` it is under.
    target := hookpost_private.pointer_path(written);
  end if;
  return case when schema #> target is not null then target end;
end
$_$;


--
-- Name: refresh_access(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.refresh_access() RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform hookpost_private.grant_part(g.role, g.part) from hookpost_private.unmarked_grantees() g;
  revoke all on all routines in schema hookpost, hookpost_private from public;
  perform hookpost_private.grant_part(g.role, g.part) from hookpost_private.grantees() g;
  return true;
end
$$;


--
-- Name: refuse_by_setting(text, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.refuse_by_setting(argument text, cause text, hint text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
begin
  raise invalid_parameter_value using message = argument || ': ' || cause, column = argument, hint = hint, schema = 'hookpost', table = 'settings';
end
$$;


--
-- Name: refuse_for(text, text, text, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.refuse_for(reason text, value text, argument text, cause text, hint text) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  raise invalid_parameter_value using message = argument || ': ' || cause, column = argument, hint = hint, constraint = reason, detail = value;
end
$$;


--
-- Name: release_lanes(integer[], text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.release_lanes(webhooks integer[], lanes text[]) RETURNS void
    LANGUAGE plpgsql STRICT
    AS $$
declare
  moment timestamptz := clock_timestamp();
  woken integer[];
begin
  with parked as materialized (
    select l.webhook, l.lane, (select q.ctid from hookpost_private.queue q where q.ctid = first.place for update skip locked) as place
    from (select distinct * from unnest(webhooks, lanes) l (webhook, lane)) l
    cross join lateral (
      select q.ctid as place, q.due_at from hookpost_private.queue q
      where q.lane = l.lane and q.generation = (select w.open_generation from hookpost_private.webhooks w where w.key = l.webhook)
      order by q.event
      limit 1
    ) first
    where first.due_at = 'infinity'
  ),
  put_off as (insert into hookpost_private.unsettled_lanes (webhook, lane) select p.webhook, p.lane from parked p where p.place is null),
  released as (update hookpost_private.queue q set due_at = moment where q.ctid = any (array(select p.place from parked p)) returning q.webhook)
  select array_agg(distinct r.webhook) into woken from released r;
  perform hookpost_private.wake(woken, array_fill(moment, array[cardinality(woken)])) where woken is not null;
end
$$;


--
-- Name: remove_events(bigint[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.remove_events(seqs bigint[]) RETURNS void
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET enable_mergejoin TO 'off'
    SET enable_hashjoin TO 'off'
    AS $$
declare
  webhook_keys integer[];
  event_seqs bigint[];
begin
  with removed as (
    delete from hookpost_private.events e where e.seq = any (seqs) returning e.seq, e.webhooks
  )
  select array_agg(t.webhook), array_agg(r.seq) into webhook_keys, event_seqs
  from removed r, unnest(r.webhooks) t (webhook);

  delete from hookpost_private.unnoticed u where u.event = any (seqs);
  delete from hookpost_private.feed f where f.event = any (seqs);
  delete from hookpost_private.skips s using unnest(webhook_keys, event_seqs) t (webhook, event) where s.webhook = t.webhook and s.event = t.event;
  with removed as (
    delete from hookpost_private.queue q using unnest(webhook_keys, event_seqs) t (webhook, event) where q.webhook = t.webhook and q.event = t.event
    returning q.webhook, q.lane
  )
  insert into hookpost_private.unsettled_lanes (webhook, lane) select distinct r.webhook, r.lane from removed r where r.lane is not null;
  delete from hookpost_private.deliveries d using unnest(webhook_keys, event_seqs) t (webhook, event) where d.webhook = t.webhook and d.event = t.event;
  delete from hookpost_private.attempts a using unnest(webhook_keys, event_seqs) t (webhook, event) where a.webhook = t.webhook and a.event = t.event;
end
$$;


--
-- Name: remove_settled(bigint[], timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.remove_settled(seqs bigint[], cutoff timestamp with time zone) RETURNS integer
    LANGUAGE plpgsql
    AS $$
begin
  -- Resend and recover lock the event. What they committed before this lock shows in the next statement.
  seqs := array(select e.seq from hookpost_private.events e where e.seq = any (seqs) for update skip locked);

  with settled as materialized (
    select f.event, f.account_key, f.position
    from hookpost_private.events e
    join hookpost_private.feed f on f.event = e.seq
    where e.seq = any (seqs) and not exists (
      select from unnest(e.webhooks) t (webhook)
      where (select true from hookpost_private.queue q where q.webhook = t.webhook and q.event = e.seq)
        or (select d.attempted_at >= cutoff from hookpost_private.deliveries d where d.webhook = t.webhook and d.event = e.seq)
    )
  ),
  noted as (
    insert into hookpost_private.feed_horizons as h (account_key, position)
    select s.account_key, max(s.position) from settled s group by s.account_key
    on conflict (account_key) do update set position = greatest(h.position, excluded.position)
  )
  select coalesce(array_agg(s.event), '{}') into seqs from settled s;
  perform hookpost_private.remove_events(seqs);
  return cardinality(seqs);
end
$$;


--
-- Name: remove_webhooks(integer[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.remove_webhooks(keys integer[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  delete from hookpost_private.health h where h.webhook = any (keys);
  delete from hookpost_private.unsettled_lanes u where u.webhook = any (keys);
  delete from hookpost_private.allowances a where a.webhook = any (keys);
  delete from hookpost_private.webhooks w where w.key = any (keys);
end
$$;


--
-- Name: report(text, json); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.report(environment text, reports json) RETURNS integer[]
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  settings hookpost.settings := hookpost_private.begin_step(environment);
begin
  return hookpost_private.finish(settings, array(select r from json_populate_recordset(null::hookpost_private.report, reports) r));
end
$$;


--
-- Name: report_missing(text, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.report_missing(argument text, id uuid) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  raise no_data_found using message = format('%s: there is none with the id %s', argument, coalesce(id::text, 'null'));
end
$$;


--
-- Name: require_declared(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.require_declared(event text, version text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
declare
  hint constant text := 'Declare it with hookpost.declare_event_type, or turn the setting strict_event_types off.';
begin
  if exists (select from hookpost_private.event_types t where t.type = event and t.version = version)
    or not (select s.strict_event_types from hookpost.settings s)
  then
    return;
  elsif exists (select from hookpost_private.event_types t where t.type = event) then
    perform hookpost_private.refuse('version', format('%s is not a declared version of %s', hookpost_private.shown(version), event), hint);
  end if;
  perform hookpost_private.refuse('event', format('%s is not declared', event), hint);
end
$$;


--
-- Name: resend_obstacle(hookpost_private.log_entry); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.resend_obstacle(d hookpost_private.log_entry) RETURNS text
    LANGUAGE sql STABLE
    RETURN (SELECT CASE WHEN (w.open_generation = 0) THEN 'inactive'::text WHEN (q.event IS NULL) THEN NULL::text WHEN (EXISTS (SELECT FROM hookpost_private.open_requests o WHERE ((o.webhook = q.webhook) AND (o.event = q.event)))) THEN 'sending'::text WHEN (hookpost_private.is_open(w.*, q.generation) AND (q.due_at >= (statement_timestamp() - '01:00:00'::interval))) THEN 'pending'::text ELSE NULL::text END AS "case" FROM (hookpost_private.webhooks w LEFT JOIN hookpost_private.queue q ON (((q.webhook = w.key) AND (q.event = (resend_obstacle.d).event)))) WHERE (w.key = (resend_obstacle.d).webhook));


--
-- Name: retry_delay(hookpost.settings, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.retry_delay(settings hookpost.settings, failed_attempt integer) RETURNS interval
    LANGUAGE sql
    RETURN ((settings).retry_schedule[failed_attempt] + (random() * LEAST(((settings).retry_schedule[failed_attempt] * (settings).retry_jitter), '00:05:00'::interval)));


--
-- Name: ring_bell(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.ring_bell() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  -- The floor has passed the events of a long transaction.
  if new.seq < pg_sequence_last_value('hookpost_private.unnoticed_floor') then
    perform setval('hookpost_private.unnoticed_floor', new.seq);
  end if;
  if pg_sequence_last_value('hookpost_private.bell') > 0 then
    perform setval('hookpost_private.bell', 0), case when s.notify then pg_notify('hookpost', '') end
    from hookpost.settings s;
  end if;
  return null;
end
$$;


--
-- Name: save_settings(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.save_settings() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET extra_float_digits TO '1'
    SET "IntervalStyle" TO 'postgres'
    AS $$
declare
  stored hookpost_private.stored_settings;
  doubt record;
begin
  new := hookpost_private.checked_settings(new);
  for doubt in select * from hookpost_private.doubtful_settings(new) d where to_jsonb(new) -> d.name <> to_jsonb(old) -> d.name loop
    raise warning using message = doubt.cause, hint = doubt.fix;
  end loop;
  lock table hookpost_private.stored_settings in share row exclusive mode;
  delete from hookpost_private.stored_settings s returning s.* into stored;
  insert into hookpost_private.stored_settings
  select (jsonb_populate_record(stored, '{"singleton": true}' || coalesce(jsonb_object_agg(n.key, n.value), '{}'))).*
  from jsonb_each(to_jsonb(new)) n
  where n.value <> to_jsonb(old) -> n.key;
  select * into new from hookpost.settings;
  return new;
end
$$;


--
-- Name: schema_parts(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.schema_parts(schema jsonb) RETURNS TABLE(path text[], keyword text, steps text[], written text, target text[], fault text)
    LANGUAGE plpgsql STABLE
    AS $_$
declare
  names jsonb := hookpost_private.schema_names(schema);
begin
  return query
  with recursive reached (path, keyword) as (
    select array[]::text[], null::text
    union
    select n.path, n.keyword
    from reached p, lateral (
      select s.place, s.keyword from hookpost_private.subschemas(schema #> p.path, p.path) s
      union all
      select t.path, null
      from hookpost_private.written_references(schema #> p.path) r, hookpost_private.reference_target(schema, names, p.path, r.steps[1], r.written) t (path)
      where jsonb_typeof(schema #> t.path) = 'object'
    ) n (path, keyword)
  ),
  refs as materialized (
    select p.path, p.keyword, r.steps, r.written, hookpost_private.reference_target(schema, names, p.path, r.steps[1], r.written) as target
    from (select a.path, max(a.keyword) as keyword from reached a group by a.path) p
    left join hookpost_private.written_references(schema #> p.path) r on true
  ),
  -- The subschemas whose `$ref` leads, perhaps by way of others, to one that has none.
  grounded (path) as (
    select r.path from refs r where r.steps = '{$ref}' and jsonb_typeof(schema #> r.target -> '$ref') is distinct from 'string'
    union
    select r.path from grounded g join refs r on r.target = g.path and r.steps = '{$ref}'
  )
  select r.path, r.keyword, r.steps, r.written, r.target, case
    when r.steps is null then null
    when r.target is null then 'points to nothing'
    when jsonb_typeof(schema #> r.target) not in ('object', 'boolean') then 'points to something that is not a schema'
    when r.steps = '{$ref}' and g.path is null then 'leads into a circle of references'
  end
  from refs r
  left join grounded g on g.path = r.path;
end
$_$;


--
-- Name: schema_faults(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.schema_faults(schema jsonb) RETURNS TABLE(place text[], cause text, dangling text)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT DISTINCT f.place,
     f.cause,
     f.dangling
    FROM hookpost_private.schema_parts(schema_faults.schema) p(path, keyword, steps, written, target, fault),
     LATERAL ( SELECT p.path,
             hookpost_private.part_fault((schema_faults.schema #> p.path), p.path) AS part_fault,
             NULL::text AS "?column?"
         UNION ALL
          SELECT (p.path || k.key),
             hookpost_private.keyword_fault(k.key, k.value) AS keyword_fault,
             NULL::text
            FROM hookpost_private.json_entries((schema_faults.schema #> p.path)) k(key, value)
         UNION ALL
          SELECT (p.path || p.steps),
             p.fault,
                 CASE
                     WHEN ((p.steps = '{$ref}'::text[]) AND (p.target IS NULL)) THEN p.written
                     ELSE NULL::text
                 END AS "case") f(place, cause, dangling)
   WHERE (f.cause IS NOT NULL);
END;


--
-- Name: subschemas(jsonb, text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.subschemas(part jsonb, path text[]) RETURNS TABLE(keyword text, place text[], subschema jsonb)
    LANGUAGE plpgsql IMMUTABLE ROWS 3
    AS $$
begin
  return query
  select k.key, path || k.key || s.steps, s.value
  from hookpost_private.json_entries(part) k
  cross join lateral (select hookpost_private.subschema_layout(k.key, k.value)) l (layout)
  cross join lateral (
    select array[]::text[], k.value where l.layout = 'single'
    union all
    select array[e.key], e.value from hookpost_private.json_entries(k.value) e
    where l.layout = 'object' and not (k.key = 'dependencies' and jsonb_typeof(e.value) = 'array')
    union all
    select array[(e.n - 1)::text], e.value
    from jsonb_array_elements(case jsonb_typeof(k.value) when 'array' then k.value end) with ordinality e (value, n)
    where l.layout = 'array'
  ) s (steps, value)
  where cardinality(path) <= 200;
end
$$;


--
-- Name: schema_names(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.schema_names(schema jsonb) RETURNS jsonb
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 WITH RECURSIVE parts(path, part, base, is_resource) AS (
          SELECT ARRAY[]::text[] AS "array",
             schema_names.schema AS schema,
             hookpost_private.absolute_uri('hookpost:/'::text, COALESCE((schema_names.schema ->> '$id'::text), (schema_names.schema ->> 'id'::text))) AS absolute_uri,
             true AS "?column?"
         UNION ALL
          SELECT s.place,
             s.subschema,
             b.uri,
             (b.uri <> p.base)
            FROM parts p,
             LATERAL hookpost_private.subschemas(p.part, p.path) s(keyword, place, subschema),
             LATERAL hookpost_private.absolute_uri(p.base, COALESCE((s.subschema ->> '$id'::text), (s.subschema ->> 'id'::text))) b(uri)
         )
  SELECT jsonb_build_object('bases', ( SELECT jsonb_object_agg((p.path)::text, p.base) AS jsonb_object_agg
            FROM parts p
           WHERE p.is_resource), 'paths', ( SELECT jsonb_object_agg(((p.base || '#'::text) || a.anchor), (p.path)::text) AS jsonb_object_agg
            FROM parts p,
             LATERAL unnest(ARRAY[
                 CASE
                     WHEN p.is_resource THEN ''::text
                     ELSE NULL::text
                 END, (p.part ->> '$anchor'::text), (p.part ->> '$dynamicAnchor'::text), "substring"(COALESCE((p.part ->> '$id'::text), (p.part ->> 'id'::text)), '#(.+)'::text)]) a(anchor)
           WHERE (a.anchor IS NOT NULL))) AS jsonb_build_object;
END;


--
-- Name: schema_types(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.schema_types(schema jsonb) RETURNS SETOF jsonb
    LANGUAGE sql IMMUTABLE
    BEGIN ATOMIC
 WITH RECURSIVE parts(schema) AS (
          SELECT schema_types.schema AS schema
         UNION ALL
          SELECT jsonb_array_elements(jsonb_path_query_array(k.value,
                 CASE
                     WHEN (k.key = ANY (ARRAY['properties'::text, 'patternProperties'::text, '$defs'::text, 'definitions'::text])) THEN '$.*'::jsonpath
                     ELSE '$[*]'::jsonpath
                 END)) AS jsonb_array_elements
            FROM parts p_1,
             LATERAL jsonb_each(
                 CASE jsonb_typeof(p_1.schema)
                     WHEN 'object'::text THEN p_1.schema
                     ELSE NULL::jsonb
                 END) k(key, value)
           WHERE (k.key = ANY (ARRAY['properties'::text, 'patternProperties'::text, '$defs'::text, 'definitions'::text, 'additionalProperties'::text, 'items'::text, 'prefixItems'::text, 'allOf'::text, 'anyOf'::text, 'oneOf'::text]))
         )
  SELECT jsonb_path_query(p.schema, '$."type"[*]'::jsonpath) AS jsonb_path_query
    FROM parts p;
END;


--
-- Name: settings_for(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.settings_for(environment text) RETURNS hookpost.settings
    LANGUAGE plpgsql STABLE
    AS $$
declare
  settings hookpost.settings;
begin
  perform hookpost_private.wait_for_upgrade();
  select * into settings from hookpost.settings;
  if settings.environment is not null
    and settings.environment is distinct from lower(hookpost_private.trimmed(environment))
  then
    raise sqlstate 'HP001' using
      message = format('environment: the database is for %s, and this worker for %s', hookpost_private.shown(settings.environment),
        case when environment is null then 'none' else hookpost_private.shown(environment) end),
      hint = 'Start the worker with the same --environment. If this database is a copy, strip it first.';
  end if;
  return settings;
end
$$;


--
-- Name: settle_lanes(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.settle_lanes() RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  webhooks integer[];
  lanes text[];
begin
  with taken as (
    delete from hookpost_private.unsettled_lanes u
    where u.id = any (array(
      select u.id from hookpost_private.unsettled_lanes u
      where (select true from hookpost_private.webhooks w where w.key = u.webhook for no key update skip locked)
      limit 10000
      for update skip locked
    ))
    returning u.webhook, u.lane
  )
  select array_agg(t.webhook), array_agg(t.lane) into webhooks, lanes from taken t;
  perform hookpost_private.release_lanes(webhooks, lanes);
end
$$;


--
-- Name: skip_flush(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.skip_flush() RETURNS text
    LANGUAGE sql
    RETURN set_config('synchronous_commit'::text, 'off'::text, true);


--
-- Name: skip_used_keys(text, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.skip_used_keys(keyed text, highest integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  keys regclass := pg_get_serial_sequence(keyed, 'key')::regclass;
begin
  if highest > coalesce(pg_sequence_last_value(keys), 0) then
    perform setval(keys, highest);
  end if;
end
$$;


--
-- Name: store_earlier_event(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.store_earlier_event() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  perform hookpost_private.store_event(a.id, new.id, new.type, new.data::jsonb, new.data, new.occurred_at, new.version, new.resource_url)
  from hookpost_private.accounts a
  where a.key = new.account_key;
  return null;
end
$$;


--
-- Name: store_event(text, text, text, jsonb, text, timestamp with time zone, text, text, text, text, jsonb, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.store_event(account text, event_id text, type text, data jsonb, compact text, occurred_at timestamp with time zone, version text, resource_url text, ordering_key text DEFAULT NULL::text, traceparent text DEFAULT NULL::text, other_versions jsonb DEFAULT NULL::jsonb, size integer DEFAULT NULL::integer) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
#variable_conflict use_variable
declare
  moment timestamptz := clock_timestamp();
  seq bigint := hookpost_private.new_key(moment);
  t record;
begin
  select * into t from hookpost_private.targets(account, type, data, other_versions);
  if not found then
    return false;
  end if;

  insert into hookpost_private.events (
    seq, created_at, account_key, id, type, webhooks, generations, occurred_at, version, resource_url, data, ordering_key, traceparent, other_versions, pins
  )
  values (
    seq, moment, t.account_key, event_id, type, t.webhooks, t.generations, coalesce(occurred_at, moment), version, resource_url, compact,
    ordering_key, traceparent, other_versions, t.pins
  )
  on conflict (account_key, id) do nothing;
  if not found then
    return false;
  end if;

  insert into hookpost_private.unnoticed values (seq);
  insert into hookpost_private.queue (event, created_at, due_at, webhook, generation, size, type, lane)
  select seq, moment, moment, w.webhook, w.generation, greatest(octet_length(compact), size), type,
    case when w.webhook = any (t.ordered) then hookpost_private.lane(w.webhook, ordering_key) end
  from (select unnest(t.webhooks) as webhook, unnest(t.generations) as generation) w
  where w.generation > 0;
  -- For a paused webhook, the event gets a row in `skips` in place of one in the queue.
  if 0 = any (t.generations) then
    insert into hookpost_private.skips (event, created_at, webhook, type)
    select seq, moment, w.webhook, type from unnest(t.webhooks, t.generations) w (webhook, generation) where w.generation = 0;
  end if;
  return true;
end
$$;


--
-- Name: store_public_key(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.store_public_key() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
  new.public_key := hookpost_private.ed25519_public_key(new.private_key);
  return new;
end
$$;


--
-- Name: subschema_layout(text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.subschema_layout(keyword text, value jsonb) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (keyword = ANY (ARRAY['properties'::text, 'patternProperties'::text, 'dependentSchemas'::text, 'dependencies'::text, '$defs'::text, 'definitions'::text])) THEN 'object'::text WHEN ((keyword = ANY (ARRAY['allOf'::text, 'anyOf'::text, 'oneOf'::text, 'prefixItems'::text])) OR ((keyword = 'items'::text) AND (jsonb_typeof(value) = 'array'::text))) THEN 'array'::text WHEN (keyword = ANY (ARRAY['items'::text, 'additionalItems'::text, 'unevaluatedItems'::text, 'contains'::text, 'additionalProperties'::text, 'unevaluatedProperties'::text, 'propertyNames'::text, 'not'::text, 'if'::text, 'then'::text, 'else'::text, 'contentSchema'::text])) THEN 'single'::text ELSE NULL::text END;


--
-- Name: subscribes(text[], jsonb, text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.subscribes(patterns text[], filter jsonb, type text, data jsonb) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((type ~~ ANY (patterns)) AND ((filter IS NULL) OR (data @> filter)));


--
-- Name: svix_headers(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.svix_headers(given jsonb, OUT headers jsonb, OUT missing text[]) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  brand text := (select s.brand from hookpost.settings s);
  header record;
begin
  headers := jsonb_build_object();
  missing := array(
    select format('Svix hides the value of its header %s', hookpost_private.shown(name))
    from jsonb_array_elements_text(nullif(given -> 'sensitive', 'null')) name
  );
  for header in select * from jsonb_each(nullif(given -> 'headers', 'null')) loop
    begin
      headers := hookpost_private.checked_headers(headers || jsonb_build_object(header.key, header.value), brand);
    exception when invalid_parameter_value then
      missing := missing || sqlerrm;
    end;
  end loop;
end
$$;


--
-- Name: sweep(text, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.sweep(environment text, last_took_ms integer) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  began timestamptz := clock_timestamp();
  to_cut integer := 5000;
  head record;
  webhooks integer[];
  due_from timestamptz[];
  took_ms integer;
  cost_ms integer;
begin
  perform hookpost_private.begin_step(environment), hookpost_private.skip_flush();
  perform hookpost_private.move_floors(from_bottom => true), hookpost_private.settle_lanes();

  for head in
    select * from hookpost_private.queue_heads h
    where not h.is_open or (h.due_at <= began and not h.is_held and not exists (
      -- One that is about to come due will do, unless it is in line with slow webhooks and should not be.
      select from hookpost_private.wakeups k
      where k.webhook = h.webhook and k.wake_at <= began + interval '1 second' and k.due_from <= h.due_at
        and (k.is_quick or (select t.slow from hookpost_private.health t where t.webhook = h.webhook) is not false)
      offset 0
    ))
  loop
    if head.is_open then
      webhooks := array_append(webhooks, head.webhook);
      due_from := array_append(due_from, head.due_at);
    elsif to_cut > 0 then
      to_cut := to_cut - hookpost_private.cut_off(head.webhook, head.generation, to_cut);
    end if;
  end loop;
  perform hookpost_private.wake(webhooks, due_from);

  took_ms := ceil(date_part('epoch', clock_timestamp() - began) * 1000);
  cost_ms := least(took_ms, last_took_ms);
  return json_build_object(
    'has_woken', webhooks is not null,
    'took_ms', took_ms,
    'rest_ms', greatest(2 * cost_ms, 100),
    'wait_ms', case when to_cut = 0 then 0 else least(greatest(30 * cost_ms, 1000), 60000) end
  );
end
$$;


--
-- Name: sweep_queue(text, integer); Type: PROCEDURE; Schema: hookpost_private; Owner: -
--

CREATE PROCEDURE hookpost_private.sweep_queue(IN environment text, IN last_took_ms integer, OUT answer json)
    LANGUAGE plpgsql
    AS $$
begin
  answer := hookpost_private.sweep(environment, last_took_ms);
  commit;
end
$$;


--
-- Name: take_turn(text, jsonb, json); Type: PROCEDURE; Schema: hookpost_private; Owner: -
--

CREATE PROCEDURE hookpost_private.take_turn(IN environment text, IN room jsonb, IN reports json, OUT answer jsonb)
    LANGUAGE plpgsql
    AS $$
declare
  deferred integer[];
  noticed record;
begin
  if reports is not null then
    deferred := hookpost_private.report(environment, reports);
    commit;
  end if;
  noticed := hookpost_private.notice(environment);
  commit;
  answer := hookpost_private.lease(environment, room, noticed.events);
  commit;
  answer := answer || jsonb_build_object('deferred', coalesce(deferred, '{}'), 'is_behind', noticed.is_behind);
end
$$;


--
-- Name: wakeups; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE UNLOGGED TABLE hookpost_private.wakeups (
    wake_at timestamp with time zone NOT NULL,
    due_from timestamp with time zone NOT NULL,
    webhook integer NOT NULL,
    is_quick boolean NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay='0');


--
-- Name: take_wakeups(boolean, integer, timestamp with time zone, timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.take_wakeups(quick boolean, most integer, floor timestamp with time zone, moment timestamp with time zone) RETURNS hookpost_private.wakeups[]
    LANGUAGE plpgsql
    AS $$
declare
  taken hookpost_private.wakeups[];
begin
  with oldest as (
    select k.webhook from hookpost_private.wakeups k
    where k.is_quick = quick and k.wake_at between floor and moment
    order by k.wake_at
    limit most
    for update skip locked
  ),
  gone as (
    delete from hookpost_private.wakeups k
    where k.ctid = any (array(
      select k.ctid
      from (select distinct webhook from oldest) o,
        lateral (select k.ctid from hookpost_private.wakeups k where k.webhook = o.webhook and k.wake_at between floor and moment for update skip locked) k
    ))
    returning k.*
  )
  select array_agg(g.merged) into taken
  from (select (min(g.wake_at), min(g.due_from), g.webhook, quick)::hookpost_private.wakeups from gone g group by g.webhook) g (merged);
  return taken;
end
$$;


--
-- Name: targets(text, text, jsonb, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.targets(account text, type text, data jsonb, other_versions jsonb DEFAULT NULL::jsonb) RETURNS TABLE(account_key integer, webhooks integer[], generations integer[], ordered integer[], pins jsonb)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT min(w.account_key) AS min,
     COALESCE(array_agg(w.key) FILTER (WHERE s.is_subscribed), '{}'::integer[]) AS "coalesce",
     COALESCE(array_agg(w.open_generation) FILTER (WHERE s.is_subscribed), '{}'::integer[]) AS "coalesce",
     array_agg(w.key) FILTER (WHERE w.ordered) AS array_agg,
     jsonb_object_agg(w.key, w.version) FILTER (WHERE (targets.other_versions ? w.version)) AS jsonb_object_agg
    FROM hookpost_private.webhooks w,
     LATERAL ( SELECT hookpost_private.subscribes(w.patterns, w.filter, targets.type, COALESCE((targets.other_versions -> w.version), targets.data)) AS subscribes) s(is_subscribed)
   WHERE ((w.account = targets.account) AND (w.deleted_at IS NULL))
  HAVING (min(w.account_key) IS NOT NULL);
END;


--
-- Name: tell_failures(hookpost.settings, hookpost_private.result[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.tell_failures(settings hookpost.settings, results hookpost_private.result[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  perform hookpost_private.tell_operator(settings, 'delivery.failed', r.webhook, d.id || ' ' || r.number, jsonb_build_object(
    'deliveryId', d.id, 'event', d.type, 'eventId', (select e.id from hookpost_private.events e where e.seq = r.event),
    'attempts', r.number, 'error', d.error
  ))
  from unnest(results) r
  join hookpost_private.deliveries d on d.webhook = r.webhook and d.event = r.event
  where settings.operator_account is not null and r.verdict = 'failed' and not starts_with(d.type, 'hookpost.');
end
$$;


--
-- Name: tell_operator(hookpost.settings, text, integer, text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.tell_operator(settings hookpost.settings, topic text, webhook integer, occasion text, details jsonb) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  if settings.operator_account is null then
    return;
  end if;
  perform hookpost_private.store_event(
    settings.operator_account, hookpost_private.delivery_id(w.id, topic || ' ' || occasion)::text, 'hookpost.' || topic,
    d.data, hookpost_private.compact_json(d.data), null, '1', null
  )
  from hookpost_private.webhooks w
  cross join lateral (select details || jsonb_build_object('accountId', w.account, 'webhookId', w.id)) d (data)
  where w.key = webhook and w.account <> settings.operator_account and w.deleted_at is null;
end
$$;


--
-- Name: template_headers(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.template_headers(template jsonb) RETURNS text[]
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN ((template -> 'specversion'::text) IS NOT NULL) THEN ARRAY['content-type'::text, 'application/cloudevents+json; charset=utf-8'::text] ELSE NULL::text[] END;


--
-- Name: template_parts(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.template_parts(template jsonb) RETURNS hookpost_private.template_part[]
    LANGUAGE plpgsql STABLE STRICT
    AS $_$
declare
  placeholder constant text := E'[{][{](?:[^{}"\\\\]|\\\\.)*[}][}]';
  token text;
  piece record;
  literal text := '';
  parts hookpost_private.template_part[];
begin
  -- A token is a string, a key with its colon, or what lies between.
  for token in select m[1] from regexp_matches(hookpost_private.compact_json(template), E'"(?:[^"\\\\]|\\\\.)*":?|[^"]+', 'g') m loop
    if token not like '"%{{%}}%"' then
      literal := literal || token;
    elsif token ~ ('^"' || placeholder || '"$') then
      parts := array_append(parts, (literal, hookpost_private.placeholder_path(substr(token, 2, length(token) - 2)), true)::hookpost_private.template_part);
      literal := '';
    else
      for piece in select * from rows from (regexp_split_to_table(token, placeholder), regexp_matches(token, placeholder, 'g')) p (before, found) loop
        literal := literal || piece.before;
        continue when piece.found is null;
        parts := array_append(parts, (literal, hookpost_private.placeholder_path(piece.found[1]), false)::hookpost_private.template_part);
        literal := '';
      end loop;
    end if;
  end loop;
  return array_append(parts, (literal, null::text[], null::boolean)::hookpost_private.template_part);
end
$_$;


--
-- Name: tend(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.tend(environment text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  settings hookpost.settings := hookpost_private.begin_step(environment);
begin
  perform hookpost_private.expire_leases(settings);
  perform hookpost_private.move_floors(from_bottom => false);
  return not settings.hold_sending and exists (select from hookpost_private.mails m where m.due_at <= statement_timestamp());
end
$$;


--
-- Name: tokens_left(integer, integer, timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.tokens_left(webhook integer, rate_limit integer, moment timestamp with time zone) RETURNS double precision
    LANGUAGE plpgsql STABLE STRICT
    AS $$
#variable_conflict use_variable
begin
  return least(rate_limit, (
    select a.tokens + rate_limit * greatest(date_part('epoch', moment - a.counted_at), 0)
    from hookpost_private.allowances a
    where a.webhook = webhook
    order by a.counted_at desc
    limit 1
  ));
end
$$;


--
-- Name: too_large_error(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.too_large_error() RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN 'The template would make a body of over 2 MiB.'::text;


--
-- Name: unmarked_grantees(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.unmarked_grantees() RETURNS TABLE(part text, role oid)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 WITH privileges AS MATERIALIZED (
          SELECT privileges.part,
             privileges.privilege,
             privileges.acl
            FROM hookpost_private.privileges() privileges(part, privilege, acl)
         ), telling AS (
          SELECT p.part,
             p.acl,
             count(*) OVER (PARTITION BY p.part) AS total
            FROM privileges p
           WHERE ((p.acl IS NOT NULL) AND (NOT (EXISTS ( SELECT
                    FROM privileges o
                   WHERE ((o.privilege = p.privilege) AND (o.part <> p.part))))) AND (EXISTS ( SELECT
                    FROM privileges m
                   WHERE ((m.privilege = format('execute on routine hookpost_private.is_%s()'::text, p.part)) AND (m.acl IS NULL)))))
         )
  SELECT t.part,
     g.grantee
    FROM telling t,
     LATERAL ( SELECT DISTINCT acl.grantee
            FROM aclexplode(t.acl) acl(grantor, grantee, privilege_type, is_grantable)
           WHERE ((acl.grantee <> acl.grantor) AND (acl.grantee <> (0)::oid))) g
   GROUP BY t.part, t.total, g.grantee
  HAVING (count(*) = t.total);
END;


--
-- Name: unmoved_condition(oid, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.unmoved_condition(source oid, key text, scope text) RETURNS text
    LANGUAGE sql STABLE
    RETURN CASE WHEN (scope IS NOT NULL) THEN format('where (select jsonb_object_agg(m.%1$s, true) from hookpost_private.moves m where m.scope = %2$L and m.is_emitted and m.%1$s is not null) ? %3$s is not true'::text, key, scope, hookpost_private.row_key(source)) ELSE NULL::text END;


--
-- Name: update_health(hookpost.settings, hookpost_private.result[], integer[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.update_health(settings hookpost.settings, results hookpost_private.result[], locked integer[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  webhook record;
  result hookpost_private.result;
  health hookpost_private.health;
  changed hookpost_private.health[];
begin
  for webhook in
    select r.*, (select h from hookpost_private.health h where h.webhook = r.key) as health
    from (
      select (r.result).webhook as key, (r.result).generation, array_agg(r.result order by r.nth) as results
      from (select unnest(results) as result, generate_subscripts(results, 1) as nth) r
      where (r.result).webhook in (select unnest(locked)) and (r.result).verdict in ('succeeded', 'failed')
      group by 1, 2
    ) r
    join hookpost_private.webhooks w on w.key = r.key and hookpost_private.is_open(w, r.generation)
  loop
    health := webhook.health;
    if health.generation is distinct from webhook.generation then
      health := (webhook.key, webhook.generation, 0, true, null::timestamptz, null::timestamptz);
    end if;

    foreach result in array webhook.results loop
      health.slow := coalesce(hookpost_private.is_slow(result.duration_ms), health.slow);
      if result.verdict = 'succeeded' then
        health := (webhook.key, webhook.generation, 0, health.slow, null::timestamptz, null::timestamptz);
        continue;
      end if;
      health.failing_since := coalesce(health.failing_since, result.started_at);
      health.last_failed_at := result.started_at;
      continue when result.due_at is not null;
      health.consecutive_failures := health.consecutive_failures + 1;
      if result.status_code = 410 or health.consecutive_failures >= settings.pause_after then
        perform hookpost_private.pause_for(settings, health, case result.status_code when 410 then 'gone' else 'failures' end);
        exit;
      end if;
    end loop;

    if health is distinct from webhook.health then
      changed := array_append(changed, health);
    end if;
  end loop;

  insert into hookpost_private.health select * from unnest(changed)
  on conflict on constraint health_pkey do update
  set generation = excluded.generation, consecutive_failures = excluded.consecutive_failures, slow = excluded.slow,
    failing_since = excluded.failing_since, last_failed_at = excluded.last_failed_at;
end
$$;


--
-- Name: url_encoded(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.url_encoded(value text) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $$
begin
  if value !~ '[^A-Za-z0-9._~-]' then
    return value;
  end if;
  return (
    select string_agg(
      case when c ~ '[A-Za-z0-9._~-]' then c else upper(regexp_replace(encode(convert_to(c, 'UTF8'), 'hex'), '..', E'%\\&', 'g')) end,
      '' order by n
    )
    from string_to_table(value, null) with ordinality chars (c, n)
  );
end
$$;


--
-- Name: use_test_quota(integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.use_test_quota(account integer) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  per_minute constant integer := 10;
begin
  insert into hookpost_private.test_quotas as q (account_key, ends_at, used)
  values (account, now() + interval '1 minute', 1)
  on conflict (account_key) do update
  set ends_at = case when q.ends_at > now() then q.ends_at else excluded.ends_at end,
    used = case when q.ends_at > now() then q.used + 1 else 1 end
  where q.ends_at <= now() or q.used < per_minute;
  if not found then
    raise sqlstate 'HP429' using message = format('an account can send %s test events a minute', per_minute);
  end if;
end
$$;


--
-- Name: utc(timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.utc(moment timestamp with time zone) RETURNS text
    LANGUAGE sql STABLE
    RETURN to_char((moment AT TIME ZONE 'UTC'::text), 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"'::text);


--
-- Name: valid_traceparent(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.valid_traceparent(traceparent text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN "substring"((hookpost_private.trimmed("left"(traceparent, 255)) COLLATE "C"), '^(?!ff)[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}$'::text);


--
-- Name: verdict_on(hookpost_private.report, smallint); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.verdict_on(r hookpost_private.report, interruptions smallint) RETURNS hookpost_private.verdict
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (((r).status_code >= 200) AND ((r).status_code <= 299)) THEN 'succeeded'::hookpost_private.verdict WHEN ((r).started_ago_us IS NULL) THEN 'unsent'::hookpost_private.verdict WHEN (((r).duration_ms IS NULL) AND (interruptions < 2)) THEN 'interrupted'::hookpost_private.verdict ELSE 'failed'::hookpost_private.verdict END;


--
-- Name: version_for(hookpost_private.events, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.version_for(e hookpost_private.events, webhook integer) RETURNS text
    LANGUAGE sql STABLE
    RETURN COALESCE(((e).pins ->> (webhook)::text), (e).version);


--
-- Name: without_values(text, text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.without_values(original text, confidential text[]) RETURNS text
    LANGUAGE plpgsql IMMUTABLE
    AS $_$
declare
  run constant integer := 6;
  -- Letter case does not count, and in a query a plus is a space.
  folded text := translate(lower(original collate "C"), '+', ' ');
  wanted text[] := array(select translate(lower(value collate "C"), '+', ' ') from unnest(confidential) value where value <> '');
  joined text := chr(1) || array_to_string(wanted, chr(1)) || chr(1);
  hidden int4multirange;
begin
  select range_agg(p.span) into hidden
  from (
    select int4range(start, start + run) from generate_series(1, length(folded) - run + 1) start
    where strpos(joined, substr(folded, start, run)) > 0
    union all
    select int4range(start, start + size)
    from generate_series(1, length(folded)) start, generate_series(1, run - 1) size
    where substr(folded, start - 3, 3) !~ '(?<!%.)[a-z0-9]$' and substr(folded, start + size, 1) !~ '[a-z0-9]'
      and strpos(joined, chr(1) || substr(folded, start, size) || case when start + size > length(folded) then '' else chr(1) end) > 0
  ) p (span);
  if hidden is null then
    return original;
  end if;
  return (
    select string_agg(case when not hidden @> place then substr(original, place, 1) when not hidden @> place - 1 then '[hidden]' end, '' order by place)
    from generate_series(1, length(original)) place
  );
end
$_$;


--
-- Name: visible_response(hookpost_private.tokens, integer, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.visible_response(t hookpost_private.tokens, webhook_key integer, response text) RETURNS text
    LANGUAGE sql STABLE
    RETURN CASE WHEN (((t).rights = 'manage'::text) OR (response IS NULL)) THEN response ELSE (SELECT regexp_replace(hookpost_private.without_values(visible_response.response, hookpost_private.confidential_values(w.*)), '[?][^[:space:]"''<>?=]+=[^[:space:]"''<>]*'::text, '?[hidden]'::text, 'g'::text) AS regexp_replace FROM hookpost_private.webhooks w WHERE (w.key = visible_response.webhook_key)) END;


--
-- Name: wait_for_upgrade(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.wait_for_upgrade() RETURNS void
    LANGUAGE sql
    RETURN pg_advisory_xact_lock_shared(('01101000011011110110111101101011'::"bit")::integer, ('01110101011100000110011101110010'::"bit")::integer);


--
-- Name: queue_heads; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.queue_heads AS
 WITH RECURSIVE heads(webhook, generation, due_at) AS (
         SELECT 0 AS "?column?",
            0 AS "?column?",
            NULL::timestamp with time zone AS timestamptz
        UNION ALL
         SELECT next.webhook,
            next.generation,
            next.due_at
           FROM heads h_1,
            LATERAL ( SELECT q.webhook,
                    q.generation,
                    q.due_at
                   FROM hookpost_private.queue q
                  WHERE ((ROW(q.webhook, q.generation) > ROW(h_1.webhook, h_1.generation)) AND (q.due_at > '-infinity'::timestamp with time zone))
                  ORDER BY q.webhook, q.generation, q.due_at
                 LIMIT 1) next
        )
 SELECT h.webhook,
    h.generation,
    h.due_at,
    COALESCE(w.is_open, false) AS is_open,
    ((w.held_until > statement_timestamp()) IS TRUE) AS is_held
   FROM (heads h
     LEFT JOIN LATERAL ( SELECT hookpost_private.is_open(w_1.*, h.generation) AS is_open,
            w_1.held_until
           FROM hookpost_private.webhooks w_1
          WHERE (w_1.key = h.webhook)
         OFFSET 0) w ON (true))
  WHERE (h.due_at IS NOT NULL);


--
-- Name: waiting(integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.waiting(most integer) RETURNS TABLE(webhook integer, due_at timestamp with time zone)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT h.webhook,
     q.due_at
    FROM hookpost_private.queue_heads h,
     LATERAL ( SELECT q_1.due_at
            FROM hookpost_private.queue q_1
           WHERE ((q_1.webhook = h.webhook) AND (q_1.generation = h.generation) AND ((q_1.due_at >= h.due_at) AND (q_1.due_at <= statement_timestamp())) AND (NOT ((q_1.webhook, q_1.event) IN ( SELECT o.webhook,
                     o.event
                    FROM hookpost_private.open_requests o))))
           ORDER BY q_1.due_at
          LIMIT waiting.most) q
   WHERE (h.is_open AND (NOT h.is_held) AND (h.due_at <= statement_timestamp()));
END;


--
-- Name: wake(integer[], timestamp with time zone[], timestamp with time zone[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.wake(webhooks integer[], due_from timestamp with time zone[], wake_at timestamp with time zone[] DEFAULT NULL::timestamp with time zone[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  insert into hookpost_private.wakeups (webhook, due_from, wake_at, is_quick)
  select k.webhook, k.due_from, coalesce(k.wake_at, greatest(k.due_from, clock_timestamp())),
    (select h.slow from hookpost_private.health h where h.webhook = k.webhook) is false
  from unnest(webhooks, due_from, wake_at) k (webhook, due_from, wake_at);
end
$$;


--
-- Name: quick_floor; Type: SEQUENCE; Schema: hookpost_private; Owner: -
--

CREATE UNLOGGED SEQUENCE hookpost_private.quick_floor
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    NO MAXVALUE
    CACHE 1;


--
-- Name: slow_floor; Type: SEQUENCE; Schema: hookpost_private; Owner: -
--

CREATE UNLOGGED SEQUENCE hookpost_private.slow_floor
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    NO MAXVALUE
    CACHE 1;


--
-- Name: wakeup_floor(boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.wakeup_floor(is_quick boolean) RETURNS timestamp with time zone
    LANGUAGE sql
    RETURN to_timestamp(((hookpost_private.floor_of(CASE WHEN is_quick THEN 'hookpost_private.quick_floor'::regclass ELSE 'hookpost_private.slow_floor'::regclass END) / 1000000))::double precision);


--
-- Name: warn(hookpost.settings); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.warn(settings hookpost.settings) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  since timestamptz := clock_timestamp() - settings.warn_after;
  outage hookpost_private.outage;
  due hookpost_private.failing_webhooks[];
  failing hookpost_private.failing_webhooks;
  is_outage boolean;
begin
  perform hookpost_private.end_warnings(settings);

  -- A webhook that last failed at another URL, or before the end of an outage or a hold, has to fail
  -- once more: it may be fine.
  select * into outage from hookpost_private.outage;
  due := array(
    select f from hookpost_private.failing_webhooks f
    where f.failing_since <= since and f.last_failed_at > coalesce(outage.judged_at, '-infinity')
      and not exists (select from hookpost_private.warnings n where n.webhook = f.webhook offset 0)
      and hookpost_private.has_moved_since(f.webhook, f.last_failed_at) is not true
    limit 1000
  );
  if cardinality(due) = 0 and outage.is_ongoing is not true and not settings.hold_sending then
    return;
  end if;

  is_outage := hookpost_private.is_outage(since);
  if is_outage or outage.is_ongoing or settings.hold_sending then
    insert into hookpost_private.outage (is_ongoing, judged_at) values (is_outage, clock_timestamp())
    on conflict (singleton) do update set is_ongoing = excluded.is_ongoing, judged_at = excluded.judged_at;
    return;
  end if;

  foreach failing in array due loop
    -- An account that is being deleted would make the mail wait.
    perform from hookpost_private.accounts a where a.key = failing.account_key for key share skip locked;
    continue when not found;
    insert into hookpost_private.warnings (webhook, generation, failing_since) values (failing.webhook, failing.generation, failing.failing_since);
    perform hookpost_private.queue_mails(failing.account_key, failing.webhook, 'failing', failing.failing_since);
    perform hookpost_private.tell_operator(settings, 'webhook.failing', failing.webhook, hookpost_private.utc(failing.failing_since), jsonb_build_object(
      'failingSince', hookpost_private.utc(failing.failing_since)
    ));
  end loop;
end
$$;


--
-- Name: watch_tables(regclass); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.watch_tables(source regclass) RETURNS SETOF regclass
    LANGUAGE plpgsql
    AS $$
declare
  c pg_catalog.pg_class;
begin
  select * into c from pg_catalog.pg_class where oid = source;
  if c.relkind is null or c.relkind not in ('r', 'p') then
    perform hookpost_private.refuse('source', format('%s is not a table', coalesce(source::text, 'null')));
  elsif not pg_has_role(c.relowner, 'usage') then
    perform hookpost_private.refuse('source', format('%s belongs to the role %s', source, c.relowner::regrole), 'Only its owner may do this.');
  elsif c.relnamespace = 'hookpost_private'::regnamespace then
    perform hookpost_private.refuse('source', format('%s is Hookpost''s own', source));
  end if;
  execute format('lock table %s in share row exclusive mode', source);
  return query select source union select p.relid from pg_partition_tree(source) p;
end
$$;


--
-- Name: watched_columns(oid, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.watched_columns(source oid, watch jsonb) RETURNS text
    LANGUAGE plpgsql STABLE
    AS $_$
declare
  col record;
  account text;
  careful text;
  fields text := 'jsonb_build_object(';
  arguments integer := 0;
begin
  for col in
    select c.name, c.type from hookpost_private.readable_columns(source) c where watch -> 'columns' ? c.name or c.name = watch ->> 'account_column'
  loop
    if col.name = watch ->> 'account_column' then
      account := format($f$rtrim(concat(r.%1$I), case pg_typeof(coalesce(r.%1$I, null)) when 'bpchar'::regtype then ' ' else '' end)$f$, col.name);
    end if;
    continue when not watch -> 'columns' ? col.name;
    -- A function takes 100 arguments at most.
    fields := fields || case when arguments = 0 then '' when arguments % 100 = 0 then ') || jsonb_build_object(' else ', ' end;
    arguments := arguments + 2;
    -- The type may have changed since the snapshot.
    careful := format(
      'hookpost_private.careful_json(coalesce(r.%1$I, null), case pg_typeof(r.%1$I)::oid when %2$s then %3$L else hookpost_private.is_built_in(pg_typeof(coalesce(r.%1$I, null))) end)',
      col.name, col.type, hookpost_private.is_built_in(col.type)
    );
    -- Short values of most built-in types need no care, but compression can make very deep jsonb short.
    fields := fields || format(
      case when col.type >= 16384 or col.type in ('json'::regtype, 'json[]'::regtype)
        then '%1$L, %5$s'
        else '%1$L, case when pg_typeof(r.%2$I)::oid <> %3$s or pg_column_size(r.%2$I) > 2000 %4$s then %5$s else to_jsonb(r.%2$I) end'
      end,
      coalesce(watch -> 'rename' ->> col.name, col.name), col.name, col.type,
      case when col.type in ('jsonb'::regtype, 'jsonb[]'::regtype) then format('or pg_column_compression(r.%I) is not null', col.name) end,
      careful
    );
  end loop;
  return account || ' as account, ' || fields || ') as record';
end
$_$;


--
-- Name: watched_events(jsonb, refcursor, refcursor); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.watched_events(watch jsonb, old_rows refcursor, new_rows refcursor) RETURNS TABLE(account text, type text, data jsonb, compact text, resource_url text, ordering_key text)
    LANGUAGE plpgsql
    AS $$
declare
  prefix text := watch ->> 'event_prefix';
  template text := watch ->> 'resource_url';
  primary_key text[] := array(select jsonb_array_elements_text(watch -> 'key'));
  keys text[];
  key text;
  old_place text collate "C";
  new_place text collate "C";
  old_account text;
  new_account text;
  old_record jsonb;
  new_record jsonb;
  previous jsonb;
  needs_old boolean := old_rows is not null;
  needs_new boolean := new_rows is not null;
begin
  loop
    if needs_old then
      fetch old_rows into old_place, old_account, old_record;
    end if;
    if needs_new then
      fetch new_rows into new_place, new_account, new_record;
    end if;
    exit when old_place is null and new_place is null;

    if old_place = new_place and old_account = new_account then
      needs_old := true;
      needs_new := true;
      continue when old_record = new_record;
      if keys is null then
        keys := array(select jsonb_object_keys(new_record));
      end if;
      previous := old_record;
      foreach key in array keys loop
        if old_record -> key = new_record -> key then
          previous := previous - key;
        end if;
      end loop;
      account := new_account;
      type := prefix || '.updated';
      data := jsonb_build_object('record', new_record, 'previous', previous);
    elsif new_place is null or old_place < new_place or (old_place = new_place and old_account is not null) then
      -- A row that moves to another account leaves the old one now, and enters the new one next time round.
      needs_old := old_place is distinct from new_place;
      needs_new := false;
      account := old_account;
      type := prefix || '.deleted';
      data := jsonb_build_object('record', old_record);
      old_account := null;
    else
      needs_old := old_place = new_place;
      needs_new := true;
      account := new_account;
      type := prefix || '.created';
      data := jsonb_build_object('record', new_record);
    end if;
    continue when account = '';

    ordering_key := watch ->> 'table';
    foreach key in array primary_key loop
      ordering_key := concat(ordering_key, ':', data #>> array['record', key]);
    end loop;
    if octet_length(ordering_key) > 255 then
      ordering_key := encode(sha256(convert_to(ordering_key, 'UTF8')), 'hex');
    end if;
    if template is not null then
      resource_url := hookpost_private.filled_url(template, data -> 'record');
    end if;
    compact := hookpost_private.compact_json(data);
    if compact is null or strpos(compact, '{"hookpost.unsendable":') > 0 then
      data := jsonb_build_object('thin', true, 'record', (
        select coalesce(jsonb_object_agg(f.key, f.value), '{}') from jsonb_each(data -> 'record') f where watch -> 'key' ? f.key
      ));
      compact := coalesce(hookpost_private.compact_json(data), '{"thin":true,"record":{}}');
    end if;
    return next;
  end loop;
end
$$;


--
-- Name: webhook_page(text, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.webhook_page(account text, webhook uuid) RETURNS text
    LANGUAGE sql STABLE
    RETURN (SELECT replace(replace(s.webhook_page_url, '{webhook}'::text, COALESCE((webhook_page.webhook)::text, ''::text)), '{account}'::text, hookpost_private.url_encoded(webhook_page.account)) AS replace FROM hookpost.settings s);


--
-- Name: webhook_state(hookpost_private.webhooks); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.webhook_state(w hookpost_private.webhooks) RETURNS text
    LANGUAGE sql STABLE
    RETURN CASE WHEN ((w).pause_reason IS NOT NULL) THEN 'paused'::text ELSE COALESCE((SELECT CASE WHEN hookpost_private.has_moved_since((webhook_state.w).key, h.last_failed_at) THEN 'untried'::text WHEN (h.consecutive_failures = 0) THEN 'retrying'::text ELSE 'failing'::text END AS "case" FROM hookpost_private.health h WHERE ((h.webhook = (webhook_state.w).key) AND (h.generation = (webhook_state.w).generation) AND (h.failing_since IS NOT NULL))), 'active'::text) END;


--
-- Name: why_passed_over(hookpost_private.webhooks, hookpost_private.events); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.why_passed_over(w hookpost_private.webhooks, e hookpost_private.events, OUT outcome text, OUT events text[], OUT filter jsonb) RETURNS record
    LANGUAGE plpgsql STABLE
    AS $$
declare
  latest integer := hookpost_private.revision_at(w.key, e.created_at);
  fields jsonb;
begin
  if w.created_at > e.created_at then
    outcome := 'created_later';
    return;
  end if;
  for fields in
    select r.fields
    from (
      select w.revision, hookpost_private.open_fields(w) where w.revision = latest
      union all (
        select h.old_revision, h.old_fields from hookpost_private.history h
        where h.webhook = w.key and h.old_revision <= latest
        order by h.old_revision desc limit 100
      )
    ) r (revision, fields)
    order by r.revision desc
  loop
    events := (select array_agg(type) from jsonb_array_elements_text(fields -> 'events') type);
    filter := nullif(fields -> 'filter', 'null');
    outcome := case
      when fields is null then 'created_later'
      when not hookpost_private.subscribes(hookpost_private.like_patterns(events), null, e.type, null) then 'not_subscribed'
      when filter is null then null
      when not hookpost_private.data_for(e, w.key)::jsonb @> filter then 'filtered'
    end;
    if outcome is not null then
      return;
    end if;
  end loop;
  -- The change is older than the history.
  select 'not_subscribed', null::text[], null::jsonb into outcome, events, filter;
end
$$;


--
-- Name: with_changes(hookpost_private.webhooks, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.with_changes(w hookpost_private.webhooks, changes jsonb) RETURNS hookpost_private.webhooks
    LANGUAGE plpgsql
    AS $$
declare
  settings hookpost.settings;
  field text;
  given jsonb;
  secret text;
begin
  select * into settings from hookpost.settings;
  for field, given in select c.key, nullif(c.value, 'null') from jsonb_each(changes) c loop
    case field
      when 'url' then
        w.url := hookpost_private.checked_url(hookpost_private.json_text(field, given), settings.allowed_networks);
      when 'events' then
        w.events := hookpost_private.checked_subscription(coalesce(given, '["*"]'));
        w.patterns := hookpost_private.like_patterns(w.events);
      when 'filter' then
        w.filter := hookpost_private.checked_filter(given);
      when 'headers' then
        w.headers := hookpost_private.checked_headers(coalesce(given, '{}'), settings.brand);
      when 'description' then
        w.description := nullif(hookpost_private.trimmed(hookpost_private.json_text(field, given)), '');
        if length(w.description) > 1000 then
          perform hookpost_private.refuse(field, format('is %s characters long; the limit is 1000', length(w.description)));
        end if;
      when 'max_in_flight' then
        w.max_in_flight := coalesce(hookpost_private.json_count(field, given), 32);
      when 'rate_limit' then
        w.rate_limit := hookpost_private.json_count(field, given);
      when 'signing' then
        w.signing := coalesce(lower(hookpost_private.trimmed(hookpost_private.json_text(field, given))), 'hmac');
        if w.signing not in ('hmac', 'standard', 'svix', 'ed25519') then
          perform hookpost_private.refuse(field, format('%s is not a scheme', hookpost_private.shown(w.signing)),
            'Use hmac, standard, svix or ed25519.');
        end if;
      when 'template' then
        w.template := hookpost_private.checked_template(given);
        w.template_parts := hookpost_private.template_parts(w.template);
      when 'version' then
        w.version := hookpost_private.checked_line(field,
          case jsonb_typeof(given) when 'number' then given::text else hookpost_private.json_text(field, given) end, 255);
      when 'ordered' then
        w.ordered := coalesce(hookpost_private.json_flag(field, given), false);
      when 'oauth' then
        w.oauth := hookpost_private.checked_oauth(given, w.oauth, settings.allowed_networks);
      when 'ca_certificate' then
        w.ca_certificate := hookpost_private.checked_ca_certificate(hookpost_private.json_text(field, given), w.ca_certificate);
      when 'secret' then
        secret := hookpost_private.checked_line(field, coalesce(hookpost_private.json_text(field, given), hookpost_private.new_secret()), 255);
        if secret is null or secret is distinct from w.secret then
          w.secret := hookpost_private.checked_secret(secret);
          w.private_key := hookpost_private.random_key();
          w.overlap_until := null;
        end if;
      else
        perform hookpost_private.refuse('changes', format('%s is not a field of a webhook', hookpost_private.shown(field)),
          'The fields are url, events, filter, headers, secret, description, signing, max_in_flight, rate_limit, template, version, ordered, oauth and ca_certificate.');
    end case;
  end loop;

  perform hookpost_private.check_one_authorization(w.oauth, w.headers);
  if w.signing in ('standard', 'svix') and not hookpost_private.is_standard_secret(w.secret) then
    perform hookpost_private.refuse('secret', 'must be whsec_ and base64 for standard signing', 'Have one generated.');
  elsif w.signing in ('standard', 'svix') and w.overlap_until > clock_timestamp() and exists (
    select from hookpost_private.older_secrets o
    where o.webhook = w.key and o.expires_at > clock_timestamp() and not hookpost_private.is_standard_secret(o.secret)
  ) then
    perform hookpost_private.refuse('signing', 'an older secret that is not whsec_ and base64 still signs',
      'Wait until its overlap ends, or rotate the secret with an overlap of zero.');
  end if;
  return w;
end
$$;


--
-- Name: without_last(double precision, hookpost_private.load); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.without_last(part double precision, room hookpost_private.load) RETURNS hookpost_private.load
    LANGUAGE sql IMMUTABLE
    RETURN ROW((LEAST(((room).requests)::double precision, GREATEST(floor((((room).requests)::double precision * ((1)::double precision - part))), (1)::double precision)))::integer, (floor((((room).bytes)::double precision * ((1)::double precision - part))))::bigint)::hookpost_private.load;


--
-- Name: without_spaces(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.without_spaces(printed text, stand_in text) RETURNS text
    LANGUAGE sql STABLE
    RETURN replace((json_strip_nulls((replace(printed, ': null'::text, (': '::text || stand_in)))::json))::text, stand_in, 'null'::text);


--
-- Name: workers; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.workers (
    id uuid NOT NULL,
    version text NOT NULL,
    started_at timestamp with time zone NOT NULL,
    seen_at timestamp with time zone NOT NULL
);


--
-- Name: workers_alive(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.workers_alive() RETURNS bigint
    LANGUAGE sql STABLE
    RETURN (SELECT count(*) AS count FROM hookpost_private.workers w WHERE (w.seen_at > (statement_timestamp() - '00:00:30'::interval)));


--
-- Name: written_references(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.written_references(part jsonb) RETURNS TABLE(steps text[], written text)
    LANGUAGE sql IMMUTABLE ROWS 1
    BEGIN ATOMIC
 SELECT ARRAY[k.k] AS "array",
     (written_references.part ->> k.k)
    FROM unnest(ARRAY['$ref'::text, '$dynamicRef'::text, '$recursiveRef'::text]) k(k)
   WHERE (jsonb_typeof((written_references.part -> k.k)) = 'string'::text)
 UNION ALL
  SELECT ARRAY['discriminator'::text, 'mapping'::text, m.key] AS "array",
     (m.value #>> '{}'::text[])
    FROM hookpost_private.json_entries((written_references.part #> '{discriminator,mapping}'::text[])) m(key, value)
   WHERE ((jsonb_typeof(m.value) = 'string'::text) AND ((m.value #>> '{}'::text[]) ~ '[#/]'::text));
END;


--
-- Name: invoices; Type: TABLE; Schema: billing; Owner: -
--

CREATE TABLE billing.invoices (
    id integer NOT NULL,
    account text,
    total numeric
);


--
-- Name: invoices_id_seq; Type: SEQUENCE; Schema: billing; Owner: -
--

CREATE SEQUENCE billing.invoices_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


--
-- Name: invoices_id_seq; Type: SEQUENCE OWNED BY; Schema: billing; Owner: -
--

ALTER SEQUENCE billing.invoices_id_seq OWNED BY billing.invoices.id;


--
-- Name: all_deliveries; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.all_deliveries AS
 WITH queued AS NOT MATERIALIZED (
         SELECT q.id AS stored_id,
            q.webhook,
            q.event,
            w.id AS webhook_id,
            a.id AS account,
            e.id AS event_id,
            q.type,
            q.created_at,
                CASE
                    WHEN c.is_cut_off THEN 'failed'::text
                    ELSE 'pending'::text
                END AS status,
            (q.attempts + ((q.interruptions > 0))::integer) AS attempts,
                CASE
                    WHEN (hookpost_private.is_open(w.*, q.generation) AND (q.due_at < 'infinity'::timestamp with time zone)) THEN GREATEST(q.due_at, w.held_until)
                    ELSE NULL::timestamp with time zone
                END AS next_attempt_at,
                CASE
                    WHEN c.is_cut_off THEN hookpost_private.disabled_error()
                    ELSE q.error
                END AS error,
            hookpost_private.version_for(e.*, w.key) AS version,
            e.occurred_at,
            e.resource_url,
            hookpost_private.data_for(e.*, w.key) AS data,
                CASE
                    WHEN (w.ordered AND hookpost_private.is_open(w.*, q.generation)) THEN ( SELECT hookpost_private.delivery_id(w.id, ( SELECT e_1.id
                               FROM hookpost_private.events e_1
                              WHERE (e_1.seq = earlier.event))) AS delivery_id
                       FROM hookpost_private.queue earlier
                      WHERE ((earlier.lane = q.lane) AND (earlier.generation = q.generation) AND (earlier.event < q.event))
                      ORDER BY earlier.event
                     LIMIT 1)
                    ELSE NULL::uuid
                END AS waits_for
           FROM ((((hookpost_private.queue q
             JOIN hookpost_private.webhooks w ON ((w.key = q.webhook)))
             JOIN hookpost_private.accounts a ON ((a.key = w.account_key)))
             JOIN hookpost_private.events e ON (((e.seq = q.event) AND (e.account_key = a.key))))
             CROSS JOIN LATERAL ( SELECT hookpost_private.is_cut_off(w.*, q.generation, ((q.webhook, q.event) IN ( SELECT o.webhook,
                            o.event
                           FROM hookpost_private.open_requests o))) AS is_cut_off) c(is_cut_off))
        )
 SELECT q.stored_id AS id,
    q.stored_id,
    q.webhook,
    q.event,
    q.webhook_id,
    q.account,
    q.event_id,
    q.type,
    q.created_at,
    q.status,
    q.attempts,
    q.next_attempt_at,
    q.error,
    q.version,
    q.occurred_at,
    q.resource_url,
    q.data,
    q.waits_for
   FROM queued q
  WHERE (q.stored_id IS NOT NULL)
UNION ALL
 SELECT hookpost_private.delivery_id(q.webhook_id, q.event_id) AS id,
    q.stored_id,
    q.webhook,
    q.event,
    q.webhook_id,
    q.account,
    q.event_id,
    q.type,
    q.created_at,
    q.status,
    q.attempts,
    q.next_attempt_at,
    q.error,
    q.version,
    q.occurred_at,
    q.resource_url,
    q.data,
    q.waits_for
   FROM queued q
  WHERE (q.stored_id IS NULL)
UNION ALL
 SELECT d.id,
    d.id AS stored_id,
    d.webhook,
    d.event,
    w.id AS webhook_id,
    a.id AS account,
    e.id AS event_id,
    d.type,
    d.created_at,
    (d.status)::text AS status,
    (d.attempts + ((d.interruptions > 0))::integer) AS attempts,
    NULL::timestamp with time zone AS next_attempt_at,
    d.error,
    hookpost_private.version_for(e.*, w.key) AS version,
    e.occurred_at,
    e.resource_url,
    hookpost_private.data_for(e.*, w.key) AS data,
    NULL::uuid AS waits_for
   FROM (((hookpost_private.deliveries d
     JOIN hookpost_private.webhooks w ON ((w.key = d.webhook)))
     JOIN hookpost_private.accounts a ON ((a.key = w.account_key)))
     JOIN hookpost_private.events e ON (((e.seq = d.event) AND (e.account_key = a.key))));


--
-- Name: deliveries; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.deliveries AS
 SELECT d.id,
    d.webhook_id,
    (d.account COLLATE "default") AS account,
    (d.type COLLATE "default") AS event,
    (d.event_id COLLATE "default") AS event_id,
    d.status,
    d.attempts,
    d.next_attempt_at,
    d.error,
    (hookpost_private.envelope(d.id, d.type, d.version, d.occurred_at, d.account, d.resource_url, d.data) COLLATE "default") AS body,
    d.created_at,
    d.waits_for
   FROM hookpost_private.all_deliveries d;


--
-- Name: report; Type: VIEW; Schema: billing; Owner: -
--

CREATE VIEW billing.report AS
 SELECT deliveries.id,
    deliveries.status,
    deliveries.attempts,
    deliveries.body
   FROM hookpost.deliveries;


--
-- Name: accounts; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.accounts AS
 SELECT (a.id COLLATE "default") AS id,
    a.name,
    a.contacts,
    a.language,
    a.created_at
   FROM hookpost_private.accounts a;


--
-- Name: app_keys; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.app_keys (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    hash bytea NOT NULL,
    name text NOT NULL,
    ending text NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


--
-- Name: app_keys; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.app_keys AS
 SELECT k.id,
    k.name,
    k.ending,
    k.created_at
   FROM hookpost_private.app_keys k;


--
-- Name: attempts; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.attempts (
    event bigint NOT NULL,
    started_at timestamp with time zone NOT NULL,
    webhook integer NOT NULL,
    number integer NOT NULL,
    duration_ms integer,
    status_code smallint,
    error text,
    response text,
    revision integer
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.05');


--
-- Name: attempts; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.attempts AS
 SELECT d.id AS delivery_id,
    t.number,
    t.started_at,
    t.duration_ms,
    (t.status_code)::integer AS status_code,
    t.error,
    t.response,
    ( SELECT r.url
           FROM hookpost_private.revisions r
          WHERE ((r.webhook = d.webhook) AND (r.revision = t.revision))) AS url,
    (( SELECT hookpost_private.filled(( SELECT hookpost_private.template_parts(r.template) AS template_parts
                   FROM hookpost_private.revisions r
                  WHERE ((r.webhook = d.webhook) AND (r.revision = t.revision))), hookpost_private.envelope(d.id, e.type, hookpost_private.version_for(e.*, d.webhook), e.occurred_at, a.id, e.resource_url, hookpost_private.data_for(e.*, d.webhook))) AS filled
           FROM hookpost_private.events e
          WHERE (e.seq = d.event)) COLLATE "default") AS body
   FROM (((( SELECT d_1.id,
            d_1.webhook,
            d_1.event,
            (d_1.status = 'succeeded'::hookpost_private.delivery_status) AS has_succeeded,
            d_1.attempts,
            d_1.attempted_at,
            d_1.duration_ms,
            d_1.status_code,
            d_1.revision
           FROM hookpost_private.deliveries d_1
        UNION ALL
         SELECT q.id,
            q.webhook,
            q.event,
            false,
            NULL::integer,
            NULL::timestamp with time zone,
            NULL::integer,
            NULL::smallint,
            NULL::integer
           FROM hookpost_private.queue q
          WHERE (q.id IS NOT NULL)) d
     JOIN hookpost_private.webhooks w ON ((w.key = d.webhook)))
     JOIN hookpost_private.accounts a ON ((a.key = w.account_key)))
     CROSS JOIN LATERAL ( SELECT t_1.number,
            t_1.started_at,
            t_1.duration_ms,
            t_1.status_code,
            t_1.error,
            t_1.response,
            t_1.revision
           FROM hookpost_private.attempts t_1
          WHERE ((t_1.webhook = d.webhook) AND (t_1.event = d.event))
        UNION ALL
         SELECT d.attempts,
            d.attempted_at,
            d.duration_ms,
            d.status_code,
            NULL::text,
            NULL::text,
            d.revision
          WHERE d.has_succeeded) t);


--
-- Name: event_types; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.event_types AS
 SELECT (t.type COLLATE "default") AS event,
    (t.version COLLATE "default") AS version,
    t.description,
    t.schema,
    t.example,
    t.created_at
   FROM hookpost_private.event_types t;


--
-- Name: events; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.events AS
 SELECT (a.id COLLATE "default") AS account,
    (e.id COLLATE "default") AS id,
    (e.type COLLATE "default") AS event,
    (e.data)::jsonb AS data,
    e.occurred_at,
    e.created_at,
    e.version,
    e.resource_url,
    e.other_versions,
    e.ordering_key,
    e.traceparent
   FROM (hookpost_private.events e
     JOIN hookpost_private.accounts a ON ((a.key = e.account_key)));


--
-- Name: templates; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.templates AS
 SELECT t.name,
    (t.template)::jsonb AS template
   FROM ( VALUES ('payload'::text,'"{{data}}"'::text), ('thin'::text,'{
    "id": "{{id}}", "event": "{{event}}", "version": "{{version}}", "occurredAt": "{{occurredAt}}", "accountId": "{{accountId}}",
    "resourceUrl": "{{resourceUrl}}"
  }'::text), ('cloudevents'::text,'{
    "specversion": "1.0", "id": "{{id}}", "source": "/webhooks", "type": "{{event}}", "time": "{{occurredAt}}",
    "datacontenttype": "application/json", "accountid": "{{accountId}}", "dataversion": "{{version}}", "data": "{{data}}"
  }'::text), ('slack'::text,'{
    "text": "{{event}}", "mrkdwn": false,
    "blocks": [
      {"type": "section", "text": {"type": "plain_text", "emoji": false, "text": "{{event}}"}},
      {"type": "section", "text": {"type": "plain_text", "emoji": false, "text": "Data: {{data}}"}}
    ]
  }'::text), ('discord'::text,'{
    "allowed_mentions": {"parse": []},
    "embeds": [{"author": {"name": "{{event}}"}, "footer": {"text": "Data: {{data}}"}, "timestamp": "{{occurredAt}}"}]
  }'::text), ('teams'::text,'{
    "type": "message",
    "attachments": [{
      "contentType": "application/vnd.microsoft.card.adaptive",
      "content": {
        "type": "AdaptiveCard", "version": "1.2",
        "body": [
          {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "weight": "bolder", "text": "{{event}}"}]},
          {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "fontType": "monospace", "text": "Data: {{data}}"}]}
        ]
      }
    }]
  }'::text)) t(name, template);


--
-- Name: webhook_changes; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.webhook_changes AS
 SELECT w.id AS webhook_id,
    (w.account COLLATE "default") AS account,
    h.at,
    h.actor,
    h.action,
    h.changes
   FROM ((hookpost_private.history h
     JOIN hookpost_private.webhooks w ON ((w.key = h.webhook)))
     JOIN hookpost_private.accounts a ON ((a.key = w.account_key)));


--
-- Name: webhooks; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.webhooks AS
 SELECT w.id,
    (w.account COLLATE "default") AS account,
    w.url,
    w.events,
        CASE
            WHEN (w.pause_reason IS NULL) THEN 'active'::text
            ELSE 'paused'::text
        END AS status,
    w.pause_reason,
    COALESCE(h.consecutive_failures, 0) AS consecutive_failures,
    h.failing_since,
    w.paused_at,
    w.description,
    w.filter,
    ARRAY( SELECT jsonb_object_keys(w.headers) AS jsonb_object_keys
          ORDER BY (jsonb_object_keys(w.headers))) AS header_names,
    w.signing,
    w.max_in_flight,
    w.rate_limit,
    w.created_at,
    w.template,
    w.version,
    w.ordered,
    (w.oauth - 'client_secret'::text) AS oauth,
    w.ca_certificate
   FROM (hookpost_private.webhooks w
     LEFT JOIN hookpost_private.health h ON (((h.webhook = w.key) AND (h.generation = w.generation))))
  WHERE (w.deleted_at IS NULL);


--
-- Name: accounts_key_seq; Type: SEQUENCE; Schema: hookpost_private; Owner: -
--

ALTER TABLE hookpost_private.accounts ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookpost_private.accounts_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: allowances; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.allowances (
    webhook integer NOT NULL,
    counted_at timestamp with time zone NOT NULL,
    tokens double precision NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay='0');


--
-- Name: bell; Type: SEQUENCE; Schema: hookpost_private; Owner: -
--

CREATE UNLOGGED SEQUENCE hookpost_private.bell
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    NO MAXVALUE
    CACHE 1;


--
-- Name: destinations; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.destinations AS
 SELECT w.key,
    w.id,
    w.account,
    w.open_generation,
    w.url,
    w.signing,
    (
        CASE
            WHEN (w.headers <> '{}'::jsonb) THEN ARRAY( SELECT unnest(ARRAY[h.key, h.value]) AS unnest
               FROM jsonb_each_text(w.headers) h(key, value))
            ELSE NULL::text[]
        END || hookpost_private.template_headers(w.template)) AS headers,
    (w.secret ||
        CASE
            WHEN (w.overlap_until > statement_timestamp()) THEN ARRAY( SELECT o.secret
               FROM hookpost_private.older_secrets o
              WHERE ((o.webhook = w.key) AND (o.expires_at > statement_timestamp()))
              ORDER BY o.replaced_at DESC)
            ELSE NULL::text[]
        END) AS secrets,
    (w.private_key ||
        CASE
            WHEN (w.overlap_until > statement_timestamp()) THEN ARRAY( SELECT o.private_key
               FROM hookpost_private.older_secrets o
              WHERE ((o.webhook = w.key) AND (o.expires_at > statement_timestamp()))
              ORDER BY o.replaced_at DESC)
            ELSE NULL::bytea[]
        END) AS private_keys,
    w.revision,
    w.template_parts,
    w.oauth,
    w.ca_certificate
   FROM hookpost_private.webhooks w;


--
-- Name: discards; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.discards (
    created_at timestamp with time zone NOT NULL,
    discarded_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    account_key integer NOT NULL,
    id_hash bytea NOT NULL
);


--
-- Name: failing_webhooks; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.failing_webhooks AS
 SELECT h.webhook,
    h.generation,
    h.failing_since,
    h.last_failed_at,
    w.account_key,
    w.url
   FROM (hookpost_private.health h
     CROSS JOIN LATERAL ( SELECT w_1.account_key,
            w_1.url
           FROM hookpost_private.webhooks w_1
          WHERE ((w_1.key = h.webhook) AND (w_1.open_generation = h.generation))
         OFFSET 0) w)
  WHERE (h.failing_since IS NOT NULL);


--
-- Name: feed; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.feed (
    event bigint NOT NULL,
    "position" bigint NOT NULL,
    account_key integer NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.05');


--
-- Name: feed_ends; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.feed_ends (
    "position" bigint NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay='0');


--
-- Name: feed_horizons; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.feed_horizons (
    account_key integer NOT NULL,
    "position" bigint NOT NULL
);


--
-- Name: form_answers; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.form_answers (
    hash bytea NOT NULL,
    account_key integer NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    answer bytea
);


--
-- Name: lease_floor; Type: SEQUENCE; Schema: hookpost_private; Owner: -
--

CREATE UNLOGGED SEQUENCE hookpost_private.lease_floor
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    NO MAXVALUE
    CACHE 1;


--
-- Name: moves; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE UNLOGGED TABLE hookpost_private.moves (
    scope text NOT NULL COLLATE pg_catalog."C",
    n bigint NOT NULL,
    reader text NOT NULL,
    old_key text NOT NULL COLLATE pg_catalog."C",
    old_account text NOT NULL,
    old_record jsonb NOT NULL,
    new_key text COLLATE pg_catalog."C",
    new_account text,
    new_record jsonb,
    is_emitted boolean DEFAULT false NOT NULL
);


--
-- Name: moves_n_seq; Type: SEQUENCE; Schema: hookpost_private; Owner: -
--

ALTER TABLE hookpost_private.moves ALTER COLUMN n ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookpost_private.moves_n_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: outage; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.outage (
    singleton boolean DEFAULT true NOT NULL,
    is_ongoing boolean NOT NULL,
    judged_at timestamp with time zone NOT NULL,
    CONSTRAINT outage_singleton_check CHECK (singleton)
);


--
-- Name: purges; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.purges (
    account_key integer NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL
);


--
-- Name: retention_pass; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.retention_pass (
    singleton boolean DEFAULT true NOT NULL,
    reached bigint,
    updated_at timestamp with time zone NOT NULL,
    CONSTRAINT retention_pass_singleton_check CHECK (singleton)
);


--
-- Name: schema_history; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.schema_history (
    version integer NOT NULL,
    name character varying(255),
    applied_on character varying(255),
    checksum character varying(255)
);


--
-- Name: test_quotas; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.test_quotas (
    account_key integer NOT NULL,
    ends_at timestamp with time zone NOT NULL,
    used integer NOT NULL
);


--
-- Name: unnoticed; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.unnoticed (
    event bigint NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay='0');


--
-- Name: unnoticed_floor; Type: SEQUENCE; Schema: hookpost_private; Owner: -
--

CREATE UNLOGGED SEQUENCE hookpost_private.unnoticed_floor
    START WITH 0
    INCREMENT BY 1
    MINVALUE 0
    NO MAXVALUE
    CACHE 1;


--
-- Name: unsettled_lanes; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.unsettled_lanes (
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    webhook integer NOT NULL,
    lane text NOT NULL
);


--
-- Name: warnings; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.warnings (
    webhook integer NOT NULL,
    generation integer NOT NULL,
    failing_since timestamp with time zone NOT NULL
);


--
-- Name: webhooks_key_seq; Type: SEQUENCE; Schema: hookpost_private; Owner: -
--

ALTER TABLE hookpost_private.webhooks ALTER COLUMN key ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookpost_private.webhooks_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: invoices id; Type: DEFAULT; Schema: billing; Owner: -
--

ALTER TABLE ONLY billing.invoices ALTER COLUMN id SET DEFAULT nextval('billing.invoices_id_seq'::regclass);


--
-- Data for Name: invoices; Type: TABLE DATA; Schema: billing; Owner: -
--

INSERT INTO billing.invoices VALUES (1, 'watching', 12.50);


--
-- Data for Name: accounts; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (1, 'gone', 'Müller & Co', '{ops@example.com}', 'de', '2020-01-01 07:54:03.022242+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (2, 'late', NULL, '{}', 'en', '2020-01-01 07:54:03.058346+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (3, 'done', NULL, '{}', 'en', '2020-01-01 07:54:03.118373+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (4, 'failed', NULL, '{}', 'en', '2020-01-01 07:54:03.149158+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (5, 'untried', NULL, '{}', 'en', '2020-01-01 07:54:03.185786+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (6, 'watching', NULL, '{}', 'en', '2020-01-01 07:54:03.206861+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (7, 'recovered', NULL, '{}', 'en', '2020-01-01 07:54:03.233867+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (8, 'retrying', NULL, '{}', 'en', '2020-01-01 07:54:04.227328+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (9, 'standard', NULL, '{}', 'en', '2020-01-01 07:54:04.241341+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (10, 'ed25519', NULL, '{}', 'en', '2020-01-01 07:54:04.255892+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (11, 'custom', NULL, '{}', 'en', '2020-01-01 07:54:04.317686+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (12, 'svix', NULL, '{}', 'en', '2020-01-01 07:54:04.341711+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (13, 'ordered', NULL, '{}', 'en', '2020-01-01 07:54:04.365508+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (14, 'pinned', NULL, '{}', 'en', '2020-01-01 07:54:04.396932+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (15, 'oauth', NULL, '{}', 'en', '2020-01-01 07:54:04.418967+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (16, 'authority', NULL, '{}', 'en', '2020-01-01 07:54:04.453639+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (17, 'template', NULL, '{}', 'en', '2020-01-01 07:54:04.481519+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (18, 'discarded', NULL, '{}', 'en', '2020-01-01 07:54:05.456104+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (19, 'imported', 'Imported', '{}', 'en', '2020-01-01 07:54:05.480386+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (20, 'resumed', NULL, '{}', 'en', '2020-01-01 07:54:05.844693+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (21, 'paused', NULL, '{}', 'en', '2020-01-01 07:54:05.910987+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (22, 'deleted', NULL, '{}', 'en', '2020-01-01 07:54:05.961849+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (24, 'interrupted', NULL, '{}', 'en', '2020-01-01 07:54:06.79554+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (25, 'leased', NULL, '{}', 'en', '2020-01-01 07:56:07.396062+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (26, 'untaken', NULL, '{}', 'en', '2020-01-01 07:56:07.917806+00');


--
-- Data for Name: allowances; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.allowances VALUES (11, '2020-01-01 07:54:04.791448+00', 49);


--
-- Data for Name: app_keys; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.app_keys VALUES ('a8077343-4247-446d-a984-515c7ee3de88', '\x485fe7b956911b20623cc1617f94121589f15daa2bf43099c0f5e81bb03fb2b4', 'billing', 'iNLo', '2020-01-01 07:56:07.94191+00');


--
-- Data for Name: attempts; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.attempts VALUES (1615734009018323973, '2020-01-01 07:54:03.777818+00', 4, 1, 239, 410, NULL, 'Störung 410', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734008992765956, '2020-01-01 07:54:03.77808+00', 3, 1, 311, 503, NULL, 'Störung 503', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734010273299476, '2020-01-01 07:54:04.866415+00', 14, 1, 246, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734010226438159, '2020-01-01 07:54:04.869865+00', 12, 1, 243, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734010381365271, '2020-01-01 07:54:04.870022+00', 17, 1, 243, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734010099173385, '2020-01-01 07:54:04.875003+00', 8, 1, 264, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734010099405834, '2020-01-01 07:54:04.875095+00', 8, 1, 264, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734010202038286, '2020-01-01 07:54:04.875185+00', 11, 1, 264, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734010246664208, '2020-01-01 07:54:04.875274+00', 13, 1, 263, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734010115714059, '2020-01-01 07:54:04.875366+00', 9, 1, 296, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734010171853836, '2020-01-01 07:54:04.872944+00', 10, 1, 305, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734010344539158, '2020-01-01 07:54:04.873034+00', 16, 1, 366, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734010304244757, '2020-01-01 07:54:04.87296+00', 15, 1, 404, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734011796380698, '2020-01-01 07:54:06.458308+00', 19, 1, 182, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734011892958238, '2020-01-01 07:54:06.458531+00', 21, 1, 181, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734011839602715, '2020-01-01 07:54:06.458628+00', 20, 1, 181, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734011840300060, '2020-01-01 07:54:06.458718+00', 20, 1, 181, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734011840768029, '2020-01-01 07:54:06.461784+00', 20, 1, 226, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734011931666463, '2020-01-01 07:54:06.46187+00', 22, 1, 226, 500, NULL, 'Störung 500', 1);
INSERT INTO hookpost_private.attempts VALUES (1615734012729090081, '2020-01-01 07:54:07.187418+00', 23, 1, NULL, NULL, 'interrupted', NULL, 1);


--
-- Data for Name: deliveries; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.deliveries VALUES (1615734009104460807, '2020-01-01 07:54:03.266075+00', 'e08aa2c2-f3fc-56b5-bbb8-28c18b134a32', 7, 'succeeded', 1, 0, 200, 148, '2020-01-01 07:54:03.779854+00', 'invoice.paid', NULL, 3);
INSERT INTO hookpost_private.deliveries VALUES (1615734008935933953, '2020-01-01 07:54:03.101498+00', 'd8188957-5fca-592a-a800-58e3bcbb1331', 1, 'succeeded', 1, 0, 200, 182, '2020-01-01 07:54:03.777689+00', 'invoice.paid', NULL, 1);
INSERT INTO hookpost_private.deliveries VALUES (1615734008977842179, '2020-01-01 07:54:03.142424+00', 'afe1067a-a4ae-5cf4-949d-d898f1e567fc', 2, 'succeeded', 1, 0, 200, 204, '2020-01-01 07:54:03.777696+00', 'invoice.paid', NULL, 1);
INSERT INTO hookpost_private.deliveries VALUES (1615734008977167362, '2020-01-01 07:54:03.141765+00', 'c8ee0ae3-633d-5040-b32a-ed44bdd305f6', 2, 'succeeded', 1, 0, 200, 214, '2020-01-01 07:54:03.777601+00', 'invoice.paid', NULL, 1);
INSERT INTO hookpost_private.deliveries VALUES (1615734009018323973, '2020-01-01 07:54:03.181957+00', '585e7023-2dcc-5f04-8763-f349349059a6', 4, 'failed', 1, 0, 410, 239, '2020-01-01 07:54:03.777818+00', 'invoice.paid', 'HTTP 410', 1);
INSERT INTO hookpost_private.deliveries VALUES (1615734009057821702, '2020-01-01 07:54:03.220529+00', '13856fed-d340-5468-8de2-cc8df2da4565', 6, 'succeeded', 1, 0, 200, 271, '2020-01-01 07:54:03.781046+00', 'invoice.created', NULL, 1);
INSERT INTO hookpost_private.deliveries VALUES (1615734008992765956, '2020-01-01 07:54:03.156998+00', '7e99797c-7c04-51d8-8ad1-009c05264863', 3, 'failed', 1, 0, 503, 311, '2020-01-01 07:54:03.77808+00', 'invoice.paid', 'HTTP 503', 1);


--
-- Data for Name: discards; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.discards VALUES ('2020-01-01 07:54:05.476117+00', '2020-01-01 07:54:05.477777+00', 18, '\xfd60c459d03b66a8600f5c72ca868c83ad2708810fa3140b03abb35b3b91d931');


--
-- Data for Name: event_types; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.event_types VALUES ('invoice.paid', '1', 'An invoice was paid.', '{"type": "object"}', '{"n": 1}', '2020-01-01 07:54:03.016254+00');


--
-- Data for Name: events; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.events VALUES (1615734008935933953, '2020-01-01 07:54:03.101498+00', '2020-01-01 07:54:03.101498+00', 2, '51d8b647-3628-45e2-a94a-cfd0c20b49cc', 'invoice.paid', '{1}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734008977167362, '2020-01-01 07:54:03.141765+00', '2020-01-01 07:54:03.141765+00', 3, '69c6363d-48af-4282-901b-4de6aa48ef9a', 'invoice.paid', '{2}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734008977842179, '2020-01-01 07:54:03.142424+00', '2020-01-01 07:54:03.142424+00', 3, '8c4f840e-d2af-4e3d-bdc6-6d162f40ebca', 'invoice.paid', '{2}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734008992765956, '2020-01-01 07:54:03.156998+00', '2020-01-01 07:54:03.156998+00', 4, '473ff7bb-8ee3-4641-87cb-28a3ff8a64e8', 'invoice.paid', '{3}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734009018323973, '2020-01-01 07:54:03.181957+00', '2020-01-01 07:54:03.181957+00', 1, '6e58ce8f-9322-47b9-ad52-21133c612407', 'invoice.paid', '{4}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734009057821702, '2020-01-01 07:54:03.220529+00', '2020-01-01 07:54:03.220529+00', 6, '0e78d2f0-075a-4126-bbb7-f2bdb8ad51ee', 'invoice.created', '{6}', '{1}', '1', NULL, '{"record":{"id":1,"total":12.50}}', NULL, NULL, NULL, 'billing.invoices:1');
INSERT INTO hookpost_private.events VALUES (1615734009104460807, '2020-01-01 07:54:03.266075+00', '2020-01-01 07:54:03.266075+00', 7, '97c1c913-dd7a-46e7-aa79-7329b4b8d1f6', 'invoice.paid', '{7}', '{0}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734010099173385, '2020-01-01 07:54:04.237474+00', '2020-01-01 07:54:04.237474+00', 8, 'cf3f8902-225c-44eb-8496-697e189d70a2', 'invoice.paid', '{8}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734010099405834, '2020-01-01 07:54:04.237701+00', '2020-01-01 07:54:04.237701+00', 8, '730bd72c-2a85-4c46-908f-945b81182f42', 'invoice.paid', '{8}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734010115714059, '2020-01-01 07:54:04.253627+00', '2020-01-01 07:54:04.253627+00', 9, '5c6b0468-9a56-481d-be47-b762a3fd71d4', 'invoice.paid', '{9}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734010171853836, '2020-01-01 07:54:04.308451+00', '2020-01-01 07:54:04.308451+00', 10, '4feb7a5b-da25-454d-9aa3-f68feb7f5f18', 'invoice.paid', '{10}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734010201804813, '2020-01-01 07:54:04.3377+00', '2020-01-01 07:54:04.3377+00', 11, '920e4d9a-e73e-4dda-a123-f26d780fc079', 'invoice.paid', '{}', '{}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734010202038286, '2020-01-01 07:54:04.337928+00', '2020-01-01 07:54:04.337928+00', 11, 'fc397df1-9c6d-494f-bcf4-38f3a682a632', 'invoice.paid', '{11}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734010226438159, '2020-01-01 07:54:04.361756+00', '2020-01-01 07:54:04.361756+00', 12, '5b1422f3-c327-4d3e-8d20-7820cfadbd8f', 'invoice.paid', '{12}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734010246664208, '2020-01-01 07:54:04.381508+00', '2020-01-01 07:54:04.381508+00', 13, 'f57e247f-f7f2-4c1f-bf6c-b8aaa990d261', 'invoice.paid', '{13}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, 'invoice-7');
INSERT INTO hookpost_private.events VALUES (1615734010247061521, '2020-01-01 07:54:04.381896+00', '2020-01-01 07:54:04.381896+00', 13, '18101195-d985-452a-9a16-cfa1b47c6789', 'invoice.paid', '{13}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}', NULL, NULL, NULL, 'invoice-7');
INSERT INTO hookpost_private.events VALUES (1615734010247227410, '2020-01-01 07:54:04.382058+00', '2020-01-01 07:54:04.382058+00', 13, 'a7a57918-6d25-43c5-ab91-7871605d8a72', 'invoice.paid', '{13}', '{1}', '1', NULL, '{"n":3,"note":"Grüße \"✓\""}', NULL, NULL, NULL, 'invoice-7');
INSERT INTO hookpost_private.events VALUES (1615734010247369747, '2020-01-01 07:54:04.382197+00', '2020-01-01 07:54:04.382197+00', 13, '55641cde-6355-487d-a0ab-019a4946773b', 'invoice.paid', '{13}', '{1}', '1', NULL, '{"n":4,"note":"Grüße \"✓\""}', NULL, NULL, NULL, 'invoice-7');
INSERT INTO hookpost_private.events VALUES (1615734010273299476, '2020-01-01 07:54:04.407519+00', '2020-01-01 07:54:04.407519+00', 14, 'ec34e352-839d-4688-a9c3-46b5be422bb5', 'invoice.paid', '{14}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', '{"2": {"v": 2}}', '{"14": "2"}', '00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01', NULL);
INSERT INTO hookpost_private.events VALUES (1615734010304244757, '2020-01-01 07:54:04.437739+00', '2020-01-01 07:54:04.437739+00', 15, 'f0239c44-da10-4aea-86c0-00359fccefde', 'invoice.paid', '{15}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734010344539158, '2020-01-01 07:54:04.477089+00', '2020-01-01 07:54:04.477089+00', 16, '63607ee6-edbc-4abd-9b66-9710f7a29cd0', 'invoice.paid', '{16}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734010381365271, '2020-01-01 07:54:04.513052+00', '2020-01-01 07:54:04.513052+00', 17, '758fc6c9-ae46-4e37-ba2c-a6da793fad74', 'invoice.paid', '{17}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734011796380698, '2020-01-01 07:54:05.894903+00', '2020-01-01 07:54:05.894903+00', 20, 'd2ce04c8-c237-4fa3-b43c-cd5e27704780', 'invoice.paid', '{19}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734011839602715, '2020-01-01 07:54:05.937112+00', '2020-01-01 07:54:05.937112+00', 21, '51ec89e8-52a5-4b37-b834-7e709d170523', 'invoice.paid', '{20}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734011840300060, '2020-01-01 07:54:05.937793+00', '2020-01-01 07:54:05.937793+00', 21, 'b445b8d4-bc67-43d3-9c45-778dfc73d0d5', 'invoice.paid', '{20}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734011840768029, '2020-01-01 07:54:05.93825+00', '2020-01-01 07:54:05.93825+00', 21, '5a21ecdd-d950-4a80-a4db-342dd2055b2b', 'invoice.paid', '{20}', '{1}', '1', NULL, '{"n":3,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734011892958238, '2020-01-01 07:54:05.989217+00', '2020-01-01 07:54:05.989217+00', 22, 'a1afc896-09c2-45c2-b735-989fea8326a6', 'invoice.paid', '{21}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734011931666463, '2020-01-01 07:54:06.027018+00', '2020-01-01 07:54:06.027018+00', 23, '10ee4337-0dd1-4c5e-b142-56b6bd3791f3', 'invoice.paid', '{22}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734012729090081, '2020-01-01 07:54:06.805752+00', '2020-01-01 07:54:06.805752+00', 24, '4363276a-190c-4698-a9d7-851f68bd664d', 'invoice.paid', '{23}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734136235059235, '2020-01-01 07:56:07.41705+00', '2020-01-01 07:56:07.41705+00', 25, '457480f3-46a5-4d1f-b848-48d7fa557a7a', 'invoice.paid', '{24}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734136235354148, '2020-01-01 07:56:07.417338+00', '2020-01-01 07:56:07.417338+00', 25, '0c300cae-d7d1-43b4-b9a5-b61d818289fd', 'invoice.paid', '{24}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734136711310375, '2020-01-01 07:56:07.882139+00', '2020-01-01 07:56:07.882139+00', 20, 'de08b9ea-76b5-4949-9bf7-3a9083f0b2dd', 'invoice.paid', '{19}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734136718957608, '2020-01-01 07:56:07.889607+00', '2020-01-01 07:56:07.889607+00', 20, '0ac01d5a-3354-4708-a846-6e8949382dea', 'invoice.paid', '{19}', '{0}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734136727391273, '2020-01-01 07:56:07.897843+00', '2020-01-01 07:56:07.897843+00', 20, '1d142a83-1af4-47f1-9afb-754c1c0c70fa', 'invoice.paid', '{19}', '{2}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734136744391722, '2020-01-01 07:56:07.914445+00', '2020-01-01 07:56:07.914445+00', 2, 'bd5f71c0-13d8-4b3f-9e1f-1b763f803715', 'invoice.paid', '{1}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734136756258859, '2020-01-01 07:56:07.926034+00', '2020-01-01 07:56:07.926034+00', 26, 'e3a2effc-3325-4f16-ad71-ee978f946915', 'invoice.paid', '{25}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.events VALUES (1615734136756535340, '2020-01-01 07:56:07.926304+00', '2020-01-01 07:56:07.926304+00', 26, 'e0d7a59f-4df0-4fcf-8783-6ba71e3c37f1', 'invoice.paid', '{25}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}', NULL, NULL, NULL, NULL);


--
-- Data for Name: feed; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.feed VALUES (1615734008935933953, 1577865243642274, 2);
INSERT INTO hookpost_private.feed VALUES (1615734008977167362, 1577865243642275, 3);
INSERT INTO hookpost_private.feed VALUES (1615734008977842179, 1577865243642276, 3);
INSERT INTO hookpost_private.feed VALUES (1615734008992765956, 1577865243642277, 4);
INSERT INTO hookpost_private.feed VALUES (1615734009018323973, 1577865243642278, 1);
INSERT INTO hookpost_private.feed VALUES (1615734009057821702, 1577865243642279, 6);
INSERT INTO hookpost_private.feed VALUES (1615734009104460807, 1577865243642280, 7);
INSERT INTO hookpost_private.feed VALUES (1615734010099173385, 1577865244784182, 8);
INSERT INTO hookpost_private.feed VALUES (1615734010099405834, 1577865244784183, 8);
INSERT INTO hookpost_private.feed VALUES (1615734010115714059, 1577865244784184, 9);
INSERT INTO hookpost_private.feed VALUES (1615734010171853836, 1577865244784185, 10);
INSERT INTO hookpost_private.feed VALUES (1615734010201804813, 1577865244784186, 11);
INSERT INTO hookpost_private.feed VALUES (1615734010202038286, 1577865244784187, 11);
INSERT INTO hookpost_private.feed VALUES (1615734010226438159, 1577865244784188, 12);
INSERT INTO hookpost_private.feed VALUES (1615734010246664208, 1577865244784189, 13);
INSERT INTO hookpost_private.feed VALUES (1615734010247061521, 1577865244784190, 13);
INSERT INTO hookpost_private.feed VALUES (1615734010247227410, 1577865244784191, 13);
INSERT INTO hookpost_private.feed VALUES (1615734010247369747, 1577865244784192, 13);
INSERT INTO hookpost_private.feed VALUES (1615734010273299476, 1577865244784193, 14);
INSERT INTO hookpost_private.feed VALUES (1615734010304244757, 1577865244784194, 15);
INSERT INTO hookpost_private.feed VALUES (1615734010344539158, 1577865244784195, 16);
INSERT INTO hookpost_private.feed VALUES (1615734010381365271, 1577865244784196, 17);
INSERT INTO hookpost_private.feed VALUES (1615734011796380698, 1577865246389872, 20);
INSERT INTO hookpost_private.feed VALUES (1615734011839602715, 1577865246389873, 21);
INSERT INTO hookpost_private.feed VALUES (1615734011840300060, 1577865246389874, 21);
INSERT INTO hookpost_private.feed VALUES (1615734011840768029, 1577865246389875, 21);
INSERT INTO hookpost_private.feed VALUES (1615734011892958238, 1577865246389876, 22);
INSERT INTO hookpost_private.feed VALUES (1615734011931666463, 1577865246389877, 23);
INSERT INTO hookpost_private.feed VALUES (1615734012729090081, 1577865247175307, 24);
INSERT INTO hookpost_private.feed VALUES (1615734136235059235, 1577865367638092, 25);
INSERT INTO hookpost_private.feed VALUES (1615734136235354148, 1577865367638093, 25);


--
-- Data for Name: feed_ends; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.feed_ends VALUES (1577865367638093);


--
-- Data for Name: feed_horizons; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: form_answers; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: health; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.health VALUES (7, 2, 0, false, NULL, NULL);
INSERT INTO hookpost_private.health VALUES (1, 1, 0, false, NULL, NULL);
INSERT INTO hookpost_private.health VALUES (2, 1, 0, false, NULL, NULL);
INSERT INTO hookpost_private.health VALUES (4, 1, 1, false, '2020-01-01 07:54:03.777818+00', '2020-01-01 07:54:03.777818+00');
INSERT INTO hookpost_private.health VALUES (6, 1, 0, false, NULL, NULL);
INSERT INTO hookpost_private.health VALUES (3, 1, 1, false, '2020-01-01 07:54:03.77808+00', '2020-01-01 07:54:03.77808+00');
INSERT INTO hookpost_private.health VALUES (12, 1, 0, false, '2020-01-01 07:54:04.869865+00', '2020-01-01 07:54:04.869865+00');
INSERT INTO hookpost_private.health VALUES (14, 1, 0, false, '2020-01-01 07:54:04.866415+00', '2020-01-01 07:54:04.866415+00');
INSERT INTO hookpost_private.health VALUES (17, 1, 0, false, '2020-01-01 07:54:04.870022+00', '2020-01-01 07:54:04.870022+00');
INSERT INTO hookpost_private.health VALUES (8, 1, 0, false, '2020-01-01 07:54:04.875003+00', '2020-01-01 07:54:04.875095+00');
INSERT INTO hookpost_private.health VALUES (9, 1, 0, false, '2020-01-01 07:54:04.875366+00', '2020-01-01 07:54:04.875366+00');
INSERT INTO hookpost_private.health VALUES (11, 1, 0, false, '2020-01-01 07:54:04.875185+00', '2020-01-01 07:54:04.875185+00');
INSERT INTO hookpost_private.health VALUES (13, 1, 0, false, '2020-01-01 07:54:04.875274+00', '2020-01-01 07:54:04.875274+00');
INSERT INTO hookpost_private.health VALUES (10, 1, 0, false, '2020-01-01 07:54:04.872944+00', '2020-01-01 07:54:04.872944+00');
INSERT INTO hookpost_private.health VALUES (16, 1, 0, false, '2020-01-01 07:54:04.873034+00', '2020-01-01 07:54:04.873034+00');
INSERT INTO hookpost_private.health VALUES (15, 1, 0, false, '2020-01-01 07:54:04.87296+00', '2020-01-01 07:54:04.87296+00');
INSERT INTO hookpost_private.health VALUES (19, 1, 0, false, '2020-01-01 07:54:06.458308+00', '2020-01-01 07:54:06.458308+00');
INSERT INTO hookpost_private.health VALUES (21, 1, 0, false, '2020-01-01 07:54:06.458531+00', '2020-01-01 07:54:06.458531+00');
INSERT INTO hookpost_private.health VALUES (20, 1, 0, false, '2020-01-01 07:54:06.458628+00', '2020-01-01 07:54:06.461784+00');
INSERT INTO hookpost_private.health VALUES (22, 1, 0, false, '2020-01-01 07:54:06.46187+00', '2020-01-01 07:54:06.46187+00');


--
-- Data for Name: history; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.history VALUES (1, 0, '2020-01-01 07:54:03.096941+00', '2020-01-01 07:54:03.096977+00', '5fdb9f8f-ce26-4619-bd46-4ba8ed529b18', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/late", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (2, 0, '2020-01-01 07:54:03.129722+00', '2020-01-01 07:54:03.129747+00', 'a43c6245-2ded-42ac-b604-0cd15548343f', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/done", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (3, 0, '2020-01-01 07:54:03.151787+00', '2020-01-01 07:54:03.151805+00', 'f5e57174-8337-4cb8-97ef-b134e9c34542', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/failed", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (4, 0, '2020-01-01 07:54:03.172956+00', '2020-01-01 07:54:03.172978+00', '899edd09-e2fa-4eb7-82f0-22489124a5ed', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/gone", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (5, 0, '2020-01-01 07:54:03.188373+00', '2020-01-01 07:54:03.188392+00', '85efb646-b7bf-485f-8c77-dd77c1035d8f', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/untried", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (6, 0, '2020-01-01 07:54:03.214048+00', '2020-01-01 07:54:03.214076+00', '0c7c0c56-c866-4c1a-90eb-c1933c2933a1', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/watching", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (7, 0, '2020-01-01 07:54:03.241412+00', '2020-01-01 07:54:03.241433+00', '53a6fa76-c952-4a2e-bd2d-0979074687db', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/recovered", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (7, 1, '2020-01-01 07:54:03.259637+00', '2020-01-01 07:54:03.25966+00', '915e24d2-2df5-4df3-b0c8-87bcaa6647f4', 'postgres', 'paused', '{"pause_reason": {"new": "manual", "old": null}}', '{"url": "https://127.0.0.1:35791/recovered", "oauth": null, "events": ["*"], "filter": null, "ordered": false, "signing": "hmac", "version": null, "template": null, "rate_limit": null, "description": null, "pause_reason": null, "max_in_flight": 32, "ca_certificate": null}');
INSERT INTO hookpost_private.history VALUES (7, 2, '2020-01-01 07:54:03.284178+00', '2020-01-01 07:54:03.284199+00', '716ca507-5cf1-4ccc-a622-a8ec1f4d851a', 'postgres', 'resumed', '{"pause_reason": {"new": null, "old": "manual"}}', '{"url": "https://127.0.0.1:35791/recovered", "oauth": null, "events": ["*"], "filter": null, "ordered": false, "signing": "hmac", "version": null, "template": null, "rate_limit": null, "description": null, "pause_reason": "manual", "max_in_flight": 32, "ca_certificate": null}');
INSERT INTO hookpost_private.history VALUES (7, NULL, '2020-01-01 07:54:03.322698+00', '2020-01-01 07:54:03.32272+00', '84ee210e-16e9-4af5-acea-df147418a272', 'postgres', 'recovered', '{"since": null, "until": null, "queued": 1, "include_skipped": true}', NULL);
INSERT INTO hookpost_private.history VALUES (4, 1, '2020-01-01 07:54:04.061518+00', '2020-01-01 07:54:04.061566+00', '489ee666-0fc9-4fbb-91ad-0a50d89fc67b', 'hookpost', 'paused', '{"pause_reason": {"new": "gone", "old": null}}', '{"url": "https://127.0.0.1:35791/gone", "oauth": null, "events": ["*"], "filter": null, "ordered": false, "signing": "hmac", "version": null, "template": null, "rate_limit": null, "description": null, "pause_reason": null, "max_in_flight": 32, "ca_certificate": null}');
INSERT INTO hookpost_private.history VALUES (8, 0, '2020-01-01 07:54:04.233686+00', '2020-01-01 07:54:04.233714+00', 'd3e1694d-afb8-45ec-9741-c089d95963c7', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/retrying", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (9, 0, '2020-01-01 07:54:04.243337+00', '2020-01-01 07:54:04.243353+00', '3dc0a8f5-6fc2-444b-a1d7-ad16ebe7a7ce', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/standard", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "standard", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (10, 0, '2020-01-01 07:54:04.305325+00', '2020-01-01 07:54:04.305372+00', 'dffa0b01-ad6f-408e-a2f7-05ab2c454d6b', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/ed25519", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "ed25519", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (11, 0, '2020-01-01 07:54:04.330988+00', '2020-01-01 07:54:04.33101+00', '31a4201e-432b-4571-be4c-4f76f759855f', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/custom", "old": null}, "events": {"new": ["invoice.*"], "old": null}, "filter": {"new": {"n": 2}, "old": null}, "secret": {"changed": true}, "headers": {"names": ["X-Key"], "changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "rate_limit": {"new": 50, "old": null}, "description": {"new": "Büro", "old": null}, "max_in_flight": {"new": 2, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (12, 0, '2020-01-01 07:54:04.343854+00', '2020-01-01 07:54:04.34387+00', '87a5a8eb-2c8a-4200-949e-b5b7c3a84f75', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/svix", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "svix", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (13, 0, '2020-01-01 07:54:04.367477+00', '2020-01-01 07:54:04.367493+00', 'affbae28-b43d-42bf-ae85-3544096be338', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/ordered", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": true, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (14, 0, '2020-01-01 07:54:04.399019+00', '2020-01-01 07:54:04.399034+00', 'e385fabe-7929-4a4a-bdab-8e0d61e4c8fe', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/pinned", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "version": {"new": "2", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (15, 0, '2020-01-01 07:54:04.42612+00', '2020-01-01 07:54:04.426137+00', '07696056-0317-49bb-9e8b-4bfc90be38a6', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/oauth", "old": null}, "oauth": {"new": {"auth": "basic", "scope": "x", "client_id": "a b", "token_url": "https://127.0.0.1:35791/token"}, "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "client_secret": {"changed": true}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (16, 0, '2020-01-01 07:54:04.466486+00', '2020-01-01 07:54:04.466506+00', '1115de58-b560-48ae-9ae4-9b6d4e9ab42e', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/authority", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 32, "old": null}, "ca_certificate": {"new": "-----BEGIN CERTIFICATE-----\nMIIBgTCCASegAwIBAgIUavpbywFmFF41LJXnrktZ53lJclswCgYIKoZIzj0EAwIw\nHDEaMBgGA1UEAwwRSG9va3Bvc3QgbG9jYWwgQ0EwIBcNNzUwMTAxMDAwMDAwWhgP\nNDA5NjAxMDEwMDAwMDBaMBwxGjAYBgNVBAMMEUhvb2twb3N0IGxvY2FsIENBMFkw\nEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEwjSdI6sg2CTvdoA6KPoQI82A8PQ+E8by\nETxtnQOFIZxOs0+VvYxzlDnUIeTPPvo+wHUGy6HxxDzazIRROEkULKNFMEMwDgYD\nVR0PAQH/BAQDAgIEMB0GA1UdDgQWBBSthFhgEZ6Qq2mWCFYeUNtYEuGZLjASBgNV\nHRMBAf8ECDAGAQH/AgEAMAoGCCqGSM49BAMCA0gAMEUCIQCc/HnDIwG3Rl+FtE6+\nHf22mMozqL+Mfvn4icwfb2YUYQIgPabeBP5XuD4eW4gWd5HJGLEZbColu7noE+XJ\nCM0FjWU=\n-----END CERTIFICATE-----\n", "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (17, 0, '2020-01-01 07:54:04.498042+00', '2020-01-01 07:54:04.49806+00', '7fab9648-8d03-483f-8bc9-00b688a2a23c', 'postgres', 'created', '{"url": {"new": "https://127.0.0.1:35791/template", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "template": {"new": {"text": "Old: {{event}}"}, "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (10, 1, '2020-01-01 07:54:05.414709+00', '2020-01-01 07:54:05.414766+00', '259935ef-8a89-4d39-b791-2bada2d39cfb', 'postgres', 'rotated', '{"secret": {"changed": true}}', '{"url": "https://127.0.0.1:35791/ed25519", "oauth": null, "events": ["*"], "filter": null, "ordered": false, "signing": "ed25519", "version": null, "template": null, "rate_limit": null, "description": null, "pause_reason": null, "max_in_flight": 32, "ca_certificate": null}');
INSERT INTO hookpost_private.history VALUES (17, 1, '2020-01-01 07:54:05.450792+00', '2020-01-01 07:54:05.450827+00', '85268fce-9c02-4070-955e-2ce21a134792', 'jo@example.com', 'updated', '{"template": {"new": {"data": "{{data}}", "text": "New: {{data.note}}"}, "old": {"text": "Old: {{event}}"}}}', '{"url": "https://127.0.0.1:35791/template", "oauth": null, "events": ["*"], "filter": null, "ordered": false, "signing": "hmac", "version": null, "template": {"text": "Old: {{event}}"}, "rate_limit": null, "description": null, "pause_reason": null, "max_in_flight": 32, "ca_certificate": null}');
INSERT INTO hookpost_private.history VALUES (18, 0, '2020-01-01 07:54:05.458604+00', '2020-01-01 07:54:05.458628+00', '93e0935b-c1ac-4ab6-a7c6-a096844da0db', 'jo@example.com', 'created', '{"url": {"new": "https://127.0.0.1:35791/discarded", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 32, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (19, 0, '2020-01-01 07:54:05.871907+00', '2020-01-01 07:54:05.871939+00', 'd4e2ecc7-2f46-4a72-9967-ea4803337028', 'jo@example.com', 'created', '{"url": {"new": "https://127.0.0.1:35791/resumed", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 8, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (20, 0, '2020-01-01 07:54:05.919034+00', '2020-01-01 07:54:05.919053+00', 'c93ecb90-2377-4940-a80a-487db4b668a4', 'jo@example.com', 'created', '{"url": {"new": "https://127.0.0.1:35791/paused", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 8, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (21, 0, '2020-01-01 07:54:05.968698+00', '2020-01-01 07:54:05.968724+00', '879d38eb-65c0-43d2-aa3b-5243e53fd5db', 'jo@example.com', 'created', '{"url": {"new": "https://127.0.0.1:35791/deleted", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 8, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (22, 0, '2020-01-01 07:54:06.018123+00', '2020-01-01 07:54:06.01815+00', '94a28e70-2959-4d18-b8e4-48612876717d', 'jo@example.com', 'created', '{"url": {"new": "https://127.0.0.1:35791/erased", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 8, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (23, 0, '2020-01-01 07:54:06.798804+00', '2020-01-01 07:54:06.798821+00', '9cf7516d-485b-442a-acd2-89044ebc45bf', 'jo@example.com', 'created', '{"url": {"new": "https://127.0.0.1:35791/interrupted", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 8, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (24, 0, '2020-01-01 07:56:07.398776+00', '2020-01-01 07:56:07.398794+00', 'dffa6e8a-8920-465c-9d16-54ecab43bdf8', 'jo@example.com', 'created', '{"url": {"new": "https://127.0.0.1:35791/leased", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 8, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (20, 1, '2020-01-01 07:56:07.866937+00', '2020-01-01 07:56:07.866955+00', 'd00194bc-2773-4a66-81f4-fe14a198ec1e', 'jo@example.com', 'paused', '{"pause_reason": {"new": "manual", "old": null}}', '{"url": "https://127.0.0.1:35791/paused", "oauth": null, "events": ["*"], "filter": null, "ordered": false, "signing": "hmac", "version": null, "template": null, "rate_limit": null, "description": null, "pause_reason": null, "max_in_flight": 8, "ca_certificate": null}');
INSERT INTO hookpost_private.history VALUES (19, 1, '2020-01-01 07:56:07.887078+00', '2020-01-01 07:56:07.887096+00', '3ff33ffa-215a-4de8-8a66-a6266314dcea', 'jo@example.com', 'paused', '{"pause_reason": {"new": "manual", "old": null}}', '{"url": "https://127.0.0.1:35791/resumed", "oauth": null, "events": ["*"], "filter": null, "ordered": false, "signing": "hmac", "version": null, "template": null, "rate_limit": null, "description": null, "pause_reason": null, "max_in_flight": 8, "ca_certificate": null}');
INSERT INTO hookpost_private.history VALUES (19, 2, '2020-01-01 07:56:07.892963+00', '2020-01-01 07:56:07.892981+00', '39fa4b45-59ce-475e-9900-ed909acd03bb', 'jo@example.com', 'resumed', '{"pause_reason": {"new": null, "old": "manual"}}', '{"url": "https://127.0.0.1:35791/resumed", "oauth": null, "events": ["*"], "filter": null, "ordered": false, "signing": "hmac", "version": null, "template": null, "rate_limit": null, "description": null, "pause_reason": "manual", "max_in_flight": 8, "ca_certificate": null}');
INSERT INTO hookpost_private.history VALUES (21, 1, '2020-01-01 07:56:07.901212+00', '2020-01-01 07:56:07.90123+00', 'c3811b0d-95d2-4d32-ab65-70a347b7f3ac', 'jo@example.com', 'deleted', '{"url": {"new": null, "old": "https://127.0.0.1:35791/deleted"}, "events": {"new": null, "old": ["*"]}, "secret": {"changed": true}, "ordered": {"new": null, "old": false}, "signing": {"new": null, "old": "hmac"}, "max_in_flight": {"new": null, "old": 8}}', '{"url": "https://127.0.0.1:35791/deleted", "oauth": null, "events": ["*"], "filter": null, "ordered": false, "signing": "hmac", "version": null, "template": null, "rate_limit": null, "description": null, "pause_reason": null, "max_in_flight": 8, "ca_certificate": null}');
INSERT INTO hookpost_private.history VALUES (22, 1, '2020-01-01 07:56:07.910308+00', '2020-01-01 07:56:07.910355+00', '341ecc5f-fd5c-449a-8e12-b36b9f2b7ef5', 'jo@example.com', 'deleted', '{"url": {"new": null, "old": "https://127.0.0.1:35791/erased"}, "events": {"new": null, "old": ["*"]}, "secret": {"changed": true}, "ordered": {"new": null, "old": false}, "signing": {"new": null, "old": "hmac"}, "max_in_flight": {"new": null, "old": 8}}', '{"url": "https://127.0.0.1:35791/erased", "oauth": null, "events": ["*"], "filter": null, "ordered": false, "signing": "hmac", "version": null, "template": null, "rate_limit": null, "description": null, "pause_reason": null, "max_in_flight": 8, "ca_certificate": null}');
INSERT INTO hookpost_private.history VALUES (25, 0, '2020-01-01 07:56:07.920034+00', '2020-01-01 07:56:07.920052+00', '23369ecd-785d-4517-9e9c-226e568e02f0', 'jo@example.com', 'created', '{"url": {"new": "https://127.0.0.1:35791/untaken", "old": null}, "events": {"new": ["*"], "old": null}, "secret": {"changed": true}, "ordered": {"new": false, "old": null}, "signing": {"new": "hmac", "old": null}, "max_in_flight": {"new": 8, "old": null}}', NULL);
INSERT INTO hookpost_private.history VALUES (25, 1, '2020-01-01 07:56:07.930238+00', '2020-01-01 07:56:07.930257+00', 'e3e13f83-a1bc-463b-9a98-52908f999cb9', 'jo@example.com', 'rotated', '{"secret": {"changed": true}}', '{"url": "https://127.0.0.1:35791/untaken", "oauth": null, "events": ["*"], "filter": null, "ordered": false, "signing": "hmac", "version": null, "template": null, "rate_limit": null, "description": null, "pause_reason": null, "max_in_flight": 8, "ca_certificate": null}');


--
-- Data for Name: imports; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.imports VALUES ('app_1');


--
-- Data for Name: leases; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.leases VALUES (1615734136496589861, '2020-01-01 07:56:07.650813+00', '2020-01-01 07:57:27.650813+00', '{24,24}', '{1615734136235059235,1615734136235354148}');
INSERT INTO hookpost_private.leases VALUES (1615734136585408550, '2020-01-01 07:56:07.749791+00', '2020-01-01 07:57:27.749791+00', '{23}', '{1615734012729090081}');


--
-- Data for Name: mails; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.mails VALUES ('abf1b325-f987-4956-8261-6544d744bb08', 1, 4, 'gone', 'ops@example.com', '2020-01-01 07:54:03.777818+00', '2020-01-01 07:54:04.06299+00', '2020-01-01 07:54:04.062998+00', 0, NULL);


--
-- Data for Name: moves; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: older_secrets; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.older_secrets VALUES (10, '2020-01-01 07:54:05.373881+00', '2020-01-02 07:54:05.373881+00', 'whsec_Iey74JE+3Dnh9QnAYLQYZApcLfHSG05pVrrs9p8PU2U=', '\xa3dd9a9daf8f588c40d7d8645115be891b5be2b3c7799c106a0615101a097a3d');
INSERT INTO hookpost_private.older_secrets VALUES (25, '2020-01-01 07:56:07.928392+00', '2020-01-02 07:56:07.928392+00', 'whsec_yOkSBQp1zmdFGZePVRdjzEuqdBU4YSArs3Zv9eCLwNs=', '\x7c2c7e21c4fb742ecda5e141512dd7688ac49c55b83507b1ed07c11b36c62f6e');


--
-- Data for Name: outage; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: purges; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.purges OVERRIDING SYSTEM VALUE VALUES (23, '82bff6e5-ce30-4e17-aa76-95fa7b66b940');


--
-- Data for Name: queue; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.queue VALUES (1615734010247061521, '2020-01-01 07:54:04.381896+00', 'infinity', 13, 1, 32, 0, 0, 'invoice.paid', NULL, NULL, NULL, '13 invoice-7');
INSERT INTO hookpost_private.queue VALUES (1615734010247227410, '2020-01-01 07:54:04.382058+00', 'infinity', 13, 1, 32, 0, 0, 'invoice.paid', NULL, NULL, NULL, '13 invoice-7');
INSERT INTO hookpost_private.queue VALUES (1615734010247369747, '2020-01-01 07:54:04.382197+00', 'infinity', 13, 1, 32, 0, 0, 'invoice.paid', NULL, NULL, NULL, '13 invoice-7');
INSERT INTO hookpost_private.queue VALUES (1615734010273299476, '2020-01-01 07:54:04.407519+00', '2020-01-01 08:57:15.847158+00', 14, 1, 32, 1, 0, 'invoice.paid', '8d1de0ce-edd5-509c-ba01-7ec98784b6e2', '2020-01-01 07:54:04.866415+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734010226438159, '2020-01-01 07:54:04.361756+00', '2020-01-01 08:58:24.67537+00', 12, 1, 32, 1, 0, 'invoice.paid', 'f2506a49-f2ad-56f0-9056-982a8288f22d', '2020-01-01 07:54:04.869865+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734010381365271, '2020-01-01 07:54:04.513052+00', '2020-01-01 08:58:02.759893+00', 17, 1, 32, 1, 0, 'invoice.paid', '0633ea7e-d142-5e00-bf03-040beb88d168', '2020-01-01 07:54:04.870022+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734010099173385, '2020-01-01 07:54:04.237474+00', '2020-01-01 08:55:44.101569+00', 8, 1, 32, 1, 0, 'invoice.paid', '6c0f4feb-6c0e-569d-8706-ba02dfc2016e', '2020-01-01 07:54:04.875003+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734010099405834, '2020-01-01 07:54:04.237701+00', '2020-01-01 08:57:54.030085+00', 8, 1, 32, 1, 0, 'invoice.paid', '36514539-6f11-53f6-abae-4551c50ce848', '2020-01-01 07:54:04.875095+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734010202038286, '2020-01-01 07:54:04.337928+00', '2020-01-01 08:57:02.373707+00', 11, 1, 32, 1, 0, 'invoice.paid', 'c73faeb4-3ef3-5723-9b2d-898f6f3699d4', '2020-01-01 07:54:04.875185+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734010246664208, '2020-01-01 07:54:04.381508+00', '2020-01-01 08:55:44.349568+00', 13, 1, 32, 1, 0, 'invoice.paid', '9b693f67-15be-5f0f-bc7a-5ae5f7e8317d', '2020-01-01 07:54:04.875274+00', 'HTTP 500', '13 invoice-7');
INSERT INTO hookpost_private.queue VALUES (1615734010115714059, '2020-01-01 07:54:04.253627+00', '2020-01-01 08:54:48.185165+00', 9, 1, 32, 1, 0, 'invoice.paid', '82971496-9e35-565a-87ee-feba75c220a8', '2020-01-01 07:54:04.875366+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734010171853836, '2020-01-01 07:54:04.308451+00', '2020-01-01 08:57:25.660736+00', 10, 1, 32, 1, 0, 'invoice.paid', '9d8079bd-5c53-58e1-a1a3-f337a9b4670e', '2020-01-01 07:54:04.872944+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734010344539158, '2020-01-01 07:54:04.477089+00', '2020-01-01 08:55:14.11436+00', 16, 1, 32, 1, 0, 'invoice.paid', 'a099f290-c1b8-55df-acfd-cf5095c155e0', '2020-01-01 07:54:04.873034+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734010304244757, '2020-01-01 07:54:04.437739+00', '2020-01-01 08:54:16.00948+00', 15, 1, 32, 1, 0, 'invoice.paid', '476d24ae-c4a3-54a2-a246-5ca4ea5f5442', '2020-01-01 07:54:04.87296+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734011796380698, '2020-01-01 07:54:05.894903+00', '2020-01-01 08:56:01.417965+00', 19, 1, 32, 1, 0, 'invoice.paid', 'fe255211-2486-5793-b216-f4b2651a2f8a', '2020-01-01 07:54:06.458308+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734011892958238, '2020-01-01 07:54:05.989217+00', '2020-01-01 08:54:52.055987+00', 21, 1, 32, 1, 0, 'invoice.paid', 'e5c0d714-7fbc-58a4-a2ed-7a1d49556a29', '2020-01-01 07:54:06.458531+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734011839602715, '2020-01-01 07:54:05.937112+00', '2020-01-01 08:56:06.773059+00', 20, 1, 32, 1, 0, 'invoice.paid', 'ee60f221-18cb-5f54-ac3f-dc35415521eb', '2020-01-01 07:54:06.458628+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734011840300060, '2020-01-01 07:54:05.937793+00', '2020-01-01 08:57:05.867569+00', 20, 1, 32, 1, 0, 'invoice.paid', 'f072da2b-ccb7-590a-bcb2-5441400237d8', '2020-01-01 07:54:06.458718+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734011840768029, '2020-01-01 07:54:05.93825+00', '2020-01-01 08:58:18.574316+00', 20, 1, 32, 1, 0, 'invoice.paid', 'af9856c5-89f7-517a-9f87-1b77d3f1a9e9', '2020-01-01 07:54:06.461784+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734011931666463, '2020-01-01 07:54:06.027018+00', '2020-01-01 08:56:56.261792+00', 22, 1, 32, 1, 0, 'invoice.paid', '3814b72a-949e-5a67-984c-63d948ebd8fe', '2020-01-01 07:54:06.46187+00', 'HTTP 500', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734136235059235, '2020-01-01 07:56:07.41705+00', '2020-01-01 07:56:07.41705+00', 24, 1, 32, 0, 0, 'invoice.paid', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.queue VALUES (1615734136235354148, '2020-01-01 07:56:07.417338+00', '2020-01-01 07:56:07.417338+00', 24, 1, 32, 0, 0, 'invoice.paid', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.queue VALUES (1615734012729090081, '2020-01-01 07:54:06.805752+00', '2020-01-01 07:56:07.714284+00', 23, 1, 32, 0, 1, 'invoice.paid', '9259cf68-3f0b-5f05-b4f1-d69e94d079ac', '2020-01-01 07:54:07.187418+00', 'interrupted', NULL);
INSERT INTO hookpost_private.queue VALUES (1615734136711310375, '2020-01-01 07:56:07.882139+00', '2020-01-01 07:56:07.882139+00', 19, 1, 32, 0, 0, 'invoice.paid', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.queue VALUES (1615734136727391273, '2020-01-01 07:56:07.897843+00', '2020-01-01 07:56:07.897843+00', 19, 2, 32, 0, 0, 'invoice.paid', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.queue VALUES (1615734136744391722, '2020-01-01 07:56:07.914445+00', '2020-01-01 07:56:07.914445+00', 1, 1, 32, 0, 0, 'invoice.paid', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.queue VALUES (1615734136756258859, '2020-01-01 07:56:07.926034+00', '2020-01-01 07:56:07.926034+00', 25, 1, 32, 0, 0, 'invoice.paid', NULL, NULL, NULL, NULL);
INSERT INTO hookpost_private.queue VALUES (1615734136756535340, '2020-01-01 07:56:07.926304+00', '2020-01-01 07:56:07.926304+00', 25, 1, 32, 0, 0, 'invoice.paid', NULL, NULL, NULL, NULL);


--
-- Data for Name: refused_contacts; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: retention_pass; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.retention_pass VALUES (true, NULL, '2020-01-01 07:56:07.739048+00');


--
-- Data for Name: schema_history; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.schema_history VALUES (1, 'core', '2026-12-30T07:53:57.253591316Z', '3920414220370762060');
INSERT INTO hookpost_private.schema_history VALUES (2, 'portal', '2026-12-30T07:53:57.769477956Z', '741340575180670092');
INSERT INTO hookpost_private.schema_history VALUES (3, 'features', '2026-12-30T07:53:57.805213506Z', '18445660495046288400');
INSERT INTO hookpost_private.schema_history VALUES (4, 'queue', '2026-12-30T07:53:57.864786957Z', '2917767499645461692');
INSERT INTO hookpost_private.schema_history VALUES (5, 'watches', '2026-12-30T07:53:58.092023334Z', '16951941426299099313');
INSERT INTO hookpost_private.schema_history VALUES (6, 'mail', '2026-12-30T07:53:58.184843755Z', '17198404535101264778');
INSERT INTO hookpost_private.schema_history VALUES (7, 'history', '2026-12-30T07:53:58.263612451Z', '14716512254665487862');
INSERT INTO hookpost_private.schema_history VALUES (8, 'forms', '2026-12-30T07:53:58.343613045Z', '12385108389378910121');
INSERT INTO hookpost_private.schema_history VALUES (9, 'recovery', '2026-12-30T07:53:58.401016452Z', '11526170000844890846');
INSERT INTO hookpost_private.schema_history VALUES (10, 'requests', '2026-12-30T07:53:58.421144505Z', '12625965444375433298');
INSERT INTO hookpost_private.schema_history VALUES (11, 'order', '2026-12-30T07:53:58.457385923Z', '13607472502897697859');
INSERT INTO hookpost_private.schema_history VALUES (12, 'app_keys', '2026-12-30T07:53:58.505428741Z', '4680233309148401651');
INSERT INTO hookpost_private.schema_history VALUES (13, 'imports', '2026-12-30T07:53:58.541833955Z', '3811347605899850057');


--
-- Data for Name: skips; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.skips VALUES (1615734136718957608, '2020-01-01 07:56:07.889607+00', 19, 'invoice.paid');


--
-- Data for Name: stored_settings; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.stored_settings VALUES (true, NULL, '{01:00:00}', NULL, '00:01:00', NULL, '100 years', '{127.0.0.1/32}', 'https://hooks.example.com', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'Beep', NULL, '#00aa77', '{"max_in_flight": 8}', true);


--
-- Data for Name: test_quotas; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: tests; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: tokens; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.tokens VALUES ('24791fce-5af2-4665-9348-b519778cfac6', '\x9302444c62b6267e0e68fde04e16bcbe2ff0a815eb784b21b6aacfe97de7a552', 'link', 3, NULL, 'manage', NULL, '2020-01-01 07:56:07.93316+00', '2020-01-01 08:56:07.933168+00', NULL);
INSERT INTO hookpost_private.tokens VALUES ('d9da5f05-33c7-4df1-8a94-931cbbf52ed5', '\x588ec8098b4e63955d587e4b7eab8a71fcf8c4aca8a82412e5fece8ab55baa57', 'api_key', 3, NULL, 'manage', 'reports', '2020-01-01 07:56:07.937885+00', NULL, '5gfg');


--
-- Data for Name: unnoticed; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.unnoticed VALUES (1615734136711310375);
INSERT INTO hookpost_private.unnoticed VALUES (1615734136718957608);
INSERT INTO hookpost_private.unnoticed VALUES (1615734136727391273);
INSERT INTO hookpost_private.unnoticed VALUES (1615734136744391722);
INSERT INTO hookpost_private.unnoticed VALUES (1615734136756258859);
INSERT INTO hookpost_private.unnoticed VALUES (1615734136756535340);


--
-- Data for Name: unsettled_lanes; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: wakeups; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:57:15.847158+00', '2020-01-01 08:57:15.847158+00', 14, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:58:24.67537+00', '2020-01-01 08:58:24.67537+00', 12, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:58:02.759893+00', '2020-01-01 08:58:02.759893+00', 17, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:55:44.101569+00', '2020-01-01 08:55:44.101569+00', 8, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:57:54.030085+00', '2020-01-01 08:57:54.030085+00', 8, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:57:02.373707+00', '2020-01-01 08:57:02.373707+00', 11, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:55:44.349568+00', '2020-01-01 08:55:44.349568+00', 13, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:54:48.185165+00', '2020-01-01 08:54:48.185165+00', 9, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:57:25.660736+00', '2020-01-01 08:57:25.660736+00', 10, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:55:14.11436+00', '2020-01-01 08:55:14.11436+00', 16, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:54:16.00948+00', '2020-01-01 08:54:16.00948+00', 15, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:56:01.417965+00', '2020-01-01 08:56:01.417965+00', 19, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:54:52.055987+00', '2020-01-01 08:54:52.055987+00', 21, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:56:06.773059+00', '2020-01-01 08:56:06.773059+00', 20, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:57:05.867569+00', '2020-01-01 08:57:05.867569+00', 20, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:58:18.574316+00', '2020-01-01 08:58:18.574316+00', 20, true);
INSERT INTO hookpost_private.wakeups VALUES ('2020-01-01 08:56:56.261792+00', '2020-01-01 08:56:56.261792+00', 22, true);


--
-- Data for Name: warnings; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (1, 2, 1, DEFAULT, 32, 'aaae9332-5312-4ba6-b00c-33d91fef497b', '2020-01-01 07:54:03.085879+00', 'late', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/late', 'whsec_QvIdcuRxXWGh+Qq2D7JNvLZFQ3St7wmXli/YhQut8zk=', '\x79d4e3d93ccaa7d14696aa20dea2d8d177d0c4c99fd00bfa640832f871ab6fc6', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (2, 3, 1, DEFAULT, 32, '4790a3a0-87c2-4c4f-8855-c16fd1ed01f7', '2020-01-01 07:54:03.119929+00', 'done', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/done', 'whsec_dnJoIfK61vWGrfrqxLZhBLIOibh3AfHrCLXBi5rg+1g=', '\xb2eed397e3ed3a70110ef8f07eeefc6e65f6a55e6d9e21b39377ce0b7f5f3655', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (3, 4, 1, DEFAULT, 32, '24772645-3d68-4827-92bd-fddfb7076946', '2020-01-01 07:54:03.150506+00', 'failed', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/failed', 'whsec_XROl27xgWsEvfLbPEs8RNDtob6JfChGrKUuMHhWI4Lc=', '\xecd8846c564c04319da98c7218f82e32e703f2e6ab1732968788f0b09117fd29', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (5, 5, 1, DEFAULT, 32, '32ebdcc6-011f-484d-8dae-9405ced799ae', '2020-01-01 07:54:03.187074+00', 'untried', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/untried', 'whsec_G882hd6EfsWtgShdPt4oyu58UktrhWkTyY5QW5Am1DA=', '\x3e52bca393471a1ab115eac783d3d33baacd178fc9b5887c4eee1753d1569d11', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (6, 6, 1, DEFAULT, 32, '4be5e2f5-e674-4382-9cd7-537795f5fcda', '2020-01-01 07:54:03.208528+00', 'watching', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/watching', 'whsec_1kTEIcdnYdI8+V30k59Cc3VpcHcR/oD4yB/4BuRZJSg=', '\x8d6e274dd4ec26552d1b61f16b2d7bc43ab1053e2d063201183b3a7215f62cf4', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (11, 11, 1, DEFAULT, 2, '3c7edb0c-8479-4a84-86f9-e31076518abc', '2020-01-01 07:54:04.319909+00', 'custom', '{invoice.%}', '{"n": 2}', 50, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/custom', 'a secret of their own', '\xd35e5f1df9a57b2749151f360443ed75d89963d0287ae5da6399aaf324cf1ef4', '{"X-Key": "k3y"}', '{invoice.*}', 'Büro', 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (7, 7, 2, DEFAULT, 32, '176c47ac-20d3-4923-b598-3b16183a7731', '2020-01-01 07:54:03.235912+00', 'recovered', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/recovered', 'whsec_+59XwSF5aWwjUK+GUaLa8eIsgzTB6KNltQxowmPf5+o=', '\xe56bad880e76ca6d341f9f9ca777e03266ff4b9aca2598cba44b91df6cd89ffb', '{}', '{*}', NULL, 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (4, 1, 1, DEFAULT, 32, 'a4cabc72-b665-4976-b51d-2496e78a56f6', '2020-01-01 07:54:03.167455+00', 'gone', '{%}', NULL, NULL, 'gone', '2020-01-01 07:54:04.04661+00', NULL, NULL, 'hmac', 'https://127.0.0.1:35791/gone', 'whsec_Lv19chX6hKaObQ/PSMKxHr/k1hSGQCygKPHOKl9jZmw=', '\x1026ef2eef39440f61daee10e7db56916afe0bffd8b6a2174acf3c9ada7860d9', '{}', '{*}', NULL, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (8, 8, 1, DEFAULT, 32, '5dc33543-7688-4d6b-ab75-dce47a1e3039', '2020-01-01 07:54:04.228348+00', 'retrying', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/retrying', 'whsec_1WvE1/vJWPh85sJd/73zzpRW18pDmH0c6rLN+dR4B6o=', '\x0d6ebbd2fe38a466e3783b2c7041a371a5ae0000e7b5eb590f23fd98c5ff76b0', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (9, 9, 1, DEFAULT, 32, '72798682-00ce-4439-832b-11dad3140d2b', '2020-01-01 07:54:04.242336+00', 'standard', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'standard', 'https://127.0.0.1:35791/standard', 'whsec_z4Je2XCoVUSkbDdl2qJSCooaMqQldPs+U8XTXeSpNKw=', '\x34915a3abc840689ac007e337cac27b36869413c0866f9cd2fdadda818e665cb', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (12, 12, 1, DEFAULT, 32, '58a05d27-7bef-4e52-9d07-f3f27c60b2c9', '2020-01-01 07:54:04.342874+00', 'svix', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'svix', 'https://127.0.0.1:35791/svix', 'whsec_azmwU4D3Zp/TBWOEpUqhgNBQkDZ+FyL9Ip+I4srw0JM=', '\x78b566898bbd82cacd98f3df363db3c7647ea6d351e5e51746de04380723a647', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (13, 13, 1, DEFAULT, 32, 'cc48b20e-f714-4e1d-b5ba-ad54db864704', '2020-01-01 07:54:04.366482+00', 'ordered', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/ordered', 'whsec_6XvL8dU9xC1e2Ry+eP90t1npAJhSNVvjpzUdypDi9cg=', '\xaefe5cc3a46cfa65cec6166d869f8faa3b9223e97d001641c9b7b77d727e5da0', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, true);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (14, 14, 1, DEFAULT, 32, '0f837066-34d0-43bc-841e-e876a1a2c0d4', '2020-01-01 07:54:04.398017+00', 'pinned', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/pinned', 'whsec_N2F99h0kTn++SScuRZtk6ix2mgHYSKu/IsiKxs61Hqk=', '\x5de3f00c2120b6576d6737513f3ce3e6a91a84396f78b1e3c41aadde55a9bac6', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, '2', NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (15, 15, 1, DEFAULT, 32, 'e718c788-ee1c-41ee-a818-433ec5d048ab', '2020-01-01 07:54:04.425048+00', 'oauth', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/oauth', 'whsec_m9BAVnLMiT3TA/8h5TM2TsBTvAIBWrrgBUGUqW468ZM=', '\xa447154c9d5d1a49bd1293b04d02398c0cdfe04b47afc945b74c4cde15d02d4f', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, '{"auth": "basic", "scope": "x", "client_id": "a b", "token_url": "https://127.0.0.1:35791/token", "client_secret": "s"}', NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (10, 10, 1, DEFAULT, 32, '59e2dcca-fe6c-4554-a86f-81d095db8fe8', '2020-01-01 07:54:04.256909+00', 'ed25519', '{%}', NULL, NULL, NULL, NULL, NULL, '2020-01-02 07:54:05.373881+00', 'ed25519', 'https://127.0.0.1:35791/ed25519', 'whsec_osnC+44zkLkXnU7RrefunXksBS+54fffFtaBnFBc0gw=', '\xf029d22e0dacc5f40c10842b31e8b6ac3b123f5876d2765c3d3d08c7bb2fbcc9', '{}', '{*}', NULL, 2, NULL, '\x5524421893372848669d8d7435882c7776c07fbe5a77a3493c793051538de025', NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (16, 16, 1, DEFAULT, 32, 'd37709c1-9d99-4b1d-acfe-17fb1e28c9ce', '2020-01-01 07:54:04.464667+00', 'authority', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/authority', 'whsec_LrALdXEEJ9HJHWyX5fAEUb7mRvvEc1GH5/DtNqLtmB4=', '\xe431307dd43fa463b918d77c4486563a235e454772b742296482ae13513101b7', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, '-----BEGIN CERTIFICATE-----
MIIBgTCCASegAwIBAgIUavpbywFmFF41LJXnrktZ53lJclswCgYIKoZIzj0EAwIw
HDEaMBgGA1UEAwwRSG9va3Bvc3QgbG9jYWwgQ0EwIBcNNzUwMTAxMDAwMDAwWhgP
NDA5NjAxMDEwMDAwMDBaMBwxGjAYBgNVBAMMEUhvb2twb3N0IGxvY2FsIENBMFkw
EwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEwjSdI6sg2CTvdoA6KPoQI82A8PQ+E8by
ETxtnQOFIZxOs0+VvYxzlDnUIeTPPvo+wHUGy6HxxDzazIRROEkULKNFMEMwDgYD
VR0PAQH/BAQDAgIEMB0GA1UdDgQWBBSthFhgEZ6Qq2mWCFYeUNtYEuGZLjASBgNV
HRMBAf8ECDAGAQH/AgEAMAoGCCqGSM49BAMCA0gAMEUCIQCc/HnDIwG3Rl+FtE6+
Hf22mMozqL+Mfvn4icwfb2YUYQIgPabeBP5XuD4eW4gWd5HJGLEZbColu7noE+XJ
CM0FjWU=
-----END CERTIFICATE-----
', NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (17, 17, 1, DEFAULT, 32, 'd0ea9522-e212-4a06-ae42-e42a50f7662d', '2020-01-01 07:54:04.496834+00', 'template', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/template', 'whsec_Shi8AOBpv+jJ70pJfXE/epmlKBFrexKMSAPsi05ykm0=', '\x542af2ef0e3bfd65062ade48513ef0f876a14695daa328c55871f23b5a9fd763', '{}', '{*}', NULL, 2, NULL, NULL, '{"data": "{{data}}", "text": "New: {{data.note}}"}', '{"(\"{\"\"data\"\":\",{data},t)","(\",\"\"text\"\":\"\"New: \",\"{data,note}\",f)","(\"\"\"}\",,)"}', NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (18, 18, 1, DEFAULT, 32, 'ab017142-5808-4236-b19a-432564a67e9d', '2020-01-01 07:54:05.457285+00', 'discarded', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/discarded', 'whsec_+C57KHaV8Cz85+5jhGoUW4Zzv/2VGSVSIbJD36jBtQk=', '\xfcdf9aac6cd8afddde4ccd7495d9dd71be096ef27bcaddc0e3386900e182f445', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (23, 24, 1, DEFAULT, 8, '3b7c581e-0fcd-427c-a16e-2f893236fc8a', '2020-01-01 07:54:06.797514+00', 'interrupted', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/interrupted', 'whsec_UInv0TmK+apfx8ol75IeRZ4SVQTLa/2PB1SjNm0S+Yk=', '\x8da0423d9a2d67cf04d7b3b2a71fe28ed36ef121f6b1afceaba475491c5f07ec', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (24, 25, 1, DEFAULT, 8, '678b0368-8d87-41d9-88de-db1d1280e2da', '2020-01-01 07:56:07.397567+00', 'leased', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/leased', 'whsec_RFXc3IjFSdLF5trq4XKiLSoAnGGAtDrs7ySpSDDYxsg=', '\xd6f3e0bd66f8f9eb345b588231e3cd111b5742d20492788da5838f6139eff9d7', '{}', '{*}', NULL, 1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (20, 21, 1, DEFAULT, 8, '4fdc91de-2bb0-4754-a8f9-f95ecc19b310', '2020-01-01 07:54:05.917612+00', 'paused', '{%}', NULL, NULL, 'manual', '2020-01-01 07:56:07.865765+00', NULL, NULL, 'hmac', 'https://127.0.0.1:35791/paused', 'whsec_E8gOsXiA4IOFue/anKNsRLaZsJ+Jfdrvi9ZuXRMYJXg=', '\x0933d1fd75e2879d20811ef28afd5c4a4f8d14610415e2370c80e6168afcae90', '{}', '{*}', NULL, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (19, 20, 2, DEFAULT, 8, '03bb08d2-67e8-4edc-b33d-0a8ccf8440e9', '2020-01-01 07:54:05.869945+00', 'resumed', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:35791/resumed', 'whsec_f4YsrUH1xnjWQjz/wtp1n3zAkvK/WDS0lNKX/PZUJCg=', '\x4c8351b638d965fc8c2428fe64818abf5e36e1f14dd2a44cef9d0750e12b549e', '{}', '{*}', NULL, 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (21, 22, 1, DEFAULT, 8, '3054f53d-9808-4ece-800f-8afef5df2eb8', '2020-01-01 07:54:05.963282+00', 'deleted', '{%}', NULL, NULL, NULL, NULL, '2020-01-01 07:56:07.901528+00', NULL, 'hmac', '', '', '\x', '{}', '{*}', NULL, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (22, 23, 1, DEFAULT, 8, 'f5a93e25-9e3c-42e8-948b-2723c9cf62c2', '2020-01-01 07:54:06.007403+00', 'erased', '{%}', NULL, NULL, NULL, NULL, '2020-01-01 07:56:07.91065+00', NULL, 'hmac', '', '', '\x', '{}', '{*}', NULL, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (25, 26, 1, DEFAULT, 8, '52ba3635-03cc-4f5d-96a6-b688908d52c5', '2020-01-01 07:56:07.918919+00', 'untaken', '{%}', NULL, NULL, NULL, NULL, NULL, '2020-01-02 07:56:07.928392+00', 'hmac', 'https://127.0.0.1:35791/untaken', 'whsec_mz3q7F3Ik3lXet0PgQbQWYwNfEmZcMO/3IYHC9wjBXk=', '\x31ed0afeea667a27310fc3a1ce7dacf1f5a0355e2c42280ce8c4107b20d61269', '{}', '{*}', NULL, 2, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false);


--
-- Data for Name: workers; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.workers VALUES ('ec1c5af0-7e2f-43cc-8a20-84e010571e78', '0.2.0', '2020-01-01 07:54:03.784218+00', '2020-01-01 07:54:03.784218+00');
INSERT INTO hookpost_private.workers VALUES ('8b007d6b-8b7c-4c9a-873d-30452b8dfceb', '0.2.0', '2020-01-01 07:54:04.85669+00', '2020-01-01 07:54:04.85669+00');
INSERT INTO hookpost_private.workers VALUES ('5882e095-4e3c-4259-9a51-93bba5ddb899', '0.2.0', '2020-01-01 07:54:06.411271+00', '2020-01-01 07:54:06.411271+00');
INSERT INTO hookpost_private.workers VALUES ('4c6f3fb5-2c70-4670-a895-9a2d0c6bb21b', '0.2.0', '2020-01-01 07:54:07.258801+00', '2020-01-01 07:54:07.258801+00');
INSERT INTO hookpost_private.workers VALUES ('96152e1d-3651-4ff0-a264-ac5ef380a440', '0.2.0', '2020-01-01 07:56:07.728983+00', '2020-01-01 07:56:07.728983+00');


--
-- Name: invoices_id_seq; Type: SEQUENCE SET; Schema: billing; Owner: -
--

SELECT pg_catalog.setval('billing.invoices_id_seq', 1, true);


--
-- Name: accounts_key_seq; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.accounts_key_seq', 26, true);


--
-- Name: bell; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.bell', 0, true);


--
-- Name: event_seq; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.event_seq', 44, true);


--
-- Name: lease_floor; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.lease_floor', 1615734134501635072, true);


--
-- Name: moves_n_seq; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.moves_n_seq', 1, false);


--
-- Name: quick_floor; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.quick_floor', 1577865365724253, true);


--
-- Name: slow_floor; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.slow_floor', 1577865365724253, true);


--
-- Name: unnoticed_floor; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.unnoticed_floor', 1615734134501635072, true);


--
-- Name: webhooks_key_seq; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.webhooks_key_seq', 25, true);


--
-- Name: invoices invoices_pkey; Type: CONSTRAINT; Schema: billing; Owner: -
--

ALTER TABLE ONLY billing.invoices
    ADD CONSTRAINT invoices_pkey PRIMARY KEY (id);


--
-- Name: accounts accounts_id_key; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.accounts
    ADD CONSTRAINT accounts_id_key UNIQUE (id);


--
-- Name: accounts accounts_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (key);


--
-- Name: allowances allowances_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.allowances
    ADD CONSTRAINT allowances_pkey PRIMARY KEY (webhook, counted_at);


--
-- Name: app_keys app_keys_hash_key; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.app_keys
    ADD CONSTRAINT app_keys_hash_key UNIQUE (hash);


--
-- Name: app_keys app_keys_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.app_keys
    ADD CONSTRAINT app_keys_pkey PRIMARY KEY (id);


--
-- Name: attempts attempts_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (webhook, event, number, started_at);


--
-- Name: deliveries deliveries_id_key; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.deliveries
    ADD CONSTRAINT deliveries_id_key UNIQUE (id);


--
-- Name: deliveries deliveries_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (webhook, event);


--
-- Name: discards discards_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.discards
    ADD CONSTRAINT discards_pkey PRIMARY KEY (account_key, id_hash);


--
-- Name: event_types event_types_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.event_types
    ADD CONSTRAINT event_types_pkey PRIMARY KEY (type, version);


--
-- Name: events events_account_key_id_key; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.events
    ADD CONSTRAINT events_account_key_id_key UNIQUE (account_key, id);


--
-- Name: events events_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (seq);


--
-- Name: feed_ends feed_ends_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.feed_ends
    ADD CONSTRAINT feed_ends_pkey PRIMARY KEY ("position");


--
-- Name: feed_horizons feed_horizons_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.feed_horizons
    ADD CONSTRAINT feed_horizons_pkey PRIMARY KEY (account_key);


--
-- Name: feed feed_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY (event);


--
-- Name: form_answers form_answers_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.form_answers
    ADD CONSTRAINT form_answers_pkey PRIMARY KEY (hash);


--
-- Name: health health_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.health
    ADD CONSTRAINT health_pkey PRIMARY KEY (webhook);


--
-- Name: history history_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.history
    ADD CONSTRAINT history_pkey PRIMARY KEY (webhook, at, id);


--
-- Name: imports imports_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.imports
    ADD CONSTRAINT imports_pkey PRIMARY KEY (id);


--
-- Name: leases leases_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (id);


--
-- Name: mails mails_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.mails
    ADD CONSTRAINT mails_pkey PRIMARY KEY (id);


--
-- Name: moves moves_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.moves
    ADD CONSTRAINT moves_pkey PRIMARY KEY (scope, n);


--
-- Name: older_secrets older_secrets_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.older_secrets
    ADD CONSTRAINT older_secrets_pkey PRIMARY KEY (webhook, replaced_at);


--
-- Name: outage outage_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.outage
    ADD CONSTRAINT outage_pkey PRIMARY KEY (singleton);


--
-- Name: purges purges_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.purges
    ADD CONSTRAINT purges_pkey PRIMARY KEY (id);


--
-- Name: queue queue_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (webhook, event);


--
-- Name: refused_contacts refused_contacts_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.refused_contacts
    ADD CONSTRAINT refused_contacts_pkey PRIMARY KEY (account_key, contact);


--
-- Name: retention_pass retention_pass_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.retention_pass
    ADD CONSTRAINT retention_pass_pkey PRIMARY KEY (singleton);


--
-- Name: schema_history schema_history_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.schema_history
    ADD CONSTRAINT schema_history_pkey PRIMARY KEY (version);


--
-- Name: skips skips_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.skips
    ADD CONSTRAINT skips_pkey PRIMARY KEY (webhook, event);


--
-- Name: stored_settings stored_settings_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.stored_settings
    ADD CONSTRAINT stored_settings_pkey PRIMARY KEY (singleton);


--
-- Name: test_quotas test_quotas_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.test_quotas
    ADD CONSTRAINT test_quotas_pkey PRIMARY KEY (account_key);


--
-- Name: tests tests_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.tests
    ADD CONSTRAINT tests_pkey PRIMARY KEY (id);


--
-- Name: tokens tokens_hash_key; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);


--
-- Name: tokens tokens_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);


--
-- Name: unnoticed unnoticed_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.unnoticed
    ADD CONSTRAINT unnoticed_pkey PRIMARY KEY (event);


--
-- Name: unsettled_lanes unsettled_lanes_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.unsettled_lanes
    ADD CONSTRAINT unsettled_lanes_pkey PRIMARY KEY (id);


--
-- Name: warnings warnings_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.warnings
    ADD CONSTRAINT warnings_pkey PRIMARY KEY (webhook);


--
-- Name: webhooks webhooks_id_key; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.webhooks
    ADD CONSTRAINT webhooks_id_key UNIQUE (id);


--
-- Name: webhooks webhooks_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (key);


--
-- Name: workers workers_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.workers
    ADD CONSTRAINT workers_pkey PRIMARY KEY (id);


--
-- Name: deliveries_failed; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX deliveries_failed ON hookpost_private.deliveries USING btree (webhook, type, created_at, event) WHERE (status = 'failed'::hookpost_private.delivery_status);


--
-- Name: deliveries_succeeded; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX deliveries_succeeded ON hookpost_private.deliveries USING btree (webhook, type, created_at, event) WHERE (status = 'succeeded'::hookpost_private.delivery_status);


--
-- Name: discards_expiring; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX discards_expiring ON hookpost_private.discards USING btree (discarded_at) WHERE (discarded_at IS NOT NULL);


--
-- Name: feed_of_account; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX feed_of_account ON hookpost_private.feed USING btree (account_key, "position");


--
-- Name: form_answers_of_account; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX form_answers_of_account ON hookpost_private.form_answers USING btree (account_key, created_at);


--
-- Name: health_failing; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX health_failing ON hookpost_private.health USING btree (failing_since) WHERE (failing_since IS NOT NULL);


--
-- Name: history_expiring; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX history_expiring ON hookpost_private.history USING btree (kept_from) WHERE (kept_from IS NOT NULL);


--
-- Name: history_revisions; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE UNIQUE INDEX history_revisions ON hookpost_private.history USING btree (webhook, old_revision) WHERE (old_revision IS NOT NULL);


--
-- Name: mails_due; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX mails_due ON hookpost_private.mails USING btree (due_at);


--
-- Name: queue_due; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX queue_due ON hookpost_private.queue USING btree (webhook, generation, due_at) WHERE (due_at IS NOT NULL);


--
-- Name: queue_ids; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX queue_ids ON hookpost_private.queue USING btree (id) WHERE (id IS NOT NULL);


--
-- Name: queue_lanes; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX queue_lanes ON hookpost_private.queue USING btree (lane, generation, event) WHERE (lane IS NOT NULL);


--
-- Name: tests_of_webhook; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX tests_of_webhook ON hookpost_private.tests USING btree (webhook, created_at);


--
-- Name: tests_waiting; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX tests_waiting ON hookpost_private.tests USING btree (created_at) WHERE (expires_at IS NULL);


--
-- Name: tokens_expiring; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX tokens_expiring ON hookpost_private.tokens USING btree (expires_at) WHERE (expires_at IS NOT NULL);


--
-- Name: tokens_of_account; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX tokens_of_account ON hookpost_private.tokens USING btree (account_key);


--
-- Name: tokens_of_webhook; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX tokens_of_webhook ON hookpost_private.tokens USING btree (webhook) WHERE (webhook IS NOT NULL);


--
-- Name: wakeups_due; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX wakeups_due ON hookpost_private.wakeups USING btree (is_quick, wake_at) WHERE (is_quick IS NOT NULL);


--
-- Name: wakeups_of_webhook; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX wakeups_of_webhook ON hookpost_private.wakeups USING btree (webhook, wake_at) WHERE (webhook IS NOT NULL);


--
-- Name: webhooks_deleted; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX webhooks_deleted ON hookpost_private.webhooks USING btree (deleted_at) WHERE (deleted_at IS NOT NULL);


--
-- Name: webhooks_of_account; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX webhooks_of_account ON hookpost_private.webhooks USING btree (account) WHERE (deleted_at IS NULL);


--
-- Name: webhooks_of_account_key; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX webhooks_of_account_key ON hookpost_private.webhooks USING btree (account_key);


--
-- Name: webhooks_paused; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX webhooks_paused ON hookpost_private.webhooks USING btree (paused_at) WHERE ((pause_reason IS NOT NULL) AND (deleted_at IS NULL));


--
-- Name: invoices hookpost_invoice_delete_52d6e3de; Type: TRIGGER; Schema: billing; Owner: -
--

CREATE TRIGGER hookpost_invoice_delete_52d6e3de AFTER DELETE ON billing.invoices REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION hookpost_private.emit_changes('{"key": ["id"], "rename": {}, "columns": ["id", "total"], "version": "1", "event_prefix": "invoice", "resource_url": null, "account_column": "account"}');


--
-- Name: invoices hookpost_invoice_insert_52d6e3de; Type: TRIGGER; Schema: billing; Owner: -
--

CREATE TRIGGER hookpost_invoice_insert_52d6e3de AFTER INSERT ON billing.invoices REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION hookpost_private.emit_changes('{"key": ["id"], "rename": {}, "columns": ["id", "total"], "version": "1", "event_prefix": "invoice", "resource_url": null, "account_column": "account"}');


--
-- Name: invoices hookpost_invoice_update_52d6e3de; Type: TRIGGER; Schema: billing; Owner: -
--

CREATE TRIGGER hookpost_invoice_update_52d6e3de AFTER UPDATE ON billing.invoices REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION hookpost_private.emit_changes('{"key": ["id"], "rename": {}, "columns": ["id", "total"], "version": "1", "event_prefix": "invoice", "resource_url": null, "account_column": "account"}');


--
-- Name: settings save_settings; Type: TRIGGER; Schema: hookpost; Owner: -
--

CREATE TRIGGER save_settings INSTEAD OF UPDATE ON hookpost.settings FOR EACH ROW EXECUTE FUNCTION hookpost_private.save_settings();


--
-- Name: events ring_bell; Type: TRIGGER; Schema: hookpost_private; Owner: -
--

CREATE CONSTRAINT TRIGGER ring_bell AFTER INSERT ON hookpost_private.events DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hookpost_private.ring_bell();


--
-- Name: events store_earlier_event; Type: TRIGGER; Schema: hookpost_private; Owner: -
--

CREATE TRIGGER store_earlier_event BEFORE INSERT ON hookpost_private.events FOR EACH ROW WHEN ((new.seq IS NULL)) EXECUTE FUNCTION hookpost_private.store_earlier_event();


--
-- Name: webhooks store_public_key; Type: TRIGGER; Schema: hookpost_private; Owner: -
--

CREATE TRIGGER store_public_key BEFORE INSERT OR UPDATE OF private_key, signing ON hookpost_private.webhooks FOR EACH ROW WHEN (((new.signing = 'ed25519'::text) AND (new.deleted_at IS NULL))) EXECUTE FUNCTION hookpost_private.store_public_key();


--
-- Name: form_answers form_answers_account_key_fkey; Type: FK CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.form_answers
    ADD CONSTRAINT form_answers_account_key_fkey FOREIGN KEY (account_key) REFERENCES hookpost_private.accounts(key) ON DELETE CASCADE;


--
-- Name: history history_webhook_fkey; Type: FK CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.history
    ADD CONSTRAINT history_webhook_fkey FOREIGN KEY (webhook) REFERENCES hookpost_private.webhooks(key) ON DELETE CASCADE;


--
-- Name: mails mails_account_key_fkey; Type: FK CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.mails
    ADD CONSTRAINT mails_account_key_fkey FOREIGN KEY (account_key) REFERENCES hookpost_private.accounts(key) ON DELETE CASCADE;


--
-- Name: older_secrets older_secrets_webhook_fkey; Type: FK CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.older_secrets
    ADD CONSTRAINT older_secrets_webhook_fkey FOREIGN KEY (webhook) REFERENCES hookpost_private.webhooks(key) ON DELETE CASCADE;


--
-- Name: refused_contacts refused_contacts_account_key_fkey; Type: FK CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.refused_contacts
    ADD CONSTRAINT refused_contacts_account_key_fkey FOREIGN KEY (account_key) REFERENCES hookpost_private.accounts(key) ON DELETE CASCADE;


--
-- Name: test_quotas test_quotas_account_key_fkey; Type: FK CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.test_quotas
    ADD CONSTRAINT test_quotas_account_key_fkey FOREIGN KEY (account_key) REFERENCES hookpost_private.accounts(key) ON DELETE CASCADE;


--
-- Name: tests tests_webhook_fkey; Type: FK CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.tests
    ADD CONSTRAINT tests_webhook_fkey FOREIGN KEY (webhook) REFERENCES hookpost_private.webhooks(key) ON DELETE CASCADE;


--
-- Name: tokens tokens_account_key_fkey; Type: FK CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.tokens
    ADD CONSTRAINT tokens_account_key_fkey FOREIGN KEY (account_key) REFERENCES hookpost_private.accounts(key) ON DELETE CASCADE;


--
-- Name: tokens tokens_webhook_fkey; Type: FK CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.tokens
    ADD CONSTRAINT tokens_webhook_fkey FOREIGN KEY (webhook) REFERENCES hookpost_private.webhooks(key) ON DELETE CASCADE;


--
-- Name: SCHEMA hookpost; Type: ACL; Schema: -; Owner: -
--

GRANT USAGE ON SCHEMA hookpost TO test_app;
GRANT USAGE ON SCHEMA hookpost TO test_worker;
GRANT USAGE ON SCHEMA hookpost TO test_portal;
GRANT USAGE ON SCHEMA hookpost TO test_reader;


--
-- Name: SCHEMA hookpost_private; Type: ACL; Schema: -; Owner: -
--

GRANT USAGE ON SCHEMA hookpost_private TO test_app;
GRANT USAGE ON SCHEMA hookpost_private TO test_worker;
GRANT USAGE ON SCHEMA hookpost_private TO test_portal;
GRANT USAGE ON SCHEMA hookpost_private TO test_reader;


--
-- Name: FUNCTION catch_up(webhook uuid, cursor text, since timestamp with time zone, page_size integer); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.catch_up(webhook uuid, cursor text, since timestamp with time zone, page_size integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.catch_up(webhook uuid, cursor text, since timestamp with time zone, page_size integer) TO test_app;


--
-- Name: FUNCTION create_api_key(account text, name text, webhook uuid, read_only boolean); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.create_api_key(account text, name text, webhook uuid, read_only boolean) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.create_api_key(account text, name text, webhook uuid, read_only boolean) TO test_app;


--
-- Name: FUNCTION create_app_key(name text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.create_app_key(name text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.create_app_key(name text) TO test_app;


--
-- Name: FUNCTION create_webhook(account text, url text, events text[], headers jsonb, secret text, description text, signing text, max_in_flight integer, rate_limit integer, filter jsonb, template jsonb, version text, ordered boolean, oauth jsonb, ca_certificate text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.create_webhook(account text, url text, events text[], headers jsonb, secret text, description text, signing text, max_in_flight integer, rate_limit integer, filter jsonb, template jsonb, version text, ordered boolean, oauth jsonb, ca_certificate text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.create_webhook(account text, url text, events text[], headers jsonb, secret text, description text, signing text, max_in_flight integer, rate_limit integer, filter jsonb, template jsonb, version text, ordered boolean, oauth jsonb, ca_certificate text) TO test_app;


--
-- Name: FUNCTION declare_event_type(event text, description text, schema jsonb, example jsonb, version text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.declare_event_type(event text, description text, schema jsonb, example jsonb, version text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.declare_event_type(event text, description text, schema jsonb, example jsonb, version text) TO test_app;


--
-- Name: FUNCTION delete_account(account text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.delete_account(account text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.delete_account(account text) TO test_app;


--
-- Name: FUNCTION delete_event_type(event text, version text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.delete_event_type(event text, version text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.delete_event_type(event text, version text) TO test_app;


--
-- Name: FUNCTION delete_webhook(webhook uuid); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.delete_webhook(webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.delete_webhook(webhook uuid) TO test_app;


--
-- Name: FUNCTION discard_events(since timestamp with time zone, until timestamp with time zone, events text[], account text, containing jsonb, dry_run boolean, batch_size integer); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.discard_events(since timestamp with time zone, until timestamp with time zone, events text[], account text, containing jsonb, dry_run boolean, batch_size integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.discard_events(since timestamp with time zone, until timestamp with time zone, events text[], account text, containing jsonb, dry_run boolean, batch_size integer) TO test_app;


--
-- Name: FUNCTION emit(account text, event text, data jsonb, event_id text, occurred_at timestamp with time zone, version text, resource_url text, other_versions jsonb, ordering_key text, traceparent text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.emit(account text, event text, data jsonb, event_id text, occurred_at timestamp with time zone, version text, resource_url text, other_versions jsonb, ordering_key text, traceparent text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.emit(account text, event text, data jsonb, event_id text, occurred_at timestamp with time zone, version text, resource_url text, other_versions jsonb, ordering_key text, traceparent text) TO test_app;
GRANT ALL ON FUNCTION hookpost.emit(account text, event text, data jsonb, event_id text, occurred_at timestamp with time zone, version text, resource_url text, other_versions jsonb, ordering_key text, traceparent text) TO test_reader;


--
-- Name: FUNCTION explain_event(account text, event_id text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.explain_event(account text, event_id text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.explain_event(account text, event_id text) TO test_app;
GRANT ALL ON FUNCTION hookpost.explain_event(account text, event_id text) TO test_reader;


--
-- Name: FUNCTION grant_access(role name, part text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.grant_access(role name, part text) FROM PUBLIC;


--
-- Name: FUNCTION count_missed(w hookpost_private.webhooks, since timestamp with time zone, until timestamp with time zone, OUT failed integer, OUT waiting integer, OUT skipped integer, OUT oldest timestamp with time zone, OUT filtered integer, OUT not_subscribed integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.count_missed(w hookpost_private.webhooks, since timestamp with time zone, until timestamp with time zone, OUT failed integer, OUT waiting integer, OUT skipped integer, OUT oldest timestamp with time zone, OUT filtered integer, OUT not_subscribed integer) FROM PUBLIC;


--
-- Name: FUNCTION find_webhook(webhook uuid, for_change boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.find_webhook(webhook uuid, for_change boolean) FROM PUBLIC;


--
-- Name: FUNCTION missed(webhook uuid, since timestamp with time zone, until timestamp with time zone, OUT failed integer, OUT waiting integer, OUT skipped integer, OUT oldest timestamp with time zone); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.missed(webhook uuid, since timestamp with time zone, until timestamp with time zone, OUT failed integer, OUT waiting integer, OUT skipped integer, OUT oldest timestamp with time zone) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.missed(webhook uuid, since timestamp with time zone, until timestamp with time zone, OUT failed integer, OUT waiting integer, OUT skipped integer, OUT oldest timestamp with time zone) TO test_app;
GRANT ALL ON FUNCTION hookpost.missed(webhook uuid, since timestamp with time zone, until timestamp with time zone, OUT failed integer, OUT waiting integer, OUT skipped integer, OUT oldest timestamp with time zone) TO test_reader;


--
-- Name: FUNCTION short_hash(value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.short_hash(value text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.short_hash(value text) TO test_app;


--
-- Name: FUNCTION component_name(type text, version text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.component_name(type text, version text) FROM PUBLIC;


--
-- Name: FUNCTION component_ref(name text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.component_ref(name text) FROM PUBLIC;


--
-- Name: FUNCTION data_components(root text, schema jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.data_components(root text, schema jsonb) FROM PUBLIC;


--
-- Name: FUNCTION envelope(delivery uuid, type text, version text, occurred_at timestamp with time zone, account text, resource_url text, data text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.envelope(delivery uuid, type text, version text, occurred_at timestamp with time zone, account text, resource_url text, data text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.envelope(delivery uuid, type text, version text, occurred_at timestamp with time zone, account text, resource_url text, data text) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.envelope(delivery uuid, type text, version text, occurred_at timestamp with time zone, account text, resource_url text, data text) TO test_reader;


--
-- Name: FUNCTION envelope_schema(type text, version text, description text, data jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.envelope_schema(type text, version text, description text, data jsonb) FROM PUBLIC;


--
-- Name: FUNCTION header_parameters(brand text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.header_parameters(brand text) FROM PUBLIC;


--
-- Name: TABLE settings; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.settings TO test_app;
GRANT SELECT ON TABLE hookpost.settings TO test_reader;


--
-- Name: FUNCTION openapi(); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.openapi() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.openapi() TO test_app;


--
-- Name: FUNCTION new_token(kind text, account_key integer, webhook integer, rights text, valid_for interval, name text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.new_token(kind text, account_key integer, webhook integer, rights text, valid_for interval, name text) FROM PUBLIC;


--
-- Name: FUNCTION operator_link(valid_for interval); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.operator_link(valid_for interval) FROM PUBLIC;


--
-- Name: FUNCTION pause_webhook(webhook uuid); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.pause_webhook(webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.pause_webhook(webhook uuid) TO test_app;


--
-- Name: FUNCTION portal_link(account text, valid_for interval, webhook uuid, read_only boolean, actor text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.portal_link(account text, valid_for interval, webhook uuid, read_only boolean, actor text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.portal_link(account text, valid_for interval, webhook uuid, read_only boolean, actor text) TO test_app;


--
-- Name: FUNCTION recover(webhook uuid, since timestamp with time zone, until timestamp with time zone, include_skipped boolean); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.recover(webhook uuid, since timestamp with time zone, until timestamp with time zone, include_skipped boolean) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.recover(webhook uuid, since timestamp with time zone, until timestamp with time zone, include_skipped boolean) TO test_app;


--
-- Name: FUNCTION resend(delivery uuid); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.resend(delivery uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.resend(delivery uuid) TO test_app;


--
-- Name: FUNCTION reset_for_tests(); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.reset_for_tests() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.reset_for_tests() TO test_app;


--
-- Name: FUNCTION resume_webhook(webhook uuid); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.resume_webhook(webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.resume_webhook(webhook uuid) TO test_app;


--
-- Name: FUNCTION revoke_api_key(api_key uuid); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.revoke_api_key(api_key uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.revoke_api_key(api_key uuid) TO test_app;


--
-- Name: FUNCTION revoke_app_key(app_key uuid); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.revoke_app_key(app_key uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.revoke_app_key(app_key uuid) TO test_app;


--
-- Name: FUNCTION revoke_portal_links(account text, actor text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.revoke_portal_links(account text, actor text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.revoke_portal_links(account text, actor text) TO test_app;


--
-- Name: FUNCTION rotate_secret(webhook uuid, overlap interval); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.rotate_secret(webhook uuid, overlap interval) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.rotate_secret(webhook uuid, overlap interval) TO test_app;


--
-- Name: FUNCTION queue_test(webhook integer, data text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.queue_test(webhook integer, data text) FROM PUBLIC;


--
-- Name: FUNCTION test_data(event text, version text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.test_data(event text, version text) FROM PUBLIC;


--
-- Name: FUNCTION send_test(webhook uuid, example_of text, version text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.send_test(webhook uuid, example_of text, version text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.send_test(webhook uuid, example_of text, version text) TO test_app;


--
-- Name: FUNCTION set_account(account text, name text, contacts text[], language text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.set_account(account text, name text, contacts text[], language text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.set_account(account text, name text, contacts text[], language text) TO test_app;


--
-- Name: FUNCTION strip_copy(environment text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.strip_copy(environment text) FROM PUBLIC;


--
-- Name: FUNCTION test_result(test uuid); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.test_result(test uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.test_result(test uuid) TO test_app;


--
-- Name: FUNCTION unwatch(source regclass, event_prefix text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.unwatch(source regclass, event_prefix text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.unwatch(source regclass, event_prefix text) TO test_app;


--
-- Name: FUNCTION update_webhook(webhook uuid, changes jsonb); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.update_webhook(webhook uuid, changes jsonb) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.update_webhook(webhook uuid, changes jsonb) TO test_app;


--
-- Name: FUNCTION watch(source regclass, event_prefix text, account_column text, columns text[], rename jsonb, resource_url text, version text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.watch(source regclass, event_prefix text, account_column text, columns text[], rename jsonb, resource_url text, version text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.watch(source regclass, event_prefix text, account_column text, columns text[], rename jsonb, resource_url text, version text) TO test_app;


--
-- Name: FUNCTION absolute_uri(base text, reference text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.absolute_uri(base text, reference text) FROM PUBLIC;


--
-- Name: FUNCTION accept(settings hookpost.settings, reports hookpost_private.report[], busy integer[], OUT results hookpost_private.result[], OUT deferred integer[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.accept(settings hookpost.settings, reports hookpost_private.report[], busy integer[], OUT results hookpost_private.result[], OUT deferred integer[]) FROM PUBLIC;


--
-- Name: FUNCTION grantees(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.grantees() FROM PUBLIC;


--
-- Name: FUNCTION parts(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.parts() FROM PUBLIC;


--
-- Name: FUNCTION privileges(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.privileges() FROM PUBLIC;


--
-- Name: FUNCTION access_findings(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.access_findings() FROM PUBLIC;


--
-- Name: FUNCTION account_id(t hookpost_private.tokens); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.account_id(t hookpost_private.tokens) FROM PUBLIC;


--
-- Name: FUNCTION account_key(account text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.account_key(account text) FROM PUBLIC;


--
-- Name: FUNCTION act_as(name text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.act_as(name text) FROM PUBLIC;


--
-- Name: FUNCTION checked_line(argument text, value text, max_length integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_line(argument text, value text, max_length integer) FROM PUBLIC;


--
-- Name: FUNCTION actor(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.actor() FROM PUBLIC;


--
-- Name: FUNCTION add_webhook(account text, fields jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.add_webhook(account text, fields jsonb) FROM PUBLIC;


--
-- Name: FUNCTION refused_networks(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.refused_networks() FROM PUBLIC;


--
-- Name: FUNCTION unwrapped(address inet); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.unwrapped(address inet) FROM PUBLIC;


--
-- Name: FUNCTION address_refusal(address inet, allowed cidr[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.address_refusal(address inet, allowed cidr[]) FROM PUBLIC;


--
-- Name: TABLE api_keys; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.api_keys TO test_app;
GRANT SELECT ON TABLE hookpost.api_keys TO test_reader;


--
-- Name: FUNCTION api_key_json(api_key uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.api_key_json(api_key uuid) FROM PUBLIC;


--
-- Name: FUNCTION snake_case(name text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.snake_case(name text) FROM PUBLIC;


--
-- Name: FUNCTION as_changes(fields jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.as_changes(fields jsonb) FROM PUBLIC;


--
-- Name: FUNCTION ascii_unescaped(value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.ascii_unescaped(value text) FROM PUBLIC;


--
-- Name: FUNCTION ask_for_bell(settings hookpost.settings); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.ask_for_bell(settings hookpost.settings) FROM PUBLIC;


--
-- Name: FUNCTION authorize_operator(token bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.authorize_operator(token bytea) FROM PUBLIC;


--
-- Name: FUNCTION authorized(token bytea, needed text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.authorized(token bytea, needed text) FROM PUBLIC;


--
-- Name: FUNCTION authorized_delivery(token bytea, needed text, delivery uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.authorized_delivery(token bytea, needed text, delivery uuid) FROM PUBLIC;


--
-- Name: FUNCTION authorized_to_save(token bytea, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.authorized_to_save(token bytea, webhook uuid) FROM PUBLIC;


--
-- Name: FUNCTION authorized_webhook(token bytea, needed text, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.authorized_webhook(token bytea, needed text, webhook uuid) FROM PUBLIC;


--
-- Name: FUNCTION begin_step(environment text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.begin_step(environment text) FROM PUBLIC;


--
-- Name: FUNCTION camel_case(name text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.camel_case(name text) FROM PUBLIC;


--
-- Name: FUNCTION careful_json(value anyelement, is_built_in boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.careful_json(value anyelement, is_built_in boolean) FROM PUBLIC;


--
-- Name: FUNCTION der_values(bytes bytea, OUT tags text, OUT contents bytea[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.der_values(bytes bytea, OUT tags text, OUT contents bytea[]) FROM PUBLIC;


--
-- Name: FUNCTION certificate_last_day(der bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.certificate_last_day(der bytea) FROM PUBLIC;


--
-- Name: FUNCTION differences(a jsonb, b jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.differences(a jsonb, b jsonb) FROM PUBLIC;


--
-- Name: FUNCTION open_fields(w hookpost_private.webhooks); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.open_fields(w hookpost_private.webhooks) FROM PUBLIC;


--
-- Name: FUNCTION secret_fields(w hookpost_private.webhooks); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.secret_fields(w hookpost_private.webhooks) FROM PUBLIC;


--
-- Name: FUNCTION changes_between(old hookpost_private.webhooks, new hookpost_private.webhooks); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.changes_between(old hookpost_private.webhooks, new hookpost_private.webhooks) FROM PUBLIC;


--
-- Name: FUNCTION without_query(url text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.without_query(url text) FROM PUBLIC;


--
-- Name: FUNCTION visible_url(t hookpost_private.tokens, url text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.visible_url(t hookpost_private.tokens, url text) FROM PUBLIC;


--
-- Name: FUNCTION oauth_json(t hookpost_private.tokens, oauth jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.oauth_json(t hookpost_private.tokens, oauth jsonb) FROM PUBLIC;


--
-- Name: FUNCTION changes_json(t hookpost_private.tokens, changes jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.changes_json(t hookpost_private.tokens, changes jsonb) FROM PUBLIC;


--
-- Name: FUNCTION check_letter_case(webhook uuid, kept text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.check_letter_case(webhook uuid, kept text[]) FROM PUBLIC;


--
-- Name: FUNCTION check_one_authorization(oauth jsonb, headers jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.check_one_authorization(oauth jsonb, headers jsonb) FROM PUBLIC;


--
-- Name: FUNCTION refuse(argument text, cause text, hint text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.refuse(argument text, cause text, hint text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.refuse(argument text, cause text, hint text) TO test_app;


--
-- Name: FUNCTION check_range(since timestamp with time zone, until timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.check_range(since timestamp with time zone, until timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION check_resolved(argument text, url text, addresses inet[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.check_resolved(argument text, url text, addresses inet[]) FROM PUBLIC;


--
-- Name: FUNCTION check_seen(seen jsonb, stored jsonb, saved jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.check_seen(seen jsonb, stored jsonb, saved jsonb) FROM PUBLIC;


--
-- Name: FUNCTION checked_ca_certificate(given text, stored text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_ca_certificate(given text, stored text) FROM PUBLIC;


--
-- Name: FUNCTION checked_color(argument text, color text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_color(argument text, color text) FROM PUBLIC;


--
-- Name: FUNCTION checked_contacts(contacts text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_contacts(contacts text[]) FROM PUBLIC;


--
-- Name: FUNCTION checked_filter(filter jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_filter(filter jsonb) FROM PUBLIC;


--
-- Name: FUNCTION checked_headers(headers jsonb, brand text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_headers(headers jsonb, brand text) FROM PUBLIC;


--
-- Name: FUNCTION refuse_id(argument text, value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.refuse_id(argument text, value text) FROM PUBLIC;


--
-- Name: FUNCTION trimmed(value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.trimmed(value text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.trimmed(value text) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.trimmed(value text) TO test_reader;


--
-- Name: FUNCTION checked_id(argument text, value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_id(argument text, value text) FROM PUBLIC;


--
-- Name: FUNCTION checked_image_url(argument text, url text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_image_url(argument text, url text) FROM PUBLIC;


--
-- Name: FUNCTION checked_oauth(given jsonb, stored jsonb, allowed cidr[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_oauth(given jsonb, stored jsonb, allowed cidr[]) FROM PUBLIC;


--
-- Name: FUNCTION checked_origins(argument text, origins text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_origins(argument text, origins text[]) FROM PUBLIC;


--
-- Name: FUNCTION checked_page_size(page_size integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_page_size(page_size integer) FROM PUBLIC;


--
-- Name: FUNCTION checked_schema(schema jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_schema(schema jsonb) FROM PUBLIC;


--
-- Name: FUNCTION checked_secret(secret text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_secret(secret text) FROM PUBLIC;


--
-- Name: FUNCTION checked_settings(s hookpost.settings); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_settings(s hookpost.settings) FROM PUBLIC;


--
-- Name: FUNCTION checked_subscription(events jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_subscription(events jsonb) FROM PUBLIC;


--
-- Name: FUNCTION checked_template(template jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_template(template jsonb) FROM PUBLIC;


--
-- Name: FUNCTION checked_token_url(url text, allowed cidr[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_token_url(url text, allowed cidr[]) FROM PUBLIC;


--
-- Name: FUNCTION refuse_type(argument text, type text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.refuse_type(argument text, type text) FROM PUBLIC;


--
-- Name: FUNCTION checked_type(argument text, type text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_type(argument text, type text) FROM PUBLIC;


--
-- Name: FUNCTION checked_url(url text, allowed cidr[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_url(url text, allowed cidr[]) FROM PUBLIC;


--
-- Name: FUNCTION checked_watch(source regclass, event_prefix text, account_column text, columns text[], rename jsonb, resource_url text, version text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_watch(source regclass, event_prefix text, account_column text, columns text[], rename jsonb, resource_url text, version text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.checked_watch(source regclass, event_prefix text, account_column text, columns text[], rename jsonb, resource_url text, version text) TO test_app;


--
-- Name: FUNCTION checked_webhook_defaults(defaults jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_webhook_defaults(defaults jsonb) FROM PUBLIC;


--
-- Name: FUNCTION claim(settings hookpost.settings, quick boolean, room hookpost_private.load, used hookpost_private.load, OUT lease bigint, OUT leased hookpost_private.load, OUT has_more boolean, OUT has_backlog boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.claim(settings hookpost.settings, quick boolean, room hookpost_private.load, used hookpost_private.load, OUT lease bigint, OUT leased hookpost_private.load, OUT has_more boolean, OUT has_backlog boolean) FROM PUBLIC;


--
-- Name: FUNCTION claim_mail(environment text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.claim_mail(environment text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.claim_mail(environment text) TO test_worker;


--
-- Name: FUNCTION claim_tests(environment text, open integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.claim_tests(environment text, open integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.claim_tests(environment text, open integer) TO test_worker;


--
-- Name: FUNCTION clean_up(environment text, worker uuid, version text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.clean_up(environment text, worker uuid, version text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.clean_up(environment text, worker uuid, version text) TO test_worker;


--
-- Name: FUNCTION compact_json(data jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.compact_json(data jsonb) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.compact_json(data jsonb) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.compact_json(data jsonb) TO test_reader;


--
-- Name: FUNCTION confidential_values(w hookpost_private.webhooks); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.confidential_values(w hookpost_private.webhooks) FROM PUBLIC;


--
-- Name: FUNCTION create_webhook_of_0_1(account text, url text, events text[], headers jsonb, secret text, description text, signing text, max_in_flight integer, rate_limit integer, filter jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.create_webhook_of_0_1(account text, url text, events text[], headers jsonb, secret text, description text, signing text, max_in_flight integer, rate_limit integer, filter jsonb) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.create_webhook_of_0_1(account text, url text, events text[], headers jsonb, secret text, description text, signing text, max_in_flight integer, rate_limit integer, filter jsonb) TO test_app;


--
-- Name: FUNCTION cut_off(webhook integer, generation integer, most integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.cut_off(webhook integer, generation integer, most integer) FROM PUBLIC;


--
-- Name: FUNCTION data_for(e hookpost_private.events, webhook integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.data_for(e hookpost_private.events, webhook integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.data_for(e hookpost_private.events, webhook integer) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.data_for(e hookpost_private.events, webhook integer) TO test_reader;


--
-- Name: FUNCTION sha1(data bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.sha1(data bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.sha1(data bytea) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.sha1(data bytea) TO test_reader;


--
-- Name: FUNCTION delivery_id(webhook uuid, event_id text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.delivery_id(webhook uuid, event_id text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.delivery_id(webhook uuid, event_id text) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.delivery_id(webhook uuid, event_id text) TO test_reader;


--
-- Name: FUNCTION delivery_json(id uuid, webhook_id uuid, event text, event_id text, status text, attempts integer, next_attempt_at timestamp with time zone, error text, created_at timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.delivery_json(id uuid, webhook_id uuid, event text, event_id text, status text, attempts integer, next_attempt_at timestamp with time zone, error text, created_at timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION disabled_error(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.disabled_error() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.disabled_error() TO test_app;
GRANT ALL ON FUNCTION hookpost_private.disabled_error() TO test_reader;


--
-- Name: FUNCTION disk_use(OUT total text, OUT last_day text, OUT largest_accounts text[], OUT their_sizes text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.disk_use(OUT total text, OUT last_day text, OUT largest_accounts text[], OUT their_sizes text[]) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.disk_use(OUT total text, OUT last_day text, OUT largest_accounts text[], OUT their_sizes text[]) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.disk_use(OUT total text, OUT last_day text, OUT largest_accounts text[], OUT their_sizes text[]) TO test_worker;


--
-- Name: FUNCTION doubtful_settings(s hookpost.settings); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.doubtful_settings(s hookpost.settings) FROM PUBLIC;


--
-- Name: FUNCTION ed25519_public_key(private_key bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.ed25519_public_key(private_key bytea) FROM PUBLIC;


--
-- Name: FUNCTION ed25519_sum(one numeric[], other numeric[], prime numeric); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.ed25519_sum(one numeric[], other numeric[], prime numeric) FROM PUBLIC;


--
-- Name: FUNCTION emit_changes(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.emit_changes() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.emit_changes() TO test_app;


--
-- Name: FUNCTION emit_moves(watch jsonb, scope text, chosen bigint[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.emit_moves(watch jsonb, scope text, chosen bigint[]) FROM PUBLIC;


--
-- Name: FUNCTION emit_of_0_1(account text, event text, data jsonb, event_id text, occurred_at timestamp with time zone, version text, resource_url text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.emit_of_0_1(account text, event text, data jsonb, event_id text, occurred_at timestamp with time zone, version text, resource_url text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.emit_of_0_1(account text, event text, data jsonb, event_id text, occurred_at timestamp with time zone, version text, resource_url text) TO test_app;


--
-- Name: FUNCTION emit_rows(watch jsonb, old_rows refcursor, new_rows refcursor); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.emit_rows(watch jsonb, old_rows refcursor, new_rows refcursor) FROM PUBLIC;


--
-- Name: FUNCTION end_warnings(settings hookpost.settings); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.end_warnings(settings hookpost.settings) FROM PUBLIC;


--
-- Name: FUNCTION ensure_account(account text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.ensure_account(account text) FROM PUBLIC;


--
-- Name: FUNCTION event_outcomes(account_key integer, event_id text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.event_outcomes(account_key integer, event_id text) FROM PUBLIC;


--
-- Name: FUNCTION example_envelope(account text, patterns text[], version text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.example_envelope(account text, patterns text[], version text) FROM PUBLIC;


--
-- Name: FUNCTION stop_earlier_worker(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.stop_earlier_worker() FROM PUBLIC;


--
-- Name: FUNCTION exchange(text, integer, integer, bigint, bigint, bigint[], integer[], bigint[], bigint[], integer[], smallint[], text[], text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.exchange(text, integer, integer, bigint, bigint, bigint[], integer[], bigint[], bigint[], integer[], smallint[], text[], text[]) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.exchange(text, integer, integer, bigint, bigint, bigint[], integer[], bigint[], bigint[], integer[], smallint[], text[], text[]) TO test_worker;


--
-- Name: FUNCTION most_body_bytes(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.most_body_bytes() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.most_body_bytes() TO test_app;
GRANT ALL ON FUNCTION hookpost_private.most_body_bytes() TO test_reader;


--
-- Name: FUNCTION expected_size(data_size integer, template_parts integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.expected_size(data_size integer, template_parts integer) FROM PUBLIC;


--
-- Name: FUNCTION expire_events(retention interval, batch_size integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.expire_events(retention interval, batch_size integer) FROM PUBLIC;


--
-- Name: FUNCTION expire_history(retention interval, batch_size integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.expire_history(retention interval, batch_size integer) FROM PUBLIC;


--
-- Name: FUNCTION expire_leases(settings hookpost.settings); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.expire_leases(settings hookpost.settings) FROM PUBLIC;


--
-- Name: FUNCTION expire_leftovers(retention interval); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.expire_leftovers(retention interval) FROM PUBLIC;


--
-- Name: FUNCTION feed_cursor(webhook uuid, passed bigint, earliest bigint); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.feed_cursor(webhook uuid, passed bigint, earliest bigint) FROM PUBLIC;


--
-- Name: FUNCTION feed_end(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.feed_end() FROM PUBLIC;


--
-- Name: FUNCTION feed_page(w hookpost_private.webhooks, cursor text, since timestamp with time zone, page_size integer, subscribed_then boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.feed_page(w hookpost_private.webhooks, cursor text, since timestamp with time zone, page_size integer, subscribed_then boolean) FROM PUBLIC;


--
-- Name: FUNCTION filled(parts hookpost_private.template_part[], envelope text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.filled(parts hookpost_private.template_part[], envelope text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.filled(parts hookpost_private.template_part[], envelope text) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.filled(parts hookpost_private.template_part[], envelope text) TO test_reader;


--
-- Name: FUNCTION filled_url(template text, record jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.filled_url(template text, record jsonb) FROM PUBLIC;


--
-- Name: FUNCTION filter_operator(filter jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.filter_operator(filter jsonb) FROM PUBLIC;


--
-- Name: FUNCTION find_column(argument text, source regclass, name text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.find_column(argument text, source regclass, name text) FROM PUBLIC;


--
-- Name: FUNCTION find_delivery(delivery uuid, webhooks integer[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.find_delivery(delivery uuid, webhooks integer[]) FROM PUBLIC;


--
-- Name: FUNCTION find_event_type(event text, version text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.find_event_type(event text, version text) FROM PUBLIC;


--
-- Name: FUNCTION health_figures(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.health_figures() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.health_figures() TO test_app;
GRANT ALL ON FUNCTION hookpost_private.health_figures() TO test_worker;
GRANT ALL ON FUNCTION hookpost_private.health_figures() TO test_reader;


--
-- Name: FUNCTION is_contact(account_key integer, address text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_contact(account_key integer, address text) FROM PUBLIC;


--
-- Name: FUNCTION is_disk_full(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_disk_full() FROM PUBLIC;


--
-- Name: FUNCTION key_length(secret text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.key_length(secret text) FROM PUBLIC;


--
-- Name: FUNCTION is_weak_secret(secret text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_weak_secret(secret text) FROM PUBLIC;


--
-- Name: FUNCTION shown(value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.shown(value text) FROM PUBLIC;


--
-- Name: FUNCTION mail_findings(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.mail_findings() FROM PUBLIC;


--
-- Name: FUNCTION secret_findings(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.secret_findings() FROM PUBLIC;


--
-- Name: TABLE health; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.health TO test_app;
GRANT SELECT ON TABLE hookpost.health TO test_reader;


--
-- Name: TABLE watch_triggers; Type: ACL; Schema: hookpost_private; Owner: -
--

GRANT SELECT ON TABLE hookpost_private.watch_triggers TO test_app;


--
-- Name: TABLE watches; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.watches TO test_app;
GRANT SELECT ON TABLE hookpost.watches TO test_reader;


--
-- Name: FUNCTION sending_findings(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.sending_findings() FROM PUBLIC;


--
-- Name: FUNCTION vacuum_findings(longest interval, most_behind integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.vacuum_findings(longest interval, most_behind integer) FROM PUBLIC;


--
-- Name: FUNCTION findings(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.findings() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.findings() TO test_app;
GRANT ALL ON FUNCTION hookpost_private.findings() TO test_worker;


--
-- Name: FUNCTION finish(settings hookpost.settings, reports hookpost_private.report[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.finish(settings hookpost.settings, reports hookpost_private.report[]) FROM PUBLIC;


--
-- Name: FUNCTION finish_mail(mail uuid, error text, step text, reply text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.finish_mail(mail uuid, error text, step text, reply text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.finish_mail(mail uuid, error text, step text, reply text) TO test_worker;


--
-- Name: FUNCTION finish_test(test uuid, duration_ms integer, status_code smallint, error text, response text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.finish_test(test uuid, duration_ms integer, status_code smallint, error text, response text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.finish_test(test uuid, duration_ms integer, status_code smallint, error text, response text) TO test_worker;


--
-- Name: FUNCTION microseconds(moment timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.microseconds(moment timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION first_key(moment timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.first_key(moment timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION floor_of(floor regclass); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.floor_of(floor regclass) FROM PUBLIC;


--
-- Name: FUNCTION grant_part(grantee regrole, wanted text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.grant_part(grantee regrole, wanted text) FROM PUBLIC;


--
-- Name: FUNCTION revision_at(webhook integer, moment timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.revision_at(webhook integer, moment timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION has_moved_since(webhook integer, moment timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.has_moved_since(webhook integer, moment timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION json_entries(value jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.json_entries(value jsonb) FROM PUBLIC;


--
-- Name: FUNCTION has_only(value jsonb, types jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.has_only(value jsonb, types jsonb) FROM PUBLIC;


--
-- Name: FUNCTION has_valid_punycode(host text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.has_valid_punycode(host text) FROM PUBLIC;


--
-- Name: FUNCTION history_page(webhook integer, before timestamp with time zone, most integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.history_page(webhook integer, before timestamp with time zone, most integer) FROM PUBLIC;


--
-- Name: FUNCTION hold_as_asked(results hookpost_private.result[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.hold_as_asked(results hookpost_private.result[]) FROM PUBLIC;


--
-- Name: FUNCTION host_address(host text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.host_address(host text) FROM PUBLIC;


--
-- Name: FUNCTION host_character_class(code_point integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.host_character_class(code_point integer) FROM PUBLIC;


--
-- Name: FUNCTION url_host(url text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.url_host(url text) FROM PUBLIC;


--
-- Name: FUNCTION host_name(argument text, url text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.host_name(argument text, url text) FROM PUBLIC;


--
-- Name: FUNCTION html_escaped(value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.html_escaped(value text) FROM PUBLIC;


--
-- Name: FUNCTION id_hash(event_id text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.id_hash(event_id text) FROM PUBLIC;


--
-- Name: FUNCTION import_svix_app(app jsonb, endpoints jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.import_svix_app(app jsonb, endpoints jsonb) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.import_svix_app(app jsonb, endpoints jsonb) TO test_app;


--
-- Name: FUNCTION import_svix_endpoint(account text, endpoint jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.import_svix_endpoint(account text, endpoint jsonb) FROM PUBLIC;


--
-- Name: FUNCTION import_svix_event_type(event_type jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.import_svix_event_type(event_type jsonb) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.import_svix_event_type(event_type jsonb) TO test_app;


--
-- Name: FUNCTION imported_ids(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.imported_ids() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.imported_ids() TO test_app;


--
-- Name: FUNCTION in_current_draft(part jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.in_current_draft(part jsonb) FROM PUBLIC;


--
-- Name: FUNCTION installed(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.installed() FROM PUBLIC;


--
-- Name: FUNCTION is_app(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_app() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.is_app() TO test_app;


--
-- Name: FUNCTION is_built_in(type oid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_built_in(type oid) FROM PUBLIC;


--
-- Name: FUNCTION is_open(w hookpost_private.webhooks, generation integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_open(w hookpost_private.webhooks, generation integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.is_open(w hookpost_private.webhooks, generation integer) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.is_open(w hookpost_private.webhooks, generation integer) TO test_reader;


--
-- Name: FUNCTION is_cut_off(w hookpost_private.webhooks, generation integer, is_being_sent boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_cut_off(w hookpost_private.webhooks, generation integer, is_being_sent boolean) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.is_cut_off(w hookpost_private.webhooks, generation integer, is_being_sent boolean) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.is_cut_off(w hookpost_private.webhooks, generation integer, is_being_sent boolean) TO test_reader;


--
-- Name: FUNCTION is_final_refusal(step text, reply text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_final_refusal(step text, reply text) FROM PUBLIC;


--
-- Name: FUNCTION is_outage(since timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_outage(since timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION is_portal(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_portal() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.is_portal() TO test_portal;


--
-- Name: FUNCTION is_reader(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_reader() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.is_reader() TO test_reader;


--
-- Name: FUNCTION is_set_of_strings(value jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_set_of_strings(value jsonb) FROM PUBLIC;


--
-- Name: FUNCTION is_slow(duration_ms integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_slow(duration_ms integer) FROM PUBLIC;


--
-- Name: FUNCTION is_small(data jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_small(data jsonb) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.is_small(data jsonb) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.is_small(data jsonb) TO test_reader;


--
-- Name: FUNCTION is_standard_secret(secret text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_standard_secret(secret text) FROM PUBLIC;


--
-- Name: FUNCTION is_worker(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_worker() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.is_worker() TO test_worker;


--
-- Name: FUNCTION json_count(argument text, value jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.json_count(argument text, value jsonb) FROM PUBLIC;


--
-- Name: FUNCTION json_flag(argument text, value jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.json_flag(argument text, value jsonb) FROM PUBLIC;


--
-- Name: FUNCTION json_pointer(path text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.json_pointer(path text[]) FROM PUBLIC;


--
-- Name: FUNCTION json_text(argument text, value jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.json_text(argument text, value jsonb) FROM PUBLIC;


--
-- Name: FUNCTION keep_tokens(webhook integer, rate_limit integer, moment timestamp with time zone, tokens double precision); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.keep_tokens(webhook integer, rate_limit integer, moment timestamp with time zone, tokens double precision) FROM PUBLIC;


--
-- Name: PROCEDURE keep_up(IN environment text, IN worker uuid, IN version text, OUT answer json); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON PROCEDURE hookpost_private.keep_up(IN environment text, IN worker uuid, IN version text, OUT answer json) FROM PUBLIC;
GRANT ALL ON PROCEDURE hookpost_private.keep_up(IN environment text, IN worker uuid, IN version text, OUT answer json) TO test_worker;


--
-- Name: FUNCTION keyword_fault(keyword text, value jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.keyword_fault(keyword text, value jsonb) FROM PUBLIC;


--
-- Name: FUNCTION lane(webhook integer, ordering_key text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.lane(webhook integer, ordering_key text) FROM PUBLIC;


--
-- Name: FUNCTION lease(environment text, room jsonb, noticed integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.lease(environment text, room jsonb, noticed integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.lease(environment text, room jsonb, noticed integer) TO test_worker;


--
-- Name: FUNCTION lease_margin(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.lease_margin() FROM PUBLIC;


--
-- Name: FUNCTION leased_requests(environment text, lease bigint); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.leased_requests(environment text, lease bigint) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.leased_requests(environment text, lease bigint) TO test_worker;


--
-- Name: FUNCTION left_behind(thing jsonb, VARIADIC fields text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.left_behind(thing jsonb, VARIADIC fields text[]) FROM PUBLIC;


--
-- Name: FUNCTION like_patterns(events text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.like_patterns(events text[]) FROM PUBLIC;


--
-- Name: FUNCTION lock_health(reports hookpost_private.report[], OUT locked integer[], OUT busy integer[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.lock_health(reports hookpost_private.report[], OUT locked integer[], OUT busy integer[]) FROM PUBLIC;


--
-- Name: FUNCTION log_cursor(entry hookpost_private.log_entry); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.log_cursor(entry hookpost_private.log_entry) FROM PUBLIC;


--
-- Name: FUNCTION log_page(webhooks integer[], shown text, type text, since timestamp with time zone, before hookpost_private.log_entry, most integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.log_page(webhooks integer[], shown text, type text, since timestamp with time zone, before hookpost_private.log_entry, most integer) FROM PUBLIC;


--
-- Name: FUNCTION log_run(webhook integer, stored hookpost_private.delivery_status, type text, since timestamp with time zone, before hookpost_private.log_entry, most integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.log_run(webhook integer, stored hookpost_private.delivery_status, type text, since timestamp with time zone, before hookpost_private.log_entry, most integer) FROM PUBLIC;


--
-- Name: FUNCTION log_search(account_key integer, webhooks integer[], id text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.log_search(account_key integer, webhooks integer[], id text) FROM PUBLIC;


--
-- Name: FUNCTION log_types(webhook integer, stored hookpost_private.delivery_status); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.log_types(webhook integer, stored hookpost_private.delivery_status) FROM PUBLIC;


--
-- Name: FUNCTION mail_html(settings hookpost.settings, language text, body text, arguments text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.mail_html(settings hookpost.settings, language text, body text, arguments text[]) FROM PUBLIC;


--
-- Name: FUNCTION mail_template(topic text, language text, OUT subject text, OUT body text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.mail_template(topic text, language text, OUT subject text, OUT body text) FROM PUBLIC;


--
-- Name: FUNCTION make_due(w hookpost_private.webhooks, seqs bigint[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.make_due(w hookpost_private.webhooks, seqs bigint[]) FROM PUBLIC;


--
-- Name: FUNCTION managed_keys(token bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.managed_keys(token bytea) FROM PUBLIC;


--
-- Name: FUNCTION may_be_referred_to(webhook integer, revision integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.may_be_referred_to(webhook integer, revision integer) FROM PUBLIC;


--
-- Name: FUNCTION measure_backlog(OUT backlog bigint, OUT oldest_due_at timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.measure_backlog(OUT backlog bigint, OUT oldest_due_at timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION measure_versions(other_versions jsonb, event text, own_version text, room integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.measure_versions(other_versions jsonb, event text, own_version text, room integer) FROM PUBLIC;


--
-- Name: FUNCTION merged_headers(stored jsonb, changes jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.merged_headers(stored jsonb, changes jsonb) FROM PUBLIC;


--
-- Name: FUNCTION minus(a hookpost_private.load, b hookpost_private.load); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.minus(a hookpost_private.load, b hookpost_private.load) FROM PUBLIC;


--
-- Name: FUNCTION missed_deliveries(w hookpost_private.webhooks, since timestamp with time zone, until timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.missed_deliveries(w hookpost_private.webhooks, since timestamp with time zone, until timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION row_key(source oid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.row_key(source oid) FROM PUBLIC;


--
-- Name: FUNCTION missed_moves_query(source oid, operation text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.missed_moves_query(source oid, operation text) FROM PUBLIC;


--
-- Name: FUNCTION move_condition(move_state text, purpose text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.move_condition(move_state text, purpose text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.move_condition(move_state text, purpose text) TO test_app;


--
-- Name: FUNCTION move_floors(from_bottom boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.move_floors(from_bottom boolean) FROM PUBLIC;


--
-- Name: FUNCTION networks_to_refuse(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.networks_to_refuse() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.networks_to_refuse() TO test_worker;


--
-- Name: FUNCTION new_key(moment timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.new_key(moment timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION new_link(account_key integer, webhook integer, rights text, valid_for interval, actor text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.new_link(account_key integer, webhook integer, rights text, valid_for interval, actor text) FROM PUBLIC;


--
-- Name: FUNCTION random_key(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.random_key() FROM PUBLIC;


--
-- Name: FUNCTION new_secret(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.new_secret() FROM PUBLIC;


--
-- Name: FUNCTION next_in_order(webhook integer, generation integer, due_from timestamp with time zone, moment timestamp with time zone, open_events bigint[], most integer, most_to_park integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.next_in_order(webhook integer, generation integer, due_from timestamp with time zone, moment timestamp with time zone, open_events bigint[], most integer, most_to_park integer) FROM PUBLIC;


--
-- Name: FUNCTION note_import(id text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.note_import(id text) FROM PUBLIC;


--
-- Name: FUNCTION note_move(watch jsonb, scope text, source oid, moved record, has_arrived boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.note_move(watch jsonb, scope text, source oid, moved record, has_arrived boolean) FROM PUBLIC;


--
-- Name: FUNCTION notice(environment text, OUT events integer, OUT is_behind boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.notice(environment text, OUT events integer, OUT is_behind boolean) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.notice(environment text, OUT events integer, OUT is_behind boolean) TO test_worker;


--
-- Name: FUNCTION oldest_missed(w hookpost_private.webhooks); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.oldest_missed(w hookpost_private.webhooks) FROM PUBLIC;


--
-- Name: FUNCTION own_webhook(account_key integer, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.own_webhook(account_key integer, webhook uuid) FROM PUBLIC;


--
-- Name: FUNCTION parsed_json(argument text, value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.parsed_json(argument text, value text) FROM PUBLIC;


--
-- Name: FUNCTION part_fault(part jsonb, path text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.part_fault(part jsonb, path text[]) FROM PUBLIC;


--
-- Name: FUNCTION part_name(root text, schema jsonb, path text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.part_name(root text, schema jsonb, path text[]) FROM PUBLIC;


--
-- Name: FUNCTION pause(webhook integer, reason text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.pause(webhook integer, reason text) FROM PUBLIC;


--
-- Name: FUNCTION pause_for(settings hookpost.settings, health hookpost_private.health, reason text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.pause_for(settings hookpost.settings, health hookpost_private.health, reason text) FROM PUBLIC;


--
-- Name: FUNCTION percent_decoded(value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.percent_decoded(value text) FROM PUBLIC;


--
-- Name: FUNCTION pgcrypto_sha1(data bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.pgcrypto_sha1(data bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.pgcrypto_sha1(data bytea) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.pgcrypto_sha1(data bytea) TO test_reader;


--
-- Name: FUNCTION pgp(function_name text, data bytea, key bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.pgp(function_name text, data bytea, key bytea) FROM PUBLIC;


--
-- Name: FUNCTION placeholder_path(placeholder text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.placeholder_path(placeholder text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.placeholder_path(placeholder text) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.placeholder_path(placeholder text) TO test_reader;


--
-- Name: FUNCTION pointer_path(pointer text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.pointer_path(pointer text) FROM PUBLIC;


--
-- Name: FUNCTION portable_schema(part jsonb, path text[], links jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portable_schema(part jsonb, path text[], links jsonb) FROM PUBLIC;


--
-- Name: FUNCTION portal_api_keys(token bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_api_keys(token bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_api_keys(token bytea) TO test_portal;


--
-- Name: FUNCTION portal_catch_up(token bytea, webhook uuid, cursor text, since timestamp with time zone, page_size integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_catch_up(token bytea, webhook uuid, cursor text, since timestamp with time zone, page_size integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_catch_up(token bytea, webhook uuid, cursor text, since timestamp with time zone, page_size integer) TO test_portal;


--
-- Name: FUNCTION portal_changes(token bytea, webhook uuid, before timestamp with time zone, page_size integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_changes(token bytea, webhook uuid, before timestamp with time zone, page_size integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_changes(token bytea, webhook uuid, before timestamp with time zone, page_size integer) TO test_portal;


--
-- Name: FUNCTION portal_check_app_key(token bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_check_app_key(token bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_check_app_key(token bytea) TO test_portal;


--
-- Name: FUNCTION portal_check_filter(token bytea, webhook uuid, filter text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_check_filter(token bytea, webhook uuid, filter text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_check_filter(token bytea, webhook uuid, filter text) TO test_portal;


--
-- Name: FUNCTION portal_create_api_key(token bytea, name text, webhook uuid, read_only boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_create_api_key(token bytea, name text, webhook uuid, read_only boolean) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_create_api_key(token bytea, name text, webhook uuid, read_only boolean) TO test_portal;


--
-- Name: FUNCTION portal_delete_webhook(token bytea, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_delete_webhook(token bytea, webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_delete_webhook(token bytea, webhook uuid) TO test_portal;


--
-- Name: FUNCTION portal_deliveries(token bytea, webhook uuid, status text, type text, since timestamp with time zone, until timestamp with time zone, search text, cursor text, page_size integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_deliveries(token bytea, webhook uuid, status text, type text, since timestamp with time zone, until timestamp with time zone, search text, cursor text, page_size integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_deliveries(token bytea, webhook uuid, status text, type text, since timestamp with time zone, until timestamp with time zone, search text, cursor text, page_size integer) TO test_portal;


--
-- Name: FUNCTION portal_delivery(token bytea, delivery uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_delivery(token bytea, delivery uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_delivery(token bytea, delivery uuid) TO test_portal;


--
-- Name: FUNCTION portal_emit(token bytea, account text, event text, data text, event_id text, occurred_at timestamp with time zone, version text, resource_url text, other_versions text, ordering_key text, traceparent text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_emit(token bytea, account text, event text, data text, event_id text, occurred_at timestamp with time zone, version text, resource_url text, other_versions text, ordering_key text, traceparent text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_emit(token bytea, account text, event text, data text, event_id text, occurred_at timestamp with time zone, version text, resource_url text, other_versions text, ordering_key text, traceparent text) TO test_portal;


--
-- Name: FUNCTION portal_event_document(token bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_event_document(token bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_event_document(token bytea) TO test_portal;


--
-- Name: FUNCTION portal_event_types(token bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_event_types(token bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_event_types(token bytea) TO test_portal;


--
-- Name: FUNCTION portal_example_request(token bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_example_request(token bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_example_request(token bytea) TO test_portal;


--
-- Name: FUNCTION portal_explain(token bytea, id text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_explain(token bytea, id text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_explain(token bytea, id text) TO test_portal;


--
-- Name: FUNCTION portal_is_at_secret_limit(token bytea, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_is_at_secret_limit(token bytea, webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_is_at_secret_limit(token bytea, webhook uuid) TO test_portal;


--
-- Name: FUNCTION portal_limit_time(timeout_ms integer, check_interval_ms integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_limit_time(timeout_ms integer, check_interval_ms integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_limit_time(timeout_ms integer, check_interval_ms integer) TO test_portal;


--
-- Name: FUNCTION portal_link_of_0_1(account text, valid_for interval, webhook uuid, read_only boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_link_of_0_1(account text, valid_for interval, webhook uuid, read_only boolean) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_link_of_0_1(account text, valid_for interval, webhook uuid, read_only boolean) TO test_app;


--
-- Name: FUNCTION portal_logged_types(token bytea, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_logged_types(token bytea, webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_logged_types(token bytea, webhook uuid) TO test_portal;


--
-- Name: FUNCTION portal_missed(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_missed(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_missed(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone) TO test_portal;


--
-- Name: FUNCTION portal_name_to_resolve(token bytea, webhook uuid, argument text, url text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_name_to_resolve(token bytea, webhook uuid, argument text, url text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_name_to_resolve(token bytea, webhook uuid, argument text, url text) TO test_portal;


--
-- Name: FUNCTION portal_noted_webhooks(token bytea, list text, after_since timestamp with time zone, after_id uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_noted_webhooks(token bytea, list text, after_since timestamp with time zone, after_id uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_noted_webhooks(token bytea, list text, after_since timestamp with time zone, after_id uuid) TO test_portal;


--
-- Name: FUNCTION portal_offers(token bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_offers(token bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_offers(token bytea) TO test_portal;


--
-- Name: FUNCTION portal_overview(token bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_overview(token bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_overview(token bytea) TO test_portal;


--
-- Name: FUNCTION portal_pause_webhook(token bytea, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_pause_webhook(token bytea, webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_pause_webhook(token bytea, webhook uuid) TO test_portal;


--
-- Name: FUNCTION portal_preview(token bytea, template text, events jsonb, version text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_preview(token bytea, template text, events jsonb, version text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_preview(token bytea, template text, events jsonb, version text) TO test_portal;


--
-- Name: FUNCTION portal_recall_form(token bytea, form bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_recall_form(token bytea, form bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_recall_form(token bytea, form bytea) TO test_portal;


--
-- Name: FUNCTION portal_recover(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone, include_skipped boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_recover(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone, include_skipped boolean) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_recover(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone, include_skipped boolean) TO test_portal;


--
-- Name: FUNCTION portal_remember_form(form bytea, answer json); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_remember_form(form bytea, answer json) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_remember_form(form bytea, answer json) TO test_portal;


--
-- Name: FUNCTION portal_resend(token bytea, delivery uuid, seen_attempts integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_resend(token bytea, delivery uuid, seen_attempts integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_resend(token bytea, delivery uuid, seen_attempts integer) TO test_portal;


--
-- Name: FUNCTION portal_resume_webhook(token bytea, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_resume_webhook(token bytea, webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_resume_webhook(token bytea, webhook uuid) TO test_portal;


--
-- Name: FUNCTION portal_revoke_api_key(token bytea, api_key uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_revoke_api_key(token bytea, api_key uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_revoke_api_key(token bytea, api_key uuid) TO test_portal;


--
-- Name: FUNCTION portal_rotate_secret(token bytea, webhook uuid, overlap_seconds double precision); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_rotate_secret(token bytea, webhook uuid, overlap_seconds double precision) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_rotate_secret(token bytea, webhook uuid, overlap_seconds double precision) TO test_portal;


--
-- Name: FUNCTION portal_save_webhook(token bytea, webhook uuid, fields jsonb, addresses inet[], token_addresses inet[], seen jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_save_webhook(token bytea, webhook uuid, fields jsonb, addresses inet[], token_addresses inet[], seen jsonb) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_save_webhook(token bytea, webhook uuid, fields jsonb, addresses inet[], token_addresses inet[], seen jsonb) TO test_portal;


--
-- Name: FUNCTION portal_secret(token bytea, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_secret(token bytea, webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_secret(token bytea, webhook uuid) TO test_portal;


--
-- Name: FUNCTION portal_send_test(token bytea, webhook uuid, event text, version text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_send_test(token bytea, webhook uuid, event text, version text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_send_test(token bytea, webhook uuid, event text, version text) TO test_portal;


--
-- Name: FUNCTION portal_session(token bytea, is_link boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_session(token bytea, is_link boolean) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_session(token bytea, is_link boolean) TO test_portal;


--
-- Name: FUNCTION portal_stats(token bytea, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_stats(token bytea, webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_stats(token bytea, webhook uuid) TO test_portal;


--
-- Name: FUNCTION portal_test(token bytea, test uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_test(token bytea, test uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_test(token bytea, test uuid) TO test_portal;


--
-- Name: FUNCTION portal_url(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_url() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_url() TO test_portal;


--
-- Name: FUNCTION webhook_json(t hookpost_private.tokens, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.webhook_json(t hookpost_private.tokens, webhook uuid) FROM PUBLIC;


--
-- Name: FUNCTION portal_webhook(token bytea, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_webhook(token bytea, webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_webhook(token bytea, webhook uuid) TO test_portal;


--
-- Name: FUNCTION portal_webhooks(token bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_webhooks(token bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_webhooks(token bytea) TO test_portal;


--
-- Name: FUNCTION printed_json(value anyarray); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.printed_json(value anyarray) FROM PUBLIC;


--
-- Name: FUNCTION printed_json(value anynonarray); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.printed_json(value anynonarray) FROM PUBLIC;


--
-- Name: FUNCTION public_key(w hookpost_private.webhooks); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.public_key(w hookpost_private.webhooks) FROM PUBLIC;


--
-- Name: FUNCTION punycode_decoded(encoded text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.punycode_decoded(encoded text) FROM PUBLIC;


--
-- Name: FUNCTION purge(batch_size integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.purge(batch_size integer) FROM PUBLIC;


--
-- Name: FUNCTION queue_mails(account_key integer, webhook integer, topic text, failing_since timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.queue_mails(account_key integer, webhook integer, topic text, failing_since timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION queue_run(w hookpost_private.webhooks, shown text, type text, since timestamp with time zone, before hookpost_private.log_entry, most integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.queue_run(w hookpost_private.webhooks, shown text, type text, since timestamp with time zone, before hookpost_private.log_entry, most integer) FROM PUBLIC;


--
-- Name: FUNCTION random_token(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.random_token() FROM PUBLIC;


--
-- Name: FUNCTION reach(t hookpost_private.tokens); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.reach(t hookpost_private.tokens) FROM PUBLIC;


--
-- Name: FUNCTION read_feed_cursor(webhook uuid, given text, OUT passed bigint, OUT earliest bigint); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.read_feed_cursor(webhook uuid, given text, OUT passed bigint, OUT earliest bigint) FROM PUBLIC;


--
-- Name: FUNCTION read_log_cursor(given text, webhooks integer[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.read_log_cursor(given text, webhooks integer[]) FROM PUBLIC;


--
-- Name: FUNCTION readable_columns(source oid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.readable_columns(source oid) FROM PUBLIC;


--
-- Name: FUNCTION record_action(webhook integer, action text, changes jsonb, actor text, old_revision integer, old_fields jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.record_action(webhook integer, action text, changes jsonb, actor text, old_revision integer, old_fields jsonb) FROM PUBLIC;


--
-- Name: FUNCTION record_change(webhook integer, action text, old hookpost_private.webhooks, actor text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.record_change(webhook integer, action text, old hookpost_private.webhooks, actor text) FROM PUBLIC;


--
-- Name: FUNCTION record_setbacks(results hookpost_private.result[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.record_setbacks(results hookpost_private.result[]) FROM PUBLIC;


--
-- Name: FUNCTION redraw_lanes(w hookpost_private.webhooks); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.redraw_lanes(w hookpost_private.webhooks) FROM PUBLIC;


--
-- Name: FUNCTION reference_target(schema jsonb, names jsonb, path text[], keyword text, written text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.reference_target(schema jsonb, names jsonb, path text[], keyword text, written text) FROM PUBLIC;


--
-- Name: FUNCTION refresh_access(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.refresh_access() FROM PUBLIC;


--
-- Name: FUNCTION refuse_by_setting(argument text, cause text, hint text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.refuse_by_setting(argument text, cause text, hint text) FROM PUBLIC;


--
-- Name: FUNCTION refuse_for(reason text, value text, argument text, cause text, hint text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.refuse_for(reason text, value text, argument text, cause text, hint text) FROM PUBLIC;


--
-- Name: FUNCTION release_lanes(webhooks integer[], lanes text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.release_lanes(webhooks integer[], lanes text[]) FROM PUBLIC;


--
-- Name: FUNCTION remove_events(seqs bigint[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.remove_events(seqs bigint[]) FROM PUBLIC;


--
-- Name: FUNCTION remove_settled(seqs bigint[], cutoff timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.remove_settled(seqs bigint[], cutoff timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION remove_webhooks(keys integer[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.remove_webhooks(keys integer[]) FROM PUBLIC;


--
-- Name: FUNCTION report(environment text, reports json); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.report(environment text, reports json) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.report(environment text, reports json) TO test_worker;


--
-- Name: FUNCTION report_missing(argument text, id uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.report_missing(argument text, id uuid) FROM PUBLIC;


--
-- Name: FUNCTION require_declared(event text, version text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.require_declared(event text, version text) FROM PUBLIC;


--
-- Name: FUNCTION resend_obstacle(d hookpost_private.log_entry); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.resend_obstacle(d hookpost_private.log_entry) FROM PUBLIC;


--
-- Name: FUNCTION retry_delay(settings hookpost.settings, failed_attempt integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.retry_delay(settings hookpost.settings, failed_attempt integer) FROM PUBLIC;


--
-- Name: FUNCTION ring_bell(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.ring_bell() FROM PUBLIC;


--
-- Name: FUNCTION save_settings(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.save_settings() FROM PUBLIC;


--
-- Name: FUNCTION schema_parts(schema jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.schema_parts(schema jsonb) FROM PUBLIC;


--
-- Name: FUNCTION schema_faults(schema jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.schema_faults(schema jsonb) FROM PUBLIC;


--
-- Name: FUNCTION subschemas(part jsonb, path text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.subschemas(part jsonb, path text[]) FROM PUBLIC;


--
-- Name: FUNCTION schema_names(schema jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.schema_names(schema jsonb) FROM PUBLIC;


--
-- Name: FUNCTION schema_types(schema jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.schema_types(schema jsonb) FROM PUBLIC;


--
-- Name: FUNCTION settings_for(environment text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.settings_for(environment text) FROM PUBLIC;


--
-- Name: FUNCTION settle_lanes(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.settle_lanes() FROM PUBLIC;


--
-- Name: FUNCTION skip_flush(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.skip_flush() FROM PUBLIC;


--
-- Name: FUNCTION skip_used_keys(keyed text, highest integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.skip_used_keys(keyed text, highest integer) FROM PUBLIC;


--
-- Name: FUNCTION store_earlier_event(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.store_earlier_event() FROM PUBLIC;


--
-- Name: FUNCTION store_event(account text, event_id text, type text, data jsonb, compact text, occurred_at timestamp with time zone, version text, resource_url text, ordering_key text, traceparent text, other_versions jsonb, size integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.store_event(account text, event_id text, type text, data jsonb, compact text, occurred_at timestamp with time zone, version text, resource_url text, ordering_key text, traceparent text, other_versions jsonb, size integer) FROM PUBLIC;


--
-- Name: FUNCTION store_public_key(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.store_public_key() FROM PUBLIC;


--
-- Name: FUNCTION subschema_layout(keyword text, value jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.subschema_layout(keyword text, value jsonb) FROM PUBLIC;


--
-- Name: FUNCTION subscribes(patterns text[], filter jsonb, type text, data jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.subscribes(patterns text[], filter jsonb, type text, data jsonb) FROM PUBLIC;


--
-- Name: FUNCTION svix_headers(given jsonb, OUT headers jsonb, OUT missing text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.svix_headers(given jsonb, OUT headers jsonb, OUT missing text[]) FROM PUBLIC;


--
-- Name: FUNCTION sweep(environment text, last_took_ms integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.sweep(environment text, last_took_ms integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.sweep(environment text, last_took_ms integer) TO test_worker;


--
-- Name: PROCEDURE sweep_queue(IN environment text, IN last_took_ms integer, OUT answer json); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON PROCEDURE hookpost_private.sweep_queue(IN environment text, IN last_took_ms integer, OUT answer json) FROM PUBLIC;
GRANT ALL ON PROCEDURE hookpost_private.sweep_queue(IN environment text, IN last_took_ms integer, OUT answer json) TO test_worker;


--
-- Name: PROCEDURE take_turn(IN environment text, IN room jsonb, IN reports json, OUT answer jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON PROCEDURE hookpost_private.take_turn(IN environment text, IN room jsonb, IN reports json, OUT answer jsonb) FROM PUBLIC;
GRANT ALL ON PROCEDURE hookpost_private.take_turn(IN environment text, IN room jsonb, IN reports json, OUT answer jsonb) TO test_worker;


--
-- Name: FUNCTION take_wakeups(quick boolean, most integer, floor timestamp with time zone, moment timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.take_wakeups(quick boolean, most integer, floor timestamp with time zone, moment timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION targets(account text, type text, data jsonb, other_versions jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.targets(account text, type text, data jsonb, other_versions jsonb) FROM PUBLIC;


--
-- Name: FUNCTION tell_failures(settings hookpost.settings, results hookpost_private.result[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.tell_failures(settings hookpost.settings, results hookpost_private.result[]) FROM PUBLIC;


--
-- Name: FUNCTION tell_operator(settings hookpost.settings, topic text, webhook integer, occasion text, details jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.tell_operator(settings hookpost.settings, topic text, webhook integer, occasion text, details jsonb) FROM PUBLIC;


--
-- Name: FUNCTION template_headers(template jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.template_headers(template jsonb) FROM PUBLIC;


--
-- Name: FUNCTION template_parts(template jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.template_parts(template jsonb) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.template_parts(template jsonb) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.template_parts(template jsonb) TO test_reader;


--
-- Name: FUNCTION tend(environment text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.tend(environment text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.tend(environment text) TO test_worker;


--
-- Name: FUNCTION tokens_left(webhook integer, rate_limit integer, moment timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.tokens_left(webhook integer, rate_limit integer, moment timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION too_large_error(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.too_large_error() FROM PUBLIC;


--
-- Name: FUNCTION unmarked_grantees(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.unmarked_grantees() FROM PUBLIC;


--
-- Name: FUNCTION unmoved_condition(source oid, key text, scope text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.unmoved_condition(source oid, key text, scope text) FROM PUBLIC;


--
-- Name: FUNCTION update_health(settings hookpost.settings, results hookpost_private.result[], locked integer[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.update_health(settings hookpost.settings, results hookpost_private.result[], locked integer[]) FROM PUBLIC;


--
-- Name: FUNCTION url_encoded(value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.url_encoded(value text) FROM PUBLIC;


--
-- Name: FUNCTION use_test_quota(account integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.use_test_quota(account integer) FROM PUBLIC;


--
-- Name: FUNCTION utc(moment timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.utc(moment timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION valid_traceparent(traceparent text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.valid_traceparent(traceparent text) FROM PUBLIC;


--
-- Name: FUNCTION verdict_on(r hookpost_private.report, interruptions smallint); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.verdict_on(r hookpost_private.report, interruptions smallint) FROM PUBLIC;


--
-- Name: FUNCTION version_for(e hookpost_private.events, webhook integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.version_for(e hookpost_private.events, webhook integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.version_for(e hookpost_private.events, webhook integer) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.version_for(e hookpost_private.events, webhook integer) TO test_reader;


--
-- Name: FUNCTION without_values(original text, confidential text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.without_values(original text, confidential text[]) FROM PUBLIC;


--
-- Name: FUNCTION visible_response(t hookpost_private.tokens, webhook_key integer, response text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.visible_response(t hookpost_private.tokens, webhook_key integer, response text) FROM PUBLIC;


--
-- Name: FUNCTION wait_for_upgrade(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.wait_for_upgrade() FROM PUBLIC;


--
-- Name: FUNCTION waiting(most integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.waiting(most integer) FROM PUBLIC;


--
-- Name: FUNCTION wake(webhooks integer[], due_from timestamp with time zone[], wake_at timestamp with time zone[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.wake(webhooks integer[], due_from timestamp with time zone[], wake_at timestamp with time zone[]) FROM PUBLIC;


--
-- Name: FUNCTION wakeup_floor(is_quick boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.wakeup_floor(is_quick boolean) FROM PUBLIC;


--
-- Name: FUNCTION warn(settings hookpost.settings); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.warn(settings hookpost.settings) FROM PUBLIC;


--
-- Name: FUNCTION watch_tables(source regclass); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.watch_tables(source regclass) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.watch_tables(source regclass) TO test_app;


--
-- Name: FUNCTION watched_columns(source oid, watch jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.watched_columns(source oid, watch jsonb) FROM PUBLIC;


--
-- Name: FUNCTION watched_events(watch jsonb, old_rows refcursor, new_rows refcursor); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.watched_events(watch jsonb, old_rows refcursor, new_rows refcursor) FROM PUBLIC;


--
-- Name: FUNCTION webhook_page(account text, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.webhook_page(account text, webhook uuid) FROM PUBLIC;


--
-- Name: FUNCTION webhook_state(w hookpost_private.webhooks); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.webhook_state(w hookpost_private.webhooks) FROM PUBLIC;


--
-- Name: FUNCTION why_passed_over(w hookpost_private.webhooks, e hookpost_private.events, OUT outcome text, OUT events text[], OUT filter jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.why_passed_over(w hookpost_private.webhooks, e hookpost_private.events, OUT outcome text, OUT events text[], OUT filter jsonb) FROM PUBLIC;


--
-- Name: FUNCTION with_changes(w hookpost_private.webhooks, changes jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.with_changes(w hookpost_private.webhooks, changes jsonb) FROM PUBLIC;


--
-- Name: FUNCTION without_last(part double precision, room hookpost_private.load); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.without_last(part double precision, room hookpost_private.load) FROM PUBLIC;


--
-- Name: FUNCTION without_spaces(printed text, stand_in text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.without_spaces(printed text, stand_in text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.without_spaces(printed text, stand_in text) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.without_spaces(printed text, stand_in text) TO test_reader;


--
-- Name: FUNCTION workers_alive(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.workers_alive() FROM PUBLIC;


--
-- Name: FUNCTION written_references(part jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.written_references(part jsonb) FROM PUBLIC;


--
-- Name: TABLE deliveries; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.deliveries TO test_app;
GRANT SELECT ON TABLE hookpost.deliveries TO test_reader;


--
-- Name: TABLE accounts; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.accounts TO test_app;
GRANT SELECT ON TABLE hookpost.accounts TO test_reader;


--
-- Name: TABLE app_keys; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.app_keys TO test_app;
GRANT SELECT ON TABLE hookpost.app_keys TO test_reader;


--
-- Name: TABLE attempts; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.attempts TO test_app;
GRANT SELECT ON TABLE hookpost.attempts TO test_reader;


--
-- Name: TABLE event_types; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.event_types TO test_app;
GRANT SELECT ON TABLE hookpost.event_types TO test_reader;


--
-- Name: TABLE events; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.events TO test_app;
GRANT SELECT ON TABLE hookpost.events TO test_reader;


--
-- Name: TABLE templates; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.templates TO test_app;
GRANT SELECT ON TABLE hookpost.templates TO test_reader;


--
-- Name: TABLE webhook_changes; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.webhook_changes TO test_app;
GRANT SELECT ON TABLE hookpost.webhook_changes TO test_reader;


--
-- Name: TABLE webhooks; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.webhooks TO test_app;
GRANT SELECT ON TABLE hookpost.webhooks TO test_reader;


--
-- PostgreSQL database dump complete
--


