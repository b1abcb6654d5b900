//! RON as people type it. Ordinary slips are mended before the text is parsed, and lines keep their numbers.

use std::borrow::Cow;

use super::Result;
use crate::require;

/// More than any file that the program writes within the limit on bytes.
const MOST_VALUES: usize = 17_000_000;
/// The fields that tell what a file is come before its long lists.
const TOKENS_SEARCHED: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    Number,
    /// A string, with its quotes.
    Text,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// In bytes.
    pub start: usize,
    /// The innermost bracket around it, and how many there are.
    pub bracket: u8,
    pub depth: usize,
}

/// All but the blank space and the comments. Any text has tokens: judging them is the parser's job.
pub fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    let mut open = Vec::new();
    std::iter::from_fn(move || {
        at += blank_length(&source[at..]);
        let (kind, length) = measure(&source[at..])?;
        let text = &source[at..at + length];
        let token = Token { kind, text, start: at, bracket: open.last().copied().unwrap_or(0), depth: open.len() };
        match text {
            "(" | "[" | "{" => open.push(text.as_bytes()[0]),
            ")" | "]" | "}" => drop(open.pop()),
            _ => {}
        }
        at += length;
        Some(token)
    })
}

fn blank_length(text: &str) -> usize {
    let mut rest = text.trim_start();
    while rest.starts_with("//") || rest.starts_with("/*") {
        let length =
            if rest.starts_with("//") { rest.find('\n').unwrap_or(rest.len()) } else { block_comment_length(rest) };
        rest = rest[length..].trim_start();
    }
    text.len() - rest.len()
}

/// They nest, as in Rust.
fn block_comment_length(text: &str) -> usize {
    let mut depth = 1;
    let mut at = 2;
    while depth > 0 && at < text.len() {
        match text.as_bytes().get(at..at + 2) {
            Some(b"/*") => (depth, at) = (depth + 1, at + 2),
            Some(b"*/") => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

/// The kind and the length of the token that `text` starts with.
fn measure(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    let run = |marks: &str| text.find(|it: char| !it.is_alphanumeric() && !marks.contains(it)).unwrap_or(text.len());
    let raw = text.strip_prefix('r').or_else(|| text.strip_prefix("br"));
    if let Some(body) = raw.and_then(|raw| raw.trim_start_matches('#').strip_prefix('"')) {
        let opening = text.len() - body.len();
        let closing = format!("\"{}", text[..opening].trim_matches(['b', 'r', '"']));
        return Some((TokenKind::Text, body.find(&closing).map_or(text.len(), |end| opening + end + closing.len())));
    }
    Some(match first {
        '"' | '\'' => {
            let mut escaped = false;
            let closes = |byte: u8| {
                let literal = escaped;
                escaped = byte == b'\\' && !literal;
                byte == first as u8 && !literal
            };
            (TokenKind::Text, text.bytes().skip(1).position(closes).map_or(text.len(), |end| end + 2))
        }
        '0'..='9' | '+' | '-' | '.' => (TokenKind::Number, run("_.+-")),
        _ if first.is_alphabetic() || first == '_' => (TokenKind::Word, run("_-")),
        _ => (TokenKind::Mark, first.len_utf8()),
    })
}

/// The names of the outermost fields.
pub fn fields(source: &str) -> impl Iterator<Item = String> {
    let is_field = |token: &Token| (token.kind, token.bracket, token.depth) == (TokenKind::Word, b'(', 1);
    let fields = tokens(source).take(TOKENS_SEARCHED).filter(is_field);
    fields.filter(|token| following(source, token).starts_with(':')).map(|token| field_name(token.text))
}

fn field_name(word: &str) -> String {
    word.to_lowercase().replace('-', "_")
}

fn following<'a>(source: &'a str, token: &Token) -> &'a str {
    let rest = &source[token.start + token.text.len()..];
    &rest[blank_length(rest)..]
}

pub fn line_at(source: &str, byte: usize) -> usize {
    1 + source[..byte].matches('\n').count()
}

/// Strict RON for a text that has fields in any letter case, names with no quotes, `10%` or `5.0` for 5.
pub fn standardised(source: &str) -> Result<Cow<'_, str>> {
    let mut mended = String::new();
    let mut copied = 0;
    let mut previous = "";
    let mut key = "";

    let mut values = 0;
    for token in tokens(source) {
        values += usize::from(token.kind != TokenKind::Mark);
        require!(values <= MOST_VALUES, "more than the limit of 17 million values");
        let mut end = token.start + token.text.len();
        let replacement = match token.kind {
            // The one variant that the program writes with no brackets after it.
            TokenKind::Word if (token.bracket, key, token.text) == (b'(', "state", "contour") => None,
            TokenKind::Word => word(&token, following(source, &token)),
            TokenKind::Number => {
                let rest = &source[end..];
                check_commas(&token, previous, rest)
                    .map_err(|error| error.at(format_args!("line {}", line_at(source, end))))?;
                let percent = rest
                    .trim_start_matches(' ')
                    .strip_prefix('%')
                    .and_then(|after| Some((after, hundredth(token.text)?)));
                end = percent.map_or(end, |(after, _)| source.len() - after.len());
                percent.map(|(_, share)| share.to_string()).or_else(|| whole_number(token.text))
            }
            _ => None,
        };
        if let Some(replacement) = replacement.filter(|replacement| replacement != &source[token.start..end]) {
            mended.extend([&source[copied..token.start], &replacement]);
            copied = end;
        }
        key = if token.text == ":" { previous } else { key };
        previous = token.text;
    }
    Ok(if copied == 0 { source.into() } else { (mended + &source[copied..]).into() })
}

fn word(token: &Token, following: &str) -> Option<String> {
    let plain = field_name(token.text);
    let is_key = following.starts_with(':');
    match token.text {
        // Outside all brackets, or in `#![enable(…)]`, a word is RON's own.
        _ if token.depth == 0 || is_extension(token.text) => None,
        "Some" | "None" | "inf" | "NaN" => None,
        _ if following.starts_with(['"', '\'']) => None,
        _ if is_key && token.bracket == b'(' => Some(plain),
        // A variant, as in `steps(5)`.
        _ if following.starts_with('(') => ["steps", "games", "pieces"].contains(&plain.as_str()).then_some(plain),
        _ if plain == "true" || plain == "false" => Some(plain),
        name => Some(format!("\"{name}\"")),
    }
}

fn is_extension(word: &str) -> bool {
    word == "enable" || ron::extensions::Extensions::from_name(&word.to_uppercase()).is_some()
}

/// Moves the decimal point, since dividing would turn 0.7% into 0.006999999999999999.
pub fn hundredth(digits: &str) -> Option<f64> {
    format!("{}e-2", digits.replace('_', "").parse::<f64>().ok()?).parse().ok()
}

/// `5.0` and `1e3`. Not `1.000`, which is a thousand to many people.
fn whole_number(text: &str) -> Option<String> {
    let candidate = text.contains(['.', 'e', 'E']) && !text.ends_with(".000");
    let number: f64 = text.parse().ok().filter(|_| candidate)?;
    (number.fract() == 0.0 && number.abs() < 1e15 && number.to_bits() != (-0f64).to_bits()).then(|| number.to_string())
}

/// A comma ends a value, so `1,024` would be two.
fn check_commas(token: &Token, previous: &str, rest: &str) -> Result<()> {
    let Some(after) = rest.strip_prefix(',') else { return Ok(()) };
    let digits = &after[..after.bytes().take_while(u8::is_ascii_digit).count()];
    let split = (previous == ":" && !digits.is_empty()) || (digits.len() > 1 && digits.starts_with('0'));
    require!(!split, "a number cannot hold a comma, as {},{digits} does: write 1000 or 0.5", token.text);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_mended() {
        let typed = "(Max-Pieces: 5.0, rate: 0.7 %, big: 1e3, on: True, settings: {selection: top-or-anyone}, budget: Steps(2))";
        let strict = r#"(max_pieces: 5, rate: 0.007, big: 1000, on: true, settings: {"selection": "top-or-anyone"}, budget: steps(2))"#;
        assert_eq!(standardised(typed).unwrap(), strict);
    }

    #[test]
    fn strict_ron_is_left_alone() {
        let strict = r####"#![enable(implicit_some)] Preset(a: "A: 5.0 \" 10%", b: r#"x" Y:"#, /* N: /* 1,5 */ x */ c: [-0.0, 1.000, 1e30,
            -inf, NaN, 0x1E, 128,256], d: Some('"'), e: None, f: b"x", g: well(height: 2)) // Z: 1,5"####;
        assert_eq!(standardised(strict).unwrap(), strict);
        assert_eq!(fields(strict).collect::<String>(), "abcdefg");
    }

    #[test]
    fn a_comma_in_a_number_is_refused_with_its_line() {
        for text in ["(\nsteps: 1,500)", "(\nrate: 0,5)", "(\nlayers: [1,024])"] {
            assert!(
                standardised(text).unwrap_err().to_string().starts_with("line 2: a number cannot hold a comma"),
                "{text}"
            );
        }
    }
}
