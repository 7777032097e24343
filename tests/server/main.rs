//! Drives `suspendlint server` over its standard streams, as an editor does.

mod code_actions;
mod connection;
mod diagnostics;
mod editor;
mod lifecycle;
mod random_edits;
mod samples;
mod state_machine;
mod workspace;
