//! The styles for the setting `accent_color`, which keep text readable whatever the colour is.

/// Where black and white have the same contrast to a colour, which is over 4.5.
const MIDDLE_LUMINANCE: f64 = 0.179;

/// Those of `--card` in the light and the dark scheme.
const CARDS: [u32; 2] = [0xffffff, 0x171a21];
/// What WCAG 2 asks of a control against its background.
const LEAST_CONTRAST: f64 = 3.0;

/// For a colour of six hexadecimal digits. Links get its hue at a lightness that suits the page.
/// In a scheme where the colour would vanish, outlines and marks take that of the links.
pub fn stylesheet(color: &str) -> Option<String> {
    let is_color = color.len() == 6 && color.bytes().all(|digit| digit.is_ascii_hexdigit());
    let rgb = u32::from_str_radix(color, 16).ok().filter(|_| is_color)?;
    let text = match luminance(rgb) > MIDDLE_LUMINANCE {
        true => "#000",
        false => "#fff",
    };
    let [on_light, on_dark] = CARDS.map(|card| {
        let ratio = (luminance(rgb) + 0.05) / (luminance(card) + 0.05);
        if ratio.max(ratio.recip()) < LEAST_CONTRAST {
            "link"
        } else {
            "accent"
        }
    });
    Some(format!(
        ":root {{ --accent: #{color}; --on-accent: {text}; --accent-line: var(--{on_light}); }}
@media (prefers-color-scheme: dark) {{ :root {{ --accent-line: var(--{on_dark}); }} }}
@supports (color: oklch(from red l c h)) {{
  :root {{ --link: light-dark(oklch(from #{color} min(l, 0.45) c h), oklch(from #{color} max(l, 0.8) c h)); }}
}}
"
    ))
}

/// As WCAG 2 defines it.
fn luminance(rgb: u32) -> f64 {
    let [_, red, green, blue] = rgb.to_be_bytes().map(|byte| match f64::from(byte) / 255.0 {
        value @ ..=0.04045 => value / 12.92,
        value => ((value + 0.055) / 1.055).powf(2.4),
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buttons_text_is_dark_on_a_light_colour() {
        for (color, text) in [
            ("ffd400", "#000"),
            ("777777", "#000"),
            ("747474", "#fff"),
            ("0000FF", "#fff"),
        ] {
            let wanted = format!("--on-accent: {text}");
            assert!(stylesheet(color).unwrap().contains(&wanted), "{color}");
        }
    }

    #[test]
    fn nothing_but_a_colour_gets_into_the_styles() {
        for text in ["", "fff", "+12345", "red;}a", "1234567"] {
            assert_eq!(stylesheet(text), None, "{text}");
        }
    }
}
