//! Notes on the event types of a subscription that the application has not declared.

use super::text::Text;
use crate::model::Declared;

/// Each takes a comparison with every declared type.
const MAX_NOTES: usize = 5;

/// None where the application declares no type at all.
pub fn notes(events: &[String], declared: &[Declared], t: &Text) -> Vec<String> {
    let known = || declared.iter().map(|known| known.event.as_str());
    let is_declared = |entry: &str| match entry.strip_suffix('*') {
        Some(prefix) => known().any(|event| event.starts_with(prefix)),
        None => known().any(|event| event == entry),
    };
    let note = |entry: &String| {
        let scored = known().map(|event| (strsim::jaro_winkler(entry, event), event));
        let (_, nearest) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(t.fill(&t.fill(t.forms.undeclared, entry), nearest))
    };
    let undeclared = events.iter().filter(|entry| !is_declared(entry));
    undeclared.take(MAX_NOTES).filter_map(note).collect()
}
