//! Building a version of a program, and telling whose fault it is if that fails.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, mpsc};
use std::time::{Duration, SystemTime};

use regex::bytes::Regex;
use walkdir::WalkDir;

use super::process::Ending;
use super::toolchain::{Toolchain, compile_companion};
use super::{Bench, EXECUTABLE, Version, Watch, scratch, sources};

const TIME_LIMIT: Duration = Duration::from_secs(3600);
/// A server that a build has started may keep its output open.
const TIME_FOR_LAST_WORDS: Duration = Duration::from_secs(5);
const LINES_SHOWN: usize = 24;

const LINK_ADVICE: &str = "if it needs C files or libraries, name them, as in --fflags '-O2 timer.c -llapack', or \
                           give --build and --run, so that your own build is used";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static NO_ROOM: LazyLock<Regex> =
    LazyLock::new(|| pattern("No space left on device|Disk quota exceeded|File size limit exceeded|File too large"));

/// The build's files in C and other languages, which are compiled once.
#[derive(Default)]
pub(super) struct Companions {
    /// The linker takes from it only what is needed.
    archive: Option<PathBuf>,
    /// About the first that does not compile, which matters only if it is missed.
    problem: Option<String>,
}

impl Bench {
    /// Build VERSION in FOLDER. Returns what is wrong with the program; what is wrong
    /// with the machine is an error.
    pub(super) fn make(&self, version: &Version, folder: &Path, watch: Watch) -> io::Result<Option<String>> {
        let (texts, openmp) = (&version.texts, version.openmp);
        let toolchain = Toolchain::new(&self.program, &self.harness, version.is_instrumented)?;
        let problem = match &self.harness.build {
            Some(script) => {
                sources::copy_tree(&self.program.common_parent, folder, self.scratch.path())?;
                sources::write(&self.program, texts, folder)?;
                let started = fs::File::create(folder.join(super::LOG))?.metadata()?.modified()?;
                let failure = self.step(toolchain.script(script, openmp), folder, watch)?;
                if failure.is_none() && openmp && self.adds_regions(texts) && lacks_openmp(folder, started) {
                    let advice = "pass $FFLAGS on to the compiler, or no loop runs on threads";
                    return Err(io::Error::other(format!("nothing that --build has made uses OpenMP; {advice}")));
                }
                failure.map(|failure| format!("the command of --build {failure}"))
            }
            None => self.compile_and_link(&toolchain, version, folder, watch)?,
        };
        if problem.is_some() {
            self.require_compiler(&toolchain, openmp, watch)?;
        }
        Ok(problem)
    }

    fn compile_and_link(
        &self,
        toolchain: &Toolchain,
        version: &Version,
        folder: &Path,
        watch: Watch,
    ) -> io::Result<Option<String>> {
        let (paths, openmp) = (sources::write(&self.program, &version.texts, folder)?, version.openmp);
        let mut objects = Vec::new();
        for number in sources::module_order(&self.program).map_err(io::Error::other)? {
            let (file, object) = (&self.program.files()[number], format!("telaio-{number}.o"));
            let command = toolchain.compile(file, &paths[number], &object, openmp)?;
            if let Some(failure) = self.step(command, folder, watch)? {
                return Ok(Some(format!("the compiler, on {}, {failure}", file.path.name())));
            }
            objects.push(PathBuf::from(object));
        }
        if self.companions.get().is_none() {
            let _ = self.companions.set(self.compile_companions(toolchain, watch)?);
        }
        let companions = self.companions.get().expect("they have just been compiled");
        objects.extend(companions.archive.clone());
        let failure = self.step(toolchain.link(&objects, EXECUTABLE, openmp), folder, watch)?;
        Ok(failure
            .map(|failure| format!("the linker {failure}\n{}", companions.problem.as_deref().unwrap_or(LINK_ADVICE))))
    }

    fn compile_companions(&self, toolchain: &Toolchain, watch: Watch) -> io::Result<Companions> {
        let (mut objects, mut problem) = (Vec::new(), None);
        for (number, companion) in toolchain.companions().into_iter().enumerate() {
            let object = self.scratch.path().join(format!("companion-{number}.o"));
            let folder = if companion.directory.is_dir() { &companion.directory } else { self.scratch.path() };
            match self.step(compile_companion(companion, &object), folder, watch)? {
                Some(failure) => {
                    problem = problem.or(Some(format!("the compiler, on {}, {failure}", companion.file.display())))
                }
                None => objects.push(object),
            }
        }
        if objects.is_empty() {
            return Ok(Companions { archive: None, problem });
        }
        let (archive, mut command) = (self.scratch.path().join("companions.a"), super::shell(r#"exec ar rcs "$@""#));
        command.arg(&archive).args(objects);
        match self.step(command, self.scratch.path(), watch)? {
            Some(failure) => Err(io::Error::other(format!("ar {failure}"))),
            None => Ok(Companions { archive: Some(archive), problem }),
        }
    }

    /// Fails if the compiler cannot build even an empty program, or an empty one with OPENMP.
    fn require_compiler(&self, toolchain: &Toolchain, openmp: bool, watch: Watch) -> io::Result<()> {
        let (folder, name) = (self.scratch.path(), toolchain.compiler().setting());
        fs::write(folder.join("probe.f90"), "!$omp parallel\n!$omp barrier\n!$omp end parallel\nend\n")?;
        let problem = match self.step(toolchain.probe("probe.f90", false), folder, watch)? {
            // The user's script may have a compiler of its own.
            Some(_) if self.harness.build.is_some() => None,
            Some(failure) => Some(format!("{name} cannot build any program, so name another with --fc: it {failure}")),
            None if openmp => (self.step(toolchain.probe("probe.f90", true), folder, watch)?).map(|failure| {
                format!("{name} cannot build any program with OpenMP, whose library may be missing: it {failure}")
            }),
            None => None,
        };
        problem.map_or(Ok(()), |problem| Err(io::Error::other(problem)))
    }

    /// Run COMMAND in FOLDER. If it fails, returns how, in its own words. Those stay off the disk, which may be full.
    fn step(&self, mut command: Command, folder: &Path, watch: Watch) -> io::Result<Option<String>> {
        let ((mut reader, writer), (sender, receiver)) = (io::pipe()?, mpsc::channel());
        command.current_dir(folder).env("LC_ALL", "C").stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        std::thread::spawn(move || {
            let mut log = Vec::new();
            sender.send(reader.read_to_end(&mut log).map_or(Vec::new(), |_| log))
        });
        let (ending, _) = self.supervise(command, TIME_LIMIT, watch)?;
        if ending == Ending::Exited(0) {
            return Ok(None);
        }
        let log = receiver.recv_timeout(TIME_FOR_LAST_WORDS).unwrap_or_default();
        if let Some(reason) = NO_ROOM.find(&log) {
            return Err(scratch::unusable(&String::from_utf8_lossy(reason.as_bytes())));
        }
        self.scratch.require_room()?;
        Ok(Some(format!("{ending}:\n{}", around_first_error(&log))))
    }

    /// Whether TEXTS have more parallel regions than the original.
    fn adds_regions(&self, texts: &[Vec<u8>]) -> bool {
        static REGION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)\$omp parallel"));
        let count = |text: &[u8]| REGION.find_iter(text).count();
        texts
            .iter()
            .zip(self.program.files())
            .any(|(text, file)| count(text) > count(&self.program.text(file).unwrap_or_default()))
    }
}

/// Whether machine code has been written below FOLDER since STARTED, and none of it starts threads.
fn lacks_openmp(folder: &Path, started: SystemTime) -> bool {
    static FORK: LazyLock<Regex> = LazyLock::new(|| pattern("GOMP_|__kmpc_|libg?omp|libiomp|libnvomp"));
    let is_new = |entry: &walkdir::DirEntry| {
        entry.path().metadata().and_then(|data| data.modified()).is_ok_and(|time| time >= started)
    };
    let contents =
        WalkDir::new(folder).into_iter().flatten().filter(is_new).filter_map(|entry| fs::read(entry.path()).ok());
    let forks: Vec<bool> =
        contents.filter(|bytes| bytes.starts_with(b"\x7fELF")).map(|bytes| FORK.is_match(&bytes)).collect();
    !forks.is_empty() && !forks.contains(&true)
}

/// A screenful of LOG. Warnings before an error, and what follows from it, may each be far longer.
fn around_first_error(log: &[u8]) -> String {
    static ERROR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u)\berror( #\d+)?:|undefined reference|cannot find|\*\*\*"));
    // gfortran shows the place and the source above its message.
    const LINES_ABOVE: usize = 5;
    let text = String::from_utf8_lossy(log);
    let lines: Vec<&str> = text.lines().collect();
    let first_error = lines.iter().position(|line| ERROR.is_match(line.as_bytes())).unwrap_or(lines.len());
    let start = first_error.saturating_sub(LINES_ABOVE).min(lines.len().saturating_sub(LINES_SHOWN));
    let end = lines.len().min(start + LINES_SHOWN);
    let more = (end < lines.len()).then(|| format!("\n({} more lines)", lines.len() - end));
    lines[start..end].join("\n") + &more.unwrap_or_default()
}
