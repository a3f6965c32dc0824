//! Connections, and the bodies of their requests. Each request is answered on a thread of its own.

use std::{io, net::TcpListener, sync::Arc, thread, time::Duration};

use http_body_util::BodyExt;
use hyper::{
    Request, Response, StatusCode,
    body::{Body, Incoming},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{runtime, sync::Semaphore, task, time};

use crate::{Answer, Refusal, Site, guard};

const MAX_CONNECTIONS: usize = 128;
/// Browsers send along the cookies of every other program on this host, up to 256 KiB in Chromium.
const MAX_HEAD_BYTES: usize = 512 << 10;
/// Longer than browsers keep an idle connection, so that it is they who close it.
const IDLE_TIMEOUT: Duration = Duration::from_secs(360);
/// After a connection could not be taken, as when the process is out of files.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Answers on `listener` until the process ends.
pub(crate) fn spawn(listener: TcpListener, site: impl Site) -> io::Result<()> {
    let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    thread::Builder::new().spawn(move || runtime.block_on(accept(listener, Arc::new(site))))?;
    Ok(())
}

async fn accept(listener: tokio::net::TcpListener, site: Arc<impl Site>) {
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(IDLE_TIMEOUT)
        .max_buf_size(MAX_HEAD_BYTES)
        .half_close(true);
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        let Ok((stream, _)) = listener.accept().await else {
            time::sleep(ACCEPT_PAUSE).await;
            continue;
        };
        let site = Arc::clone(&site);
        let service = service_fn(move |request| answer(Arc::clone(&site), request));
        let connection = http.serve_connection(TokioIo::new(stream), service);
        tokio::spawn(async move {
            // A connection that breaks concerns nobody but its client.
            let _ = connection.await;
            drop(place);
        });
    }
}

async fn answer<S: Site>(
    site: Arc<S>,
    request: Request<Incoming>,
) -> Result<Response<String>, task::JoinError> {
    let (head, body) = request.into_parts();
    let read = read_body(body, S::body_limit(head.uri.path()), 2 * S::MAX_BODY_BYTES);
    let late = |cause| Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, cause));
    let body = time::timeout(IDLE_TIMEOUT, read).await.unwrap_or_else(late);
    task::spawn_blocking(move || guard::respond(&*site, Request::from_parts(head, body))).await
}

/// A client reads a refusal only once its body has been taken, so up to `most_taken` bytes are.
async fn read_body(mut body: Incoming, limit: u64, most_taken: u64) -> Answer<Vec<u8>> {
    let (mut bytes, mut length) = (Vec::new(), 0);
    let declared = body.size_hint().lower();
    while declared.max(length) <= most_taken
        && let Some(frame) = body.frame().await
    {
        let frame = frame.map_err(|cause| Refusal::new(StatusCode::BAD_REQUEST, cause))?;
        let data = frame.into_data().unwrap_or_default();
        length += data.len() as u64;
        if length <= limit {
            bytes.extend_from_slice(&data);
        }
    }
    if declared.max(length) > limit {
        let message = format!("The request is larger than the limit of {} KiB.", limit >> 10);
        return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message));
    }
    Ok(bytes)
}
