-- What the form of a webhook offers: defaults, ready templates and a preview.

-- grant: portal
create or replace function hookpost_private.portal_offers(token bytea)
returns json
language plpgsql
stable
security definer
set search_path = pg_catalog, pg_temp
as $$
begin
  perform hookpost_private.authorized(token, 'manage');
  return json_build_object(
    'defaults', (select jsonb_object_agg(hookpost_private.camel_case(d.key), d.value) from hookpost.settings s, jsonb_each(s.webhook_defaults) d),
    'templates', (select json_object_agg(t.name, t.template) from hookpost.templates t)
  );
end
$$;

-- Refuses a template that cannot be saved. Gives the body that it makes of the example of `event`, or else of a type
-- among `events`. That is in the version which the webhook gets: its own, or the one that `emit` takes by default.
-- grant: portal
create or replace function hookpost_private.portal_preview(token bytea, webhook uuid, template text, events jsonb, version text, event text)
returns json
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
#variable_conflict use_variable
declare
  account text := hookpost_private.account_id(hookpost_private.authorized_to_save(token, webhook));
  patterns text[] := hookpost_private.like_patterns(array(select jsonb_array_elements_text(events)));
  stored jsonb := (select w.template from hookpost_private.webhooks w where w.id = webhook);
  given jsonb;
  declared hookpost_private.event_types;
begin
  given := nullif(hookpost_private.parsed_json('template', template), 'null');
  perform hookpost_private.checked_template(given)
  where given is distinct from stored and given is distinct from (select s.webhook_defaults -> 'template' from hookpost.settings s);
  select * into declared
  from (
    select distinct on (t.type) t.* from hookpost_private.event_types t
    order by t.type, (t.version = version) is true desc, t.version = '1' desc, t.created_at
  ) t
  order by (t.type = event) is true desc, t.type like any (patterns) desc, t.example is not null desc, t.type
  limit 1;
  return json_build_object(
    'event', declared.type, 'version', declared.version, 'hasExample', declared.example is not null,
    'body', coalesce(
      hookpost_private.filled(hookpost_private.template_parts(given), hookpost_private.example_envelope(account, declared)),
      hookpost_private.too_large_error()
    )
  );
exception when statement_too_complex then
  return hookpost_private.refuse_depth('template');
end
$$;
