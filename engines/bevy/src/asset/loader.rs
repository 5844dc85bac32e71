//! Reading a tree's file.

use std::error::Error;

use bevy_asset::io::Reader;
use bevy_asset::{AssetLoader, LoadContext};
use bevy_ecs::world::{FromWorld, World};
use bevy_reflect::TypePath;
use treeherd_vm::Program;

use super::{BehaviorTree, BehaviorTreeSettings};

type LoadError = Box<dyn Error + Send + Sync>;

/// `.meta` files name it by its type path, which so must not change.
#[derive(TypePath)]
#[type_path = "treeherd_bevy"]
pub struct BehaviorTreeLoader {
    #[cfg(feature = "compiler")]
    attempts: super::retry::Attempts,
}

impl FromWorld for BehaviorTreeLoader {
    fn from_world(_world: &mut World) -> Self {
        Self {
            #[cfg(feature = "compiler")]
            attempts: _world.resource::<super::retry::Attempts>().clone(),
        }
    }
}

impl AssetLoader for BehaviorTreeLoader {
    type Asset = BehaviorTree;
    type Settings = BehaviorTreeSettings;
    type Error = LoadError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &BehaviorTreeSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<BehaviorTree, LoadError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        if !context.path().path().extension().is_some_and(|it| it.eq_ignore_ascii_case("btc")) {
            bytes = self.compile(bytes, settings, context).await?;
        }
        Ok(Program::load(&bytes)?.into())
    }

    // `.json` and `.xml` are left for other loaders. They load where the asset's type is known.
    fn extensions(&self) -> &[&str] {
        &["bt", "btproj", "btc"]
    }
}

impl BehaviorTreeLoader {
    #[cfg(feature = "compiler")]
    async fn compile(
        &self,
        source: Vec<u8>,
        settings: &BehaviorTreeSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Vec<u8>, LoadError> {
        let (compilation, imports) = super::source::compile(source, settings, context).await;
        if compilation.bytes().is_some() && !compilation.diagnostics().is_empty() {
            log::warn!("{}", compilation.render(false).trim_end());
        }
        self.attempts.record(context.path(), compilation.bytes().is_none().then_some(imports));
        // On a line of their own, the diagnostics line up after Bevy's words.
        compilation.into_bytes().map_err(|error| format!("\n{error}").into())
    }

    #[cfg(not(feature = "compiler"))]
    async fn compile(
        &self,
        _: Vec<u8>,
        _: &BehaviorTreeSettings,
        _: &mut LoadContext<'_>,
    ) -> Result<Vec<u8>, LoadError> {
        Err("this build has no compiler: load a `.btc` file from `treeherd compile`, \
             or enable the `compiler` feature of treeherd-bevy"
            .into())
    }
}
