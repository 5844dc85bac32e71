//! Programs that are written in one string, with a cursor.

use std::collections::BTreeMap;

use treeherd_compiler::Compiler;
use treeherd_compiler::analysis::{Analysis, Place};

/// Text by path.
pub type Files = BTreeMap<String, String>;

pub struct Fixture {
    pub files: Files,
    pub analysis: Analysis,
    /// The file with the cursor, or else the first.
    pub path: String,
    pub offset: usize,
}

impl Fixture {
    /// `text` is `main.bt`, up to a line `//- path` that begins another file. `$0` is the cursor.
    pub fn new(text: &str) -> Self {
        let (mut files, mut cursor) = (Files::new(), ("main.bt".to_owned(), 0));
        for file in format!("main.bt\n{text}").split("\n//- ") {
            let (path, text) = file.split_once('\n').unwrap();
            cursor = text.find("$0").map_or(cursor, |offset| (path.to_owned(), offset));
            files.insert(path.to_owned(), text.replace("$0", ""));
        }
        Self { analysis: analyse("main.bt", &files), files, path: cursor.0, offset: cursor.1 }
    }

    /// The text as it was given, without the cursor, and with `edit` of each of the `places`.
    pub fn edited(&self, places: &[Place], edit: impl Fn(&str) -> String) -> String {
        let mut files = edited(&self.files, places, edit);
        let main = files.remove("main.bt").unwrap();
        files.iter().fold(main, |all, (path, text)| format!("{all}\n//- {path}\n{text}"))
    }
}

pub fn analyse(first: &str, files: &Files) -> Analysis {
    Compiler::new().strip(true).analyse(&[first], &mut |path: &str| {
        files.get(path).map(|text| text.as_bytes().to_vec()).ok_or("no such file".to_owned())
    })
}

pub fn edited(files: &Files, places: &[Place], edit: impl Fn(&str) -> String) -> Files {
    let (mut files, mut places) = (files.clone(), places.to_vec());
    places.sort_by_key(|place| place.range.start);
    for Place { path, range } in places.into_iter().rev() {
        let text = files.get_mut(&path).unwrap();
        text.replace_range(range.clone(), &edit(&text[range]));
    }
    files
}
