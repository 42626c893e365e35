-- In the order in which `emit` takes them, so that it queues behind this and not the reverse.
lock table hookpost_private.webhooks, hookpost_private.events;

-- sql/ makes most of these again, with other arguments or results.
drop view if exists hookpost_private.destinations;
drop routine if exists
  hookpost_private.placeholder_path, hookpost_private.content_type, hookpost_private.store_event, hookpost_private.watched_events,
  hookpost_private.portal_preview, hookpost_private.example_envelope, hookpost_private.portal_stats, hookpost_private.delivery_json,
  hookpost_private.refuse_by_setting, hookpost_private.pause_for, hookpost_private.finish_test, hookpost_private.finish_mail;

-- `token_status_code` is that of a token URL which gave no token, and `instruction` the answer's header webhook-delivery.
alter type hookpost_private.report add attribute token_status_code smallint, add attribute instruction text;
alter type hookpost_private.result add attribute is_gone boolean;

-- The ordering key that a watched row had before its primary key changed, and the group of that key.
alter table hookpost_private.events add former_key text;
alter table hookpost_private.queue add former_group text collate "C";
create index queue_former_groups on hookpost_private.queue (former_group) where former_group is not null;

-- Who stored it, and inside how many triggers: see sql/events/nested.sql.
alter table hookpost_private.new_events add writer xid8, add depth integer;
alter table hookpost_private.new_events alter writer set default pg_current_xact_id(), alter depth set default pg_trigger_depth();

-- A success is among the attempts only once its delivery has been resent, so this stays small.
create index attempts_succeeded on hookpost_private.attempts (webhook, event) where status_code between 200 and 299;

-- The revision that a test was sent from. `outcome` stays last, where a repair would put it. Results are kept for an hour at most.
delete from hookpost_private.tests where expires_at is not null;
alter table hookpost_private.tests drop outcome, add revision integer, add outcome hookpost.test_outcome;

-- The schema as components of the OpenAPI document. Null until they are made.
alter table hookpost_private.event_types add components json;

-- A revision's header names are known if no later change has touched the headers.
update hookpost_private.history h
set old_fields = h.old_fields || jsonb_build_object('header_names', array(select jsonb_object_keys(w.headers) order by 1))
from hookpost_private.webhooks w
where w.key = h.webhook and h.old_fields is not null and h.old_revision > (
  select coalesce(max(c.old_revision), -1) from hookpost_private.history c where c.webhook = h.webhook and c.changes ? 'headers'
);

-- Templates. A filter is `max N`, `default TEXT` or `slack`.
alter type hookpost_private.template_part add attribute filters text[];

-- Puts quotes round the keys that now need them. The parts that are stored beside a template stay as they are.
create function hookpost_private.requoted(template jsonb)
returns jsonb
language plpgsql
as $$
declare
  placeholder constant text := E'[{][{](?:[^{}"\\\\]|\\\\.)*[}][}]';
  bare constant text := E'^[-A-Za-z0-9_ \u00C0-\u1FFF\u2070-\uFEFE\uFF00-\U0010FFFF]+$';
  token text;
  piece record;
  path text[];
  result text := '';
begin
  -- A token is a string, a key with its colon, or what lies between.
  for token in select m[1] from regexp_matches(template::text, E'"(?:[^"\\\\]|\\\\.)*":?|[^"]+', 'g') m loop
    for piece in
      select * from rows from (regexp_split_to_table(token, placeholder), regexp_matches(token, placeholder, 'g')) p (before, found)
    loop
      path := case when token like '"%"' then
        string_to_array(btrim(('"' || btrim(piece.found[1], '{}') || '"')::jsonb #>> '{}', E' \t\r\n\u00A0\u200B\uFEFF'), '.')
      end;
      result := concat(result, piece.before, coalesce((
        select btrim(to_json('{{' || string_agg(
          case when s.key ~ bare then s.key else '"' || regexp_replace(s.key, E'["\\\\]', E'\\\\\\&', 'g') || '"' end, '.' order by s.nth
        ) || '}}')::text, '"')
        from unnest(path) with ordinality s (key, nth)
        having bool_or(s.key !~ bare)
      ), piece.found[1]));
    end loop;
  end loop;
  return result::jsonb;
end
$$;

update hookpost_private.webhooks set template = hookpost_private.requoted(template) where template is not null;
update hookpost_private.history set old_fields = jsonb_set(old_fields, '{template}', hookpost_private.requoted(old_fields -> 'template'))
where old_fields -> 'template' <> 'null';
update hookpost_private.stored_settings
set webhook_defaults = jsonb_set(webhook_defaults, '{template}', hookpost_private.requoted(webhook_defaults -> 'template'))
where webhook_defaults ? 'template';
drop function hookpost_private.requoted;

-- The ready chat templates get a limit. That is a change in the history, so the log keeps the bodies that were sent.
do $$
declare
  ready record;
  mended jsonb;
begin
  for ready in
    select t.template::jsonb, t.filter
    from (values
      ('{
        "text": "{{event}}", "mrkdwn": false,
        "blocks": [
          {"type": "section", "text": {"type": "plain_text", "emoji": false, "text": "{{event}}"}},
          {"type": "section", "text": {"type": "plain_text", "emoji": false, "text": "Data: {{data}}"}}
        ]
      }', 'max 1490'),
      ('{
        "allowed_mentions": {"parse": []},
        "embeds": [{"author": {"name": "{{event}}"}, "footer": {"text": "Data: {{data}}"}, "timestamp": "{{occurredAt}}"}]
      }', 'max 1020'),
      ('{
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
      }', 'max 2000')
    ) t (template, filter)
  loop
    mended := replace(ready.template::text, '{{data}}', '{{data | ' || ready.filter || '}}')::jsonb;

    insert into hookpost_private.history (webhook, old_revision, actor, action, changes, old_fields)
    select w.key, w.revision, 'hookpost', 'updated',
      jsonb_build_object('template', jsonb_build_object('old', w.template, 'new', mended))
        || case when w.rate_limit is null then '{"rate_limit": {"old": null, "new": 1}}'::jsonb else '{}' end,
      jsonb_build_object(
        'url', w.url, 'events', w.events, 'filter', w.filter, 'description', w.description, 'signing', w.signing,
        'max_in_flight', w.max_in_flight, 'rate_limit', w.rate_limit, 'template', w.template, 'version', w.version, 'ordered', w.ordered,
        'oauth', w.oauth - 'client_secret', 'ca_certificate', w.ca_certificate, 'pause_reason', w.pause_reason,
        'header_names', array(select jsonb_object_keys(w.headers) order by 1)
      )
    from hookpost_private.webhooks w
    where w.template = ready.template;

    update hookpost_private.webhooks w
    set revision = w.revision + 1, template = mended, rate_limit = coalesce(w.rate_limit, 1), template_parts = array(
      select (p.literal, p.path, p.is_whole_string, case when p.path = '{data}' then array[ready.filter] end)::hookpost_private.template_part
      from unnest(w.template_parts) with ordinality p
      order by p.ordinality
    )
    where w.template = ready.template;

    update hookpost_private.stored_settings set webhook_defaults = jsonb_set(webhook_defaults, '{template}', mended)
    where webhook_defaults -> 'template' = ready.template;
  end loop;
end
$$;
