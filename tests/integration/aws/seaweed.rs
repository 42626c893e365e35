//! A real store that speaks S3's protocol and checks signatures: SeaweedFS, on 127.0.0.1 alone.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use tokio::net::TcpStream;

use super::moto::User;
use crate::support::{Process, Scratch, free_port, until};

const PARTS: [&str; 4] = ["master", "volume", "filer", "s3"];

pub struct Seaweed {
    pub url: String,
    pub user: User,
    /// For each of [`PARTS`], those of HTTP and gRPC.
    ports: [[u16; 2]; 4],
    _process: Process,
    _directory: Scratch,
}

impl Seaweed {
    /// A bucket's name can stand before `domain`.
    pub async fn start(domain: &str) -> Self {
        let weed = Path::new(env!("CARGO_MANIFEST_DIR")).join(".tools/seaweedfs/bin/weed");
        assert!(
            weed.exists(),
            "install micromamba, and run HOOKPOST_TEST_FULL=1 scripts/install-tools"
        );
        let directory = Scratch::default();
        let user = User {
            arn: String::new(),
            id: "seaweed-key".into(),
            secret: "seaweed/secret+1".into(),
        };
        let credentials = json!([{"accessKey": user.id, "secretKey": user.secret}]);
        let identities = json!({"identities": [{"name": "user", "credentials": credentials, "actions": ["Admin"]}]});
        fs::write(directory.join("s3.json"), identities.to_string()).unwrap();
        let ports = PARTS.map(|_| [free_port(), free_port()]);
        let mut command = Command::new(weed);
        command
            .args([
                "server",
                "-dir=.",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
            ])
            .args([
                "-master.peers=none",
                "-master.volumeSizeLimitMB=8",
                "-volume.max=50",
            ])
            .args([
                "-filer",
                "-filer.localSocket=filer.sock",
                "-s3",
                "-s3.localSocket=s3.sock",
            ])
            .args([
                "-s3.config=s3.json",
                "-s3.port.iceberg=0",
                &format!("-s3.domainName={domain}"),
            ])
            .current_dir(&*directory)
            .env_clear()
            .env("HOME", "/nonexistent")
            .env("AWS_EC2_METADATA_DISABLED", "true");
        for (part, [http, grpc]) in PARTS.iter().zip(ports) {
            command.args([
                format!("-{part}.port={http}"),
                format!("-{part}.port.grpc={grpc}"),
            ]);
        }
        let (process, port) = (Process::spawn(command), ports[3][0]);
        until("SeaweedFS to listen", async || {
            assert!(process.is_running(), "SeaweedFS has ended");
            TcpStream::connect(("127.0.0.1", port)).await.is_ok()
        })
        .await;
        Self {
            url: format!("http://127.0.0.1:{port}"),
            user,
            ports,
            _process: process,
            _directory: directory,
        }
    }
}

impl Drop for Seaweed {
    /// No flag moves these sockets.
    fn drop(&mut self) {
        for (part, [_, grpc]) in PARTS.iter().zip(self.ports) {
            let _ = fs::remove_file(format!("/tmp/seaweedfs-{part}-grpc-{grpc}.sock"));
        }
    }
}
