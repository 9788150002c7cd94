//! Standard input and output. Whoever started the process is the client, and needs no token.
//!
//! rmcp answers a line that is too long with a bare "Invalid request". So the lines are read here
//! first, and one that is too long gets an answer that says what to do.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::Result;
use notes::error;
use rmcp::model::RequestId;
use rmcp::service::{RxJsonRpcMessage, ServerInitializeError, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{ErrorData, RoleServer, ServiceExt};
use serde::Deserialize;
use tokio::io::{AsyncWriteExt, DuplexStream, Stdout};
use tokio::runtime;
use tokio::sync::mpsc;

use super::MAX_REQUEST_BYTES;
use crate::handler::Handler;

const PIPE_BYTES: usize = 256 << 10;

/// Serves until `stop`, or until the client closes standard input.
pub async fn serve(handler: Handler, stop: impl Future<Output = ()>) -> Result<()> {
    tokio::select! {
        served = serve_until_closed(handler) => served,
        () = stop => Ok(()),
    }
}

async fn serve_until_closed(handler: Handler) -> Result<()> {
    let running = match handler.serve(Stdio::start()).await {
        Ok(running) => running,
        // A client may leave before the handshake.
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(cause) => return Err(cause.into()),
    };

    running.waiting().await?;
    Ok(())
}

struct Stdio {
    messages: AsyncRwTransport<RoleServer, DuplexStream, Stdout>,
    oversized: mpsc::UnboundedReceiver<RequestId>,
}

impl Stdio {
    fn start() -> Stdio {
        let (mut lines, input) = tokio::io::duplex(PIPE_BYTES);
        let (refuse, oversized) = mpsc::unbounded_channel();

        let runtime = runtime::Handle::current();
        std::thread::spawn(move || {
            let mut stdin = io::stdin().lock();
            while let Ok(Some(line)) = next_line(&mut stdin, MAX_REQUEST_BYTES) {
                match line {
                    Line::Whole(bytes) => _ = runtime.block_on(lines.write_all(&bytes)),
                    Line::Oversized(Some(id)) => _ = refuse.send(id),
                    Line::Oversized(None) => tracing::warn!("dropped a message that is too large"),
                }
            }
        });

        Stdio {
            messages: AsyncRwTransport::new_server(input, tokio::io::stdout()),
            oversized,
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.messages.send(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        loop {
            let id = tokio::select! {
                biased;
                Some(id) = self.oversized.recv() => id,
                message = self.messages.receive() => return message,
            };

            let cause = error!(
                TooLarge,
                "the request is over {} MB, so nothing was done; send less at a time, as with several calls of append_note",
                MAX_REQUEST_BYTES >> 20
            );
            let refusal = ErrorData::invalid_request(cause.to_string(), None);
            // Sent from its own task, since rmcp may cancel this future at any await point.
            let sending = self.send(TxJsonRpcMessage::<RoleServer>::error(refusal, Some(id)));
            _ = tokio::spawn(sending).await;
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.messages.close().await
    }
}

#[derive(Debug, PartialEq)]
enum Line {
    Whole(Vec<u8>),
    /// With its id, if it is a request.
    Oversized(Option<RequestId>),
}

/// `None` at the end of the input. No more than `max_bytes` of a line are held in memory.
fn next_line(input: &mut impl BufRead, max_bytes: usize) -> io::Result<Option<Line>> {
    #[derive(Deserialize)]
    struct Request {
        id: RequestId,
        #[expect(dead_code)]
        method: serde::de::IgnoredAny,
    }

    let mut start = Vec::new();
    let length = input.take(max_bytes as u64).read_until(b'\n', &mut start)?;
    if length < max_bytes || start.ends_with(b"\n") {
        return Ok((length > 0).then_some(Line::Whole(start)));
    }

    // Some clients put the id last.
    let mut rest = RestOfLine {
        input,
        has_ended: false,
    };
    let request: Option<Request> =
        serde_json::from_reader(BufReader::new(start.as_slice().chain(&mut rest))).ok();
    io::copy(&mut rest, &mut io::sink())?;
    Ok(Some(Line::Oversized(request.map(|request| request.id))))
}

struct RestOfLine<'a, R> {
    input: &'a mut R,
    has_ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }

        let mut piece = Vec::new();
        let mut next = self.input.take(buffer.len() as u64);
        let length = next.read_until(b'\n', &mut piece)?;
        self.has_ended = piece.ends_with(b"\n");

        buffer[..length].copy_from_slice(&piece);
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_is_too_long_gives_its_id_and_leaves_the_next_line_whole() {
        let long = "茶".repeat(10_000);
        let input = format!(
            "{{\"method\":\"m\",\"params\":{{\"id\":1,\"text\":\"{long}\"}},\"id\":7}}\r\n\
             {{\"method\":\"{long}\"}}\n{long}\n{{\"id\":8}}\n"
        );

        let mut input = input.as_bytes();
        let lines: Vec<Line> = std::iter::from_fn(|| next_line(&mut input, 9).unwrap()).collect();

        assert_eq!(
            lines,
            [
                Line::Oversized(Some(RequestId::Number(7))),
                Line::Oversized(None),
                Line::Oversized(None),
                Line::Whole(b"{\"id\":8}\n".to_vec()),
            ]
        );
    }
}
