//! A live page of the queue and the runs in a folder. It only reads.
//!
//! The page is drawn here, with the reports' charts. Its script only fetches the board again.

#![doc(hidden)]
#![expect(deprecated, reason = "it is one of plylab's own pages, which `kit` is for")]

mod board;
mod link;

use std::{fs, path::PathBuf};

use hyper::{Method, Request, StatusCode};
use plylab_jobs::lab::{self, Queue};
use plylab_report::{REPORT_FILE, kit::html};
use plylab_store::MANIFEST_FILE;
use plylab_web::{Answer, Content, ListenError, Refusal, Site};

const HTML: &str = "text/html; charset=utf-8";

struct Dashboard {
    folder: PathBuf,
    queue: Option<PathBuf>,
}

/// Serves the page of the runs in `folder` until the process ends, and gives its address.
pub fn serve(folder: PathBuf, queue: Option<PathBuf>, port: u16) -> Result<String, ListenError> {
    plylab_web::serve(Dashboard { folder, queue }, port)
}

impl Site for Dashboard {
    /// A report forbids scripts in a policy of its own.
    const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
                          base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
    const MAX_BODY_BYTES: u64 = 1 << 10;

    fn route(&self, request: Request<Answer<Vec<u8>>>) -> Answer<Content> {
        if request.method() != Method::GET {
            return Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, "Only GET is served."));
        }
        let shows_all = request.uri().query() == Some("all");
        match request.uri().path() {
            "/" => {
                let page = include_str!("../assets/index.html");
                let title = html!("{}", self.folder.display().to_string()).to_string();
                let (head, tail) = page.split_once("{board}").unwrap_or_default();
                Ok((HTML, head.replace("{folder}", &title) + &self.board(shows_all) + tail))
            }
            "/board" => Ok((HTML, self.board(shows_all))),
            "/style.css" => {
                let own = include_str!("../assets/style.css");
                Ok(("text/css; charset=utf-8", [plylab_report::STYLE, own].concat()))
            }
            "/live.js" => {
                Ok(("text/javascript; charset=utf-8", include_str!("../assets/live.js").into()))
            }
            path => self.report(path).ok_or_else(|| Refusal::unknown("such page")),
        }
    }
}

impl Dashboard {
    fn board(&self, shows_all: bool) -> String {
        let queue = self
            .queue
            .clone()
            .map_or_else(|| Queue::within(&self.folder), |folder| Queue { folder });
        board::draw(&self.folder, &queue, &lab::survey(&self.folder), shows_all).to_string()
    }

    /// Of all the files in the folder, only the reports of runs are served.
    fn report(&self, path: &str) -> Option<Content> {
        let run = self.folder.join(link::folder_of(path)?);
        let report = run.join(REPORT_FILE);
        let is_ours = run.join(MANIFEST_FILE).is_file() && !report.is_symlink();
        Some((HTML, is_ours.then(|| fs::read_to_string(report).ok())??))
    }
}
