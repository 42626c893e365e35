-- Mails to an account's contacts. They wait in a table until a mail server has taken them.

create or replace function hookpost_private.queue_mails(account_key integer, webhook integer, topic text, failing_since timestamptz)
returns void
language sql
begin atomic
  insert into hookpost_private.mails (account_key, webhook, topic, recipient, failing_since)
  select a.key, queue_mails.webhook, queue_mails.topic, unnest(a.contacts), queue_mails.failing_since
  from hookpost_private.accounts a
  where a.key = queue_mails.account_key;
end;

-- Format strings. Their arguments: 1 brand, 2 account, 3 URL, 4 link, 5 the time of the first
-- failure, 6 the setting pause_after.
create or replace function hookpost_private.mail_template(topic text, language text, out subject text, out body text)
language sql
immutable
begin atomic
  select
    case
      when topic = 'failing' and language = 'de' then '%1$s: Ihr Webhook schlägt fehl'
      when topic = 'failing' then '%1$s: your webhook is failing'
      when language = 'de' then '%1$s: Ihr Webhook wurde pausiert'
      else '%1$s: your webhook was paused'
    end,
    case
      when topic = 'failing' and language = 'de' then concat_ws(E'\n\n',
        'Guten Tag,',
        E'seit dem %5$s ist jede Anfrage von %1$s an diesen Webhook von %2$s fehlgeschlagen:\n%3$s',
        'Er ist noch aktiv. Wenn %6$s Zustellungen in Folge endgültig fehlschlagen, wird er pausiert.',
        E'Hier sehen Sie die Fehler und können ein Testereignis senden:\n%4$s'
      )
      when topic = 'failing' then concat_ws(E'\n\n',
        'Hello,',
        E'Since %5$s, every request from %1$s to this webhook of %2$s has failed:\n%3$s',
        'It is still active. If %6$s deliveries in a row fail for good, it will be paused.',
        E'See the errors and send a test event here:\n%4$s'
      )
      when language = 'de' then concat_ws(E'\n\n',
        'Guten Tag,',
        E'%1$s hat diesen Webhook von %2$s pausiert:\n%3$s',
        case topic
          when 'gone' then 'Grund: Der Empfänger hat mit 410 Gone geantwortet.'
          else 'Grund: %6$s Zustellungen in Folge sind fehlgeschlagen.'
        end,
        E'Solange er pausiert ist, werden keine Ereignisse gesendet. Beheben Sie die Ursache und setzen Sie den Webhook hier fort:\n%4$s',
        'Mit „Nachholen seit …“ erhalten Sie danach alles, was Sie verpasst haben. Die Fehler begannen am %5$s.'
      )
      else concat_ws(E'\n\n',
        'Hello,',
        E'%1$s has paused this webhook of %2$s:\n%3$s',
        case topic
          when 'gone' then 'Reason: the receiver answered 410 Gone.'
          else 'Reason: %6$s deliveries in a row have failed.'
        end,
        E'No events are sent while it is paused. Fix the cause, then resume the webhook here:\n%4$s',
        'After that, "Recover since…" sends everything that you missed. The failures began on %5$s.'
      )
    end;
end;

-- Hands out the next mail for two minutes. Its link is made now, so that a delay does not shorten it.
create or replace function hookpost_private.claim_mail(environment text)
returns table (id uuid, recipient text, subject text, body text)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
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

-- A mail that was not taken is tried again: soon if the server is away, hourly if it said no.
create or replace function hookpost_private.finish_mail(mail uuid, error text, is_permanent boolean)
returns void
language sql
security definer
set search_path = pg_catalog, pg_temp
begin atomic
  delete from hookpost_private.mails m where m.id = mail and finish_mail.error is null;
  update hookpost_private.mails m
  set error = finish_mail.error,
    due_at = clock_timestamp() + case when is_permanent then interval '1 hour' else interval '1 second' * 2 ^ least(m.tries - 1, 8) end
  where m.id = mail;
end;
