//! A request to AWS, which can be signed and then sent more than once.

use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Method, Request};
use url::Url;

use super::payload::Payload;

#[derive(Clone)]
pub struct Call {
    pub method: Method,
    pub url: Url,
    pub headers: HeaderMap,
    pub payload: Payload,
}

impl Call {
    pub(super) fn new(
        method: Method,
        url: Url,
        content_type: HeaderValue,
        payload: Payload,
    ) -> Self {
        Self {
            method,
            url,
            headers: HeaderMap::from_iter([(CONTENT_TYPE, content_type)]),
            payload,
        }
    }

    pub fn to_request(&self) -> Request {
        let mut request = Request::new(self.method.clone(), self.url.clone());
        *request.headers_mut() = self.headers.clone();
        *request.body_mut() = Some(self.payload.to_body());
        request
    }
}
