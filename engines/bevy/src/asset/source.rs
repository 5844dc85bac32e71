//! Compiling a source file, with its imports from the same asset source.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use bevy_asset::{AssetPath, LoadContext};
use treeherd_compiler::{Compilation, Compiler};

/// A file that a compilation asked for, with its bytes if it could be read.
pub type Import = (AssetPath<'static>, Option<Vec<u8>>);

/// The compiler reads files at once and Bevy asynchronously. So each round fetches the files that
/// the last one missed, which takes as many rounds as imports are deep.
pub async fn compile(source: Vec<u8>, context: &mut LoadContext<'_>) -> (Compilation, Vec<Import>) {
    let root = context.path().path().to_string_lossy().replace('\\', "/");
    let mut files = BTreeMap::from([(root.clone(), Ok(source))]);
    let mut imports = Vec::new();
    loop {
        let mut missed = Vec::new();
        let compilation = Compiler::new().compile(&[&root], &mut |path: &str| {
            files.get(path).cloned().unwrap_or_else(|| {
                missed.push(path.to_owned());
                Err(String::new())
            })
        });
        if missed.is_empty() {
            return (compilation, imports);
        }
        for name in missed {
            let read = if is_inside(&name) {
                let source = context.path().source().clone_owned();
                let path = AssetPath::from(PathBuf::from(&name)).with_source(source);
                let read = context.read_asset_bytes(&path).await.map_err(|why| why.to_string());
                imports.push((path, read.clone().ok()));
                read
            } else {
                Err("it is outside the assets".into())
            };
            files.insert(name, read);
        }
    }
}

fn is_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}
