//! Estimating which skill or subagent a prompt would reach, from the words that the model is shown.

pub mod cases;
