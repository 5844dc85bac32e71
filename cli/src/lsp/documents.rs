//! The workspace's files as the client knows them: by URI, version, line and column.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use gen_lsp_types::{self as lsp, TextDocumentContentChangeEvent as Change, Uri};
use treeherd_tools::editor::Workspace;

use super::connection::Missed;
use super::disk::WatchedDisk;
use super::lines::{Encoding, Lines};
use super::paths;

pub struct Documents {
    pub workspace: Workspace<WatchedDisk>,
    pub missed: Missed,
    encoding: Encoding,
    open: HashMap<String, Rc<Document>>,
    /// Those on disk that the answer in hand has needed.
    closed: HashMap<String, Rc<Document>>,
}

#[derive(Clone)]
pub struct Document {
    pub path: String,
    pub uri: Uri,
    /// `None` unless it is open.
    pub version: Option<i32>,
    pub lines: Lines,
    /// Before the client last sent the whole text.
    missed: Missed,
}

impl Documents {
    pub fn new(encoding: Encoding) -> Self {
        let workspace = Workspace::new(WatchedDisk::default());
        let (open, closed) = Default::default();
        Self { workspace, missed: Missed::default(), encoding, open, closed }
    }

    pub fn add_folder(&mut self, uri: &Uri) {
        if let Some(folder) = paths::of_uri(uri) {
            self.workspace.add_folder(&folder);
        }
    }

    pub fn remove_folder(&mut self, uri: &Uri) {
        if let Some(folder) = paths::of_uri(uri) {
            self.workspace.remove_folder(&folder);
        }
    }

    pub fn open(&mut self, item: lsp::TextDocumentItem) {
        self.close(&item.uri);
        let is_scenario = item.language_id.to_string() == "treeherd-scenario";
        let made_up = paths::made_up(&item.uri, if is_scenario { "scenario" } else { "bt" });
        // Two spellings of a URI are two buffers, which can hold different texts.
        let path = paths::of_uri(&item.uri).filter(|path| !self.open.contains_key(path));
        let path = path.unwrap_or(made_up);
        let lines = Lines::new(item.text.into(), self.encoding);
        let (uri, version, missed) = (item.uri, Some(item.version), self.missed);
        self.store(Document { path, uri, version, lines, missed });
    }

    pub fn change(&mut self, uri: &Uri, version: i32, changes: Vec<Change>) {
        // Its `didOpen` may have been missed.
        if self.open_at(uri).is_none() {
            let text = self.find(uri).map(|it| it.lines.text().to_owned()).unwrap_or_default();
            self.open(lsp::TextDocumentItem::new(uri.clone(), "treeherd".into(), version, text));
        }
        let Some(open) = self.open_at(uri).and_then(|it| self.open.remove(&it.path)) else {
            return;
        };
        let mut document = Rc::unwrap_or_clone(open);
        document.version = Some(version);
        for change in changes {
            document.lines = match change {
                Change::TextDocumentContentChangePartial(part) => {
                    document.lines.replaced(part.range, &part.text)
                }
                Change::TextDocumentContentChangeWholeDocument(whole) => {
                    document.missed = self.missed;
                    Lines::new(whole.text.into(), self.encoding)
                }
            };
        }
        self.store(document);
    }

    fn store(&mut self, document: Document) {
        self.workspace.edit(&document.path, document.lines.text().to_owned());
        self.open.insert(document.path.clone(), Rc::new(document));
    }

    pub fn close(&mut self, uri: &Uri) {
        if let Some(document) = self.open_at(uri) {
            self.workspace.close(&document.path);
            self.open.remove(&document.path);
        }
    }

    /// Whether the editor is sure to have the same text as we do.
    pub fn is_in_step(&self, document: &Document) -> bool {
        document.missed == self.missed
    }

    pub fn open_count(&self) -> usize {
        self.open.len()
    }

    /// Tells the workspace what has changed on disk, and says whether anything has.
    pub fn look_at_disk(&mut self) -> bool {
        let changes = self.workspace.files_mut().changes();
        changes.iter().for_each(|path| self.workspace.changed_on_disk(path));
        !changes.is_empty()
    }

    fn open_at(&self, uri: &Uri) -> Option<Rc<Document>> {
        self.open.values().find(|document| document.uri == *uri).cloned()
    }

    pub fn find(&mut self, uri: &Uri) -> Option<Rc<Document>> {
        self.open_at(uri).or_else(|| self.get(&paths::of_uri(uri)?))
    }

    /// The document and the offset that a request is about.
    pub fn at(&mut self, place: &lsp::TextDocumentPositionParams) -> Option<(Rc<Document>, usize)> {
        let document = self.find(&place.text_document.uri)?;
        let offset = document.lines.offset(place.position);
        Some((document, offset))
    }

    /// A file that cannot be read counts as empty.
    pub fn get(&mut self, path: &str) -> Option<Rc<Document>> {
        if let Some(known) = self.open.get(path).or(self.closed.get(path)) {
            return Some(known.clone());
        }
        let uri = paths::to_uri(path)?;
        let lines = Lines::new(self.workspace.text(path).unwrap_or_default(), self.encoding);
        let missed = Missed::default();
        let document =
            Rc::new(Document { path: path.to_owned(), uri, version: None, lines, missed });
        self.closed.insert(path.to_owned(), document.clone());
        Some(document)
    }

    pub fn location(&mut self, path: &str, bytes: &Range<usize>) -> Option<lsp::Location> {
        let document = self.get(path)?;
        Some(lsp::Location::new(document.uri.clone(), document.lines.range(bytes)))
    }

    /// To be called after each answer, since the files may change before the next.
    pub fn forget_closed(&mut self) {
        self.closed.clear();
    }
}
