//! The harness. Most tests need only [`App`], or [`Database`] where no request is sent.

mod app;
mod attempts;
mod backstage;
mod cluster;
mod database;
mod http;
mod mailpit;
mod metrics;
mod pgbouncer;
mod process;
mod receiver;
mod seeded;
mod sql;
mod tally;
mod wait;
mod wire;

pub use self::app::{ACCOUNT, App, Delivery, Webhook};
pub use self::attempts::Attempt;
pub use self::backstage::{Claim, ManualWorker, is_turn};
pub use self::cluster::{Cluster, Scratch};
pub use self::database::{Database, Role};
pub use self::http::http_client;
pub use self::mailpit::{Mail, Mailpit};
pub use self::metrics::Metrics;
pub use self::pgbouncer::PgBouncer;
pub use self::process::{Finished, Process, finish, free_port, hookpost, tool};
pub use self::receiver::{Answer, Endpoint, Gate, Receiver, Request, test_ca};
pub use self::seeded::{number_from_env, samples};
pub use self::sql::{Params, Sql};
pub use self::tally::Tally;
pub use self::wait::{PATIENCE, eventually, until};
pub use self::wire::{Peer, Wire};
