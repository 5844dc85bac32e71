//! A recording, explained or drawn.

use treeherd_tools::explain::Agent;
use treeherd_tools::{self as tools, FrameNumber, view};
use wasm_bindgen::prelude::*;

use crate::refusal::{Result, whole};

#[wasm_bindgen]
pub struct Recording(tools::Recording);

#[wasm_bindgen]
impl Recording {
    #[wasm_bindgen(constructor)]
    pub fn open(bytes: &[u8]) -> Result<Self> {
        Ok(Self(tools::Recording::from_bytes(bytes)?))
    }

    pub fn slots(&self) -> Vec<u32> {
        self.0.slots().collect()
    }

    pub fn why(&self, slot: f64, frame: Option<f64>, not: Option<String>) -> Result<String> {
        let agent = Agent::new(&self.0, Some(whole("a slot", slot)?))?;
        let frame = frame.map(|it| whole("a frame", it).map(FrameNumber)).transpose()?;
        let answer = match not {
            None => agent.why(frame)?,
            Some(action) => agent.why_not(&action, frame)?,
        };
        let mut text = format!("Agent {slot}, frame {}: {}\n", answer.frame, answer.headline);
        for line in answer.lines {
            let position = line.position.map(|it| format!("  {it}")).unwrap_or_default();
            text += &format!("  {:9}{}{position}\n", line.topic.label(), line.text);
        }
        Ok(text)
    }

    pub fn page(&self) -> String {
        view::page(&self.0)
    }

    pub fn page_data(&self) -> String {
        view::data(&self.0)
    }

    pub fn empty_page(policy: &str, style: &str, markup: &str, script: &str) -> String {
        view::empty_page(&view::Extension { policy, style, markup, script })
    }
}
