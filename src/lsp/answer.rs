//! Answering the editor's requests.

use std::sync::Arc;

use anyhow::Result;
use lsp_server::{ErrorCode, Request, Response};
use lsp_types::{
    CodeActionParams, Contents, Hover, MarkupContent, MarkupKind, Position, ReferenceParams, TextDocumentPositionParams,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::context::{self, CursorContext, Role};
use super::documents::{offset, range};
use super::knowledge::{Knowledge, View};
use super::project::Project;
use super::server::{Server, contain};
use super::{completion, diagnostics, hover, navigation};
use crate::syntax::{Location, Span};
use crate::tools::watch::Watched;

impl Server<'_> {
    pub(super) fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let answer = match method.as_str() {
            "textDocument/completion" => self.run(params, Self::completion),
            "textDocument/hover" => self.run(params, Self::hover),
            "textDocument/definition" => self.run(params, Self::definition),
            "textDocument/references" => self.run(params, Self::references),
            "textDocument/codeAction" => self.run(params, Self::code_actions),
            _ => Err((ErrorCode::MethodNotFound, format!("civmod does not answer `{method}`"))),
        };
        match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn run<P: DeserializeOwned>(
        &mut self,
        params: Value,
        handler: fn(&mut Self, &P) -> Result<Value>,
    ) -> Result<Value, (ErrorCode, String)> {
        let params = serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
        contain(|| {
            let answer = handler(self, &params);
            // Loading again rebuilds the damaged part of the cache.
            match self.knowledge.take_if(|(_, knowledge)| knowledge.is_damaged()) {
                Some(_) => handler(self, &params),
                None => answer,
            }
        })
        .map_err(|error| (ErrorCode::InternalError, format!("{error:#}")))
    }

    /// Runs `work` on the context of a position. The answer is null where there is none.
    fn at_cursor(
        &mut self,
        place: &TextDocumentPositionParams,
        work: impl FnOnce(&mut Self, &View<'_>, &CursorContext, usize) -> Value,
    ) -> Result<Value> {
        let Some(document) = self.documents.get(&place.text_document.uri) else { return Ok(Value::Null) };
        let source = Arc::clone(&document.source);
        let Some(project) = Project::of(&source.path) else { return Ok(Value::Null) };
        let Some(knowledge) = self.knowledge_of(project)? else { return Ok(Value::Null) };
        let (view, cursor) = (knowledge.view(&source), offset(&source, place.position));
        let context = context::at(&source, cursor, &|name| view.table(name).map(|(_, table)| Arc::clone(table)));
        Ok(context.map_or(Value::Null, |context| work(self, &view, &context, cursor)))
    }

    /// `None` for a mod that cannot be opened. The check tells the user why.
    fn knowledge_of(&mut self, project: Project) -> Result<Option<Arc<Knowledge>>> {
        if let Some((_, knowledge)) = self.knowledge.as_ref().filter(|(known, _)| *known == project) {
            return Ok(Some(Arc::clone(knowledge)));
        }
        let checked = self.last_checked.take_if(|(checked, _)| *checked == project).map(|(_, workspace)| workspace);
        let open = || Some(self.opener.open(&project, self.documents.files(), &mut Watched::default()).ok()?.0);
        let Some(workspace) = checked.or_else(open) else { return Ok(None) };
        let knowledge = Arc::new(Knowledge::load(workspace)?);
        knowledge.workspace.retained.sweep_states();
        self.knowledge = Some((project, Arc::clone(&knowledge)));
        Ok(Some(knowledge))
    }

    fn completion(&mut self, place: &TextDocumentPositionParams) -> Result<Value> {
        self.at_cursor(place, |server, view, context, cursor| {
            let neighbours = if context.role == Role::Module { server.opener.neighbours() } else { &[] };
            let neighbours = neighbours.iter().map(|(id, _)| id.clone()).collect();
            let request = completion::Request { context, cursor, client: &server.client, neighbours };
            json!(completion::complete(view, &request))
        })
    }

    fn hover(&mut self, place: &TextDocumentPositionParams) -> Result<Value> {
        self.at_cursor(place, |server, view, context, _| {
            json!(hover::describe(view, context).map(|text| {
                let content = if server.client.markdown {
                    MarkupContent { kind: MarkupKind::Markdown, value: hover::as_markdown(&text) }
                } else {
                    MarkupContent { kind: MarkupKind::PlainText, value: text }
                };
                Hover { contents: Contents::MarkupContent(content), range: Some(range(view.source, context.span)) }
            }))
        })
    }

    fn definition(&mut self, place: &TextDocumentPositionParams) -> Result<Value> {
        self.at_cursor(place, |server, view, context, _| server.locations(&navigation::definitions(view, context)))
    }

    fn references(&mut self, params: &ReferenceParams) -> Result<Value> {
        self.at_cursor(&params.text_document_position_params, |server, view, context, _| {
            let mut found = navigation::references(view, context);
            if !params.context.include_declaration {
                let definitions = navigation::definitions(view, context);
                found.retain(|location| definitions.iter().all(|definition| definition.key() != location.key()));
            }
            server.locations(&found)
        })
    }

    fn locations(&self, locations: &[Location]) -> Value {
        json!(locations.iter().map(|location| self.documents.location(location)).collect::<Vec<_>>())
    }

    fn code_actions(&mut self, params: &CodeActionParams) -> Result<Value> {
        // A fix holds only for the text that it was found in.
        self.refresh();
        let Some(document) = self.documents.get(&params.text_document.uri) else { return Ok(Value::Null) };
        let source = &document.source;
        let Some(checked) = Project::of(&source.path).and_then(|project| self.checked.get(&project)) else {
            return Ok(Value::Null);
        };
        let start = offset(source, Position { character: 0, ..params.range.start });
        let lines = Span::new(start, offset(source, Position { character: u32::MAX, ..params.range.end }));
        let asks_for = |kind: &str| {
            let wanted = params.context.only.as_ref()?;
            Some(wanted.iter().any(|wanted| json!(wanted).as_str().is_some_and(|wanted| kind.starts_with(wanted))))
        };
        let mut actions = Vec::new();
        if asks_for("quickfix").unwrap_or(true) {
            actions = diagnostics::quick_fixes(&self.documents, &checked.findings, checked.ages, &source.path, lines);
        }
        if asks_for(diagnostics::FIX_ALL).unwrap_or(false) {
            actions.extend(diagnostics::fix_all(&self.documents, &checked.findings, &source.path));
        }
        Ok(json!(actions))
    }
}
