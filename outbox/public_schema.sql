-- The schema of the public names, also after it was dropped.
do $$
begin
  if to_regnamespace('hookpost') is null then
    create schema hookpost;
  end if;
end
$$;
