-- Templates for receivers that are common. In the chat ones, an event's values stand only where the
-- service neither formats text nor looks for mentions. Slack takes 3,000 characters in a text and Discord
-- 2,048 in a footer, and an emoji may count as two. Teams takes 28 KB of UTF-16, and a character can need 12 bytes.

-- grant: app
create or replace view hookpost.templates as
select t.name, t.template::jsonb, case when t.name in ('slack', 'discord', 'teams') then 1 end as rate_limit
from (values
  ('payload', '"{{data}}"'),
  ('thin', '{
    "id": "{{id}}", "event": "{{event}}", "version": "{{version}}", "occurredAt": "{{occurredAt}}", "accountId": "{{accountId}}",
    "resourceUrl": "{{resourceUrl}}"
  }'),
  -- `source` must be a URI, which an account's id need not fit into.
  ('cloudevents', '{
    "specversion": "1.0", "id": "{{id}}", "source": "/webhooks", "type": "{{event}}", "time": "{{occurredAt}}",
    "datacontenttype": "application/json", "accountid": "{{accountId}}", "dataversion": "{{version}}", "data": "{{data}}"
  }'),
  ('slack', '{
    "text": "{{event}}", "mrkdwn": false,
    "blocks": [
      {"type": "section", "text": {"type": "plain_text", "emoji": false, "text": "{{event}}"}},
      {"type": "section", "text": {"type": "plain_text", "emoji": false, "text": "Data: {{data | max 1490}}"}}
    ]
  }'),
  ('discord', '{
    "allowed_mentions": {"parse": []},
    "embeds": [{"author": {"name": "{{event}}"}, "footer": {"text": "Data: {{data | max 1020}}"}, "timestamp": "{{occurredAt}}"}]
  }'),
  ('teams', '{
    "type": "message",
    "attachments": [{
      "contentType": "application/vnd.microsoft.card.adaptive",
      "content": {
        "type": "AdaptiveCard", "version": "1.2",
        "body": [
          {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "weight": "bolder", "text": "{{event}}"}]},
          {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "fontType": "monospace", "text": "Data: {{data | max 2000}}"}]}
        ]
      }
    }]
  }')
) t (name, template);

-- Whether the body is a message for people to read: by its form, or by where it goes.
create or replace function hookpost_private.is_chat(template jsonb, url text)
returns boolean
language sql
immutable
return coalesce(
  template @? '$.blocks[*] ? (@.type == "section" || @.type == "header")'
    or template @? '$.embeds ? (exists (@.footer) || exists (@.description) || exists (@.fields))'
    or template @? '$.attachments[*] ? (@.contentType == "application/vnd.microsoft.card.adaptive")'
    or (template is not null and hookpost_private.url_host(url) ~ '^(hooks[.]slack[.]com|discord(app)?[.]com|.*[.]webhook[.]office[.]com)$'),
  false
);
