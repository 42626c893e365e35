//! AWS's protocols: the requests that SQS, EventBridge, S3 and STS take, and what their answers
//! mean. Nothing here sends.

pub mod entries;
pub mod eventbridge;
pub mod hosts;
mod identity;
mod key;
pub mod refusal;
pub mod s3;
pub mod sqs;
pub mod sts;
mod target;

pub use self::identity::{Identity, Source};
pub use self::key::Key;
pub use self::target::{Access, Role, Saved, Service, Target};
