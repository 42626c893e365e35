//! JSON for people: a line for each value, and colours. Only white space changes, so no number is rounded.

use askama::filters::{Html, Safe, escape};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde::de::IgnoredAny;

/// A longer text is shown only as it is.
pub const MOST_COLOURED_BYTES: usize = 64 * 1024;
/// Keeps the result in proportion to the input, however deep that is.
const MOST_INDENTS: usize = 16;

/// A token, with the white space before it and its class in the stylesheet.
struct Piece<'a> {
    space: String,
    text: &'a str,
    class: Option<&'static str>,
}

/// None unless it is JSON.
fn pieces(json: &str) -> Option<Vec<Piece<'_>>> {
    let IgnoredAny = serde_json::from_str(json).ok()?;
    let mut scanner = Scanner::new(json, &ScannerOptions::default());
    let (mut pieces, mut depth) = (Vec::<Piece>::new(), 0_usize);
    while let Some(token) = scanner.scan().ok()? {
        let last = pieces.last().map_or("", |piece| piece.text);
        let has_opened = matches!(last, "{" | "[");
        let closes = matches!(token, Token::CloseBrace | Token::CloseBracket);
        depth = depth + usize::from(has_opened) - usize::from(closes);
        let space = match last {
            _ if has_opened != closes || last == "," => {
                format!("\n{}", "  ".repeat(depth.min(MOST_INDENTS)))
            }
            ":" => " ".into(),
            _ => String::new(),
        };
        if token == Token::Colon {
            pieces.last_mut()?.class = Some("key");
        }
        let class = match token {
            Token::String(_) => Some("string"),
            Token::Number(_) | Token::Boolean(_) | Token::Null => Some("constant"),
            _ => None,
        };
        let text = &json[scanner.token_start()..scanner.token_end()];
        pieces.push(Piece { space, text, class });
    }
    Some(pieces)
}

/// What is not JSON stays as it is.
pub fn indented(json: &str) -> String {
    let Some(pieces) = pieces(json) else {
        return json.to_owned();
    };
    let parts = pieces.iter().flat_map(|piece| [&piece.space, piece.text]);
    parts.collect()
}

/// As HTML. None if it is not JSON, or too long.
pub fn coloured(json: &str) -> Option<Safe<String>> {
    let pieces = (json.len() <= MOST_COLOURED_BYTES).then(|| pieces(json))??;
    let marked = pieces.iter().map(|Piece { space, text, class }| {
        let Ok(text) = escape(text, Html);
        match class {
            Some(class) => format!(r#"{space}<span class="json-{class}">{text}</span>"#),
            None => format!("{space}{text}"),
        }
    });
    Some(Safe(marked.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indenting_changes_only_white_space() {
        let json = r#"{"n":1152921506151679042.10,"s":"a, b: \"{\\","e":{}, "l":[[],null]}"#;
        let lines = [
            "{",
            r#"  "n": 1152921506151679042.10,"#,
            r#"  "s": "a, b: \"{\\","#,
            r#"  "e": {},"#,
            r#"  "l": ["#,
            "    [],",
            "    null",
            "  ]",
            "}",
        ];
        assert_eq!(indented(json), lines.join("\n"));
        assert_eq!(indented("} not, JSON"), "} not, JSON");
    }

    #[test]
    fn deep_nesting_grows_in_proportion() {
        let json = "[".repeat(10_000) + &"]".repeat(10_000);
        let length = indented(&json).len();
        assert!(json.len() < length && length < 40 * json.len());
    }

    #[test]
    fn keys_and_values_have_their_colours_and_stay_text() {
        let html = coloured(r#"{"<b>":["</span>",1]}"#).unwrap().0;

        let expected = [
            r#"<span class="json-key">&#34;&#60;b&#62;&#34;</span>: ["#,
            r#"<span class="json-string">&#34;&#60;/span&#62;&#34;</span>,"#,
            r#"<span class="json-constant">1</span>"#,
        ];
        assert!(expected.iter().all(|part| html.contains(part)), "{html}");
        assert!(coloured("<h1>502</h1>").is_none());
    }
}
