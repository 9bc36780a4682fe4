//! Writing modifiers briefly, for the tests of the board.

use itertools::Itertools;

/// One line of a GameEffects file, with names that lack their prefixes. Arguments are `Name=value`, with spaces between.
/// Requirements are on the subject, with semicolons between: each is a type, after `!` for its inverse, and arguments.
pub fn modifier(id: &str, collection: &str, effect: &str, arguments: &str, requirements: &str) -> String {
    let written = |arguments: &str| {
        let pairs = arguments.split_whitespace().map(|pair| pair.split_once('=').unwrap());
        pairs.map(|(name, value)| format!("<Argument name=\"{name}\">{value}</Argument>")).join("")
    };
    let requirement = |text: &str| {
        let (kind, arguments) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
        let (inverse, kind) = (kind.starts_with('!'), kind.trim_start_matches('!'));
        format!("<Requirement type=\"REQUIREMENT_{kind}\" inverse=\"{inverse}\">{}</Requirement>", written(arguments))
    };
    let set = match requirements {
        "" => String::new(),
        _ => {
            format!("<SubjectRequirements>{}</SubjectRequirements>", requirements.split(';').map(requirement).join(""))
        }
    };
    let head = format!("id=\"{id}\" collection=\"COLLECTION_{collection}\" effect=\"EFFECT_{effect}\"");
    format!("<Modifier {head}>{set}{}</Modifier>\n", written(arguments))
}

/// A GameEffects file, whose first modifier is on line 2.
pub fn game_effects(modifiers: &str) -> String {
    format!("<GameEffects xmlns=\"GameEffects\">\n{modifiers}</GameEffects>")
}
