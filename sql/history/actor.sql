-- Who does something to a webhook.

create or replace function hookpost_private.named_actor()
returns text
language sql
return hookpost_private.checked_line('hookpost.actor', current_setting('hookpost.actor', true), 255);

-- That, or else the caller's role: `current_user` would be the functions' owner.
create or replace function hookpost_private.actor()
returns text
language sql
return coalesce(hookpost_private.named_actor(), nullif(current_setting('role'), 'none'), session_user);

-- What customers see in its place, if that is a role.
create or replace function hookpost_private.shown_actor()
returns text
language sql
return case when hookpost_private.named_actor() is null then 'application' end;

-- Names the actor until the transaction ends.
create or replace function hookpost_private.act_as(name text)
returns text
language sql
return set_config('hookpost.actor', coalesce(name, ''), true);
