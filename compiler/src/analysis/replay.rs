//! Analyses a program again with other text, and without its resolver.

use std::collections::HashMap;

use super::Analysis;
use crate::{Compiler, Resolver};

/// All that an analysis came from, but for the text of the files.
pub struct Request {
    compiler: Compiler,
    paths: Vec<String>,
    /// The resolver's answers about links.
    real_folders: HashMap<String, String>,
    real_names: HashMap<String, String>,
}

impl Request {
    pub fn new(compiler: &Compiler, paths: &[impl AsRef<str>]) -> Self {
        Self {
            compiler: compiler.clone(),
            paths: paths.iter().map(|path| path.as_ref().to_owned()).collect(),
            real_folders: HashMap::new(),
            real_names: HashMap::new(),
        }
    }

    /// `resolver`, with a note taken of its answers about links.
    pub fn noting<'a>(&'a mut self, resolver: &'a mut dyn Resolver) -> impl Resolver + 'a {
        Noting { request: self, resolver }
    }

    /// The analysis of the same program, had its files held `texts`, which are by path.
    pub fn again(&self, texts: HashMap<&str, String>) -> Analysis {
        self.compiler.analyse(&self.paths, &mut Replay { request: self, texts })
    }
}

struct Noting<'a> {
    request: &'a mut Request,
    resolver: &'a mut dyn Resolver,
}

impl Resolver for Noting<'_> {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        self.resolver.read(path)
    }

    fn real_folder(&mut self, path: &str) -> Option<String> {
        let folder = self.resolver.real_folder(path)?;
        self.request.real_folders.insert(path.to_owned(), folder.clone());
        Some(folder)
    }

    fn real_name(&mut self, path: &str) -> Option<String> {
        let name = self.resolver.real_name(path)?;
        self.request.real_names.insert(path.to_owned(), name.clone());
        Some(name)
    }
}

struct Replay<'a> {
    request: &'a Request,
    texts: HashMap<&'a str, String>,
}

impl Resolver for Replay<'_> {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        let text = self.texts.get(path).ok_or("it could not be read before")?;
        Ok(text.as_bytes().to_vec())
    }

    fn real_folder(&mut self, path: &str) -> Option<String> {
        self.request.real_folders.get(path).cloned()
    }

    fn real_name(&mut self, path: &str) -> Option<String> {
        self.request.real_names.get(path).cloned()
    }
}
