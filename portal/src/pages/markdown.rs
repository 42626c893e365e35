//! The descriptions of event types and their fields. They can bring no HTML, image or script into a page.

use askama::filters::{Html, Safe, escape};
use pulldown_cmark::{Alignment, Event, LinkType, Options, Parser, Tag, TagEnd, html};
use url::Url;

fn parser(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

/// HTML shows as text, an image as a link, and a heading as a bold line, below the page's own headings.
pub fn rendered(text: &str) -> Safe<String> {
    let markup = |html: &'static str| Event::InlineHtml(html.into());
    let mut link_ends = Vec::new();
    let events = parser(text).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(Tag::Heading { .. }) => markup("<p><strong>"),
        Event::End(TagEnd::Heading(_)) => markup("</strong></p>"),
        // An alignment would be an inline style, which the page's policy forbids.
        Event::Start(Tag::Table(columns)) => {
            Event::Start(Tag::Table(vec![Alignment::None; columns.len()]))
        }
        Event::Start(
            Tag::Link {
                link_type,
                dest_url,
                ..
            }
            | Tag::Image {
                link_type,
                dest_url,
                ..
            },
        ) => {
            let scheme = if link_type == LinkType::Email {
                "mailto:"
            } else {
                ""
            };
            let start = link_to(&format!("{scheme}{dest_url}"));
            link_ends.push(if start.is_some() { "</a>" } else { "" });
            Event::InlineHtml(start.unwrap_or_default().into())
        }
        Event::End(TagEnd::Link | TagEnd::Image) => markup(link_ends.pop().unwrap_or_default()),
        other => other,
    });
    let mut page = String::new();
    html::push_html(&mut page, events);
    Safe(page)
}

/// None for a relative URL, which would lead into the portal, and for a scheme such as `javascript`.
fn link_to(url: &str) -> Option<String> {
    let url = Url::parse(url).ok();
    let url = url.filter(|url| matches!(url.scheme(), "https" | "http" | "mailto"))?;
    let Ok(url) = escape(url, Html);
    Some(format!(
        r#"<a href="{url}" target="_blank" rel="noopener noreferrer">"#
    ))
}

/// The text of the first paragraph.
pub fn summary(text: &str) -> String {
    let ends = |event: &Event| matches!(event, Event::End(TagEnd::Paragraph | TagEnd::Heading(_)));
    let words = parser(text).take_while(|event| !ends(event));
    let words = words.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
            Some(text.into_string())
        }
        Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Item) => Some(" ".into()),
        _ => None,
    });
    words.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_formatting_and_web_links_come_through() {
        let link =
            r#"<a href="https://example.com/a%22b" target="_blank" rel="noopener noreferrer">"#;
        for (text, html) in [
            ("**a** `b`", "<strong>a</strong> <code>b</code>".to_owned()),
            ("# Title", "<strong>Title</strong>".into()),
            (
                "<script>x</script>",
                "&lt;script&gt;x&lt;/script&gt;".into(),
            ),
            ("a <img src=x>", "a &lt;img src=x&gt;".into()),
            ("[a](javascript:alert(1))", "a".into()),
            ("[a](<  JaVa&#9;Script:x>)", "a".into()),
            ("[a](keys)", "a".into()),
            ("[a](https://example.com/a\"b)", format!("{link}a</a>")),
            ("![a](https://example.com/a\"b)", format!("{link}a</a>")),
        ] {
            assert_eq!(rendered(text).0.trim(), format!("<p>{html}</p>"));
        }
        assert!(!rendered("| a |\n| --: |\n| 1 |").0.contains("style"));
    }

    #[test]
    fn a_summary_has_no_marks() {
        assert_eq!(
            summary("An **invoice**\nis `paid`.\n\nMore."),
            "An invoice is paid."
        );
    }
}
