//! Keeps the caller's settings from changing what gets installed.

/// The last three keep Citus from copying to its nodes what belongs on the coordinator. Elsewhere they do nothing.
const SETTINGS: &str = "(values
  ('search_path', 'pg_catalog, pg_temp'), ('standard_conforming_strings', 'on'), ('array_nulls', 'on'),
  ('transform_null_equals', 'off'), ('check_function_bodies', 'on'), ('quote_all_identifiers', 'off'),
  ('DateStyle', 'ISO, MDY'), ('IntervalStyle', 'postgres'), ('TimeZone', 'UTC'), ('bytea_output', 'hex'),
  ('extra_float_digits', '1'), ('plpgsql.extra_errors', 'none'), ('jit', 'off'),
  ('citus.enable_ddl_propagation', 'off'), ('citus.use_citus_managed_tables', 'off'), ('citus.enable_schema_based_sharding', 'off')
) s (name, value)";

/// An expression for what [`pin`] replaced, as a JSON object.
pub(super) const CALLERS_SETTINGS: &str = "current_setting('hookpost.callers_settings')::jsonb";

/// A block that sets them until the transaction ends.
pub(super) fn pin() -> String {
    format!(
        "begin
perform pg_catalog.set_config('hookpost.callers_settings',
  pg_catalog.jsonb_object_agg(s.name, pg_catalog.current_setting(s.name, true))::pg_catalog.text, true)
from {SETTINGS};
perform pg_catalog.set_config(s.name, s.value, true) from {SETTINGS};
end;
"
    )
}

/// A statement that undoes [`pin`], for a transaction that goes on with the caller's own SQL.
pub(super) fn unpin() -> String {
    format!("perform set_config(s.key, s.value, true) from jsonb_each_text({CALLERS_SETTINGS}) s;")
}
