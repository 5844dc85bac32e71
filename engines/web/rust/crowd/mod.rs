//! A crowd between its frames.

mod agents;
mod columns;
mod input;
mod keeping;
mod keys;

use std::num::NonZeroUsize;

use treeherd_vm::{self as vm, Drive, Options};
use wasm_bindgen::prelude::*;

use crate::program::Program;
use crate::refusal::{Refusal, Result, whole};
use crate::values::{Reader, Writer, integer};

#[wasm_bindgen]
pub struct Crowd(pub(crate) vm::Crowd);

#[wasm_bindgen]
impl Crowd {
    #[wasm_bindgen(constructor)]
    pub fn new(
        program: &Program,
        trees: Vec<String>,
        drive: &str,
        seed: &JsValue,
        report_ends: bool,
        max_strings: Option<f64>,
    ) -> Result<Self> {
        let drive = match drive {
            "events" => Drive::Events,
            "polling" => Drive::Polling,
            "hybrid" => Drive::Hybrid,
            _ => return Err(Refusal(format!("there is no drive called `{drive}`"))),
        };
        let mut options = Options::new().drive(drive).seed(seed_of(seed)?).report_ends(report_ends);
        if let Some(count) = max_strings {
            options = options.max_strings(whole("`maxStrings`", count)?);
        }
        let trees = Vec::from_iter(trees.iter().map(String::as_str));
        Ok(Self(vm::Crowd::with_trees(&program.0, &trees, options)?))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn slots(&self) -> usize {
        self.0.slots()
    }

    pub fn trees(&self) -> Vec<String> {
        self.0.trees().map(String::from).collect()
    }

    pub fn add_tree(&mut self, tree: &str) -> Result<()> {
        Ok(self.0.add_tree(tree)?)
    }

    pub fn set_budget(&mut self, ticks: Option<f64>) -> Result<()> {
        let budget = |ticks| {
            let ticks = NonZeroUsize::new(whole("a budget", ticks)?);
            ticks.ok_or_else(|| Refusal("a budget cannot be 0".into()))
        };
        self.0.set_budget(ticks.map(budget).transpose()?);
        Ok(())
    }
}

impl Crowd {
    /// Has `read` make values of the game's, and `write` hand them over. The strings among them are
    /// held meanwhile, and afterwards only by the places that have them.
    pub(crate) fn write<T, R>(
        &mut self,
        read: impl FnOnce(&mut Reader) -> Result<T>,
        write: impl FnOnce(&mut vm::Crowd, T) -> std::result::Result<R, vm::Error>,
    ) -> Result<R> {
        let (program, mut held) = (self.0.program().clone(), Vec::new());
        let string = &mut |text: &str| Ok(self.0.intern(text).inspect(|&id| held.push(id))?);
        let values = read(&mut Reader { program: &program, string });
        let result = values.and_then(|values| Ok(write(&mut self.0, values)?));
        held.into_iter().try_for_each(|id| self.0.release(id))?;
        result
    }

    pub(crate) fn read<R>(&self, read: impl FnOnce(&Writer) -> R) -> R {
        read(&Writer { program: self.0.program(), text: &|id| self.0.text(id) })
    }
}

fn seed_of(given: &JsValue) -> Result<u64> {
    integer(given).ok_or_else(|| Refusal("a seed is a whole number, from 0 to 2^64 - 1".into()))
}
