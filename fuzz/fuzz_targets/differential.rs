//! Any bytes as the choices of a tree and a script, for the VM and the reference walker.
#![no_main]

treeherd_fuzz::target!(differential, choices);
