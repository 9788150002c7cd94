//! Connections: how many, how slow, and how they end.

use std::convert::Infallible;
use std::io::Write;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::response::Response;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

const MAX_CONNECTIONS: usize = 256;
/// Also how long a connection may stay idle.
const HEADER_TIME: Duration = Duration::from_secs(10);
const MAX_HEADER_BYTES: usize = 64 << 10;
/// Under the ten seconds after which Docker kills a container.
const TIME_TO_FINISH: Duration = Duration::from_secs(8);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(100);

const BUSY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\n\
    Retry-After: 5\r\n\
    Content-Length: 0\r\n\
    Connection: close\r\n\r\n";

/// Whatever answers a listener's requests.
pub trait Answer: Send + Sync + 'static {
    fn answer(&self, request: Request<Body>) -> impl Future<Output = Response> + Send;
}

/// Serves until `stop`, then lets the requests in progress finish.
pub async fn run(socket: TcpListener, router: Arc<impl Answer>, stop: impl Future<Output = ()>) {
    let connections = Connections::new(router);
    let mut stop = pin!(stop);

    loop {
        let accepted = tokio::select! {
            accepted = socket.accept() => accepted,
            () = &mut stop => break,
        };

        match accepted {
            Ok((stream, _)) => connections.serve(stream),
            // Out of file handles, most likely.
            Err(cause) => {
                tracing::debug!("a connection could not be accepted: {cause}");
                sleep(PAUSE_AFTER_FAILURE).await;
            }
        }
    }

    drop(socket);
    _ = timeout(TIME_TO_FINISH, connections.open.shutdown()).await;
}

struct Connections<A> {
    router: Arc<A>,
    http: http1::Builder,
    slots: Arc<Semaphore>,
    open: GracefulShutdown,
}

impl<A: Answer> Connections<A> {
    fn new(router: Arc<A>) -> Connections<A> {
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIME)
            .max_buf_size(MAX_HEADER_BYTES);

        Connections {
            router,
            http,
            slots: Arc::new(Semaphore::new(MAX_CONNECTIONS)),
            open: GracefulShutdown::new(),
        }
    }

    /// Serves a connection in the background, if there is room for it.
    fn serve(&self, stream: TcpStream) {
        let Ok(slot) = Arc::clone(&self.slots).try_acquire_owned() else {
            turn_away(stream);
            return;
        };
        _ = stream.set_nodelay(true);

        let router = Arc::clone(&self.router);
        let service = service_fn(move |request| answer(Arc::clone(&router), request));
        let connection = self.http.serve_connection(TokioIo::new(stream), service);
        let connection = self.open.watch(connection);

        tokio::spawn(async move {
            _ = connection.await;
            drop(slot);
        });
    }
}

async fn answer(
    router: Arc<impl Answer>,
    request: Request<Incoming>,
) -> Result<Response, Infallible> {
    Ok(router.answer(request.map(Body::new)).await)
}

/// Tries once to say why, and waits for nothing.
fn turn_away(stream: TcpStream) {
    tracing::debug!("turned a connection away, since {MAX_CONNECTIONS} are open");
    if let Ok(mut stream) = stream.into_std() {
        _ = stream.write(BUSY);
    }
}
