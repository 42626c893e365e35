//! AWS's protocols: the requests that SQS, EventBridge, S3 and STS take, and what their answers
//! mean. Nothing here sends.

mod call;
pub mod entries;
pub mod eventbridge;
pub mod hosts;
mod identity;
mod key;
mod payload;
pub mod refusal;
pub mod s3;
pub mod sqs;
pub mod sts;
mod target;

pub use self::call::Call;
pub use self::identity::{Identity, Source};
pub use self::key::Key;
pub use self::target::{Access, Role, Saved, Service, Target};
