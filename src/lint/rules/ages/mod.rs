//! What lasts from one age to the next.

pub mod ageless_tag;
pub mod lost_in_next_age;
pub mod transition_removes;
pub mod wrong_age;

const AGELESS: &str = "AGELESS";
const PERSISTENT: &str = "PERSISTENT";
