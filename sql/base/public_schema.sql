-- Makes the schema hookpost again after a drop, with what migrations put there. Only the results of
-- test events are lost.
do $$
begin
  if to_regnamespace('hookpost') is null then
    create schema hookpost;
    create type hookpost.created_webhook as (id uuid, secret text);
    create type hookpost.test_outcome as (status_code integer, duration_ms integer, error text, response text);
    create type hookpost.catch_up_page as (events text[], next_cursor text, has_more boolean);
    alter table hookpost_private.tests add column outcome hookpost.test_outcome;
  end if;
end
$$;
