//! A scratch folder to run commands in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub const TELAIO: &str = env!("CARGO_BIN_EXE_telaio");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Holds a copy of examples/ and of the Lisp tests.
pub struct Folder(TempDir);

pub struct Finished {
    pub status: Option<i32>,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

impl Finished {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}\n{}", self.out, self.err);
        self.out
    }

    #[track_caller]
    pub fn fails(self, status: i32, message: &str) {
        assert_eq!(self.status, Some(status), "{}\n{}", self.out, self.err);
        assert!(self.err.contains(message) || self.out.contains(message), "no {message:?} in {}{}", self.out, self.err);
        assert!(!self.err.contains("panicked"), "{}", self.err);
    }
}

impl From<Output> for Finished {
    fn from(output: Output) -> Finished {
        let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        Finished { status: output.status.code(), bytes: output.stdout, out, err }
    }
}

impl Folder {
    pub fn new() -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        for entry in
            ["examples", "tests/lisp"].into_iter().flat_map(|name| walkdir::WalkDir::new(project(name))).flatten()
        {
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(project("")).unwrap();
                folder.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
            }
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Folder {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into_owned()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .env("HOME", self.0.path())
            .env_remove("TELAIO_LISP_LIB");
        // More threads than cores must not spin.
        command.env("OMP_WAIT_POLICY", "passive").env("TELAIO", TELAIO);
        command
    }

    /// Run a shell SCRIPT in which `telaio` is the binary under test.
    pub fn sh(&self, script: &str) -> Finished {
        self.command("sh")
            .args(["-ec", &format!("telaio() {{ \"$TELAIO\" \"$@\"; }}\n{script}")])
            .output()
            .unwrap()
            .into()
    }

    pub fn eval(&self, lisp: &str) -> Finished {
        self.command(TELAIO).args(["eval", lisp]).output().unwrap().into()
    }

    /// The loops of `explain --format json ARGUMENTS`.
    pub fn loops(&self, arguments: &str) -> Vec<serde_json::Value> {
        let report: serde_json::Value =
            serde_json::from_str(&self.sh(&format!("telaio explain --format json {arguments}")).ok()).unwrap();
        report["loops"].as_array().unwrap().clone()
    }

    pub fn verdicts(&self, arguments: &str) -> Vec<String> {
        self.loops(arguments).iter().map(|entry| entry["verdict"].as_str().unwrap().to_owned()).collect()
    }
}
