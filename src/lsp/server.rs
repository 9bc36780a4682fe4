//! The message loop: keeping each mod's diagnostics current as text, files and settings change.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use crossbeam_channel::{never, select_biased};
use lsp_server::{Connection, Message, Notification};
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, MessageType,
    PublishDiagnosticsParams, ShowMessageParams, TextDocumentContentChangeEvent as Change, Uri,
};
use serde_json::{Value, json};

use super::documents::Documents;
use super::knowledge::Knowledge;
use super::project::{Opener, Project};
use super::{Host, diagnostics};
use crate::check;
use crate::report::printable;
use crate::source::{Diagnostic, has_extension};
use crate::watch::{Watched, Watcher};

/// A check that takes longer than this waits for a pause in the typing, so that it does not hold up completion.
const SLOW_CHECK: Duration = Duration::from_millis(80);
const TYPING_PAUSE: Duration = Duration::from_millis(150);

pub(super) struct Client {
    pub snippets: bool,
    pub markdown: bool,
    /// The editor's command that opens its list of completions.
    pub suggest: Option<String>,
    notes: bool,
}

/// The last check of a project.
#[derive(Default)]
pub(super) struct Checked {
    pub findings: Vec<Diagnostic>,
    /// How many ages its game has.
    pub ages: usize,
    is_current: bool,
    is_slow: bool,
    watched: Watched,
    /// Which game data was used, or why there was no check.
    status: String,
}

pub(super) struct Server<'a> {
    connection: &'a Connection,
    pub client: Client,
    pub documents: Documents,
    pub opener: Opener<'a>,
    pub checked: BTreeMap<Project, Checked>,
    /// Loaded for the last request, and kept until something changes.
    pub knowledge: Option<(Project, Arc<Knowledge>)>,
    watcher: Option<Watcher>,
    published: BTreeMap<PathBuf, PublishDiagnosticsParams>,
    /// Something changed since the last `refresh`.
    is_stale: bool,
}

/// Serves one editor. The result says whether it asked to shut down before it left.
pub fn serve(connection: &Connection, host: &Host<'_>) -> Result<bool> {
    let (id, params) = connection.initialize_start()?;
    let about = json!({ "name": "civmod", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities(), "serverInfo": about }))?;
    Server::new(connection, host, &params).listen()
}

fn capabilities() -> Value {
    json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": ["<", ">", "\"", "'", ".", "/"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix", diagnostics::FIX_ALL] },
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    })
}

/// A bug that one file sets off must not end the editor's session.
pub(super) fn contain<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("civmod met a bug of its own; see its log")))
}

impl<'a> Server<'a> {
    fn new(connection: &'a Connection, host: &'a Host<'a>, params: &Value) -> Self {
        let abilities = &params["capabilities"]["textDocument"];
        let client = Client {
            snippets: abilities["completion"]["completionItem"]["snippetSupport"] == true,
            markdown: abilities["hover"]["contentFormat"]
                .as_array()
                .is_some_and(|all| all.contains(&json!("markdown"))),
            suggest: params["initializationOptions"]["suggestCommand"].as_str().map(str::to_owned),
            notes: host.notes,
        };
        let mut server = Self {
            connection,
            client,
            documents: Documents::default(),
            opener: Opener::new(host, Vec::new()),
            checked: BTreeMap::new(),
            knowledge: None,
            watcher: None,
            published: BTreeMap::new(),
            is_stale: true,
        };
        server.watcher = Watcher::new().inspect_err(|error| server.log(format!("{error:#}"))).ok();
        let root = json!([{ "uri": params["rootUri"] }]);
        server.add_folders(Some(&params["workspaceFolders"]).filter(|folders| folders.is_array()).unwrap_or(&root));
        server
    }

    fn listen(mut self) -> Result<bool> {
        let changes = self.watcher.as_ref().map_or_else(never, |watcher| watcher.events.clone());
        let mut last_message = Instant::now();
        loop {
            let is_slow = self.checked.values().any(|checked| checked.is_slow && !checked.is_current);
            let pause = if is_slow { TYPING_PAUSE } else { Duration::ZERO };
            let idle = if self.is_stale { crossbeam_channel::at(last_message + pause) } else { never() };
            // Edits that are already waiting are taken in before any of them is checked.
            select_biased! {
                recv(self.connection.receiver) -> message => match message {
                    Ok(Message::Request(request)) if self.connection.handle_shutdown(&request)? => return Ok(true),
                    Ok(Message::Request(request)) => {
                        let response = self.answer(request);
                        self.connection.sender.send(response.into())?;
                    }
                    Ok(Message::Notification(Notification { method, params })) if method != "exit" => {
                        self.notice(&method, params).unwrap_or_else(|error| self.log(format!("{method}: {error}")));
                        last_message = Instant::now();
                    }
                    Ok(Message::Response(_)) => {}
                    _ => return Ok(false),
                },
                recv(idle) -> _ => self.refresh(),
                recv(changes) -> event => {
                    let paths = self.watcher.as_mut().zip(event.ok()).map(|(watcher, event)| watcher.settle(event));
                    paths.iter().flatten().for_each(|path| self.changed(path));
                }
            }
        }
    }

    fn notice(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        let changed = match method {
            "textDocument/didOpen" => {
                let opened = serde_json::from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.documents.set(opened.uri, opened.version, &opened.text)
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, content_changes } = serde_json::from_value(params)?;
                let Some(Change::TextDocumentContentChangeWholeDocument(whole)) = content_changes.last() else {
                    return Ok(());
                };
                self.documents.set(text_document.text_document_identifier.uri, text_document.version, &whole.text)
            }
            "textDocument/didSave" | "textDocument/didClose" => {
                let document = serde_json::from_value::<DidCloseTextDocumentParams>(params)?.text_document;
                let path = self.documents.path(&document.uri);
                self.documents.open.retain(|open, _| method.ends_with("didSave") || Some(open) != path.as_ref());
                path
            }
            "workspace/didChangeWorkspaceFolders" => {
                for (_, folder) in self.folders(&params["event"]["removed"]) {
                    self.opener.roots.retain(|root| *root != folder);
                    self.checked.retain(|project, _| !project.root().starts_with(&folder));
                }
                self.add_folders(&params["event"]["added"]);
                None
            }
            _ => None,
        };
        changed.iter().for_each(|path| self.changed(path));
        Ok(())
    }

    fn folders(&self, listed: &Value) -> Vec<(Uri, PathBuf)> {
        let uris = listed.as_array().into_iter().flatten().filter_map(|folder| folder["uri"].as_str()).map(Uri::from);
        uris.filter_map(|uri| Some((uri.clone(), self.documents.path(&uri)?))).collect()
    }

    /// A workspace folder that is a mod is checked before any of its files is opened.
    fn add_folders(&mut self, listed: &Value) {
        for (uri, folder) in self.folders(listed) {
            self.documents.learn_alias(&uri);
            self.checked.extend(Project::around(&folder).map(|project| (project, Checked::default())));
            self.opener.roots.push(folder);
        }
        self.opener.forget_neighbours();
        self.checked.values_mut().for_each(|checked| checked.is_current = false);
        (self.knowledge, self.is_stale) = (None, true);
    }

    fn changed(&mut self, path: &Path) {
        for (project, checked) in &mut self.checked {
            checked.is_current &= !checked.watched.covers(path) && !path.starts_with(project.root());
        }
        if has_extension(path, "modinfo") {
            self.opener.forget_neighbours();
        }
        (self.knowledge, self.is_stale) = (None, true);
    }

    /// Checks whatever has changed. A mod stays checked after its files are closed, and a loose file does not.
    pub(super) fn refresh(&mut self) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let earlier = self.checked.keys().filter(|project| matches!(project, Project::Mod(_)));
        let earlier = earlier.filter_map(|project| Project::around(project.root()));
        let open = self.documents.open.keys().filter_map(|path| Project::of(path));
        let projects: BTreeSet<Project> = earlier.chain(open).collect();
        self.checked.retain(|project, _| projects.contains(project));
        let mut watched = Watched::default();
        for project in projects {
            let mut checked = self.checked.remove(&project).unwrap_or_default();
            if !checked.is_current {
                checked = self.check(&project, &checked);
            }
            watched.extend(&checked.watched);
            self.checked.insert(project, checked);
        }
        if let Some(Err(error)) = self.watcher.as_mut().map(|watcher| watcher.watch(watched)) {
            self.log(format!("{error:#}"));
        }
        self.publish();
    }

    fn check(&mut self, project: &Project, earlier: &Checked) -> Checked {
        let (started, mut checked) = (Instant::now(), Checked { is_current: true, ..Checked::default() });
        let outcome = contain(|| {
            let (workspace, config) = self.opener.open(project, self.documents.files(), &mut checked.watched)?;
            if !workspace.subjects.is_empty() {
                let options = check::Options { notes: self.client.notes, ..check::Options::default() };
                checked.findings = check::run(&workspace, &config, options)?.diagnostics;
                checked.ages = workspace.game.ages.0.len();
            }
            Ok(workspace.game.describe())
        });
        // The first check also opens the game.
        checked.is_slow = started.elapsed() > SLOW_CHECK && !earlier.status.is_empty();
        let (method, kind, status) = match outcome {
            Ok(game) => ("window/logMessage", MessageType::Info, format!("{}: using {game}", project.root().display())),
            Err(error) => ("window/showMessage", MessageType::Error, format!("civmod cannot check: {error:#}")),
        };
        if status != earlier.status {
            self.notify(method, ShowMessageParams { kind, message: printable(&status).into_owned() });
        }
        Checked { status, ..checked }
    }

    /// Sends each file's findings if they changed, and for an open file also when its text did.
    fn publish(&mut self) {
        let mut files: BTreeMap<PathBuf, Vec<lsp_types::Diagnostic>> =
            self.documents.open.keys().map(|path| (path.clone(), Vec::new())).collect();
        for checked in self.checked.values() {
            for finding in &checked.findings {
                let converted = diagnostics::convert(&self.documents, finding, checked.ages);
                files.entry(finding.location.path().to_owned()).or_default().push(converted);
            }
        }
        let current = files.into_iter().map(|(path, diagnostics)| {
            let version = self.documents.open.get(&path).map(|document| document.version);
            let params = PublishDiagnosticsParams { uri: self.documents.uri(&path), version, diagnostics };
            (path, params)
        });
        let current = current.collect();
        let earlier = std::mem::replace(&mut self.published, current);
        for (path, old) in earlier.iter().filter(|(_, old)| !old.diagnostics.is_empty()) {
            if self.published.get(path).is_none_or(|new| new.uri != old.uri) {
                let cleared = PublishDiagnosticsParams { uri: old.uri.clone(), version: None, diagnostics: Vec::new() };
                self.notify("textDocument/publishDiagnostics", cleared);
            }
        }
        for (_, new) in self.published.iter().filter(|(path, new)| earlier.get(*path) != Some(new)) {
            self.notify("textDocument/publishDiagnostics", new);
        }
    }

    fn log(&self, message: String) {
        self.notify("window/logMessage", ShowMessageParams { kind: MessageType::Warning, message });
    }

    /// An editor that has left is noticed when its next message is read.
    fn notify(&self, method: &str, params: impl serde::Serialize) {
        self.connection.sender.send(Notification::new(method.to_owned(), params).into()).ok();
    }
}
