//! Paths as text, so that they mean the same on every platform and no file system is asked.

const SEPARATORS: [char; 2] = ['/', '\\'];

fn is_absolute(path: &str) -> bool {
    path.starts_with(SEPARATORS) || matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..])
}

fn parts(path: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for part in path.split(SEPARATORS) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts
}

/// The folder, with its final separator, and the file's name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(SEPARATORS).map_or(0, |at| at + 1))
}

/// The one spelling of `path`.
pub fn normalise(path: &str) -> String {
    // Two leading separators name a network share.
    let leading = path.len() - path.trim_start_matches(SEPARATORS).len();
    "/".repeat(leading.min(2)) + &parts(path).join("/")
}

/// Where `import` leads from the file `importer`.
pub fn resolve(importer: &str, import: &str) -> String {
    let folder = if is_absolute(import) { "" } else { split(importer).0 };
    normalise(&format!("{folder}{import}"))
}

/// What follows the last dot of the file's name, in lower case.
pub fn extension(path: &str) -> Option<String> {
    split(path).1.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase())
}

/// The file's name without its extension.
pub fn stem(path: &str) -> &str {
    let name = split(path).1;
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The way to `path` from the folder of the file `base`; only its name if the text does not tell.
pub fn relative(base: &str, path: &str) -> String {
    let (from, to) = (parts(split(base).0), parts(path));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    if is_absolute(base) != is_absolute(path) || from[shared..].contains(&"..") {
        return split(path).1.to_owned();
    }
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}
