//! The tags in square brackets by which the game's text is styled: `[B]`, `[icon:YIELD_GOLD]`, `[/TIP]`.

/// One tag, as slices of its text.
#[derive(Clone, Copy, Debug)]
pub struct Tag<'a> {
    /// With its brackets.
    pub whole: &'a str,
    /// Without the `/` of a closing tag.
    pub name: &'a str,
    /// What follows a colon.
    pub argument: Option<&'a str>,
    pub closes: bool,
    /// Its `]` is missing, so it ends at the first letter that a name cannot have.
    pub is_cut_short: bool,
}

/// Everything that is written like a tag. Brackets around prose give tags too, whose names the game does not have.
pub fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    memchr::memchr_iter(b'[', text.as_bytes()).map(|start| {
        let rest = &text[start + 1..];
        let end = rest.find(['[', ']']).filter(|&end| rest[end..].starts_with(']'));
        let of_name = || rest.find(|letter: char| !letter.is_ascii_alphanumeric() && !"_:/".contains(letter));
        let inner = &rest[..end.or_else(of_name).unwrap_or(rest.len())];
        let (head, argument) = inner.split_once(':').map_or((inner, None), |(head, argument)| (head, Some(argument)));
        Tag {
            whole: &text[start..start + 1 + inner.len() + usize::from(end.is_some())],
            name: head.strip_prefix('/').unwrap_or(head),
            argument,
            closes: head.starts_with('/'),
            is_cut_short: end.is_none(),
        }
    })
}

impl<'a> Tag<'a> {
    /// The game reads names in any letter case.
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// The id of the icon that it shows.
    pub fn icon(&self) -> Option<&'a str> {
        self.argument.filter(|_| self.is("icon") && !self.is_cut_short)
    }
}
