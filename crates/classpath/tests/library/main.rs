//! Tests of the public API. They need no Java: `fixtures/sample.jar` is committed beside its sources.

mod bad_input;
mod classpath;
mod embedded;
mod render;
mod sample;
