use std::{
    fs,
    path::PathBuf,
    process::Command,
    sync::{Arc, Mutex},
};

use plylab_players::{Context, Entrant};
use tempfile::{TempDir, tempdir};

use crate::{opening_of, prepare, script, write_program};

struct Repo {
    folder: TempDir,
    notes: Arc<Mutex<Vec<String>>>,
}

impl Repo {
    fn new() -> Self {
        let repo = Self { folder: tempdir().unwrap(), notes: Arc::default() };
        fs::create_dir_all(repo.path("src")).unwrap();
        repo.git(&["init", "-q"]);
        repo
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join("my repo").join(file)
    }

    fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=t",
            "-c",
            "user.email=t@example.org",
            "-c",
            "commit.gpgSign=false",
        ]);
        let output = git.current_dir(self.path("")).args(args).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn plays(&self, mv: &str) {
        write_program(&self.path("src/engine.sh"), &script(&format!("echo bestmove {mv}")));
    }

    fn commit(&self, message: &str) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-qm", message]);
    }

    fn prepare(&self, spec: &str) -> Result<Entrant, String> {
        let notes = self.notes.clone();
        let context = Context::default()
            .with_build_cache(self.folder.path().join("cache"))
            .with_notes(move |note| notes.lock().unwrap().push(note.to_owned()));
        prepare(&format!("{spec},repo={}", self.path("").display()), &context)
    }

    fn builds(&self) -> usize {
        self.notes.lock().unwrap().iter().filter(|note| note.starts_with("building")).count()
    }
}

#[test]
#[ignore = "needs git and make"]
fn revisions_and_the_working_tree_are_built_once_and_leave_no_trace() {
    let repo = Repo::new();
    // It has no rule that would notice a stale object file.
    fs::write(
        repo.path("src/Makefile"),
        "all: object\n\tcp object $(EXE)\nobject:\n\tcp engine.sh object\n",
    )
    .unwrap();
    repo.plays("e2e4");
    repo.commit("One\n\nBench: 1,234");
    repo.plays("d2d4");
    repo.commit("Two");
    repo.plays("c2c4");
    let status = repo.git(&["status", "--porcelain", "--ignored"]);

    for round in 0..2 {
        let openings = ["git=HEAD~1", "git=HEAD", "git=worktree"]
            .map(|spec| opening_of(&repo.prepare(spec).unwrap()));
        assert_eq!((openings, repo.builds()), (["e2e4", "d2d4", "c2c4"].map(String::from), 3));
        assert_eq!(repo.git(&["status", "--porcelain", "--ignored", "-uno"]), status);
        assert!(!repo.path("src/object").exists());
        // The results of a run are not sources.
        fs::create_dir_all(repo.path("runs/a")).unwrap();
        fs::write(repo.path("runs/a/run.lock"), "").unwrap();
        fs::write(repo.path("runs/a/journal.games"), round.to_string()).unwrap();
    }
    repo.plays("g1f3");
    assert_eq!(opening_of(&repo.prepare("git=worktree").unwrap()), "g1f3");
}

#[test]
#[ignore = "needs git"]
fn a_build_that_is_wrong_is_refused_every_time() {
    let repo = Repo::new();
    repo.plays("e2e4");
    repo.commit("Bench: 1235");
    for (spec, cause) in [
        ("git=HEAD,build=cp src/engine.sh $EXE", "bench counts 1234 nodes, but the message of"),
        ("git=HEAD,build=cp src/engine.sh $EXE", "says 1235"),
        ("git=HEAD,build=echo no compiler; exit 2", "it ends:\nno compiler"),
        ("git=HEAD,build=true,bin=out/x", "the build left no out/x"),
        ("git=HEAD", "no Cargo.toml or Makefile"),
        ("git=--all", "has no revision --all"),
    ] {
        let message = repo.prepare(spec).unwrap_err();
        assert!(message.contains(cause), "{spec}: {message}");
    }
}

#[test]
#[ignore = "needs git"]
fn a_submodule_is_built_at_the_commit_that_the_revision_names() {
    let (repo, inner) = (Repo::new(), Repo::new());
    inner.plays("e2e4");
    inner.commit("One");
    let url = inner.path("").display().to_string();
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "add", "-q", &url, "inner"]);
    repo.commit("Add it");
    write_program(&repo.path("inner/src/engine.sh"), &script("echo bestmove d2d4"));
    let opening = |revision| {
        let spec = format!("git={revision},build=true,bin=inner/src/engine.sh");
        opening_of(&repo.prepare(&spec).unwrap())
    };
    assert_eq!([opening("HEAD"), opening("worktree")], ["e2e4", "d2d4"]);
}

#[test]
#[ignore = "needs git"]
fn cargo_is_the_default_and_sees_each_change() {
    let repo = Repo::new();
    let manifest =
        "[package]\nname = \"bot\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[workspace]\n";
    fs::write(repo.path("Cargo.toml"), manifest).unwrap();
    for mv in ["e2e4", "d2d4"] {
        let main = format!(
            r#"fn main() {{ for line in std::io::stdin().lines() {{ match &line.unwrap()[..2] {{
                "uc" => println!("uciok"), "is" => println!("readyok"),
                "go" => println!("bestmove {mv}"), "qu" => return, _ => {{}} }} }} }}"#
        );
        fs::write(repo.path("src/main.rs"), main).unwrap();
        repo.commit(mv);
    }
    let openings = ["git=HEAD", "git=HEAD~1"].map(|spec| opening_of(&repo.prepare(spec).unwrap()));
    assert_eq!(openings, ["d2d4", "e2e4"]);
}

#[test]
#[ignore = "needs git"]
fn a_file_that_the_build_names_counts_by_its_contents() {
    let repo = Repo::new();
    repo.plays("e2e4");
    repo.commit("One");
    let outside = repo.folder.path().join("net");
    let spec = format!("git=HEAD,build=cp {} $EXE", outside.display());
    for (mv, builds) in [("d2d4", 1), ("d2d4", 1), ("c2c4", 2)] {
        write_program(&outside, &script(&format!("echo bestmove {mv}")));
        assert_eq!((opening_of(&repo.prepare(&spec).unwrap()), repo.builds()), (mv.into(), builds));
    }
}

#[test]
#[ignore = "needs git and make"]
fn a_rust_engine_with_a_makefile_for_openbench_is_built_by_it() {
    let repo = Repo::new();
    fs::write(repo.path("Cargo.toml"), "not for cargo to read").unwrap();
    fs::write(repo.path("Makefile"), "all:\n\tcp src/engine.sh $(EXE)\n").unwrap();
    repo.plays("e2e4");
    repo.commit("Prune more (bench 1234)");
    assert_eq!(opening_of(&repo.prepare("git=HEAD").unwrap()), "e2e4");
    assert!(repo.prepare("git=HEAD,bin=engine").unwrap_err().contains("Cargo.toml"));
}
