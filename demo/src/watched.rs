//! For tests: a scene that watches a copy of its source.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::reload::{Notice, Source};
use crate::scene::Scene;

pub struct Watched<S> {
    pub scene: S,
    pub path: PathBuf,
    source: Source,
    _folder: TempDir,
}

impl<S: Scene> Watched<S> {
    pub fn new(mut scene: S) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(Path::new(S::SOURCE).file_name().unwrap());
        fs::write(&path, fs::read(S::SOURCE).unwrap()).unwrap();
        let (source, notice) = Source::open(path.to_str().unwrap(), &mut scene);
        assert_eq!(notice, Notice::Reloaded(String::new()));
        Self { scene, path, source, _folder: folder }
    }

    /// Saves as many editors do, by renaming a new file into place.
    pub fn save(&mut self, text: &str) -> Notice {
        let draft = self.path.with_extension("tmp");
        fs::write(&draft, text).unwrap();
        fs::rename(draft, &self.path).unwrap();
        self.settle()
    }

    pub fn settle(&mut self) -> Notice {
        let [first, second, third] = [(); 3].map(|()| self.source.poll(&mut self.scene));
        assert_eq!((first, third), (None, None));
        second.expect("the change is noticed")
    }
}
