//! The board's rules in each age of a game with mods.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use crate::model::load::{Choices, Purpose, Snapshot, Workspace};
use crate::rules;
use crate::sim::board::Rules;
use crate::syntax::modinfo::{AgeId, Ages, Database, Module, Scope};
use crate::syntax::{Diagnostic, wording};
use crate::tools::summary::{PARTIAL, Summary, merge_remarks};

/// Each age's database and rules, loaded when they are first wanted.
pub struct AgeRules<'a> {
    workspace: &'a Workspace,
    subjects: Vec<Arc<Module>>,
    choices: Choices,
    pub ages: Ages,
    loaded: RefCell<BTreeMap<usize, (Snapshot, Arc<Rules>)>>,
}

impl<'a> AgeRules<'a> {
    /// Mods given with `--with` count as the user's own, so their load errors are reported.
    pub fn new(workspace: &'a Workspace, choices: Choices) -> Result<Self> {
        let subjects = workspace.distinct_subjects().0.into_iter().chain(workspace.companions.iter().cloned());
        Self::of(workspace, subjects.unique_by(|module| module.id.clone()).collect(), choices)
    }

    pub fn of(workspace: &'a Workspace, subjects: Vec<Arc<Module>>, choices: Choices) -> Result<Self> {
        Ok(Self { ages: workspace.ages(&subjects)?, workspace, subjects, choices, loaded: RefCell::default() })
    }

    pub fn index_of(&self, age: AgeId) -> usize {
        self.ages.iter().take_while(|&other| other < age).count()
    }

    /// The index of an age as it was typed.
    pub fn parse_age(&self, age: Option<&str>) -> Result<Option<usize>> {
        age.map(|age| self.ages.parse(age).map_err(anyhow::Error::msg)).transpose()
    }

    pub fn snapshot<T>(&self, age: usize, read: impl FnOnce(&Snapshot) -> T) -> Result<T> {
        self.get(age)?;
        Ok(read(&self.loaded.borrow()[&age].0))
    }

    pub fn get(&self, age: usize) -> Result<Arc<Rules>> {
        if let Some((_, rules)) = self.loaded.borrow().get(&age) {
            return Ok(Arc::clone(rules));
        }
        let configuration =
            self.workspace.chosen(&self.subjects, Scope::Game, &[Some(self.ages.0[age])], &self.choices)?.remove(0);
        let snapshot = self.workspace.snapshot(&self.subjects, configuration, Database::Gameplay, Purpose::Read)?;
        let rules = Arc::new(Rules::read(snapshot.main(), &self.ages, age));
        self.loaded.borrow_mut().insert(age, (snapshot, Arc::clone(&rules)));
        Ok(rules)
    }

    /// Sums up what the game would refuse in the ages that were loaded, how they were, and the command's own findings.
    pub fn finish(self, subject: String, found: Vec<Diagnostic>) -> Result<Summary> {
        let snapshots = self.loaded.into_inner().into_values().map(|(snapshot, _)| snapshot).collect_vec();
        let mut outcome = rules::load_errors(self.workspace, &self.subjects, &snapshots)?;
        let is_refused = !outcome.diagnostics.is_empty();
        outcome.diagnostics.extend(rules::merge_causes(found));
        let mut summary = Summary::new(subject, &self.workspace.game, outcome);
        if !snapshots.is_empty() {
            let mods = wording::names(self.subjects.iter().map(|module| &module.id), "and");
            summary.remarks.extend((!self.subjects.is_empty()).then(|| format!("Loaded {mods}.")));
            // A catalog has every figure that a board reads, so its being partial is not worth a remark.
            summary.remarks.extend(merge_remarks(self.workspace, &snapshots).into_iter().filter(|it| it != PARTIAL));
        }
        if is_refused {
            summary.remarks.push("The game would refuse these mods. The rows that failed were left out.".to_owned());
        }
        Ok(summary)
    }
}
