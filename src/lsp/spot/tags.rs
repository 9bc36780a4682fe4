//! XML cut into tags and text, where an unfinished tag ends at the next `<`.

use crate::syntax::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Open,
    Close,
    /// `<Row/>`.
    Empty,
    /// An opening tag with no `>` yet.
    Unfinished,
    Text,
    /// A comment or a declaration.
    Comment,
}

pub struct Piece {
    pub kind: Kind,
    pub span: Span,
    pub name: Span,
    pub attributes: Vec<Attribute>,
}

pub struct Attribute {
    pub name: Span,
    /// Inside the quotes.
    pub value: Option<Span>,
}

pub fn pieces(text: &str) -> impl Iterator<Item = Piece> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let through = |end: &str| rest.find(end).map_or(rest.len(), |at| at + end.len());
        let plain = |kind, length| Piece {
            kind,
            span: Span::new(start, start + length),
            name: Span::default(),
            attributes: Vec::new(),
        };
        let piece = match rest.as_bytes() {
            [b'<', b'!', b'-', b'-', ..] => plain(Kind::Comment, through("-->")),
            [b'<', b'!', b'[', ..] => plain(Kind::Text, through("]]>")),
            [b'<', b'!' | b'?', ..] => plain(Kind::Comment, through(">")),
            [b'<', ..] => tag(text, start),
            _ => plain(Kind::Text, rest.find('<').unwrap_or(rest.len())),
        };
        start = piece.span.end as usize;
        Some(piece)
    })
}

fn tag(text: &str, start: usize) -> Piece {
    let limit = text[start + 1..].find('<').map_or(text.len(), |at| start + 1 + at);
    let bytes = &text.as_bytes()[..limit];
    let skip =
        |from: usize, wanted: fn(&u8) -> bool| from + bytes[from..].iter().take_while(|byte| wanted(byte)).count();
    let name_end = |from| skip(from, |byte| !byte.is_ascii_whitespace() && !b"=/>\"'".contains(byte));
    let closes = bytes.get(start + 1) == Some(&b'/');
    let name_start = start + 1 + usize::from(closes);
    let mut at = name_end(name_start);
    let (name, mut attributes) = (Span::new(name_start, at), Vec::<Attribute>::new());
    let (kind, end) = loop {
        match &bytes[at..] {
            [] => break (Kind::Unfinished, limit),
            [b'/', b'>', ..] => break (Kind::Empty, at + 2),
            [b'>', ..] => break (Kind::Open, at + 1),
            [quote @ (b'"' | b'\''), rest @ ..] => {
                let length = memchr::memchr(*quote, rest).or_else(|| memchr::memchr2(b'\r', b'\n', rest));
                let value_end = at + 1 + length.unwrap_or(rest.len());
                if let Some(attribute) = attributes.last_mut().filter(|attribute| attribute.value.is_none()) {
                    attribute.value = Some(Span::new(at + 1, value_end));
                }
                at = limit.min(value_end + 1);
            }
            _ if name_end(at) == at => at += 1,
            _ => {
                attributes.push(Attribute { name: Span::new(at, name_end(at)), value: None });
                at = name_end(at);
            }
        }
    };
    Piece { kind: if closes { Kind::Close } else { kind }, span: Span::new(start, end), name, attributes }
}
