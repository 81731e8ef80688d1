//! The commands that compile and link a program.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Harness, shell};
use crate::fortran::compiler::{Compiler, Family};
use crate::fortran::flags::{self, Flags};
use crate::fortran::source::SourceForm;
use crate::fortran::tree::UnitKind;
use crate::program::{Compilation, File, Program};

const CXX_EXTENSIONS: [&str; 5] = ["cc", "cpp", "cxx", "c++", "C"];

pub(super) struct Toolchain<'a> {
    program: &'a Program,
    harness: &'a Harness,
    /// Those of `--fflags`, for use in another folder.
    given: Flags,
    is_instrumented: bool,
    /// How the user's build compiles the main program.
    main: Option<&'a Compilation>,
}

impl<'a> Toolchain<'a> {
    pub fn new(program: &'a Program, harness: &'a Harness, is_instrumented: bool) -> io::Result<Toolchain<'a>> {
        let given = Flags::sort(&flags::split(harness.flags.as_deref().unwrap_or("")), &std::env::current_dir()?);
        let is_main = |unit| program.outline(unit).is_ok_and(|outline| outline.kind == UnitKind::Program);
        let main = program.files().iter().find(|file| file.units.clone().any(is_main)).or(program.files().first());
        Ok(Toolchain {
            program,
            harness,
            given,
            is_instrumented,
            main: main.and_then(|file| file.path.compilation.as_deref()),
        })
    }

    /// The one that links.
    pub fn compiler(&self) -> Compiler {
        self.compiler_for(self.main)
    }

    fn compiler_for(&self, compilation: Option<&Compilation>) -> Compiler {
        let of_build = || Some(compilation.or(self.main)?.compiler.clone());
        self.harness.compiler.clone().or_else(of_build).unwrap_or_else(Compiler::from_environment)
    }

    /// The flags of the user's build and of `--fflags`. Another make of compiler gets only those that change what the
    /// source means.
    fn flags_for(&self, compilation: Option<&Compilation>, openmp: bool) -> Vec<String> {
        let family = self.compiler_for(compilation).family();
        let usual = family.usual_flags().iter().filter(|_| self.harness.flags.is_none()).map(|flag| flag.to_string());
        let mut flags: Vec<String> = match compilation {
            Some(way) if way.compiler.family() == family => way.flags.compiling.clone(),
            Some(way) => usual.chain(way.flags.meaningful().into_iter().filter(|flag| takes(family, flag))).collect(),
            None => usual.collect(),
        };
        // A folder for modules may not exist until the user has built, and the compiler would warn of it.
        flags.retain(|flag| flag.strip_prefix("-I").is_none_or(|folder| Path::new(folder).exists()));
        let is_strict = self.harness.strict_fp && self.harness.flags.is_none();
        flags.extend(family.strict_flag().filter(|_| is_strict).map(String::from));
        flags.extend_from_slice(&self.given.compiling);
        flags.extend(["-g", "-w"].into_iter().filter(|_| self.is_instrumented).map(String::from));
        flags.extend(openmp.then(|| family.openmp_flag().into()));
        flags
    }

    /// The user's own SCRIPT, with `$FC` and `$FFLAGS` set.
    pub fn script(&self, script: &str, openmp: bool) -> Command {
        let mut command = shell(script);
        let flags = [self.flags_for(None, openmp), self.given.linking.clone()].concat();
        command.env("FC", self.compiler().setting()).env("FFLAGS", flags.join(" "));
        command
    }

    /// Compiles FILE, whose text is at PATH, to OBJECT.
    pub fn compile(&self, file: &File, path: &Path, object: &str, openmp: bool) -> io::Result<Command> {
        let compilation = file.path.compilation.as_deref();
        let (compiler, given) = (self.compiler_for(compilation), &self.program.settings.given);
        let mut command = started_by_shell(&compiler);
        // The scratch folder comes first, so that no module of the user's own build is taken.
        command.arg("-I.").args(file.path.placed.parent().map(include_flag));
        command.args(self.flags_for(compilation, openmp));
        // As in reading, a file may include one from beside another.
        let homes: BTreeSet<&Path> = self.program.files().iter().filter_map(|file| file.path.placed.parent()).collect();
        for folder in
            given.include_dirs.iter().map(PathBuf::as_path).chain(homes.into_iter().filter(|_| compilation.is_none()))
        {
            command.arg(include_flag(&std::path::absolute(folder)?));
        }
        command.args(given.defines.iter().map(|define| format!("-D{define}")));
        command.args(given.form.map(|form| if form == SourceForm::Fixed { "-ffixed-form" } else { "-ffree-form" }));
        let length = given.line_length.map(|length| if length == 0 { "none".into() } else { length.to_string() });
        let lengths =
            length.iter().flat_map(|length| ["fixed", "free"].map(|form| format!("-f{form}-line-length-{length}")));
        command.args(lengths.filter(|flag| takes(compiler.family(), flag)));
        command.args(language(path).filter(|_| compiler.family() == Family::Gnu).iter().flat_map(|name| ["-x", name]));
        command.arg("-c").arg(path).args(["-o", object]);
        Ok(command)
    }

    /// Links INPUTS, which are objects, archives or sources, into EXECUTABLE.
    pub fn link(&self, inputs: &[PathBuf], executable: &str, openmp: bool) -> Command {
        let mut command = started_by_shell(&self.compiler());
        command.args(self.flags_for(self.main, openmp)).args(["-x", "none"].iter().filter(|_| self.names_language()));
        command.args(inputs).args(&self.given.inputs).args(["-o", executable]).args(&self.given.linking);
        if let (Some(database), Some(main)) = (&self.program.settings.database, self.main) {
            let is_cxx = |way: &Compilation| {
                way.file.extension().is_some_and(|end| CXX_EXTENSIONS.iter().any(|cxx| end == *cxx))
            };
            command.args(database.libraries(main)).args(database.companions.iter().any(is_cxx).then_some("-lstdc++"));
        }
        command
    }

    /// Builds the file at PATH with none of the user's flags.
    pub fn probe(&self, path: &str, openmp: bool) -> Command {
        let mut command = started_by_shell(&self.compiler());
        command.args(openmp.then(|| self.compiler().family().openmp_flag())).args([path, "-o", "probe"]);
        command
    }

    /// Whether a flag would have objects taken for sources.
    fn names_language(&self) -> bool {
        self.flags_for(self.main, false).iter().any(|flag| flag == "-x" || flag.starts_with("-xf"))
    }

    /// The files of the build in C and other languages, those of the main program's target first.
    pub fn companions(&self) -> Vec<&'a Compilation> {
        let mut all: Vec<_> = self.program.settings.database.iter().flat_map(|database| &database.companions).collect();
        all.sort_by_key(|companion| self.main.is_none_or(|main| main.target != companion.target));
        let mut seen = BTreeSet::new();
        all.retain(|companion| seen.insert(&companion.file));
        all
    }
}

/// Compiles the file of COMPANION to OBJECT, just as the user's build does.
pub(super) fn compile_companion(companion: &Compilation, object: &Path) -> Command {
    let mut command = started_by_shell(&companion.compiler);
    command.args(&companion.flags.compiling).arg("-c").arg(&companion.file).arg("-o").arg(object);
    command
}

/// The shell says so if the compiler is missing.
fn started_by_shell(compiler: &Compiler) -> Command {
    let mut command = shell(r#"exec "$@""#);
    command.arg(&compiler.program).args(&compiler.options);
    command
}

fn include_flag(folder: &Path) -> OsString {
    OsString::from_iter(["-I".as_ref(), folder.as_os_str()])
}

/// Whether FAMILY takes this FLAG of gfortran's. flang sets no limit on a line of free form, and has no such checks.
fn takes(family: Family, flag: &str) -> bool {
    const OWN: [&str; 4] = ["-ffree-line-length", "-fcheck=", "-finit-real=", "-ffpe-trap="];
    family == Family::Gnu || !OWN.iter().any(|start| flag.starts_with(start))
}

/// gfortran does not know every usual extension.
fn language(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_str()? {
        "f77" => Some("f77"),
        "F77" => Some("f77-cpp-input"),
        "f18" | "f23" => Some("f95"),
        "F18" | "F23" => Some("f95-cpp-input"),
        _ => None,
    }
}
