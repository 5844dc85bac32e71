//! Compiles behavior trees for the Treeherd VM.
