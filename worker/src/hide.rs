//! Hiding credentials in a response. An error page often repeats the URL or a header, in an escaping
//! of its own. So only letters and digits are compared, once the escapes are undone.

use std::collections::BTreeSet;
use std::ops::Range;

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use url::{Position, Url};

const MARK: &str = "[hidden]";
/// A longer value is looked for in pieces of this length, which finds it where it is cut short too.
const PIECE: usize = 12;
/// A shorter value counts only as a whole word.
const SHORTEST_IN_A_WORD: usize = 8;
/// A shorter value is no credential, and would blot out every `1` or `en`.
const SHORTEST: usize = 4;

/// Both paths and error messages have these, so they are hidden only within the whole path.
const USUAL_WORDS: [&str; 6] = ["event", "events", "hook", "hooks", "webhook", "webhooks"];

#[derive(Default)]
pub struct Confidential {
    pieces: BTreeSet<Vec<u8>>,
}

impl Confidential {
    pub fn add_secret(&mut self, secret: &str) {
        self.add(secret.strip_prefix("whsec_").unwrap_or(secret));
    }

    /// The value without a usual scheme, each part that may be a token, and the password of a Basic login.
    pub fn add_header(&mut self, value: &str) {
        let (scheme, rest) = value.split_once(' ').unwrap_or_default();
        let has_scheme = ["basic", "bearer"].contains(&&*scheme.to_ascii_lowercase());
        let value = if has_scheme { rest.trim() } else { value };
        let assigned = value
            .split([';', ','])
            .filter_map(|part| Some(part.split_once('=')?.1));
        let long_words = value
            .split([' ', ':', ';', ',', '='])
            .filter(|word| word.len() >= SHORTEST_IN_A_WORD);
        for part in BTreeSet::from_iter([value, rest].into_iter().chain(assigned).chain(long_words))
        {
            self.add(part);
        }
        if let Ok(login) = BASE64_STANDARD.decode(value).map(String::from_utf8)
            && let Some((user, password)) = login.unwrap_or_default().split_once(':')
        {
            self.add(if password.is_empty() { user } else { password });
        }
    }

    /// The path, each of its segments and each value of the query.
    pub fn add_url(&mut self, url: &Url) {
        let path = url.path().trim_matches('/');
        let parameters = url[Position::AfterPath..].split(['?', '&', ';', '#']);
        let values = parameters.map(|part| match part.split_once('=') {
            Some((_, value)) if !value.trim_matches('=').is_empty() => value,
            _ => part,
        });
        let parts = path
            .split('/')
            .chain([path])
            .filter(|part| !USUAL_WORDS.contains(part));
        let as_written_and_decoded = parts
            .chain(values)
            .flat_map(|part| [part.into(), percent_decode_str(part).decode_utf8_lossy()]);
        for part in BTreeSet::from_iter(as_written_and_decoded) {
            self.add(&part);
        }
    }

    fn add(&mut self, value: &str) {
        if letters(value).0.len() < SHORTEST {
            return;
        }
        self.add_spelling(value);
        self.add_spelling(&utf8_percent_encode(value, NON_ALPHANUMERIC).to_string());
        // As S3 repeats a request whose signature it refuses.
        self.add_spelling(&hex::encode(value));
        self.add_spelling(&BASE64_STANDARD.encode(value));
        // Within a longer text, its base64 depends on where it starts. These digits are its own.
        for offset in 0..3 {
            let encoded = BASE64_STANDARD.encode([&[0; 2][..offset], value.as_bytes()].concat());
            self.add_spelling(&encoded[(offset * 8).div_ceil(6)..(offset + value.len()) * 8 / 6]);
        }
    }

    fn add_spelling(&mut self, spelling: &str) {
        let (letters, _) = letters(spelling);
        let last = &letters[letters.len().saturating_sub(PIECE)..];
        let pieces = letters.chunks_exact(PIECE).chain([last]);
        let pieces = pieces.filter(|piece| piece.len() >= SHORTEST);
        self.pieces.extend(pieces.map(<[u8]>::to_vec));
    }

    /// The text up to the byte `end`, with a mark in place of each credential. What follows `end` only
    /// helps to recognise them. Unless the text `is_whole`, one may be cut off at its end.
    pub fn hidden_in(&self, text: &str, end: usize, is_whole: bool) -> String {
        let mut shown = String::new();
        let mut rest = 0;
        for span in self
            .spans(text, is_whole)
            .iter()
            .take_while(|span| span.start < end)
        {
            shown += &text[rest..span.start];
            shown += MARK;
            rest = span.end;
        }
        shown + &text[rest..text.floor_char_boundary(end).max(rest)]
    }

    /// In order, and with a letter between any two.
    fn spans(&self, text: &str, is_whole: bool) -> Vec<Range<usize>> {
        let (letters, places) = letters(text);
        let is_gap =
            |at: usize| at == 0 || at == places.len() || places[at - 1].end < places[at].start;
        let lengths = BTreeSet::from_iter(self.pieces.iter().map(Vec::len));
        let mut is_hidden = vec![false; letters.len()];
        for start in 0..letters.len() {
            let rest = &letters[start..];
            for &length in lengths.range(..=rest.len()) {
                if (length >= SHORTEST_IN_A_WORD || (is_gap(start) && is_gap(start + length)))
                    && self.pieces.contains(&rest[..length])
                {
                    is_hidden[start..start + length].fill(true);
                }
            }
            // Where a value is cut short, its last piece is too. A few letters may begin a piece by
            // chance, so that takes two of three signs.
            let follows_a_piece = start > 0 && is_hidden[start - 1];
            let may_be_cut_off = !is_whole && rest.len() < PIECE;
            if follows_a_piece || may_be_cut_off {
                let lengths = 1..=rest.len().min(PIECE);
                let length = lengths.take_while(|&n| self.has_start(&rest[..n])).count();
                let signs = [
                    follows_a_piece,
                    may_be_cut_off && length == rest.len(),
                    length >= SHORTEST,
                ];
                if signs.into_iter().filter(|&sign| sign).count() >= 2 {
                    is_hidden[start..start + length].fill(true);
                }
            }
        }
        let marked = Vec::from_iter(is_hidden.into_iter().zip(places));
        let runs = marked
            .chunk_by(|a, b| a.0 == b.0 || a.1 == b.1)
            .filter(|run| run.iter().any(|letter| letter.0));
        runs.map(|run| run[0].1.start..run[run.len() - 1].1.end)
            .collect()
    }

    fn has_start(&self, start: &[u8]) -> bool {
        let mut later = self.pieces.range(start.to_vec()..);
        later.next().is_some_and(|piece| piece.starts_with(start))
    }
}

/// The bytes of a text's letters and digits, in lower case and with the escapes of URLs, JSON and HTML
/// undone, and where each stands. All that is not ASCII counts as a letter.
fn letters(text: &str) -> (Vec<u8>, Vec<Range<usize>>) {
    let (mut letters, mut places) = (Vec::new(), Vec::new());
    let mut buffer = [0; 4];
    let mut at = 0;
    while let Some(first) = text[at..].chars().next() {
        let (character, length) = escape(&text[at..]).unwrap_or((first, first.len_utf8()));
        let bytes = match first {
            // It stands for one byte of UTF-8.
            '%' => &[character as u8],
            _ => character.encode_utf8(&mut buffer).as_bytes(),
        };
        for byte in bytes
            .iter()
            .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        {
            letters.push(byte.to_ascii_lowercase());
            places.push(at..at + length);
        }
        at += length;
    }
    (letters, places)
}

/// The character that an escape at the start stands for, and the escape's length.
fn escape(text: &str) -> Option<(char, usize)> {
    let character = |digits, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    match text.as_bytes() {
        [b'%', ..] => Some((character(text.get(1..3)?, 16)?, 3)),
        [b'\\', b'u', ..] => Some((character(text.get(2..6)?, 16)?, 6)),
        [b'&', rest @ ..] => {
            let name = &text[1..=rest.iter().take(9).position(|&byte| byte == b';')?];
            let character = match name {
                "amp" | "apos" | "gt" | "lt" | "quot" => '&',
                _ if let Some(digits) = name.strip_prefix("#x") => character(digits, 16)?,
                _ => character(name.strip_prefix('#')?, 10)?,
            };
            Some((character, name.len() + 2))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use base64::prelude::BASE64_URL_SAFE_NO_PAD;

    use super::*;

    #[test]
    fn credentials_are_hidden_however_a_page_spells_them_and_the_rest_stays() {
        let url = "https://example.com/api/webhooks/sesam?code=Zq81hush%2Fk3Jd9x%3D%3D&pin=4711&pass=open+sesame&bareT0ken&v=2";
        let mut confidential = Confidential::default();
        confidential.add_url(&url.parse().unwrap());
        confidential.add_secret("whsec_c2lnbmluZy1zM2NyZXQ=");
        confidential.add_secret("пароль<&>");
        for value in [
            "Bearer h3ader-value",
            "SSWS Xk29Lq7mZp4Tt81bNw0c",
            "Bot Bq7mZp",
            "HMAC id7:s3cond-part",
            "sid=a1b2c; theme=dark",
            "Basic am86aHVudGVyMg==",
            "en",
        ] {
            confidential.add_header(value);
        }

        for (response, shown) in [
            ("bad code Zq81hush/k3Jd9x==.", "bad code [hidden]==."),
            ("bad code ZQ81HUSH%2fK3JD9X.", "bad code [hidden]."),
            ("next=Zq81hush%252Fk3Jd9x", "next=[hidden]"),
            (r#"{"code":"Zq81hush\/k3Jd9x"}"#, r#"{"code":"[hidden]"}"#),
            (r#""Zq81hush\u002Fk3Jd9x""#, r#""[hidden]""#),
            ("<b>Zq81hush&#x2F;k3&#74;d9x</b>", "<b>[hidden]</b>"),
            ("größer İ 😀 bareT0ken ü", "größer İ 😀 [hidden] ü"),
            (
                "4711 is no pin, line 14711",
                "[hidden] is no pin, line 14711",
            ),
            ("not 'open sesame'", "not '[hidden]'"),
            (
                "Cannot POST /api/webhooks/sesam here",
                "Cannot POST /[hidden] here",
            ),
            ("no hook sesam", "no hook [hidden]"),
            ("got Bearer h3ader-value!", "got Bearer [hidden]!"),
            ("next=%2Fin%3Fpin%3D4711!", "next=%2Fin%3Fpin%3D[hidden]!"),
            (
                "Xk29Lq7mZp4Tt81bNw0c or Bq7mZp or s3cond-part",
                "[hidden] or [hidden] or [hidden]",
            ),
            ("no session a1b2c!", "no session [hidden]!"),
            ("jo: hunter2 is wrong", "jo: [hidden] is wrong"),
            (
                "expected whsec_c2lnbmluZy1zM2NyZXQ=",
                "expected whsec_[hidden]=",
            ),
            (
                "is %D0%BF%D0%B0%D1%80%D0%BE%D0%BB%D1%8C or пароль&lt;&amp;&gt;",
                "is [hidden] or [hidden]&lt;&amp;&gt;",
            ),
        ] {
            assert_eq!(confidential.hidden_in(response, 1024, true), shown);
        }
        for response in [
            "Webhooks are off in the API, v2 (en): 100% &#; \\u12 %4",
            "",
            "Unknown api",
        ] {
            assert_eq!(confidential.hidden_in(response, 1024, true), response);
        }
    }

    #[test]
    fn no_part_of_a_token_is_left_in_base64_or_wherever_the_text_is_cut() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let token: String = (0..rng.usize(16..80)).map(|_| rng.alphanumeric()).collect();
            let before: String = (0..rng.usize(..9)).map(|_| rng.char(..)).collect();
            let mut confidential = Confidential::default();
            confidential.add_header(&format!("Bearer {token}"));
            let text = format!("{before} {token} is wrong");
            let end = text.floor_char_boundary(rng.usize(..text.len()));
            let has_part =
                |text: &str, of: &str| (0..of.len() - 4).any(|at| text.contains(&of[at..at + 5]));

            let cut_later = confidential.hidden_in(&text, end, true);
            let cut_before = confidential.hidden_in(&text[..end], end, false);
            assert!(
                !has_part(&cut_later, &token) && !has_part(&cut_before, &token),
                "{text} {end}"
            );
            for encoded in [
                BASE64_STANDARD.encode(&text),
                BASE64_URL_SAFE_NO_PAD.encode(&text),
            ] {
                let shown = confidential.hidden_in(&encoded, 1024, true);
                let of_token = &encoded[(before.len() + 1) * 8 / 6 + 1..(text.len() - 9) * 8 / 6];
                assert!(!has_part(&shown, of_token), "{shown}");
            }
        }
    }
}
