//! The tree of an XML file, with spans.

use serde::{Deserialize, Serialize};

use crate::syntax::{Diagnostic, Span, Token};

/// The game cannot read the file.
pub const SYNTAX_RULE: &str = "xml-syntax";

/// The game reads the file, perhaps not as meant.
pub const SLIP_RULE: &str = "xml-slip";

#[derive(Debug, Default)]
pub struct Document {
    /// The top-level elements. A well-formed file has one.
    pub roots: Vec<Element>,
    pub problems: Vec<Diagnostic>,
    /// Text that a mistake kept from being read.
    pub unread: Vec<Span>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Element {
    pub name: Token,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    /// The element's own text, trimmed.
    pub text: Token,
    /// From the opening tag to the end of the closing one.
    pub span: Span,
    /// The opening tag could not be read whole.
    pub broken: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Attribute {
    pub name: Token,
    /// Trimmed.
    pub value: Token,
}

impl Element {
    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn attribute(&self, name: &str) -> Option<&Token> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name.eq_ignore_ascii_case(name))
            .map(|attribute| &attribute.value)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.attribute(name).is_some_and(Token::is_true)
    }

    pub fn children<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.is(name))
    }

    pub fn child(&self, name: &str) -> Option<&Element> {
        self.children.iter().find(|child| child.is(name))
    }
}
