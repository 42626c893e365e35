-- What the mails say, and how they look.

-- Format strings. Their arguments: 1 display name, 2 account, 3 URL, 4 link, 5 the time of the
-- first failure, 6 the setting pause_after.
create or replace function hookpost_private.mail_template(topic text, language text, out subject text, out body text)
language sql
immutable
begin atomic
  select
    case
      when topic = 'failing' and language = 'de' then '%1$s: Ihr Webhook schlägt fehl'
      when topic = 'failing' then '%1$s: your webhook is failing'
      when topic = 'blocked' and language = 'de' then '%1$s: Ereignisse für Ihren Webhook stauen sich'
      when topic = 'blocked' then '%1$s: events for your webhook are held up'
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
      when topic = 'blocked' and language = 'de' then concat_ws(E'\n\n',
        'Guten Tag,',
        E'seit dem %5$s schlägt eine Zustellung von %1$s an diesen Webhook von %2$s immer wieder fehl:\n%3$s',
        'Der Webhook erhält seine Ereignisse der Reihe nach. Deshalb warten spätere Ereignisse, bis diese Zustellung gelingt oder endgültig fehlschlägt.',
        E'Hier sehen Sie den Fehler:\n%4$s'
      )
      when topic = 'blocked' then concat_ws(E'\n\n',
        'Hello,',
        E'Since %5$s, a delivery from %1$s to this webhook of %2$s has kept failing:\n%3$s',
        'The webhook gets its events in order, so later ones wait until that delivery succeeds or fails for good.',
        E'See the error here:\n%4$s'
      )
      when language = 'de' then concat_ws(E'\n\n',
        'Guten Tag,',
        E'%1$s hat diesen Webhook von %2$s pausiert:\n%3$s',
        case topic
          when 'gone' then 'Grund: Der Empfänger hat mit 410 Gone geantwortet.'
          when 'disabled' then 'Grund: Der Empfänger hat mit dem Header „webhook-delivery: disable“ geantwortet.'
          else 'Grund: %6$s Zustellungen in Folge sind fehlgeschlagen.'
        end,
        E'Solange er pausiert ist, werden keine Ereignisse gesendet. Beheben Sie die Ursache und setzen Sie den Webhook hier fort:\n%4$s',
        'Mit „Nachholen“ erhalten Sie danach alles, was Sie verpasst haben.'
          || case when topic <> 'disabled' then ' Die Fehler begannen am %5$s.' else '' end
      )
      else concat_ws(E'\n\n',
        'Hello,',
        E'%1$s has paused this webhook of %2$s:\n%3$s',
        case topic
          when 'gone' then 'Reason: the receiver answered 410 Gone.'
          when 'disabled' then 'Reason: the receiver answered with the header "webhook-delivery: disable".'
          else 'Reason: %6$s deliveries in a row have failed.'
        end,
        E'No events are sent while it is paused. Fix the cause, then resume the webhook here:\n%4$s',
        'After that, "Recover" sends everything that you missed.'
          || case when topic <> 'disabled' then ' The failures began on %5$s.' else '' end
      )
    end;
end;

create or replace function hookpost_private.html_escaped(value text)
returns text
language sql
immutable
return replace(replace(replace(replace(value, '&', '&amp;'), '<', '&lt;'), '>', '&gt;'), '"', '&quot;');

-- A template's body with the logo and the accent color. Null if neither is set: the mail is then plain text alone.
create or replace function hookpost_private.mail_html(settings hookpost.settings, language text, body text, arguments text[])
returns text
language plpgsql
stable
as $$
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
$$;
