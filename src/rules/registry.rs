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
static FAMILIES: &[&[&Rule]] = &[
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
    super::launch::RULES,
];

impl Rule {
    pub fn all() -> impl Iterator<Item = &'static Self> + Clone {
        FAMILIES.iter().copied().flatten().copied()
    }

    /// Whether it reports a file that cannot be found or read, which no other game data would change.
    pub fn is_about_files(&self) -> bool {
        super::files::RULES.iter().any(|rule| rule.name == self.name)
    }

    /// Whether it reports what keeps a mod from loading.
    pub fn is_about_loading(&self) -> bool {
        self.is_about_files() || super::rows::RULES.iter().any(|rule| rule.name == self.name)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|rule| rule.name == name)
    }

    /// What to say of a name that is no rule's.
    pub fn unknown(name: &str) -> String {
        let meant = crate::syntax::nearest(name, Self::all().map(|rule| rule.name));
        let hint =
            meant.map_or_else(|| "`civmod explain` lists them.".to_owned(), |meant| format!("Did you mean `{meant}`?"));
        format!("there is no rule `{name}`. {hint}")
    }
}
