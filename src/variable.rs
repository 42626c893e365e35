//! The values of environment variables, as `.env` files leave them.

/// Without the carriage return of a file from Windows, or the quotes that `docker run --env-file`
/// keeps round a value.
pub fn bare(value: &str) -> &str {
    let value = value.trim();
    ['"', '\'']
        .into_iter()
        .find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote))
        .map_or(value, str::trim)
}
