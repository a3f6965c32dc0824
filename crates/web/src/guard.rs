//! Who may ask, and what a browser may do with the answer.

use hyper::{
    Request, Response, StatusCode,
    header::{self, HeaderValue},
};

use crate::{Answer, Refusal, Site};

const HOSTS: [&str; 2] = ["127.0.0.1", "localhost"];

/// Has the site answer a request, if it is from its own page.
pub(crate) fn respond<S: Site>(site: &S, request: Request<Answer<Vec<u8>>>) -> Response<String> {
    let (status, (media_type, text)) = match admit(&request).and_then(|()| site.route(request)) {
        Ok(content) => (StatusCode::OK, content),
        Err(Refusal { status, message }) => (status, S::explain(message)),
    };
    let mut response = Response::new(text);
    *response.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, S::POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Keeps other sites out. One that points its own name at this machine gives itself away by
/// `Host`, and one that posts here by `Origin`. Any port will do, so that a tunnel works.
fn admit<B>(request: &Request<B>) -> Answer<()> {
    let forbidden = |why| Err(Refusal::new(StatusCode::FORBIDDEN, why));
    let text = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    if !HOSTS.iter().any(|ours| ours.eq_ignore_ascii_case(name)) || port.parse::<u16>().is_err() {
        return forbidden("This server answers only to 127.0.0.1 and localhost.");
    }
    match text(header::ORIGIN) {
        Some(origin) if origin.strip_prefix("http://") != Some(host) => {
            forbidden("This server answers only to its own page.")
        }
        _ => Ok(()),
    }
}
