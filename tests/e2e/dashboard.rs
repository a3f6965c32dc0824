//! `plylab dashboard`, as a client without a browser meets it.

use crate::{
    server::{Server, answer},
    support::Lab,
};

#[test]
fn it_serves_its_page_and_the_reports_and_nothing_else_to_nobody_else() {
    let lab = Lab::new();
    let line = "match --engine builtin --engine builtin,name=<img> --games 2 --nodes 9 --out";
    lab.run_args(line.split(' ').chain(["runs/a \"b\""])).exits(0);
    lab.run(&format!("{line} outside")).exits(0);
    let server = Server::start(&lab, "dashboard --port 0");
    let get = |path: &str| answer(server.send(&format!("GET {path}"), &server.host(), ""));

    let (status, page) = get("/");
    let address = "/runs/a%20%22b%22/report.html";
    assert!(status == 200 && page.contains(address) && page.contains("plylab vs &lt;img&gt;"));
    assert_eq!(get(address), (200, lab.read("runs/a \"b\"/report.html")));
    for path in ["/runs/../outside/report.html", "/runs/a%20%22b%22/run.json", "/runs/report.html"]
    {
        assert_eq!(get(path).0, 404, "{path}");
    }
    assert_eq!(answer(server.send("POST /", &server.host(), "")).0, 405);
    assert_eq!(answer(server.send("GET /", "Host: example.org", "")).0, 403);
    let foreign = format!("{}\r\nOrigin: http://example.org", server.host());
    assert_eq!(answer(server.send("GET /board", &foreign, "")).0, 403);
    assert!(!lab.path("runs/queue").exists(), "it only reads");

    let port = server.address.rsplit(':').next().unwrap();
    lab.run(&format!("dashboard --port {port}")).exits(2).says("cannot listen on port");
    lab.run("dashboard nowhere").exits(2).says("nowhere: ");
}
