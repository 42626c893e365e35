-- What `hookpost doctor` finds about mail.

create or replace function hookpost_private.mail_findings()
returns table (is_problem boolean, cause text, fix text)
language sql
begin atomic
  select true, format('Unsent mails: %s.', count(*)), coalesce(
    'Check --smtp-url and --mail-from. The last error was: ' || (array_agg(m.error order by m.due_at desc) filter (where m.error is not null))[1],
    'Give at least one worker --smtp-url and --mail-from.')
  from hookpost_private.mails m
  where hookpost_private.is_contact(m.account_key, m.recipient) and (
    m.error is not null
    or (m.created_at < statement_timestamp() - interval '1 minute' and not (select s.hold_sending from hookpost.settings s))
  )
  having count(*) > 0
  union all (
    select false,
      format('The last mail to %s, a contact of %s, was given up: %s', r.contact, hookpost_private.shown(a.id), r.error),
      'Correct the contact with hookpost.set_account. A mail that the server takes also ends this warning.'
    from hookpost_private.refused_contacts r
    join hookpost_private.accounts a on a.key = r.account_key
    where hookpost_private.is_contact(r.account_key, r.contact)
    order by r.refused_at desc
    limit 20
  )
  union all
  select false,
    format('Accounts with a webhook and no contact, where nobody hears of a pause: %s, such as %s.', count(*), hookpost_private.shown(min(a.id))),
    'select hookpost.set_account(<account>, contacts => ''{ops@example.com}'')'
  from hookpost_private.accounts a
  where a.contacts = '{}' and a.key in (select w.account_key from hookpost_private.webhooks w where w.deleted_at is null)
  having count(*) > 0
  union all
  select false, format('Links in mails lead to %s.', s.portal_url), 'Set portal_url or webhook_page_url in hookpost.settings.'
  from hookpost.settings s
  where s.webhook_page_url is null and s.portal_url ~* E'^https?://(localhost|127\\.0\\.0\\.1)([:/]|$)'
    and exists (select from hookpost_private.accounts a where a.contacts <> '{}');
end;
