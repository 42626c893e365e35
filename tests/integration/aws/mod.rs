//! Delivering into SQS, EventBridge and S3. No test names a host of AWS to a worker.

mod answers;
mod eventbridge;
mod fields;
mod moto;
mod roles;
mod s3;
mod seaweed;
mod secret;
mod sqs;
mod steps;
