//! Tidying what people type or paste, where SQL cannot.

use url::Url;

/// White space, and the invisible characters that pasting brings along.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || hookpost_secrets::is_blank(c)
}

pub fn trimmed(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// The entries of a list. Quotes and brackets come with one that is pasted from code.
pub fn entries(list: &str) -> Vec<String> {
    let parts = list.split(|c: char| ",;\"'[]".contains(c) || is_blank(c));
    parts
        .filter(|part| !part.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Writes an international host in punycode. Any other URL goes to SQL as it was typed.
pub fn with_ascii_host(url: String) -> String {
    let typed = trimmed(&url);
    let is_international = |url: &Url| url.domain().is_some_and(|host| host.contains("xn--"));
    match Url::parse(typed) {
        Ok(parsed) if !typed.is_ascii() && is_international(&parsed) => parsed.into(),
        _ => url,
    }
}
