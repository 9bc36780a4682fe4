//! `civmod eval`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::Verdict;
use super::files::{ensure_free, write_file};
use super::options::{Global, Mods, Setup};
use super::output::Output;
use super::summary::{merge_remarks, summarize};
use crate::model::load::{Choices, Purpose, Snapshot, Workspace, owning_modinfos};
use crate::report::{self, Format, Summary, display_path};
use crate::rules::{self, Outcome};
use crate::sim::board::Rules;
use crate::sim::civ6::is_civ6_file;
use crate::sim::scenario::{self, Evaluation, ScenarioFile, Sites, Stage};
use crate::syntax::modinfo::{AgeId, Ages, Database, Module, Scope};
use crate::syntax::{Source, wording};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, whose mod is loaded if it is inside one; or a Civ VI scenario or map (.json, .Civ6Map)
    scenario: PathBuf,
    /// A mod to load, or a folder of mods in which to find dependencies
    #[arg(long, value_name = "MOD")]
    with: Vec<PathBuf>,
    /// Carry the layout into this age [default: the last that the scenario mentions]
    #[arg(long, value_name = "AGE")]
    advance_to: Option<String>,
    /// Show where one more building, wonder or improvement may stand, and what it would yield there
    #[arg(long = "where", value_name = "TYPE")]
    sites: Option<String>,
    /// Draw the map
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Leave out the sources of each yield
    #[arg(long)]
    brief: bool,
    #[command(flatten)]
    setup: Setup,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    civ6: super::civ6::EvalOptions,
}

/// Each age's database and rules, loaded when they are first wanted.
pub(super) struct AgeRules<'a> {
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

    /// What the game would refuse in the ages that were loaded, and remarks on how they were.
    pub fn finish(self) -> Result<(Outcome, Vec<String>)> {
        let (snapshots, rules): (Vec<Snapshot>, Vec<_>) = self.loaded.into_inner().into_values().unzip();
        std::mem::forget(rules);

        // A catalog has every figure that a board reads, so its being partial is not worth a remark.
        let remarks = merge_remarks(self.workspace, &snapshots).into_iter().filter(|_| !snapshots.is_empty());
        let remarks = remarks.filter(|remark| remark != super::summary::PARTIAL).unique();
        let loaded = (!self.subjects.is_empty() && !snapshots.is_empty())
            .then(|| format!("Loaded {}.", wording::names(self.subjects.iter().map(|module| &module.id), "and")));
        Ok((
            rules::load_errors(self.workspace, &self.subjects, &snapshots)?,
            loaded.into_iter().chain(remarks).collect(),
        ))
    }
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    args.svg.iter().try_for_each(|picture| ensure_free(picture, "svg", "an SVG picture"))?;
    if is_civ6_file(&args.scenario) {
        let is_for_civ7 = args.sites.is_some() || args.advance_to.is_some() || !args.with.is_empty();
        ensure!(!is_for_civ7, "--with, --where and --advance-to are for Civ VII scenarios");
        return super::civ6::eval(&args.scenario, &args.civ6, args.svg.as_deref(), args.format, output);
    }
    ensure!(args.civ6 == Default::default(), "--solution and --population are for Civ VI scenarios, which are JSON");
    let (workspace, source) = open_scenario(&args.scenario, &args.with, global)?;
    let (evaluation, outcome, summary) = workspace.game.with_sound_cache(|_| evaluate(args, &workspace, &source))?;
    let last = evaluation.stages.last();
    let sites = args.sites.as_ref().zip(last).map(|(kind, stage)| sites_of(kind, stage)).transpose()?;
    if let Some(picture) = args.svg.as_ref().filter(|_| last.is_some()) {
        write_file(picture, report::eval::svg(&evaluation.stages, sites.as_ref()))?;
    }
    if args.format == Format::Json {
        let mut json = report::eval::json(&evaluation.stages, sites.as_ref());
        json["diagnostics"] = serde_json::to_value(report::diagnostics_json(&outcome.diagnostics))?;
        json["summary"] = serde_json::to_value(&summary)?;
        report::write_json(output, &json)?;
    } else {
        match sites.as_ref().zip(last) {
            _ if !matches!(args.format, Format::Full | Format::Short) => {}
            Some((sites, stage)) => report::eval::write_sites(output, sites, &stage.board)?,
            None => report::eval::write_stages(output, &evaluation.stages, args.brief || args.format == Format::Short)?,
        }
        let color = output.color;
        report::write(output, args.format, &outcome.diagnostics, &summary, color)?;
    }
    std::mem::forget((workspace, evaluation));
    Ok(Verdict::failed_if(summary.errors > 0))
}

/// A scenario's text, and the game with the mod that it lies in.
pub(super) fn open_scenario(scenario: &Path, with: &[PathBuf], global: &Global) -> Result<(Workspace, Arc<Source>)> {
    let unreadable = || format!("cannot read {}", scenario.display());
    let path = dunce::canonicalize(scenario).with_context(unreadable)?;
    let source = Source::read(&path).with_context(unreadable)?;
    let config = global.config(std::slice::from_ref(&path))?;
    let mut inputs = Mods { paths: Vec::new(), with: with.to_vec(), files: Default::default() }.inputs(&config);
    inputs.paths = owning_modinfos(&path);
    let workspace = Workspace::open(global.open_game(&config)?, &inputs)?;
    Ok((workspace, source))
}

fn evaluate(args: &Args, workspace: &Workspace, source: &Arc<Source>) -> Result<(Evaluation, Outcome, Summary)> {
    let (game, rules) = (&workspace.game, AgeRules::new(workspace, args.setup.choices())?);
    let until = rules.parse_age(args.advance_to.as_deref())?;
    let (evaluation, found) = match ScenarioFile::parse(Arc::clone(source)) {
        Ok(file) => {
            let mut evaluation = scenario::play(&file.scenario, &rules.ages, &|age| rules.get(age), until)?;
            let found = file.diagnostics(std::mem::take(&mut evaluation.problems));
            (evaluation, found)
        }
        Err(unreadable) => (Evaluation::default(), vec![*unreadable]),
    };
    let (mut outcome, mut remarks) = rules.finish()?;
    if !outcome.diagnostics.is_empty() {
        remarks.push("The game would refuse these mods. The rows that failed were left out.".to_owned());
    }
    outcome.diagnostics.extend(rules::merge_causes(found));
    let ages = evaluation.stages.iter().map(|stage| Ages::short(&stage.board.rules().age_name())).collect_vec();
    let (name, expectations) = (display_path(&source.path), wording::count(evaluation.expectations, "expectation"));
    let subject = match ages[..] {
        [] => format!("Could not evaluate {name}"),
        _ => format!("Evaluated {name} in {}, with {expectations}", wording::list(&ages, "and")),
    };
    let mut summary = summarize(subject, game, &outcome);
    summary.remarks.extend(remarks);
    Ok((evaluation, outcome, summary))
}

fn sites_of(written: &str, stage: &Stage) -> Result<Sites> {
    let rules = stage.board.rules();
    let what = format!("a building, wonder or improvement of {}", Ages::phrase([rules.age_name().as_str()]));
    let kind =
        scenario::resolve_option("--where", written, &rules.constructibles.keys().copied().collect_vec(), &what)?;
    Ok(Sites::of(&stage.board, kind))
}
