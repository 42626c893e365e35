//! A stand-in for the part of Svix's API that an import reads. Its pages hold two entries.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tokio::io::AsyncBufReadExt;
use url::Url;

use crate::support::{Peer, Wire};

pub const TOKEN: &str = "testsk_0f9e8d7c6b5a.eu";

#[derive(Clone, Copy, PartialEq)]
pub enum Trouble {
    /// The next request gets a 429.
    LimitedOnce,
    /// The next answer breaks off in its middle.
    CutOnce,
    Cut,
}

#[derive(Default)]
struct State {
    /// By path, after `/api/v1`. An array is served in pages.
    answers: HashMap<String, Value>,
    troubles: HashMap<String, Trouble>,
}

pub struct StandIn {
    pub url: String,
    state: Arc<Mutex<State>>,
    _server: Wire,
}

impl StandIn {
    pub async fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let answers = ["/app", "/event-type"].map(|path| (path.to_owned(), json!([])));
        state.lock().unwrap().answers.extend(answers);
        let shared = state.clone();
        let server = Wire::start(move |peer| serve(peer, shared.clone())).await;
        Self {
            url: format!("http://{}", server.address),
            state,
            _server: server,
        }
    }

    pub fn add_event_type(&self, fields: Value) {
        self.list(
            "/event-type",
            json!({"description": "", "deprecated": false}),
            fields,
        );
    }

    pub fn add_app(&self, id: &str, fields: Value) {
        self.list(
            "/app",
            json!({"id": id, "name": format!("Customer {id}"), "metadata": {}}),
            fields,
        );
        self.state
            .lock()
            .unwrap()
            .answers
            .insert(format!("/app/{id}/endpoint"), json!([]));
    }

    /// `secret`, `headers` and their like among the fields are answers of their own. With a `type`, it is a destination.
    pub fn add_endpoint(&self, app: &str, id: &str, mut fields: Value) {
        let kind = if fields["type"].is_null() {
            "endpoint"
        } else {
            "destination"
        };
        let path = format!("/app/{app}/{kind}");
        for (part, usual) in [
            ("secret", Some(json!({"key": Self::secret_of(id)}))),
            ("headers", Some(json!({"headers": {}, "sensitive": []}))),
            ("transformation", None),
            ("oauth-config", None),
            ("mtls-config", None),
            ("ca", None),
        ] {
            let answer = fields.as_object_mut().unwrap().remove(part).or(usual);
            self.state
                .lock()
                .unwrap()
                .answers
                .extend(answer.map(|answer| (format!("{path}/{id}/{part}"), answer)));
        }
        let usual = match kind {
            "endpoint" => {
                json!({"id": id, "url": "https://hooks.example.com/in", "description": "", "metadata": {}, "version": 1})
            }
            _ => {
                json!({"id": id, "status": "enabled", "eventTypes": [], "metadata": {}, "batchSize": 100})
            }
        };
        self.list(&path, usual, fields);
    }

    pub fn secret_of(endpoint: &str) -> String {
        use base64::prelude::{BASE64_STANDARD, Engine};
        format!(
            "whsec_{}",
            BASE64_STANDARD.encode(format!("{endpoint:?<24}"))
        )
    }

    pub fn trouble(&self, path: &str, trouble: Option<Trouble>) {
        let troubles = &mut self.state.lock().unwrap().troubles;
        troubles.remove(path);
        troubles.extend(trouble.map(|trouble| (path.to_owned(), trouble)));
    }

    fn list(&self, path: &str, mut entry: Value, fields: Value) {
        entry["createdAt"] = json!("2026-01-05T10:00:00Z");
        entry["updatedAt"] = entry["createdAt"].clone();
        entry
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        self.state
            .lock()
            .unwrap()
            .answers
            .entry(path.to_owned())
            .or_insert(json!([]))
            .as_array_mut()
            .unwrap()
            .push(entry);
    }
}

impl State {
    fn answer(&self, path: &str, query: &HashMap<String, String>) -> (u16, Value) {
        let number = |name: &str| {
            query
                .get(name)
                .map_or(0, |text| text.parse::<usize>().unwrap())
        };
        match self.answers.get(path) {
            // Some servers answer so for a route that they lack.
            None if path.ends_with("-config") => (401, json!({"code": "authentication_failed"})),
            None => (
                404,
                json!({"code": "not_found", "detail": "Entity not found"}),
            ),
            Some(_) if number("limit") > 250 => (422, json!({"detail": []})),
            Some(Value::Array(all)) => {
                let end = all.len().min(number("iterator") + 2);
                let mut data = all[number("iterator")..end].to_vec();
                if !query.contains_key("with_content") {
                    data.iter_mut()
                        .for_each(|entry| drop(entry.as_object_mut().unwrap().remove("schemas")));
                }
                (
                    200,
                    json!({"data": data, "iterator": end.to_string(), "done": end == all.len()}),
                )
            }
            Some(answer) => (200, answer.clone()),
        }
    }
}

async fn serve(mut peer: Peer, state: Arc<Mutex<State>>) -> Option<()> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        peer.stream
            .read_line(&mut head)
            .await
            .ok()
            .filter(|read| *read > 0)?;
    }
    let url = Url::parse(&format!("http://svix{}", head.split(' ').nth(1)?)).ok()?;
    let path = url.path().strip_prefix("/api/v1")?;
    let (trouble, (status, body)) = {
        let mut state = state.lock().unwrap();
        let trouble = state.troubles.get(path).copied();
        state
            .troubles
            .retain(|at, trouble| at != path || *trouble == Trouble::Cut);
        let answer = match trouble {
            // A careless server may repeat what it was sent.
            _ if !head.contains(&format!(": Bearer {TOKEN}\r\n")) => (
                401,
                json!({"code": "authentication_failed", "detail": head}),
            ),
            Some(Trouble::LimitedOnce) => (429, json!({"code": "too_many_requests", "detail": ""})),
            _ => state.answer(path, &url.query_pairs().into_owned().collect()),
        };
        (trouble, answer)
    };
    let body = body.to_string();
    let is_cut = matches!(trouble, Some(Trouble::Cut | Trouble::CutOnce));
    let sent = &body[..if is_cut { body.len() / 2 } else { body.len() }];
    let head = format!(
        "HTTP/1.1 {status} -\r\nContent-Type: application/json\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    peer.send((head + sent).as_bytes()).await
}
