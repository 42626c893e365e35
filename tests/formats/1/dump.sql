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
-- Name: log_entry; Type: TYPE; Schema: hookpost_private; Owner: -
--

CREATE TYPE hookpost_private.log_entry AS (
	created_at timestamp with time zone,
	event bigint,
	webhook integer,
	id uuid
);


--
-- Name: result; Type: TYPE; Schema: hookpost_private; Owner: -
--

CREATE TYPE hookpost_private.result AS (
	place tid,
	webhook integer,
	event bigint,
	generation integer,
	number integer,
	interruptions smallint,
	succeeded boolean,
	started_at timestamp with time zone,
	duration_ms integer,
	status_code smallint,
	error text,
	response text
);


--
-- Name: room; Type: TYPE; Schema: hookpost_private; Owner: -
--

CREATE TYPE hookpost_private.room AS (
	slots integer,
	free_slots integer,
	bytes bigint,
	free_bytes bigint,
	leased_bytes bigint
);


--
-- Name: catch_up(uuid, text, timestamp with time zone, integer); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.catch_up(webhook uuid, cursor text DEFAULT NULL::text, since timestamp with time zone DEFAULT NULL::timestamp with time zone, page_size integer DEFAULT 100) RETURNS hookpost.catch_up_page
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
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
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook);
  given text := nullif(hookpost_private.trimmed(cursor), '');
  horizon bigint := coalesce((select h.position from hookpost_private.feed_horizons h where h.account_key = w.account_key), 0);
  tick bigint := (select s.tick from hookpost_private.dispatch_state s);
  earliest bigint := hookpost_private.microseconds(least(greatest(since, w.created_at), '9999-01-01Z'));
  passed bigint := greatest(horizon, least(earliest - slack_us, tick));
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
    cross join lateral (select * from hookpost_private.events stored where stored.seq = f.event offset 0) stored
    order by f.position
  loop
    has_more := looked_at = max_events or bytes >= max_bytes;
    exit when has_more;
    if hookpost_private.microseconds(e.created_at) >= earliest and hookpost_private.subscribes(w.patterns, null, e.type, null) then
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

  return (bodies, hookpost_private.feed_cursor(w.id, case when has_more then passed else greatest(passed, tick) end, earliest), has_more);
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
-- Name: create_webhook(text, text, text[], jsonb, text, text, text, integer, integer, jsonb); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.create_webhook(account text, url text, events text[] DEFAULT '{*}'::text[], headers jsonb DEFAULT '{}'::jsonb, secret text DEFAULT NULL::text, description text DEFAULT NULL::text, signing text DEFAULT 'hmac'::text, max_in_flight integer DEFAULT 32, rate_limit integer DEFAULT NULL::integer, filter jsonb DEFAULT NULL::jsonb) RETURNS hookpost.created_webhook
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  w hookpost_private.webhooks;
begin
  w.account_key := hookpost_private.ensure_account(account);
  w := hookpost_private.with_changes(w, jsonb_build_object(
    'url', url, 'events', events, 'headers', headers, 'secret', secret, 'description', description,
    'signing', signing, 'max_in_flight', max_in_flight, 'rate_limit', rate_limit, 'filter', filter
  ));
  if (select count(*) from hookpost_private.webhooks other where other.account_key = w.account_key and other.deleted_at is null) >= 100 then
    perform hookpost_private.refuse('account', 'has 100 webhooks, which is the limit', 'Delete one first.');
  end if;
  insert into hookpost_private.webhooks (
    account_key, account, url, events, patterns, filter, headers, secret, private_key, description, signing, max_in_flight, rate_limit
  )
  values (
    w.account_key, account, w.url, w.events, w.patterns, w.filter, w.headers, w.secret, w.private_key, w.description, w.signing,
    w.max_in_flight, w.rate_limit
  )
  returning id into w.id;
  return (w.id, w.secret);
end
$$;


--
-- Name: declare_event_type(text, text, jsonb, jsonb, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.declare_event_type(event text, description text DEFAULT NULL::text, schema jsonb DEFAULT NULL::jsonb, example jsonb DEFAULT NULL::jsonb, version text DEFAULT '1'::text) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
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
  update hookpost_private.webhooks
  set deleted_at = clock_timestamp(), url = '', secret = '', private_key = '', headers = '{}', filter = null, description = null
  where key = w.key;
  delete from hookpost_private.older_secrets o where o.webhook = w.key;
  delete from hookpost_private.tokens t where t.webhook = w.key;
  delete from hookpost_private.tests t where t.webhook = w.key;
  delete from hookpost_private.mails m where m.account_key = w.account_key and m.webhook = w.key;
  insert into hookpost_private.sweeps (webhook) values (w.key);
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
  if num_nonnulls(since, until, events, account, containing) = 0 then
    perform hookpost_private.refuse('since', 'no condition is given', 'Give since, until, events, account or containing. For all events, give events => ''{*}''.');
  elsif until < since then
    perform hookpost_private.refuse('until', 'must not lie before since');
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
      and (containing is null or e.data::jsonb @> containing)
    order by case when dry_run is not true then e.seq end desc
    limit case when dry_run is not true then coalesce(batch_size, 10000) end
  ) e;

  if seqs is not null then
    -- A worker may yet write deliveries of an event that has no place in the feed, or is being sent.
    if (select count(*) from hookpost_private.feed f where f.event = any (seqs)) < matches
      or exists (select from hookpost_private.open_requests o where o.unwritten is not null and o.event = any (seqs))
    then
      perform hookpost_private.begin_dispatch();
    end if;
    perform hookpost_private.remove_events(seqs);
  end if;
  return matches;
end
$$;


--
-- Name: emit(text, text, jsonb, text, timestamp with time zone, text, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.emit(account text, event text, data jsonb, event_id text DEFAULT NULL::text, occurred_at timestamp with time zone DEFAULT NULL::timestamp with time zone, version text DEFAULT '1'::text, resource_url text DEFAULT NULL::text) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET jit TO 'off'
    AS $_$
#variable_conflict use_variable
declare
  compact text := case when hookpost_private.is_small(data) then data::text end;
  stored_type text;
begin
  -- Every expression is set up anew in each transaction, so one test lets the usual call pass.
  if octet_length(compact) < 65536 and strpos(compact, '-0e0') = 0 and not hookpost_private.is_strict()
    and hookpost_private.is_plain_id(account) and (event_id is null or hookpost_private.is_plain_id(event_id))
    and (version = '1' or hookpost_private.is_plain_id(version))
    and octet_length(event) < 256 and event !~ '^$|[^A-Za-z0-9._:/-]|^hookpost|^webhook\.test'
    and (occurred_at is null or occurred_at between '0001-01-01Z' and '9999-01-01Z') and resource_url is null
  then
    compact := hookpost_private.without_spaces(compact, '-0e0');
  else
    account := hookpost_private.checked_id('account', account);
    event := hookpost_private.checked_type('event', event);
    event_id := case when event_id is not null then hookpost_private.checked_id('event_id', event_id) end;
    version := hookpost_private.checked_id('version', coalesce(version, '1'));
    compact := hookpost_private.compact_json(data);
    resource_url := hookpost_private.checked_line('resource_url', resource_url, 2048);
    if data is null then
      perform hookpost_private.refuse('data', 'must not be null', 'Use ''{}'' for an event without data.');
    elsif compact is null then
      perform hookpost_private.refuse('data', 'is over its limit of 1 MiB as sent', 'Send the record''s id and a resource_url.');
    elsif occurred_at < '0001-01-01Z' or occurred_at >= '10000-01-01Z' then
      perform hookpost_private.refuse('occurred_at', 'must lie in the years 1 to 9999');
    elsif hookpost_private.is_strict() then
      perform hookpost_private.require_declared(event, version);
    end if;
  end if;
  event_id := coalesce(event_id, gen_random_uuid()::text);

  insert into hookpost_private.events (account_key, id, type, webhooks, generations, occurred_at, version, resource_url, data)
  select t.account_key, event_id, event, t.webhooks, t.generations, coalesce(occurred_at, clock_timestamp()), version, resource_url, compact
  from hookpost_private.targets(account, event, data) t
  on conflict (account_key, id) do nothing;

  if not found then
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
$_$;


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
  if wanted is null or wanted not in ('app', 'worker', 'portal') then
    perform hookpost_private.refuse('part', format('%s is not a part', hookpost_private.shown(part)), 'Use app, worker or portal.');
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


--
-- Name: component_name(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.component_name(type text, version text) RETURNS text
    LANGUAGE sql STABLE
    RETURN (regexp_replace(((type || '.v'::text) || version), '[^A-Za-z0-9._-]'::text, '_'::text, 'g'::text) || CASE WHEN ((type ~ '[:/]'::text) OR (version !~ '^[0-9.-]+$'::text)) THEN ('-'::text || "left"(encode(sha256(convert_to(((type || ' '::text) || version), 'UTF8'::name)), 'hex'::text), 8)) ELSE ''::text END);


--
-- Name: component_ref(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.component_ref(name text) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN jsonb_build_object('$ref', ('#/components/schemas/'::text || name));


--
-- Name: schema_definitions(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.schema_definitions(schema jsonb) RETURNS TABLE(name text, definition jsonb)
    LANGUAGE sql IMMUTABLE
    BEGIN ATOMIC
 SELECT d.key,
     d.value
    FROM unnest(ARRAY[(schema_definitions.schema -> '$defs'::text), (schema_definitions.schema -> 'definitions'::text)]) part(part),
     LATERAL jsonb_each(
         CASE jsonb_typeof(part.part)
             WHEN 'object'::text THEN part.part
             ELSE NULL::jsonb
         END) d(key, value);
END;


--
-- Name: data_components(text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.data_components(root text, schema jsonb) RETURNS TABLE(name text, schema jsonb)
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 WITH moved(schema) AS (
          SELECT (regexp_replace(regexp_replace((data_components.schema)::text, '([{ ]"\$ref": "#|": "#(?=/(\$defs|definitions)/))'::text, ('\1/components/schemas/'::text || data_components.root), 'g'::text), '(": "#/components/schemas/[^/"]+)/(\$defs|definitions)/'::text, '\1.'::text, 'g'::text))::jsonb AS regexp_replace
         )
  SELECT data_components.root AS root,
     (m.schema - '{$schema,$id,$defs,definitions}'::text[])
    FROM moved m
 UNION ALL
  SELECT ((data_components.root || '.'::text) || d.name),
     d.definition
    FROM moved m,
     LATERAL hookpost_private.schema_definitions(m.schema) d(name, definition);
END;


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


SET default_tablespace = '';

SET default_table_access_method = heap;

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
    CONSTRAINT stored_settings_singleton_check CHECK (singleton)
);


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
    COALESCE(s.portal_frame_origins, '{}'::text[]) AS portal_frame_origins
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
             c.schema
            FROM versions v,
             LATERAL hookpost_private.data_components((v.name || '.data'::text), COALESCE(v.schema, '{}'::jsonb)) c(name, schema)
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
  token text := case kind when 'api_key' then 'hpk_' else '' end || translate(encode(hookpost_private.random_key(), 'base64'), '+/=', '-_');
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
-- Name: portal_link(text, interval, uuid, boolean); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.portal_link(account text, valid_for interval DEFAULT '01:00:00'::interval, webhook uuid DEFAULT NULL::uuid, read_only boolean DEFAULT false) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  account_key integer := hookpost_private.ensure_account(account);
begin
  return hookpost_private.new_link(
    account_key, hookpost_private.own_webhook(account_key, webhook),
    case when read_only then 'read' else 'manage' end, coalesce(valid_for, '1 hour')
  );
end
$$;


--
-- Name: recover(uuid, timestamp with time zone, timestamp with time zone, boolean); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.recover(webhook uuid, since timestamp with time zone, until timestamp with time zone DEFAULT NULL::timestamp with time zone, include_skipped boolean DEFAULT true) RETURNS integer
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
declare
  -- The lock makes two calls take turns, so that the second finds nothing left to do.
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
  seqs bigint[];
begin
  if since is null then
    perform hookpost_private.refuse('since', 'must not be null');
  elsif until < since then
    perform hookpost_private.refuse('until', 'must not lie before since');
  elsif w.open_generation = 0 then
    raise object_not_in_prerequisite_state using message = 'webhook: is paused', hint = 'Resume it first.';
  end if;

  seqs := array(
    select e.seq
    from (
      -- No position is below its event's time of storing; the day allows for a clock that was set back.
      select f.event from hookpost_private.feed f
      where f.account_key = w.account_key
        and f.position >= hookpost_private.microseconds(least(greatest(since, w.created_at), now()) - interval '1 day')
      union all
      select u.seq from hookpost_private.untaken_events u where u.account_key = w.account_key
    ) stored (seq)
    join hookpost_private.events e on e.seq = stored.seq
    cross join lateral (select e.generations[array_position(e.webhooks, w.key)]) t (generation)
    left join hookpost_private.deliveries d on d.webhook = w.key and d.event = e.seq
    where e.created_at >= since and e.created_at < coalesce(until, 'infinity')
      and case
        when d.id is not null then d.status <> 'succeeded'
        when t.generation = 0 then coalesce(include_skipped, true) and e.type like any (w.patterns)
        else t.generation <> w.open_generation
      end
      and (w.filter is null or e.data::jsonb @> w.filter)
    for key share of e
  );

  -- Locked first and judged afresh: a worker may have moved a delivery on in the meantime.
  perform from hookpost_private.deliveries d
  where d.webhook = w.key and d.event = any (seqs) and d.status <> 'succeeded' and (d.position is null or d.generation <> w.open_generation)
  for no key update;
  seqs := array(
    select wanted.seq
    from unnest(seqs) wanted (seq)
    left join hookpost_private.deliveries d on d.webhook = w.key and d.event = wanted.seq
    where case
      when d.status = 'failed' then true
      when d.status = 'succeeded' then false
      when d.generation = w.open_generation then d.position is null and d.due_at > clock_timestamp()
      else wanted.seq not in (select o.event from hookpost_private.open_requests o where o.webhook = w.key)
    end
  );
  perform hookpost_private.make_due(w.key, w.open_generation, seqs);
  return cardinality(seqs);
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
  d hookpost_private.deliveries;
  open_generation integer;
  obstacle text;
  found_now record;
begin
  if delivery is null then
    perform hookpost_private.refuse('delivery', 'must not be null');
  end if;
  d := hookpost_private.find_delivery(delivery);
  -- The lock on the event keeps retention away.
  perform from hookpost_private.events e join hookpost_private.accounts a on a.key = e.account_key where e.seq = d.event for key share of e;
  if not found then
    raise no_data_found using message = format('delivery: there is none with the id %s', delivery);
  end if;
  perform from hookpost_private.deliveries where id = delivery for no key update;
  -- One statement, since a delivery that is being sent may have no row to lock.
  select f as delivery, hookpost_private.resend_obstacle(f) as obstacle into found_now from hookpost_private.find_delivery(delivery) f;
  d := found_now.delivery;
  obstacle := found_now.obstacle;
  if obstacle is not null then
    raise object_not_in_prerequisite_state using message = 'delivery: ' || case obstacle
      when 'inactive' then 'its webhook is paused or deleted'
      when 'sending' then 'is being sent right now'
      else 'is still pending, and its next attempt is scheduled'
    end;
  end if;

  select w.open_generation into open_generation from hookpost_private.webhooks w where w.key = d.webhook;
  if d.status = 'pending' and d.generation = open_generation then
    -- Overdue: it keeps its place in the queue.
    update hookpost_private.deliveries set due_at = clock_timestamp() where id = delivery;
    return true;
  elsif d.status = 'succeeded' then
    insert into hookpost_private.attempts (event, started_at, webhook, number, duration_ms, status_code)
    values (d.event, d.attempted_at, d.webhook, d.attempts, d.duration_ms, d.status_code);
  end if;
  perform hookpost_private.make_due(d.webhook, open_generation, array[d.event]);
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
  update hookpost_private.webhooks
  set pause_reason = null, paused_at = null, generation = generation + 1
  where key = w.key and pause_reason is not null;
  return found;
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
-- Name: rotate_secret(uuid, interval); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.rotate_secret(webhook uuid, overlap interval DEFAULT '24:00:00'::interval) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  w hookpost_private.webhooks := hookpost_private.find_webhook(webhook, for_change => true);
  moment timestamptz := clock_timestamp();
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
  set secret = hookpost_private.new_secret(),
    private_key = hookpost_private.random_key(),
    overlap_until = (select max(o.expires_at) from hookpost_private.older_secrets o where o.webhook = w.key)
  where key = w.key
  returning secret into w.secret;
  return w.secret;
end
$$;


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
    CONSTRAINT webhooks_pause_reason_check CHECK ((pause_reason = ANY (ARRAY['manual'::text, 'gone'::text, 'failures'::text])))
);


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
    raise no_data_found using message = format('webhook: there is none with the id %s', webhook);
  end if;
  return w;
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
    where t.source = any (tables::oid[]) and (prefix is null or t.watch ->> 'event_prefix' = prefix)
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
    max_in_flight = w.max_in_flight, rate_limit = w.rate_limit
  where key = w.key;
  if w.secret <> stored.secret then
    delete from hookpost_private.older_secrets o where o.webhook = w.key;
  end if;
  return true;
end
$$;


--
-- Name: watch(regclass, text, text, text[], jsonb, text, text); Type: FUNCTION; Schema: hookpost; Owner: -
--

CREATE FUNCTION hookpost.watch(source regclass, event_prefix text, account_column text, columns text[], rename jsonb DEFAULT '{}'::jsonb, resource_url text DEFAULT NULL::text, version text DEFAULT '1'::text) RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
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

  for missing in
    select m.*
    from (
      select r.relid, o.operation, o.transitions,
        -- A name has 63 bytes at most.
        format('hookpost_%s_%s_%s', left(event_prefix, 36), o.operation, left(encode(sha256(convert_to(event_prefix, 'UTF8')), 'hex'), 8)) as name,
        case when r.relid = source then wanted else wanted || '{"inherited": true}' end as watch
      from unnest(tables) r (relid)
      cross join (values
        ('insert', 'new table new_rows'), ('update', 'old table old_rows new table new_rows'), ('delete', 'old table old_rows')
      ) o (operation, transitions)
    ) m
    where (m.relid::oid, m.name, m.watch) not in (select t.source, t.name::text, t.watch from hookpost_private.watch_triggers t where t.is_enabled)
  loop
    execute format(
      'create or replace trigger %I after %s on %s referencing %s for each statement execute function hookpost_private.emit_changes(%L)',
      missing.name, missing.operation, missing.relid, missing.transitions, missing.watch
    );
  end loop;
  return found;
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
   WHERE ((p.pronamespace = ('hookpost_private'::regnamespace)::oid) AND (p.proname = ANY (ARRAY['is_app'::name, 'is_worker'::name, 'is_portal'::name])) AND ((acl.grantee <> p.proowner) AND (acl.grantee <> (0)::oid)));
END;


--
-- Name: parts(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.parts() RETURNS TABLE(part text, pattern text)
    LANGUAGE sql IMMUTABLE
    BEGIN ATOMIC
 SELECT 'app'::text,
     unnest('{hookpost.emit,hookpost.set_account,hookpost.delete_account,hookpost.create_webhook,hookpost.update_webhook,hookpost.pause_webhook,hookpost.resume_webhook,hookpost.delete_webhook,hookpost.rotate_secret,hookpost.resend,hookpost.recover,hookpost.send_test,hookpost.test_result,hookpost.portal_link,hookpost.create_api_key,hookpost.revoke_api_key,hookpost.api_keys,hookpost.catch_up,hookpost.accounts,hookpost.webhooks,hookpost.events,hookpost.deliveries,hookpost.attempts,hookpost.settings,hookpost.declare_event_type,hookpost.delete_event_type,hookpost.event_types,hookpost.openapi,hookpost.discard_events,hookpost.health,hookpost_private.health_figures,hookpost.watch,hookpost.unwatch,hookpost.watches,hookpost_private.watch_tables,hookpost_private.watch_triggers,hookpost_private.checked_watch,hookpost_private.emit_changes,hookpost_private.refuse,hookpost_private.trimmed,hookpost_private.sha1,hookpost_private.delivery_id,hookpost_private.envelope,hookpost_private.disabled_error}'::text[]) AS unnest
 UNION ALL
  SELECT 'worker'::text,
     unnest('{hookpost_private.exchange,hookpost_private.leased_requests,hookpost_private.networks_to_refuse,hookpost_private.tend,hookpost_private.clean_up,hookpost_private.claim_tests,hookpost_private.finish_test,hookpost_private.claim_mail,hookpost_private.finish_mail,hookpost_private.end_torn_calls,hookpost_private.health_figures}'::text[]) AS unnest
 UNION ALL
  SELECT 'portal'::text,
     unnest('{hookpost_private.portal_%}'::text[]) AS unnest
 UNION ALL
  SELECT part.part,
     ('hookpost_private.'::text || name.name)
    FROM unnest('{app,worker}'::text[]) part(part),
     unnest('{findings,disk_use}'::text[]) name(name)
 UNION ALL
  SELECT part.part,
     ('hookpost_private.is_'::text || part.part)
    FROM unnest('{app,worker,portal}'::text[]) part(part);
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
      JOIN hookpost_private.parts() p(part, pattern) ON (((((n.nspname)::text || '.'::text) || (o.name)::text) ~~ p.pattern)))
 UNION ALL
  SELECT DISTINCT p.part,
     ('usage on schema '::text || (n.nspname)::text),
     n.nspacl
    FROM hookpost_private.parts() p(part, pattern),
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
   WHERE ((p.pronamespace = ANY (ARRAY[('hookpost'::regnamespace)::oid, ('hookpost_private'::regnamespace)::oid])) AND has_function_privilege('public'::name, p.oid, 'execute'::text))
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
-- Name: dispatch_states; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.dispatch_states (
    tick bigint NOT NULL,
    taken_through bigint NOT NULL,
    snapshot pg_snapshot NOT NULL,
    recheck_from xid8,
    lane_floor bigint NOT NULL,
    lease_floor bigint NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay='0');


--
-- Name: admit_due(hookpost_private.dispatch_states, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.admit_due(INOUT state hookpost_private.dispatch_states, batch_size integer, OUT admitted integer) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  before bigint := state.tick;
  moment timestamptz := clock_timestamp();
  webhooks integer[];
  generations integer[];
begin
  with due as materialized (
    select d.place, row_number() over () as nth,
      exists (select from hookpost_private.webhooks w where w.key = d.webhook and w.open_generation = d.generation offset 0) as is_open
    from (
      select d.ctid as place, d.webhook, d.generation
      from hookpost_private.deliveries d
      where d.status = 'pending' and d.position is null and d.due_at <= moment
      order by d.due_at
      limit batch_size
      for no key update skip locked
    ) d
  ),
  changed as (
    update hookpost_private.deliveries d
    set position = case when due.is_open then before + due.nth end,
      status = case when due.is_open then d.status else 'failed' end,
      due_at = case when due.is_open then d.due_at end,
      error = case when due.is_open then d.error else hookpost_private.disabled_error() end
    from due
    where d.ctid = due.place
    returning d.webhook, d.generation, due.is_open
  )
  select (select count(*) from due), array_agg(c.webhook), array_agg(c.generation) into admitted, webhooks, generations
  from (select distinct c.webhook, c.generation from changed c where c.is_open) c;

  state.tick := before + admitted;
  state := hookpost_private.open_lanes(state, webhooks, generations, before);
end
$$;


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
-- Name: apply_pauses(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.apply_pauses() RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  due record;
begin
  for due in
    select h.webhook, h.generation, h.pause_due, h.failing_since, w.account_key, w.open_generation = h.generation as is_open
    from hookpost_private.health h
    cross join lateral (
      select w.account_key, w.open_generation from hookpost_private.webhooks w where w.key = h.webhook for no key update skip locked
    ) w
    where h.pause_due is not null
  loop
    update hookpost_private.health h set pause_due = null where h.webhook = due.webhook;
    if due.is_open then
      perform hookpost_private.pause(due.webhook, due.pause_due);
      perform hookpost_private.queue_mails(due.account_key, due.webhook, due.pause_due, due.failing_since);
      perform hookpost_private.tell_operator(s, 'webhook.paused', due.webhook, due.generation::text, jsonb_build_object(
        'reason', due.pause_due, 'failingSince', hookpost_private.utc(due.failing_since)
      ))
      from hookpost.settings s;
    end if;
  end loop;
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
  end if;
  return t;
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
    generation integer NOT NULL,
    status hookpost_private.delivery_status NOT NULL,
    size integer NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    interruptions smallint DEFAULT 0 NOT NULL,
    status_code smallint,
    duration_ms integer,
    attempted_at timestamp with time zone,
    due_at timestamp with time zone,
    "position" bigint,
    type text NOT NULL COLLATE pg_catalog."C",
    error text
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.05');


--
-- Name: authorized_delivery(bytea, text, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.authorized_delivery(token bytea, needed text, delivery uuid) RETURNS hookpost_private.deliveries
    LANGUAGE plpgsql STABLE
    AS $$
declare
  reach integer[] := hookpost_private.reach(hookpost_private.authorized(token, needed));
  d hookpost_private.deliveries := hookpost_private.find_delivery(delivery);
begin
  if (d.webhook = any (reach)) is not true then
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
-- Name: begin_dispatch(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.begin_dispatch() RETURNS hookpost_private.dispatch_states
    LANGUAGE plpgsql
    AS $$
declare
  state hookpost_private.dispatch_states;
begin
  if current_setting('transaction_isolation') <> 'read committed' then
    raise object_not_in_prerequisite_state using
      message = 'workers need the isolation level read committed',
      hint = 'Run: alter role <worker role> set default_transaction_isolation = ''read committed''';
  end if;
  perform hookpost_private.wait_for_upgrade();
  perform pg_advisory_xact_lock(x'686f6f6b'::integer, x'64697370'::integer);
  select * into state from hookpost_private.dispatch_state;
  state.tick := greatest(state.tick + 1, hookpost_private.microseconds(clock_timestamp()));
  return state;
end
$$;


--
-- Name: careful_json(anyelement); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.careful_json(value anyelement) RETURNS jsonb
    LANGUAGE plpgsql STABLE STRICT
    AS $_$
declare
  first_user_oid constant oid := 16384::oid;
  printed text;
  converted jsonb;
begin
  begin
    printed := concat(value);
    if octet_length(printed) <= 2 * 1048576 then
      converted := case
        when pg_typeof(value)::oid < first_user_oid then to_jsonb(value)
        when pg_typeof(value)::text like '%[]' then to_jsonb(printed::text[])
        else to_jsonb(printed)
      end;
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
    perform hookpost_private.refuse('events', format('%s does not match %s, since letter case counts', hookpost_private.shown(slip.entry), slip.meant));
  end if;
end
$$;


--
-- Name: check_resolved(text, inet[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.check_resolved(url text, addresses inet[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  name text := hookpost_private.host_name(url);
begin
  if name is not null and not exists (
    select from hookpost.settings s, unnest(addresses) address where hookpost_private.address_refusal(address, s.allowed_networks) is null
  ) then
    perform hookpost_private.refuse('url', format('%s does not resolve to a public address', name), 'Check its spelling and its DNS records.');
  end if;
end
$$;


--
-- Name: checked_contacts(text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_contacts(contacts text[]) RETURNS text[]
    LANGUAGE plpgsql
    AS $_$
declare
  word constant text := '[A-Za-z0-9!#$%&''*+/=?^_`{|}~-]+';
  label constant text := '[^\x01-\x2c./:-@\[-`{-\x7f]+';
  contact text;
  checked text[] := array[]::text[];
begin
  if cardinality(contacts) > 100 then
    perform hookpost_private.refuse('contacts', format('has %s addresses; the limit is 100', cardinality(contacts)));
  end if;
  foreach contact in array contacts loop
    contact := hookpost_private.trimmed(contact);
    if contact is null or length(contact) > 254 or contact !~ format('^%1$s(\.%1$s)*@%2$s(\.%2$s)*$', word, label) then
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
-- Name: checked_id(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_id(argument text, value text) RETURNS text
    LANGUAGE plpgsql
    AS $$
begin
  if octet_length(value) > 255 then
    perform hookpost_private.refuse(argument, format('is %s bytes long; the limit is 255', octet_length(value)));
  elsif value is null or hookpost_private.trimmed(value) = '' then
    perform hookpost_private.refuse(argument, 'must not be null or empty');
  end if;
  return value;
end
$$;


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
  elsif value ~ '[\x01-\x1f\x7f]' then
    perform hookpost_private.refuse(argument, 'must not contain line breaks or other control characters');
  end if;
  return value;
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
    if origin is null or origin !~ '^https?://(\*\.)?[a-z0-9-]+(\.[a-z0-9-]+)*(:[0-9]{1,5})?$' then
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
begin
  if jsonb_typeof(schema) <> 'object' then
    perform hookpost_private.refuse('schema', format('must be a JSON object, not a JSON %s', jsonb_typeof(schema)),
      'Give the JSON Schema of the event''s data, such as {"type": "object"}.');
  elsif schema is not null and hookpost_private.compact_json(schema) is null then
    perform hookpost_private.refuse('schema', 'is over its limit of 1 MiB');
  end if;

  select d.name into culprit from hookpost_private.schema_definitions(schema) d group by d.name having d.name !~ '^[A-Za-z0-9._-]+$' or count(*) > 1;
  if found then
    perform hookpost_private.refuse('schema', format('the definition %s cannot be named in OpenAPI', hookpost_private.shown(culprit)),
      'Give each definition a name of its own, of ASCII letters, digits and ._-');
  end if;

  select t #>> '{}' into culprit
  from hookpost_private.schema_types(schema) t
  where t not in ('"object"', '"array"', '"string"', '"number"', '"integer"', '"boolean"', '"null"');
  if found then
    perform hookpost_private.refuse('schema', format('%s is not a type of JSON Schema', hookpost_private.shown(culprit)),
      'Use "object", "array", "string", "number", "integer", "boolean" or "null".');
  end if;

  select r.target into culprit
  from (select jsonb_path_query(schema, 'strict $.**."$ref" ? (@.type() == "string")', silent => true) #>> '{}') r (target)
  where r.target !~ '^#(/|$)' or r.target ~ '^#/(\$defs|definitions)$' or schema #> array(
    select replace(replace(step, '~1', '/'), '~0', '~') from unnest((string_to_array(r.target, '/'))[2:]) step
  ) is null;
  if found then
    perform hookpost_private.refuse('schema', format('the $ref %s points to nothing in it', hookpost_private.shown(culprit)),
      'Put what it refers to under $defs, and write #/$defs/Name.');
  end if;
  return schema;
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
    if jsonb_typeof(entry) <> 'string' or length(type) > 255 or type !~ '^([A-Za-z0-9._:/-]+|([A-Za-z0-9._:/-]*[.:/])?\*)$' then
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
-- Name: checked_type(text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.checked_type(argument text, type text) RETURNS text
    LANGUAGE plpgsql
    AS $_$
begin
  if type is null or octet_length(type) > 255 or type !~ '^[A-Za-z0-9._:/-]+$' then
    perform hookpost_private.refuse(argument, format('%s is not an event type', hookpost_private.shown(type)),
      'Use 1 to 255 ASCII letters, digits and ._:/- such as timeEntry.created.');
  elsif type = 'webhook.test' or starts_with(type, 'hookpost.') then
    perform hookpost_private.refuse(argument, format('%s is reserved for Hookpost''s own events', type));
  end if;
  return type;
end
$_$;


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
  elsif parts[2] ~ '[^\x01-\x7f]' then
    perform hookpost_private.refuse('url', 'the host must be ASCII', 'Write an international name in punycode (xn--...).');
  end if;

  authority := regexp_match(lower(parts[2] collate "C"), '^(\[.*\]|[^:]*)(?::([0-9]{0,5}))?$');
  if authority is null or nullif(authority[2], '')::integer not between 1 and 65535 then
    perform hookpost_private.refuse('url', 'the port must be a number from 1 to 65535');
  end if;
  host := authority[1];
  address := hookpost_private.host_address(host);

  if address is not null then
    host := case family(address) when 6 then '[' || host(address) || ']' else host(address) end;
    is_allowed := hookpost_private.unwrapped(address) <<= any (allowed);
    refusal := hookpost_private.address_refusal(address, allowed);
    if refusal is not null then
      perform hookpost_private.refuse('url', format('%s is a %s address', host(address), refusal), use_public);
    end if;
  elsif host ~ '(^|\.)localhost\.?$' then
    is_allowed := '127.0.0.1'::inet <<= any (allowed) or '::1'::inet <<= any (allowed);
    if not is_allowed then
      perform hookpost_private.refuse('url', format('%s is a loopback name', host), use_public);
    end if;
  elsif cardinality(allowed) = 0 and host ~ '^[^.]+\.?$|\.(local|localdomain|internal|home\.arpa)\.?$' then
    -- Where some network is allowed, such a name may lead into it. The worker then decides.
    perform hookpost_private.refuse('url', format('%s is a local name', host), use_public);
  end if;

  if scheme = 'http' and is_allowed is not true then
    perform hookpost_private.refuse('url', 'must use https',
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
  if resource_url !~ '^[^{}]*(\{[^{}]+\}[^{}]*)*$' then
    perform hookpost_private.refuse('resource_url', 'has a brace that is not part of a {key}');
  end if;
  select m[1] into name from regexp_matches(resource_url, '\{([^}]+)\}', 'g') m where m[1] <> all (keys);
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
-- Name: leases; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.leases (
    id bigint NOT NULL,
    claimed_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    webhooks integer[] NOT NULL,
    events bigint[] NOT NULL,
    unwritten uuid[] NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay='0');
ALTER TABLE ONLY hookpost_private.leases ALTER COLUMN webhooks SET STORAGE EXTERNAL;
ALTER TABLE ONLY hookpost_private.leases ALTER COLUMN events SET STORAGE EXTERNAL;
ALTER TABLE ONLY hookpost_private.leases ALTER COLUMN unwritten SET STORAGE EXTERNAL;


--
-- Name: claim(hookpost_private.dispatch_states, hookpost_private.room, hookpost_private.leases); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.claim(INOUT state hookpost_private.dispatch_states, INOUT room hookpost_private.room, INOUT lease hookpost_private.leases, OUT backlog boolean, OUT moved boolean) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  moment timestamptz := lease.claimed_at;
  free_slots integer := room.free_slots;
  open_by_webhook jsonb;
  made record;
begin
  backlog := exists (select from hookpost_private.lanes l where l.turn >= state.lane_floor);
  moved := false;
  if not backlog or free_slots <= 0 then
    return;
  end if;
  open_by_webhook := hookpost_private.count_open(state, lease);

  -- Read lazily: with enough idle lanes at the front, the rest are never looked at.
  with ready as materialized (
    select l.*, w.is_open, a.tokens, o.open + coalesce(h.slow, false)::integer as handicap,
      case when w.is_open then least(w.max_in_flight - o.open, floor(a.tokens)::integer) else 0 end as most
    from (select l.ctid as place, l.* from hookpost_private.lanes l where l.turn >= state.lane_floor order by l.turn) l
    cross join lateral (select coalesce((open_by_webhook -> l.webhook::text)::integer, 0) offset 0) o (open)
    left join lateral (
      select w.max_in_flight, w.rate_limit, true as is_open
      from hookpost_private.webhooks w
      where w.key = l.webhook and w.open_generation = l.generation
      offset 0
    ) w on true
    left join lateral (
      select h.slow, h.pause_due from hookpost_private.health h where h.webhook = l.webhook and h.generation = l.generation offset 0
    ) h on true
    left join lateral (
      select least(w.rate_limit, (
        select a.tokens + w.rate_limit * greatest(date_part('epoch', moment - a.counted_at), 0)
        from hookpost_private.allowances a
        where a.webhook = l.webhook
        order by a.counted_at desc
        limit 1
      ))
      where w.rate_limit is not null
      offset 0
    ) a (tokens) on true
    where w.is_open is null or h.pause_due is null
  ),
  chosen as materialized (
    (select * from ready r where r.is_open is null or (r.handicap = 0 and r.most > 0))
    union all
    (
      select * from ready r
      where r.handicap > 0 and r.most > 0 and free_slots > hookpost_private.reserved(room.slots, r.handicap + 1)
      order by r.handicap, r.turn
    )
    limit free_slots
  ),
  -- One more than its share is read of each lane, to learn whether any are left.
  heads as materialized (
    select c.place, c.turn, c.webhook, c.generation, c.tokens, d.nth, c.handicap + d.nth as level, d.nth <= c.share as is_offered,
      d.event, d.position, d.size
    from (select c.*, least(c.most, (free_slots - 1) / count(*) over () + 1) as share from chosen c) c
    left join lateral (
      select d.*, row_number() over () as nth
      from (
        select d.event, d.position, d.size
        from hookpost_private.deliveries d
        where d.webhook = c.webhook and d.position > c.after and c.is_open
        order by d.position
        limit c.share + 1
      ) d
    ) d on true
  ),
  -- The sums only grow along this order and the next, so what is taken of a lane is its front.
  fitting as (
    select h.*, coalesce(
      h.is_offered and hookpost_private.fits(
        room, h.level, count(*) filter (where h.is_offered) over so_far, sum(h.size) filter (where h.is_offered) over so_far
      ),
      false
    ) as has_room
    from heads h
    window so_far as (order by h.level, h.turn rows unbounded preceding)
  ),
  -- The lease is filled in turn. By level, a few idle webhooks with large payloads would fill every one.
  picked as materialized (
    select f.*, f.has_room and hookpost_private.lease_holds(room, sum(f.size) filter (where f.has_room) over so_far) as is_taken
    from fitting f
    window so_far as (order by f.nth, f.turn rows unbounded preceding)
  ),
  served as materialized (
    select p.place, min(p.turn) as turn, min(p.webhook) as webhook, min(p.generation) as generation, min(p.tokens) as tokens,
      count(*) filter (where p.is_taken) as taken, max(p.position) filter (where p.is_taken) as after,
      bool_or(p.event is not null and not p.is_taken) as has_more
    from picked p
    group by p.place
    having bool_or(p.is_taken or p.event is null)
  ),
  left_lanes as (
    delete from hookpost_private.lanes l where l.ctid = any (array(select s.place from served s))
  ),
  requeued as (
    insert into hookpost_private.lanes (turn, after, webhook, generation)
    select state.tick + row_number() over (order by s.turn), s.after, s.webhook, s.generation
    from served s
    where s.has_more
  ),
  outdated_allowances as (
    delete from hookpost_private.allowances a
    where a.ctid = any (array(
      select (select a.ctid from hookpost_private.allowances a where a.webhook = s.webhook order by a.counted_at desc limit 1)
      from served s
      where s.tokens is not null
    ))
  ),
  spent as (
    insert into hookpost_private.allowances (webhook, counted_at, tokens)
    select s.webhook, moment, s.tokens - s.taken from served s where s.tokens is not null
  )
  select (select count(*) from served) as lanes, array_agg(p.webhook) as webhooks, array_agg(p.event) as events, sum(p.size) as bytes
  into made
  from picked p
  where p.is_taken;

  if made.events is not null then
    lease.webhooks := made.webhooks;
    lease.events := made.events;
    lease.unwritten := array_fill(null::uuid, array[cardinality(made.events)]);
    room.free_slots := free_slots - cardinality(made.events);
    room.leased_bytes := room.leased_bytes + made.bytes;
  end if;
  moved := made.lanes > 0;
  state.tick := state.tick + made.lanes;
  backlog := exists (select from hookpost_private.lanes l where l.turn >= state.lane_floor);
end
$$;


--
-- Name: claim_mail(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.claim_mail(environment text) RETURNS TABLE(id uuid, recipient text, subject text, body text)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  settings hookpost.settings := hookpost_private.settings_for(environment);
  mail hookpost_private.mails;
begin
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

  return query
  select mail.id, mail.recipient, format(t.subject, variadic v.arguments), format(t.body, variadic v.arguments) || E'\n'
  from hookpost_private.webhooks w
  join hookpost_private.accounts a on a.key = w.account_key
  cross join hookpost_private.mail_template(mail.topic, a.language) t
  cross join lateral (
    select array[
      settings.brand,
      coalesce(a.name, a.id collate "default"),
      -- A query may hold a token.
      substring(w.url from '^[^?#]*'),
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

CREATE FUNCTION hookpost_private.claim_tests(environment text, most integer) RETURNS TABLE(delivery uuid, attempt integer, type text, body text, webhook_id uuid, url text, signing text, headers text[], secrets text[], private_keys bytea[])
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  settings hookpost.settings := hookpost_private.settings_for(environment);
begin
  return query
  with claimed as (
    update hookpost_private.tests t
    set expires_at = clock_timestamp() + settings.request_timeout + interval '20 seconds'
    where t.id = any (array(
      select t.id from hookpost_private.tests t
      where t.expires_at is null and not settings.hold_sending
      order by t.created_at
      limit most
      for no key update skip locked
    ))
    returning t.*
  )
  select t.id, 1, 'webhook.test',
    hookpost_private.envelope(t.id, 'webhook.test', '1', t.created_at, w.account, null, t.data) collate "default",
    w.id, w.url, w.signing, w.headers, w.secrets[:1], w.private_keys[:1]
  from claimed t
  join hookpost_private.destinations w on w.key = t.webhook;
end
$$;


--
-- Name: clean_up(uuid, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.clean_up(worker uuid, version text, environment text) RETURNS integer
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET lock_timeout TO '1s'
    AS $$
#variable_conflict use_variable
declare
  batch_size constant integer := 1000;
  settings hookpost.settings := hookpost_private.settings_for(environment);
  is_heartbeat boolean := not exists (select from hookpost_private.workers w where w.id = worker and w.seen_at > now() - interval '5 seconds');
  more boolean := false;
begin
  perform set_config('synchronous_commit', 'off', true);
  if is_heartbeat then
    insert into hookpost_private.workers (id, version, started_at, seen_at) values (worker, version, now(), now())
    on conflict (id) do update set seen_at = excluded.seen_at;
  end if;
  if pg_try_advisory_xact_lock(x'686f6f6b'::integer, x'636c6e73'::integer) then
    more := hookpost_private.purge(batch_size);
    more := hookpost_private.expire_events(settings.retention, batch_size) or more;
    if is_heartbeat then
      perform hookpost_private.expire_leftovers(settings.retention);
      perform hookpost_private.warn(settings);
    end if;
  end if;
  return case when more then 0 else 1000 end;
end
$$;


--
-- Name: compact_json(jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.compact_json(data jsonb) RETURNS text
    LANGUAGE plpgsql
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
-- Name: count_open(hookpost_private.dispatch_states, hookpost_private.leases); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.count_open(state hookpost_private.dispatch_states, lease hookpost_private.leases) RETURNS jsonb
    LANGUAGE plpgsql STABLE
    AS $$
begin
  return (
    select coalesce(jsonb_object_agg(o.webhook, o.open), '{}')
    from (
      select r.webhook, count(*) as open
      from (
        select unnest(l.webhooks) from hookpost_private.leases l where l.id >= state.lease_floor
        union all
        select unnest(lease.webhooks)
      ) r (webhook)
      group by r.webhook
    ) o
  );
end
$$;


--
-- Name: cut_off(integer[], bigint[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.cut_off(webhooks integer[], seqs bigint[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
#variable_conflict use_variable
begin
  with wanted as materialized (
    select t.webhook, e.*, exists (select from hookpost_private.events free where free.seq = t.event for update skip locked) as is_free
    from unnest(webhooks, seqs) t (webhook, event)
    cross join lateral (
      select e.seq, e.id, e.type, e.created_at, octet_length(e.data) as size, e.generations[array_position(e.webhooks, t.webhook)] as generation
      from hookpost_private.events e
      where e.seq = t.event
      offset 0
    ) e
  ),
  postponed as (
    insert into hookpost_private.sweeps (webhook, event) select t.webhook, t.seq from wanted t where not t.is_free
  )
  insert into hookpost_private.deliveries (event, created_at, id, webhook, generation, status, size, type, error)
  select t.seq, t.created_at, hookpost_private.delivery_id(w.id, t.id), t.webhook, t.generation, 'failed', t.size, t.type,
    hookpost_private.disabled_error()
  from wanted t
  cross join lateral (select w.id from hookpost_private.webhooks w where w.key = t.webhook offset 0) w
  where t.is_free
  on conflict do nothing;
end
$$;


--
-- Name: define_is_strict(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.define_is_strict() RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  body text := (select 'select ' || s.strict_event_types from hookpost.settings s);
begin
  if not exists (select from pg_catalog.pg_proc p where p.oid = to_regprocedure('hookpost_private.is_strict()') and p.prosrc = body) then
    execute format('create or replace function hookpost_private.is_strict() returns boolean language sql immutable as %L', body);
  end if;
end
$$;


--
-- Name: sha1(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.sha1(data bytea) RETURNS bytea
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN public.digest(data, 'sha1'::text);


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
    sum(pg_total_relation_size(c.oid)) filter (where c.relname in ('events', 'feed', 'deliveries', 'attempts'))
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
    AS $_$
declare
  watch jsonb := tg_argv[0]::jsonb;
  version text := hookpost_private.checked_id('version', watch ->> 'version');
  columns text;
  query text := 'select '''', %s from %s r';
  old_count bigint := 0;
  new_count bigint := 0;
  old_cursor refcursor;
  new_cursor refcursor;
begin
  if tg_op <> 'INSERT' then
    select count(*) into old_count from old_rows;
  end if;
  if tg_op <> 'DELETE' then
    select count(*) into new_count from new_rows;
  end if;
  if old_count + new_count = 0 then
    return null;
  elsif watch ? 'inherited' then
    -- A partition keeps its triggers when it is detached.
    perform from pg_trigger t where t.tgrelid = nullif(pg_partition_root(tg_relid), tg_relid) and t.tgname = tg_name;
    if not found then
      return null;
    end if;
  end if;

  perform hookpost_private.checked_type('event_prefix', watch ->> 'event_prefix' || '.created');
  columns := hookpost_private.watched_columns(tg_relid, watch);
  if columns is null then
    raise warning 'no events were emitted for %: the column % of its watch is gone', tg_relid::regclass, watch -> 'account_column'
      using hint = 'Call hookpost.watch again, or hookpost.unwatch.';
    return null;
  end if;

  -- PostgreSQL adds to both transition tables in step, so an update's rows pair up as they come,
  -- even if their keys change. The exception is a row that a trigger drops on its way to another
  -- partition: it is old and never new. Then they are paired by key.
  if tg_op = 'UPDATE' and old_count <> new_count then
    query := 'select (select concat(array_agg(r.record -> k)) from jsonb_array_elements_text($1) k) collate "C", r.* from (select %s from %s r) r order by 1';
  end if;
  if old_count > 0 then
    open old_cursor no scroll for execute format(query, columns, 'old_rows') using watch -> 'key';
  end if;
  if new_count > 0 then
    open new_cursor no scroll for execute format(query, columns, 'new_rows') using watch -> 'key';
  end if;

  insert into hookpost_private.events (account_key, id, type, webhooks, generations, occurred_at, version, resource_url, data)
  select t.account_key, gen_random_uuid()::text, e.type, t.webhooks, t.generations, clock_timestamp(), version, e.resource_url, e.compact
  from hookpost_private.watched_events(watch, old_cursor, new_cursor) e
  cross join lateral hookpost_private.targets(e.account, e.type, e.data) t;

  if old_count > 0 then
    close old_cursor;
  end if;
  if new_count > 0 then
    close new_cursor;
  end if;
  return null;
end
$_$;


--
-- Name: end_torn_calls(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.end_torn_calls(OUT ended integer, OUT wait_ms integer) RETURNS record
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $_$
declare
  torn integer;
begin
  ended := 0;
  wait_ms := 5000;
  for torn in
    select a.pid
    from pg_stat_activity a
    where a.datname = current_database() and a.usename = current_user
      and a.state = 'active' and a.wait_event = 'ClientRead'
      -- By then its worker has given up on the answer.
      and a.query_start < statement_timestamp() - interval '10 seconds'
      and a.query ~ '^select [^;]*hookpost_private\.\w+\(\s*\$1'
  loop
    ended := ended + pg_terminate_backend(torn)::integer;
  end loop;
end
$_$;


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
      insert into hookpost_private.accounts (id) values (account) on conflict do nothing returning key into account_key;
    end if;
  end loop;
  return account_key;
end
$$;


--
-- Name: exchange(text, integer, integer, bigint, bigint, bigint[], integer[], bigint[], bigint[], integer[], smallint[], text[], text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.exchange(environment text, slots integer, free_slots integer, bytes bigint, free_bytes bigint, leases bigint[], webhooks integer[], events bigint[], started_ago_us bigint[], durations_ms integer[], status_codes smallint[], errors text[], responses text[], OUT lease bigint, OUT lease_size integer, OUT lease_bytes bigint, OUT deferred integer[], OUT wait_ms integer, OUT report_early boolean, OUT tests_waiting boolean, OUT brand text, OUT request_timeout_ms integer, OUT allowed_networks text) RETURNS record
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '5s'
    SET work_mem TO '32MB'
    AS $$
declare
  state hookpost_private.dispatch_states := hookpost_private.begin_dispatch();
  unchanged constant text := state::text;
  settings hookpost.settings := hookpost_private.settings_for(environment);
  last_seq bigint := hookpost_private.last_drawn(state);
  room hookpost_private.room := (slots, case when settings.hold_sending then 0 else free_slots end, bytes, free_bytes, 0);
  -- What is left to idle webhooks alone.
  reserve integer := hookpost_private.reserved(slots, slots);
  leased hookpost_private.leases := (state.tick, null, null, '{}', '{}', '{}');
  is_held_up boolean := false;
  claim record;
  intake record;
  made record;
  opened boolean := false;
begin
  if cardinality(leases) > 0 then
    deferred := hookpost_private.finish(settings, leases, webhooks, events, started_ago_us, durations_ms, status_codes, errors, responses);
  else
    -- If a crash loses a mere claim, its requests were in flight and are simply made again.
    perform set_config('synchronous_commit', 'off', true);
  end if;

  leased.claimed_at := clock_timestamp();
  claim := hookpost_private.claim(state, room, leased);
  state := claim.state;
  room := claim.room;
  leased := claim.lease;

  -- Intake keeps pace with sending, so that most deliveries never wait in a lane. But it always
  -- moves, and hurries while slow receivers hold the room: a later event may be for an idle webhook.
  if last_seq > state.taken_through then
    if cardinality(leases) > 0 then
      is_held_up := (select avg(d) >= 100 from unnest(durations_ms) d);
    elsif room.free_slots <= reserve then
      is_held_up := room.free_slots = 0 or exists (
        select from hookpost_private.leases l where l.id >= state.lease_floor and l.claimed_at < leased.claimed_at - interval '1 second'
      );
    end if;
  end if;
  intake := hookpost_private.take_in(state, last_seq, greatest(room.free_slots - reserve, case when is_held_up then 2000 else 32 end));
  state := intake.state;
  if intake.seqs is not null then
    made := hookpost_private.expand(state, room, leased, intake.seqs);
    state := made.state;
    room := made.room;
    leased := made.lease;
    opened := made.opened;
  end if;

  if leased.events <> '{}' then
    lease := leased.id;
    lease_size := cardinality(leased.events);
    lease_bytes := room.leased_bytes;
    leased.expires_at := clock_timestamp() + settings.request_timeout + interval '20 seconds';
    insert into hookpost_private.leases values (leased.*);
  end if;
  if state::text <> unchanged then
    perform hookpost_private.save_dispatch(state);
  end if;

  report_early := claim.backlog or opened or intake.more or intake.drawn < 2;
  if intake.more and not is_held_up and room.free_slots < 2 * reserve and room.free_slots < slots then
    wait_ms := 100;
  elsif intake.more or opened or (claim.backlog and claim.moved and lease is null) then
    wait_ms := 0;
  elsif intake.drawn >= 2 then
    -- Events come faster than turns. Letting a batch gather is far cheaper than a notification each.
    wait_ms := least(2 * intake.drawn, 15);
  else
    wait_ms := hookpost_private.fall_asleep(state, settings.notify);
  end if;
  if claim.backlog and not settings.hold_sending then
    -- Room may come from a rate limit, or from another worker's results.
    wait_ms := least(wait_ms, case when claim.moved then 20 else 100 end);
  end if;

  tests_waiting := not settings.hold_sending and exists (select from hookpost_private.tests t where t.expires_at is null);
  brand := settings.brand;
  request_timeout_ms := date_part('epoch', settings.request_timeout) * 1000;
  allowed_networks := array_to_string(settings.allowed_networks, ' ');
end
$$;


--
-- Name: expand(hookpost_private.dispatch_states, hookpost_private.room, hookpost_private.leases, int8multirange); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.expand(INOUT state hookpost_private.dispatch_states, INOUT room hookpost_private.room, INOUT lease hookpost_private.leases, seqs int8multirange, OUT opened boolean) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  before bigint := state.tick;
  open_by_webhook jsonb := hookpost_private.count_open(state, lease);
  made record;
begin
  with batch as materialized (
    select e.*, before + row_number() over () as position
    from unnest(seqs) span
    cross join lateral (
      select e.seq, e.account_key, e.id, e.webhooks, e.generations, octet_length(e.data) as size
      from hookpost_private.events e
      where e.seq >= lower(span) and e.seq < upper(span)
      order by e.seq
    ) e
  ),
  fed as (
    insert into hookpost_private.feed (event, position, account_key)
    select b.seq, b.position, b.account_key from batch b
  ),
  -- An event can commit after its account was deleted.
  orphaned as (
    insert into hookpost_private.purges (account_key)
    select b.account_key
    from (select distinct b.account_key from batch b) b
    where not exists (select from hookpost_private.accounts a where a.key = b.account_key offset 0)
  ),
  -- Grouped, so that each webhook is looked up once.
  targets as (
    select g.webhook, g.generation, w.id as webhook_id, w.is_open, w.open, w.most,
      unnest(g.seqs) as seq, unnest(g.ids) as event_id, unnest(g.sizes) as size, unnest(g.positions) as position,
      generate_series(w.open + 1, w.open + cardinality(g.seqs)) as level
    from (
      select b.webhook, b.generation,
        array_agg(b.seq) as seqs, array_agg(b.id) as ids, array_agg(b.size) as sizes, array_agg(b.position) as positions
      from (select b.seq, b.id, b.size, b.position, unnest(b.webhooks) as webhook, unnest(b.generations) as generation from batch b) b
      where b.generation > 0
      group by b.webhook, b.generation
    ) g
    cross join lateral (
      select w.id, w.open_generation = g.generation as is_open, coalesce((open_by_webhook -> w.key::text)::integer, 0) as open,
        -- Rate limits and handicaps are for `claim` to apply.
        case when w.open_generation = g.generation and w.rate_limit is null and not exists (
          select from hookpost_private.health h where h.webhook = w.key and (h.slow or h.pause_due is not null) offset 0
        ) then w.max_in_flight else 0 end as most
      from hookpost_private.webhooks w
      where w.key = g.webhook
      offset 0
    ) w
  ),
  judged as materialized (
    select t.webhook, t.generation, t.seq, t.size, t.position, t.is_open, hookpost_private.delivery_id(t.webhook_id, t.event_id) as id,
      t.level <= t.most and hookpost_private.fits(
        room, t.level, count(*) filter (where t.level <= t.most) over so_far, sum(t.size) filter (where t.level <= t.most) over so_far
      ) and hookpost_private.lease_holds(room, sum(t.size) filter (where t.level <= t.most) over so_far) as is_taken
    from targets t
    window so_far as (order by t.level, t.position rows unbounded preceding)
  ),
  queued as (
    insert into hookpost_private.deliveries (event, created_at, id, webhook, generation, status, size, type, due_at, position)
    select j.seq, e.created_at, j.id, j.webhook, j.generation, 'pending', j.size, e.type, e.created_at, j.position
    from judged j
    cross join lateral (select e.created_at, e.type from hookpost_private.events e where e.seq = j.seq offset 0) e
    where j.is_open and not j.is_taken
    returning webhook, generation
  )
  select (select count(*) from batch) as events, taken.*, waiting.*, closed.* into made
  from
    (select array_agg(j.webhook), array_agg(j.seq), array_agg(j.id), sum(j.size) from judged j where j.is_taken) taken (webhooks, seqs, ids, bytes),
    (select array_agg(q.webhook), array_agg(q.generation) from (select distinct * from queued) q) waiting (lane_webhooks, lane_generations),
    (select array_agg(j.webhook), array_agg(j.seq) from judged j where not j.is_open) closed (closed_webhooks, closed_seqs);

  if made.seqs is not null then
    lease.webhooks := lease.webhooks || made.webhooks;
    lease.events := lease.events || made.seqs;
    lease.unwritten := lease.unwritten || made.ids;
    room.free_slots := room.free_slots - cardinality(made.seqs);
    room.leased_bytes := room.leased_bytes + made.bytes;
  end if;
  if made.closed_seqs is not null then
    perform hookpost_private.cut_off(made.closed_webhooks, made.closed_seqs);
  end if;
  state.tick := before + made.events;
  if made.lane_webhooks is not null then
    state := hookpost_private.open_lanes(state, made.lane_webhooks, made.lane_generations, before);
  end if;
  opened := state.tick > before + made.events;
end
$$;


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
  expired bigint[];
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

  -- Resend and recover lock the event. What they committed before this lock shows in the next statement.
  old_seqs := array(select e.seq from hookpost_private.events e where e.seq = any (old_seqs) for update skip locked);

  with gone as materialized (
    select f.event, f.account_key, f.position
    from hookpost_private.events e
    cross join lateral (select * from hookpost_private.feed f where f.event = e.seq offset 0) f
    where e.seq = any (old_seqs) and e.seq not in (select o.event from hookpost_private.open_requests o) and not exists (
      select from unnest(e.webhooks) t (webhook)
      cross join lateral (select * from hookpost_private.deliveries d where d.webhook = t.webhook and d.event = e.seq offset 0) d
      where d.status = 'pending' or d.attempted_at >= cutoff
      offset 0
    )
  ),
  noted as (
    insert into hookpost_private.feed_horizons as h (account_key, position)
    select g.account_key, max(g.position) from gone g group by g.account_key
    on conflict (account_key) do update set position = greatest(h.position, excluded.position)
  )
  select array_agg(g.event) into expired from gone g;
  perform hookpost_private.remove_events(expired);

  insert into hookpost_private.retention_pass (reached, updated_at)
  values (looked_at, clock_timestamp())
  on conflict (singleton) do update set reached = excluded.reached, updated_at = excluded.updated_at;
  return looked_at is not null;
end
$$;


--
-- Name: expire_leases(hookpost_private.dispatch_states, hookpost.settings); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.expire_leases(state hookpost_private.dispatch_states, settings hookpost.settings) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  lease hookpost_private.leases;
  size integer[];
begin
  for lease in
    select * from hookpost_private.leases l where l.id >= state.lease_floor and l.expires_at <= statement_timestamp() order by l.id
  loop
    size := array[cardinality(lease.events)];
    perform hookpost_private.finish(
      settings, array_fill(lease.id, size), lease.webhooks, lease.events,
      array_fill(hookpost_private.microseconds(statement_timestamp()) - hookpost_private.microseconds(lease.claimed_at), size),
      null, null, array_fill('interrupted'::text, size), null
    );
  end loop;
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
  -- An expired link is kept for a while, so that the portal can say where to get a new one.
  delete from hookpost_private.tokens where ctid = any (array(
    select ctid from hookpost_private.tokens where expires_at < now() - interval '30 days' limit 10000 for update skip locked
  ));
  delete from hookpost_private.mails where ctid = any (array(
    select ctid from hookpost_private.mails where created_at < now() - interval '30 days' for update skip locked
  ));
  delete from hookpost_private.workers where seen_at < now() - interval '1 day';
  perform hookpost_private.remove_webhooks(array(
    select w.key from hookpost_private.webhooks w
    where w.deleted_at < now() - retention and not exists (select from hookpost_private.deliveries d where d.webhook = w.key offset 0)
      and w.key not in (select o.webhook from hookpost_private.open_requests o)
  ));
end
$$;


--
-- Name: fall_asleep(hookpost_private.dispatch_states, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.fall_asleep(state hookpost_private.dispatch_states, notify boolean) RETURNS integer
    LANGUAGE plpgsql
    AS $$
declare
  poll_ms constant integer := 250;
  moment bigint := hookpost_private.microseconds(clock_timestamp());
  asked_at bigint := coalesce(pg_sequence_last_value('hookpost_private.bell'), 0);
begin
  if not notify then
    return poll_ms;
  elsif asked_at = 0 then
    asked_at := setval('hookpost_private.bell', moment);
  end if;
  -- A transaction that passed the bell just before has drawn its seq, and commits in a moment
  -- without ringing. While one may exist, look again soon, and then ever less often.
  if pg_sequence_last_value('hookpost_private.event_seq') > state.taken_through
    or exists (select from hookpost_private.unseen u where u.horizon >= pg_snapshot_xmin(state.snapshot))
  then
    return least(greatest((moment - asked_at) / 1000, 1), poll_ms);
  end if;
  return poll_ms;
end
$$;


--
-- Name: feed_cursor(uuid, bigint, bigint); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.feed_cursor(webhook uuid, passed bigint, earliest bigint) RETURNS text
    LANGUAGE sql STABLE
    RETURN (("left"((webhook)::text, 8) || lpad(to_hex(passed), 15, '0'::text)) || lpad(to_hex(earliest), 15, '0'::text));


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
-- Name: find_delivery(uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.find_delivery(delivery uuid) RETURNS hookpost_private.deliveries
    LANGUAGE plpgsql STABLE
    AS $$
declare
  d hookpost_private.deliveries;
begin
  select * into d from hookpost_private.deliveries where id = delivery;
  if not found then
    select u.event, u.created_at, u.id, u.webhook, u.generation, 'pending'::hookpost_private.delivery_status, octet_length(u.data),
      0, 0::smallint, u.created_at, u.type
    into d.event, d.created_at, d.id, d.webhook, d.generation, d.status, d.size, d.attempts, d.interruptions, d.due_at, d.type
    from hookpost_private.untaken_deliveries u
    where u.id = delivery;
  end if;
  return d;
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
-- Name: mail_findings(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.mail_findings() RETURNS TABLE(is_problem boolean, cause text, fix text)
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT true,
     format('Unsent mails: %s.'::text, count(*)) AS format,
     COALESCE(('Check --smtp-url and --mail-from. The last error was: '::text || (array_agg(m.error ORDER BY m.due_at DESC) FILTER (WHERE (m.error IS NOT NULL)))[1]), 'Give at least one worker --smtp-url and --mail-from.'::text) AS "coalesce"
    FROM hookpost_private.mails m
   WHERE ((m.error IS NOT NULL) OR ((m.created_at < (statement_timestamp() - '00:01:00'::interval)) AND (NOT ( SELECT s.hold_sending
            FROM hookpost.settings s))))
  HAVING (count(*) > 0)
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
    (convert_from(rtrim(t.tgargs, '\x00'::bytea), 'UTF8'::name))::jsonb AS watch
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
   WHERE (w.problem IS NOT NULL);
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
    BEGIN ATOMIC
 SELECT sending_findings.is_problem,
     sending_findings.cause,
     sending_findings.fix
    FROM hookpost_private.sending_findings() sending_findings(is_problem, cause, fix)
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
-- Name: finish(hookpost.settings, bigint[], integer[], bigint[], bigint[], integer[], smallint[], text[], text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.finish(settings hookpost.settings, leases bigint[], webhooks integer[], events bigint[], started_ago_us bigint[], durations_ms integer[], status_codes smallint[], errors text[], responses text[]) RETURNS integer[]
    LANGUAGE plpgsql
    AS $$
#variable_conflict use_variable
declare
  results hookpost_private.result[];
  deferred integer[];
  any_failed boolean;
  any_row boolean;
begin
  -- A full join is never a nested loop, whatever the planner guesses about the arrays.
  with slots as (
    select held.*, r.n, r.duration_ms, r.status_code, r.error, r.response,
      statement_timestamp() - r.started_ago_us * interval '1 microsecond' as started_at,
      coalesce(r.status_code between 200 and 299, false) as succeeded,
      r.n is not null and exists (
        select from hookpost_private.deliveries d where d.webhook = held.webhook and d.event = held.event offset 0
      ) as has_row
    from (
      select l.ctid as lease_place, l.id as lease, unnest(l.webhooks) as webhook, unnest(l.events) as event, unnest(l.unwritten) as unwritten
      from hookpost_private.leases l
      where l.id = any (array(select distinct unnest(leases)))
    ) held
    full join unnest(leases, webhooks, events, started_ago_us, durations_ms, status_codes, errors, responses)
      with ordinality r (lease, webhook, event, started_ago_us, duration_ms, status_code, error, response, n)
      on (r.lease, r.webhook, r.event) = (held.lease, held.webhook, held.event)
    offset 0
  ),
  -- With neither a row nor an event, the delivery was removed and has nothing left to record.
  locked as materialized (
    select s.*, d.place, coalesce(d.generation, e.generation) as generation, coalesce(d.attempts, 0) as attempts,
      coalesce(d.interruptions, '0') as interruptions, e.created_at, e.type, e.size,
      s.n is null or (s.has_row and d.place is null) as stays_open
    from slots s
    left join lateral (
      select d.ctid as place, d.generation, d.attempts, d.interruptions
      from hookpost_private.deliveries d
      where s.has_row and d.webhook = s.webhook and d.event = s.event
      for no key update skip locked
    ) d on true
    left join lateral (
      select e.created_at, e.type, octet_length(e.data) as size, e.generations[array_position(e.webhooks, s.webhook)] as generation
      from hookpost_private.events e
      where s.n is not null and not s.has_row and s.unwritten is not null and e.seq = s.event
      offset 0
    ) e on true
    where s.lease_place is not null
  ),
  -- A failure's row is written as it stood before the attempt, and goes on like any other.
  written as (
    insert into hookpost_private.deliveries (
      event, created_at, id, webhook, generation, size, type, attempted_at, status, attempts, status_code, duration_ms
    )
    select k.event, k.created_at, k.unwritten, k.webhook, k.generation, k.size, k.type, k.started_at,
      case when k.succeeded then 'succeeded'::hookpost_private.delivery_status else 'pending' end, k.succeeded::integer,
      case when k.succeeded then k.status_code end, case when k.succeeded then k.duration_ms end
    from locked k
    where k.created_at is not null
  ),
  remaining as materialized (
    select k.lease_place, array_agg(k.webhook) filter (where k.stays_open) as webhooks,
      array_agg(k.event) filter (where k.stays_open) as events, array_agg(k.unwritten) filter (where k.stays_open) as unwritten
    from locked k
    group by k.lease_place
  ),
  shortened as (
    update hookpost_private.leases l
    set webhooks = r.webhooks, events = r.events, unwritten = r.unwritten
    from remaining r
    where l.ctid = r.lease_place and r.events is not null
  ),
  ended as (
    delete from hookpost_private.leases l where l.ctid = any (array(select r.lease_place from remaining r where r.events is null))
  )
  select
    array_agg((
      k.place, k.webhook, k.event, k.generation, k.attempts + 1, k.interruptions, k.succeeded,
      k.started_at, k.duration_ms, k.status_code, k.error, k.response
    )::hookpost_private.result) filter (where k.generation is not null),
    array_agg(k.n) filter (where k.stays_open),
    bool_or(not k.succeeded),
    bool_or(k.has_row)
  into results, deferred, any_failed, any_row
  from (select * from locked k where k.n is not null order by k.n) k;

  if any_row then
    update hookpost_private.deliveries d
    set status = 'succeeded', attempts = r.number, interruptions = 0, attempted_at = r.started_at, duration_ms = r.duration_ms,
      status_code = r.status_code, due_at = null, position = null, error = null
    from unnest(results) r
    where d.ctid = r.place and r.succeeded;
  end if;
  if any_failed then
    perform hookpost_private.record_failures(settings, results);
  end if;
  perform hookpost_private.update_health(settings, results);
  return deferred;
end
$$;


--
-- Name: finish_mail(uuid, text, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.finish_mail(mail uuid, error text, is_permanent boolean) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 DELETE FROM hookpost_private.mails m
   WHERE ((m.id = finish_mail.mail) AND (finish_mail.error IS NULL));
 UPDATE hookpost_private.mails m SET error = finish_mail.error, due_at = (clock_timestamp() +
         CASE
             WHEN finish_mail.is_permanent THEN '01:00:00'::interval
             ELSE ('00:00:01'::interval * ((2)::double precision ^ (LEAST((m.tries - 1), 8))::double precision))
         END)
   WHERE (m.id = finish_mail.mail);
END;


--
-- Name: finish_test(uuid, integer, smallint, text, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.finish_test(test uuid, duration_ms integer, status_code smallint, error text, response text) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    BEGIN ATOMIC
 UPDATE hookpost_private.tests SET outcome = ROW((finish_test.status_code)::integer, finish_test.duration_ms, finish_test.error, finish_test.response)::hookpost.test_outcome
   WHERE (tests.id = finish_test.test);
END;


--
-- Name: reserved(bigint, bigint); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.reserved(capacity bigint, level bigint) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (capacity > 1) THEN ((((((capacity + 3) / 4) * (level - 1)) + level) - 1) / level) ELSE (0)::bigint END;


--
-- Name: fits(hookpost_private.room, bigint, bigint, bigint); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.fits(room hookpost_private.room, level bigint, requests bigint, bytes bigint) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((requests <= ((room).free_slots - hookpost_private.reserved(((room).slots)::bigint, level))) AND (((room).leased_bytes + bytes) <= ((room).free_bytes - hookpost_private.reserved((room).bytes, level))));


--
-- Name: follow_strictness(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.follow_strictness() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform hookpost_private.define_is_strict();
  return null;
end
$$;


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
-- Name: host_address(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.host_address(host text) RETURNS inet
    LANGUAGE plpgsql
    AS $_$
begin
  if host ~ '^\[[0-9a-f.]*:[0-9a-f:.]*\]$' then
    return btrim(host, '[]')::inet;
  elsif host ~ '^((0|[1-9][0-9]{0,2})\.){3}(0|[1-9][0-9]{0,2})\.?$' then
    return rtrim(host, '.')::inet;
  elsif host ~ '(^|\.)([0-9]+|0x[0-9a-f]*)\.?$' then
    perform hookpost_private.refuse('url', format('%s is an address in an unusual spelling', hookpost_private.shown(host)),
      'Use a public host name, or write the address as four decimal numbers.');
  elsif host !~ '^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*\.?$' or length(rtrim(host, '.')) > 253 then
    perform hookpost_private.refuse('url', format('%s is not a host name', hookpost_private.shown(host)));
  end if;
  return null;
exception when invalid_text_representation then
  perform hookpost_private.refuse('url', format('%s is not an IP address', hookpost_private.shown(host)));
  return null;
end
$_$;


--
-- Name: host_name(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.host_name(url text) RETURNS text
    LANGUAGE sql
    RETURN (SELECT CASE WHEN (hookpost_private.host_address(h.host) IS NULL) THEN h.host ELSE NULL::text END AS "case" FROM hookpost.settings s, LATERAL "substring"(hookpost_private.checked_url(host_name.url, s.allowed_networks), '^[a-z]+://(\[[^]]*\]|[^:/?#]*)'::text) h(host));


--
-- Name: installed(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.installed() RETURNS jsonb
    LANGUAGE sql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$select '{"files": {"35_log.sql": "167dca7ae557e7eb", "30_emit.sql": "c516d89f57c1c23c", "52_tend.sql": "95d0765d3718dfc1", "66_mail.sql": "cfd64e990e4c1f10", "42_claim.sql": "68f0a6170d826c8a", "57_strip.sql": "ff4580a57460e58e", "62_tests.sql": "2546bdba0ec30e04", "64_links.sql": "3c4c421a6b620231", "00_basics.sql": "b88d03c8546cbecd", "28_strict.sql": "66f1bf8d451415c8", "40_intake.sql": "5c6549440531b687", "41_expand.sql": "f81a739cc25cc427", "46_health.sql": "da40213f63976822", "60_resend.sql": "923bba4ba376c685", "90_access.sql": "310c995677b95c70", "92_doctor.sql": "63d2c6cef2664cef", "27_openapi.sql": "456d5e14cdf1b4b1", "33_watches.sql": "eea86e3ac71f4b46", "44_results.sql": "df229f0013938e45", "56_discard.sql": "e35a5f975fe188b3", "10_settings.sql": "34dd826d0c3ab047", "15_envelope.sql": "fef0cc5b55e4e044", "20_accounts.sql": "4757c118a24fc976", "24_webhooks.sql": "5257b6c441168084", "47_warnings.sql": "d9084f3bc4978569", "50_dispatch.sql": "ca51c32fa438a7a0", "70_api_keys.sql": "462386b6d84d88b5", "71_catch_up.sql": "7e34aaec85a5574f", "94_disk_use.sql": "ea461bcc1dabbe3f", "05_addresses.sql": "61541d8e0bbfe7ef", "55_retention.sql": "a7c03bb1440ea7fb", "73_log_pages.sql": "7321667bfb8e8b4c", "53_torn_calls.sql": "14c7f6c8f9604f34", "75_portal_log.sql": "8481d539d8a4f979", "26_event_types.sql": "b858044d02eaee47", "77_portal_keys.sql": "1fd231371ac8742d", "32_watch_events.sql": "afec069350b12cc0", "76_portal_tests.sql": "c55c2e24844914b6", "72_portal_access.sql": "6f6a038453499aad", "22_webhook_fields.sql": "c5fe3b4397c276fe", "67_health_figures.sql": "5446b459fe61a493", "48_operator_events.sql": "50860da4d6b3d7f8", "74_portal_webhooks.sql": "c0930f108b4167bb", "78_portal_operator.sql": "c11a2c1d41911de6"}, "release": [0, 1, 0], "migrations": {"V1__core.sql": "98b551b51d8860d0", "V2__portal.sql": "db9fc6656038498d", "V3__features.sql": "93f9d60fba4a8883"}, "oldest_binary": [0, 1, 0]}'::jsonb$$;


--
-- Name: is_app(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_app() RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN true;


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
  select count(distinct hookpost_private.url_host(f.url)) into failing from hookpost_private.failing_webhooks f where f.last_failed_at >= since;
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
-- Name: is_plain_id(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_plain_id(id text) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((octet_length(id) < 256) AND ((ascii(id) >= 33) AND (ascii(id) <= 126)));


--
-- Name: is_portal(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_portal() RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN true;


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
-- Name: is_strict(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.is_strict() RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$select false$$;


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
  if (case when digits ~ '^[0-9]{1,7}(\.0+)?$' then digits::numeric not between 1 and 1000000 else digits is not null end) then
    perform hookpost_private.refuse(argument, format('%s is not a whole number from 1 to 1000000', hookpost_private.shown(digits)));
  end if;
  return digits::numeric::integer;
end
$_$;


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
-- Name: last_drawn(hookpost_private.dispatch_states); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.last_drawn(state hookpost_private.dispatch_states) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
declare
  last_seq bigint := coalesce(pg_sequence_last_value('hookpost_private.event_seq'), 0);
begin
  if last_seq < state.taken_through then
    raise object_not_in_prerequisite_state using
      message = format('hookpost_private.event_seq is at %s, behind the %s events already sent', last_seq, state.taken_through),
      hint = 'The tables were copied without their sequences. Set each sequence to its value in the source.';
  end if;
  return last_seq;
end
$$;


--
-- Name: lease_holds(hookpost_private.room, bigint); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.lease_holds(room hookpost_private.room, bytes bigint) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN (((room).leased_bytes + bytes) <= ((4 * 1024) * 1024));


--
-- Name: leased_requests(bigint); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.leased_requests(lease bigint) RETURNS TABLE(webhook integer, event bigint, delivery uuid, attempt integer, type text, body text, webhook_id uuid, url text, signing text, headers text[], secrets text[], private_keys bytea[])
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET work_mem TO '32MB'
    AS $$
begin
  perform hookpost_private.wait_for_upgrade();
  return query
  select w.key, r.event, r.id, r.attempts + 1, r.type collate "default",
    hookpost_private.envelope(r.id, r.type, r.version, r.occurred_at, w.account, r.resource_url, r.data) collate "default",
    case when r.is_first then w.id end, case when r.is_first then w.url end, case when r.is_first then w.signing end,
    case when r.is_first then w.headers end, case when r.is_first then w.secrets end, case when r.is_first then w.private_keys end
  from (
    select held.webhook, array_agg(held.event) as events, array_agg(held.unwritten) as unwritten
    from (
      select unnest(l.webhooks) as webhook, unnest(l.events) as event, unnest(l.unwritten) as unwritten
      from hookpost_private.leases l
      where l.id = lease and l.expires_at > statement_timestamp()
    ) held
    group by held.webhook
  ) held
  cross join lateral (select * from hookpost_private.destinations w where w.key = held.webhook and w.url <> '' offset 0) w
  cross join lateral (
    select wanted.event, coalesce(wanted.unwritten, d.id) as id, coalesce(d.attempts, 0) as attempts,
      e.type, e.version, e.occurred_at, e.resource_url, e.data, row_number() over () = 1 as is_first
    from (select unnest(held.events), unnest(held.unwritten)) wanted (event, unwritten)
    left join lateral (
      select d.id, d.attempts from hookpost_private.deliveries d
      where wanted.unwritten is null and d.webhook = w.key and d.event = wanted.event
      offset 0
    ) d on true
    cross join lateral (
      select e.type, e.version, e.occurred_at, e.resource_url, e.data from hookpost_private.events e where e.seq = wanted.event offset 0
    ) e
  ) r;
end
$$;


--
-- Name: like_patterns(text[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.like_patterns(events text[]) RETURNS text[]
    LANGUAGE sql IMMUTABLE
    RETURN ARRAY(SELECT replace(replace(type.type, '_'::text, '\_'::text), '*'::text, '%'::text) AS replace FROM unnest(like_patterns.events) type(type));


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
    select e.entry
    from hookpost_private.untaken_deliveries u, lateral (select (u.created_at, u.event, u.webhook, u.id)::hookpost_private.log_entry) e (entry)
    where u.webhook = any (webhooks) and u.type = coalesce(type, u.type) and u.created_at >= since and e.entry < before
      and (shown is null or shown = case when u.is_pending then 'pending' else 'failed' end)
    order by 1 desc limit most
  );

  for run in
    select w.key, w.open_generation, s.stored, t.type, h.heads[1] as head
    from hookpost_private.webhooks w
    cross join unnest(enum_range(null::hookpost_private.delivery_status)) s (stored)
    cross join lateral (select type where type is not null union all select hookpost_private.log_types(w.key, s.stored) where type is null) t (type)
    cross join hookpost_private.log_run(w.key, w.open_generation, s.stored, t.type, shown, since, before, 1) h (heads)
    where w.key = any (webhooks) and h.heads <> '{}' and (
      s.stored::text = coalesce(shown, s.stored::text)
      -- Pending rows show as failed only until the sweep after a pause, so a backlog is not searched for them.
      or (shown = 'failed' and s.stored = 'pending' and (w.open_generation = 0 or w.key in (select j.webhook from hookpost_private.sweeps j)))
    )
    order by head desc limit most
  loop
    -- Once the page is full, only what is newer than its last entry can get in.
    exit when run.head < page[most];
    page := array(
      select e
      from unnest(page || hookpost_private.log_run(
        run.key, run.open_generation, run.stored, run.type, shown, coalesce((page[most]).created_at, since), before, most
      )) e
      order by 1 desc limit most
    );
  end loop;
  return page;
end
$$;


--
-- Name: log_run(integer, integer, hookpost_private.delivery_status, text, text, timestamp with time zone, hookpost_private.log_entry, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.log_run(webhook integer, open_generation integer, stored hookpost_private.delivery_status, type text, shown text, since timestamp with time zone, before hookpost_private.log_entry, most integer) RETURNS hookpost_private.log_entry[]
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
  elsif stored = 'failed' then
    return array(
      select e.entry
      from hookpost_private.deliveries d, lateral (select (d.created_at, d.event, d.webhook, d.id)::hookpost_private.log_entry) e (entry)
      where d.webhook = webhook and d.status = 'failed' and d.type = type and d.created_at between since and before.created_at
        and e.entry < before
      order by d.created_at desc, d.event desc limit most
    );
  end if;
  return array(
    select e.entry
    from hookpost_private.deliveries d, lateral (select (d.created_at, d.event, d.webhook, d.id)::hookpost_private.log_entry) e (entry)
    where d.webhook = webhook and d.status = 'pending' and d.type = type and d.created_at between since and before.created_at
      and e.entry < before
      and (shown is null or (shown = 'pending') = (
        d.generation = open_generation or d.event in (select o.event from hookpost_private.open_requests o where o.webhook = webhook)
      ))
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
begin
  return array(
    select (e.created_at, e.seq, w.key, hookpost_private.delivery_id(w.id, e.id))::hookpost_private.log_entry
    from hookpost_private.events e, hookpost_private.webhooks w
    where e.account_key = account_key and e.id in (id, trimmed) and w.key = any (webhooks)
    union
    select (d.created_at, d.event, d.webhook, d.id)::hookpost_private.log_entry
    from hookpost_private.find_delivery(case when trimmed ~* '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' then trimmed::uuid end) d
    where d.webhook = any (webhooks)
  );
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
    if stored = 'pending' then
      select d.type into type from hookpost_private.deliveries d
      where d.webhook = webhook and d.status = 'pending' and d.type > type order by d.type limit 1;
    elsif stored = 'succeeded' then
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
%4$s', 'Mit „Nachholen seit …“ erhalten Sie danach alles, was Sie verpasst haben. Die Fehler begannen am %5$s.')
             ELSE concat_ws('

'::text, 'Hello,', '%1$s has paused this webhook of %2$s:
%3$s',
             CASE topic
                 WHEN 'gone'::text THEN 'Reason: the receiver answered 410 Gone.'::text
                 ELSE 'Reason: %6$s deliveries in a row have failed.'::text
             END, 'No events are sent while it is paused. Fix the cause, then resume the webhook here:
%4$s', 'After that, "Recover since…" sends everything that you missed. The failures began on %5$s.')
         END AS concat_ws;
END;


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
    data text NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_scale_factor='0.05');
ALTER TABLE ONLY hookpost_private.events ALTER COLUMN data SET COMPRESSION lz4;


--
-- Name: make_due(integer, integer, bigint[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.make_due(webhook_key integer, open_generation integer, seqs bigint[]) RETURNS void
    LANGUAGE sql
    BEGIN ATOMIC
 INSERT INTO hookpost_private.deliveries (event, created_at, id, webhook, generation, status, size, type, due_at)  SELECT e.seq,
             e.created_at,
             hookpost_private.delivery_id(w.id, e.id) AS delivery_id,
             w.key,
             make_due.open_generation AS open_generation,
             'pending',
             octet_length(e.data) AS octet_length,
             e.type,
             clock_timestamp() AS clock_timestamp
            FROM hookpost_private.events e,
             hookpost_private.webhooks w
           WHERE ((e.seq = ANY (make_due.seqs)) AND (w.key = make_due.webhook_key))
           ORDER BY e.seq ON CONFLICT(webhook, event) DO UPDATE SET status = 'pending'::hookpost_private.delivery_status, generation = excluded.generation, due_at = excluded.due_at, "position" = NULL::bigint, status_code = NULL::smallint, duration_ms = NULL::integer, error = NULLIF(deliveries.error, hookpost_private.disabled_error());
END;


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
-- Name: measure_backlog(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.measure_backlog(OUT backlog bigint, OUT oldest_due_at timestamp with time zone) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  most constant integer := 50000;
  sample_bytes constant double precision := 16 * 1024 * 1024;
  state hookpost_private.dispatch_states;
  queued record;
  untaken record;
  fraction double precision;
begin
  select * into state from hookpost_private.dispatch_state;

  with lanes as materialized (
    select l.webhook, l.after
    from hookpost_private.lanes l
    where l.turn >= state.lane_floor
      and exists (select from hookpost_private.webhooks w where w.key = l.webhook and w.open_generation = l.generation offset 0)
  ),
  retries as materialized (
    select d.due_at
    from (
      select d.webhook, d.generation, d.due_at
      from hookpost_private.deliveries d
      where d.status = 'pending' and d.position is null and d.due_at <= statement_timestamp()
      order by d.due_at
      limit most
    ) d
    where exists (select from hookpost_private.webhooks w where w.key = d.webhook and w.open_generation = d.generation offset 0)
  )
  select
    (select count(*) from retries) + (
      select count(*) from (
        select from lanes l
        cross join lateral (select from hookpost_private.deliveries d where d.webhook = l.webhook and d.position > l.after offset 0) d
        limit most
      ) d
    ) as count,
    least((select min(r.due_at) from retries r), (
      select min(head.due_at)
      from lanes l
      cross join lateral (
        select d.due_at from hookpost_private.deliveries d where d.webhook = l.webhook and d.position > l.after order by d.position limit 1
      ) head
    )) as oldest
  into queued;

  if queued.count >= most then
    fraction := least(sample_bytes / pg_relation_size('hookpost_private.deliveries'), 1);
    select greatest(queued.count, count(*) / fraction)::bigint into queued.count
    from hookpost_private.deliveries d tablesample system (100 * fraction)
    where d.status = 'pending' and d.due_at <= statement_timestamp();
  end if;

  select count(*) as events, max(e.seq) as last_seq, coalesce(sum(e.targets), 0) as count, min(e.created_at) filter (where e.targets > 0) as oldest
  into untaken
  from (select e.seq, e.created_at, cardinality(array_remove(e.generations, 0)) as targets from hookpost_private.untaken_events e limit most) e;
  if untaken.events = most then
    untaken.count := untaken.count + untaken.count * (pg_sequence_last_value('hookpost_private.event_seq') - untaken.last_seq) / most;
  end if;

  backlog := queued.count + untaken.count;
  oldest_due_at := least(queued.oldest, untaken.oldest);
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
-- Name: merged_headers(jsonb, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.merged_headers(stored jsonb, changes jsonb) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN (SELECT COALESCE(jsonb_object_agg(h.key, h.value), '{}'::jsonb) AS "coalesce" FROM (SELECT s.key, s.value FROM jsonb_each(merged_headers.stored) s(key, value) WHERE (NOT (lower((s.key COLLATE "C")) IN (SELECT lower((hookpost_private.trimmed(name.name) COLLATE "C")) AS lower FROM jsonb_object_keys(merged_headers.changes) name(name)))) UNION ALL SELECT c.key, c.value FROM jsonb_each(merged_headers.changes) c(key, value) WHERE (c.value <> 'null'::jsonb)) h);


--
-- Name: microseconds(timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.microseconds(moment timestamp with time zone) RETURNS bigint
    LANGUAGE sql STABLE
    RETURN ((date_part('epoch'::text, moment) * (1000000)::double precision))::bigint;


--
-- Name: networks_to_refuse(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.networks_to_refuse() RETURNS text
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN (SELECT string_agg((r.network)::text, ' '::text) AS string_agg FROM hookpost_private.refused_networks() r(network, kind));


--
-- Name: new_link(integer, integer, text, interval); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.new_link(account_key integer, webhook integer, rights text, valid_for interval) RETURNS text
    LANGUAGE sql
    RETURN (((SELECT s.portal_url FROM hookpost.settings s) || '/p/'::text) || hookpost_private.new_token('link'::text, account_key, webhook, rights, valid_for));


--
-- Name: random_key(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.random_key() RETURNS bytea
    LANGUAGE sql
    RETURN public.gen_random_bytes(32);


--
-- Name: new_secret(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.new_secret() RETURNS text
    LANGUAGE sql
    RETURN ('whsec_'::text || encode(hookpost_private.random_key(), 'base64'::text));


--
-- Name: open_lanes(hookpost_private.dispatch_states, integer[], integer[], bigint); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.open_lanes(INOUT state hookpost_private.dispatch_states, webhooks integer[], generations integer[], after bigint) RETURNS hookpost_private.dispatch_states
    LANGUAGE plpgsql
    AS $$
#variable_conflict use_variable
declare
  opened integer;
begin
  insert into hookpost_private.lanes (turn, after, webhook, generation)
  select state.tick + row_number() over (), after, w.key, w.generation
  from unnest(webhooks, generations) w (key, generation)
  where not exists (
    select from hookpost_private.lanes l
    where l.webhook = w.key and l.turn + 0 >= state.lane_floor and l.generation = w.generation
    offset 0
  );
  get diagnostics opened = row_count;
  state.tick := state.tick + opened;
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
-- Name: sweeps; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.sweeps (
    id bigint NOT NULL,
    webhook integer NOT NULL,
    event bigint
);


--
-- Name: pause(integer, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.pause(webhook integer, reason text) RETURNS void
    LANGUAGE sql
    BEGIN ATOMIC
 UPDATE hookpost_private.webhooks w SET pause_reason = pause.reason, paused_at = clock_timestamp()
   WHERE (w.key = pause.webhook);
 INSERT INTO hookpost_private.sweeps (webhook)
   VALUES (pause.webhook);
END;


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
    RETURN (SELECT json_build_object('data', (p.events)::json[], 'nextCursor', p.next_cursor, 'hasMore', p.has_more) AS json_build_object FROM hookpost.catch_up((hookpost_private.authorized_webhook(portal_catch_up.token, 'read'::text, portal_catch_up.webhook)).id, portal_catch_up.cursor, portal_catch_up.since, portal_catch_up.page_size) p(events, next_cursor, has_more));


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
  account text := hookpost_private.account_id(t);
  webhooks integer[] := hookpost_private.reach(t);
  before hookpost_private.log_entry := (coalesce(until, 'infinity'), 0::bigint, 0, null::uuid);
  entries hookpost_private.log_entry[];
  ids uuid[];
  items jsonb[];
begin
  page_size := hookpost_private.checked_page_size(page_size);
  type := nullif(hookpost_private.trimmed(type), '');
  since := coalesce(since, '-infinity');
  if webhook is not null then
    webhooks := array[(hookpost_private.authorized_webhook(token, 'read', webhook)).key];
  end if;
  if until < since then
    perform hookpost_private.refuse('until', 'must not lie before since');
  elsif hookpost_private.trimmed(cursor) <> '' then
    before := least(before, hookpost_private.read_log_cursor(hookpost_private.trimmed(cursor)));
  end if;

  if hookpost_private.trimmed(search) <> '' then
    entries := array(
      select e from unnest(hookpost_private.log_search(t.account_key, webhooks, search)) e where e.created_at >= since and e < before order by 1 desc
    );
  else
    entries := hookpost_private.log_page(webhooks, status, type, since, before, page_size + 1);
  end if;

  ids := array(select e.id from unnest(entries) e);
  select
    array_agg(hookpost_private.delivery_json(
      d.id, d.webhook_id, d.event, d.event_id, d.status, d.attempts, d.next_attempt_at, d.error, d.created_at
    ) order by array_position(ids, d.id)),
    array_agg(entries[array_position(ids, d.id)] order by array_position(ids, d.id))
  into items, entries
  from hookpost.deliveries d
  where d.id = any (ids) and d.account = account and d.status = coalesce(status, d.status) and d.event = coalesce(type, d.event);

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
  obstacle text := hookpost_private.resend_obstacle(hookpost_private.authorized_delivery(token, 'read', delivery));
begin
  return (
    select hookpost_private.delivery_json(d.id, d.webhook_id, d.event, d.event_id, d.status, d.attempts, d.next_attempt_at, d.error, d.created_at)
      || jsonb_build_object(
        'body', d.body,
        'resendObstacle', case obstacle when 'inactive' then 'paused' else obstacle end,
        'attempts', array(
          select jsonb_build_object(
            'number', a.number, 'startedAt', a.started_at, 'durationMs', a.duration_ms, 'statusCode', a.status_code,
            'error', a.error, 'response', a.response
          )
          from hookpost.attempts a
          where a.delivery_id = delivery
          order by a.number, a.started_at
        )
      )
    from hookpost.deliveries d
    where d.id = delivery
    limit 1
  )::json;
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
    select distinct hookpost_private.log_types(w.key, s.stored)
    from hookpost_private.webhooks w, unnest(enum_range(null::hookpost_private.delivery_status)) s (stored)
    where w.key = any (reach) and w.id = coalesce(webhook, w.id)
    order by 1
  ));
end
$$;


--
-- Name: portal_name_to_resolve(bytea, uuid, text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_name_to_resolve(token bytea, webhook uuid, url text) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
begin
  perform hookpost_private.authorized_to_save(token, webhook);
  if exists (select from hookpost_private.webhooks w where w.id = webhook and w.url = url) then
    return null;
  end if;
  return to_json(hookpost_private.host_name(url));
end
$$;


--
-- Name: portal_overview(bytea); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_overview(token bytea) RETURNS json
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
declare
  most constant integer := 100;
  most_counted constant integer := 10000;
begin
  if not exists (select from hookpost_private.tokens t where t.hash = token and t.kind = 'operator' and t.expires_at > now()) then
    raise sqlstate 'HP401' using message = 'the link is unknown or expired';
  end if;
  return (
    with untaken as (
      select u.webhook, u.generation, u.created_at from hookpost_private.untaken_deliveries u where not u.is_being_sent limit most_counted
    ),
    waiting as (
      select p.webhook, p.generation, least(count(*), most_counted) as due, min(p.due_at) as oldest_due, bool_or(p.is_cut) as is_cut
      from (
        select l.webhook, l.generation, d.due_at, false
        from hookpost_private.lanes l
        cross join lateral (
          select d.due_at from hookpost_private.deliveries d
          where d.webhook = l.webhook and d.position > l.after order by d.position limit most_counted
        ) d
        union all
        select u.webhook, u.generation, u.created_at, count(*) over () = most_counted from untaken u
      ) p (webhook, generation, due_at, is_cut)
      group by p.webhook, p.generation
    ),
    noted as materialized (
      select v.status, v.paused_at, v.failing_since, q.due, q.oldest_due, json_build_object(
        'id', v.id, 'account', v.account, 'url', substring(v.url from '^[^?#]*'), 'pauseReason', v.pause_reason,
        'consecutiveFailures', v.consecutive_failures, 'due', coalesce(q.due, 0), 'hasMoreDue', (q.is_cut or q.due = most_counted) is true,
        'pausedAt', v.paused_at, 'failingSince', v.failing_since, 'oldestDue', q.oldest_due
      ) as item
      from hookpost.webhooks v
      join hookpost_private.webhooks w on w.id = v.id
      left join waiting q on q.webhook = w.key and q.generation = w.open_generation
      where v.status = 'paused' or v.failing_since is not null or q.webhook is not null
    )
    select json_build_object(
      'due', h.backlog,
      'oldestDueSeconds', h.oldest_due_seconds::bigint,
      'inFlight', h.in_flight,
      'failingCount', h.failing_webhooks,
      'pausedCount', h.paused_webhooks,
      'workers', h.workers_alive,
      'holdSending', h.sending_held,
      'backlog', array(select b.item from noted b where b.due > 0 order by b.oldest_due limit most),
      'failing', array(select f.item from noted f where f.status = 'active' and f.failing_since is not null order by f.failing_since limit most),
      'paused', array(select p.item from noted p where p.status = 'paused' order by p.paused_at desc limit most)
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
-- Name: portal_recover(bytea, uuid, timestamp with time zone, timestamp with time zone, boolean); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_recover(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone, include_skipped boolean) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'repair', webhook);
  queued integer := hookpost.recover(w.id, since, until, include_skipped);
begin
  if until is null and include_skipped is not false then
    delete from hookpost_private.unrecovered u where u.webhook = w.key;
  end if;
  return json_build_object('queued', queued);
end
$$;


--
-- Name: portal_resend(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_resend(token bytea, delivery uuid) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  perform hookpost.resend((hookpost_private.authorized_delivery(token, 'repair', delivery)).id);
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
declare
  w hookpost_private.webhooks := hookpost_private.authorized_webhook(token, 'repair', webhook);
  missed_since timestamptz;
begin
  perform hookpost_private.find_webhook(w.id, for_change => true);
  missed_since := (hookpost_private.portal_webhook(token, w.id) ->> 'recoverSince')::timestamptz;
  if hookpost.resume_webhook(w.id) then
    insert into hookpost_private.unrecovered values (w.key, missed_since)
    on conflict on constraint unrecovered_pkey do update set since = excluded.since;
  end if;
  return hookpost_private.portal_webhook(token, w.id);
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
    RETURN json_build_object('secret', hookpost.rotate_secret((hookpost_private.authorized_webhook(token, 'manage'::text, webhook)).id, (overlap_seconds * '00:00:01'::interval)));


--
-- Name: portal_save_webhook(bytea, uuid, jsonb, inet[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_save_webhook(token bytea, webhook uuid, fields jsonb, addresses inet[]) RETURNS json
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET jit TO 'off'
    AS $$
declare
  t hookpost_private.tokens := hookpost_private.authorized_to_save(token, webhook);
  w hookpost_private.webhooks;
  changes jsonb := (
    select coalesce(jsonb_object_agg(case f.key when 'rateLimit' then 'rate_limit' else f.key end, f.value), '{}')
    from jsonb_each(fields) f
    where f.key in ('url', 'description', 'events', 'filter', 'headers', 'signing', 'rateLimit')
  );
begin
  if webhook is null then
    webhook := (hookpost.create_webhook(hookpost_private.account_id(t), changes ->> 'url')).id;
  else
    w := hookpost_private.find_webhook(webhook, for_change => true);
  end if;
  if changes ->> 'url' = w.url then
    changes := changes - 'url';
  elsif changes ? 'url' then
    perform hookpost_private.check_resolved(changes ->> 'url', addresses);
  end if;
  if jsonb_typeof(changes -> 'headers') = 'object' then
    changes := changes || jsonb_build_object('headers', hookpost_private.merged_headers(w.headers, changes -> 'headers'));
  end if;
  perform hookpost.update_webhook(webhook, changes);
  perform hookpost_private.check_letter_case(webhook, w.events);
  return hookpost_private.webhook_json(t, webhook)::json;
end
$$;


--
-- Name: portal_secret(bytea, uuid); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.portal_secret(token bytea, webhook uuid) RETURNS json
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    RETURN json_build_object('secret', (hookpost_private.authorized_webhook(token, 'manage'::text, webhook)).secret);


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
      'webhook', w.id,
      'language', a.language,
      'renewalUrl', case when a.id is not null then hookpost_private.webhook_page(a.id, w.id) end,
      'brand', s.brand,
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
        count(*) filter (where d.status = 'pending' and d.generation = w.open_generation) as pending
      from (
        select d.created_at, d.status, d.generation from hookpost_private.deliveries d where d.webhook = w.key order by d.event desc limit most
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
  reach integer[] := hookpost_private.reach(hookpost_private.authorized(token, 'read'));
  webhook_id uuid;
begin
  select w.id into webhook_id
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
      'statusCode', r.status_code, 'durationMs', r.duration_ms, 'error', r.error, 'response', r.response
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
      -- A query may hold a token.
      'url', case when t.rights = 'manage' then v.url else substring(v.url from '^[^?#]*') end,
      'description', v.description,
      'events', v.events,
      'filter', v.filter,
      'headerNames', v.header_names,
      'signing', v.signing,
      'signingKey', case when v.signing = 'ed25519' then encode(w.private_key, 'base64') end,
      'overlapUntil', case when w.overlap_until > statement_timestamp() then w.overlap_until end,
      'rateLimit', v.rate_limit,
      'status', v.status,
      'pauseReason', v.pause_reason,
      'pausedAt', v.paused_at,
      'consecutiveFailures', v.consecutive_failures,
      'failingSince', v.failing_since,
      'recoverSince', least(
        hookpost_private.recover_since(w.key, least(v.failing_since, v.paused_at)),
        (select u.since from hookpost_private.unrecovered u where u.webhook = w.key)
      ),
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
-- Name: purge(integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.purge(batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
declare
  job hookpost_private.purges;
  seqs bigint[];
begin
  select * into job from hookpost_private.purges p
  where p.is_ready and p.account_key not in (select u.account_key from hookpost_private.untaken_deliveries u where u.is_being_sent)
  order by p.id
  limit 1;
  if not found then
    return false;
  end if;
  seqs := array(select f.event from hookpost_private.feed f where f.account_key = job.account_key order by f.position limit batch_size);
  perform hookpost_private.remove_events(seqs);
  if cardinality(seqs) < batch_size then
    perform hookpost_private.remove_webhooks(array(select w.key from hookpost_private.webhooks w where w.account_key = job.account_key));
    delete from hookpost_private.feed_horizons h where h.account_key = job.account_key;
    delete from hookpost_private.purges p where p.id = job.id;
  end if;
  return true;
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
-- Name: read_log_cursor(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.read_log_cursor(given text) RETURNS hookpost_private.log_entry
    LANGUAGE plpgsql STABLE
    AS $_$
declare
  d hookpost_private.deliveries;
begin
  if given !~ '^[0-9]{8}T[0-9]{6}\.[0-9]{6}Z[0-9a-f]{32}$' then
    perform hookpost_private.refuse('cursor', format('%s is not a cursor', hookpost_private.shown(given)),
      'Pass the next cursor of the page before, unchanged.');
  end if;
  d := hookpost_private.find_delivery(right(given, 32)::uuid);
  return (left(given, 23)::timestamptz, coalesce(d.event, 0), coalesce(d.webhook, 0), right(given, 32)::uuid);
end
$_$;


--
-- Name: record_failures(hookpost.settings, hookpost_private.result[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.record_failures(settings hookpost.settings, results hookpost_private.result[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  with judged as materialized (
    select r.*, j.*,
      case
        when not j.is_open or r.status_code = 410 then null
        when j.is_repeated then clock_timestamp()
        when r.duration_ms is null then clock_timestamp() + hookpost_private.retry_delay(settings, r.number)
        else r.started_at + r.duration_ms * interval '1 millisecond' + hookpost_private.retry_delay(settings, r.number)
      end as due_at
    from unnest(results) r
    cross join lateral (
      select
        exists (select from hookpost_private.webhooks w where w.key = r.webhook and w.open_generation = r.generation offset 0),
        -- The third interruption in a row uses up the number: the request itself may be the cause.
        r.duration_ms is null and r.interruptions < 2
      offset 0
    ) j (is_open, is_repeated)
    where not r.succeeded
  ),
  logged as (
    insert into hookpost_private.attempts (event, started_at, webhook, number, duration_ms, status_code, error, response)
    select j.event, j.started_at, j.webhook, j.number, j.duration_ms, j.status_code, j.error, j.response
    from judged j
  )
  update hookpost_private.deliveries d
  set status = case when j.due_at is null then 'failed' else 'pending' end::hookpost_private.delivery_status,
    attempts = case when j.is_repeated then d.attempts else j.number end,
    interruptions = case when j.is_repeated then j.interruptions + 1 else 0 end,
    attempted_at = j.started_at,
    due_at = j.due_at,
    position = null,
    error = case
      when j.is_repeated and not j.is_open then hookpost_private.disabled_error()
      else coalesce(j.error, 'HTTP ' || j.status_code)
    end
  from judged j
  where d.ctid = coalesce(j.place, (select d.ctid from hookpost_private.deliveries d where d.webhook = j.webhook and d.event = j.event));
end
$$;


--
-- Name: recover_since(integer, timestamp with time zone); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.recover_since(webhook integer, trouble_began timestamp with time zone) RETURNS timestamp with time zone
    LANGUAGE plpgsql STABLE
    SET enable_sort TO 'off'
    AS $$
#variable_conflict use_variable
declare
  earliest timestamptz := coalesce(
    trouble_began - interval '1 hour' - (select coalesce(sum(delay), '0') from hookpost.settings s, unnest(s.retry_schedule) delay),
    '-infinity'
  );
begin
  return least(
    trouble_began,
    (
      select min((
        select d.created_at from hookpost_private.deliveries d
        where d.webhook = webhook and d.status = 'failed' and d.type = t.type and d.created_at >= earliest order by d.created_at limit 1
      ))
      from hookpost_private.log_types(webhook, 'failed') t (type)
    ),
    (
      select min((
        select d.created_at from hookpost_private.deliveries d
        where d.webhook = webhook and d.status = 'pending' and d.type = t.type order by d.created_at limit 1
      ))
      from hookpost_private.log_types(webhook, 'pending') t (type)
      where trouble_began is not null
    ),
    (select min(u.created_at) from hookpost_private.untaken_deliveries u where trouble_began is not null and u.webhook = webhook)
  );
end
$$;


--
-- Name: refresh_access(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.refresh_access() RETURNS boolean
    LANGUAGE plpgsql
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
begin
  revoke all on all routines in schema hookpost, hookpost_private from public;
  perform hookpost_private.grant_part(g.role, g.part) from hookpost_private.grantees() g;
  return true;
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
-- Name: remove_events(bigint[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.remove_events(seqs bigint[]) RETURNS void
    LANGUAGE plpgsql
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

  delete from hookpost_private.feed f where f.event = any (seqs);
  -- Locked first: from then on no worker can move a delivery's row or add an attempt.
  perform from unnest(webhook_keys, event_seqs) t (webhook, event)
  cross join lateral (select from hookpost_private.deliveries d where d.webhook = t.webhook and d.event = t.event for update) d;
  delete from hookpost_private.deliveries d
  where d.ctid = any (array(
    select d.ctid
    from unnest(webhook_keys, event_seqs) t (webhook, event)
    cross join lateral (select d.ctid from hookpost_private.deliveries d where d.webhook = t.webhook and d.event = t.event offset 0) d
  ));
  delete from hookpost_private.attempts a
  where a.ctid = any (array(
    select a.ctid
    from unnest(webhook_keys, event_seqs) t (webhook, event)
    cross join lateral (select a.ctid from hookpost_private.attempts a where a.webhook = t.webhook and a.event = t.event offset 0) a
  ));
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
  delete from hookpost_private.allowances a where a.webhook = any (keys);
  delete from hookpost_private.webhooks w where w.key = any (keys);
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
-- Name: dispatch_state; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.dispatch_state AS
( SELECT dispatch_states.tick,
    dispatch_states.taken_through,
    dispatch_states.snapshot,
    dispatch_states.recheck_from,
    dispatch_states.lane_floor,
    dispatch_states.lease_floor
   FROM hookpost_private.dispatch_states
  ORDER BY dispatch_states.tick DESC
 LIMIT 1)
UNION ALL
 SELECT 0 AS tick,
    0 AS taken_through,
    '1:1:'::pg_snapshot AS snapshot,
    NULL::xid8 AS recheck_from,
    0 AS lane_floor,
    0 AS lease_floor
 LIMIT 1;


--
-- Name: open_requests; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.open_requests AS
 SELECT r.webhook,
    r.event,
    r.unwritten
   FROM hookpost_private.leases l,
    LATERAL UNNEST(l.webhooks, l.events, l.unwritten) r(webhook, event, unwritten)
  WHERE (l.id >= ( SELECT s.lease_floor
           FROM hookpost_private.dispatch_state s));


--
-- Name: resend_obstacle(hookpost_private.deliveries); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.resend_obstacle(d hookpost_private.deliveries) RETURNS text
    LANGUAGE sql STABLE
    RETURN (SELECT CASE WHEN (w.open_generation = 0) THEN 'inactive'::text WHEN ((resend_obstacle.d).status <> 'pending'::hookpost_private.delivery_status) THEN NULL::text WHEN (EXISTS (SELECT FROM hookpost_private.open_requests o WHERE ((o.webhook = (resend_obstacle.d).webhook) AND (o.event = (resend_obstacle.d).event)))) THEN 'sending'::text WHEN (((resend_obstacle.d).generation = w.open_generation) AND ((resend_obstacle.d).due_at >= (statement_timestamp() - '01:00:00'::interval))) THEN 'pending'::text ELSE NULL::text END AS "case" FROM hookpost_private.webhooks w WHERE (w.key = (resend_obstacle.d).webhook));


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
  if pg_sequence_last_value('hookpost_private.bell') > 0 then
    perform setval('hookpost_private.bell', 0), case when s.notify then pg_notify('hookpost', '') end
    from hookpost.settings s;
  end if;
  return null;
end
$$;


--
-- Name: save_dispatch(hookpost_private.dispatch_states); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.save_dispatch(state hookpost_private.dispatch_states) RETURNS void
    LANGUAGE plpgsql
    AS $$
begin
  with replaced as (
    delete from hookpost_private.dispatch_states s
    where s.ctid = (select s.ctid from hookpost_private.dispatch_states s order by s.tick desc limit 1)
  )
  insert into hookpost_private.dispatch_states values (state.*);
end
$$;


--
-- Name: save_settings(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.save_settings() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
declare
  stored hookpost_private.stored_settings;
begin
  new := hookpost_private.checked_settings(new);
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
-- Name: subscribes(text[], jsonb, text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.subscribes(patterns text[], filter jsonb, type text, data jsonb) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    RETURN ((type ~~ ANY (patterns)) AND ((filter IS NULL) OR (data @> filter)));


--
-- Name: sweep(integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.sweep(batch_size integer) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
declare
  job hookpost_private.sweeps;
  waiting tid[];
  swept integer;
  postponed record;
begin
  if not exists (select from hookpost_private.sweeps) then
    return false;
  end if;

  with taken as (
    delete from hookpost_private.sweeps s
    where s.ctid = any (array(select s.ctid from hookpost_private.sweeps s where s.event is not null order by s.id limit batch_size))
    returning s.webhook, s.event
  )
  select array_agg(t.webhook) as webhooks, array_agg(t.event) as seqs into postponed from taken t;
  perform hookpost_private.cut_off(postponed.webhooks, postponed.seqs);

  for job in select * from hookpost_private.sweeps s where s.event is null order by s.id limit batch_size loop
    waiting := array(
      select d.ctid
      from hookpost_private.deliveries d
      where d.webhook = job.webhook and d.status = 'pending'
        and d.generation <> (select w.open_generation from hookpost_private.webhooks w where w.key = job.webhook)
        and d.event not in (select o.event from hookpost_private.open_requests o where o.webhook = job.webhook)
      order by d.type, d.created_at
      limit batch_size
    );
    update hookpost_private.deliveries d
    set status = 'failed', due_at = null, position = null, error = hookpost_private.disabled_error()
    where d.ctid = any (array(select d.ctid from hookpost_private.deliveries d where d.ctid = any (waiting) for no key update skip locked));
    get diagnostics swept = row_count;

    delete from hookpost_private.sweeps s where s.id = job.id;
    -- Rows that are left or locked get another turn, after the other webhooks'.
    if swept < cardinality(waiting) or swept = batch_size then
      insert into hookpost_private.sweeps (webhook) values (job.webhook);
    end if;
    batch_size := batch_size - swept - 10;
    if batch_size <= 0 then
      return true;
    end if;
  end loop;
  return false;
end
$$;


--
-- Name: take_in(hookpost_private.dispatch_states, bigint, integer); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.take_in(INOUT state hookpost_private.dispatch_states, last_seq bigint, wanted integer, OUT seqs int8multirange, OUT drawn bigint, OUT more boolean) RETURNS record
    LANGUAGE plpgsql
    AS $$
declare
  batch_size constant integer := 2000;
  sample_size constant integer := 16;
  fresh int8multirange;
  own_id xid8;
  look record;
begin
  drawn := least(last_seq - state.taken_through, batch_size);
  if drawn = 0 and not exists (
    select from hookpost_private.unseen u where u.horizon >= least(state.recheck_from, pg_snapshot_xmin(state.snapshot))
  ) then
    more := false;
    return;
  elsif drawn > sample_size then
    select least(drawn, ceil(wanted / nullif(avg(cardinality(e.webhooks)), 0))) into drawn
    from (select e.webhooks from hookpost_private.events e where e.seq > state.taken_through order by e.seq limit sample_size) e;
  end if;
  if drawn > 0 then
    fresh := int8multirange(int8range(state.taken_through, state.taken_through + drawn, '(]'));
    own_id := pg_current_xact_id();
  end if;

  -- One statement, so that the snapshot it keeps is the one under which it looked.
  with suspects as materialized (
    select u.*, sum(u.width) over (order by u.horizon) - u.width as ahead
    from (
      select u.ctid as place, u.horizon, u.seqs, (select sum(upper(r) - lower(r)) from unnest(u.seqs) r) as width
      from hookpost_private.unseen u
      where u.horizon >= least(state.recheck_from, pg_snapshot_xmax(state.snapshot), (
        select min(ended) from pg_snapshot_xip(state.snapshot) ended
        where ended not in (select pg_snapshot_xip(pg_current_snapshot()))
      ))
      order by u.horizon
      limit batch_size + 1
    ) u
  ),
  cut as (
    select min(s.horizon) as horizon from suspects s where s.ahead >= batch_size
  ),
  looked as materialized (
    select s.place, s.horizon, s.seqs, v.visible,
      -- A stored horizon in the future comes from another cluster, through a dump.
      s.seqs = v.visible or s.horizon <= pg_snapshot_xmin(pg_current_snapshot())
        or (s.place is not null and s.horizon >= pg_snapshot_xmax(pg_current_snapshot())) as is_settled
    from (
      select s.place, s.horizon, s.seqs from suspects s where s.ahead < batch_size
      union all
      select null, own_id, fresh from cut where cut.horizon is null and fresh is not null
    ) s
    cross join lateral (
      select coalesce(range_agg(int8range(e.seq, e.seq + 1)), '{}')
      from unnest(s.seqs) r
      cross join lateral (select e.seq from hookpost_private.events e where e.seq >= lower(r) and e.seq < upper(r) offset 0) e
    ) v (visible)
  )
  select
    pg_current_snapshot() as snapshot,
    (select cut.horizon from cut) as recheck_from,
    count(*) > 0 as did_look,
    range_agg(l.visible) as visible,
    array_agg(l.place) filter (where l.place is not null and (l.is_settled or l.visible <> '{}')) as outdated,
    array_agg((l.horizon, l.seqs - l.visible)::hookpost_private.unseen)
      filter (where not l.is_settled and (l.place is null or l.visible <> '{}')) as still_unseen
  into look
  from looked l;

  if look.recheck_from is not null then
    drawn := 0;
  end if;
  more := look.recheck_from is not null or state.taken_through + drawn < last_seq;
  if not look.did_look then
    return;
  end if;

  state.taken_through := state.taken_through + drawn;
  state.snapshot := look.snapshot;
  state.recheck_from := look.recheck_from;
  if look.outdated is not null then
    delete from hookpost_private.unseen u where u.ctid = any (look.outdated);
  end if;
  if look.still_unseen is not null then
    insert into hookpost_private.unseen select * from unnest(look.still_unseen);
  end if;
  seqs := nullif(look.visible, '{}');
end
$$;


--
-- Name: targets(text, text, jsonb); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.targets(account text, type text, data jsonb) RETURNS TABLE(account_key integer, webhooks integer[], generations integer[])
    LANGUAGE sql STABLE
    BEGIN ATOMIC
 SELECT min(w.account_key) AS min,
     COALESCE(array_agg(w.key) FILTER (WHERE hookpost_private.subscribes(w.patterns, w.filter, targets.type, targets.data)), '{}'::integer[]) AS "coalesce",
     COALESCE(array_agg(w.open_generation) FILTER (WHERE hookpost_private.subscribes(w.patterns, w.filter, targets.type, targets.data)), '{}'::integer[]) AS "coalesce"
    FROM hookpost_private.webhooks w
   WHERE ((w.account = targets.account) AND (w.deleted_at IS NULL))
  HAVING ((min(w.account_key) IS NOT NULL) AND (pg_current_xact_id() IS NOT NULL));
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
  cross join lateral (
    select d.id, d.type, d.error, d.status from hookpost_private.deliveries d where d.webhook = r.webhook and d.event = r.event offset 0
  ) d
  where not r.succeeded and d.status = 'failed' and not starts_with(d.type, 'hookpost.');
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
  insert into hookpost_private.events (account_key, id, type, webhooks, generations, occurred_at, version, data)
  select t.account_key, hookpost_private.delivery_id(w.id, topic || ' ' || occasion)::text, 'hookpost.' || topic, t.webhooks, t.generations,
    clock_timestamp(), '1', hookpost_private.compact_json(d.data)
  from hookpost_private.webhooks w
  cross join lateral (select details || jsonb_build_object('accountId', w.account, 'webhookId', w.id)) d (data)
  cross join lateral hookpost_private.targets(settings.operator_account, 'hookpost.' || topic, d.data) t
  where w.key = webhook and w.account <> settings.operator_account and w.deleted_at is null
  on conflict (account_key, id) do nothing;
end
$$;


--
-- Name: tend(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.tend(environment text, OUT any_due boolean, OUT mail_waiting boolean, OUT wait_ms integer) RETURNS record
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_bitmapscan TO 'off'
    SET jit TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    SET lock_timeout TO '5s'
    AS $$
declare
  batch_size constant integer := 2000;
  state hookpost_private.dispatch_states := hookpost_private.begin_dispatch();
  settings hookpost.settings := hookpost_private.settings_for(environment);
  last_saved hookpost_private.dispatch_states;
  due record;
  more boolean;
begin
  perform hookpost_private.expire_leases(state, settings);
  perform hookpost_private.apply_pauses();
  update hookpost_private.purges set is_ready = true where not is_ready;
  more := hookpost_private.sweep(batch_size);
  due := hookpost_private.admit_due(state, batch_size);
  state := due.state;
  any_due := due.admitted > 0;

  -- With nothing live, the floors stop at the last save, so an idle database is not written to.
  select * into last_saved from hookpost_private.dispatch_state;
  state.lane_floor := coalesce((select min(l.turn) from hookpost_private.lanes l where l.turn >= state.lane_floor), state.tick);
  state.lease_floor := coalesce((select min(l.id) from hookpost_private.leases l where l.id >= state.lease_floor), state.tick);
  if any_due
    or least(state.lane_floor, last_saved.tick) > last_saved.lane_floor
    or least(state.lease_floor, last_saved.tick) > last_saved.lease_floor
  then
    perform hookpost_private.save_dispatch(state);
  end if;

  mail_waiting := not settings.hold_sending and exists (select from hookpost_private.mails m where m.due_at <= statement_timestamp());
  wait_ms := case
    when more or due.admitted = batch_size then 0
    when any_due or last_saved.tick > state.tick - 5000000 then 250
    else 1000
  end;
end
$$;


--
-- Name: update_health(hookpost.settings, hookpost_private.result[]); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.update_health(settings hookpost.settings, results hookpost_private.result[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
declare
  slow_ms constant integer := 1000;
  webhook_results record;
  result hookpost_private.result;
  stored hookpost_private.health;
  health hookpost_private.health;
  any_pause boolean := false;
begin
  -- Most batches hold only quick successes of healthy webhooks, and end here.
  if not exists (
    select from (select r.webhook, bool_and(r.succeeded and r.duration_ms < slow_ms) as is_well from unnest(results) r group by r.webhook) r
    where not r.is_well or exists (select from hookpost_private.health h where h.webhook = r.webhook offset 0)
  ) then
    return;
  elsif settings.operator_account is not null then
    perform hookpost_private.tell_failures(settings, results);
  end if;

  for webhook_results in
    select r.*, h.health
    from (
      select (r.result).webhook, (r.result).generation, array_agg(r.result order by r.n) as results,
        bool_and((r.result).succeeded and (r.result).duration_ms < slow_ms) as is_well
      from (select unnest(results) as result, generate_subscripts(results, 1) as n) r
      group by 1, 2
    ) r
    left join lateral (select h as health from hookpost_private.health h where h.webhook = r.webhook offset 0) h on true
    where (not r.is_well or (h.health).webhook is not null)
      and exists (select from hookpost_private.webhooks w where w.key = r.webhook and w.open_generation = r.generation offset 0)
  loop
    stored := webhook_results.health;
    health := stored;
    if health.generation is distinct from webhook_results.generation then
      health := null;
      health.webhook := webhook_results.webhook;
      health.generation := webhook_results.generation;
      health.consecutive_failures := 0;
      health.slow := false;
    end if;

    foreach result in array webhook_results.results loop
      exit when health.pause_due is not null;
      -- An interruption that is made up for says nothing about the receiver.
      continue when result.duration_ms is null and result.interruptions < 2;
      health.slow := coalesce(result.duration_ms >= slow_ms, health.slow);
      if result.succeeded then
        health.consecutive_failures := 0;
        health.failing_since := null;
        health.last_failed_at := null;
      else
        health.failing_since := coalesce(health.failing_since, result.started_at);
        health.last_failed_at := result.started_at;
        if result.status_code = 410 or result.number > cardinality(settings.retry_schedule) then
          health.consecutive_failures := health.consecutive_failures + 1;
          health.pause_due := case
            when result.status_code = 410 then 'gone'
            when health.consecutive_failures >= settings.pause_after then 'failures'
          end;
        end if;
      end if;
    end loop;

    any_pause := any_pause or health.pause_due is not null;
    if health.failing_since is null and not health.slow then
      delete from hookpost_private.health h where h.webhook = health.webhook;
    elsif health is distinct from stored then
      insert into hookpost_private.health values (health.*)
      on conflict (webhook) do update
      set generation = excluded.generation, consecutive_failures = excluded.consecutive_failures, slow = excluded.slow,
        failing_since = excluded.failing_since, last_failed_at = excluded.last_failed_at, pause_due = excluded.pause_due;
    end if;
  end loop;

  if any_pause then
    perform hookpost_private.apply_pauses();
  end if;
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
-- Name: url_host(text); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.url_host(url text) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN "substring"(url, '://(\[[^]]*\]|[^:/?#]*)'::text);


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
-- Name: wait_for_upgrade(); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.wait_for_upgrade() RETURNS void
    LANGUAGE sql
    RETURN pg_advisory_xact_lock_shared(('01101000011011110110111101101011'::"bit")::integer, ('01110101011100000110011101110010'::"bit")::integer);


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

  -- A webhook that last failed before the end of an outage or a hold has to fail once more: it may be fine.
  select * into outage from hookpost_private.outage;
  due := array(
    select f from hookpost_private.failing_webhooks f
    where f.failing_since <= since and f.last_failed_at > coalesce(outage.judged_at, '-infinity')
      and not exists (select from hookpost_private.warnings n where n.webhook = f.webhook offset 0)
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
  fields text := 'jsonb_build_object(';
  arguments integer := 0;
begin
  for col in
    select a.attname::text as name, a.atttypid as type
    from pg_attribute a
    where a.attrelid = source and a.attnum > 0 and a.attgenerated <> 'v'
      and (watch -> 'columns' ? a.attname or a.attname = watch ->> 'account_column')
      -- A query sees the catalogue of its snapshot, which can be older than the table. This sees today's.
      and (pg_identify_object_as_address('pg_class'::regclass, source, a.attnum)).object_names[3] = a.attname
  loop
    if col.name = watch ->> 'account_column' then
      account := format(case col.type when 'bpchar'::regtype then 'rtrim(concat(r.%I))' else 'concat(r.%I)' end, col.name);
    end if;
    continue when not watch -> 'columns' ? col.name;
    -- A function takes 100 arguments at most.
    fields := fields || case when arguments = 0 then '' when arguments % 100 = 0 then ') || jsonb_build_object(' else ', ' end;
    arguments := arguments + 2;
    -- The coalesce strips a domain. Short values of most built-in types need no care, but
    -- compression can make very deep jsonb short.
    fields := fields || format(
      case when col.type >= 16384 or col.type in ('json'::regtype, 'json[]'::regtype)
        then '%1$L, hookpost_private.careful_json(coalesce(r.%2$I, null))'
        else '%1$L, case when pg_typeof(r.%2$I)::oid <> %3$s or pg_column_size(r.%2$I) > 2000 %4$s
          then hookpost_private.careful_json(coalesce(r.%2$I, null)) else to_jsonb(r.%2$I) end'
      end,
      coalesce(watch -> 'rename' ->> col.name, col.name), col.name, col.type,
      case when col.type in ('jsonb'::regtype, 'jsonb[]'::regtype) then format('or pg_column_compression(r.%I) is not null', col.name) end
    );
  end loop;
  return account || ' as account, ' || fields || ') as record';
end
$_$;


--
-- Name: watched_events(jsonb, refcursor, refcursor); Type: FUNCTION; Schema: hookpost_private; Owner: -
--

CREATE FUNCTION hookpost_private.watched_events(watch jsonb, old_rows refcursor, new_rows refcursor) RETURNS TABLE(account text, type text, data jsonb, compact text, resource_url text)
    LANGUAGE plpgsql
    AS $$
declare
  prefix text := watch ->> 'event_prefix';
  template text := watch ->> 'resource_url';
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
        if w.signing not in ('hmac', 'standard', 'ed25519') then
          perform hookpost_private.refuse(field, format('%s is not a scheme', hookpost_private.shown(w.signing)),
            'Use hmac, standard or ed25519.');
        end if;
      when 'secret' then
        secret := hookpost_private.checked_line(field, coalesce(hookpost_private.json_text(field, given), hookpost_private.new_secret()), 255);
        if secret is null then
          perform hookpost_private.refuse(field, 'must not be empty', 'Leave it out to have one generated.');
        elsif secret ~ '^whpk_' then
          perform hookpost_private.refuse(field, 'starts with whpk_, which marks a public key');
        elsif secret is distinct from w.secret then
          w.secret := secret;
          w.private_key := hookpost_private.random_key();
          w.overlap_until := null;
        end if;
      else
        perform hookpost_private.refuse('changes', format('%s is not a field of a webhook', hookpost_private.shown(field)),
          'The fields are url, events, filter, headers, secret, description, signing, max_in_flight and rate_limit.');
    end case;
  end loop;

  if w.signing = 'standard' and not hookpost_private.is_standard_secret(w.secret) then
    perform hookpost_private.refuse('secret', 'must be whsec_ and base64 for standard signing', 'Have one generated.');
  elsif w.signing = 'standard' and w.overlap_until > clock_timestamp() and exists (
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
-- Name: unseen; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.unseen (
    horizon xid8 NOT NULL,
    seqs int8multirange NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay='0');


--
-- Name: untaken_events; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.untaken_events AS
 SELECT e.seq,
    e.occurred_at,
    e.created_at,
    e.account_key,
    e.id,
    e.type,
    e.webhooks,
    e.generations,
    e.version,
    e.resource_url,
    e.data
   FROM ((hookpost_private.dispatch_state s
     CROSS JOIN LATERAL ( SELECT (s.taken_through + 1) AS "?column?",
            '9223372036854775807'::bigint AS "?column?"
        UNION ALL
         SELECT lower(r.r) AS lower,
            upper(r.r) AS upper
           FROM unnest(ARRAY( SELECT unnest(u.seqs) AS unnest
                   FROM hookpost_private.unseen u
                  WHERE (u.horizon >= LEAST(s.recheck_from, pg_snapshot_xmin(s.snapshot))))) r(r)) span(first, beyond))
     CROSS JOIN LATERAL ( SELECT e_1.seq,
            e_1.occurred_at,
            e_1.created_at,
            e_1.account_key,
            e_1.id,
            e_1.type,
            e_1.webhooks,
            e_1.generations,
            e_1.version,
            e_1.resource_url,
            e_1.data
           FROM hookpost_private.events e_1
          WHERE ((e_1.seq >= span.first) AND (e_1.seq < span.beyond))
         OFFSET 0) e);


--
-- Name: untaken_deliveries; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.untaken_deliveries AS
 SELECT u.id,
    u.webhook,
    u.webhook_id,
    u.open_generation,
    u.generation,
    u.is_pending,
    u.is_being_sent,
    u.event,
    u.account_key,
    u.event_id,
    u.type,
    u.version,
    u.occurred_at,
    u.created_at,
    u.resource_url,
    u.data
   FROM ( SELECT hookpost_private.delivery_id(w.id, e.id) AS id,
            w.key AS webhook,
            w.id AS webhook_id,
            w.open_generation,
            t.generation,
            (t.generation = w.open_generation) AS is_pending,
            false AS is_being_sent,
            e.seq AS event,
            e.account_key,
            e.id AS event_id,
            e.type,
            e.version,
            e.occurred_at,
            e.created_at,
            e.resource_url,
            e.data
           FROM ((hookpost_private.untaken_events e
             CROSS JOIN LATERAL UNNEST(e.webhooks, e.generations) t(webhook, generation))
             JOIN hookpost_private.webhooks w ON ((w.key = t.webhook)))
          WHERE (t.generation > 0)
        UNION ALL
         SELECT o.unwritten,
            w.key,
            w.id,
            w.open_generation,
            e.generations[array_position(e.webhooks, w.key)] AS generations,
            true,
            true,
            e.seq,
            e.account_key,
            e.id,
            e.type,
            e.version,
            e.occurred_at,
            e.created_at,
            e.resource_url,
            e.data
           FROM ((hookpost_private.open_requests o
             JOIN hookpost_private.webhooks w ON ((w.key = o.webhook)))
             CROSS JOIN LATERAL ( SELECT e_1.seq,
                    e_1.occurred_at,
                    e_1.created_at,
                    e_1.account_key,
                    e_1.id,
                    e_1.type,
                    e_1.webhooks,
                    e_1.generations,
                    e_1.version,
                    e_1.resource_url,
                    e_1.data
                   FROM hookpost_private.events e_1
                  WHERE (e_1.seq = o.event)
                 OFFSET 0) e)
          WHERE (o.unwritten IS NOT NULL)) u
  WHERE (NOT (EXISTS ( SELECT
           FROM hookpost_private.deliveries d
          WHERE ((d.webhook = u.webhook) AND (d.event = u.event))
         OFFSET 0)));


--
-- Name: deliveries; Type: VIEW; Schema: hookpost; Owner: -
--

CREATE VIEW hookpost.deliveries AS
 SELECT d.id,
    w.id AS webhook_id,
    (a.id COLLATE "default") AS account,
    (d.type COLLATE "default") AS event,
    (e.id COLLATE "default") AS event_id,
        CASE
            WHEN c.cut_off THEN 'failed'::text
            ELSE (d.status)::text
        END AS status,
    (d.attempts + ((d.interruptions > 0))::integer) AS attempts,
        CASE
            WHEN (d.generation = w.open_generation) THEN d.due_at
            ELSE NULL::timestamp with time zone
        END AS next_attempt_at,
        CASE
            WHEN c.cut_off THEN hookpost_private.disabled_error()
            ELSE d.error
        END AS error,
    (hookpost_private.envelope(d.id, e.type, e.version, e.occurred_at, a.id, e.resource_url, e.data) COLLATE "default") AS body,
    d.created_at
   FROM ((((hookpost_private.deliveries d
     JOIN hookpost_private.webhooks w ON ((w.key = d.webhook)))
     JOIN hookpost_private.accounts a ON ((a.key = w.account_key)))
     JOIN hookpost_private.events e ON (((e.seq = d.event) AND (e.account_key = a.key))))
     CROSS JOIN LATERAL ( SELECT ((d.status = 'pending'::hookpost_private.delivery_status) AND (d.generation <> w.open_generation) AND (NOT ((d.webhook, d.event) IN ( SELECT o.webhook,
                    o.event
                   FROM hookpost_private.open_requests o)))) AS "?column?") c(cut_off))
UNION ALL
 SELECT u.id,
    u.webhook_id,
    (a.id COLLATE "default") AS account,
    (u.type COLLATE "default") AS event,
    (u.event_id COLLATE "default") AS event_id,
        CASE
            WHEN u.is_pending THEN 'pending'::text
            ELSE 'failed'::text
        END AS status,
    0 AS attempts,
        CASE
            WHEN (u.generation = u.open_generation) THEN u.created_at
            ELSE NULL::timestamp with time zone
        END AS next_attempt_at,
        CASE
            WHEN (NOT u.is_pending) THEN hookpost_private.disabled_error()
            ELSE NULL::text
        END AS error,
    (hookpost_private.envelope(u.id, u.type, u.version, u.occurred_at, a.id, u.resource_url, u.data) COLLATE "default") AS body,
    u.created_at
   FROM (hookpost_private.untaken_deliveries u
     JOIN hookpost_private.accounts a ON ((a.key = u.account_key)));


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
    response text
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
    t.response
   FROM (((hookpost_private.deliveries d
     JOIN hookpost_private.webhooks w ON ((w.key = d.webhook)))
     JOIN hookpost_private.accounts a ON ((a.key = w.account_key)))
     CROSS JOIN LATERAL ( SELECT t_1.number,
            t_1.started_at,
            t_1.duration_ms,
            t_1.status_code,
            t_1.error,
            t_1.response
           FROM hookpost_private.attempts t_1
          WHERE ((t_1.webhook = d.webhook) AND (t_1.event = d.event))
        UNION ALL
         SELECT d.attempts,
            d.attempted_at,
            d.duration_ms,
            d.status_code,
            NULL::text,
            NULL::text
          WHERE (d.status = 'succeeded'::hookpost_private.delivery_status)) t);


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
    e.resource_url
   FROM (hookpost_private.events e
     JOIN hookpost_private.accounts a ON ((a.key = e.account_key)));


--
-- Name: health; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.health (
    webhook integer NOT NULL,
    generation integer NOT NULL,
    consecutive_failures integer NOT NULL,
    slow boolean NOT NULL,
    failing_since timestamp with time zone,
    last_failed_at timestamp with time zone,
    pause_due text
);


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
    w.created_at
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
-- Name: destinations; Type: VIEW; Schema: hookpost_private; Owner: -
--

CREATE VIEW hookpost_private.destinations AS
 SELECT w.key,
    w.id,
    w.account,
    w.open_generation,
    w.url,
    w.signing,
        CASE
            WHEN (w.headers <> '{}'::jsonb) THEN ARRAY( SELECT unnest(ARRAY[h.key, h.value]) AS unnest
               FROM jsonb_each_text(w.headers) h(key, value))
            ELSE NULL::text[]
        END AS headers,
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
        END) AS private_keys
   FROM hookpost_private.webhooks w;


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
-- Name: feed_horizons; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.feed_horizons (
    account_key integer NOT NULL,
    "position" bigint NOT NULL
);


--
-- Name: lanes; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.lanes (
    turn bigint NOT NULL,
    after bigint NOT NULL,
    webhook integer NOT NULL,
    generation integer NOT NULL
)
WITH (vacuum_truncate=off, autovacuum_vacuum_cost_delay='0');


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
    id bigint NOT NULL,
    account_key integer NOT NULL,
    is_ready boolean DEFAULT false NOT NULL
);


--
-- Name: purges_id_seq; Type: SEQUENCE; Schema: hookpost_private; Owner: -
--

ALTER TABLE hookpost_private.purges ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookpost_private.purges_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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
-- Name: sweeps_id_seq; Type: SEQUENCE; Schema: hookpost_private; Owner: -
--

ALTER TABLE hookpost_private.sweeps ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME hookpost_private.sweeps_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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
-- Name: unrecovered; Type: TABLE; Schema: hookpost_private; Owner: -
--

CREATE TABLE hookpost_private.unrecovered (
    webhook integer NOT NULL,
    since timestamp with time zone NOT NULL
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
-- Name: events seq; Type: DEFAULT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.events ALTER COLUMN seq SET DEFAULT nextval('hookpost_private.event_seq'::regclass);


--
-- Data for Name: invoices; Type: TABLE DATA; Schema: billing; Owner: -
--

INSERT INTO billing.invoices VALUES (1, 'watching', 12.50);


--
-- Data for Name: accounts; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (1, 'gone', 'Müller & Co', '{ops@example.com}', 'de', '2020-01-01 07:53:55.085698+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (2, 'late', NULL, '{}', 'en', '2020-01-01 07:53:55.376537+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (3, 'done', NULL, '{}', 'en', '2020-01-01 07:53:55.453808+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (4, 'failed', NULL, '{}', 'en', '2020-01-01 07:53:55.477034+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (5, 'untried', NULL, '{}', 'en', '2020-01-01 07:53:55.574101+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (6, 'watching', NULL, '{}', 'en', '2020-01-01 07:53:55.592462+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (7, 'recovered', NULL, '{}', 'en', '2020-01-01 07:53:55.622476+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (8, 'retrying', NULL, '{}', 'en', '2020-01-01 07:53:57.137238+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (9, 'standard', NULL, '{}', 'en', '2020-01-01 07:53:57.153031+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (10, 'ed25519', NULL, '{}', 'en', '2020-01-01 07:53:57.174473+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (11, 'custom', NULL, '{}', 'en', '2020-01-01 07:53:57.190273+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (12, 'leased-retry', NULL, '{}', 'en', '2020-01-01 07:53:58.037097+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (13, 'paused', NULL, '{}', 'en', '2020-01-01 07:53:58.06188+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (14, 'resumed', NULL, '{}', 'en', '2020-01-01 07:53:58.105944+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (15, 'deleted', NULL, '{}', 'en', '2020-01-01 07:53:58.145812+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (17, 'interrupted', NULL, '{}', 'en', '2020-01-01 07:53:59.71302+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (18, 'leased', NULL, '{}', 'en', '2020-01-01 07:53:59.88521+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (19, 'in-lane', NULL, '{}', 'en', '2020-01-01 07:54:00.073479+00');
INSERT INTO hookpost_private.accounts OVERRIDING SYSTEM VALUE VALUES (20, 'untaken', NULL, '{}', 'en', '2020-01-01 07:54:00.300532+00');


--
-- Data for Name: allowances; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.allowances VALUES (11, '2020-01-01 07:53:57.50963+00', 49);


--
-- Data for Name: attempts; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.attempts VALUES (4, '2020-01-01 07:53:56.413857+00', 3, 1, 415, 503, NULL, 'Störung 503');
INSERT INTO hookpost_private.attempts VALUES (5, '2020-01-01 07:53:56.412671+00', 4, 1, 416, 410, NULL, 'Störung 410');
INSERT INTO hookpost_private.attempts VALUES (10, '2020-01-01 07:53:57.578869+00', 9, 1, 143, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (9, '2020-01-01 07:53:57.591128+00', 8, 1, 142, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (8, '2020-01-01 07:53:57.561351+00', 8, 1, 172, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (11, '2020-01-01 07:53:57.572168+00', 10, 1, 161, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (13, '2020-01-01 07:53:57.591685+00', 11, 1, 155, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (15, '2020-01-01 07:53:58.812157+00', 13, 1, 631, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (18, '2020-01-01 07:53:58.821596+00', 14, 1, 621, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (14, '2020-01-01 07:53:58.821863+00', 12, 1, 622, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (16, '2020-01-01 07:53:58.822129+00', 13, 1, 655, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (20, '2020-01-01 07:53:58.820681+00', 16, 1, 656, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (19, '2020-01-01 07:53:58.821267+00', 15, 1, 656, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (17, '2020-01-01 07:53:58.822394+00', 13, 1, 682, 500, NULL, 'Störung 500');
INSERT INTO hookpost_private.attempts VALUES (21, '2020-01-01 07:53:59.764347+00', 17, 1, NULL, NULL, 'interrupted', NULL);


--
-- Data for Name: deliveries; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.deliveries VALUES (6, '2020-01-01 07:53:55.611172+00', '821e8fe3-021e-559d-88aa-41144590338e', 6, 1, 'succeeded', 33, 1, 0, 200, 369, '2020-01-01 07:53:56.414993+00', NULL, NULL, 'invoice.created', NULL);
INSERT INTO hookpost_private.deliveries VALUES (1, '2020-01-01 07:53:55.409838+00', '5856f983-8c3f-54cc-971d-3e4f3f9fabf7', 1, 1, 'succeeded', 32, 1, 0, 200, 431, '2020-01-01 07:53:56.397488+00', NULL, NULL, 'invoice.paid', NULL);
INSERT INTO hookpost_private.deliveries VALUES (2, '2020-01-01 07:53:55.467839+00', '6e7fa5e5-8dee-5d14-86cc-15a7a4a37601', 2, 1, 'succeeded', 32, 1, 0, 200, 416, '2020-01-01 07:53:56.41321+00', NULL, NULL, 'invoice.paid', NULL);
INSERT INTO hookpost_private.deliveries VALUES (3, '2020-01-01 07:53:55.468176+00', 'ddbe627a-2573-51e0-b697-f57468afb3ed', 2, 1, 'succeeded', 32, 1, 0, 200, 415, '2020-01-01 07:53:56.414106+00', NULL, NULL, 'invoice.paid', NULL);
INSERT INTO hookpost_private.deliveries VALUES (4, '2020-01-01 07:53:55.486866+00', 'abbebb94-f233-587b-a5fe-d992681aebb5', 3, 1, 'failed', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:56.413857+00', NULL, NULL, 'invoice.paid', 'HTTP 503');
INSERT INTO hookpost_private.deliveries VALUES (5, '2020-01-01 07:53:55.562213+00', '9df07ede-53c2-51f7-bcb4-d79fe0832acf', 4, 1, 'failed', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:56.412671+00', NULL, NULL, 'invoice.paid', 'HTTP 410');
INSERT INTO hookpost_private.deliveries VALUES (7, '2020-01-01 07:53:55.666837+00', 'd58d49f7-8e85-5f95-a0e2-00e5c777ff61', 7, 2, 'succeeded', 32, 1, 0, 200, 81, '2020-01-01 07:53:56.784846+00', NULL, NULL, 'invoice.paid', NULL);
INSERT INTO hookpost_private.deliveries VALUES (10, '2020-01-01 07:53:57.166376+00', 'fa505f91-b9e8-5ad0-bbaf-4540a0e7abe8', 9, 1, 'pending', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:57.578869+00', '2020-01-01 08:58:42.214896+00', NULL, 'invoice.paid', 'HTTP 500');
INSERT INTO hookpost_private.deliveries VALUES (9, '2020-01-01 07:53:57.142047+00', 'abd9fb1d-8abe-5f7d-bc34-7b05abc8c2f8', 8, 1, 'pending', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:57.591128+00', '2020-01-01 08:58:38.226797+00', NULL, 'invoice.paid', 'HTTP 500');
INSERT INTO hookpost_private.deliveries VALUES (8, '2020-01-01 07:53:57.141912+00', '5361228a-4957-539c-b1e2-3f0e3760c3e4', 8, 1, 'pending', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:57.561351+00', '2020-01-01 08:54:16.097967+00', NULL, 'invoice.paid', 'HTTP 500');
INSERT INTO hookpost_private.deliveries VALUES (11, '2020-01-01 07:53:57.184706+00', 'c1b4a0d6-cec5-57e7-a132-63d8ee8365cf', 10, 1, 'pending', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:57.572168+00', '2020-01-01 08:56:53.053745+00', NULL, 'invoice.paid', 'HTTP 500');
INSERT INTO hookpost_private.deliveries VALUES (13, '2020-01-01 07:53:57.196172+00', '19a918d5-2379-5a97-b27a-5daa60829eec', 11, 1, 'pending', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:57.591685+00', '2020-01-01 08:54:38.664676+00', NULL, 'invoice.paid', 'HTTP 500');
INSERT INTO hookpost_private.deliveries VALUES (18, '2020-01-01 07:53:58.127584+00', '3229aed6-095b-56c5-b9be-07f2a9ac40a3', 14, 1, 'pending', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:58.821596+00', '2020-01-01 08:57:39.39318+00', NULL, 'invoice.paid', 'HTTP 500');
INSERT INTO hookpost_private.deliveries VALUES (16, '2020-01-01 07:53:58.085423+00', '092d792a-f674-5aee-8e61-da74af8ca364', 13, 1, 'pending', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:58.822129+00', '2020-01-01 08:56:09.797047+00', NULL, 'invoice.paid', 'HTTP 500');
INSERT INTO hookpost_private.deliveries VALUES (20, '2020-01-01 07:53:58.194057+00', '663c8414-965f-564d-8416-15018aeac870', 16, 1, 'pending', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:58.820681+00', '2020-01-01 08:58:46.136838+00', NULL, 'invoice.paid', 'HTTP 500');
INSERT INTO hookpost_private.deliveries VALUES (19, '2020-01-01 07:53:58.158322+00', 'edc5475b-4ece-5ff5-91ef-dcfbfb009ac9', 15, 1, 'pending', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:58.821267+00', '2020-01-01 08:55:50.388769+00', NULL, 'invoice.paid', 'HTTP 500');
INSERT INTO hookpost_private.deliveries VALUES (17, '2020-01-01 07:53:58.085601+00', '468aefa6-bf9b-5021-8ff6-4bb44b7d1df5', 13, 1, 'pending', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:58.822394+00', '2020-01-01 08:57:44.562647+00', NULL, 'invoice.paid', 'HTTP 500');
INSERT INTO hookpost_private.deliveries VALUES (14, '2020-01-01 07:53:58.053206+00', 'b23e34a4-5db9-550c-9051-6a6f0ae30e8e', 12, 1, 'pending', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:58.821863+00', '2020-01-01 07:53:59.831224+00', 1577865239848425, 'invoice.paid', 'HTTP 500');
INSERT INTO hookpost_private.deliveries VALUES (21, '2020-01-01 07:53:59.733019+00', 'dfc19902-0f5b-546d-85b5-f8f112637334', 17, 1, 'pending', 32, 0, 1, NULL, NULL, '2020-01-01 07:53:59.764347+00', '2020-01-01 07:53:59.971146+00', 1577865239967517, 'invoice.paid', 'interrupted');
INSERT INTO hookpost_private.deliveries VALUES (25, '2020-01-01 07:54:00.093936+00', '0face16f-37f3-5298-bffe-a285bb8ac46d', 19, 1, 'pending', 32, 0, 0, NULL, NULL, NULL, '2020-01-01 07:54:00.093936+00', 1577865240106925, 'invoice.paid', NULL);
INSERT INTO hookpost_private.deliveries VALUES (26, '2020-01-01 07:54:00.094133+00', 'ed94377b-d56f-5a29-8bda-75c69e20460d', 19, 1, 'pending', 32, 0, 0, NULL, NULL, NULL, '2020-01-01 07:54:00.094133+00', 1577865240106926, 'invoice.paid', NULL);
INSERT INTO hookpost_private.deliveries VALUES (27, '2020-01-01 07:54:00.094305+00', '6eaa03bb-fb10-5718-b65d-d35d70edb1e7', 19, 1, 'pending', 32, 0, 0, NULL, NULL, NULL, '2020-01-01 07:54:00.094305+00', 1577865240106927, 'invoice.paid', NULL);
INSERT INTO hookpost_private.deliveries VALUES (15, '2020-01-01 07:53:58.085156+00', '8f24bc42-b237-58ac-881b-eee0ddc8d6dd', 13, 1, 'failed', 32, 1, 0, NULL, NULL, '2020-01-01 07:53:58.812157+00', NULL, NULL, 'invoice.paid', 'Webhook is disabled or deleted.');


--
-- Data for Name: dispatch_states; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.dispatch_states VALUES (1577865240106928, 27, '816:819:816', NULL, 1577865239967518, 1577865239862751);


--
-- Data for Name: event_types; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.event_types VALUES ('invoice.paid', '1', 'An invoice was paid.', '{"type": "object"}', '{"n": 1}', '2020-01-01 07:53:55.083842+00');


--
-- Data for Name: events; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.events VALUES (1, '2020-01-01 07:53:55.409773+00', '2020-01-01 07:53:55.409838+00', 2, 'c0bbf47a-066c-463e-bb57-b559e526ae05', 'invoice.paid', '{1}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (2, '2020-01-01 07:53:55.467817+00', '2020-01-01 07:53:55.467839+00', 3, '56976ac4-3e18-4ff8-9785-338b2fe49e99', 'invoice.paid', '{2}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (3, '2020-01-01 07:53:55.468159+00', '2020-01-01 07:53:55.468176+00', 3, 'c05deb37-0118-4224-8f7f-d6b9deb183e4', 'invoice.paid', '{2}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (4, '2020-01-01 07:53:55.486844+00', '2020-01-01 07:53:55.486866+00', 4, '4eee4e31-25a1-4a0b-9a55-59eb17dd2fe0', 'invoice.paid', '{3}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (5, '2020-01-01 07:53:55.562185+00', '2020-01-01 07:53:55.562213+00', 1, '72d8d87c-5880-4fa1-ae96-a5d72f465d82', 'invoice.paid', '{4}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (6, '2020-01-01 07:53:55.611154+00', '2020-01-01 07:53:55.611172+00', 6, '3e3fc720-1a1f-4334-ac53-501d86aff361', 'invoice.created', '{6}', '{1}', '1', NULL, '{"record":{"id":1,"total":12.50}}');
INSERT INTO hookpost_private.events VALUES (7, '2020-01-01 07:53:55.666814+00', '2020-01-01 07:53:55.666837+00', 7, '14db5f55-088b-4ac4-b40c-54dd28cfe32e', 'invoice.paid', '{7}', '{0}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (8, '2020-01-01 07:53:57.141894+00', '2020-01-01 07:53:57.141912+00', 8, 'a63435c7-0108-40d7-a318-c8359f28ac81', 'invoice.paid', '{8}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (9, '2020-01-01 07:53:57.142035+00', '2020-01-01 07:53:57.142047+00', 8, '10dac620-530f-46fc-ad6b-5156b9959583', 'invoice.paid', '{8}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (10, '2020-01-01 07:53:57.166332+00', '2020-01-01 07:53:57.166376+00', 9, '1462f01d-3c7f-4a2f-9bbf-f2e1606f566e', 'invoice.paid', '{9}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (11, '2020-01-01 07:53:57.184676+00', '2020-01-01 07:53:57.184706+00', 10, '592aec8c-1c90-41d6-90ef-7d0950641394', 'invoice.paid', '{10}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (12, '2020-01-01 07:53:57.195948+00', '2020-01-01 07:53:57.195987+00', 11, '4ccd9fbb-9650-481c-ae94-0b88103687d3', 'invoice.paid', '{}', '{}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (13, '2020-01-01 07:53:57.19615+00', '2020-01-01 07:53:57.196172+00', 11, 'bb9b8f0b-b484-4293-93f3-1a66e040dae6', 'invoice.paid', '{11}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (14, '2020-01-01 07:53:58.053184+00', '2020-01-01 07:53:58.053206+00', 12, '414eb6b9-c642-468f-9ff7-340000a72ad9', 'invoice.paid', '{12}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (15, '2020-01-01 07:53:58.08513+00', '2020-01-01 07:53:58.085156+00', 13, 'd01e0080-6ea0-464c-983c-aa8fd6c998c5', 'invoice.paid', '{13}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (16, '2020-01-01 07:53:58.085403+00', '2020-01-01 07:53:58.085423+00', 13, 'b491c7b0-00c5-44c1-8c14-383db83bf076', 'invoice.paid', '{13}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (17, '2020-01-01 07:53:58.085584+00', '2020-01-01 07:53:58.085601+00', 13, 'ac148d7f-7e15-4b0a-80ea-cf30ef8bc8ef', 'invoice.paid', '{13}', '{1}', '1', NULL, '{"n":3,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (18, '2020-01-01 07:53:58.127552+00', '2020-01-01 07:53:58.127584+00', 14, 'cd20cc72-e600-4a25-ba54-18d48d58ea2b', 'invoice.paid', '{14}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (19, '2020-01-01 07:53:58.158291+00', '2020-01-01 07:53:58.158322+00', 15, '4149d1a7-cad8-4d0a-8414-a02368fe304d', 'invoice.paid', '{15}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (20, '2020-01-01 07:53:58.194028+00', '2020-01-01 07:53:58.194057+00', 16, 'a8f54f77-3dcd-4da4-b12d-156494e3a669', 'invoice.paid', '{16}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (21, '2020-01-01 07:53:59.732999+00', '2020-01-01 07:53:59.733019+00', 17, '88241c4b-fcc1-4818-a9a7-d725109c1c3c', 'invoice.paid', '{17}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (22, '2020-01-01 07:53:59.918772+00', '2020-01-01 07:53:59.918792+00', 18, '39b7265e-ba45-42bf-a6cb-bdc61f72895a', 'invoice.paid', '{18}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (23, '2020-01-01 07:53:59.918933+00', '2020-01-01 07:53:59.918945+00', 18, '6b18658c-41ee-44d9-9a03-33993379fbc3', 'invoice.paid', '{18}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (24, '2020-01-01 07:54:00.069732+00', '2020-01-01 07:54:00.069807+00', 2, '59e02711-360e-4617-857c-1aed337d1c7b', 'invoice.sent', '{1}', '{1}', '1', NULL, '{}');
INSERT INTO hookpost_private.events VALUES (25, '2020-01-01 07:54:00.093907+00', '2020-01-01 07:54:00.093936+00', 19, '51f8de05-6616-4418-959c-efd68c17132f', 'invoice.paid', '{19}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (26, '2020-01-01 07:54:00.094116+00', '2020-01-01 07:54:00.094133+00', 19, '8fcf9062-9f40-42b2-a0f9-c6a82f0c74ff', 'invoice.paid', '{19}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (27, '2020-01-01 07:54:00.094262+00', '2020-01-01 07:54:00.094305+00', 19, 'ceeb1a8b-14da-4c8e-ba14-4d5197781ae7', 'invoice.paid', '{19}', '{1}', '1', NULL, '{"n":3,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (28, '2020-01-01 07:54:00.217921+00', '2020-01-01 07:54:00.217945+00', 14, '1d6faf37-188a-43bf-8c73-2699e06c7a13', 'invoice.paid', '{14}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (29, '2020-01-01 07:54:00.238051+00', '2020-01-01 07:54:00.238075+00', 14, 'e3026dd8-e107-4c82-a933-a15b1967b613', 'invoice.paid', '{14}', '{0}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (30, '2020-01-01 07:54:00.253307+00', '2020-01-01 07:54:00.253328+00', 14, 'cf1204c2-f333-40b0-be15-abcda79dab49', 'invoice.paid', '{14}', '{2}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (31, '2020-01-01 07:54:00.281217+00', '2020-01-01 07:54:00.281237+00', 16, 'b667a9c4-642b-40ee-a2dd-e429966e6705', 'invoice.paid', '{16}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (32, '2020-01-01 07:54:00.309927+00', '2020-01-01 07:54:00.309956+00', 20, 'd2f2e4d2-718c-4eef-9e4e-0dd7456ba131', 'invoice.paid', '{20}', '{1}', '1', NULL, '{"n":1,"note":"Grüße \"✓\""}');
INSERT INTO hookpost_private.events VALUES (33, '2020-01-01 07:54:00.310097+00', '2020-01-01 07:54:00.310109+00', 20, 'ee81a6d5-768a-4d34-9ace-2a9c3253b0f3', 'invoice.paid', '{20}', '{1}', '1', NULL, '{"n":2,"note":"Grüße \"✓\""}');


--
-- Data for Name: feed; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.feed VALUES (1, 1577865236267498, 2);
INSERT INTO hookpost_private.feed VALUES (2, 1577865236267499, 3);
INSERT INTO hookpost_private.feed VALUES (3, 1577865236267500, 3);
INSERT INTO hookpost_private.feed VALUES (4, 1577865236267501, 4);
INSERT INTO hookpost_private.feed VALUES (5, 1577865236267502, 1);
INSERT INTO hookpost_private.feed VALUES (6, 1577865236267503, 6);
INSERT INTO hookpost_private.feed VALUES (7, 1577865236267504, 7);
INSERT INTO hookpost_private.feed VALUES (8, 1577865237416042, 8);
INSERT INTO hookpost_private.feed VALUES (9, 1577865237416043, 8);
INSERT INTO hookpost_private.feed VALUES (10, 1577865237416044, 9);
INSERT INTO hookpost_private.feed VALUES (11, 1577865237416045, 10);
INSERT INTO hookpost_private.feed VALUES (12, 1577865237416046, 11);
INSERT INTO hookpost_private.feed VALUES (13, 1577865237416047, 11);
INSERT INTO hookpost_private.feed VALUES (14, 1577865238669863, 12);
INSERT INTO hookpost_private.feed VALUES (15, 1577865238669864, 13);
INSERT INTO hookpost_private.feed VALUES (16, 1577865238669865, 13);
INSERT INTO hookpost_private.feed VALUES (17, 1577865238669866, 13);
INSERT INTO hookpost_private.feed VALUES (18, 1577865238669867, 14);
INSERT INTO hookpost_private.feed VALUES (19, 1577865238669868, 15);
INSERT INTO hookpost_private.feed VALUES (20, 1577865238669869, 16);
INSERT INTO hookpost_private.feed VALUES (21, 1577865239763631, 17);
INSERT INTO hookpost_private.feed VALUES (22, 1577865239950246, 18);
INSERT INTO hookpost_private.feed VALUES (23, 1577865239950247, 18);
INSERT INTO hookpost_private.feed VALUES (25, 1577865240106925, 19);
INSERT INTO hookpost_private.feed VALUES (26, 1577865240106926, 19);
INSERT INTO hookpost_private.feed VALUES (27, 1577865240106927, 19);


--
-- Data for Name: feed_horizons; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: health; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.health VALUES (3, 1, 1, false, '2020-01-01 07:53:56.413857+00', '2020-01-01 07:53:56.413857+00', NULL);
INSERT INTO hookpost_private.health VALUES (4, 1, 1, false, '2020-01-01 07:53:56.412671+00', '2020-01-01 07:53:56.412671+00', NULL);
INSERT INTO hookpost_private.health VALUES (9, 1, 0, false, '2020-01-01 07:53:57.578869+00', '2020-01-01 07:53:57.578869+00', NULL);
INSERT INTO hookpost_private.health VALUES (8, 1, 0, false, '2020-01-01 07:53:57.591128+00', '2020-01-01 07:53:57.561351+00', NULL);
INSERT INTO hookpost_private.health VALUES (10, 1, 0, false, '2020-01-01 07:53:57.572168+00', '2020-01-01 07:53:57.572168+00', NULL);
INSERT INTO hookpost_private.health VALUES (11, 1, 0, false, '2020-01-01 07:53:57.591685+00', '2020-01-01 07:53:57.591685+00', NULL);
INSERT INTO hookpost_private.health VALUES (12, 1, 0, false, '2020-01-01 07:53:58.821863+00', '2020-01-01 07:53:58.821863+00', NULL);
INSERT INTO hookpost_private.health VALUES (14, 1, 0, false, '2020-01-01 07:53:58.821596+00', '2020-01-01 07:53:58.821596+00', NULL);
INSERT INTO hookpost_private.health VALUES (13, 1, 0, false, '2020-01-01 07:53:58.812157+00', '2020-01-01 07:53:58.822394+00', NULL);
INSERT INTO hookpost_private.health VALUES (15, 1, 0, false, '2020-01-01 07:53:58.821267+00', '2020-01-01 07:53:58.821267+00', NULL);
INSERT INTO hookpost_private.health VALUES (16, 1, 0, false, '2020-01-01 07:53:58.820681+00', '2020-01-01 07:53:58.820681+00', NULL);


--
-- Data for Name: lanes; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.lanes VALUES (1577865239967518, 1577865239967516, 17, 1);
INSERT INTO hookpost_private.lanes VALUES (1577865240106928, 1577865240106924, 19, 1);


--
-- Data for Name: leases; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.leases VALUES (1577865239862751, '2020-01-01 07:53:59.862915+00', '2020-01-01 07:55:19.871136+00', '{12}', '{14}', '{NULL}');
INSERT INTO hookpost_private.leases VALUES (1577865239950245, '2020-01-01 07:53:59.950408+00', '2020-01-01 07:55:19.951344+00', '{18,18}', '{22,23}', '{5e14b165-ac09-5508-82db-773b3aab6455,6a9c0bf5-fcc3-55fd-902f-8c74ec1622ce}');


--
-- Data for Name: mails; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.mails VALUES ('a2c45e7e-a8c6-49f2-bbb6-b1ae9164c5c8', 1, 4, 'gone', 'ops@example.com', '2020-01-01 07:53:56.412671+00', '2020-01-01 07:53:56.929142+00', '2020-01-01 07:53:56.929153+00', 0, NULL);


--
-- Data for Name: older_secrets; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.older_secrets VALUES (10, '2020-01-01 07:53:58.014484+00', '2020-01-02 07:53:58.014484+00', 'whsec_13c/jRfmsbsjse9/swCYhfvSagZxWI+/2ogpi+6/O8Y=', '\x1234e0eca0c0c91d3a1a840765ba6a750b2f57a4f0c29c5bf7ae6818b7f45dad');
INSERT INTO hookpost_private.older_secrets VALUES (20, '2020-01-01 07:54:00.320151+00', '2020-01-02 07:54:00.320151+00', 'whsec_ej1cmYinR6gH8UbLk8I015Fn2RqoMpleV/6CZmGx9fk=', '\x485af18ea21ef0c45f00043718d973200700aab5b87677fc65476b76df67b78a');


--
-- Data for Name: outage; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: purges; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.purges OVERRIDING SYSTEM VALUE VALUES (1, 16, false);


--
-- Data for Name: retention_pass; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.retention_pass VALUES (true, NULL, '2020-01-01 07:53:56.713998+00');


--
-- Data for Name: schema_history; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.schema_history VALUES (1, 'core', '2026-12-30T07:53:52.16895682Z', '18067695438326901370');
INSERT INTO hookpost_private.schema_history VALUES (2, 'portal', '2026-12-30T07:53:52.805808836Z', '12375075774237651870');
INSERT INTO hookpost_private.schema_history VALUES (3, 'features', '2026-12-30T07:53:52.843747342Z', '4551334709374327109');


--
-- Data for Name: stored_settings; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.stored_settings VALUES (true, NULL, '{01:00:00}', NULL, '00:01:00', NULL, '100 years', '{127.0.0.1/32}', 'https://hooks.example.com', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);


--
-- Data for Name: sweeps; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.sweeps OVERRIDING SYSTEM VALUE VALUES (4, 13, NULL);
INSERT INTO hookpost_private.sweeps OVERRIDING SYSTEM VALUE VALUES (5, 14, NULL);
INSERT INTO hookpost_private.sweeps OVERRIDING SYSTEM VALUE VALUES (6, 15, NULL);
INSERT INTO hookpost_private.sweeps OVERRIDING SYSTEM VALUE VALUES (7, 16, NULL);


--
-- Data for Name: test_quotas; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: tests; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: tokens; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.tokens VALUES ('86f86992-5dbc-4eb4-bd92-1b4151c767d8', '\xabc420efb5f6cc4910a87dfd7a5a2c7919e0ba469207890170dcedc71882ba78', 'link', 3, NULL, 'manage', NULL, '2020-01-01 07:54:00.377824+00', '2020-01-01 08:54:00.377832+00', NULL);
INSERT INTO hookpost_private.tokens VALUES ('87ac8f03-f676-4161-a261-8aa35cf597d0', '\x7de04b1494c78161bcf503ce73a5991e0284575186dd64e08dd029a83d454109', 'api_key', 3, NULL, 'manage', 'reports', '2020-01-01 07:54:00.386145+00', NULL, 'CiS8');


--
-- Data for Name: unrecovered; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: unseen; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.unseen VALUES ('819', '{[24,25)}');


--
-- Data for Name: warnings; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--



--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (1, 2, 1, DEFAULT, 32, '42befd88-7c01-416f-af4b-3cce61537adf', '2020-01-01 07:53:55.387142+00', 'late', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/late', 'whsec_J1WwV0LK9djyLqpowoSfJvegqEoEiIeR/ar4VRski/0=', '\x013198b2343568e93ff560a4653d851d7c0985466eebde7ef19e2a4bb6bf776c', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (2, 3, 1, DEFAULT, 32, 'eb193934-b8c6-454e-a235-47a793ffad69', '2020-01-01 07:53:55.455078+00', 'done', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/done', 'whsec_56PfV9GHHaKsQBhR02Lz9mAIqULr284aqKeL4NuU7GM=', '\xf2cf912335663e7686aa663ebede4c062fdc6a030baedaf2bf163c1009b73d32', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (3, 4, 1, DEFAULT, 32, '27f14116-00f0-4a35-a2da-cacd3ded0f31', '2020-01-01 07:53:55.47817+00', 'failed', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/failed', 'whsec_dW4f0Unf3Lpm+wPNv26dygUKDfIyx5iBj3v57f0bJ04=', '\xf994f564975fcffea048b6eea5f42662fde4d8b157303163ed968842a8aa1db6', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (5, 5, 1, DEFAULT, 32, '8f6531bd-9666-415f-aa22-a8fd6b628fbc', '2020-01-01 07:53:55.575232+00', 'untried', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/untried', 'whsec_hC4vm0tT/rPcCNn3DDg2/tNZgi3u98dVX0BqieZxZZQ=', '\x49252b7d0abaff580421ea7f0b2534f1ae8f2ad5c6798ece8e53a9360dc032b9', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (6, 6, 1, DEFAULT, 32, 'a267534b-d4d4-49f5-8a48-61f9aa93763b', '2020-01-01 07:53:55.594396+00', 'watching', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/watching', 'whsec_elh8q6/STi9W1DHMocfnLnb48ud/qIlTkfIxUDnCJIE=', '\x75a6f18cb52349d0851361f15a35da267a3150dbf8a423edcc41a124605cd358', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (7, 7, 2, DEFAULT, 32, '5f50724b-f009-416a-af1f-c4f66f446b0e', '2020-01-01 07:53:55.623628+00', 'recovered', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/recovered', 'whsec_kZJ/EgLF3kIxZ0776CAi5Q5QluFDiZ7UCg9QFazBpTo=', '\xc833023f30e6f520cef72b90de04f639d35d631486b329d4fd67d2d84dddbdc2', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (4, 1, 1, DEFAULT, 32, '1c7a36a8-9980-4b00-ae7f-93dd4875665f', '2020-01-01 07:53:55.506936+00', 'gone', '{%}', NULL, NULL, 'gone', '2020-01-01 07:53:56.911735+00', NULL, NULL, 'hmac', 'https://127.0.0.1:42943/gone', 'whsec_K/i2Ff0ZpeFiIOHGkvzbjVIEze5UI92V1f5MEXoDFq4=', '\xf2b10b19a5b757d4aa398070deaaa80c3021d43b82fb4474d80e936bdfc8abf2', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (8, 8, 1, DEFAULT, 32, 'c238b22a-ee36-4b29-b764-a260f1020499', '2020-01-01 07:53:57.13834+00', 'retrying', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/retrying', 'whsec_tjHuiyvkmaNWBoDCFGam4yk2lTOWDI+ykgyVnHT7hFg=', '\x406256f7529e23acadd942f9ecf29985b8d7f4cac7e9a71db159f106b482ccb5', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (9, 9, 1, DEFAULT, 32, 'e6cecc83-0803-4f34-a332-9b6db2809e80', '2020-01-01 07:53:57.154107+00', 'standard', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'standard', 'https://127.0.0.1:42943/standard', 'whsec_TIDWus++tX3LlVnx8yhDHK2GrfIqu9ZqWzjvXD9pglY=', '\x76a951ed852d15b562569241f5f473eb0d36f5e063e70f6106424d974a64806c', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (11, 11, 1, DEFAULT, 2, '7ff3c85c-c57b-4b51-a991-dcabd8697b23', '2020-01-01 07:53:57.191672+00', 'custom', '{invoice.%}', '{"n": 2}', 50, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/custom', 'a secret of their own', '\x4325bc209587a947678bcea34aaf293f935b57ffc6ef85e4ce3839d818640891', '{"X-Key": "k3y"}', '{invoice.*}', 'Büro');
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (10, 10, 1, DEFAULT, 32, 'ee4ad073-ca43-4cc6-b09f-687ac9157a66', '2020-01-01 07:53:57.175454+00', 'ed25519', '{%}', NULL, NULL, NULL, NULL, NULL, '2020-01-02 07:53:58.014484+00', 'ed25519', 'https://127.0.0.1:42943/ed25519', 'whsec_Y2Ixt9BQmK5VUFFWRfj1frexFnO3KDGypf3KKd19kZw=', '\x291d4be87fc88bc9433b9a72a4f2f83d37c2d176f6697e1f6649d574a65c8e9f', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (12, 12, 1, DEFAULT, 32, 'cd56d909-b962-4849-942e-798124e8893c', '2020-01-01 07:53:58.038296+00', 'leased-retry', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/leased-retry', 'whsec_KDyowNELUKhXUkXZDT7Zs92vNDEx/TjXENb6z7V2XJI=', '\xdf0cf9d59cb2e9b63c034eb23cc7b0b7f2c8d5863e7d057f41ef240466acd262', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (17, 17, 1, DEFAULT, 32, '6e41a2ea-e7a5-4f9b-bc53-cede5811960b', '2020-01-01 07:53:59.714421+00', 'interrupted', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/interrupted', 'whsec_h1IhxO5AHGhimllo0Y8QfGHemXptGXTt5usKVK8GN8M=', '\xa0c4692441573af6fa14d1fdc32474886296687f745dc40d32a0ed95d47eee70', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (18, 18, 1, DEFAULT, 32, '94da7841-8941-40ca-b154-f94bb04bdee7', '2020-01-01 07:53:59.886438+00', 'leased', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/leased', 'whsec_vhxW2AI4AMQaoeYsf87dZt5YyyUaiOqSXlKdIQmu5bI=', '\xfeed723f5347331864bf6237ed0af7387574b838dd57a4e7054fea83887a71a9', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (19, 19, 1, DEFAULT, 32, 'befa2148-73e1-4fe2-aafc-5fa2b4293580', '2020-01-01 07:54:00.074442+00', 'in-lane', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/in-lane', 'whsec_bh62HXak0M49wIHIUA2yWy+Sk4IV9BlB2cdEmrOor8w=', '\xa41a1dbaa56f5ce967c7118a243bf214bfdf802cf7816c2909b9fa6857c604df', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (13, 13, 1, DEFAULT, 32, 'a1b41e4b-25f1-4bde-be38-1b055385277a', '2020-01-01 07:53:58.062969+00', 'paused', '{%}', NULL, NULL, 'manual', '2020-01-01 07:54:00.163752+00', NULL, NULL, 'hmac', 'https://127.0.0.1:42943/paused', 'whsec_vitKR8bmVGDAaI3xiVT7GE92P1djjTOeDpO5F2VLKPU=', '\xb80cce53985d140364f5e342d3ccf6d269ececcb4e2550c939e623ec2bdb0f72', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (14, 14, 2, DEFAULT, 32, 'ce1c2cc0-d02f-49b6-905b-33b973acd617', '2020-01-01 07:53:58.107409+00', 'resumed', '{%}', NULL, NULL, NULL, NULL, NULL, NULL, 'hmac', 'https://127.0.0.1:42943/resumed', 'whsec_ZVQ08oW05/htKWK0SZzj7ZpK28E/G8assg9JQ87s3WI=', '\x0eac140400468a527ccd3e85687fb8d78985023c148f58af491c85d020ecb69e', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (15, 15, 1, DEFAULT, 32, 'cddcc949-e798-4411-b67d-968e7e9ed51e', '2020-01-01 07:53:58.147232+00', 'deleted', '{%}', NULL, NULL, NULL, NULL, '2020-01-01 07:54:00.26999+00', NULL, 'hmac', '', '', '\x', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (16, 16, 1, DEFAULT, 32, '22540d0e-747e-48fe-be9a-d4e3afeb7b62', '2020-01-01 07:53:58.169771+00', 'erased', '{%}', NULL, NULL, NULL, NULL, '2020-01-01 07:54:00.288086+00', NULL, 'hmac', '', '', '\x', '{}', '{*}', NULL);
INSERT INTO hookpost_private.webhooks OVERRIDING SYSTEM VALUE VALUES (20, 20, 1, DEFAULT, 32, '9fadbc1c-a3f5-41d6-b1d5-6900752e1136', '2020-01-01 07:54:00.301626+00', 'untaken', '{%}', NULL, NULL, NULL, NULL, NULL, '2020-01-02 07:54:00.320151+00', 'hmac', 'https://127.0.0.1:42943/untaken', 'whsec_C0ivg16Vovf1dMNRCHEIGo1kY9HX/OySJmbmxTPFIpc=', '\x9995c6ec149c505ba5af3c980d627d004c71919f157bac558e4f9a9dab20f704', '{}', '{*}', NULL);


--
-- Data for Name: workers; Type: TABLE DATA; Schema: hookpost_private; Owner: -
--

INSERT INTO hookpost_private.workers VALUES ('31cb60b8-c39a-45df-9aa1-ab2f8ef3c9ae', '0.1.0', '2020-01-01 07:53:56.592518+00', '2020-01-01 07:53:56.592518+00');
INSERT INTO hookpost_private.workers VALUES ('a0f8e97d-a34e-4aea-b58d-c5fe2d827d8d', '0.1.0', '2020-01-01 07:53:57.508775+00', '2020-01-01 07:53:57.508775+00');
INSERT INTO hookpost_private.workers VALUES ('4807a201-53e3-40b4-81fa-57841da17465', '0.1.0', '2020-01-01 07:53:58.767371+00', '2020-01-01 07:53:58.767371+00');


--
-- Name: invoices_id_seq; Type: SEQUENCE SET; Schema: billing; Owner: -
--

SELECT pg_catalog.setval('billing.invoices_id_seq', 1, true);


--
-- Name: accounts_key_seq; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.accounts_key_seq', 20, true);


--
-- Name: bell; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.bell', 0, true);


--
-- Name: event_seq; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.event_seq', 33, true);


--
-- Name: purges_id_seq; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.purges_id_seq', 1, true);


--
-- Name: sweeps_id_seq; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.sweeps_id_seq', 7, true);


--
-- Name: webhooks_key_seq; Type: SEQUENCE SET; Schema: hookpost_private; Owner: -
--

SELECT pg_catalog.setval('hookpost_private.webhooks_key_seq', 20, true);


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
-- Name: dispatch_states dispatch_states_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.dispatch_states
    ADD CONSTRAINT dispatch_states_pkey PRIMARY KEY (tick);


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
-- Name: health health_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.health
    ADD CONSTRAINT health_pkey PRIMARY KEY (webhook);


--
-- Name: lanes lanes_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (turn);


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
-- Name: stored_settings stored_settings_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.stored_settings
    ADD CONSTRAINT stored_settings_pkey PRIMARY KEY (singleton);


--
-- Name: sweeps sweeps_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.sweeps
    ADD CONSTRAINT sweeps_pkey PRIMARY KEY (id);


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
-- Name: unrecovered unrecovered_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.unrecovered
    ADD CONSTRAINT unrecovered_pkey PRIMARY KEY (webhook);


--
-- Name: unseen unseen_pkey; Type: CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.unseen
    ADD CONSTRAINT unseen_pkey PRIMARY KEY (horizon);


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
-- Name: deliveries_due; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX deliveries_due ON hookpost_private.deliveries USING btree (due_at) WHERE ((status = 'pending'::hookpost_private.delivery_status) AND ("position" IS NULL));


--
-- Name: deliveries_failed; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX deliveries_failed ON hookpost_private.deliveries USING btree (webhook, type, created_at, event) WHERE (status = 'failed'::hookpost_private.delivery_status);


--
-- Name: deliveries_in_lane; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX deliveries_in_lane ON hookpost_private.deliveries USING btree (webhook, "position") WHERE ("position" IS NOT NULL);


--
-- Name: deliveries_pending; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX deliveries_pending ON hookpost_private.deliveries USING btree (webhook, type, created_at, event) WHERE (status = 'pending'::hookpost_private.delivery_status);


--
-- Name: deliveries_succeeded; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX deliveries_succeeded ON hookpost_private.deliveries USING btree (webhook, type, created_at, event) WHERE (status = 'succeeded'::hookpost_private.delivery_status);


--
-- Name: feed_of_account; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX feed_of_account ON hookpost_private.feed USING btree (account_key, "position");


--
-- Name: health_pause_due; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX health_pause_due ON hookpost_private.health USING btree (webhook) WHERE (pause_due IS NOT NULL);


--
-- Name: lanes_of_webhook; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX lanes_of_webhook ON hookpost_private.lanes USING btree (webhook, ((turn + 0)));


--
-- Name: mails_due; Type: INDEX; Schema: hookpost_private; Owner: -
--

CREATE INDEX mails_due ON hookpost_private.mails USING btree (due_at);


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
-- Name: stored_settings follow_strictness; Type: TRIGGER; Schema: hookpost_private; Owner: -
--

CREATE TRIGGER follow_strictness AFTER INSERT OR UPDATE ON hookpost_private.stored_settings FOR EACH STATEMENT EXECUTE FUNCTION hookpost_private.follow_strictness();


--
-- Name: events ring_bell; Type: TRIGGER; Schema: hookpost_private; Owner: -
--

CREATE CONSTRAINT TRIGGER ring_bell AFTER INSERT ON hookpost_private.events DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION hookpost_private.ring_bell();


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
-- Name: unrecovered unrecovered_webhook_fkey; Type: FK CONSTRAINT; Schema: hookpost_private; Owner: -
--

ALTER TABLE ONLY hookpost_private.unrecovered
    ADD CONSTRAINT unrecovered_webhook_fkey FOREIGN KEY (webhook) REFERENCES hookpost_private.webhooks(key) ON DELETE CASCADE;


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
-- Name: FUNCTION create_webhook(account text, url text, events text[], headers jsonb, secret text, description text, signing text, max_in_flight integer, rate_limit integer, filter jsonb); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.create_webhook(account text, url text, events text[], headers jsonb, secret text, description text, signing text, max_in_flight integer, rate_limit integer, filter jsonb) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.create_webhook(account text, url text, events text[], headers jsonb, secret text, description text, signing text, max_in_flight integer, rate_limit integer, filter jsonb) TO test_app;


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
-- Name: FUNCTION emit(account text, event text, data jsonb, event_id text, occurred_at timestamp with time zone, version text, resource_url text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.emit(account text, event text, data jsonb, event_id text, occurred_at timestamp with time zone, version text, resource_url text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.emit(account text, event text, data jsonb, event_id text, occurred_at timestamp with time zone, version text, resource_url text) TO test_app;
GRANT ALL ON FUNCTION hookpost.emit(account text, event text, data jsonb, event_id text, occurred_at timestamp with time zone, version text, resource_url text) TO test_reader;


--
-- Name: FUNCTION grant_access(role name, part text); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.grant_access(role name, part text) FROM PUBLIC;


--
-- Name: FUNCTION component_name(type text, version text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.component_name(type text, version text) FROM PUBLIC;


--
-- Name: FUNCTION component_ref(name text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.component_ref(name text) FROM PUBLIC;


--
-- Name: FUNCTION schema_definitions(schema jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.schema_definitions(schema jsonb) FROM PUBLIC;


--
-- Name: FUNCTION data_components(root text, schema jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.data_components(root text, schema jsonb) FROM PUBLIC;


--
-- Name: FUNCTION envelope(delivery uuid, type text, version text, occurred_at timestamp with time zone, account text, resource_url text, data text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.envelope(delivery uuid, type text, version text, occurred_at timestamp with time zone, account text, resource_url text, data text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.envelope(delivery uuid, type text, version text, occurred_at timestamp with time zone, account text, resource_url text, data text) TO test_app;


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
-- Name: FUNCTION portal_link(account text, valid_for interval, webhook uuid, read_only boolean); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.portal_link(account text, valid_for interval, webhook uuid, read_only boolean) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.portal_link(account text, valid_for interval, webhook uuid, read_only boolean) TO test_app;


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
-- Name: FUNCTION rotate_secret(webhook uuid, overlap interval); Type: ACL; Schema: hookpost; Owner: -
--

REVOKE ALL ON FUNCTION hookpost.rotate_secret(webhook uuid, overlap interval) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost.rotate_secret(webhook uuid, overlap interval) TO test_app;


--
-- Name: FUNCTION find_webhook(webhook uuid, for_change boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.find_webhook(webhook uuid, for_change boolean) FROM PUBLIC;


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
-- Name: FUNCTION admit_due(INOUT state hookpost_private.dispatch_states, batch_size integer, OUT admitted integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.admit_due(INOUT state hookpost_private.dispatch_states, batch_size integer, OUT admitted integer) FROM PUBLIC;


--
-- Name: TABLE api_keys; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.api_keys TO test_app;


--
-- Name: FUNCTION api_key_json(api_key uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.api_key_json(api_key uuid) FROM PUBLIC;


--
-- Name: FUNCTION apply_pauses(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.apply_pauses() FROM PUBLIC;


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
-- Name: FUNCTION begin_dispatch(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.begin_dispatch() FROM PUBLIC;


--
-- Name: FUNCTION careful_json(value anyelement); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.careful_json(value anyelement) FROM PUBLIC;


--
-- Name: FUNCTION check_letter_case(webhook uuid, kept text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.check_letter_case(webhook uuid, kept text[]) FROM PUBLIC;


--
-- Name: FUNCTION check_resolved(url text, addresses inet[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.check_resolved(url text, addresses inet[]) FROM PUBLIC;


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
-- Name: FUNCTION checked_id(argument text, value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_id(argument text, value text) FROM PUBLIC;


--
-- Name: FUNCTION checked_line(argument text, value text, max_length integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_line(argument text, value text, max_length integer) FROM PUBLIC;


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
-- Name: FUNCTION checked_settings(s hookpost.settings); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_settings(s hookpost.settings) FROM PUBLIC;


--
-- Name: FUNCTION checked_subscription(events jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.checked_subscription(events jsonb) FROM PUBLIC;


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
-- Name: FUNCTION claim(INOUT state hookpost_private.dispatch_states, INOUT room hookpost_private.room, INOUT lease hookpost_private.leases, OUT backlog boolean, OUT moved boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.claim(INOUT state hookpost_private.dispatch_states, INOUT room hookpost_private.room, INOUT lease hookpost_private.leases, OUT backlog boolean, OUT moved boolean) FROM PUBLIC;


--
-- Name: FUNCTION claim_mail(environment text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.claim_mail(environment text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.claim_mail(environment text) TO test_worker;


--
-- Name: FUNCTION claim_tests(environment text, most integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.claim_tests(environment text, most integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.claim_tests(environment text, most integer) TO test_worker;


--
-- Name: FUNCTION clean_up(worker uuid, version text, environment text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.clean_up(worker uuid, version text, environment text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.clean_up(worker uuid, version text, environment text) TO test_worker;


--
-- Name: FUNCTION compact_json(data jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.compact_json(data jsonb) FROM PUBLIC;


--
-- Name: FUNCTION count_open(state hookpost_private.dispatch_states, lease hookpost_private.leases); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.count_open(state hookpost_private.dispatch_states, lease hookpost_private.leases) FROM PUBLIC;


--
-- Name: FUNCTION cut_off(webhooks integer[], seqs bigint[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.cut_off(webhooks integer[], seqs bigint[]) FROM PUBLIC;


--
-- Name: FUNCTION define_is_strict(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.define_is_strict() FROM PUBLIC;


--
-- Name: FUNCTION sha1(data bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.sha1(data bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.sha1(data bytea) TO test_app;


--
-- Name: FUNCTION delivery_id(webhook uuid, event_id text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.delivery_id(webhook uuid, event_id text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.delivery_id(webhook uuid, event_id text) TO test_app;


--
-- Name: FUNCTION delivery_json(id uuid, webhook_id uuid, event text, event_id text, status text, attempts integer, next_attempt_at timestamp with time zone, error text, created_at timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.delivery_json(id uuid, webhook_id uuid, event text, event_id text, status text, attempts integer, next_attempt_at timestamp with time zone, error text, created_at timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION disabled_error(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.disabled_error() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.disabled_error() TO test_app;


--
-- Name: FUNCTION disk_use(OUT total text, OUT last_day text, OUT largest_accounts text[], OUT their_sizes text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.disk_use(OUT total text, OUT last_day text, OUT largest_accounts text[], OUT their_sizes text[]) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.disk_use(OUT total text, OUT last_day text, OUT largest_accounts text[], OUT their_sizes text[]) TO test_app;
GRANT ALL ON FUNCTION hookpost_private.disk_use(OUT total text, OUT last_day text, OUT largest_accounts text[], OUT their_sizes text[]) TO test_worker;


--
-- Name: FUNCTION emit_changes(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.emit_changes() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.emit_changes() TO test_app;


--
-- Name: FUNCTION end_torn_calls(OUT ended integer, OUT wait_ms integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.end_torn_calls(OUT ended integer, OUT wait_ms integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.end_torn_calls(OUT ended integer, OUT wait_ms integer) TO test_worker;


--
-- Name: FUNCTION end_warnings(settings hookpost.settings); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.end_warnings(settings hookpost.settings) FROM PUBLIC;


--
-- Name: FUNCTION ensure_account(account text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.ensure_account(account text) FROM PUBLIC;


--
-- Name: FUNCTION exchange(environment text, slots integer, free_slots integer, bytes bigint, free_bytes bigint, leases bigint[], webhooks integer[], events bigint[], started_ago_us bigint[], durations_ms integer[], status_codes smallint[], errors text[], responses text[], OUT lease bigint, OUT lease_size integer, OUT lease_bytes bigint, OUT deferred integer[], OUT wait_ms integer, OUT report_early boolean, OUT tests_waiting boolean, OUT brand text, OUT request_timeout_ms integer, OUT allowed_networks text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.exchange(environment text, slots integer, free_slots integer, bytes bigint, free_bytes bigint, leases bigint[], webhooks integer[], events bigint[], started_ago_us bigint[], durations_ms integer[], status_codes smallint[], errors text[], responses text[], OUT lease bigint, OUT lease_size integer, OUT lease_bytes bigint, OUT deferred integer[], OUT wait_ms integer, OUT report_early boolean, OUT tests_waiting boolean, OUT brand text, OUT request_timeout_ms integer, OUT allowed_networks text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.exchange(environment text, slots integer, free_slots integer, bytes bigint, free_bytes bigint, leases bigint[], webhooks integer[], events bigint[], started_ago_us bigint[], durations_ms integer[], status_codes smallint[], errors text[], responses text[], OUT lease bigint, OUT lease_size integer, OUT lease_bytes bigint, OUT deferred integer[], OUT wait_ms integer, OUT report_early boolean, OUT tests_waiting boolean, OUT brand text, OUT request_timeout_ms integer, OUT allowed_networks text) TO test_worker;


--
-- Name: FUNCTION expand(INOUT state hookpost_private.dispatch_states, INOUT room hookpost_private.room, INOUT lease hookpost_private.leases, seqs int8multirange, OUT opened boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.expand(INOUT state hookpost_private.dispatch_states, INOUT room hookpost_private.room, INOUT lease hookpost_private.leases, seqs int8multirange, OUT opened boolean) FROM PUBLIC;


--
-- Name: FUNCTION expire_events(retention interval, batch_size integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.expire_events(retention interval, batch_size integer) FROM PUBLIC;


--
-- Name: FUNCTION expire_leases(state hookpost_private.dispatch_states, settings hookpost.settings); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.expire_leases(state hookpost_private.dispatch_states, settings hookpost.settings) FROM PUBLIC;


--
-- Name: FUNCTION expire_leftovers(retention interval); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.expire_leftovers(retention interval) FROM PUBLIC;


--
-- Name: FUNCTION fall_asleep(state hookpost_private.dispatch_states, notify boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.fall_asleep(state hookpost_private.dispatch_states, notify boolean) FROM PUBLIC;


--
-- Name: FUNCTION feed_cursor(webhook uuid, passed bigint, earliest bigint); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.feed_cursor(webhook uuid, passed bigint, earliest bigint) FROM PUBLIC;


--
-- Name: FUNCTION filled_url(template text, record jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.filled_url(template text, record jsonb) FROM PUBLIC;


--
-- Name: FUNCTION find_column(argument text, source regclass, name text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.find_column(argument text, source regclass, name text) FROM PUBLIC;


--
-- Name: FUNCTION find_delivery(delivery uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.find_delivery(delivery uuid) FROM PUBLIC;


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


--
-- Name: FUNCTION shown(value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.shown(value text) FROM PUBLIC;


--
-- Name: FUNCTION mail_findings(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.mail_findings() FROM PUBLIC;


--
-- Name: TABLE health; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.health TO test_app;


--
-- Name: TABLE watch_triggers; Type: ACL; Schema: hookpost_private; Owner: -
--

GRANT SELECT ON TABLE hookpost_private.watch_triggers TO test_app;


--
-- Name: TABLE watches; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.watches TO test_app;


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
-- Name: FUNCTION finish(settings hookpost.settings, leases bigint[], webhooks integer[], events bigint[], started_ago_us bigint[], durations_ms integer[], status_codes smallint[], errors text[], responses text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.finish(settings hookpost.settings, leases bigint[], webhooks integer[], events bigint[], started_ago_us bigint[], durations_ms integer[], status_codes smallint[], errors text[], responses text[]) FROM PUBLIC;


--
-- Name: FUNCTION finish_mail(mail uuid, error text, is_permanent boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.finish_mail(mail uuid, error text, is_permanent boolean) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.finish_mail(mail uuid, error text, is_permanent boolean) TO test_worker;


--
-- Name: FUNCTION finish_test(test uuid, duration_ms integer, status_code smallint, error text, response text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.finish_test(test uuid, duration_ms integer, status_code smallint, error text, response text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.finish_test(test uuid, duration_ms integer, status_code smallint, error text, response text) TO test_worker;


--
-- Name: FUNCTION reserved(capacity bigint, level bigint); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.reserved(capacity bigint, level bigint) FROM PUBLIC;


--
-- Name: FUNCTION fits(room hookpost_private.room, level bigint, requests bigint, bytes bigint); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.fits(room hookpost_private.room, level bigint, requests bigint, bytes bigint) FROM PUBLIC;


--
-- Name: FUNCTION follow_strictness(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.follow_strictness() FROM PUBLIC;


--
-- Name: FUNCTION grant_part(grantee regrole, wanted text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.grant_part(grantee regrole, wanted text) FROM PUBLIC;


--
-- Name: FUNCTION host_address(host text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.host_address(host text) FROM PUBLIC;


--
-- Name: FUNCTION host_name(url text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.host_name(url text) FROM PUBLIC;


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
-- Name: FUNCTION is_outage(since timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_outage(since timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION is_plain_id(id text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_plain_id(id text) FROM PUBLIC;


--
-- Name: FUNCTION is_portal(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_portal() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.is_portal() TO test_portal;


--
-- Name: FUNCTION is_small(data jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_small(data jsonb) FROM PUBLIC;


--
-- Name: FUNCTION is_standard_secret(secret text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_standard_secret(secret text) FROM PUBLIC;


--
-- Name: FUNCTION is_strict(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.is_strict() FROM PUBLIC;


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
-- Name: FUNCTION json_text(argument text, value jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.json_text(argument text, value jsonb) FROM PUBLIC;


--
-- Name: FUNCTION last_drawn(state hookpost_private.dispatch_states); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.last_drawn(state hookpost_private.dispatch_states) FROM PUBLIC;


--
-- Name: FUNCTION lease_holds(room hookpost_private.room, bytes bigint); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.lease_holds(room hookpost_private.room, bytes bigint) FROM PUBLIC;


--
-- Name: FUNCTION leased_requests(lease bigint); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.leased_requests(lease bigint) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.leased_requests(lease bigint) TO test_worker;


--
-- Name: FUNCTION like_patterns(events text[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.like_patterns(events text[]) FROM PUBLIC;


--
-- Name: FUNCTION log_cursor(entry hookpost_private.log_entry); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.log_cursor(entry hookpost_private.log_entry) FROM PUBLIC;


--
-- Name: FUNCTION log_page(webhooks integer[], shown text, type text, since timestamp with time zone, before hookpost_private.log_entry, most integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.log_page(webhooks integer[], shown text, type text, since timestamp with time zone, before hookpost_private.log_entry, most integer) FROM PUBLIC;


--
-- Name: FUNCTION log_run(webhook integer, open_generation integer, stored hookpost_private.delivery_status, type text, shown text, since timestamp with time zone, before hookpost_private.log_entry, most integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.log_run(webhook integer, open_generation integer, stored hookpost_private.delivery_status, type text, shown text, since timestamp with time zone, before hookpost_private.log_entry, most integer) FROM PUBLIC;


--
-- Name: FUNCTION log_search(account_key integer, webhooks integer[], id text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.log_search(account_key integer, webhooks integer[], id text) FROM PUBLIC;


--
-- Name: FUNCTION log_types(webhook integer, stored hookpost_private.delivery_status); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.log_types(webhook integer, stored hookpost_private.delivery_status) FROM PUBLIC;


--
-- Name: FUNCTION mail_template(topic text, language text, OUT subject text, OUT body text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.mail_template(topic text, language text, OUT subject text, OUT body text) FROM PUBLIC;


--
-- Name: FUNCTION make_due(webhook_key integer, open_generation integer, seqs bigint[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.make_due(webhook_key integer, open_generation integer, seqs bigint[]) FROM PUBLIC;


--
-- Name: FUNCTION managed_keys(token bytea); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.managed_keys(token bytea) FROM PUBLIC;


--
-- Name: FUNCTION measure_backlog(OUT backlog bigint, OUT oldest_due_at timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.measure_backlog(OUT backlog bigint, OUT oldest_due_at timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION trimmed(value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.trimmed(value text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.trimmed(value text) TO test_app;


--
-- Name: FUNCTION merged_headers(stored jsonb, changes jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.merged_headers(stored jsonb, changes jsonb) FROM PUBLIC;


--
-- Name: FUNCTION microseconds(moment timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.microseconds(moment timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION networks_to_refuse(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.networks_to_refuse() FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.networks_to_refuse() TO test_worker;


--
-- Name: FUNCTION new_link(account_key integer, webhook integer, rights text, valid_for interval); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.new_link(account_key integer, webhook integer, rights text, valid_for interval) FROM PUBLIC;


--
-- Name: FUNCTION random_key(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.random_key() FROM PUBLIC;


--
-- Name: FUNCTION new_secret(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.new_secret() FROM PUBLIC;


--
-- Name: FUNCTION open_lanes(INOUT state hookpost_private.dispatch_states, webhooks integer[], generations integer[], after bigint); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.open_lanes(INOUT state hookpost_private.dispatch_states, webhooks integer[], generations integer[], after bigint) FROM PUBLIC;


--
-- Name: FUNCTION own_webhook(account_key integer, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.own_webhook(account_key integer, webhook uuid) FROM PUBLIC;


--
-- Name: FUNCTION pause(webhook integer, reason text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.pause(webhook integer, reason text) FROM PUBLIC;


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
-- Name: FUNCTION portal_logged_types(token bytea, webhook uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_logged_types(token bytea, webhook uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_logged_types(token bytea, webhook uuid) TO test_portal;


--
-- Name: FUNCTION portal_name_to_resolve(token bytea, webhook uuid, url text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_name_to_resolve(token bytea, webhook uuid, url text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_name_to_resolve(token bytea, webhook uuid, url text) TO test_portal;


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
-- Name: FUNCTION portal_recover(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone, include_skipped boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_recover(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone, include_skipped boolean) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_recover(token bytea, webhook uuid, since timestamp with time zone, until timestamp with time zone, include_skipped boolean) TO test_portal;


--
-- Name: FUNCTION portal_resend(token bytea, delivery uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_resend(token bytea, delivery uuid) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_resend(token bytea, delivery uuid) TO test_portal;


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
-- Name: FUNCTION portal_save_webhook(token bytea, webhook uuid, fields jsonb, addresses inet[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.portal_save_webhook(token bytea, webhook uuid, fields jsonb, addresses inet[]) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.portal_save_webhook(token bytea, webhook uuid, fields jsonb, addresses inet[]) TO test_portal;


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
-- Name: FUNCTION purge(batch_size integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.purge(batch_size integer) FROM PUBLIC;


--
-- Name: FUNCTION queue_mails(account_key integer, webhook integer, topic text, failing_since timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.queue_mails(account_key integer, webhook integer, topic text, failing_since timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION reach(t hookpost_private.tokens); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.reach(t hookpost_private.tokens) FROM PUBLIC;


--
-- Name: FUNCTION read_feed_cursor(webhook uuid, given text, OUT passed bigint, OUT earliest bigint); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.read_feed_cursor(webhook uuid, given text, OUT passed bigint, OUT earliest bigint) FROM PUBLIC;


--
-- Name: FUNCTION read_log_cursor(given text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.read_log_cursor(given text) FROM PUBLIC;


--
-- Name: FUNCTION record_failures(settings hookpost.settings, results hookpost_private.result[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.record_failures(settings hookpost.settings, results hookpost_private.result[]) FROM PUBLIC;


--
-- Name: FUNCTION recover_since(webhook integer, trouble_began timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.recover_since(webhook integer, trouble_began timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION refresh_access(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.refresh_access() FROM PUBLIC;


--
-- Name: FUNCTION refuse(argument text, cause text, hint text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.refuse(argument text, cause text, hint text) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.refuse(argument text, cause text, hint text) TO test_app;


--
-- Name: FUNCTION remove_events(seqs bigint[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.remove_events(seqs bigint[]) FROM PUBLIC;


--
-- Name: FUNCTION remove_webhooks(keys integer[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.remove_webhooks(keys integer[]) FROM PUBLIC;


--
-- Name: FUNCTION report_missing(argument text, id uuid); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.report_missing(argument text, id uuid) FROM PUBLIC;


--
-- Name: FUNCTION require_declared(event text, version text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.require_declared(event text, version text) FROM PUBLIC;


--
-- Name: FUNCTION resend_obstacle(d hookpost_private.deliveries); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.resend_obstacle(d hookpost_private.deliveries) FROM PUBLIC;


--
-- Name: FUNCTION retry_delay(settings hookpost.settings, failed_attempt integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.retry_delay(settings hookpost.settings, failed_attempt integer) FROM PUBLIC;


--
-- Name: FUNCTION ring_bell(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.ring_bell() FROM PUBLIC;


--
-- Name: FUNCTION save_dispatch(state hookpost_private.dispatch_states); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.save_dispatch(state hookpost_private.dispatch_states) FROM PUBLIC;


--
-- Name: FUNCTION save_settings(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.save_settings() FROM PUBLIC;


--
-- Name: FUNCTION schema_types(schema jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.schema_types(schema jsonb) FROM PUBLIC;


--
-- Name: FUNCTION settings_for(environment text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.settings_for(environment text) FROM PUBLIC;


--
-- Name: FUNCTION subscribes(patterns text[], filter jsonb, type text, data jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.subscribes(patterns text[], filter jsonb, type text, data jsonb) FROM PUBLIC;


--
-- Name: FUNCTION sweep(batch_size integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.sweep(batch_size integer) FROM PUBLIC;


--
-- Name: FUNCTION take_in(INOUT state hookpost_private.dispatch_states, last_seq bigint, wanted integer, OUT seqs int8multirange, OUT drawn bigint, OUT more boolean); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.take_in(INOUT state hookpost_private.dispatch_states, last_seq bigint, wanted integer, OUT seqs int8multirange, OUT drawn bigint, OUT more boolean) FROM PUBLIC;


--
-- Name: FUNCTION targets(account text, type text, data jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.targets(account text, type text, data jsonb) FROM PUBLIC;


--
-- Name: FUNCTION tell_failures(settings hookpost.settings, results hookpost_private.result[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.tell_failures(settings hookpost.settings, results hookpost_private.result[]) FROM PUBLIC;


--
-- Name: FUNCTION tell_operator(settings hookpost.settings, topic text, webhook integer, occasion text, details jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.tell_operator(settings hookpost.settings, topic text, webhook integer, occasion text, details jsonb) FROM PUBLIC;


--
-- Name: FUNCTION tend(environment text, OUT any_due boolean, OUT mail_waiting boolean, OUT wait_ms integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.tend(environment text, OUT any_due boolean, OUT mail_waiting boolean, OUT wait_ms integer) FROM PUBLIC;
GRANT ALL ON FUNCTION hookpost_private.tend(environment text, OUT any_due boolean, OUT mail_waiting boolean, OUT wait_ms integer) TO test_worker;


--
-- Name: FUNCTION update_health(settings hookpost.settings, results hookpost_private.result[]); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.update_health(settings hookpost.settings, results hookpost_private.result[]) FROM PUBLIC;


--
-- Name: FUNCTION url_encoded(value text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.url_encoded(value text) FROM PUBLIC;


--
-- Name: FUNCTION url_host(url text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.url_host(url text) FROM PUBLIC;


--
-- Name: FUNCTION use_test_quota(account integer); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.use_test_quota(account integer) FROM PUBLIC;


--
-- Name: FUNCTION utc(moment timestamp with time zone); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.utc(moment timestamp with time zone) FROM PUBLIC;


--
-- Name: FUNCTION wait_for_upgrade(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.wait_for_upgrade() FROM PUBLIC;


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
-- Name: FUNCTION with_changes(w hookpost_private.webhooks, changes jsonb); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.with_changes(w hookpost_private.webhooks, changes jsonb) FROM PUBLIC;


--
-- Name: FUNCTION without_spaces(printed text, stand_in text); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.without_spaces(printed text, stand_in text) FROM PUBLIC;


--
-- Name: FUNCTION workers_alive(); Type: ACL; Schema: hookpost_private; Owner: -
--

REVOKE ALL ON FUNCTION hookpost_private.workers_alive() FROM PUBLIC;


--
-- Name: TABLE deliveries; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.deliveries TO test_app;


--
-- Name: TABLE accounts; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.accounts TO test_app;


--
-- Name: TABLE attempts; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.attempts TO test_app;


--
-- Name: TABLE event_types; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.event_types TO test_app;


--
-- Name: TABLE events; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.events TO test_app;


--
-- Name: TABLE webhooks; Type: ACL; Schema: hookpost; Owner: -
--

GRANT SELECT ON TABLE hookpost.webhooks TO test_app;


--
-- PostgreSQL database dump complete
--


