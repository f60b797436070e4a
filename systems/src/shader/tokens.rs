//! Just enough of WGSL's grammar to see past comments and spacing.

/// A word, or one character of punctuation.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub line: u32,
}

/// The tokens of `source`, without its comments.
pub(super) fn split(source: &str) -> Vec<Token<'_>> {
    // Everything at which WGSL ends a line comment.
    const LINE_ENDS: [char; 7] = ['\n', '\r', '\x0b', '\x0c', '\u{85}', '\u{2028}', '\u{2029}'];
    let in_word = |c: char| c.is_alphanumeric() || c == '_';

    let (mut tokens, mut rest, mut line, mut open_comments) = (Vec::new(), source, 1, 0);
    while let Some(first) = rest.chars().next() {
        let length = if rest.starts_with("/*") {
            open_comments += 1;
            2
        } else if open_comments > 0 && rest.starts_with("*/") {
            open_comments -= 1;
            2
        } else if open_comments > 0 || first.is_whitespace() {
            line += u32::from(first == '\n');
            first.len_utf8()
        } else if rest.starts_with("//") {
            rest.find(LINE_ENDS).unwrap_or(rest.len())
        } else {
            let length = rest.find(|c| !in_word(c)).unwrap_or(rest.len()).max(first.len_utf8());
            tokens.push(Token { text: &rest[..length], line });
            length
        };
        rest = &rest[length..];
    }
    tokens
}

/// Where these tokens first follow one another.
pub(super) fn find(tokens: &[Token], words: &[&str]) -> Option<usize> {
    tokens.windows(words.len()).position(|run| run.iter().map(|token| token.text).eq(words.iter().copied()))
}
