//! Whether a release can be told from the one before it.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::syntax::modinfo::Module;
use crate::syntax::{Diagnostic, Token};

const RULE: &str = "mod-version";

/// A warning unless the `version` attribute or the `<Version>` that players see went up, and neither went down.
pub(super) fn not_raised(last: &Module, new: &Module) -> Option<Diagnostic> {
    let place = |token: Option<&Token>| new.at(token.map_or(new.root.name.span, |token| token.span));
    if last.id != new.id {
        let message = format!("the last release had the id `{}`, so the game takes this for another mod", last.id);
        let finding = Diagnostic::warning(RULE, place(new.root.attribute("id")), message);
        return Some(finding.help("Saved games and other mods ask for the old id."));
    }
    let pairs = [
        (new.property("Version"), last.property("Version")),
        (new.root.attribute("version"), last.root.attribute("version")),
    ];
    let orders = pairs.map(|(now, before)| match (now, before) {
        (Some(now), Some(before)) => compare(now, before),
        (now, _) => now.map_or(Ordering::Equal, |_| Ordering::Greater),
    });
    let fallen = orders.iter().position(|order| order.is_lt());
    if fallen.is_none() && orders.contains(&Ordering::Greater) {
        return None;
    }
    let (now, before) = pairs[fallen.unwrap_or(usize::from(pairs[0].0.is_none()))];
    let message = format!("the version was not raised: the last release had `{}`", before.map_or("", Token::as_str));
    Some(Diagnostic::warning(RULE, place(now), message).help("Raise it, so that players can tell which they have."))
}

/// By numbers, so that 1.10 follows 1.9. Where only a suffix differs, as in `1.0-beta` and `1.0`, it counts as raised.
fn compare(now: &str, before: &str) -> Ordering {
    let numbers = |version: &str| {
        let release = version.split_once('-').filter(|(_, rest)| rest.starts_with(char::is_alphabetic));
        let parts = release.map_or(version, |(release, _)| release).split(|letter: char| !letter.is_ascii_digit());
        let mut numbers = parts.filter_map(|part| part.parse::<u64>().ok()).collect_vec();
        numbers.truncate(numbers.iter().rposition(|&number| number != 0).map_or(0, |last| last + 1));
        numbers
    };
    let suffix = |version: &'_ str| {
        version.trim().trim_start_matches(|it: char| it.is_ascii_digit() || "vV.".contains(it)).to_owned()
    };
    numbers(now).cmp(&numbers(before)).then(if suffix(now) == suffix(before) {
        Ordering::Equal
    } else {
        Ordering::Greater
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_by_their_numbers() {
        for (now, before) in [("1.10", "1.9"), ("v2", "1.9.9"), ("1.0", "1.0-beta2"), ("1.2b", "1.2a")] {
            assert_eq!(compare(now, before), Ordering::Greater, "{now} after {before}");
        }
        assert_eq!([compare("1.0.0", "v1"), compare("1.9", "1.10")], [Ordering::Equal, Ordering::Less]);
    }
}
