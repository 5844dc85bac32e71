//! Saves, snapshots, reloads and recordings.

use serde_json::{Value as Json, json};
use treeherd_vm::{self as vm, RecordOptions, Report};
use wasm_bindgen::prelude::*;

use super::Crowd;
use crate::ids;
use crate::program::Program;
use crate::refusal::{Result, whole};

#[wasm_bindgen]
#[derive(Default)]
pub struct Snapshot(vm::Snapshot);

#[wasm_bindgen]
impl Snapshot {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }
}

#[wasm_bindgen]
impl Crowd {
    pub fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    pub fn load(&mut self, save: &[u8]) -> Result<String> {
        Ok(to_json(&self.0.load(save)?).to_string())
    }

    pub fn save_agents(&self, agents: &[f64]) -> Result<Vec<u8>> {
        Ok(self.0.save_agents(&ids::agents(agents)?)?)
    }

    pub fn load_agents(&mut self, save: &[u8]) -> Result<String> {
        let (agents, report) = self.0.load_agents(save)?;
        Ok(json!({ "agents": self.admit(agents)?, "report": to_json(&report) }).to_string())
    }

    pub fn reload(&mut self, program: &Program) -> Result<String> {
        Ok(to_json(&self.0.reload(&program.0)?).to_string())
    }

    pub fn snapshot(&self, into: &mut Snapshot) {
        self.0.snapshot(&mut into.0);
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        Ok(self.0.restore(&snapshot.0)?)
    }

    pub fn hash(&self) -> u64 {
        self.0.state_hash()
    }

    pub fn start_recording(
        &mut self,
        frames: Option<f64>,
        bytes_per_agent: Option<f64>,
        first_frame: Option<f64>,
        count_crowd: bool,
    ) -> Result<()> {
        let mut options = RecordOptions::new().count_crowd(count_crowd);
        if let Some(frames) = frames {
            options = options.frames(whole("`frames`", frames)?);
        }
        if let Some(bytes) = bytes_per_agent {
            options = options.bytes_per_agent(whole("`bytesPerAgent`", bytes)?);
        }
        if let Some(frame) = first_frame {
            options = options.first_frame(whole("`firstFrame`", frame)?);
        }
        self.0.start_recording(options);
        Ok(())
    }

    pub fn record_agent(&mut self, agent: f64) -> Result<()> {
        Ok(self.0.record_agent(ids::agent(agent)?)?)
    }

    pub fn forget_agent(&mut self, agent: f64) -> Result<()> {
        self.0.forget_agent(ids::agent(agent)?);
        Ok(())
    }

    pub fn recording(&self) -> Option<Vec<u8>> {
        self.0.recording()
    }

    pub fn stop_recording(&mut self) {
        self.0.stop_recording();
    }
}

/// The JSON of `Report`, in `src/keeping.ts`.
fn to_json(report: &Report) -> Json {
    let entries = report.entries().iter().map(|entry| {
        json!({
            "subject": format!("{:?}", entry.subject).to_lowercase(),
            "name": entry.name,
            "fate": format!("{:?}", entry.fate).to_lowercase(),
            "agents": entry.agents,
        })
    });
    let (text, entries) = (report.to_string(), Json::from_iter(entries));
    json!({ "lossless": report.is_lossless(), "text": text, "entries": entries })
}
