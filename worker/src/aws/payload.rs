//! A request's body that is put together while it is sent. Made at once, it would copy deliveries'
//! bodies at up to twice their size, and hyper would copy that again.

use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use hyper::body::{Body, Frame, SizeHint};
use sha2::{Digest, Sha256};

const CHUNK_BYTES: usize = 16 * 1024;

pub enum Piece {
    Plain(Bytes),
    /// Compact JSON, to stand inside a JSON string. It has no control character to escape.
    Escaped(Bytes),
}

impl Piece {
    pub fn plain(bytes: impl Into<Bytes>) -> Self {
        Self::Plain(bytes.into())
    }
}

#[derive(Clone)]
pub struct Payload {
    pieces: Arc<[Piece]>,
    length: usize,
    /// In hex.
    pub sha256: String,
}

impl Payload {
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Self {
        let pieces = Arc::from_iter(pieces);
        let (mut length, mut hash) = (0, Sha256::new());
        for chunk in Chunks::of(&pieces) {
            length += chunk.len();
            hash.update(chunk);
        }
        Self {
            pieces,
            length,
            sha256: hex::encode(hash.finalize()),
        }
    }

    pub fn chunks(&self) -> impl Iterator<Item = Vec<u8>> {
        Chunks::of(&self.pieces)
    }

    pub fn to_body(&self) -> reqwest::Body {
        reqwest::Body::wrap(Upload {
            chunks: Chunks::of(&self.pieces),
            left: self.length,
            is_pausing: false,
        })
    }
}

struct Chunks {
    pieces: Arc<[Piece]>,
    piece: usize,
    offset: usize,
}

impl Chunks {
    fn of(pieces: &Arc<[Piece]>) -> Self {
        Self {
            pieces: pieces.clone(),
            piece: 0,
            offset: 0,
        }
    }
}

impl Iterator for Chunks {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        let mut chunk = Vec::new();
        while let Some(piece @ (Piece::Plain(bytes) | Piece::Escaped(bytes))) =
            self.pieces.get(self.piece)
            && chunk.len() < CHUNK_BYTES
        {
            let end = bytes.len().min(self.offset + CHUNK_BYTES - chunk.len());
            let part = &bytes[self.offset..end];
            match piece {
                Piece::Plain(_) => chunk.extend_from_slice(part),
                Piece::Escaped(_) => escape(part, &mut chunk),
            }
            (self.piece, self.offset) = if end == bytes.len() {
                (self.piece + 1, 0)
            } else {
                (self.piece, end)
            };
        }
        (!chunk.is_empty()).then_some(chunk)
    }
}

fn escape(json: &[u8], escaped: &mut Vec<u8>) {
    for &byte in json {
        if matches!(byte, b'"' | b'\\') {
            escaped.push(b'\\');
        }
        escaped.push(byte);
    }
}

struct Upload {
    chunks: Chunks,
    left: usize,
    is_pausing: bool,
}

impl Body for Upload {
    type Data = Bytes;
    type Error = Infallible;

    /// It pauses after each chunk, so that hyper writes that out and does not gather them.
    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        if std::mem::take(&mut self.is_pausing) {
            context.waker().wake_by_ref();
            return Poll::Pending;
        }
        let chunk = self.chunks.next();
        self.left -= chunk.as_ref().map_or(0, Vec::len);
        self.is_pausing = self.left > 0;
        Poll::Ready(chunk.map(|chunk| Ok(Frame::data(chunk.into()))))
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.left as u64)
    }
}

#[cfg(test)]
mod tests {
    use http_body_util::BodyExt;

    use super::*;

    #[tokio::test]
    async fn a_parser_reads_from_the_body_what_was_escaped_wherever_the_chunks_end() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..30 {
            let mut text = || {
                let length = rng.choice([0, 1, 9000, CHUNK_BYTES - 2, 40_000]).unwrap();
                String::from_iter(
                    (0..length).map(|_| rng.choice(['"', '\\', 'a', 'ü', '😀']).unwrap()),
                )
            };
            let texts = [text(), text()];
            let [first, second] = texts.clone().map(|text| Piece::Escaped(text.into()));
            let payload = Payload::new([
                Piece::plain("[\""),
                first,
                Piece::plain("\",\""),
                second,
                Piece::plain("\"]"),
            ]);

            let body = payload.to_body();
            let length = body.size_hint().exact();
            let sent = body.collect().await.unwrap().to_bytes();

            assert!(serde_json::from_slice::<[String; 2]>(&sent).unwrap() == texts);
            assert_eq!(length, Some(sent.len() as u64));
            assert_eq!(payload.sha256, hex::encode(Sha256::digest(&sent)));
        }
    }
}
