//! Every rule, by family. A family is a folder whose `mod.rs` lists its rules with [`rules!`].

use super::Rule;

/// Declares a family's rule files, and lists their `RULE`s as `RULES`.
macro_rules! rules {
    ($($rule:ident,)*) => {
        $(pub mod $rule;)*
        pub static RULES: &[&crate::rules::Rule] = &[$(&$rule::RULE),*];
    };
}

/// In the order of the rule reference.
pub(super) static FAMILIES: &[&[&Rule]] = &[
    super::files::RULES,
    super::rows::RULES,
    super::modinfo::RULES,
    super::constructibles::RULES,
    super::things::RULES,
    super::graphs::RULES,
    super::ages::RULES,
    super::modifiers::RULES,
    super::values::RULES,
    super::text::RULES,
    super::scripts::RULES,
    super::board::RULES,
    super::conflicts::RULES,
];
