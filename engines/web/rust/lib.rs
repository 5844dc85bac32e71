//! The wasm file of the npm package: the compiler, the VM and the tools, for the TypeScript in
//! `../src` to call. That is the API, and has the documentation. See `docs/web.md`.
//!
//! No exception may pass through wasm, which would leave its objects borrowed. So a refusal is an
//! `Err`, and whatever can run the game's own code, as a getter does, is called with `catch`.

mod analysis;
mod crowd;
mod ids;
mod program;
mod recording;
mod refusal;
mod sources;
mod tick;
mod values;
