//! What Godot calls when it loads the library.
#![allow(unsafe_code)]

use godot::init::{ExtensionLibrary, InitStage, gdextension};

use crate::resource;

struct Extension;

// SAFETY: the debugger's thread never calls Godot, and only resources are used from Godot's threads.
#[gdextension(entry_symbol = treeherd_init)]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            resource::add_loader();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            resource::remove_loader();
        }
    }
}
