-- What `hookpost doctor` says of the outboxes, as the workers last saw them.

create or replace function hookpost_private.outbox_findings()
returns table (is_problem boolean, cause text, fix text)
language sql
begin atomic
  select f.is_problem, f.cause, f.fix
  from hookpost.outboxes o, lateral (values
    (
      o.is_away, true,
      concat(format('No worker has read the outbox %s ', o.name), coalesce('since ' || hookpost_private.utc(o.seen_at), 'yet'), '. ', o.error),
      format('Its events wait there. Check the workers'' --outbox-url. If it is out of use, as the owner: select hookpost.forget_outbox(%L)', o.name)
    ),
    (
      not o.is_away and o.error is not null, false, format('A worker cannot move events from the outbox %s. %s', o.name, o.error),
      'Its events wait there, unless another worker can.'
    ),
    (
      not o.is_away and o.oldest_seconds > 300, false,
      format('The oldest event in the outbox %s has waited %s minutes.', o.name, round(o.oldest_seconds / 60)),
      'If its backlog does not fall, the workers'' log has the cause.'
    ),
    (
      o.refused > 0, false, format('Events from the outbox %s were refused: %s.', o.name, o.refused),
      'In that database, the view hookpost.refused_events has them with the reasons.'
    ),
    (not o.is_away, null, format('Workers last saw the outbox %s with a backlog of %s, and %s refused events.', o.name, o.backlog, o.refused), null)
  ) f (applies, is_problem, cause, fix)
  where f.applies
  order by o.name;
end;
