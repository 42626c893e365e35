//! The routes that a worker serves under `--metrics-listen`.

use super::{PATIENCE, Process, http_client};

pub struct Metrics {
    base: String,
    client: reqwest::Client,
}

impl Metrics {
    pub async fn of(worker: &Process) -> Self {
        let line = worker.wait_for_log("metrics at ").await;
        let url = line.split_once("metrics at ").unwrap().1;
        Self {
            base: url.trim_end_matches("/metrics").to_owned(),
            client: http_client(),
        }
    }

    pub async fn get(&self, route: &str) -> reqwest::Response {
        let request = self.client.get(format!("{}/{route}", self.base));
        request.timeout(PATIENCE).send().await.unwrap()
    }

    /// The statuses of the health route and the readiness route.
    pub async fn probes(&self) -> [u16; 2] {
        [self.get("healthz").await, self.get("readyz").await].map(|r| r.status().as_u16())
    }

    pub async fn text(&self) -> String {
        let response = self.get("metrics").await.error_for_status().unwrap();
        response.text().await.unwrap()
    }

    /// The value of a series, which is named with its labels.
    pub async fn value(&self, series: &str) -> Option<f64> {
        let text = self.text().await;
        let mut pairs = text.lines().filter_map(|line| line.rsplit_once(' '));
        let (_, value) = pairs.find(|(name, _)| *name == series)?;
        Some(value.parse().unwrap())
    }

    pub async fn attempts(&self, outcome: &str) -> f64 {
        let series = format!("hookpost_attempts_total{{outcome=\"{outcome}\"}}");
        self.value(&series).await.unwrap_or(0.0)
    }
}
