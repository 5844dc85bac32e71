//! What an editor asks about a program.
//!
//! An [`Analysis`] is one run of the compiler's own stages, which keeps what they found: also in a
//! program with errors. Its queries take a file's path, as [`Compilation::files`] spells it, and
//! offsets in bytes into that file's [text](Compilation::source). Any path and offset may be asked.
//!
//! ```
//! let text = "action Patrol  tree Guard { Patrol }";
//! let mut files = |_: &str| Ok(text.as_bytes().to_vec());
//! let analysis = treeherd_compiler::Compiler::new().analyse(&["guard.bt"], &mut files);
//! let definition = analysis.definition("guard.bt", text.rfind("Patrol").unwrap());
//! assert_eq!(definition.unwrap().range, 7..13);
//! ```

mod awake;
mod builtin;
mod completion;
mod declaration;
mod edits;
mod folding;
mod glossary;
mod hover;
mod index;
mod navigation;
mod outline;
mod recorder;
mod rename;
mod replay;
mod symbol;
mod tokens;
mod wakes;
mod words;

use std::cell::OnceCell;
use std::ops::Range;

pub use awake::Awake;
pub use completion::{
    Completion, CompletionKind, Completions, Part, Signature, SignatureHelp, SignatureParameter,
};
pub use folding::{Fold, FoldKind};
pub use hover::{Description, Hover};
use index::Index;
pub use outline::OutlineItem;
use recorder::Recorder;
pub use rename::RenameError;
use replay::Request;
pub use symbol::{Symbol, SymbolId, SymbolKind, SymbolType, ValueType};
pub use tokens::{Token, TokenKind};
pub use wakes::Watcher;

use crate::front::Format;
use crate::inline::Inlined;
use crate::model::Model;
use crate::source::{FileId, Sources, Span};
use crate::syntax::{self, SyntaxNode, SyntaxToken};
use crate::template::Checked;
use crate::{Compilation, Compiler, Resolver};

/// A program as the compiler understood it.
pub struct Analysis {
    compilation: Compilation,
    index: Index,
    /// What completion checks an edited file against.
    declarations: Model,
    /// As the lints read it. After an error, only its declarations have meaning.
    checked: Checked,
    /// `None` after an error.
    inlined: Option<Inlined>,
    request: Request,
    costs: OnceCell<Vec<crate::lint::Cost>>,
}

/// A range of bytes in a file's text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The file.
    pub path: String,
    /// The bytes.
    pub range: Range<usize>,
}

impl Compiler {
    /// Does what [`compile`](Self::compile) does, and keeps what an editor needs.
    #[doc(hidden)]
    pub fn analyse(&self, paths: &[impl AsRef<str>], resolver: &mut impl Resolver) -> Analysis {
        let (mut request, mut recorder) = (Request::new(self, paths), Recorder::default());
        let compilation = self.observed(paths, &mut request.noting(resolver), Some(&mut recorder));
        let (checked, inlined) = (std::mem::take(&mut recorder.checked), recorder.inlined.take());
        let declarations = std::mem::take(&mut recorder.declarations);
        let index = Index::new(recorder, compilation.sources());
        Analysis {
            compilation,
            index,
            declarations,
            checked,
            inlined,
            costs: OnceCell::new(),
            request,
        }
    }
}

impl Analysis {
    /// The compiled bytes, the diagnostics and the text of the files.
    pub fn compilation(&self) -> &Compilation {
        &self.compilation
    }

    fn sources(&self) -> &Sources {
        self.compilation.sources()
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.sources().files().position(|file| file.path == path).map(|at| FileId(at as u32))
    }

    /// The syntax tree of a `.bt` file.
    fn syntax(&self, file: FileId) -> Option<SyntaxNode> {
        let file = &self.sources()[file];
        let text = file.text.as_deref().filter(|_| Format::of_file(file) == Format::Bt)?;
        Some(syntax::parse_with(text, &self.index.names))
    }

    /// The one or two tokens of a `.bt` file that touch `offset`.
    fn tokens_at(&self, file: FileId, offset: usize) -> impl Iterator<Item = SyntaxToken> {
        let root = self.syntax(file).filter(|root| offset <= root.text_range().end().into());
        root.into_iter().flat_map(move |root| root.token_at_offset((offset as u32).into()))
    }

    fn place(&self, span: Span) -> Place {
        Place { path: self.sources()[span.file].path.clone(), range: span.range() }
    }
}
