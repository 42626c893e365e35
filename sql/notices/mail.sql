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

-- Whether the address is, in any letter case, among the account's contacts now.
create or replace function hookpost_private.is_contact(account_key integer, address text)
returns boolean
language sql
stable
return exists (
  select from hookpost_private.accounts a, unnest(a.contacts) contact
  where a.key = is_contact.account_key and lower(contact) = lower(address)
);

-- Whether it is the mail of a warning that has ended.
create or replace function hookpost_private.is_withdrawn(mail hookpost_private.mails)
returns boolean
language sql
stable
return mail.topic in ('failing', 'blocked') and not exists (
  select from hookpost_private.warnings n where (n.webhook, n.topic) = (mail.webhook, mail.topic)
);

-- Hands out the next mail for two minutes. Its link is made now, so that a delay does not shorten it.
-- grant: worker
create or replace function hookpost_private.claim_mail(environment text)
returns table (id uuid, recipient text, subject text, body text, html text)
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  settings hookpost.settings := hookpost_private.settings_for(environment);
  mail hookpost_private.mails;
begin
  loop
    update hookpost_private.mails m
    set due_at = hookpost_private.steady_now() + interval '2 minutes', tries = m.tries + 1
    where m.id = (
      select m.id from hookpost_private.mails m
      where m.due_at <= (select hookpost_private.steady_time()) and not settings.hold_sending
      order by m.due_at
      limit 1
      for no key update skip locked
    )
    returning m.* into mail;
    exit when not found or (hookpost_private.is_contact(mail.account_key, mail.recipient) and not hookpost_private.is_withdrawn(mail));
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
      hookpost_private.shortened_url(w.url),
      coalesce(hookpost_private.webhook_page(a.id, w.id), hookpost_private.new_link(a.key, w.key, 'repair', '72 hours')) collate "default",
      to_char(mail.failing_since at time zone 'UTC', case a.language when 'de' then 'DD.MM.YYYY "um" ' else 'YYYY-MM-DD "at" ' end || 'HH24:MI "UTC"'),
      settings.pause_after::text
    ]
  ) v (arguments)
  where w.key = mail.webhook and w.deleted_at is null;
end
$$;

-- Whether a mail is refused for good. `step` is what was not taken, and `reply` the server's code and
-- text. A refusal of us is for the operator to mend, so the mail waits. Servers often answer the
-- recipient with those too: 530 or 5.7.x for a missing login or relaying, 5.1.7 and 5.1.8 for the sender.
create or replace function hookpost_private.is_final_refusal(step text, reply text)
returns boolean
language sql
immutable
return case step
  when 'address' then true
  when 'recipient' then reply ~ '^5' and reply !~ '^530|^... 5[.](7[.]|1[.][78])'
  when 'message' then reply ~ '^5' and reply !~ '^530'
end is true;

-- A mail that is neither taken nor refused for good is tried again: soon if the server is away, and
-- hourly if it said no. False while another transaction holds the mail. The worker then brings the result again.
-- grant: worker
create or replace function hookpost_private.finish_mail(mail uuid, error text, step text, reply text)
returns boolean
language plpgsql
security definer
set search_path = pg_catalog, pg_temp
as $$
declare
  ended hookpost_private.mails;
begin
  perform from hookpost_private.mails m join hookpost_private.accounts a on a.key = m.account_key
  where m.id = mail
  for key share of a skip locked for update of m skip locked;
  if not found then
    return not exists (select from hookpost_private.mails m where m.id = mail);
  elsif error is not null and not hookpost_private.is_final_refusal(step, reply) then
    update hookpost_private.mails m
    set error = finish_mail.error,
      due_at = hookpost_private.steady_now() + case when reply ~ '^5' then interval '1 hour' else interval '1 second' * 2 ^ least(m.tries - 1, 8) end
    where m.id = mail;
    return true;
  end if;

  delete from hookpost_private.mails m where m.id = mail returning m.* into ended;
  if error is null then
    delete from hookpost_private.refused_contacts r where r.account_key = ended.account_key and r.contact = lower(ended.recipient);
  else
    insert into hookpost_private.refused_contacts (account_key, contact, error)
    values (ended.account_key, lower(ended.recipient), finish_mail.error)
    on conflict (account_key, contact) do update set error = excluded.error, refused_at = excluded.refused_at;
  end if;
  return true;
end
$$;
