//! The `.mod` files that gfortran writes: finding one, and reading what it declares.

mod entries;
mod items;

use std::io::Read;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use rustc_hash::FxHashMap;

pub(super) use entries::{Bounds, Constant, Declared, Entry, Number};
use items::Item;

use super::source::{MAX_FILE_BYTES, Options};
use super::tree::Name;

/// 15 is that of gfortran 8 to 14.
const VERSIONS: [&str; 2] = ["15", "16"];

/// The generic names of the intrinsic operators, in the order in which the file lists their specific procedures.
const OPERATORS: &str = "operator+ operator- operator+ operator- operator* operator/ operator** operator//
    operator.and. operator.or. operator.eqv. operator.neqv. operator== operator== operator/= operator/= operator>
    operator> operator>= operator>= operator< operator< operator<= operator<= operator.not. assignment=";

#[derive(Debug, Default)]
pub struct CompiledModule {
    pub name: Name,
    pub(super) entries: FxHashMap<Number, Entry>,
    /// What USE gives, with `None` for an ambiguous name. That of a type starts with a capital.
    pub(super) public: Vec<(Name, Option<Number>)>,
    pub(super) generics: Vec<Generic>,
    pub(super) commons: Vec<Common>,
    pub(super) equivalenced: Vec<Number>,
}

#[derive(Debug)]
pub(super) struct Generic {
    pub name: Name,
    /// The module that declares it, or "" for an operator.
    pub module: Name,
    pub specifics: Vec<Number>,
}

#[derive(Debug)]
pub(super) struct Common {
    pub name: Name,
    pub first: Number,
    /// It is neither THREADPRIVATE nor bound to C.
    pub is_plain: bool,
}

/// The file that the compiler would take for the module `name`.
pub fn find(name: &str, options: &Options) -> Option<PathBuf> {
    let file = format!("{name}.mod");
    let given = options.include_dirs.iter().map(|folder| folder.join(&file));
    given.into_iter().find(|path| path.is_file()).or_else(|| options.compiler().find_file(&file))
}

impl CompiledModule {
    /// The error says what is wrong with the file.
    pub fn read(name: &str, path: &Path) -> Result<CompiledModule, String> {
        let foreign = || "is not a module of gfortran 8 or later".to_owned();
        let file = std::fs::File::open(path).map_err(|error| format!("cannot be read ({error})"))?;
        let mut bytes = Vec::new();
        GzDecoder::new(file).take(MAX_FILE_BYTES as u64).read_to_end(&mut bytes).map_err(|_| foreign())?;
        let text = String::from_utf8_lossy(&bytes);
        let (header, body) = text.split_once('\n').ok_or_else(foreign)?;
        let version = header.strip_prefix("GFORTRAN module version '").and_then(|rest| rest.split('\'').next());
        if !VERSIONS.contains(&version.ok_or_else(foreign)?) {
            return Err("is in a version of gfortran's format that telaio does not know".to_owned());
        }
        let module = items::parse(body).and_then(|sections| CompiledModule::of(name, &sections));
        module.ok_or_else(|| "holds something that telaio does not understand".to_owned())
    }

    fn of(name: &str, sections: &[Item]) -> Option<CompiledModule> {
        let sections: Vec<&[Item]> = sections.iter().map(Item::list).collect::<Option<_>>()?;
        let [operators, defined_operators, generics, commons, equivalences, .., symbols, public] = sections[..] else {
            return None;
        };
        let mut module = CompiledModule { name: name.to_owned(), ..CompiledModule::default() };
        for (name, specifics) in OPERATORS.split_whitespace().zip(operators) {
            let generic =
                Generic { name: name.to_owned(), module: Name::new(), specifics: numbers(specifics.list()?)? };
            module.generics.extend(Some(generic).filter(|generic| !generic.specifics.is_empty()));
        }
        for operator in defined_operators {
            let generic = Generic::of(operator)?;
            module.generics.push(Generic { name: format!("operator.{}.", generic.name), ..generic });
        }
        module.generics.extend(generics.iter().map(Generic::of).collect::<Option<Vec<_>>>()?);
        module.commons = commons.iter().map(Common::of).collect::<Option<_>>()?;
        for object in equivalences.iter().map(Item::list).collect::<Option<Vec<_>>>()?.into_iter().flatten() {
            if let Some(variable) = object.list() {
                module.equivalenced.push(variable.get(3)?.number()?);
            }
        }
        module.entries = symbols.chunks(6).map(Entry::numbered).collect::<Option<_>>()?;
        for listed in public.chunks(3) {
            let [name, ambiguous, number] = listed else { return None };
            module.public.push((name.text()?.to_owned(), (ambiguous.number()? == 0).then_some(number.number()?)));
        }
        // An interface for input or output changes what any such statement may run.
        module.generics.iter().all(|generic| !generic.name.contains("_dtio_")).then_some(module)
    }

    /// The other modules that something in it comes from.
    pub(super) fn used_modules(&self) -> impl Iterator<Item = &Name> {
        self.entries.values().map(|entry| &entry.module).filter(|module| **module != self.name)
    }
}

impl Generic {
    fn of(item: &Item) -> Option<Generic> {
        let [name, module, specifics @ ..] = item.list()? else { return None };
        Some(Generic { name: name.text()?.into(), module: module.text()?.into(), specifics: numbers(specifics)? })
    }
}

impl Common {
    fn of(item: &Item) -> Option<Common> {
        const SAVED: i64 = 1;
        let [name, first, flags, bound, ..] = item.list()? else { return None };
        let name = Some(name.text()?).filter(|name| *name != "__BLNK__").unwrap_or("//").to_owned();
        Some(Common { name, first: first.number()?, is_plain: flags.number()? & !SAVED == 0 && bound.number()? == 0 })
    }
}

fn numbers(items: &[Item]) -> Option<Vec<Number>> {
    items.iter().map(Item::number).collect()
}
