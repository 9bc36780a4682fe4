//! Turning what each build does now into what the scenario expects of it.

use std::collections::BTreeMap;

use super::editor::Editor;
use crate::sim::scenario::{BuildResult, Entry, Expect, Scenario, State};

impl Editor<'_> {
    pub(super) fn expect_present_yields(&self, scenario: &mut Scenario) {
        let age = self.rules().age;
        for build in &self.stage.builds {
            let (expect, expect_in) = match build.entry {
                Entry::Build(index) => {
                    let spec = &mut scenario.build[index];
                    (&mut spec.expect, &mut spec.expect_in)
                }
                Entry::Settlement(index) => {
                    let spec = &mut scenario.settlement[index];
                    (&mut spec.expect, &mut spec.expect_in)
                }
            };
            let key = expect_in.keys().find(|written| self.age_of(Some(written)) == age).cloned();
            if build.age == age {
                key.and_then(|key| expect_in.remove(&key));
                *expect = Some(self.expectation_of(build));
            } else if let Some(key) = key.or_else(|| self.written_age()).filter(|_| build.state != State::Refused) {
                expect_in.insert(key, self.expectation_of(build));
            }
        }
    }

    fn expectation_of(&self, build: &BuildResult) -> Expect {
        let entry = |(of, amount): (usize, f64)| {
            (self.rules().yields[of].short().to_lowercase(), (amount * 1000.0).round() / 1000.0)
        };
        let yields: BTreeMap<_, _> = build.yields().nonzero().map(entry).collect();
        let word = match build.state {
            State::Refused => "invalid",
            State::ReplacedBy(_) | State::Removed => "gone",
            _ if !yields.is_empty() => return Expect::Yields(yields),
            State::Obsolete => "obsolete",
            State::Current => "current",
        };
        Expect::State(word.to_owned())
    }
}
