//! A throwaway workspace for a test to fill with problems.

#![allow(dead_code, reason = "each test program uses a part")]

use judge_tests::{Answer, Case, Judge, Report, Workspace};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Sandbox {
    pub workspace: Workspace,
    _folder: tempfile::TempDir,
}

/// The workspace under test.
pub fn real_workspace() -> Workspace {
    Workspace::from_root().unwrap()
}

impl Sandbox {
    /// Makes a workspace with the real one's manifest and library, and no problems. It has
    /// templates of its own, since users edit the real ones.
    pub fn new() -> Sandbox {
        let folder = tempfile::Builder::new().prefix("沙 box").tempdir().unwrap();
        for path in ["crates", "judge-tests"] {
            fs::create_dir(folder.path().join(path)).unwrap();
        }
        let real = real_workspace().root;
        fs::copy(real.join("judges.toml"), folder.path().join("judges.toml")).unwrap();
        let sandbox =
            Sandbox { workspace: Workspace::find(folder.path()).unwrap(), _folder: folder };
        // A `CARGO_TARGET_DIR` of the user's would be shared by all the tests that run at once.
        sandbox.workspace.configured_target.set(sandbox.path("target")).unwrap();
        let manifest = judge_tests::text::read(&real.join("Cargo.toml")).unwrap();
        let mut manifest: toml_edit::DocumentMut = manifest.parse().unwrap();
        let members = manifest["workspace"]["members"].as_array_mut().unwrap();
        members.retain(|member| member.as_str().is_some_and(|path| path.starts_with("crates")));
        manifest["workspace"].as_table_mut().unwrap().remove("default-members");
        manifest["profile"].as_table_mut().unwrap().remove("dev");
        sandbox.write("Cargo.toml", manifest.to_string());
        for path in ["Cargo.lock", "crates/contest-kit", "judge-tests/hook"] {
            sandbox.copy(&real, Path::new(path));
        }
        sandbox.write("scripts/templates/manifest.toml", "[package]\nedition = '2021'\n");
        sandbox.write("scripts/templates/main.rs", "fn main() { println!(\"5\") }\n");
        sandbox
    }

    pub fn copy(&self, real: &Path, path: &Path) {
        match real.join(path).read_dir() {
            Ok(entries) => {
                entries.for_each(|x| self.copy(real, &path.join(x.unwrap().file_name())))
            }
            Err(_) => self.write(path, fs::read(real.join(path)).unwrap()),
        }
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.workspace.root.join(path)
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Adds a crate. `manifest` is the text that follows `[package]` and the line with its name.
    pub fn package(&self, name: &str, manifest: &str, files: &[(&str, &str)]) {
        self.write(
            format!("crates/{name}/Cargo.toml"),
            format!("[package]\nname = '{name}'\n{manifest}"),
        );
        for (path, content) in files {
            self.write(format!("crates/{name}/{path}"), content);
        }
    }

    /// Adds a problem that needs only std.
    pub fn problem(&self, name: &str, settings: &str, source: &str) {
        let manifest = format!("edition = '2021'\n[package.metadata.judge]\n{settings}");
        self.package(name, &manifest, &[("src/main.rs", source)]);
    }

    pub fn case(&self, problem: &str, name: &str, input: &str, output: &str) {
        self.write(format!("judge-tests/cases/{problem}/{name}.in"), input);
        self.write(format!("judge-tests/cases/{problem}/{name}.out"), output);
    }

    /// Builds a problem, and returns a function that judges it on an input and any answer.
    pub fn judge_of(
        &self,
        name: &str,
    ) -> impl Fn(&str, Option<&str>) -> anyhow::Result<Report> + use<'_> {
        let problem = self.workspace.problem(name).unwrap();
        let program = self.workspace.build(&problem).unwrap();
        let judge = Judge::new(&self.workspace, &problem).unwrap();
        move |input, answer| {
            self.write("input", input);
            self.write("answer", answer.unwrap_or_default());
            let answer = answer.map(|_| Answer::Text(self.path("answer")));
            judge.judge(
                std::process::Command::new(&program),
                &Case { input: self.path("input"), answer },
            )
        }
    }
}

pub const MISBEHAVE: &str = include_str!("misbehave.rs");

/// Fails unless `test` comes to hold. The time limit is only a guard against a hang.
pub fn eventually(what: &str, mut test: impl FnMut() -> bool) {
    let began = std::time::Instant::now();
    while !test() {
        assert!(began.elapsed().as_secs() < 60, "never happened: {what}");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

/// Fails unless the grandchild that `MISBEHAVE` started on this lock file is gone.
pub fn assert_grandchild_dies(lock: &Path) {
    let lock = fs::File::open(lock).unwrap();
    eventually("the grandchild dies", || lock.try_lock().is_ok());
}
