//! A real debugger and a real client, on loopback.

mod breakpoints;
mod clients;
mod commands;
mod crowds;
mod discovery;
mod guard;
mod keeping;
mod rig;
