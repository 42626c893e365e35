//! Running an installation: health, metrics and the levers for an incident.

mod accidents;
mod health;
mod levers;
mod metrics;
mod reset;
