//! Few configurations, in which every action group still loads in every age where it can.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::setup::Setup;
use super::{Configuration, Workspace};
use crate::syntax::modinfo::{ActiveGroup, AgeId, Ages, Condition, Criteria, Module, Scope, Setting};

/// A setting beyond the default, and the criteria that it is there to meet.
struct Variant<'a> {
    setting: Setting,
    serves: Vec<&'a Criteria>,
}

impl Workspace {
    /// The default configurations come first.
    pub fn configurations(&self, subjects: &[Arc<Module>]) -> Result<Vec<Configuration>> {
        let usual = self.usual_setting(subjects, false)?;
        let setup = self.setup(subjects, &usual, false)?;
        let (mut defaults, mut variants) = (Vec::new(), Vec::new());
        for scope in [Scope::Game, Scope::Shell] {
            let groups: Vec<ActiveGroup> =
                subjects.iter().flat_map(ActiveGroup::all_of).filter(|group| group.scope == Some(scope)).collect();
            let criteria: Vec<&Criteria> = groups.iter().filter_map(|group| group.module.criteria_of(group)).collect();
            let asks_who_plays = criteria.iter().any(|criteria| criteria.uses(|asked| asked == Condition::Playable));
            // The shell has an age during a transition, which matters only to a mod that asks.
            let by_age = scope == Scope::Game || criteria.iter().any(|criteria| criteria.uses(Condition::is_about_age));
            let ages: Vec<Option<AgeId>> = if by_age { usual.ages.iter().map(Some).collect() } else { vec![None] };
            for age in ages.into_iter().filter(|_| !groups.is_empty()) {
                let default = self.configure(subjects, scope, setup.apply(&usual, age));
                for Variant { mut setting, .. } in self.variants(subjects, &default, &criteria, &setup) {
                    if asks_who_plays && switches_off(&usual, &setting) {
                        let left = self.setup(subjects, &setting, false)?;
                        setting.playable.retain(|name| left.knows(name) || !setup.knows(name));
                    }
                    let mut variant = self.configure(subjects, scope, setting);
                    variant.difference = Some(describe_difference(&default.setting, &variant.setting));
                    variant.unavailable.extend(variant.setting.playable.difference(&default.setting.playable).cloned());
                    variants.push(variant);
                }
                defaults.push(default);
            }
        }
        defaults.append(&mut variants);
        Ok(defaults)
    }

    /// Each unmet criteria joins the first variant that can also meet it, so that independent options share one load.
    fn variants<'a>(
        &self,
        subjects: &[Arc<Module>],
        default: &Configuration,
        criteria: &[&'a Criteria],
        setup: &Setup,
    ) -> Vec<Variant<'a>> {
        let usual = &default.setting;
        // A mod that is switched off must not be one that another needs, and the menus decide who is playable.
        let is_possible = |setting: &Setting| {
            let stays_off = || {
                self.configure(subjects, default.scope, setting.clone())
                    .setting
                    .mods
                    .keys()
                    .all(|id| setting.mods.contains_key(id) || !usual.mods.contains_key(id))
            };
            setting.is_consistent(usual)
                && (!switches_off(usual, setting) || stays_off())
                && setting.playable.symmetric_difference(&usual.playable).all(|name| !setup.knows(name))
        };
        let mut variants: Vec<Variant<'a>> = Vec::new();
        for &wanted in criteria.iter().filter(|criteria| !criteria.met(usual)) {
            let extend = |from: &Setting, serves: &[&Criteria]| {
                wanted
                    .ways_to_meet(from)
                    .into_iter()
                    .find(|way| serves.iter().all(|criteria| criteria.met(way)) && is_possible(way))
            };
            match variants.iter_mut().find_map(|variant| Some((extend(&variant.setting, &variant.serves)?, variant))) {
                Some((setting, variant)) => {
                    variant.setting = setting;
                    variant.serves.push(wanted);
                }
                None => variants.extend(extend(usual, &[]).map(|setting| Variant { setting, serves: vec![wanted] })),
            }
        }
        variants
    }
}

fn switches_off(usual: &Setting, setting: &Setting) -> bool {
    usual.mods.keys().any(|id| !setting.mods.contains_key(id))
}

/// `with x, without y, Speed=FAST`.
fn describe_difference(usual: &Setting, other: &Setting) -> String {
    let only_in = |a: &Setting, b: &Setting, word: &str| {
        let mods = a.mods.keys().filter(|id| !b.mods.contains_key(*id));
        mods.chain(a.playable.difference(&b.playable)).map(|name| format!("{word} {name}")).collect_vec()
    };
    let options = other
        .options
        .iter()
        .filter(|(id, value)| usual.options.get(*id) != Some(value))
        .map(|(id, value)| format!("{id}={value}"));
    let start = other.first_age.map(|age| format!("started in {}", Ages::short(&age)));
    only_in(other, usual, "with")
        .into_iter()
        .chain(only_in(usual, other, "without"))
        .chain(start)
        .chain(options)
        .join(", ")
}
