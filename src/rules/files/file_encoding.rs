use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: crate::syntax::encoding::RULE,
    severity: Severity::Error,
    what: "A file that is neither UTF-8 nor UTF-16 with a byte order mark.",
    why: "Letters saved in a legacy code page turn into boxes in the game, which is a warning. Text that cannot be decoded at all is an error.",
    bad: "--- text/example.xml\n<\0D\0a\0t\0a\0b\0a\0s\0e\0/\0>\0\n",
    good: "--- text/example.xml\n<Database/>\n",
    check: Check::Reading,
};
