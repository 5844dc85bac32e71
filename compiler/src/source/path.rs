//! Paths as text, so that they mean the same on every platform. Only a [`Resolver`] knows of links.

use super::Resolver;

const SEPARATORS: [char; 2] = ['/', '\\'];

pub fn is_absolute(path: &str) -> bool {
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

/// The one spelling of `path`, if there are no links.
fn normalise(path: &str) -> String {
    // Two leading separators name a network share.
    let leading = path.len() - path.trim_start_matches(SEPARATORS).len();
    "/".repeat(leading.min(2)) + &parts(path).join("/")
}

/// `path` as seen from the file `importer`.
pub fn beside(importer: &str, path: &str) -> String {
    within(split(importer).0, path)
}

/// Where an import leads. One that begins with `res://` starts from the importer's Godot project.
pub fn imported(importer: &str, path: &str, resolver: &mut dyn Resolver) -> String {
    let in_project = path.strip_prefix("res://").and_then(|rest| {
        Some(within(&godot_project(importer, resolver)?, rest.trim_start_matches('/')))
    });
    in_project.unwrap_or_else(|| beside(importer, path))
}

/// The nearest folder that has a `project.godot`, from that of `file` upwards.
fn godot_project(file: &str, resolver: &mut dyn Resolver) -> Option<String> {
    let (mut folder, mut below) = (split(file).0.to_owned(), None);
    loop {
        let marker = within(&folder, "project.godot");
        // Above the root is the root again.
        let real = real_folder(&marker, resolver).filter(|real| Some(real) != below.as_ref())?;
        if resolver.real_name(&marker).is_some() {
            return Some(folder);
        }
        (folder, below) = (within(&folder, "../"), Some(real));
    }
}

/// `path` as seen from `folder`.
pub fn within(folder: &str, path: &str) -> String {
    let folder = if is_absolute(path) { "" } else { folder };
    let separator = if folder.is_empty() || folder.ends_with(SEPARATORS) { "" } else { "/" };
    format!("{folder}{separator}{path}").replace('\\', "/")
}

/// The shortest spelling of `path` that leads to the same file. `link/../a.bt` is not `a.bt`.
pub fn shorten(path: String, resolver: &mut dyn Resolver) -> String {
    let short = normalise(&path);
    let is_same =
        !path.contains("..") || real_folder(&path, resolver) == real_folder(&short, resolver);
    if is_same { short } else { path }
}

/// What all the paths of one file have in common.
#[derive(PartialEq, Eq, Hash)]
pub enum Identity {
    /// A link to a file is a file of its own, because its imports start from the link's folder.
    Real {
        folder: String,
        name: String,
    },
    Spelled(String),
}

impl Identity {
    pub fn of(path: &str, resolver: &mut dyn Resolver) -> Self {
        match real_folder(path, resolver) {
            Some(folder) => {
                let name = resolver.real_name(path).unwrap_or_else(|| split(path).1.to_owned());
                Self::Real { folder, name }
            }
            None => Self::Spelled(normalise(path)),
        }
    }
}

fn real_folder(file: &str, resolver: &mut dyn Resolver) -> Option<String> {
    let folder = split(file).0;
    resolver.real_folder(if folder.is_empty() { "." } else { folder })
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
    let ((base_volume, from), (volume, to)) = (on_volume(split(base).0), on_volume(path));
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    if base_volume != volume || from[shared..].contains(&"..") {
        return split(path).1.to_owned();
    }
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

/// Where `path` starts from, and its parts after that. The start is `None` for a relative path, and
/// otherwise a drive (`c:`), a network share (`server/share`), or empty for `/`.
fn on_volume(path: &str) -> (Option<String>, Vec<&str>) {
    let mut parts = parts(path);
    if !is_absolute(path) {
        return (None, parts);
    }
    // `canonicalize` spells `C:\ai` as `\\?\C:\ai`, and `\\server\ai` as `\\?\UNC\server\ai`.
    let (skipped, length) = match (path.as_bytes(), parts.as_slice()) {
        ([b'/' | b'\\', b'/' | b'\\', ..], ["?", "UNC", ..]) => (2, 2),
        ([b'/' | b'\\', b'/' | b'\\', ..], ["?", ..]) => (1, 1),
        ([b'/' | b'\\', b'/' | b'\\', ..], _) => (0, 2),
        ([b'/' | b'\\', ..], _) => (0, 0),
        _ => (0, 1),
    };
    let rest = parts.split_off(parts.len().min(skipped + length));
    (Some(parts[skipped..].join("/").to_lowercase()), rest)
}
