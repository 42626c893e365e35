//! Reading a Svix server's API.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::StatusCode;
use reqwest::header::{AUTHORIZATION, HeaderValue, RETRY_AFTER};
use reqwest::redirect::Policy;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::time::sleep;
use url::Url;

/// The most that Svix allows.
const PAGE_SIZE: &str = "250";
const FIRST_WAIT: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const TRIES_WHEN_FAILING: u32 = 6;
const TRIES_WHEN_LIMITED: u32 = 20;

const ENDPOINT_PARTS: &[(&str, Offer)] = &[
    ("transformation", Offer::Perhaps),
    ("oauth-config", Offer::Perhaps),
    ("mtls-config", Offer::Perhaps),
    ("ca", Offer::Perhaps),
    // Last, so that a token which has expired meanwhile is not taken for a server without the others.
    ("headers", Offer::Always),
    ("secret", Offer::Always),
];
const FIFO_PARTS: &[(&str, Offer)] = &[
    ("transformation", Offer::Perhaps),
    ("secret", Offer::Always),
];

/// The open-source server lacks some routes, and not every plan has all.
#[derive(Clone, Copy, PartialEq)]
enum Offer {
    Always,
    Perhaps,
}

pub struct Svix {
    client: reqwest::Client,
    api: Url,
    authorization: HeaderValue,
}

#[derive(Deserialize)]
struct Page {
    data: Vec<Value>,
    iterator: Option<String>,
    done: bool,
}

impl Svix {
    pub fn new(url: &str, token: &str) -> Result<Self> {
        let client = reqwest::Client::builder()
            .no_proxy()
            .redirect(Policy::none())
            .timeout(Duration::from_secs(30))
            .build()?;
        Ok(Self {
            client,
            api: api_url(url).context("--url")?,
            authorization: authorization(token).context("--token")?,
        })
    }

    pub async fn event_types(&self) -> Result<Vec<Value>> {
        let query = [("with_content", "true"), ("include_archived", "true")];
        self.list(&["event-type"], &query, Offer::Always).await
    }

    pub async fn apps(&self) -> Result<Vec<Value>> {
        self.list(&["app"], &[], Offer::Always).await
    }

    /// With the application's destinations, such as FIFO and polling endpoints, which have a `type`.
    pub async fn endpoints(&self, app: &Value) -> Result<Vec<Value>> {
        let mut endpoints = self
            .list(&["app", id_of(app)?, "endpoint"], &[], Offer::Always)
            .await?;
        let path = ["app", id_of(app)?, "destination"];
        for mut destination in self.list(&path, &[], Offer::Perhaps).await? {
            // That of a queue or a database may hold a password.
            let mut config = destination["config"].take();
            if destination["type"] == "fifoEndpoint" {
                destination["url"] = config["url"].take();
                destination["headers"] = config["headers"].take();
            }
            endpoints.push(destination);
        }
        Ok(endpoints)
    }

    /// Adds what Svix says of an endpoint elsewhere, under the last part of each path.
    pub async fn complete(&self, app: &Value, endpoint: &mut Value) -> Result<()> {
        let (kind, parts) = match endpoint["type"].as_str() {
            None => ("endpoint", ENDPOINT_PARTS),
            Some("fifoEndpoint") => ("destination", FIFO_PARTS),
            Some(_) => return Ok(()),
        };
        for &(part, offer) in parts {
            let url = self.url(&["app", id_of(app)?, kind, id_of(endpoint)?, part]);
            let mut answer: Value = self.read(&url, offer).await?.unwrap_or_default();
            // A transformation's code and an OAuth client's parameters may hold a token.
            if let Some(enabled) = answer.get("enabled") {
                answer = json!({"enabled": enabled});
            }
            endpoint[part] = answer;
        }
        Ok(())
    }

    async fn list(
        &self,
        path: &[&str],
        query: &[(&str, &str)],
        mut offer: Offer,
    ) -> Result<Vec<Value>> {
        let (mut items, mut iterator) = (Vec::new(), None::<String>);
        loop {
            let mut url = self.url(path);
            url.query_pairs_mut()
                .append_pair("limit", PAGE_SIZE)
                .extend_pairs(query)
                .extend_pairs(iterator.iter().map(|iterator| ("iterator", iterator)));
            let Some(page) = self.read::<Page>(&url, offer).await? else {
                return Ok(items);
            };
            items.extend(page.data);
            if page.done {
                return Ok(items);
            }
            ensure!(
                page.iterator.is_some() && page.iterator != iterator,
                "{} does not go on to its next page",
                url.path()
            );
            (iterator, offer) = (page.iterator, Offer::Always);
        }
    }

    /// None if this server does not offer it.
    async fn read<T: DeserializeOwned>(&self, url: &Url, offer: Offer) -> Result<Option<T>> {
        let (status, body) = self.get(url).await?;
        match status.as_u16() {
            401..=405 | 501 if offer == Offer::Perhaps => Ok(None),
            _ => parsed(url, status, &body).map(Some),
        }
    }

    fn url(&self, path: &[&str]) -> Url {
        let mut url = self.api.clone();
        url.path_segments_mut().expect("it is HTTP").extend(path);
        url
    }

    /// Tries again while the server is busy or the connection breaks.
    async fn get(&self, url: &Url) -> Result<(StatusCode, bytes::Bytes)> {
        let mut tries = 0;
        loop {
            let mut wait = (FIRST_WAIT * (1 << tries)).min(LONGEST_WAIT);
            tries += 1;
            let request = self.client.get(url.clone());
            let answer = async {
                let response = request
                    .header(AUTHORIZATION, &self.authorization)
                    .send()
                    .await?;
                let asked = response.headers().get(RETRY_AFTER);
                if let Some(seconds) = asked.and_then(|value| value.to_str().ok()?.parse().ok()) {
                    wait = Duration::from_secs(seconds).clamp(FIRST_WAIT, LONGEST_WAIT);
                }
                Ok::<_, reqwest::Error>((response.status(), response.bytes().await?))
            };
            match answer.await {
                Ok((StatusCode::TOO_MANY_REQUESTS, _)) if tries < TRIES_WHEN_LIMITED => {}
                Ok((status, _)) if is_passing(status) && tries < TRIES_WHEN_FAILING => {}
                Err(error) if !error.is_connect() && tries < TRIES_WHEN_FAILING => {}
                Ok((status, _)) if is_passing(status) || status == 429 => {
                    bail!("Svix keeps answering {status} for {}", url.path())
                }
                answer => return answer.context("Svix could not be read"),
            }
            sleep(wait).await;
        }
    }
}

fn is_passing(status: StatusCode) -> bool {
    status.is_server_error() && status != StatusCode::NOT_IMPLEMENTED
}

pub fn id_of(thing: &Value) -> Result<&str> {
    thing["id"]
        .as_str()
        .context("Svix gave an entry with no id")
}

/// No error quotes the body, which may hold a secret or repeat the token.
fn parsed<T: DeserializeOwned>(url: &Url, status: StatusCode, body: &[u8]) -> Result<T> {
    let path = url.path();
    match status.as_u16() {
        200 => serde_json::from_slice(body)
            .map_err(|_| anyhow!("the answer for {path} is not that of Svix's API. Check --url")),
        401 | 403 => {
            bail!("Svix refuses the token ({status}). Check --token, and the region of --url")
        }
        _ => bail!("Svix answers {status} for {path}. Check --url"),
    }
}

/// Reads the server's address with or without `https://` and `/api/v1`.
fn api_url(text: &str) -> Result<Url> {
    let text = text.trim().trim_end_matches('/');
    let text = text.trim_end_matches("/api/v1");
    let scheme = if text.contains("://") { "" } else { "https://" };
    Url::parse(&format!("{scheme}{text}/api/v1"))
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && !text.is_empty())
        .filter(|url| url.username().is_empty() && url.password().is_none())
        .filter(|url| url.query().is_none() && url.fragment().is_none())
        .context("expected the server's address alone, such as https://api.eu.svix.com")
}

fn authorization(token: &str) -> Result<HeaderValue> {
    let words = Vec::from_iter(token.split_whitespace());
    let token = match words[..] {
        [token] => token,
        [scheme, token] if scheme.eq_ignore_ascii_case("bearer") => token,
        _ => bail!("expected one word"),
    };
    ensure!(
        token.bytes().all(|byte| byte.is_ascii_graphic()),
        "has characters that no token has"
    );
    let mut value = HeaderValue::try_from(format!("Bearer {token}"))?;
    value.set_sensitive(true);
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::{api_url, authorization};

    #[test]
    fn the_address_and_token_are_read_as_people_paste_them() {
        for typed in [
            "svix.example",
            " HTTPS://Svix.example/\r\n",
            "https://svix.example/api/v1/",
        ] {
            let url = api_url(typed).unwrap();
            assert_eq!(url.as_str(), "https://svix.example/api/v1");
        }
        for typed in ["", "ftp://a", "https://me:pw@a", "https://a?token=1"] {
            assert!(api_url(typed).is_err(), "{typed}");
        }
        for typed in ["sk_1.eu", " sk_1.eu\r\n", "bearer  sk_1.eu"] {
            assert_eq!(authorization(typed).unwrap(), "Bearer sk_1.eu");
        }
        for typed in ["", "two words", "sk_é"] {
            assert!(authorization(typed).is_err(), "{typed}");
        }
    }
}
