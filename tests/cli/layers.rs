//! The shape of `src`: which folder may import which, and no circle of imports between files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A folder imports only those of an earlier rank.
const RANKS: [&[&str]; 9] =
    [&["syntax"], &["db"], &["game"], &["model"], &["sim"], &["rules"], &["tools"], &["report"], &["lsp", "web"]];
/// It starts the servers, so it alone may import them.
const ENTRY: &str = "cli";

/// The code of each module, by its path from the crate's root.
struct Modules(BTreeMap<String, Module>);

#[derive(Default)]
struct Module {
    /// Every path that its code spells, but for those that it only passes on.
    used: Vec<String>,
    /// The path behind each name that it imports.
    imported: BTreeMap<String, String>,
}

impl Modules {
    fn of_project() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let files = walkdir::WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
        let modules = files.filter(|file| file.extension().is_some_and(|it| it == "rs")).map(|file| {
            let path = file.strip_prefix(&root).unwrap().with_extension("");
            let names: Vec<_> = path.iter().map(|name| name.to_str().unwrap()).filter(|&name| name != "mod").collect();
            (names.join("::"), Module::read(&fs::read_to_string(&file).unwrap()))
        });
        Self(modules.filter(|(path, _)| path.rsplit("::").next() != Some("tests")).collect())
    }

    /// The module that defines what `path` means in `from`, through any re-exports. `None` for another crate's.
    fn definer(&self, from: &str, path: &str) -> Option<String> {
        let mut here = from.to_owned();
        for (index, name) in path.split("::").enumerate() {
            let child = if here.is_empty() { name.to_owned() } else { format!("{here}::{name}") };
            match name {
                "crate" => here.clear(),
                "self" => {}
                "super" => here.truncate(here.rfind("::").unwrap_or(0)),
                _ if self.0.contains_key(&child) => here = child,
                _ => match self.0.get(&here)?.imported.get(name).filter(|it| it.split("::").next() != Some(name)) {
                    Some(import) => here = self.definer(&here, import)?,
                    None => return (index > 0).then_some(here),
                },
            }
        }
        Some(here)
    }

    fn imports(&self) -> BTreeMap<&str, BTreeSet<String>> {
        // A rule that spans several files is named by each of them.
        let of = |name: &str, module: &Module| {
            module
                .used
                .iter()
                .filter(|path| *path != "super::RULE")
                .filter_map(|path| self.definer(name, path))
                .filter(|other| other != name)
                .collect()
        };
        self.0.iter().map(|(name, module)| (name.as_str(), of(name, module))).collect()
    }
}

impl Module {
    fn read(text: &str) -> Self {
        let is_declaration = |line: &str| line.starts_with("mod ") && line.ends_with(';');
        let lines = text.lines().map(str::trim).filter(|line| !line.starts_with("//") && !is_declaration(line));
        let mut lines = lines.take_while(|&line| line != "mod tests {");
        let (mut module, mut code) = (Self::default(), String::new());
        while let Some(line) = lines.next() {
            let import = line.split_once("use ").filter(|(lead, _)| lead.is_empty() || lead.starts_with("pub"));
            let Some((visibility, tree)) = import.filter(|(lead, _)| lead.split_whitespace().count() < 2) else {
                code.extend([line, "\n"]);
                continue;
            };
            let mut tree = tree.to_owned();
            while !tree.ends_with(';') {
                tree.push_str(lines.next().unwrap());
            }
            for (name, path) in leaves(&tree) {
                if visibility.is_empty() {
                    module.used.push(path.clone());
                }
                module.imported.insert(name, path);
            }
        }
        let words: Vec<&str> = code.split(|it: char| !it.is_alphanumeric() && !"_:".contains(it)).collect();
        let is_spelt = |name: &str| words.iter().any(|word| word.split(':').next() == Some(name));
        module.used.extend(module.imported.iter().filter(|(name, _)| is_spelt(name)).map(|(_, path)| path.clone()));
        module.used.extend(words.iter().filter(|word| word.contains("::")).map(|word| word.trim_matches(':').into()));
        module
    }
}

/// The name and whole path of each item in the tree of a `use`.
fn leaves(tree: &str) -> Vec<(String, String)> {
    let (mut leaves, mut stems) = (Vec::new(), vec![String::new()]);
    for piece in tree.split_inclusive(['{', '}', ',', ';']) {
        let (item, mark) = piece.split_at(piece.len() - 1);
        let (item, alias) = item.trim().split_once(" as ").unwrap_or((item.trim(), ""));
        let path = format!("{}{item}", stems.last().unwrap()).replace("::self", "");
        if mark == "{" {
            stems.push(path);
        } else if !item.is_empty() {
            leaves.push((if alias.is_empty() { path.rsplit("::").next().unwrap() } else { alias }.to_owned(), path));
        }
        stems.truncate(stems.len() - usize::from(mark == "}"));
    }
    leaves
}

/// For each module that is on a circle, the shortest such circle.
fn circles(imports: &BTreeMap<&str, BTreeSet<String>>) -> BTreeSet<String> {
    let through = |start: &str| {
        let (mut ways, mut seen) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(mut way) = ways.pop_front() {
            let next = imports.get(way[way.len() - 1])?;
            if next.contains(start) {
                let first = (0..way.len()).min_by_key(|&at| way[at])?;
                way.rotate_left(first);
                return Some(way.join(" -> "));
            }
            ways.extend(next.iter().filter(|it| seen.insert(*it)).map(|it| [&way[..], &[it.as_str()]].concat()));
        }
        None
    };
    imports.keys().filter_map(|start| through(start)).collect()
}

#[test]
fn a_folder_imports_only_earlier_ones() {
    let folder = |module: &str| module.split("::").next().unwrap().to_owned();
    let rank = |folder: &str| {
        let listed = RANKS.iter().position(|rank| rank.contains(&folder));
        listed.or([ENTRY, "lib", "main"].contains(&folder).then_some(RANKS.len())).expect("each folder has a rank")
    };
    let modules = Modules::of_project();
    let imports = modules.imports();
    assert!(imports["rules::run"].contains("model::load::snapshot"), "imports are followed to their files");
    let pairs = imports.iter().flat_map(|(from, all)| all.iter().map(move |to| (*from, to.as_str())));
    let across = pairs.filter(|&(from, to)| from != "lib" && folder(from) != folder(to));
    let wrong: Vec<_> = across.filter(|(from, to)| rank(&folder(to)) >= rank(&folder(from))).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn no_files_import_each_other() {
    let found = circles(&Modules::of_project().imports());
    assert!(found.is_empty(), "move what these share to a file of its own: {found:#?}");
}

#[test]
fn a_circle_is_seen_through_a_re_export() {
    let files = [
        ("a", "mod b;\nmod c;\npub use b::B;\npub use c::{C as D};"),
        ("a::b", "use super::{\n    D,\n};"),
        ("a::c", "fn c(b: crate::a::B) {}"),
    ];
    let modules = Modules(files.map(|(name, text)| (name.to_owned(), Module::read(text))).into());
    assert_eq!(circles(&modules.imports()), ["a::b -> a::c".to_owned()].into());
}
