//! What came of one request. What follows from it is the database's decision.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

use super::response::Answer;
use crate::failure::Failure;

#[derive(Debug)]
pub struct Outcome {
    pub started_at: Instant,
    /// Until the response's head, or the failure.
    pub duration: Duration,
    pub answer: Result<Answer, Failure>,
    pub exceptions: Vec<Exception>,
}

/// An item that did not share the result of its request.
#[derive(Debug)]
pub struct Exception {
    /// Its place in the request.
    pub item: usize,
    /// None if it was left for another request.
    pub failure: Option<Failure>,
}

impl Exception {
    pub fn failed(item: usize, failure: Failure) -> Self {
        Self {
            item,
            failure: Some(failure),
        }
    }
}

impl Outcome {
    /// None if that item was not sent.
    pub(crate) fn of_item(self: &Arc<Self>, item: usize) -> Option<Arc<Self>> {
        let Some(exception) = self.exceptions.iter().find(|found| found.item == item) else {
            return Some(self.clone());
        };
        Some(Arc::new(Self {
            answer: Err(exception.failure.clone()?),
            exceptions: Vec::new(),
            ..**self
        }))
    }

    pub(crate) fn duration_ms(&self) -> i32 {
        self.duration.as_millis().try_into().unwrap_or(i32::MAX)
    }

    pub(crate) fn status_code(&self) -> Option<i16> {
        Some(self.answer.as_ref().ok()?.status.as_u16().cast_signed())
    }

    pub(crate) fn error(&self) -> Option<String> {
        match &self.answer {
            Ok(answer) => answer.error.clone(),
            Err(failure) => Some(failure.to_string()),
        }
    }

    /// The status of a token URL's refusal, and the seconds that it or the receiver has asked for.
    pub(crate) fn wait(&self) -> (Option<u16>, Option<i32>) {
        match &self.answer {
            Ok(answer) => (None, answer.retry_after),
            Err(Failure::TokenUrl(cause)) => match **cause {
                Failure::NoToken {
                    status,
                    retry_after,
                    ..
                } => (Some(status.as_u16()), retry_after),
                _ => (None, None),
            },
            Err(_) => (None, None),
        }
    }

    pub(crate) fn excerpt(&self) -> Option<&str> {
        match &self.answer {
            Ok(Answer { excerpt, .. }) | Err(Failure::NotTaken { excerpt, .. }) => {
                excerpt.as_deref()
            }
            Err(_) => None,
        }
    }
}
